//! The sprite sheets and fonts that one load of a game's definitions refers to.

use std::ops::Index;

use snout_sim::{Error, Name, Result, SheetId};

use crate::{Font, Sheet};

#[derive(Default)]
pub struct Gallery {
    sheets: Vec<Sheet>,
    fonts: Vec<(Name, Font)>,
}

impl Gallery {
    pub fn add_sheet(&mut self, sheet: Sheet) -> SheetId {
        self.sheets.push(sheet);
        SheetId::new(self.sheets.len() - 1)
    }

    pub fn add_font(&mut self, name: Name, font: Font) {
        self.fonts.push((name, font));
    }

    pub fn font(&self, name: &str) -> Result<&Font> {
        let found = self.fonts.iter().find(|(other, _)| **other == *name).map(|(_, font)| font);
        found.ok_or_else(|| Error::unknown("font", name, self.fonts.iter().map(|(name, _)| name)))
    }
}

impl Index<SheetId> for Gallery {
    type Output = Sheet;

    #[inline(always)]
    fn index(&self, id: SheetId) -> &Sheet {
        &self.sheets[id]
    }
}

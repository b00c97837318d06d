//! The sprite sheets and fonts that one load of a game's definitions refers to.

use std::cell::{Ref, RefCell};
use std::sync::Arc;

use glam::UVec2;
use rustc_hash::FxHashMap;

use crate::{Font, Image, Sheet};
use snout_sim::defs::{Picture, Style, ViewDef};
use snout_sim::{Error, Name, Result, SheetId, World};

#[derive(Default)]
pub struct Gallery {
    sheets: RefCell<Sheets>,
    fonts: Vec<(Name, Font)>,
}

#[derive(Default)]
pub struct Sheets {
    defined: Vec<Sheet>,
    /// Those that scripts have named during play, with each size of frame that was asked for.
    named: FxHashMap<Name, Vec<(Option<UVec2>, Sheet)>>,
}

impl Gallery {
    pub fn add_sheet(&mut self, sheet: Sheet) -> SheetId {
        let defined = &mut self.sheets.get_mut().defined;
        defined.push(sheet);
        SheetId::new(defined.len() - 1)
    }

    pub fn sheets(&self) -> Ref<'_, Sheets> {
        self.sheets.borrow()
    }

    /// Makes sure of a sheet that a script names during play. An image's own frames come before `frame_size`.
    pub fn load(
        &self,
        path: &Name,
        frame_size: Option<UVec2>,
        read: impl Fn(&str) -> Result<Arc<Image>>,
    ) -> Result<()> {
        if self.sheets().named(path, frame_size).is_none() {
            let image = read(path)?;
            let sheet = Sheet::new(Arc::clone(&image), image.frame_size().or(frame_size))?;
            self.sheets.borrow_mut().named.entry(path.clone()).or_default().push((frame_size, sheet));
        }
        Ok(())
    }

    /// The same, for a style whose sprite may not be its view's.
    pub fn load_own(&self, view: &ViewDef, style: &Style, read: impl Fn(&str) -> Result<Arc<Image>>) -> Result<()> {
        match &style.picture {
            Picture::Sprite(path) if style.picture != view.style.picture => self.load(path, view.frame_size, read),
            _ => Ok(()),
        }
    }

    /// Loads those that a world shows, which a reload or a rewind may have left out.
    pub fn load_shown(&self, world: &World, read: impl Fn(&str) -> Result<Arc<Image>>) -> Result<()> {
        for (def, table) in world.defs.kinds.iter().zip(&world.entities.tables).filter(|it| it.1.has_own_styles()) {
            for (row, style) in table.living().filter_map(|row| Some((row, table.own_style(row)?))) {
                self.load_own(&def.states[table.states[row]].view, style, &read)?;
            }
        }
        let mut sprites = world.particles.bursts().filter_map(|burst| Some((burst.sprite.as_ref()?, burst.frame_size)));
        sprites.try_for_each(|(path, frame_size)| self.load(path, frame_size, &read))
    }

    pub fn add_font(&mut self, name: Name, font: Font) {
        self.fonts.push((name, font));
    }

    pub fn font(&self, name: &str) -> Result<&Font> {
        let found = self.fonts.iter().find(|(other, _)| **other == *name).map(|(_, font)| font);
        found.ok_or_else(|| Error::unknown("font", name, self.fonts.iter().map(|(name, _)| name)))
    }
}

impl Sheets {
    /// The sheet of an entity or a tile that has this view and this style.
    #[inline(always)]
    pub fn of_view(&self, view: &ViewDef, style: &Style) -> Option<&Sheet> {
        match &style.picture {
            _ if std::ptr::eq(style, &view.style) || style.picture == view.style.picture => {
                Some(&self.defined[view.sheet?])
            }
            Picture::Sprite(path) => self.named(path, view.frame_size),
            _ => None,
        }
    }

    pub(crate) fn named(&self, path: &str, frame_size: Option<UVec2>) -> Option<&Sheet> {
        self.named.get(path)?.iter().find(|(size, _)| *size == frame_size).map(|(_, sheet)| sheet)
    }
}

//! The styles that scripts have changed. A table keeps one only for an entity whose style isn't its state's.

use std::hash::{Hash, Hasher};

use super::Table;
use crate::StateId;
use crate::defs::{KindDef, Style};
use crate::math::canonical_bits;

impl Table {
    pub fn has_own_styles(&self) -> bool {
        !self.styles.is_empty()
    }

    #[inline(always)]
    pub fn own_style(&self, row: usize) -> Option<&Style> {
        if self.styles.is_empty() { None } else { self.styles.get(&self.ids[row]) }
    }

    #[inline(always)]
    pub fn style<'a>(&'a self, row: usize, def: &'a KindDef) -> &'a Style {
        self.own_style(row).unwrap_or_else(|| &def.states[self.states[row]].view.style)
    }

    pub fn change_style<T>(&mut self, row: usize, def: &KindDef, change: impl FnOnce(&mut Style) -> T) -> T {
        let (id, usual) = (self.ids[row], &def.states[self.states[row]].view.style);
        let style = self.styles.entry(id).or_insert_with(|| usual.clone());
        let result = change(style);
        if style == usual {
            self.styles.remove(&id);
        }
        result
    }

    /// After a change of state that has `kept` some outer levels, resets the keys of the states left and entered.
    pub(super) fn switch_style(&mut self, row: usize, previous: StateId, kept: usize, def: &KindDef) {
        if self.own_style(row).is_some() {
            let (old, new) = (&def.states[previous], &def.states[self.states[row]]);
            let changed = old.path[kept..].iter().chain(&new.path[kept..]);
            let keys = changed.flat_map(|state| &def.states[*state].view.style_keys);
            self.change_style(row, def, |style| keys.for_each(|key| style.copy_key(*key, &new.view.style)));
        }
    }

    /// For a reload, before the states are renumbered.
    pub(crate) fn migrate_styles(&mut self, old: &KindDef, new: &KindDef, renumber: impl Fn(StateId) -> StateId) {
        for (id, state) in self.ids.iter().zip(&self.states) {
            if let Some(style) = self.styles.get_mut(id) {
                let usual = &new.states[renumber(*state)].view.style;
                style.follow_defaults(&old.states[*state].view.style, usual);
                if style == usual {
                    self.styles.remove(id);
                }
            }
        }
    }

    pub(crate) fn hash_style(&self, row: usize, hasher: &mut impl Hasher) {
        let Some(Style { picture, layer, scale_x, scale_y, fill, outline, palette, blend, light, ambient }) =
            self.own_style(row)
        else {
            return;
        };
        let light = light.map(|light| {
            ([light.radius, light.offset.x, light.offset.y].map(canonical_bits), light.color, light.shadows)
        });
        (picture, [*layer, *scale_x, *scale_y].map(canonical_bits), fill, outline, palette).hash(hasher);
        (blend, light, ambient).hash(hasher);
    }
}

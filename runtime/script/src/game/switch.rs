//! Switches a game to its edited files, whole or not at all.
//!
//! An edit of the map needs the new scripts' data for its legend, and runs their callbacks. So it can fail only once
//! they are in play, and a snapshot then takes the game back.

use std::rc::Rc;

use snout_sim::Result;

use super::Game;
use crate::reload::Reload;

impl Game {
    /// Returns the notes of [`Self::reload`].
    pub(super) fn switch(&mut self) -> Result<Vec<String>> {
        let (old, changed) = (Rc::clone(self.program()?), self.editions.stale_files());
        let paused_by = self.vm.cx.replace_error(None);
        let prepared = self.vm.enter(|call| Reload::prepare(call, &self.services, &old, &changed));
        self.vm.cx.replace_error(paused_by);
        let reload = prepared?;

        let checkpoint = reload.edits_map().then(|| self.snapshot().ok()).flatten();
        self.vm.cx.replace_error(None);
        self.program = Some(Rc::clone(&reload.program));
        let mut notes = Vec::new();
        self.vm.run(|call| notes = reload.commit(call, &self.services, &old, &changed));
        if let (Some(error), Some(checkpoint)) = (self.error(), checkpoint) {
            // The error's lines are those of the new scripts.
            let sources = self.vm.cx.sources.take();
            self.restore(&checkpoint)?;
            self.vm.cx.sources.replace(sources);
            return Err(error);
        }
        let (assets, audio) = (self.services.files.assets.borrow(), self.services.audio.borrow());
        changed.iter().filter_map(|path| assets.loaded_sound(path)).for_each(|sound| audio.reloaded(sound));
        Ok(notes)
    }
}

//! Edits to a session's game from outside. Each adds a keyframe and ends a recording, so both stay valid.

use snout_script::{Game, Result};
use snout_sim::ScentId;
use snout_sim::defs::ScentModel;

use super::Session;

impl Session {
    /// Runs Lua, as [`Game::inspect`] does. If it changes the game, that counts as an [`edit`](Self::edit).
    pub fn eval(&mut self, code: &str) -> Result<String> {
        self.check_recording();
        let (result, has_changed) = self.game.watching_for_changes(|game| game.inspect(code));
        if has_changed {
            self.note_edit();
        }
        result
    }

    /// Changes the game from outside, as part of its history. Only live input may bypass this. The recorded
    /// input after this tick is kept, and a recording ends.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Game) -> T) -> T {
        self.check_recording();
        let before = self.scent_models();
        let result = change(&mut self.game);
        let after = self.scent_models().into_iter().enumerate();
        self.tuned.extend(after.filter(|(scent, model)| before.get(*scent) != Some(model)));
        self.note_edit();
        result
    }

    fn scent_models(&self) -> Vec<ScentModel> {
        self.game.world().defs.scents.iter().map(|scent| scent.model).collect()
    }

    fn note_edit(&mut self) {
        if self.game.has_started() {
            self.recorder.iter_mut().for_each(|recorder| recorder.end("the game was edited"));
            self.add_keyframe();
        }
    }

    /// Puts back the scent settings that a rewind has undone.
    pub(super) fn reapply_scent_settings(&mut self) {
        for (scent, model) in self.tuned.clone() {
            let is_stale = self.game.world().defs.scents.get(scent).is_some_and(|scent| scent.model != model);
            if is_stale && self.game.world_mut().tune_scent(ScentId::new(scent), model).is_ok() {
                self.add_keyframe();
            }
        }
    }
}

//! Keeps a shipped game going when one of its mods fails.
//!
//! A mod that is switched off reads as an empty pack, so an ordinary reload takes out its kinds, rules
//! and assets, and keeps the world. Only if that isn't enough does the game start again.

use std::rc::Rc;

use snout_sim::{Error, KindId};

use super::{Game, Options, depends};
use snout_assets::pack::Pack;

impl Game {
    /// Starts with as many of the mods as work.
    pub(super) fn start_without_faulty_mods(mut packs: Vec<Pack>, options: &Options) -> Self {
        let mut notices = Vec::new();
        loop {
            let mut game = Self::start_as_given(packs, options.clone());
            let culprit = |error| Some((game.culprit(&error).or_else(|| game.first_mod_to_fail())?, error));
            let Some((culprit, error)) = game.error().and_then(culprit) else {
                game.notices = notices;
                return game;
            };
            notices.extend(switch_off(game.packs(), culprit, &error));
            packs = game.packs().to_vec();
        }
    }

    /// Clears an error that came up during play, if a mod is to blame. Returns whether it did.
    pub(super) fn drop_faulty_mod(&mut self) -> bool {
        let Some(error) = self.error().filter(|_| self.options.is_shipped && self.program.is_some()) else {
            return false;
        };
        if let Some(culprit) = self.culprit(&error) {
            self.notices.extend(switch_off(&self.services.files.packs, culprit, &error));
            // Its dependants have to go in the same reload.
            while let Some(error) = depends::check(self.packs()).err()
                && let Some(dependant) = self.culprit(&error)
            {
                self.notices.extend(switch_off(&self.services.files.packs, dependant, &error));
            }
            self.has_remains_of_mods = true;
            if self.reload().is_ok() && self.error().is_none() {
                return true;
            }
        } else if !self.has_remains_of_mods || self.blame(&error, Pack::is_off).is_none() {
            return false;
        }
        self.restart();
        self.notices.push("the game had to start again to be rid of the mod".to_owned());
        true
    }

    fn culprit(&self, error: &Error) -> Option<usize> {
        self.blame(error, |pack| !pack.is_off())
    }

    /// The mod whose code was running, whose file the error names, or whose entity failed.
    fn blame(&self, error: &Error, is_suspect: impl Fn(&Pack) -> bool) -> Option<usize> {
        let suspects = || self.packs().iter().enumerate().skip(1).filter(|(_, pack)| is_suspect(pack));
        let owner = |file: &str| suspects().find(|(_, pack)| pack.path_of(file).is_some()).map(|(index, _)| index);
        let named = || suspects().find(|(_, pack)| error.message.contains(&pack.display(""))).map(|(index, _)| index);
        let of_entity = || {
            let (defs, (kind, _)) = (self.vm.cx.defs(), error.entity.as_ref()?.split_once(" #")?);
            // A kind's place is that of its last `extend`. Nearly every mod extends the game, so that is no clue.
            let kind = defs.kind(kind).ok().filter(|kind| *kind != KindId::GAME)?;
            owner(&defs.kinds[kind].place.as_ref()?.file)
        };
        let running = error.traceback.iter().find_map(|frame| owner(frame));
        running.or_else(|| owner(&error.place.as_ref()?.file)).or_else(named).or_else(of_entity)
    }

    /// For a failure at the start that points at no mod: adds them one by one, in silence, until it shows.
    fn first_mod_to_fail(&self) -> Option<usize> {
        let options = Options { print: Rc::new(|_| {}), audio: None, saves: None, ..self.options.clone() };
        let fails_with = |last: &usize| {
            let packs = self.packs().to_vec();
            packs[last + 1..].iter().for_each(Pack::switch_off);
            Self::start_as_given(packs, options.clone()).error().is_some()
        };
        let candidates: Vec<usize> = (0..self.packs().len()).filter(|pack| !self.packs()[*pack].is_off()).collect();
        (candidates.len() > 1).then(|| candidates.into_iter().find(fails_with)).flatten().filter(|pack| *pack > 0)
    }
}

/// Returns a notice for each mod that goes. Of two with one name, neither may have that name's saves.
fn switch_off(packs: &[Pack], culprit: usize, error: &Error) -> Vec<String> {
    let name = packs[culprit].name();
    let namesakes = packs[1..].iter().filter(|pack| !pack.is_off() && pack.name() == name);
    let switch_off = |pack: &Pack| {
        pack.switch_off();
        format!("{} is switched off: {error}", pack.display("").trim_end_matches('/'))
    };
    namesakes.map(switch_off).collect()
}

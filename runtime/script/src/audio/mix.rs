//! What a rewind does to sound: effects stop, and the volumes and the music become those of the new moment.

use snout_assets::Assets;
use snout_sim::Name;

use super::{Group, Output, Settings, Sounds};

const GROUPS: [Option<Group>; 3] = [None, Some(Group::Effects), Some(Group::Music)];

/// What a game has asked for that lasts.
#[derive(PartialEq)]
pub(crate) struct Mix {
    volumes: [f64; 3],
    tune: Option<(Name, Settings)>,
}

impl Sounds {
    pub fn mix(&self) -> Mix {
        Mix { volumes: GROUPS.map(|group| self.voices.volume(group)), tune: self.voices.tune.clone() }
    }

    pub fn restore(&mut self, output: &Output, assets: &Assets, mix: &Mix) {
        GROUPS.into_iter().zip(mix.volumes).for_each(|(group, volume)| self.voices.set_volume(group, volume));
        self.voices.tune = mix.tune.clone();
        self.catch_up(output, assets);
    }

    pub fn set_muted(&mut self, output: &Output, assets: &Assets, is_muted: bool) {
        self.voices.is_muted = is_muted;
        self.catch_up(output, assets);
    }

    /// Music that is playing already goes on. A tune that doesn't loop may be long over, so it isn't started.
    fn catch_up(&mut self, output: &Output, assets: &Assets) {
        if self.voices.is_muted {
            return;
        }
        let asked_for = self.voices.tune.clone();
        let looping = asked_for.as_ref().filter(|(_, settings)| settings.looped);
        let tune = looping.and_then(|(path, settings)| Some((assets.loaded_sound(path)?, *settings)));
        self.voices.stop_effects();
        self.voices.music(output, tune, 0.0);
        self.voices.tune = asked_for;
    }
}

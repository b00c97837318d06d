//! The part of sound that rewinds: the volumes, the current music, and the count of voices.
//!
//! While muted, the state changes but the mixer isn't told. Unmuting brings the mixer up to date.

use std::rc::Rc;

use snout_assets::Sound;
use snout_sim::Name;

use super::{Change, Group, Settings, SoundEvent, SoundSink, VoiceId};
use crate::files::Files;

/// What a snapshot holds.
#[derive(Clone, PartialEq)]
pub(crate) struct AudioState {
    master_volume: f64,
    /// By [`Group`].
    group_volumes: [f64; 2],
    /// The music that the game last asked for.
    music: Option<(Name, Settings)>,
    last_voice: VoiceId,
}

pub(crate) struct Audio {
    pub files: Rc<Files>,
    state: AudioState,
    is_muted: bool,
    sink: Option<SoundSink>,
}

impl Audio {
    /// Ends the sound of whatever game last used `sink`.
    pub fn start(files: Rc<Files>, sink: Option<SoundSink>) -> Self {
        let state = AudioState { master_volume: 1.0, group_volumes: [1.0; 2], music: None, last_voice: VoiceId(0) };
        let audio = Self { files, state, is_muted: false, sink };
        audio.send(SoundEvent::Reset);
        audio
    }

    pub fn play(&mut self, sound: Sound, settings: Settings, tick: u32) -> VoiceId {
        self.state.last_voice.0 += 1;
        self.send(SoundEvent::Play { sound, settings, tick, voice: self.state.last_voice });
        self.state.last_voice
    }

    pub fn change(&self, voice: VoiceId, change: Change, fade: f64) {
        self.send(SoundEvent::Change { voice, change, fade });
    }

    pub fn stop_voice(&self, voice: VoiceId, fade: f64) {
        self.send(SoundEvent::StopVoice { voice, fade });
    }

    pub fn set_music(&mut self, music: Option<(Sound, Settings)>, fade: f64) {
        self.state.music = music.as_ref().map(|(sound, settings)| (sound.path.clone(), *settings));
        self.send(SoundEvent::Music { music, fade });
    }

    /// Stops one file, or all.
    pub fn stop(&mut self, path: Option<Name>, fade: f64) {
        self.state.music.take_if(|(music, _)| path.as_ref().is_none_or(|path| path == music));
        self.send(SoundEvent::Stop { path, fade });
    }

    /// A group's volume, or the master volume.
    pub fn volume(&self, group: Option<Group>) -> f64 {
        group.map_or(self.state.master_volume, |group| self.state.group_volumes[group as usize])
    }

    pub fn set_volume(&mut self, group: Option<Group>, volume: f64) {
        match group {
            Some(group) => self.state.group_volumes[group as usize] = volume,
            None => self.state.master_volume = volume,
        }
        self.send_volumes();
    }

    /// Sent even while muted, since what was playing before is still playing.
    pub fn reloaded(&self, sound: &Sound) {
        if let Some(sink) = &self.sink {
            sink(SoundEvent::Reloaded(sound.clone()));
        }
    }

    pub fn snapshot(&self) -> AudioState {
        self.state.clone()
    }

    pub fn restore(&mut self, state: &AudioState) {
        self.state = state.clone();
        self.resync();
    }

    pub fn set_muted(&mut self, is_muted: bool) {
        self.is_muted = is_muted;
        self.resync();
    }

    /// Music that doesn't loop may have ended long ago, so it isn't started.
    fn resync(&self) {
        let assets = self.files.assets.borrow();
        let looping = self.state.music.as_ref().filter(|(_, settings)| settings.looped.is_some());
        let music = looping.and_then(|(path, settings)| Some((assets.loaded_sound(path)?.clone(), *settings)));
        self.send_volumes();
        self.send(SoundEvent::StopEffects);
        self.send(SoundEvent::Music { music, fade: 0.0 });
    }

    fn send_volumes(&self) {
        for group in [Group::Effects, Group::Music] {
            self.send(SoundEvent::Volume { group, volume: self.volume(None) * self.volume(Some(group)) });
        }
    }

    fn send(&self, event: SoundEvent) {
        if let Some(sink) = self.sink.as_ref().filter(|_| !self.is_muted) {
            sink(event);
        }
    }
}

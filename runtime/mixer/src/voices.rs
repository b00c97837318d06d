//! The sounds that are playing, on one track for effects and one for music.
//!
//! However much a game plays, the mixer's work is bounded: a new voice steals the oldest.

use kira::Easing;
use kira::track::{TrackBuilder, TrackHandle};
use snout_assets::Sound;
use snout_script::audio::{Change, Group, Settings, SoundEvent, VoiceId};
use snout_sim::Name;

use crate::mixer::Manager;
use crate::voice::{Start, Voice, decibels, tween};

const MAX_EFFECTS: usize = 64;
const MAX_EFFECTS_PER_FILE: usize = 8;
/// The current music, and earlier music that is still fading out.
const MAX_MUSIC_VOICES: usize = 4;
/// How many plays in one tick can share a voice and still be stopped or changed.
const MAX_IDS_PER_VOICE: usize = 1024;

pub(super) struct Voices {
    manager: Manager,
    /// By [`Group`].
    tracks: [Track; 2],
}

struct Track {
    volume: f64,
    /// Made for the first voice, so that a volume set before then holds from the first sample.
    handle: Option<TrackHandle>,
    /// Oldest first.
    voices: Vec<Voice>,
}

impl Default for Track {
    fn default() -> Self {
        Self { volume: 1.0, handle: None, voices: Vec::new() }
    }
}

impl Voices {
    pub fn new(manager: Manager) -> Self {
        Self { manager, tracks: Default::default() }
    }

    pub fn handle(&mut self, event: SoundEvent) {
        match event {
            // Dropping a track ends all that is playing on it.
            SoundEvent::Reset => self.tracks = Default::default(),
            SoundEvent::Play { sound, settings, tick, voice } => self.play(&sound, settings, tick, voice),
            SoundEvent::Change { voice, change, fade } => self.change(voice, change, fade),
            SoundEvent::StopVoice { voice, fade } => self.stop_voice(voice, fade),
            SoundEvent::Music { music, fade } => {
                self.set_music(music.as_ref().map(|(sound, settings)| (sound, *settings)), fade)
            }
            SoundEvent::Stop { path, fade } => {
                self.tracks.iter_mut().for_each(|track| track.stop(path.as_ref(), fade));
            }
            SoundEvent::StopEffects => self.tracks[Group::Effects as usize].stop(None, 0.0),
            SoundEvent::Volume { group, volume } => self.tracks[group as usize].set_volume(volume),
            SoundEvent::Reloaded(sound) => self.swap(&sound),
        }
    }

    fn play(&mut self, sound: &Sound, settings: Settings, tick: u32, id: VoiceId) {
        let track = self.track(Group::Effects);
        let is_together = |voice: &Voice| voice.tick == tick && !voice.is_fading_out && voice.sound.path == sound.path;
        // A hundred coins taken in one tick should not be a hundred times as loud.
        if let Some(twin) = track.voices.iter_mut().find(|voice| is_together(voice) && voice.settings == settings) {
            twin.ids.extend((twin.ids.len() < MAX_IDS_PER_VOICE).then_some(id));
        } else if track.voices.iter().filter(|voice| is_together(voice)).count() < MAX_EFFECTS_PER_FILE {
            let voice = track.start(sound, settings, Start::Fresh { fade: 0.0 });
            track.add_effect(voice.map(|voice| Voice { tick, ids: vec![id], ..voice }));
        }
    }

    /// If the id shares its voice, it gets one of its own, so that the others sound as they did.
    fn change(&mut self, id: VoiceId, change: Change, fade: f64) {
        let track = self.track(Group::Effects);
        let Some(voice) = track.voice_of(id) else { return };
        let settings = voice.settings.with(change);
        if voice.ids.len() == 1 {
            voice.adjust(settings, fade);
        } else if settings != voice.settings {
            voice.ids.retain(|other| *other != id);
            let (sound, tick, from) = (voice.sound.clone(), voice.tick, Start::At(voice.position()));
            // With no fade it must not be heard at the shared settings first.
            let first = if fade > 0.0 { voice.settings } else { settings };
            let mut own = track.start(&sound, first, from).map(|voice| Voice { tick, ids: vec![id], ..voice });
            own.iter_mut().for_each(|voice| voice.adjust(settings, fade));
            track.add_effect(own);
        }
    }

    /// A shared voice plays on until all of its ids have been stopped.
    fn stop_voice(&mut self, id: VoiceId, fade: f64) {
        match self.track(Group::Effects).voice_of(id) {
            Some(voice) if voice.ids.len() == 1 => voice.stop(fade),
            Some(voice) => voice.ids.retain(|other| *other != id),
            None => {}
        }
    }

    fn set_music(&mut self, music: Option<(&Sound, Settings)>, fade: f64) {
        let track = self.track(Group::Music);
        match (track.voices.last_mut().filter(|voice| !voice.is_fading_out), music) {
            (Some(voice), Some((sound, settings))) if voice.sound.path == sound.path => voice.adjust(settings, fade),
            (current, _) => {
                current.into_iter().for_each(|voice| voice.stop(fade));
                if let Some((sound, settings)) = music {
                    let voice = track.start(sound, settings, Start::Fresh { fade });
                    track.voices.extend(voice);
                    track.keep_newest(MAX_MUSIC_VOICES, |_| true);
                }
            }
        }
    }

    /// Continues with a file's new samples wherever its old ones are playing.
    fn swap(&mut self, sound: &Sound) {
        for Track { handle, voices, .. } in &mut self.tracks {
            let Some(track) = handle else { continue };
            for voice in voices.iter_mut().filter(|voice| voice.sound.path == sound.path && voice.is_audible()) {
                voice.stop(0.0);
                if let Some(new) = Voice::start(track, sound, voice.settings, Start::At(voice.position())) {
                    *voice = Voice { tick: voice.tick, ids: std::mem::take(&mut voice.ids), ..new };
                }
            }
        }
    }

    fn track(&mut self, group: Group) -> &mut Track {
        let track = &mut self.tracks[group as usize];
        track.voices.retain(|voice| !voice.has_ended());
        if track.handle.is_none() {
            // Stolen voices take a moment to fade, and need room meanwhile.
            let builder = TrackBuilder::new().sound_capacity(4 * MAX_EFFECTS);
            track.handle = self.manager.add_sub_track(builder.volume(decibels(track.volume))).ok();
        }
        track
    }
}

impl Track {
    fn start(&mut self, sound: &Sound, settings: Settings, start: Start) -> Option<Voice> {
        Voice::start(self.handle.as_mut()?, sound, settings, start)
    }

    fn add_effect(&mut self, voice: Option<Voice>) {
        let Some(voice) = voice else { return };
        let path = voice.sound.path.clone();
        self.voices.push(voice);
        self.keep_newest(MAX_EFFECTS_PER_FILE, |voice| voice.sound.path == path);
        self.keep_newest(MAX_EFFECTS, |_| true);
    }

    /// The newest, since a rewind hands out ids again.
    fn voice_of(&mut self, id: VoiceId) -> Option<&mut Voice> {
        self.voices.iter_mut().rfind(|voice| voice.ids.binary_search(&id).is_ok())
    }

    /// Stops one file, or all.
    fn stop(&mut self, path: Option<&Name>, fade: f64) {
        let voices = self.voices.iter_mut().filter(|voice| path.is_none_or(|path| *path == voice.sound.path));
        voices.for_each(|voice| voice.stop(fade));
    }

    fn set_volume(&mut self, volume: f64) {
        self.volume = volume;
        if let Some(handle) = &mut self.handle {
            handle.set_volume(decibels(volume), tween(0.0, Easing::Linear));
        }
    }

    fn keep_newest(&mut self, limit: usize, counts: impl Fn(&Voice) -> bool) {
        let excess = self.voices.iter().filter(|voice| counts(voice)).count().saturating_sub(limit);
        self.voices.extract_if(.., |voice| counts(voice)).take(excess).for_each(|mut voice| voice.stop(0.0));
    }
}

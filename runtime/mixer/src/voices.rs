//! The sounds that are playing, on one track for effects and one for music.
//!
//! However much a game plays, the mixer's work is bounded: a new voice steals the oldest.

use std::time::Duration;

use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundHandle, StaticSoundSettings};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{Decibels, Easing, Panning, Tween};
use snout_assets::Sound;
use snout_script::audio::{Group, Settings, SoundEvent};
use snout_sim::Name;

use super::mixer::Manager;

const MAX_EFFECTS: usize = 64;
const MAX_EFFECTS_PER_FILE: usize = 8;
/// The current music, and earlier music that is still fading out.
const MAX_MUSIC_VOICES: usize = 4;
/// Any quicker change of volume would click.
const MIN_FADE: f64 = 0.01;
/// kira fades in decibels, which makes a cross-fade dip in the middle. This power curve compensates.
const FADE_CURVE: i32 = 4;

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

struct Voice {
    path: Name,
    settings: Settings,
    tick: u32,
    is_fading_out: bool,
    handle: StaticSoundHandle,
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
            SoundEvent::Play { sound, settings, tick } => self.play(&sound, settings, tick),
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

    fn play(&mut self, sound: &Sound, settings: Settings, tick: u32) {
        let track = self.track(Group::Effects);
        let is_same_file = |voice: &Voice| voice.path == sound.path;
        // A hundred coins taken in one tick should not be a hundred times as loud.
        let mut together =
            track.voices.iter().filter(|voice| voice.tick == tick && !voice.is_fading_out && is_same_file(voice));
        if together.clone().count() < MAX_EFFECTS_PER_FILE && together.all(|voice| voice.settings != settings) {
            track.start(sound, settings, tick, None);
            track.keep_newest(MAX_EFFECTS_PER_FILE, is_same_file);
            track.keep_newest(MAX_EFFECTS, |_| true);
        }
    }

    fn set_music(&mut self, music: Option<(&Sound, Settings)>, fade: f64) {
        let track = self.track(Group::Music);
        match (track.voices.last_mut().filter(|voice| !voice.is_fading_out), music) {
            (Some(voice), Some((sound, settings))) if voice.path == sound.path => voice.adjust(settings, fade),
            (current, _) => {
                current.into_iter().for_each(|voice| voice.stop(fade));
                if let Some((sound, settings)) = music {
                    track.start(sound, settings, 0, (fade > 0.0).then(|| tween(fade, Easing::OutPowi(FADE_CURVE))));
                    track.keep_newest(MAX_MUSIC_VOICES, |_| true);
                }
            }
        }
    }

    /// Continues with a file's new samples wherever its old ones are playing.
    fn swap(&mut self, sound: &Sound) {
        for Track { handle, voices, .. } in &mut self.tracks {
            let Some(track) = handle else { continue };
            for voice in voices.iter_mut().filter(|voice| voice.path == sound.path && voice.is_audible()) {
                let position = voice.handle.position();
                let is_past_the_end = voice.settings.looped && position >= sound.data.duration().as_secs_f64();
                let settings =
                    kira_settings(voice.settings).start_position(if is_past_the_end { 0.0 } else { position });
                let settings = settings.fade_in_tween(tween(0.0, Easing::Linear));
                voice.stop(0.0);
                if let Some(handle) = begin(track, sound, settings) {
                    (voice.handle, voice.is_fading_out) = (handle, false);
                }
            }
        }
    }

    fn track(&mut self, group: Group) -> &mut Track {
        let track = &mut self.tracks[group as usize];
        track.voices.retain(|voice| voice.handle.state() != PlaybackState::Stopped);
        if track.handle.is_none() {
            // Stolen voices take a moment to fade, and need room meanwhile.
            let builder = TrackBuilder::new().sound_capacity(4 * MAX_EFFECTS);
            track.handle = self.manager.add_sub_track(builder.volume(decibels(track.volume))).ok();
        }
        track
    }
}

impl Track {
    fn start(&mut self, sound: &Sound, settings: Settings, tick: u32, fade_in: Option<Tween>) {
        let Some(track) = &mut self.handle else { return };
        let Some(handle) = begin(track, sound, kira_settings(settings).fade_in_tween(fade_in)) else { return };
        self.voices.push(Voice { path: sound.path.clone(), settings, tick, is_fading_out: false, handle });
    }

    /// Stops one file, or all.
    fn stop(&mut self, path: Option<&Name>, fade: f64) {
        let voices = self.voices.iter_mut().filter(|voice| path.is_none_or(|path| *path == voice.path));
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

impl Voice {
    fn is_audible(&self) -> bool {
        !self.is_fading_out && self.handle.state() != PlaybackState::Stopped
    }

    fn adjust(&mut self, settings: Settings, fade: f64) {
        // A game may ask for its music every tick, which must not start a fade over each time.
        if std::mem::replace(&mut self.settings, settings) != settings {
            self.handle.set_volume(decibels(settings.volume), tween(fade, Easing::Linear));
            self.handle.set_loop_region(kira_settings(settings).loop_region);
        }
    }

    fn stop(&mut self, fade: f64) {
        // Asking again may cut a fade short, but not start it over.
        if !std::mem::replace(&mut self.is_fading_out, true) || fade == 0.0 {
            self.handle.stop(tween(fade, Easing::InPowi(FADE_CURVE)));
        }
    }
}

fn kira_settings(Settings { volume, pitch, pan, looped }: Settings) -> StaticSoundSettings {
    let settings = StaticSoundSettings::new().volume(decibels(volume));
    let settings = settings.playback_rate(pitch).panning(Panning(pan as f32));
    if looped { settings.loop_region(..) } else { settings }
}

fn begin(track: &mut TrackHandle, sound: &Sound, settings: StaticSoundSettings) -> Option<StaticSoundHandle> {
    // kira hangs on an empty loop.
    if sound.data.frames.is_empty() { None } else { track.play(sound.data.with_settings(settings)).ok() }
}

fn decibels(volume: f64) -> Decibels {
    Decibels((20.0 * volume.log10() as f32).max(Decibels::SILENCE.0))
}

fn tween(seconds: f64, easing: Easing) -> Tween {
    let (seconds, easing) = if seconds > MIN_FADE { (seconds, easing) } else { (MIN_FADE, Easing::Linear) };
    Tween { duration: Duration::from_secs_f64(seconds), easing, ..Tween::default() }
}

//! What one game is playing, on two tracks of its own, so that its sound ends when it does.
//!
//! However much a game plays, the mixer's work is bounded: a new voice displaces the oldest.

use std::time::Duration;

use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundHandle, StaticSoundSettings};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{Decibels, Easing, Panning, Tween};
use snout_sim::Name;

use super::{Output, Sound};

const EFFECTS: usize = 64;
const EFFECTS_OF_A_FILE: usize = 8;
/// The music, and what is still giving way to it.
const TUNES: usize = 4;
/// Any quicker change of volume would click.
const SHORTEST_FADE: f64 = 0.01;
/// kira fades in decibels, which leaves a hole in the middle of a cross-fade. This curve fills it.
const FADE_CURVE: i32 = 4;

#[derive(Clone, Copy)]
pub(crate) enum Group {
    Effects,
    Music,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Settings {
    pub volume: f64,
    pub pitch: f64,
    pub pan: f64,
    pub looped: bool,
}

pub(crate) struct Voices {
    master: f64,
    /// By [`Group`].
    tracks: [Track; 2],
    /// The music that the game last asked for.
    pub(super) tune: Option<(Name, Settings)>,
    /// Nothing starts or stops while this is set.
    pub(super) is_muted: bool,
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

impl Default for Voices {
    fn default() -> Self {
        let tracks = std::array::from_fn(|_| Track { volume: 1.0, handle: None, voices: Vec::new() });
        Self { master: 1.0, tracks, tune: None, is_muted: false }
    }
}

impl Voices {
    pub fn play(&mut self, output: &Output, sound: &Sound, settings: Settings, tick: u32) {
        if self.is_muted {
            return;
        }
        let track = self.track(output, Group::Effects);
        let is_same_file = |voice: &Voice| voice.path == sound.path;
        // A hundred coins taken in one tick should not be a hundred times as loud.
        let mut together =
            track.voices.iter().filter(|voice| voice.tick == tick && !voice.is_fading_out && is_same_file(voice));
        if together.clone().count() < EFFECTS_OF_A_FILE && together.all(|voice| voice.settings != settings) {
            track.start(sound, settings, tick, None);
            track.keep_newest(EFFECTS_OF_A_FILE, is_same_file);
            track.keep_newest(EFFECTS, |_| true);
        }
    }

    pub fn music(&mut self, output: &Output, tune: Option<(&Sound, Settings)>, fade: f64) {
        self.tune = tune.map(|(sound, settings)| (sound.path.clone(), settings));
        if self.is_muted {
            return;
        }
        let track = self.track(output, Group::Music);
        match (track.voices.last_mut().filter(|voice| !voice.is_fading_out), tune) {
            (Some(voice), Some((sound, settings))) if voice.path == sound.path => voice.adjust(settings, fade),
            (current, _) => {
                current.into_iter().for_each(|voice| voice.stop(fade));
                if let Some((sound, settings)) = tune {
                    track.start(sound, settings, 0, (fade > 0.0).then(|| tween(fade, Easing::OutPowi(FADE_CURVE))));
                    track.keep_newest(TUNES, |_| true);
                }
            }
        }
    }

    /// Stops one file, or all.
    pub fn stop(&mut self, sound: Option<&Sound>, fade: f64) {
        let is_meant = |path: &Name| sound.is_none_or(|sound| sound.path == *path);
        self.tune.take_if(|(path, _)| is_meant(path));
        let voices = self.tracks.iter_mut().flat_map(|track| &mut track.voices);
        voices.filter(|voice| !self.is_muted && is_meant(&voice.path)).for_each(|voice| voice.stop(fade));
    }

    pub(super) fn stop_effects(&mut self) {
        self.tracks[Group::Effects as usize].voices.iter_mut().for_each(|voice| voice.stop(0.0));
    }

    /// Of a group, or of everything.
    pub fn volume(&self, group: Option<Group>) -> f64 {
        group.map_or(self.master, |group| self.tracks[group as usize].volume)
    }

    pub fn set_volume(&mut self, group: Option<Group>, volume: f64) {
        *group.map_or(&mut self.master, |group| &mut self.tracks[group as usize].volume) = volume;
        for Track { volume, handle, .. } in &mut self.tracks {
            let Some(handle) = handle else { continue };
            handle.set_volume(decibels(self.master * *volume), tween(0.0, Easing::Linear));
        }
    }

    /// Carries on with a file's new samples wherever its old ones are playing.
    pub fn swap(&mut self, sound: &Sound) {
        for Track { handle, voices, .. } in &mut self.tracks {
            let Some(track) = handle else { continue };
            for voice in voices.iter_mut().filter(|voice| voice.path == sound.path && voice.is_heard()) {
                let place = voice.handle.position();
                let is_past_the_end = voice.settings.looped && place >= sound.data.duration().as_secs_f64();
                let settings = voice.settings.for_kira().start_position(if is_past_the_end { 0.0 } else { place });
                let settings = settings.fade_in_tween(tween(0.0, Easing::Linear));
                voice.stop(0.0);
                if let Some(handle) = begin(track, sound, settings) {
                    (voice.handle, voice.is_fading_out) = (handle, false);
                }
            }
        }
    }

    fn track(&mut self, output: &Output, group: Group) -> &mut Track {
        let track = &mut self.tracks[group as usize];
        track.voices.retain(|voice| voice.handle.state() != PlaybackState::Stopped);
        if track.handle.is_none() {
            // Displaced voices take a moment to fade, and need room meanwhile.
            let builder = TrackBuilder::new().sound_capacity(4 * EFFECTS);
            track.handle = output.add_track(builder.volume(decibels(self.master * track.volume)));
        }
        track
    }
}

impl Track {
    fn start(&mut self, sound: &Sound, settings: Settings, tick: u32, fade_in: Option<Tween>) {
        let Some(track) = &mut self.handle else { return };
        let Some(handle) = begin(track, sound, settings.for_kira().fade_in_tween(fade_in)) else { return };
        self.voices.push(Voice { path: sound.path.clone(), settings, tick, is_fading_out: false, handle });
    }

    fn keep_newest(&mut self, most: usize, counts: impl Fn(&Voice) -> bool) {
        let excess = self.voices.iter().filter(|voice| counts(voice)).count().saturating_sub(most);
        self.voices.extract_if(.., |voice| counts(voice)).take(excess).for_each(|mut voice| voice.stop(0.0));
    }
}

impl Voice {
    fn is_heard(&self) -> bool {
        !self.is_fading_out && self.handle.state() != PlaybackState::Stopped
    }

    fn adjust(&mut self, settings: Settings, fade: f64) {
        // A game may ask for its music every tick, which must not start a fade over each time.
        if std::mem::replace(&mut self.settings, settings) != settings {
            self.handle.set_volume(decibels(settings.volume), tween(fade, Easing::Linear));
            self.handle.set_loop_region(settings.for_kira().loop_region);
        }
    }

    fn stop(&mut self, fade: f64) {
        // Asking again may cut a fade short, but not start it over.
        if !std::mem::replace(&mut self.is_fading_out, true) || fade == 0.0 {
            self.handle.stop(tween(fade, Easing::InPowi(FADE_CURVE)));
        }
    }
}

impl Settings {
    fn for_kira(self) -> StaticSoundSettings {
        let settings = StaticSoundSettings::new().volume(decibels(self.volume));
        let settings = settings.playback_rate(self.pitch).panning(Panning(self.pan as f32));
        if self.looped { settings.loop_region(..) } else { settings }
    }
}

fn begin(track: &mut TrackHandle, sound: &Sound, settings: StaticSoundSettings) -> Option<StaticSoundHandle> {
    // kira never gets to the end of a loop with nothing in it.
    if sound.data.frames.is_empty() { None } else { track.play(sound.data.with_settings(settings)).ok() }
}

fn decibels(volume: f64) -> Decibels {
    Decibels((20.0 * volume.log10() as f32).max(Decibels::SILENCE.0))
}

fn tween(seconds: f64, easing: Easing) -> Tween {
    let (seconds, easing) = if seconds > SHORTEST_FADE { (seconds, easing) } else { (SHORTEST_FADE, Easing::Linear) };
    Tween { duration: Duration::from_secs_f64(seconds), easing, ..Tween::default() }
}

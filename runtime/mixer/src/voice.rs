//! One sound that is playing, and Snout's settings in kira's terms.

use std::time::Duration;

use kira::sound::static_sound::{StaticSoundHandle, StaticSoundSettings};
use kira::sound::{EndPosition, PlaybackPosition, PlaybackState, Region};
use kira::track::TrackHandle;
use kira::{Decibels, Easing, Panning, Tween};
use snout_assets::Sound;
use snout_script::audio::{Loop, Settings, VoiceId};

/// Any quicker change of volume would click.
const MIN_FADE: f64 = 0.01;
/// kira fades in decibels, which makes a cross-fade dip in the middle. This power curve compensates.
const FADE_CURVE: i32 = 4;

pub(crate) struct Voice {
    pub sound: Sound,
    pub settings: Settings,
    /// When an effect was played, and the ids of those plays, in order.
    pub tick: u32,
    pub ids: Vec<VoiceId>,
    pub is_fading_out: bool,
    pub handle: StaticSoundHandle,
}

#[derive(Clone, Copy)]
pub(crate) enum Start {
    Fresh {
        fade: f64,
    },
    /// Seconds into the file, where another voice has got to.
    At(f64),
}

impl Voice {
    pub fn start(track: &mut TrackHandle, sound: &Sound, settings: Settings, start: Start) -> Option<Self> {
        // kira hangs on an empty loop.
        if sound.data.frames.is_empty() {
            return None;
        }
        let (position, fade_in) = match start {
            Start::Fresh { fade } => (0.0, (fade > 0.0).then(|| tween(fade, Easing::OutPowi(FADE_CURVE)))),
            Start::At(position) if settings.looped.is_some() && position >= sound.data.duration().as_secs_f64() => {
                (0.0, Some(tween(0.0, Easing::Linear)))
            }
            Start::At(position) => (position, (position > 0.0).then(|| tween(0.0, Easing::Linear))),
        };
        let mut playback = StaticSoundSettings::new().volume(decibels(settings.volume));
        playback = playback.playback_rate(settings.pitch).panning(Panning(settings.pan as f32));
        playback = playback.start_position(position).fade_in_tween(fade_in);
        playback.loop_region = settings.looped.map(|points| region(points, sound));
        let handle = track.play(sound.data.with_settings(playback)).ok()?;
        Some(Self { sound: sound.clone(), settings, tick: 0, ids: Vec::new(), is_fading_out: false, handle })
    }

    pub fn position(&self) -> f64 {
        self.handle.position()
    }

    pub fn has_ended(&self) -> bool {
        self.handle.state() == PlaybackState::Stopped
    }

    pub fn is_audible(&self) -> bool {
        !self.is_fading_out && !self.has_ended()
    }

    /// A game may ask for the same every tick, which must not start a fade over each time.
    pub fn adjust(&mut self, settings: Settings, fade: f64) {
        let (old, tween) = (std::mem::replace(&mut self.settings, settings), tween(fade, Easing::Linear));
        if settings.volume != old.volume {
            self.handle.set_volume(decibels(settings.volume), tween);
        }
        if settings.pitch != old.pitch {
            self.handle.set_playback_rate(settings.pitch, tween);
        }
        if settings.pan != old.pan {
            self.handle.set_panning(Panning(settings.pan as f32), tween);
        }
        if settings.looped != old.looped {
            self.handle.set_loop_region(settings.looped.map(|points| region(points, &self.sound)));
        }
    }

    pub fn stop(&mut self, fade: f64) {
        // Asking again may cut a fade short, but not start it over.
        if !std::mem::replace(&mut self.is_fading_out, true) || fade == 0.0 {
            self.handle.stop(tween(fade, Easing::InPowi(FADE_CURVE)));
        }
    }
}

/// To the nearest sample. If a reload has left nothing between the points, all of the file repeats.
fn region(Loop { start, end }: Loop, sound: &Sound) -> Region {
    let length = sound.data.frames.len();
    let sample = |seconds: f64| ((seconds * f64::from(sound.data.sample_rate)).round() as usize).min(length);
    let (start, end) =
        Some((sample(start), end.map_or(length, sample))).filter(|(start, end)| start < end).unwrap_or((0, length));
    Region { start: PlaybackPosition::Samples(start), end: EndPosition::Custom(PlaybackPosition::Samples(end)) }
}

pub(crate) fn decibels(volume: f64) -> Decibels {
    Decibels((20.0 * volume.log10() as f32).max(Decibels::SILENCE.0))
}

pub(crate) fn tween(seconds: f64, easing: Easing) -> Tween {
    let (seconds, easing) = if seconds > MIN_FADE { (seconds, easing) } else { (MIN_FADE, Easing::Linear) };
    Tween { duration: Duration::from_secs_f64(seconds), easing, ..Tween::default() }
}

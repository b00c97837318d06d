//! What a game tells its mixer. Events are delivered as they happen, so there is no queue to drain.

use std::rc::Rc;

use snout_assets::Sound;
use snout_sim::Name;

/// Receives the sound events of one game at a time.
pub type SoundSink = Rc<dyn Fn(SoundEvent)>;

/// Fades are in seconds.
#[derive(Clone)]
pub enum SoundEvent {
    /// A game is starting or restarting: all sound ends, and the volumes go back to 1.
    Reset,
    /// Starts an effect. The tick lets the mixer merge duplicates.
    Play { sound: Sound, settings: Settings, tick: u32, voice: VoiceId },
    /// Changes one effect, if it is still playing.
    Change { voice: VoiceId, change: Change, fade: f64 },
    /// Stops one effect, if it is still playing.
    StopVoice { voice: VoiceId, fade: f64 },
    /// Changes or ends the music. If that file is the music already, it continues with the new settings.
    Music { music: Option<(Sound, Settings)>, fade: f64 },
    /// Stops the file at `path`, or everything.
    Stop { path: Option<Name>, fade: f64 },
    /// Stops all but the music, after a rewind.
    StopEffects,
    /// `volume` is the group's own, multiplied by the master volume.
    Volume { group: Group, volume: f64 },
    /// A file was reloaded: wherever it is playing, it continues with these samples.
    Reloaded(Sound),
}

/// Names one playing of an effect. They count up from 1, whether or not anything is heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VoiceId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Effects,
    Music,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Multiplies the samples.
    pub volume: f64,
    /// Multiplies the playback rate.
    pub pitch: f64,
    /// From -1, left, to 1, right.
    pub pan: f64,
    pub looped: Option<Loop>,
}

/// The part of a file that repeats, in seconds. What comes before it plays once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loop {
    pub start: f64,
    /// `None` is the file's end.
    pub end: Option<f64>,
}

/// New values for some of a voice's [`Settings`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Change {
    pub volume: Option<f64>,
    pub pitch: Option<f64>,
    pub pan: Option<f64>,
}

impl Settings {
    #[must_use]
    pub fn with(self, Change { volume, pitch, pan }: Change) -> Self {
        Self {
            volume: volume.unwrap_or(self.volume),
            pitch: pitch.unwrap_or(self.pitch),
            pan: pan.unwrap_or(self.pan),
            ..self
        }
    }
}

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
    Play { sound: Sound, settings: Settings, tick: u32 },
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
    pub looped: bool,
}

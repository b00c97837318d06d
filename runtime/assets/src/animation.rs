//! Animations from editors, which time each frame in milliseconds.

use snout_sim::TICKS_PER_SECOND;
use snout_sim::defs::Animation;

/// The name of the one animation of a file that has frames and no names for them.
pub const UNNAMED: &str = "default";

/// `frames` holds each frame's index and its milliseconds.
pub fn timed_animation(name: &str, frames: impl Iterator<Item = (u32, u32)>, looping: bool) -> Animation {
    let ends = frames.scan(0.0, |elapsed, (frame, milliseconds)| {
        *elapsed += f64::from(milliseconds.max(1));
        Some((frame, *elapsed * TICKS_PER_SECOND / 1000.0))
    });
    Animation { name: name.into(), frames: ends.collect(), looping }
}

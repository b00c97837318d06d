//! Tags, as animations that play as they do in Aseprite.

use snout_sim::Result;
use snout_sim::defs::Animation;

use super::bytes::Bytes;
use super::errors::{MAX_TAG_FRAMES, MAX_TAGS, check_count, damaged};
use crate::animation::{UNNAMED, timed_animation};

/// `times` holds each frame's milliseconds.
pub(super) fn animations(chunk: Option<Bytes>, times: &[u32]) -> Result<Vec<Animation>> {
    let timed = |frame: u32| (frame, times[frame as usize]);
    let mut chunk = chunk.unwrap_or(Bytes(&[0; 10]));
    let count = chunk.word()?;
    check_count("tags", count.into(), MAX_TAGS)?;
    chunk.skip(8)?;
    let (mut animations, mut steps) = (Vec::new(), 0);
    for _ in 0..count {
        let ([first, last], direction, repeats) = (chunk.pair()?.map(u32::from), chunk.byte()?, chunk.word()?);
        let name = String::from_utf8_lossy(chunk.skip(10)?.string()?);
        let last = last.min(times.len() as u32 - 1);
        if first > last || direction > 3 {
            return Err(damaged(format!("the tag \"{name:.40}\" is wrong")));
        }
        steps += u64::from(last - first + 1) * u64::from(repeats.max(1));
        check_count("frames in its tags", steps, MAX_TAG_FRAMES)?;
        let frames = order((first..=last).collect(), direction, repeats);
        animations.push(timed_animation(&name, frames.into_iter().map(timed), repeats == 0));
    }
    if count == 0 && times.len() > 1 {
        animations.push(timed_animation(UNNAMED, (0..times.len() as u32).map(timed), true));
    }
    Ok(animations)
}

/// The frames of a whole play, or of one loop if there are no `repeats`. Each way of a ping-pong
/// counts as a repeat, and the frame at which it turns is shown once.
fn order(mut pass: Vec<u32>, direction: u8, repeats: u16) -> Vec<u32> {
    let (starts_backwards, turns) = (direction & 1 != 0, direction & 2 != 0 && pass.len() > 1);
    if starts_backwards {
        pass.reverse();
    }
    if !turns {
        return pass.repeat(repeats.max(1).into());
    }
    let steps = pass.len() - 1;
    let there_and_back = pass[..steps].iter().chain(pass[1..].iter().rev());
    there_and_back
        .copied()
        .cycle()
        .take(if repeats == 0 { 2 * steps } else { usize::from(repeats) * steps + 1 })
        .collect()
}

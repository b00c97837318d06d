//! The `audio` table.

use snout_assets::Sound;
use snout_sim::Result;

use super::{Library, library};
use crate::audio::{Group, Settings};
use crate::node::{Node, Reader, choose};
use crate::vm::Call;

const MAX_VOLUME: f64 = 16.0;
/// Four octaves.
const MAX_PITCH: f64 = 16.0;
const MAX_FADE_SECONDS: f64 = 3600.0;

pub(super) fn library() -> Library {
    library! {
        c"audio.load" => |call| sound(call, 1).map(|_| 0),
        c"audio.play" => play,
        c"audio.music" => music,
        c"audio.stop" => stop,
        c"audio.volume" => volume,
    }
}

fn sound(call: Call, index: i32) -> Result<Sound> {
    let name = call.text(index)?;
    call.rt.assets.borrow_mut().sound(&call.rt.packs, &name)
}

fn settings(options: &Node, looped: bool) -> Result<Settings> {
    Ok(Settings {
        volume: options.read("volume", |it| it.between(0.0, MAX_VOLUME))?.unwrap_or(1.0),
        pitch: options.read("pitch", |it| it.between(1.0 / MAX_PITCH, MAX_PITCH))?.unwrap_or(1.0),
        // A pan is often worked out from a position, which may be off the screen.
        pan: options.read("pan", Node::number)?.unwrap_or(0.0).clamp(-1.0, 1.0),
        looped: options.read("loop", Node::boolean)?.unwrap_or(looped),
    })
}

fn fade(options: &Node) -> Result<f64> {
    Ok(options.read("fade", |it| it.between(0.0, MAX_FADE_SECONDS))?.unwrap_or(0.0))
}

fn play(call: Call) -> Result<usize> {
    let sound = sound(call.playing()?, 1)?;
    let options = Reader::default().read(call, 2, "audio.play", None)?;
    let settings = settings(options.record(&["volume", "pitch", "pan", "loop"])?, false)?;
    call.rt.audio.borrow().play(sound, settings, call.rt.world.borrow().tick);
    Ok(0)
}

fn music(call: Call) -> Result<usize> {
    let sound = call.playing()?.optional(1, sound)?;
    let options = Reader::default().read(call, 2, "audio.music", None)?;
    let (settings, fade) = (settings(options.record(&["volume", "fade", "loop"])?, true)?, fade(&options)?);
    call.rt.audio.borrow_mut().set_music(sound.zip(Some(settings)), fade);
    Ok(0)
}

fn stop(call: Call) -> Result<usize> {
    let sound = call.playing()?.optional(1, sound)?;
    let fade = fade(Reader::default().read(call, 2, "audio.stop", None)?.record(&["fade"])?)?;
    call.rt.audio.borrow_mut().stop(sound.map(|sound| sound.path), fade);
    Ok(0)
}

fn volume(call: Call) -> Result<usize> {
    let groups = [("effects", Group::Effects), ("music", Group::Music)];
    let group = call.reading()?.optional(2, |call, index| choose("group", &call.text(index)?, &groups))?;
    if let Some(level) = call.optional(1, Call::number)? {
        // Ten steps of 0.1 down from 1 don't end at exactly 0, and an eleventh should be harmless.
        call.playing()?.rt.audio.borrow_mut().set_volume(group, level.clamp(0.0, MAX_VOLUME));
    }
    let level = call.rt.audio.borrow().volume(group);
    call.give(level)
}

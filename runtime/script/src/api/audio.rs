//! The `audio` table.

use std::cell::RefCell;
use std::rc::Rc;

use snout_assets::Sound;
use snout_sim::Result;

use crate::audio::{Audio, Group, Settings};
use crate::options::{Setting, choose};
use crate::vm::{Call, Library};

const MAX_VOLUME: f64 = 16.0;
/// Four octaves.
const MAX_PITCH: f64 = 16.0;
const MAX_FADE_SECONDS: f64 = 3600.0;

pub(super) fn add(library: &mut Library, audio: &Rc<RefCell<Audio>>) {
    library.add_with(c"audio.load", audio, |call, audio| sound(call, audio).map(drop));
    library.add_with(c"audio.play", audio, play);
    library.add_with(c"audio.music", audio, music);
    library.add_with(c"audio.stop", audio, stop);
    library.add_with(c"audio.volume", audio, volume);
}

/// The one that the first argument names.
fn sound(call: Call, audio: &RefCell<Audio>) -> Result<Sound> {
    audio.borrow().files.sound(&call.text(1)?)
}

/// The settings and the fade in the second argument.
fn options(call: Call, label: &str, allowed: &[&'static str], looped: bool) -> Result<(Settings, f64)> {
    let (mut settings, mut fade) = (Settings { volume: 1.0, pitch: 1.0, pan: 0.0, looped }, 0.0);
    call.options(2, label, allowed, |key, value| {
        match key {
            "volume" => settings.volume = value.between(0.0, MAX_VOLUME)?,
            "pitch" => settings.pitch = value.between(1.0 / MAX_PITCH, MAX_PITCH)?,
            // A pan is often worked out from a position, which may be off the screen.
            "pan" => settings.pan = value.number()?.clamp(-1.0, 1.0),
            "loop" => settings.looped = value.boolean()?,
            _ => fade = value.between(0.0, MAX_FADE_SECONDS)?,
        }
        Ok(())
    })?;
    Ok((settings, fade))
}

fn play(call: Call, audio: &RefCell<Audio>) -> Result<()> {
    let sound = sound(call.playing()?, audio)?;
    let (settings, _) = options(call, "audio.play", &["volume", "pitch", "pan", "loop"], false)?;
    audio.borrow().play(sound, settings, call.cx.world.borrow().tick);
    Ok(())
}

fn music(call: Call, audio: &RefCell<Audio>) -> Result<()> {
    let sound = call.playing()?.optional(1, |call, _| sound(call, audio))?;
    let (settings, fade) = options(call, "audio.music", &["volume", "fade", "loop"], true)?;
    audio.borrow_mut().set_music(sound.zip(Some(settings)), fade);
    Ok(())
}

fn stop(call: Call, audio: &RefCell<Audio>) -> Result<()> {
    let sound = call.playing()?.optional(1, |call, _| sound(call, audio))?;
    let (_, fade) = options(call, "audio.stop", &["fade"], false)?;
    audio.borrow_mut().stop(sound.map(|sound| sound.path), fade);
    Ok(())
}

fn volume(call: Call, audio: &RefCell<Audio>) -> Result<()> {
    let groups = [("effects", Group::Effects), ("music", Group::Music)];
    let group = call.reading()?.optional(2, |call, number| choose("group", &call.text(number)?, &groups))?;
    if let Some(level) = call.optional(1, Call::number)? {
        call.playing()?;
        // Ten steps of 0.1 down from 1 don't end at exactly 0, and an eleventh should be harmless.
        audio.borrow_mut().set_volume(group, level.clamp(0.0, MAX_VOLUME));
    }
    let level = audio.borrow().volume(group);
    call.give(level)
}

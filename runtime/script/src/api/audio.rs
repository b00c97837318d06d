//! The `audio` table.

use std::cell::RefCell;
use std::rc::Rc;

use snout_assets::Sound;
use snout_sim::{Result, bail};

use crate::audio::{Audio, Change, Group, Loop, Settings, VoiceId};
use crate::options::{Setting, choose};
use crate::vm::{Call, Library, Slot};

const MAX_VOLUME: f64 = 16.0;
/// Four octaves.
const MAX_PITCH: f64 = 16.0;
const MAX_FADE_SECONDS: f64 = 3600.0;
/// An editor shows a file's length rounded, so a loop may end this far past it.
const LOOP_SLACK_SECONDS: f64 = 0.01;

pub(super) fn add(library: &mut Library, audio: &Rc<RefCell<Audio>>) {
    library.add_with(c"audio.load", audio, |call, audio| sound(call, audio).map(drop));
    library.add_with(c"audio.play", audio, play);
    library.add_with(c"audio.change", audio, change);
    library.add_with(c"audio.music", audio, music);
    library.add_with(c"audio.stop", audio, stop);
    library.add_with(c"audio.volume", audio, volume);
}

/// The one that the first argument names.
fn sound(call: Call, audio: &RefCell<Audio>) -> Result<Sound> {
    audio.borrow().files.sound(&call.text(1)?)
}

/// What `audio.play` returned. One that has ended, or never began, is harmless.
fn voice(call: Call, expected: &str) -> Result<VoiceId> {
    match call.slot(1) {
        Slot::Number(number) if number >= 1.0 && number as u64 as f64 == number => Ok(VoiceId(number as u64)),
        _ => Err(call.wrong_argument(1, expected)),
    }
}

/// The table in the second argument.
#[derive(Default)]
struct SoundOptions {
    change: Change,
    fade: f64,
    is_looped: Option<bool>,
    loop_start: Option<f64>,
    loop_end: Option<f64>,
}

impl SoundOptions {
    fn read(call: Call, label: &str, allowed: &[&'static str]) -> Result<Self> {
        let mut it = Self::default();
        call.options(2, label, allowed, |key, value| {
            match key {
                "volume" => it.change.volume = Some(value.between(0.0, MAX_VOLUME)?),
                "pitch" => it.change.pitch = Some(value.between(1.0 / MAX_PITCH, MAX_PITCH)?),
                // A pan is often worked out from a position, which may be off the screen.
                "pan" => it.change.pan = Some(value.number()?.clamp(-1.0, 1.0)),
                "loop" => it.is_looped = Some(value.boolean()?),
                "loop_start" => it.loop_start = Some(value.number()?),
                "loop_end" => it.loop_end = Some(value.number()?),
                _ => it.fade = value.between(0.0, MAX_FADE_SECONDS)?,
            }
            Ok(())
        })?;
        Ok(it)
    }

    fn settings(&self, sound: &Sound, loops_by_default: bool) -> Result<Settings> {
        let points = Loop { start: self.loop_start.unwrap_or(0.0), end: self.loop_end };
        let has_points = self.loop_start.or(self.loop_end).is_some();
        if has_points {
            check_loop(points, sound)?;
        }
        let looped = self.is_looped.unwrap_or(loops_by_default || has_points).then_some(points);
        Ok(Settings { volume: 1.0, pitch: 1.0, pan: 0.0, looped }.with(self.change))
    }
}

fn check_loop(Loop { start, end }: Loop, sound: &Sound) -> Result<()> {
    let length = sound.data.duration().as_secs_f64();
    let end = end.unwrap_or(length);
    if start < 0.0 || start >= length || end > length + LOOP_SLACK_SECONDS {
        bail!("loop_start and loop_end are in seconds, from 0 to the {length:.3} that {} lasts", sound.path);
    } else if start >= end {
        bail!("loop_end, {end}, must be after loop_start, {start}");
    }
    Ok(())
}

fn play(call: Call, audio: &RefCell<Audio>) -> Result<()> {
    let sound = sound(call.playing()?, audio)?;
    let options =
        SoundOptions::read(call, "audio.play", &["volume", "pitch", "pan", "loop", "loop_start", "loop_end"])?;
    let settings = options.settings(&sound, false)?;
    let voice = audio.borrow_mut().play(sound, settings, call.cx.world.borrow().tick);
    call.give(voice.0 as f64)
}

fn change(call: Call, audio: &RefCell<Audio>) -> Result<()> {
    let voice = voice(call.playing()?, "a voice from audio.play")?;
    let options = SoundOptions::read(call, "audio.change", &["volume", "pitch", "pan", "fade"])?;
    audio.borrow().change(voice, options.change, options.fade);
    Ok(())
}

fn music(call: Call, audio: &RefCell<Audio>) -> Result<()> {
    let sound = call.playing()?.optional(1, |call, _| sound(call, audio))?;
    let options = SoundOptions::read(call, "audio.music", &["volume", "fade", "loop", "loop_start", "loop_end"])?;
    let settings = sound.as_ref().map(|sound| options.settings(sound, true)).transpose()?;
    audio.borrow_mut().set_music(sound.zip(settings), options.fade);
    Ok(())
}

fn stop(call: Call, audio: &RefCell<Audio>) -> Result<()> {
    let fade = SoundOptions::read(call.playing()?, "audio.stop", &["fade"])?.fade;
    if matches!(call.slot(1), Slot::Nil | Slot::String) {
        let sound = call.optional(1, |call, _| sound(call, audio))?;
        audio.borrow_mut().stop(sound.map(|sound| sound.path), fade);
    } else {
        audio.borrow().stop_voice(voice(call, "a path, a voice from audio.play, or nil")?, fade);
    }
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

//! From the bytes of a WAV or Ogg Vorbis file to stereo samples.

use std::io::Cursor;
use std::ops::RangeInclusive;

use kira::Frame;
use kira::sound::static_sound::StaticSoundData;
use snout_sim::{Error, Name, Result, bail};
use symphonia::core::errors::Error as DecodeError;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::{get_codecs, get_probe};

use crate::limits::FILE_FRAMES;

/// The mixer steps through every sample, so its work grows with the rate.
const RATES: RangeInclusive<u32> = 1000..=384_000;
const TRUNCATED: &str = "the sound is cut short or damaged";
const NOT_A_SOUND: &str = "this is not a WAV or Ogg Vorbis sound";

/// A decoded file. Its clones share their samples.
#[derive(Clone)]
pub struct Sound {
    /// From the root of the pack.
    pub path: Name,
    pub data: StaticSoundData,
}

pub fn decode(bytes: Vec<u8>) -> Result<StaticSoundData> {
    // symphonia is safe Rust, but not every number in a file is checked before it is used.
    std::panic::catch_unwind(|| read(bytes)).unwrap_or_else(|_| Err(Error::new(TRUNCATED)))
}

fn read(bytes: Vec<u8>) -> Result<StaticSoundData> {
    let is_wav = bytes.starts_with(b"RIFF");
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader =
        get_probe().probe(&Default::default(), source, Default::default(), Default::default()).map_err(explain)?;
    let Some(track) = reader.default_track(TrackType::Audio).cloned() else { bail!("{NOT_A_SOUND}") };
    let Some(format) = track.codec_params.as_ref().and_then(|codec| codec.audio()) else { bail!("{NOT_A_SOUND}") };
    let sample_rate = format.sample_rate.unwrap_or(0);
    if !RATES.contains(&sample_rate) {
        bail!("the sample rate is {sample_rate} Hz, and must be from {} to {}", RATES.start(), RATES.end());
    }
    let channels = format.channels.as_ref().map_or(0, |channels| channels.count());
    if !(1..=2).contains(&channels) {
        bail!("the sound has {channels} channels; save it as mono or stereo");
    }
    let declared_length = check_length(track.num_frames.unwrap_or(0))?;

    let mut decoder = get_codecs().make_audio_decoder(format, &Default::default()).map_err(explain)?;
    let (mut frames, mut samples) = (Vec::new(), Vec::<f32>::new());
    let mut next_packet = || match reader.next_packet() {
        // A WAV that was written to a pipe doesn't say how long it is.
        Err(DecodeError::IoError(_)) if is_wav && track.num_frames.is_none() => Ok(None),
        packet => packet.map_err(explain),
    };
    while let Some(packet) = next_packet()? {
        if packet.track_id == track.id {
            decoder.decode(&packet).map_err(explain)?.copy_to_vec_interleaved(&mut samples);
            let pairs = samples.chunks_exact(channels);
            frames.extend(pairs.map(|pair| Frame::new(sanitized(pair[0]), sanitized(pair[channels - 1]))));
            check_length(frames.len() as u64)?;
        }
    }
    if frames.len() < declared_length {
        bail!("{TRUNCATED}");
    }
    Ok(StaticSoundData { sample_rate, frames: frames.into(), settings: Default::default(), slice: None })
}

fn check_length(frames: u64) -> Result<usize> {
    if frames > FILE_FRAMES as u64 {
        bail!("the sound is too long: the limit is {FILE_FRAMES} samples per channel, or 11 minutes at 48 kHz");
    }
    Ok(frames as usize)
}

/// A file of floats can hold anything, and one NaN would silence the whole mix.
fn sanitized(sample: f32) -> f32 {
    if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) }
}

fn explain(error: DecodeError) -> Error {
    Error::new(match error {
        DecodeError::IoError(_) => TRUNCATED.to_owned(),
        DecodeError::Unsupported(detail) => format!("{NOT_A_SOUND} that Snout can play ({detail})"),
        DecodeError::ResetRequired => "the file holds several sounds end to end; save it as one".to_owned(),
        other => format!("{TRUNCATED} ({other})"),
    })
}

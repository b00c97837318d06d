//! From the bytes of a WAV, Ogg, MP3 or FLAC file to stereo samples.

mod container;

use std::io::Cursor;
use std::ops::RangeInclusive;

use kira::Frame;
use kira::sound::static_sound::StaticSoundData;
use snout_sim::{Error, Name, Result, bail};
use symphonia::core::errors::Error as DecodeError;
use symphonia::core::formats::TrackType;
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::default::{get_codecs, get_probe};

use crate::limits::FILE_FRAMES;
use container::Container;

/// The mixer steps through every sample, so its work grows with the rate.
const RATES: RangeInclusive<u32> = 1000..=384_000;
/// In samples. Only a sound's first and last packets are shorter, unless it is damaged.
const SHORTEST_PACKET: u64 = 16;
const TRUNCATED: &str = "the sound is cut short or damaged";
const SUPPORTED: &str = "WAV, Ogg Vorbis, MP3 or FLAC";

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

fn read(mut bytes: Vec<u8>) -> Result<StaticSoundData> {
    let unsupported =
        |name| Error::new(format!("the sound is in {name}, which Snout can't play; save it as {SUPPORTED}"));
    let container = Container::of(&bytes).map_err(unsupported)?;
    if container == Container::Wav {
        container::correct_wav_lengths(&mut bytes);
    }
    // If it could seek, symphonia would guess an MP3's length from its first packets, and stop there.
    let source: Box<dyn MediaSource> = match container {
        Container::Packets => Box::new(ReadOnlySource::new(&bytes[..])),
        _ => Box::new(Cursor::new(&bytes[..])),
    };
    let source = MediaSourceStream::new(source, Default::default());
    let mut reader =
        get_probe().probe(&Default::default(), source, Default::default(), Default::default()).map_err(explain)?;
    let no_sound = || explain(DecodeError::Unsupported("it has no sound in it"));
    let track = reader.default_track(TrackType::Audio).cloned().ok_or_else(no_sound)?;
    let format = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(no_sound)?;
    let sample_rate = format.sample_rate.unwrap_or(0);
    if !RATES.contains(&sample_rate) {
        bail!("the sample rate is {sample_rate} Hz, and must be from {} to {}", RATES.start(), RATES.end());
    }
    let channels = format.channels.as_ref().map_or(0, |channels| channels.count());
    if !(1..=2).contains(&channels) {
        bail!("the sound has {channels} channels; save it as mono or stereo");
    }
    // An Ogg file gives the position of its end, and one that was cut from a longer sound starts late.
    let start = track.start_ts.get().max(0).cast_unsigned();
    let declared_length = track.num_frames.unwrap_or(0).saturating_sub(start);

    // Packets give their lengths without being decoded, so a long sound is refused quickly, whatever its header says.
    let mut next_packet = || match reader.next_packet() {
        Err(DecodeError::IoError(_)) if container == Container::Ogg && container::has_whole_pages(&bytes) => Ok(None),
        Err(DecodeError::IoError(_)) if container == Container::Packets => Ok(None),
        packet => packet.map_err(explain),
    };
    let (mut packets, mut length) = (Vec::new(), 0_u64);
    while let Some(packet) = next_packet()? {
        if packet.track_id == track.id {
            length = length.saturating_add(packet.dur.get().max(SHORTEST_PACKET));
            check_length(length.saturating_sub(2 * SHORTEST_PACKET))?;
            packets.push(packet);
        }
    }

    let mut decoder = get_codecs().make_audio_decoder(format, &Default::default()).map_err(explain)?;
    let (mut frames, mut samples) = (Vec::with_capacity(length as usize), Vec::<f32>::new());
    for packet in &packets {
        decoder.decode(packet).map_err(explain)?.copy_to_vec_interleaved(&mut samples);
        let pairs = samples.chunks_exact(channels);
        frames.extend(pairs.map(|pair| Frame::new(sanitized(pair[0]), sanitized(pair[channels - 1]))));
        check_length(frames.len() as u64)?;
    }
    let last_packet = packets.into_iter().next_back();
    // Editors cut a sound between packets, and may leave its old length in the header.
    let is_as_declared = frames.len() as u64 >= declared_length;
    let is_whole = match container {
        Container::Wav => is_as_declared,
        Container::Ogg => last_packet.is_some() || track.num_frames == Some(0),
        Container::Packets => {
            last_packet.is_some_and(|last| is_as_declared || container::ends_with_packet(&bytes, &last.data))
        }
    };
    if !is_whole {
        bail!("{TRUNCATED}");
    }
    Ok(StaticSoundData { sample_rate, frames: frames.into(), settings: Default::default(), slice: None })
}

fn check_length(frames: u64) -> Result<()> {
    if frames > FILE_FRAMES as u64 {
        bail!("the sound is too long: the limit is {FILE_FRAMES} samples per channel, or 11 minutes at 48 kHz");
    }
    Ok(())
}

/// A file of floats can hold anything, and one NaN would silence the whole mix.
fn sanitized(sample: f32) -> f32 {
    if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) }
}

fn explain(error: DecodeError) -> Error {
    Error::new(match error {
        DecodeError::IoError(_) => TRUNCATED.to_owned(),
        DecodeError::Unsupported(detail) => format!("this is not a {SUPPORTED} sound that Snout can play ({detail})"),
        DecodeError::ResetRequired => "the file holds several sounds end to end; save it as one".to_owned(),
        other => format!("{TRUNCATED} ({other})"),
    })
}

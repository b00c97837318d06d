//! MP3, FLAC, and files with wrong lengths in them. Each sound is a second of 440 Hz at half volume, at 8 kHz.

use std::f32::consts::TAU;

use snout_assets::sound::decode;

use crate::*;

const FILES: [&str; 4] = ["tone.mp3", "tone.flac", "tone-flac.oga", "tone.ogg"];

fn tone(sample: usize) -> f32 {
    0.5 * (TAU * 440.0 * sample as f32 / 8000.0).sin()
}

#[track_caller]
fn assert_is_tone(bytes: Vec<u8>, length: usize) {
    let sound = decode(bytes).unwrap();
    assert_eq!((sound.sample_rate, sound.frames.len()), (8000, length));
    assert!((1000..length - 1000).all(|sample| (sound.frames[sample].right - tone(sample)).abs() < 0.1));
}

fn wav(riff_length: u32, data_length: u32) -> Vec<u8> {
    let format = b"WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data";
    let samples: Vec<u8> = (0..8000).flat_map(|sample| ((tone(sample) * 32767.0) as i16).to_le_bytes()).collect();
    [&b"RIFF"[..], &riff_length.to_le_bytes(), format, &data_length.to_le_bytes(), &samples].concat()
}

/// Changes each page of an Ogg file, and corrects its checksum.
fn with_pages(mut rest: &[u8], mut change: impl FnMut(&mut [u8])) -> Vec<u8> {
    let mut file = Vec::new();
    while !rest.is_empty() {
        let lengths = &rest[27..27 + usize::from(rest[26])];
        let length = 27 + lengths.len() + lengths.iter().map(|length| usize::from(*length)).sum::<usize>();
        let mut page = rest.split_off(..length).unwrap().to_vec();
        change(&mut page);
        page[22..26].fill(0);
        let shift = |sum: u32, _| sum << 1 ^ if sum >> 31 == 1 { 0x04c1_1db7 } else { 0 };
        let checksum = page.iter().fold(0, |sum, byte| (0..8).fold(sum ^ u32::from(*byte) << 24, shift));
        page[22..26].copy_from_slice(&checksum.to_le_bytes());
        file.extend(page);
    }
    file
}

#[test]
fn each_format_gives_all_its_samples_and_no_more() {
    FILES.iter().for_each(|name| assert_is_tone(fixture(name), 8000));
}

#[test]
fn a_wav_with_a_wrong_length_plays_whole() {
    let wrong =
        [(16_000, 16_000), (0, 16_000), (99_999, 16_000), (16_036, 16_044), (36, 0), (0x7fff_f024, 0x7fff_f000)];
    wrong.into_iter().for_each(|(riff, data)| assert_is_tone(wav(riff, data), 8000));
}

#[test]
fn an_ogg_that_starts_late_or_has_no_last_page_plays_whole() {
    let late = with_pages(&fixture("tone-flac.oga"), |page| {
        // Only the pages of sound have a position.
        page[10] += u8::from(page[6..14] != [0; 8]);
    });
    assert_is_tone(late, 8000);
    assert_is_tone(with_pages(&fixture("tone-flac.oga"), |page| page[5] &= !4), 8000);
}

#[test]
fn an_mp3_that_states_no_length_is_refused_past_the_limit() {
    let silent_packet = [&b"\xff\xfb\x14\xc0"[..], &[0; 92]].concat();
    assert_eq!(decode(silent_packet.repeat(10)).unwrap().frames.len(), 10 * 1152);
    assert!(decode(silent_packet.repeat(30_000)).unwrap_err().message.contains("too long"));
}

#[test]
fn a_flac_with_a_wrong_length_plays_whole() {
    let mut bytes = fixture("tone.flac");
    bytes[23] = 1;
    assert_is_tone(bytes, 8000);
}

#[test]
fn a_sound_that_is_cut_short_is_refused() {
    for name in FILES {
        let bytes = fixture(name);
        for length in [5, 50, 500, bytes.len() * 3 / 4, bytes.len() - 150] {
            assert!(decode(bytes[..length].to_vec()).is_err(), "{name} cut at {length}");
        }
    }
}

#[test]
fn another_format_is_named() {
    let opus = [&b"OggS"[..], &[0; 24], b"OpusHead"].concat();
    for (bytes, name) in [(&opus[..], "Opus"), (b"MThd\0\0", "MIDI"), (b"\0\0\0\x20ftypM4A ", "MP4 or M4A")] {
        let error = decode(bytes.to_vec()).err().unwrap();
        assert!(error.message.starts_with(&format!("the sound is in {name}, which Snout can't play")), "{error}");
    }
}

//! What a sound's container says about itself, and the wrong lengths that programs write into one.

/// Formats that Snout can't play: where each has its mark, the mark, and its name.
const OTHER_FORMATS: [(usize, &[u8], &str); 12] = [
    (28, b"OpusHead", "Opus"),
    (28, b"Speex   ", "Speex"),
    (8, b"AIF", "AIFF"),
    (4, b"ftyp", "MP4 or M4A"),
    (0, b"\xff\xf1", "AAC"),
    (0, b"\x1a\x45\xdf\xa3", "WebM or Matroska"),
    (0, b"\x30\x26\xb2\x75", "WMA"),
    (0, b"MThd", "MIDI"),
    (0, b"Extended Module:", "the tracker format XM"),
    (0, b"IMPM", "the tracker format IT"),
    (44, b"SCRM", "the tracker format S3M"),
    (1080, b"M.K.", "the tracker format MOD"),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Container {
    Wav,
    Ogg,
    /// MP3 or FLAC, which are a series of packets, perhaps between tags.
    Packets,
}

impl Container {
    /// Fails with the name of a format that Snout can't play.
    pub fn of(bytes: &[u8]) -> Result<Self, &'static str> {
        if bytes.starts_with(b"RIFF") {
            return Ok(Self::Wav);
        }
        let has = |offset: usize, mark| bytes.get(offset..).is_some_and(|rest| rest.starts_with(mark));
        match OTHER_FORMATS.iter().find(|(offset, mark, _)| has(*offset, mark)) {
            Some((.., name)) => Err(name),
            None => Ok(if has(0, b"OggS") { Self::Ogg } else { Self::Packets }),
        }
    }
}

fn length_at(bytes: &[u8], offset: usize) -> Option<u64> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?).into())
}

/// Corrects the two lengths in a WAV file's header. Those of a file that was cut short agree with each other and
/// not with its size, and are left to fail.
pub(super) fn correct_wav_lengths(bytes: &mut [u8]) -> Option<()> {
    // What is written to a pipe gets a length of about 2 or 4 GiB.
    const PLACEHOLDER: u64 = 0x7fff_0000;
    let riff_end = 8 + length_at(bytes, 4)?;
    bytes[4..8].fill(0xff);
    let mut chunk = 12;
    while bytes.get(chunk..)?.get(..4)? != b"data" {
        let next = chunk as u64 + 8 + length_at(bytes, chunk + 4)?.next_multiple_of(2);
        chunk = usize::try_from(next).ok().filter(|next| *next < bytes.len())?;
    }
    let (length, start, size) = (length_at(bytes, chunk + 4)?, chunk as u64 + 8, bytes.len() as u64);
    let was_never_written = length >= PLACEHOLDER || length == 0 && riff_end <= start;
    if was_never_written || start + length > size.max(riff_end) {
        bytes[chunk + 4..chunk + 8].copy_from_slice(&((size - start) as u32).to_le_bytes());
    }
    Some(())
}

/// Whether an Ogg file ends with a page, as one does whose writer only forgot to mark that page as the last.
pub(super) fn has_whole_pages(mut bytes: &[u8]) -> bool {
    fn after_page(page: &[u8]) -> Option<&[u8]> {
        let (count, rest) = page.strip_prefix(b"OggS")?.get(22..)?.split_first()?;
        let (lengths, body) = rest.split_at_checked((*count).into())?;
        body.get(lengths.iter().map(|length| usize::from(*length)).sum()..)
    }
    while let Some(rest) = after_page(bytes) {
        bytes = rest;
    }
    bytes.is_empty()
}

/// Whether nothing follows a packet but perhaps an ID3v1 tag.
pub(super) fn ends_with_packet(bytes: &[u8], packet: &[u8]) -> bool {
    let untagged = bytes.split_last_chunk::<128>().filter(|(_, tag)| tag.starts_with(b"TAG"));
    untagged.map_or(bytes, |(rest, _)| rest).ends_with(packet)
}

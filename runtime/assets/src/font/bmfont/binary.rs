//! BMFont's binary form: blocks of a type and a length, with little-endian numbers.

use glam::IVec2;
use snout_sim::{Result, bail};

use super::{Character, Record, cut_short};

pub(super) const MAGIC: &[u8] = b"BMF";
const VERSION: u8 = 3;

const COMMON: u8 = 2;
const PAGES: u8 = 3;
const CHARACTERS: u8 = 4;
const KERNING: u8 = 5;

/// `bytes` are those after [`MAGIC`].
pub(super) fn parse(bytes: &[u8], add: &mut dyn FnMut(Record) -> Result<()>) -> Result<()> {
    let (&version, mut rest) = bytes.split_first().ok_or_else(cut_short)?;
    if version != VERSION {
        bail!("this binary BMFont is of version {version}, and Snout reads {VERSION}; export it as text");
    }
    while !rest.is_empty() {
        let (header, body) = rest.split_first_chunk::<5>().ok_or_else(cut_short)?;
        let (block, after) = body.split_at_checked(int(header, 1) as u32 as usize).ok_or_else(cut_short)?;
        match header[0] {
            COMMON => {
                let common = block.first_chunk::<4>().ok_or_else(cut_short)?;
                add(Record::Common { line_height: short(common, 0), base: short(common, 2) })?;
            }
            PAGES => {
                for (id, name) in (0..).zip(block.split(|byte| *byte == 0).filter(|name| !name.is_empty())) {
                    add(Record::Page { id, file: String::from_utf8_lossy(name).into_owned() })?;
                }
            }
            CHARACTERS => block.as_chunks().0.iter().map(character).try_for_each(&mut *add)?,
            KERNING => block.as_chunks().0.iter().map(kerning).try_for_each(&mut *add)?,
            _ => {}
        }
        rest = after;
    }
    Ok(())
}

fn character(bytes: &[u8; 20]) -> Record {
    let vector = |at| IVec2::new(short(bytes, at), short(bytes, at + 2));
    Record::Character(Character {
        id: int(bytes, 0),
        corner: vector(4),
        size: vector(8),
        offset: vector(12),
        advance: short(bytes, 16),
        page: bytes[18].into(),
        channels: bytes[19].into(),
    })
}

fn kerning(bytes: &[u8; 10]) -> Record {
    Record::Kerning { pair: [int(bytes, 0), int(bytes, 4)], amount: short(bytes, 8) }
}

fn short(bytes: &[u8], at: usize) -> i32 {
    i16::from_le_bytes([bytes[at], bytes[at + 1]]).into()
}

fn int(bytes: &[u8], at: usize) -> i32 {
    i32::from_le_bytes(std::array::from_fn(|index| bytes[at + index]))
}

//! A pack inside an executable: the runtime, padding, a header, then the zip.
//!
//! The header is found by its position, a multiple of [`ALIGNMENT`], and not from the end of the file.
//! So it doesn't matter what a signing tool appends, and a file that was cut short can say so.

use std::io::{self, Read, Seek, SeekFrom};

use anyhow::{Result, ensure};
use snout_assets::pack::ZIP_BYTES;
use xxhash_rust::xxh3::xxh3_64;

const ALIGNMENT: usize = 1 << 16;
const MAGIC: &[u8; 16] = b"\0snout payload\0\x01";

/// How a header at `position` starts. The runtime holds [`MAGIC`] too, but not with its own position.
fn mark(position: u64) -> Vec<u8> {
    [std::hint::black_box(MAGIC).as_slice(), &position.to_le_bytes()].concat()
}

/// Whether a program is one that looks for a payload.
pub fn is_runtime(program: &[u8]) -> bool {
    memchr::memmem::find(program, MAGIC).is_some()
}

/// Whether a program carries a game, whole or not.
pub fn is_in(program: &mut (impl Read + Seek)) -> bool {
    find(program).is_ok_and(|position| position.is_some())
}

/// The position of the header, if there is one. It leaves the file just after the mark.
fn find(file: &mut (impl Read + Seek)) -> io::Result<Option<u64>> {
    for position in (0..file.seek(SeekFrom::End(0))?).step_by(ALIGNMENT) {
        let (mark, mut found) = (mark(position), Vec::new());
        file.seek(SeekFrom::Start(position))?;
        file.take(mark.len() as u64).read_to_end(&mut found)?;
        if found == mark {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

/// Removes the game that a runtime carries, if it is itself an export.
pub fn remove(program: &mut Vec<u8>) -> io::Result<()> {
    let position = find(&mut io::Cursor::new(&*program))?;
    program.truncate(position.map_or(usize::MAX, |position| position as usize));
    Ok(())
}

pub fn append(program: &mut Vec<u8>, zip: &[u8]) {
    program.resize(program.len().next_multiple_of(ALIGNMENT), 0);
    program.extend(mark(program.len() as u64));
    program.extend([zip.len() as u64, xxh3_64(zip)].map(u64::to_le_bytes).as_flattened());
    program.extend(zip);
}

/// The zip that a program carries.
pub fn read(mut program: impl Read + Seek) -> Result<Option<Vec<u8>>> {
    if find(&mut program)?.is_none() {
        return Ok(None);
    }
    let (mut numbers, mut zip) = ([[0; 8]; 2], Vec::new());
    let has_header = program.read_exact(numbers.as_flattened_mut()).is_ok();
    let [length, checksum] = numbers.map(u64::from_le_bytes);
    program.take(length.min(ZIP_BYTES)).read_to_end(&mut zip)?;
    ensure!(
        has_header && zip.len() as u64 == length && xxh3_64(&zip) == checksum,
        "the game inside it is damaged or cut short; download or export it again"
    );
    Ok(Some(zip))
}

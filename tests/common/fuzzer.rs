//! A seeded mutation fuzzer. `SNOUT_FUZZ_SECONDS` makes each use of it run for that long.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use fastrand::Rng;

const ROUNDS: u32 = 300;
const NUMBERS: [&str; 12] =
    ["0", "-1", "1", "255", "65536", "2147483647", "-2147483648", "4294967295", "1e9", "1e999", "nan", "0.001"];
const TOKENS: [&str; 14] = ["\"", ",", ";", "\t", "\n", "\r", " ", "é", "\u{a0}", "\u{feff}", "[", "{", "<", "/"];

/// Fails if `read` panics on any damaged copy of the samples, or if it accepts none or all of them.
#[track_caller]
pub fn fuzz(samples: &[Vec<u8>], mut read: impl FnMut(&[u8]) -> bool) {
    let seconds: Option<u64> = std::env::var("SNOUT_FUZZ_SECONDS").ok().map(|it| it.parse().unwrap());
    let (mut random, start, mut rounds, mut accepted) = (Rng::with_seed(seconds.unwrap_or(0)), Instant::now(), 0, 0);
    while seconds.map_or(rounds < ROUNDS, |seconds| start.elapsed().as_secs() < seconds) {
        let mut bytes = random.choice(samples).unwrap().clone();
        (0..random.usize(1..4)).for_each(|_| mutate(&mut bytes, &mut random));
        let Ok(is_accepted) = catch_unwind(AssertUnwindSafe(|| read(&bytes))) else {
            let path = format!("{}/fuzzed-{}", env!("CARGO_TARGET_TMPDIR"), random.u32(..));
            std::fs::write(&path, bytes).unwrap();
            panic!("round {rounds} panicked on {path}");
        };
        (rounds, accepted) = (rounds + 1, accepted + u32::from(is_accepted));
    }
    println!("{}: {accepted} of {rounds} accepted", std::panic::Location::caller());
    assert!((1..rounds).contains(&accepted));
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Rng) {
    // Headers come first, and matter most.
    let reach = if random.u8(..4) == 0 { bytes.len().min(256) } else { bytes.len() };
    let start = random.usize(..=reach);
    let end = |length: usize| (start + length).min(bytes.len());
    let (range, new) = match random.u8(..12) {
        0 => (start..bytes.len(), Vec::new()),
        1 => (start..end(random.usize(..32)), Vec::new()),
        2 => {
            let to = random.usize(..=bytes.len());
            (to..to, bytes[start..end(random.usize(..200))].to_vec())
        }
        3 | 4 => (start..end(random.usize(..2)), random.choice(TOKENS).unwrap().into()),
        5 | 6 => (start..end(1), vec![random.u8(..)]),
        7 | 8 => {
            let extreme = random.choice([0, 1, 0x7fff, 0x8000, 0x7fff_ffff, u32::MAX]).unwrap().to_le_bytes();
            let length = random.choice([1, 2, 4]).unwrap();
            (start..end(length), extreme[..length].to_vec())
        }
        _ => {
            let first = start + bytes[start..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let digits = bytes[first..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            (first..first + digits, random.choice(NUMBERS).unwrap().into())
        }
    };
    bytes.splice(range, new);
}

//! Results that are pinned to the bit. `.ci/cross` runs these on Arm and on WebAssembly too.

use std::hash::{Hash, Hasher};
use std::hint::black_box;

use snout_sim::math::{self, Bound, canonical_bits};
use snout_sim::tween::EASES;
use snout_sim::{Rng, WorldHasher};

fn digest(numbers: impl Iterator<Item = f64>) -> u64 {
    let mut hasher = WorldHasher::new();
    numbers.for_each(|number| hasher.write_u64(canonical_bits(number)));
    hasher.finish()
}

/// Special values, then numbers of both signs from a millionth to a billion.
fn arguments(seed: u64) -> impl Iterator<Item = f64> {
    let mut rng = Rng::with_seed(seed);
    let random = (0..2000).map(move |_| (rng.f64() - 0.5) * (1u64 << rng.u32(..50)) as f64 / 1e6);
    [0.0, -0.0, 1.0, -1.0, 5e-324, f64::MAX, f64::INFINITY, f64::NEG_INFINITY, f64::NAN].into_iter().chain(random)
}

#[test]
fn maths_gives_the_pinned_bits() {
    use math::*;
    let unary = [sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, exp, exp2, expm1, log, log2, log10, f64::sqrt];
    assert_eq!(digest(unary.into_iter().flat_map(|function| arguments(1).map(function))), 2082889460766284062);

    let pairs = arguments(2).zip(arguments(3));
    let binary = pairs.flat_map(|(a, b)| [atan2(a, b), pow(a, b), a % b, fma(a, b, -a * b), angle(direction(a))]);
    assert_eq!(digest(binary), 14598291601115345306);
}

#[test]
fn eases_give_the_pinned_bits() {
    let curves = EASES.iter().flat_map(|(_, ease)| (0..=100).map(move |step| ease(f64::from(step) / 100.0)));
    assert_eq!(digest(curves), 11494295740717049228);
}

#[test]
fn a_bound_decides_between_the_zeros() {
    for (number, bound) in black_box([(0.0, -0.0), (-0.0, 0.0), (f64::NAN, 1.0)]) {
        assert_eq!([number.at_least(bound), number.at_most(bound)].map(f64::to_bits), [bound.to_bits(); 2]);
    }
    // A constant bound is compiled in another way.
    assert_eq!([black_box(-0.0).at_least(0.0), black_box(-0.0).at_most(0.0)].map(f64::to_bits), [0; 2]);
}

#[test]
fn the_generator_gives_the_pinned_stream() {
    let mut rng = Rng::with_seed(7);
    let draws = (0..1000).flat_map(|_| [rng.f64(), rng.u32(..60).into(), rng.u64(..3) as f64, rng.i64(-5..=5) as f64]);
    assert_eq!(digest(draws), 4641091538309623879);
}

#[test]
fn the_hasher_writes_lengths_and_discriminants_as_64_bits() {
    let mut hasher = WorldHasher::new();
    (5usize, -2isize, Some(7u16), &[1u8, 2][..], "text").hash(&mut hasher);
    let words = [5, -2, 1].map(i64::to_le_bytes).concat();
    let bytes = [&words[..], &[7, 0], &2u64.to_le_bytes(), &[1, 2], b"text\xff"].concat();
    assert_eq!(hasher.finish(), xxhash_rust::xxh3::xxh3_64(&bytes));
}

/// Luau's errors travel through Rust frames in the same way.
#[test]
fn a_panic_unwinds() {
    assert!(std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err());
}

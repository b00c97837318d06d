//! Maths that gives the same bits on every system.
//!
//! IEEE 754 fixes the results of arithmetic, `sqrt`, `%` and rounding to whole numbers, so the standard library
//! serves for those. Its other functions call the platform's C library, and these replace them. Only the sign and
//! payload of a NaN still depend on the processor, so hashes go through [`canonical_bits`].

use glam::DVec2;
pub use libm::{
    acos, asin, atan, atan2, cos, cosh, exp, exp2, expm1, fma, log, log2, log10, pow, sin, sincos, sinh, tan, tanh,
};

/// The unit vector at an angle in radians.
#[inline]
pub fn direction(angle: f64) -> DVec2 {
    let (sin, cos) = sincos(angle);
    DVec2::new(cos, sin)
}

/// A vector's angle in radians, from -π to π.
#[inline]
pub fn angle(vector: DVec2) -> f64 {
    atan2(vector.y, vector.x)
}

/// A number's bits, with one pattern for both zeros and one for every NaN.
#[inline]
pub fn canonical_bits(number: f64) -> u64 {
    if number.is_nan() { u64::MAX } else { (number + 0.0).to_bits() }
}

/// Replaces `max` and `min` on floats, which may return either of 0 and -0. These return the bound when the two are
/// equal, and when either is NaN.
pub trait Bound {
    #[must_use]
    fn at_least(self, bound: Self) -> Self;
    #[must_use]
    fn at_most(self, bound: Self) -> Self;
}

macro_rules! bound {
    ($($float:ty),*) => {$(
        impl Bound for $float {
            #[inline(always)]
            fn at_least(self, bound: Self) -> Self {
                if self > bound { self } else { bound }
            }

            #[inline(always)]
            fn at_most(self, bound: Self) -> Self {
                // On Arm, LLVM compiles `if x < 0.0 { x } else { 0.0 }` to an instruction that keeps -0. Adding 0
                // turns -0 into 0 first.
                let number = self + 0.0;
                if number < bound { number } else { bound }
            }
        }
    )*};
}

bound!(f32, f64);

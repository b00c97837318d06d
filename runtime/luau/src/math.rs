//! The maths library that `snout/math.h` gives Luau. It is the same code on every system, so it gives the same bits.

use std::ffi::c_int;
use std::mem::MaybeUninit;

macro_rules! export {
    ($($symbol:ident => $function:ident($($argument:ident),*);)*) => {$(
        // SAFETY: the prefix keeps the symbol from clashing with any other.
        #[unsafe(no_mangle)]
        extern "C" fn $symbol($($argument: f64),*) -> f64 {
            $function($($argument),*)
        }
    )*};
}

use libm::{acos, asin, atan, atan2, cos, cosh, exp, log, log2, log10, round, sin, sinh, tan, tanh};

export! {
    snout_sin => sin(x);
    snout_cos => cos(x);
    snout_tan => tan(x);
    snout_asin => asin(x);
    snout_acos => acos(x);
    snout_atan => atan(x);
    snout_sinh => sinh(x);
    snout_cosh => cosh(x);
    snout_tanh => tanh(x);
    snout_exp => exp(x);
    snout_log => log(x);
    snout_log2 => log2(x);
    snout_log10 => log10(x);
    snout_round => round(x);
    snout_atan2 => atan2(y, x);
    snout_pow => pow(base, exponent);
}

// SAFETY: the prefix keeps the symbol from clashing with any other.
#[unsafe(no_mangle)]
extern "C" fn snout_modf(number: f64, whole: &mut MaybeUninit<f64>) -> f64 {
    let (fraction, integer) = libm::modf(number);
    whole.write(integer);
    fraction
}

// SAFETY: the prefix keeps the symbol from clashing with any other.
#[unsafe(no_mangle)]
extern "C" fn snout_frexp(number: f64, exponent: &mut MaybeUninit<c_int>) -> f64 {
    let (mantissa, power) = libm::frexp(number);
    exponent.write(power);
    mantissa
}

/// Luau computes these three powers so when the exponent is a constant, and every other way to them must agree.
fn pow(base: f64, exponent: f64) -> f64 {
    match exponent {
        2.0 => base * base,
        3.0 => base * base * base,
        0.5 => base.sqrt(),
        _ => libm::pow(base, exponent),
    }
}

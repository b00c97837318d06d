//! Robert Penner's easing curves, on portable maths. Each is written as its "in" form, and mirrored for the others.

use std::f64::consts::{FRAC_PI_2, TAU};

use crate::math::{cos, exp2, sin};
use crate::{Error, Result};

/// Maps the share of the time that has passed to the share of the way.
pub type Curve = fn(f64) -> f64;

/// Makes `back` overshoot by a tenth.
const OVERSHOOT: f64 = 1.70158;

pub const EASES: &[(&str, Curve)] = &[
    ("linear", |t| t),
    ("in_quad", quad),
    ("out_quad", |t| out(quad, t)),
    ("in_out_quad", |t| in_out(quad, t)),
    ("in_cubic", cubic),
    ("out_cubic", |t| out(cubic, t)),
    ("in_out_cubic", |t| in_out(cubic, t)),
    ("in_sine", sine),
    ("out_sine", |t| out(sine, t)),
    ("in_out_sine", |t| in_out(sine, t)),
    ("in_expo", expo),
    ("out_expo", |t| out(expo, t)),
    ("in_out_expo", |t| in_out(expo, t)),
    ("in_back", |t| back(t, OVERSHOOT)),
    ("out_back", |t| out(|t| back(t, OVERSHOOT), t)),
    ("in_out_back", |t| in_out(|t| back(t, OVERSHOOT * 1.525), t)),
    ("in_elastic", |t| elastic(t, 0.3)),
    ("out_elastic", |t| out(|t| elastic(t, 0.3), t)),
    ("in_out_elastic", |t| in_out(|t| elastic(t, 0.45), t)),
    ("in_bounce", bounce),
    ("out_bounce", |t| out(bounce, t)),
    ("in_out_bounce", |t| in_out(bounce, t)),
];

/// One of [`EASES`].
#[derive(Clone, Copy, Debug)]
pub struct Ease(&'static (&'static str, Curve));

impl Ease {
    pub fn named(name: &str) -> Result<Self> {
        let found = EASES.iter().find(|(known, _)| *known == name);
        found.map(Self).ok_or_else(|| Error::unknown("ease", name, EASES.iter().map(|(known, _)| *known)))
    }

    pub(crate) fn name(self) -> &'static str {
        self.0.0
    }

    pub(crate) fn at(self, share: f64) -> f64 {
        self.0.1(share)
    }
}

fn out(ease: Curve, t: f64) -> f64 {
    1.0 - ease(1.0 - t)
}

fn in_out(ease: Curve, t: f64) -> f64 {
    if t < 0.5 { ease(2.0 * t) / 2.0 } else { 1.0 - ease(2.0 - 2.0 * t) / 2.0 }
}

fn quad(t: f64) -> f64 {
    t * t
}

fn cubic(t: f64) -> f64 {
    t * t * t
}

fn sine(t: f64) -> f64 {
    1.0 - cos(t * FRAC_PI_2)
}

fn expo(t: f64) -> f64 {
    if t > 0.0 { exp2(10.0 * (t - 1.0)) } else { 0.0 }
}

fn back(t: f64, overshoot: f64) -> f64 {
    t * t * ((overshoot + 1.0) * t - overshoot)
}

fn elastic(t: f64, period: f64) -> f64 {
    expo(t) * sin((t - 1.0) * TAU / period + FRAC_PI_2)
}

/// Four parabolas of one curvature, each a quarter as high as the next. The curve ends at the top of the last.
fn bounce(t: f64) -> f64 {
    let from_end = (1.0 - t) * 2.75;
    let arc = |middle: f64, half_width: f64| quad(half_width) - quad(from_end - middle);
    match from_end {
        ..1.0 => arc(0.0, 1.0),
        ..2.0 => arc(1.5, 0.5),
        ..2.5 => arc(2.25, 0.25),
        _ => arc(2.625, 0.125),
    }
}

//! Layers' blend modes.
//!
//! Most are those of the W3C's "Compositing and Blending". The arithmetic rounds as Aseprite's does, so that a frame
//! has the same pixels as its export.

use snout_gfx::Color;
use snout_sim::Result;

use super::errors::damaged;

/// Red, green and blue, from 0 to 1.
type Rgb = [f64; 3];

/// Each function takes the backdrop and then the source.
#[derive(Clone, Copy)]
pub(super) enum BlendMode {
    Normal,
    /// On channels from 0 to 255.
    PerChannel(fn(i32, i32) -> i32),
    WholeColor(fn(Rgb, Rgb) -> Rgb),
}

impl BlendMode {
    pub fn from_id(id: u16) -> Result<Self> {
        use BlendMode::{Normal, PerChannel, WholeColor};
        Ok(match id {
            0 => Normal,
            1 => PerChannel(multiply),
            2 => PerChannel(screen),
            3 => PerChannel(overlay),
            4 => PerChannel(i32::min),
            5 => PerChannel(i32::max),
            6 => PerChannel(color_dodge),
            7 => PerChannel(color_burn),
            8 => PerChannel(hard_light),
            9 => PerChannel(soft_light),
            10 => PerChannel(|back, source| (back - source).abs()),
            11 => PerChannel(exclusion),
            12 => WholeColor(|back, source| with_luminosity(with_saturation(source, back), back)),
            13 => WholeColor(|back, source| with_luminosity(with_saturation(back, source), back)),
            14 => WholeColor(|back, source| with_luminosity(source, back)),
            15 => WholeColor(with_luminosity),
            16 => PerChannel(|back, source| (back + source).min(255)),
            17 => PerChannel(|back, source| (back - source).max(0)),
            18 => PerChannel(divide),
            _ => return Err(damaged("a layer has an unknown blend mode")),
        })
    }

    /// Lays `source` over `backdrop`. Both have straight alpha.
    pub fn composite(self, backdrop: Color, source: Color) -> Color {
        if backdrop.alpha() == 0 {
            return source;
        }
        let [(back, back_alpha), (source, source_alpha)] = [backdrop, source].map(|color| {
            let [red, green, blue, alpha] = color.channels().map(i32::from);
            ([red, green, blue], alpha)
        });
        let blended = match self {
            Self::Normal => source,
            Self::PerChannel(blend) => [0, 1, 2].map(|index| blend(back[index], source[index])),
            Self::WholeColor(blend) => blend(back.map(unit), source.map(unit)).map(|it| (it * 255.0) as i32),
        };
        let alpha = screen(back_alpha, source_alpha);
        let [red, green, blue] = [0, 1, 2].map(|index| {
            let over = |top: i32| back[index] + (top - back[index]) * source_alpha / alpha;
            let (normal, blended) = (over(source[index]), over(blended[index]));
            // The mode has less effect where the backdrop is translucent.
            let weights = [back_alpha, multiply(back_alpha, source_alpha)];
            weights.into_iter().fold(normal, |channel, weight| channel + multiply(blended - channel, weight))
        });
        Color::new([red, green, blue, alpha].map(|it| it as u8))
    }
}

fn unit(channel: i32) -> f64 {
    f64::from(channel) / 255.0
}

/// `a * b / 255`, rounded.
fn multiply(a: i32, b: i32) -> i32 {
    ((a * b + 128) * 257) >> 16
}

fn divide(back: i32, source: i32) -> i32 {
    if source == 0 { back.min(1) * 255 } else { ((back * 255 + source / 2) / source).min(255) }
}

fn screen(back: i32, source: i32) -> i32 {
    back + source - multiply(back, source)
}

fn exclusion(back: i32, source: i32) -> i32 {
    screen(back, source) - multiply(back, source)
}

fn color_dodge(back: i32, source: i32) -> i32 {
    divide(back, 255 - source)
}

fn color_burn(back: i32, source: i32) -> i32 {
    255 - divide(255 - back, source)
}

fn overlay(back: i32, source: i32) -> i32 {
    hard_light(source, back)
}

fn hard_light(back: i32, source: i32) -> i32 {
    if source < 128 { multiply(back, 2 * source) } else { screen(back, 2 * source - 255) }
}

fn soft_light(back: i32, source: i32) -> i32 {
    let (back, strength) = (unit(back), 2.0 * unit(source) - 1.0);
    let range = match back {
        _ if strength <= 0.0 => back * (1.0 - back),
        ..=0.25 => ((16.0 * back - 12.0) * back + 3.0) * back,
        _ => back.sqrt() - back,
    };
    ((back + strength * range) * 255.0).round() as i32
}

fn luminosity([red, green, blue]: Rgb) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn lowest_and_highest(mut color: Rgb) -> [f64; 2] {
    color.sort_by(f64::total_cmp);
    [color[0], color[2]]
}

/// `color` with the luminosity of `other`, moved towards grey as far as it must be to stay in range.
fn with_luminosity(color: Rgb, other: Rgb) -> Rgb {
    let shift = luminosity(other) - luminosity(color);
    let color = color.map(|channel| channel + shift);
    let (grey, [low, high]) = (luminosity(color), lowest_and_highest(color));
    if low >= 0.0 && high <= 1.0 {
        return color;
    }
    let (room, reach) = if low < 0.0 { (grey, grey - low) } else { (1.0 - grey, high - grey) };
    color.map(|channel| grey + (channel - grey) * room / reach)
}

/// `color` with the saturation of `other`.
fn with_saturation(color: Rgb, other: Rgb) -> Rgb {
    let ([low, high], [other_low, other_high]) = (lowest_and_highest(color), lowest_and_highest(other));
    let saturation = other_high - other_low;
    let mut scaled = [0.0; 3];
    if let Some(highest) = color.iter().rposition(|channel| *channel == high && high > low) {
        scaled = color.map(|channel| (channel - low) * saturation / (high - low));
        scaled[highest] = saturation;
    }
    // Unlike the W3C, Aseprite leaves a channel as it was if it ties with the next one for lowest.
    if let Some(tied) = (0..2).find(|index| color[*index] == low && color[index + 1] == low) {
        scaled[tied] = low;
    }
    scaled
}

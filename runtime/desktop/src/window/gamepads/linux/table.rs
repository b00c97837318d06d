//! Looks a pad up in SDL's table, whose rows are like `GUID,Name,a:b0,leftx:a0,dpup:h0.1`.
//!
//! A row counts a device's buttons, axes and hats in SDL's order, and doesn't give the kernel's codes.

use crc::{CRC_16_ARC, Crc};
use evdev::{AbsInfo, AbsoluteAxisCode, KeyCode};

use super::layout::{Description, HIGH, LOW, Source, WHOLE, half};

pub const ROWS: &str = include_str!(concat!(env!("OUT_DIR"), "/gamepads.txt"));

/// Each control by SDL's name, if a row is for this pad.
pub fn controls<'a>(device: &Description, own_rows: &'a str) -> Option<Vec<(&'a str, Source)>> {
    // Of equals, the last wins.
    let fitting = ROWS.lines().rev().chain(own_rows.lines()).filter_map(|row| Some((fit(row, device)?, row)));
    let (_, row) = fitting.max_by_key(|(fit, _)| *fit)?;
    Some(fields(row).filter_map(|(name, source)| Some((name, parse_source(source, device)?))).collect())
}

fn fields(row: &str) -> impl Iterator<Item = (&str, &str)> {
    row.split(',').skip(2).filter_map(|field| field.split_once(':'))
}

/// Whether the row has the pad's version, and whether it names the pad. `None` if it is for another.
fn fit(row: &str, device: &Description) -> Option<(bool, bool)> {
    // Eight little-endian words.
    let guid = u128::from_str_radix(row.split(',').next()?.trim(), 16).ok()?.swap_bytes();
    let [bus, vendor, product, version] = [0, 2, 4, 6].map(|word| (guid >> (16 * word)) as u16);
    let field = |wanted| fields(row).find(|(name, _)| *name == wanted).map(|(_, value)| value);
    // Pads that share their ids are told apart by a checksum of the name.
    let checksum = Crc::<u16>::new(&CRC_16_ARC).checksum(device.name.as_bytes());
    let has_name = field("crc").map(|crc| u16::from_str_radix(crc, 16) == Ok(checksum));
    // A row under this hint goes by the letters on the buttons, and not by their places.
    let is_by_label = field("hint").is_some_and(|hint| hint.starts_with("SDL_GAMECONTROLLER_USE_BUTTON_LABELS"));
    let is_for_linux = field("platform").is_none_or(|platform| platform == "Linux");
    let fits = [bus, vendor, product] == device.id[..3] && has_name != Some(false) && is_for_linux && !is_by_label;
    fits.then_some((version == device.id[3], has_name.is_some()))
}

/// `b3` is a button, `h0.4` a direction of a hat, and `a2` an axis, perhaps halved by a sign or inverted by `~`.
fn parse_source(text: &str, device: &Description) -> Option<Source> {
    let (half, text) = half(text);
    match text.split_at_checked(1)? {
        ("b", number) => {
            let (below, from) = device.keys.split_at(device.keys.partition_point(|key| *key < KeyCode::BTN_TRIGGER));
            from.iter().chain(below).nth(number.parse().ok()?).copied().map(Source::Key)
        }
        ("a", number) => {
            let mut axes = device.axes.iter().filter(|(axis, _)| hats(device).all(|hat| hat != axis.0 & !1));
            let (axis, _) = axes.nth(number.trim_end_matches('~').parse().ok()?)?;
            let [start, end] = half.unwrap_or(WHOLE);
            Some(Source::Axis(*axis, if number.ends_with('~') { [end, start] } else { [start, end] }))
        }
        ("h", hat) => {
            let (number, direction) = hat.split_once('.')?;
            let directions = [("1", 1, LOW), ("2", 0, HIGH), ("4", 1, HIGH), ("8", 0, LOW)];
            let (_, offset, travel) = directions.into_iter().find(|it| it.0 == direction)?;
            Some(Source::Axis(AbsoluteAxisCode(hats(device).nth(number.parse().ok()?)? + offset), travel))
        }
        _ => None,
    }
}

/// The code of each hat's first axis. Some drivers use these codes for analogue axes, which are not hats.
fn hats(device: &Description) -> impl Iterator<Item = u16> {
    (AbsoluteAxisCode::ABS_HAT0X.0..AbsoluteAxisCode::ABS_HAT3Y.0).step_by(2).filter(|hat| {
        let ranges: Vec<AbsInfo> = device.axes.iter().filter(|it| it.0.0 & !1 == *hat).map(|it| it.1).collect();
        let has_three_positions = |range: &AbsInfo| [range.minimum(), range.maximum()] == [-1, 1];
        let has_no_filter = |range: &AbsInfo| [range.fuzz(), range.flat(), range.resolution()] == [0; 3];
        !ranges.is_empty() && (ranges.iter().all(has_three_positions) || ranges.iter().all(has_no_filter))
    })
}

//! What one pad's codes mean.

use evdev::{AbsInfo, AbsoluteAxisCode, EventSummary, InputEvent, KeyCode};
use snout_sim::input::{Axis, Buttons, PadEvent};

use super::{standard, table};

/// SDL's names for a pad's buttons, and Snout's.
const BUTTONS: [(&str, &str); 14] = [
    ("a", "pad_south"),
    ("b", "pad_east"),
    ("x", "pad_west"),
    ("y", "pad_north"),
    ("back", "pad_select"),
    ("start", "pad_start"),
    ("leftshoulder", "pad_l1"),
    ("rightshoulder", "pad_r1"),
    ("leftstick", "pad_l3"),
    ("rightstick", "pad_r3"),
    ("dpleft", "pad_left"),
    ("dpright", "pad_right"),
    ("dpup", "pad_up"),
    ("dpdown", "pad_down"),
];

/// The same for its axes, each with its whole travel.
const AXES: [(&str, Axis, Travel); 6] = [
    ("leftx", Axis::LeftX, WHOLE),
    ("lefty", Axis::LeftY, WHOLE),
    ("rightx", Axis::RightX, WHOLE),
    ("righty", Axis::RightY, WHOLE),
    ("lefttrigger", Axis::LeftTrigger, HIGH),
    ("righttrigger", Axis::RightTrigger, HIGH),
];

/// A part of an axis that goes from -1 to 1: where it starts and where it ends.
pub type Travel = [f64; 2];
pub const WHOLE: Travel = [-1.0, 1.0];
pub const LOW: Travel = [0.0, -1.0];
pub const HIGH: Travel = [0.0, 1.0];

/// What the kernel says of a device. The keys and the axes are in the order of their codes.
pub struct Description {
    /// The bus, vendor, product and version.
    pub id: [u16; 4],
    pub name: String,
    pub keys: Vec<KeyCode>,
    pub axes: Vec<(AbsoluteAxisCode, AbsInfo)>,
}

#[derive(Clone, Copy)]
pub enum Source {
    Key(KeyCode),
    Axis(AbsoluteAxisCode, Travel),
}

enum Target {
    Button(Buttons),
    Axis(Axis, Travel),
}

pub struct Layout {
    controls: Vec<(Source, Target)>,
    ranges: Vec<(AbsoluteAxisCode, AbsInfo)>,
}

impl Layout {
    /// `None` if the device is not a pad. `own_rows` are in the table's format, and come before it.
    pub fn of(device: &Description, own_rows: &str) -> Option<Self> {
        // A pad's motion sensors and touchpad are devices of their own, with its id and none of these keys.
        let buttons =
            [KeyCode::BTN_TRIGGER..KeyCode::BTN_TOOL_PEN, KeyCode::BTN_TRIGGER_HAPPY1..KeyCode::BTN_TRIGGER_HAPPY40];
        if !device.keys.iter().any(|key| buttons.iter().any(|range| range.contains(key))) {
            return None;
        }
        let named = table::controls(device, own_rows).unwrap_or_else(|| standard::controls(device));
        let controls = named.into_iter().filter_map(|(name, source)| Some((source, target(name)?))).collect();
        let ranges = device.axes.iter().filter(|(_, range)| range.minimum() < range.maximum());
        Some(Self { controls, ranges: ranges.copied().collect() })
    }

    pub fn translate(&self, event: InputEvent) -> Vec<PadEvent> {
        let moved = self.controls.iter().filter_map(|(source, target)| Some((self.reach(*source, event)?, target)));
        let mut moved: Vec<_> = moved.collect();
        // A hat may drive both halves of one axis, and the half that it has left must not come last.
        moved.sort_by(|a, b| a.0.total_cmp(&b.0));
        let translate = |(reach, target): (f64, &Target)| match *target {
            Target::Button(button) => PadEvent::Button(button, reach > 0.5),
            Target::Axis(axis, [start, end]) => PadEvent::Axis(axis, start + (end - start) * reach),
        };
        moved.into_iter().map(translate).collect()
    }

    /// How far along its travel an event puts a source, from 0 to 1, if the event is its own.
    fn reach(&self, source: Source, event: InputEvent) -> Option<f64> {
        match (source, event.destructure()) {
            (Source::Key(key), EventSummary::Key(_, code, value)) if key == code => Some(f64::from(value != 0)),
            (Source::Axis(axis, [start, end]), EventSummary::AbsoluteAxis(_, code, value)) if axis == code => {
                let (_, range) = self.ranges.iter().find(|(code, _)| *code == axis)?;
                let [value, least, most] = [value, range.minimum(), range.maximum()].map(f64::from);
                let lean = 2.0 * (value - least) / (most - least) - 1.0;
                Some(((lean - start) / (end - start)).clamp(0.0, 1.0))
            }
            _ => None,
        }
    }
}

/// Splits off the sign that picks one half of an axis.
pub fn half(text: &str) -> (Option<Travel>, &str) {
    match text.split_at_checked(1) {
        Some(("-", rest)) => (Some(LOW), rest),
        Some(("+", rest)) => (Some(HIGH), rest),
        _ => (None, text),
    }
}

/// `None` for a control that Snout has no name for, such as a paddle.
fn target(name: &str) -> Option<Target> {
    let (half, name) = half(name);
    let button = BUTTONS.iter().find(|it| it.0 == name).map(|it| Target::Button(Buttons::listed(it.1)));
    button.or_else(|| AXES.iter().find(|it| it.0 == name).map(|it| Target::Axis(it.1, half.unwrap_or(it.2))))
}

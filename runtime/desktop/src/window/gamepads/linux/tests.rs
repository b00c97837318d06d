//! Devices as their drivers describe them, and the events that they send.

use std::ops::RangeInclusive;

use evdev::{AbsInfo, AbsoluteAxisCode as Code, EventType, InputEvent, KeyCode as Key};
use snout_sim::input::{Axis, Buttons, PadEvent};

use super::layout::{Description, Layout};
use super::table::ROWS;

const USB: u16 = 3;
const HAT: (&[Code], i32, i32) = (&[Code::ABS_HAT0X, Code::ABS_HAT0Y], -1, 1);

fn device(id: [u16; 4], keys: impl IntoIterator<Item = Key>, axes: &[(&[Code], i32, i32)]) -> Description {
    let mut keys = Vec::from_iter(keys);
    let with_range = |&(codes, least, most): &(&[Code], i32, i32)| {
        Vec::from_iter(codes.iter().map(|code| (*code, AbsInfo::new(0, least, most, 0, 0, 0))))
    };
    let mut axes: Vec<_> = axes.iter().flat_map(with_range).collect();
    keys.sort();
    axes.sort_by_key(|(code, _)| code.0);
    Description { id, name: "Pad".to_owned(), keys, axes }
}

fn keys(codes: RangeInclusive<u16>) -> impl Iterator<Item = Key> {
    codes.map(Key)
}

fn layout(device: &Description) -> Layout {
    Layout::of(device, "").unwrap()
}

fn press(layout: &Layout, key: Key) -> Vec<PadEvent> {
    layout.translate(InputEvent::new(EventType::KEY.0, key.0, 1))
}

fn push(layout: &Layout, axis: Code, value: i32) -> Vec<PadEvent> {
    layout.translate(InputEvent::new(EventType::ABSOLUTE.0, axis.0, value))
}

fn set(name: &str, down: bool) -> PadEvent {
    PadEvent::Button(Buttons::listed(name), down)
}

/// As the xpad driver has it.
fn xbox(id: [u16; 4]) -> Description {
    let face = [Key::BTN_SOUTH, Key::BTN_EAST, Key::BTN_NORTH, Key::BTN_WEST, Key::BTN_TL, Key::BTN_TR];
    let sticks = [Code::ABS_X, Code::ABS_Y, Code::ABS_RX, Code::ABS_RY];
    let axes = [(&sticks[..], -32768, 32767), (&[Code::ABS_Z, Code::ABS_RZ], 0, 255), HAT];
    device(id, face.into_iter().chain(keys(Key::BTN_SELECT.0..=Key::BTN_THUMBR.0)), &axes)
}

/// A common copy of the SNES pad, whose direction pad is two axes.
fn retro() -> Description {
    device([USB, 0x0079, 0x0011, 0x0110], keys(0x120..=0x129), &[(&[Code::ABS_X, Code::ABS_Y], 0, 255)])
}

#[test]
fn an_xbox_pad_is_the_same_in_the_table_and_out_of_it() {
    for id in [[USB, 0x045e, 0x028e, 0x0110], [USB, 0xfffe, 1, 1]] {
        let pad = layout(&xbox(id));
        assert_eq!(press(&pad, Key::BTN_SOUTH), [set("pad_south", true)]);
        assert_eq!(press(&pad, Key::BTN_NORTH), [set("pad_west", true)]);
        assert_eq!(press(&pad, Key::BTN_START), [set("pad_start", true)]);
        assert_eq!(push(&pad, Code::ABS_Y, -32768), [PadEvent::Axis(Axis::LeftY, -1.0)]);
        assert_eq!(push(&pad, Code::ABS_RX, 32767), [PadEvent::Axis(Axis::RightX, 1.0)]);
        assert_eq!(push(&pad, Code::ABS_RZ, 255), [PadEvent::Axis(Axis::RightTrigger, 1.0)]);
        assert_eq!(push(&pad, Code::ABS_RZ, 0), [PadEvent::Axis(Axis::RightTrigger, 0.0)]);
        assert_eq!(push(&pad, Code::ABS_HAT0Y, -1), [set("pad_down", false), set("pad_up", true)]);
    }
}

#[test]
fn a_dualshock_4_goes_by_its_version_since_two_drivers_differ() {
    let axes = [(&[Code::ABS_X, Code::ABS_Y, Code::ABS_Z, Code::ABS_RX, Code::ABS_RY, Code::ABS_RZ][..], 0, 255), HAT];
    let modern_keys = keys(0x130..=0x13e).filter(|key| ![Key::BTN_C, Key::BTN_Z].contains(key));
    let modern = layout(&device([USB, 0x054c, 0x09cc, 0x8111], modern_keys, &axes));
    assert_eq!(press(&modern, Key::BTN_NORTH), [set("pad_north", true)]);
    assert_eq!(push(&modern, Code::ABS_Z, 255), [PadEvent::Axis(Axis::LeftTrigger, 1.0)]);
    let generic = layout(&device([USB, 0x054c, 0x09cc, 0x0111], keys(0x130..=0x13d), &axes));
    assert_eq!(press(&generic, Key::BTN_SOUTH), [set("pad_west", true)]);
    assert_eq!(push(&generic, Code::ABS_Z, 255), [PadEvent::Axis(Axis::RightX, 1.0)]);
}

#[test]
fn an_8bitdo_pad_goes_by_the_places_of_its_buttons_at_any_version() {
    let axes = [(&[Code::ABS_X, Code::ABS_Y, Code::ABS_Z, Code::ABS_RZ][..], 0, 255), HAT];
    let pad = layout(&device([USB, 0x2dc8, 0x6002, 0x0999], keys(0x130..=0x13f), &axes));
    assert_eq!(press(&pad, Key::BTN_SOUTH), [set("pad_east", true)], "its A is on the right");
    assert_eq!(press(&pad, Key::BTN_TL2), [PadEvent::Axis(Axis::LeftTrigger, 1.0)]);
}

#[test]
fn a_direction_pad_may_be_two_axes() {
    let pad = layout(&retro());
    assert_eq!(press(&pad, Key::BTN_THUMB2), [set("pad_south", true)]);
    assert_eq!(push(&pad, Code::ABS_X, 0), [set("pad_right", false), set("pad_left", true)]);
    assert!(push(&pad, Code::ABS_X, 127).iter().all(|event| matches!(event, PadEvent::Button(_, false))));
}

#[test]
fn the_players_own_row_comes_first_and_a_checksum_picks_by_name() {
    // 0xbb3d is the published check value of CRC-16/ARC.
    let row = "03000000790000001100000010010000,Mine,crc:bb3d,a:b9,lefty:a0~,+leftx:b1,platform:Linux,";
    let named = Description { name: "123456789".to_owned(), ..retro() };
    let pad = Layout::of(&named, &format!("# a comment\n{row}")).unwrap();
    assert_eq!(press(&pad, Key::BTN_BASE4), [set("pad_south", true)]);
    assert_eq!(press(&pad, Key::BTN_THUMB), [PadEvent::Axis(Axis::LeftX, 1.0)]);
    assert_eq!(push(&pad, Code::ABS_X, 0), [PadEvent::Axis(Axis::LeftY, 1.0)]);
    assert_eq!(press(&Layout::of(&retro(), row).unwrap(), Key::BTN_BASE4), [set("pad_start", true)]);
}

#[test]
fn a_joystick_that_is_not_in_the_table_gets_the_commonest_order() {
    let pad = layout(&device([USB, 0xfffe, 1, 1], keys(0x120..=0x12b), &[(&[Code::ABS_X], 7, 7)]));
    assert_eq!(press(&pad, Key::BTN_THUMB), [set("pad_south", true)]);
    assert_eq!(press(&pad, Key::BTN_BASE4), [set("pad_start", true)]);
    assert_eq!(push(&pad, Code::ABS_X, 7), [], "an axis with no range");
}

#[test]
fn a_pads_touchpad_is_no_gamepad() {
    let axes = [(&[Code::ABS_X][..], 0, 1919)];
    assert!(Layout::of(&device([USB, 0x054c, 0x09cc, 0x8111], [Key::BTN_LEFT, Key::BTN_TOUCH], &axes), "").is_none());
}

#[test]
fn the_whole_table_is_built_in() {
    assert!(ROWS.lines().count() > 250 && ROWS.lines().all(|row| row.contains(",a:b")));
}

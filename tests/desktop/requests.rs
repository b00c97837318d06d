//! What scripts ask of a real window, and what it does while they are stuck.

use super::*;

/// Added to the card. Each digit runs one of the orders.
const ORDERS: &str = r##"
local orders = {
	function() window.scale(6) end,
	function() window.fullscreen(not window.fullscreen()) end,
	function() window.fill(true) end,
	function() window.scale(64) end,
	function() print("label", input.label("w"), input.label("semicolon")) end,
	function() print("stuck") while true do end end,
}
local status = ""
extend("game", { update = function()
	local order = orders[tonumber((input.last_key()) or "") or 0]
	if order then order() end
	if input.wheel() ~= 0 then print("wheel", math.sign((input.wheel()))) end
	local now = `{window.fullscreen()} {window.scale()} {window.focused()}`
	if now ~= status then print("window", now) end
	status = now
end })
"##;

fn obedient_card(adapter: Adapter) -> Desktop {
    let desktop = card_with(ORDERS, adapter);
    desktop.expect("window ", "false 4 true");
    desktop
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_script_changes_the_window_and_hears_of_the_players_changes() {
    let desktop = obedient_card(Adapter::None);
    desktop.xdotool("key 2");
    expect_card(&desktop, SCREEN);
    desktop.xdotool("key 1 key F11");
    expect_card(&desktop, [384, 288]);
    desktop.expect("window ", "false 6 true");
    desktop.xdotool("key 4");
    desktop.expect("window ", "false 16 true");
    desktop.xdotool("windowmove WINDOW 20 40 windowsize WINDOW 200 150");
    desktop.expect("window ", "false 3 true");
    desktop.xdotool("mousemove --window WINDOW 50 50 click 5");
    desktop.expect("wheel ", "1");
    desktop.xdotool("windowminimize --sync WINDOW");
    desktop.expect("window ", "false 3 false");
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_label_follows_a_change_of_layout() {
    let desktop = obedient_card(Adapter::None);
    desktop.xdotool("key 5");
    desktop.expect("label ", "W ;");
    desktop.set_layout("fr");
    desktop.xdotool("windowminimize --sync WINDOW");
    desktop.expect("window ", "false 4 false");
    desktop.xdotool("windowactivate --sync WINDOW");
    desktop.expect("window ", "false 4 true");
    // The code of the key that has 5 on it.
    desktop.xdotool("key 14");
    desktop.expect("label ", "Z M");
}

fn fills_the_window_with_sharp_pixels(adapter: Adapter) {
    let desktop = obedient_card(adapter);
    desktop.xdotool("key 3 windowmove WINDOW 20 40 windowsize WINDOW 288 236");
    let runs = |image: &RgbImage| {
        let row: Vec<_> = (0..288).map(|x| image[(x, 10 + 46 * 9 / 2)].0).collect();
        row.chunk_by(|a, b| a == b).map(<[_]>::len).collect::<Vec<_>>()
    };
    let is_filled = |image: &RgbImage| {
        image.dimensions() == (288, 236) && image[(0, 10)] == Rgb([0xff, 0x80, 0]) && runs(image) == [4, 1, 278, 1, 4]
    };
    let what = "the card at 4.5 times, with one blended pixel on each side of its frame";
    let image = desktop.wait(what, || Some(desktop.screenshot()).filter(is_filled));
    assert_eq!([image[(100, 9)], image[(100, 226)]], [Rgb([0; 3]); 2]);
    desktop.xdotool("mousemove --window WINDOW 45 100");
    desktop.expect("mouse ", "10 20");
}

on_each_adapter!(fills_the_window_with_sharp_pixels);

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn in_an_endless_loop_it_shows_a_notice_and_can_be_resized_and_closed() {
    let mut desktop = obedient_card(Adapter::None);
    desktop.xdotool("key 6");
    desktop.expect("stuck", "");
    desktop.xdotool("windowmove WINDOW 20 40 windowsize WINDOW 640 480");
    let has_notice = |image: &RgbImage| image.width() == 640 && image[(635, 5)] == Rgb([0x8c, 0x1d, 0x34]);
    desktop.wait("a notice across the larger window", || Some(desktop.screenshot()).filter(has_notice));
    desktop.keep_screenshot("stuck");
    desktop.xdotool("key alt+F4");
    desktop.expect_clean_exit();
    assert!(!desktop.lines("").concat().contains("after running for"), "it didn't wait for the time limit");
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn the_window_has_the_packs_icon() {
    let folder =
        Folder::new(&[("scripts/main.lua", CARD), ("pack.toml", "icon = 'icon.png'"), ("assets/icon.png", "")]);
    RgbImage::from_pixel(16, 16, Rgb([1, 2, 3])).save(folder.path().join("assets/icon.png")).unwrap();
    assert_eq!(Desktop::play(folder, Adapter::None).icon(), [&[64, 64][..], &[0xff010203; 64 * 64]].concat());
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_new_games_options_resize_its_window_and_outlast_the_run() {
    let (home, size) = (Folder::new(&[]), |desktop: &Desktop| desktop.screenshot().dimensions());
    assert!(common::snout().arg("new").arg(home.path().join("game")).output().unwrap().status.success());
    let start = || {
        let mut command = common::snout();
        command.arg(home.path().join("game")).arg("--saves").arg(home.path());
        Desktop::run(command, Folder::new(&[]), Adapter::None)
    };
    let mut desktop = start();
    assert_eq!(size(&desktop), (960, 576));
    desktop.keep_screenshot("title");
    desktop.xdotool("mousemove --window WINDOW 480 320 sleep 0.5 click 1 sleep 0.5");
    desktop.xdotool("key --delay 500 Down Down Down Down Left");
    desktop.wait("a smaller window", || (size(&desktop) == (720, 432)).then_some(()));
    desktop.keep_screenshot("options");
    desktop.xdotool("key alt+F4");
    desktop.expect_clean_exit();
    assert_eq!(size(&start()), (720, 432));
}

//! The real binary in a real window, under Xvfb. Run them with `cargo test --test window -- --include-ignored`.
//! `.ci/run` lists the Debian packages that they need.
#![cfg(target_os = "linux")]

mod common;
mod desktop;
#[path = "inspector/window.rs"]
mod inspector;
#[path = "desktop/requests.rs"]
mod requests;

use common::Folder;
use desktop::{Adapter, Desktop, SCREEN};
use image::{Rgb, RgbImage};

const CANVAS: [u32; 2] = [64, 48];
const BOXES: [u8; 3] = [0x40, 0xff, 0x80];

/// A test card, which prints its input.
const CARD: &str = r##"
input.bind("click", { "mouse_left" })
input.bind("quit", { "escape" })
scent("smoke")
entity("chimney", { size = { 8, 8 }, emits = { smoke = 1 }, initial = "lit", states = { lit = {} } })

local pointer = ""
entity("game", {
	init = function()
		map.load({ size = { 8, 6 }, tile_size = 8 })
		spawn("chimney", { x = 36, y = 28 })
		print("started")
	end,
	update = function()
		for _, action in { "left", "right", "a", "click" } do
			if input.pressed(action) then print(action, "pressed", input.down(action), input.released(action)) end
			if input.released(action) then print(action, "released") end
		end
		local now = string.format("%g %g", input.mouse())
		if now ~= pointer then print("mouse", now) end
		pointer = now
		if input.text() ~= "" then print("text", input.text()) end
		if world.tick() % 30 == 0 then print("tick", world.tick()) end
		if input.pressed("quit") then world.quit() end
	end,
	view = { draw = function()
		draw.rect(0, 0, 64, 48, "#204060")
		draw.rect(0, 0, 64, 48, "#ff8000", "line")
		for x = 2, 44, 2 do draw.pixel(x, x, "#ffffff") end
	end },
})
"##;

fn card(adapter: Adapter) -> Desktop {
    card_with("", adapter)
}

fn card_with(more: &str, adapter: Adapter) -> Desktop {
    let manifest = format!("[window]\nwidth = {}\nheight = {}\nscale = 4", CANVAS[0], CANVAS[1]);
    Desktop::play(Folder::new(&[("scripts/main.lua", &format!("{CARD}{more}")), ("pack.toml", &manifest)]), adapter)
}

/// Waits for a window of this size, in which every pixel is the card's. Returns the scale and the card's corner.
#[track_caller]
fn expect_card(desktop: &Desktop, [width, height]: [u32; 2]) -> (u32, [u32; 2]) {
    let scale = (width / CANVAS[0]).min(height / CANVAS[1]);
    let corner = [(width - CANVAS[0] * scale) / 2, (height - CANVAS[1] * scale) / 2];
    let expected = RgbImage::from_fn(width, height, |x, y| {
        Rgb(match (x.wrapping_sub(corner[0]) / scale, y.wrapping_sub(corner[1]) / scale) {
            (64.., _) | (_, 48..) => [0, 0, 0],
            (0 | 63, _) | (_, 0 | 47) => [0xff, 0x80, 0],
            (x @ ..=44, y) if x == y && x % 2 == 0 => [0xff; 3],
            _ => [0x20, 0x40, 0x60],
        })
    });
    desktop.wait(&format!("the card at {width}x{height}"), || (desktop.screenshot() == expected).then_some(()));
    (scale, corner)
}

/// Added to the maze game. The key 9 freezes the world, shows a patch of colour, and starts the reports.
const PROBE: &str = r##"
input.bind("probe", { "9" })
entity("probe", { pausable = false, view = { layer = 100, draw = function()
	local x, y = camera.position()
	draw.rect(x - 10, y + 40, 20, 20, "#ff00fe")
end } })
extend("game", {
	on = {
		{ every = 0.25, run = function(self) print("score", self.score) end },
		{ pressed = "probe", push = "probed" },
	},
	states = { probed = {
		pause = true,
		enter = function() spawn("probe") end,
		on = { { every = 0.25, run = function(self)
			local places = {}
			for _, it in world.all("*") do table.insert(places, `{it.kind}@{it.x},{it.y}`) end
			print("before", self.score, table.concat(places, " "))
		end } },
	} },
})
"##;

fn plays_the_maze_game_and_reloads(adapter: Adapter) {
    let folder = Folder::copy_of(common::repository());
    let main = std::fs::read_to_string(folder.path().join("scripts/main.lua")).unwrap();
    folder.write("scripts/main.lua", main + "\nrequire(\"probe\")\n");
    folder.write("scripts/probe.lua", PROBE);
    let desktop = Desktop::play(folder, adapter);
    desktop.expect("score ", "0");
    assert_eq!(desktop.lines("drawing without a GPU").len(), usize::from(adapter == Adapter::None));
    assert_eq!(desktop.process_file("maps").contains("libvulkan_lvp"), adapter == Adapter::SoftwareVulkan);
    assert_eq!(desktop.process_file("maps").contains("libEGL_mesa"), adapter == Adapter::SoftwareOpenGl);
    desktop.keep_screenshot("title");

    // The nearest truffle is two cells to the left.
    desktop.xdotool("key Return keydown Left");
    desktop.wait("a score", || desktop.lines("score ").pop().filter(|score| score != "0"));
    desktop.xdotool("keyup Left key 9");
    let before = desktop.wait("a report", || desktop.lines("before ").pop());
    assert!(!before.starts_with("0 ") && before.matches('@').count() > 5, "{before}");
    let patch = desktop.wait("the patch", || Some(desktop.count([0xff, 0, 0xfe])).filter(|count| *count >= 400));
    assert_eq!(desktop.count([0, 0xff, 0xfe]), 0);

    desktop.folder.write("scripts/probe.lua", PROBE.replace("#ff00fe", "#00fffe").replace("before", "after"));
    desktop.wait("the patch to change colour", || (desktop.count([0, 0xff, 0xfe]) >= patch).then_some(()));
    desktop.keep_screenshot("reloaded");
    assert_eq!(desktop.count([0xff, 0, 0xfe]), 0);
    assert_eq!(desktop.wait("a new report", || desktop.lines("after ").pop()), before);

    desktop.xdotool("key F1 key F2");
    desktop.wait("the boxes", || (desktop.count(BOXES) > 0).then_some(()));
    desktop.keep_screenshot("overlays");
}

fn scales_by_whole_numbers(adapter: Adapter) {
    let desktop = card(adapter);
    expect_card(&desktop, [256, 192]);
    for [width, height] in [[500, 300], [333, 401], [641, 481], [127, 95], [700, 97]] {
        desktop.xdotool(&format!("windowmove WINDOW 20 40 windowsize WINDOW {width} {height}"));
        let (scale, [left, top]) = expect_card(&desktop, [width, height]);
        let point = |x: u32, y: u32| desktop.xdotool(&format!("mousemove --window WINDOW {} {}", left + x, top + y));
        point(10 * scale, 20 * scale);
        desktop.expect("mouse ", "10 20");
        point(10 * scale - 1, 20 * scale - 1);
        desktop.expect("mouse ", "9 19");
    }
    desktop.keep_screenshot("resized");
}

/// As when its corner is dragged, the size changes again while a frame is on its way.
fn keeps_up_with_a_dragged_corner(adapter: Adapter) {
    let desktop = card(adapter);
    let steps = (0..=300).map(|step| format!("windowsize WINDOW {} {} sleep 0.003", 300 + step, 200 + step));
    desktop.xdotool(&format!("windowmove WINDOW 20 40 {}", steps.collect::<Vec<_>>().join(" ")));
    expect_card(&desktop, [600, 500]);
}

/// Many of these land between the game reading the window's size and drawing, which leaves the surface outdated.
fn survives_a_storm_of_resizes(adapter: Adapter) {
    let desktop = card(adapter);
    let mut rng = fastrand::Rng::with_seed(3);
    desktop.xdotool("windowmove WINDOW 20 40");
    for size in [[401, 303], [258, 195], [640, 333]] {
        let steps = (0..400)
            .map(|_| format!("windowsize WINDOW {} {} sleep 0.00{}", rng.u32(64..700), rng.u32(48..500), rng.u32(..4)));
        let steps = steps.collect::<Vec<_>>().join(" ");
        desktop.xdotool(&format!("{steps} windowsize WINDOW {} {}", size[0], size[1]));
        expect_card(&desktop, size);
        let reports = desktop.lines("tick ").len();
        desktop.wait("more ticks", || (desktop.lines("tick ").len() > reports).then_some(()));
    }
    assert_eq!(desktop.lines("drawing without a GPU").len(), usize::from(adapter == Adapter::None));
    desktop.keep_screenshot("after");
}

#[test]
#[ignore = "needs Xvfb, Openbox, xdotool and Mesa's Vulkan driver"]
fn a_window_over_the_texture_limit_is_drawn_without_the_gpu() {
    let desktop = card(Adapter::SoftwareVulkan);
    assert!(desktop.lines("drawing without a GPU").is_empty());
    desktop.xdotool("windowmove WINDOW 20 40 windowsize WINDOW 20000 100");
    desktop.expect("drawing without a GPU ", "(Texture width is invalid: 20000)");
    desktop.xdotool("windowsize WINDOW 333 201");
    expect_card(&desktop, [333, 201]);
}

fn fills_the_screen_and_comes_back_and_quits(adapter: Adapter) {
    let mut desktop = card(adapter);
    desktop.xdotool("key F11");
    expect_card(&desktop, SCREEN);
    desktop.xdotool("key F11");
    expect_card(&desktop, [256, 192]);
    desktop.xdotool("key Escape");
    desktop.expect_clean_exit();
}

fn a_tap_between_two_ticks_is_seen(adapter: Adapter) {
    let desktop = card(adapter);
    desktop.game.signal("STOP");
    desktop.wait("the game to stop", || desktop.process_file("status").contains("(stopped)").then_some(()));
    desktop.xdotool("key z mousemove --window WINDOW 50 50 click 1");
    desktop.game.signal("CONT");
    for action in ["a ", "click "] {
        desktop.expect(action, "released");
        assert_eq!(desktop.lines(action), ["pressed true true", "released"]);
    }
}

fn a_key_held_as_the_focus_goes_is_let_go(adapter: Adapter) {
    let desktop = card(adapter);
    // X11 routes keys and focus by where the pointer is, too.
    for pointer in ["--window WINDOW 50 50", "0 0", "--window WINDOW 50 50"] {
        desktop.xdotool(&format!("mousemove {pointer} keydown Left"));
        desktop.expect("left ", "pressed true false");
        desktop.xdotool("windowminimize --sync WINDOW");
        desktop.expect("left ", "released");
        desktop.xdotool("keyup Left windowactivate --sync WINDOW mousemove 0 0 keydown Right");
        desktop.expect("right ", "pressed true false");
        desktop.xdotool("keyup Right");
        desktop.expect("right ", "released");
    }
    assert_eq!(desktop.lines("left ").len(), 6);
}

fn text_follows_the_layout_and_keys_their_places(adapter: Adapter) {
    let desktop = card(adapter);
    let typed = |text: &str| desktop.wait(text, || (desktop.lines("text ").concat() == text).then_some(()));
    desktop.xdotool("key H i Return BackSpace space exclam");
    typed("Hi !");

    // On a French keyboard, these places have q, é and a dead circumflex. The first is the US keyboard's A.
    desktop.set_layout("fr");
    desktop.xdotool("key 38 11 34 26");
    typed("Hi !qéê");
    desktop.expect("left ", "released");
}

#[macro_export]
macro_rules! on_each_adapter {
    ($($test:ident),*) => {$(
        mod $test {
            #[test]
            #[ignore = "needs Xvfb, Openbox, xdotool and Mesa's Vulkan driver"]
            fn with_software_vulkan() {
                super::$test($crate::Adapter::SoftwareVulkan);
            }

            #[test]
            #[ignore = "needs Xvfb, Openbox, xdotool and Mesa's EGL driver"]
            fn with_software_opengl() {
                super::$test($crate::Adapter::SoftwareOpenGl);
            }

            #[test]
            #[ignore = "needs Xvfb, Openbox and xdotool"]
            fn with_no_adapter() {
                super::$test($crate::Adapter::None);
            }
        }
    )*};
}

on_each_adapter!(
    plays_the_maze_game_and_reloads,
    scales_by_whole_numbers,
    keeps_up_with_a_dragged_corner,
    survives_a_storm_of_resizes,
    fills_the_screen_and_comes_back_and_quits,
    a_tap_between_two_ticks_is_seen,
    a_key_held_as_the_focus_goes_is_let_go,
    text_follows_the_layout_and_keys_their_places
);

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn function_keys_show_scent_and_boxes_and_restart() {
    let desktop = card(Adapter::None);
    let background = [0x20, 0x40, 0x60];
    desktop.xdotool("key F1");
    desktop.wait("scent in every cell", || (desktop.count(background) == 0).then_some(()));
    desktop.keep_screenshot("scent");
    desktop.xdotool("key F1");
    expect_card(&desktop, [256, 192]);

    desktop.xdotool("key F2");
    desktop.wait("an 8x8 box", || (desktop.count(BOXES) == 28 * 16).then_some(()));
    assert!(desktop.count([0xff; 3]) > 22 * 16, "the state's name adds to the card's white");
    desktop.xdotool("key F2");
    expect_card(&desktop, [256, 192]);

    desktop.xdotool("mousemove --window WINDOW 20 28");
    desktop.expect("mouse ", "5 7");
    desktop.xdotool("key F5");
    desktop.wait("a second start", || (desktop.lines("started").len() == 2).then_some(()));
    let reports = || desktop.lines("mouse 5 7").len();
    desktop.wait("the new game to know where the pointer is", || (reports() == 2).then_some(()));
}

/// A loop that spins never sleeps, however fast or busy the machine is.
#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn it_sleeps_between_ticks_even_when_minimised() {
    let desktop = card(Adapter::None);
    for command in ["windowactivate", "windowminimize"] {
        desktop.xdotool(&format!("{command} --sync WINDOW"));
        let (mut looks, mut asleep, start) = (0, 0, desktop.lines("tick ").len());
        desktop.wait("it to be found asleep more often than not", || {
            looks += 1;
            asleep += usize::from(desktop.process_file("status").contains("(sleeping)"));
            (desktop.lines("tick ").len() > start + 1 && 2 * asleep > looks).then_some(())
        });
    }
}

#[test]
#[ignore = "needs Xvfb, Openbox, xdotool and a machine with no sound card"]
fn with_no_sound_device_there_is_one_line_of_notice() {
    assert!(!std::path::Path::new("/dev/snd").exists(), "this machine has a sound card");
    let desktop = card(Adapter::SoftwareVulkan);
    desktop.wait("a tick", || desktop.lines("tick ").pop());
    let mut lines = desktop.lines("");
    lines.retain(|line| line.contains("sound") || line.contains("ALSA"));
    assert_eq!(lines, ["playing without sound: no device could be opened"]);
}

#[test]
fn with_no_display_it_points_to_headless() {
    let folder = Folder::new(&[("scripts/main.lua", CARD)]);
    let output = common::snout().arg(folder.path()).env_clear().env("HOME", folder.path()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(common::stderr(&output).contains("no display to open a window on; to run without one, add --headless"));
}

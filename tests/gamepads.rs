//! Gamepads' events are injected, and a script says what it sees.

mod common;

use common::Play;
use snout_sim::input::PadEvent::Unplugged;
use snout_sim::input::{Axis, Buttons, Gamepads, PLAYERS, PadEvent, PadId};

const SCRIPT: &str = r#"
function state(action, player)
	local words = {}
	for _, test in { "pressed", "down", "released" } do
		if input[test](action, player) then table.insert(words, test) end
	end
	return table.concat(words, " ")
end
function stick(player) return string.format("%.2f %.2f", input.vector(player)) end

entity("rat", { move = "grid", steer = { input = true, speed = 60 } })
entity("game", { init = function()
	map.load({ size = { 64, 64 }, tile_size = 8 })
	spawn("rat", { x = 4, y = 4 })
end })
"#;

struct Sofa {
    play: Play,
    pads: Gamepads,
}

impl Sofa {
    fn new() -> Self {
        Self { play: Play::new(SCRIPT), pads: Gamepads::default() }
    }

    /// Runs a tick after the events.
    fn after(&mut self, events: &[(PadId, PadEvent)]) -> &mut Play {
        self.pads.update(events.iter().copied(), &mut self.play.game.world_mut().input);
        self.play.ticks(1)
    }
}

fn press(name: &str) -> PadEvent {
    PadEvent::Button(Buttons::listed(name), true)
}

fn release(name: &str) -> PadEvent {
    PadEvent::Button(Buttons::listed(name), false)
}

fn stick_x(lean: f64) -> PadEvent {
    PadEvent::Axis(Axis::LeftX, lean)
}

fn stick_y(lean: f64) -> PadEvent {
    PadEvent::Axis(Axis::LeftY, lean)
}

#[test]
fn a_button_is_pressed_held_and_released_and_a_tap_is_not_lost() {
    let mut sofa = Sofa::new();
    assert_eq!(sofa.after(&[(7, press("pad_south"))]).eval("state('a')"), "pressed down");
    assert_eq!(sofa.after(&[]).eval("state('a')"), "down");
    assert_eq!(sofa.after(&[(7, release("pad_south"))]).eval("state('a')"), "released");
    assert_eq!(
        sofa.after(&[(7, press("pad_east")), (7, release("pad_east"))]).eval("state('b')"),
        "pressed down released"
    );
    assert_eq!(sofa.after(&[]).eval("state('a') .. state('b')"), "");
}

#[test]
fn the_stick_has_a_round_dead_zone_and_a_full_range_beyond_it() {
    let mut sofa = Sofa::new();
    let mut at = |x, y| sofa.after(&[(1, stick_x(x)), (1, stick_y(y))]).eval("stick()");
    assert_eq!(at(1.0, 0.0), "1.00 0.00");
    assert_eq!(at(0.14, 0.14), "0.00 0.00");
    assert_eq!(at(0.0, 0.28), "0.00 0.10");
    assert_eq!(at(-0.36, 0.48), "-0.30 0.40");
    assert_eq!(at(1.0, -1.0), "0.71 -0.71");
}

#[test]
fn the_stick_presses_directions_without_chatter_or_undoing_the_buttons() {
    let mut sofa = Sofa::new();
    let states = [0.45, 0.55, 0.45, 0.55, 0.3].map(|y| sofa.after(&[(1, stick_y(-y))]).eval("state('up')"));
    assert_eq!(states, ["", "pressed down", "down", "down", "released"]);
    sofa.after(&[(1, press("pad_left")), (1, stick_x(-1.0))]);
    assert_eq!(sofa.after(&[(1, stick_x(0.0))]).eval("state('left')"), "down");
}

#[test]
fn a_stick_held_a_little_askew_goes_straight_on_a_grid() {
    let mut sofa = Sofa::new();
    sofa.after(&[(1, stick_x(0.95)), (1, stick_y(0.25))]);
    (0..40).for_each(|_| _ = sofa.after(&[]));
    assert_eq!(sofa.play.eval("world.first('rat').x > 40, world.first('rat').y"), "true 4");
}

#[test]
fn pads_become_players_as_they_are_used_and_keep_their_places() {
    let mut sofa = Sofa::new();
    sofa.after(&[(1, stick_x(0.1)), (9, press("pad_south")), (5, stick_x(-1.0))]);
    assert_eq!(
        sofa.play.eval("state('a', 1), state('a', 2), stick(1), stick(2)"),
        "pressed down  0.00 0.00 -1.00 0.00"
    );

    assert_eq!(sofa.after(&[(9, Unplugged)]).eval("state('a', 1), stick(2)"), "released -1.00 0.00");
    assert_eq!(sofa.after(&[(10, press("pad_start"))]).eval("state('start', 1)"), "pressed down");
    assert_eq!(sofa.after(&[(5, Unplugged)]).eval("state('left', 2), stick(2)"), "released 0.00 0.00");
}

#[test]
fn a_pad_too_many_waits_for_a_place() {
    let mut sofa = Sofa::new();
    sofa.after(&Vec::from_iter((0..PLAYERS as PadId).map(|id| (id, press("pad_south")))));
    assert_eq!(sofa.after(&[(99, press("pad_east"))]).eval("state('b')"), "");
    assert_eq!(sofa.after(&[(2, Unplugged), (99, press("pad_start"))]).eval("state('start', 3)"), "pressed down");
}

#[test]
fn what_is_held_outlasts_a_restart_and_the_focus() {
    let mut sofa = Sofa::new();
    sofa.after(&[(1, press("pad_south"))]).game.restart();
    assert_eq!(sofa.after(&[]).eval("input.down('a')"), "true");
    sofa.play.game.world_mut().input.release_keys();
    assert_eq!(sofa.after(&[]).eval("state('a')"), "down");
}

#[test]
fn the_first_pad_shares_its_player_with_the_keyboard() {
    let mut sofa = Sofa::new();
    sofa.play.game.world_mut().input.set(0, Buttons::listed("left"), true);
    assert_eq!(sofa.after(&[(1, press("pad_up"))]).eval("stick(1)"), "-0.71 -0.71");
}

#[test]
fn the_right_stick_aims_and_a_trigger_is_both_an_amount_and_a_button() {
    let mut sofa = Sofa::new();
    let read =
        "string.format('%.2f %.2f %.2f', input.trigger('right'), input.aim(1)), input.last_key(), input.device()";
    let pull = |amount| (1, PadEvent::Axis(Axis::RightTrigger, amount));
    assert_eq!(
        sofa.after(&[pull(1.0), (1, PadEvent::Axis(Axis::RightY, -0.6))]).eval(read),
        "1.00 0.00 -0.50 pad_r2 pad"
    );
    assert_eq!(sofa.after(&[pull(0.24)]).eval(read), "0.20 0.00 -0.50 nil pad");
    assert_eq!(sofa.after(&[(1, press("pad_l2"))]).eval("input.trigger('left'), input.trigger('left', 2)"), "1 0");
}

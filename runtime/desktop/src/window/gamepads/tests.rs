//! Events are injected, and a script says what it sees.

use snout_script::Game;
use tempfile::TempDir;

use super::Event::{StickX, StickY, Unplugged};
use super::*;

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
    game: Game,
    pads: Gamepads,
    _folder: TempDir,
}

impl Sofa {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::create_dir(folder.path().join("scripts")).unwrap();
        std::fs::write(folder.path().join("scripts/main.lua"), SCRIPT).unwrap();
        let game = Game::start(vec![crate::folder::open(folder.path()).unwrap()], crate::options());
        assert_eq!(game.error(), None);
        Self { game, pads: Gamepads::default(), _folder: folder }
    }

    /// Runs a tick after the events.
    fn after(&mut self, events: &[(PadId, Event)]) -> &mut Self {
        self.pads.update(events.iter().copied(), &mut self.game.world_mut().input);
        self.game.tick();
        self
    }

    fn ask(&mut self, code: &str) -> String {
        self.game.eval(code).unwrap()
    }
}

fn press(name: &str) -> Event {
    Event::Button(button(name), true)
}

fn release(name: &str) -> Event {
    Event::Button(button(name), false)
}

#[test]
fn a_button_is_pressed_held_and_released_and_a_tap_is_not_lost() {
    let mut sofa = Sofa::new();
    assert_eq!(sofa.after(&[(7, press("pad_south"))]).ask("state('a')"), "pressed down");
    assert_eq!(sofa.after(&[]).ask("state('a')"), "down");
    assert_eq!(sofa.after(&[(7, release("pad_south"))]).ask("state('a')"), "released");
    assert_eq!(
        sofa.after(&[(7, press("pad_east")), (7, release("pad_east"))]).ask("state('b')"),
        "pressed down released"
    );
    assert_eq!(sofa.after(&[]).ask("state('a') .. state('b')"), "");
}

#[test]
fn the_stick_has_a_round_dead_zone_and_a_full_range_beyond_it() {
    let mut sofa = Sofa::new();
    let mut at = |x, y| sofa.after(&[(1, StickX(x)), (1, StickY(y))]).ask("stick()");
    assert_eq!(at(1.0, 0.0), "1.00 0.00");
    assert_eq!(at(0.14, 0.14), "0.00 0.00");
    assert_eq!(at(0.0, 0.28), "0.00 0.10");
    assert_eq!(at(-0.36, 0.48), "-0.30 0.40");
    assert_eq!(at(1.0, -1.0), "0.71 -0.71");
}

#[test]
fn the_stick_presses_directions_without_chatter_or_undoing_the_buttons() {
    let mut sofa = Sofa::new();
    let states = [0.45, 0.55, 0.45, 0.55, 0.3].map(|y| sofa.after(&[(1, StickY(-y))]).ask("state('up')"));
    assert_eq!(states, ["", "pressed down", "down", "down", "released"]);
    sofa.after(&[(1, press("pad_left")), (1, StickX(-1.0))]);
    assert_eq!(sofa.after(&[(1, StickX(0.0))]).ask("state('left')"), "down");
}

#[test]
fn a_stick_held_a_little_askew_goes_straight_on_a_grid() {
    let mut sofa = Sofa::new();
    sofa.after(&[(1, StickX(0.95)), (1, StickY(0.25))]);
    (0..40).for_each(|_| _ = sofa.after(&[]));
    assert_eq!(sofa.ask("world.first('rat').x > 40, world.first('rat').y"), "true\t4");
}

#[test]
fn pads_become_players_as_they_are_used_and_keep_their_places() {
    let mut sofa = Sofa::new();
    sofa.after(&[(1, StickX(0.1)), (9, press("pad_south")), (5, StickX(-1.0))]);
    assert_eq!(sofa.ask("state('a', 1), state('a', 2), stick(1), stick(2)"), "pressed down\t\t0.00 0.00\t-1.00 0.00");

    assert_eq!(sofa.after(&[(9, Unplugged)]).ask("state('a', 1), stick(2)"), "released\t-1.00 0.00");
    assert_eq!(sofa.after(&[(10, press("pad_start"))]).ask("state('start', 1)"), "pressed down");
    assert_eq!(sofa.after(&[(5, Unplugged)]).ask("state('left', 2), stick(2)"), "released\t0.00 0.00");
}

#[test]
fn a_pad_too_many_waits_for_a_place() {
    let mut sofa = Sofa::new();
    sofa.after(&Vec::from_iter((0..PLAYERS as PadId).map(|id| (id, press("pad_south")))));
    assert_eq!(sofa.after(&[(99, press("pad_east"))]).ask("state('b')"), "");
    assert_eq!(sofa.after(&[(2, Unplugged), (99, press("pad_start"))]).ask("state('start', 3)"), "pressed down");
}

#[test]
fn what_is_held_outlasts_a_restart_and_the_focus() {
    let mut sofa = Sofa::new();
    sofa.after(&[(1, press("pad_south"))]).game.restart();
    assert_eq!(sofa.after(&[]).ask("input.down('a')"), "true");
    sofa.game.world_mut().input.release_keys();
    assert_eq!(sofa.after(&[]).ask("state('a')"), "down");
}

#[test]
fn the_first_pad_shares_its_player_with_the_keyboard() {
    let mut sofa = Sofa::new();
    sofa.game.world_mut().input.set(0, button("left"), true);
    assert_eq!(sofa.after(&[(1, press("pad_up"))]).ask("stick(1)"), "-0.71 -0.71");
}

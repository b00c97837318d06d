use std::path::Path;

use super::*;

/// The page has 9 rows, 13 high, from y = 39.
const GAME: &str = "
menu = require('@snout/menu')
local options = require('@snout/options')
shake = options.setting('shake', true)
input.bind('a', { 'k', 'pad_south' }, { player = 2 })
input.bind('dash', { 'c' })
local page = options.page({
    items = { { label = 'Shake', toggle = shake } },
    controls = { { action = 'a' }, { action = 'b' }, { action = 'a', player = 2 }, { action = 'dash' } },
})
page.width = 200
entity('game', { init = function() audio.volume(0.5, 'music') end, states = { only = menu.state(page) } })
function keys(...) return table.concat(input.keys(...), '+') end";
const SETTINGS: &str = "audio.volume(), audio.volume(nil, 'music'), audio.volume(nil, 'effects'), window.fullscreen(),
    window.scale(), window.fill(), shake()";
const KEYS: &str = "keys('a'), keys('b'), keys('a', 2)";
const DEFAULT_KEYS: &str = "z+space+pad_south x+pad_east k+pad_south";

fn start(game: &str, saves: &Path) -> Play {
    let folder = Folder::new(&[("scripts/main.lua", game), ("pack.toml", "[window]\nscale = 3")]);
    Play::start(folder, common::with_saves(saves, "game")).checked()
}

#[test]
fn every_setting_survives_a_restart_whatever_it_was_set_with() {
    let by_keys = |play: &mut Play| _ = play.tap("a a a s d s a s s d s enter s enter w w w enter");
    let by_pad = |play: &mut Play| {
        let buttons = "left left left down right down left down down right down south down south up up up south";
        buttons.split(' ').for_each(|button| _ = play.tap(&format!("pad_{button}")));
    };
    let by_mouse = |play: &mut Play| {
        for (row, x) in [(0, 234), (1, 229), (2, 244), (4, 248), (5, 100), (6, 100), (3, 100)] {
            play.click(x.into(), f64::from(45 + 13 * row));
        }
    };
    for change in [by_keys, by_pad, by_mouse] as [fn(&mut Play); 3] {
        let saves = Folder::new(&[]);
        let mut play = start(GAME, saves.path());
        assert_eq!(play.eval(SETTINGS), "1 0.5 1 false 3 false true");
        change(&mut play);
        assert_eq!(play.eval(SETTINGS), "0.7 0.6 0.9 true 4 true false");
        assert_eq!(start(GAME, saves.path()).eval(SETTINGS), "0.7 0.6 0.9 true 4 true false");
    }
}

#[test]
fn fullscreen_by_the_runtimes_own_key_is_remembered() {
    let saves = Folder::new(&[]);
    let mut play = start(GAME, saves.path());
    play.game.world_mut().input.next.window.fullscreen = true;
    play.ticks(1);
    assert_eq!(start(GAME, saves.path()).eval("window.fullscreen()"), "true");
}

#[test]
fn rebinding_keeps_the_other_device_swaps_a_taken_key_and_can_be_reset() {
    let saves = Folder::new(&[]);
    let mut play = start(GAME, saves.path());
    play.tap("up up enter");
    assert_eq!(play.tap("enter x").eval(KEYS), "x+pad_south z+pad_east k+pad_south");
    assert_eq!(play.tap("down down enter pad_east").eval(KEYS), "x+pad_south z+pad_east k+pad_east");
    let swapped = "k+pad_south z+pad_east x+pad_east";
    assert_eq!(play.tap("enter x").eval(KEYS), swapped);

    let mut play = start(GAME, saves.path());
    assert_eq!(play.eval(KEYS), swapped);
    assert_eq!(play.tap("up up enter up up enter").eval(KEYS), DEFAULT_KEYS);
    assert_eq!(start(GAME, saves.path()).eval(KEYS), DEFAULT_KEYS);
}

#[test]
fn escape_a_touch_or_waiting_cancels_a_rebinding() {
    let mut play = Play::new(GAME);
    play.tap("up up enter enter escape enter").finger(Some([160.0, 90.0])).finger(None).tap("enter").ticks(300);
    assert_eq!(play.tap("q").eval(&format!("{SELECTED}, {KEYS}")), format!("a {DEFAULT_KEYS}"));
}

#[test]
fn options_from_another_version_of_the_game_do_no_harm() {
    let saves = Folder::new(&[]);
    let mut play = start(GAME, saves.path());
    play.tap("up up enter enter q down down down enter v");
    play.eval("save.set('options.volume', 'loud') save.set('options.scale', 0) save.set('options.shake', 7)");
    play.ticks(1);
    let mut play = start(&GAME.replace("dash", "roll"), saves.path());
    assert_eq!(play.eval(&format!("keys('a'), keys('roll'), {SETTINGS}")), "q+pad_south c 1 0.5 1 false 3 false true");
}

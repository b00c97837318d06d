//! Every `enter` gets its `exit`.

use crate::{play_seeds, scene};

#[test]
fn enter_and_exit_balance_whatever_the_handlers_do() {
    assert!(play_seeds(include_str!("exits.lua"), 8, 102) > 2000.0);
}

const LOGGED: &str = "entity('e', { size = { 4, 4 }, persistent = true }) tile('water')
    local function logged(name)
        return { enter = function() print('enter', name) end, exit = function() print('exit', name) end }
    end\n";

#[test]
fn the_tiles_of_the_old_map_exit_before_those_of_the_new_enter() {
    let load = "map.load({ rows = { '~' }, legend = { ['~'] = 'water' } })";
    let mut play =
        scene(&format!("{LOGGED} collide('e', 'water', logged(1))"), &format!("{load} spawn('e', {{ x = 4, y = 4 }})"));
    play.ticks(2).eval(load);
    assert_eq!(play.ticks(2).printed(), ["enter 1", "exit 1", "enter 1"]);
}

#[test]
fn a_reload_exits_the_rules_that_it_removes_and_enters_those_that_it_adds() {
    let mut play = scene(&format!("{LOGGED} --[[new]] collide('e', 'e', logged(1))"), "spawn('e') spawn('e')");
    assert_eq!(play.ticks(2).printed(), ["enter 1"]);
    for (from, to, expected) in [
        ("--[[new]]", "collide('e', 'water', logged(0))", &[][..]),
        ("collide('e', 'e', logged(1))", "collide('e', '*', logged(2))", &["exit 1", "enter 2"]),
        ("logged(2))", "logged(2)) collide('e', 'e', {})", &["exit 2"]),
        ("collide('e', 'e', {})", "", &["enter 2"]),
        ("collide('e', '*', logged(2))", "", &["exit 2"]),
    ] {
        play.folder.edit("scripts/main.lua", from, to);
        play.game.reload().unwrap();
        assert_eq!(play.ticks(2).printed(), expected, "{to}");
    }
}

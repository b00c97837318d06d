use super::*;

/// Its panel is 200 wide, from x = 60. Its 6 rows are 13 high, from y = 51.
const GAME: &str = "
menu = require('@snout/menu')
values = { sound = false, speed = 2, mode = 'easy' }
local function setting(name)
    return function(value) if value ~= nil then values[name] = value end return values[name] end
end
local function play() game:go('play') end
local MORE = { items = { { label = 'Back', back = true } } }
local MAIN = { width = 200, items = {
    { label = 'Play', run = play },
    { label = 'Load', run = error, enabled = false },
    { label = 'Sound', toggle = setting('sound') },
    { label = 'Speed', slider = setting('speed'), min = 0, max = 10, step = 2 },
    { label = 'Mode', choice = setting('mode'), values = { 'easy', 'fair', 'hard' } },
    { label = 'More', open = MORE },
} }
entity('game', { initial = 'title', states = {
    title = menu.state(MAIN),
    play = { update = function() if input.pressed('a') then print('jump') end end },
} })";
const VALUES: &str = "values.sound, values.speed, values.mode";

fn row(number: u32) -> f64 {
    f64::from(44 + 13 * number)
}

/// Of 320 by 180, it shows 12 rows at once, from y = 12.
fn long_list() -> Play {
    Play::new(
        "menu, count = require('@snout/menu'), 40
        local function items()
            local list = {}
            for n = 1, count do list[n] = { label = `{n}`, run = function() print(n) end } end
            return list
        end
        entity('game', { states = { bag = menu.state({ items = items }) } })",
    )
}

#[test]
fn keys_and_a_pad_work_every_sort_of_item() {
    for [up, down, left, right, confirm, back] in [
        ["up", "down", "left", "right", "z", "escape"],
        ["pad_up", "pad_down", "pad_left", "pad_right", "pad_south", "pad_east"],
    ] {
        let mut play = Play::new(GAME);
        assert_eq!(play.tap(down).eval(SELECTED), "Sound", "a disabled item is skipped");
        play.tap(&[confirm, down, left, left, right, right, right, down, left].join(" "));
        assert_eq!(play.eval(VALUES), "true 6 hard");
        assert_eq!(play.tap(down).tap(confirm).eval(SELECTED), "Back");
        assert_eq!(play.tap(back).tap(back).eval(SELECTED), "More", "the first page stays");
        assert_eq!(play.tap(down).tap(up).tap(down).tap(confirm).eval("game.state, menu.selected()"), "play nil nil");
        assert!(play.printed().is_empty(), "the press that closed the menu reached play");
    }
}

#[test]
fn a_held_key_repeats_and_stops_at_the_end_but_flips_a_toggle_once() {
    let mut play = Play::new(GAME);
    assert_eq!(play.key("down", true).ticks(20).eval(SELECTED), "Sound");
    assert_eq!(play.ticks(1).eval(SELECTED), "Speed");
    assert_eq!(play.ticks(100).key("down", false).eval(SELECTED), "More");
    play.tap("up up").key("right", true).ticks(100).key("right", false);
    play.tap("up").key("right", true).ticks(21);
    assert_eq!(play.eval(VALUES), "true 10 easy");
}

#[test]
fn the_mouse_selects_clicks_and_drags() {
    let mut play = Play::new(GAME);
    assert_eq!(play.point(100.0, row(5)).tap("up").ticks(5).eval(SELECTED), "Speed", "a still pointer yields to keys");
    play.click(100.0, row(2)).click(100.0, row(3)).click(100.0, row(4)).click(215.0, row(5));
    assert_eq!(play.eval(VALUES), "true 2 hard");
    assert_eq!(play.point(229.0, row(4)).key("mouse_left", true).ticks(1).eval("values.speed"), "6");
    assert_eq!(play.point(900.0, 0.0).key("mouse_left", false).ticks(1).point(0.0, 0.0).eval("values.speed"), "10");

    play.point(100.0, row(1)).key("mouse_left", true).ticks(1).point(100.0, row(6)).key("mouse_left", false);
    assert_eq!(play.ticks(1).eval("game.state"), "title", "a press that slides off its button is cancelled");
    assert_eq!(play.click(100.0, row(6)).eval(SELECTED), "Back");
    assert_eq!(play.click(5.0, 5.0).click(100.0, row(1)).eval("game.state"), "play");
}

#[test]
fn a_pointer_that_a_new_window_size_has_moved_leaves_the_selection() {
    let mut play = Play::new(GAME);
    assert_eq!(play.tap("down enter").point(100.0, row(5)).ticks(60).eval(SELECTED), "Sound");
    assert_eq!(play.point(101.0, row(5)).eval(SELECTED), "Mode");
}

#[test]
fn a_long_list_scrolls_by_keys_wheel_and_finger() {
    let mut play = long_list();
    assert_eq!(play.tap("up").click(160.0, 15.0).printed(), ["29"]);
    play.game.world_mut().input.next.wheel.y = -8.0;
    assert_eq!(play.ticks(1).tap("mouse_left").printed(), ["21"]);
    play.finger(Some([160.0, 50.0])).finger(Some([160.0, 115.0])).finger(None);
    assert!(play.printed().is_empty(), "a drag is no tap");
    assert_eq!(play.finger(Some([160.0, 15.0])).finger(None).printed(), ["16"]);
}

#[test]
fn a_list_may_shrink_to_nothing_under_the_selection_and_the_pointer() {
    let mut play = long_list();
    play.tap("up").point(160.0, 90.0).key("mouse_left", true).ticks(1).eval("count = 3");
    assert_eq!(play.key("mouse_left", false).ticks(1).tap("enter").printed(), ["3"]);
    play.eval("count = 0");
    assert_eq!(play.tap("down enter left mouse_left").eval("menu.selected()"), "nil nil");
}

#[test]
fn a_style_and_a_translation_reach_the_picture() {
    let game = |style: &str, label: &str| {
        let mut play = Play::new(&format!(
            "local menu = require('@snout/menu') menu.restyle({{ {style} }})
            local page = {{ title = '{label}', items = {{ {{ label = '{label}', hint = '{label}', value = '{label}' }} }} }}
            entity('game', {{ states = {{ only = menu.state(page) }} }})"
        ));
        (play.pixel(0, 0), play.game.canvas().bytes().to_vec())
    };
    assert_eq!(game("shade = '#123456'", "Key").0, "#123456");
    assert!(game("translate = function(text) return ({ Key = 'Clé' })[text] end", "Key") == game("", "Clé"));
    assert!(game("", "Key") != game("", "Clé"));
}

#[test]
fn an_open_menu_takes_edits_and_rewinds() {
    let mut live = Live::new(GAME);
    for key in ["up", "enter"] {
        live.key(key, true).ticks(1).key(key, false).ticks(1);
    }
    let notes = live.edit("{ label = 'Back',", "{ label = 'Return',");
    assert_eq!((&*notes, &*live.ticks(1).eval(SELECTED)), ("reloaded scripts/main.lua", "Return"));
    live.edit("label = 'More'", "label = 'Extras'");
    assert_eq!(live.key("escape", true).ticks(1).eval(SELECTED), "Extras");
    for (tick, label) in [(3, "Back"), (1, "More"), (0, "Play")] {
        live.session.seek(tick);
        assert_eq!(live.eval(SELECTED), label);
    }
}

#[test]
fn a_mistake_is_reported_at_the_games_own_line() {
    for (call, message) in [
        ("menu.state({ items = { { label = 'Go', rnu = print } } })", "the item \"Go\": unknown key \"rnu\""),
        ("menu.state({ items = { { label = 'Go', open = { items = { {} } } } } })", "\"label\" is missing"),
        ("menu.state({ items = { { label = 'On', toggle = true } } })", "\"toggle\" must be a function, not boolean"),
        ("menu.state({ items = { { label = 'N', slider = print, max = 0 } } })", "\"min\" must be below \"max\""),
        ("menu.state({ items = { { label = 'N', choice = print } } })", "needs a list of \"values\""),
        ("menu.restyle({ colour = '#fff' })", "unknown key \"colour\""),
        ("entity('game', { init = function() menu.back() end })", "menu.back needs"),
    ] {
        let error = error_of(&format!("local menu = require('@snout/menu')\n{call}")).to_string();
        assert!(error.starts_with("scripts/main.lua:2: ") && error.contains(message), "{error}");
    }
}

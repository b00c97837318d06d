//! What `draw` may do to Lua's data.

use crate::MAIN;
use crate::common::{Folder, Play, error_of};

/// A game whose `update` and `draw` run this code, after these declarations.
fn game(top: &str, update: &str, draw: &str) -> String {
    format!(
        "{top}
        entity('game', {{ model = {{ v = 0, bag = {{ n = 1 }} }}, update = function(self) {update} end,
        view = {{ draw = function(self) {draw} end }} }})"
    )
}

fn frames(play: &mut Play, count: u32) -> &mut Play {
    for _ in 0..count {
        play.ticks(1).game.draw();
    }
    play.ticks(0)
}

#[test]
fn changing_a_local_that_the_game_reads_is_an_error_at_that_line() {
    let mut play = Play::new(&game("local shake = 10", "self.v += shake", "shake *= 0.5"));
    for _ in 0..5 {
        play.game.tick();
        play.game.draw();
    }
    let error = play.game.error().unwrap().to_string();
    assert!(error.starts_with("scripts/main.lua:3: draw can't change the game, but it changes \"shake\""), "{error}");
    assert_eq!(play.eval("game.v"), "20");
}

#[test]
fn the_game_never_sees_a_write_to_a_global_a_table_or_a_buffer() {
    let top = "count = 1 local list, bytes = { 3, 1, 2 }, buffer.create(1)";
    let update = "self.v = `{count} {table.concat(list)} {self.bag.n} {buffer.readu8(bytes, 0)} {getmetatable(list)}`";
    let writes = [
        "count += 1",
        "rawset(_G, 'count', 5)",
        "list[1] = 9",
        "table.insert(list, 4)",
        "table.remove(list)",
        "table.sort(list)",
        "table.clear(list)",
        "table.move({ 7, 7 }, 1, 2, 1, list)",
        "setmetatable(list, {})",
        "self.bag.n += 1",
        "buffer.writeu8(bytes, 0, 1)",
        "buffer.fill(bytes, 0, 1)",
    ];
    for write in writes {
        assert_eq!(frames(&mut Play::new(&game(top, update, write)), 3).eval("game.v"), "1 312 1 0 nil", "{write}");
    }
}

#[test]
fn caches_and_counters_that_only_drawing_uses_last_from_frame_to_frame() {
    let draw = "frame += 1 cache[frame % 2] = cache[frame % 2] or { frame } print(frame, cache[frame % 2][1])";
    let mut play = Play::new(&game("local frame, cache = 0, {}", "", draw));
    assert_eq!(frames(&mut play, 4).printed(), ["1 1", "2 2", "3 1", "4 2"]);
}

#[test]
fn drawing_sees_what_the_game_writes_over_its_own() {
    let update = "if world.tick() == 3 then flash, state.flash = 9, 9 end";
    let draw = "flash -= 1 state.flash -= 1 state.frames += 1 print(flash, state.flash, state.frames)";
    let mut play = Play::new(&game("local flash, state = 0, { flash = 0, frames = 0 }", update, draw));
    assert_eq!(frames(&mut play, 4).printed(), ["-1 -1 1", "-2 -2 2", "8 8 3", "7 7 4"]);
}

#[test]
fn what_cannot_be_copied_for_drawing_is_an_error_at_that_line() {
    let top = "local task, words = coroutine.wrap(function() end), ('a b'):gmatch('%a') local thread = coroutine.create(print)";
    for draw in ["task()", "coroutine.resume(thread)", "coroutine.close(thread)", "words()", "setfenv(1, {})"] {
        let error = error_of(&game(top, "", draw)).to_string();
        assert!(error.starts_with("scripts/main.lua:3: draw can't change the game"), "{draw}: {error}");
    }
}

#[test]
fn a_coroutine_of_drawings_own_runs_from_frame_to_frame() {
    let draw = "blink = blink or coroutine.wrap(function() for n = 1, 9 do coroutine.yield(n) end end) print(blink())";
    assert_eq!(frames(&mut Play::new(&game("local blink", "", draw)), 3).printed(), ["1", "2", "3"]);
}

#[test]
fn a_module_first_required_in_play_is_the_same_with_and_without_drawing() {
    let main = game(
        "",
        "if world.tick() == 3 then self.v = require('late').roll end",
        "math.random() require('late').roll = 0",
    );
    let files = [(MAIN, &*main), ("scripts/late.lua", "return { roll = math.random(1e9) }")];
    let start = || Play::start(Folder::new(&files), snout::options());
    assert_eq!(frames(&mut start(), 4).number("game.v"), start().ticks(4).number("game.v"));
}

#[test]
fn a_module_first_required_in_draw_cannot_save() {
    let files = [(MAIN, &*game("", "", "require('late')")), ("scripts/late.lua", "save.set('best', 1)")];
    let mut play = Play::start(Folder::new(&files), snout::options());
    play.game.draw();
    assert!(play.game.error().unwrap().to_string().starts_with("scripts/late.lua:1: save.set is not allowed in draw"));
}

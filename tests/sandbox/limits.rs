//! Each limit is met with a clear error, by a process whose memory and processor time are capped.

use std::process::{Command, Output};
use std::time::Duration;

use snout_gfx::Canvas;
use snout_sim::{UVec2, Workers};

use crate::common::{Folder, Play, snout, stderr};

fn run_capped(folder: &Folder) -> Output {
    let mut command = snout();
    if cfg!(target_os = "linux") {
        command = Command::new("sh");
        command.args(["-c", "ulimit -v 3000000 && ulimit -t 30 && exec \"$@\"", "sh"]).arg(snout().get_program());
    }
    command.arg(folder.path()).args(["--headless", "--render", "--ticks", "2", "--threads", "1"]).output().unwrap()
}

/// The error must be on the script's second line.
#[track_caller]
fn refused_in(folder: &Folder, expected: &str) {
    let output = run_capped(folder);
    let log = stderr(&output);
    assert_eq!(output.status.code(), Some(1), "{log}");
    assert!(log.starts_with("error: scripts/main.lua:2: ") && log.contains(expected), "{log}");
}

#[track_caller]
fn refused(first_line: &str, second_line: &str, expected: &str) {
    refused_in(&Folder::new(&[("scripts/main.lua", &format!("{first_line}\n{second_line}"))]), expected);
}

#[track_caller]
fn refused_in_play(definitions: &str, code: &str, expected: &str) {
    refused(&format!("{definitions} entity('game', {{ update = function()"), &format!("{code}\nend }})"), expected);
}

#[test]
fn lua_memory() {
    let expected = "the limit for a game's Lua is 1024 MiB";
    refused("local all = {}", "while true do table.insert(all, buffer.create(3e8)) end", expected);
    refused_in_play("", "local text = 'x' while true do text ..= text end", expected);
}

#[test]
fn a_game_that_ran_out_of_memory_goes_on_after_a_fix() {
    let mut play =
        Play::new("entity('game', { update = function() local a, b = buffer.create(6e8), buffer.create(6e8) end })");
    play.game.tick();
    assert!(play.game.error().unwrap().message.contains("out of memory"));
    play.folder.edit("scripts/main.lua", "b = buffer.create(6e8), ", "b = ");
    play.game.reload().unwrap();
    play.ticks(1);
}

#[test]
fn entities() {
    let rows = "table.create(1500, ('.'):rep(1500))";
    refused_in_play(
        "entity('dot', {})",
        &format!("map.load({{ rows = {rows}, legend = {{ ['.'] = 'dot' }} }})"),
        "2000000",
    );
}

#[test]
fn map_cells() {
    refused_in_play("", "map.load({ size = { 4097, 4096 } })", "16777216");
    refused_in_play("", "map.load({ size = { 1e9, 1 } })", "65536");
    refused_in_play("", "map.load({ rows = table.create(60000, ('#'):rep(60000)) })", "too much text");
}

#[test]
fn scents_and_their_passes() {
    refused("", "for i = 1, 65 do scent('s' .. i) end", "the limit is 64");
    refused("", "scent('s', { passes = 257 })", "256");
    refused_in_play("for i = 1, 64 do scent('s' .. i) end", "map.load({ size = { 4096, 4096 } })", "scent");
    refused_in_play("scent('s', { passes = 256 })", "map.load({ size = { 4096, 4096 } })", "passes");
}

#[test]
fn contacts_in_a_tick() {
    let crowd = "entity('bee', { size = { 8, 8 } }) entity('game', { init = function() for _ = 1, 50000 do spawn('bee') end end })";
    for rule in ["function() end", "{ stay = function() end }"] {
        refused(&format!("collide('bee', 'bee', {rule})"), crowd, "the limit is 500000");
    }
}

#[test]
fn image_size() {
    let folder = Folder::new(&[("scripts/main.lua", "\nentity('pig', { view = { sprite = 'wide.png' } })")]);
    folder.write("assets/wide.png", Canvas::new(UVec2::new(8193, 1), &Workers::default()).to_png().unwrap());
    refused_in(&folder, "8192");
}

#[test]
fn definitions() {
    refused("", "for i = 1, 2048 do entity('k' .. i, {}) end", "too many kinds");
    refused("local t = {} t.on = t", "entity('pig', t)", "nested too deeply");
    refused("local t = {} for _ = 1, 30 do t = { t, t } end", "entity('pig', { on = t })", "too many values");
    refused("local text = ('x'):rep(1e8)", "entity('pig', { tags = table.create(1000, text) })", "too much text");
    refused("local model = {} for i = 1, 257 do model['f' .. i] = 0 end", "entity('pig', { model = model })", "256");
    refused(
        "local states = {} for i = 1, 200 do states['s' .. i] = { on = table.create(200, { after = 1 }) } end",
        "entity('p', { initial = 's1', states = states }) for i = 1, 2000 do entity('k' .. i, { extends = 'p' }) end",
        "too many values",
    );
}

#[test]
fn searches_that_could_not_be_interrupted() {
    let texts = "local text, needle = ('a'):rep(1e8), ('a'):rep(1e6) .. 'b'";
    refused(texts, "text:find(needle, 1, true)", "string.find would take too long");
    refused(texts, "string.split(text, needle)", "string.split would take too long");
}

#[test]
fn nesting() {
    refused(
        "",
        "entity('game', { init = function() game:send('m') end, on = { { message = 'm', run = function() game:send('m') end } } })",
        "64",
    );
    refused_in_play("", "local function f() return coroutine.wrap(f)() end f()", "stack overflow");
    refused_in_play(
        "",
        "local t = setmetatable({}, { __tostring = function(t) print(t) end }) print(t)",
        "stack overflow",
    );
    refused_in_play("", "assert(loadstring('return ' .. ('('):rep(1e6)))", "recursion");
}

#[test]
fn callback_time() {
    refused_in_play("", "while true do end", "stopped after running for 5 seconds");
}

#[test]
fn time_spent_waiting_for_the_processor_does_not_count() {
    let wait = |_: &str| std::thread::sleep(Duration::from_millis(100));
    let folder =
        Folder::new(&[("scripts/main.lua", "entity('game', { update = function() for _ = 1, 6 do print() end end })")]);
    let options = snout_script::Options { print: std::rc::Rc::new(wait), ..snout::options() };
    let mut game = snout_script::Game::start(vec![snout::folder::open(folder.path()).unwrap()], options);
    game.limit_script_time(Duration::from_millis(100));
    game.tick();
    assert_eq!(game.error(), None);
}

#[test]
fn a_large_map_brings_the_time_to_fill_it() {
    let mut play = Play::new("tile('wall') function work() local sum = 0 for i = 1, 1e6 do sum += map.size() end end");
    play.game.limit_script_time(Duration::ZERO);
    play.eval("map.load({ size = { 4096, 4096 } }) work()");
    assert!(play.game.eval("while true do work() end").unwrap_err().message.contains("endless loop"));
}

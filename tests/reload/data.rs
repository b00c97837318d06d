//! What becomes of the scripts' own data: locals, globals, modules, objects and closures.

use crate::{Live, MAIN};

#[test]
fn a_local_that_play_has_changed_is_kept() {
    let mut live = Live::new(
        "local score = 0
        entity('game', { model = { shown = 0 }, update = function(self) score += 1 self.shown = score end })",
    );
    live.ticks(5).edit("score += 1", "score += 10");
    assert_eq!(live.ticks(1).eval("game.shown"), "15");
    live.touch();
    assert_eq!(live.ticks(1).eval("game.shown"), "25");
    live.edit("score = 0", "score = 1000");
    assert_eq!(live.ticks(1).eval("game.shown"), "35");
}

#[test]
fn a_local_is_kept_when_the_functions_that_use_it_are_all_new() {
    let mut live = Live::new("local score = 0 function add() score += 1 end");
    live.eval("add() add()");
    live.edit("function add() score += 1 end", "function bump() score += 5 return score end");
    assert_eq!(live.eval("bump()"), "7");
}

#[test]
fn locals_of_one_name_stay_apart() {
    let counter = "local n = 0 return function() n += 1 return n end";
    let mut live = Live::of(&[
        (
            MAIN,
            "local function counter() local n = 0 return function() n += 1 return n end end
                a, b = counter(), counter() c, d = require('c'), require('d')",
        ),
        ("scripts/c.lua", counter),
        ("scripts/d.lua", counter),
    ]);
    live.eval("a() b() b() d() d() d()");
    live.edit("a, b = counter(), counter()", "e, b, a = counter(), counter(), counter()");
    assert_eq!(live.eval("a(), b(), c(), d(), e()"), "2 3 1 4 1");
}

#[test]
fn a_local_that_starts_as_nil_or_holds_an_entity_is_kept() {
    let mut live = Live::new(
        "local pet local gone = 1
        entity('pig', {}) function adopt() pet, gone = spawn('pig', { x = 7 }), nil end
        function ask() return pet.x, gone end",
    );
    live.eval("adopt()");
    live.touch();
    assert_eq!(live.eval("ask()"), "7 nil");
}

#[test]
fn a_table_is_kept_key_by_key() {
    let mut live = Live::new("level = 1 stats = { kills = 0, speed = 1, old = 1, bonus = 1, deep = { n = 0, m = 0 } }");
    live.eval("level = 4 stats.kills, stats.bonus, stats.extra, stats.deep.n = 9, nil, 'x', 8");
    live.save(|folder| {
        folder.edit(MAIN, "speed = 1, old = 1", "speed = 5, new = 6");
        folder.edit(MAIN, "m = 0", "m = 3");
    });
    let ask =
        "level, stats.kills, stats.speed, stats.old, stats.new, stats.bonus, stats.extra, stats.deep.n, stats.deep.m";
    assert_eq!(live.eval(ask), "4 9 5 nil 6 nil x 8 3");
}

#[test]
fn frozen_and_cyclic_tables_and_buffers_reload() {
    let mut live = Live::new(
        "config = table.freeze({ speed = 1 }) ring = { n = 0 } ring.next = ring bytes = buffer.create(4)
        guarded = setmetatable({}, { __index = function() error('read') end, __newindex = error, __metatable = 1 })",
    );
    live.eval("ring.n = 3 buffer.writeu8(bytes, 0, 9)");
    live.edit("speed = 1", "speed = 2");
    let ask = "config.speed, table.isfrozen(config), ring.next.n, ring.next == ring, buffer.readu8(bytes, 0)";
    assert_eq!(live.eval(ask), "2 true 3 true 9");
}

#[test]
fn a_module_that_returns_a_table_or_a_function_is_new_everywhere() {
    let mut live = Live::of(&[
        (MAIN, "local shop, greet = require('shop'), require('greet')
                entity('game', { model = { shop = none, greet = none }, init = function(self) self.shop, self.greet = shop, greet end })
                function ask() return shop.buy(), greet(), game.shop.buy(), game.greet(), game.shop == shop end"),
        ("scripts/shop.lua", "local M = { sales = 0 } function M.buy() M.sales += 1 return 'old' .. M.sales end return M"),
        ("scripts/greet.lua", "local n = 0 return function() n += 1 return 'old' .. n end"),
    ]);
    assert_eq!(live.eval("ask()"), "old1 old1 old2 old2 true");
    live.save(|folder| {
        ["scripts/shop.lua", "scripts/greet.lua"].iter().for_each(|path| folder.edit(path, "old", "new"))
    });
    assert_eq!(live.eval("ask()"), "new3 new3 new4 new4 true");
}

#[test]
fn a_module_that_play_first_required_reloads_too() {
    let mut live = Live::of(&[
        (MAIN, "function late() return require('../lib/late')() end"),
        ("lib/late.lua", "visits = 0 local n = 0 return function() n += 1 visits += 1 return 'old', n, visits end"),
    ]);
    assert_eq!(live.eval("late()"), "old 1 1");
    live.save(|folder| folder.edit("lib/late.lua", "old", "new"));
    assert_eq!(live.eval("late()"), "new 2 2");
}

const CLASS: &str = "
    local Base = {} Base.__index = Base
    function Base:name() return 'old base' end
    local Brain = setmetatable({}, Base) Brain.__index = Brain
    function Brain.new() return setmetatable({ thoughts = 0 }, Brain) end
    function Brain:think() self.thoughts += 1 return 'old ' .. self.thoughts end
    return Brain";

#[test]
fn an_object_in_a_field_keeps_its_data_and_gets_its_classs_new_code() {
    let main = "Brain = require('brain')
        entity('pig', { model = { made = none, given = Brain.new() }, init = function(self) self.made = { Brain.new() } end })";
    let mut live = Live::of(&[(MAIN, main), ("scripts/brain.lua", CLASS)]);
    let ask = "local pig = world.first('pig') return pig.made[1]:think(), pig.given:think(), pig.given:name()";
    live.eval("spawn('pig')");
    assert_eq!(live.eval(ask), "old 1 old 1 old base");
    for (thoughts, [from, to]) in (2..).zip([["old", "new"], ["'new", "'newer"]]) {
        live.save(|folder| folder.edit("scripts/brain.lua", from, to));
        let word = to.trim_matches('\'');
        assert_eq!(live.eval(ask), format!("{word} {thoughts} {word} {thoughts} {word} base"));
        assert_eq!(live.eval("getmetatable(spawn('pig').given) == Brain"), "true");
    }
}

#[test]
fn a_named_function_in_a_field_gets_its_new_code() {
    let mut live = Live::new(
        "local function plan() return 'old' end
        entity('game', { model = { plan = none, set = none, default = plan }, init = function(self)
            self.plan, self.set = plan, { [plan] = { plan } }
        end })",
    );
    for [from, to] in [["old", "new"], ["new", "third"]] {
        live.edit(from, to);
        assert_eq!(live.eval("game.plan(), game.default(), game.set[game.plan][1]()"), [to; 3].join(" "));
    }
}

#[test]
fn a_closure_made_during_play_keeps_its_code_and_still_shares_the_files_locals() {
    let mut live = Live::of(&[
        (
            MAIN,
            "local score = 0
            local function helper() return 'old helper' end
            function add() score += 1 return score end
            entity('game', { model = { later = none }, init = function(self)
                self.later = function() score += 100 return 'old', helper(), score end
            end })",
        ),
        ("scripts/other.lua", "return 1"),
    ]);
    live.eval("add() require('other')");
    let notes = live.edit("'old", "'new");
    assert!(
        notes.contains("scripts/main.lua:5: a closure or coroutine made during play keeps its old code"),
        "{notes}"
    );
    assert_eq!(live.eval("game.later()"), "old new helper 101");
    assert_eq!(live.eval("add()"), "102");

    let notes = live.save(|folder| folder.write("scripts/other.lua", "return 2"));
    assert_eq!(notes, "reloaded scripts/other.lua");
    live.edit("score += 1 return", "score += 1000 return");
    live.session.game.lua_memory().unwrap();
    assert_eq!(live.eval("add(), game.later()"), "1102 old new helper 1202");
}

#[test]
fn a_coroutine_goes_on_from_where_it_was() {
    let mut live = Live::new(
        "local steps = 0
        local function word() return 'old' end
        local function walk() for i = 1, 9 do steps += 1 coroutine.yield(i, word(), steps) end end
        function count() steps += 10 end
        from_load = coroutine.wrap(walk)
        entity('game', { model = { walk = none }, init = function(self) self.walk = coroutine.create(walk) end })",
    );
    live.eval("from_load() coroutine.resume(game.walk)");
    assert_eq!(live.edit("'old'", "'new'"), "reloaded scripts/main.lua");
    let notes = live.edit("1, 9", "1, 8");
    assert!(notes.contains("scripts/main.lua:3: a closure or coroutine"), "{notes}");
    assert_eq!(live.eval("count() return from_load()"), "2 new 13");
    assert_eq!(live.eval("coroutine.resume(game.walk)"), "true 2 new 14");
}

#[test]
fn a_coroutine_that_an_edit_adds_sees_the_data_in_play() {
    let mut live = Live::new("local n = 0 level = 1 function add() n += 1 level += 1 end");
    live.eval("add()");
    live.edit("function add", "tell = coroutine.wrap(function() return n, level end) function add");
    assert_eq!(live.eval("add() return tell()"), "2 3");
}

#[test]
fn a_module_with_an_environment_of_its_own_keeps_it() {
    let module = "local private = setmetatable({}, { __index = _G }) setfenv(1, private)
        count = 0 return function() count += 1 return 'old', count, level end";
    let mut live = Live::of(&[(MAIN, "level = 1 tell = require('module')"), ("scripts/module.lua", module)]);
    live.eval("tell() level = 2");
    live.save(|folder| folder.edit("scripts/module.lua", "old", "new"));
    assert_eq!(live.eval("level += 1 return tell()"), "new 2 3");
}

#[test]
fn top_level_randomness_is_not_taken_for_an_edit() {
    let mut live = Live::new("luck = math.random() started = os.clock()");
    live.ticks(90).eval("luck, started = 5, 6");
    live.touch();
    assert_eq!(live.eval("luck, started"), "5 6");
}

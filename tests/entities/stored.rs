//! `world.store` and `world.restore`.

use fastrand::Rng;

use super::{Folder, Play, play, refuses, said};
use crate::common::with_saves;

/// `show()` describes every orc, with references as places in the list.
const ORCS: &str = r##"
tile("wall", { solid = true })
local Bag = { size = function(self) return #self end } Bag.__index = Bag
entity("orc", {
	size = { 4, 4 }, view = { color = "#fff", animations = { spin = { 0, 1, 2, 3, fps = 7 }, still = { 0 } } },
	model = { hp = 3, hits = 0, friend = none, squad = none, boss = none, bag = setmetatable({}, Bag), greet = say("hi"), gravity = 50 },
	init = function(self) self.hp += 1 end,
	on = { { every = 13 / 60, run = function(self) self.hits += 1 table.insert(self.bag, self.hits) end },
		{ after = 1, run = function(self) self:impulse(40, -90) end },
		{ every = 0.7, run = function(self) self:tween({ hp = self.hp + 2, view = { scale_x = self.hp } }, 0.5, { ease = "in_back", message = "grown" }) end },
		{ message = "grown", run = function(self) self.hits += 100 end } },
	initial = "calm",
	states = {
		calm = { initial = "walk", on = { { after = 50 / 60, go = "angry" } }, states = {
			walk = { view = { animation = "spin" }, enter = function(self) self.vx = 25 end, on = { { after = 17 / 60, push = "look" } } },
			look = { view = { animation = "still" }, on = { { after = 9 / 60, pop = true } } } } },
		angry = { enter = function(self) self.view.alpha, self.vx = 0.5, -30 end, on = { { after = 21 / 60, go = "calm" } } },
	},
})
function room() map.load({ rows = { "W      W", "W      W", "W      W", "WWWWWWWW" }, legend = { ["W"] = "wall" } }) end
function show()
	local orcs, lines = world.all("orc"), {}
	for _, it in orcs do
		table.insert(lines, `{it.x} {it.y} {it.vx} {it.vy} {it.on_ground} {it.state} {it.hp} {it.hits} {it.bag:size()} {it.view.frame} {it.view.alpha} {it.view.scale_x}`
			.. ` {it.friend and table.find(orcs, it.friend)} {it.squad and table.find(orcs, it.squad.leader)} {it.squad == orcs[1].squad} {it.boss == game}`)
	end
	return table.concat(lines, "; ")
end
entity("game", { init = room })"##;

#[test]
fn store_then_restore_in_another_run_plays_on_as_the_original_does() {
    for seed in 0..12 {
        let (rng, saves) = (&mut Rng::with_seed(seed), tempfile::tempdir().unwrap());
        let script = format!("function say() return print end {ORCS}");
        let start =
            || Play::start(Folder::new(&[("scripts/main.lua", &script)]), with_saves(saves.path(), "orcs")).checked();
        let mut original = start();
        for _ in 0..4 {
            original.eval(&format!("spawn('orc', {{ x = {}, y = {} }})", rng.u32(12..50), rng.u32(0..20)));
            original.ticks(rng.u32(1..40));
        }
        original.eval(
            "local orcs = world.all('orc') local squad = { leader = orcs[3] } squad.self = squad
             orcs[1].friend, orcs[1].squad, orcs[2].squad, orcs[4].boss = orcs[2], squad, squad, game
             save.set('room', world.store('orc'))",
        );
        let history: Vec<String> = (0..100).map(|_| original.ticks(1).eval("show()")).collect();
        let mut copy = start();
        assert_eq!(copy.ticks(rng.u32(0..3)).eval("#world.restore(save.get('room'))"), "4");
        for (tick, expected) in history.iter().enumerate() {
            assert_eq!(&copy.ticks(1).eval("show()"), expected, "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn data_from_an_older_version_is_treated_as_a_reload_treats_it() {
    let saves = tempfile::tempdir().unwrap();
    let start = |script: &str| {
        Play::start(Folder::new(&[("scripts/main.lua", script)]), with_saves(saves.path(), "old")).checked()
    };
    let mut old = start(
        "entity('bat', {}) entity('orc', { model = { hp = 3, gold = 1, gone = 0, pet = none }, initial = 'nap',
            on = { { after = 1, run = print } }, states = { calm = { initial = 'nap', states = { nap = {}, sit = {} } } } })",
    );
    old.eval("spawn('orc', { gold = 5, gone = 1, pet = spawn('bat') })");
    old.ticks(20).eval("save.set('room', world.store('*'))");
    old.ticks(1);
    let mut new = start(
        "entity('orc', { model = { hp = 9, gold = 2, mana = 4, pet = none }, initial = 'mad', init = error,
            on = { { after = 0.5, run = function() print(world.tick()) end } },
            states = { mad = {}, calm = { enter = error, states = { sit = {} } } } })",
    );
    let code = "local all = world.restore(save.get('room')) local it = all[1] return #all, it.hp, it.gold, it.mana, it.state, it.pet.alive";
    assert_eq!(new.eval(code), "1 9 5 4 sit false");
    assert_eq!(new.ticks(60).printed(), ["10"]);
}

#[test]
fn a_running_script_starts_again_and_one_that_has_ended_does_not() {
    let mut play = play(
        "entity('k', { model = { n = 0 }, states = { s = { script = function(self) print(self.n) wait(self.n) end } } })",
    );
    play.eval("spawn('k', { n = 0 }) spawn('k', { n = 9 })");
    play.ticks(5).printed();
    play.eval("world.restore(world.store('k'))");
    assert_eq!(said(play.ticks(5)), "9");
}

#[test]
fn what_cannot_be_stored_is_refused_with_its_path() {
    let mut play = play(
        "entity('orc', { model = { bag = none } }) entity('rat', {}) entity('game', { init = function() a = spawn('orc') end })",
    );
    for (value, words) in [
        ("{ 1, { use = print } }", "can't store orc.bag[2].use: it is a function"),
        ("coroutine.create(print)", "can't store orc.bag: it is a thread"),
        ("setmetatable({}, {})", "can't store orc.bag: it has a metatable"),
        ("{ [spawn('rat')] = spawn('rat') }", "can't store a key of orc.bag: it is rat #"),
    ] {
        refuses(&mut play, &format!("a.bag = {value} world.store('orc')"), words);
    }
    refuses(&mut play, "a.bag = table.create(500000, 1) world.store('orc')", "world.store has too much to store");
    refuses(&mut play, "world.store('game')", "the game can't be stored");
}

#[test]
fn damaged_data_is_refused_and_spawns_nothing() {
    let mut play = play(ORCS);
    play.eval("spawn('orc', { x = 20, y = 8, squad = { 1 } }) spawn('orc', { x = 30, y = 8 })");
    for damage in [
        "data.format = 2",
        "data.entities = 5",
        "data.tables = nil",
        "data.tables[1] = { { table = 99 }, 1 }",
        "data.entities[2].x = 1e300",
        "data.entities[2].impulse = { 1e300, 0 }",
        "data.entities[2].states = {}",
        "data.entities[2].states[1].timers[1].left = -1",
        "data.entities[2].fields = 'x' data.entities[1].fields = 5",
    ] {
        refuses(
            &mut play,
            &format!("local data = world.store('orc') {damage} world.restore(data)"),
            "can't read this data",
        );
        assert_eq!(play.ticks(1).eval("world.count('orc')"), "2", "{damage}");
    }
}

#[test]
fn an_entity_keeps_its_place_in_its_map() {
    let mut play = play(
        "entity('k', {}) entity('game', { init = function() map.load({ rows = { ' k' }, legend = { k = 'k' } }) end })",
    );
    let id = play.eval("world.first('k'):map_id()");
    assert!(id.ends_with(":1,0"), "{id}");
    assert_eq!(play.eval("world.restore(world.store('k'))[1]:map_id()"), id);
}

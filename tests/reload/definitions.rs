//! What becomes of the world when its definitions are edited.

use crate::{Live, MAIN};

#[test]
fn the_world_is_kept_and_no_enter_runs_again() {
    let main = r#"
        scent("food")
        tile("wall", { solid = true })
        entity("rock", { size = { 8, 8 }, emits = { food = 100 } })
        entity("pig", { size = { 8, 8 }, model = { enters = 0, touches = 0, luck = 0 }, initial = "young", states = {
            young = { on = { { after = 0.1, go = "old" } } },
            old = { enter = function(self) self.enters += 1 end, on = { { after = 1, go = "gone" } } },
            gone = { update = function(self) self.luck = math.random() end },
        } })
        collide("pig", "rock", function(pig) pig.touches += 1 end)
        entity("game", { init = function()
            map.load({ size = { 8, 8 } })
            spawn("rock", { x = 20, y = 20 })
            spawn("pig", { x = 22, y = 20 })
        end })"#;
    let (mut edited, mut left) = (Live::new(main), Live::new(main));
    for live in [&mut edited, &mut left] {
        live.ticks(40).eval("map.set(5, 5, 'wall')");
    }
    edited.touch();
    let ask = "local pig = world.first('pig') return pig.state, pig.enters, pig.touches, map.get(5, 5)";
    assert_eq!(edited.ticks(25).eval(ask), "old 1 1 wall");
    assert_eq!(edited.ticks(1).eval(ask), "gone 1 1 wall");
    let rest = "world.first('pig').luck, world.smell('food', 60, 60), math.random()";
    assert_eq!(edited.eval(rest), left.ticks(26).eval(rest));
    assert_eq!(edited.session.game.hash(), left.session.game.hash());
}

#[test]
fn a_new_pair_is_detected_with_no_entity_coming_or_going() {
    let mut live = Live::new(
        r#"entity("rock", { size = { 8, 8 } }) entity("pig", { size = { 8, 8 } })
        entity("game", { model = { met = 0 }, init = function() spawn("rock") spawn("pig") end })
        -- PAIR"#,
    );
    assert_eq!(live.ticks(3).eval("game.met"), "0");
    live.save(|folder| folder.edit(MAIN, "-- PAIR", "collide('pig', 'rock', function() game.met += 1 end)"));
    assert_eq!(live.ticks(3).eval("game.met"), "1");
}

#[test]
fn live_entities_get_new_functions_rules_pairs_views_and_scent_settings() {
    let mut live = Live::new(
        r##"
        scent("steps", { model = "trail", decay = 1 })
        entity("rock", { size = { 8, 8 } })
        entity("pig", {
            size = { 8, 8 }, model = { did = "", heard = "", met = "" }, view = { color = "#ff0000" },
            update = function(self) self.did = "old" end,
            on = { { message = "oink", run = function(self) self.heard = "old" end } },
        })
        entity("snail", { emits = { steps = 100 }, lifetime = 0.01 })
        collide("pig", "rock", { stay = function(pig) pig.met = "old" end })
        entity("game", { init = function()
            map.load({ size = { 40, 22 } })
            spawn("rock", { x = 20, y = 20 }) spawn("pig", { x = 20, y = 20 }) spawn("snail", { x = 4, y = 4 })
        end })"##,
    );
    let ask = "local pig = world.first('pig') pig:send('oink') return pig.did, pig.heard, pig.met, world.smell('steps', 4, 4)";
    assert_eq!(live.ticks(3).eval(ask), "old old old 98");
    live.save(|folder| {
        folder.edit(MAIN, "\"old\"", "\"new\"");
        folder.edit(MAIN, "#ff0000", "#00ff00");
        folder.edit(MAIN, "decay = 1", "decay = 10");
    });
    assert_eq!(live.ticks(1).eval(ask), "new new new 88");
    assert_eq!(live.pixel(20, 20), "#00ff00");
}

#[test]
fn an_edited_timer_keeps_the_time_that_has_passed() {
    let mut live =
        Live::new("entity('game', { initial = 'a', states = { a = { on = { { after = 1, go = 'b' } } }, b = {} } })");
    live.ticks(30).edit("after = 1", "after = 2");
    assert_eq!(live.ticks(89).eval("game.state"), "a");
    assert_eq!(live.ticks(1).eval("game.state"), "b");
}

#[test]
fn a_new_default_goes_to_the_entities_that_still_have_the_old() {
    let mut live = Live::new(
        "entity('pig', { model = { hp = 3, name = 'Pig', bag = { coins = 1 }, gravity = 5, friend = none } })
         entity('game', { init = function() spawn('pig') spawn('pig') spawn('pig') end })",
    );
    live.eval(
        "local pig = world.all('pig')[2] pig.hp, pig.name, pig.bag.coins, pig.gravity, pig.friend = 1, 'Sue', 7, 6, 0",
    );
    live.edit(
        "hp = 3, name = 'Pig', bag = { coins = 1 }, gravity = 5, friend = none",
        "hp = 9, name = 'Hog', bag = { coins = 2 }, gravity = 8, friend = true",
    );
    let ask = |number| {
        format!(
            "local pig = world.all('pig')[{number}] return pig.hp, pig.name, pig.bag.coins, pig.gravity, pig.friend"
        )
    };
    assert_eq!(live.eval(&ask(1)), "9 Hog 2 8 true");
    assert_eq!(live.eval(&ask(2)), "1 Sue 7 6 0");
    assert_eq!(live.eval("world.all('pig')[1].bag == world.all('pig')[3].bag"), "false");
}

#[test]
fn a_field_a_state_and_a_kind_can_be_used_as_soon_as_they_are_added() {
    let mut live = Live::new("entity('game', { model = { b = 1 }, initial = 'play', states = { play = {} } })");
    live.eval("game.b = 2");
    live.save(|folder| {
        let main = "entity('bee', { model = { sting = 4 } })
            entity('game', { model = { a = { 5 }, b = 1 }, initial = 'play', states = { menu = {}, play = {} } })";
        folder.write(MAIN, main);
    });
    assert_eq!(live.eval("game.a[1], game.b, game.state, spawn('bee').sting"), "5 2 play 4");
    assert_eq!(live.eval("game:go('menu') return game.state"), "menu");
}

#[test]
fn a_removed_field_is_dropped_and_a_removed_state_is_left() {
    let mut live =
        Live::new("entity('game', { model = { a = 1, b = 2 }, initial = 'y', states = { x = {}, y = {} } })");
    live.eval("game.b = 3 game:go('x')");
    let notes = live.save(|folder| {
        folder.edit(MAIN, "a = 1, ", "");
        folder.edit(MAIN, "x = {}, ", "");
    });
    assert!(notes.contains("field \"a\" of \"game\" is gone"), "{notes}");
    assert!(notes.contains("state \"x\" of \"game\" is gone"), "{notes}");
    assert_eq!(live.eval("game.b, game.state"), "3 y");
    assert!(live.session.game.eval("game.a").unwrap_err().message.contains("unknown field"));
}

#[test]
fn a_covered_state_survives_a_reload_and_its_own_removal() {
    let mut live = Live::new(
        "entity('game', { initial = 'z', states = { m = { on = { { after = 1, go = 'z' } } }, p = {}, z = {} } })",
    );
    live.eval("game:go('m')");
    live.ticks(30).eval("game:push('p')");
    live.ticks(100).edit("states = {", "states = { a = {},");
    live.eval("game:pop()");
    assert_eq!(live.ticks(29).eval("game.state"), "m");
    assert_eq!(live.ticks(1).eval("game.state"), "z");
    live.eval("game:go('a') game:push('p')");
    live.edit("a = {},", "");
    assert_eq!(live.eval("game:pop() return game.state"), "z");
}

#[test]
fn a_removed_kind_lies_dormant_and_returns_with_its_scripts_data() {
    let bee = "local flaps = 0
        stings = 0
        entity('bee', { model = { seen = 0 }, lifetime = 1, update = function(self)
            flaps += 1 stings += 1 self.seen = flaps
        end })";
    let mut live = Live::of(&[
        (
            MAIN,
            "require('bee') entity('game', { model = { pet = none }, init = function(self) self.pet = spawn('bee', { vx = 60 }) end })",
        ),
        ("scripts/bee.lua", bee),
    ]);
    let notes = live.ticks(10).edit("require('bee')", "--[[]]");
    assert!(notes.contains("kind \"bee\" is gone"), "{notes}");
    assert_eq!(live.ticks(200).eval("world.count('*'), rawget(_G, 'stings')"), "0 nil");
    live.touch();
    live.edit("--[[]]", "require('bee')");
    assert_eq!(live.ticks(5).eval("world.count('bee'), math.round(game.pet.x), game.pet.seen, stings"), "1 15 15 15");
    assert_eq!(live.ticks(45).eval("game.pet.alive"), "false");
}

#[test]
fn a_main_script_that_is_emptied_and_restored_loses_nothing() {
    let main = "local score = 0
        entity('game', { model = { shown = 0 }, update = function(self) score += 1 self.shown = score end })";
    let mut live = Live::new(main);
    live.ticks(7).save(|folder| folder.write(MAIN, ""));
    live.ticks(3).save(|folder| folder.write(MAIN, main));
    assert_eq!(live.ticks(1).eval("game.shown"), "8");
}

#[test]
fn an_extension_keeps_its_locals() {
    let mut live = Live::new(
        "local first, second = 0, 0
        entity('game', { model = { a = 0, b = 0 }, update = function(self) first += 1 self.a = first end })
        extend('game', { update = function(self) second += 1 self.b = second end })",
    );
    live.ticks(5).edit("second += 1", "second += 10");
    assert_eq!(live.ticks(1).eval("game.a, game.b"), "6 15");
}

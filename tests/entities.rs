//! Entities as a game maker meets them: the model, the controller, the game, and the order of a tick.

mod common;

use common::{Folder, Play, error_of};
use snout_script::Options;

/// A game with the globals `a`, `b` and `c` to keep entities in, and `say(word)` to make callbacks with.
#[track_caller]
fn play(script: &str) -> Play {
    Play::new(&format!(
        "a, b, c = nil, nil, nil; function say(word) return function() print(word) end end
         function stamp(word) return function() print(word .. '@' .. world.tick()) end end {script}"
    ))
}

/// What has been printed, on one line.
fn said(play: &mut Play) -> String {
    play.printed().join(", ")
}

#[track_caller]
fn refuses(play: &mut Play, code: &str, words: &str) {
    let error = play.game.eval(code).expect_err(code);
    assert!(error.message.contains(words), "{code}: {error}");
}

mod pack {
    use super::*;

    #[test]
    fn a_module_runs_once_however_it_is_named() {
        let main = r#"local ghost = require("ai.ghost")
            print(ghost == require("./ai/ghost"), ghost == require("ai/ghost"), ghost.brain == require("ai.brain"))
            print(require("pig") == require("./pig"))"#;
        let folder = Folder::new(&[
            ("scripts/main.lua", main),
            ("scripts/pig.lua", "print('pig') return {}"),
            ("scripts/ai/ghost.lua", "print('ghost') return { brain = require('./brain') }"),
            ("scripts/ai/brain.lua", "return {}"),
        ]);
        assert_eq!(said(&mut Play::start(folder, Options::default()).checked()), "ghost, true true true, pig, true");
    }

    #[test]
    fn the_canvas_is_320_by_180_unless_the_manifest_says() {
        assert_eq!(play("").eval("draw.width, draw.height"), "320 180");
        let folder = Folder::new(&[("scripts/main.lua", ""), ("pack.toml", "[window]\nwidth = 64\nheight = 48")]);
        assert_eq!(Play::start(folder, Options::default()).checked().eval("draw.width, draw.height"), "64 48");
    }

    #[test]
    fn top_level_code_only_defines() {
        for code in ["game.x = 1", "world.count('e')", "world.tick()", "map.size()", "map.clear()", "spawn('e')"] {
            let error = error_of(&format!("entity('e', {{}})\n{code}"));
            assert!(error.message.contains("top level"), "{code}: {error}");
            assert_eq!(error.place.as_ref().unwrap().line, 2, "{code}");
        }
    }

    #[test]
    fn callbacks_cannot_define() {
        let error = error_of("entity('game', { init = function() entity('late', {}) end })");
        assert!(error.message.contains("top level"), "{error}");
    }

    #[test]
    fn definitions_come_in_any_order() {
        let mut play = play(
            "collide('cub', 'mud', say('squelch'))
             entity('cub', { extends = 'bear', emits = { musk = 1 } })
             entity('bear', { size = { 4, 4 } }) scent('musk') tile('mud')",
        );
        play.eval("map.load({ rows = { 'm' }, legend = { m = { tile = 'mud', spawn = 'cub' } } })");
        assert_eq!(said(play.ticks(1)), "squelch");
    }

    #[test]
    fn a_global_is_declared_at_top_level_and_probed_with_rawget() {
        let mut play = play("score = 1 later = nil");
        play.eval("score += 1; later = 'set'");
        assert_eq!(play.eval("score, later, rawget(_G, 'score'), rawget(_G, 'absent')"), "2 set 2 nil");
        play.eval("score = nil");
        assert_eq!(play.eval("score"), "nil");
        refuses(&mut play, "absent = 1", "unknown global");
        refuses(&mut play, "return absent", "unknown global");
    }
}

mod model {
    use super::*;

    #[test]
    fn built_in_fields_start_at_zero_or_at_the_models_default() {
        let mut play = play("entity('plain', {}) entity('rock', { model = { x = 1, vy = 2, gravity = 3, drag = 4 } })");
        play.eval("a, b = spawn('plain'), spawn('rock', { y = 9, drag = 5 })");
        assert_eq!(play.eval("a.x, a.y, a.vx, a.vy, a.gravity, a.drag"), "0 0 0 0 0 0");
        assert_eq!(play.eval("b.x, b.y, b.vx, b.vy, b.gravity, b.drag"), "1 9 0 2 3 5");
        assert_eq!(play.eval("a.kind, a.state, a.alive, a.on_ground"), "plain nil true false");
    }

    #[test]
    fn kind_state_alive_and_on_ground_are_read_only() {
        let mut play = play("entity('e', {})");
        for field in ["kind", "state", "alive", "on_ground"] {
            refuses(&mut play, &format!("spawn('e').{field} = true"), "read-only");
            refuses(&mut play, &format!("spawn('e', {{ {field} = true }})"), "read-only");
        }
    }

    #[test]
    fn a_field_gives_back_exactly_what_was_stored() {
        let mut play = play("entity('box', { model = { held = 0 } })");
        let check = r#"local box = spawn('box')
            local values = { 0.1, 2^53 + 2, 1e308, 5e-324, -math.huge, true, false, "", "12", "a\0\xff", box, box.view,
                {}, print, function() end, coroutine.create(print), buffer.create(1), vector.create(1, 2, 3) }
            for _, value in values do
                box.held = value
                assert(rawequal(box.held, value), tostring(value))
                assert(rawequal(spawn('box', { held = value }).held, value), tostring(value))
            end
            box.held = -0; local zero = 1 / box.held
            box.held = 0 / 0; local is_nan = box.held ~= box.held
            box.held = nil
            return zero, is_nan, box.held"#;
        assert_eq!(play.eval(check), "-inf true nil");
    }

    #[test]
    fn a_position_keeps_all_its_digits() {
        assert_eq!(play("entity('e', {})").eval("spawn('e', { x = 1234567.1 }).x"), "1234567.1");
    }

    #[test]
    fn none_reads_as_nil() {
        let mut play = play("entity('e', { model = { target = none, hp = 3 } })");
        assert_eq!(play.eval("spawn('e').target, spawn('e', { hp = none }).hp"), "nil nil");
    }

    #[test]
    fn a_table_default_is_copied_deeply_for_each_entity() {
        let mut play = play(
            "local Bag = {} Bag.__index = Bag function Bag:count() return #self.items end
             entity('e', { model = { bag = setmetatable({ items = { 'map' } }, Bag) } })",
        );
        play.eval("a, b = spawn('e'), spawn('e'); table.insert(a.bag.items, 'key')");
        assert_eq!(play.eval("a.bag:count(), b.bag:count(), spawn('e').bag:count()"), "2 1 1");
    }

    #[test]
    fn a_function_in_a_field_is_called_as_a_method() {
        let mut play =
            play("entity('e', { model = { hp = 3, hurt = function(self, n) return self.hp - n, 'ow' end } })");
        assert_eq!(play.eval("spawn('e'):hurt(2)"), "1 ow");
    }

    #[test]
    fn a_position_or_velocity_must_be_a_finite_number() {
        let mut play = play("entity('e', {})");
        for field in ["x", "y", "vx", "vy"] {
            for value in ["0 / 0", "math.huge", "-math.huge", "nil", "'1'"] {
                refuses(&mut play, &format!("spawn('e').{field} = {value}"), "number");
            }
        }
    }

    #[test]
    fn a_spawn_that_fails_leaves_nothing_behind() {
        let mut play = play("entity('e', { init = say('init'), on_despawn = say('gone') })");
        refuses(&mut play, "spawn('e', { hp = 1 })", "unknown field");
        assert_eq!(play.ticks(1).eval("world.count('e')"), "0");
        assert_eq!(said(&mut play), "");
    }

    #[test]
    fn a_field_can_stand_for_a_speed_a_duration_a_strength_or_a_mask() {
        let mut play = play(
            "scent('s', { passes = 1, decay = 0 })
             entity('runner', { model = { pace = 60, vx = 1 }, steer = { speed = 'pace' } })
             entity('fuse', { model = { burn = 1 }, lifetime = 'burn', on_despawn = stamp('bang') })
             entity('lamp', { model = { power = 1 }, emits = { s = 'power' } })
             entity('shade', { model = { share = 1 }, masks = { s = 'share' } })",
        );
        play.eval(
            "map.load({ size = { 3, 1 } }) a = spawn('runner', { pace = 120 }) spawn('fuse', { burn = 0.05 })
             spawn('lamp', { x = 12, y = 4, power = 80 }) spawn('shade', { x = 20, y = 4, share = 0.5 })",
        );
        let levels = "a.x, world.smell('s', 4, 4), world.smell('s', 12, 4), world.smell('s', 20, 4)";
        assert_eq!(play.ticks(2).eval(levels), "4 16 80 8");
        assert_eq!(said(play.ticks(2)), "bang@3");
        refuses(&mut play, "a.pace = 'fast'", "must hold a number");
    }

    #[test]
    fn entities_are_table_keys_that_iterate_alike_on_every_run() {
        let order = || {
            play("entity('e', { model = { n = 0 } })").eval(
                "local seen, order = {}, {} for n = 1, 50 do seen[spawn('e', { n = n })] = true end
                 for e in seen do table.insert(order, e.n) end return #order, table.concat(order, ',')",
            )
        };
        assert!(order().starts_with("50 "));
        assert_eq!(order(), order());
    }
}

mod states {
    use super::*;

    const DOOR: &str = "entity('door', { initial = 'shut', init = say('init'), states = {
        shut = { enter = say('+shut'), exit = say('-shut'), on = { { after = 10 / 60, run = stamp('creak') } } },
        open = { enter = say('+open'), exit = say('-open') },
        stuck = { enter = say('+stuck'), exit = say('-stuck') },
    } })";

    fn door() -> Play {
        let mut play = play(DOOR);
        play.eval("a = spawn('door')");
        assert_eq!(said(&mut play), "init, +shut");
        play
    }

    #[test]
    fn init_sees_the_fields_given_to_spawn() {
        let mut play = play("entity('e', { model = { hp = 1 }, init = function(self) print(self.x, self.hp) end })");
        play.eval("spawn('e', { x = 12, hp = 5 })");
        assert_eq!(said(&mut play), "12 5");
    }

    #[test]
    fn go_runs_exit_then_enter_at_once() {
        let mut play = door();
        play.eval("a:go('open') print(a.state)");
        assert_eq!(said(&mut play), "-shut, +open, open");
    }

    #[test]
    fn going_to_the_current_state_does_nothing() {
        let mut play = door();
        play.ticks(5).eval("a:go('shut')");
        assert_eq!(said(play.ticks(20)), "creak@10");
    }

    #[test]
    fn push_and_pop_keep_the_covered_states_timers_and_skip_its_callbacks() {
        let mut play = door();
        play.ticks(4).eval("a:push('open')");
        play.ticks(50).eval("a:push('stuck') a:pop()");
        play.ticks(50).eval("a:pop() print(a.state)");
        assert_eq!(said(play.ticks(20)), "+open, +stuck, -stuck, -open, shut, creak@110");
        refuses(&mut play, "a:pop()", "nothing was pushed");
    }

    #[test]
    fn go_replaces_only_the_top_state_unless_it_names_a_covered_one() {
        let mut play = door();
        assert_eq!(play.eval("a:push('open') a:go('stuck') a:pop() return a.state"), "shut");
        play.printed();
        play.eval("a:push('open') a:go('shut')");
        assert_eq!(said(&mut play), "+open, -open, -shut, +shut");
        refuses(&mut play, "a:pop()", "nothing was pushed");
    }

    #[test]
    fn go_in_init_skips_the_initial_state() {
        let mut play =
            play(&format!("{DOOR} entity('gap', {{ extends = 'door', init = function(e) e:go('open') end }})"));
        assert_eq!(play.eval("spawn('gap').state"), "open");
        assert_eq!(said(play.ticks(20)), "+open");
    }

    #[test]
    fn go_inside_exit_is_an_error() {
        let mut play = play(
            "entity('e', { initial = 'one', states = { one = { exit = function(e) e:go('two') end }, two = {} } })",
        );
        refuses(&mut play, "spawn('e'):go('two')", "inside exit");
    }

    #[test]
    fn nesting_ends_at_64() {
        let mut play = play(
            "local function on_to(state) return function(e) e.left -= 1 if e.left > 0 then e:go(state) end end end
             entity('e', { model = { left = 0 }, initial = 'idle',
                 states = { idle = {}, ping = { enter = on_to('pong') }, pong = { enter = on_to('ping') } } })",
        );
        assert_eq!(play.eval("a = spawn('e', { left = 64 }) a:go('ping') return a.left"), "0");
        refuses(&mut play, "spawn('e', { left = 66 }):go('ping')", "64");
        play.eval("b = spawn('e') for _ = 1, 64 do b:push('idle') end");
        refuses(&mut play, "b:push('idle')", "64");
    }

    #[test]
    fn a_state_adds_tags_and_changes_emits() {
        let mut play = play(
            "scent('s', { model = 'distance' }) scent('t', { model = 'distance' })
             entity('e', { tags = { 'beast' }, emits = { s = 5, t = 7 }, initial = 'calm',
                 states = { calm = {}, wild = { tags = { 'deadly' }, emits = { s = 9 } } } })",
        );
        let facts = "a:is('beast'), a:is('deadly'), a:is('e:wild'), a:is('*:calm'), a:smell('s'), a:smell('t')";
        play.eval("map.load({ size = { 2, 2 } }) a = spawn('e')");
        assert_eq!(play.ticks(1).eval(facts), "true false false true 5 7");
        play.eval("a:go('wild')");
        assert_eq!(play.ticks(1).eval(facts), "true true true false 9 7");
    }
}

mod rules {
    use super::*;

    /// What an entity with these rules prints in some ticks.
    #[track_caller]
    fn fired(rules: &str, ticks: u32) -> String {
        let mut play = play(&format!("entity('e', {{ on = {{ {rules} }} }})"));
        play.eval("spawn('e')");
        said(play.ticks(ticks))
    }

    #[test]
    fn a_duration_is_rounded_to_at_least_one_tick() {
        for (seconds, tick) in [(0.0, 1), (0.001, 1), (0.024, 1), (0.026, 2), (0.1, 6), (0.35, 21), (1.0, 60)] {
            assert_eq!(fired(&format!("{{ after = {seconds}, run = stamp('') }}"), 130), format!("@{tick}"));
        }
        assert_eq!(fired("{ after = math.huge, run = stamp('') }", 130), "");
    }

    #[test]
    fn every_repeats_without_drift() {
        assert_eq!(fired("{ every = 0.11, run = stamp('') }", 30), "@7, @14, @21, @28");
    }

    #[test]
    fn a_range_is_drawn_afresh_each_time() {
        let fired = fired("{ every = { 0.1, 0.2 }, run = stamp('') }", 3000);
        let ticks: Vec<u32> = fired.split(", ").map(|tick| tick[1..].parse().unwrap()).collect();
        let gaps: std::collections::BTreeSet<u32> = ticks.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert_eq!(gaps, (6..=12).collect());
    }

    #[test]
    fn when_guards_a_rule_and_an_after_that_it_refuses_is_spent() {
        let odd = "when = function() return world.tick() % 2 == 1 end";
        assert_eq!(fired(&format!("{{ every = 0, {odd}, run = stamp('') }}"), 6), "@1, @3, @5");
        assert_eq!(fired(&format!("{{ after = 2 / 60, {odd}, run = stamp('') }}"), 6), "");
    }

    #[test]
    fn when_alone_is_asked_on_every_tick() {
        let rule = "{ when = function() return world.tick() % 3 ~= 0 end, run = stamp('') }";
        assert_eq!(fired(rule, 6), "@1, @2, @4, @5");
    }

    #[test]
    fn a_states_timers_start_on_entry_and_an_entitys_at_its_spawn() {
        let mut play = play(
            "entity('e', { initial = 'one', on = { { after = 10 / 60, run = stamp('old') } },
                 states = { one = { on = { { after = 10 / 60, run = stamp('one') } } },
                            two = { on = { { after = 10 / 60, run = stamp('two') } } } } })",
        );
        play.ticks(3).eval("a = spawn('e')");
        play.ticks(4).eval("a:go('two')");
        assert_eq!(said(play.ticks(30)), "old@13, two@17");
    }

    #[test]
    fn init_and_enter_can_choose_a_timers_duration() {
        let mut play = play(
            "entity('e', { model = { life = 9, nap = 9 }, lifetime = 'life', on_despawn = stamp('gone'),
                 init = function(e) e.life = 0.2 end,
                 states = { doze = { enter = function(e) e.nap = 0.1 end, on = { { after = 'nap', run = stamp('up') } } } } })",
        );
        play.eval("spawn('e')");
        assert_eq!(said(play.ticks(30)), "up@6, gone@12");
    }

    #[test]
    fn restart_lets_go_enter_the_current_state_again() {
        let mut play = play(
            "entity('e', { on = { { message = 'poke', go = 'hurt' }, { message = 'hit', go = 'hurt', restart = true } },
                 states = { hurt = { enter = stamp('+'), exit = stamp('-'), on = { { after = 0.1, run = stamp('well') } } } } })",
        );
        play.eval("a = spawn('e')");
        play.ticks(2).eval("a:send('poke')");
        play.ticks(2).eval("a:send('hit')");
        assert_eq!(said(play.ticks(20)), "+@0, -@4, +@4, well@10");
    }

    #[test]
    fn a_field_rule_fires_each_tick_that_it_strictly_holds() {
        let mut play = play(
            "entity('e', { model = { n = 0 }, update = function(e) e.n += 1 end, on = {
                 { field = 'n', below = 2, run = stamp('low') },
                 { field = 'n', above = 2, below = 5, run = stamp('mid') },
                 { field = 'x', above = 5, run = stamp('far') } } })",
        );
        play.eval("spawn('e', { vx = 60 })");
        assert_eq!(said(play.ticks(7)), "low@1, low@2, mid@4, mid@5, far@7");
    }

    #[test]
    fn a_smell_rule_sees_this_ticks_scent() {
        let mut play = play(
            "scent('s', { model = 'trail', decay = 1 }) entity('skunk', { emits = { s = 3 } })
             entity('nose', { on = { { smell = 's', above = 1, run = stamp('ugh') }, { smell = 's', below = 1, run = stamp('ah') } } })",
        );
        play.eval("map.load({ size = { 1, 1 } }) a = spawn('skunk') spawn('nose')");
        play.ticks(1).eval("a:despawn()");
        assert_eq!(said(play.ticks(4)), "ugh@1, ugh@2, ah@4, ah@5");
    }

    #[test]
    fn pressed_and_released_fire_once_even_for_a_tap_within_a_tick() {
        let mut play = play(
            "entity('game', { on = { { pressed = 'a', run = stamp('down') }, { released = 'a', run = stamp('up') } } })",
        );
        play.key("space", true).ticks(3).key("space", false).ticks(3).key("z", true).key("z", false).ticks(3);
        assert_eq!(said(&mut play), "down@1, up@4, down@7, up@7");
    }

    #[test]
    fn one_press_makes_one_change_of_state() {
        let mut play = play(
            "entity('game', { initial = 'play', states = { play = { on = { { pressed = 'start', push = 'menu' } } },
                 menu = { on = { { pressed = 'start', pop = true } } } } })",
        );
        assert_eq!(play.key("enter", true).ticks(3).eval("game.state"), "menu");
        assert_eq!(play.key("enter", false).ticks(1).key("enter", true).ticks(3).eval("game.state"), "play");
    }

    #[test]
    fn a_message_is_delivered_at_once_with_its_arguments() {
        let mut play = play(
            "entity('e', { on = { { message = 'hit', when = function(_, n) return n > 1 end,
                 run = function(self, ...) print(self == a, select('#', ...), ...) end } } })",
        );
        play.eval("a = spawn('e') a:send('hit', 1) a:send('hit', 2, nil, 'x', nil) a:send('unheard') print('sent')");
        assert_eq!(said(&mut play), "true 4 2 nil x nil, sent");
    }

    #[test]
    fn world_send_reaches_those_that_matched_when_it_was_called() {
        let mut play = play(
            "entity('e', { model = { n = 0 }, on = { { message = 'split', run = function(e, word)
                 print(word, e.n) spawn('e', { n = 9 }) b:despawn() end } } })",
        );
        play.eval(
            "spawn('e', { n = 1 }) b = spawn('e', { n = 2 }) spawn('e', { n = 3 }) world.send('e', 'split', 'hi')",
        );
        assert_eq!(said(&mut play), "hi 1, hi 3");
    }

    #[test]
    fn rules_run_in_spawn_order_a_states_before_the_entitys() {
        let mut play = play(
            "local function rule(word) return { every = 1, run = function(e) print(e.kind .. e.x .. word) end } end
             for _, kind in { 'p', 'q' } do
                 entity(kind, { on = { rule('c') }, states = { only = { on = { rule('a'), rule('b') } } } })
             end",
        );
        play.eval("spawn('q', { x = 1 }) spawn('p', { x = 2 }) spawn('q', { x = 3 })");
        assert_eq!(said(play.ticks(60)), "q1a, q1b, q1c, p2a, p2b, p2c, q3a, q3b, q3c");
    }

    #[test]
    fn triggers_are_sampled_before_any_rule_runs() {
        let mut play = play(
            "entity('e', { model = { n = 0 }, on = { { after = 0, run = function(e) e.n = 1 end },
                 { field = 'n', below = 1, run = stamp('was low') }, { field = 'n', above = 0, run = stamp('high') } } })",
        );
        play.eval("spawn('e')");
        assert_eq!(said(play.ticks(2)), "was low@1, high@2");
    }

    #[test]
    fn a_rule_is_dropped_if_its_entity_has_changed_state() {
        let mut play = play(
            "entity('boss', { on = { { after = 0, run = function() a:go('two') a:go('one') end } } })
             entity('e', { initial = 'one', on = { { after = 0, run = say('own') } },
                 states = { one = { on = { { after = 0, run = stamp('one') } } }, two = {} } })",
        );
        play.eval("spawn('boss') a = spawn('e')");
        assert_eq!(said(play.ticks(5)), "one@2");
    }

    #[test]
    fn run_comes_before_go_and_can_overrule_it() {
        let mut play = play(
            "entity('e', { initial = 'one', states = { one = {}, two = {}, three = {} },
                 on = { { message = 'm', go = 'two', run = function(e, other) print(e.state) if other then e:go(other) end end } } })",
        );
        play.eval("a, b = spawn('e'), spawn('e') a:send('m') b:send('m', 'three') print(a.state, b.state)");
        assert_eq!(said(&mut play), "one, one, two three");
    }

    #[test]
    fn a_lifetime_ends_even_on_a_tick_that_changes_the_state() {
        let mut play = play(
            "entity('e', { lifetime = 0.1, on_despawn = stamp('gone'), initial = 'one',
                 states = { one = { on = { { after = 0.1, go = 'two' } } }, two = {} } })",
        );
        play.eval("spawn('e')");
        assert_eq!(said(play.ticks(20)), "gone@6");
    }
}

mod despawn {
    use super::*;

    #[test]
    fn it_is_at_once_not_alive_but_readable_until_the_tick_ends() {
        let mut play = play(
            "entity('e', { model = { hp = 3 }, on_despawn = function(e) print('gone', e.alive, e.hp) end })
             entity('game', { on = { { after = 0, run = function()
                 a:despawn() a:despawn() print(a.alive, a.hp, a.kind, world.count('e'), world.first('e')) end } } })",
        );
        play.eval("a = spawn('e')");
        assert_eq!(said(play.ticks(1)), "gone false 3, false 3 e 0 nil");
        assert_eq!(play.eval("a:despawn() return a.alive"), "false");
        for code in ["return a.hp", "return a.x", "return a.kind", "a.x = 1", "a:send('m')", "return a.view.alpha"] {
            refuses(&mut play, code, "despawned");
        }
    }

    #[test]
    fn it_gets_no_more_callbacks() {
        let mut play = play(
            "entity('e', { size = { 4, 4 }, update = say('update'), initial = 'one',
                 on = { { every = 0, run = say('rule') }, { message = 'm', run = say('message') } },
                 states = { one = { exit = say('exit') }, two = { enter = say('enter') } } })
             entity('rock', { size = { 4, 4 } }) collide('e', 'rock', say('touch'))
             entity('game', { on = { { after = 0, run = function() a:despawn() a:send('m') a:go('two') end } } })",
        );
        play.eval("a = spawn('e') spawn('rock')");
        assert_eq!(said(play.ticks(3)), "");
    }

    #[test]
    fn a_kept_entity_is_never_mistaken_for_a_newer_one() {
        let mut play = play("entity('e', {})");
        play.eval("a = spawn('e') a:despawn()");
        for _ in 0..300 {
            assert_eq!(
                play.ticks(1).eval("b = spawn('e') local same = a == b or a.alive b:despawn() return same"),
                "false"
            );
        }
    }

    #[test]
    fn the_survivors_of_a_crowd_keep_their_own_fields_states_and_timers() {
        let mut play = play(
            "entity('e', { model = { n = 0, wait = 0, woke = 0 }, initial = 'sleep', states = { up = {},
                 sleep = { on = { { after = 'wait', go = 'up', run = function(e) e.woke = world.tick() end } } } } })",
        );
        play.eval("a = {} for n = 1, 200 do a[n] = spawn('e', { n = n, wait = n / 60, vx = 60 * n }) end");
        play.ticks(50).eval("for n, e in a do if n % 4 ~= 0 then e:despawn() end end");
        let check = "for _, e in world.all('e') do
                assert(a[e.n] == e and math.abs(e.x - 100 * e.n) < 1e-6 and e.woke == (e.n <= 100 and e.n or 0), e.n)
            end return world.count('e:up'), world.count('e:sleep')";
        assert_eq!(play.ticks(50).eval(check), "25 25");
    }
}

mod extends {
    use super::*;

    const GHOST: &str = "entity('ghost', { tags = { 'enemy' }, size = { 4, 4 }, model = { speed = 40, hp = 3 },
        init = say('ghost'), initial = 'roam', on = { { message = 'boo', run = say('eek') } },
        states = { roam = { enter = say('+roam'), steer = { wander = true, speed = 'speed' } } } })";

    #[test]
    fn a_child_inherits_all_that_it_does_not_change_pairs_included() {
        let mut play = play(&format!(
            "{GHOST} entity('stalker', {{ extends = 'ghost', model = {{ speed = 60 }} }})
             entity('pig', {{ size = {{ 40, 40 }} }}) collide('pig', 'ghost', function(_, ghost) print(ghost.kind) end)"
        ));
        play.eval("a = spawn('stalker') spawn('pig')");
        assert_eq!(said(play.ticks(1)), "ghost, +roam, stalker");
        assert_eq!(play.eval("a.speed, a.hp, math.round(math.sqrt(a.vx ^ 2 + a.vy ^ 2))"), "60 3 60");
        assert_eq!(play.eval("a:is('ghost'), a:is('enemy'), spawn('ghost'):is('stalker')"), "true true false");
        assert_eq!(play.eval("world.count('ghost'), world.first('ghost:roam') == a"), "2 true");
    }

    #[test]
    fn a_child_adds_rules_and_tags_and_replaces_callbacks() {
        let mut play = play(&format!(
            "{GHOST} entity('imp', {{ extends = 'ghost', tags = {{ 'small' }}, init = say('imp'),
                 on = {{ {{ message = 'boo', run = say('ha') }} }}, states = {{ roam = {{ steer = {{ input = true }} }} }} }})"
        ));
        play.eval("a = spawn('imp') a:send('boo')");
        assert_eq!(said(&mut play), "imp, +roam, eek, ha");
        assert_eq!(play.key("right", true).ticks(1).eval("a:is('small'), a:is('enemy'), a.vx, a.vy"), "true true 40 0");
    }

    #[test]
    fn a_state_or_an_animation_named_on_merges_like_any_other() {
        let mut play = play(
            "entity('lamp', { initial = 'on', view = { animations = { on = { 1, 2 } } },
                 states = { on = { enter = say('lit') }, off = {} } })
             entity('torch', { extends = 'lamp', view = { animations = { on = { 5 } } }, states = { on = { tags = { 'hot' } } } })",
        );
        assert_eq!(play.eval("a = spawn('torch') return a:is('hot'), a.view.frame"), "true 5");
        assert_eq!(said(&mut play), "lit");
    }
}

mod game {
    use super::*;

    #[test]
    fn it_is_spawned_before_the_first_tick_whether_or_not_it_is_defined() {
        assert_eq!(play("").eval("game.kind, game.alive, world.tick()"), "game true 0");
        let mut play = play("entity('game', { init = function(self) print(self == game, world.tick()) end })");
        assert_eq!(said(&mut play), "true 0");
        refuses(&mut play, "spawn('game')", "only one");
        refuses(&mut play, "game:despawn()", "world.quit");
    }

    #[test]
    fn a_star_leaves_it_out() {
        let mut play = play("entity('e', {})");
        assert_eq!(
            play.eval("spawn('e') return world.count('*'), game:is('*'), world.first('game') == game"),
            "1 false true"
        );
    }

    #[test]
    fn a_pause_freezes_scent_and_all_but_the_unpausable() {
        let mut play = play(
            "scent('s', { model = 'trail', decay = 1 })
             entity('game', { initial = 'play', states = { play = {}, menu = { pause = true } },
                 on = { { after = 0.2, run = stamp('game') } } })
             entity('e', { model = { vx = 60, updates = 0 }, emits = { s = 100 }, update = function(e) e.updates += 1 end,
                 view = { animations = { spin = { 0, 1, 2, 3, 4, 5, 6, fps = 6 } } },
                 on = { { after = 0.25, run = function(e) print(e.kind, world.tick()) end } } })
             entity('cursor', { extends = 'e', pausable = false })",
        );
        play.eval("map.load({ size = { 40, 1 } }) a, b = spawn('e'), spawn('cursor')");
        let facts = "a.x, a.updates, a.view.frame, b.x, b.updates, b.view.frame, world.smell('s', 0, 0)";
        assert_eq!(play.ticks(10).eval(facts), "10 10 1 10 10 1 98");
        play.eval("game:push('menu')");
        assert_eq!(play.ticks(20).eval(facts), "10 10 1 30 30 3 98");
        play.eval("game:pop()");
        assert_eq!(play.ticks(10).eval(facts), "20 20 2 40 40 4 88");
        assert_eq!(play.printed().last().unwrap(), "e 35");
    }

    #[test]
    fn a_pause_holds_contacts_and_lets_messages_through() {
        let mut play = play(
            "entity('game', { initial = 'play', states = { play = {}, menu = { pause = true } } })
             entity('e', { size = { 4, 4 }, on = { { message = 'm', run = stamp('heard') } } })
             collide('e', 'e', { enter = stamp('enter'), stay = stamp('stay'), exit = stamp('exit') })",
        );
        play.eval("a = spawn('e') spawn('e')");
        play.ticks(1).eval("game:push('menu')");
        play.ticks(3).eval("a:send('m') game:pop()");
        assert_eq!(said(play.ticks(1)), "enter@1, heard@4, stay@5");
    }
}

mod tick {
    use super::*;

    #[test]
    fn the_phases_come_in_order() {
        let mut play = play(
            "scent('s') entity('rock', { size = { 2, 2 } })
             local function report(phase) return function(e)
                 print(phase, input.down('right'), e:smell('s'), e.vx, e.x, (camera.position())) end end
             entity('e', { size = { 2, 2 }, emits = { s = 5 }, steer = { input = true, speed = 60 },
                 on = { { every = 0, run = report('rule') } }, update = report('update') })
             collide('e', 'rock', report('pair'))",
        );
        play.eval(
            "map.load({ size = { 99, 1 } }) a = spawn('e', { x = 404 }) spawn('rock', { x = 406 }) camera.follow(a)",
        );
        play.key("right", true).ticks(1);
        assert_eq!(said(&mut play), "rule true 5 0 404 404, update true 5 0 404 404, pair true 5 60 405 404");
        assert_eq!(play.eval("(camera.position())"), "405");
    }

    #[test]
    fn updates_run_in_spawn_order_a_states_first_with_a_sixtieth_of_a_second() {
        let mut play = play(
            "local function report(word) return function(e, dt) print(e.kind .. e.x .. word, dt * 60) end end
             entity('p', { update = report('') })
             entity('q', { update = report('b'), states = { only = { update = report('a') } } })",
        );
        play.eval("spawn('q', { x = 1 }) spawn('p', { x = 2 }) spawn('q', { x = 3 })");
        assert_eq!(said(play.ticks(1)), "q1a 1, q1b 1, p2 1, q3a 1, q3b 1");
    }

    #[test]
    fn an_entity_spawned_in_any_phase_is_first_updated_and_first_moves_in_the_next_tick() {
        for spawner in [
            "entity('gun', { on = { { after = 0, run = fire } } })",
            "entity('gun', { update = function() if not a then fire() end end })",
            "entity('gun', { size = { 2, 2 } }) collide('gun', 'gun', fire)",
        ] {
            for how in ["'free'", "'through'", "'grid'", "'free', steer = { speed = 60 }"] {
                let mut play = play(&format!(
                    "local function fire() a = a or spawn('shot', {{ x = 4, y = 4, vx = 60 }}) end
                     entity('shot', {{ update = stamp(''), move = {how} }}) {spawner}"
                ));
                play.eval("spawn('gun') spawn('gun')");
                assert_eq!(play.ticks(1).eval("a.x"), "4", "{spawner} {how}");
                assert_eq!(play.ticks(1).eval("a.x"), "5", "{spawner} {how}");
                assert_eq!(said(&mut play), "@2");
            }
        }
    }

    #[test]
    fn scripts_have_no_wall_clock() {
        assert_eq!(play("").ticks(90).eval("os.clock(), os.time(), os.date"), "1.5 1 nil");
    }

    #[test]
    fn drawing_does_not_disturb_the_worlds_generator() {
        let roll = |draws: u32| {
            let mut play = play("entity('game', { view = { draw = function() math.random() end } })");
            (0..draws).for_each(|_| play.game.draw());
            play.ticks(1).eval("math.random()")
        };
        assert_eq!(roll(0), roll(3));
    }
}

//! Crowds are handled in bulk, and fields by a short cut. Each must give what the plain way does.

mod common;

use common::{Folder, Play};
use snout_script::{Options, Tuning};
use snout_sim::stats::FastPaths;

fn fast_paths(play: &Play) -> FastPaths {
    play.game.world().stats.fast_paths
}

/// Tiles of an awkward size, a tenth of them walls, and `scatter(kind, count, speed)`.
const FIELD: &str = "
    tile('wall', { solid = true })
    function lay_out(wrap)
        map.load({ size = { 49, 41 }, tile_size = 7, wrap = wrap })
        for _ = 1, 200 do map.set(math.random(0, 48), math.random(0, 40), 'wall') end
    end
    function scatter(kind, count, speed)
        for _ = 1, count do
            local col, row
            repeat col, row = math.random(0, 48), math.random(0, 40) until not map.solid(col, row)
            local x, y = map.center(col, row)
            spawn(kind, { x = x, y = y, vx = (math.random() - 0.5) * 2 * speed, vy = (math.random() - 0.5) * 2 * speed })
        end
    end";

#[test]
fn a_crowd_smells_and_steers_as_each_of_it_would_alone() {
    let by_rules = "idle = { on = { { smell = 's', above = 'keen', go = 'hunt' } } },
        hunt = { steer = { follow = 's', speed = 'speed' }, on = { { after = 0.3, go = 'shy' } } },
        shy = { steer = { flee = 's', speed = 30 }, on = { { after = 0.2, go = 'idle' } } }";
    let by_hand = "idle = { on = { { when = function(self) return self:smell('s') > self.keen end, go = 'hunt' } } },
        hunt = { update = function(self) self:follow('s', self.speed) end, on = { { after = 0.3, go = 'shy' } } },
        shy = { update = function(self) self:flee('s', 30) end, on = { { after = 0.2, go = 'idle' } } }";
    for wrap in [false, true] {
        let [(rules, in_bulk), (hand, alone)] = [by_rules, by_hand].map(|states| {
            let mut play = Play::new(&format!(
                "{FIELD} scent('s')
                entity('prey', {{ size = {{ 3, 3 }}, emits = {{ s = 1 }} }})
                entity('dog', {{
                    size = {{ 3, 3 }}, model = {{ speed = 0, keen = 0 }}, initial = 'idle', states = {{ {states} }},
                    init = function(self) self.speed, self.keen = math.random(20, 90), math.random() / 10 end,
                }})"
            ));
            play.eval(&format!("lay_out({wrap}) scatter('prey', 12, 30) scatter('dog', 700, 40)"));
            let all = play.ticks(90).eval("local all = {} for i, e in world.all('dog') do all[i] = `{e.state} {e.x} {e.y}` end return table.concat(all, ',')");
(all, fast_paths(&play))
        });
        assert!(rules == hand, "wrap {wrap}");
        assert!(in_bulk.smell_passes > 0 && in_bulk.vector_steers > 1000, "{in_bulk:?}");
        assert_eq!((alone.smell_passes, alone.vector_steers), (0, 0));
        assert!(["idle", "hunt", "shy"].iter().all(|state| rules.contains(state)));
    }
}

#[test]
fn every_pair_that_overlaps_is_reported_once() {
    for (wrap, seeker) in [(false, 3), (true, 3), (false, 6), (false, 300)] {
        let mut play = Play::new(&format!(
            "{FIELD}
            entity('ant', {{ size = {{ 2, 2 }} }})
            entity('eater', {{ size = {{ {seeker}, 3 }}, move = '{}' }})
            collide('*', 'wall', {{ response = 'bounce' }})
            told = {{}}
            local function tell(eater, ant) told[`{{eater}} {{ant}}`] = (told[`{{eater}} {{ant}}`] or 0) + 1 end
            collide('eater', 'ant', {{ enter = tell, stay = tell }})
            local function apart(a, b, lap) return {wrap} and math.abs((a - b + lap / 2) % lap - lap / 2) or math.abs(a - b) end
            function check()
                local overlaps, ants = 0, world.all('ant')
                for _, eater in world.all('eater') do
                    for _, ant in ants do
                        if apart(eater.x, ant.x, 343) < {seeker} / 2 + 0.99 and apart(eater.y, ant.y, 287) < 2.49 then
                            assert(told[`{{eater}} {{ant}}`] == 1, `{{eater}} and {{ant}}`)
                            overlaps += 1
                        end
                    end
                end
                told = {{}}
                for _ = 1, 40 do ants[math.random(#ants)]:despawn() end
                scatter('ant', 40, 100)
                return overlaps
            end",
            if seeker > 7 { "through" } else { "free" }
        ));
        play.eval(&format!("lay_out({wrap}) scatter('ant', 1100, 100) scatter('eater', {}, 200)", 900 / seeker));
        let overlaps: f64 = (0..8).map(|_| play.ticks(1).number("check()")).sum();
        assert!(overlaps > 100.0, "{overlaps}");
        // The filter is for a map that doesn't wrap.
        assert_eq!(fast_paths(&play).filtered_out > 0, !wrap, "wrap {wrap}, size {seeker}");
    }
}

#[test]
fn walls_that_come_and_go_stop_a_crowd_that_moves_unswept() {
    let mut play = Play::new(&format!(
        "{FIELD} entity('ball', {{ size = {{ 2, 2 }} }}) collide('ball', 'wall', {{ response = 'bounce' }})"
    ));
    play.eval("lay_out(true) scatter('ball', 600, 150)");
    for _ in 0..10 {
        play.ticks(12).eval(
            "for _, ball in world.all('ball') do assert(not map.solid(map.cell(ball.x, ball.y)), tostring(ball)) end
            for _ = 1, 60 do
                local col, row = math.random(0, 48), math.random(0, 40)
                local x, y = map.center(col, row)
                if not world.nearest('ball', x, y, 7) then map.set(col, row, not map.solid(col, row) and 'wall' or nil) end
            end",
        );
    }
    assert!(fast_paths(&play).unswept_moves > 600 * 120 / 2);
}

#[test]
fn a_grid_that_is_kept_finds_what_a_new_one_does() {
    let [(kept, reused), (rebuilt, never)] = ["", "coin.x = coin.x"].map(|disturb| {
        let mut play = Play::new(&format!(
            "{FIELD} entity('coin', {{ size = {{ 3, 3 }} }}) entity('thief', {{ size = {{ 3, 3 }} }}) taken = {{}}
            collide('thief', 'coin', function(_, coin) table.insert(taken, tostring(coin)) coin:despawn() end)"
        ));
        play.eval("lay_out(false) scatter('coin', 500, 0) scatter('thief', 20, 150)");
        for _ in 0..40 {
            play.ticks(1).eval(&format!("local coin = world.first('coin') {disturb}"));
        }
        (play.eval("assert(#taken > 10) return table.concat(taken, ',')"), fast_paths(&play).reused_grids)
    });
    assert_eq!(kept, rebuilt);
    assert!(reused > 20 && never == 0, "{reused}, {never}");
}

#[test]
fn an_index_answers_a_query_as_a_scan_does() {
    // Some are off the map, by a little or by many laps, and a slab is larger than half of it.
    const SCRIPT: &str = "
        entity('dot', { size = { 4, 4 }, tags = { 'thing' } })
        entity('slab', { size = { 300, 2 }, tags = { 'thing' } })
        function populate(spread)
            for i = 1, 80 do
                local reach = if i % 9 == 0 then spread else 1
                spawn(if i % 4 == 0 then 'slab' else 'dot', { x = math.random() * 343 * reach, y = math.random() * 287 * reach })
            end
        end
        function ask(n)
            local x, y, found = n * 37 % 400 - 30, n * 91 % 330 - 20, {}
            for i, e in world.near('thing', x, y, 10 + n * 7 % 200) do found[i] = tostring(e) end
            local hit = world.raycast(x, y, x + n * 53 % 900 - 450, y + n * 29 % 40 - 20, 'thing')
            return `{table.concat(found, ',')} {(world.nearest('thing', x, y))} {hit and hit.entity} {hit and hit.distance}`
        end";
    for (wrap, spread) in [(false, 3), (true, 3), (true, 100)] {
        let mut play = Play::new(SCRIPT);
        play.eval(&format!("map.load({{ size = {{ 49, 41 }}, tile_size = 7, wrap = {wrap} }}) populate({spread})"));
        let (snapshot, questions) = (play.game.snapshot().unwrap(), 0..60);
        let ask = |play: &mut Play, question: u32| play.eval(&format!("ask({question})"));
        let scanned: Vec<String> = questions
            .clone()
            .map(|question| {
                play.game.restore(&snapshot).unwrap();
                ask(&mut play, question)
            })
            .collect();
        assert_eq!(fast_paths(&play).tree_searches, 0);
        let grid_searches = fast_paths(&play).grid_searches;

        play.eval("for n = 1, 20 do ask(n) end");
        let indexed: Vec<String> = questions.map(|question| ask(&mut play, question)).collect();
        assert_eq!(indexed, scanned, "wrap {wrap}, spread {spread}");
        let counts = fast_paths(&play);
        assert!(counts.grid_searches > grid_searches + 200 && counts.tree_searches > 100, "{counts:?}");
    }
}

#[test]
fn neither_a_query_from_draw_nor_a_restore_changes_how_a_crowd_separates() {
    const SCRIPT: &str = "
        entity('rat', { size = { 6, 6 }, steer = { wander = true, speed = 20 } })
        collide('rat', 'rat', { response = 'separate' })
        local function add(count)
            for _ = 1, count do spawn('rat', { x = math.random() * 40, y = math.random() * 40 }) end
        end
        entity('game', {
            init = function() add(200) end,
            update = function() world.first('rat'):despawn() add(2) end,
            view = { draw = function() for i = 1, 20 do world.near('rat', i, i, 5) end end },
        })";
    let play = |between: fn(&mut Play)| {
        let mut play = Play::new(SCRIPT);
        (0..20).for_each(|_| between(play.ticks(1)));
        (play.game.hash().unwrap(), fast_paths(&play).grid_searches > 0)
    };
    let (hash, _) = play(|_| {});
    assert_eq!(play(|play| play.game.draw()), (hash, true));
    let draw_and_restore = |play: &mut Play| {
        play.game.draw();
        let snapshot = play.game.snapshot().unwrap();
        play.game.restore(&snapshot).unwrap();
    };
    assert_eq!(play(draw_and_restore), (hash, true));
}

#[test]
fn the_fast_path_reads_and_writes_fields_as_the_metamethods_do() {
    let mut play =
        Play::new("entity('e', { model = { it = 0 }, initial = 'a', states = { a = {} } }) entity('plain', {})");
    // A key that isn't a constant goes through the metamethods.
    play.eval(
        "local e, other, key = spawn('e'), spawn('plain'), ('it,'):sub(1, 2)
        local values = { 1.5, true, false, other, 'text', {}, print, other.view, vector.create(1, 2, 3), 0 }
        for index = 1, #values + 1 do
            for _, before in values do
                e[key] = before
                e.it = values[index]
                assert(rawequal(e[key], values[index]) and rawequal(e.it, values[index]), tostring(values[index]))
            end
        end
        e.it = none
        assert(e.it == nil and e.kind == 'e' and e.state == 'a' and other.state == nil and e.gravity == 0)
        assert(e.alive == true and e.on_ground == false and e.view ~= other.view and e.go == other.go)",
    );
    // Of each round's four accesses, two have the key in a variable. Storing an object takes a metamethod too.
    let (rounds, slow) = (11 * 10, play.game.slow_field_accesses());
    assert!((2 * rounds..3 * rounds).contains(&slow), "{slow}");
}

#[test]
fn fields_and_methods_take_the_fast_path_natively_and_in_the_interpreter() {
    let main = "entity('game', { model = { hp = 1, flag = false, list = {} }, update = function(self)
        self.hp, self.x, self.flag = self.hp + #self.list + 1, self.x + 2, not self.flag and self:is('game')
    end })";
    for native_code in [true, false] {
        let options = Options { tuning: Tuning { native_code, ..Tuning::default() }, ..snout::options() };
        let mut play = Play::start(Folder::new(&[("scripts/main.lua", main)]), options);
        // The first use of each name gives it its atom.
        let warm = play.ticks(1).game.slow_field_accesses();
        assert_eq!(play.ticks(10).game.slow_field_accesses(), warm);
        assert_eq!(play.eval("local e = game return e.hp, e.x, e.flag, e[('hp,'):sub(1, 2)]"), "12 22 true 12");
        assert_eq!(play.game.slow_field_accesses(), warm + 1);
    }
}

#[test]
fn a_number_is_checked_however_it_is_reached() {
    let mut play = Play::new(
        "entity('e', { model = { hp = 1, pace = 1 }, steer = { wander = true, speed = 'pace' } })
        entity('other', { model = { age = 5 } })
        a, b = nil, nil
        function hp(e) return e.hp end
        function set(e, hp, pace, x) e.hp, e.pace, e.x = hp, pace, x end",
    );
    play.eval("a, b = spawn('e'), spawn('other') set(a, 2, 3, 4)");
    assert_eq!(play.eval("hp(a), a.pace, a.x, hp({ hp = 7 })"), "2 3 4 7");
    assert_eq!(play.eval("set(a, 'low', 3, 4) local low = hp(a) set(a, 6, 3, 4) return low, hp(a)"), "low 6");
    assert_eq!(play.eval("coroutine.wrap(function() set(a, 8, 3, 4) return hp(a), hp(a) end)()"), "8 8");
    let mut refusal = |code: &str| play.game.eval(code).unwrap_err().message.clone();
    assert!(refusal("set(a, 1, 0 / 0, 4)").contains("\"pace\" must be a finite number"));
    assert!(refusal("set(a, 1, 1, 1 / 0)").contains("\"x\" must be a finite number"));
    assert!(refusal("hp(b)").contains("unknown field \"hp\""));
    assert!(refusal("hp(a.view)").contains("\"hp\""));
    play.eval("a:despawn()");
    play.ticks(1).eval("spawn('e')");
    assert!(play.game.eval("hp(a)").unwrap_err().message.contains("despawned"));
}

#[test]
fn boxes_move_among_scenery_as_the_solver_would_move_them() {
    for (wrap, response, gravity) in
        [(false, "block", 0), (true, "block", 0), (false, "bounce", 0), (true, "block", 200)]
    {
        // A mass makes a kind movable, but nothing here has the mass to move it.
        let [(quick, skipped), (plain, none)] = ["", "mass = 1"].map(|mass| {
            let mut play = Play::new(&format!(
                "{FIELD}
                entity('ant', {{ size = {{ 3, 2 }}, model = {{ gravity = {gravity} }} }})
                entity('crate', {{ size = {{ 5, 6 }}, {mass} }})
                collide('ant', 'crate', {{ response = '{response}' }})"
            ));
            play.eval(&format!("lay_out({wrap}) scatter('crate', 300, 0) scatter('ant', 300, 90)"));
            play.ticks(40).eval("for i, crate in world.all('crate') do if i % 9 == 0 then crate:despawn() elseif i % 9 == 1 then crate.x += 2 end end");
            let all = play.ticks(40).eval("local all = {} for i, e in world.all('ant') do all[i] = `{e.x} {e.y} {e.vx} {e.vy} {e.on_ground}` end return table.concat(all, ',')");
            (all, fast_paths(&play).unsolved_moves)
        });
        assert!(quick == plain, "wrap {wrap}, {response}, gravity {gravity}");
        assert!(skipped > 100 && none == 0, "{skipped} and {none}");
    }
}

#[test]
fn native_code_compares_a_number_with_a_constant_as_the_interpreter_does() {
    let main = "values = { 0, -0, 1, -1, 1 + 2 ^ -52, 5e-324, 0 / 0, math.huge, true, '1' }
        function classes()
            local all = ''
            for index = 1, #values do
                if values[index] == 0 then all ..= 'z' elseif values[index] == 1 then all ..= 'o' elseif values[index] ~= -1 then all ..= '.' else all ..= 'm' end
            end
            return all
        end";
    for native_code in [true, false] {
        let options = Options { tuning: Tuning { native_code, ..Tuning::default() }, ..snout::options() };
        assert_eq!(Play::start(Folder::new(&[("scripts/main.lua", main)]), options).eval("classes()"), "zzom......");
    }
}

//! Queries: what they cost, boxes, and rays. `maps.rs` holds the plainer ones against a model.

mod common;

use std::time::Duration;

use common::{Play, error_of};

const WALLS: &str = "tile('wall', { solid = true }) tile('glass', { solid = true })
    entity('guard', { size = { 12, 12 }, tags = { 'person' } }) entity('thief', { size = { 10, 10 }, tags = { 'person' } })
    entity('mark', {})
    function lay(rows) map.load({ rows = rows, legend = { ['#'] = 'wall', ['='] = 'glass' } }) end";

/// Quadratic work on this many would pass the time limit many times over.
const CROWD: &str = "for i = 1, 60000 do spawn('person', { x = i % 300, y = i // 300 }) end";

#[test]
fn seeking_a_rare_state_takes_no_time_for_the_others() {
    let mut play = Play::new(
        "entity('person', { initial = 'well', states = { well = { steer = { seek = 'person:sick', speed = 60 } }, sick = {} } })",
    );
    play.eval(&format!("{CROWD} world.first('person'):go('sick')"));
    assert_eq!(play.ticks(1).eval("world.all('person')[200].x"), "199");
}

#[test]
fn seeking_within_a_pile_takes_no_time_for_the_rest_of_it() {
    let mut play = Play::new("entity('person', { steer = { seek = 'person', speed = 60 } })");
    play.eval("for i = 1, 60000 do spawn('person') end spawn('person', { x = 9 })");
    assert_eq!(
        play.ticks(1).eval("world.nearest('person', -1, 0) == world.first('person'), world.nearest('person', 99, 0).x"),
        "true 8"
    );
}

#[test]
fn no_query_takes_time_for_the_entities_that_its_selector_leaves_out() {
    let mut play =
        Play::new("entity('person', { size = { 4, 4 }, initial = 'well', states = { well = {}, sick = {} } })");
    play.eval(&format!("{CROWD} spawn('person', {{ x = 400 }}):go('sick')"));
    for query in [
        "world.first(S)",
        "world.count(S) == 1",
        "#world.all(S) == 1",
        "world.nearest(S, 0, 0)",
        "#world.near(S, 0, 0, 1000) == 1",
        "#world.within(S, -9, -9, 999, 999) == 1",
        "world.raycast(0, 200, 400, 0, S)",
    ] {
        play.eval(&format!("local S = 'person:sick' for _ = 1, 30000 do assert({query}) end"));
    }
}

#[test]
fn an_index_of_one_state_follows_changes_of_state_teleports_spawns_and_despawns() {
    let mut play = Play::new("entity('e', { initial = 'a', states = { a = {}, b = {} } })");
    play.eval(
        "local all, random = {}, math.random
        local function add() table.insert(all, spawn('e', { x = random(20), y = random(20) })) end
        for _ = 1, 200 do add() all[#all]:go(random(2) == 1 and 'a' or 'b') end
        for round = 1, 1500 do
            local e, x, y = all[random(#all)], random(20), random(20)
            if round % 3 == 0 then e:go(e.state == 'a' and 'b' or 'a') end
            if round % 11 == 0 then e.x = random(20) end
            if round % 29 == 0 then table.remove(all, random(#all)):despawn() add() end
            local best, least, near = nil, math.huge, {}
            for _, e in all do
                local squared = if e.state == 'b' then (e.x - x) ^ 2 + (e.y - y) ^ 2 else math.huge
                if squared < least then best, least = e, squared end
                if squared <= 16 then table.insert(near, e) end
            end
            local found = world.near('e:b', x, y, 4)
            assert(world.nearest('e:b', x, y) == best and #found == #near)
            for index, e in near do assert(found[index] == e) end
        end",
    );
    let counts = play.game.world().stats.fast_paths;
    assert!(counts.grid_searches > 1000 && counts.tree_searches > 1000, "{counts:?}");
}

#[test]
fn the_time_limit_stops_steering() {
    // From the middle of a ring, all of it is as near as any, so no index helps.
    let mut play = Play::new("entity('post', {})\nentity('seeker', { steer = { seek = 'post', speed = 1 } })");
    play.eval("for i = 1, 60000 do spawn('seeker') spawn('post', { x = 99 * math.cos(i), y = 99 * math.sin(i) }) end");
    play.game.limit_script_time(Duration::from_millis(200));
    play.game.tick();
    let error = play.game.error().unwrap();
    assert!(error.message.starts_with("steer: stopped after running for"), "{error}");
    assert_eq!(error.place.as_ref().unwrap().line, 2);
}

#[test]
fn within_gives_what_overlaps_a_box() {
    let mut play = Play::new(WALLS);
    play.eval("spawn('thief', { x = 20, y = 20 }) spawn('guard', { x = 2, y = 20 }) spawn('mark', { x = 10, y = 10 })");
    let mut kinds = |area: &str| {
        play.eval(&format!("local s = '' for _, e in world.within('*', {area}) do s ..= e.kind:sub(1, 1) end return s"))
    };
    assert_eq!(kinds("0, 0, 40, 40"), "tgm");
    assert_eq!(kinds("40, 40, -40, -40"), "tgm");
    assert_eq!(kinds("8, 11, 7, 40"), "");
    assert_eq!(kinds("7.9, 11, 7.2, 40"), "tg");
    assert_eq!(kinds("24, 24, 0, 0"), "t");
    assert_eq!([kinds("10, 10, 1, 1"), kinds("9, 9, 1, 1")], ["m", ""]);
    play.eval("map.load({ size = { 10, 10 }, wrap = true }) spawn('guard', { x = 2, y = 2 })");
    assert_eq!(
        play.eval(
            "#world.within('*', 70, 70, 7, 7), #world.within('*', 70, 70, 5, 5), #world.within('*', 0, 0, 1e9, 1e9)"
        ),
        "1 0 1"
    );
}

#[test]
fn rays_agree_both_ways() {
    for (wrap, size) in [(false, 8), (true, 8), (false, 7)] {
        let mut play = Play::new(WALLS);
        // Most ends are on a lattice of quarter cells, so that rays run along edges and through corners.
        let blocked = play.number(&format!(
            "local random, blocked = math.random, 0
            map.load({{ size = {{ 12, 12 }}, tile_size = {size}, wrap = {wrap} }})
            for _ = 1, 30 do map.set(random(0, 11), random(0, 11), 'wall') end
            for _ = 1, 3 do spawn('thief', {{ x = random(48) * 2, y = random(48) * 2 }}) end
            local function point()
                local grain = ({{ 1, 2, 2, 4, 1024 }})[random(5)]
                local x, y = random(-grain, 13 * grain) * {size} / grain, random(-grain, 13 * grain) * {size} / grain
                if map.solid(map.cell(x, y)) or #world.within('thief', x, y, 0, 0) > 0 then return point() end
                return x, y
            end
            for round = 1, 8000 do
                local x, y = point()
                local to_x, to_y = point()
                local selector = if round % 2 == 0 then 'thief' else nil
                local there, back = world.raycast(x, y, to_x, to_y, selector), world.raycast(to_x, to_y, x, y, selector)
                assert(not there == not back, `{{x}}, {{y}} and {{to_x}}, {{to_y}}`)
                blocked += there and 1 or 0
            end
            return blocked"
        ));
        assert!((2000.0..7500.0).contains(&blocked), "{blocked}");
    }
}

#[test]
fn a_ray_grazes_one_corner_but_does_not_pass_between_two() {
    let mut play = Play::new(WALLS);
    let both_ways = "world.raycast(4, 4, 12, 12) ~= nil, world.raycast(12, 12, 4, 4) ~= nil";
    for (rows, expected) in [("' #', '# '", "true true"), ("' #', '  '", "false false"), ("'  ', '# '", "false false")]
    {
        assert_eq!(play.eval(&format!("lay({{ {rows} }}) return {both_ways}")), expected);
    }
}

#[test]
fn a_ray_passes_through_the_tiles_named() {
    let mut play = Play::new(WALLS);
    play.eval("lay({ ' = #' })");
    assert_eq!(
        play.eval("world.raycast(4, 4, 99, 4).x, world.raycast(4, 4, 99, 4, nil, { through = { 'glass' } }).x"),
        "8 24"
    );
    let error = play.game.eval("world.raycast(4, 4, 99, 4, nil, { through = { 'glas' } })").unwrap_err();
    assert!(error.message.contains("did you mean \"glass\""), "{error}");
}

#[test]
fn a_ray_finds_its_target_at_any_range() {
    let mut play = Play::new(WALLS);
    play.eval(
        "local guard, thief = spawn('guard'), spawn('thief')
        for x = 0, 30 do
            thief.x = x
            local hit = world.raycast(0, 0, 99, 0, 'person', { ignore = guard })
            assert(hit.entity == thief and hit.distance == math.max(x - 5, 0) and hit.nx == -1)
            assert(x == 0 or world.raycast(0, 0, x, 0, 'person').entity == thief)
        end",
    );
}

#[test]
fn seek_goes_to_a_point_in_its_field() {
    for point in ["{ x = 30, y = 40 }", "{ 30, 40 }", "vector.create(30, 40, 0)"] {
        let mut play = Play::new("entity('unit', { model = { goal = none }, steer = { seek = 'goal', speed = 60 } })");
        play.eval(&format!("spawn('unit', {{ goal = {point} }})"));
        assert_eq!(
            play.ticks(60).eval("local e = world.first('unit') return math.round(e.x), math.round(e.y)"),
            "30 40"
        );
    }
    for wrong in ["{ x = 30 }", "{ x = 0 / 0, y = 0 }", "'home'", "3"] {
        let error = error_of(&format!(
            "entity('unit', {{ model = {{ goal = {wrong} }}, steer = {{ seek = 'goal', speed = 60 }} }})
            entity('game', {{ init = function() spawn('unit') end }})"
        ));
        assert!(error.message.contains("the field \"goal\" must hold an entity, a point"), "{error}");
    }
}

#[test]
fn queries_meet_each_body_s_own_shape() {
    let mut play = Play::new(
        "entity('ball', { radius = 5 }) entity('rock', { size = { 'w', 4 }, model = { w = 4 } })
        tile('ramp', { solid = true, slope = { 0, 1 } })",
    );
    play.eval("spawn('ball') for i = 1, 100 do spawn('rock', { y = 10 * i }) end");
    assert_eq!(play.eval("#world.within('ball', 4, 4, 9, 9), #world.within('ball', 3, 3, 9, 9)"), "0 1");
    assert_eq!(play.eval("local hit = world.raycast(-9, 3, 9, 3, 'ball') return hit.x, hit.nx"), "-4 -0.8");
    play.eval(
        "for round = 1, 300 do
            local rock = world.all('rock')[round % 100 + 1]
            rock.w = 4 + round * 2
            assert(world.within('rock', round + 1, rock.y, 0, 0)[1] == rock)
            assert(world.raycast(999, rock.y, 0, rock.y, 'rock').x == round + 2)
        end",
    );
    play.eval("map.load({ rows = { ' /' }, legend = { ['/'] = 'ramp' } })");
    assert_eq!(play.eval("math.round(world.raycast(0, 2, 99, 2).x), world.raycast(0, 4, 11, 4)"), "14 nil");
}

#[test]
fn blocked_says_whether_a_move_would_be_stopped() {
    let mut play = Play::new(&format!("{WALLS} collide('guard', 'thief', {{ response = 'block' }}) guard = nil"));
    play.eval("lay({ '    #', '    #' }) guard = spawn('guard', { x = 16, y = 8 }) spawn('thief', { x = 16, y = 30 })");
    for (travel, expected) in [
        ("10, 0", false),
        ("10.1, 0", true),
        ("1e6, 0", true),
        ("0, 11", false),
        ("0, 12", true),
        ("-99, 0", false),
        ("0, 0", false),
    ] {
        assert_eq!(play.eval(&format!("guard:blocked({travel})")), expected.to_string(), "{travel}");
    }
    assert_eq!(
        play.eval("guard.x, world.first('thief'):blocked(0, -20), spawn('mark'):blocked(99, 4)"),
        "16 false false"
    );
}

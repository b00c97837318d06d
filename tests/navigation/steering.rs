use snout_sim::DVec2;

use super::*;

const BEND: &str = "lay({ '       ', '#####  ', '       ', '#######', '       ' })";

/// The kind `unit` has these keys, and `order` sends one on its way. It ends up `there` or `lost`.
fn script(keys: &str, steer: &str) -> String {
    format!(
        "{TILES} e = nil
        entity('unit', {{ {keys}, initial = 'walk', model = {{ goal = none, pace = 60, w = 6, h = 6 }}, states = {{
            walk = {{ steer = {{ to = 'goal', speed = 'pace', {steer} }},
                on = {{ {{ arrived = true, go = 'there' }}, {{ arrived = false, go = 'lost' }} }} }},
            there = {{}}, lost = {{}},
        }} }})
        entity('post', {{ size = {{ 6, 6 }} }})
        function point(col, row) local x, y = map.center(col, row) return {{ x = x, y = y }} end
        function order(col, row, goal)
            e = spawn('unit', point(col, row))
            e.goal = goal
            return e
        end\n"
    )
}

const BOX: &str = "size = { 'w', 'h' }";
const GRID: &str = "size = { 6, 6 }, move = 'grid'";
const PLACE: &str = "e.state, math.round(e.x * 10) / 10, math.round(e.y * 10) / 10";

fn units(keys: &str) -> Play {
    Play::new(&script(keys, ""))
}

#[test]
fn every_sort_of_body_goes_round_a_wall_and_stays_where_it_arrives() {
    for keys in [BOX, GRID, "size = { 8, 8 }", "radius = 3.5", "tags = {}"] {
        let mut play = units(keys);
        play.eval(&format!("{BEND} order(0, 0, point(0, 2))"));
        assert_eq!(play.ticks(70).eval("e.state"), "walk", "{keys}");
        assert_eq!(play.ticks(60).eval(PLACE), "there 4 20", "{keys}");
    }
}

#[test]
fn in_the_open_it_goes_straight_at_its_speed_in_the_world_s_time() {
    for level in ["", "map.load({ size = { 20, 20 } })"] {
        let mut play = units(BOX);
        play.eval(&format!("{level} order(0, 0, {{ x = 34, y = 44 }})"));
        assert_eq!(play.ticks(25).eval(PLACE), "walk 19 24");
        play.eval("world.speed(0.5)");
        assert_eq!(play.ticks(10).eval(PLACE), "walk 22 28");
        play.eval("world.speed(16)");
        assert_eq!(play.ticks(3).eval(PLACE), "there 34 44");
    }
}

#[test]
fn a_grid_mover_loses_no_distance_at_corners() {
    let mut play = units(GRID);
    play.eval(&format!("{BEND} order(0, 0, point(0, 2)).pace = 180"));
    assert_eq!(play.ticks(31).eval(PLACE), "walk 7 20");
    assert_eq!(play.ticks(2).eval(PLACE), "there 4 20");
}

#[test]
fn there_is_no_way_to_a_walled_off_goal_into_a_wall_or_to_the_despawned() {
    for keys in [BOX, GRID] {
        for goal in ["point(0, 4)", "point(0, 1)", "gone"] {
            let mut play = units(keys);
            play.eval(&format!("{BEND} local gone = spawn('post') gone:despawn() order(0, 0, {goal})"));
            assert_eq!(play.ticks(3).eval(PLACE), "lost 4 4", "{keys} {goal}");
        }
        let mut play = units(keys);
        play.eval(&format!("{BEND} order(0, 0, nil)"));
        assert_eq!(play.ticks(3).eval(PLACE), "walk 4 4");
    }
}

#[test]
fn the_way_follows_the_map_and_the_pair_rules() {
    let mut play = Play::new(
        &(script(BOX, "")
            + "collide('unit', 'door', { response = 'pass' }) collide('unit', 'mud', { response = 'block' })"),
    );
    play.eval("lay({ '    ', '~+# ', '    ' }) order(0, 0, point(0, 2))");
    assert_eq!(play.ticks(34).eval(PLACE), "there 4 20");
    play.eval("order(0, 0, point(0, 2))");
    play.ticks(2).eval("map.set(1, 1, 'wall')");
    assert_eq!(play.ticks(70).eval(PLACE), "there 4 20");
    play.eval("order(0, 0, point(0, 2))");
    play.ticks(2).eval("map.set(3, 1, 'wall')");
    assert_eq!(play.ticks(1).eval("e.state, e.vx"), "lost 0");
    play.eval("lay({ '    ', ' ###', '    ' }) order(1, 0, point(0, 2))");
    assert_eq!(play.ticks(30).eval(PLACE), "there 4 20");
}

#[test]
fn by_a_wall_it_goes_as_near_as_it_fits() {
    let mut play = units(BOX);
    play.eval(&format!("{BEND} order(0, 0, {{ x = 10, y = 23 }})"));
    assert_eq!(play.ticks(120).eval(PLACE), "there 10 21");
}

#[test]
fn within_stops_it_short_but_not_behind_a_wall() {
    for keys in [BOX, GRID] {
        let mut play = Play::new(&script(keys, "within = 20"));
        play.eval(&format!("{BEND} order(0, 0, point(0, 2))"));
        assert_eq!(play.ticks(120).eval("e.state, e.y > 16, e.x > 19 and e.x <= 24"), "there true true");
        play.eval("order(0, 0, point(3, 1))");
        assert_eq!(play.ticks(3).eval("e.state"), "lost");
        play.eval("order(3, 0, point(3, 1))");
        assert_eq!(play.ticks(3).eval("e.state"), "there");
    }
}

#[test]
fn it_catches_a_goal_that_moves_and_stops_at_one_that_blocks_it() {
    let mut play = units(BOX);
    play.eval("order(0, 0, spawn('post', { x = 30, y = 4, vx = 30 }))");
    assert_eq!(play.ticks(60).eval("e.state"), "there");
    for (keys, place) in [(BOX, "there 10 20"), (GRID, "there 12 20")] {
        let mut play = Play::new(&(script(keys, "") + "collide('unit', 'post', { response = 'block' })"));
        play.eval("lay({ '    ', '### ', '    ', '####' }) order(0, 0, spawn('post', point(0, 2)))");
        assert_eq!(play.ticks(90).eval("e.state, math.round(e.x), math.round(e.y / 4) * 4"), place);
    }
}

#[test]
fn a_crowd_that_pushes_itself_apart_all_arrives_at_one_point() {
    let mut play = Play::new(&(script(BOX, "") + "collide('unit', 'unit', { response = 'separate' })"));
    play.eval("map.load({ size = { 30, 30 } }) for row = 0, 20 do map.set(10, row, 'wall') end");
    play.eval("for i = 0, 29 do order(i % 5, i // 5, point(20, 10)) end");
    assert_eq!(play.ticks(700).eval("world.count('unit:there')"), "30");
}

#[test]
fn a_pile_that_pushes_itself_apart_takes_no_quadratic_time_to_set_out() {
    let mut play = Play::new(&(script(BOX, "") + "collide('unit', 'unit', { response = 'separate' })"));
    play.eval("for _ = 1, 20000 do order(0, 0, point(900, 0)) end");
    assert_eq!(play.ticks(2).eval("world.count('unit:walk'), e.vx > 59"), "20000 true");
}

#[test]
fn one_that_falls_walks_to_the_goal_s_x() {
    let mut play = units(BOX);
    play.eval("lay({ '     # ', '#######' }) order(0, 0, point(3, -5)).gravity = 500");
    assert_eq!(play.ticks(40).eval(PLACE), "there 28 5");
    play.eval("e.goal = point(6, 0) e:go('walk')");
    assert_eq!(play.ticks(40).eval("e.state, math.round(e.x)"), "lost 37");
}

#[test]
fn a_body_of_any_size_arrives_exactly_if_it_can_slide_there() {
    let (mut arrived, mut lost) = (0.0, 0.0);
    let mut play = units(BOX);
    for round in 0..30 {
        // The model floods positions half a tile apart, among which are those of any body that just fits a gap.
        play.eval(&format!(
            "local random, wrap = math.random, {round} % 3 == 0
            local w, h = random(1, 24), random(1, 17)
            scatter(20, 14, wrap, 9 / (w + 8) / (h + 8) * 4, {{ 'wall' }})
            local function fits(x, y)
                if not wrap and (x < w / 2 or y < h / 2 or x > 160 - w / 2 or y > 112 - h / 2) then return false end
                for col = (x - w / 2) // 8, math.ceil((x + w / 2) / 8) - 1 do
                    for row = (y - h / 2) // 8, math.ceil((y + h / 2) / 8) - 1 do
                        if map.solid(col, row) then return false end
                    end
                end
                return true
            end
            local function spot()
                local x, y = random(0, 39) * 4, random(0, 27) * 4
                if fits(x, y) then return x, y else return spot() end
            end
            local x, y = spot()
            local reached, queue = {{ [x + y * 160] = true }}, {{ x + y * 160 }}
            for _, at in queue do for _, step in {{ {{ 4, 0 }}, {{ -4, 0 }}, {{ 0, 4 }}, {{ 0, -4 }} }} do
                local x, y = at % 160 + step[1], at // 160 + step[2]
                local key = x % 160 + y % 112 * 160
                if not reached[key] and fits(x, y) then reached[key] = true table.insert(queue, key) end
            end end
            e = {{}}
            for _ = 1, 12 do
                local from_x, from_y = spot()
                local fields = {{ x = from_x, y = from_y, w = w, h = h, pace = random(150, 900), goal = {{ x = x, y = y }} }}
                e[spawn('unit', fields)] = if reached[from_x + from_y * 160] then 'there' else 'lost'
            end"
        ));
        play.ticks(200).eval(&format!(
            "for unit, state in e do assert(unit.state == state, `round {round}: {{unit.w}} by {{unit.h}} is {{unit.state}} at {{unit.x}}, {{unit.y}}`) end"
        ));
        arrived += play.number("world.count('unit:there')");
        lost += play.number("world.count('unit:lost')");
    }
    assert!(arrived > 200.0 && lost > 5.0, "{arrived} {lost}");
}

const ARMY: &str = "scatter(64, 64, false, 0.2, { 'wall' })
    local function cell()
        local col, row = math.random(0, 63), math.random(0, 63)
        if map.path(32, 32, col, row) then return col, row else return cell() end
    end
    for col = 28, 36 do map.set(col, 32, nil) end
    local goals = {}
    for i = 1, 50 do goals[i] = point(cell()) end
    for i = 1, COUNT do local col, row = cell() order(col, row, goals[i % 50 + 1]).pace = 150 end";

#[test]
fn a_thousand_units_with_fifty_goals_all_arrive_and_share_the_work() {
    for keys in [BOX, GRID] {
        let mut play = units(keys);
        play.eval(&ARMY.replace("COUNT", "1000"));
        assert_eq!(play.ticks(480).eval("world.count('unit:there')"), "1000");
        play.eval(
            "for _, e in world.all('unit') do assert(math.abs(e.x - e.goal.x) + math.abs(e.y - e.goal.y) < 0.02) end",
        );
        let searched = play.game.world().stats.fast_paths.route_nodes;
        assert!((10_000..50 * 64 * 64 * 2).contains(&searched), "{searched}");
    }
}

#[test]
fn a_rewind_a_reload_or_a_restored_save_takes_the_same_way() {
    const PLACES: &str = "local s = '' for _, e in world.all('unit') do s ..= `{e.state} {e.x} {e.y} ` end return s";
    for keys in [BOX, GRID] {
        let mut play = units(keys);
        play.eval(&ARMY.replace("COUNT", "150"));
        let snapshot = play.ticks(37).game.snapshot().unwrap();
        let expected = play.ticks(60).eval(PLACES);
        for change in [
            "",
            "reload",
            "local data = world.store('unit') for _, e in world.all('unit') do e:despawn() end world.restore(data)",
        ] {
            play.game.restore(&snapshot).unwrap();
            if change == "reload" {
                _ = play.game.reload().unwrap()
            } else {
                _ = play.eval(change)
            }
            assert_eq!(play.ticks(60).eval(PLACES), expected, "{keys} {change}");
        }
    }
}

#[test]
fn the_route_for_the_overlay_leads_round_the_wall_to_the_goal() {
    for keys in [BOX, GRID] {
        let mut play = units(keys);
        play.eval(&format!("{BEND} order(0, 0, point(0, 2))"));
        let world = play.ticks(2).game.world();
        let route = world.route(snout_sim::entities::Row::new(world.defs.kind("unit").unwrap(), 0));
        assert!(route.contains(&DVec2::new(44.0, 4.0)) && route.last() == Some(&DVec2::new(4.0, 20.0)), "{route:?}");
    }
}

#[test]
fn wrong_steering_is_refused_at_its_line() {
    for (keys, expected) in [
        ("steer = { to = 'gaol', speed = 1 }", "did you mean \"goal\""),
        ("steer = { to = 'goal', speed = 1, reverse = false }", "can't go with reverse"),
        ("steer = { seek = 'goal', speed = 1, within = 3 }", "goes only with \"to\""),
        ("on = { { arrived = false, run = print } }", "needs steering to a goal"),
        ("steer = { to = 'goal', speed = 1 }, on = { { arrived = 1, run = print } }", "true or false"),
        ("steer = { to = 'goal', speed = 1 }, size = { 600, 1 }", "at most 64 tiles across"),
    ] {
        let error = error_of(&format!(
            "entity('game', {{ init = function() map.load({{ size = {{ 4, 4 }} }}) spawn('unit') end }})
            entity('unit', {{ model = {{ goal = {{ x = 0, y = 0 }} }}, {keys} }})"
        ));
        assert!(error.message.contains(expected) && error.place.as_ref().unwrap().line == 2, "{error}");
    }
}

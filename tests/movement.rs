//! Swept movement and the responses, against brute force and in the cases that engines get wrong.

mod common;

use std::collections::BTreeSet;

use common::Play;
use fastrand::Rng;
use snout_sim::DVec2;

const SKIN: f64 = 1.0 / 256.0;

fn point(rng: &mut Rng, size: f64) -> DVec2 {
    DVec2::new(rng.f64(), rng.f64()) * size
}

fn position(play: &mut Play, entity: &str) -> DVec2 {
    DVec2::new(play.number(&format!("{entity}.x")), play.number(&format!("{entity}.y")))
}

/// Moves in tiny steps, and gives up an axis at the first step that would put it in a wall.
fn creep(walls: &[DVec2], reach: DVec2, mut at: DVec2, travel: DVec2) -> DVec2 {
    const STEPS: usize = 4000;
    let mut step = travel / STEPS as f64;
    let near: Vec<_> = walls.iter().filter(|wall| (**wall - at).abs().cmplt(travel.abs() + reach).all()).collect();
    for axis in (0..2 * STEPS).map(|index| index % 2) {
        at[axis] += step[axis];
        if near.iter().any(|wall| (**wall - at).abs().cmplt(reach).all()) {
            at[axis] -= std::mem::take(&mut step[axis]);
        }
    }
    at
}

#[test]
fn sweeping_equals_creeping_among_tiles_and_among_entities() {
    let mut rng = Rng::with_seed(1);
    let mut stopped = 0;
    for round in 0..24 {
        let cells: Vec<bool> = (0..144).map(|_| rng.f64() < 0.15).collect();
        let walls: Vec<DVec2> = (0..144)
            .filter(|cell| cells[*cell])
            .map(|cell| DVec2::new((cell % 12) as f64, (cell / 12) as f64) * 8.0 + 4.0)
            .collect();
        let row =
            |row: &[bool]| format!("{:?}", row.iter().map(|wall| if *wall { '#' } else { ' ' }).collect::<String>());
        let (rows, size) = (cells.chunks(12).map(row).collect::<Vec<_>>().join(","), point(&mut rng, 11.0) + 0.5);
        let wall = if round % 2 == 0 {
            "tile('wall', { solid = true })"
        } else {
            "entity('wall', { size = { 8, 8 } }) collide('e', 'wall', { response = 'block' })"
        };
        let mut play = Play::new(&format!(
            "{wall} entity('e', {{ size = {{ {}, {} }} }}) e = nil
            entity('game', {{ init = function() map.load({{ rows = {{ {rows} }}, legend = {{ ['#'] = 'wall' }} }}) e = spawn('e') end }})",
            size.x, size.y
        ));
        let reach = size / 2.0 + 4.0;
        for _ in 0..25 {
            let (from, speed) = (point(&mut rng, 120.0) - 12.0, [3.0, 30.0, 200.0][rng.usize(..3)]);
            let travel = (point(&mut rng, 2.0) - 1.0) * speed;
            if walls.iter().any(|wall| (*wall - from).abs().cmplt(reach).all()) {
                continue;
            }
            play.eval(&format!(
                "e.x, e.y, e.vx, e.vy = {}, {}, {}, {}",
                from.x,
                from.y,
                travel.x * 60.0,
                travel.y * 60.0
            ));
            let (actual, expected) = (position(play.ticks(1), "e"), creep(&walls, reach, from, travel));
            assert!(
                actual.abs_diff_eq(expected, 0.06),
                "round {round}: {from} by {travel} ends at {actual}, not {expected}"
            );
            assert!(walls.iter().all(|wall| !(*wall - actual).abs().cmplt(reach - SKIN).all()));
            stopped += usize::from(!actual.abs_diff_eq(from + travel, 1e-6));
        }
    }
    assert!(stopped > 80, "only {stopped} met a wall");
}

/// The deepest that two moving boxes overlap in a tick, by trying many times.
fn deepest(offset: DVec2, travel: DVec2, reach: DVec2, wrap: Option<f64>) -> f64 {
    let nearest = |offset: DVec2| wrap.map_or(offset, |side| offset - (offset / side).round() * side);
    let depths = (0..=400).map(|step| (reach - nearest(offset + travel * f64::from(step) / 400.0).abs()).min_element());
    depths.fold(f64::MIN, f64::max)
}

#[test]
fn contacts_equal_brute_force_for_any_sizes_and_speeds() {
    const SIDES: [f64; 4] = [0.5, 4.0, 9.0, 70.0];
    let mut rng = Rng::with_seed(2);
    let mut found = 0;
    for round in 0..12 {
        let wrap = (round % 2 == 1).then_some(320.0);
        let mut play = Play::new(
            "for kind, side in { 0.5, 4, 9, 70 } do entity(`k{kind - 1}`, { size = { side, side }, model = { n = 0 } }) end
            collide('*', '*', function(a, b) print(a.n, b.n) end)
            collide('k1', 'k1', { response = 'pass' })",
        );
        play.eval(&format!("map.load({{ size = {{ 40, 40 }}, wrap = {} }})", wrap.is_some()));
        let body = |_| {
            let (kind, speed) =
                ([0, 0, 1, 1, 1, 1, 1, 2, 2, 3][rng.usize(..10)], [0.0, 2.0, 2.0, 90.0][rng.usize(..4)]);
            (kind, point(&mut rng, 320.0), (point(&mut rng, 2.0) - 1.0) * speed)
        };
        let bodies: Vec<(usize, DVec2, DVec2)> = (0..[8, 110][round / 2 % 2]).map(body).collect();
        for (n, (kind, at, travel)) in bodies.iter().enumerate() {
            let [vx, vy] = (travel * 60.0).to_array();
            play.eval(&format!("spawn('k{kind}', {{ n = {n}, x = {}, y = {}, vx = {vx}, vy = {vy} }})", at.x, at.y));
        }
        let printed = play.ticks(1).printed();
        let contacts: BTreeSet<&String> = printed.iter().collect();
        assert_eq!(contacts.len(), printed.len(), "a pair was reported twice");
        for (i, a) in bodies.iter().enumerate() {
            for (j, b) in bodies.iter().enumerate().skip(i + 1) {
                let reach = DVec2::splat((SIDES[a.0] + SIDES[b.0]) / 2.0);
                let depth = if (a.0, b.0) == (1, 1) { -1.0 } else { deepest(a.1 - b.1, a.2 - b.2, reach, wrap) };
                // Between two tries the depth can change by up to 0.45, so a graze may go either way.
                if !(-0.25..=SKIN).contains(&depth) {
                    assert_eq!(contacts.contains(&format!("{i} {j}")), depth > 0.0, "round {round}: {a:?} and {b:?}");
                }
            }
        }
        found += contacts.len();
    }
    assert!(found > 500);
}

/// A crowd that few search for is sifted while it moves, and its grid is kept while it doesn't.
#[test]
fn a_few_seekers_miss_none_of_a_crowd() {
    let mut play = Play::new(
        "entity('crowd', { size = { 5, 3 } }) entity('seeker', { size = { 2, 6 } })
        local function overlap(a, b) return math.abs(a.x - b.x) < 3.49 and math.abs(a.y - b.y) < 4.49 end
        local met = {}
        local function meet(seeker, other) met[`{seeker} {other}`] = world.tick() end
        collide('seeker', 'crowd', { enter = meet, stay = meet })
        local function place(e, speed)
            e.x, e.y = math.random() * 300 - 150, math.random() * 300 - 150
            e.vx, e.vy = (math.random() - 0.5) * speed, (math.random() - 0.5) * speed
        end
        overlaps = 0
        entity('game', { update = function()
            for _, seeker in world.all('seeker') do for _, other in world.near('crowd', seeker.x, seeker.y, 9) do
                if overlap(seeker, other) then
                    assert(met[`{seeker} {other}`] == world.tick() - 1, `{seeker} missed {other}`)
                    overlaps += 1
                end
            end end
            local phase = world.tick() % 10
            if world.tick() == 1 then
                for i = 1, 1560 do place(spawn(i <= 60 and 'seeker' or 'crowd'), 400) end
            elseif phase == 0 or phase == 4 then
                for _, e in world.all('crowd') do place(e, phase == 0 and 900 or 0) end
                for _, e in world.all('seeker') do place(e, 400) end
            elseif phase == 7 then
                world.first('crowd'):despawn()
                place(world.first('crowd'), 0)
            end
        end })",
    );
    assert!(play.ticks(40).number("overlaps") > 1000.0);
}

#[test]
fn a_bullet_at_a_million_pixels_a_second_stops_at_a_thin_wall_and_hits_only_the_first_target() {
    let mut rng = Rng::with_seed(3);
    for wall in ["map.set(3000, 0, 'wall')", "spawn('pane', { x = 3000.05, y = 0.5 })"] {
        let mut play = Play::new(&format!(
            "tile('wall', {{ solid = true }}) entity('pane', {{ size = {{ 0.1, 1 }} }})
            entity('bullet', {{ size = {{ 0.5, 0.5 }} }}) entity('target', {{ size = {{ 1, 1 }} }})
            collide('bullet', 'pane', {{ response = 'block' }})
            collide('bullet', 'target', function(bullet, target) print(target.x) bullet:despawn() end)
            function reset() map.load({{ size = {{ 4000, 1 }}, tile_size = 1 }}) {wall} end"
        ));
        for count in (0..6).cycle().take(24) {
            let targets: Vec<u32> = (0..count).map(|_| rng.u32(10..6000)).collect();
            let spawns: String = targets.iter().map(|x| format!("spawn('target', {{ x = {x}, y = 0.5 }}) ")).collect();
            play.eval(&format!("reset() {spawns} spawn('bullet', {{ y = 0.5, vx = 1e6 }})"));
            let first = targets.iter().filter(|x| **x <= 3000).min();
            assert_eq!(play.ticks(2).printed(), Vec::from_iter(first.map(u32::to_string)), "{targets:?}");
            if first.is_none() {
                assert_eq!(play.eval("world.first('bullet').x, world.first('bullet').vx"), "2999.75 0");
            }
        }
    }
}

#[test]
fn two_fast_bodies_that_cross_both_get_the_contact() {
    let mut rng = Rng::with_seed(4);
    let mut play = Play::new(
        "entity('a', { size = { 2, 2 } }) entity('b', { size = { 2, 2 } })
        local function hit(self, _, contact) print(self.kind, math.abs(contact.x) <= 1.01 and math.abs(contact.y) <= 1.01) end
        collide('a', 'b', hit) collide('b', 'a', hit)",
    );
    for _ in 0..40 {
        // They reach the origin together, or one a tenth of a tick late.
        let (time, late) = (0.1 + 0.7 * rng.f64(), rng.bool());
        let spawn = |kind: &str, travel: DVec2, time: f64| {
            let ([x, y], [vx, vy]) = ((-travel * time).to_array(), (travel * 60.0).to_array());
            format!("spawn('{kind}', {{ x = {x}, y = {y}, vx = {vx}, vy = {vy} }})")
        };
        let speed = 1000.0 + 9000.0 * rng.f64();
        let (a, b) = (spawn("a", DVec2::X * speed, time), spawn("b", DVec2::Y * speed, time + 0.1 * f64::from(late)));
        play.eval(&format!("map.clear() {a} {b}"));
        assert_eq!(play.ticks(1).printed(), if late { vec![] } else { vec!["a true", "b true"] });
    }
}

#[test]
fn a_box_slides_along_a_hundred_floor_tiles_without_a_snag() {
    let mut rng = Rng::with_seed(5);
    for round in 0..24 {
        let (tile, size) = ([8.0, 10.0, 7.3][round % 3], point(&mut rng, 12.0) + 1.0);
        let (speed, gravity) =
            ([480.0, 2400.0, 300.0 + 900.0 * rng.f64()][rng.usize(..3)], [5.0, 900.0, 1e6][rng.usize(..3)]);
        let floor = if round % 2 == 0 {
            "tile('floor', { solid = true })".to_owned()
        } else {
            format!("entity('floor', {{ size = {{ {tile}, {tile} }} }})")
        };
        let mut play = Play::new(&format!(
            "{floor} entity('box', {{ size = {{ {}, {} }}, update = function(self)
                assert(self.vx == {speed} and (self.on_ground or world.tick() == 1), `snagged at {{self.x}}`)
            end }})
            collide('box', 'floor', {{ response = 'block' }})
            entity('game', {{ init = function()
                map.load({{ rows = {{ ' ', ' ', ' ', string.rep('#', 110) }}, tile_size = {tile}, legend = {{ ['#'] = 'floor' }} }})
                spawn('box', {{ x = {tile}, y = 3 * {tile} - {} / 2, vx = {speed}, gravity = {gravity} }})
            end }})",
            size.x, size.y, size.y
        ));
        let ticks = (100.0 * tile / speed * 60.0).ceil();
        let end = position(play.ticks(ticks as u32), "world.first('box')");
        assert!(
            end.abs_diff_eq(DVec2::new(tile + speed * ticks / 60.0, 3.0 * tile - size.y / 2.0), 1e-6),
            "round {round}: {end}"
        );
    }
}

fn scene(response: &str, spawns: &str) -> Play {
    let mut play = Play::new(&format!(
        "tile('wall', {{ solid = true }}) entity('e', {{ size = {{ 4, 4 }} }}) entity('slab', {{ size = {{ 20, 4 }} }})
        collide('e', 'slab', {{ response = '{response}' }}) e, slab = nil, nil"
    ));
    play.eval(spawns);
    play
}

#[test]
fn a_platform_carries_its_rider_whichever_way_it_goes() {
    for (vx, vy) in [(60, 0), (-600, 0), (0, -120), (0, 300), (90, 90)] {
        let mut play = scene(
            "block",
            &format!("e = spawn('e', {{ y = -4, gravity = 100 }}) slab = spawn('slab', {{ vx = {vx}, vy = {vy} }})"),
        );
        let offset = position(play.ticks(30), "e") - position(&mut play, "slab");
        assert!(offset.abs_diff_eq(DVec2::new(0.0, -4.0), 1e-9), "{offset} at {vx}, {vy}");
        assert_eq!(play.eval("e.on_ground"), "true");
    }
}

#[test]
fn a_blocker_pushes_but_never_into_a_wall() {
    let mut play = scene(
        "block",
        "map.load({ rows = { '     #' }, legend = { ['#'] = 'wall' } })
        e = spawn('e', { x = 20, y = 4 }) slab = spawn('slab', { y = 4, vx = 60 })",
    );
    assert_eq!(play.ticks(12).eval("e.x, slab.x"), "24 12");
    assert_eq!(play.ticks(60).eval("e.x, slab.x"), "38 26");
}

#[test]
fn one_way_stops_only_what_comes_down() {
    let mut play = scene("one_way", "slab = spawn('slab') e = spawn('e', { y = 20, vy = -200, gravity = 400 })");
    assert_eq!(play.ticks(90).eval("e.y, e.on_ground"), "-4 true");
    play.eval("e.x, e.y, e.vx, e.gravity = -20, 0, 600, 0");
    assert_eq!(play.ticks(4).number("e.x"), 20.0);
}

#[test]
fn bounce_turns_the_blocked_axis_round() {
    let mut play = scene("bounce", "slab = spawn('slab') e = spawn('e', { y = -5, vx = 6, vy = 120 })");
    assert_eq!(play.ticks(2).eval("e.vx, e.vy, e.y"), "6 -120 -7");
}

#[test]
fn separate_spreads_a_heap_and_keeps_it_within_walls() {
    let mut play = Play::new(
        "tile('wall', { solid = true }) entity('e', { size = { 4, 4 } }) collide('e', 'e', { response = 'separate' })
        entity('game', { init = function()
            map.load({ size = { 9, 9 } })
            for i = 0, 8 do map.set(i, 0, 'wall') map.set(0, i, 'wall') end
            for _ = 1, 30 do spawn('e', { x = 11, y = 11 }) end
        end })",
    );
    let faults = "local faults = 0
        for _, a in world.all('e') do for _, b in world.all('e') do
            if a.x < 10 or a.y < 10 or a ~= b and math.max(math.abs(a.x - b.x), math.abs(a.y - b.y)) < 3.9 then faults += 1 end
        end end
        return faults";
    assert_eq!(play.number(faults), 870.0);
    assert_eq!(play.ticks(600).number(faults), 0.0);
}

#[test]
fn a_fast_grid_mover_touches_every_cell_round_its_corners() {
    let mut play = Play::new(
        "tile('wall', { solid = true }) tile('dot', {})
        entity('e', { size = { 4, 4 }, move = 'grid', steer = { wander = true, reverse = false, speed = 6 * 8 * 60 } })
        collide('e', 'dot', function(_, tile) print(tile.col, tile.row) end)
        entity('game', { init = function()
            map.load({ rows = { '#####', '#e..#', '###.#', '#...#', '#####' }, legend = { ['#'] = 'wall', ['.'] = 'dot', e = 'e' } })
        end })",
    );
    assert_eq!(play.ticks(1).printed(), ["2 1", "3 1", "3 2", "3 3", "2 3", "1 3"]);
}

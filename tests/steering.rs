//! How entities move by themselves: free and on a grid, by velocity, scent, target, chance and keys.

mod common;

use common::Play;

const RING: &[&str] = &["#######", "#     #", "# ### #", "#     #", "#######"];
const MAZE: &[&str] =
    &["###########", "#   #     #", "# # # ### #", "# #   #   #", "# ##### ###", "#   #     #", "###########"];

/// A map of 8-pixel cells and a mover, the global `e`, in the middle of a cell. The scents are `air`
/// and `way`, which a `bait` emits.
#[track_caller]
fn play(mover: &str, rows: &[&str], [col, row]: [usize; 2]) -> Play {
    let mut play = Play::new(&format!(
        "e, bait = nil, nil
         tile('wall', {{ solid = true }}) scent('air') scent('way', {{ model = 'distance' }})
         entity('bait', {{ emits = {{ air = 1000, way = 1000 }} }})
         entity('mover', {{ size = {{ 6, 6 }}, {mover} }})
         function put(kind, col, row) local x, y = map.center(col, row) return spawn(kind, {{ x = x, y = y }}) end"
    ));
    let rows = rows.join("', '");
    play.eval(&format!("map.load({{ rows = {{ '{rows}' }}, size = {{ 1, 1 }}, legend = {{ ['#'] = 'wall' }} }})"));
    play.eval(&format!("e = put('mover', {col}, {row})"));
    play
}

/// The mover at 4, 4, with nothing in its way.
#[track_caller]
fn in_the_open(mover: &str) -> Play {
    play(mover, &[], [0, 0])
}

#[track_caller]
fn near(play: &mut Play, code: &str, expected: [f64; 2]) {
    let actual: Vec<f64> = play.eval(code).split(' ').map(|number| number.parse().unwrap()).collect();
    let is_near = actual.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() < 1e-6);
    assert!(is_near && actual.len() == 2, "{code} is {actual:?}, not {expected:?}");
}

#[track_caller]
fn at(play: &mut Play, expected: [f64; 2]) {
    near(play, "e.x, e.y", expected);
}

fn open_cells(rows: &[&str]) -> Vec<[usize; 2]> {
    let of_row = |(row, line): (usize, &&str)| line.match_indices(' ').map(|(col, _)| [col, row]).collect::<Vec<_>>();
    rows.iter().enumerate().flat_map(of_row).collect()
}

mod free {
    use super::*;

    #[test]
    fn velocity_is_in_pixels_a_second() {
        at(in_the_open("model = { vx = 30, vy = -90 }").ticks(60), [34.0, -86.0]);
    }

    #[test]
    fn gravity_adds_to_vy_and_drag_fades_velocity() {
        near(in_the_open("model = { vx = 5, gravity = 100 }").ticks(30), "e.vx, e.vy", [5.0, 50.0]);
        let faded = 100.0 * (-2.0f64).exp();
        near(in_the_open("model = { vx = 100, vy = -100, drag = 2 }").ticks(60), "e.vx, e.vy", [faded, -faded]);
    }

    #[test]
    fn on_ground_holds_while_it_rests_on_a_floor() {
        let mut play = play("model = { gravity = 600 }", RING, [1, 1]);
        assert_eq!(play.ticks(1).eval("e.on_ground"), "false");
        play.ticks(30);
        for _ in 0..5 {
            assert_eq!(play.ticks(1).eval("e.on_ground, e.y, e.vy"), "true 29 0");
        }
        play.eval("e.vy = -600");
        assert_eq!(play.ticks(2).eval("e.on_ground, e.y"), "false 11");
    }

    #[test]
    fn through_ignores_tiles() {
        at(play("model = { vx = 60 }", RING, [1, 1]).ticks(60), [45.0, 12.0]);
        at(play("model = { vx = 60 }, move = 'through'", RING, [1, 1]).ticks(60), [72.0, 12.0]);
    }

    #[test]
    fn steer_with_only_a_speed_keeps_the_heading() {
        near(in_the_open("model = { vx = 3, vy = 4 }, steer = { speed = 50 }").ticks(1), "e.vx, e.vy", [30.0, 40.0]);
        at(in_the_open("steer = { speed = 50 }").ticks(5), [4.0, 4.0]);
    }

    #[test]
    fn a_states_steer_replaces_the_kinds_and_velocity_outlasts_steering() {
        let mut play = in_the_open(
            "model = { vx = 1 }, steer = { speed = 60 }, initial = 'walk',
             states = { walk = {}, run = { steer = { speed = 120 } } }",
        );
        play.ticks(10).eval("e:go('run')");
        at(play.ticks(10), [34.0, 4.0]);
        let mut play = in_the_open(
            "model = { vx = 1 }, initial = 'run', states = { coast = {}, run = { steer = { speed = 60 } } }",
        );
        play.ticks(10).eval("e:go('coast')");
        at(play.ticks(10), [24.0, 4.0]);
    }

    #[test]
    fn input_is_no_faster_on_a_diagonal_and_stops_with_the_keys() {
        let mut play = in_the_open("steer = { input = true, speed = 60 }");
        at(play.key("d", true).ticks(10), [14.0, 4.0]);
        let side = 60.0 / 2f64.sqrt();
        near(play.key("up", true).ticks(1), "e.vx, e.vy", [side, -side]);
        near(play.key("up", false).key("d", false).ticks(1), "e.vx, e.vy", [0.0, 0.0]);
    }

    #[test]
    fn input_can_belong_to_one_player() {
        at(in_the_open("steer = { input = 1, speed = 60 }").key("right", true).ticks(10), [14.0, 4.0]);
        at(in_the_open("steer = { input = 2, speed = 60 }").key("right", true).ticks(10), [4.0, 4.0]);
    }

    #[test]
    fn what_falls_is_steered_only_sideways() {
        let mut play = in_the_open("model = { gravity = 60 }, steer = { input = true, speed = 50 }");
        near(play.key("right", true).key("up", true).ticks(30), "e.vx, e.vy", [50.0, 30.0]);
    }

    #[test]
    fn seek_goes_to_the_nearest_match_and_stops_on_it() {
        let mut play = in_the_open("steer = { seek = 'bait', speed = 60 }");
        at(play.ticks(5), [4.0, 4.0]);
        play.eval("spawn('bait', { x = -60, y = 4 }) bait = spawn('bait', { x = 34, y = 44 })");
        at(play.ticks(10), [10.0, 12.0]);
        at(play.ticks(61), [34.0, 44.0]);
        play.eval("bait:despawn()");
        at(play.ticks(200), [-60.0, 4.0]);
    }

    #[test]
    fn seeking_its_own_kind_leaves_itself_out() {
        let mut play = in_the_open("steer = { seek = 'mover', speed = 60 }");
        play.eval("spawn('mover', { x = 104, y = 4 })");
        at(play.ticks(10), [14.0, 4.0]);
    }

    #[test]
    fn seek_takes_a_fields_entity_for_as_long_as_it_lives() {
        let mut play = in_the_open("model = { target = none }, steer = { seek = 'target', speed = 60 }");
        play.ticks(2).eval("spawn('bait', { x = 0, y = 4 }) e.target = spawn('bait', { x = 4, y = 99 })");
        at(play.ticks(10), [4.0, 14.0]);
        play.eval("e.target:despawn()");
        at(play.ticks(10), [4.0, 14.0]);
    }

    #[test]
    fn a_wanderer_keeps_its_speed_and_gets_about() {
        let mut play = in_the_open("steer = { wander = true, speed = 60 }");
        let mut quadrants = std::collections::BTreeSet::new();
        for _ in 0..100 {
            near(play.ticks(20), "math.sqrt(e.vx ^ 2 + e.vy ^ 2), 0", [60.0, 0.0]);
            quadrants.insert(play.eval("e.vx > 0, e.vy > 0"));
        }
        assert_eq!(quadrants.len(), 4);
    }

    #[test]
    fn an_impulse_fades_and_steering_does_not_overwrite_it() {
        let mut play = in_the_open("steer = { input = true, speed = 60 }");
        play.key("right", true).eval("e:impulse(0, 200) e:impulse(0, 100)");
        at(play.ticks(1), [5.0, 9.0]);
        let carried = play.ticks(120).number("e.y - 4");
        assert!((carried - 30.0).abs() < 0.02, "{carried}");
        at(play.ticks(9), [134.0, 4.0 + carried]);
    }

    #[test]
    fn an_impulse_stops_at_a_wall() {
        let mut play = play("", RING, [1, 1]);
        play.eval("e:impulse(5000, 0)");
        at(play.ticks(1), [45.0, 12.0]);
        play.eval("e.x = 12");
        at(play.ticks(5), [12.0, 12.0]);
    }
}

mod grid {
    use super::*;

    #[test]
    fn it_waits_for_a_turn_then_goes_on_to_the_last_centre() {
        let mut play = play("move = 'grid', model = { speed = 60 }", RING, [1, 1]);
        play.ticks(5).eval("e:turn(1, 0)");
        at(play.ticks(3), [15.0, 12.0]);
        assert_eq!(play.eval("e.vx, e.vy"), "60 0");
        at(play.ticks(60), [44.0, 12.0]);
        assert_eq!(play.eval("e.vx, e.vy"), "0 0");
        play.eval("e:turn(0, 1)");
        at(play.ticks(3), [44.0, 15.0]);
    }

    #[test]
    fn a_turn_is_remembered_and_leftover_distance_goes_round_the_corner() {
        for speed in [7.0, 60.0, 100.0, 333.0, 1000.0, 2500.0f64] {
            let mut play = play("move = 'grid'", &["#######", "#     #", "##### #"], [1, 1]);
            play.eval(&format!("e:turn(1, 0, {})", speed.min(60.0)));
            play.ticks(1).eval(&format!("e:turn(0, 1, {speed})"));
            let ticks = (40.0 * 60.0 / speed).ceil();
            let distance = (speed.min(60.0) + speed * ticks) / 60.0;
            at(play.ticks(ticks as u32), [44.0, 12.0 + distance - 32.0]);
        }
    }

    #[test]
    fn reversing_is_immediate() {
        let mut play = play("move = 'grid'", RING, [1, 1]);
        play.eval("e:turn(1, 0, 60)");
        play.ticks(11).eval("e:turn(-1, 0)");
        at(play.ticks(1), [22.0, 12.0]);
    }

    #[test]
    fn a_velocity_is_a_turn_and_zero_stops_it() {
        let mut play = play("move = 'grid'", RING, [1, 1]);
        play.eval("e.vx = 60");
        play.ticks(3).eval("e.vx, e.vy = 0, 0");
        at(play.ticks(3), [15.0, 12.0]);
        play.eval("e.vx = -120");
        at(play.ticks(1), [13.0, 12.0]);
    }

    #[test]
    fn a_key_is_a_turn_and_it_goes_on_when_the_key_is_let_go() {
        let mut play = play("move = 'grid', steer = { input = true, speed = 60 }", RING, [1, 1]);
        at(play.ticks(5), [12.0, 12.0]);
        play.key("right", true).ticks(2).key("right", false).key("down", true).ticks(2).key("down", false);
        at(play.ticks(33), [44.0, 17.0]);
    }

    #[test]
    fn it_joins_the_centre_line_from_wherever_it_is_put() {
        let mut play = play("move = 'grid'", RING, [1, 1]);
        play.eval("e.x, e.y = 13, 10.5 e:turn(1, 0, 60)");
        at(play.ticks(60), [44.0, 12.0]);
    }

    #[test]
    fn an_impulse_throws_it_along_the_grid_and_then_it_goes_on_as_before() {
        let mut play = play("move = 'grid'", RING, [4, 1]);
        play.eval("e:turn(1, 0, 60)");
        play.ticks(1).eval("e:impulse(-120, 10)");
        // The push keeps five sixths of itself each tick, so it outruns the mover for four.
        let thrown: f64 = (0..4).map(|tick| 2.0 * (5.0f64 / 6.0).powi(tick)).sum();
        at(play.ticks(4), [37.0 - thrown, 12.0]);
        at(play.ticks(3), [40.0 - thrown, 12.0]);
    }

    #[test]
    fn an_impulse_leaves_one_that_stood_still_standing() {
        let mut play = play("move = 'grid'", RING, [1, 1]);
        play.eval("e:impulse(100, 0)");
        let x = play.ticks(90).number("e.x");
        assert!((x - 22.0).abs() < 0.02, "{x}");
        at(play.ticks(30), [x, 12.0]);
    }

    #[test]
    fn it_crosses_the_edge_of_a_wrapped_map() {
        let mut play = in_the_open("move = 'grid'");
        play.eval("map.load({ size = { 5, 1 }, wrap = true }) e = put('mover', 0, 0) e:turn(-1, 0, 60)");
        at(play.ticks(10), [34.0, 4.0]);
    }

    #[test]
    fn turns_respect_pair_responses() {
        let mut play = Play::new(
            "tile('door', { solid = true }) tile('lava') entity('crate', { size = { 8, 8 } })
             entity('e', { size = { 6, 6 }, move = 'grid', init = function(e) e:turn(1, 0, 60) end })
             collide('e', 'door', { response = 'pass' }) collide('e', 'lava', { response = 'block' })
             collide('e', 'crate', { response = 'block' })",
        );
        play.eval("map.load({ rows = { 'e d l', 'e c' }, legend = { e = 'e', d = 'door', l = 'lava', c = 'crate' } })");
        assert_eq!(play.ticks(60).eval("world.all('e')[1].x, world.all('e')[2].x"), "28 12");
    }

    #[test]
    fn a_wanderer_visits_every_cell_and_no_wall() {
        for speed in [240, 1000] {
            let mut play = play(
                &format!(
                    "move = 'grid', model = {{ seen = {{}} }}, steer = {{ wander = true, speed = {speed} }},
                     update = function(e)
                         local col, row = map.cell(e.x, e.y)
                         assert(not map.solid(col, row) and (e.x % 8 == 4 or e.y % 8 == 4))
                         e.seen[col + 100 * row] = true
                     end"
                ),
                MAZE,
                [1, 1],
            );
            let seen = play.ticks(3000).number("local n = 0 for _ in e.seen do n += 1 end return n");
            assert_eq!(seen as usize, open_cells(MAZE).len());
        }
    }

    #[test]
    fn without_reverse_it_goes_the_long_way_round_or_turns_in_a_dead_end() {
        let chase = |rows, reverse: bool| {
            let steer = format!("steer = {{ follow = 'way', speed = 60, reverse = {reverse} }}");
            let mut play = play(&format!("move = 'grid', model = {{ vx = 60 }}, {steer}"), rows, [2, 1]);
            play.ticks(8).eval("put('bait', 1, 1)");
            play
        };
        at(chase(RING, true).ticks(10), [18.0, 12.0]);
        at(chase(RING, false).ticks(40), [36.0, 28.0]);
        at(chase(&[RING[0], RING[1], RING[0]], false).ticks(20), [40.0, 12.0]);
    }

    #[test]
    fn seek_stops_in_the_targets_cell() {
        let mut play = play("move = 'grid', steer = { seek = 'bait', speed = 60 }", RING, [1, 1]);
        play.eval("put('bait', 5, 2)");
        at(play.ticks(90), [44.0, 20.0]);
    }
}

mod scent {
    use super::*;

    #[test]
    fn follow_reaches_the_source_from_every_cell_of_a_maze() {
        for movement in ["free", "grid"] {
            for steering in [
                "steer = { follow = 'air', speed = 60 }",
                "steer = { follow = 'way', speed = 200 }",
                "update = function(e) e:follow('way', 45) end",
            ] {
                let mut play = play(&format!("move = '{movement}', {steering}"), MAZE, [1, 1]);
                play.eval("bait = put('bait', 9, 5)");
                open_cells(MAZE).iter().for_each(|[col, row]| _ = play.eval(&format!("put('mover', {col}, {row})")));
                let strays = play.ticks(600).eval("world.count('mover') - #world.near('mover', bait.x, bait.y, 0.01)");
                assert_eq!(strays, "0", "{movement}, {steering}");
            }
        }
    }

    #[test]
    fn a_box_of_any_size_that_fits_gets_round_the_corners() {
        for side in [1.0, 4.0, 7.5, 8.0] {
            let mut play =
                play(&format!("size = {{ {side}, {side} }}, steer = {{ follow = 'way', speed = 60 }}"), MAZE, [3, 5]);
            play.eval("put('bait', 9, 5)");
            at(play.ticks(400), [76.0, 44.0]);
        }
    }

    #[test]
    fn a_follower_that_masks_the_scent_still_arrives() {
        for movement in ["free", "grid"] {
            let mover = format!("move = '{movement}', masks = {{ air = 0 }}, steer = {{ follow = 'air', speed = 60 }}");
            let mut play = play(&mover, MAZE, [3, 5]);
            play.eval("put('bait', 9, 5)");
            at(play.ticks(600), [76.0, 44.0]);
        }
    }

    #[test]
    fn flee_heads_downhill() {
        for movement in ["free", "grid"] {
            for steering in ["steer = { flee = 'way', speed = 60 }", "update = function(e) e:flee('air', 60) end"] {
                let mut play = play(&format!("move = '{movement}', {steering}"), &["#          #"], [4, 0]);
                play.eval("put('bait', 5, 0)");
                at(play.ticks(10), [26.0, 4.0]);
            }
        }
    }

    #[test]
    fn a_negative_emitter_repels_a_follower() {
        let mut play = Play::new(
            "scent('air') entity('skunk', { emits = { air = -100 } })
             entity('e', { steer = { follow = 'air', speed = 60 } })",
        );
        play.eval("map.load({ rows = { '    es    ' }, legend = { e = 'e', s = 'skunk' } })");
        assert_eq!(play.ticks(10).eval("world.first('e').x"), "26");
    }

    #[test]
    fn with_no_scent_it_keeps_its_heading_and_on_a_grid_turns_when_blocked() {
        let steering = "model = { vx = 1 }, steer = { follow = 'air', speed = 60 }";
        at(play(steering, RING, [1, 1]).ticks(20), [32.0, 12.0]);
        at(in_the_open(steering).ticks(20), [24.0, 4.0]);
        at(play(&format!("move = 'grid', {steering}"), RING, [1, 1]).ticks(40), [44.0, 20.0]);
    }

    #[test]
    fn a_follower_goes_round_a_tile_that_blocks_only_it() {
        let mut play = Play::new(
            "scent('way', { model = 'distance', diagonal = true }) tile('lava') entity('bait', { emits = { way = 99 } })
             entity('e', { size = { 6, 6 }, move = 'grid', steer = { follow = 'way', speed = 60 },
                 update = function(e) assert(map.get(map.cell(e.x, e.y)) == nil) end })
             collide('e', 'lava', { response = 'block' })",
        );
        play.eval("map.load({ rows = { 'el ', '   ', '  b' }, legend = { e = 'e', l = 'lava', b = 'bait' } })");
        assert_eq!(play.ticks(60).eval("world.first('e').x, world.first('e').y"), "20 20");
    }
}

//! Tweens and particles.

mod common;

use common::Play;

/// A game that can pause, and the global `e`: an entity that prints the tick when it is sent "done".
fn play() -> Play {
    let mut play = Play::new(
        "e = nil
         entity('e', { model = { hp = 10, name = 'pig' }, initial = 'one', states = { one = {}, two = {} },
             on = { { message = 'done', run = function() print(world.tick()) end },
                    { message = 'back', run = function(e) e:tween({ x = 0 }, 0.1, { message = 'done' }) end } } })
         entity('cover', { size = { 40, 40 }, view = { color = '#00f', layer = 2 } })
         entity('game', { initial = 'play', states = { play = {}, menu = { pause = true } } })",
    );
    play.eval("e = spawn('e')");
    play
}

#[track_caller]
fn refuses(play: &mut Play, code: &str, words: &str) {
    let error = play.game.eval(code).expect_err(code);
    assert!(error.message.contains(words), "{code}: {error}");
}

/// The pixels that aren't black, row by row.
fn inked(play: &mut Play) -> Vec<[u32; 2]> {
    play.game.draw();
    let canvas = play.ticks(0).game.canvas();
    let inked = (0..).zip(canvas.pixels()).filter(|(_, pixel)| pixel.channels()[..3] != [0; 3]);
    inked.map(|(index, _)| [index % canvas.size().x, index / canvas.size().x]).collect()
}

mod tweens {
    use super::*;

    #[test]
    fn it_moves_fields_and_the_view_together_and_ends_exactly() {
        let mut play = play();
        play.eval(
            "e:tween({ x = 0.1, hp = 2, view = { alpha = 0, scale = 3, rotation = -2 } }, 4 / 60, { ease = 'linear' })",
        );
        let numbers = "e.x, e.hp, e.view.alpha, e.view.scale, e.view.rotation";
        assert_eq!(play.eval(numbers), "0 10 1 1 0");
        assert_eq!(play.ticks(1).eval(numbers), "0.025 8 0.75 1.5 -0.5");
        assert_eq!(play.ticks(3).eval(numbers), "0.1 2 0 3 -2");
        play.eval("e.hp = 7");
        assert_eq!(play.ticks(3).eval("e.hp"), "7");
    }

    #[test]
    fn each_ease_follows_its_curve() {
        use std::f64::consts::PI;
        let bounce = |t: f64| {
            let arcs = [(1.0, 0.0, 0.0), (2.0, 1.5, 0.75), (2.5, 2.25, 0.9375), (2.75, 2.625, 0.984375)];
            let (_, middle, height) = arcs.into_iter().find(|(end, ..)| t * 2.75 <= *end).unwrap();
            (t * 2.75 - middle).powi(2) + height
        };
        // Penner's curves. The last two are shaped differently when they ease at both ends.
        let curves: [(&str, &dyn Fn(f64) -> f64); 7] = [
            ("quad", &|t| t * t),
            ("cubic", &|t| t * t * t),
            ("sine", &|t| 1.0 - (t * PI / 2.0).cos()),
            ("expo", &|t| (10.0 * t - 10.0).exp2()),
            ("bounce", &|t| 1.0 - bounce(1.0 - t)),
            ("back", &|t| t * t * (2.70158 * t - 1.70158)),
            ("elastic", &|t| -(10.0 * t - 10.0).exp2() * ((10.0 * t - 10.75) * PI / 1.5).sin()),
        ];
        let mut play = play();
        let mut check = |options: String, curve: &dyn Fn(f64) -> f64| {
            play.eval(&format!("e.x = 0 e:tween({{ x = 1 }}, 9 / 60, {options})"));
            for tick in 1..9 {
                let (actual, expected) = (play.ticks(1).number("e.x"), curve(f64::from(tick) / 9.0));
                assert!((actual - expected).abs() < 1e-4, "{options}, tick {tick}: {actual}, not {expected}");
            }
        };
        check("nil".into(), &|t| t * (2.0 - t));
        for (index, (name, curve)) in curves.into_iter().enumerate() {
            check(format!("{{ ease = 'in_{name}' }}"), curve);
            check(format!("{{ ease = 'out_{name}' }}"), &|t| 1.0 - curve(1.0 - t));
            if index < 5 {
                let both = |t: f64| if t < 0.5 { curve(2.0 * t) / 2.0 } else { 1.0 - curve(2.0 - 2.0 * t) / 2.0 };
                check(format!("{{ ease = 'in_out_{name}' }}"), &both);
            }
        }
    }

    #[test]
    fn the_message_comes_once_at_the_end_and_can_start_another() {
        let mut play = play();
        play.eval("e:tween({ x = 5, y = 5 }, 0.1, { message = 'back' })");
        assert_eq!(play.ticks(30).printed(), ["12"]);
        assert_eq!(play.eval("e.x, e.y"), "0 5");
    }

    #[test]
    fn a_new_tween_takes_over_only_its_own_numbers() {
        let mut play = play();
        play.eval("e:tween({ x = 8, y = 8 }, 8 / 60, { ease = 'linear' })");
        play.ticks(2).eval("e:tween({ x = 0 }, 4 / 60, { ease = 'linear' })");
        assert_eq!(play.ticks(2).eval("e.x, e.y"), "1 4");
        assert_eq!(play.ticks(9).eval("e.x, e.y"), "0 8");
    }

    #[test]
    fn the_message_is_lost_only_when_all_of_its_numbers_are_taken_over() {
        for (taken, printed) in [("x = 0", &["6"][..]), ("y = 0", &["6"]), ("x = 0, y = 0", &[])] {
            let mut play = play();
            play.eval("e:tween({ x = 8, y = 8 }, 0.1, { message = 'done' })");
            play.ticks(2).eval(&format!("e:tween({{ {taken} }}, 1)"));
            assert_eq!(play.ticks(9).printed(), printed, "{taken}");
        }
    }

    #[test]
    fn it_outlasts_a_state_waits_out_a_pause_and_ends_with_its_entity() {
        let mut play = play();
        play.eval("e:tween({ x = 8 }, 8 / 60, { ease = 'linear', message = 'done' }) e:go('two')");
        play.ticks(2).eval("game:push('menu')");
        play.ticks(20).eval("game:pop()");
        assert_eq!(play.ticks(2).eval("e.x"), "4");
        play.eval("e:despawn()");
        play.ticks(1).eval("e = spawn('e')");
        assert_eq!(play.ticks(9).eval("e.x"), "0");
        assert!(play.printed().is_empty());
    }

    #[test]
    fn it_follows_its_field_through_a_reload() {
        let mut play = play();
        play.eval("e:tween({ hp = 2 }, 8 / 60, { ease = 'linear' })");
        play.ticks(2).folder.edit("scripts/main.lua", "hp = 10", "armor = 1, hp = 10");
        play.game.reload().unwrap();
        assert_eq!(play.ticks(2).eval("e.armor, e.hp"), "1 6");
    }

    #[test]
    fn a_wrong_tween_starts_nothing() {
        let mut play = play();
        refuses(&mut play, "e:tween({ hp = 1, darg = 1 }, 1)", r#"did you mean "drag"?"#);
        refuses(&mut play, "e:tween({ hp = 1, view = { alhpa = 1 } }, 1)", r#"did you mean "alpha"?"#);
        refuses(&mut play, "e:tween({ hp = 1 }, 1, { ease = 'out_qaud' })", r#"did you mean "out_quad"?"#);
        refuses(&mut play, "e:tween({ hp = 1, name = 1 }, 1)", "finite number");
        refuses(&mut play, "e:tween({ hp = 0 / 0 }, 1)", "finite number");
        refuses(&mut play, "e:tween({ hp = 1 }, -1)", "0 or more");
        refuses(&mut play, "e:tween({}, 1)", "goals");
        assert_eq!(play.ticks(9).eval("e.hp"), "10");
    }
}

mod particles {
    use super::*;

    /// One particle that starts in the middle of pixel 100, 50, and lives for a second unless told.
    fn one(options: &str) -> Play {
        let mut play = play();
        play.eval(&format!("world.particles(100.5, 50.5, {{ count = 1, life = 1, speed = 0, {options} }})"));
        play
    }

    #[test]
    fn a_particle_flies_falls_and_slows() {
        assert_eq!(inked(one("speed = 60, angle = 0").ticks(30)), [[130, 50]]);
        assert_eq!(inked(one("speed = 60, angle = math.pi / 2").ticks(30)), [[100, 80]]);
        assert_eq!(inked(one("gravity = 80").ticks(30)), [[100, 60]]);
        // 200 * (1 - exp(-2)) / 4 is 43.2, and 400 * (0.5 - (1 - exp(-2)) / 4) / 4 is 28.4.
        assert_eq!(inked(one("speed = 200, angle = 0, drag = 4, gravity = 400").ticks(30)), [[143, 78]]);
    }

    #[test]
    fn it_goes_through_its_colours_and_sizes_and_then_is_gone() {
        let mut play = one("colors = { '#f00', '#0f0' }, size = { 5, 1 }");
        assert_eq!((inked(&mut play).len(), play.pixel(100, 50)), (25, "#ff0000".into()));
        assert_eq!((inked(play.ticks(31)).len(), play.pixel(100, 50)), (9, "#00ff00".into()));
        assert_eq!(inked(play.ticks(28)).len(), 1);
        assert_eq!(inked(play.ticks(2)).len(), 0);
    }

    #[test]
    fn a_long_list_of_colours_keeps_both_its_ends() {
        let mut play = one(&format!("colors = {{ '#f00', {} }}", "'#00f', ".repeat(99) + &"'#0f0', ".repeat(100)));
        assert_eq!([play.pixel(100, 50), play.ticks(59).pixel(100, 50)], ["#ff0000", "#00ff00"]);
    }

    #[test]
    fn a_burst_fills_its_ranges() {
        let mut play = one("count = 2000, speed = { 40, 80 }, angle = { 0, math.pi / 2 }");
        let offsets: Vec<_> =
            inked(play.ticks(30)).iter().map(|[x, y]| (f64::from(x - 100), f64::from(y - 50))).collect();
        assert!(offsets.len() > 700 && offsets.iter().all(|(x, y)| (19.0..41.0).contains(&x.hypot(*y))));
        let scattered = inked(&mut one("count = 2000, radius = 10"));
        assert!(
            scattered.len() > 300
                && scattered.iter().all(|[x, y]| x.abs_diff(100).pow(2) + y.abs_diff(50).pow(2) < 121)
        );
    }

    #[test]
    fn they_cover_the_entities_of_their_layer() {
        for (layer, color) in [("", "#ffffff"), ("layer = 2", "#ffffff"), ("layer = 1", "#0000ff")] {
            let mut play = one(layer);
            play.eval("spawn('cover', { x = 100, y = 50 })");
            assert_eq!(play.pixel(100, 50), color, "{layer}");
        }
    }

    #[test]
    fn they_move_with_the_camera_wait_out_a_pause_and_go_with_the_map() {
        let mut play = one("speed = 60, angle = 0");
        play.ticks(5).eval("camera.move(170, 100) game:push('menu')");
        assert_eq!(inked(play.ticks(99)), [[95, 40]]);
        play.eval("map.clear()");
        assert_eq!(inked(&mut play).len(), 0);
    }

    #[test]
    fn they_leave_the_world_as_it_was() {
        let (mut with, mut without) = (one("count = 50, speed = { 1, 9 }"), play());
        assert_eq!(with.ticks(5).game.hash().unwrap(), without.ticks(5).game.hash().unwrap());
        assert_eq!(with.eval("math.random()"), without.eval("math.random()"));
    }

    #[test]
    fn those_past_the_limit_are_left_out_until_there_is_room() {
        let mut play = one("count = 1e12, life = 0.1");
        play.eval("world.particles(0.5, 0.5, { speed = 0 })");
        assert_eq!(inked(&mut play), [[100, 50]]);
        play.ticks(9).eval("world.particles(0.5, 0.5, { speed = 0 })");
        assert_eq!(inked(&mut play), [[0, 0]]);
    }
}

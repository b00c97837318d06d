//! `world.speed` and `world.freeze`.

use super::{Play, play, refuses, said};

fn timed() -> Play {
    play(
        r##"local model = { seconds = 0, beats = 0, polls = 0, presses = 0 }
        local function count(field) return function(self) self[field] += 1 end end
        local function clock(pausable) return { model = model, pausable = pausable,
            update = function(self, dt) self.seconds += dt end,
            on = { { every = 7 / 60, run = count("beats") }, { when = function() return true end, run = count("polls") },
                { pressed = "a", run = stamp("press") }, { after = 1, run = stamp(tostring(pausable)) } } } end
        entity("world", clock(true))
        entity("hud", clock(false))
        entity("game", { init = function() a, b = spawn("world"), spawn("hud") end })"##,
    )
}

#[test]
fn speed_scales_dt_and_timers_for_what_is_pausable() {
    for (speed, beats, second) in [(0.1, 12, 600), (0.5, 60, 120), (3.0, 360, 20), (16.0, 1920, 4)] {
        let mut play = timed();
        play.eval(&format!("world.speed({speed})"));
        play.ticks(840);
        assert_eq!(play.number("world.speed()"), speed);
        assert!((play.number("a.seconds") - 14.0 * speed).abs() < 1e-9);
        assert_eq!(play.eval("a.beats, a.polls, b.beats"), format!("{beats} 840 120"));
        let printed = play.printed();
        assert!(printed.contains(&format!("true@{second}")) && printed.contains(&"false@60".to_owned()), "{printed:?}");
    }
}

#[test]
fn a_speed_of_0_stands_still_and_others_are_refused() {
    let mut play = timed();
    play.eval("world.speed(0) a.vx = 60");
    assert_eq!(play.ticks(10).eval("a.seconds, a.polls, a.x, b.polls"), "0 0 0 10");
    refuses(&mut play, "world.speed(-1)", "from 0 to 16");
    refuses(&mut play, "world.speed(17)", "from 0 to 16");
}

#[test]
fn a_freeze_holds_the_world_and_delays_presses() {
    let mut play = timed();
    play.ticks(1).eval("world.freeze(10 / 60) world.freeze(2 / 60)");
    play.ticks(3).key("z", true).ticks(1).key("z", false).ticks(6);
    assert_eq!((play.eval("a.polls, b.polls"), said(&mut play)), ("1 11".to_owned(), String::new()));
    assert_eq!(said(play.ticks(3)), "press@12, press@12");
    assert_eq!(play.eval("a.polls"), "4");
}

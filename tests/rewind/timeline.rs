//! Pausing, stepping, seeking and playing on.

use snout_sim::ScentId;
use snout_sim::defs::ScentModel;

use crate::common::Play;
use crate::{Live, WALKER};

#[test]
fn pausing_and_slow_motion_hold_ticks_back() {
    let mut live = Live::new(WALKER);
    live.ticks(10).session.pause();
    assert_eq!(live.ticks(10).eval("world.tick()"), "10");
    live.session.set_speed(0.25);
    (0..10).for_each(|_| _ = live.play_on(1));
    assert_eq!(live.eval("world.tick()"), "12");
}

#[test]
fn steps_go_either_way_and_past_the_end_are_new_ticks() {
    let mut live = Live::walked();
    for (step, expected) in [(-41, "59 39"), (1, "60 40"), (-1, "59 39"), (i32::MIN, "0 0"), (102, "102 40")] {
        live.session.step(step);
        assert_eq!(live.ticks(5).eval("world.tick(), game.x"), expected);
    }
    assert_eq!(live.timeline().span(), 0..=102);
}

#[test]
fn replaying_ignores_the_keys_and_pauses_where_the_input_ends() {
    let mut live = Live::walked();
    live.seek(10).key("right", true).replay(20);
    assert!(live.timeline().is_replaying() && live.eval("game.x") == "10");
    assert_eq!(live.ticks(500).eval("world.tick(), game.x, game.presses"), "100 40 1");
    assert!(live.timeline().is_paused());
}

#[test]
fn playing_on_live_replaces_the_future() {
    let mut live = Live::walked();
    assert_eq!(live.seek(30).play_on(10).eval("game.x, game.releases"), "10 1", "the key is let go at the join");
    assert_eq!(live.timeline().span(), 0..=40);
    assert_eq!(live.seek(0).replay(100).eval("world.tick(), game.x"), "40 10");
}

#[test]
fn a_key_that_is_held_through_a_seek_stays_down_and_a_tap_while_paused_is_lost() {
    let mut live = Live::walked();
    live.key("right", true).ticks(5).seek(10).ticks(1);
    assert_eq!(live.play_on(3).eval("game.x, game.presses"), "3 1");
    live.seek(5).key("right", false).key("right", true).key("right", false).ticks(1);
    assert_eq!(live.play_on(3).eval("game.x, game.presses"), "0 0");
}

#[test]
fn an_edit_is_part_of_the_past_and_keeps_the_input_ahead() {
    let mut live = Live::walked();
    live.seek(30).session.eval("game.x = 1000").unwrap();
    assert_eq!(live.seek(100).eval("game.x"), "1030");
    assert_eq!(live.seek(29).eval("game.x"), "9");
    assert_eq!(live.seek(31).eval("game.x"), "1001");
    assert_eq!(live.seek(29).replay(100).eval("game.x"), "40", "a replay has only the input");
}

#[test]
fn the_console_disturbs_the_future_only_if_it_changes_something() {
    let main = format!("score, bag = 0, {{}}\n{WALKER}");
    let changes = "score = 1; bag[1] = 1; game.y = 1; math.random(); save.set('a', 1); audio.volume(0); \
        input.bind('a', { 'q' }); camera.shake(1, 1); setmetatable(bag, {}); game.y = 1 error('half done')";
    let looks = "game.x; #world.all('*'); local t = { score } return t[1]; nonsense(";
    for (code, is_change) in changes.split("; ").map(|it| (it, true)).chain(looks.split("; ").map(|it| (it, false))) {
        let mut live = Live::new(&main);
        live.ticks(10).session.eval("game.x = 5").unwrap();
        _ = live.ticks(10).seek(5).session.eval(code);
        assert_eq!(live.seek(20).eval("game.x"), if is_change { "0" } else { "5" }, "{code}");
    }
}

#[test]
fn scent_settings_outlast_a_rewind_until_the_next_save() {
    let mut live = Live::new("scent('steps', { model = 'trail', decay = 1 })");
    let (old, new) = (ScentModel::Trail { decay: 1.0 }, ScentModel::Trail { decay: 2.0 });
    let model = |live: &mut Live| live.session.game.world().defs.scents[0].model;
    live.ticks(10).session.edit(|game| game.world_mut().tune_scent(ScentId::new(0), new)).unwrap();
    assert_eq!(model(live.seek(5)), old);
    assert_eq!(model(live.replay(1)), new);
    live.touch();
    assert_eq!(model(live.ticks(1)), old);
}

#[test]
fn a_restart_begins_a_new_history() {
    let mut live = Live::walked();
    live.seek(50).session.restart();
    assert_eq!(live.ticks(7).timeline().span(), 0..=7);
    assert_eq!(live.seek(3).eval("game.x"), "0");
}

#[test]
fn a_shipped_game_has_no_timeline() {
    let mut session = snout::session::shipped(Play::new(WALKER).game);
    session.pause();
    session.advance(5);
    session.seek(2);
    assert!(session.timeline().is_none() && session.game.world().tick == 5);
}

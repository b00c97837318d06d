//! Animations, and their ends.

use super::*;

const ANIMATED: &str = "view = { sprite = 'sheet.png', frame = { 2, 2 }, animation = 'walk',
    animations = { walk = { 0, 1, 3, fps = 30 }, fall = { 2, 3, fps = 20, loop = false }, slow = { 0, 1 } } }";

fn frames(play: &mut Play, ticks: u32) -> String {
    (0..ticks).map(|_| (play.eval("e.view.frame"), play.ticks(1)).0).collect()
}

#[test]
fn it_loops_at_its_rate_or_holds_its_last_frame() {
    let mut play = showing(ANIMATED);
    assert_eq!(frames(&mut play, 9), "001133001");
    shows(&mut play, "... .ww .y.");
    play.eval("e.view.animation = 'fall'");
    assert_eq!(frames(&mut play, 9), "222333333");
    play.eval("e.view.animation = 'slow'");
    assert_eq!(frames(&mut play, 17), "00000000111111100");
}

#[test]
fn each_entitys_starts_when_it_spawns() {
    let mut play = showing(ANIMATED);
    play.ticks(3).eval("e = spawn('e')");
    assert_eq!(frames(&mut play, 4), "0011");
}

#[test]
fn setting_the_one_that_plays_does_not_restart_it() {
    let mut play = showing(&format!("{ANIMATED}, update = function(e) e.view.animation = 'walk' end"));
    assert_eq!(frames(&mut play, 6), "001133");
}

#[test]
fn setting_a_frame_or_no_animation_stops_it() {
    let mut play = showing(ANIMATED);
    play.ticks(2).eval("e.view.animation = nil");
    assert_eq!(frames(&mut play, 4), "1111");
    play.eval("e.view.animation = 'walk' e.view.frame = 2");
    assert_eq!((frames(&mut play, 4), play.eval("e.view.animation")), ("2222".into(), "nil".into()));
}

#[test]
fn animation_end_fires_at_the_end_of_each_loop_and_once_without() {
    let mut play = showing(&format!(
        "{ANIMATED}, on = {{ {{ animation_end = true, run = function() print(world.tick()) end }},
             {{ animation_end = 'fall', run = function() print('fell') end }} }}"
    ));
    play.ticks(13).eval("e.view.animation = 'fall'");
    assert_eq!(play.ticks(30).printed(), ["6", "12", "19", "fell"]);
}

#[test]
fn a_state_plays_its_animation_from_the_start_each_time() {
    let mut play = showing(&format!(
        "{ANIMATED}, initial = 'up', on = {{ {{ message = 'trip', go = 'down', restart = true }} }},
         states = {{ up = {{}}, down = {{ view = {{ animation = 'fall' }}, on = {{ {{ animation_end = true, go = 'up' }} }} }} }}"
    ));
    play.ticks(1).eval("e:send('trip')");
    play.ticks(4).eval("e:send('trip')");
    assert_eq!(frames(&mut play, 10), "2223330011");
}

#[test]
fn naming_one_that_has_finished_plays_it_again_unless_it_is_named_on_every_tick() {
    let mut play = showing(ANIMATED);
    for _ in 0..2 {
        play.eval("e.view.animation = 'fall'");
        assert_eq!(frames(&mut play, 8), "22233333");
    }
    let mut play = showing(&format!("{ANIMATED}, update = function(e) e.view.animation = 'fall' end"));
    assert_eq!(frames(play.ticks(1), 12), "222333333333");
}

#[test]
fn a_pop_resumes_it_where_the_push_left_it() {
    let mut play = showing(&format!(
        "{ANIMATED}, initial = 'falling',
         states = {{ falling = {{ view = {{ animation = 'fall' }} }}, hurt = {{ view = {{ animation = 'slow' }} }} }}"
    ));
    play.ticks(2).eval("e:push('hurt')");
    play.ticks(20).eval("e:pop()");
    assert_eq!(frames(&mut play, 3), "233");
}

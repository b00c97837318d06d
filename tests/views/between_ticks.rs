//! Frames that show the world part of the way from one tick to the next.

use super::*;

const DOT: &str = "size = { 2, 2 }, view = { color = '#fff' }";

fn lefts(play: &mut Play) -> [u32; 3] {
    [0.25, 0.5, 1.0].map(|share| {
        play.game.set_tick_share(share);
        ink(play)[0]
    })
}

fn between_ticks(kind: &str, code: &str) -> Play {
    let mut play = showing(kind);
    play.game.set_tick_share(0.5);
    play.eval(code);
    play.ticks(3);
    play
}

#[test]
fn pictures_drawing_and_particles_are_part_of_the_way_along() {
    let drawn = "view = { draw = function(e) draw.pixel(e.x - 1, e.y) end }";
    for (kind, code) in [
        (DOT, "e.vx = 240"),
        (drawn, "e.vx = 240"),
        (&format!("{DOT}, update = function(e) e.x += 4 end"), ""),
        ("", "world.particles(2, 2, { count = 1, speed = 240, angle = 0, size = 2 })"),
    ] {
        assert_eq!(lefts(&mut between_ticks(kind, code)), [10, 11, 13], "{kind} {code}");
    }
}

#[test]
fn the_camera_is_too_and_its_target_holds_still() {
    let mut play = between_ticks(DOT, "local other = spawn('e', { y = 40, vx = 240 }) camera.follow(other)");
    assert_eq!(lefts(&mut play), [152, 151, 149]);
    play.eval("e:despawn()");
    assert_eq!(lefts(play.ticks(1)), [159; 3]);
}

#[test]
fn what_teleports_spawns_or_is_paused_is_not_smeared() {
    let mut play = between_ticks(&format!("{DOT}, update = function(e) e.x += 50 end"), "");
    assert_eq!(lefts(&mut play), [151; 3]);
    let mut play = between_ticks(DOT, "e.vx = 240");
    play.eval("e:despawn() e = spawn('e', { x = 21, y = 2, vx = 240 })");
    assert_eq!(lefts(&mut play), [20; 3]);
    assert_eq!(lefts(play.ticks(1)), [21, 22, 24]);
    play.eval("world.speed(0)");
    assert_eq!(lefts(play.ticks(1)), [24; 3]);
}

#[test]
fn it_changes_nothing_in_the_game() {
    let code = "e.vx = 100 camera.follow(e, { smooth = 5 })";
    let (mut plain, mut smooth) = (showing(DOT), between_ticks(DOT, code));
    plain.eval(code);
    lefts(&mut smooth);
    assert_eq!(smooth.ticks(2).game.hash().unwrap(), plain.ticks(5).game.hash().unwrap());
    assert_eq!(ink(&mut smooth), ink(&mut plain));
}

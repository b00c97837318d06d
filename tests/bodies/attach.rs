//! Entities that a parent carries.

use crate::common::error_of;
use crate::{assert_near, scene};

const KINDS: &str = "entity('hero', { size = { 4, 4 } }) entity('bat', { size = { 2, 2 } })
    entity('sword', { size = { 2, 2 }, on_despawn = function(self) print(self.y) end })
    collide('sword', 'bat', function() print('hit') end)";

#[test]
fn a_child_is_placed_after_movement_and_swept() {
    let mut play = scene(
        KINDS,
        "map.load({ size = { 20, 1 } }) map.set(10, 0, 'wall') spawn('bat', { x = 50, y = 24 })
        a = spawn('hero', { y = 4, vx = 6000 }) b = spawn('sword'):attach(a, 12, 20) c = spawn('sword'):attach(b, 1, 20)",
    );
    assert_near(&mut play, "b.x, b.y, c.y", &[12.0, 24.0, 44.0]);
    assert_eq!(play.ticks(1).printed(), ["hit"]);
    assert_near(&mut play, "a.x, b.x, c.x", &[78.0, 90.0, 91.0]);
    // A teleport touches nothing on the way.
    play.eval("a.x = 0");
    assert!(play.ticks(1).printed().is_empty());
    assert_near(&mut play, "b.x, c.x", &[12.0, 13.0]);
}

#[test]
fn children_despawn_with_their_parent_unless_they_were_detached() {
    let mut play = scene(
        KINDS,
        "a = spawn('hero', { vx = 60 }) b = spawn('sword'):attach(a, 0, 1) spawn('sword'):attach(b, 0, 1)
        c = spawn('sword', { y = 9 }):attach(a)",
    );
    assert_eq!(play.ticks(1).eval("c:attached_to() == a, a:attached_to()"), "true nil");
    play.eval("c:detach() a:despawn()");
    assert_eq!(play.ticks(1).printed(), ["1", "2"]);
    assert_near(&mut play, "c.x, c.y, world.count('*')", &[2.0, 9.0, 1.0]);
}

#[test]
fn an_attached_platform_carries_its_rider() {
    let mut play = scene(
        &format!("{KINDS} collide('bat', 'sword', {{ response = 'block', priority = 1 }})"),
        "a = spawn('hero', { vx = 60, vy = -30 }) spawn('sword'):attach(a, 0, -10) b = spawn('bat', { y = -12, gravity = 600 })",
    );
    assert_near(play.ticks(30), "b.x, b.y", &[30.0, -27.0]);
}

#[test]
fn attachments_come_back_from_a_store() {
    for selector in ["*", "sword"] {
        let mut play =
            scene(KINDS, "a = spawn('hero', { vx = 60 }) spawn('sword'):attach(spawn('sword'):attach(a, 5, 0), 0, 7)");
        play.ticks(2).eval(&format!(
            "local data = world.store('{selector}') for _, e in world.all('{selector}') do e:despawn() end world.restore(data)"
        ));
        assert_near(play.ticks(3), "local e = world.first('sword') return e.x, e.y", &[10.0, 7.0]);
        assert_eq!(play.eval("world.first('hero'):despawn() return world.count('sword')"), "0");
    }
}

#[test]
fn a_loop_or_a_missing_parent_is_an_error() {
    for (code, message) in [
        ("a:attach(b) b:attach(a)", "can't be attached to itself"),
        ("b:despawn() a:attach(b)", "has despawned"),
        ("game:attach(a)", "the game can't be attached"),
        ("a:attach(7)", "entity"),
    ] {
        let main = format!(
            "entity('e', {{}}) entity('game', {{ init = function() local a, b = spawn('e'), spawn('e')\n{code} end }})"
        );
        let error = error_of(&main).to_string();
        assert!(error.starts_with("scripts/main.lua:2:") && error.contains(message), "{error}");
    }
}

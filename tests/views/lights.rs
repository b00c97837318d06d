//! Ambient light, lights and their shadows.

use std::num::NonZeroUsize;

use snout_script::Options;
use snout_sim::{DVec2, IVec2, Rng, Vectors, Workers};

use super::*;

const CAVE: &str = "
    tile('wall', { solid = true })
    tile('torch', { solid = true, view = { light = { radius = 20, shadows = true } } })
    entity('e', { view = { light = { radius = 20, color = '#f00' } } })
    entity('game', {
        view = { background = '#fff', ambient = '#004', draw = function() draw.pixel(0, 0) end },
        initial = 'night',
        states = { night = {}, dusk = { view = { ambient = '#840' } }, menu = {} },
    })";

#[test]
fn light_adds_to_the_ambient_and_spares_the_hud() {
    let mut play = play(CAVE);
    play.eval("e = spawn('e', { x = 50, y = 50 })");
    assert_eq!([0, 50, 70].map(|it| play.pixel(it, it)), ["#ffffff", "#fe0044", "#000044"]);
    play.eval("e.view.light = { color = '#0f0' }");
    assert_eq!((play.pixel(50, 50), play.eval("e.view.light.radius")), ("#00fe44".into(), "20".into()));
    play.eval("e.view.visible = false");
    assert_eq!(play.pixel(50, 50), "#000044");
    play.eval("game.view.ambient = nil");
    assert_eq!(play.pixel(50, 50), "#ffffff");
}

#[test]
fn an_offset_moves_a_light_and_flips_with_the_view() {
    let mut play =
        play(&format!("{CAVE} tile('lamp', {{ view = {{ light = {{ radius = 20, offset = {{ -90, 0 }} }} }} }})"));
    play.eval("e = spawn('e', { x = 50, y = 50 }) e.view.light = { offset = { 30, -10 } }");
    assert_eq!([80, 20].map(|x| play.pixel(x, 40)), ["#fe0044", "#000044"]);
    play.eval("e.view.flip_x = true");
    assert_eq!([80, 20].map(|x| play.pixel(x, 40)), ["#000044", "#fe0044"]);
    play.eval("map.load({ size = { 80, 45 } }) map.set(48, 5, 'lamp') camera.move(0, 0)");
    assert_eq!(play.pixel(298, 44), "#fefeff");
}

#[test]
fn a_pushed_state_keeps_the_ambient_of_the_scene_under_it() {
    let mut play = play(CAVE);
    for (change, pixel) in [
        ("game:go('dusk') game:push('menu')", "#884400"),
        ("game:pop() game:go('menu')", "#000044"),
        ("game:go('night') game.view.ambient = '#123' game:push('menu')", "#112233"),
    ] {
        play.eval(change);
        assert_eq!(play.pixel(9, 9), pixel, "{change}");
    }
}

#[test]
fn a_torch_shines_from_its_wall_and_from_off_screen() {
    let mut play = play(CAVE);
    play.eval("map.load({ size = { 80, 45 } }) map.set(40, 5, 'torch') camera.move(0, 0)");
    assert_ne!(play.pixel(319, 44), "#000044");
    play.eval("map.set(39, 5, 'wall')");
    assert_eq!((play.pixel(319, 44) != "#000044", play.pixel(311, 44)), (true, "#000044".into()));
}

#[test]
fn only_particles_that_glow_show_in_the_dark() {
    let mut play = play(CAVE);
    let burst = "count = 1, speed = 0, size = 2, colors = { '#f00' }";
    play.eval(&format!("world.particles(5, 5, {{ {burst} }}) world.particles(9, 9, {{ {burst}, glow = true }})"));
    assert_eq!([5, 9].map(|it| play.pixel(it, it)), ["#000000", "#ff0044"]);
}

/// Whether a ray comes out of a wall on its way, other than the one that it starts `inside`. It is `None` if the ray
/// all but touches a corner.
fn is_shaded(walls: &[IVec2], tile: f64, inside: IVec2, [from, to]: [DVec2; 2]) -> Option<bool> {
    let ([from, to], mut is_shaded) = ([from / tile, to / tile], false);
    for axis in 0..2 {
        for line in from.min(to)[axis].floor() as i32 + 1..from.max(to)[axis].ceil() as i32 {
            let mut crossing = from.lerp(to, (f64::from(line) - from[axis]) / (to - from)[axis]);
            if (crossing - crossing.round())[1 - axis].abs() < 1e-9 {
                return None;
            }
            let [near, far] = [-0.5, 0.5].map(|side| {
                crossing[axis] = f64::from(line) + side * (to - from)[axis].signum();
                crossing.floor().as_ivec2()
            });
            is_shaded |= near != inside && walls.contains(&near) && !walls.contains(&far);
        }
    }
    Some(is_shaded)
}

#[test]
fn lights_and_shadows_agree_with_a_ray_to_each_pixel() {
    let (mut lit, mut shaded) = (0, 0);
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let vectors = [Vectors::Widest, Vectors::Bits256, Vectors::Bits128][seed as usize % 3];
        let options = Options { workers: Workers::new(NonZeroUsize::new(1), vectors), ..snout::options() };
        let files = [("scripts/main.lua", CAVE), ("pack.toml", "[window]\nwidth = 75\nheight = 44")];
        let (mut play, tile) = (Play::start(Folder::new(&files), options).checked(), f64::from(rng.u8(9..14)));
        play.eval(&format!("map.load({{ size = {{ 14, 10 }}, tile_size = {tile} }}) camera.move(57.5, 42)"));
        let corner = DVec2::splat(20.0);
        let walls: Vec<_> = (0..28).map(|_| IVec2::new(rng.i32(0..14), rng.i32(0..10))).collect();
        walls.iter().for_each(|wall| _ = play.eval(&format!("map.set({}, {}, 'wall')", wall.x, wall.y)));
        // One light for each of the channels that the ambient leaves dark.
        let lights = ["#f00", "#0f0"].map(|color| {
            let (position, radius) = (DVec2::new(rng.f64() * 115.0, rng.f64() * 84.0), 5.0 + rng.f64() * 80.0);
            let light = format!("{{ radius = {radius}, color = '{color}', shadows = true }}");
            play.eval(&format!("spawn('e', {{ x = {}, y = {} }}).view.light = {light}", position.x, position.y));
            (position, radius)
        });
        play.game.draw();
        for (index, pixel) in (0..).zip(play.ticks(0).game.canvas().pixels()).skip(1) {
            let point = corner + IVec2::new(index % 75, index / 75).as_dvec2() + 0.5;
            for ((position, radius), level) in lights.into_iter().zip(pixel.channels()) {
                let inside = (position / tile).floor().as_ivec2();
                let Some(is_shaded) = is_shaded(&walls, tile, inside, [position.round(), point]) else { continue };
                let strength = (1.0 - point.distance_squared(position.round()) / (radius * radius)).max(0.0).powi(2);
                let expected = if is_shaded { 0.0 } else { strength * 255.0 };
                assert!((f64::from(level) - expected).abs() < 0.51, "seed {seed} at {point}: {level}, not {expected}");
                *if is_shaded { &mut shaded } else { &mut lit } += u32::from(strength > 0.01);
            }
        }
    }
    assert!(lit > 10_000 && shaded > 10_000, "{lit} lit and {shaded} shaded");
}

#[test]
fn lights_past_the_limit_are_left_out() {
    let mut play = play(
        "tile('lava', { view = { light = { radius = 1024, color = '#f00' } } })
        tile('ice', { view = { light = { radius = 1024, color = '#0f0' } } })
        entity('game', { view = { background = '#fff', ambient = '#000' } })",
    );
    play.eval("map.load({ size = { 320, 180 }, tile_size = 1, legend = { [' '] = 'lava' } }) map.set(319, 179, 'ice')");
    assert_eq!(play.pixel(9, 9), "#ff0000");
}

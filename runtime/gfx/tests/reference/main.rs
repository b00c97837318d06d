//! Each drawing operation against a plain model, on seeded random input and at every vector width.
#![expect(clippy::disallowed_methods, reason = "nothing here is pinned, so the random input may differ by system")]

mod extremes;
mod model;
mod random;
mod step;

use std::sync::Arc;

use snout_gfx::{Canvas, Color, Image, Ink, Pose, Sheet};
use snout_sim::{DVec2, UVec2, Vectors, Workers};

use model::Model;
use random::Random;
use step::Step;

/// The width is no multiple of any vector's, and takes two words of a mask.
const SIZE: UVec2 = UVec2::new(71, 37);
const SEEDS: u64 = 400;

/// A canvas of opaque noise, on which every blend mode shows.
fn noisy_canvas(seed: u64, vectors: Vectors) -> Canvas {
    let mut random = Random::new(seed);
    let mut canvas = Canvas::new(SIZE, &Workers::new(Some(1.try_into().unwrap()), vectors));
    let bytes: Vec<u8> = (0..SIZE.element_product()).map(|_| random.rng.u8(..)).collect();
    canvas.cells(&bytes, SIZE, &std::array::from_fn(|_| random.color().opaque()), DVec2::ZERO, &Pose::PLAIN);
    canvas
}

/// Draws what `make` gives, often inside transforms and layers, and compares each pixel that the model is sure of.
fn check(make: fn(&mut Random) -> Step) {
    let (mut changed, mut doubted) = (0, 0);
    for seed in 0..SEEDS {
        let mut random = Random::new(seed);
        let step = random.grouped(make);
        let mut canvases = [Vectors::Widest, Vectors::Bits256, Vectors::Bits128].map(|it| noisy_canvas(seed, it));
        let before = canvases[0].pixels().to_vec();
        let mut model = Model::new(&before);
        model.draw(&step);
        canvases.iter_mut().for_each(|canvas| step.draw(canvas));
        assert!(canvases.iter().all(|it| it.pixels() == canvases[0].pixels()), "seed {seed}: {step:?}");
        for (index, (drawn, expected)) in (0..).zip(canvases[0].pixels().iter().zip(&model.pixels)) {
            let (x, y) = (index % SIZE.x, index / SIZE.x);
            assert!(
                expected.is_none_or(|it| it == *drawn),
                "seed {seed}: {x}, {y} is {drawn} and not {} after {step:?}",
                expected.unwrap()
            );
            changed += u64::from(*drawn != before[index as usize]);
            doubted += u64::from(expected.is_none());
        }
    }
    assert!(changed > SEEDS / 4 && doubted < changed / 20, "{changed} pixels changed, and {doubted} were in doubt");
}

#[test]
fn pixels() {
    check(Random::pixel);
}

#[test]
fn rectangles() {
    check(Random::rectangle);
}

#[test]
fn lines() {
    check(Random::line);
}

#[test]
fn polygons() {
    check(Random::polygon);
}

#[test]
fn ellipses() {
    check(Random::ellipse);
}

#[test]
fn arcs() {
    check(Random::arc);
}

#[test]
fn sprites() {
    check(Random::sprite);
}

#[test]
fn a_sprite_that_is_drawn_again_and_again_is_cached_and_looks_the_same() {
    let (before, mut hits) = (noisy_canvas(0, Vectors::Widest), 0);
    let mut warm = [Vectors::Widest, Vectors::Bits256, Vectors::Bits128].map(|vectors| noisy_canvas(0, vectors));
    for seed in 0..4 * SEEDS {
        let (mut random, warm) = (Random::new(seed), &mut warm[seed as usize % 3]);
        let (step, bytes) = (random.grouped(Random::sprite), warm.cached_bytes());
        let mut cold = before.clone();
        step.draw(&mut cold);
        for _ in 0..5 {
            warm.copy_from(&before);
            step.draw(warm);
            assert!(warm.pixels() == cold.pixels(), "seed {seed}: {step:?}");
        }
        hits += u64::from(warm.cached_bytes() != bytes);
    }
    assert!(hits > SEEDS / 2, "{hits}");
}

#[test]
fn poses_of_one_sprite_are_told_apart_in_a_cache_of_bounded_size() {
    let (before, mut most) = (noisy_canvas(0, Vectors::Widest), 0);
    let (mut warm, mut random) = (before.clone(), Random::new(1));
    let pixels = (0..48 * 48).map(|_| random.color().opaque()).collect();
    let sheet = Sheet::new(Arc::new(Image::from_pixels(UVec2::splat(48), pixels)), None).unwrap();
    for step in 0..1500 {
        let palette = [[sheet.image().pixels()[24 * 49], Color::rgb(step % 3)]];
        let ink = Ink { palette: &palette, ..Ink::PLAIN };
        let pose = Pose { origin: DVec2::splat(24.0), rotation: f64::from(step / 3), ink, ..Pose::PLAIN };
        let mut cold = before.clone();
        cold.sprite(&sheet, 0, DVec2::splat(20.0), &pose);
        warm.copy_from(&before);
        (0..4).for_each(|_| warm.sprite(&sheet, 0, DVec2::splat(20.0), &pose));
        assert!(warm.pixels() == cold.pixels(), "step {step}");
        most = most.max(warm.cached_bytes());
    }
    assert!((8 << 20..9 << 20).contains(&most), "{most} bytes");
}

#[test]
fn rounding_a_pose_moves_no_corner_over_a_quarter_of_a_pixel() {
    for seed in 0..20 * SEEDS {
        let mut random = Random::new(seed);
        let (size, origin, scale) = (random.pair(1.0, 200.0), random.pair(-50.0, 250.0), random.pair(-4.0, 4.0));
        let pose = Pose { origin, scale, rotation: random.pair(-100.0, 100.0).x, ..Pose::PLAIN };
        let rounded = pose.rounded(size);
        for arm in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|corner| corner * size - origin) {
            let [exact, turned] = [pose, rounded].map(|it| snout_sim::math::direction(it.rotation).rotate(arm * scale));
            assert!(exact.distance(turned) <= 0.25, "seed {seed}");
            assert!((arm * (rounded.scale - scale)).abs().max_element() <= 0.25, "seed {seed}");
        }
        let eighths = (seed % 8) as f64 / 8.0;
        let simple = Pose { rotation: eighths * std::f64::consts::TAU, scale: DVec2::splat(1.0 + eighths), ..pose };
        assert_eq!((simple.rounded(size).rotation, simple.rounded(size).scale), (simple.rotation, simple.scale));
    }
}

#[test]
fn a_small_sprite_at_ever_new_angles_comes_to_need_no_more_poses() {
    let (mut canvas, mut random) = (noisy_canvas(0, Vectors::Widest), Random::new(1));
    let pixels = (0..16 * 16).map(|_| random.color().opaque()).collect();
    let sheet = Sheet::new(Arc::new(Image::from_pixels(UVec2::splat(16), pixels)), None).unwrap();
    let [first, second] = [0, 1].map(|lap| {
        for step in 0..4000 {
            let pose =
                Pose { origin: DVec2::splat(8.0), rotation: f64::from(lap * 4000 + step) / 600.0, ..Pose::PLAIN };
            canvas.sprite(&sheet, 0, DVec2::splat(20.0), &pose);
        }
        canvas.cached_bytes()
    });
    assert!(first > 200 * 16 * 16 * 4 && second == first, "{first} and {second} bytes");
}

#[test]
fn panels() {
    check(Random::panel);
}

#[test]
fn cells() {
    check(Random::cells);
}

#[test]
fn several_things_on_a_layer() {
    check(|random| {
        let steps = (0..4).map(|_| random.grouped(Random::any)).collect();
        random.layer(steps)
    });
}

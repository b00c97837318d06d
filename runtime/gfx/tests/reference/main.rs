//! Each drawing operation against a plain model, on seeded random input and at every vector width.

mod extremes;
mod model;
mod random;
mod step;

use snout_gfx::{Canvas, Pose};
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

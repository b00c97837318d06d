//! Scripts can pass only finite numbers up to 1e12, but transforms within transforms can multiply those to any.

use snout_gfx::Transform;
use snout_sim::{DVec2, UVec2, Vectors};

use crate::random::Random;
use crate::step::Step;
use crate::{SIZE, noisy_canvas};

const EXTREMES: [f64; 10] = [0.0, 1e-300, 1e-12, 1e-6, 1e5, 2.2e9, -2.2e9, 4.3e9, 1e12, -1e12];

#[test]
fn huge_and_tiny_numbers_draw_nothing_outside_the_clip() {
    let (corner, size) = (UVec2::new(3, 2), UVec2::new(61, 30));
    let (before, mut changed) = (noisy_canvas(0, Vectors::Widest), 0);
    for seed in 0..6000 {
        let mut random = Random::new(seed);
        random.extremes = &EXTREMES;
        let mut step = random.grouped(Random::any);
        // Thirty of these overflow to infinity, and then give NaN.
        let (rotation, scale) = (f64::from(random.rng.u8(..2)), DVec2::splat(EXTREMES[random.rng.usize(..10)]));
        for _ in 0..[0, 0, 1, 13, 30][random.rng.usize(..5)] {
            step = Step::With(Transform { rotation, scale, ..Transform::default() }, step.into());
        }
        let clip = Some([corner, size].map(|it| it.as_dvec2()));
        let mut canvas = before.clone();
        Step::With(Transform { clip, ..Transform::default() }, step.into()).draw(&mut canvas);
        for (index, _) in (0..).zip(canvas.pixels().iter().zip(before.pixels())).filter(|(_, (now, was))| now != was) {
            let pixel = UVec2::new(index % SIZE.x, index / SIZE.x);
            assert!((pixel.cmpge(corner) & pixel.cmplt(corner + size)).all(), "seed {seed} drew at {pixel}");
            changed += 1;
        }
        assert!(canvas.pixels().iter().all(|pixel| pixel.alpha() == 255), "seed {seed}");
    }
    assert!(changed > 100_000, "{changed}");
}

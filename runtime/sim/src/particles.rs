//! Particles, which are only for show.
//!
//! A particle has no state: where it is follows from its burst, its number and the time. So a tick
//! does nothing for it, and it can't affect the game.

use fastrand::Rng;
use glam::DVec2;

use crate::math::Bound;
use crate::{Color, limits, math};

/// Each particle takes a random value from each range.
#[derive(Clone, Debug)]
pub struct Burst {
    pub origin: DVec2,
    pub count: usize,
    pub speed: [f64; 2],
    pub angle: [f64; 2],
    pub life: [f64; 2],
    pub radius: f64,
    pub gravity: f64,
    pub drag: f64,
    /// Never empty.
    pub colors: Vec<Color>,
    /// At birth and at death.
    pub size: [f64; 2],
    pub layer: f32,
}

#[derive(Clone, Copy, Debug)]
struct Particle {
    start: DVec2,
    velocity: DVec2,
    life: f64,
}

#[derive(Clone)]
struct Live {
    burst: Burst,
    particles: Vec<Particle>,
    age: f64,
}

#[derive(Clone, Default)]
pub struct Particles {
    bursts: Vec<Live>,
    /// Seeds each burst, so that they differ and the world's generator is not used.
    emitted: u64,
    population: usize,
}

impl Particles {
    pub(crate) fn population(&self) -> usize {
        self.population
    }

    /// Those past the limit are left out, with no error.
    pub fn emit(&mut self, burst: Burst) {
        self.emitted += 1;
        let mut rng = Rng::with_seed(self.emitted);
        let mut draw = |[least, most]: [f64; 2]| least + (most - least) * rng.f64();
        let particle = |_| {
            let scatter = math::direction(draw([0.0, std::f64::consts::TAU])) * draw([0.0, 1.0]).sqrt();
            let velocity = math::direction(draw(burst.angle)) * draw(burst.speed);
            Particle { start: burst.origin + scatter * burst.radius, velocity, life: draw(burst.life) }
        };
        let particles: Vec<_> = (0..burst.count.min(limits::PARTICLES - self.population)).map(particle).collect();
        self.population += particles.len();
        self.bursts.extend((!particles.is_empty()).then_some(Live { burst, particles, age: 0.0 }));
    }

    pub(crate) fn clear(&mut self) {
        (self.bursts, self.population) = Default::default();
    }

    pub(crate) fn age(&mut self, dt: f64) {
        self.bursts.retain_mut(|live| {
            live.age += dt;
            let is_over = live.age >= live.burst.life[0].at_least(live.burst.life[1]);
            self.population -= if is_over { live.particles.len() } else { 0 };
            !is_over
        });
    }

    /// The layer of each burst, in the order of the numbers that [`Self::squares`] takes.
    pub fn layers(&self) -> impl Iterator<Item = f32> {
        self.bursts.iter().map(|live| live.burst.layer)
    }

    /// The top left corner, size and colour of each living particle of a burst.
    pub fn squares(&self, index: usize) -> impl Iterator<Item = (DVec2, DVec2, Color)> {
        let Live { burst, particles, age } = &self.bursts[index];
        // Under drag, velocity and gravity act as if for these times.
        let (coast, fall) = if burst.drag < 1e-4 {
            (*age, age * age / 2.0)
        } else {
            let coast = -math::expm1(-burst.drag * age) / burst.drag;
            (coast, (age - coast) / burst.drag)
        };
        particles.iter().filter(|particle| *age < particle.life).map(move |particle| {
            let spent = age / particle.life;
            let size = DVec2::splat(burst.size[0] + (burst.size[1] - burst.size[0]) * spent);
            let center = particle.start + particle.velocity * coast + DVec2::Y * (burst.gravity * fall);
            let color = burst.colors[((spent * burst.colors.len() as f64) as usize).min(burst.colors.len() - 1)];
            (center - size / 2.0, size, color)
        })
    }
}

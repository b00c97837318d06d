//! Particles, which are only for show.
//!
//! A particle has no state: where it is follows from its burst, its number and the time. So a tick
//! does nothing for it, and it can't affect the game.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DVec2, UVec2};

use crate::defs::Blend;
use crate::math::Bound;
use crate::{Color, Name, limits, math};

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
    /// At birth and at death: the side of a square, or the scale of a sprite.
    pub size: [f64; 2],
    pub layer: f32,
    /// An image's path.
    pub sprite: Option<Name>,
    pub frame_size: Option<UVec2>,
    /// Radians a second.
    pub spin: [f64; 2],
    pub blend: Blend,
    /// Whether they are drawn after the lighting.
    pub glows: bool,
}

impl Default for Burst {
    fn default() -> Self {
        Self {
            origin: DVec2::ZERO,
            count: 10,
            speed: [20.0, 60.0],
            angle: [0.0, TAU],
            life: [0.3, 0.6],
            radius: 0.0,
            gravity: 0.0,
            drag: 0.0,
            colors: vec![Color::WHITE],
            size: [1.0; 2],
            layer: f32::INFINITY,
            sprite: None,
            frame_size: None,
            spin: [0.0; 2],
            blend: Blend::Normal,
            glows: false,
        }
    }
}

/// A particle as it shows at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Speck {
    pub center: DVec2,
    pub size: f64,
    pub color: Color,
    pub rotation: f64,
    /// The share of its life that has gone, below 1.
    pub spent: f64,
}

#[derive(Clone, Copy, Debug)]
struct Particle {
    start: DVec2,
    velocity: DVec2,
    life: f64,
    spin: f64,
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
    /// The seconds by which the last tick aged them.
    last_step: f64,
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
            let scatter = math::direction(draw([0.0, TAU])) * draw([0.0, 1.0]).sqrt();
            let velocity = math::direction(draw(burst.angle)) * draw(burst.speed);
            let life = draw(burst.life);
            let spin = if burst.spin == [0.0; 2] { 0.0 } else { draw(burst.spin) };
            Particle { start: burst.origin + scatter * burst.radius, velocity, life, spin }
        };
        let particles: Vec<_> = (0..burst.count.min(limits::PARTICLES - self.population)).map(particle).collect();
        self.population += particles.len();
        self.bursts.extend((!particles.is_empty()).then_some(Live { burst, particles, age: 0.0 }));
    }

    pub(crate) fn clear(&mut self) {
        (self.bursts, self.population) = Default::default();
    }

    pub(crate) fn age(&mut self, seconds: f64) {
        self.last_step = seconds;
        self.bursts.retain_mut(|live| {
            live.age += seconds;
            let is_over = live.age >= live.burst.life[0].at_least(live.burst.life[1]);
            self.population -= if is_over { live.particles.len() } else { 0 };
            !is_over
        });
    }

    /// In the order of the numbers that [`Self::specks`] takes.
    pub fn bursts(&self) -> impl Iterator<Item = &Burst> {
        self.bursts.iter().map(|live| &live.burst)
    }

    /// A burst, and its living particles as they were `lag` of a tick ago.
    pub fn specks(&self, index: usize, lag: f64) -> (&Burst, impl Iterator<Item = Speck>) {
        let Live { burst, particles, age } = &self.bursts[index];
        let age = (age - lag * self.last_step).at_least(0.0);
        // Under drag, velocity and gravity act as if for these times.
        let (coast, fall) = if burst.drag < 1e-4 {
            (age, age * age / 2.0)
        } else {
            let coast = -math::expm1(-burst.drag * age) / burst.drag;
            (coast, (age - coast) / burst.drag)
        };
        let specks = particles.iter().filter(move |particle| age < particle.life).map(move |particle| {
            let spent = age / particle.life;
            let size = burst.size[0] + (burst.size[1] - burst.size[0]) * spent;
            let center = particle.start + particle.velocity * coast + DVec2::Y * (burst.gravity * fall);
            let color = burst.colors[((spent * burst.colors.len() as f64) as usize).min(burst.colors.len() - 1)];
            Speck { center, size, color, rotation: particle.spin * age, spent }
        });
        (burst, specks)
    }
}

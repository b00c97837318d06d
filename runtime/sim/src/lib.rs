//! Snout's simulation: entities, map, scent, pairs and rules. It uses no Lua, file, clock or window.
//!
//! Its goals, in order:
//! 1. The same definitions, seed and input give the same [`World`], bit for bit, on every system.
//! 2. Scripts run only when something happens, through a [`Host`]; all else is done here in bulk.
//! 3. Code ([`defs::Defs`]) and data ([`World`]) stay apart, so that code can change mid-game.
//!
//! The modules are in layers, and each uses only those before it: `math` and `geometry`; `map` and `defs`; `batch`,
//! `spatial` and `sweep`; `entities`; `scent`; then the passes over a [`World`], which are `navigation`, `motion`, `pairs` and
//! `controller`. The world holds those passes' data, which is the one cycle.

mod batch;
pub mod camera;
mod color;
pub mod controller;
pub mod convex;
pub mod defs;
mod ease;
pub mod entities;
mod error;
pub mod geometry;
mod hash;
mod host;
mod ids;
pub mod input;
pub mod inspect;
pub mod limits;
pub mod map;
pub mod map_id;
pub mod math;
mod migrate;
mod motion;
pub mod navigation;
mod obstacles;
pub mod pairs;
pub mod particles;
mod query;
pub mod ray;
mod row;
pub mod scent;
mod scratch;
pub mod shape;
mod snapshot;
mod spatial;
pub mod stats;
pub mod stored;
mod sweep;
pub mod time;
pub mod trace;
pub mod tween;
mod value;
mod workers;
mod world;

pub use color::Color;
pub use error::{Error, Place, Report, Result};
pub use fastrand::Rng;
pub use glam::{DVec2, IVec2, UVec2};
pub use hash::WorldHasher;
pub use host::{Arg, Host, Update, Wait};
pub use ids::*;
pub use value::{Callback, Handle, Released, Value};
pub use workers::{Vectors, Workers};
pub use world::World;

/// The name of a kind, state, field, tile, scent or action.
pub type Name = std::sync::Arc<str>;

pub const TICKS_PER_SECOND: f64 = 60.0;
/// The length of a tick in seconds.
pub const DT: f64 = 1.0 / TICKS_PER_SECOND;

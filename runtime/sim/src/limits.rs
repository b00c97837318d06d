//! What a game may ask for. `docs/limits.md` states the same numbers to game makers.

pub const ENTITIES: usize = 2_000_000;
pub const KINDS: usize = 2048;
pub const STATES_PER_KIND: usize = 256;
/// States within states.
pub const STATE_DEPTH: usize = 12;
pub const FIELDS_PER_KIND: usize = 256;
pub const RULES_PER_STATE: usize = 256;
/// Fields and timers, summed over all entities: this is what bounds their memory.
pub const ENTITY_SLOTS: usize = 64_000_000;
pub const TILES: usize = 2048;
pub const PAIR_RULES: usize = 20_000;
/// Kinds, states and tiles that the pair rules tell apart.
pub const PAIR_CLASSES: usize = 4096;
/// Matches between a pair rule and two classes, which is the work of building the pair table.
pub const PAIR_MATCHES: usize = 20_000_000;
pub const CONTACTS_PER_TICK: usize = 500_000;
/// In one tick, after which a body stands still until the next. The bodies of a numerous kind share
/// `COLLISIONS_PER_KIND`, and each has at least the low end of this.
pub const COLLISIONS_PER_BODY: [usize; 2] = [16, 4096];
pub const COLLISIONS_PER_KIND: usize = 4_000_000;
/// Pairs of a body and a blocker that it could reach.
pub const NEIGHBOURS_PER_TICK: usize = 4_000_000;
pub const RESTITUTION: f64 = 10.0;
/// Callbacks within callbacks, and states pushed over one another.
pub const NESTING: usize = 64;
pub const FASTEST_SPEED: f64 = 16.0;
/// Any slower, and the world stands still.
pub const SLOWEST_SPEED: f64 = 1e-6;
/// Changes of state and counts of hits that a trace remembers.
pub const TRACE_ENTRIES: usize = 500_000;

pub const MAP_CELLS: usize = 4096 * 4096;
pub const MAP_SIDE: usize = 65_536;
pub const SCENTS: usize = 64;
/// Diffusion with more is unstable.
pub const SCENT_SPREAD: f64 = 0.25;
pub const SCENT_PASSES: u32 = 256;
/// Cells times scents: this is what bounds their memory.
pub const SCENT_CELLS: usize = 4 * MAP_CELLS;
/// Cells times passes, summed over the scents: this is what bounds their time.
pub const SCENT_WORK: usize = 64 * MAP_CELLS;

/// What a step of a path may cost. Within this range, no step is lost to rounding in the longest path.
pub const PATH_COSTS: std::ops::RangeInclusive<f64> = 0.01..=1e6;
/// The cells across a body that steers round walls.
pub const ROUTE_BODY_CELLS: i64 = 64;
/// The searches that steering keeps. Past this, it starts them again.
pub const ROUTE_BYTES: usize = 256 << 20;

pub const IMAGE_SIDE: u32 = 8192;
/// Of a glyph, in pixels.
pub const FONT_SIZE: u32 = 256;
/// In the boxes of all the glyphs that a font has drawn, and again of those that one call draws.
pub const FONT_PIXELS: usize = 32_000_000;
/// Alive at once. More are left out, with no error.
pub const PARTICLES: usize = 200_000;
pub const PARTICLE_SECONDS: f64 = 600.0;
pub const PARTICLE_SIZE: f64 = 64.0;
/// In one burst. A longer list is sampled evenly.
pub const PARTICLE_COLORS: usize = 64;
pub const PALETTE_COLORS: usize = 256;
pub const LIGHT_RADIUS: f64 = 1024.0;
/// Under all the lights of one viewport. More lights are left out.
pub const LIGHT_PIXELS: i64 = 1 << 27;
pub const POLYGON_POINTS: usize = 4096;
/// Calls of `draw.layer` within one another.
pub const LAYERS: usize = 8;
pub const VIEWPORTS: usize = 16;
pub const ZOOM: f64 = 64.0;
pub const CANVAS_SIDE: u32 = 4096;
/// The largest position, speed or other quantity that the model takes. It leaves a position exact
/// to well under the collision skin, and keeps every product of two quantities finite.
pub const MAGNITUDE: f64 = 1e12;
/// The least and the greatest side or radius of a shape.
pub const LEAST_SIZE: f64 = 1.0 / 64.0;
pub const SIZE: f64 = 1e6;
/// How many times a body can go round a wrapped map in one tick.
pub const LAPS_PER_TICK: f64 = 16.0;
/// How many cells a grid mover can pass in one tick.
pub const GRID_CELLS_PER_TICK: usize = 4096;

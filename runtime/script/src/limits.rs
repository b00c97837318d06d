//! What a pack may ask of the scripting side. `docs/limits.md` states the same numbers to game makers.

use std::time::Duration;

pub const LUA_BYTES: usize = 1 << 30;
/// Processor time for all the scripts of one tick, one frame or one load.
pub const SCRIPT_TIME: Duration = Duration::from_secs(5);
/// More time for each cell of a map that is loaded, since scripts fill large maps cell by cell.
pub const SCRIPT_TIME_PER_CELL: Duration = Duration::from_micros(2);

/// How often weak tables lose what nothing else holds. It is by the tick so that it is the same in every run.
pub const WEAK_TABLE_TICKS: u32 = 300;

pub const SCRIPT_BYTES: usize = 16 << 20;
/// Values in the definitions, and in one table of options.
pub const DEFINITION_VALUES: usize = 1_000_000;
/// Text in the same, where a string counts each time that it is used.
pub const DEFINITION_BYTES: usize = 128 << 20;
pub const DEFINITION_DEPTH: usize = 32;
/// Of a name in a definition.
pub const NAME_BYTES: usize = 200;
/// Of a side of a tile.
pub const SIZE: f64 = snout_sim::limits::SIZE;
pub const ACTIONS: usize = 1024;
pub const FONTS: usize = 32;
/// Of text, in pixels.
pub const LINE_HEIGHT: u32 = 4096;
/// Colours that the tags of one text can name.
pub const MARKUP_NAMES: usize = 64;

//! The world's scratch space: lists and indexes that are kept from tick to tick only to save time.
//!
//! Between ticks it can be thrown away with no effect on the game, and a restore does so. Each table has some of
//! its own, under the same rule.

use fixedbitset::FixedBitSet;

use crate::controller::Progress;
use crate::motion::Mover;
use crate::navigation::{Routes, Search};
use crate::pairs::{ContactLists, Detector};
use crate::{EntityId, scent, tween};

#[derive(Default)]
pub(crate) struct Scratch {
    pub progress: Progress,
    pub tween_messages: tween::Messages,
    pub scent: scent::Buffers,
    pub mover: Mover,
    pub routes: Routes,
    pub path: Search,
    /// What a query has found, and its rows in one kind.
    pub found: Vec<EntityId>,
    pub found_rows: Vec<u32>,
    pub opponent_states: FixedBitSet,
    pub detector: Detector,
    pub contacts: ContactLists,
    /// The rows that a table keeps as it is compacted.
    pub kept_rows: Vec<u32>,
}

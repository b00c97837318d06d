//! Double dispatch for collisions: what happens when two things touch depends on both.
//!
//! The rules are resolved once, at load, into a [`PairTable`]. Each tick, `detect` lists what touched while it
//! moved, and `contacts` compares that with the last tick to call `enter`, `stay` and `exit`.

mod contacts;
mod detect;

pub(crate) use contacts::{ContactLists, Contacts, deliver};
pub(crate) use detect::Detector;

pub use crate::defs::pair_rule::{Match, Outcome, PairRule, Response};
pub use crate::defs::pair_table::{Class, PairTable};
pub use crate::host::Contact;

//! Double dispatch for collisions: what happens when two things touch depends on both.
//!
//! The rules are resolved once, at load, into a [`PairTable`]. Each tick, `detect` lists what touched while it
//! moved, and `deliver` compares that with the lasting `contacts` to call `enter`, `stay` and `exit`.

mod contacts;
mod deliver;
mod detect;
mod touch;

pub(crate) use contacts::Contacts;
pub(crate) use deliver::{ContactLists, deliver};
pub(crate) use detect::Detector;

pub use crate::defs::pair_rule::{Match, Outcome, PairRule, Response};
pub use crate::defs::pair_table::{Class, PairTable};
pub use crate::host::Contact;

//! Reads the tables that scripts hand over, and says where in the script a wrong value is.
//!
//! [`Setting`] has all the checks. A definition is copied into a [`Node`] first, to be merged and checked once every
//! script has run. The options of a call are read where they are, as [`Entry`]s.

mod entry;
mod late;
mod node;
mod setting;

pub(crate) use entry::Entry;
pub(crate) use node::{Data, Node, Reader};
pub(crate) use setting::{Setting, choose};

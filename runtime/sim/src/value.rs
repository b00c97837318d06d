//! What a field holds. Numbers, booleans and entities are native; the rest stays with the host.

use std::sync::{Arc, Mutex, PoisonError};

use crate::{EntityId, Name};

// With every payload at one offset, a copy is two aligned words, which store forwarding can serve.
#[repr(C, u64)]
#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Entity(EntityId),
    Held(Handle),
}

impl Value {
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }
}

/// Keeps one of the host's values alive, and lets it go when the last clone is dropped.
#[derive(Clone, Debug)]
pub struct Handle(Arc<Held>);

/// The keys of values that nothing holds any more, for the host to free.
pub type Released = Arc<Mutex<Vec<i32>>>;

#[derive(Debug)]
struct Held {
    key: i32,
    released: Released,
}

impl Drop for Held {
    fn drop(&mut self) {
        self.released.lock().unwrap_or_else(PoisonError::into_inner).push(self.key);
    }
}

impl Handle {
    /// `key` is the host's name for the value.
    pub fn new(key: i32, released: &Released) -> Self {
        Self(Arc::new(Held { key, released: Arc::clone(released) }))
    }

    #[inline]
    pub fn key(&self) -> i32 {
        self.0.key
    }
}

/// One of the host's functions.
#[derive(Clone, Debug)]
pub struct Callback {
    pub function: Handle,
    /// How many arguments it can see, so that the host need not build the others.
    pub arity: usize,
    /// Where it stands in the definitions, such as `ghost.states.chase.enter`.
    pub label: Name,
}

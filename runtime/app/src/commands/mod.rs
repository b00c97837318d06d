//! The commands other than `run`.

pub mod check;
pub mod export;
pub mod new;
pub mod pack;
pub mod test;

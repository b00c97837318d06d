//! A pack's own tests.

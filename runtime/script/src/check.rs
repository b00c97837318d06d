//! What can be known to be wrong with a pack without playing it.

//! The tools that a game maker uses on a game: `check`, `test`, its history and the inspector.

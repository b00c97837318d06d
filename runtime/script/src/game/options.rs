//! What a host hands to a game.

use std::rc::Rc;

use snout_sim::Workers;

use crate::audio::SoundSink;
use crate::save::Storage;
use crate::vm::{OnStall, Timer, Tuning};

/// All that a game is handed besides its packs.
#[derive(Clone)]
pub struct Options {
    pub seed: u64,
    /// What scripts see as `args`.
    pub args: Vec<(String, String)>,
    pub workers: Workers,
    /// Takes each line that a script prints.
    pub print: Rc<dyn Fn(&str)>,
    /// Takes the sound events. Without it the game is silent.
    pub audio: Option<SoundSink>,
    /// Keeps saved data between runs. Without it the data stays in memory until the game ends or restarts.
    pub saves: Option<Rc<dyn Storage>>,
    /// For players: a mod that fails is switched off, where otherwise it would stop the game.
    pub is_shipped: bool,
    pub timer: Timer,
    /// Lets a window answer while a script runs on and on.
    pub on_stall: Option<OnStall>,
    pub tuning: Tuning,
}

impl Options {
    /// Connects a game to nothing outside.
    pub fn new(timer: Timer) -> Self {
        Self {
            seed: 0,
            args: Vec::new(),
            workers: Workers::default(),
            print: Rc::new(|_| {}),
            audio: None,
            saves: None,
            is_shipped: false,
            timer,
            on_stall: None,
            tuning: Tuning::default(),
        }
    }
}

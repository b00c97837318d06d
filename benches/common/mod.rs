//! Starts and times workloads, in this process and in the build that users get.
#![allow(dead_code, reason = "each benchmark uses a part of this")]

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use snout_script::{Game, Options};

/// As in the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches").join(relative)
}

/// Whether the command line asks for a case: it names no case, or a part of this one's name.
pub fn is_wanted(name: &str) -> bool {
    let filters: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
}

pub struct Workload {
    pub game: Game,
    pub printed: Rc<RefCell<Vec<String>>>,
    render: bool,
}

impl Workload {
    pub fn start(name: &str, args: &[(&str, String)], render: bool) -> Self {
        let printed = Rc::new(RefCell::new(Vec::new()));
        let lines = Rc::clone(&printed);
        let options = Options {
            args: args.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect(),
            print: Rc::new(move |line| lines.borrow_mut().push(line.to_owned())),
            ..snout::options()
        };
        let pack = snout::folder::open(&path("workloads").join(name)).expect("the workload is there");
        Self { game: Game::start(vec![pack], options), printed, render }
    }

    /// Runs some ticks, and returns their mean time in milliseconds.
    pub fn time(&mut self, ticks: u32) -> f64 {
        self.printed.borrow_mut().clear();
        let start = Instant::now();
        for _ in 0..ticks {
            self.game.tick();
            if self.render {
                self.game.draw();
            }
        }
        if let Some(error) = self.game.error() {
            panic!("{error:#}");
        }
        start.elapsed().as_secs_f64() * 1000.0 / f64::from(ticks)
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

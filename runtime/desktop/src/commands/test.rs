//! `snout test`.

use std::rc::Rc;

use anyhow::{Result, bail};
use snout_script::Options;
use snout_tools::testing::{self, Suite};

use super::Subject;
use crate::log;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Run only the tests that have this in their name or their file's
    #[arg(long, short, value_name = "TEXT")]
    filter: Option<String>,
    /// Write the golden frames that are missing or differ
    #[arg(long)]
    update: bool,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
}

impl Tally {
    fn record(&mut self, title: &str, outcome: snout_script::Result<Vec<String>>) {
        match outcome {
            Ok(written) => {
                self.passed += 1;
                log::output(format_args!("ok      {title}"));
                written.iter().for_each(|path| log::output(format_args!("wrote   {path}")));
            }
            Err(error) => {
                self.failed += 1;
                log::output(format_args!("FAILED  {title}"));
                log::diagnostic(error);
            }
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let packs = args.subject.packs()?;
    let options = Options { print: Rc::new(|line| log::output(line)), ..crate::options() };
    // A game's tests describe it as it is without mods.
    let owners = if args.subject.mods.is_empty() { 0..1 } else { 1..packs.len() };
    let is_wanted = |title: &str| args.filter.as_ref().is_none_or(|filter| title.contains(filter));
    let mut tally = Tally::default();
    for owner in owners {
        let mut suite = Suite::new(&packs, owner, options.clone(), args.update)?;
        for path in testing::files(&packs[owner]) {
            let file = packs[owner].display(&path);
            let tests = suite.tests_in(&path).map_err(|error| tally.record(&file, Err(error)));
            for test in tests.unwrap_or_default() {
                let title = format!("{file}: {}", test.name);
                if is_wanted(&title) {
                    tally.record(&title, suite.run(&test));
                }
            }
        }
        for path in testing::recordings(&packs[owner]) {
            let title = packs[owner].display(&path);
            if is_wanted(&title) {
                tally.record(&title, suite.replay(&path).map(|()| Vec::new()));
            }
        }
    }

    log::output(format_args!("{} passed, {} failed", tally.passed, tally.failed));
    match (tally.passed, tally.failed, &args.filter) {
        (0, 0, Some(filter)) => bail!("no test has \"{filter}\" in its name or its file's"),
        (0, 0, None) => bail!("there are no tests; a file such as tests/game.lua defines them with test(name, body)"),
        (_, 0, _) => Ok(()),
        _ => bail!("not every test passed"),
    }
}

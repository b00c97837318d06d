//! The command line.

use std::env;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{Parser, Subcommand};

use crate::load::Shipped;
use crate::run::{self, PlayArgs, RunArgs};
use crate::{alert, commands, log, shipping};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    about: About,
}

/// A game made with Snout
#[derive(Parser)]
struct ShippedCli {
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    about: About,
}

#[derive(clap::Args)]
struct About {
    /// Print the licences of Snout and of the libraries in it
    #[arg(long, alias = "licenses")]
    licences: bool,
}

impl About {
    fn print_or(&self, play: impl FnOnce() -> Result<()>) -> Result<()> {
        if !self.licences {
            return play();
        }
        log::output(shipping::LICENCES);
        Ok(())
    }
}

#[derive(Subcommand)]
enum Command {
    /// Play a game (this is the default)
    Run(RunArgs),
    /// Make a small game to start from
    New(commands::new::Args),
    /// Find the mistakes in a pack without playing it
    Check(commands::check::Args),
    /// Run a pack's tests
    Test(commands::test::Args),
    /// Play a recording, and say where the game differs from it
    Replay(commands::replay::Args),
    /// Put a pack into one .snout file
    Pack(commands::pack::Args),
    /// Make a game into one file for players: a page or a program
    Export(commands::export::Args),
}

/// `shipped` is the game that this executable comes with.
fn dispatch(shipped: Option<Shipped>) -> Result<()> {
    if let Some(shipped) = shipped {
        match ShippedCli::try_parse() {
            Ok(cli) => return cli.about.print_or(|| alerting(|| run::shipped(shipped, &cli.play))),
            Err(error) if shipped.is_inside() => error.exit(),
            // A pack that only happens to be beside Snout mustn't take its commands away.
            Err(_) => {}
        }
    }
    let cli = Cli::parse();
    match cli.command.unwrap_or(Command::Run(cli.run)) {
        Command::Run(args) => cli.about.print_or(|| run::run(&args)),
        Command::New(args) => commands::new::run(&args),
        Command::Check(args) => commands::check::run(&args),
        Command::Test(args) => commands::test::run(&args),
        Command::Replay(args) => commands::replay::run(&args),
        Command::Pack(args) => commands::pack::run(&args),
        Command::Export(args) => commands::export::run(&args),
    }
}

/// Shows a failure in a message box too, since a player has no terminal.
fn alerting<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Err(anyhow!("Snout has a bug: {}", text.unwrap_or_default()))
    });
    // A damaged game can't get as far as parsing its arguments.
    let is_headless = env::args_os().any(|argument| argument == "--headless");
    outcome.inspect_err(|error| {
        if !is_headless {
            alert::show(&describe(error));
        }
    })
}

fn describe(error: &anyhow::Error) -> String {
    // anyhow would leave out a script's traceback.
    match error.chain().next().and_then(|outermost| outermost.downcast_ref::<snout_script::Error>()) {
        Some(error) => format!("{error:#}"),
        None => format!("{error:#}"),
    }
}

pub fn main() -> ExitCode {
    match alerting(Shipped::find).and_then(dispatch) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::diagnostic(format_args!("error: {}", describe(&error)));
            ExitCode::FAILURE
        }
    }
}

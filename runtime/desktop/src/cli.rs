//! The command line.

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::load::Shipped;
use crate::run::{self, PlayArgs, RunArgs};
use crate::{commands, log};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: RunArgs,
}

/// A game made with Snout
#[derive(Parser)]
struct ShippedCli {
    #[command(flatten)]
    play: PlayArgs,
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
    /// Make one executable of the runtime and a game
    Export(commands::export::Args),
}

fn dispatch() -> Result<()> {
    if let Some(shipped) = Shipped::find()? {
        match ShippedCli::try_parse() {
            Ok(cli) => return run::shipped(shipped, &cli.play),
            Err(error) if shipped.is_inside() => error.exit(),
            // A pack that only happens to be beside Snout mustn't take its commands away.
            Err(_) => {}
        }
    }
    let cli = Cli::parse();
    match cli.command.unwrap_or(Command::Run(cli.run)) {
        Command::Run(args) => run::run(&args),
        Command::New(args) => commands::new::run(&args),
        Command::Check(args) => commands::check::run(&args),
        Command::Test(args) => commands::test::run(&args),
        Command::Replay(args) => commands::replay::run(&args),
        Command::Pack(args) => commands::pack::run(&args),
        Command::Export(args) => commands::export::run(&args),
    }
}

pub fn main() -> ExitCode {
    dispatch().map_or_else(
        |error| {
            // anyhow would leave out a script's traceback.
            match error.chain().next().and_then(|outermost| outermost.downcast_ref::<snout_script::Error>()) {
                Some(error) => log::diagnostic(format_args!("error: {error:#}")),
                None => log::diagnostic(format_args!("error: {error:#}")),
            }
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

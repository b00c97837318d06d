//! The command line.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::run::{self, RunArgs};
use crate::{commands, log};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: RunArgs,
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
    /// Put a pack into one .snout file
    Pack(commands::pack::Args),
    /// Make one executable of the runtime and a game
    Export(commands::export::Args),
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command.unwrap_or(Command::Run(cli.run)) {
        Command::Run(args) => run::run(&args),
        Command::New(args) => commands::new::run(&args),
        Command::Check(args) => commands::check::run(&args),
        Command::Test(args) => commands::test::run(&args),
        Command::Pack(args) => commands::pack::run(&args),
        Command::Export(args) => commands::export::run(&args),
    };
    result.map_or_else(
        |error| {
            log::diagnostic(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

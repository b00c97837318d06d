//! `snout export`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::check::check;
use crate::shipping::payload;
use crate::shipping::systems::System;
use crate::{load, log};

#[derive(clap::Args)]
pub struct Args {
    /// The game's folder or .snout file
    #[arg(default_value = ".")]
    pack: PathBuf,
    /// The file to write; .exe or .app is added where the system needs it
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Snout's executable for another system [default: this one]
    #[arg(long, value_name = "FILE")]
    runtime: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let runtime = args.runtime.clone().map_or_else(std::env::current_exe, Ok)?;
    let (program, system) =
        read_runtime(&runtime).with_context(|| format!("can't use {} as the runtime", runtime.display()))?;
    if args.runtime.is_some() && !payload::is_runtime(&program) {
        // Only a warning, since a compressed executable hides the magic bytes.
        log::diagnostic(format_args!("warning: {} doesn't look like Snout, so it may not play", runtime.display()));
    }
    let output = system.output(&args.output);
    for input in [&runtime, &args.pack].into_iter().filter_map(|path| path.canonicalize().ok()) {
        let is_input = output.canonicalize().is_ok_and(|output| output == input);
        ensure!(!is_input, "{} is what the game is made from; choose another name to write to", output.display());
    }

    let pack = load::game(&args.pack)?;
    let manifest = pack.manifest()?;
    let zip = pack.to_zip().with_context(|| format!("can't pack {}", args.pack.display()))?;
    // It is the archive that is checked, so a file that didn't make it in is missed now and not by a player.
    check(vec![snout_script::Pack::from_zip(zip.clone())?]).context("nothing was exported")?;
    if manifest.name.is_none() {
        log::diagnostic("note: pack.toml gives no name, so saves will go by the executable's, and not follow a rename");
    }
    system.write(&output, program, &zip, &manifest)?;
    log::output(format_args!("wrote {}", output.display()));
    Ok(())
}

fn read_runtime(path: &Path) -> Result<(Vec<u8>, System)> {
    ensure!(path.metadata()?.is_file(), "it is not a file");
    let program = std::fs::read(path)?;
    System::of(&program).map(|system| (program, system))
}

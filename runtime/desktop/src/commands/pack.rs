//! `snout pack`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::shipping::{self, Mode, archive};
use crate::{load, log};

#[derive(clap::Args)]
pub struct Args {
    /// The folder of a game or a mod
    #[arg(default_value = ".")]
    pack: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE.snout")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let pack = load::open(&args.pack)?;
    pack.manifest()?;
    let zip = archive::build(&pack, &args.output).with_context(|| format!("can't pack {}", args.pack.display()))?;
    shipping::write(&args.output, &zip, Mode::Data)?;
    log::output(format_args!("wrote {} ({} KiB)", args.output.display(), zip.len().div_ceil(1024)));
    Ok(())
}

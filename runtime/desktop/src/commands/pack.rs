//! `snout pack`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use snout_assets::pack::is_packed;

use crate::output::{self, Kind, Mode, Overwrite};
use crate::{load, log};

const PACK: Kind = Kind { name: "a pack that Snout made", is_at: |path| is_packed(&output::start_of(path)) };

#[derive(clap::Args)]
pub struct Args {
    /// The folder of a game or a mod
    #[arg(default_value = ".")]
    pack: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE.snout")]
    output: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(args: &Args) -> Result<()> {
    args.overwrite.check(&args.output, &PACK)?;
    let zip = load::open(&args.pack)?.to_zip().with_context(|| format!("can't pack {}", args.pack.display()))?;
    output::write(&args.output, &zip, Mode::Data)?;
    log::output(format_args!("wrote {} ({} KiB)", args.output.display(), zip.len().div_ceil(1024)));
    Ok(())
}

//! `snout export`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use snout_script::Pack;

use super::check::check;
use crate::icon::Icon;
use crate::output::Overwrite;
use crate::shipping::{Contents, Package, Runtime, System};
use crate::{load, log};

#[derive(clap::Args)]
pub struct Args {
    /// The game's folder or .snout file
    #[arg(default_value = ".")]
    pack: PathBuf,
    /// The file to write. .html, .exe or .app is added where the system needs it; a .zip holds the same, for uploading
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The system to export for [default: the one that the output's extension names, or else this one]
    #[arg(long = "for", value_name = "SYSTEM")]
    system: Option<System>,
    /// Snout's runtime for that system [default: the one in the runtimes folder beside snout]
    #[arg(long, value_name = "FILE")]
    runtime: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(args: &Args) -> Result<()> {
    let runtime = args.runtime()?;
    let package = Package::new(&args.output, runtime.system);
    args.overwrite.check(&package.path, &Package::KIND)?;

    let zip = load::game(&args.pack)?.to_zip().with_context(|| format!("can't pack {}", args.pack.display()))?;
    // It is the archive that is checked, since that is what players get.
    let pack = Pack::from_zip(zip.clone())?;
    check(vec![pack.clone()]).context("nothing was exported")?;
    let contents = Contents { zip, manifest: pack.manifest()?, icon: Icon::of(&pack)?, stem: package.stem() };
    if contents.manifest.name.is_none() {
        log::diagnostic("note: pack.toml gives no name, so saves will go by the file's, and not follow a rename");
    }
    package.write(runtime, &contents)?;
    log::output(format_args!("wrote {}", package.path.display()));
    Ok(())
}

impl Args {
    fn runtime(&self) -> Result<Runtime> {
        let named = System::named_by(&self.output);
        let runtime = match (&self.runtime, self.system.or(named)) {
            (Some(path), _) => Runtime::read(path)?,
            (None, Some(system)) => Runtime::installed(system)?,
            (None, None) => Runtime::this()?,
        };
        match (self.system, named, runtime.system) {
            (Some(wanted), _, actual) if wanted != actual => bail!("the runtime is for {actual}, and not for {wanted}"),
            (_, Some(named), actual) if named != actual => {
                bail!("{} is a name for {named}, and the export is for {actual}", self.output.display())
            }
            _ => Ok(runtime),
        }
    }
}

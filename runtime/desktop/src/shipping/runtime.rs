//! Finds the runtime that a game is exported with.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use memchr::memmem;

use super::{System, payload};
use crate::log;

/// Every runtime of this release holds this text: a program has it here, and the page in its `generator` tag.
const RELEASE: &str = concat!("Snout ", env!("CARGO_PKG_VERSION"), "\"");

pub struct Runtime {
    pub system: System,
    pub(super) bytes: Vec<u8>,
}

impl Runtime {
    pub fn this() -> Result<Self> {
        let bytes = fs::read(env::current_exe()?).context("can't read Snout's own executable")?;
        Ok(Self { system: System::THIS, bytes })
    }

    /// The one in the `runtimes` folder beside this program. For its own system, this program will do.
    pub fn installed(system: System) -> Result<Self> {
        let path = installed_path(system)?;
        if path.exists() {
            Self::read(&path)
        } else if system == System::THIS {
            Self::this()
        } else {
            bail!(
                "there is no runtime for {system} at {}. Build it with `tools/runtime {system}` in Snout's source, \
                 or name one with --runtime",
                path.display()
            )
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let attempt = || {
            ensure!(path.metadata()?.is_file(), "it is not a file");
            let bytes = fs::read(path)?;
            let system = System::of(&bytes)?;
            if system != System::Web && !payload::is_runtime(&bytes) {
                // Only a warning, since a compressed executable hides the magic bytes.
                log::diagnostic(format_args!(
                    "warning: {} doesn't look like Snout, so it may not play",
                    path.display()
                ));
            } else if memmem::find(&bytes, black_box(RELEASE).as_bytes()).is_none() {
                bail!("it is from another release than this one, {}", env!("CARGO_PKG_VERSION"));
            }
            Ok(Self { system, bytes })
        };
        attempt().with_context(|| format!("can't use {} as the runtime", path.display()))
    }
}

fn installed_path(system: System) -> Result<PathBuf> {
    let file = PathBuf::from(format!("snout-{system}"));
    // For macOS it is a bare program, and not a bundle.
    let file = if system == System::Macos { file } else { system.with_extension(&file) };
    // `snout` may be a link on the PATH. On Windows, following links gives a prefix that reads badly in a message.
    let program = env::current_exe()?;
    let program = if cfg!(windows) { program } else { program.canonicalize()? };
    Ok(program.with_file_name("runtimes").join(file))
}

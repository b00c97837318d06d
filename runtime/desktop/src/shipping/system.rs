//! The systems that a game can be exported for.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ValueEnum;

use crate::web_export;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum System {
    Web,
    Windows,
    Linux,
    Macos,
}

impl System {
    pub const THIS: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::Macos
    } else {
        Self::Linux
    };

    pub fn of(runtime: &[u8]) -> Result<Self> {
        Ok(match runtime {
            [0x7f, b'E', b'L', b'F', ..] => Self::Linux,
            [b'M', b'Z', ..] => Self::Windows,
            // Mach-O, for one architecture or universal.
            [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => Self::Macos,
            _ if web_export::is_runtime(runtime) => Self::Web,
            _ => bail!("it is not a program for Linux, macOS or Windows, or Snout's page for the web"),
        })
    }

    /// The one whose extension a path has.
    pub fn named_by(path: &Path) -> Option<Self> {
        let is_named = |system: &Self| system.extension().is_some_and(|wanted| has_extension(path, wanted));
        Self::value_variants().iter().copied().find(is_named)
    }

    /// Adds the extension that the system needs.
    pub fn with_extension(self, path: &Path) -> PathBuf {
        match self.extension() {
            Some(extension) if !has_extension(path, extension) => path.with_added_extension(extension),
            _ => path.to_owned(),
        }
    }

    fn extension(self) -> Option<&'static str> {
        match self {
            Self::Web => Some("html"),
            Self::Windows => Some("exe"),
            Self::Linux => None,
            Self::Macos => Some("app"),
        }
    }
}

/// As the command line spells it.
impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no variant is skipped").get_name())
    }
}

pub(super) fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

//! Exported games: what one is on each system, and how it finds its pack again.

pub mod layout;
mod macos;
mod package;
pub mod payload;
mod runtime;
mod system;
mod windows;

use snout_assets::pack::Manifest;

pub use package::Package;
pub use runtime::Runtime;
pub use system::System;

use crate::icon::Icon;

/// Those of all that this program is made of. `tools/licences` writes the file.
pub const LICENCES: &str = include_str!("../../licences/desktop.txt");

/// What an export is made from, besides a runtime.
pub struct Contents {
    pub zip: Vec<u8>,
    pub manifest: Manifest,
    pub icon: Option<Icon>,
    /// The name of the program that the player starts, without its extension.
    pub stem: String,
}

impl Contents {
    fn name(&self) -> &str {
        self.manifest.name.as_deref().unwrap_or(&self.stem)
    }

    fn title(&self) -> &str {
        self.manifest.title.as_deref().unwrap_or(self.name())
    }

    fn version(&self) -> &str {
        self.manifest.version.as_deref().unwrap_or("0.0.0")
    }

    /// The numbers that start the version, for the systems that take nothing else: 1, 2 and 0 of `v1.2-beta`.
    fn version_numbers(&self) -> [u16; 3] {
        let version = self.version().trim_start_matches('v');
        let numeric = version.split(|it: char| it != '.' && !it.is_ascii_digit()).next().unwrap_or_default();
        let mut numbers = numeric.split('.').map(|number| number.parse().unwrap_or(0));
        std::array::from_fn(|_| numbers.next().unwrap_or(0))
    }
}

//! A pack that is one script, in memory.

use snout_sim::Result;

use super::{Pack, Source};

struct Script(String);

impl Pack {
    /// A pack whose only file is `scripts/main.lua`.
    pub fn of_script(main: &str) -> Self {
        Self::new(Script(main.to_owned()))
    }
}

impl Source for Script {
    fn list(&self, folder: &str) -> Vec<String> {
        match folder {
            "" => vec!["scripts".to_owned()],
            "scripts" => vec!["main.lua".to_owned()],
            _ => Vec::new(),
        }
    }

    fn read(&self, _: &str) -> Result<Vec<u8>> {
        Ok(self.0.clone().into_bytes())
    }
}

//! A pack that is one script, which it holds as `scripts/main.lua`.

use std::path::Path;

use snout_sim::Result;

use super::{Pack, Source};

pub(super) const MAIN: &str = "scripts/main.lua";

enum Script {
    Text(String),
    File { source: Box<dyn Source>, path: String },
}

impl Pack {
    pub fn of_script(main: &str) -> Self {
        Self::new(Script::Text(main.to_owned()))
    }

    /// Messages call the script by its own `path`.
    pub fn of_script_in(source: impl Source + 'static, path: &str) -> Self {
        let script = Script::File { source: Box::new(source), path: path.to_owned() };
        Self { main_name: Some(path.to_owned()), ..Self::new(script) }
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
        match self {
            Self::Text(text) => Ok(text.clone().into_bytes()),
            Self::File { source, path } => source.read(path),
        }
    }

    fn folder(&self) -> Option<&Path> {
        match self {
            Self::Text(_) => None,
            Self::File { source, .. } => source.folder(),
        }
    }
}

//! The classes of a `.tiled-project`. They hold the defaults that Tiled shows, and leaves out of a map's file.

use rustc_hash::FxHashMap;
use snout_sim::{Error, Result};

use super::files::Files;
use super::property::{self, Properties};
use crate::asset::{FOLDER, name_of};
use crate::maps::tiled::syntax;
use crate::pack::{self, Pack};

#[derive(Default)]
pub struct Project(FxHashMap<String, Class>);

struct Class {
    members: Properties,
    /// What it can be the class of, besides a property.
    uses: Vec<String>,
}

impl Project {
    /// Reads the project of the map `name`, if it has one.
    pub(super) fn read(files: &mut Files, name: &str) -> Result<Self> {
        let projects = nearest(files.packs, &pack::normalize(FOLDER, name)?);
        let Some(path) = projects.first() else { return Ok(Self::default()) };
        let file = files.text(&name_of(path))?;
        if let Some(other) = projects.get(1) {
            let warning = format!("{other} is beside this project, and is not read; keep one of them");
            files.warnings.push(file.locate(0, Error::new(warning)));
        }
        let project = syntax::parse(&file, "project")?;
        let classes = project.all("propertyType").filter(|it| it.get("type") == Some("class")).map(|class| {
            let uses = class.get("useAs").unwrap_or_default().split(' ').map(str::to_owned).collect();
            Ok((class.get("name").unwrap_or_default().to_owned(), Class { members: property::read_all(class)?, uses }))
        });
        classes.collect::<Result<_>>().map(Self)
    }

    /// The defaults for a property of this class.
    pub fn members(&self, class: &str) -> Option<&Properties> {
        self.0.get(class).map(|class| &class.members)
    }

    /// The defaults for an "object", a "tile" or a "map" of this class.
    pub fn members_for(&self, owner: &str, class: &str) -> Option<&Properties> {
        self.0.get(class).filter(|class| class.uses.iter().any(|it| it == owner)).map(|class| &class.members)
    }
}

/// The project files in the nearest folder above a path that has any.
fn nearest(packs: &[Pack], path: &str) -> Vec<String> {
    let paths = std::iter::successors(Some(path), |path| Some(pack::parent(path)).filter(|_| !path.is_empty()));
    let in_folder = |folder: &str, pack: &Pack| -> Vec<String> {
        let is_project = |name: &&String| !name.starts_with('.') && name.ends_with(".tiled-project");
        pack.list(folder).iter().filter(is_project).map(|name| pack::join(folder, name)).collect()
    };
    let mut found = paths.skip(1).flat_map(|folder| packs.iter().rev().map(move |pack| in_folder(folder, pack)));
    found.find(|projects| !projects.is_empty()).unwrap_or_default()
}

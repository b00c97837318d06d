//! Turns properties into the values that a script sees, with their classes' defaults filled in.

use std::cell::Cell;
use std::collections::BTreeMap;

use glam::DVec2;
use rustc_hash::FxHashMap;
use snout_sim::{Result, bail};

use crate::maps::tiled::document::{Project, Properties, Property};
use crate::maps::tiled::limits;
use crate::plain::Plain;

/// What a script can learn about an object, in the game's coordinates.
#[derive(Default)]
pub(super) struct ObjectInfo<'a> {
    pub name: &'a str,
    pub center: DVec2,
    pub size: DVec2,
    /// Of a polygon or a polyline.
    pub points: Vec<DVec2>,
    pub is_entity: bool,
}

impl ObjectInfo<'_> {
    const KEYS: [&'static str; 4] = ["name", "width", "height", "points"];

    pub fn get(&self, key: &str) -> Option<Plain<'_>> {
        Some(match key {
            "name" if !self.name.is_empty() => Plain::Text(self.name.into()),
            "width" if self.size.x > 0.0 => Plain::Number(self.size.x),
            "height" if self.size.y > 0.0 => Plain::Number(self.size.y),
            "points" if !self.points.is_empty() => Plain::Points(&self.points),
            _ => return None,
        })
    }

    fn record(&self) -> Plain<'_> {
        let position = [("x", Plain::Number(self.center.x)), ("y", Plain::Number(self.center.y))];
        let rest = Self::KEYS.into_iter().filter_map(|key| Some((key, self.get(key)?)));
        Plain::Record(position.into_iter().chain(rest).map(|(key, value)| (key.into(), value)).collect())
    }
}

/// The values given for one name, from the most general. The last holds, but those of a class are merged.
pub(super) type Overrides<'p> = Vec<&'p Property>;

pub(super) struct Values<'a> {
    project: &'a Project,
    /// Every object of the map, by its id.
    pub objects: FxHashMap<u32, ObjectInfo<'a>>,
    /// A class is copied for each use, so a few small ones can make billions of values.
    count: Cell<usize>,
}

impl<'a> Values<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, objects: FxHashMap::default(), count: Cell::new(0) }
    }

    /// Later sets override earlier ones.
    pub fn by_name<'p>(&self, sets: impl Iterator<Item = &'p Properties>) -> Result<BTreeMap<&'p str, Overrides<'p>>> {
        let mut names = BTreeMap::<&str, Overrides>::new();
        for (name, property) in sets.flatten() {
            self.spend(
                name.len() + if let Property::Text(text) | Property::File(text) = property { text.len() } else { 0 },
            )?;
            names.entry(name).or_default().push(property);
        }
        Ok(names)
    }

    /// Counts a value, and more for its text.
    fn spend(&self, bytes: usize) -> Result<()> {
        self.count.update(|count| count + 1 + bytes / limits::BYTES_PER_VALUE);
        if self.count.get() > limits::VALUES {
            bail!("too many properties, with their classes' defaults: the limit is {}", limits::VALUES);
        }
        Ok(())
    }

    pub fn record<'p>(&'p self, sets: impl Iterator<Item = &'p Properties>) -> Result<Plain<'p>> {
        let members = self.by_name(sets)?.into_iter().map(|(name, all)| Ok((name.into(), self.plain(&all)?)));
        members.collect::<Result<_>>().map(Plain::Record)
    }

    pub fn plain<'p>(&'p self, overrides: &[&'p Property]) -> Result<Plain<'p>> {
        self.nested(overrides, 0)
    }

    fn nested<'p>(&'p self, overrides: &[&'p Property], depth: usize) -> Result<Plain<'p>> {
        if depth > limits::DEPTH {
            bail!("a class contains itself, or is nested too deeply: the limit is {} levels", limits::DEPTH);
        }
        Ok(match overrides.last().expect("a name has a value") {
            Property::Text(text) => Plain::Text(text.into()),
            Property::List(items) => {
                let item = |item| self.spend(0).and_then(|()| self.nested(&[item], depth + 1));
                Plain::List(items.iter().map(item).collect::<Result<_>>()?)
            }
            Property::Class(_) => self.class(overrides, depth)?,
            simple => self.simple(simple),
        })
    }

    fn simple(&self, property: &Property) -> Plain<'_> {
        match property {
            Property::Bool(flag) => Plain::Bool(*flag),
            Property::Number(number) => Plain::Number(*number),
            Property::Color(color) => Plain::Text(color.map(|it| it.to_string()).unwrap_or_default().into()),
            Property::File(path) if !path.is_empty() => Plain::Text(path.clone().into()),
            Property::Object(id) => self.objects.get(id).map_or(Plain::Nil, ObjectInfo::record),
            _ => Plain::Nil,
        }
    }

    fn class<'p>(&'p self, overrides: &[&'p Property], depth: usize) -> Result<Plain<'p>> {
        let all = overrides.iter().filter_map(|it| if let Property::Class(value) = it { Some(value) } else { None });
        let class = all.clone().rfind(|value| !value.class.is_empty()).map_or("", |value| &value.class);
        let values = all.filter(|value| value.class.is_empty() || value.class == class);
        let sets = self.project.members(class).into_iter().chain(values.clone().map(|value| &value.members));
        let member = |(name, overrides): (&'p str, Overrides<'p>)| {
            let owner = values.clone().rfind(|value| value.members.contains_key(name));
            let retyped = owner.and_then(|it| it.members[name].retyped_like(overrides[0], &it.folder));
            Ok((name.into(), retyped.map_or_else(|| self.nested(&overrides, depth + 1), |it| Ok(self.simple(&it)))?))
        };
        self.by_name(sets)?.into_iter().map(member).collect::<Result<_>>().map(Plain::Record)
    }
}

//! Reads the files of one map. Each tileset and template is read once, however often it is named.

use rustc_hash::FxHashMap;
use snout_sim::{Error, Result, bail};
use xxhash_rust::xxh3::xxh3_64;

use super::object::Object;
use super::tileset::{GidTable, Tileset, relative_to};
use crate::asset::Asset;
use crate::maps::tiled::limits;
use crate::maps::tiled::syntax::{self, Element, TextFile};
use crate::pack::{self, Pack};

/// The name of each file that was read, with a hash of its text.
#[derive(Clone, Default)]
pub struct TextHashes(Vec<(String, u64)>);

impl TextHashes {
    pub fn are_current(&self, packs: &[Pack]) -> bool {
        self.0.iter().all(|(name, hash)| read(packs, name).is_ok_and(|file| xxh3_64(file.text.as_bytes()) == *hash))
    }
}

fn read(packs: &[Pack], name: &str) -> Result<TextFile> {
    let Asset { pack, path } = Asset::find(packs, name)?;
    Ok(TextFile { text: pack.read_text(&path)?, name: pack.display(&path).into(), folder: pack::parent(name).into() })
}

struct Template {
    object: Object,
    bytes: u64,
}

pub(super) struct Files<'a> {
    pub packs: &'a [Pack],
    pub warnings: Vec<Error>,
    pub hashes: TextHashes,
    pub tilesets: Vec<Tileset>,
    tileset_indices: FxHashMap<String, usize>,
    templates: FxHashMap<String, Template>,
    text_bytes: u64,
    template_bytes: u64,
}

impl<'a> Files<'a> {
    pub fn new(packs: &'a [Pack]) -> Self {
        let (warnings, hashes, tilesets, tileset_indices, templates) = Default::default();
        Self { packs, warnings, hashes, tilesets, tileset_indices, templates, text_bytes: 0, template_bytes: 0 }
    }

    pub fn text(&mut self, name: &str) -> Result<TextFile> {
        let file = read(self.packs, name)?;
        self.text_bytes += file.text.len() as u64;
        if self.text_bytes > limits::TEXT_BYTES || self.hashes.0.len() == limits::FILES {
            let (size, count) = (limits::TEXT_BYTES >> 20, limits::FILES);
            bail!("the map is too large: the limit is {size} MiB and {count} files, with its tilesets and templates");
        }
        self.hashes.0.push((name.to_owned(), xxh3_64(file.text.as_bytes())));
        Ok(file)
    }

    /// Reads the tilesets of a map or a template, which is in the file `name`.
    pub fn gid_table(&mut self, owner: &Element, name: &str) -> Result<GidTable> {
        if owner.all("tileset").count() > limits::TILESETS {
            return Err(owner.error(format!("too many tilesets: the limit is {}", limits::TILESETS)));
        }
        let entry = |tileset: &Element| {
            let index = match tileset.get("source") {
                Some(source) => self.external_tileset(tileset, relative_to(name, source))?,
                None => self.add_tileset(tileset, name)?,
            };
            Ok((tileset.required("firstgid")?, index))
        };
        owner.all("tileset").map(entry).collect::<Result<_>>().map(GidTable::new)
    }

    fn add_tileset(&mut self, tileset: &Element, name: &str) -> Result<usize> {
        self.tilesets.push(Tileset::read(tileset, name)?);
        Ok(self.tilesets.len() - 1)
    }

    fn external_tileset(&mut self, reference: &Element, name: String) -> Result<usize> {
        if let Some(index) = self.tileset_indices.get(&name) {
            return Ok(*index);
        }
        let index = if let Err(error) = Asset::find(self.packs, &name) {
            self.tilesets.push(Tileset { absence: Some(reference.locate(error)), ..Tileset::default() });
            self.tilesets.len() - 1
        } else {
            let file = self.text(&name).map_err(|error| reference.locate(error))?;
            self.add_tileset(&syntax::parse(&file, "tileset")?, &name)?
        };
        self.tileset_indices.insert(name, index);
        Ok(index)
    }

    /// A copy of a template's object.
    pub fn template(&mut self, name: &str) -> Result<Object> {
        if !self.templates.contains_key(name) {
            let template = self.read_template(name)?;
            self.templates.insert(name.to_owned(), template);
        }
        let template = &self.templates[name];
        self.template_bytes += template.bytes;
        if self.template_bytes > limits::TEMPLATE_BYTES {
            bail!("the template is too large for so many objects: the limit is {} MiB", limits::TEMPLATE_BYTES >> 20);
        }
        Ok(template.object.clone())
    }

    fn read_template(&mut self, name: &str) -> Result<Template> {
        let file = self.text(name)?;
        let template = syntax::parse(&file, "template")?;
        let object = template.child("object").ok_or_else(|| template.error("a template needs an object"))?;
        if object.get("template").is_some() {
            return Err(object.error("a template can't use a template"));
        }
        let object = Object::read(object, &self.gid_table(&template, name)?, Object::default())?;
        Ok(Template { object, bytes: file.text.len() as u64 })
    }
}

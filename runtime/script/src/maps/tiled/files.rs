//! Feeds the `tiled` crate from the packs: each file is read, vetted, and handed over as XML.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use snout_sim::{Error, Result, bail};
use xxhash_rust::xxh3::xxh3_64;

use super::element::{Document, Element};
use super::vet::Vet;
use super::{json, limits};
use snout_assets::pack::Pack;
use snout_assets::{Asset, extension};

/// A map with its tilesets and templates.
pub(super) struct Parsed {
    pub map: tiled::Map,
    pub document: Rc<Document>,
    /// Where each object is in the document, by its id.
    pub objects: FxHashMap<u32, usize>,
    pub texts: Texts,
}

/// The names of the files that were read, each with a digest of its text.
#[derive(Clone, Default)]
pub(super) struct Texts(Vec<(String, u64)>);

impl Texts {
    pub fn are_current(&self, packs: &[Pack]) -> bool {
        self.0.iter().all(|(name, digest)| read(packs, name).is_ok_and(|it| xxh3_64(it.text.as_bytes()) == *digest))
    }
}

pub(super) fn parse(packs: &[Pack], name: &str) -> Result<Parsed> {
    let files = Files { packs, vet: Vet::default(), texts: Texts::default(), bytes: 0, map: None, at: Rc::default() };
    let mut loader = tiled::Loader::with_reader(files);
    let map = loader.load_tmx_map(name);
    let files = loader.reader_mut();
    let map = map.map_err(|error| {
        let error = match error {
            tiled::Error::ResourceLoadingError { err, .. } if err.is::<Error>() => *err.downcast().expect("it is one"),
            other => Error::new(other.to_string()),
        };
        match files.at.take() {
            Some((document, offset)) => document.blame(offset, error),
            None => error,
        }
    })?;
    let (objects, texts) = (std::mem::take(&mut files.vet.objects), std::mem::take(&mut files.texts));
    Ok(Parsed { map, document: files.map.take().expect("it was read first"), objects, texts })
}

/// A path that the crate has joined, as a script would write it.
pub(super) fn asset_name(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

fn read(packs: &[Pack], name: &str) -> Result<Document> {
    let Asset { pack, path } = Asset::find(packs, name)?;
    Ok(Document { text: pack.read_text(&path)?, file: pack.display(&path).into() })
}

/// The element that the crate has read last, which is the one to blame for its errors.
type Progress = Rc<RefCell<Option<(Rc<Document>, usize)>>>;

struct Files<'a> {
    packs: &'a [Pack],
    vet: Vet,
    texts: Texts,
    bytes: usize,
    map: Option<Rc<Document>>,
    at: Progress,
}

impl Files<'_> {
    fn root(&mut self, name: &str, document: &Document) -> Result<Element> {
        self.bytes += document.text.len();
        if self.bytes > limits::TEXT_BYTES || self.texts.0.len() > limits::FILES {
            let (size, count) = (limits::TEXT_BYTES >> 20, limits::FILES);
            bail!("the map is too large: the limit is {size} MiB and {count} files, with its tilesets and templates");
        }
        let mut root = match &*extension(name) {
            "tmj" | "json" if self.map.is_none() => json::parse(document, "map")?,
            "tsj" | "json" => json::parse(document, "tileset")?,
            "tj" => json::parse(document, "template")?,
            _ => Element::from_xml(document)?,
        };
        let expected: &[&str] = if self.map.is_none() { &["map"] } else { &["tileset", "template"] };
        if !expected.contains(&&*root.name) {
            bail!("expected a Tiled {}, not \"{:.40}\"", expected.join(" or "), root.name);
        }
        if root.name == "template" && self.vet.templated_objects * document.text.len() > limits::TEMPLATE_BYTES {
            bail!("the template is too large for so many objects: the limit is {} MiB", limits::TEMPLATE_BYTES >> 20);
        }
        self.vet.file(document, &mut root)?;
        Ok(root)
    }
}

impl tiled::ResourceReader for Files<'_> {
    type Resource = Pieces;
    type Error = Error;

    fn read_from(&mut self, path: &Path) -> Result<Pieces> {
        let name = asset_name(path);
        let document = Rc::new(read(self.packs, &name)?);
        let mut pieces = Vec::new();
        self.root(&name, &document).map_err(|error| document.blame(0, error))?.write(&mut pieces);
        self.texts.0.push((name, xxh3_64(document.text.as_bytes())));
        self.map.get_or_insert_with(|| Rc::clone(&document));
        Ok(Pieces { document, rest: pieces.into_iter(), current: io::Cursor::default(), at: Rc::clone(&self.at) })
    }
}

/// Gives out one tag at a time, so that it knows how far the crate has got.
struct Pieces {
    document: Rc<Document>,
    rest: std::vec::IntoIter<(usize, String)>,
    current: io::Cursor<String>,
    at: Progress,
}

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64
            && let Some((offset, piece)) = self.rest.next()
        {
            self.at.replace(Some((Rc::clone(&self.document), offset)));
            self.current = io::Cursor::new(piece);
        }
        self.current.read(buffer)
    }
}

//! Golden frames: the reference screenshots under `tests/` that `t:frame` compares the canvas with.

use std::fs;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use snout_gfx::{Canvas, Image};
use snout_script::{Pack, limits};
use snout_sim::{Error, Result, bail};

use super::FOLDER;

pub(super) struct Goldens {
    pack: Pack,
    update: bool,
    /// The frames that this `--update` run has accepted, by name. Another test that names one must match it.
    accepted: FxHashMap<String, Vec<u8>>,
    written: Vec<String>,
}

impl Goldens {
    pub fn new(pack: Pack, update: bool) -> Self {
        Self { pack, update, accepted: FxHashMap::default(), written: Vec::new() }
    }

    pub fn take_written(&mut self) -> Vec<String> {
        std::mem::take(&mut self.written)
    }

    pub fn compare(&mut self, name: &str, canvas: &Canvas) -> Result<()> {
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_ ".contains(letter);
        if name.is_empty() || name.len() > limits::NAME_BYTES || !name.chars().all(is_plain) {
            bail!("\"{name:.40}\" can't name a frame: use letters, digits, spaces, - and _, and leave out \".png\"");
        }
        let (path, actual_path) = (format!("{FOLDER}/{name}.png"), format!("{FOLDER}/{name}.actual.png"));
        let golden = self.accepted.get(name).map_or_else(|| self.pack.read(&path), |png| Ok(png.clone()));
        let shown = self.pack.display(&path);
        let mut outcome = golden.and_then(|png| same(&png, canvas).map_err(|error| error.within(&shown)));
        if self.update && !self.accepted.contains_key(name) {
            let png = canvas.to_png()?;
            if outcome.is_err() {
                outcome = Ok(_ = self.write(&path, &png)?);
                self.written.push(shown);
            }
            self.accepted.insert(name.to_owned(), png);
        }
        let Err(error) = outcome else {
            // Deletes the frame that an earlier failure left, if there is one.
            _ = self.pack.folder().map(|folder| fs::remove_file(folder.join(actual_path)));
            return Ok(());
        };
        let actual = self.write(&actual_path, &canvas.to_png()?).map_err(|unwritten| unwritten.within(&error))?;
        let advice = if self.update { "give each frame its own name" } else { "if it is right, run with --update" };
        bail!("{error}; the actual frame is {}; {advice}", actual.display())
    }

    fn write(&self, path: &str, png: &[u8]) -> Result<PathBuf> {
        let Some(root) = self.pack.folder() else { bail!("frames can only be written to a pack that is a folder") };
        let target = root.join(path);
        // Renaming replaces a link, where writing would follow it out of the pack.
        let replace = || {
            let file = tempfile::Builder::new().make_in(root.join(FOLDER), |path| fs::File::create_new(path))?;
            std::io::Write::write_all(&mut file.as_file(), png)?;
            Ok::<_, std::io::Error>(file.persist(&target)?)
        };
        replace().map_err(|error| Error::new(format!("can't write {}: {error}", target.display())))?;
        Ok(target)
    }
}

fn same(png: &[u8], canvas: &Canvas) -> Result<()> {
    let (golden, size) = (Image::from_png(png)?, canvas.size());
    if golden.size() != size {
        bail!("it is {} by {}, and the game is {} by {}", golden.size().x, golden.size().y, size.x, size.y);
    }
    let mut differing = (0..).zip(golden.pixels().iter().zip(canvas.pixels())).filter(|(_, (a, b))| a != b);
    let Some((first, _)): Option<(u32, _)> = differing.next() else { return Ok(()) };
    bail!(
        "the game differs in {} of its pixels, first at {}, {}",
        differing.count() + 1,
        first % size.x,
        first / size.x
    )
}

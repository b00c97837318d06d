//! The service that reads a game's files.

use std::cell::RefCell;
use std::sync::Arc;

use snout_assets::{Assets, Pack, Sound};
use snout_gfx::Image;
use snout_sim::Result;

use crate::warnings::Warnings;

pub(crate) struct Files {
    /// The game, then its mods.
    pub packs: Vec<Pack>,
    pub assets: RefCell<Assets>,
    pub warnings: Warnings,
}

impl Files {
    pub fn new(packs: Vec<Pack>) -> Self {
        Self { packs, assets: RefCell::default(), warnings: Warnings::default() }
    }

    pub fn image(&self, name: &str) -> Result<Arc<Image>> {
        let mut assets = self.assets.borrow_mut();
        let image = assets.image(&self.packs, name);
        self.warnings.extend(&assets.take_warnings());
        image
    }

    /// Lends an image, so that a call made on every frame needn't count references atomically.
    #[inline]
    pub fn with_image<T>(&self, name: &str, work: impl FnOnce(&Arc<Image>) -> Result<T>) -> Result<T> {
        if let Some(image) = self.assets.borrow().loaded_image(name) {
            return work(image);
        }
        work(&self.image(name)?)
    }

    pub fn sound(&self, name: &str) -> Result<Sound> {
        self.assets.borrow_mut().sound(&self.packs, name)
    }
}

//! What each stored entity is attached to.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::quantities;
use crate::{EntityId, Result, World, bail};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredAttachment {
    /// Its place in the list of entities.
    child: u32,
    parent: Parent,
    offset: [f64; 2],
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Parent {
    Stored(u32),
    /// The only entity of this kind.
    Outside(String),
}

impl World {
    pub(super) fn store_attachments(
        &self,
        ids: &[EntityId],
        places: &FxHashMap<EntityId, u32>,
    ) -> Result<Vec<StoredAttachment>> {
        let attached = ids.iter().zip(0..).filter_map(|(id, child)| Some((*id, child, self.attachment(*id)?)));
        let store = |(id, child, (parent, offset)): (EntityId, u32, (EntityId, glam::DVec2))| {
            let only = self.entities.find_alive(parent).filter(|row| self.table(*row).population() == 1);
            let parent = match (places.get(&parent), only) {
                (Some(place), _) => Parent::Stored(*place),
                (None, Some(row)) => Parent::Outside(self.kind(row).name.to_string()),
                (None, None) => bail!(
                    "can't store {}: it is attached to {}, which is neither stored with it nor the only one of its kind",
                    self.describe(id),
                    self.describe(parent)
                ),
            };
            Ok(StoredAttachment { child, parent, offset: offset.to_array() })
        };
        attached.map(store).collect()
    }

    /// One whose parent is gone stays where it was.
    pub(super) fn restore_attachment(&mut self, stored: &StoredAttachment, ids: &[Option<EntityId>]) -> Result<()> {
        let restored = |place: u32| self.entities.find_alive((*ids.get(place as usize)?)?);
        let parent = match &stored.parent {
            Parent::Stored(place) => restored(*place),
            Parent::Outside(name) => self.only_one(name),
        };
        let (Some(child), Some(parent)) = (restored(stored.child), parent) else { return Ok(()) };
        self.attach(child, parent, Some(quantities(stored.offset)?.into()))
    }
}

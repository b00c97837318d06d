//! Which place in which map an entity came from. It is the same on every visit, so a game can remember the entity.

use std::fmt;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::entities::Entities;
use crate::{EntityId, Name};

/// Games keep its text in their saves, so that can never change.
#[derive(Clone, Debug)]
pub struct MapId {
    pub map: Name,
    pub spot: Spot,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spot {
    /// A column and a row of a text map.
    Cell([i32; 2]),
    /// A cell of one of Tiled's layers.
    Painted { cell: [i32; 2], layer: u32 },
    /// One of Tiled's objects.
    Object(u32),
}

impl fmt::Display for MapId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.spot {
            Spot::Cell([col, row]) => write!(f, "{}:{col},{row}", self.map),
            Spot::Painted { cell: [col, row], layer } => write!(f, "{}:{col},{row},{layer}", self.map),
            Spot::Object(id) => write!(f, "{}#{id}", self.map),
        }
    }
}

/// It changes only with the map, so snapshots share it.
#[derive(Clone, Default)]
pub struct MapIds(Rc<FxHashMap<EntityId, MapId>>);

impl MapIds {
    pub fn get(&self, entity: EntityId) -> Option<&MapId> {
        self.0.get(&entity)
    }

    pub fn insert(&mut self, entity: EntityId, id: MapId) {
        Rc::make_mut(&mut self.0).insert(entity, id);
    }

    pub(crate) fn forget_removed(&mut self, entities: &Entities) {
        let kept = self.0.iter().filter(|(entity, _)| entities.find(**entity).is_some());
        self.0 = Rc::new(kept.map(|(entity, id)| (*entity, id.clone())).collect());
    }
}

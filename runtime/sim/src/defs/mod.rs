//! Everything that scripts define, checked and with every name resolved to an id.
//!
//! Definitions never change: a reload builds new ones and swaps them in whole. Whatever a reload
//! drops stays in its list, marked `dormant`, so that ids held by the world stay valid.

mod kind;
mod overrides;
pub(crate) mod pair_rule;
pub(crate) mod pair_table;
mod rule;
mod selector;
mod shape;
mod steer;
mod style;
mod timer_roles;
mod view;

pub use kind::*;
pub use rule::*;
pub use selector::*;
pub use shape::*;
pub use steer::*;
pub use style::*;
pub(crate) use timer_roles::{TimerRole, pair_timers};
pub use view::*;

use crate::input::Action;
use crate::{ActionId, Error, KindId, Name, Result, ScentId, TileId};
use pair_table::PairTable;

#[derive(Clone, Debug)]
pub struct Defs {
    /// The first is the game.
    pub kinds: Vec<KindDef>,
    /// The first is empty floor.
    pub tiles: Vec<TileDef>,
    pub scents: Vec<ScentDef>,
    pub actions: Vec<Action>,
    pub pairs: PairTable,
}

#[derive(Clone, Debug, Default)]
pub struct TileDef {
    pub name: Name,
    pub dormant: bool,
    pub solid: bool,
    /// Its height at the left and at the right, in tiles.
    pub slope: Option<[f64; 2]>,
    pub tags: Vec<Name>,
    pub view: ViewDef,
    pub emits: Vec<(ScentId, f32)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScentDef {
    pub name: Name,
    pub dormant: bool,
    pub model: ScentModel,
    /// Solid tiles that it passes through.
    pub through: Vec<TileId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScentModel {
    Diffuse(Diffusion),
    Trail { decay: f32 },
    Distance { diagonal: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Diffusion {
    pub spread: f32,
    pub decay: f32,
    pub passes: u32,
    /// Whether a wall counts as 0, in place of the cell's own value.
    pub absorb: bool,
}

impl Default for Defs {
    /// A game with nothing in it.
    fn default() -> Self {
        let (kinds, tiles) = (vec![KindDef::empty("game".into())], vec![TileDef::empty()]);
        let pairs = PairTable::new(Vec::new(), &kinds, &tiles).expect("two classes are within the limit");
        Self { kinds, tiles, scents: Vec::new(), actions: Action::all(&[]), pairs }
    }
}

impl TileDef {
    /// Empty floor, which no name finds.
    pub fn empty() -> Self {
        Self { dormant: true, ..Self::default() }
    }
}

/// Something that scripts refer to by name.
pub trait Named {
    /// `None` while it can't be named.
    fn name(&self) -> Option<&str>;
}

/// The index of `name`, or an error that suggests the nearest one.
pub fn find<T: Named>(what: &str, items: &[T], name: &str) -> Result<usize> {
    let found = items.iter().position(|item| item.name() == Some(name));
    found.ok_or_else(|| Error::unknown(what, name, items.iter().filter_map(Named::name)))
}

macro_rules! named {
    ($($type:ty => |$item:ident| $visible:expr;)*) => {$(
        impl Named for $type {
            fn name(&self) -> Option<&str> {
                let $item = self;
                $visible.then_some(&*self.name)
            }
        }
    )*};
}

named! {
    KindDef => |kind| !kind.dormant;
    TileDef => |tile| !tile.dormant;
    ScentDef => |scent| !scent.dormant;
    StateDef => |state| !state.name.is_empty();
    FieldDef => |_field| true;
    Animation => |_animation| true;
    Action => |_action| true;
}

impl Defs {
    pub fn kind(&self, name: &str) -> Result<KindId> {
        find("kind", &self.kinds, name).map(KindId::new)
    }

    pub fn tile(&self, name: &str) -> Result<TileId> {
        find("tile", &self.tiles, name).map(TileId::new)
    }

    /// Whether a tile stops a scent, a ray or a path that passes `through` some solid ones.
    #[inline]
    pub fn is_wall(&self, tile: TileId, through: &[TileId]) -> bool {
        self.tiles[tile].solid && !through.contains(&tile)
    }

    pub fn scent(&self, name: &str) -> Result<ScentId> {
        find("scent", &self.scents, name).map(ScentId::new)
    }

    pub fn action(&self, name: &str) -> Result<ActionId> {
        find("action", &self.actions, name).map(ActionId::new)
    }
}

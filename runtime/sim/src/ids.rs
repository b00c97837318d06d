//! Typed indices. A kind, tile or scent keeps its id for the life of a game, across reloads.

use std::num::NonZeroU64;
use std::ops::{Index, IndexMut};

macro_rules! index_types {
    ($($(#[$doc:meta])* $name:ident($repr:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $repr);

        impl $name {
            /// The limits keep every index in range.
            pub const fn new(index: usize) -> Self {
                Self(index as $repr)
            }

            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        index_types!(@index $name, [T]);
        index_types!(@index $name, Vec<T>);
    )*};
    (@index $name:ident, $list:ty) => {
        impl<T> Index<$name> for $list {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.index()]
            }
        }

        impl<T> IndexMut<$name> for $list {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.index()]
            }
        }
    };
}

index_types! {
    KindId(u16);
    /// A state within its kind. A kind with no states has one, unnamed.
    StateId(u16);
    /// A field within its kind.
    FieldId(u16);
    TileId(u16);
    ScentId(u16);
    ActionId(u16);
    /// A sprite sheet. Its pixels are the renderer's business.
    SheetId(u32);
}

impl KindId {
    pub const GAME: Self = Self(0);
}

impl TileId {
    pub const EMPTY: Self = Self(0);
}

/// A slot and the generation of its tenant, so that a kept id never reaches a newer entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::NoUninit)]
#[repr(transparent)]
pub struct EntityId(pub NonZeroU64);

impl EntityId {
    /// Luau hashes only an id's low 32 bits, so some of the generation goes there.
    const SLOT_BITS: u32 = 24;

    /// No entity has it, as its generation is too high for any slot.
    pub const DESPAWNED: Self = Self(NonZeroU64::new(1 << (Self::SLOT_BITS + u32::BITS)).unwrap());

    pub(crate) fn new(slot: usize, generation: u32) -> Self {
        let bits = u64::from(generation) << Self::SLOT_BITS | slot as u64;
        Self(NonZeroU64::new(bits).expect("generations start at 1"))
    }

    pub fn slot(self) -> usize {
        (self.0.get() & ((1 << Self::SLOT_BITS) - 1)) as usize
    }

    /// False too if any higher bit is set, so a host may use those for ids of its own.
    #[inline(always)]
    pub(crate) fn is_of_generation(self, generation: u32) -> bool {
        self.0.get() >> Self::SLOT_BITS == generation.into()
    }

    pub(crate) fn generation(self) -> u32 {
        (self.0.get() >> Self::SLOT_BITS) as u32
    }
}

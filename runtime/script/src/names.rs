//! Resolves the strings that scripts pass, without hashing or comparing them.
//!
//! Luau asks once for each string's atom, a small number, and keeps it with the string. So atoms are
//! never reused, and a reload only rebuilds the table of what each one means.

use std::num::NonZeroU64;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use snout_sim::defs::{Defs, Named, Selection};
use snout_sim::{ActionId, FieldId, Handle, KindId, ScentId, StateId, TileId};

use crate::api::quick::Place;
use crate::api::{Key, Member};

/// A string from a script.
#[derive(Clone, Copy)]
pub(crate) struct Word<'a> {
    pub bytes: &'a [u8],
    /// Negative if it has none.
    pub atom: i32,
}

impl Word<'_> {
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(self.bytes)
    }
}

/// Everything that one name stands for.
#[derive(Clone, Default)]
pub(crate) struct Meaning {
    pub member: Option<Member>,
    pub key: Option<Key>,
    pub kind: Option<KindId>,
    pub tile: Option<TileId>,
    pub scent: Option<ScentId>,
    pub action: Option<ActionId>,
    /// Filled in when it is first used as a selector.
    pub selection: Option<Rc<Selection>>,
    within_kinds: Vec<(Place, Option<StateId>)>,
}

impl Meaning {
    #[inline]
    pub fn field(&self, kind: KindId) -> Option<FieldId> {
        match self.within_kinds.get(kind.index())?.0 {
            Place::Field(field) | Place::Amount(field) => Some(field),
            Place::Builtin(_) | Place::Other => None,
        }
    }

    #[inline]
    pub fn state(&self, kind: KindId) -> Option<StateId> {
        self.within_kinds.get(kind.index())?.1
    }

    fn within(&mut self, kind: usize) -> &mut (Place, Option<StateId>) {
        self.within_kinds.resize(self.within_kinds.len().max(kind + 1), Default::default());
        &mut self.within_kinds[kind]
    }
}

#[derive(Default)]
pub(crate) struct Names {
    numbers: FxHashMap<Box<[u8]>, usize>,
    meanings: Vec<Meaning>,
    nothing: Meaning,
    /// By atom, what `__namecall` would only pass a call on to.
    methods: Vec<Option<NonZeroU64>>,
    /// The names that scripts read back most, as ready-made Lua strings.
    pub kinds: Vec<Handle>,
    pub states: Vec<Vec<Handle>>,
    pub tiles: Vec<Handle>,
}

impl Names {
    /// Strings that are text and not names would only use the atoms up.
    const LONGEST_ATOM: usize = 64;

    /// The atom for a string that Luau hasn't asked about before.
    pub fn atom(&mut self, bytes: &[u8]) -> i16 {
        let has_room = bytes.len() <= Self::LONGEST_ATOM && self.meanings.len() < i16::MAX as usize;
        let number = if has_room { Some(self.number(bytes)) } else { self.numbers.get(bytes).copied() };
        number.and_then(|number| i16::try_from(number).ok()).unwrap_or(-1)
    }

    fn number(&mut self, bytes: &[u8]) -> usize {
        self.numbers.get(bytes).copied().unwrap_or_else(|| {
            self.numbers.insert(bytes.into(), self.meanings.len());
            self.meanings.push(Meaning::default());
            self.meanings.len() - 1
        })
    }

    #[inline(always)]
    pub fn by_atom(&self, atom: usize) -> Option<&Meaning> {
        self.meanings.get(atom)
    }

    #[inline(always)]
    pub fn place(&self, atom: usize, kind: KindId) -> Option<Place> {
        Some(self.by_atom(atom)?.within_kinds.get(kind.index())?.0)
    }

    #[inline(always)]
    pub fn method(&self, atom: usize) -> Option<NonZeroU64> {
        *self.methods.get(atom)?
    }

    /// `address` is that of a function which is held for good.
    pub fn set_method(&mut self, name: &str, address: NonZeroU64) {
        let number = self.number(name.as_bytes());
        self.methods.resize(self.methods.len().max(number + 1), None);
        self.methods[number] = Some(address);
    }

    #[inline]
    pub fn get(&self, word: Word) -> &Meaning {
        self.by_atom(word.atom as usize).unwrap_or_else(|| self.get_by_text(word.bytes))
    }

    #[cold]
    #[inline(never)]
    fn get_by_text(&self, bytes: &[u8]) -> &Meaning {
        self.numbers.get(bytes).map_or(&self.nothing, |number| &self.meanings[*number])
    }

    pub fn entry(&mut self, name: &str) -> &mut Meaning {
        let number = self.number(name.as_bytes());
        &mut self.meanings[number]
    }

    pub fn redefine(&mut self, defs: &Defs) {
        self.meanings.fill(Meaning::default());
        Member::ALL.iter().for_each(|(name, member)| self.entry(name).member = Some(*member));
        Key::ALL.iter().for_each(|(name, key)| self.entry(name).key = Some(*key));
        self.assign(&defs.kinds, |meaning, index| meaning.kind = Some(KindId::new(index)));
        self.assign(&defs.tiles, |meaning, index| meaning.tile = Some(TileId::new(index)));
        self.assign(&defs.scents, |meaning, index| meaning.scent = Some(ScentId::new(index)));
        self.assign(&defs.actions, |meaning, index| meaning.action = Some(ActionId::new(index)));
        for (kind, def) in defs.kinds.iter().enumerate() {
            for (name, member) in Member::ALL {
                if let Member::Number(builtin) = member {
                    self.entry(name).within(kind).0 = Place::Builtin(*builtin);
                }
            }
            let place = |index: usize| if def.fields[index].is_amount { Place::Amount } else { Place::Field };
            self.assign(&def.fields, |meaning, index| meaning.within(kind).0 = place(index)(FieldId::new(index)));
            self.assign(&def.states, |meaning, index| meaning.within(kind).1 = Some(StateId::new(index)));
        }
    }

    fn assign(&mut self, items: &[impl Named], set: impl Fn(&mut Meaning, usize)) {
        for (index, name) in items.iter().enumerate().filter_map(|(index, item)| Some((index, item.name()?))) {
            set(self.entry(name), index);
        }
    }
}

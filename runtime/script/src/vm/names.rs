//! Resolves the strings that scripts pass, without hashing or comparing them.
//!
//! Each name gets an atom, a small number that Luau keeps with the string. Atoms are never reused, so a reload only
//! rebuilds the table of what each one means.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use snout_luau::Key;
use snout_sim::defs::{Builtin, Defs, KindDef, Named, Selection};
use snout_sim::{ActionId, FieldId, Handle, KindId, Name, ScentId, StateId, TileId};

use super::{Call, Given, Text};

/// The methods of the first release. A field hides any other method of its name, so this list never grows.
const FIRST_METHODS: [&str; 12] =
    ["go", "push", "pop", "send", "smell", "follow", "flee", "turn", "impulse", "tween", "is", "despawn"];

/// What every entity has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Member {
    Number(Builtin),
    Kind,
    State,
    Alive,
    OnGround,
    View,
    Method(Key),
}

impl Member {
    const READ_ONLY: [(&str, Self); 5] = [
        ("kind", Self::Kind),
        ("state", Self::State),
        ("alive", Self::Alive),
        ("on_ground", Self::OnGround),
        ("view", Self::View),
    ];

    pub fn is_read_only(name: &str) -> bool {
        Self::READ_ONLY.iter().any(|(own, _)| *own == name)
    }
}

/// Where the entities of one kind keep what a name stands for.
#[derive(Clone, Copy, Default)]
#[repr(u16)]
pub(super) enum Column {
    #[default]
    None,
    /// A field that only scripts read.
    Field(FieldId),
    /// One that the kind's definition reads too, so that changing it may do more.
    Amount(FieldId),
    Builtin(Builtin),
}

/// Everything that one name stands for.
#[derive(Clone, Default)]
pub(crate) struct Meaning {
    pub member: Option<Member>,
    pub kind: Option<KindId>,
    pub tile: Option<TileId>,
    pub scent: Option<ScentId>,
    pub action: Option<ActionId>,
    /// Filled in when it is first used as a selector.
    pub selection: Option<Rc<Selection>>,
    within_kinds: Vec<(Column, Option<StateId>)>,
}

impl Meaning {
    #[inline]
    pub fn field(&self, kind: KindId) -> Option<FieldId> {
        match self.within_kinds.get(kind.index())?.0 {
            Column::Field(field) | Column::Amount(field) => Some(field),
            Column::Builtin(_) | Column::None => None,
        }
    }

    #[inline]
    pub fn state(&self, kind: KindId) -> Option<StateId> {
        self.within_kinds.get(kind.index())?.1
    }

    fn within(&mut self, kind: usize) -> &mut (Column, Option<StateId>) {
        self.within_kinds.resize(self.within_kinds.len().max(kind + 1), Default::default());
        &mut self.within_kinds[kind]
    }
}

#[derive(Default)]
pub(crate) struct Names {
    atoms: FxHashMap<Box<[u8]>, usize>,
    meanings: Vec<Meaning>,
    nothing: Meaning,
    methods: Vec<(&'static str, Handle)>,
    /// The names that scripts read back most, as ready-made Lua strings.
    pub kinds: Vec<Handle>,
    pub states: Vec<Vec<Handle>>,
    pub tiles: Vec<Handle>,
}

impl Names {
    fn atom(&mut self, name: &str) -> usize {
        self.atoms.get(name.as_bytes()).copied().unwrap_or_else(|| {
            self.atoms.insert(name.as_bytes().into(), self.meanings.len());
            self.meanings.push(Meaning::default());
            self.meanings.len() - 1
        })
    }

    #[inline(always)]
    pub(super) fn by_atom(&self, atom: usize) -> Option<&Meaning> {
        self.meanings.get(atom)
    }

    #[inline(always)]
    pub(super) fn column(&self, atom: usize, kind: KindId) -> Option<Column> {
        Some(self.by_atom(atom)?.within_kinds.get(kind.index())?.0)
    }

    #[inline]
    pub fn get(&self, name: Text) -> &Meaning {
        name.atom().and_then(|atom| self.by_atom(atom)).unwrap_or_else(|| self.give_atom(name))
    }

    #[cold]
    #[inline(never)]
    fn give_atom(&self, name: Text) -> &Meaning {
        let atom = self.atoms.get(name.bytes()).inspect(|atom| name.set_atom(**atom));
        atom.map_or(&self.nothing, |atom| &self.meanings[*atom])
    }

    pub fn entry(&mut self, name: &str) -> &mut Meaning {
        let atom = self.atom(name);
        &mut self.meanings[atom]
    }

    /// Returns the name's atom.
    pub(super) fn add_method(&mut self, name: &'static str, function: Handle) -> usize {
        self.methods.push((name, function));
        self.atom(name)
    }

    pub fn method_names(&self) -> impl Iterator<Item = &'static str> {
        self.methods.iter().map(|(name, _)| *name)
    }

    pub fn members(&self) -> impl Iterator<Item = (&'static str, Member)> {
        let numbers = Builtin::ALL.map(|builtin| (builtin.name(), Member::Number(builtin)));
        let methods = self.methods.iter().map(|(name, function)| (*name, Member::Method(function.key())));
        numbers.into_iter().chain(Member::READ_ONLY).chain(methods)
    }

    /// Makes the names in the definitions known to the API.
    pub fn redefine(&mut self, call: Call, defs: &Defs) {
        // Empty floor and the state of a kind that has none read as nil.
        let hold = |name: &Name| call.hold_given(if name.is_empty() { Given::NIL } else { Given::text(name) });
        self.kinds = defs.kinds.iter().map(|kind| hold(&kind.name)).collect();
        self.states = defs.kinds.iter().map(|kind| kind.states.iter().map(|it| hold(&it.name)).collect()).collect();
        self.tiles = defs.tiles.iter().map(|tile| hold(&tile.name)).collect();

        self.meanings.fill(Meaning::default());
        for (name, member) in self.members().collect::<Vec<_>>() {
            self.entry(name).member = Some(member);
        }
        self.assign(&defs.kinds, |meaning, index| meaning.kind = Some(KindId::new(index)));
        self.assign(&defs.tiles, |meaning, index| meaning.tile = Some(TileId::new(index)));
        self.assign(&defs.scents, |meaning, index| meaning.scent = Some(ScentId::new(index)));
        self.assign(&defs.actions, |meaning, index| meaning.action = Some(ActionId::new(index)));
        // Luau calls a method directly, unless some kind's field hides it.
        for (name, function) in &self.methods {
            let is_field = |kind: &KindDef| kind.fields.iter().any(|field| *field.name == **name);
            let is_hidden = !FIRST_METHODS.contains(name) && defs.kinds.iter().any(is_field);
            call.luau.set_method(self.atoms[name.as_bytes()] as u16, (!is_hidden).then(|| function.key()));
        }
        for (kind, def) in defs.kinds.iter().enumerate() {
            for builtin in Builtin::ALL {
                self.entry(builtin.name()).within(kind).0 = Column::Builtin(builtin);
            }
            let column = |index: usize| if def.fields[index].is_amount { Column::Amount } else { Column::Field };
            self.assign(&def.fields, |meaning, index| meaning.within(kind).0 = column(index)(FieldId::new(index)));
            self.assign(&def.states, |meaning, index| meaning.within(kind).1 = Some(StateId::new(index)));
        }
    }

    fn assign(&mut self, items: &[impl Named], set: impl Fn(&mut Meaning, usize)) {
        for (index, name) in items.iter().enumerate().filter_map(|(index, item)| Some((index, item.name()?))) {
            set(self.entry(name), index);
        }
    }
}

//! Selectors name a set of entities: a kind, a parent kind, a tag or `*`, then perhaps `:state`.

use fixedbitset::FixedBitSet;

use super::{KindDef, Named, StateDef, TileDef};
use crate::{Error, KindId, Name, Result, StateId, bail};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Selector {
    name: Name,
    state: Option<Name>,
}

/// How closely a selector fits. The name counts for more than the state, and an inner state for more than its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Specificity(u16, u8);

impl Specificity {
    const ANY: u16 = 0;
    const TAG: u16 = 1;
    /// Each level of inheritance subtracts one.
    const KIND: u16 = u16::MAX;
}

impl Selector {
    /// Reads a selector, and checks that it can match one of `kinds` or `tiles`.
    pub fn parse(text: &str, kinds: &[KindDef], tiles: &[TileDef]) -> Result<Self> {
        let (name, state) = text.split_once(':').map_or((text, None), |(name, state)| (name, Some(state)));
        let stateless = Self { name: name.into(), state: None };
        let matched = || states(kinds).filter(|(kind, state)| stateless.fit(kind, state).is_some());
        let is_tile = tiles.iter().any(|tile| stateless.fit_tile(tile).is_some());
        if name != "*" && !is_tile && matched().next().is_none() {
            let of_kinds = states(kinds).flat_map(|(kind, state)| state.tags.iter().chain([&kind.name]));
            let tiles = tiles.iter().filter(|tile| !tile.dormant);
            let of_tiles = tiles.flat_map(|tile| tile.tags.iter().chain([&tile.name]));
            return Err(Error::unknown("kind or tag", name, of_kinds.chain(of_tiles)));
        }
        match state {
            Some(_) if is_tile && matched().next().is_none() => bail!("\"{name}\" is a tile, so it has no states"),
            Some(state) if matched().all(|(_, matched)| matched.name() != Some(state)) => {
                Err(Error::unknown("state", state, matched().filter_map(|(_, state)| state.name())))
            }
            _ => Ok(Self { state: state.map(Name::from), ..stateless }),
        }
    }

    pub fn fit(&self, kind: &KindDef, state: &StateDef) -> Option<Specificity> {
        if kind.dormant {
            return None;
        }
        let level = match &self.state {
            Some(name) => 1 + state.path.iter().position(|it| kind.states[*it].name == *name)? as u8,
            None => 0,
        };
        let generations = [&kind.name].into_iter().chain(&kind.ancestors).position(|name| *name == self.name);
        let name = match generations {
            Some(generations) => Specificity::KIND - generations as u16,
            None if state.tags.contains(&self.name) => Specificity::TAG,
            None if &*self.name == "*" && &*kind.name != "game" => Specificity::ANY,
            None => return None,
        };
        Some(Specificity(name, level))
    }

    /// `*` leaves tiles out, as a handler for "anything" expects an entity.
    pub fn fit_tile(&self, tile: &TileDef) -> Option<Specificity> {
        if tile.dormant || self.state.is_some() {
            None
        } else if tile.name == self.name {
            Some(Specificity(Specificity::KIND, 0))
        } else {
            tile.tags.contains(&self.name).then_some(Specificity(Specificity::TAG, 0))
        }
    }

    pub fn select(&self, kinds: &[KindDef]) -> Selection {
        let matching = |(index, kind): (usize, &KindDef)| {
            let fits = |state: &usize| self.fit(kind, &kind.states[*state]).is_some();
            let states: FixedBitSet = (0..kind.states.len()).filter(fits).collect();
            (!states.is_clear()).then_some((KindId::new(index), states))
        };
        Selection(kinds.iter().enumerate().filter_map(matching).collect())
    }
}

fn states(kinds: &[KindDef]) -> impl Iterator<Item = (&KindDef, &StateDef)> {
    kinds.iter().filter(|kind| !kind.dormant).flat_map(|kind| kind.states.iter().map(move |state| (kind, state)))
}

impl std::fmt::Display for Selector {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.name)?;
        self.state.iter().try_for_each(|state| write!(f, ":{state}"))
    }
}

/// The kinds that a selector matches, in order, each with its matching states.
#[derive(Clone, Debug, Default)]
pub struct Selection(pub(crate) Vec<(KindId, FixedBitSet)>);

impl Selection {
    pub fn contains(&self, kind: KindId, state: StateId) -> bool {
        let found = self.0.binary_search_by_key(&kind, |(kind, _)| *kind);
        found.is_ok_and(|index| self.0[index].1.contains(state.index()))
    }
}

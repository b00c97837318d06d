//! The contacts that last from tick to tick.
//!
//! Each lists the rules whose `enter` has run, and a rule leaves that list only for its `exit`. So the two balance,
//! whatever ends the contact.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Match, PairRule};
use crate::defs::Selector;
use crate::map::TileAt;
use crate::{Callback, EntityId, Handle, TileId};

/// What makes a contact the same one from tick to tick.
pub(super) type Key = (EntityId, Partner);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Partner {
    Entity(EntityId),
    Cell(TileAt),
    /// Sliding along a wall is one contact, however many cells go by.
    Wall {
        tile: TileId,
        normal: [i8; 2],
    },
}

#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Parties(pub EntityId, pub Party);

#[derive(Clone, Copy, Debug, Hash)]
pub(super) enum Party {
    Entity(EntityId),
    Tile(TileAt),
}

impl Parties {
    #[inline]
    pub fn entities(self) -> impl Iterator<Item = EntityId> {
        [self.0].into_iter().chain(if let Party::Entity(id) = self.1 { Some(id) } else { None })
    }
}

/// A [`Match`], in less space.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Entered {
    rule: u16,
    pub swapped: bool,
}

impl Entered {
    #[inline]
    pub fn new(Match { rule, swapped }: Match) -> Self {
        const _: () = assert!(crate::limits::PAIR_RULES <= u16::MAX as usize);
        Self { rule: rule as u16, swapped }
    }

    #[inline]
    pub fn rule(self) -> usize {
        self.rule.into()
    }
}

pub(super) type EnteredList = SmallVec<[Entered; 3]>;

#[derive(Clone, Debug, Hash)]
pub(super) struct Ongoing {
    pub parties: Parties,
    pub serials: [u64; 2],
    /// The last tick that they touched in.
    pub seen: u32,
    pub lasting: bool,
    pub entered: EnteredList,
}

/// An `exit` that has yet to be called.
#[derive(Clone, Debug)]
pub(super) struct Exit {
    pub handler: Callback,
    pub parties: Parties,
    pub swapped: bool,
    order: ([u64; 2], Partner, usize),
}

#[derive(Clone, Default)]
pub(crate) struct Contacts {
    pub(super) ongoing: FxHashMap<Key, Ongoing>,
    pub(super) exits: Vec<Exit>,
}

impl Ongoing {
    fn exit(&self, partner: Partner, entered: Entered, rules: &[PairRule]) -> Option<Exit> {
        let (handler, order) = (rules[entered.rule()].exit.clone()?, (self.serials, partner, entered.rule()));
        Some(Exit { handler, parties: self.parties, swapped: entered.swapped, order })
    }
}

impl Contacts {
    /// What a copy takes on the heap. A hash table is copied with its empty buckets.
    pub fn bytes(&self) -> usize {
        let buckets = (self.ongoing.capacity() * 8 / 7).next_power_of_two();
        buckets * (size_of::<(Key, Ongoing)>() + 1) + size_of_val(&*self.exits)
    }

    pub fn held(&self) -> impl Iterator<Item = &Handle> {
        self.exits.iter().map(|exit| &exit.handler.function)
    }

    pub fn hash(&self, hasher: &mut impl Hasher) {
        let mut contacts: Vec<_> = self.ongoing.iter().collect();
        contacts.sort_unstable_by_key(|(key, _)| *key);
        contacts.hash(hasher);
        self.exits.iter().for_each(|exit| (exit.parties, exit.swapped).hash(hasher));
    }

    /// Forgets the contacts that are over, and queues their exits.
    #[inline]
    pub(super) fn end(&mut self, rules: &[PairRule], is_over: impl Fn(&Ongoing) -> bool) {
        let first = self.exits.len();
        self.ongoing.retain(|(_, partner), contact| {
            let is_over = is_over(contact);
            if is_over {
                self.exits.extend(contact.entered.iter().filter_map(|entered| contact.exit(*partner, *entered, rules)));
            }
            !is_over
        });
        self.exits[first..].sort_unstable_by_key(|exit| exit.order);
    }

    pub fn end_with_tiles(&mut self, rules: &[PairRule]) {
        self.end(rules, |contact| matches!(contact.parties.1, Party::Tile(_)));
    }

    /// Follows each rule to its place after a reload, and queues the old exits of those that are gone.
    ///
    /// A rule is known by its selectors, and by its turn among those that share them. If their number has changed there
    /// is no telling which is which, so all of them exit, and enter afresh.
    pub fn redefine(&mut self, old: &[PairRule], new: &[PairRule]) {
        let mut groups = FxHashMap::<&[Selector; 2], [Vec<usize>; 2]>::default();
        for (version, rules) in [old, new].into_iter().enumerate() {
            rules
                .iter()
                .enumerate()
                .for_each(|(index, rule)| groups.entry(&rule.selectors).or_default()[version].push(index));
        }
        let mut places = vec![None; old.len()];
        for [before, after] in groups.into_values().filter(|[before, after]| before.len() == after.len()) {
            before.into_iter().zip(after).for_each(|(before, after)| places[before] = Some(after));
        }
        let first = self.exits.len();
        for ((_, partner), contact) in &mut self.ongoing {
            for entered in std::mem::take(&mut contact.entered) {
                match places[entered.rule()] {
                    Some(rule) => contact.entered.push(Entered::new(Match { rule, swapped: entered.swapped })),
                    None => self.exits.extend(contact.exit(*partner, entered, old)),
                }
            }
        }
        self.exits[first..].sort_unstable_by_key(|exit| exit.order);
    }
}

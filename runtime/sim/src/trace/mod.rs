//! Why things happened: each change of state with its cause, and how often each pair rule has applied.
//!
//! A world has a trace only while a tool is attached. It is no part of the model: it isn't hashed, and a
//! rewind leaves it alone. Entries are stamped with their tick, and those after the world's own are hidden.

mod log;

use std::cell::LazyCell;
use std::ops::RangeInclusive;
use std::rc::{Rc, Weak};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::defs::{Defs, Rule, Selector};
use crate::limits::TRACE_ENTRIES;
use crate::{EntityId, KindId, Name, Place, StateId};
use log::TickLog;

/// A place that is slow to find, and seldom wanted.
pub type LazyPlace = LazyCell<Option<Place>, Box<dyn FnOnce() -> Option<Place>>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verb {
    Go,
    Push,
    Pop,
}

/// The line of a script that is running.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Caller {
    pub place: Place,
    pub function: Option<String>,
}

/// A change of state. It holds names and not ids, so it outlives a reload.
pub struct Change {
    pub from: Name,
    pub to: Name,
    /// The states that it entered or uncovered, from the outside in.
    pub entered: Vec<Name>,
    pub verb: Verb,
    /// The rule that made it, in words, and where that is written.
    pub rule: Option<(String, LazyPlace)>,
    /// The code that made it, or that sent the rule its message.
    pub caller: Option<Caller>,
}

/// A change of state, in the terms of the running definitions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Switch {
    pub kind: KindId,
    pub from: StateId,
    pub to: StateId,
    /// How many outer levels of the path stayed.
    pub kept: usize,
    pub verb: Verb,
}

/// Names a pair rule across reloads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PairKey {
    pub selectors: [Selector; 2],
    /// How many rules before it have the same.
    earlier: usize,
}

#[derive(Clone, Default)]
pub struct Trace {
    /// A log for each kind, so that a crowd can't evict the few changes of a boss.
    changes: Vec<TickLog<(EntityId, Rc<Change>)>>,
    /// Running totals.
    hits: IndexMap<PairKey, TickLog<u64>, FxBuildHasher>,
    entries: usize,
    /// The latest tick that has run. One that is no later is being run again.
    latest_tick: u32,

    /// The definitions that the rest is worked out for.
    defs: Weak<Defs>,
    /// For each pair rule, its index in `hits`.
    logs_of_rules: Vec<usize>,
    /// Changes that are alike share one record. A rule is identified by its address.
    known: FxHashMap<(Switch, Option<usize>, Option<Caller>), Rc<Change>>,
}

impl Trace {
    /// An entity's changes of state up to a tick, newest first, each with its own tick.
    pub fn changes(&self, kind: KindId, entity: EntityId, tick: u32) -> impl Iterator<Item = (u32, &Rc<Change>)> {
        let of_kind = self.changes.get(kind.index()).into_iter().flat_map(move |log| log.until(tick));
        of_kind.filter(move |(_, (id, _))| *id == entity).map(|(at, (_, change))| (*at, change))
    }

    /// How many contacts a pair rule had begun by a tick, and the tick of the last.
    pub fn hits(&mut self, defs: &Rc<Defs>, rule: usize, tick: u32) -> Option<(u64, u32)> {
        self.sync_defs(defs);
        self.hits[self.logs_of_rules[rule]].until(tick).next().map(|(at, total)| (*total, *at))
    }

    pub fn pair_key(&mut self, defs: &Rc<Defs>, rule: usize) -> &PairKey {
        self.sync_defs(defs);
        self.hits.get_index(self.logs_of_rules[rule]).expect("each rule has a log").0
    }

    /// The last of some ticks in which a pair rule began a contact.
    pub fn last_hit(&self, pair: &PairKey, ticks: RangeInclusive<u32>) -> Option<u32> {
        self.hits.get(pair)?.during(ticks).next().map(|(at, _)| *at)
    }

    /// The last of some ticks in which an entity entered a state.
    pub fn last_entry(&self, kind: KindId, entity: EntityId, state: &Name, ticks: RangeInclusive<u32>) -> Option<u32> {
        let mut changes = self.changes.get(kind.index())?.during(ticks);
        changes.find(|(_, (id, change))| *id == entity && change.entered.contains(state)).map(|(at, _)| *at)
    }

    #[cold]
    pub(crate) fn begin_tick(&mut self, tick: u32) {
        if tick <= self.latest_tick {
            self.entries -= self.changes.iter_mut().map(|log| log.erase(tick)).sum::<usize>();
            self.entries -= self.hits.values_mut().map(|log| log.erase(tick)).sum::<usize>();
        }
        self.latest_tick = self.latest_tick.max(tick);
    }

    #[cold]
    pub(crate) fn note_hit(&mut self, defs: &Rc<Defs>, rule: usize, tick: u32) {
        self.sync_defs(defs);
        let log = &mut self.hits[self.logs_of_rules[rule]];
        match log.last_mut(tick) {
            Some((at, total)) if *at == tick => *total += 1,
            last => {
                let before = last.map_or(0, |(_, total)| *total);
                log.push(tick, before + 1);
                self.count_entry();
            }
        }
    }

    /// Records a change of state, made by a rule or by the `caller`. `locate` finds where a rule is written.
    #[cold]
    pub(crate) fn note_switch(
        &mut self,
        defs: &Rc<Defs>,
        tick: u32,
        entity: EntityId,
        switch: Switch,
        (rule, caller): (Option<&Rule>, Option<Caller>),
        locate: impl FnOnce(&Rule) -> LazyPlace,
    ) {
        self.sync_defs(defs);
        let key = (switch, rule.map(|rule| std::ptr::from_ref(rule).addr()), caller);
        let change = self.known.entry(key).or_insert_with_key(|(.., caller)| {
            let kind = &defs.kinds[switch.kind];
            Rc::new(Change {
                from: kind.states[switch.from].name.clone(),
                to: kind.states[switch.to].name.clone(),
                entered: kind.states[switch.to].path[switch.kept..]
                    .iter()
                    .map(|it| kind.states[*it].name.clone())
                    .collect(),
                verb: switch.verb,
                rule: rule.map(|rule| (rule.describe(defs, kind, &|name| format!("{name:.200}")), locate(rule))),
                caller: caller.clone(),
            })
        });
        self.changes[switch.kind].push(tick, (entity, Rc::clone(change)));
        self.count_entry();
    }

    /// Updates what depends on the definitions, after a reload.
    fn sync_defs(&mut self, defs: &Rc<Defs>) {
        if self.defs.as_ptr() == Rc::as_ptr(defs) {
            return;
        }
        self.defs = Rc::downgrade(defs);
        self.known.clear();
        self.changes.resize_with(defs.kinds.len().max(self.changes.len()), TickLog::default);
        let mut seen = FxHashMap::default();
        self.logs_of_rules.clear();
        for rule in &defs.pairs.rules {
            let earlier = *seen.entry(&rule.selectors).and_modify(|count| *count += 1).or_insert(0);
            let entry = self.hits.entry(PairKey { selectors: rule.selectors.clone(), earlier });
            self.logs_of_rules.push(entry.index());
            entry.or_default();
        }
    }

    /// Over the limit, the longest log loses its older half.
    fn count_entry(&mut self) {
        self.entries += 1;
        if self.entries > TRACE_ENTRIES {
            let changes = self.changes.iter_mut().max_by_key(|log| log.len());
            match self.hits.values_mut().max_by_key(|log| log.len()) {
                Some(hits) if changes.as_ref().is_none_or(|it| it.len() < hits.len()) => self.entries -= hits.halve(),
                _ => self.entries -= changes.map_or(0, TickLog::halve),
            }
            self.known.retain(|_, change| Rc::strong_count(change) > 1);
        }
    }
}

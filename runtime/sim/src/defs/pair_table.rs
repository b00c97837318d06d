//! The pair rules, resolved for every two classes, so that dispatch is one look-up.
//!
//! A class is a set of states and tiles that no selector tells apart.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::overrides::{Candidate, resolve};
use super::pair_rule::{Match, Outcome, PairRule, Response};
use super::{KindDef, Movement, Selector, Specificity, TileDef};
use crate::{Error, KindId, Result, StateId, TileId, limits};

type Interner<T> = IndexSet<T, FxBuildHasher>;

/// The selectors that match a class, and how closely.
type Signature = Vec<(usize, Specificity)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class(usize);

#[derive(Clone, Debug, Default)]
pub struct PairTable {
    pub rules: Vec<PairRule>,
    state_classes: Vec<Vec<Class>>,
    tile_classes: Vec<Class>,
    class_count: usize,
    /// For each two classes, an index into `outcomes`.
    cells: Vec<u32>,
    outcomes: Vec<Outcome>,
    /// For each class, what each tile does to its movement.
    tile_responses: Vec<Vec<Response>>,
    /// The same with the slopes left open, if there are any.
    square_responses: Vec<Vec<Response>>,
    pub(crate) slopes: Vec<TileId>,
    pub(crate) kinds: Vec<KindPairs>,
    /// Blockers before what they block, so that a grid mover sees where they have gone.
    pub(crate) move_order: Vec<KindId>,
    /// For each tile, whether it can stop something.
    pub(crate) obstacles: Vec<bool>,
}

/// What a kind may meet, in any of its states.
#[derive(Clone, Debug, Default)]
pub(crate) struct KindPairs {
    /// Kinds that it has a handler with.
    pub partners: FixedBitSet,
    pub blockers: Vec<KindId>,
    /// Its blockers, and the kinds that it blocks.
    pub neighbours: Vec<KindId>,
    /// Whether it blocks any kind.
    pub blocks: bool,
    pub separators: Vec<KindId>,
    /// Whether some tile stops it in one state and not in another.
    pub tiles_vary: bool,
    /// Whether it bounces off some tile faster than it came.
    pub gains_from_tiles: bool,
    /// Tiles that it has a handler with.
    pub handled_tiles: FixedBitSet,
    /// Whether it can overlap one of those.
    pub handles_open_tiles: bool,
}

impl PairTable {
    pub fn new(rules: Vec<PairRule>, kinds: &[KindDef], tiles: &[TileDef]) -> Result<Self> {
        let selectors: Interner<&Selector> = rules.iter().flat_map(|rule| &rule.selectors).collect();
        let mut signatures = Interner::<Signature>::default();
        let mut classify = |fit: &dyn Fn(&Selector) -> Option<Specificity>| {
            let signature = selectors.iter().enumerate().filter_map(|(index, selector)| Some((index, fit(selector)?)));
            Class(signatures.insert_full(signature.collect()).0)
        };
        let mut table = Self::default();
        for kind in kinds {
            let classes = kind.states.iter().map(|state| classify(&|selector| selector.fit(kind, state)));
            table.state_classes.push(classes.collect());
        }
        table.tile_classes = tiles.iter().map(|tile| classify(&|selector| selector.fit_tile(tile))).collect();
        table.class_count = signatures.len();
        table.resolve_cells(&rules, &selectors, &signatures)?;
        table.rules = rules;

        let responses = |class| (0..tiles.len()).map(|tile| table.tile_response(Class(class), tiles, tile)).collect();
        table.tile_responses = (0..table.class_count).map(responses).collect();
        table.slopes = (0..tiles.len()).filter(|tile| tiles[*tile].slope.is_some()).map(TileId::new).collect();
        for responses in table.tile_responses.iter().filter(|_| !table.slopes.is_empty()) {
            let mut squares = responses.clone();
            table.slopes.iter().for_each(|slope| squares[*slope] = Response::Pass);
            table.square_responses.push(squares);
        }
        let stops_any = |tile: usize| table.tile_responses.iter().any(|responses| responses[tile].can_stop());
        table.obstacles = (0..tiles.len()).map(stops_any).collect();
        table.kinds = table.summarise(kinds);
        let mut seen = FixedBitSet::with_capacity(kinds.len());
        (0..kinds.len()).for_each(|kind| order_after_blockers(kind, &table.kinds, &mut seen, &mut table.move_order));
        Ok(table)
    }

    #[inline]
    pub fn class(&self, kind: KindId, state: StateId) -> Class {
        self.state_classes[kind][state]
    }

    #[inline]
    pub fn tile_class(&self, tile: TileId) -> Class {
        self.tile_classes[tile]
    }

    #[inline]
    pub fn outcome(&self, a: Class, b: Class) -> &Outcome {
        &self.outcomes[self.cells[a.0 * self.class_count + b.0] as usize]
    }

    #[inline]
    pub(crate) fn tile_responses(&self, kind: KindId, state: StateId) -> &[Response] {
        &self.tile_responses[self.class(kind, state).0]
    }

    #[inline]
    pub(crate) fn square_responses(&self, kind: KindId, state: StateId) -> &[Response] {
        let class = self.class(kind, state).0;
        self.square_responses.get(class).unwrap_or(&self.tile_responses[class])
    }

    #[inline]
    pub(crate) fn tile_restitution(&self, class: Class, tile: TileId) -> f64 {
        self.outcome(class, self.tile_classes[tile]).restitution(0)
    }

    /// A tile never moves, so a response acts on the entity whichever way round its rule is.
    fn tile_response(&self, class: Class, tiles: &[TileDef], tile: usize) -> Response {
        let [forward, backward] = self.outcome(class, self.tile_classes[tile]).responses;
        match forward.or(backward) {
            Some(Response::Separate) => Response::Block,
            Some(response) => response,
            None if tiles[tile].solid => Response::Block,
            None => Response::Pass,
        }
    }

    fn resolve_cells(
        &mut self,
        rules: &[PairRule],
        selectors: &Interner<&Selector>,
        signatures: &Interner<Signature>,
    ) -> Result<()> {
        let too_much = |limit: usize, what: &str| {
            let error = Error::new(format!("the pair rules are too intricate: the limit is {limit} {what}"));
            Err(error.at(rules.last().and_then(|rule| rule.place.clone())))
        };
        if signatures.len() > limits::PAIR_CLASSES {
            return too_much(limits::PAIR_CLASSES, "kinds, states and tiles told apart");
        }
        let mut classes_of = vec![Vec::new(); selectors.len()];
        for (class, signature) in signatures.iter().enumerate() {
            signature.iter().for_each(|(selector, fit)| classes_of[*selector].push((class, *fit)));
        }
        // For each selector, the rules that use it and the selector on their other side.
        let mut uses = vec![Vec::new(); selectors.len()];
        let mut matches = 0usize;
        for (index, rule) in rules.iter().enumerate() {
            let [first, second] = rule.selectors.each_ref().map(|it| selectors.get_index_of(&it).expect("interned"));
            uses[first].push((Match { rule: index, swapped: false }, second));
            uses[second].push((Match { rule: index, swapped: true }, first));
            matches = matches.saturating_add(classes_of[first].len() * classes_of[second].len());
        }
        if matches > limits::PAIR_MATCHES {
            return too_much(limits::PAIR_MATCHES, "matches between a rule and two kinds");
        }

        let mut outcomes = Interner::from_iter([Outcome::default()]);
        let mut candidates = vec![Vec::new(); signatures.len()];
        for signature in signatures {
            for (selector, own_fit) in signature {
                for (matched, other) in &uses[*selector] {
                    for (class, fit) in &classes_of[*other] {
                        candidates[*class].push(Candidate { matched: *matched, fit: [*own_fit, *fit] });
                    }
                }
            }
            for candidates in &mut candidates {
                let outcome =
                    if candidates.is_empty() { 0 } else { outcomes.insert_full(resolve(rules, candidates)).0 };
                self.cells.push(outcome as u32);
                candidates.clear();
            }
        }
        self.outcomes = outcomes.into_iter().collect();
        Ok(())
    }

    fn summarise(&self, kinds: &[KindDef]) -> Vec<KindPairs> {
        let distinct = |(kind, classes): (&KindDef, &Vec<Class>)| {
            let mut classes = if kind.half.is_some() && !kind.dormant { classes.clone() } else { Vec::new() };
            classes.sort_unstable();
            classes.dedup();
            classes
        };
        let classes: Vec<Vec<Class>> = kinds.iter().zip(&self.state_classes).map(distinct).collect();
        let summary = |(kind, own): (&KindDef, &Vec<Class>)| {
            let mut pairs = KindPairs::default();
            for (other, theirs) in classes.iter().enumerate() {
                let outcomes = || own.iter().flat_map(|a| theirs.iter().map(|b| self.outcome(*a, *b)));
                let responses = || outcomes().filter_map(|outcome| outcome.responses[0]);
                if outcomes().any(|outcome| !outcome.handlers.is_empty()) {
                    pairs.partners.grow_and_insert(other);
                }
                pairs.blockers.extend(responses().any(Response::can_stop).then_some(KindId::new(other)));
                let blocks = outcomes().any(|outcome| outcome.responses[1].is_some_and(Response::can_stop));
                pairs.neighbours.extend((blocks || responses().any(Response::can_stop)).then_some(KindId::new(other)));
                pairs.blocks |= blocks;
                // Two that have masses share a push, whichever way round the rule is.
                let parties = if kind.mass.is_some() && kinds[other].mass.is_some() { 2 } else { 1 };
                let separates = |outcome: &Outcome| outcome.responses[..parties].contains(&Some(Response::Separate));
                pairs.separators.extend(outcomes().any(separates).then_some(KindId::new(other)));
            }
            pairs.tiles_vary = own.windows(2).any(|two| self.tile_responses[two[0].0] != self.tile_responses[two[1].0]);
            let gains =
                |own: &Class| self.tile_classes.iter().any(|tile| self.outcome(*own, *tile).restitution(0) > 1.0);
            pairs.gains_from_tiles = own.iter().any(gains);
            for (tile, class) in self.tile_classes.iter().enumerate().filter(|_| kind.movement != Movement::Through) {
                for own in own.iter().filter(|own| !self.outcome(**own, *class).handlers.is_empty()) {
                    pairs.handled_tiles.grow_and_insert(tile);
                    pairs.handles_open_tiles |= !self.tile_responses[own.0][tile].can_stop();
                }
            }
            pairs
        };
        kinds.iter().zip(&classes).map(summary).collect()
    }
}

fn order_after_blockers(kind: usize, kinds: &[KindPairs], seen: &mut FixedBitSet, order: &mut Vec<KindId>) {
    if !seen.put(kind) {
        kinds[kind].blockers.iter().for_each(|blocker| order_after_blockers(blocker.index(), kinds, seen, order));
        order.push(KindId::new(kind));
    }
}

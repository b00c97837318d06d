//! Infers which kinds of entity a variable can hold.
//!
//! The definitions hold every callback, and Luau knows the line that each starts on. So a parameter is
//! bound to the kinds that really use its function, however that function reached them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use snout_script::Game;
use snout_sim::defs::{Defs, Selector};
use snout_sim::{Callback, Name, Result};

use super::scan::Receiver;
use super::scripts::Script;

/// Indices of kinds, each with the one state that it must be in, if there is one.
pub(super) type PossibleKinds = Rc<BTreeSet<(usize, Option<usize>)>>;

pub(super) struct Receivers<'a> {
    pub defs: &'a Defs,
    /// By file, then by the function's line and the parameter's index. `None` where it may be a tile.
    parameters: FxHashMap<Name, FxHashMap<(u32, usize), Option<PossibleKinds>>>,
    matching: RefCell<FxHashMap<String, Option<PossibleKinds>>>,
    user_defined: FxHashSet<&'a str>,
}

impl<'a> Receivers<'a> {
    pub fn new(game: &Game, defs: &'a Defs, scripts: &'a [Script]) -> Result<Self> {
        let user_defined = scripts.iter().flat_map(|script| &script.scan.user_defined).map(String::as_str).collect();
        let mut receivers = Self { defs, parameters: FxHashMap::default(), matching: RefCell::default(), user_defined };
        receivers.bind_callbacks(game)?;
        Ok(receivers)
    }

    fn bind_callbacks(&mut self, game: &Game) -> Result<()> {
        let defs = self.defs;
        for (index, kind) in defs.kinds.iter().enumerate() {
            for callback in [&kind.init, &kind.update, &kind.on_despawn].into_iter().flatten() {
                self.bind(game, callback, 0, Some(&[(index, None)]))?;
            }
            for (state_index, state) in kind.states.iter().enumerate() {
                let of_rules = state.rules.iter().flat_map(|rule| [&rule.when, &rule.run]);
                let callbacks = of_rules.chain([&state.enter, &state.update, &state.exit, &state.view.draw]).flatten();
                for callback in callbacks.chain(state.script.as_ref().map(|script| &script.callback)) {
                    self.bind(game, callback, 0, Some(&[(index, Some(state_index))]))?;
                }
            }
        }
        for rule in &defs.pairs.rules {
            for (index, selector) in rule.selectors.iter().enumerate() {
                let is_tile = defs.tiles.iter().any(|tile| selector.fit_tile(tile).is_some());
                let possible_kinds = self.matching(&selector.to_string()).filter(|_| !is_tile);
                let possible_kinds: Option<Vec<_>> =
                    possible_kinds.map(|possible_kinds| possible_kinds.iter().copied().collect());
                for callback in [&rule.enter, &rule.stay, &rule.exit, &rule.crush].into_iter().flatten() {
                    self.bind(game, callback, index, possible_kinds.as_deref())?;
                }
            }
        }
        Ok(())
    }

    fn bind(
        &mut self,
        game: &Game,
        callback: &Callback,
        index: usize,
        more: Option<&[(usize, Option<usize>)]>,
    ) -> Result<()> {
        let Some(start) = game.defined_at(callback)? else { return Ok(()) };
        let file = self.parameters.entry(start.file).or_default();
        match (file.entry((start.line, index)).or_insert_with(|| Some(PossibleKinds::default())), more) {
            (Some(possible_kinds), Some(more)) => Rc::make_mut(possible_kinds).extend(more),
            (possible_kinds, _) => *possible_kinds = None,
        }
        Ok(())
    }

    fn matching(&self, text: &str) -> Option<PossibleKinds> {
        let kinds = &self.defs.kinds;
        let select = || {
            let selector = Selector::parse(text, kinds, &[]).ok()?;
            let states = |index: usize| {
                let kind = &kinds[index];
                let fitting: Vec<usize> =
                    (0..kind.states.len()).filter(|state| selector.fit(kind, &kind.states[*state]).is_some()).collect();
                (!fitting.is_empty()).then(|| (index, (fitting.len() == 1).then(|| fitting[0])))
            };
            Some(Rc::new((0..kinds.len()).filter_map(states).collect()))
        };
        self.matching.borrow_mut().entry(text.to_owned()).or_insert_with(select).clone()
    }

    /// `None` if it may not be an entity at all.
    pub fn possible_kinds(&self, script: &Script, receiver: &Receiver) -> Option<PossibleKinds> {
        match receiver {
            Receiver::Unknown => None,
            Receiver::Matching(selector) => self.matching(selector),
            // Of several functions on a line, only a `self` tells which is the callback.
            Receiver::Parameter { line, is_self: false, .. } if script.scan.functions[line] > 1 => None,
            Receiver::Parameter { line, index, .. } => {
                self.parameters.get(&*script.file)?.get(&(*line, *index))?.clone()
            }
        }
    }

    pub fn has_callbacks(&self, script: &Script) -> bool {
        self.parameters.contains_key(&*script.file)
    }

    /// Whether a script may have made a function of this name, for an object or an API table of its own.
    pub fn is_user_defined(&self, name: &str) -> bool {
        self.user_defined.contains(name)
    }
}

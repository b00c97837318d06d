//! Reads `states`: first the tree of their names, then each with its kind and its parents folded in.

use snout_sim::defs::{Amount, KindDef, Named, Rule, ScriptDef, StateDef};
use snout_sim::{Result, StateId, Value, limits};

use super::kind::KindReader;
use super::{Builder, check_count, check_name, tags, view};
use crate::options::{Node, Setting};

const STATE_KEYS: &[&str] = &[
    "enter", "update", "exit", "script", "on", "steer", "view", "tags", "emits", "masks", "pause", "states", "initial",
    "size", "radius", "length", "angle",
];

/// Each state's name, path and tags.
pub(super) fn outline(builder: &Builder, kind: &Node) -> Result<Vec<StateDef>> {
    let (root, mut states) = (StateDef { tags: tags(kind)?, ..StateDef::default() }, Vec::new());
    add_children(builder, kind, &root, &mut states)?;
    if states.is_empty() {
        states.push(StateDef { path: vec![StateId::default()], ..root });
    }
    Ok(states)
}

fn add_children(builder: &Builder, node: &Node, parent: &StateDef, states: &mut Vec<StateDef>) -> Result<()> {
    for (name, child) in node.entries("states")? {
        check_name(name).map_err(|error| child.blame(error))?;
        if states.iter().any(|other| other.name == *name) {
            return Err(child.error(format!("the kind has a state named \"{name}\" already, and names must differ")));
        }
        if !builder.has_enough_problems() {
            builder.attempt(child.record(STATE_KEYS));
        }
        let id = StateId::new(states.len());
        let (path, tags) = ([&parent.path[..], &[id]].concat(), [parent.tags.clone(), tags(child)?].concat());
        check_count("states in one kind", states.len() + 1, limits::STATES_PER_KIND, node.origin())?;
        check_count("states within states", path.len(), limits::STATE_DEPTH, node.origin())?;
        let state = StateDef { name: name.clone(), path, innermost: id, tags, ..StateDef::default() };
        states.push(state.clone());
        add_children(builder, child, &state, states)?;
    }
    Ok(())
}

/// The definition of each of a kind's states, if it has any.
fn nodes<'a>(def: &KindDef, kind: &'a Node) -> Vec<Option<&'a Node>> {
    let child = |node: &'a Node, state: &StateId| node.get("states")?.get(&def.states[*state].name);
    def.states.iter().map(|state| state.path.iter().try_fold(kind, child)).collect()
}

impl KindReader<'_> {
    pub fn controller(&mut self, kind: &Node) -> Result<()> {
        let (builder, nodes) = (self.builder, nodes(&self.def, kind));
        // An inner state comes after its parent, and must be known first.
        for (index, node) in nodes.iter().enumerate().rev() {
            let parent = StateId::new(index);
            let initial = node.and_then(|node| builder.attempt(self.initial(node, Some(parent)))).flatten();
            self.def.states[index].innermost = initial.unwrap_or(parent);
        }
        self.def.initial = builder.attempt(self.initial(kind, None)).flatten().unwrap_or_default();

        let layers: Vec<_> =
            self.def.states.iter().zip(&nodes).map(|(it, node)| (*node, it.parents().last().copied())).collect();
        let views = builder.attempt(view::of_states(builder, kind, &layers, self.is_game()));
        self.has_views = views.is_some();
        self.def.states.iter_mut().zip(views.unwrap_or_default()).for_each(|(state, view)| state.view = view);
        self.def.states_set_looks = self.def.states.iter().any(|state| !state.view.own_keys.is_empty());

        let mut root = StateDef { rules: self.rules(kind, 0)?, ..StateDef::default() };
        root.rules.extend(kind.read("lifetime", |lifetime| self.lifetime(lifetime))?);
        self.lay_over(kind, &mut root);
        self.def.lifelong_timers = self.def.timers;
        // For each state, the slots that it and all outside it use.
        let mut timers = Vec::new();
        for (index, (node, parent)) in layers.into_iter().enumerate().take_while(|_| !builder.has_enough_problems()) {
            self.def.timers = parent.map_or(self.def.lifelong_timers, |parent| timers[parent]);
            let outer = parent.map_or(&root, |parent| &self.def.states[parent]).clone();
            let StateDef { name, path, innermost, tags, view, .. } = self.def.states[index].clone();
            let mut state = StateDef { name, path, innermost, tags, view, first_timer: self.def.timers, ..outer };
            node.map_or(Ok(()), |node| self.state(node, &mut state))?;
            check_count("rules in one state", state.rules.len(), limits::RULES_PER_STATE, kind.origin())?;
            timers.push(self.def.timers);
            self.def.states[index] = state;
        }
        self.def.timers = timers.into_iter().fold(self.def.lifelong_timers, usize::max);
        self.def.states_update = self.def.states.iter().any(|state| state.update.is_some());
        self.def.states_need_exits = self.def.states.iter().any(|state| state.exit.is_some() || state.script.is_some());
        Ok(())
    }

    /// The innermost state that entering `parent`, or spawning, leads to. It is `None` if there are none to choose from.
    fn initial(&self, node: &Node, parent: Option<StateId>) -> Result<Option<StateId>> {
        let states = &self.def.states;
        let is_inside = |state: &StateDef| parent.is_none_or(|parent| state.parents().contains(&parent));
        let inside: Vec<StateDef> = states.iter().filter(|state| is_inside(state)).map(StateDef::outline).collect();
        let named = |name: &str| Ok(&inside[snout_sim::defs::find("state", &inside, name)?]);
        let children: Vec<&StateDef> =
            inside.iter().filter(|state| state.parents().last() == parent.as_ref()).collect();
        match (node.read("initial", |initial| initial.resolve(named))?, &children[..]) {
            (Some(state), _) | (None, &[state]) => Ok(Some(state.innermost)),
            (None, []) => Ok(None),
            (None, _) => {
                let names: Vec<&str> = children.iter().filter_map(|state| state.name()).collect();
                Err(node.error(format!("say which state comes first, with initial = one of {names:?}")))
            }
        }
    }

    /// Reads a state over what it inherits.
    fn state(&mut self, node: &Node, state: &mut StateDef) -> Result<()> {
        let mut rules = self.rules(node, state.level())?;
        self.lay_over(node, state);
        state.enter = self.builder.callback(node, "enter")?;
        state.update = self.builder.callback(node, "update")?;
        state.exit = self.builder.callback(node, "exit")?;
        state.script = node.read("script", |script| self.script(script, state.level(), &mut rules))?;
        state.rules.splice(..0, rules);
        state.pause = node.read("pause", Node::boolean)?.unwrap_or(state.pause);
        match node.get("pause") {
            Some(pause) if !self.is_game() => Err(pause.error("only a state of the game can pause")),
            _ => Ok(()),
        }
    }

    /// Also adds the rule that resumes it.
    fn script(&mut self, node: &Node, level: usize, rules: &mut Vec<Rule>) -> Result<ScriptDef> {
        let (callback, timer) = (self.builder.function(node)?, self.next_timer(false, Amount::Fixed(0.0), None));
        let digest = self
            .builder
            .call
            .run(&self.builder.call.cx.helpers().script_digest, &[Value::Held(callback.function.clone())])?;
        rules.push(super::rule::plain(node, snout_sim::defs::Trigger::Script(timer), level));
        Ok(ScriptDef { callback, code: digest.as_number().unwrap_or_default() as u64, timer_slot: timer.slot })
    }
}

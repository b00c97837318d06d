//! Reads `entity(name, { ... })`.

use snout_sim::defs::{Amount, Builtin, FieldDef, KindDef, Movement, Named, StateDef};
use snout_sim::{DVec2, Error, FieldId, Host, Name, Result, ScentId, Value, limits};

use super::inherit::Merged;
use super::{Builder, check_count, check_name, tags, view};
use crate::options::{Data, Node, Setting};
use crate::vm::Member;

const KIND_KEYS: &[&str] = &[
    "extends",
    "tags",
    "size",
    "move",
    "model",
    "view",
    "emits",
    "masks",
    "steer",
    "initial",
    "states",
    "on",
    "init",
    "update",
    "on_despawn",
    "lifetime",
    "persistent",
    "pausable",
];
const STATE_KEYS: &[&str] = &["enter", "update", "exit", "on", "steer", "view", "tags", "emits", "masks", "pause"];

/// As much of a kind as selectors need: its line, its states and their tags.
pub(super) fn outline(builder: &Builder, name: &Name, Merged { node, ancestors }: &Merged) -> Result<KindDef> {
    builder.attempt(node.record(KIND_KEYS));
    let own_tags = tags(node)?;
    let mut states = Vec::new();
    for (name, state) in node.entries("states")? {
        check_name(name).map_err(|error| state.blame(error))?;
        if !builder.has_enough_problems() {
            builder.attempt(state.record(STATE_KEYS));
        }
        let tags = [own_tags.clone(), tags(state)?].concat();
        states.push(StateDef { name: name.clone(), tags, ..StateDef::default() });
    }
    check_count("states in one kind", states.len(), limits::STATES_PER_KIND, node.origin())?;
    if states.is_empty() {
        states.push(StateDef { tags: own_tags, ..StateDef::default() });
    }
    let size = node.read("size", |size| size.pair(|side| side.between(1.0 / 64.0, crate::limits::SIZE)))?;
    let half = size.map(|size| DVec2::from(size) / 2.0);
    Ok(KindDef {
        name: name.clone(),
        place: node.origin(),
        ancestors: ancestors.clone(),
        half,
        states,
        ..KindDef::default()
    })
}

/// Reads one kind's definition, given the outlines of all.
pub(super) struct KindReader<'a> {
    pub builder: &'a Builder<'a>,
    pub kinds: &'a [KindDef],
    pub def: KindDef,
    /// False if they were refused, which leaves the names of its animations unknown.
    pub has_views: bool,
}

pub(super) fn complete(builder: &Builder, outline: &KindDef, node: &Node, kinds: &[KindDef]) -> Result<KindDef> {
    let mut reader = KindReader { builder, kinds, def: outline.clone(), has_views: false };
    builder.attempt(reader.settings(node));
    reader.model(node)?;
    reader.controller(node)?;
    Ok(reader.def)
}

impl KindReader<'_> {
    fn is_game(&self) -> bool {
        &*self.def.name == "game"
    }

    fn settings(&mut self, node: &Node) -> Result<()> {
        let movements = [("free", Movement::Free), ("grid", Movement::Grid), ("through", Movement::Through)];
        self.def.movement = node.read("move", |it| it.choice("way to move", &movements))?.unwrap_or_default();
        self.def.persistent = node.flag("persistent")? || self.is_game();
        self.def.pausable = node.read("pausable", Node::boolean)?.unwrap_or(true) && !self.is_game();
        self.def.init = self.builder.callback(node, "init")?;
        self.def.update = self.builder.callback(node, "update")?;
        self.def.on_despawn = self.builder.callback(node, "on_despawn")?;
        match node.read("initial", |initial| initial.resolve(|name| self.def.state(name)))? {
            Some(initial) => self.def.initial = initial,
            None if self.def.states.len() == 1 => {}
            None => {
                let names: Vec<&str> = self.def.states.iter().filter_map(Named::name).collect();
                return Err(node.error(format!("say which state comes first, with initial = one of {names:?}")));
            }
        }
        Ok(())
    }

    fn model(&mut self, node: &Node) -> Result<()> {
        for (name, default) in node.entries("model")? {
            if let Some(builtin) = Builtin::named(name) {
                self.def.builtins[builtin as usize] = match builtin {
                    Builtin::Drag => default.between(0.0, limits::MAGNITUDE)?,
                    _ => default.number()?,
                };
            } else if Member::is_read_only(name) {
                return Err(
                    default.error(format!("every entity has \"{name}\" already, so a field needs another name"))
                );
            } else {
                let (value, copied) = self.default(default)?;
                self.def.fields.push(FieldDef { name: name.clone(), default: value, copied, is_amount: false });
            }
        }
        check_count("fields in one kind", self.def.fields.len(), limits::FIELDS_PER_KIND, node.origin())
    }

    /// A field's default, and whether each entity needs a copy.
    fn default(&self, node: &Node) -> Result<(Value, bool)> {
        let call = self.builder.call;
        match &node.data {
            Data::Number(number) => Ok((Value::Number(*number), false)),
            Data::Opaque { value, type_name } => {
                // The script may go on to change the table that it gave.
                let default = call.copy(value)?;
                if let Value::Held(held) = &default {
                    self.builder.root(node, held)?;
                }
                Ok((default, *type_name == "table"))
            }
            _ => unreachable!("a model's values are read as numbers or left opaque"),
        }
    }

    fn controller(&mut self, node: &Node) -> Result<()> {
        let state_nodes: Vec<Option<&Node>> =
            self.def.states.iter().map(|state| node.get("states").and_then(|states| states.get(&state.name))).collect();
        let views = self.builder.attempt(view::of_states(self.builder, node, &state_nodes, self.is_game()));
        self.has_views = views.is_some();
        self.def.states.iter_mut().zip(views.unwrap_or_default()).for_each(|(state, view)| state.view = view);

        let mut lifelong = self.rules(node)?;
        lifelong.extend(node.read("lifetime", |lifetime| self.lifetime(lifetime))?);
        self.def.lifelong_timers = self.def.timers;
        let mut most_timers = self.def.timers;
        let builder = self.builder;
        for (index, state_node) in state_nodes.into_iter().enumerate().take_while(|_| !builder.has_enough_problems()) {
            let mut state = self.def.states[index].clone();
            for layer in [Some(node), state_node].into_iter().flatten() {
                self.builder.attempt(self.scents(layer, "emits", &mut state.emits));
                self.builder.attempt(self.scents(layer, "masks", &mut state.masks));
                state.steer =
                    layer.get("steer").and_then(|steer| self.builder.attempt(self.steer(steer))).or(state.steer);
            }
            self.def.timers = self.def.lifelong_timers;
            if let Some(node) = state_node {
                state.rules = self.rules(node)?;
                state.enter = self.builder.callback(node, "enter")?;
                state.update = self.builder.callback(node, "update")?;
                state.exit = self.builder.callback(node, "exit")?;
                state.pause = node.flag("pause")?;
                if let Some(pause) = node.get("pause").filter(|_| !self.is_game()) {
                    return Err(pause.error("only a state of the game can pause"));
                }
            }
            state.rules.extend(lifelong.iter().cloned());
            check_count("rules in one state", state.rules.len(), limits::RULES_PER_STATE, node.origin())?;
            most_timers = most_timers.max(self.def.timers);
            self.def.states[index] = state;
        }
        self.def.timers = most_timers;
        Ok(())
    }

    /// Reads `emits` or `masks` over what is there.
    fn scents(&mut self, node: &Node, key: &str, amounts: &mut Vec<(ScentId, Amount)>) -> Result<()> {
        for (name, amount) in node.entries(key)? {
            let scent = self.builder.scent(name).map_err(|error| amount.blame(error))?;
            let diffuses = matches!(self.builder.scents[scent].model, snout_sim::defs::ScentModel::Diffuse(_));
            if key == "masks" && !diffuses {
                return Err(amount.error("only a scent whose model is \"diffuse\" can be masked"));
            }
            amounts.retain(|(other, _)| *other != scent);
            amounts.push((scent, if key == "masks" { self.size(amount)? } else { self.amount(amount)? }));
        }
        Ok(())
    }

    pub fn field(&self, name: &str) -> Option<FieldId> {
        self.def.fields.iter().position(|field| *field.name == *name).map(FieldId::new)
    }

    /// A number, or the name of a field, which from then on can hold only numbers.
    pub fn amount(&mut self, node: &Node) -> Result<Amount> {
        match &node.data {
            Data::Number(number) if !number.is_nan() => Ok(Amount::Fixed(*number)),
            Data::Text(name) if let Some(builtin) = Builtin::named(name) => Ok(Amount::Builtin(builtin)),
            Data::Text(name) => {
                let names = self.def.fields.iter().map(|field| &*field.name).chain(Builtin::ALL.map(Builtin::name));
                let id = self.field(name).ok_or_else(|| node.blame(Error::unknown("field", name, names)))?;
                if self.def.fields[id].default.as_number().is_none_or(f64::is_nan) {
                    return Err(node
                        .error(format!("the field \"{name}\" is read as a number here, so its default must be one")));
                }
                self.def.fields[id].is_amount = true;
                Ok(Amount::Field(id))
            }
            _ => Err(node.expected("a number or the name of a field")),
        }
    }

    /// An amount that can't be negative.
    pub fn size(&mut self, node: &Node) -> Result<Amount> {
        match self.amount(node)? {
            Amount::Fixed(number) if number < 0.0 => Err(node.expected("0 or more")),
            amount => Ok(amount),
        }
    }
}

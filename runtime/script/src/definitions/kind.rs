//! Reads `entity(name, { ... })`.

use snout_sim::defs::{Amount, Builtin, FieldDef, KindDef, Movement, StateDef};
use snout_sim::{Error, FieldId, Host, Name, Result, ScentId, Value, limits};

use super::inherit::Merged;
use super::{Builder, check_count, states};
use crate::options::{Data, Node, Setting};
use crate::vm::Member;

pub(super) const KIND_KEYS: &[&str] = &[
    "extends",
    "tags",
    "size",
    "radius",
    "length",
    "angle",
    "mass",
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

/// As much of a kind as selectors need: its line, its states and their tags.
pub(super) fn outline(builder: &Builder, name: &Name, Merged { node, ancestors }: &Merged) -> Result<KindDef> {
    builder.attempt(node.record(KIND_KEYS));
    let states = states::outline(builder, node)?;
    Ok(KindDef {
        name: name.clone(),
        place: node.origin(),
        ancestors: ancestors.clone(),
        depth: states.iter().map(StateDef::level).fold(1, usize::max),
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
    reader.body(node)?;
    reader.check_arrivals()?;
    Ok(reader.def)
}

impl KindReader<'_> {
    pub fn is_game(&self) -> bool {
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

    /// Reads the keys that a kind and its states have alike, over what is there.
    pub fn lay_over(&mut self, node: &Node, state: &mut StateDef) {
        self.builder.attempt(self.scents(node, "emits", &mut state.emits));
        self.builder.attempt(self.scents(node, "masks", &mut state.masks));
        state.shape = self.builder.attempt(self.shape(node, state.shape)).flatten();
        state.steer =
            node.get("steer").and_then(|steer| self.builder.attempt(self.steer(steer))).or(state.steer.take());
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

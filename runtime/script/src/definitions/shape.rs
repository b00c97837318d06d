//! Reads the `size`, `radius`, `length`, `angle` and `mass` of a kind and its states.

use snout_sim::defs::{Amount, Outline, ShapeDef};
use snout_sim::shape::Shape;
use snout_sim::{Result, limits};

use super::kind::KindReader;
use crate::options::{Data, Node, Setting};

impl KindReader<'_> {
    /// The shape that a kind or a state gives, laid over the one `below`.
    pub fn shape(&mut self, node: &Node, below: Option<ShapeDef>) -> Result<Option<ShapeDef>> {
        if let Some(size) = node.get("size") {
            if let Some(round) = ["radius", "length", "angle"].into_iter().find_map(|key| node.get(key)) {
                return Err(round.error("this is for a round shape, and `size` makes a box; give only one"));
            }
            let Ok([width, height]) = size.list() else {
                return Err(size.expected("two values, such as { 8, 8 }"));
            };
            let size = [self.measure(width, limits::LEAST_SIZE)?, self.measure(height, limits::LEAST_SIZE)?];
            return Ok(Some(ShapeDef::Box { size }));
        }
        let radius = node.read("radius", |radius| self.measure(radius, limits::LEAST_SIZE))?;
        let own_length = node.read("length", |length| self.measure(length, 0.0))?;
        let own_angle = node.read("angle", |angle| self.measure(angle, -limits::SIZE))?;
        let (radius, length, angle) = match (radius, below) {
            (own, Some(ShapeDef::Round { radius, length, angle })) => (own.unwrap_or(radius), length, angle),
            (Some(radius), _) => (radius, Amount::Fixed(0.0), Amount::Fixed(0.0)),
            (None, _) => {
                let stray = node.get("length").or(node.get("angle"));
                return stray.map_or(Ok(below), |stray| Err(stray.error("a capsule needs a `radius` too")));
            }
        };
        Ok(Some(ShapeDef::Round { radius, length: own_length.unwrap_or(length), angle: own_angle.unwrap_or(angle) }))
    }

    /// A number in range, or the name of a field of the model.
    fn measure(&mut self, node: &Node, least: f64) -> Result<Amount> {
        match (&node.data, self.amount(node)) {
            (Data::Number(_), _) => node.between(least, limits::SIZE).map(Amount::Fixed),
            (_, Ok(Amount::Builtin(_))) => Err(node.expected("a number, or a field of the model")),
            (_, amount) => amount,
        }
    }

    /// Reads the mass, and sums up the shapes that the states have been given.
    pub fn body(&mut self, node: &Node) -> Result<()> {
        self.def.mass = node.read("mass", |mass| self.measure(mass, limits::SIZE.recip()))?;
        let def = &mut self.def;
        let Some(first) = def.states.iter().find_map(|state| state.shape) else { return Ok(()) };
        if let Some(bare) = def.states.iter().find(|state| state.shape.is_none()) {
            let name = &bare.name;
            return Err(node.error(format!("some states have a shape and \"{name}\" has none; give the kind a `size`")));
        }
        let shape = def.states[def.initial].shape.unwrap_or(first).shape(|amount| match amount {
            Amount::Fixed(number) => number,
            Amount::Field(field) => def.fields[field].default.as_number().unwrap_or_default(),
            Amount::Builtin(builtin) => def.builtins[builtin as usize],
        });
        let is_fixed = first.fields().next().is_none() && def.states.iter().all(|state| state.shape == Some(first));
        def.half = Some(shape.half());
        def.outline = match shape {
            Shape::Box(_) if is_fixed => Outline::Box,
            Shape::Round { arm: snout_sim::DVec2::ZERO, .. } if is_fixed => Outline::Circle,
            _ => Outline::Varying,
        };
        Ok(())
    }
}

//! Reads `steer`.

use snout_sim::defs::{Aim, Amount, Destination, Rule, Selector, Slope, StateDef, Steer, Trigger, find};
use snout_sim::input::PLAYERS;
use snout_sim::{Error, FieldId, Result};

use super::kind::KindReader;
use super::rule::one_of;
use crate::options::{Data, Node, Setting};

pub(super) const AIMS: [&str; 6] = ["follow", "flee", "seek", "to", "wander", "input"];

impl KindReader<'_> {
    pub fn steer(&mut self, node: &Node) -> Result<Steer> {
        node.record(&[&AIMS[..], &["speed", "reverse", "within"]].concat())?;
        let scent = |node: &Node| node.resolve(|name| self.builder.scent(name));
        let aim = match one_of(node, &AIMS)? {
            None => Aim::Ahead,
            Some(("follow", name)) => Aim::Scent(scent(name)?, Slope::Up),
            Some(("flee", name)) => Aim::Scent(scent(name)?, Slope::Down),
            Some(("seek", target)) => target.resolve(|name| match self.field(name) {
                Some(field) => Ok(Aim::SeekField(field)),
                None => Ok(Aim::SeekNearest(Selector::parse(name, self.kinds, &[])?.select(self.kinds))),
            })?,
            Some(("to", field)) => Aim::To(Destination {
                goal: field.resolve(|name| find("field", &self.def.fields, name).map(FieldId::new))?,
                within: node.read("within", |within| self.size(within))?.unwrap_or(Amount::Fixed(0.0)),
            }),
            Some(("wander", flag)) => flag.boolean().map(|_| Aim::Wander)?,
            Some((_, Node { data: Data::Bool(_), .. })) => Aim::Input(None),
            Some((_, player)) => Aim::Input(Some(player.whole(1, PLAYERS as u32)? as usize - 1)),
        };
        let Some(speed) = node.read("speed", |speed| self.size(speed))? else {
            return Err(node.error("steering needs a \"speed\": a number, or the name of a field"));
        };
        let reverse = node.read("reverse", Node::boolean)?.unwrap_or(true);
        match (&aim, node.get("within")) {
            (Aim::To(_), _) if !reverse => {
                Err(node.error("\"to\" can't go with reverse = false, since its way may lead back"))
            }
            (Aim::To(_), _) | (_, None) => Ok(Steer { aim, speed, reverse }),
            (_, Some(within)) => Err(within.error("\"within\" goes only with \"to\"")),
        }
    }

    /// Refuses a rule for `arrived` that can never fire.
    pub fn check_arrivals(&self) -> Result<()> {
        fn arrivals(state: &StateDef) -> impl Iterator<Item = &Rule> {
            state.rules.iter().filter(|rule| matches!(rule.trigger, Trigger::Arrived(_)))
        }
        let travels = |state: &&StateDef| matches!(state.steer, Some(Steer { aim: Aim::To(_), .. }));
        let states = &self.def.states;
        let mut idle: Vec<&Rule> = states.iter().flat_map(arrivals).collect();
        for state in states.iter().filter(travels) {
            idle.retain(|rule| !arrivals(state).any(|heard| heard.keys == rule.keys));
        }
        // Steering that was refused has had its own error.
        idle.first().filter(|_| self.builder.problems.borrow().is_empty()).map_or(Ok(()), |rule| {
            let message = format!(
                "{}: \"arrived\" needs steering to a goal, such as steer = {{ to = \"goal\", speed = 50 }}",
                self.def.name
            );
            Err(Error::new(message).at(rule.place.clone()))
        })
    }
}

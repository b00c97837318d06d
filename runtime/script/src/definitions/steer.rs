//! Reads `steer`.

use snout_sim::Result;
use snout_sim::defs::{Aim, Selector, Slope, Steer};
use snout_sim::input::PLAYERS;

use super::kind::KindReader;
use super::rule::one_of;
use crate::options::{Data, Node, Setting};

pub(super) const AIMS: [&str; 5] = ["follow", "flee", "seek", "wander", "input"];

impl KindReader<'_> {
    pub fn steer(&mut self, node: &Node) -> Result<Steer> {
        node.record(&[&AIMS[..], &["speed", "reverse"]].concat())?;
        let scent = |node: &Node| node.resolve(|name| self.builder.scent(name));
        let aim = match one_of(node, &AIMS)? {
            None => Aim::Ahead,
            Some(("follow", name)) => Aim::Scent(scent(name)?, Slope::Up),
            Some(("flee", name)) => Aim::Scent(scent(name)?, Slope::Down),
            Some(("seek", target)) => target.resolve(|name| match self.field(name) {
                Some(field) => Ok(Aim::SeekField(field)),
                None => Ok(Aim::SeekNearest(Selector::parse(name, self.kinds, &[])?.select(self.kinds))),
            })?,
            Some(("wander", flag)) => flag.boolean().map(|_| Aim::Wander)?,
            Some((_, Node { data: Data::Bool(_), .. })) => Aim::Input(None),
            Some((_, player)) => Aim::Input(Some(player.whole(1, PLAYERS as u32)? as usize - 1)),
        };
        let Some(speed) = node.read("speed", |speed| self.size(speed))? else {
            return Err(node.error("steering needs a \"speed\": a number, or the name of a field"));
        };
        Ok(Steer { aim, speed, reverse: node.read("reverse", Node::boolean)?.unwrap_or(true) })
    }
}

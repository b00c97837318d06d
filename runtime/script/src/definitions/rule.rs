//! Reads a controller's rules.

use snout_sim::defs::{Amount, Range, Rule, TimerDef, Transition, Trigger, find};
use snout_sim::input::PLAYERS;
use snout_sim::{ActionId, Result};

use super::kind::KindReader;
use crate::options::{Data, Node, Setting};

const TRIGGERS: [&str; 9] =
    ["after", "every", "smell", "field", "arrived", "message", "pressed", "released", "animation_end"];
const TRANSITIONS: [&str; 3] = ["go", "push", "pop"];

/// Whichever of `keys` a table sets. `false` counts as not set, but for `arrived`.
pub(super) fn one_of<'a>(node: &'a Node, keys: &[&'static str]) -> Result<Option<(&'static str, &'a Node)>> {
    let mut set = keys
        .iter()
        .filter_map(|key| Some((*key, node.get(key)?)))
        .filter(|(key, it)| *key == "arrived" || !matches!(it.data, Data::Bool(false)));
    match (set.next(), set.next()) {
        (Some((first, _)), Some((second, node))) => {
            Err(node.error(format!("\"{first}\" and \"{second}\" can't go together")))
        }
        (only, _) => Ok(only),
    }
}

/// Scripts count players from 1.
fn player(node: &Node) -> Result<usize> {
    Ok(node.whole(1, PLAYERS as u32)? as usize - 1)
}

/// A rule that does nothing.
pub(super) fn plain(node: &Node, trigger: Trigger, level: usize) -> Rule {
    Rule { trigger, when: None, run: None, then: None, stop: false, level, place: node.origin(), keys: node.keys() }
}

impl KindReader<'_> {
    /// Reads `on`, giving each timer the next slot.
    pub fn rules(&mut self, node: &Node, level: usize) -> Result<Vec<Rule>> {
        let builder = self.builder;
        let rules = node.items("on")?.iter().take_while(|_| !builder.has_enough_problems());
        Ok(rules.filter_map(|rule| builder.attempt(self.rule(rule, level))).collect())
    }

    pub fn lifetime(&mut self, node: &Node) -> Result<Rule> {
        Ok(Rule { then: Some(Transition::Despawn), ..plain(node, self.timer(node, false)?, 0) })
    }

    fn rule(&mut self, node: &Node, level: usize) -> Result<Rule> {
        node.record(
            &[&TRIGGERS[..], &TRANSITIONS, &["above", "below", "when", "run", "restart", "stop", "player"]].concat(),
        )?;
        let state = |node: &Node| node.resolve(|name| self.def.state(name));
        let then = match one_of(node, &TRANSITIONS)? {
            Some(("go", go)) => Some(Transition::Go { state: state(go)?, restart: node.flag("restart")? }),
            Some(("push", push)) => Some(Transition::Push(state(push)?)),
            Some((_, pop)) => pop.boolean()?.then_some(Transition::Pop),
            None => None,
        };
        if let Some(restart) = node.get("restart").filter(|_| node.get("go").is_none()) {
            return Err(restart.error("\"restart\" goes only with \"go\""));
        }
        let run = self.builder.callback(node, "run")?;
        let stop = node.flag("stop")?;
        if run.is_none() && then.is_none() && !stop {
            return Err(node.error("a rule needs something to do: \"run\", \"go\", \"push\" or \"pop\""));
        }
        // Only these can fail with no script running to take the blame, and finding a line is slow.
        let place = node.get("push").or(node.get("pop")).map_or_else(|| node.origin(), Node::place);
        let trigger = self.trigger(node)?;
        if let Some(player) =
            node.get("player").filter(|_| !matches!(trigger, Trigger::Pressed(..) | Trigger::Released(..)))
        {
            return Err(player.error("\"player\" goes only with \"pressed\" or \"released\""));
        }
        if let Some(stop) = node.get("stop").filter(|_| stop && !trigger.is_heard()) {
            return Err(
                stop.error("\"stop\" goes only with \"message\", \"pressed\", \"released\" or \"animation_end\"")
            );
        }
        Ok(Rule { when: self.builder.callback(node, "when")?, run, then, stop, place, ..plain(node, trigger, level) })
    }

    fn trigger(&mut self, rule: &Node) -> Result<Trigger> {
        let Some((key, node)) = one_of(rule, &TRIGGERS)? else {
            if rule.get("when").is_some() && rule.get("above").or(rule.get("below")).is_none() {
                return Ok(Trigger::Always);
            }
            return Err(rule.error(format!("a rule needs a trigger, one of {TRIGGERS:?}, or \"when\" alone")));
        };
        match (rule.get("above").or(rule.get("below")), matches!(key, "smell" | "field")) {
            (None, true) => return Err(node.error("say when it holds, with \"above\" or \"below\"")),
            (Some(level), false) => return Err(level.error("a level goes only with \"smell\" or \"field\"")),
            _ => {}
        }
        let action = |name: &str| find("action", &self.builder.actions, name).map(ActionId::new);
        Ok(match key {
            "after" | "every" => self.timer(node, key == "every")?,
            "smell" => Trigger::Smell(node.resolve(|name| self.builder.scent(name))?, self.range(rule)?),
            "field" => node.text().and_then(|_| Ok(Trigger::Field(self.amount(node)?, self.range(rule)?)))?,
            "arrived" => Trigger::Arrived(node.boolean()?),
            "message" => Trigger::Message(node.text()?.clone()),
            "pressed" => Trigger::Pressed(node.resolve(action)?, rule.read("player", player)?),
            "released" => Trigger::Released(node.resolve(action)?, rule.read("player", player)?),
            _ if matches!(node.data, Data::Bool(true)) || !self.has_views => Trigger::AnimationEnd(None),
            _ => {
                let animations = &self.def.states[0].view.animations;
                Trigger::AnimationEnd(Some(
                    node.resolve(|name| Ok(animations[find("animation", animations, name)?].name.clone()))?,
                ))
            }
        })
    }

    fn range(&mut self, rule: &Node) -> Result<Range> {
        let above = rule.read("above", |it| self.amount(it))?.unwrap_or(Amount::Fixed(f64::NEG_INFINITY));
        let below = rule.read("below", |it| self.amount(it))?.unwrap_or(Amount::Fixed(f64::INFINITY));
        Ok(Range { above, below })
    }

    fn timer(&mut self, node: &Node, repeats: bool) -> Result<Trigger> {
        let (seconds, up_to) = match &node.data {
            Data::Table(_) if let Ok([least, most]) = node.list() => (self.size(least)?, Some(self.size(most)?)),
            Data::Table(_) => return Err(node.expected("seconds, or a range such as { 1, 2 }")),
            _ => (self.size(node)?, None),
        };
        Ok(Trigger::Timer(self.next_timer(repeats, seconds, up_to)))
    }

    pub fn next_timer(&mut self, repeats: bool, seconds: Amount, up_to: Option<Amount>) -> TimerDef {
        self.def.timers += 1;
        TimerDef { slot: self.def.timers - 1, repeats, seconds, up_to }
    }
}

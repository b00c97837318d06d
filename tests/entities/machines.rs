//! Random nested machines, driven at random, against a plain model that keeps a list of the states that are active.

use std::fmt::Write;

use fastrand::Rng;

use super::Play;

const MESSAGES: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Trigger {
    After(u32),
    Every(u32),
    Message(usize),
    Pressed,
}

#[derive(Clone)]
struct Rule {
    trigger: Trigger,
    go: Option<usize>,
    stop: bool,
}

/// The first is the kind itself.
struct State {
    parent: usize,
    rules: Vec<Rule>,
}

fn random_states(rng: &mut Rng) -> Vec<State> {
    let count = rng.usize(3..9);
    let rule = |rng: &mut Rng| {
        let triggers = [
            Trigger::After(rng.u32(1..7)),
            Trigger::Every(rng.u32(1..7)),
            Trigger::Message(rng.usize(..MESSAGES)),
            Trigger::Pressed,
        ];
        let trigger = triggers[rng.usize(..4)];
        let stop = matches!(trigger, Trigger::Message(_) | Trigger::Pressed) && rng.usize(..4) == 0;
        Rule { trigger, go: (rng.usize(..3) == 0).then(|| rng.usize(1..count)), stop }
    };
    (0..count)
        .map(|index| State {
            parent: rng.usize(..index.max(1)),
            rules: (0..rng.usize(..4)).map(|_| rule(rng)).collect(),
        })
        .collect()
}

fn children(states: &[State], parent: usize) -> impl Iterator<Item = usize> {
    (1..states.len()).filter(move |child| states[*child].parent == parent)
}

fn lua(states: &[State], state: usize) -> String {
    let mut text = "on = {".to_owned();
    for (index, Rule { trigger, go, stop }) in states[state].rules.iter().enumerate() {
        let trigger = match trigger {
            Trigger::After(ticks) => format!("after = {ticks} / 60"),
            Trigger::Every(ticks) => format!("every = {ticks} / 60"),
            Trigger::Message(message) => format!("message = 'm{message}'"),
            Trigger::Pressed => "pressed = 'a'".to_owned(),
        };
        let go = go.map_or("nil".to_owned(), |state| format!("'s{state}'"));
        write!(text, "{{ {trigger}, run = say('{state}.{index}'), go = {go}, stop = {stop} }},").unwrap();
    }
    text += "},";
    if state > 0 {
        write!(text, "enter = say('+{state}'), exit = say('-{state}'),").unwrap();
    }
    if let Some(first) = children(states, state).next() {
        let inner: Vec<_> =
            children(states, state).map(|child| format!("s{child} = {{ {} }}", lua(states, child))).collect();
        write!(text, "initial = 's{first}', states = {{ {} }}", inner.join(",")).unwrap();
    }
    text
}

#[derive(Clone, Copy, PartialEq)]
struct Stay {
    state: usize,
    since: u32,
    number: usize,
}

struct Model<'a> {
    states: &'a [State],
    active: Vec<Stay>,
    tick: u32,
    log: Vec<String>,
    stays: usize,
}

impl Model<'_> {
    fn go(&mut self, target: usize) {
        if self.active.iter().any(|stay| stay.state == target) {
            return;
        }
        let mut path = vec![target];
        while path[0] != 0 {
            path.insert(0, self.states[path[0]].parent);
        }
        while let Some(child) = children(self.states, path[path.len() - 1]).next() {
            path.push(child);
        }
        while let Some(stay) = self.active.pop_if(|stay| !path.contains(&stay.state)) {
            self.log.push(format!("-{}", stay.state));
        }
        for state in path.split_off(self.active.len()) {
            self.stays += 1;
            self.active.push(Stay { state, since: self.tick, number: self.stays });
            self.log.extend((state > 0).then(|| format!("+{state}")));
        }
    }

    /// Runs the rules that fire, which are timers and those that hear one event.
    fn run(&mut self, event: Option<Trigger>, has_timers: bool) {
        let (mut is_stopped, mut has_chosen) = (false, false);
        for stay in self.active.clone().into_iter().rev() {
            for (index, rule) in self.states[stay.state].rules.iter().enumerate() {
                let hears = Some(rule.trigger) == event;
                let fires = match rule.trigger {
                    Trigger::After(ticks) => has_timers && self.tick - stay.since == ticks,
                    Trigger::Every(ticks) => has_timers && (self.tick - stay.since).is_multiple_of(ticks),
                    _ => hears && !is_stopped,
                };
                if fires && self.active.contains(&stay) {
                    self.log.push(format!("{}.{index}", stay.state));
                    rule.go.filter(|_| !(hears && has_chosen)).into_iter().for_each(|target| self.go(target));
                    has_chosen |= hears && rule.go.is_some();
                    is_stopped |= rule.stop;
                }
            }
        }
    }
}

#[test]
fn random_machines_lose_no_event_and_enter_and_exit_in_order() {
    let mut events = 0;
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let states = random_states(rng);
        let script = format!(
            "entity('k', {{ {} }}) entity('game', {{ init = function() a = spawn('k') end }})",
            lua(&states, 0)
        );
        let mut play: Play = super::play(&script);
        let mut model = Model { states: &states, active: Vec::new(), tick: 0, log: Vec::new(), stays: 0 };
        model.go(0);
        for _ in 0..100 {
            match rng.usize(..8) {
                0 => {
                    let message = rng.usize(..MESSAGES);
                    play.eval(&format!("a:send('m{message}')"));
                    model.run(Some(Trigger::Message(message)), false);
                }
                1 => {
                    let state = rng.usize(1..states.len());
                    play.eval(&format!("a:go('s{state}')"));
                    model.go(state);
                }
                choice => {
                    play.key("z", choice == 2).key("z", false).ticks(1);
                    model.tick += 1;
                    model.run((choice == 2).then_some(Trigger::Pressed), true);
                }
            }
        }
        assert_eq!(play.printed(), model.log, "seed {seed}: {script}");
        events += model.log.len();
    }
    assert!(events > 5000, "{events}");
}

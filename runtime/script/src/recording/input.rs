//! A tick's input, as the difference from the tick before. Buttons go by name, so that more can be added.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use snout_sim::input::{Buttons, Controls, Frame, Labels, MOST_TOUCHES, PLAYERS, Touch, WindowStatus};
use snout_sim::{DVec2, Result, bail, limits};

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct InputChange {
    #[serde(skip_serializing_if = "is_default")]
    players: Vec<Player>,
    #[serde(skip_serializing_if = "is_default")]
    mouse: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "is_default")]
    wheel: [f64; 2],
    #[serde(skip_serializing_if = "is_default")]
    text: String,
    #[serde(skip_serializing_if = "is_default")]
    touches: Option<Vec<Finger>>,
    #[serde(skip_serializing_if = "is_default")]
    by_touch: bool,
    #[serde(skip_serializing_if = "is_default")]
    window: Option<Window>,
    #[serde(skip_serializing_if = "is_default")]
    labels: Option<BTreeMap<String, String>>,
}

/// All of one player's controls.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Player {
    /// From 1.
    number: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    held: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pressed: String,
    #[serde(default, skip_serializing_if = "is_default")]
    released: String,
    #[serde(default, skip_serializing_if = "is_default")]
    stick: [f64; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    aim: [f64; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    triggers: [f64; 2],
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Finger {
    id: u32,
    at: [f64; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    pressed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    released: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Window {
    fullscreen: bool,
    focused: bool,
    scale: u32,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl InputChange {
    /// `None` if nothing has happened since `previous`.
    pub fn between(previous: &Frame, frame: &Frame) -> Option<Self> {
        let mut expected = previous.clone();
        expected.forget_events();
        let players = (1..).zip(frame.players.iter().zip(expected.players)).filter(|(_, (now, then))| *now != then);
        let WindowStatus { fullscreen, focused, scale } = frame.window;
        let labels = frame.labels.differences().map(|(key, label)| (key.to_owned(), label.to_owned()));
        let change = Self {
            players: players.map(|(number, (controls, _))| Player::new(number, controls)).collect(),
            mouse: (frame.mouse != expected.mouse).then_some(frame.mouse.into()),
            wheel: frame.wheel.into(),
            text: frame.text.clone(),
            touches: (frame.touches != expected.touches).then(|| frame.touches.iter().map(Finger::new).collect()),
            by_touch: frame.is_by_touch,
            window: (frame.window != expected.window).then_some(Window { fullscreen, focused, scale }),
            labels: (frame.labels != expected.labels).then(|| labels.collect()),
        };
        (!is_default(&change)).then_some(change)
    }

    /// `frame` is the last tick's, without its events.
    pub fn apply(self, frame: &mut Frame) -> Result<()> {
        for player in self.players {
            if !(1..=PLAYERS).contains(&player.number) {
                bail!("a player's number must be from 1 to {PLAYERS}, not {}", player.number);
            }
            frame.players[player.number - 1] = player.controls()?;
        }
        frame.mouse = self.mouse.map_or(Ok(frame.mouse), |mouse| point("mouse", mouse, limits::MAGNITUDE))?;
        frame.wheel = point("wheel", self.wheel, limits::MAGNITUDE)?;
        (frame.text, frame.is_by_touch) = (self.text, self.by_touch);
        if let Some(fingers) = self.touches {
            if fingers.len() > MOST_TOUCHES {
                bail!("there are more than {MOST_TOUCHES} touches");
            }
            frame.touches = fingers.iter().map(Finger::touch).collect::<Result<_>>()?;
        }
        if let Some(Window { fullscreen, focused, scale }) = self.window {
            frame.window = WindowStatus { fullscreen, focused, scale };
        }
        if let Some(labels) = self.labels {
            frame.labels = Labels::default();
            for (key, label) in labels {
                frame.labels.set(Buttons::named(&key)?, &label);
            }
        }
        Ok(())
    }
}

impl Player {
    fn new(number: usize, controls: &Controls) -> Self {
        let Controls { held, pressed, released, stick, aim, triggers } = *controls;
        let [held, pressed, released] = [held, pressed, released].map(|it| Vec::from_iter(it.members()).join(" "));
        Self { number, held, pressed, released, stick: stick.into(), aim: aim.into(), triggers }
    }

    fn controls(&self) -> Result<Controls> {
        let buttons = |names: &str| names.split_whitespace().map(Buttons::named).collect::<Result<Buttons>>();
        Ok(Controls {
            held: buttons(&self.held)?,
            pressed: buttons(&self.pressed)?,
            released: buttons(&self.released)?,
            stick: point("stick", self.stick, 1.0)?,
            aim: point("right stick", self.aim, 1.0)?,
            triggers: point("pair of triggers", self.triggers, 1.0)?.into(),
        })
    }
}

impl Finger {
    fn new(&Touch { id, position, pressed, released }: &Touch) -> Self {
        Self { id, at: position.into(), pressed, released }
    }

    fn touch(&self) -> Result<Touch> {
        let Self { id, at, pressed, released } = *self;
        Ok(Touch { id, position: point("touch", at, limits::MAGNITUDE)?, pressed, released })
    }
}

fn point(what: &str, point: [f64; 2], largest: f64) -> Result<DVec2> {
    // Scaling a stick past its dead zone can round up.
    if point.iter().any(|part| part.abs() > largest * (1.0 + 1e-6)) {
        bail!("the {what} is out of range, at {:e}, {:e}", point[0], point[1]);
    }
    Ok(point.into())
}

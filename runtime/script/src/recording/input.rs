//! A tick's input, as the difference from the tick before. Buttons go by name, so that more can be added.

use serde::{Deserialize, Serialize};
use snout_sim::input::{Buttons, Controls, Frame, PLAYERS};
use snout_sim::{DVec2, Result, bail, limits};

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct InputChange {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    players: Vec<Player>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mouse: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
}

/// All of one player's controls.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Player {
    /// From 1.
    number: usize,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    held: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pressed: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    released: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stick: Option<[f64; 2]>,
}

impl InputChange {
    /// `None` if nothing has happened since `previous`.
    pub fn between(previous: &Frame, frame: &Frame) -> Option<Self> {
        let mut expected = previous.clone();
        expected.forget_events();
        let players = (1..).zip(frame.players.iter().zip(expected.players)).filter(|(_, (now, then))| *now != then);
        let change = Self {
            players: players.map(|(number, (controls, _))| Player::new(number, controls)).collect(),
            mouse: (frame.mouse != expected.mouse).then_some(frame.mouse.into()),
            text: frame.text.clone(),
        };
        (change != Self::default()).then_some(change)
    }

    /// `frame` is the last tick's, without its events.
    pub fn apply(self, frame: &mut Frame) -> Result<()> {
        for player in self.players {
            if !(1..=PLAYERS).contains(&player.number) {
                bail!("a player's number must be from 1 to {PLAYERS}, not {}", player.number);
            }
            frame.players[player.number - 1] = Controls {
                held: buttons(&player.held)?,
                pressed: buttons(&player.pressed)?,
                released: buttons(&player.released)?,
                stick: point("stick", player.stick.unwrap_or_default(), 1.0)?,
            };
        }
        frame.mouse = self.mouse.map_or(Ok(frame.mouse), |mouse| point("mouse", mouse, limits::MAGNITUDE))?;
        frame.text = self.text;
        Ok(())
    }
}

impl Player {
    fn new(number: usize, controls: &Controls) -> Self {
        let Controls { held, pressed, released, stick } = *controls;
        let stick = (stick != DVec2::ZERO).then_some(stick.into());
        Self { number, held: names(held), pressed: names(pressed), released: names(released), stick }
    }
}

fn names(buttons: Buttons) -> String {
    let names = Buttons::names().enumerate().filter(|(bit, _)| buttons.0 >> bit & 1 == 1);
    names.map(|(_, name)| name).collect::<Vec<_>>().join(" ")
}

fn buttons(names: &str) -> Result<Buttons> {
    names.split_whitespace().try_fold(Buttons::default(), |all, name| Ok(all | Buttons::named(name)?))
}

fn point(what: &str, point: [f64; 2], largest: f64) -> Result<DVec2> {
    // Scaling a stick past its dead zone can round up.
    if point.iter().any(|part| part.abs() > largest * (1.0 + 1e-6)) {
        bail!("the {what} is out of range, at {:e}, {:e}", point[0], point[1]);
    }
    Ok(point.into())
}

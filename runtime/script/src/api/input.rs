//! The `input` table.

use std::rc::Rc;

use snout_sim::input::{Buttons, Device, Input, Keys, PLAYERS, Touch, among};
use snout_sim::{ActionId, Result, bail};

use crate::definitions::{Drafts, check_name};
use crate::limits;
use crate::options::{Setting, choose};
use crate::requests::Rumble;
use crate::services::Console;
use crate::vm::{Call, Given, Library};

const MAX_RUMBLE_SECONDS: f64 = 5.0;

pub(super) fn add(library: &mut Library, drafts: &Rc<Drafts>, console: &Rc<Console>) {
    library.add_with(c"input.bind", drafts, bind);
    library.add(c"input.keys", keys);
    library.add(c"input.down", |call| test(call, Input::down));
    library.add(c"input.pressed", |call| test(call, Input::pressed));
    library.add(c"input.released", |call| test(call, Input::released));
    library.add(c"input.vector", |call| call.give(call.read_world()?.input.vector(player(call, 1)?)));
    library.add(c"input.aim", |call| call.give(call.read_world()?.input.aim(player(call, 1)?)));
    library.add(c"input.trigger", trigger);
    library.add(c"input.mouse", |call| call.give(call.read_world()?.input.current.mouse));
    library.add(c"input.wheel", wheel);
    library.add(c"input.touches", touches);
    library.add(c"input.text", |call| call.give(&*call.read_world()?.input.current.text));
    library.add(c"input.label", label);
    library.add(c"input.last_key", last_key);
    library.add(c"input.device", device);
    library.add_with(c"input.rumble", console, rumble);
}

/// Scripts count players from 1.
fn player(call: Call, number: usize) -> Result<Option<usize>> {
    match call.optional(number, Call::whole)? {
        Some(player) if !(1..=PLAYERS as i64).contains(&player) => {
            Err(call.wrong_argument(number, &format!("a player from 1 to {PLAYERS}")))
        }
        player => Ok(player.map(|player| player as usize - 1)),
    }
}

fn test(call: Call, test: fn(&Input, ActionId, Option<usize>) -> bool) -> Result<()> {
    let (action, player) = (call.reading()?.action(1)?, player(call, 2)?);
    call.give(test(&call.cx.world.borrow().input, action, player))
}

/// At top level this defines an action. In play it changes the keys of one, or with nil puts back the top level's.
fn bind(call: Call, drafts: &Drafts) -> Result<()> {
    let (name, keys, mut player) = (call.text(1)?, call.optional(2, key_list)?, None);
    call.options(3, "input.bind", &["player"], |_, value| {
        value.whole(1, PLAYERS as u32).map(|number| player = Some(number as usize - 1))
    })?;
    if let Some(draft) = &mut *drafts.borrow_mut() {
        check_name(&name)?;
        if draft.bindings.len() == limits::ACTIONS {
            bail!("too many actions: the limit is {}", limits::ACTIONS);
        }
        draft.bindings.push((name.into(), player, keys));
        return Ok(());
    }
    let action = call.playing()?.action(1).map_err(|error| error.within("a new action is bound at top level"))?;
    let keys = keys.or_else(|| call.cx.defs().actions[action].binding.given(player).cloned());
    call.cx.world.borrow_mut().input.bind(action, player, keys);
    Ok(())
}

fn key_list(call: Call, number: usize) -> Result<Keys> {
    let mut keys = Vec::new();
    call.entry(number, "input.bind").each_item(&mut |key| {
        keys.push(Buttons::named(&key.string()?).map_err(|error| key.blame(error))?);
        Ok(())
    })?;
    Ok(keys.into_iter().collect())
}

fn keys(call: Call) -> Result<()> {
    let (action, player) = (call.reading()?.action(1)?, player(call, 2)?);
    let names: Vec<_> = call.read_world()?.input.bindings()[action].keys(player).names().map(Given::text).collect();
    call.give(Given::list(&names))
}

fn trigger(call: Call) -> Result<()> {
    let side = choose("trigger", &call.text(1)?, &[("left", 0), ("right", 1)])?;
    call.give(call.read_world()?.input.trigger(side, player(call, 2)?))
}

/// The vertical turn comes first, since most wheels have no other.
fn wheel(call: Call) -> Result<()> {
    let wheel = call.read_world()?.input.current.wheel;
    call.give((wheel.y, wheel.x))
}

fn touches(call: Call) -> Result<()> {
    let fields = |&Touch { id, position, pressed, released }: &Touch| {
        let numbers = [id.into(), position.x, position.y].map(Given::number);
        let ([id, x, y], [pressed, released]) = (numbers, [pressed, released].map(Given::bool));
        [("id", id), ("x", x), ("y", y), ("pressed", pressed), ("released", released)]
            .map(|(key, value)| [Given::text(key), value])
    };
    let touches: Vec<_> = call.read_world()?.input.current.touches.iter().map(fields).collect();
    call.give(Given::list(&touches.iter().map(|fields| Given::record(fields)).collect::<Vec<_>>()))
}

fn label(call: Call) -> Result<()> {
    let label = call.read_world()?.input.current.labels.get(Buttons::named(&call.text(1)?)?);
    call.give(&*label)
}

fn last_key(call: Call) -> Result<()> {
    let key = call.read_world()?.input.current.last_key();
    call.give(key.map(|(name, player)| (name, player + 1)))
}

fn device(call: Call) -> Result<()> {
    let device = call.read_world()?.input.device(player(call, 1)?);
    call.give(match device {
        Device::Keyboard => "keyboard",
        Device::Pad => "pad",
        Device::Touch => "touch",
    })
}

fn rumble(call: Call, console: &Console) -> Result<()> {
    // A strength is often worked out from a blow, which may be a hard one.
    let strength = call.playing()?.number(1)?.clamp(0.0, 1.0);
    let (seconds, player) = (call.number(2)?.clamp(0.0, MAX_RUMBLE_SECONDS), player(call, 3)?);
    console.request(|requests| {
        requests.rumble[among(player)].fill(Some(Rumble { strength, seconds }));
    });
    Ok(())
}

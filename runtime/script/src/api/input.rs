//! The `input` table.

use snout_sim::input::{Buttons, Input, PLAYERS};
use snout_sim::{ActionId, Result, bail};

use super::{Library, library};
use crate::definitions::check_name;
use crate::limits;
use crate::node::Reader;
use crate::vm::Call;

pub(super) fn library() -> Library {
    library! {
        c"input.bind" => bind,
        c"input.down" => |call| test(call, Input::down),
        c"input.pressed" => |call| test(call, Input::pressed),
        c"input.released" => |call| test(call, Input::released),
        c"input.vector" => |call| call.give(call.reading()?.rt.world.borrow().input.vector(player(call, 1)?)),
        c"input.mouse" => |call| call.give(call.reading()?.rt.world.borrow().input.current.mouse),
        c"input.text" => |call| call.give(&*call.reading()?.rt.world.borrow().input.current.text),
    }
}

/// Scripts count players from 1.
fn player(call: Call, index: i32) -> Result<Option<usize>> {
    match call.optional(index, Call::whole)? {
        Some(number) if !(1..=PLAYERS as i64).contains(&number) => {
            Err(call.wrong_argument(index, &format!("a player from 1 to {PLAYERS}")))
        }
        number => Ok(number.map(|number| number as usize - 1)),
    }
}

fn test(call: Call, test: fn(&Input, ActionId, Option<usize>) -> bool) -> Result<usize> {
    let (action, player) = (call.reading()?.action(1)?, player(call, 2)?);
    call.give(test(&call.rt.world.borrow().input, action, player))
}

/// At top level this defines an action. In play it changes the keys of one.
fn bind(call: Call) -> Result<usize> {
    let name = call.text(1)?;
    let keys = Reader::default().read(call, 2, "input.bind", None)?;
    let buttons = keys
        .list()?
        .iter()
        .try_fold(Buttons::default(), |all, key| Ok::<_, crate::Error>(all | key.resolve(Buttons::named)?))?;
    if let Some(draft) = &mut *call.rt.draft.borrow_mut() {
        check_name(&name)?;
        if draft.bindings.len() == limits::ACTIONS {
            bail!("too many actions: the limit is {}", limits::ACTIONS);
        }
        draft.bindings.push((name.into(), buttons));
        return Ok(0);
    }
    let action = call.playing()?.action(1).map_err(|error| error.within("a new action is bound at top level"))?;
    call.rt.world.borrow_mut().input.bindings[action] = buttons;
    Ok(0)
}

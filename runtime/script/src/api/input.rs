//! The `input` table.

use std::rc::Rc;

use snout_sim::input::{Buttons, Input, PLAYERS};
use snout_sim::{ActionId, Result, bail};

use crate::definitions::{Drafts, check_name};
use crate::limits;
use crate::options::Setting;
use crate::vm::{Call, Library};

pub(super) fn add(library: &mut Library, drafts: &Rc<Drafts>) {
    library.add_with(c"input.bind", drafts, bind);
    library.add(c"input.down", |call| test(call, Input::down));
    library.add(c"input.pressed", |call| test(call, Input::pressed));
    library.add(c"input.released", |call| test(call, Input::released));
    library.add(c"input.vector", |call| call.give(call.read_world()?.input.vector(player(call, 1)?)));
    library.add(c"input.mouse", |call| call.give(call.read_world()?.input.current.mouse));
    library.add(c"input.text", |call| call.give(&*call.read_world()?.input.current.text));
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

/// At top level this defines an action. In play it changes the keys of one.
fn bind(call: Call, drafts: &Drafts) -> Result<()> {
    let name = call.text(1)?;
    let mut buttons = Buttons::default();
    call.optional(2, |call, number| {
        call.entry(number, "input.bind").each_item(&mut |key| {
            buttons = buttons | Buttons::named(&key.string()?).map_err(|error| key.blame(error))?;
            Ok(())
        })
    })?;
    if let Some(draft) = &mut *drafts.borrow_mut() {
        check_name(&name)?;
        if draft.bindings.len() == limits::ACTIONS {
            bail!("too many actions: the limit is {}", limits::ACTIONS);
        }
        draft.bindings.push((name.into(), buttons));
        return Ok(());
    }
    let action = call.playing()?.action(1).map_err(|error| error.within("a new action is bound at top level"))?;
    call.cx.world.borrow_mut().input.bindings[action] = buttons;
    Ok(())
}

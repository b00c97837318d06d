//! `spawn` and the `world` table, but for its queries.

use std::rc::Rc;

use snout_sim::{Result, bail, controller};

use super::entity;
use crate::services::Console;
use crate::vm::locate::Step;
use crate::vm::{Call, Library, Slot};

pub(super) fn add(library: &mut Library, console: &Rc<Console>) {
    library.add(c"spawn", spawn);
    library.add(c"world.send", send);
    library.add(c"world.speed", speed);
    library.add(c"world.freeze", freeze);
    library.add(c"world.tick", |call| call.give(f64::from(call.read_world()?.tick)));
    library.add_with(c"world.quit", console, |call, console| call.playing().map(|_| console.wants_to_quit.set(true)));
}

fn spawn(call: Call) -> Result<()> {
    let kind = call.playing()?.kind(1)?;
    if !matches!(call.slot(2), Slot::Nil | Slot::Table) {
        return Err(call.wrong_argument(2, "a table of fields"));
    }
    let fill = |row| {
        call.argument(2).pairs(|key, value| {
            let Some(name) = key.text() else { bail!("spawn takes fields by name, as in {{ x = 8, y = 8 }}") };
            entity::set(call, &mut call.cx.world.borrow_mut(), row, name, value)
                .map_err(|error| call.blame_steps(&[Step::Key(&name.to_str())], error))
        })
    };
    call.give(controller::spawn(&call, &call.cx.defs(), kind, fill)?)
}

fn speed(call: Call) -> Result<()> {
    match call.optional(1, Call::number)? {
        Some(factor) => call.change_world()?.time.set_speed(factor),
        None => call.give(call.read_world()?.time.speed()),
    }
}

fn freeze(call: Call) -> Result<()> {
    let seconds = call.distance(1)?;
    call.change_world().map(|mut world| world.time.freeze(seconds))
}

fn send(call: Call) -> Result<()> {
    let selection = call.playing()?.selection(1)?;
    let receivers = call.cx.world.borrow().all(&selection);
    let (message, values, defs) = (call.text(2)?, call.values_from(3), call.cx.defs());
    receivers.into_iter().try_for_each(|id| controller::send(&call, &defs, id, &message, &values))
}

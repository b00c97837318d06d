//! Runs states' scripts: coroutines that the host holds, and that a timer or a message resumes.

use super::rules::Firing;
use super::{Host, notify};
use crate::defs::{KindDef, ticks};
use crate::entities::{Row, Script, Standing, Waiting};
use crate::host::Wait;
use crate::{Result, StateId, Value};

/// Runs a state's `enter` and then, if the entity is still in the state, its script up to the first wait.
pub(super) fn enter(host: &impl Host, kind: &KindDef, row: Row, state: StateId) -> Result<()> {
    let firing = {
        let mut world = host.world().borrow_mut();
        let table = world.table_mut(row);
        let activation = table.activation(row.index(), kind.states[state].level());
        table.scripts.insert((table.serials[row.index()], activation), Script::unstarted(state));
        // If `enter` pushes another state, the script starts after the `pop`.
        table.wake_script(row.index(), activation, 0, kind);
        Firing { id: table.ids[row.index()], row, activation }
    };
    notify(host, &kind.states[state].enter, firing.id)?;
    let standing =
        host.world().borrow().table(row).standing(row.index(), kind.states[state].level(), firing.activation);
    if standing == Standing::Current { resume(host, kind, firing) } else { Ok(()) }
}

/// Hands a message to a script that waits for it. One that is covered or paused gets it when it runs again.
pub(super) fn deliver(host: &impl Host, kind: &KindDef, firing: Firing, message: &str, values: &[Value]) -> Result<()> {
    let (Firing { row, activation, .. }, mut world) = (firing, host.world().borrow_mut());
    let runs = kind.runs(world.paused());
    let table = world.table_mut(row);
    let Some(script) = table.script_mut(row.index(), activation).filter(|it| it.awaits(message)) else { return Ok(()) };
    script.waiting = Waiting::Heard(values.into());
    let level = kind.states[script.state].level();
    if runs && table.standing(row.index(), level, activation) == Standing::Current {
        drop(world);
        return resume(host, kind, firing);
    }
    table.wake_script(row.index(), activation, 0, kind);
    Ok(())
}

/// Runs a script up to its next wait, starting it if need be.
pub(super) fn resume(host: &impl Host, kind: &KindDef, Firing { id, row, activation }: Firing) -> Result<()> {
    let (index, mut world) = (row.index(), host.world().borrow_mut());
    let table = world.table_mut(row);
    let Some(script) = table.script_mut(index, activation) else { return Ok(()) };
    let Some(def) = &kind.states[script.state].script else { return Ok(()) };
    let values = match std::mem::replace(&mut script.waiting, Waiting::Running) {
        Waiting::Heard(values) => values,
        _ => Vec::new(),
    };
    let coroutine = script.coroutine.clone();
    table.stop_script_timer(index, activation, kind);
    drop(world);

    let (coroutine, values) = match coroutine {
        Some(coroutine) => (coroutine, values),
        None => (host.start_script(&def.callback)?, vec![Value::Entity(id)]),
    };
    let wait = host.resume_script(&def.callback, &coroutine, id, &values)?;

    let mut world = host.world().borrow_mut();
    let table = world.table_mut(row);
    let Some(script) = table.script_mut(index, activation) else { return Ok(()) };
    script.coroutine = Some(coroutine);
    match wait {
        Wait::Ended => _ = table.scripts.remove(&(table.serials[index], activation)),
        Wait::Message(name) => script.waiting = Waiting::Message(name),
        Wait::Tick | Wait::Seconds(_) => {
            script.waiting = Waiting::Time;
            let delay = if let Wait::Seconds(seconds) = wait { ticks(seconds) } else { 0 };
            table.wake_script(index, activation, delay, kind);
        }
    }
    Ok(())
}

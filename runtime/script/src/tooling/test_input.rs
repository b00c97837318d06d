//! The methods through which a test stands in for a player.

use snout_sim::input::{Buttons, PLAYERS};
use snout_sim::{DVec2, Result, bail};

use crate::vm::{Call, Library};

/// As on a real pad, a stick that leans this far also presses a direction.
const LEAN: f64 = 0.5;

pub(super) fn add(natives: &mut Library) {
    natives.add(c"t.press", |call| key(call, true));
    natives.add(c"t.release", |call| key(call, false));
    natives.add(c"t.mouse", |call| {
        call.change_world()?.input.next.mouse = call.point(1)?.floor();
        Ok(())
    });
    natives.add(c"t.wheel", |call| {
        call.change_world()?.input.next.wheel.y += call.number(1)?;
        Ok(())
    });
    natives.add(c"t.type", |call| {
        call.change_world()?.input.type_text(&call.text(1)?);
        Ok(())
    });
    natives.add(c"t.touch", touch);
    natives.add(c"t.stick", stick);
    natives.add(c"t.aim", |call| {
        call.change_world()?.input.next.players[player(call, 3)?].aim = lean(call)?;
        Ok(())
    });
}

fn player(call: Call, number: usize) -> Result<usize> {
    let player = call.optional(number, Call::whole)?.unwrap_or(1);
    if !(1..=PLAYERS as i64).contains(&player) {
        bail!("there is no player {player}: they count from 1 to {PLAYERS}");
    }
    Ok(player as usize - 1)
}

fn key(call: Call, down: bool) -> Result<()> {
    call.change_world()?.input.set(player(call, 2)?, Buttons::named(&call.text(1)?)?, down);
    Ok(())
}

fn touch(call: Call) -> Result<()> {
    let (id, position) = (call.optional(3, Call::whole)?.unwrap_or(1), call.optional(1, Call::point)?);
    call.change_world()?.input.touch(id as u32, position.map(DVec2::floor));
    Ok(())
}

fn lean(call: Call) -> Result<DVec2> {
    Ok(call.point(1)?.clamp_length_max(1.0))
}

fn stick(call: Call) -> Result<()> {
    let (lean, player, input) = (lean(call)?, player(call, 3)?, &mut call.change_world()?.input);
    input.next.players[player].stick = lean;
    for (name, reach) in [("pad_left", -lean.x), ("pad_right", lean.x), ("pad_up", -lean.y), ("pad_down", lean.y)] {
        input.set(player, Buttons::listed(name), reach >= LEAN);
    }
    Ok(())
}

//! The `camera` table.

use snout_sim::camera::Camera;
use snout_sim::defs::ticks;
use snout_sim::{DVec2, Result, limits};

use crate::options::Setting;
use crate::vm::{Call, Library};

const SHAKE_SECONDS: f64 = 0.3;

pub(super) fn add(library: &mut Library) {
    library.add(c"camera.follow", follow);
    library.add(c"camera.move", |call| {
        call.point(1).and_then(|point| aim(call, |camera| (camera.target, camera.center) = (None, point)))
    });
    library.add(c"camera.position", |call| call.give(call.read_world()?.camera.center));
    library.add(c"camera.shake", shake);
}

fn aim(call: Call, change: impl FnOnce(&mut Camera)) -> Result<()> {
    let world = &mut *call.change_world()?;
    change(&mut world.camera);
    world.camera.update(&world.entities, &world.map);
    Ok(())
}

fn follow(call: Call) -> Result<()> {
    let target = call.optional(1, Call::entity)?;
    let mut deadzone = DVec2::ZERO;
    call.options(2, "camera.follow", &["deadzone"], |_, value| {
        value.pair(|side| side.between(0.0, limits::MAGNITUDE)).map(|sides| deadzone = sides.into())
    })?;
    aim(call, |camera| (camera.target, camera.deadzone) = (target, deadzone))
}

fn shake(call: Call) -> Result<()> {
    let (pixels, seconds) = (call.number(1)?, call.optional(2, Call::distance)?.unwrap_or(SHAKE_SECONDS));
    aim(call, |camera| camera.shake(pixels, ticks(seconds)))
}

//! The `camera` table.

use snout_sim::camera::Camera;
use snout_sim::defs::ticks;
use snout_sim::{DVec2, Result, limits};

use super::{Library, library};
use crate::node::Reader;
use crate::vm::Call;

const SHAKE_SECONDS: f64 = 0.3;

pub(super) fn library() -> Library {
    library! {
        c"camera.follow" => follow,
        c"camera.move" => |call| call.point(1).and_then(|point| aim(call, |camera| (camera.target, camera.center) = (None, point))),
        c"camera.position" => |call| call.give(call.reading()?.rt.world.borrow().camera.center),
        c"camera.shake" => shake,
    }
}

fn aim(call: Call, change: impl FnOnce(&mut Camera)) -> Result<usize> {
    let world = &mut *call.playing()?.rt.world.borrow_mut();
    change(&mut world.camera);
    world.camera.update(&world.entities, &world.map);
    Ok(0)
}

fn follow(call: Call) -> Result<usize> {
    let target = call.optional(1, Call::entity)?;
    let options = Reader::default().read(call, 2, "camera.follow", None)?;
    let deadzone =
        options.record(&["deadzone"])?.read("deadzone", |it| it.pair(|side| side.between(0.0, limits::MAGNITUDE)))?;
    aim(call, |camera| (camera.target, camera.deadzone) = (target, deadzone.map_or(DVec2::ZERO, DVec2::from)))
}

fn shake(call: Call) -> Result<usize> {
    let (pixels, seconds) = (call.number(1)?, call.optional(2, Call::distance)?.unwrap_or(SHAKE_SECONDS));
    aim(call, |camera| camera.shake(pixels, ticks(seconds)))
}

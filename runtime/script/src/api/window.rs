//! The `window` table. With an argument each function sets, and with or without one it gives the setting.

use std::rc::Rc;

use snout_sim::Result;
use snout_sim::input::WindowSettings;

use crate::options::Setting;
use crate::services::Console;
use crate::vm::{Call, Library};

const MAX_SCALE: u32 = 64;

pub(super) fn add(library: &mut Library, console: &Rc<Console>) {
    library.add_with(c"window.fullscreen", console, |call, console| {
        let wanted = switch(call, "window.fullscreen", |window| &mut window.fullscreen)?;
        console.request(|requests| requests.fullscreen = wanted.or(requests.fullscreen));
        Ok(())
    });
    library.add_with(c"window.scale", console, scale);
    library.add(c"window.fill", |call| switch(call, "window.fill", |window| &mut window.fill).map(drop));
    library.add(c"window.cursor", |call| switch(call, "window.cursor", |window| &mut window.cursor).map(drop));
    library.add(c"window.focused", |call| call.give(call.read_world()?.input.current.window.focused));
}

/// Returns what the script has set, if it didn't only read.
fn switch(call: Call, label: &str, setting: fn(&mut WindowSettings) -> &mut bool) -> Result<Option<bool>> {
    let wanted = call.optional(1, |call, number| call.entry(number, label).boolean())?;
    if let Some(wanted) = wanted {
        *setting(&mut call.change_world()?.input.window) = wanted;
    }
    let mut window = call.read_world()?.input.window;
    call.give(*setting(&mut window)).map(|()| wanted)
}

fn scale(call: Call, console: &Console) -> Result<()> {
    if let Some(scale) = call.optional(1, |call, number| call.entry(number, "window.scale").whole(1, MAX_SCALE))? {
        call.change_world()?.input.window.scale = scale;
        console.request(|requests| requests.scale = Some(scale));
    }
    call.give(f64::from(call.read_world()?.input.window.scale))
}

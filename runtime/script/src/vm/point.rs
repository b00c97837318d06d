//! Reads a point that a script keeps in a field.

use snout_sim::{DVec2, limits};

use super::{LuaValue, Slot};

/// Takes `{ x = 8, y = 8 }`, `{ 8, 8 }` or a vector. It runs no metamethod.
pub(super) fn read(value: LuaValue) -> Option<DVec2> {
    let point = value.vector().map(|[x, y, _]| DVec2::new(x.into(), y.into())).or_else(|| from_table(value))?;
    point.abs().cmple(DVec2::splat(limits::MAGNITUDE)).all().then_some(point)
}

fn from_table(table: LuaValue) -> Option<DVec2> {
    let (mut named, mut listed) = ([None; 2], [None; 2]);
    // An error ends the traversal.
    _ = table.pairs(|key, value| {
        match (key.slot(), key.text().map(|name| name.bytes()), value.slot()) {
            (_, Some(b"x"), Slot::Number(x)) => named[0] = Some(x),
            (_, Some(b"y"), Slot::Number(y)) => named[1] = Some(y),
            (Slot::Number(1.0), _, Slot::Number(x)) => listed[0] = Some(x),
            (Slot::Number(2.0), _, Slot::Number(y)) => listed[1] = Some(y),
            _ => {}
        }
        if named.contains(&None) { Ok(()) } else { Err(()) }
    });
    [named, listed].into_iter().find_map(|[x, y]| Some(DVec2::new(x?, y?)))
}

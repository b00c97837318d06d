//! Lua's own library, less whatever reaches outside the game or differs from run to run.

use std::rc::Rc;

use snout_luau::mlua::{self, Table};
use snout_sim::{DT, Result, bail};

use crate::services::Console;
use crate::vm::{Call, Library, LuaValue, OrError};

/// Whatever a newer Luau adds stays out until it is listed here.
const KEPT: &str = "_VERSION assert bit32 buffer coroutine debug error getmetatable ipairs math newproxy next os pairs \
    pcall rawequal rawlen rawset select setmetatable string table tonumber tostring type typeof unpack utf8 vector xpcall";

pub(super) fn prune(globals: &Table) -> Result<()> {
    let keep = |table: &Table, kept: &str| {
        let names: Vec<(String, mlua::Value)> = table.pairs().collect::<mlua::Result<_>>()?;
        let mut unwanted = names.into_iter().filter(|(name, _)| kept.split_whitespace().all(|kept| kept != name));
        unwanted.try_for_each(|(name, _)| table.raw_set(name, mlua::Nil))
    };
    keep(globals, KEPT).or_error()?;
    globals.raw_get("os").and_then(|os| keep(&os, "difftime")).or_error()?;
    globals.raw_get("debug").and_then(|debug| keep(&debug, "traceback")).or_error()
}

pub(super) fn add(library: &mut Library, console: &Rc<Console>, seed: u64) {
    library.add_with(c"print", console, print);
    library.add(c"math.random", random);
    library.add(c"math.randomseed", |call| call.number(1).map(|seed| call.cx.rng().seed(seed.to_bits())));
    library.add(c"os.clock", |call| call.give(seconds(call)));
    // Scripts seed the generator with this, so it differs as the game's own seed does.
    library.add(c"os.time", move |call| call.give(f64::from(seed as u32) + seconds(call).floor()));
}

/// Top-level code sees the same time at every reload.
fn seconds(call: Call) -> f64 {
    call.reading().map_or(0.0, |call| f64::from(call.cx.world.borrow().tick) * DT)
}

fn print(call: Call, console: &Console) -> Result<()> {
    let words: Vec<_> = call.arguments_from(1).map(LuaValue::display).collect();
    if words.iter().map(|word| word.len()).sum::<usize>() > crate::limits::SCRIPT_BYTES {
        bail!("that is too much to print at once: the limit is {} MiB", crate::limits::SCRIPT_BYTES >> 20);
    }
    if !console.is_silent.get() {
        (console.print)(&words.join("\t"));
    }
    Ok(())
}

fn random(call: Call) -> Result<()> {
    let range = match call.luau.argument_count() {
        0 => return call.give(call.cx.rng().f64()),
        1 => 1..=call.number(1)? as i64,
        _ => call.number(1)? as i64..=call.number(2)? as i64,
    };
    if range.is_empty() {
        bail!("math.random has no whole number to pick from {} to {}", range.start(), range.end());
    }
    call.give(call.cx.rng().i64(range) as f64)
}

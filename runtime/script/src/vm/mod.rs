//! The Luau machine: setting it up, calling into it, and being called by it.

mod args;
mod host;
mod stack;
mod trace;
mod watchdog;

// For the Luau that `build.rs` builds.
use link_cplusplus as _;
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua, Table};
use snout_sim::{Error, Place, Result, bail};

pub(crate) use args::Given;
pub(crate) use host::Calls;
pub(crate) use stack::{Call, Light, Native, Slot, native};
pub(crate) use trace::PRELUDE_NAME;
pub(crate) use watchdog::Watchdog;

use crate::limits;

/// For mlua's results. In the operations that we use, its only errors are running out of memory or stack.
pub(crate) trait OrError<T> {
    fn or_error(self) -> Result<T>;
}

impl<T> OrError<T> for mlua::Result<T> {
    fn or_error(self) -> Result<T> {
        self.map_err(|error| match error {
            mlua::Error::MemoryError(_) => trace::out_of_memory(),
            other => Error::new(other.to_string()),
        })
    }
}

/// Compiles text, and never takes bytecode, which could break out of the sandbox.
pub(crate) fn compile(lua: &Lua, name: &str, source: &[u8], environment: Option<Table>) -> Result<Function> {
    if source.len() > limits::SCRIPT_BYTES {
        bail!("{name} is too large: the limit for a script is {} MiB", limits::SCRIPT_BYTES >> 20);
    }
    // Level 2 would inline functions out of tracebacks. A reload needs the names of upvalues.
    let compiler = Compiler::new().set_optimization_level(1).set_debug_level(2).add_disabled_builtin("rawget");
    let bytecode = compiler.compile(source).map_err(|error| syntax_error(name, source, &error))?;
    let chunk = lua.load(bytecode).set_name(format!("={}", name.replace('\0', ""))).set_mode(ChunkMode::Binary);
    match environment {
        Some(environment) => chunk.set_environment(environment),
        None => chunk,
    }
    .into_function()
    .or_error()
}

fn syntax_error(name: &str, source: &[u8], error: &mlua::Error) -> Error {
    let mlua::Error::SyntaxError { message, .. } = error else { return Error::new(error.to_string()) };
    let (line, message) = trace::split_line(message.trim_start_matches(':')).unwrap_or((1, message));
    let source = String::from_utf8_lossy(source);
    let text = source.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default();
    let uses_goto = text.trim_start().starts_with("::") || text.split_whitespace().any(|word| word == "goto");
    let hint = if uses_goto { " (Luau has no goto; to skip to a loop's next round, use continue)" } else { "" };
    Error::new(format!("{message}{hint}")).at(Place { file: name.into(), line })
}

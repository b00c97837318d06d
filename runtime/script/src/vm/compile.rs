//! Compiles scripts.

use snout_luau::mlua::chunk::{ChunkMode, Compiler};
use snout_luau::mlua::{self, Function, Lua, Table};
use snout_sim::{Error, Place, Result, bail};

use super::OrError;
use super::errors::split_line;
use crate::limits;

/// The chunk name of the runtime's own Lua, whose frames mean nothing to a game maker.
pub(crate) const PRELUDE_NAME: &str = "[snout]";

pub(crate) fn bytecode(name: &str, source: &[u8]) -> Result<Vec<u8>> {
    if source.len() > limits::SCRIPT_BYTES {
        bail!("{name} is too large: the limit for a script is {} MiB", limits::SCRIPT_BYTES >> 20);
    }
    // Level 2 would inline functions out of tracebacks. A reload needs the names of upvalues.
    let compiler = Compiler::new().set_optimization_level(1).set_debug_level(2).add_disabled_builtin("rawget");
    compiler.compile(source).map_err(|error| syntax_error(name, source, &error))
}

/// Compiles text, and never takes bytecode, which could break out of the sandbox.
pub(crate) fn compile(lua: &Lua, name: &str, source: &[u8], environment: Option<Table>) -> Result<Function> {
    let chunk =
        lua.load(bytecode(name, source)?).set_name(format!("={}", name.replace('\0', ""))).set_mode(ChunkMode::Binary);
    match environment {
        Some(environment) => chunk.set_environment(environment),
        None => chunk,
    }
    .into_function()
    .or_error()
}

fn syntax_error(name: &str, source: &[u8], error: &mlua::Error) -> Error {
    let mlua::Error::SyntaxError { message, .. } = error else { return Error::new(error.to_string()) };
    let (line, message) = split_line(message.trim_start_matches(':')).unwrap_or((1, message));
    let source = String::from_utf8_lossy(source);
    let text = source.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default();
    let uses_goto = text.trim_start().starts_with("::") || text.split_whitespace().any(|word| word == "goto");
    let hint = if uses_goto { " (Luau has no goto; to skip to a loop's next round, use continue)" } else { "" };
    Error::new(format!("{message}{hint}")).at(Place { file: name.into(), line })
}

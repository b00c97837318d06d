//! The part of the runtime that is written in Luau.

use snout_luau::mlua::{self, Function, Table};
use snout_sim::{Handle, Result};

use super::natives;
use crate::services::Services;
use crate::vm::{self, Call, Helpers, OrError, PRELUDE_NAME};

/// The functions that `prelude.lua` returns.
pub(crate) struct Prelude {
    /// The globals that a pack may hide with its own.
    pub additions: Table,
    pub equal: Handle,
    pub chain: Handle,
    pub load: Handle,
    pub take_over: Handle,
}

impl Prelude {
    /// Must run before the globals are pruned, as it keeps some that packs don't get.
    pub fn load(call: Call, services: &Services, uses_native_code: bool) -> Result<Self> {
        let (lua, natives) = (call.luau.lua(), natives::table(call, services, uses_native_code)?);
        let private = lua.create_table_from(lua.globals().pairs::<mlua::Value, mlua::Value>().flatten()).or_error()?;
        let debug =
            lua.globals().raw_get::<Table>("debug").and_then(|debug| debug.raw_get::<Function>("info")).or_error()?;
        private.raw_set("debug", lua.create_table_from([("info", debug)]).or_error()?).or_error()?;
        private.set_safeenv(true);
        let chunk = |source: &str| vm::compile(&lua, PRELUDE_NAME, source.as_bytes(), Some(private.clone()));
        let parts = [
            ("scope", chunk(include_str!("scope.lua"))?),
            ("wait", chunk(include_str!("wait.lua"))?),
            ("store", chunk(include_str!("store.lua"))?),
            ("values", chunk(include_str!("values.lua"))?),
            ("objects", chunk(include_str!("../reload/objects.lua"))?),
            ("lists", chunk(include_str!("../reload/lists.lua"))?),
            ("likeness", chunk(include_str!("../reload/likeness.lua"))?),
            ("settle", chunk(include_str!("../reload/settle.lua"))?),
            ("conflicts", chunk(include_str!("../reload/conflicts.lua"))?),
            ("pairing", chunk(include_str!("../reload/pairing.lua"))?),
            ("merge", chunk(include_str!("../reload/merge.lua"))?),
        ];
        let parts = lua.create_table_from(parts).or_error()?;
        let exports: Table = chunk(include_str!("prelude.lua"))?.call((natives, lua.globals(), parts)).or_error()?;
        let export = |name: &str| call.hold_mlua(exports.raw_get::<Function>(name).or_error()?);
        let helpers = Helpers {
            deep_copy: export("copy")?,
            start_script: export("start_script")?,
            script_digest: export("script_digest")?,
            store: export("store")?,
            restore: export("restore")?,
        };
        call.cx.helpers.get_or_init(|| helpers);
        Ok(Self {
            additions: exports.raw_get("additions").or_error()?,
            equal: export("equal")?,
            chain: export("chain")?,
            load: export("load")?,
            take_over: export("take_over")?,
        })
    }
}

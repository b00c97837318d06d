//! Turns data from a file into Lua's values. Each goes straight into its table, under the scripts' memory limit.

use snout_assets::Plain;
use snout_luau::mlua::{self, IntoLua, Lua};
use snout_sim::{Result, Value};

use crate::vm::{Call, OrError};

pub(crate) fn to_value(call: Call, plain: &Plain) -> Result<Value> {
    call.value_from_mlua(to_lua(&call.luau.lua(), plain).or_error()?)
}

fn to_lua(lua: &Lua, plain: &Plain) -> mlua::Result<mlua::Value> {
    match plain {
        Plain::Nil => Ok(mlua::Nil),
        Plain::Bool(flag) => flag.into_lua(lua),
        Plain::Number(number) => number.into_lua(lua),
        Plain::Text(text) => text.as_ref().into_lua(lua),
        Plain::List(items) => list(lua, items.iter().map(|item| to_lua(lua, item))),
        Plain::Record(members) => record(lua, members.iter().map(|(key, member)| (key.as_ref(), member))),
        Plain::Rows(rows) => {
            let keys = rows.keys.iter().map(|key| lua.create_string(key.as_ref())).collect::<mlua::Result<Vec<_>>>()?;
            list(lua, rows.cells.chunks(keys.len()).map(|cells| record(lua, keys.iter().zip(cells))))
        }
        Plain::Points(points) => {
            list(lua, points.iter().map(|it| lua.create_table_from([("x", it.x), ("y", it.y)])?.into_lua(lua)))
        }
    }
}

fn list(lua: &Lua, items: impl ExactSizeIterator<Item = mlua::Result<mlua::Value>>) -> mlua::Result<mlua::Value> {
    let table = lua.create_table_with_capacity(items.len(), 0)?;
    items.zip(1..).try_for_each(|(item, index)| table.raw_seti(index, item?))?;
    table.into_lua(lua)
}

fn record<'a>(
    lua: &Lua,
    mut members: impl Iterator<Item = (impl IntoLua, &'a Plain<'a>)>,
) -> mlua::Result<mlua::Value> {
    let table = lua.create_table()?;
    members.try_for_each(|(key, member)| table.raw_set(key, to_lua(lua, member)?))?;
    table.into_lua(lua)
}

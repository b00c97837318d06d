//! `world.store` and `world.restore`. The simulation does what every entity has, and `store.lua` the game's own values.

use snout_sim::stored::Stored;
use snout_sim::{EntityId, Error, Result, Value};

use crate::save::json;
use crate::vm::{Call, Given, Library, Light, Slot, given};

pub(super) fn add(library: &mut Library) {
    library.add(c"world.store", store);
    library.add(c"world.restore", restore);
}

/// What `store.lua` needs.
pub(crate) fn add_natives(library: &mut Library) {
    library.add(c"fields_of", fields_of);
    library.add(c"changed_view_keys", changed_view_keys);
    library.add(c"only_one", only_one);
    library.add(c"is_entity", |call| call.give(Light::of(call.argument(1)).entity().is_some()));
}

fn list_of(call: Call, ids: impl Iterator<Item = EntityId>) -> Value {
    Value::Held(call.hold_given(Given::lights(&ids.map(|id| id.0.get()).collect::<Vec<_>>())))
}

fn store(call: Call) -> Result<()> {
    let selection = call.playing()?.selection(1)?;
    let ids = call.cx.world.borrow().all(&selection);
    let stored = serde_json::to_value(call.cx.world.borrow().store(&ids)?).expect("it is plain data");
    let data = call.value_from_mlua(json::to_lua(&call.luau.lua(), &stored)?)?;
    call.run(&call.cx.helpers().store, &[data.clone(), list_of(call, ids.into_iter())])?;
    // Data past a limit must fail now, while the game still has its entities.
    plain(call, &data).map_err(|error| error.within("world.store has too much to store"))?;
    call.give(&data)
}

fn plain(call: Call, data: &Value) -> Result<serde_json::Value> {
    call.luau.view(Given::text("data"), |name| call.view(data, |data| json::from_lua(name, data)))
}

fn restore(call: Call) -> Result<()> {
    if call.playing()?.slot(1) != Slot::Table {
        return Err(call.wrong_argument(1, "what world.store returned"));
    }
    let mut ids = Vec::new();
    let restored = restore_into(call, &mut ids);
    if restored.is_err() {
        call.cx.world.borrow_mut().abandon_restoring(&ids);
    }
    restored.map_err(|error| error.within("world.restore can't read this data"))?;
    call.give(&*ids.into_iter().flatten().collect::<Vec<_>>())
}

fn restore_into(call: Call, ids: &mut Vec<Option<EntityId>>) -> Result<()> {
    let (data, defs) = (call.value(call.argument(1)), call.cx.defs());
    let stored: Stored = serde_json::from_value(plain(call, &data)?).map_err(|error| Error::new(error.to_string()))?;
    call.cx.world.borrow_mut().begin_restoring(&defs, &stored, ids)?;
    let entities = list_of(call, ids.iter().map(|id| id.unwrap_or(EntityId::DESPAWNED)));
    let set_views = call.run(&call.cx.helpers().restore, &[data, entities])?;
    call.cx.world.borrow_mut().finish_restoring(&defs, &stored, ids)?;
    let Value::Held(set_views) = set_views else { unreachable!("the prelude returns a function") };
    call.run(&set_views, &[]).map(drop)
}

fn fields_of(call: Call) -> Result<()> {
    let defs = call.cx.defs();
    let fields = defs.kind(&call.text(1)?).map_or(&[][..], |kind| &defs.kinds[kind].fields);
    let records: Vec<[[Given; 2]; 3]> = fields
        .iter()
        .map(|field| {
            let values = [Given::text(&field.name), given(&field.default), Given::bool(field.is_amount)];
            std::array::from_fn(|index| [Given::text(["name", "default", "is_amount"][index]), values[index]])
        })
        .collect();
    call.give(Given::list(&records.iter().map(|record| Given::record(record)).collect::<Vec<_>>()))
}

fn changed_view_keys(call: Call) -> Result<()> {
    let world = call.cx.world.borrow();
    let row = super::entity::row_of(&world, call.entity(1)?)?;
    call.give(Given::list(&super::view::changed_keys(&world, row).map(Given::text).collect::<Vec<_>>()))
}

fn only_one(call: Call) -> Result<()> {
    let (name, world) = (call.optional(1, Call::text)?, call.cx.world.borrow());
    let only = name.and_then(|name| world.only_one(&name));
    call.give(only.map_or(EntityId::DESPAWNED, |row| world.entities.id(row)))
}

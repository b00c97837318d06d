//! One load of a game's scripts: their environments, and the definitions that they made.

mod chunks;
mod natives;

use std::rc::Rc;

use mlua::{Function, Table};
use snout_gfx::Gallery;
use snout_sim::defs::{Defs, KindDef};
use snout_sim::{EntityId, Error, Handle, Name, Result, Value, bail};

pub(crate) use natives::module_path;

use crate::definitions::{Draft, Problems};
use crate::runtime::Stage;
use crate::vm::{self, Call, OrError, PRELUDE_NAME};

const ENTRY: &str = "main";

/// The part of the runtime that is written in Luau.
pub(crate) struct Prelude {
    pub copy: Handle,
    pub equal: Handle,
    pub chain: Handle,
    load: Handle,
    pub take_over: Handle,
    pub capture: Handle,
    pub restore: Handle,
    pub are_alike: Handle,
    chunks: chunks::Chunks,
}

impl Prelude {
    /// Must run before the globals are pruned, as it keeps some that packs don't get.
    pub fn load(call: Call) -> Result<Self> {
        let lua = &call.rt.lua;
        let natives = lua.create_table().or_error()?;
        crate::api::register(call, &natives, natives::library())?;
        let private = lua.create_table_from(lua.globals().pairs::<mlua::Value, mlua::Value>().flatten()).or_error()?;
        let debug =
            lua.globals().raw_get::<Table>("debug").and_then(|debug| debug.raw_get::<Function>("info")).or_error()?;
        private.raw_set("debug", lua.create_table_from([("info", debug)]).or_error()?).or_error()?;
        private.set_safeenv(true);
        let chunk = |source: &str| vm::compile(lua, PRELUDE_NAME, source.as_bytes(), Some(private.clone()));
        let parts = [
            ("scope", chunk(include_str!("scope.lua"))?),
            ("values", chunk(include_str!("values.lua"))?),
            ("objects", chunk(include_str!("../reload/objects.lua"))?),
            ("pairing", chunk(include_str!("../reload/pairing.lua"))?),
            ("merge", chunk(include_str!("../reload/merge.lua"))?),
            ("heap", chunk(include_str!("../snapshot/heap.lua"))?),
        ];
        let parts = lua.create_table_from(parts).or_error()?;
        let exports: Table = chunk(include_str!("prelude.lua"))?.call((natives, lua.globals(), parts)).or_error()?;
        let export = |name: &str| call.hold_mlua(exports.raw_get::<Function>(name).or_error()?);
        Ok(Self {
            copy: export("copy")?,
            equal: export("equal")?,
            chain: export("chain")?,
            load: export("load")?,
            take_over: export("take_over")?,
            capture: export("capture")?,
            restore: export("restore")?,
            are_alike: export("are_alike")?,
            chunks: Default::default(),
        })
    }
}

pub(crate) struct Program {
    /// The prelude's record of this load.
    pub state: Table,
    pub defs: Rc<Defs>,
    pub gallery: Rc<Gallery>,
}

impl Program {
    /// Runs every pack's scripts in fresh environments, and touches nothing of the game in play.
    pub fn load(call: Call, previous: Option<&Self>) -> Result<Self, Problems> {
        let rt = call.rt;
        rt.side_rng.borrow_mut().seed(rt.options.seed);
        rt.draft.replace(Some(Draft::default()));
        let state = rt.during(Stage::Loading, || Self::run_scripts(call, previous));
        let draft = rt.draft.take().unwrap_or_default();
        let state = state.map_err(|error| vec![error])?;

        let finish = || {
            let definitions: Table = state.raw_get("definitions").or_error()?;
            let defs = draft.build(call, &rt.defs(), &definitions);
            call.run(&call.hold_mlua(state.raw_get::<Function>("finish").or_error()?)?, &[])?;
            Ok(defs)
        };
        let (defs, gallery) = finish().map_err(|error| vec![error])??;
        Ok(Self { state, defs: Rc::new(defs), gallery: Rc::new(gallery) })
    }

    fn run_scripts(call: Call, previous: Option<&Self>) -> Result<Table> {
        if !call.rt.packs[0].has("scripts/main.lua") && !call.rt.packs[0].has("scripts/main.luau") {
            bail!("there is no scripts/main.lua, which is where a game starts");
        }
        let previous = call.value_from(previous.map(|previous| &previous.state))?;
        let args = [Value::Number(call.rt.packs.len() as f64), call.value_from(ENTRY)?, previous];
        let Value::Held(state) = call.run(&call.rt.prelude().load, &args)? else {
            unreachable!("the prelude returns a table")
        };
        call.to_mlua(&state)?.as_table().cloned().ok_or_else(|| Error::new("the prelude returns a table"))
    }

    /// Makes the names in the definitions known to the API.
    pub fn publish_names(&self, call: Call) -> Result<()> {
        // Empty floor and the state of a kind that has none read as nil.
        let hold = |name: &Name| call.hold_mlua(Some(&**name).filter(|name| !name.is_empty()));
        let Defs { kinds, tiles, .. } = &*self.defs;
        let states = |kind: &KindDef| kind.states.iter().map(|state| hold(&state.name)).collect();
        let states = kinds.iter().map(states).collect::<Result<_>>()?;
        let kind_names = kinds.iter().map(|kind| hold(&kind.name)).collect::<Result<_>>()?;
        let tile_names = tiles.iter().map(|tile| hold(&tile.name)).collect::<Result<_>>()?;
        let names = &mut *call.rt.names.borrow_mut();
        (names.kinds, names.states, names.tiles) = (kind_names, states, tile_names);
        call.rt.gallery.replace(Rc::clone(&self.gallery));
        names.redefine(&self.defs);
        Ok(())
    }

    pub fn scopes(&self) -> Result<Vec<Table>> {
        self.state.raw_get("scopes").or_error()
    }

    /// Gives every pack the global `game`.
    pub fn provide_game(&self, game: EntityId) -> Result<()> {
        let game = mlua::LightUserData(std::ptr::without_provenance_mut(game.0.get() as usize));
        self.scopes()?.iter().try_for_each(|scope| scope.raw_get::<Table>("provided")?.raw_set("game", game)).or_error()
    }

    /// The game's own globals.
    pub fn environment(&self) -> Result<Table> {
        self.scopes()?[0].raw_get("environment").or_error()
    }
}

//! What `check`, `test` and the inspector need from a [`Game`], as plain values. Playing a game uses none of it.

mod peek;
mod test_file;
mod test_input;

use std::collections::BTreeSet;

use snout_assets::Asset;
use snout_assets::data::{DataFile, Format};
use snout_luau::mlua::{self, Function, Table};
use snout_sim::{Callback, Place, Result};

pub use crate::definitions::Refused;
use crate::vm::{self, OrError};
use crate::{Game, Pack, program};
pub use peek::{Peeked, quote};
pub use test_file::{Request, TestCase, TestFile};

impl Game {
    /// The names of all the globals that the game's scripts are given, sorted.
    pub fn globals(&self) -> Result<Vec<String>> {
        // Luau looks a name up in the VM's own globals first, so they count whatever a scope has.
        Ok(sorted_keys(&[self.scope_table(0, "provided")?, self.vm.lua().globals()]))
    }

    /// The sorted keys of one of the [`globals`](Self::globals), if it is a table.
    pub fn global_members(&self, name: &str) -> Result<Option<Vec<String>>> {
        let global: mlua::Value = self.scope_table(0, "provided")?.raw_get(name).or_error()?;
        Ok(global.as_table().map(|table| sorted_keys(std::slice::from_ref(table))))
    }

    /// Whether a script of `packs()[pack]` could read this global without an error.
    pub fn has_global(&self, pack: usize, name: &str) -> bool {
        self.observe(|_| self.scope_table(pack, "environment")?.get::<mlua::Value>(name).or_error()).is_ok()
    }

    fn scope_table(&self, pack: usize, key: &str) -> Result<Table> {
        self.program()?.scopes[pack].raw_get(key).or_error()
    }

    /// Compiles a script without running it. `file` is its name in the error.
    pub fn check_syntax(&self, file: &str, text: &str) -> Result<()> {
        vm::bytecode(file, text.as_bytes()).map(drop)
    }

    /// Statements as they are, or an expression with `return` before it.
    pub fn as_chunk(&self, code: &str) -> String {
        let returned = format!("return {code}");
        if self.check_syntax("eval", &returned).is_ok() { returned } else { code.to_owned() }
    }

    /// Whether a script has run, given its name in messages.
    pub fn has_run(&self, file: &str) -> bool {
        self.vm.cx.sources.borrow().contains_key(file)
    }

    /// The line on which a callback's function starts, if it is written in Lua.
    pub fn defined_at(&self, callback: &Callback) -> Result<Option<Place>> {
        let info = self.observe(|call| call.to_mlua::<Function>(&callback.function))?.info();
        let start = info.source.zip(info.line_defined);
        Ok(start.map(|(source, line)| Place { file: source.trim_start_matches('=').into(), line: line as u32 }))
    }

    /// What could be read of the definitions, if they are why the game didn't start.
    pub fn refused_definitions(&self) -> Option<Refused> {
        self.refused.clone()
    }

    /// Decodes an image under `assets/`, as drawing it would.
    pub fn load_image(&self, path: &str) -> Result<()> {
        self.services.files.image(path).map(drop)
    }

    /// Decodes a sound under `assets/`, as playing it would.
    pub fn load_sound(&self, path: &str) -> Result<()> {
        self.services.files.sound(path).map(drop)
    }

    /// Parses a data file under `assets/`, unless how it reads depends on the options of `data.load`.
    pub fn load_data(&self, path: &str) -> Result<()> {
        let file = DataFile::read(&Asset::find(self.packs(), path)?)?;
        match Format::of(path) {
            Format::Csv => Ok(()),
            format => file.parse(format, &Default::default()).map(drop),
        }
    }

    /// Finds a map under `assets/`. One of Tiled's is read too, for its errors and its warnings.
    pub fn load_map(&self, path: &str) -> Result<()> {
        crate::maps::check(&self.services.files, &self.vm.cx.defs(), path)
    }

    /// Undoes [`Self::start_stats`].
    pub fn stop_stats(&mut self) {
        self.world_mut().stats = Default::default();
        self.vm.cx.callbacks.clock.set(None);
    }
}

/// The path of the file that `require(name)` would load, if it were called at `caller`.
pub fn module_path(pack: &Pack, name: &str, caller: Place) -> Result<String> {
    program::module_path(pack, name, || Some(caller.clone()))
}

fn sorted_keys(tables: &[Table]) -> Vec<String> {
    let keys = tables.iter().flat_map(Table::pairs::<String, mlua::Value>).flatten().map(|(key, _)| key);
    Vec::from_iter(keys.collect::<BTreeSet<_>>())
}

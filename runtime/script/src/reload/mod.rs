//! Switches a running game to its edited files, between two ticks.
//!
//! First the assets are read, the scripts are run in fresh environments, and their definitions are checked. Only
//! then does anything change.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use snout_assets::Assets;
use snout_luau::Key;
use snout_luau::mlua::LuaString;
use snout_sim::defs::{Defs, FieldDef};
use snout_sim::{Handle, Host, Result, Value, scent};

use crate::maps::Edit;
use crate::program::Program;
use crate::save::HeldBack;
use crate::services::Services;
use crate::vm::{Call, Given, Slot};

/// The files as they are now, loaded and checked. The game in play is still untouched.
pub(crate) struct Reload {
    pub program: Rc<Program>,
    assets: Assets,
    saves: HeldBack,
    /// What the map's file asks for, by the old scripts' legend. `None` if it hasn't changed.
    map_edit: Option<Result<Edit>>,
}

impl Reload {
    /// `changed` holds the paths of the files that differ from those of `old`.
    pub fn prepare(call: Call, services: &Services, old: &Program, changed: &[String]) -> Result<Self> {
        let Services { files, saves, .. } = services;
        let fresh_assets = files.assets.borrow().refreshed(&files.packs, changed)?;
        let _old_assets = scopeguard::guard(files.assets.replace(fresh_assets), |old| _ = files.assets.replace(old));
        let (program, saves) = saves.holding_back(|| old.successor(call, services));
        let program = program.map_err(|mut problems| problems.errors.swap_remove(0))?;
        scent::check_size(call.cx.world.borrow().map.cell_count(), &program.defs.scents)?;
        let map_edit = compare_map(call, services, &program.defs, changed);
        Ok(Self { program: program.into(), assets: files.assets.take(), saves, map_edit })
    }

    pub fn edits_map(&self) -> bool {
        self.map_edit.is_some()
    }

    /// Puts it in play, and returns a note for each thing that couldn't be carried over. An error stops the game.
    pub fn commit(self, call: Call, services: &Services, old: &Program, changed: &[String]) -> Vec<String> {
        let Self { program, assets, saves, map_edit } = self;
        services.files.assets.replace(assets);
        let mut notes = services.saves.take_over(saves);
        let switch = || {
            notes.extend(call.without_limits(|| take_over(call, services, old, &program, changed))?);
            // The legend may have been edited too.
            let is_settled = matches!(map_edit, Some(Ok(_))) && !changed.iter().any(|path| is_script(path));
            let compare_again = |_| compare_map(call, services, &program.defs, changed);
            let Some(edit) = (if is_settled { map_edit } else { map_edit.and_then(compare_again) }) else {
                return Ok(());
            };
            let mut edit = edit?;
            notes.append(&mut edit.notes);
            edit.apply(call, &services.maps, &program.defs)
        };
        call.protect(switch).unwrap_or_else(|error| call.report(error));
        notes
    }
}

fn is_script(path: &str) -> bool {
    path.ends_with(".lua") || path.ends_with(".luau")
}

fn compare_map(call: Call, services: &Services, defs: &Defs, changed: &[String]) -> Option<Result<Edit>> {
    let scripts_changed = changed.iter().any(|path| is_script(path));
    services.maps.loaded.borrow_mut().as_mut()?.compare(call, &services.files, defs, scripts_changed).transpose()
}

fn take_over(call: Call, services: &Services, old: &Program, new: &Program, changed: &[String]) -> Result<Vec<String>> {
    // What drawing has cached came from the old code.
    call.luau.forget_drawing();
    let states = [old, new].map(|program| Given::held(program.state.key()));
    let [update, update_inside, outdated, conflicts] =
        call.luau.call_for_results(new.prelude.take_over.key(), &states, |it| {
            [1, 2, 3, 4].map(|n| call.hold(it.argument(n)))
        });
    let update_inside = |keys: Vec<Key>| {
        let values: Vec<Given> = keys.into_iter().map(Given::held).collect();
        call.luau.call_for_results(update_inside.key(), &[Given::list(&values)], |_| ());
    };
    let (mut in_fields, mut in_scripts) = (Vec::from_iter(defaults(&new.defs).map(Handle::key)), Vec::new());
    call.cx.world.borrow().each_held_by_fields(|held| in_fields.push(held.key()));
    update_inside(in_fields);

    let (mut fields, mut failure) =
        (Fields { call, update, equal: &new.prelude.equal, edited: FxHashMap::default() }, None);
    let mut revalue = |value: &Value, old: Option<&FieldDef>, new: &FieldDef| {
        fields.revalue(value, old, new).map_err(|error| failure = Some(error)).ok().flatten()
    };
    let mut notes = call.cx.world.borrow_mut().redefine(new.defs.clone(), &mut revalue);
    // Only now, since a script that was edited starts again, and needs no note of its old code.
    call.cx.world.borrow().each_held_by_scripts(|held| in_scripts.push(held.key()));
    update_inside(in_scripts);
    new.activate(call, services);
    let game = call.cx.world.borrow().game();
    game.map_or(Ok(()), |game| new.provide_game(call, game))?;

    notes.extend(call.to_mlua::<Vec<LuaString>>(&conflicts)?.iter().map(LuaString::to_string_lossy));
    let outdated: BTreeMap<String, u32> = call.to_mlua(&outdated)?;
    let is_edited =
        |file: &str| services.files.packs.iter().any(|pack| changed.iter().any(|path| pack.display(path) == file));
    for (file, line) in outdated.iter().filter(|(file, _)| is_edited(file)) {
        notes.push(format!("{file}:{line}: a closure or coroutine made during play keeps its old code"));
    }
    failure.map_or(Ok(notes), Err)
}

fn defaults(defs: &Defs) -> impl Iterator<Item = &Handle> {
    let fields = defs.kinds.iter().flat_map(|kind| &kind.fields);
    fields.filter_map(|field| if let Value::Held(held) = &field.default { Some(held) } else { None })
}

/// Decides what each field of each entity holds after the reload.
struct Fields<'a> {
    call: Call<'a>,
    update: Handle,
    equal: &'a Handle,
    /// For each old field, by its address, its default if the edit has changed that.
    edited: FxHashMap<*const FieldDef, Option<Value>>,
}

impl Fields<'_> {
    /// The value with old functions in it replaced by the new.
    fn updated(&self, value: &Value) -> Result<Value> {
        if let Value::Held(_) = value {
            self.call.run(&self.update, std::slice::from_ref(value))
        } else {
            Ok(value.clone())
        }
    }

    fn equal(&self, a: &Value, b: &Value) -> Result<bool> {
        Ok(match (a, b) {
            (Value::Held(_), Value::Held(_)) => {
                matches!(self.call.run(self.equal, &[a.clone(), b.clone()])?, Value::Bool(true))
            }
            (Value::Number(a), Value::Number(b)) => a == b || a.is_nan() && b.is_nan(),
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Nil, Value::Nil) => true,
            _ => false,
        })
    }

    fn revalue(&mut self, value: &Value, old: Option<&FieldDef>, new: &FieldDef) -> Result<Option<Value>> {
        let Some(old) = old else { return self.call.copy(&new.default).map(Some) };
        if !self.edited.contains_key(&std::ptr::from_ref(old)) {
            let default = self.updated(&old.default)?;
            self.edited.insert(old, (!self.equal(&default, &new.default)?).then_some(default));
        }
        // Any other object lives on, and what it holds is up to date by now.
        let is_function = matches!(value, Value::Held(_)) && self.call.view(value, |it| it.slot() == Slot::Function);
        let replacement = is_function.then(|| self.updated(value)).transpose()?;
        match &self.edited[&std::ptr::from_ref(old)] {
            Some(default) if self.equal(replacement.as_ref().unwrap_or(value), default)? => {
                self.call.copy(&new.default).map(Some)
            }
            _ => Ok(replacement),
        }
    }
}

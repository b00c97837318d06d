//! Switches a running game to its edited files, between two ticks.
//!
//! First everything that can fail: the assets are read, the scripts are run in fresh environments,
//! and their definitions are checked. Only then does anything change.

use std::collections::BTreeMap;

use mlua::{Function, Table};
use rustc_hash::FxHashMap;
use snout_sim::defs::{Defs, FieldDef};
use snout_sim::{Handle, Host, Result, Value, scent};

use crate::program::Program;
use crate::vm::{Call, OrError};

/// `changed` holds the paths of the files that differ from those of `old`. Returns the new program,
/// with a note for each thing that couldn't be carried over.
pub(crate) fn reload(call: Call, old: &Program, changed: &[String]) -> Result<(Program, Vec<String>)> {
    let rt = call.rt;
    let fresh_assets = rt.assets.borrow().refreshed(&rt.packs, changed)?;
    let old_assets = scopeguard::guard(rt.assets.replace(fresh_assets), |old| _ = rt.assets.replace(old));
    let new = Program::load(call, Some(old)).map_err(|mut problems| problems.swap_remove(0))?;
    scent::check_size(rt.world.borrow().map.cell_count(), &new.defs.scents)?;
    let scripts_changed = changed.iter().any(|path| path.ends_with(".lua") || path.ends_with(".luau"));
    let compare_map =
        || rt.map.borrow_mut().as_mut().map_or(Ok(None), |map| map.compare(call, &new.defs, scripts_changed));
    // New scripts may bring the legend that the map needs, or move on to another file, so they go first.
    let checked_edit = (!scripts_changed).then(compare_map).transpose()?;
    drop(scopeguard::ScopeGuard::into_inner(old_assets));

    for path in changed {
        rt.assets.borrow().loaded_sound(path).into_iter().for_each(|sound| rt.audio.borrow().reloaded(sound));
    }
    let mut notes = rt.watchdog.excusing(|| call.without_collector(|| take_over(call, old, &new, changed)))?;
    let edit = checked_edit.map_or_else(compare_map, Ok);
    notes.extend(edit.as_ref().err().map(|error| format!("the map stays as it was: {error}")));
    if let Ok(Some(mut edit)) = edit {
        notes.append(&mut edit.notes);
        // The new code is in play by now, so a callback that fails is an error like any other.
        edit.apply(call, &new.defs).unwrap_or_else(|error| call.report(error));
    }
    Ok((new, notes))
}

fn take_over(call: Call, old: &Program, new: &Program, changed: &[String]) -> Result<Vec<String>> {
    let take_over = call.to_mlua(&call.rt.prelude().take_over)?;
    let (update, outdated): (Function, Table) =
        take_over.as_function().expect("the prelude's").call((&old.state, &new.state)).or_error()?;
    let mut fields = Fields { call, update: call.hold_mlua(update)?, edited: FxHashMap::default() };
    defaults(&new.defs).try_for_each(|default| fields.updated(default).map(drop))?;

    let mut revalue =
        |value: &Value, old: Option<&FieldDef>, new: &FieldDef| fields.revalue(value, old, new).ok().flatten();
    let mut notes = call.rt.world.borrow_mut().redefine(new.defs.clone(), &mut revalue);
    new.publish_names(call)?;
    let game = call.rt.world.borrow().game();
    game.map_or(Ok(()), |game| new.provide_game(game))?;

    let outdated: BTreeMap<String, u32> = outdated.pairs().collect::<mlua::Result<_>>().or_error()?;
    let is_edited = |file: &str| call.rt.packs.iter().any(|pack| changed.iter().any(|path| pack.display(path) == file));
    for (file, line) in outdated.iter().filter(|(file, _)| is_edited(file)) {
        notes.push(format!("{file}:{line}: a closure or coroutine made during play keeps its old code"));
    }
    Ok(notes)
}

fn defaults(defs: &Defs) -> impl Iterator<Item = &Value> {
    defs.kinds.iter().flat_map(|kind| &kind.fields).map(|field| &field.default)
}

/// Decides what each field of each entity holds after the reload.
struct Fields<'a> {
    call: Call<'a>,
    update: Handle,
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
                matches!(self.call.run(&self.call.rt.prelude().equal, &[a.clone(), b.clone()])?, Value::Bool(true))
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
        let value = self.updated(value)?;
        match &self.edited[&std::ptr::from_ref(old)] {
            Some(default) if self.equal(&value, default)? => self.call.copy(&new.default).map(Some),
            _ => Ok(Some(value)),
        }
    }
}

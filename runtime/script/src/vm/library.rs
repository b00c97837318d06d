//! Puts Rust functions in Lua's tables.

use std::ffi::CStr;
use std::rc::Rc;

use snout_luau::mlua::{Function, Table};
use snout_sim::{Handle, Result};

use super::{Call, Given, OrError};

/// Functions by their full names, such as `map.load`, which errors then use.
pub(crate) struct Library<'a> {
    call: Call<'a>,
    functions: Vec<(&'static CStr, Handle)>,
}

impl<'a> Library<'a> {
    pub fn new(call: Call<'a>) -> Self {
        Self { call, functions: Vec::new() }
    }

    /// Adds a function that needs only the world.
    pub fn add(&mut self, name: &'static CStr, function: impl Fn(Call) -> Result<()> + 'static) {
        self.functions.push((name, self.call.handle(self.call.hold_function(name, function))));
    }

    /// Adds a function that borrows a service.
    pub fn add_with<S: 'static>(
        &mut self,
        name: &'static CStr,
        service: &Rc<S>,
        function: impl Fn(Call, &S) -> Result<()> + 'static,
    ) {
        let service = Rc::clone(service);
        self.add(name, move |call| function(call, &service));
    }

    /// Puts each function where its name says, under `root`.
    pub fn put_in(self, root: &Table) -> Result<()> {
        for (name, function) in &self.functions {
            let (name, function): (_, Function) = (name.to_string_lossy(), self.call.to_mlua(function)?);
            let Some((table, key)) = name.split_once('.') else {
                root.raw_set(&*name, function).or_error()?;
                continue;
            };
            if !root.contains_key(table).or_error()? {
                root.raw_set(table, self.call.luau.lua().create_table().or_error()?).or_error()?;
            }
            root.raw_get::<Table>(table).and_then(|table| table.raw_set(key, function)).or_error()?;
        }
        Ok(())
    }

    pub fn into_table(self) -> Result<Table> {
        let table = self.call.luau.lua().create_table().or_error()?;
        self.put_in(&table).map(|()| table)
    }

    /// Makes each function a method of every entity.
    pub fn into_methods(self) {
        let (luau, names) = (self.call.luau, &mut *self.call.cx.names.borrow_mut());
        for (name, function) in self.functions {
            let name = name.to_str().expect("the names are ASCII");
            let atom = names.add_method(name, function);
            // This string is never released, so every script's constant of that name has the atom.
            luau.view(Given::held(luau.hold(Given::text(name))), |it| {
                it.text().inspect(|it| it.set_atom(atom)).is_some()
            });
        }
    }
}

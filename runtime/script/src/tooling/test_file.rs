//! The Rust half of `test_file.lua`, which loads a test file into a running game and resumes its tests.

use snout_luau::mlua::{self, Function, Table};
use snout_sim::{Handle, Host, Place, Result, Value};

use super::test_input;
use crate::Game;
use crate::options::Setting;
use crate::vm::{self, Call, Given, Library, OrError, PRELUDE_NAME};

/// What a test has yielded for.
pub enum Request {
    Ticks(u64),
    /// Draw the game, and compare it with the golden frame of this name.
    Compare(String),
}

/// One call of `test`.
pub struct TestCase {
    pub name: String,
    pub place: Place,
    /// The file that was loaded, and which of its tests this is.
    pub path: String,
    pub index: usize,
    pub seed: u64,
    pub args: Vec<(String, String)>,
}

/// A test file that has run in one game.
pub struct TestFile {
    path: String,
    declared: Vec<Table>,
    resume: Handle,
}

impl TestFile {
    /// Runs a file of `game.packs()[owner]` among that pack's globals.
    pub fn load(game: &Game, owner: usize, path: &str) -> Result<Self> {
        let program = game.program()?;
        game.vm.enter(|call| {
            let mut natives = Library::new(call);
            test_input::add(&mut natives);
            natives.add(c"read_options", read_options);
            natives.add(c"place", |call| call.give(call.place().as_ref().map(|at| (&*at.file, f64::from(at.line)))));
            natives.add(c"report", report);
            let chunk = vm::compile(game.vm.lua(), PRELUDE_NAME, include_bytes!("test_file.lua"), None)?;
            let (natives, scope) = (natives.into_table()?, &program.scopes[owner]);
            let args = [call.value_from_mlua(natives)?, call.value_from_mlua(scope)?, call.value_from_mlua(path)?];
            let exports =
                table(call, &call.run(&call.hold_mlua(chunk)?, &args)?)?.expect("test_file.lua returns a table");
            let resume = call.hold_mlua(exports.raw_get::<Function>("resume").or_error()?)?;
            Ok(Self { path: path.to_owned(), declared: exports.raw_get("declared").or_error()?, resume })
        })
    }

    pub fn tests(&self) -> Result<Vec<TestCase>> {
        let read = |(index, test): (usize, &Table)| {
            Ok(TestCase {
                name: test.raw_get::<mlua::LuaString>("name")?.to_string_lossy(),
                place: place_in(test).unwrap_or(Place { file: self.path.as_str().into(), line: 1 }),
                path: self.path.clone(),
                index,
                seed: test.raw_get("seed")?,
                args: test.raw_get::<Table>("args")?.pairs().collect::<mlua::Result<_>>()?,
            })
        };
        self.declared.iter().enumerate().map(read).collect::<mlua::Result<_>>().or_error()
    }

    /// Runs a test until it yields or ends.
    pub fn resume(&self, game: &Game, index: usize) -> Result<Option<(Request, Option<Place>)>> {
        let request = game.vm.enter(|call| {
            let Some(request) = table(call, &call.run(&self.resume, &[Value::Number(index as f64 + 1.0)])?)? else {
                return Ok(None);
            };
            let wanted = match request.raw_get("ticks").or_error()? {
                Some(ticks) => Request::Ticks(ticks),
                None => Request::Compare(request.raw_get("frame").or_error()?),
            };
            Ok(Some((wanted, place_in(&request))))
        });
        game.error().map_or(request, Err)
    }
}

fn table(call: Call, value: &Value) -> Result<Option<Table>> {
    let Value::Held(held) = value else { return Ok(None) };
    call.to_mlua(held).map(Some)
}

fn place_in(table: &Table) -> Option<Place> {
    Some(Place { file: table.raw_get::<String>("file").ok()?.into(), line: table.raw_get("line").ok()? })
}

/// Checks the options of `test`, and gives their seed and arguments.
fn read_options(call: Call) -> Result<()> {
    let (mut seed, args) = (0, call.hold_given(Given::record(&[])));
    call.options(1, "test", &["seed", "args"], |key, value| match key {
        "seed" => value.whole(0, u32::MAX).map(|number| seed = number),
        _ => value.each_named(|name, value| {
            value.string().map(|text| call.luau.raw_set(args.key(), Given::text(name), Given::text(&text)))
        }),
    })?;
    call.give((f64::from(seed), &args))
}

/// Calls a function and stops the game with its error, which gets its traceback from the stack as it is.
fn report(call: Call) -> Result<()> {
    if let Err(error) = call.run(&call.hold(call.argument(1)), &[]) {
        call.report(error);
    }
    Ok(())
}

//! Fields and methods on light userdata.

use std::cell::Cell;
use std::rc::Rc;

use snout_luau::{Fields, Given, Slot};

use crate::Lab;

const ID: u64 = 5 << 40 | 3;
const NAMES: [&str; 3] = ["number", "flag", "method"];

#[derive(Default)]
struct Thing {
    number: Cell<f64>,
    flag: Cell<bool>,
}

impl Fields for Thing {
    fn read_number(&self, light: u64, atom: usize) -> Option<f64> {
        ((light, atom) == (ID, 0)).then(|| self.number.get())
    }

    fn read(&self, light: u64, atom: usize) -> Option<Given<'static>> {
        ((light, atom) == (ID, 1)).then(|| Given::bool(self.flag.get()))
    }

    fn write_number(&self, light: u64, atom: usize, number: f64) -> bool {
        ((light, atom) == (ID, 0)).then(|| self.number.set(number)).is_some()
    }

    fn write(&self, light: u64, atom: usize, value: Slot) -> bool {
        ((light, atom) == (ID, 1)).then(|| self.flag.set(value == Slot::Bool(true))).is_some()
    }
}

/// Light userdata have no metatable here, so whatever works has taken the fast path.
#[test]
fn the_host_serves_fields_and_methods_or_declines() {
    Lab::both_ways(|lab| {
        let thing = Rc::new(Thing::default());
        lab.enter(|call| {
            call.set_fields(Rc::clone(&thing));
            for (atom, name) in NAMES.into_iter().enumerate() {
                call.view(Given::held(call.hold(Given::text(name))), |name| name.text().unwrap().set_atom(atom));
            }
            call.set_method(
                2,
                Some(call.hold_function(c"method", |call| call.give(&[Given::number(call.argument_count() as f64)]))),
            );
        });
        lab.define("things", |call| call.give(&[Given::light(ID), Given::light(3)]));
        lab.check(
            "local it, other = things()
            for _ = 1, 10 do it.number += 1.5 it.flag = not it.flag end
            it.flag = true
            assert(it.number == 15 and it.flag == true and it:method(1, 2) == 3)
            assert(not pcall(function() return other.number end) and not pcall(function() return it.unknown end))
            assert(not pcall(function() it.number = 'text' end) and not pcall(function() it:flag() end))",
        );
        assert_eq!((thing.number.get(), thing.flag.get()), (15.0, true));
    });
}

//! Values and calls in both directions.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use snout_luau::{Failure, Given, Slot};

use crate::Lab;

#[test]
fn a_given_value_becomes_what_it_describes() {
    let lab = Lab::new(true);
    lab.define("make", |call| {
        let list = [Given::number(1.5), Given::text("two"), Given::bool(false)];
        call.give(&[Given::record(&[[Given::text("list"), Given::list(&list)]]), Given::lights(&[1, 2]), Given::NIL]);
    });
    lab.check(
        "local record, lights, nothing = make()
        assert(#record.list == 3 and record.list[1] == 1.5 and record.list[2] == 'two' and record.list[3] == false)
        assert(#lights == 2 and lights[1] ~= lights[2] and nothing == nil and select('#', make()) == 3)",
    );
}

#[test]
fn a_light_userdata_has_64_bits_on_every_system() {
    Lab::both_ways(|lab| {
        lab.define("pair", |call| call.give(&[Given::light(7 << 32 | 1), Given::light(9 << 32 | 1)]));
        lab.define("high", |call| {
            let Slot::Light(bits) = call.argument(1).slot() else { call.raise("not light") };
            call.give(&[Given::number((bits >> 32) as f64)]);
        });
        lab.check(
            "local a, b = pair()
            local set = { [a] = 1, [b] = 2 }
            assert(a ~= b and not rawequal(a, b) and a == pair() and set[a] == 1 and set[b] == 2)
            for key, value in set do assert(high(key) == 5 + 2 * value) end",
        );
    });
}

#[test]
fn borrowed_text_outlives_collections_and_a_stack_that_moves() {
    let lab = Lab::new(true);
    lab.check("function churn(n) local junk = { ('x'):rep(n) } return n > 0 and churn(n - 1) + #junk or 0 end");
    let churn = lab.enter(|call| call.hold_mlua(lab.globals.get::<mlua::Function>("churn").unwrap()).unwrap());
    lab.define("echo", move |call| {
        let bytes = call.argument(1).text().unwrap().bytes();
        call.call(churn, &[Given::number(2000.0)]);
        call.lua().gc_collect().unwrap();
        call.give(&[Given::bytes(bytes)]);
    });
    assert_eq!(lab.run::<String>("return echo(('ab'):rep(3000))"), "ab".repeat(3000));
}

#[test]
fn a_traversal_survives_changes_to_its_table() {
    let lab = Lab::new(true);
    lab.check("t = {} for n = 1, 50 do t['key' .. n] = { n } end function wreck() table.clear(t) for n = 1, 99 do t[-n] = n end end");
    let wreck = lab.enter(|call| call.hold_mlua(lab.globals.get::<mlua::Function>("wreck").unwrap()).unwrap());
    lab.define("first_key", move |call| {
        let stopped = call.argument(1).pairs(|key, value| {
            call.call(wreck, &[]);
            call.lua().gc_collect().unwrap();
            Err((key.display().into_owned(), value.display().into_owned()))
        });
        let (key, value) = stopped.unwrap_err();
        call.give(&[Given::text(&key), Given::text(&value)]);
    });
    let (key, value): (String, String) = lab.run("return first_key(t)");
    assert!(key.starts_with("key") && value.starts_with("table: "), "{key} {value}");
}

#[test]
fn any_key_is_safe_to_use() {
    let lab = Lab::new(true);
    let (number, released) = lab.enter(|call| (call.hold(Given::number(1.0)), call.hold(Given::text("gone"))));
    lab.enter(|call| call.release(released));
    for key in [number, released, -1, 1 << 20, i32::MAX, i32::MIN] {
        lab.enter(|call| {
            call.raw_set(key, Given::text("a"), Given::NIL);
            call.set_method(1, Some(key));
            assert_eq!(call.call_protected(key, &[]), Err(Failure::Error));
            assert_eq!(call.view(Given::held(key), |value| value.slot() == Slot::Nil), key != number);
            assert!(call.snapshot(&[key], None, 1000).is_some());
        });
    }
    lab.enter(|call| [released, -1, i32::MAX].map(|key| call.release(key)));
    assert_eq!(lab.enter(|call| call.view(Given::held(number), |value| value.slot())), Slot::Number(1.0));
}

#[test]
fn a_table_refuses_what_it_would_refuse_from_lua() {
    let lab = Lab::new(true);
    lab.check("frozen = table.freeze({})");
    let frozen = lab.enter(|call| call.hold_mlua(lab.globals.get::<mlua::Table>("frozen").unwrap()).unwrap());
    for (table, key) in [(frozen, Given::text("a")), (lab.root, Given::NIL), (lab.root, Given::number(f64::NAN))] {
        assert_eq!(lab.vm.enter(|call| call.raw_set(table, key, Given::bool(true))), Err(Failure::Error));
    }
}

#[test]
fn a_lua_error_runs_rusts_destructors() {
    let (lab, count) = (Lab::new(true), Rc::new(Cell::new(0)));
    let counter = Rc::clone(&count);
    lab.define("fail", move |call| {
        let held = Rc::clone(&counter);
        held.set(Rc::strong_count(&held));
        call.raise("no");
    });
    assert_eq!(lab.run::<(bool, String)>("return pcall(fail)"), (false, "no".to_owned()));
    assert_eq!((count.get(), Rc::strong_count(&count)), (3, 2));
}

#[test]
fn a_call_takes_and_gives_any_number_of_values() {
    let lab = Lab::new(true);
    let select = lab.enter(|call| call.hold_mlua(lab.run::<mlua::Function>("return select")).unwrap());
    lab.define("forward", move |call| call.forward(select));
    lab.check("assert(select('#', forward(2, table.unpack(table.create(5000, 1)))) == 4999)");
}

#[test]
fn a_vm_that_a_panic_has_unwound_through_is_not_used_again() {
    let lab = Lab::new(true);
    let function = lab.enter(|call| call.hold_function(c"panics", |_| panic!("on purpose")));
    assert!(catch_unwind(AssertUnwindSafe(|| lab.vm.enter(|call| call.call(function, &[])))).is_err());
    assert!(catch_unwind(AssertUnwindSafe(|| lab.vm.enter(|_| ()))).is_err());
}

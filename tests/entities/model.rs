//! An entity's fields.

use super::*;

#[test]
fn built_in_fields_start_at_zero_or_at_the_models_default() {
    let mut play = play("entity('plain', {}) entity('rock', { model = { x = 1, vy = 2, gravity = 3, drag = 4 } })");
    play.eval("a, b = spawn('plain'), spawn('rock', { y = 9, drag = 5 })");
    assert_eq!(play.eval("a.x, a.y, a.vx, a.vy, a.gravity, a.drag"), "0 0 0 0 0 0");
    assert_eq!(play.eval("b.x, b.y, b.vx, b.vy, b.gravity, b.drag"), "1 9 0 2 3 5");
    assert_eq!(play.eval("a.kind, a.state, a.alive, a.on_ground"), "plain nil true false");
}

#[test]
fn kind_state_alive_and_on_ground_are_read_only() {
    let mut play = play("entity('e', {})");
    for field in ["kind", "state", "alive", "on_ground"] {
        refuses(&mut play, &format!("spawn('e').{field} = true"), "read-only");
        refuses(&mut play, &format!("spawn('e', {{ {field} = true }})"), "read-only");
    }
}

#[test]
fn a_field_gives_back_exactly_what_was_stored() {
    let mut play = play("entity('box', { model = { held = 0 } })");
    let check = r#"local box = spawn('box')
        local values = { 0.1, 2^53 + 2, 1e308, 5e-324, -math.huge, true, false, "", "12", "a\0\xff", box, box.view,
            {}, print, function() end, coroutine.create(print), buffer.create(1), vector.create(1, 2, 3) }
        for _, value in values do
            box.held = value
            assert(rawequal(box.held, value), tostring(value))
            assert(rawequal(spawn('box', { held = value }).held, value), tostring(value))
        end
        box.held = -0; local zero = 1 / box.held
        box.held = 0 / 0; local is_nan = box.held ~= box.held
        box.held = nil
        return zero, is_nan, box.held"#;
    assert_eq!(play.eval(check), "-inf true nil");
}

#[test]
fn a_position_keeps_all_its_digits() {
    assert_eq!(play("entity('e', {})").eval("spawn('e', { x = 1234567.1 }).x"), "1234567.1");
}

#[test]
fn none_reads_as_nil() {
    let mut play = play("entity('e', { model = { target = none, hp = 3 } })");
    assert_eq!(play.eval("spawn('e').target, spawn('e', { hp = none }).hp"), "nil nil");
}

#[test]
fn a_table_default_is_copied_deeply_for_each_entity() {
    let mut play = play(
        "local Bag = {} Bag.__index = Bag function Bag:count() return #self.items end
         entity('e', { model = { bag = setmetatable({ items = { 'map' } }, Bag) } })",
    );
    play.eval("a, b = spawn('e'), spawn('e'); table.insert(a.bag.items, 'key')");
    assert_eq!(play.eval("a.bag:count(), b.bag:count(), spawn('e').bag:count()"), "2 1 1");
}

#[test]
fn a_function_in_a_field_is_called_as_a_method() {
    let mut play = play("entity('e', { model = { hp = 3, hurt = function(self, n) return self.hp - n, 'ow' end } })");
    assert_eq!(play.eval("spawn('e'):hurt(2)"), "1 ow");
}

#[test]
fn a_position_or_velocity_must_be_a_finite_number() {
    let mut play = play("entity('e', {})");
    for field in ["x", "y", "vx", "vy"] {
        for value in ["0 / 0", "math.huge", "-math.huge", "nil", "'1'"] {
            refuses(&mut play, &format!("spawn('e').{field} = {value}"), "number");
        }
    }
}

#[test]
fn a_spawn_that_fails_leaves_nothing_behind() {
    let mut play = play("entity('e', { init = say('init'), on_despawn = say('gone') })");
    refuses(&mut play, "spawn('e', { hp = 1 })", "unknown field");
    assert_eq!(play.ticks(1).eval("world.count('e')"), "0");
    assert_eq!(said(&mut play), "");
}

#[test]
fn a_field_can_stand_for_a_speed_a_duration_a_strength_or_a_mask() {
    let mut play = play(
        "scent('s', { passes = 1, decay = 0 })
         entity('runner', { model = { pace = 60, vx = 1 }, steer = { speed = 'pace' } })
         entity('fuse', { model = { burn = 1 }, lifetime = 'burn', on_despawn = stamp('bang') })
         entity('lamp', { model = { power = 1 }, emits = { s = 'power' } })
         entity('shade', { model = { share = 1 }, masks = { s = 'share' } })",
    );
    play.eval(
        "map.load({ size = { 3, 1 } }) a = spawn('runner', { pace = 120 }) spawn('fuse', { burn = 0.05 })
         spawn('lamp', { x = 12, y = 4, power = 80 }) spawn('shade', { x = 20, y = 4, share = 0.5 })",
    );
    let levels = "a.x, world.smell('s', 4, 4), world.smell('s', 12, 4), world.smell('s', 20, 4)";
    assert_eq!(play.ticks(2).eval(levels), "4 16 80 8");
    assert_eq!(said(play.ticks(2)), "bang@3");
    refuses(&mut play, "a.pace = 'fast'", "must hold a number");
}

#[test]
fn entities_are_table_keys_that_iterate_alike_on_every_run() {
    let order = || {
        play("entity('e', { model = { n = 0 } })").eval(
            "local seen, order = {}, {} for n = 1, 50 do seen[spawn('e', { n = n })] = true end
             for e in seen do table.insert(order, e.n) end return #order, table.concat(order, ',')",
        )
    };
    assert!(order().starts_with("50 "));
    assert_eq!(order(), order());
}

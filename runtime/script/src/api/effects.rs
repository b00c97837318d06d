//! `entity:tween` and `world.particles`.

use std::f64::consts::TAU;

use snout_sim::Color;
use snout_sim::defs::{Builtin, ticks};
use snout_sim::entities::Row;
use snout_sim::particles::Burst;
use snout_sim::tween::{EASES, Tween, Tweened};
use snout_sim::{EntityId, Error, FieldId, Result, World, limits};

use crate::options::{Entry, Setting, choose};
use crate::vm::{Call, Slot};

const DEFAULT_EASE: &str = "out_quad";
const VIEW_KEYS: [(&str, Tweened); 3] =
    [("alpha", Tweened::Alpha), ("scale", Tweened::Scale), ("rotation", Tweened::Rotation)];

pub(super) fn tween(call: Call, id: EntityId, row: Row) -> Result<()> {
    let (goals, duration) = (call.entry(2, "tween"), ticks(call.distance(3)?));
    let (mut ease, mut message) = (choose("ease", DEFAULT_EASE, EASES)?, None);
    call.options(4, "tween", &["ease", "message"], |key, value| {
        match key {
            "ease" => ease = value.choice("ease", EASES)?,
            _ => message = Some(value.string()?.into()),
        }
        Ok(())
    })?;

    let world = &mut *call.cx.world.borrow_mut();
    let mut plans = Vec::new();
    let mut plan = |order: (bool, &str), what: Result<Tweened>, goal: &Entry| {
        let what = what.map_err(|error| goal.blame(error))?;
        let from = world.tweened(row, what).filter(|from| from.is_finite());
        let from = from.ok_or_else(|| goal.error("only a field that holds a finite number can be tweened"))?;
        plans.push(((order.0, order.1.to_owned()), what, from, goal.number()?));
        Ok(())
    };
    goals.each_named(|name, goal| match name {
        "view" => goal.each_named(|name, goal| plan((true, name), choose("key", name, &VIEW_KEYS), goal)),
        _ => plan((false, name), number_named(world, row, name), goal),
    })?;
    if plans.is_empty() {
        return Err(goals.expected("goals, such as { x = 100 }"));
    }
    // The model's first, and by name, so that how the table was built makes no difference.
    plans.sort_by(|a, b| a.0.cmp(&b.0));
    for (_, what, from, to) in plans {
        world.start_tween(id, what, Tween { from, to, elapsed: 0, ticks: duration, ease, message: message.clone() });
    }
    Ok(())
}

fn number_named(world: &World, row: Row, name: &str) -> Result<Tweened> {
    let names = world.kind(row).fields.iter().map(|field| &*field.name);
    let field = names.clone().position(|field| field == name).map(|field| Tweened::Field(FieldId::new(field)));
    let unknown = || Error::unknown("field", name, names.chain(Builtin::ALL.map(Builtin::name)).chain(["view"]));
    field.or(Builtin::named(name).map(Tweened::Builtin)).ok_or_else(unknown)
}

pub(super) fn particles(call: Call) -> Result<()> {
    const KEYS: [&str; 10] =
        ["count", "speed", "angle", "life", "radius", "gravity", "drag", "colors", "size", "layer"];
    const MOST: f64 = limits::MAGNITUDE;
    let mut burst = Burst {
        origin: call.playing()?.point(1)?,
        count: 10,
        speed: [20.0, 60.0],
        angle: [0.0, TAU],
        life: [0.3, 0.6],
        radius: 0.0,
        gravity: 0.0,
        drag: 0.0,
        colors: Vec::new(),
        size: [1.0; 2],
        layer: f32::INFINITY,
    };
    call.options(3, "world.particles", &KEYS, |key, value| {
        match key {
            "count" => burst.count = value.between(0.0, MOST)? as usize,
            "speed" => burst.speed = range(value, -MOST, MOST)?,
            "angle" => burst.angle = range(value, -MOST, MOST)?,
            "life" => burst.life = range(value, 0.0, limits::PARTICLE_SECONDS)?,
            "radius" => burst.radius = value.between(0.0, MOST)?,
            "gravity" => burst.gravity = value.between(-MOST, MOST)?,
            "drag" => burst.drag = value.between(0.0, MOST)?,
            "size" => burst.size = range(value, 0.0, limits::PARTICLE_SIZE)?,
            "layer" => burst.layer = value.between(-MOST, MOST)? as f32,
            _ => value.each_item(&mut |color| {
                if burst.colors.len() < limits::PARTICLE_COLORS {
                    burst.colors.push(color.color()?);
                }
                Ok(())
            })?,
        }
        Ok(())
    })?;
    if burst.colors.is_empty() {
        burst.colors.push(Color::WHITE);
    }
    call.cx.world.borrow_mut().particles.emit(burst);
    Ok(())
}

/// Two numbers, or one for both.
fn range(value: &Entry, least: f64, most: f64) -> Result<[f64; 2]> {
    match value.slot() {
        Slot::Table => value.pair(|end| end.between(least, most)),
        _ => value.between(least, most).map(|number| [number; 2]),
    }
}

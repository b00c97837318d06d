//! `entity:tween` and `world.particles`.

use std::f64::consts::TAU;

use snout_sim::Color;
use snout_sim::defs::{Builtin, ticks};
use snout_sim::entities::Row;
use snout_sim::particles::Burst;
use snout_sim::tween::{EASES, Ease, Tween, Tweened};
use snout_sim::{EntityId, Error, FieldId, Result, World, limits};

use crate::node::{Data, Node, Reader, choose};
use crate::vm::Call;

const DEFAULT_EASE: &str = "out_quad";
const VIEW_KEYS: [(&str, Tweened); 3] =
    [("alpha", Tweened::Alpha), ("scale", Tweened::Scale), ("rotation", Tweened::Rotation)];

pub(super) fn tween(call: Call, id: EntityId, row: Row) -> Result<usize> {
    let mut reader = Reader::default();
    let (goals, duration) = (reader.read(call, 2, "tween", None)?, ticks(call.distance(3)?));
    let options = reader.read(call, 4, "tween", None)?;
    let ease = options.record(&["ease", "message"])?.read("ease", |ease| ease.choice("ease", EASES))?;
    let ease: Ease = ease.map_or_else(|| choose("ease", DEFAULT_EASE, EASES), Ok)?;
    let message = options.read("message", Node::text)?.cloned();

    let world = &mut *call.rt.world.borrow_mut();
    let of_model = goals.map()?.iter().filter(|(name, _)| &***name != "view");
    let of_model = of_model.map(|(name, goal)| (number_named(world, row, name), goal));
    let of_view = goals.entries("view")?.map(|(name, goal)| (choose("key", name, &VIEW_KEYS), goal));
    let plan = |(what, goal): (Result<Tweened>, &Node)| {
        let what = what.map_err(|error| goal.blame(error))?;
        let from = world.tweened(row, what).filter(|from| from.is_finite());
        Ok((
            what,
            from.ok_or_else(|| goal.error("only a field that holds a finite number can be tweened"))?,
            goal.number()?,
        ))
    };
    let plans = of_model.chain(of_view).map(plan).collect::<Result<Vec<_>>>()?;
    if plans.is_empty() {
        return Err(goals.expected("goals, such as { x = 100 }"));
    }
    for (what, from, to) in plans {
        world.start_tween(id, what, Tween { from, to, elapsed: 0, ticks: duration, ease, message: message.clone() });
    }
    Ok(0)
}

fn number_named(world: &World, row: Row, name: &str) -> Result<Tweened> {
    let names = world.kind(row).fields.iter().map(|field| &*field.name);
    let field = names.clone().position(|field| field == name).map(|field| Tweened::Field(FieldId::new(field)));
    let unknown = || Error::unknown("field", name, names.chain(Builtin::ALL.map(Builtin::name)).chain(["view"]));
    field.or(Builtin::named(name).map(Tweened::Builtin)).ok_or_else(unknown)
}

pub(super) fn particles(call: Call) -> Result<usize> {
    let (origin, options) = (call.playing()?.point(1)?, Reader::default().read(call, 3, "world.particles", None)?);
    options.record(&["count", "speed", "angle", "life", "radius", "gravity", "drag", "colors", "size", "layer"])?;
    let number = |key: &str, least: f64| options.read(key, |node| node.between(least, limits::MAGNITUDE));
    let range = |key: &str, least: f64, most: f64| {
        let read = |node: &Node| node.between(least, most);
        options.read(
            key,
            |node| if let Data::Table(_) = node.data { node.pair(read) } else { read(node).map(|it| [it; 2]) },
        )
    };
    let colors =
        options.items("colors")?.iter().take(limits::PARTICLE_COLORS).map(Node::color).collect::<Result<Vec<_>>>()?;
    let any = -limits::MAGNITUDE;
    let burst = Burst {
        origin,
        count: number("count", 0.0)?.unwrap_or(10.0) as usize,
        speed: range("speed", any, -any)?.unwrap_or([20.0, 60.0]),
        angle: range("angle", any, -any)?.unwrap_or([0.0, TAU]),
        life: range("life", 0.0, limits::PARTICLE_SECONDS)?.unwrap_or([0.3, 0.6]),
        radius: number("radius", 0.0)?.unwrap_or(0.0),
        gravity: number("gravity", any)?.unwrap_or(0.0),
        drag: number("drag", 0.0)?.unwrap_or(0.0),
        colors: if colors.is_empty() { vec![Color::WHITE] } else { colors },
        size: range("size", 0.0, limits::PARTICLE_SIZE)?.unwrap_or([1.0; 2]),
        layer: number("layer", any)?.map_or(f32::INFINITY, |layer| layer as f32),
    };
    call.rt.world.borrow_mut().particles.emit(burst);
    Ok(0)
}

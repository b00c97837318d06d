//! `entity:tween` and `world.particles`.

use snout_sim::defs::{Blend, ticks};
use snout_sim::entities::Row;
use snout_sim::particles::Burst;
use snout_sim::tween::{Ease, Tween, Tweened};
use snout_sim::{EntityId, Result, bail, limits};

use crate::definitions::style;
use crate::options::{Entry, Setting, choose};
use crate::services::Screen;
use crate::vm::{Call, Slot};

const DEFAULT_EASE: &str = "out_quad";

pub(super) fn tween(call: Call, id: EntityId, row: Row) -> Result<()> {
    let (goals, duration) = (call.entry(2, "tween"), ticks(call.distance(3)?));
    let (mut ease, mut message) = (Ease::named(DEFAULT_EASE)?, None);
    call.options(4, "tween", &["ease", "message"], |key, value| {
        match key {
            "ease" => ease = value.resolve(Ease::named)?,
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
        "view" => goal.each_named(|name, goal| plan((true, name), choose("key", name, &Tweened::VIEW_KEYS), goal)),
        _ => plan((false, name), Tweened::number(world.kind(row), name), goal),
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

pub(super) fn particles(call: Call, screen: &Screen) -> Result<()> {
    const KEYS: [&str; 16] = [
        "count", "speed", "angle", "life", "radius", "gravity", "drag", "colors", "size", "layer", "sprite", "frame",
        "scale", "spin", "blend", "glow",
    ];
    const MOST: f64 = limits::MAGNITUDE;
    let mut burst = Burst { origin: call.playing()?.point(1)?, ..Burst::default() };
    let (mut colors, mut size, mut scale, mut blend) = (Vec::new(), None, None, None);
    call.options(3, "world.particles", &KEYS, |key, value| {
        match key {
            "count" => burst.count = value.between(0.0, MOST)? as usize,
            "speed" => burst.speed = range(value, -MOST, MOST)?,
            "angle" => burst.angle = range(value, -MOST, MOST)?,
            "life" => burst.life = range(value, 0.0, limits::PARTICLE_SECONDS)?,
            "radius" => burst.radius = value.between(0.0, MOST)?,
            "gravity" => burst.gravity = value.between(-MOST, MOST)?,
            "drag" => burst.drag = value.between(0.0, MOST)?,
            "size" => size = Some(range(value, 0.0, limits::PARTICLE_SIZE)?),
            "scale" => scale = Some(range(value, 0.0, limits::PARTICLE_SIZE)?),
            "sprite" => burst.sprite = Some(value.string()?.into()),
            "frame" => burst.frame_size = Some(value.point()?.as_uvec2()),
            "spin" => burst.spin = range(value, -MOST, MOST)?,
            "blend" => blend = Some(style::blend(value)?),
            "glow" => burst.glows = value.boolean()?,
            "layer" => burst.layer = value.between(-MOST, MOST)? as f32,
            _ => value.each_item(&mut |color| {
                colors.push(color.color()?);
                Ok(())
            })?,
        }
        Ok(())
    })?;
    if !colors.is_empty() {
        let kept = colors.len().min(limits::PARTICLE_COLORS);
        burst.colors = (0..kept).map(|index| colors[index * (colors.len() - 1) / (kept - 1).max(1)]).collect();
    }
    burst.blend = blend.unwrap_or(if burst.glows { Blend::Add } else { Blend::Normal });
    burst.size = size.or(scale).unwrap_or(burst.size);
    match &burst.sprite {
        Some(_) if size.is_some() => bail!("\"size\" is for squares; to resize a sprite, use \"scale\""),
        Some(path) => screen.gallery.borrow().load(path, burst.frame_size, |path| screen.files.image(path))?,
        None if scale.is_some() || burst.frame_size.is_some() => bail!("\"scale\" and \"frame\" need a \"sprite\""),
        None => {}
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

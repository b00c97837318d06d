//! Reads `view` tables. A state's is laid over its kind's.

use snout_core::defs::{Animation, Face, LookKey, Picture, Showing, ViewDef, find};
use snout_core::gfx::Sheet;
use snout_core::{Name, Result, TICKS_PER_SECOND, UVec2, limits};

use super::Context;
use crate::node::{Data, Node};

const SHARED_KEYS: [&str; 15] = [
    "sprite",
    "frame",
    "index",
    "animations",
    "animation",
    "color",
    "layer",
    "origin",
    "flip_x",
    "flip_y",
    "rotation",
    "scale",
    "tint",
    "alpha",
    "visible",
];
const ENTITY_KEYS: [&str; 3] = ["draw", "y_sort", "face"];
const DEFAULT_FPS: f64 = 8.0;

/// One view for each state, all with the same animations in the same order.
pub(super) fn of_states(cx: &Context, kind: &Node, states: &[Option<&Node>], is_game: bool) -> Result<Vec<ViewDef>> {
    let keys = [&SHARED_KEYS[..], &ENTITY_KEYS, if is_game { &["background"] } else { &[] }].concat();
    let own = kind.read("view", |view| view.record(&keys))?;
    let of_state = |state: &Option<&'_ Node>| {
        state.and_then(|state| state.get("view")).map(|view| view.record(&keys).cloned()).transpose()
    };
    let overrides: Vec<Option<Node>> = states.iter().map(of_state).collect::<Result<_>>()?;

    let mut base = ViewDef::default();
    for view in overrides.iter().flatten().rev().chain(own) {
        animations(view, &mut base)?;
    }
    own.map_or(Ok(()), |own| apply(cx, own, &mut base))?;
    let for_state = |view: &Option<Node>| {
        let mut def = ViewDef { own_keys: Vec::new(), ..base.clone() };
        view.iter().try_for_each(|view| animations(view, &mut def).and_then(|()| apply(cx, view, &mut def)))?;
        view.as_ref().or(own).map_or(Ok(()), |shown| check_frames(&def, shown))?;
        Ok(def)
    };
    overrides.iter().map(for_state).collect()
}

pub(super) fn of_tile(cx: &Context, view: &Node) -> Result<ViewDef> {
    let mut def = ViewDef {
        autotile: view.record(&[&SHARED_KEYS[..], &["autotile"]].concat())?.flag("autotile")?,
        ..ViewDef::default()
    };
    animations(view, &mut def)?;
    apply(cx, view, &mut def)?;
    check_frames(&def, view)?;
    Ok(def)
}

/// Adds a view's animations, each in place of any of the same name.
fn animations(view: &Node, def: &mut ViewDef) -> Result<()> {
    for (name, node) in view.entries("animations")? {
        let animation = animation(name, node)?;
        match def.animations.iter_mut().find(|it| it.name == *name) {
            Some(existing) => *existing = animation,
            None => def.animations.push(animation),
        }
    }
    Ok(())
}

fn animation(name: &Name, node: &Node) -> Result<Animation> {
    let frames = &node.only_keys(&["fps", "loop"])?.table()?.list;
    if frames.is_empty() {
        return Err(node.error("an animation needs at least one frame, such as { 0, 1, fps = 8 }"));
    }
    let ticks = TICKS_PER_SECOND / node.read("fps", |fps| fps.between(0.001, 1000.0))?.unwrap_or(DEFAULT_FPS);
    let timed = |(count, frame): (u32, &Node)| Ok((frame.whole(0, u32::MAX / 2)?, f64::from(count) * ticks));
    let frames = (1..).zip(frames).map(timed).collect::<Result<_>>()?;
    Ok(Animation { name: name.clone(), frames, looping: node.read("loop", Node::boolean)?.unwrap_or(true) })
}

fn apply(cx: &Context, view: &Node, def: &mut ViewDef) -> Result<()> {
    picture(cx, view, def)?;
    def.draw = cx.callback(view, "draw")?.or(def.draw.take());
    def.layer = view.read("layer", Node::number)?.unwrap_or(def.layer);
    def.origin = view.read("origin", Node::point)?.or(def.origin);
    def.y_sort = view.read("y_sort", Node::boolean)?.unwrap_or(def.y_sort);
    def.background = view.read("background", Node::color)?.or(def.background);
    let face = |node: &Node| node.choice("way to face", &[("flip", Face::Flip), ("rotate", Face::Rotate)]);
    def.face = view.read("face", face)?.or(def.face);

    let look = &mut def.look;
    for (key, node) in view.map()? {
        let key = match &**key {
            "animation" => node.resolve(|name| find("animation", &def.animations, name)).map(|index| {
                look.showing = Showing::Animation(index as u32);
                LookKey::Showing
            }),
            "index" | "frame" if !matches!(node.data, Data::Table(_)) => {
                set(&mut look.showing, node.whole(0, u32::MAX / 2).map(Showing::Frame), LookKey::Showing)
            }
            "flip_x" => set(&mut look.flip_x, node.boolean(), LookKey::FlipX),
            "flip_y" => set(&mut look.flip_y, node.boolean(), LookKey::FlipY),
            "rotation" => set(&mut look.rotation, node.number(), LookKey::Rotation),
            "scale" => set(&mut look.scale, node.number(), LookKey::Scale),
            "tint" => set(&mut look.tint, node.color(), LookKey::Tint),
            "alpha" => set(&mut look.alpha, node.between(0.0, 1.0), LookKey::Alpha),
            "visible" => set(&mut look.visible, node.boolean(), LookKey::Visible),
            _ => continue,
        };
        def.own_keys.push(key?);
    }
    // With one animation and no word on what to show, that is surely the one.
    if def.animations.len() == 1 && view.get("animations").is_some() && !def.own_keys.contains(&LookKey::Showing) {
        def.look.showing = Showing::Animation(0);
        def.own_keys.push(LookKey::Showing);
    }
    Ok(())
}

fn set<T>(place: &mut T, value: Result<T>, key: LookKey) -> Result<LookKey> {
    *place = value?;
    Ok(key)
}

fn picture(cx: &Context, view: &Node, def: &mut ViewDef) -> Result<()> {
    let rt = cx.call.rt;
    let frame = view.get("frame").filter(|frame| matches!(frame.data, Data::Table(_)));
    let size = frame.map(|frame| frame.pair(|side| side.whole(1, limits::IMAGE_SIDE)).map(UVec2::from)).transpose()?;
    def.frame_size = size.or(def.frame_size);
    let image = view.read("sprite", |path| path.resolve(|path| rt.assets.borrow_mut().image(&rt.packs, path)))?;
    if let Some(color) = view.get("color") {
        if image.is_some() {
            return Err(
                color.error("a view has a \"sprite\" or a \"color\", not both; to colour a sprite, use \"tint\"")
            );
        }
        def.picture = Picture::Box(color.color()?);
    }
    let inherited = if let Picture::Sprite(sheet) = &def.picture { Some(sheet.image().clone()) } else { None };
    if let Some(image) = image.or(inherited) {
        def.picture =
            Picture::Sprite(Sheet::new(image, def.frame_size).map_err(|error| frame.unwrap_or(view).blame(error))?);
    }
    Ok(())
}

/// Checks that what a view shows, and the animations that it defines, are on its sheet.
fn check_frames(def: &ViewDef, view: &Node) -> Result<()> {
    let Picture::Sprite(sheet) = &def.picture else { return Ok(()) };
    let autotile_span = if def.autotile { 15 } else { 0 };
    let check = |frame: u32| sheet.check_frame((frame + autotile_span).into()).map(drop);
    for animation in &def.animations {
        let node = view.get("animations").and_then(|animations| animations.get(&animation.name));
        if node.is_some() || def.animation(&def.look).is_some_and(|shown| shown.name == animation.name) {
            let blame = |error: snout_core::Error| {
                node.unwrap_or(view).blame(error.within(format!("animation \"{}\"", animation.name)))
            };
            animation.frames.iter().try_for_each(|(frame, _)| check(*frame)).map_err(blame)?;
        }
    }
    check(def.frame(&def.look, 0)).map_err(|error| view.get("index").unwrap_or(view).blame(error))
}

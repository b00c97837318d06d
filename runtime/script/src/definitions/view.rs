//! Reads `view` tables. A state's is laid over its kind's.

use std::sync::Arc;

use snout_gfx::{Image, Sheet};
use snout_sim::defs::{Animation, Face, LookKey, Picture, Showing, StyleKey, ViewDef, find};
use snout_sim::{Name, Result, TICKS_PER_SECOND, UVec2, limits};

use super::{Builder, style};
use crate::options::{Data, Node, Setting};

const SHARED_KEYS: [&str; 14] = [
    "sprite",
    "frame",
    "index",
    "animations",
    "animation",
    "color",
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

/// One view for each state, given with its parent, all with the same animations in the same order.
pub(super) fn of_states(
    builder: &Builder,
    kind: &Node,
    states: &[(Option<&Node>, Option<snout_sim::StateId>)],
    is_game: bool,
) -> Result<Vec<ViewDef>> {
    let keys =
        [&SHARED_KEYS[..], &style::KEYS, &ENTITY_KEYS, if is_game { &["background", "ambient"] } else { &[] }].concat();
    let own = kind.read("view", |view| view.record(&keys))?;
    let of_state = |(state, _): &(Option<&'_ Node>, _)| {
        state.and_then(|state| state.get("view")).map(|view| view.record(&keys).cloned()).transpose()
    };
    let overrides: Vec<Option<Node>> = states.iter().map(of_state).collect::<Result<_>>()?;

    let mut base = ViewDef::default();
    // A state may adjust a tag of its kind's sprite, so those come first as well as last.
    for view in own.into_iter().chain(overrides.iter().flatten().rev()).chain(own) {
        animations(builder, view, &mut base)?;
    }
    own.map_or(Ok(()), |own| apply(builder, own, &mut base))?;
    let mut defs: Vec<ViewDef> = Vec::new();
    for (view, (_, parent)) in overrides.iter().zip(states) {
        let mut def = ViewDef {
            own_keys: Vec::new(),
            style_keys: Vec::new(),
            ..parent.map_or(&base, |parent| &defs[parent]).clone()
        };
        view.iter()
            .try_for_each(|view| animations(builder, view, &mut def).and_then(|()| apply(builder, view, &mut def)))?;
        view.as_ref().or(own).map_or(Ok(()), |shown| check_frames(builder, &def, shown))?;
        defs.push(def);
    }
    Ok(defs)
}

pub(super) fn of_tile(builder: &Builder, view: &Node) -> Result<ViewDef> {
    let mut def = ViewDef {
        autotile: view.record(&[&SHARED_KEYS[..], &style::KEYS, &["autotile"]].concat())?.flag("autotile")?,
        ..ViewDef::default()
    };
    animations(builder, view, &mut def)?;
    apply(builder, view, &mut def)?;
    check_frames(builder, &def, view)?;
    Ok(def)
}

fn sprite(builder: &Builder, view: &Node) -> Result<Option<Arc<Image>>> {
    view.read("sprite", |path| path.resolve(|path| builder.files.image(path)))
}

/// Adds the animations of a view's sprite and then its own, each in place of any of the same name.
fn animations(builder: &Builder, view: &Node, def: &mut ViewDef) -> Result<()> {
    let add = |all: &mut Vec<Animation>, new: Animation| match all.iter_mut().find(|it| it.name == new.name) {
        Some(existing) => *existing = new,
        None => all.push(new),
    };
    for tag in sprite(builder, view)?.iter().flat_map(|image| image.animations()) {
        add(&mut def.animations, tag.clone());
    }
    for (name, node) in view.entries("animations")? {
        let animation = animation(name, node, def.animations.iter().find(|it| it.name == *name))?;
        add(&mut def.animations, animation);
    }
    Ok(())
}

/// With no frames of its own, it adjusts the `existing` one.
fn animation(name: &Name, node: &Node, existing: Option<&Animation>) -> Result<Animation> {
    let listed = &node.only_keys(&["fps", "loop"])?.table()?.list;
    let (fps, looping) = (node.read("fps", |fps| fps.between(0.001, 1000.0))?, node.read("loop", Node::boolean)?);
    let mut animation = match existing {
        _ if !listed.is_empty() => {
            let frames = listed.iter().map(|frame| Ok((frame.whole(0, u32::MAX / 2)?, 0.0))).collect::<Result<_>>()?;
            Animation { name: name.clone(), frames, looping: true }
        }
        Some(existing) => existing.clone(),
        None => return Err(node.error("an animation needs at least one frame, such as { 0, 1, fps = 8 }")),
    };
    if let Some(fps) = fps.or((!listed.is_empty()).then_some(DEFAULT_FPS)) {
        let ticks = TICKS_PER_SECOND / fps;
        (1..).zip(&mut animation.frames).for_each(|(count, (_, end))| *end = f64::from(count) * ticks);
    }
    Ok(Animation { looping: looping.unwrap_or(animation.looping), ..animation })
}

fn apply(builder: &Builder, view: &Node, def: &mut ViewDef) -> Result<()> {
    picture(builder, view, def)?;
    def.draw = builder.callback(view, "draw")?.or(def.draw.take());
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
            _ => {
                def.style_keys.extend(style::set(key, node, &mut def.style)?);
                continue;
            }
        };
        def.own_keys.push(key?);
    }
    // With one animation and no word on what to show, that is surely the one.
    let only = match sprite(builder, view)?.as_deref().map(Image::animations) {
        _ if view.get("animations").is_some() => (def.animations.len() == 1).then_some(0),
        Some([tag]) => def.animations.iter().position(|it| it.name == tag.name),
        _ => None,
    };
    if let Some(index) = only.filter(|_| !def.own_keys.contains(&LookKey::Showing)) {
        def.look.showing = Showing::Animation(index as u32);
        def.own_keys.push(LookKey::Showing);
    }
    Ok(())
}

fn set<T>(place: &mut T, value: Result<T>, key: LookKey) -> Result<LookKey> {
    *place = value?;
    Ok(key)
}

fn picture(builder: &Builder, view: &Node, def: &mut ViewDef) -> Result<()> {
    let frame = view.get("frame").filter(|frame| matches!(frame.data, Data::Table(_)));
    let size = frame.map(|frame| frame.pair(|side| side.whole(1, limits::IMAGE_SIDE)).map(UVec2::from)).transpose()?;
    let image = sprite(builder, view)?;
    let has_own_frames = image.as_ref().is_some_and(|image| image.frame_size().is_some());
    def.frame_size = size.or(def.frame_size.filter(|_| !has_own_frames));
    if let Some(color) = view.get("color") {
        if image.is_some() {
            return Err(
                color.error("a view has a \"sprite\" or a \"color\", not both; to colour a sprite, use \"tint\"")
            );
        }
        (def.style.picture, def.sheet) = (Picture::Box(color.color()?), None);
        def.style_keys.push(StyleKey::Picture);
    }
    if let Some(image) = image.or_else(|| sheet_of(builder, def).map(|inherited| inherited.image().clone())) {
        let sheet = Sheet::new(image, def.frame_size).map_err(|error| frame.unwrap_or(view).blame(error))?;
        def.sheet = Some(builder.gallery.borrow_mut().add_sheet(sheet));
    }
    if let Some(path) = view.read("sprite", Node::text)? {
        def.style.picture = Picture::Sprite(path.clone());
        def.style_keys.push(StyleKey::Picture);
    }
    Ok(())
}

fn sheet_of(builder: &Builder, def: &ViewDef) -> Option<Sheet> {
    def.sheet.and_then(|_| builder.gallery.borrow().sheets().of_view(def, &def.style).cloned())
}

/// Checks that what a view shows, and the animations that it defines, are on its sheet.
fn check_frames(builder: &Builder, def: &ViewDef, view: &Node) -> Result<()> {
    let Some(sheet) = sheet_of(builder, def) else { return Ok(()) };
    let autotile_span = if def.autotile { 15 } else { 0 };
    let check = |frame: u32| sheet.check_frame((frame + autotile_span).into()).map(drop);
    for animation in &def.animations {
        let node = view.get("animations").and_then(|animations| animations.get(&animation.name));
        if node.is_some() || def.animation(&def.look).is_some_and(|shown| shown.name == animation.name) {
            let blame = |error: snout_sim::Error| {
                node.unwrap_or(view).blame(error.within(format!("animation \"{}\"", animation.name)))
            };
            animation.frames.iter().try_for_each(|(frame, _)| check(*frame)).map_err(blame)?;
        }
    }
    check(def.frame(&def.look, 0)).map_err(|error| view.get("index").unwrap_or(view).blame(error))
}

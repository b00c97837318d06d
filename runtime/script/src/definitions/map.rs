//! Reads `tile(name, { ... })` and `scent(name, { ... })`.

use snout_sim::defs::{Diffusion, ScentDef, ScentModel, TileDef, find};
use snout_sim::{Name, Result, TileId, limits};

use super::{Builder, tags, view};
use crate::options::{Node, Setting};

const DIFFUSION: Diffusion = Diffusion { spread: 0.2, decay: 0.01, passes: 4, absorb: false };

pub(super) fn tile(builder: &Builder, name: &Name, node: &Node) -> Result<TileDef> {
    node.record(&["solid", "slope", "tags", "view", "emits"])?;
    let emitter = |(scent, strength): (&Name, &Node)| {
        Ok((builder.scent(scent).map_err(|error| strength.blame(error))?, strength.number()? as f32))
    };
    Ok(TileDef {
        name: name.clone(),
        dormant: false,
        solid: node.flag("solid")?,
        slope: node.read("slope", slope)?,
        tags: tags(node)?,
        view: node.read("view", |view| view::of_tile(builder, view))?.unwrap_or_default(),
        emits: node.entries("emits")?.map(emitter).collect::<Result<_>>()?,
    })
}

fn slope(node: &Node) -> Result<[f64; 2]> {
    let heights = node.pair(|height| height.between(0.0, 1.0))?;
    if heights == [0.0; 2] { Err(node.error("a slope needs some height on one side")) } else { Ok(heights) }
}

pub(super) fn blank_scent(name: Name) -> ScentDef {
    ScentDef { name, dormant: false, model: ScentModel::Diffuse(DIFFUSION), through: Vec::new() }
}

pub(super) fn scent(name: Name, node: &Node, tiles: &[TileDef]) -> Result<ScentDef> {
    type ReadModel = fn(&Node) -> Result<ScentModel>;
    let models: [(&str, ReadModel); 3] = [("diffuse", diffuse), ("trail", trail), ("distance", distance)];
    let model = node.read("model", |model| model.choice("model", &models))?.unwrap_or(diffuse)(node)?;
    let tile = |node: &Node| node.resolve(|name| find("tile", tiles, name).map(TileId::new));
    Ok(ScentDef {
        name,
        dormant: false,
        model,
        through: node.items("through")?.iter().map(tile).collect::<Result<_>>()?,
    })
}

fn diffuse(node: &Node) -> Result<ScentModel> {
    node.record(&["model", "through", "spread", "decay", "passes", "walls"])?;
    let spread = |node: &Node| match node.number()? {
        0.0..=limits::SCENT_SPREAD => node.number(),
        _ => Err(node.expected("a number from 0 to 0.25, since more is unstable (to spread faster, add passes)")),
    };
    let walls = |node: &Node| node.choice("kind of wall", &[("reflect", false), ("absorb", true)]);
    Ok(ScentModel::Diffuse(Diffusion {
        spread: node.read("spread", spread)?.map_or(DIFFUSION.spread, |it| it as f32),
        decay: node.read("decay", |it| it.between(0.0, 1.0))?.map_or(DIFFUSION.decay, |it| it as f32),
        passes: node.read("passes", |it| it.whole(1, limits::SCENT_PASSES))?.unwrap_or(DIFFUSION.passes),
        absorb: node.read("walls", walls)?.unwrap_or(DIFFUSION.absorb),
    }))
}

fn trail(node: &Node) -> Result<ScentModel> {
    let decay = node.record(&["model", "through", "decay"])?.read("decay", |it| it.between(0.0, limits::MAGNITUDE))?;
    Ok(ScentModel::Trail { decay: decay.unwrap_or(1.0) as f32 })
}

fn distance(node: &Node) -> Result<ScentModel> {
    Ok(ScentModel::Distance { diagonal: node.record(&["model", "through", "diagonal"])?.flag("diagonal")? })
}

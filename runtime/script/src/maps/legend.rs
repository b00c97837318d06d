//! Reads the `legend` option of `map.load`.

use snout_assets::maps::{Legend, LegendEntry};
use snout_sim::controller::Placement;
use snout_sim::defs::{Builtin, Defs, Named, find};
use snout_sim::{DVec2, Error, FieldId, Result, TileId, Value};

use crate::options::{Data, Node, Setting};

pub(super) fn read(defs: &Defs, options: &Node) -> Result<Legend> {
    let mut legend = Legend::default();
    for (character, node) in options.entries("legend")? {
        legend.insert(character, entry(defs, node)?).map_err(|error| node.blame(error))?;
    }
    Ok(legend)
}

fn entry(defs: &Defs, node: &Node) -> Result<LegendEntry> {
    let placement = |kind| Placement { kind, position: DVec2::ZERO, builtins: Vec::new(), fields: Vec::new() };
    if let Data::Text(_) = node.data {
        return node.resolve(|name| match (defs.tile(name), defs.kind(name)) {
            _ if name == " " => Ok(LegendEntry::default()),
            (Ok(tile), _) => Ok(LegendEntry { tile, spawn: None }),
            (_, Ok(kind)) => Ok(LegendEntry { tile: TileId::EMPTY, spawn: Some(placement(kind)) }),
            _ => {
                let names = defs.tiles.iter().filter_map(Named::name).chain(defs.kinds.iter().filter_map(Named::name));
                Err(Error::unknown("tile or kind", name, names))
            }
        });
    }
    node.record(&["tile", "spawn", "fields"])?;
    let mut spawn = node.read("spawn", |kind| kind.resolve(|name| defs.kind(name)))?.map(placement);
    for (name, value) in node.entries("fields")? {
        let Some(spawn) = &mut spawn else { return Err(value.error("fields need a kind to \"spawn\"")) };
        if let Some(builtin) = Builtin::named(name) {
            spawn.builtins.push((builtin, value.number()?));
            continue;
        }
        let field = find("field", &defs.kinds[spawn.kind].fields, name).map_err(|error| value.blame(error))?;
        let value = match &value.data {
            Data::Opaque { value, .. } => value.clone(),
            Data::Number(number) => Value::Number(*number),
            _ => unreachable!("fields are read as numbers or left opaque"),
        };
        spawn.fields.push((FieldId::new(field), value));
    }
    Ok(LegendEntry { tile: node.read("tile", |tile| tile.resolve(|name| defs.tile(name)))?.unwrap_or_default(), spawn })
}

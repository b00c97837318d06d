//! Scent: one value for each cell of the map, which emitters feed and pursuers climb.
//!
//! Each tick, a field brings its [`terrain`] up to date with the map, gathers its emitters and masks,
//! and takes one step of its model. A closed cell always holds 0, so the kernels need no test for walls.

mod diffuse;
mod distance;
mod gradient;
mod terrain;

use fearless_simd::dispatch;
use glam::DVec2;

pub(crate) use gradient::{Gradient, Stencil};

use crate::defs::{Defs, ScentDef, ScentModel};
use crate::entities::Entities;
use crate::map::{Map, SIDES};
use crate::math::Bound;
use crate::{Result, ScentId, Workers, bail, limits};
use terrain::{SOURCE, Terrain};

/// Keeps sums of neighbours finite.
const STRONGEST: f64 = 1e30;

/// A cell and a value: for a pin, the level that emitters hold it at, and for a mask, what it is multiplied by.
#[derive(Clone, Copy, Debug, PartialEq)]
struct CellValue {
    cell: u32,
    value: f32,
}

#[derive(Clone, Copy, Debug)]
struct Emitter {
    spot: CellValue,
    position: DVec2,
    /// Its index in the order of gathering, which breaks ties between equals in one cell.
    sequence: u32,
}

#[derive(Clone, Default)]
pub struct Field {
    values: Vec<f32>,
    terrain: Terrain,
    /// In the order of their cells, and within a cell from weakest to strongest.
    emitters: Vec<Emitter>,
    /// The pins that a distance field was last computed for, unless the map has changed since.
    computed_for: Option<Vec<CellValue>>,
}

#[derive(Clone, Default)]
pub struct Scents {
    fields: Vec<Field>,
}

/// One scent's emitters and masks in this tick, with one spot for each cell, in order.
#[derive(Default)]
struct PinsAndMasks {
    pins: Vec<CellValue>,
    masks: Vec<CellValue>,
}

/// Scratch space, which the scents take turns with.
#[derive(Default)]
pub(crate) struct Buffers {
    spots: PinsAndMasks,
    bands: Vec<diffuse::Band>,
    frontier: distance::Frontier,
}

impl Field {
    /// Row by row, as the map's tiles are.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The value under a point or, for an entity that masks the scent, the strongest beside it.
    #[inline(always)]
    pub fn smell(&self, map: &Map, point: DVec2, masked: bool) -> f32 {
        if masked {
            self.strongest_beside(map, point)
        } else {
            map.index_at(point).map_or(0.0, |index| self.values[index])
        }
    }

    fn strongest_beside(&self, map: &Map, point: DVec2) -> f32 {
        let values = SIDES.iter().filter_map(|side| map.index(map.cell(point) + side)).map(|index| self.values[index]);
        values.fold(0.0, |strongest, value| if value.abs() > strongest.abs() { value } else { strongest })
    }

    fn gather(
        &mut self,
        scent: ScentId,
        defs: &Defs,
        entities: &Entities,
        map: &Map,
        PinsAndMasks { pins, masks }: &mut PinsAndMasks,
    ) {
        self.emitters.drain(..).for_each(|old| self.terrain.cells[old.spot.cell as usize] &= !SOURCE);
        masks.clear();
        let tiles = self.terrain.emitters().map(|spot| Emitter {
            spot,
            position: map.center(map.cell_of(spot.cell as usize)),
            sequence: 0,
        });
        self.emitters.extend(tiles);
        for (def, table) in defs.kinds.iter().zip(&entities.tables).filter(|(_, table)| table.population() > 0) {
            for (state, members) in def.states.iter().zip(&table.members) {
                let spots = |amounts: &[_]| {
                    let amount = amounts.iter().find(|(id, _)| *id == scent).map(|(_, amount)| *amount);
                    amount.into_iter().flat_map(|amount| members.ones().map(move |row| (row, amount))).filter_map(
                        |(row, amount)| {
                            let cell =
                                map.index_at(table.position(row)).filter(|cell| self.terrain.is_open(*cell))? as u32;
                            let value = table.amount(row, amount).clamp(-STRONGEST, STRONGEST) as f32;
                            Some(Emitter {
                                spot: CellValue { cell, value },
                                position: table.position(row),
                                sequence: 0,
                            })
                        },
                    )
                };
                self.emitters.extend(spots(&state.emits).filter(|emitter| emitter.spot.value != 0.0));
                masks.extend(
                    spots(&state.masks).map(|mask| CellValue { value: mask.spot.value.at_least(0.0), ..mask.spot }),
                );
            }
        }
        self.emitters.iter_mut().zip(0..).for_each(|(emitter, sequence)| emitter.sequence = sequence);
        self.emitters.sort_unstable_by(|a, b| a.spot.order(&b.spot).then(a.sequence.cmp(&b.sequence)));
        self.emitters.iter().for_each(|emitter| self.terrain.cells[emitter.spot.cell as usize] |= SOURCE);
        pins.clear();
        // In one cell, the strongest attraction and the strongest repulsion add up.
        pins.extend(self.emitters.chunk_by(|a, b| a.spot.cell == b.spot.cell).map(|group| {
            let (least, most) = (group[0].spot, group[group.len() - 1].spot);
            CellValue { value: least.value.at_most(0.0) + most.value.at_least(0.0), ..most }
        }));
        masks.sort_unstable_by(CellValue::order);
        masks.dedup_by(|next, kept| {
            let same = next.cell == kept.cell;
            kept.value = if same { (kept.value * next.value).at_most(f32::MAX) } else { kept.value };
            same
        });
    }

    fn evaporate(&mut self, decay: f32, pins: &[CellValue], workers: &Workers) {
        dispatch!(workers.simd, _ => self.values.iter_mut().for_each(|value| *value -= value.clamp(-decay, decay)));
        for pin in pins {
            let value = &mut self.values[pin.cell as usize];
            *value = if pin.value < 0.0 { value.at_most(pin.value) } else { value.at_least(pin.value) };
        }
    }
}

impl CellValue {
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.cell.cmp(&other.cell).then_with(|| self.value.total_cmp(&other.value))
    }
}

impl Scents {
    #[inline]
    pub fn field(&self, scent: ScentId) -> &Field {
        &self.fields[scent]
    }

    /// Takes every scent one tick on.
    pub(crate) fn spread(
        &mut self,
        defs: &Defs,
        entities: &Entities,
        map: &mut Map,
        workers: &Workers,
        buffers: &mut Buffers,
    ) {
        if map.cell_count() == 0 {
            return;
        }
        let Buffers { spots, bands, frontier } = buffers;
        for (index, (field, def)) in
            self.fields.iter_mut().zip(&defs.scents).enumerate().filter(|(_, (_, def))| !def.dormant)
        {
            let scent = ScentId::new(index);
            if field.terrain.refresh(scent, defs, map, &mut field.values) {
                field.computed_for = None;
            }
            field.gather(scent, defs, entities, map, spots);
            match def.model {
                ScentModel::Diffuse(model) => field.diffuse(model, spots, map, bands, workers),
                ScentModel::Trail { decay } => field.evaporate(decay, &spots.pins, workers),
                ScentModel::Distance { diagonal } => field.measure(diagonal, &spots.pins, map, frontier),
            }
        }
        map.clear_edits();
    }

    /// What a copy takes on the heap.
    pub(crate) fn bytes(&self) -> usize {
        let bytes = |field: &Field| {
            let pins = field.computed_for.as_deref().unwrap_or_default();
            size_of_val(field.values()) + field.terrain.bytes() + size_of_val(&*field.emitters) + size_of_val(pins)
        };
        size_of_val(&*self.fields) + self.fields.iter().map(bytes).sum::<usize>()
    }

    /// Empties every field, and fits it to a new map.
    pub(crate) fn clear(&mut self, map: &Map) {
        self.fields.iter_mut().for_each(|field| *field = blank(map));
    }

    pub(crate) fn resize(&mut self, old: &Map, new: &Map) {
        for field in &mut self.fields {
            let before = std::mem::replace(field, blank(new));
            crate::map::copy_shared(old, &before.values, new.cols(), &mut field.values);
        }
    }

    /// Adds the fields that new definitions need. What they mean for each cell is worked out afresh.
    pub(crate) fn redefine(&mut self, count: usize, map: &mut Map) {
        self.fields.resize_with(count, || blank(map));
        map.mark_all_edited();
    }
}

fn blank(map: &Map) -> Field {
    Field { values: vec![0.0; map.cell_count()], terrain: Terrain::unknown(map), ..Field::default() }
}

/// Refuses a map and scents that together would take too much memory or time.
pub fn check_size(cells: usize, scents: &[ScentDef]) -> Result<()> {
    let passes =
        |scent: &ScentDef| if let ScentModel::Diffuse(model) = scent.model { model.passes as usize } else { 1 };
    let passes: usize = scents.iter().filter(|scent| !scent.dormant).map(passes).sum();
    if cells.saturating_mul(scents.len()) > limits::SCENT_CELLS {
        bail!(
            "{} scents on {cells} cells are too many: the limit is {} cells in all",
            scents.len(),
            limits::SCENT_CELLS
        );
    }
    if cells.saturating_mul(passes) > limits::SCENT_WORK {
        bail!("{passes} scent passes on {cells} cells are too many: the limit is {} cells a tick", limits::SCENT_WORK);
    }
    Ok(())
}

//! Scent: one value for each cell of the map, which emitters feed and pursuers climb.
//!
//! Each tick, a field brings its [`terrain`] up to date with the map, gathers its emitters and masks,
//! and takes one step of its model. A closed cell always holds 0, so the kernels need no test for walls. A step
//! covers only the scent's [`reach`].
//!
//! A distance field has no memory: it follows from the map and the emitters, and whatever reads it brings it up to date.

mod diffuse;
mod distance;
mod gradient;
mod reach;
mod terrain;

use fearless_simd::dispatch;
use glam::DVec2;

pub(crate) use gradient::{Gradient, Stencil};

use crate::defs::{Amount, Defs, ScentDef, ScentModel, Slope};
use crate::entities::Entities;
use crate::map::{Map, SIDES};
use crate::math::Bound;
use crate::{KindId, Result, ScentId, StateId, Workers, World, bail, limits};
use reach::{Reach, Windows};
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
    reach: Reach,
    terrain: Terrain,
    /// In the order of their cells, and within a cell from weakest to strongest.
    emitters: Vec<Emitter>,
    /// The pins that a distance field was last computed for, unless the map has changed since.
    computed_for: Option<Vec<CellValue>>,
    /// The kinds and states that emit a distance field, and the sum of their revisions when it was last gathered.
    sources: Vec<(KindId, StateId, Amount)>,
    gathered_at: Option<u64>,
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
    windows: Windows,
    flood: distance::Buffers,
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
            for (state, members) in def.states.iter().zip(&table.members).filter(|(_, members)| members.count() > 0) {
                let spots = |amounts: &[_]| {
                    let amount = amounts.iter().find(|(id, _)| *id == scent).map(|(_, amount)| *amount);
                    amount.into_iter().flat_map(|amount| members.rows().map(move |row| (row, amount))).filter_map(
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

    /// Changes whenever an entity that emits it may have. `None` if one's strength is a built-in field, which has none.
    #[inline]
    fn sources_revision(&self, entities: &Entities) -> Option<u64> {
        let revision = |(kind, state, amount): &(KindId, StateId, Amount)| {
            let table = &entities.tables[*kind];
            let strengths = match amount {
                Amount::Fixed(_) => 0,
                Amount::Field(_) => table.field_writes,
                Amount::Builtin(_) => return None,
            };
            Some(table.revision + table.members[*state].revision() + strengths)
        };
        self.sources.iter().map(revision).sum()
    }

    /// Catches up with the map and the emitters.
    fn prepare(&mut self, scent: ScentId, defs: &Defs, entities: &Entities, map: &Map, spots: &mut PinsAndMasks) {
        if self.terrain.refresh(scent, defs, map, &mut self.values) {
            self.computed_for = None;
        }
        self.gather(scent, defs, entities, map, spots);
    }

    fn evaporate(&mut self, decay: f32, pins: &[CellValue], map: &Map, windows: &mut Windows, workers: &Workers) {
        let windows = self.reach.windows(map, 0, windows);
        dispatch!(workers.simd, _ => {
            for run in windows.iter().flat_map(|window| window.runs(map.cols())) {
                self.values[run].iter_mut().for_each(|value| *value -= value.clamp(-decay, decay));
            }
        });
        self.reach.survey(windows, &self.values, pins.iter().map(|pin| pin.cell));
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

    /// Takes every scent one tick on. The distance fields must be up to date.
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
        let Buffers { spots, bands, windows, .. } = buffers;
        for (index, (field, def)) in self.fields.iter_mut().zip(&defs.scents).enumerate() {
            match def.model {
                ScentModel::Diffuse(model) if !def.dormant => {
                    field.prepare(ScentId::new(index), defs, entities, map, spots);
                    field.diffuse(model, spots, map, (bands, windows), workers);
                }
                ScentModel::Trail { decay } if !def.dormant => {
                    field.prepare(ScentId::new(index), defs, entities, map, spots);
                    field.evaporate(decay, &spots.pins, map, windows, workers);
                }
                _ => {}
            }
            field.terrain.edits_seen = 0;
        }
        map.clear_edits();
    }

    /// What a copy takes on the heap.
    pub(crate) fn bytes(&self) -> usize {
        let bytes = |field: &Field| {
            let pins = field.computed_for.as_deref().unwrap_or_default();
            size_of_val(field.values())
                + field.reach.bytes()
                + field.terrain.bytes()
                + size_of_val(&*field.emitters)
                + size_of_val(pins)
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
            field.reach.mark_all();
        }
    }

    /// Adds the fields that new definitions need. What they mean for each cell is worked out afresh.
    pub(crate) fn redefine(&mut self, count: usize, map: &mut Map) {
        self.fields.resize_with(count, || blank(map));
        self.fields.iter_mut().for_each(|field| field.terrain.revision = None);
        map.mark_all_edited();
    }
}

impl World {
    /// Brings a scent up to date for reading, if it is a distance field.
    #[inline(always)]
    pub fn refresh_scent(&mut self, scent: ScentId) {
        if let ScentModel::Distance { diagonal } = self.defs.scents[scent].model {
            self.refresh_distance(scent, diagonal);
        }
    }

    pub(crate) fn refresh_scents(&mut self) {
        (0..self.defs.scents.len()).for_each(|scent| self.refresh_scent(ScentId::new(scent)));
    }

    fn refresh_distance(&mut self, scent: ScentId, diagonal: bool) {
        if self.defs.scents[scent].dormant || self.map.cell_count() == 0 {
            return;
        }
        let field = &mut self.scents.fields[scent];
        if field.terrain.revision.is_none() {
            field.sources = sources(&self.defs, scent);
        }
        let revision = field.sources_revision(&self.entities);
        if revision.is_none() || (field.gathered_at, field.terrain.revision) != (revision, Some(self.map.revision())) {
            let Buffers { spots, flood, .. } = &mut self.scratch.scent;
            field.prepare(scent, &self.defs, &self.entities, &self.map, spots);
            field.measure(diagonal, &spots.pins, &self.map, flood);
            field.gathered_at = revision;
        }
    }

    /// The scent in the cell under a point.
    pub fn smell_at(&mut self, scent: ScentId, point: DVec2) -> f32 {
        self.refresh_scent(scent);
        self.scents.field(scent).smell(&self.map, point, false)
    }

    /// The uphill direction at a point, or zero.
    pub fn gradient(&mut self, scent: ScentId, point: DVec2) -> DVec2 {
        self.refresh_scent(scent);
        Gradient::new(self.scents.field(scent), &self.map, Slope::Up, false).direction(point)
    }
}

fn sources(defs: &Defs, scent: ScentId) -> Vec<(KindId, StateId, Amount)> {
    let mut sources = Vec::new();
    for (kind, def) in defs.kinds.iter().enumerate() {
        for (state, def) in def.states.iter().enumerate() {
            let amounts = def.emits.iter().filter(|(id, _)| *id == scent);
            sources.extend(amounts.map(|(_, amount)| (KindId::new(kind), StateId::new(state), *amount)));
        }
    }
    sources
}

fn blank(map: &Map) -> Field {
    Field {
        values: vec![0.0; map.cell_count()],
        reach: Reach::none(map),
        terrain: Terrain::unknown(map),
        ..Field::default()
    }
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

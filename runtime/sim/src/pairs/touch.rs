//! What detection finds: two parties that touched in this tick.

use glam::DVec2;

use super::Contact;
use crate::entities::{Entities, Row};
use crate::geometry::Impact;
use crate::map::TileAt;

#[derive(Clone, Copy, Debug)]
pub(super) enum Other {
    Entity(Row),
    /// A tile that was overlapped.
    Cell(TileAt),
    /// A tile that stopped the entity.
    Wall(TileAt),
}

pub(super) struct Touch {
    pub first: Row,
    pub second: Other,
    pub impact: Impact,
    pub serials: [u64; 2],
    point: DVec2,
    /// Where the parties came to rest, to tell whether a handler has teleported one since.
    positions: [DVec2; 2],
    velocities: [DVec2; 2],
    /// Whether they still touch at the end of the tick.
    pub lasting: bool,
    /// Its index in the order of detection, which breaks ties, as between two tiles met at once.
    sequence: u32,
}

impl Touch {
    /// Of two entities, it puts the older first.
    pub fn new(entities: &Entities, first: Row, second: Other, impact: Impact, point: DVec2, lasting: bool) -> Self {
        match second {
            Other::Entity(row) if entities.serial(first) > entities.serial(row) => {
                let impact = Impact { normal: DVec2::ZERO - impact.normal, ..impact };
                Self::in_order(entities, row, Other::Entity(first), impact, point, lasting)
            }
            _ => Self::in_order(entities, first, second, impact, point, lasting),
        }
    }

    #[inline]
    pub fn in_order(
        entities: &Entities,
        first: Row,
        second: Other,
        impact: Impact,
        point: DVec2,
        lasting: bool,
    ) -> Self {
        let (rows, serials) = match second {
            Other::Entity(row) => ([first, row], [first, row].map(|row| entities.serial(row))),
            Other::Cell(_) | Other::Wall(_) => ([first; 2], [entities.serial(first), u64::MAX]),
        };
        let positions = rows.map(|row| entities.tables[row.kind].position(row.index()));
        let velocities = rows.map(|row| entities.tables[row.kind].velocity_before_stop(row.index()));
        Self { first, second, impact, serials, point, positions, velocities, lasting, sequence: 0 }
    }

    /// Earliest first, then by age.
    pub fn sort(touches: &mut [Self]) {
        // A stable sort would allocate. Times are never negative, so their bits sort as their values do.
        touches.iter_mut().zip(0..).for_each(|(touch, sequence)| touch.sequence = sequence);
        touches.sort_unstable_by_key(|touch| (touch.impact.time.abs().to_bits(), touch.serials, touch.sequence));
    }

    #[inline]
    pub fn rows(&self) -> impl Iterator<Item = Row> + use<> {
        [self.first].into_iter().chain(if let Other::Entity(row) = self.second { Some(row) } else { None })
    }

    /// Whether a handler has despawned or moved a party since.
    #[inline]
    pub fn is_disturbed(&self, entities: &Entities) -> bool {
        self.rows().zip(self.positions).any(|(row, position)| {
            let table = &entities.tables[row.kind];
            !table.alive[row.index()] || table.positions[row.index()] != position
        })
    }

    /// How it looks to the first party or, if `swapped`, to the second.
    #[inline]
    pub fn contact(&self, swapped: bool) -> Contact {
        let Impact { time, normal } = self.impact;
        let normal = if swapped { DVec2::ZERO - normal } else { normal };
        Contact { point: self.point, normal, velocity: self.velocities[usize::from(swapped)], time }
    }
}

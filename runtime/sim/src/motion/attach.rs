//! Entities that are carried by a parent, at an offset.

use std::hash::{Hash, Hasher};

use glam::DVec2;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::entities::{Entities, Row};
use crate::math::canonical_bits;
use crate::{EntityId, KindId, Result, World, bail, limits};

type Ordered<T> = IndexMap<EntityId, T, FxBuildHasher>;

/// A forest: no entity is its own ancestor.
#[derive(Clone, Default)]
pub(crate) struct Attachments {
    parents: FxHashMap<EntityId, EntityId>,
    /// Each parent's children, with their offsets.
    children: Ordered<Ordered<DVec2>>,
}

/// One child, as [`Attachments::list`] gives it.
#[derive(Clone, Copy)]
pub(super) struct Attached {
    pub child: Row,
    pub parent: Row,
    /// The ancestor that has no parent.
    pub root: Row,
    pub offset: DVec2,
}

impl Attachments {
    /// An estimate of what a copy takes on the heap.
    pub fn bytes(&self) -> usize {
        self.parents.len() * 128 + self.children.len() * 256
    }

    pub fn hash(&self, hasher: &mut impl Hasher) {
        for (parent, children) in &self.children {
            children
                .iter()
                .for_each(|(child, offset)| (parent, child, offset.to_array().map(canonical_bits)).hash(hasher));
        }
    }

    pub fn is_attached(&self, id: EntityId) -> bool {
        self.parents.contains_key(&id)
    }

    fn detach(&mut self, child: EntityId) {
        let Some(parent) = self.parents.remove(&child) else { return };
        let siblings = &mut self.children[&parent];
        siblings.swap_remove(&child);
        if siblings.is_empty() {
            self.children.swap_remove(&parent);
        }
    }

    /// Forgets an entity that has despawned, and adds its children to `orphans`, the first last.
    #[inline]
    pub fn release(&mut self, id: EntityId, orphans: &mut Vec<EntityId>) {
        if !self.parents.is_empty() {
            self.detach(id);
            for child in self.children.swap_remove(&id).unwrap_or_default().into_keys().rev() {
                self.parents.remove(&child);
                orphans.push(child);
            }
        }
    }

    /// Lists the living descendants of each of `roots`, every one after its parent.
    fn list(&self, entities: &Entities, roots: impl Iterator<Item = EntityId>, list: &mut Vec<Attached>) {
        let add_children = |list: &mut Vec<Attached>, parent: Row, root: Row| {
            for (child, offset) in self.children.get(&entities.id(parent)).into_iter().flatten() {
                list.extend(entities.find_alive(*child).map(|child| Attached { child, parent, root, offset: *offset }));
            }
        };
        list.clear();
        roots.filter_map(|root| entities.find_alive(root)).for_each(|root| add_children(list, root, root));
        let mut done = 0;
        while let Some(Attached { child, root, .. }) = list.get(done).copied() {
            add_children(list, child, root);
            done += 1;
        }
    }
}

impl World {
    /// Puts `child` at an offset from `parent`, by default the present one, and keeps it there.
    pub fn attach(&mut self, child: Row, parent: Row, offset: Option<DVec2>) -> Result<()> {
        let offset = offset.unwrap_or_else(|| self.map.offset(self.position(parent), self.position(child)));
        let [id, parent_id] = [child, parent].map(|row| self.entities.id(row));
        let Attachments { parents, children } = &self.attachments;
        if child.kind == KindId::GAME {
            bail!("the game can't be attached, as it would despawn with its parent");
        }
        if self.entities.find_alive(parent_id).is_none() {
            bail!("can't attach to {}, which has despawned", self.name_of(parent));
        }
        let mut line = std::iter::successors(Some(parent_id), |id| parents.get(id).copied());
        if id == parent_id || children.contains_key(&id) && line.any(|ancestor| ancestor == id) {
            bail!("{} can't be attached to itself, or to what is attached to it", self.name_of(child));
        }
        if self.entities.find_alive(id).is_none() {
            return Ok(());
        }
        if parents.get(&id) != Some(&parent_id) {
            self.attachments.detach(id);
            self.attachments.parents.insert(id, parent_id);
        }
        self.attachments.children.entry(parent_id).or_default().insert(id, offset);
        self.place(Attached { child, parent, root: parent, offset });
        let mut descendants = Vec::new();
        self.attachments.list(&self.entities, [id].into_iter(), &mut descendants);
        descendants.into_iter().for_each(|attached| self.place(attached));
        Ok(())
    }

    pub fn detach(&mut self, child: EntityId) {
        self.attachments.detach(child);
    }

    /// An entity's parent, and its offset from that.
    pub fn attachment(&self, child: EntityId) -> Option<(EntityId, DVec2)> {
        let parent = *self.attachments.parents.get(&child)?;
        Some((parent, self.attachments.children[&parent][&child]))
    }

    /// Moves every child to its parent, with nothing touched on the way, and lists them in the mover.
    pub(crate) fn place_attached(&mut self) {
        if self.attachments.children.is_empty() {
            return self.scratch.mover.attached.clear();
        }
        let mut list = std::mem::take(&mut self.scratch.mover.attached);
        let Attachments { parents, children } = &self.attachments;
        let roots = children.keys().copied().filter(|id| !parents.contains_key(id));
        self.attachments.list(&self.entities, roots, &mut list);
        list.iter().for_each(|attached| self.place(*attached));
        self.scratch.mover.attached = list;
    }

    fn place(&mut self, Attached { child, parent, offset, .. }: Attached) {
        let limit = DVec2::splat(limits::MAGNITUDE);
        let position = self.map.wrap((self.position(parent) + offset).clamp(-limit, limit));
        if position != self.position(child) {
            self.table_mut(child).place(child.index(), position);
        }
    }

    /// Gives each child the path that its parent took in this tick, and its velocity.
    pub(super) fn carry_attached(&mut self) {
        let list = std::mem::take(&mut self.scratch.mover.attached);
        let mut turns = std::mem::take(&mut self.scratch.mover.trajectory.turns);
        for attached @ &Attached { child, parent, .. } in &list {
            self.place(*attached);
            let (table, index) = (self.table(parent), parent.index());
            let (path, velocities) = (table.path(index), [table.velocity_before_stop(index), table.velocities[index]]);
            let (start, shift) = (path.start, self.position(child) - path.end);
            turns.extend_from_slice(path.turns);
            let table = self.table_mut(child);
            table.velocities[child.index()] = velocities[1];
            table.moving |= velocities[1] != DVec2::ZERO;
            table.record_path(child.index(), start, shift, velocities[0], &turns);
            table.revision += 1;
            turns.clear();
        }
        (self.scratch.mover.attached, self.scratch.mover.trajectory.turns) = (list, turns);
    }
}

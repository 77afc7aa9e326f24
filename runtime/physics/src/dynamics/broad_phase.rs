//! Finds the pairs whose fat boxes have come to overlap, and decides which to keep when the contact pool is full.

use super::contacts::Pair;
use super::store::{Account, Bits};
use super::{Body, Shape, Terrain, World};
use crate::{Aabb, Tree};

pub(super) struct BroadPhase {
    /// The shapes of static and kinematic bodies, which every fast body is swept against.
    pub obstacles: Tree,
    pub dynamic: Tree,
    /// The shapes in that tree that are walls, and so stop fast bodies too.
    pub dynamic_walls: Bits,
    /// The shapes that look for pairs in the next step. This is state.
    pub moved: Bits,
    /// Those that have yet to look in this step.
    searching: Bits,
}

impl BroadPhase {
    pub fn new(shapes: &mut Account) -> Self {
        shapes.bytes += 2 * Tree::bytes_for(shapes.capacity);
        let capacity = if shapes.estimating { 0 } else { shapes.capacity };
        let (obstacles, dynamic) = (Tree::new(capacity), Tree::new(capacity));
        Self {
            obstacles,
            dynamic,
            dynamic_walls: Bits::new(shapes),
            moved: Bits::new(shapes),
            searching: Bits::new(shapes),
        }
    }

    pub fn tree(&mut self, body: &Body) -> &mut Tree {
        if body.is_dynamic() { &mut self.dynamic } else { &mut self.obstacles }
    }

    pub fn insert(&mut self, shape: u32, bounds: Aabb, body: &Body) {
        self.tree(body).insert(shape, bounds);
        self.moved.insert(shape);
    }

    /// After a shape has come, or its surface or its body's kind has changed.
    pub fn note_wall(&mut self, index: u32, shape: &Shape, body: &Body) {
        if shape.surface.wall && body.is_dynamic() {
            self.dynamic_walls.insert(index);
        } else {
            self.dynamic_walls.remove(index);
        }
    }

    pub fn update(&mut self, shape: u32, bounds: Aabb, body: &Body) {
        self.tree(body).update(shape, bounds);
        self.moved.insert(shape);
    }

    pub fn remove(&mut self, shape: u32, body: &Body) {
        self.tree(body).remove(shape);
        self.dynamic_walls.remove(shape);
        self.moved.remove(shape);
    }

    pub fn clear(&mut self) {
        self.obstacles.clear();
        self.dynamic.clear();
        self.dynamic_walls.clear();
        self.moved.clear();
    }
}

/// How much is lost if a pair has no contact.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Need {
    /// Nothing yet, since the shapes are apart.
    Apart,
    /// Two bodies sink into each other.
    Bodies,
    /// A body falls out of the level.
    Ground,
}

/// How far a step has searched the pool for contacts to give up, for each need that may be given up. No contact is
/// looked at twice for one need, so a full pool costs at most two walks over it.
type Evictions = [u32; 2];

impl World {
    pub(super) fn find_pairs(&mut self, terrain: &dyn Terrain) {
        let phase = &mut self.broad_phase;
        phase.obstacles.rebuild();
        phase.dynamic.rebuild();
        std::mem::swap(&mut phase.moved, &mut phase.searching);
        let (mut cursor, mut evictions) = (0, [0; 2]);
        while let Some(shape) = self.broad_phase.searching.next(&mut cursor) {
            self.broad_phase.searching.remove(shape);
            let bounds = self.shapes[shape].fat_bounds;
            if self.meets_terrain(&self.shapes[shape]) {
                terrain.edges(bounds, &mut |edge| {
                    let pair = Pair::Terrain(&edge, shape);
                    if edge.bounds().overlaps(bounds)
                        && edge.is_in_range()
                        && self.find_contact(pair).is_none()
                    {
                        self.admit(pair, shape, &mut evictions);
                    }
                });
            }
            self.gather_new_partners(shape);
            for at in 0..self.scratch.len() {
                self.admit(self.ordered(shape, self.scratch[at]), shape, &mut evictions);
            }
        }
    }

    /// Into the scratch list, by slot, since the order of a tree is not state.
    fn gather_new_partners(&mut self, index: u32) {
        let mut found = std::mem::take(&mut self.scratch);
        found.clear();
        let (phase, shape) = (&self.broad_phase, &self.shapes[index]);
        for tree in [&phase.obstacles, &phase.dynamic] {
            tree.query(shape.fat_bounds, |other| {
                // One that has yet to search will find this pair itself.
                if other != index
                    && !phase.searching.contains(other)
                    && self.find_contact(Pair::Shapes(index, other)).is_none()
                    && self.may_meet(shape, &self.shapes[other])
                {
                    found.push(other);
                }
            });
        }
        found.sort_unstable();
        self.scratch = found;
    }

    /// Two shapes, as A and B.
    #[inline]
    pub(super) fn ordered(&self, first: u32, second: u32) -> Pair<'static> {
        let rank = |shape: u32| {
            let body = self.shapes[shape].body;
            (!self.bodies[body].is_static(), body)
        };
        if rank(first) < rank(second) { Pair::Shapes(first, second) } else { Pair::Shapes(second, first) }
    }

    pub(super) fn meets_terrain(&self, shape: &Shape) -> bool {
        self.bodies[shape.body].is_dynamic() && !shape.surface.sensor && !shape.surface.ignores_walls
    }

    pub(super) fn may_meet(&self, a: &Shape, b: &Shape) -> bool {
        if a.body == b.body || a.surface.ignores(&b.surface) || b.surface.ignores(&a.surface) {
            return false;
        }
        let (body_a, body_b) = (&self.bodies[a.body], &self.bodies[b.body]);
        let kinds_meet = match (a.surface.sensor, b.surface.sensor) {
            (false, false) => body_a.is_dynamic() || body_b.is_dynamic(),
            (true, true) => false,
            _ => !(body_a.is_static() && body_b.is_static()),
        };
        kinds_meet && !self.are_joined_apart(a.body, b.body)
    }

    /// Whether a contact would still be made as it was.
    pub(super) fn is_wanted(&self, contact: u32) -> bool {
        let pair = self.pair_of(contact);
        self.contacts[contact].sensor == self.has_sensor(pair)
            && match pair {
                Pair::Shapes(a, b) => self.may_meet(&self.shapes[a], &self.shapes[b]),
                Pair::Terrain(_, b) => self.meets_terrain(&self.shapes[b]),
            }
    }

    /// Makes a pair's contact, if need be in place of one that matters less. A pair that is left without one is
    /// tried again in the next step.
    fn admit(&mut self, pair: Pair, searcher: u32, evictions: &mut Evictions) {
        if self.contacts.is_full() {
            self.contacts.gauge.refuse();
            let Some(evicted) = self.find_lesser(self.need(pair, None), evictions) else {
                self.broad_phase.moved.insert(searcher);
                return;
            };
            self.broad_phase.moved.insert(self.contacts[evicted].shapes[1]);
            self.destroy_contact(evicted);
        }
        self.create_contact(pair);
    }

    fn find_lesser(&self, than: Need, evictions: &mut Evictions) -> Option<u32> {
        for (lesser, cursor) in [Need::Apart, Need::Bodies].into_iter().zip(evictions) {
            while lesser < than
                && let Some(index) = self.contacts.next(cursor)
            {
                let contact = &self.contacts[index];
                if self.need(self.pair_of(index), (!contact.stale).then_some(contact.count > 0)) <= lesser {
                    return Some(index);
                }
            }
        }
        None
    }

    fn need(&self, pair: Pair, has_points: Option<bool>) -> Need {
        if self.has_sensor(pair) || !has_points.unwrap_or_else(|| self.manifold(pair).count > 0) {
            Need::Apart
        } else if self.bodies_of(pair).iter().all(|&body| self.body_at(body).is_dynamic()) {
            Need::Bodies
        } else {
            Need::Ground
        }
    }

    pub(super) fn look_for_pairs_of(&mut self, body: u32) {
        for shape in self.body_shapes.iter(body) {
            self.broad_phase.moved.insert(shape);
        }
    }

    /// Visits, once each and by slot, the dynamic bodies with a fat box that overlaps `bounds`.
    pub(super) fn for_dynamic_bodies_in(&mut self, bounds: Aabb, mut visit: impl FnMut(&mut Self, u32)) {
        let mut found = std::mem::take(&mut self.scratch);
        found.clear();
        self.broad_phase.dynamic.query(bounds, |shape| found.push(self.shapes[shape].body));
        found.sort_unstable();
        found.chunk_by(|a, b| a == b).for_each(|same| visit(self, same[0]));
        self.scratch = found;
    }
}

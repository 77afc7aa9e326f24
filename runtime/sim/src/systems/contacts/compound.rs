//! Contacts in which at least one collider is not upright. A pair has one contact, however many of its pieces touch.

use std::ops::ControlFlow;

use glam::Vec2;
use tickloft_physics::{Rotation, Tolerance};
use tickloft_shared::ids::CollisionLayers;

use super::ledger::Ledger;
use super::upright;
use crate::collision::{self, Compound, Grid, Motion, Outline, Swept};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::Rect;
use crate::scene::entities::Table;
use crate::scene::level::LoadedPrefab;
use crate::scene::{ColliderProxy, CompoundIndex, CompoundProxy, Role};

/// A contact ends at this many times the distance at which it began, so that it does not flicker as things settle.
const HYSTERESIS: f32 = 2.0;

/// The farthest apart that two colliders within `bounds` can be and still touch.
pub(super) fn widest_margin(bounds: Rect, tolerance: Tolerance) -> f32 {
    HYSTERESIS * (tolerance.speculative + 2.0 * collision::skin(bounds))
}

/// One of the two colliders of a pair.
#[derive(Clone, Copy)]
struct Party<'w> {
    entity: Entity,
    swept: Swept<'w>,
    /// All that it covered in this step.
    bounds: Rect,
    /// Its outline, if it is upright.
    upright: Option<Outline>,
    layers: CollisionLayers,
    mask: CollisionLayers,
    role: Role,
}

impl<'w> Party<'w> {
    fn of_compound(proxy: &CompoundProxy, tables: &[Table<'w>]) -> Self {
        let CompoundProxy { entity, handle, motion, bounds, layers, mask, role } = *proxy;
        let swept = Swept { compound: tables[entity.pool()].prefab.compound(handle), motion };
        Self { entity, swept, bounds, upright: None, layers, mask, role }
    }

    fn of_upright(proxy: &ColliderProxy, tables: &[Table]) -> Self {
        let ColliderProxy { entity, outline, moved, layers, mask, solid, blocked } = *proxy;
        let role = Role { solid, body: false, mover: blocked && tables[entity.pool()].prefab.has_velocity() };
        let swept = Swept { compound: Compound::of(outline), motion: Motion::straight(moved) };
        Self {
            entity,
            swept,
            bounds: outline.bounds().swept(-moved),
            upright: Some(outline),
            layers,
            mask,
            role,
        }
    }

    fn stops(&self, other: &Self) -> bool {
        other.role.mover && (self.role.solid || self.role.body)
    }

    /// Where a mover meets a wall, an upright circle counts as the square that holds it, whichever of the two it is.
    fn against(&self, other: &Self) -> Swept<'w> {
        let Some(outline) = self.upright.filter(|_| self.stops(other) || other.stops(self)) else {
            return self.swept;
        };
        let square = Compound::rectangle(outline.center, outline.half + outline.radius, Rotation::IDENTITY);
        Swept { compound: square, ..self.swept }
    }

    /// How near the two must come to begin touching.
    fn margin(&self, other: &Self, tolerance: Tolerance) -> f32 {
        let skin = collision::skin(self.bounds);
        let is_hit_by_bodies = |party: &Self| party.role.body || party.role.solid || party.role.mover;
        if self.role.body && is_hit_by_bodies(other) || other.role.body && is_hit_by_bodies(self) {
            // The solver lets two shapes push each other only if they begin a step within this. So even a bounce that is
            // over within one step is a touch, and so is resting on the small gap that the solver leaves.
            tolerance.speculative + skin
        } else if self.stops(other) || other.stops(self) {
            2.0 * skin
        } else {
            // Edges that lie on each other touch, however they round.
            skin / 8.0
        }
    }

    /// Adds its contact with a target, if they have one.
    fn meet(&self, target: &Self, tolerance: Tolerance, ledger: &mut Ledger) -> ControlFlow<()> {
        let (own, theirs, margin) =
            (self.against(target), target.against(self), self.margin(target, tolerance));
        let known = ledger.known(self.entity, target.entity);
        let share = match known {
            Some(_) => own.compound.touches(&theirs.compound, HYSTERESIS * margin).then_some(0.0),
            None => own.meeting(&theirs, margin),
        };
        let Some(share) = share else { return ControlFlow::Continue(()) };
        ledger.add([self.entity, target.entity], known, target.mask.meets(self.layers), share)
    }
}

/// What a table's seekers look through.
pub(super) struct Search<'a, 'w, F> {
    pub tables: &'a [Table<'w>],
    pub grid: &'a Grid<ColliderProxy>,
    pub compounds: &'a CompoundIndex,
    pub candidates: &'a mut Vec<Entity>,
    pub tolerance: Tolerance,
    /// The world's time.
    pub now: u32,
    pub wanted: F,
}

impl<F: Fn(&LoadedPrefab, Entity) -> bool + Copy> Search<'_, '_, F> {
    /// Adds all the contacts of one seeker, upright or not.
    pub fn seek_from(&mut self, at: EntityRow, ledger: &mut Ledger) -> ControlFlow<()> {
        let Self { tables, compounds, tolerance, wanted, .. } = *self;
        let (table, first) = (&tables[at.pool], ledger.contacts.len());
        let resting = compounds.resting_seeker(table.prefab, at.row);
        let seeker = match resting.copied().or_else(|| CompoundProxy::of(tables, at, self.now)) {
            Some(proxy) => Party::of_compound(&proxy, tables),
            None if let Some(collider) = table.fields(&table.prefab.collider, at.row) => {
                Party::of_upright(&ColliderProxy::of(table, &collider, at.row), tables)
            }
            None => return ControlFlow::Continue(()),
        };
        let area = seeker.bounds.grown(Vec2::splat(widest_margin(seeker.bounds, tolerance)));
        let is_sought = |target: Entity, layers: CollisionLayers| {
            seeker.mask.meets(layers) && target != seeker.entity && wanted(table.prefab, target)
        };
        match seeker.upright {
            Some(_) => upright::seek_from(table, at.row, self.grid, ledger, wanted)?,
            None => self.grid.search(area, |_, target| match is_sought(target.entity, target.layers) {
                true => seeker.meet(&Party::of_upright(target, tables), tolerance, ledger),
                false => ControlFlow::Continue(()),
            })?,
        }

        let row_of = |entity: Entity| {
            Some(EntityRow {
                pool: entity.pool(),
                row: tables[entity.pool()].liveness.slots.row(entity.key())?,
            })
        };
        let candidates = &mut *self.candidates;
        candidates.clear();
        let mut consider = |target: &CompoundProxy| {
            if is_sought(target.entity, target.layers) {
                candidates.push(target.entity);
            }
        };
        if resting.is_some() {
            // Two that both lie as they did touch if they did then, so the others that rest need no search.
            compounds.each_moving(area, &mut consider);
            let touched = ledger.earlier[ledger.known_of(seeker.entity)].iter();
            touched.filter_map(|(contact, _)| compounds.resting(row_of(contact.target)?)).for_each(consider);
        } else if compounds.may_hold(seeker.mask) {
            compounds.each(area, consider);
        }
        // The order decides which contacts a full budget refuses.
        candidates.sort_unstable();
        for at in candidates.iter().filter_map(|&target| row_of(target)) {
            if let Some(target) = resting.and_then(|_| compounds.resting(at)) {
                let known = ledger.known(seeker.entity, target.entity);
                ledger.add([seeker.entity, target.entity], known, target.mask.meets(seeker.layers), 0.0)?;
            } else if let Some(target) = compounds.get(at) {
                seeker.meet(&Party::of_compound(target, tables), tolerance, ledger)?;
            }
        }
        ledger.sort_from(first);
        ControlFlow::Continue(())
    }
}

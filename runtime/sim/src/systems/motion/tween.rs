//! Tweens: smooth changes of position, rotation, scale and tint.

use glam::Vec2;
use tickloft_shared::game::{Change, Ease, Repeat};

use crate::core::entity::Entity;
use crate::core::math::{Angle, ease, snap};
use crate::scene::World;
use crate::scene::entities::Table;
use crate::scene::state::ActiveTween;

impl ActiveTween {
    pub fn new(entity: Entity, change: Change, start: u32, ticks: u32, ease: Ease, repeat: Repeat) -> Self {
        Self { entity, change, from: None, start, ticks, ease, repeat, applied: 0.0 }
    }

    /// Whether both set the same thing outright, so that only the later should run.
    fn conflicts_with(&self, other: &Self) -> bool {
        use Change::{Field, Scale, Tint};
        self.entity == other.entity
            && match (self.change, other.change) {
                (Scale { .. }, Scale { .. }) | (Tint { .. }, Tint { .. }) => true,
                (Field { field, .. }, Field { field: other, .. }) => field == other,
                _ => false,
            }
    }

    /// Whether it moves or turns its entity.
    pub fn moves(&self) -> bool {
        matches!(self.change, Change::Move { .. } | Change::Turn { .. })
    }

    /// How far it has come after `elapsed` steps, which is at least one.
    pub fn share(&self, elapsed: u32) -> f32 {
        let (laps, within) =
            ((elapsed - 1) / self.ticks, ((elapsed - 1) % self.ticks + 1) as f32 / self.ticks as f32);
        let back = self.repeat == Repeat::PingPong && laps % 2 == 1;
        ease(self.ease, if back { 1.0 - within } else { within })
    }

    /// False once it is over.
    fn apply(&mut self, table: &mut Table, row: usize, elapsed: u32) -> bool {
        let share = self.share(elapsed);
        // A looped move or turn goes on from where it ended, so that a loop of 360 degrees spins for ever.
        let restarts = self.repeat == Repeat::Loop && (elapsed - 1).is_multiple_of(self.ticks);
        let before = std::mem::replace(&mut self.applied, share);
        let before = if restarts { 0.0 } else { before };
        match self.change {
            Change::Move { by } => table.shift(row, snap(by * share) - snap(by * before)),
            Change::Turn { by } => table.turn(row, Angle::degrees(by * share) - Angle::degrees(by * before)),
            Change::Scale { to } => {
                let now = table.local_pose(row).scale;
                if let Change::Scale { to: from } = *self.from.get_or_insert(Change::Scale { to: now }) {
                    // An entity that mirrors itself as it walks keeps the way that it faces.
                    let scale = match table.mirrors(row) {
                        true => {
                            from.with_x(from.x.abs()).lerp(to.with_x(to.x.abs()), share)
                                * Vec2::new(now.x.signum(), 1.0)
                        }
                        false => from.lerp(to, share),
                    };
                    table.set_local_scale(row, scale);
                }
            }
            Change::Tint { to } => {
                let Some(sprite) = table.sprite.get_mut(row) else { return false };
                if let Change::Tint { to: from } = *self.from.get_or_insert(Change::Tint { to: sprite.tint })
                {
                    sprite.tint = from.mix(to, share);
                }
            }
            // `fields::tween` has applied it, and noted where it began if the entity has the field.
            Change::Field { .. } if self.from.is_none() => return false,
            Change::Field { .. } => {}
        }
        self.repeat != Repeat::Once || elapsed < self.ticks
    }
}

/// A tween of scale, tint or a field with no delay takes over from any that the entity is running.
pub(crate) fn start(world: &mut World, tween: ActiveTween) {
    let now = world.state.now.time;
    if tween.start == now {
        world.state.tweens.retain(|other| !(other.conflicts_with(&tween) && other.start <= now));
    }
    world.state.tweens.insert(tween);
}

pub(crate) fn advance(world: &mut World) {
    let (tables, now) = (&mut world.tables, world.state.now.time);
    world.state.tweens.retain(|tween| {
        let table = &mut tables[tween.entity.pool()];
        let Some(row) = table.liveness.slots.row(tween.entity.key()) else { return false };
        now <= tween.start || tween.apply(table, row, now - tween.start)
    });
}

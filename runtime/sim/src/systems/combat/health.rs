//! Health, and the damage that contacts do to it.

use tickloft_shared::game::Stat;
use tickloft_shared::schema::units::POINTS;

use crate::core::entity::{Entity, EntityRow};
use crate::core::math::MinMax;
use crate::core::timing::is_due;
use crate::scene::entities::HealthState;
use crate::scene::{EventKind, World};
use crate::systems::{contacts, stats, values};

/// Seconds for which knockback keeps an entity from steering.
pub(crate) const STAGGER: f32 = 0.15;

/// What multiplies the damage that an entity does, and that it hands on to what it spawns.
pub(crate) fn power(world: &World, at: EntityRow) -> f64 {
    let inherited = world.tables[at.pool].power.get(at.row).copied().unwrap_or(1.0);
    (inherited * stats::exact(world, at, Stat::Damage)).at_most(POINTS.max)
}

pub(crate) fn deal_damage(world: &mut World) {
    let (level, now) = (world.level, world.state.now.time);
    contacts::each(
        world,
        |prefab| &prefab.damage,
        |world, contact, seeker, target, damage| {
            let spent = world.tables[seeker.pool]
                .projectile
                .get(seeker.row)
                .is_some_and(|flight| flight.hits_left == 0);
            let dead = |at: EntityRow| {
                world.tables[at.pool].health.get(at.row).is_some_and(|health| health.points <= 0.0)
            };
            let due = world.state.contacts[contact].next_hit;
            if spent || dead(target) || !is_due(due, now) {
                return;
            }
            let landed = hurt(world, target, damage.amount * power(world, seeker), Some(seeker));
            let away = match world.tables[seeker.pool].prefab.projectile.exists() {
                true => world.tables[seeker.pool].velocity[seeker.row],
                false => world.place(target) - world.place(seeker),
            };
            if landed && damage.knockback > 0.0 {
                world.tables[target.pool].push(
                    target.row,
                    away.normalize_or_zero() * damage.knockback,
                    level.ticks(STAGGER),
                );
            }
            // A projectile is used up on whatever it meets. Anything else waits until its target can be hurt.
            let flight = world.tables[seeker.pool].projectile.get_mut(seeker.row);
            if landed || flight.is_some() {
                world.state.contacts[contact].next_hit = if damage.cooldown > 0.0 {
                    level.due_after(damage.cooldown.into(), due, now)
                } else {
                    f64::MAX
                };
            }
            if let Some(flight) = flight {
                flight.hits_left -= 1;
                if flight.hits_left == 0 {
                    world.despawn(seeker);
                }
            }
        },
    );
}

/// False if it has no health to lose, or is invulnerable.
pub(crate) fn hurt(world: &mut World, at: EntityRow, amount: f64, by: Option<EntityRow>) -> bool {
    world.trace_effect(at, by);
    let Some(fields) = world.fields(at, |prefab| &prefab.health) else { return false };
    let (now, amount) = (world.state.now.time, (amount - stats::exact(world, at, Stat::Armor)).at_least(0.0));
    let vitals = &mut world.tables[at.pool].health[at.row];
    if vitals.points <= 0.0 || now < vitals.safe_until {
        return false;
    }
    // Ten hits of 0.1 leave 1e-16 of a point, which is rounding and not health.
    let (points, rounding) = (vitals.points - amount, (fields.max * 1e-12).at_most(1e-3));
    let points = if points < rounding.at_most(amount) { 0.0 } else { points };
    *vitals =
        HealthState { points, safe_until: now + world.level.ticks(fields.invulnerable), hit_at: Some(now) };
    publish(world, at);
    let striker = by.map_or(Entity::NONE, |by| world.entity(by));
    if let Some(by) = by {
        world.notify(by, EventKind::Hit, world.entity(at), amount);
    }
    world.notify(at, EventKind::Hurt, striker, amount);
    if points == 0.0 {
        world.notify(at, EventKind::Death, striker, amount);
        if fields.destroy {
            world.despawn(at);
        }
    }
    true
}

/// Also brings back one that has died and was not destroyed.
pub(crate) fn heal(world: &mut World, at: EntityRow, amount: f64) {
    if let Some(fields) = world.fields(at, |prefab| &prefab.health) {
        let points = &mut world.tables[at.pool].health[at.row].points;
        *points = (*points + amount).at_most(fields.max);
        publish(world, at);
    }
}

pub(crate) fn shield(world: &mut World, at: EntityRow, seconds: f32) {
    if let Some(vitals) = world.tables[at.pool].health.get_mut(at.row) {
        vitals.safe_until = vitals.safe_until.max(world.state.now.time + world.level.ticks(seconds) + 1);
    }
}

/// Copies an entity's health to its value, if it names one.
pub(crate) fn publish(world: &mut World, at: EntityRow) {
    if let Some(value) = world.stored_fields(at, |prefab| &prefab.health).and_then(|health| health.value) {
        values::set(world, value, Some(at), world.tables[at.pool].health[at.row].points);
    }
}

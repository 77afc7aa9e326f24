//! Stats, and timed changes to them.

use tickloft_shared::game::Stat;
use tickloft_shared::schema::units::{FACTOR, POINTS};

use crate::core::entity::EntityRow;
use crate::scene::World;
use crate::scene::entities::Table;
use crate::scene::state::Modifier;

fn bounded(stat: Stat, number: f64) -> f64 {
    number.clamp(0.0, if matches!(stat, Stat::Armor | Stat::Damage) { POINTS.max } else { FACTOR.max })
}

/// A stat that scales a length or a speed.
#[inline]
pub(crate) fn of(world: &World, at: EntityRow, stat: Stat) -> f32 {
    exact(world, at, stat) as f32
}

/// An entity's stat, or its parent's, or else the one that changes nothing.
#[inline]
pub(crate) fn exact(world: &World, at: EntityRow, stat: Stat) -> f64 {
    std::iter::successors(Some(at), |&at| world.parent(at))
        .find_map(|at| {
            world.tables[at.pool].stats.get(at.row).filter(|_| is_enabled(&world.tables[at.pool], at.row))
        })
        .map_or(f64::from(stat != Stat::Armor), |stats| stats.now[stat as usize])
}

/// The `Speed` of its own `Stats`, for the movers that a parent's does not reach: a hero's boots do not spin his shield.
#[inline]
pub(crate) fn own_speed(table: &Table, row: usize) -> f32 {
    let stats = table.stats.get(row).filter(|_| is_enabled(table, row));
    stats.map_or(1.0, |stats| stats.now[Stat::Speed as usize] as f32)
}

#[inline]
fn is_enabled(table: &Table, row: usize) -> bool {
    table.is_enabled(&table.prefab.stats, row)
}

pub(crate) fn modify(world: &mut World, at: EntityRow, stat: Stat, add: f64, multiply: f64, seconds: f32) {
    let (entity, until) = (world.entity(at), world.state.now.time + world.level.ticks(seconds) + 1);
    let Some(stats) = world.tables[at.pool].stats.get_mut(at.row) else { return };
    if seconds > 0.0 {
        world.state.modifiers.insert(Modifier { entity, stat, add, multiply, until });
    } else {
        stats.base[stat as usize] = bounded(stat, (stats.base[stat as usize] + add) * multiply);
    }
}

/// It counts at once, unless a modifier is changing that stat: then from the next [`refresh`]. The entity has `Stats`.
pub(crate) fn set_base(world: &mut World, at: EntityRow, stat: Stat, number: f64) {
    let stats = &mut world.tables[at.pool].stats[at.row];
    if std::mem::replace(&mut stats.base[stat as usize], number) == stats.now[stat as usize] {
        stats.now[stat as usize] = number;
    }
}

/// Works every stat out again from its base, so that a modifier that ends leaves no trace.
pub(crate) fn refresh(world: &mut World) {
    let (tables, now) = (&mut world.tables, world.state.now.time);
    for table in tables.iter_mut() {
        let len = table.len();
        table.stats.iter_mut().take(len).for_each(|stats| stats.now = stats.base);
    }
    for adding in [true, false] {
        world.state.modifiers.retain(|modifier| {
            let table = &mut tables[modifier.entity.pool()];
            let Some(row) = table.liveness.slots.row(modifier.entity.key()).filter(|_| now < modifier.until)
            else {
                return false;
            };
            let number = &mut table.stats[row].now[modifier.stat as usize];
            *number = if adding {
                *number + modifier.add
            } else {
                bounded(modifier.stat, *number * modifier.multiply)
            };
            true
        });
    }
}

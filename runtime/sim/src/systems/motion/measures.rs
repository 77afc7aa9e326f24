//! The numbers that conditions and blends read from how an entity moves.

use glam::Vec2;
use tickloft_shared::game::Measure;

use super::clips::pace;
use crate::core::entity::EntityRow;
use crate::core::math::{Angle, MinMax};
use crate::scene::World;
use crate::systems::values;

/// The entity that moves this one: the topmost of those that carry it, or itself.
fn mover(world: &World, mut at: EntityRow) -> EntityRow {
    while let Some(carrier) = world.tables[at.pool].carrier(at.row).and_then(|it| world.find(it)) {
        at = carrier;
    }
    at
}

pub(crate) fn velocity(world: &World, at: EntityRow) -> Vec2 {
    let at = mover(world, at);
    pace(&world.tables[at.pool], at.row, world.level.rate)
}

pub(crate) fn is_on_floor(world: &World, at: EntityRow) -> bool {
    let at = mover(world, at);
    world.tables[at.pool].grounding.get(at.row).is_some_and(|grounding| grounding.on_floor)
}

pub(crate) fn read(world: &World, at: EntityRow, measure: Measure) -> f64 {
    let table = &world.tables[at.pool];
    f64::from(match measure {
        Measure::Speed => velocity(world, at).length(),
        Measure::SpeedAcross => velocity(world, at).x.abs(),
        Measure::Fall => velocity(world, at).y,
        Measure::Forward => {
            velocity(world, at).dot(table.rotation[at.row].direction()) * table.scale[at.row].x.signum()
        }
        Measure::Heading => Angle::of(velocity(world, at)).to_degrees(),
        Measure::Turning => {
            let EntityRow { pool, row } = mover(world, at);
            let table = &world.tables[pool];
            let turned =
                || (table.rotation[row] - table.previous_rotation[row]).to_degrees() * world.level.rate;
            table
                .rigid
                .get(row)
                .filter(|body| body.simulated)
                .map_or_else(turned, |body| body.spin.to_degrees())
        }
        Measure::HealthLeft => {
            let health = world.stored_fields(at, |prefab| &prefab.health);
            return health
                .map_or(1.0, |own| table.health[at.row].points / own.max.at_least(f64::MIN_POSITIVE));
        }
        Measure::Value { value } => return values::get(world, value, Some(at)),
    })
}

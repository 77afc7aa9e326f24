//! Following a list of points at a steady speed.

use glam::Vec2;
use tickloft_shared::game::{Path, Repeat};

use crate::core::entity::Entity;
use crate::core::math::{MinMax, snap};
use crate::scene::entities::{PathState, Table};
use crate::scene::level::Polyline;
use crate::scene::{EventKind, World};
use crate::systems::stats;

/// `None` for a path of no length.
fn route<'w>(table: &Table<'w>, row: usize, path: &Path) -> Option<&'w Polyline> {
    Some(table.prefab.route.get(table.variant(row))?.of(path)).filter(|route| route.length() > 0.0)
}

pub(crate) fn follow(world: &mut World) {
    world.each(
        |prefab| &prefab.path,
        |world, at, path| {
            let table = &mut world.tables[at.pool];
            let Some(route) = route(table, at.row, path) else { return };
            let length = route.length();
            let before = table.path[at.row];
            let travelled = before.travelled + path.speed * stats::own_speed(table, at.row) * world.level.dt;
            let travelled = match path.repeat {
                Repeat::Once => travelled.at_most(length),
                Repeat::Loop => travelled % length,
                Repeat::PingPong => travelled % (2.0 * length),
            };
            let applied = snap(route.point(travelled.at_most(2.0 * length - travelled)));
            table.path[at.row] = PathState { travelled, applied };
            table.shift(at.row, applied - before.applied);
            if path.face {
                table.face(at.row, applied - before.applied);
            }
            if path.repeat == Repeat::Once && travelled == length && before.travelled < length {
                world.notify(at, EventKind::PathEnd, Entity::NONE, 0.0);
            }
        },
    );
}

/// The direction in which it follows its path, and how fast. `None` for an entity with no `Path`.
pub(crate) fn heading_and_speed(table: &Table, row: usize) -> Option<(Vec2, f32)> {
    let travelled = table.path.get(row)?.travelled;
    let moving = table.fields(&table.prefab.path, row).and_then(|path| {
        let route = route(table, row, &path)?;
        let heading = match route.length() {
            length if travelled < length => route.direction(travelled),
            length if path.repeat == Repeat::PingPong => -route.direction(2.0 * length - travelled),
            _ => return None,
        };
        Some((heading, path.speed * stats::own_speed(table, row)))
    });
    Some(moving.unwrap_or_default())
}

/// Call it when `repeat` has changed. One that was on its way back then goes forth from where it is.
pub(crate) fn leave_way_back(table: &mut Table, row: usize) {
    let Some(path) = table.stored_fields(&table.prefab.path, row) else { return };
    // The way back is that of an open path.
    let open = Path { repeat: Repeat::PingPong, smooth: path.smooth, ..Path::default() };
    if let Some(route) = route(table, row, &open).filter(|_| path.repeat != Repeat::PingPong) {
        let travelled = &mut table.path[row].travelled;
        *travelled = travelled.at_most(2.0 * route.length() - *travelled).at_least(0.0);
    }
}

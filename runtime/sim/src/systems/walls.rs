//! Indexes the entities that stop movers, and answers rays and casts against them and the solid tiles.

use glam::Vec2;
use tickloft_physics::{Convex, Hit, Transform};
use tickloft_shared::game::{Collider, Shape};
use tickloft_shared::ids::CollisionLayers;

use crate::collision::{Compound, Compounds, Grid, Obstacle, ShapedSolid, Walls};
use crate::core::entity::Entity;
use crate::scene::World;
use crate::scene::entities::Table;

impl Compounds for Vec<Table<'_>> {
    fn compound_of(&self, entity: Entity) -> Option<Compound<'_>> {
        let table = self.get(entity.pool())?;
        let row = table.liveness.slots.row(entity.key())?;
        table.fields(&table.prefab.collider, row).map(|collider| table.compound(&collider, row))
    }
}

/// The walls, which must have been indexed.
pub(crate) fn of<'a>(world: &'a World) -> Walls<'a> {
    let (solids, shaped) = (&world.spatial.solids, &world.spatial.shaped_solids);
    Walls { terrain: &world.state.terrain, solids, shaped, bodies: None, compounds: &world.tables }
}

/// With its bounds, all that decides where a collider's pieces are. It is for telling when a search is out of date.
pub(crate) fn shape_summary(table: &Table, row: usize, collider: &Collider) -> [Vec2; 5] {
    let form = match collider.shape {
        Shape::Circle { .. } => 0.0,
        Shape::Box { .. } => 1.0,
        Shape::Capsule { .. } => 2.0,
        Shape::Polygon { .. } => 3.0,
        Shape::Chain { .. } => 4.0,
    };
    let turn = Vec2::new(table.rotation[row].to_degrees(), collider.angle);
    [table.position[row], table.scale[row], collider.offset, turn, Vec2::new(form, table.variant(row) as f32)]
}

/// Gives whether it has moved in this step.
fn add_shaped(
    grid: &mut Grid<ShapedSolid>,
    table: &Table,
    row: usize,
    collider: &Collider,
    one_way: bool,
) -> bool {
    let compound = table.compound(collider, row);
    let solid = ShapedSolid {
        entity: table.entity(row),
        at: compound.at,
        moved: table.moved(row),
        turned: (table.rotation[row] - table.previous_rotation[row]).to_radians(),
        one_way,
        yields: table.is_simulated(row),
        ignores: table
            .fields(&table.prefab.rigid_body, row)
            .map_or(CollisionLayers::NONE, |body| body.ignores),
    };
    grid.add(solid.swept(compound.bounds()), solid);
    solid.is_moving() && !solid.yields
}

/// Brings the grids of `Solid` entities up to date.
pub(crate) fn index(world: &mut World) {
    if std::mem::replace(&mut world.spatial.solids_fresh, true) {
        return;
    }
    world.spatial.solids.clear();
    world.spatial.shaped_solids.clear();
    world.spatial.solids_move = false;
    world.each(
        |prefab| &prefab.solid,
        |world, at, solid| {
            let (table, spatial) = (&world.tables[at.pool], &mut *world.spatial);
            let Some(collider) = table.fields(&table.prefab.collider, at.row) else { return };
            if table.is_upright(&collider, at.row) {
                let (rect, moved) = (table.outline(&collider, at.row).bounds(), table.moved(at.row));
                let entity = table.entity(at.row);
                let obstacle = Obstacle { one_way: solid.one_way, entity, moved, ..Obstacle::block(rect) };
                spatial.solids.add(rect.swept(-moved), obstacle);
                spatial.solids_move |= moved != Vec2::ZERO;
            } else {
                spatial.solids_move |=
                    add_shaped(&mut spatial.shaped_solids, table, at.row, &collider, solid.one_way);
            }
        },
    );
    world.spatial.solids.build();
    world.spatial.shaped_solids.build();
}

/// The same, and the grid of rigid bodies too where there are characters for them to stop.
pub(crate) fn index_for_movers(world: &mut World) {
    index(world);
    let spatial = &mut *world.spatial;
    let Some(grid) = spatial.bodies.as_mut().filter(|_| !spatial.bodies_fresh) else { return };
    grid.clear();
    for table in world.tables.iter().filter(|table| table.prefab.rigid_body.exists()) {
        for row in (0..table.len())
            .filter(|&row| !table.is_passable(row) && !table.is_enabled(&table.prefab.solid, row))
        {
            // A loose body that passes through walls passes through characters too.
            let collider = table.fields(&table.prefab.collider, row);
            if let Some(collider) = collider.filter(|own| own.blocked || !table.is_simulated(row)) {
                spatial.solids_move |= add_shaped(grid, table, row, &collider, false);
            }
        }
    }
    grid.build();
    spatial.bodies_fresh = true;
}

/// The first solid tile or `Solid` entity on a line, other than `but`: the share of `travel`, the normal, and the entity or none.
pub(crate) fn raycast(
    world: &mut World,
    from: Vec2,
    travel: Vec2,
    but: Entity,
) -> Option<(f32, Vec2, Entity)> {
    index(world);
    of(world).ray(from, travel, but)
}

/// The first of them, other than `but`, that a shape meets as it slides. It may begin `graze` deep in one.
pub(crate) fn shape_cast(
    world: &mut World,
    shape: &Convex,
    from: Transform,
    translation: Vec2,
    graze: f32,
    but: Entity,
) -> Option<(Hit, Entity)> {
    index(world);
    of(world).cast(shape, from, translation, graze, but)
}

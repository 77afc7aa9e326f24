//! Gives a shape its entity's material, and the mask above that.

use std::collections::BTreeSet;

use tickloft_shared::draw::{DrawList, GeometryKind, Program};

use crate::core::entity::EntityRow;
use crate::present::LayerView;
use crate::present::shading::{self, Shaded};
use crate::present::sort::ShapeItem;
use crate::scene::World;
use crate::scene::level::Level;
use crate::scene::shapes::ShapeKind;

/// Adds the programs and the blocks that shapes can need. `ribbons` is the most that trails can have.
pub(super) fn make_room_for_materials(level: &Level, ribbons: usize, list: &mut DrawList) {
    let (mut materials, mut blocks, mut has_trails) = (BTreeSet::new(), 0, false);
    for (prefab, pool) in level.prefabs.iter().zip(&level.materials.pools) {
        if prefab.has_shapes && !pool.possible.is_empty() {
            materials.extend(pool.possible.iter().copied());
            blocks += ShapeKind::attached(prefab).count() * prefab.budget.capacity as usize;
            has_trails |= prefab.trail.exists();
        }
    }
    list.shading
        .blocks
        .reserve_exact(list.shading.blocks.capacity() + blocks + if has_trails { ribbons } else { 0 });
    let program = |material| Program { geometry: GeometryKind::Mesh, lit: false, material: Some(material) };
    list.programs.extend(materials.into_iter().map(program));
}

/// A script's drawing is plain, and so is a trail whose entity is gone.
pub(super) fn shade(
    world: &World,
    item: ShapeItem,
    layer_view: LayerView,
    list: &mut DrawList,
) -> Option<Shaded> {
    let (at, kind) = match item {
        ShapeItem::Component { pool, row, kind } => {
            (EntityRow { pool: pool.into(), row: row as usize }, kind)
        }
        ShapeItem::Trail(index) => {
            (world.find(world.effects.trails.ribbons.items()[index as usize].owner)?, ShapeKind::Trail)
        }
        ShapeItem::Drawing(_) => return None,
    };
    if world.level.materials.pools[at.pool].possible.is_empty() {
        return None;
    }
    let shaded = Shaded::of_entity(world, at, layer_view, &mut list.shading)?;
    // Where a picture repeats, a material's `area` still goes once over the whole shape.
    if matches!(kind, ShapeKind::TiledSprite | ShapeKind::Polygon)
        && let Some(bounds) = kind.local_bounds(world, at)
    {
        let mut space = world.tables[at.pool].blended_pose(at.row, layer_view.blend).to_affine();
        space.translation += layer_view.offset;
        shaded.block_in(&mut list.shading).area = shading::area(space, bounds);
    }
    Some(shaded)
}

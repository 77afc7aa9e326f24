//! Entities' sprites that have a material or a mask. A run of rows that has none never comes here.

use glam::Vec2;
use tickloft_shared::draw::{Instance, ShadingList};

use super::{Shaded, area, masks};
use crate::core::entity::EntityRow;
use crate::core::math::MinMax;
use crate::present::batcher::Batcher;
use crate::present::sort::{Deferred, Sorter};
use crate::present::{LayerView, sprite_effects};
use crate::scene::entities::Table;
use crate::scene::{World, draw_order};
use crate::systems::fields::material;

/// The view to cull a table by, which allows for what its materials draw past their pictures.
#[inline]
pub(in crate::present) fn widened<'a>(
    world: &World,
    table: &Table,
    layer_view: LayerView<'a>,
) -> LayerView<'a> {
    let pool = table.prefab.pool;
    let reach = world.level.materials.pools[pool].reach.unwrap_or_else(|| {
        let reach_of = |row| {
            let at = EntityRow { pool, row };
            let chosen = material::chosen(world, at)?;
            Some(
                world.level.pack.materials[chosen.index()].reach_of(&material::parameters(world, at, chosen)),
            )
        };
        (0..table.len()).filter_map(reach_of).fold(0.0, MinMax::at_least)
    });
    // The corner of a turned quad lies farther out than its sides.
    LayerView { view: layer_view.view.grown(Vec2::splat(reach * std::f32::consts::SQRT_2)), ..layer_view }
}

/// Whether any of these rows needs [`collect`].
#[inline]
pub(in crate::present) fn any_shaded(
    world: &World,
    pool: usize,
    mut rows: impl Iterator<Item = usize>,
) -> bool {
    world.level.materials.pools[pool].is_shaded
        && rows
            .any(|row| is_shaded(world, EntityRow { pool, row }) || is_hidden(world, EntityRow { pool, row }))
}

fn is_shaded(world: &World, at: EntityRow) -> bool {
    material::chosen(world, at).is_some() || masks::owner(world, at).is_some()
}

/// Whether its sprite is only the shape of its mask. Disabling the mask does not make that show.
fn is_hidden(world: &World, at: EntityRow) -> bool {
    world.stored_fields(at, |prefab| &prefab.mask).is_some_and(|mask| !mask.show_sprite)
}

/// Gives the instances of some rows to the sorter, or on an unsorted layer draws them.
#[inline(never)]
pub(in crate::present) fn collect(
    world: &World,
    table: &Table,
    sprites: impl Iterator<Item = (usize, Instance)>,
    layer_view: LayerView,
    mut sorter: Option<&mut Sorter>,
    batcher: &mut Batcher,
) {
    for (row, instance) in sprites {
        let at = EntityRow { pool: table.prefab.pool, row };
        if is_hidden(world, at) {
            continue;
        }
        let out = sorter.as_mut().map_or(&mut batcher.list.instances, |sorter| &mut sorter.instances);
        let first = out.len();
        sprite_effects::split(world, table, row, instance, layer_view.blend, out);
        if let Some(sorter) = &mut sorter {
            sorter.set_key(first, draw_order::sort_key(world, at, layer_view.blend));
            if is_shaded(world, at) {
                sorter.defer(first, Deferred::Shaded(at));
            }
        } else if let Some(shaded) = of_sprite(world, at, layer_view, &mut batcher.list.shading) {
            batcher.shade_from(first, shaded);
        }
    }
}

fn of_sprite(world: &World, at: EntityRow, layer_view: LayerView, list: &mut ShadingList) -> Option<Shaded> {
    let (shaded, table) = (Shaded::of_entity(world, at, layer_view, list)?, &world.tables[at.pool]);
    let is_sliced = || world.level.pack.art.frames[table.sprite[at.row].frame().index()].slices.is_some();
    if table.is_enabled(&table.prefab.nine_slice, at.row)
        && is_sliced()
        && let Some((transform, rect)) = masks::whole_picture(world, at, layer_view)
    {
        // Slices that grew would overlap.
        let block = shaded.block_in(list);
        (block.area, block.reach) = (area(transform, rect), 0.0);
    }
    Some(shaded)
}

/// Draws what the sorter hands back. The pieces of one sprite come one after another, and share a block.
#[derive(Default)]
pub(in crate::present) struct SortedSprites {
    last: Option<(EntityRow, Option<Shaded>)>,
}

impl SortedSprites {
    pub fn draw(
        &mut self,
        world: &World,
        at: EntityRow,
        piece: Instance,
        layer_view: LayerView,
        batcher: &mut Batcher,
    ) {
        self.last.take_if(|(last, _)| *last != at);
        match self
            .last
            .get_or_insert_with(|| (at, of_sprite(world, at, layer_view, &mut batcher.list.shading)))
            .1
        {
            Some(shaded) => batcher.add_shaded(&[piece], shaded),
            None => batcher.list.instances.push(piece),
        }
    }
}

//! The materials of entities that have a `FullScreen`, and the room in a draw list for every screen effect.

use std::collections::BTreeSet;

use tickloft_shared::draw::{DrawList, EffectRoom, MOST_BLURS, MOST_SCREEN_MATERIALS, ScreenMaterial};
use tickloft_shared::game::FullScreen;

use super::LayerView;
use super::screen::fill;
use super::shading::Shaded;
use crate::core::entity::EntityRow;
use crate::scene::World;
use crate::scene::level::Level;
use crate::systems::fields::material;

/// Says what the scene's effects can need. Call it when the list has all of its programs.
pub(super) fn make_room(level: &Level, list: &mut DrawList) {
    let pools =
        level.prefabs.iter().zip(&level.materials.pools).filter(|(prefab, _)| prefab.full_screen.exists());
    let materials = BTreeSet::from_iter(pools.flat_map(|(_, pool)| pool.possible.iter().copied()));
    let used = list.programs.iter().filter_map(|program| program.material);
    let readers = BTreeSet::from_iter(used.filter(|used| level.pack.materials[used.index()].reads_behind));
    let (covers, behind) = (!materials.is_empty(), !readers.is_empty());
    if covers {
        list.shading.blocks.reserve_exact(list.shading.blocks.capacity() + MOST_SCREEN_MATERIALS);
    }
    if level.screen_use.room.chain {
        // Each blur parts a batch, with an empty one between the halves for a while.
        list.screen_batches.reserve_exact(list.screen_batches.capacity() + 2 * MOST_BLURS);
    }
    let uses = &mut list.effects.uses;
    uses.room =
        level.screen_use.room.union(EffectRoom { spare: covers || behind, behind, ..EffectRoom::default() });
    (uses.materials, uses.behind_readers) = (Vec::from_iter(materials), Vec::from_iter(readers));
}

pub(super) fn draw(world: &World, view: LayerView, list: &mut DrawList) {
    // The lowest so far, in order, and a place for the one that is being tried. Of equals, the older is first.
    let mut lowest = [None::<(FullScreen, u32, EntityRow)>; MOST_SCREEN_MATERIALS + 1];
    let rank =
        |own: &Option<(FullScreen, u32, EntityRow)>| own.map_or((f32::MAX, 0), |own| (own.0.order, own.1));
    for table in world.tables.iter().filter(|table| table.prefab.full_screen.exists()) {
        for row in 0..table.len() {
            let at = EntityRow { pool: table.prefab.pool, row };
            let Some(fields) = table.fields(&table.prefab.full_screen, row) else { continue };
            if material::chosen(world, at).is_some() {
                lowest[MOST_SCREEN_MATERIALS] = Some((*fields, table.entity(row).key().serial, at));
                lowest
                    .sort_unstable_by(|a, b| rank(a).0.total_cmp(&rank(b).0).then(rank(a).1.cmp(&rank(b).1)));
            }
        }
    }
    let materials = lowest[..MOST_SCREEN_MATERIALS].iter().flatten().filter_map(|&(fields, _, at)| {
        let Shaded { shading, block } = Shaded::of_entity(world, at, view, &mut list.shading)?;
        Some(ScreenMaterial { shading, block, over_screens: fields.over_screens })
    });
    fill(&mut list.effects.now.materials, materials);
}

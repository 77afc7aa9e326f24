//! Sizes a draw list for all that a scene can shade, and lists the programs that this needs.

use std::collections::BTreeSet;

use tickloft_shared::draw::{DrawList, GeometryKind, Program};
use tickloft_shared::game::{EnginePool, Material};

use super::widgets::{self, WidgetShading};
use crate::present::pictures;
use crate::scene::level::Level;

/// Call it when the list has room for all else. The counts are the most instances of particles, labels and widgets.
pub(in crate::present) fn make_room(
    level: &Level,
    particles: usize,
    labels: usize,
    of_widgets: usize,
    list: &mut DrawList,
) -> WidgetShading {
    let (materials, mut programs) = (&level.materials, BTreeSet::new());
    let (mut instances, mut blocks) = (0, 0);
    let name = |given: &Option<Material>| given.as_ref()?.name;

    let mut has_masked_labels = false;
    for (prefab, pool) in level.prefabs.iter().zip(&materials.pools).filter(|(_, it)| !it.possible.is_empty())
    {
        let capacity = prefab.budget.capacity as usize;
        if prefab.sprite.exists() || prefab.skeleton.exists() {
            programs.extend(pool.possible.iter().map(|&material| (GeometryKind::Sprites, material)));
            instances += capacity * (pictures::most_instances(prefab) + prefab.rig_pieces);
            blocks += capacity * (1 + usize::from(prefab.skeleton.exists()));
        }
        if pool.is_maskable && (prefab.label.exists() || prefab.bar.exists()) {
            // The two can be on different layers.
            blocks += 2 * capacity;
            has_masked_labels = true;
        }
    }
    if has_masked_labels {
        programs.extend(materials.plain.map(|plain| (GeometryKind::Sprites, plain)));
        instances += labels;
    }

    let of_maps = Vec::from_iter(level.scene.tile_maps.iter().filter_map(|map| name(&map.material)));
    programs.extend(of_maps.iter().map(|&material| (GeometryKind::Sprites, material)));
    if list.tiles.cache.bytes() > 0 {
        programs.extend(of_maps.iter().map(|&material| (GeometryKind::Tiles, material)));
    }
    instances += if of_maps.is_empty() { 0 } else { level.scene.budget(EnginePool::Tiles).capacity as usize };
    blocks += of_maps.len();

    let of_effects =
        materials.effects.iter().filter_map(|it| name(&level.pack.art.effects[it.index()].material));
    programs.extend(of_effects.map(|material| (GeometryKind::Sprites, material)));
    instances += if materials.effects.is_empty() { 0 } else { particles };
    blocks += materials.effects.len();

    // With several pages there is room already for each instance to start a batch.
    if level.scene.pages.len() == 1 && instances > 0 {
        list.world_batches.reserve_exact(list.world_batches.capacity() + 2 * blocks);
    }

    let mut shading = WidgetShading::default();
    let all_widgets =
        || level.trees.iter().flat_map(|it| &level.pack.art.ui.screens[it.screen.index()].widgets);
    if all_widgets().any(|(_, widget)| widgets::is_shaded(widget)) {
        let used = all_widgets().flat_map(|(_, it)| [name(&it.material), it.mask.and(materials.plain)]);
        programs.extend(used.flatten().map(|material| (GeometryKind::Sprites, material)));
        // A widget that is dragged is drawn a second time.
        let nodes = 2 * level.trees.iter().map(|tree| tree.nodes.len()).sum::<usize>();
        shading.stretches.reserve_exact(nodes * widgets::MOST_STRETCHES);
        instances += of_widgets;
        blocks += nodes * widgets::MOST_BLOCKS;
    }

    list.shading.sprites.reserve_exact(list.shading.sprites.capacity() + instances);
    list.shading.blocks.reserve_exact(list.shading.blocks.capacity() + blocks);
    list.programs.extend(programs.into_iter().map(|(geometry, it)| Program {
        geometry,
        lit: false,
        material: Some(it),
    }));
    shading
}

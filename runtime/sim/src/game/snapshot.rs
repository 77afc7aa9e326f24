//! Saves and restores a whole scene, for snapshots and for the hash.

use super::stage::Stage;
use crate::core::persist::{Misfit, Persist, Reader, Writer};
use crate::scene::effects::Effects;
use crate::scene::level::Level;
use crate::scene::{SpatialIndex, World};
use crate::script;

// Both name every field of the world, so that the compiler points at one that is added and not saved.
impl Stage {
    pub fn save(&mut self, out: &mut Writer) {
        self.state.swap_language_choice(&self.level);
        self.with_world(|world, parts| {
            let World {
                state,
                tables,
                memory: _,
                level: _,
                spatial: _,
                effects,
                console: _,
                counts: _,
                tracer: _,
            } = &*world;
            state.save(out);
            effects.drawings.save(out);
            effects.sounds.save(out);
            for table in tables {
                table.save(&mut out.section("entities").item(table.prefab.pool));
            }
            script::save_memory(world, &mut out.section("scripts"));
            parts.plugins.save(world, &mut out.section("plugins"));
        });
        self.state.swap_language_choice(&self.level);
    }

    pub fn restore(&mut self, input: &mut Reader) -> Result<(), Misfit> {
        self.with_world(|world, parts| {
            let World { state, tables, memory: _, level, spatial, effects, console, counts: _, tracer: _ } =
                world;
            **effects = Effects::new(level, effects.quality);
            **spatial = SpatialIndex::new(level, &state.terrain);
            console.clear();
            state.load(input)?;
            state.take_language_choice(level);
            effects.drawings.load(input)?;
            effects.sounds.load(level, input)?;
            tables.iter_mut().try_for_each(|table| table.load(input))?;
            script::load_memory(world, input)?;
            parts.plugins.load(world, input)
        })
    }

    /// Sums up what a snapshot's indices point into, budgets apart.
    pub fn shape(&self) -> u64 {
        let mut bytes = Vec::new();
        let (mut out, Level { pack, prefabs, scene, .. }) = (Writer::Snapshot(&mut bytes), &self.level);
        out.put(
            "counts",
            &(&scene.name, pack.art.frames.len(), pack.scenes.len(), pack.settings().layers.len()),
        );
        out.put("scripts", &*pack.scripts);
        out.put("fields", &(&pack.header.fields, &pack.header.wide_tag_sets));
        for map in &scene.tile_maps {
            out.put("tiles", &pack.art.tile_sets[map.tile_set.index()].tiles.len());
        }
        for id in &scene.timelines {
            out.put("timeline", &(id, &pack.art.timelines[id.index()]));
        }
        // A rig's bones, pictures and keys can be changed while it plays.
        for rig in &pack.art.rigs.rigs {
            out.put("rig", &(&rig.skins, rig.clips.len(), rig.layers.len(), rig.constraints.len()));
            rig.clips.iter().for_each(|clip| out.put("clip", &(clip.id, clip.repeat)));
            rig.layers.iter().for_each(|layer| out.put("layer", &layer.id));
            rig.constraints.iter().for_each(|constraint| out.put("constraint", &constraint.bone));
        }
        // A graph's numbers can be tuned while it runs. Its triggers can give a prefab further columns.
        for graph in &pack.art.graphs {
            graph.states.iter().for_each(|state| out.put("state", &(&state.name, state.layer)));
            graph.transitions.iter().for_each(|transition| out.put("trigger", &transition.on));
        }
        pack.art.clips.iter().for_each(|clip| out.put("clip", &clip.frames.len()));
        for (prefab, pool) in prefabs.iter().zip(&scene.pools) {
            out.put("prefab", &(&pack.prefabs[pool.prefab.index()], prefab.variants, prefab.attachable));
            out.put("writes", &pool.writes);
            out.put("named", &prefab.is_named);
            prefab.skeleton.versions().iter().for_each(|skeleton| out.put("rig", &skeleton.rig));
        }
        xxhash_rust::xxh3::xxh3_64(&bytes)
    }
}

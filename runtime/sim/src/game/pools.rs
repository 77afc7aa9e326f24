//! How full each pool is, and what caused its first overflow.

use tickloft_shared::game::EnginePool;
use tickloft_shared::link::Cause;

use super::Game;
use super::stage::Stage;
use crate::core::pool::{Meter, OverflowCause, PoolUse};
use crate::scene::Physics;

impl Game {
    /// Each prefab's pool and then the engine's own, in the same order through a scene.
    pub fn pools(&self) -> impl Iterator<Item = PoolUse<'_>> {
        let stage = &self.stage;
        let with_poses = |(pool, usage)| PoolUse::with_more_bytes(usage, stage.effects.poses.bytes(pool));
        stage
            .store
            .usage(&stage.level.prefabs)
            .enumerate()
            .map(with_poses)
            .chain(REPORTED.iter().map(|&pool| engine_usage(stage, pool)))
    }

    /// The tick of a pool's first overflow in this scene, and what caused it, where that is known. It does not
    /// allocate.
    pub fn blame(&self, pool: &PoolUse) -> Option<(u64, Cause<'_>)> {
        let (level, (tick, overflow_cause)) = (&self.stage.level, pool.blame?);
        let prefab = |pool: u16| level.prefabs[usize::from(pool)].name.as_str().into();
        let cause = match overflow_cause {
            OverflowCause::Unknown => return None,
            OverflowCause::Script(site) => {
                let (file, line) = site.source(&level.pack);
                Cause::Script { file: file.into(), line }
            }
            OverflowCause::Spawner(pool) => Cause::Spawner { prefab: prefab(pool) },
            OverflowCause::Rule(pool) => Cause::Rule { prefab: pool.map(prefab) },
        };
        Some((tick + 1, cause))
    }
}

/// The order in which reports list the engine's pools.
const REPORTED: [EnginePool; EnginePool::ALL.len()] = {
    use EnginePool::*;
    [
        Events,
        Commands,
        Contacts,
        Tweens,
        Timelines,
        Modifiers,
        Menus,
        Particles,
        Texts,
        Chains,
        Tiles,
        Lights,
        Shadows,
        ShadowEdges,
        Requests,
        TileEdits,
        PathCells,
        ChaseBlocks,
        BodyContacts,
        Triangles,
        Trails,
        Drawings,
        Glyphs,
        HeldSounds,
    ]
};

#[inline]
fn engine_usage(
    Stage { level, state, effects, draw_builder, spatial, .. }: &Stage,
    pool: EnginePool,
) -> PoolUse<'_> {
    match pool {
        EnginePool::Events => state.events.usage(pool),
        EnginePool::Commands => state.commands.usage(pool),
        EnginePool::Contacts => state.contacts.usage(pool),
        EnginePool::Tweens => state.tweens.usage(pool),
        EnginePool::Timelines => state.timelines.usage(),
        EnginePool::Modifiers => state.modifiers.usage(pool),
        EnginePool::Menus => state.menus.usage(),
        EnginePool::TileEdits => state.terrain.edits.usage(),
        EnginePool::BodyContacts => Physics::usage(state.physics.as_deref(), level),
        EnginePool::PathCells => spatial.paths.usage(),
        EnginePool::ChaseBlocks => match &spatial.flows {
            Some(flows) => flows.usage(),
            None => Meter::new(level.scene.budget(pool)).engine_usage(pool, 0, 0),
        },
        EnginePool::Particles => effects.particles.usage(),
        EnginePool::Texts => effects.texts.usage(),
        EnginePool::Lights | EnginePool::Shadows | EnginePool::ShadowEdges => draw_builder.lights.usage(pool),
        EnginePool::Chains => effects.chains.usage(),
        EnginePool::Triangles => draw_builder.shapes.usage(&draw_builder.list),
        EnginePool::Trails => effects.trails.usage(),
        EnginePool::Drawings => effects.drawings.usage(),
        EnginePool::Glyphs => draw_builder.glyph_budget.usage(),
        EnginePool::HeldSounds => effects.sounds.usage(),
        EnginePool::Requests => effects.requests.usage(),
        EnginePool::Tiles => draw_builder.tile_usage(),
    }
}

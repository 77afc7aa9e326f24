//! Who asked for the spawn that a pool first refused. A report, and no part of the state.

use tickloft_shared::ids::PrefabId;
use tickloft_shared::link::Cause;

use super::PoolUse;
use crate::entities::At;
use crate::game::Game;
use crate::script::Site;
use crate::world::World;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Culprit {
    #[default]
    Unknown,
    Script(Site),
    /// With the pool of the entity that has it.
    Spawner(u16),
    /// With none, the scene's or a screen's.
    Rule(Option<u16>),
}

impl Culprit {
    /// Whoever is ordering `prefab` at this moment.
    pub fn now(world: &World, prefab: PrefabId, source: Option<At>) -> Self {
        let spawns =
            |&at: &At| world.fields(at, |kind| &kind.spawner).is_some_and(|own| own.prefab == prefab);
        match (world.console.site, source.filter(spawns)) {
            (Some(site), _) => Self::Script(site),
            (None, Some(at)) => Self::Spawner(at.pool as u16),
            (None, None) => Self::Rule(source.map(|at| at.pool as u16)),
        }
    }
}

impl Game {
    /// The tick of a pool's first overflow in this scene, and what caused it, where that is known. It does not allocate.
    pub fn blame(&self, pool: &PoolUse) -> Option<(u64, Cause<'_>)> {
        let (level, (tick, culprit)) = (&self.stage.level, pool.blame?);
        let prefab = |pool: u16| level.kinds[usize::from(pool)].name.as_str().into();
        let cause = match culprit {
            Culprit::Unknown => return None,
            Culprit::Script(site) => {
                let (file, line) = site.source(&level.pack);
                Cause::Script { file: file.into(), line }
            }
            Culprit::Spawner(pool) => Cause::Spawner { prefab: prefab(pool) },
            Culprit::Rule(pool) => Cause::Rule { prefab: pool.map(prefab) },
        };
        Some((tick + 1, cause))
    }
}

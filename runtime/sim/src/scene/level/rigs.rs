//! Loads the rigs that a scene can show.

use std::collections::BTreeSet;

use tickloft_shared::ids::RigId;
use tickloft_shared::pack::Pack;

use super::LoadedPrefab;
use crate::skeleton::Rigs;

/// Tells each prefab of its own. Call it when every variant has been added.
pub(super) fn load(pack: &Pack, prefabs: &mut [LoadedPrefab]) -> Rigs {
    let baked = &pack.art.rigs.rigs;
    for prefab in prefabs.iter_mut() {
        prefab.rigs = match prefab.writes("Skeleton.rig") {
            true => (0..baked.len() as u16).map(RigId).collect(),
            false => {
                BTreeSet::from_iter(prefab.skeleton.versions().iter().map(|it| it.rig)).into_iter().collect()
            }
        };
    }
    let rigs = Rigs::only(baked, &pack.art.frames, prefabs.iter().flat_map(|it| &it.rigs).copied());
    for prefab in prefabs {
        prefab.has_constraints = prefab.rigs.iter().any(|&id| !rigs.get(id).constraints.is_empty());
        prefab.rig_pieces = prefab.rigs.iter().map(|&id| rigs.get(id).size.pieces).max().unwrap_or(0);
    }
    rigs
}

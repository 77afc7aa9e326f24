//! The skins that scripts and rules put on a skeleton.

use tickloft_shared::ids::SkinId;

use super::rig_of;
use crate::core::entity::EntityRow;
use crate::scene::World;
use crate::skeleton::MOST_SKINS;

/// Keeps some of a list's skins, at its front.
fn retain(skins: &mut [Option<u8>; MOST_SKINS], keeps: impl Fn(u8) -> bool) {
    let mut kept = (*skins).into_iter().flatten().filter(|&skin| keeps(skin));
    *skins = std::array::from_fn(|_| kept.next());
}

/// Puts a skin over the others. Those that it hides wholly come off, and so does the earliest if there is no room.
/// `None` if the entity has no rig with that skin.
pub(crate) fn wear(world: &mut World, at: EntityRow, skin: SkinId) -> Option<()> {
    let (_, rig) = rig_of(world, at)?;
    let (skin, skins) = (rig.skin(skin)?, &mut world.tables[at.pool].skeleton[at.row].skins);
    retain(skins, |under| under != skin && !rig.covers(skin, under));
    let place = skins.iter().position(Option::is_none).unwrap_or_else(|| {
        skins.rotate_left(1);
        MOST_SKINS - 1
    });
    skins[place] = Some(skin);
    Some(())
}

pub(crate) fn take_off(world: &mut World, at: EntityRow, skin: SkinId) -> Option<()> {
    let skin = rig_of(world, at)?.1.skin(skin)?;
    retain(&mut world.tables[at.pool].skeleton[at.row].skins, |own| own != skin);
    Some(())
}

pub(crate) fn wears(world: &World, at: EntityRow, skin: SkinId) -> bool {
    rig_of(world, at).is_some_and(|(skeleton, rig)| {
        let worn = &world.tables[at.pool].skeleton[at.row].skins;
        skeleton.skin == Some(skin) || rig.skin(skin).is_some_and(|skin| worn.contains(&Some(skin)))
    })
}

//! The functions for screen effects.

use tickloft_shared::bytecode::{Native, Word};
use tickloft_shared::draw::{ColorTable, Wave};
use tickloft_shared::game::Bloom;
use tickloft_shared::ids::{FrameId, MaterialId, RefKind as K};

use super::Arguments;
use crate::scene::World;
use crate::scene::effects::ChosenTransition;
use crate::script::fault::Fault;

/// `None` for a function of another kind.
pub(super) fn call(
    world: &mut World,
    native: Native,
    a: &mut Arguments,
) -> Option<Result<Option<Word>, Fault>> {
    let (level, now) = (world.level, &mut world.state.now);
    match native {
        Native::Bloom => {
            let (strength, ticks) = (a.single(), level.ticks(a.single()));
            now.post.bloom_to(
                Bloom { strength, threshold: a.single(), radius: a.single() },
                now.steps,
                ticks,
            );
        }
        Native::ColorTable => {
            let (table, ticks, amount) = (a.optional(K::Frame), level.ticks(a.single()), a.single());
            let frames = [table, a.optional(K::Frame)].map(|frame| frame.map(FrameId));
            if frames
                .iter()
                .flatten()
                .any(|id| ColorTable::of(&level.pack.art.frames[id.index()], 1.0).is_none())
            {
                return Some(Err(Fault::NoColorTable));
            }
            now.post.tables_to(frames, amount, now.steps, ticks);
        }
        Native::ShockWave => {
            let (center, radius, strength, seconds) = (a.vector(), a.single(), a.single(), a.single());
            world.effects.screen.shock_wave(Wave { center, radius, strength, width: a.single() }, seconds);
        }
        Native::Transition => {
            let material = a.optional(K::Material).map(MaterialId);
            world.effects.screen.transition =
                Some(ChosenTransition::Plain { material, seconds: a.single(), ease: a.ease() });
        }
        _ => return None,
    }
    Some(Ok(None))
}

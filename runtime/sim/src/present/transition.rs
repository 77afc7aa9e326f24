//! Transitions between scenes. They are presentation, but are timed in the new scene's steps, so a tick always looks
//! the same. The old scene's last picture is the renderer's to keep, under the tick at which that scene ended.

use tickloft_shared::draw::{Crossing, DrawList, ScreenMaterial};
use tickloft_shared::game::{Ease, Material, SceneTransition};

use super::shading::Shaded;
use crate::core::math::ease;
use crate::scene::World;
use crate::scene::effects::{ChosenTransition, Effects};
use crate::scene::level::{Level, baked_parameters};
use crate::scene::state::State;

/// The transition that a scene began with.
pub(crate) struct Arrival {
    transition: SceneTransition,
    /// The tick at which the scene before ended.
    from: u64,
}

/// The transition to the scene that a rule has asked for, unless it is a cut. It does not allocate for that answer.
fn pending(level: &Level, state: &State, effects: &Effects) -> Option<impl FnOnce() -> SceneTransition> {
    let next = &level.pack.scenes[state.pending_scene()?.index()].settings;
    let (given, plain) = match effects.screen.transition {
        Some(ChosenTransition::Listed(place)) => {
            (Some(&level.screen_use.transitions[place]), (None, 0.0, Ease::Linear))
        }
        Some(ChosenTransition::Plain { material, seconds, ease }) => (None, (material, seconds, ease)),
        None => (next.transition.as_ref().or(level.project().transition.as_ref()), (None, 0.0, Ease::Linear)),
    };
    let (name, seconds, ease) = plain;
    let plain = SceneTransition { material: Material { name, ..Material::default() }, seconds, ease };
    (given.unwrap_or(&plain).seconds > 0.0).then_some(move || given.cloned().unwrap_or(plain))
}

/// The key under which the renderer is to keep the picture of a scene that is being left.
pub(super) fn keeping(level: &Level, state: &State, effects: &Effects) -> Option<u64> {
    pending(level, state, effects).map(|_| state.run.tick)
}

impl Arrival {
    /// In the scene that has been asked for from this one.
    pub fn from_scene(level: &Level, state: &State, effects: &Effects) -> Option<Self> {
        Some(Self { transition: pending(level, state, effects)?(), from: state.run.tick })
    }

    pub(super) fn make_room(&self, level: &Level, list: &mut DrawList) {
        let (pack, uses) = (&level.pack, &mut list.effects.uses);
        (uses.room.previous, uses.room.spare) = (true, true);
        if let Some(material) = self.transition.material.name {
            let parameters = baked_parameters(pack, &self.transition.material);
            uses.materials.push(material);
            uses.pages.extend(pack.materials[material.index()].texture_pages(&parameters, &pack.art.frames));
            list.shading.blocks.reserve_exact(list.shading.blocks.capacity() - list.shading.blocks.len() + 1);
        }
    }

    pub(super) fn draw(&self, world: &World, blend: f32, list: &mut DrawList) {
        let (steps, transition) = (world.state.now.steps, &self.transition);
        let time = (steps as f32 - 1.0 + blend) / world.level.ticks(transition.seconds) as f32;
        // A snapshot may be of another visit to this scene.
        if time >= 1.0 || world.state.run.tick != self.from + u64::from(steps) {
            return;
        }
        let progress = ease(transition.ease, time.clamp(0.0, 1.0)).clamp(0.0, 1.0);
        let material = Shaded::of_use(world, Some(&transition.material), &mut list.shading).map(|shaded| {
            shaded.block_in(&mut list.shading).progress = progress;
            ScreenMaterial { shading: shaded.shading, block: shaded.block, over_screens: true }
        });
        list.effects.now.crossing = Some(Crossing { from: self.from, progress, material });
    }
}

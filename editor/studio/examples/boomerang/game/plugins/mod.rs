//! The game's Rust plugins. Its studio and its exported players are all built from this file.

use serde::{Deserialize, Serialize};
use tickloft_shared::game::{Action, ComponentType, Who};
use tickloft_shared::ids::Tags;
use tickloft_shared::schema::units::{LENGTH, PERIOD, THRUST};
use tickloft_sim::{Behaviour, Entity, Frame, Hook, Phase, Plugin, World};

tickloft_shared::record! {
    /// Flies out, comes back to its thrower, and is caught. It needs a `Body`.
    pub struct Boomerang {
        /// It returns to the nearest entity with one of these tags.
        thrower: Tags,
        /// How long it flies before it turns.
        out: f32 = 0.4 => PERIOD,
        /// How hard it turns.
        pull: f32 = 1500.0 => THRUST,
        /// It is caught within this distance.
        catch: f32 = 14.0 => LENGTH,
    }
}

/// What each boomerang remembers.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Flight {
    seconds: f32,
}

impl Behaviour for Boomerang {
    type State = Flight;
    const PHASE: Phase = Phase::Motion;

    fn step(&self, flight: &mut Flight, me: Entity, world: &mut World) {
        flight.seconds += world.step_seconds();
        let (Some(here), Some(velocity)) = (world.position(me), world.velocity(me)) else { return };
        let Some(thrower) = world.nearest(here, self.thrower).filter(|_| flight.seconds >= self.out) else {
            return;
        };
        let home = world.position(thrower).unwrap_or(here) - here;
        if home.length() <= self.catch {
            world.act(&Action::Destroy { who: Who::Me }, me, thrower);
        } else {
            let wanted = home.normalize() * 400.0;
            world.set_velocity(me, velocity.move_towards(wanted, self.pull * world.step_seconds()));
        }
    }
}

/// Darkens the corners of the screen. A hook changes the picture and never the game.
fn vignette(frame: &mut Frame) {
    frame.draw_list.post.vignette = 0.6;
}

pub const PLUGINS: &[Plugin] = &[BOOMERANG];

const BOOMERANG: Plugin = Plugin::new("boomerang", &[ComponentType::plugin::<Boomerang>()], |registry| {
    registry.behaviour::<Boomerang>();
    registry.hook(Hook::PreRender, vignette);
});

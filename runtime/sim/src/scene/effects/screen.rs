//! Camera shake, the screen flash, shock waves, and the choice of a transition.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::draw::{MOST_WAVES, Wave};
use tickloft_shared::game::Ease;
use tickloft_shared::ids::MaterialId;

use crate::core::math::{Angle, MinMax};

/// A linear countdown.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decay {
    pub left: f32,
    pub seconds: f32,
}

impl Decay {
    /// From 1 to 0.
    pub fn share(self) -> f32 {
        if self.left > 0.0 { self.left / self.seconds } else { 0.0 }
    }
}

/// The transition that a rule or a script has chosen for leaving the scene.
#[derive(Clone, Copy)]
pub(crate) enum ChosenTransition {
    /// One of those that the level's rules have, by its place among them.
    Listed(usize),
    /// With the material's defaults.
    Plain { material: Option<MaterialId>, seconds: f32, ease: Ease },
}

#[derive(Default)]
pub(crate) struct ScreenEffects {
    /// Each with the radius that it ends at, and the strength that it starts with.
    waves: [Option<(Wave, Decay)>; MOST_WAVES],
    pub transition: Option<ChosenTransition>,
    pub shake: (f32, Decay),
    pub flash: (Option<Color>, Decay),
    /// Drives the shake's waves.
    pub phase: Angle,
}

impl ScreenEffects {
    fn shaking(&self) -> f32 {
        self.shake.0 * self.shake.1.share() * self.shake.1.share()
    }

    /// A weaker shake does not cut a stronger one short.
    pub fn shake(&mut self, strength: f32, seconds: f32) {
        if strength >= self.shaking() {
            self.shake = (strength, Decay { left: seconds, seconds });
        }
    }

    pub fn flash(&mut self, color: Color, seconds: f32) {
        self.flash = (Some(color), Decay { left: seconds, seconds });
    }

    /// With no room left, it takes the place of the wave that has faded most.
    pub fn shock_wave(&mut self, wave: Wave, seconds: f32) {
        let left = |slot: &Option<(Wave, Decay)>| slot.map_or(0.0, |(_, decay)| decay.share());
        if let Some(slot) = self.waves.iter_mut().min_by(|a, b| left(a).total_cmp(&left(b))) {
            *slot = Some((wave, Decay { left: seconds, seconds }));
        }
    }

    /// Each starts fast, and slows as it fades.
    pub fn waves(&self) -> impl Iterator<Item = Wave> {
        self.waves.iter().flatten().map(|&(wave, decay)| {
            let left = decay.share();
            Wave { radius: wave.radius * (1.0 - left * left), strength: wave.strength * left, ..wave }
        })
    }

    /// Waves belong to the world, and stand still when it does.
    pub fn advance_waves(&mut self, seconds: f32) {
        for slot in &mut self.waves {
            slot.take_if(|(_, decay)| {
                decay.left -= seconds;
                decay.left <= 0.0
            });
        }
    }

    pub fn shift(&mut self, by: Vec2) {
        self.waves.iter_mut().flatten().for_each(|(wave, _)| wave.center += by);
    }

    pub fn advance(&mut self, seconds: f32) {
        for decay in [&mut self.shake.1, &mut self.flash.1] {
            decay.left = (decay.left - seconds).at_least(0.0);
        }
        self.phase += Angle::degrees(360.0 * seconds);
    }

    pub fn shake_offset(&self) -> Vec2 {
        // Waves of unrelated rates, in hertz, which look random and are smooth at any frame rate.
        let wave = |rate: u32| Angle(self.phase.0.wrapping_mul(rate)).direction().y;
        let strength = self.shaking();
        if strength > 0.0 {
            Vec2::new(wave(13) * 0.6 + wave(23) * 0.4, wave(17) * 0.6 + wave(11) * 0.4) * strength
        } else {
            Vec2::ZERO
        }
    }
}

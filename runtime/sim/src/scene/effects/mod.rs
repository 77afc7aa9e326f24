//! Presentation that systems start and never read back: particles, floating text, chains, shake and sounds. It is not
//! hashed. `present` advances and draws it.

mod chains;
mod drawings;
mod particle_store;
mod particles;
mod requests;
mod screen;
mod skeletons;
mod sounds;
mod texts;
mod trails;

use chains::Chains;
pub(crate) use chains::{ChainState, DISCS};
use drawings::Drawings;
pub(crate) use drawings::{Drawing, Figure};
use glam::Vec2;
pub(crate) use particle_store::is_alive;
pub(crate) use particles::{Particle, ParticleStyle, Particles, SPANS};
use requests::Requests;
pub use requests::{Cue, Placement, Request};
pub(crate) use screen::ChosenTransition;
use screen::ScreenEffects;
pub(crate) use skeletons::ShownPose;
use skeletons::ShownPoses;
use sounds::Sounds;
pub(crate) use sounds::{Anchor, HeldSound};
pub use sounds::{Slide, SoundChange};
pub(crate) use texts::{Floating, Texts};
use tickloft_shared::game::Quality;
use tickloft_shared::ids::SceneId;
use trails::Trails;
pub(crate) use trails::{Ribbon, TRAIL_SAMPLES};

use crate::core::math::Rect;
use crate::scene::level::Level;

pub(crate) struct Effects {
    pub particles: Particles,
    pub texts: Texts,
    pub screen: ScreenEffects,
    pub requests: Requests,
    pub sounds: Sounds,
    pub chains: Chains,
    pub poses: ShownPoses,
    pub trails: Trails,
    pub drawings: Drawings,
    /// By pool and row: the share of its way that each beam goes in this frame.
    pub beam_shares: Vec<Vec<f32>>,
    pub quality: Quality,
    /// The scene that the player is asked to load ahead.
    pub prepared_scene: Option<SceneId>,
    /// What this frame shows of the world: blended, shaken and snapped.
    pub view: Rect,
}

impl Effects {
    pub fn new(level: &Level, quality: Quality) -> Self {
        Self {
            particles: Particles::new(level),
            texts: Texts::new(level),
            screen: ScreenEffects::default(),
            requests: Requests::new(level),
            sounds: Sounds::new(level),
            chains: Chains::new(level),
            poses: ShownPoses::new(level),
            trails: Trails::new(level),
            drawings: Drawings::new(level),
            beam_shares: level
                .prefabs
                .iter()
                .map(|it| vec![1.0; if it.beam.exists() { it.budget.capacity as usize } else { 0 }])
                .collect(),
            quality,
            prepared_scene: None,
            view: Rect::default(),
        }
    }

    /// The share of particles that the quality tier keeps.
    pub fn density(&self) -> f32 {
        match self.quality {
            Quality::High => 1.0,
            Quality::Medium => 0.5,
            Quality::Low => 0.25,
        }
    }

    pub fn render_scale(&self) -> f32 {
        match self.quality {
            Quality::High => 1.0,
            Quality::Medium => 0.75,
            Quality::Low => 0.5,
        }
    }

    /// Follows a shift of the whole world.
    pub fn shift(&mut self, by: Vec2) {
        self.particles.shift(by);
        self.texts.shift(by);
        self.screen.shift(by);
        self.chains.shift(by);
        self.poses.shift(by);
        self.trails.shift(by);
        self.drawings.shift(by);
        self.sounds.shift(by);
    }
}

/// How far parallax moves a layer. All layers line up when the view's top left is at the origin.
pub(crate) fn parallax_offset(parallax: Vec2, view: Rect) -> Vec2 {
    // Rounded so that the sums with tiles' corners are exact, and no seam opens between them.
    (view.min * (1.0 - parallax) * 64.0).round() / 64.0
}

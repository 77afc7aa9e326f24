//! What each entity's sprite and animator show now. A sprite is packed small, because every frame reads it.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tickloft_shared::Color;
use tickloft_shared::draw::Instance;
use tickloft_shared::ids::{ClipId, FrameId};
use tickloft_shared::pack::builtin;

use super::spawn::{FromSpawn, SpawnContext};
use crate::core::math::Angle;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct SpriteState {
    /// As an instance holds it, with the additive flag.
    pub frame: u16,
    pub order: i16,
    /// 65,536 to the turn.
    pub angle: u16,
    pub layer: u8,
    /// Bit 0 mirrors x, and bit 1 mirrors y. Bit 2 is [`Self::SORTS_BY_FEET`].
    pub flips: u8,
    pub tint: Color,
}

impl Default for SpriteState {
    fn default() -> Self {
        Self { frame: 0, order: 0, angle: 0, layer: 0, flips: 0, tint: Color::WHITE }
    }
}

impl SpriteState {
    pub const SORTS_BY_FEET: u8 = 4;

    /// Not zero if it is turned or flipped. The shift matches the fields' places, so that this is one load.
    #[inline]
    pub fn own_pose(&self) -> u32 {
        u32::from(self.angle) | u32::from(self.flips) << 24
    }

    /// What its flips multiply a scale by.
    #[inline]
    pub fn signs(self) -> Vec2 {
        let sign = |bit: u8| if self.flips & bit == 0 { 1.0 } else { -1.0 };
        Vec2::new(sign(1), sign(2))
    }

    pub fn frame(self) -> FrameId {
        FrameId(self.frame & !Instance::ADDITIVE)
    }

    pub fn show(&mut self, frame: FrameId) {
        self.frame = self.frame & Instance::ADDITIVE | frame.0;
    }
}

impl FromSpawn for SpriteState {
    fn from_spawn(spawn: &SpawnContext) -> Self {
        let sprite = spawn.fields(|prefab| &prefab.sprite);
        let first_of_clip = spawn
            .enabled(|prefab| &prefab.animator)
            .map(|own| spawn.level.pack.art.clips[own.clip.index()].frames[0].frame);
        Self {
            frame: first_of_clip.or(sprite.frame).unwrap_or(builtin::PIXEL).0
                | if sprite.additive { Instance::ADDITIVE } else { 0 },
            order: sprite.order as i16,
            angle: Angle::degrees(sprite.angle).packed(),
            layer: spawn.layer(sprite.layer).0 as u8,
            flips: u8::from(sprite.flip_x)
                | u8::from(sprite.flip_y) << 1
                | if sprite.sort_by_feet { Self::SORTS_BY_FEET } else { 0 },
            tint: sprite.tint,
        }
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct AnimatorState {
    pub clip: ClipId,
    /// Counts on through the way back of a ping-pong.
    pub index: u32,
    /// Seconds that this frame has shown for, or `None` before the clip's first step.
    pub shown: Option<f32>,
    pub ended: bool,
    /// A rule chose the clip, so movement does not.
    pub forced: bool,
    /// The frame that is fading out, and the world's time when that began.
    pub fading: Option<(FrameId, u32)>,
}

impl FromSpawn for AnimatorState {
    fn from_spawn(spawn: &SpawnContext) -> Self {
        Self { clip: spawn.fields(|prefab| &prefab.animator).clip, ..Self::default() }
    }
}

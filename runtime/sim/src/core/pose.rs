//! A position, a rotation and a scale, and how a child's combines with its parent's.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tickloft_shared::game::Transform;
use tickloft_shared::schema::units::SCALE;

use crate::core::math::Angle;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub position: Vec2,
    pub rotation: Angle,
    pub scale: Vec2,
}

impl Pose {
    pub fn at(position: Vec2) -> Self {
        Self { position, rotation: Angle::ZERO, scale: Vec2::ONE }
    }

    pub fn of(transform: Transform) -> Self {
        Self {
            position: transform.position,
            rotation: Angle::degrees(transform.rotation),
            scale: transform.scale,
        }
    }

    pub fn to_transform(self) -> Transform {
        Transform { position: self.position, rotation: self.rotation.to_degrees(), scale: self.scale }
    }

    /// A point that is given from this pose.
    pub fn point(self, local: Vec2) -> Vec2 {
        self.position + self.rotation.rotate(local * self.scale)
    }

    pub fn to_affine(self) -> glam::Affine2 {
        let way = self.rotation.direction();
        glam::Affine2::from_cols(way * self.scale.x, way.perp() * self.scale.y, self.position)
    }

    /// How much it scales what has no direction, such as a line's width.
    pub fn mean_scale(self) -> f32 {
        self.scale.element_product().abs().sqrt()
    }

    /// A direction that is given from this pose. It mirrors as the pose does.
    pub fn heading(self, local: Angle) -> Angle {
        let across = if self.scale.x < 0.0 { Angle::HALF - local } else { local };
        self.rotation + if self.scale.y < 0.0 { -across } else { across }
    }

    /// The rotation of something that is turned within this pose, and mirrored with it.
    #[inline]
    pub fn turned(self, local: Angle) -> Angle {
        self.rotation + if (self.scale.x < 0.0) != (self.scale.y < 0.0) { -local } else { local }
    }

    /// A child's pose.
    pub fn then(self, local: Self) -> Self {
        let most = Vec2::splat(SCALE.max as f32);
        let scale = (self.scale * local.scale).clamp(-most, most);
        Self { position: self.point(local.position), rotation: self.turned(local.rotation), scale }
    }
}

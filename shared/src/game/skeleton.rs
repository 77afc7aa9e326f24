//! Jointed characters: the components, and what a rig's file and its baked form have in common.

use crate::ids::{BoneId, LayerId, RigClipId, RigId, SkinId, Tags};
use crate::schema::{Quantity, units::*};
use crate::{Color, choice, record};

/// The cross-fade from one of a rig's clips to the next, in seconds, where nothing gives another.
pub const USUAL_FADE: f32 = 0.15;

record! {
    /// Draws a rig, and plays its clips.
    pub struct Skeleton {
        /// Its bones, pictures and clips.
        rig: RigId,
        /// Plays when no other does. With none it stands at rest, or stays as the last clip left it.
        clip: Option<RigClipId> = None,
        /// Worn under any that scripts and rules put on.
        skin: Option<SkinId> = None,
        /// How fast all of its clips play.
        speed: f32 = 1.0 => FACTOR,
        /// The cross-fade back to `clip`, and out of a layer's clip that has ended.
        fade: f32 = USUAL_FADE => SECONDS,
        /// Mirrors the entity, with its children, while it heads left.
        mirror: bool = false,
        /// Its constraints that have no target bone follow the nearest entity with one of these tags.
        aim_at: Tags = Tags::NONE,
        /// How near that entity must be.
        aim_range: f32 = 400.0 => LENGTH,
        /// The drawing layer. With none, its sprite's, or the usual one.
        layer: Option<LayerId> = None,
        /// Within a layer, higher is drawn later.
        order: i32 = 0 => Quantity::new("", -32_768.0, 32_767.0),
        /// Multiplies its colours and alpha.
        tint: Color = Color::WHITE,
        /// How much of its own colour it keeps in the dark.
        glow: f32 = 0.0 => FRACTION,
    }

    /// Seats a child on a bone of its parent's `Skeleton`. Its transform is then from that bone.
    pub struct OnBone {
        /// Which bone.
        bone: BoneId,
    }

    /// What a bone takes from its parent.
    #[derive(Copy, Eq)]
    pub struct Inherit {
        /// Without it, the bone's position is from the entity.
        position: bool = true,
        /// Without it, the bone keeps its heading as its parent turns.
        rotation: bool = true,
        /// Without it, the bone keeps its size and shape.
        scale: bool = true,
        /// Whether a bone that takes no scale is still mirrored when its parent is.
        mirroring: bool = true,
    }
}

choice! {
    /// How a constraint turns its bone.
    #[derive(Copy)]
    pub enum ConstraintKind {
        /// Bends the bone and its parent, as an arm or a leg, so that the bone's tip is on the target.
        TwoBone {
            /// Which way the bone bends from its parent.
            clockwise: bool = true,
        },
        /// Turns the bone to face the target.
        LookAt {
            /// Where its face is, from the way that the bone lies.
            forward: f32 = 0.0 => ANGLE,
            /// The most that it turns from where the clips have it, either way.
            limit: f32 = 180.0 => Quantity::new("°", 0.0, 180.0),
        },
    }
}

//! What a script reads and sets on an entity, as `self.position`.

use serde::{Deserialize, Serialize};

use super::Type::{self, *};
use crate::ids::RefKind;

macro_rules! properties {
    (@writable) => { true };
    (@writable read) => { false };
    ($(#[doc = $doc:literal] $property:ident $name:literal: $ty:expr $(, $only:ident)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Property {
            $(#[doc = $doc] $property,)*
        }

        impl Property {
            pub const ALL: &[Self] = &[$(Self::$property),*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$property => $name,)* }
            }

            pub const fn doc(self) -> &'static str {
                match self { $(Self::$property => $doc,)* }
            }

            pub const fn ty(self) -> Type {
                match self { $(Self::$property => $ty,)* }
            }

            pub const fn is_writable(self) -> bool {
                match self { $(Self::$property => properties!(@writable $($only)?),)* }
            }
        }
    };
}

properties! {
    /// Whether the handle names an entity that has not been destroyed. The one property that a stale handle has.
    Alive "alive": Bool, read;
    /// In the world. Setting it glides there within the step, through anything.
    Position "position": Vector;
    /// From its parent, or in the world if it has none.
    Offset "offset": Vector;
    /// In pixels a second. It needs a component that moves it, such as `Body` or `Projectile`. On a `Path` or an `Orbit` it can only be read.
    Velocity "velocity": Vector;
    /// The length of its velocity. Setting it keeps the direction.
    Speed "speed": Number;
    /// In degrees, clockwise from the right, within its parent. A projectile flies this way.
    Rotation "rotation": Number;
    /// Within its parent. A negative x mirrors it.
    Scale "scale": Vector;
    /// Setting it is no hit and no death. It needs `Health`.
    Health "health": Number;
    /// The `max` of its `Health`.
    MaxHealth "max_health": Number, read;
    /// Multiplies its `Damage`. It starts as the damage stat of what spawned it.
    Power "power": Number;
    /// The sprite's picture.
    Frame "frame": Ref(RefKind::Frame);
    /// The clip that its `Animator` plays.
    Clip "clip": Ref(RefKind::Clip), read;
    /// The sprite's colour.
    Tint "tint": Color;
    /// The sprite's opacity, from 0 to 1.
    Alpha "alpha": Number;
    /// The sprite's order within its layer.
    Order "order": Number;
    /// Whether the sprite alone is mirrored left and right.
    FlipX "flip_x": Bool;
    /// Whether the sprite alone is upside down.
    FlipY "flip_y": Bool;
    /// Whether it stands on something.
    OnFloor "on_floor": Bool, read;
    /// Whether its centre is in the view.
    InView "in_view": Bool, read;
    /// Seconds since it spawned, without pauses.
    Age "age": Number, read;
    /// What it is attached to, or `none`.
    Parent "parent": Entity, read;
}

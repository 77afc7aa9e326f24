//! Components that fingers and the mouse work.

use glam::Vec2;

use super::Trigger;
use crate::ids::Tags;
use crate::schema::{Quantity, units::*};
use crate::{choice, record};

record! {
    /// A finger on its `Collider` drags it, through anything, within the scene's bounds.
    #[derive(Copy)]
    pub struct Draggable {
        /// The ways that it can go.
        along: Along = Along::Both,
        /// It keeps to the centres of cells of this size. 0 leaves it free.
        snap: Vec2 = Vec2::ZERO => LENGTH,
        /// A corner of one of those cells.
        snap_offset: Vec2 = Vec2::ZERO => POSITION,
        /// A finger picks it up by resting on it for this long. One that moves sooner leaves it alone.
        hold: f32 = 0.0 => Quantity::new("s", 0.0, 10.0),
        /// It goes back unless it is dropped on an entity with one of these tags. With none, it stays anywhere.
        onto: Tags = Tags::NONE,
        /// It goes back after every drop, unless a script or a rule then moves it.
        returns: bool = false,
        /// Added to its sprite's `order`, and its children's, while it is dragged.
        lift: u32 = 1000 => Quantity::new("", 0.0, 16_000.0),
    }

    /// Drags that no entity takes pan the camera, and a pinch or the wheel zooms it. Give it to any one entity.
    #[derive(Copy)]
    pub struct PanZoom {
        /// Without it, the camera only zooms, about its centre, and goes on following.
        pan: bool = true,
        /// The widest zoom. It also stops where the scene's bounds fill the view.
        min_zoom: f32 = 0.5 => ZOOM,
        /// The closest zoom.
        max_zoom: f32 = 3.0 => ZOOM,
        /// How much one notch of the wheel zooms. With 1 the wheel does nothing.
        wheel: f32 = 1.15 => Quantity::new("×", 1.0, 4.0),
        /// After a flick, the camera loses half of its speed in this time. With 0 it stops at once.
        glide: f32 = 0.12 => Quantity::new("s", 0.0, 10.0),
    }
}

choice! {
    /// The ways that something can be dragged.
    #[derive(Copy, Eq)]
    pub enum Along {
        /// Any way.
        Both,
        /// From side to side.
        X,
        /// Up and down.
        Y,
    }

    /// A direction on the screen.
    #[derive(Copy, Eq)]
    pub enum Way {
        Left, Right, Up, Down,
    }
}

impl Trigger {
    /// Whether a finger or the mouse sets it off, for which an entity needs a `Collider`.
    pub fn is_of_pointer(self) -> bool {
        use Trigger::*;
        matches!(self, FingerDown | FingerUp | Tap | DoubleTap | LongPress | Hover | Unhover)
            || matches!(self, DragStart | Drag | Drop { .. } | DragEnd | Receive { .. })
            || matches!(self, Swipe { .. } | Pinch { .. } | Wheel { .. })
    }
}

impl Way {
    /// The nearest to a movement. None for no movement.
    pub fn of(moved: Vec2) -> Option<Self> {
        let ways =
            if moved.x.abs() > moved.y.abs() { [Self::Left, Self::Right] } else { [Self::Up, Self::Down] };
        let along = if moved.x.abs() > moved.y.abs() { moved.x } else { moved.y };
        (along != 0.0).then_some(ways[usize::from(along > 0.0)])
    }

    pub fn vector(self) -> Vec2 {
        [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y][self as usize]
    }
}

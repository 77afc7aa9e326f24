//! What a finger or the mouse can do to an entity or to the scene.

use serde::{Deserialize, Serialize};
use tickloft_shared::game::{Trigger, Way};
use tickloft_shared::ids::Tags;
use tickloft_shared::replay::MAX_FINGERS;

/// The places among the pointers after the fingers': the mouse with no button down, the middle of a pinch, and the
/// finger that drags a widget.
pub(crate) const CURSOR: usize = MAX_FINGERS;
pub(crate) const PINCH: usize = MAX_FINGERS + 1;
pub(crate) const WIDGET: usize = MAX_FINGERS + 2;

/// A direction of `None` is awaited by whatever hears them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum PointerEvent {
    Down,
    Up,
    Tap,
    DoubleTap,
    LongPress,
    DragStart,
    Drag,
    DragEnd,
    Drop,
    Receive,
    Swipe(Option<Way>),
    Pinch { apart: Option<bool> },
    Wheel { up: Option<bool> },
    Hover,
    Unhover,
}

impl PointerEvent {
    /// With the tags that the other entity must have one of.
    pub fn awaited_by(trigger: Trigger) -> Option<(Self, Tags)> {
        let what = match trigger {
            Trigger::Drop { onto } => return Some((Self::Drop, onto)),
            Trigger::Receive { from } => return Some((Self::Receive, from)),
            Trigger::FingerDown => Self::Down,
            Trigger::FingerUp => Self::Up,
            Trigger::Tap => Self::Tap,
            Trigger::DoubleTap => Self::DoubleTap,
            Trigger::LongPress => Self::LongPress,
            Trigger::DragStart => Self::DragStart,
            Trigger::Drag => Self::Drag,
            Trigger::DragEnd => Self::DragEnd,
            Trigger::Swipe { way } => Self::Swipe(way),
            Trigger::Pinch { apart } => Self::Pinch { apart },
            Trigger::Wheel { up } => Self::Wheel { up },
            Trigger::Hover => Self::Hover,
            Trigger::Unhover => Self::Unhover,
            _ => return None,
        };
        Some((what, Tags::NONE))
    }

    pub fn answers(self, awaited: Self) -> bool {
        self == awaited
            || matches!(
                (self, awaited),
                (Self::Swipe(_), Self::Swipe(None))
                    | (Self::Pinch { .. }, Self::Pinch { apart: None })
                    | (Self::Wheel { .. }, Self::Wheel { up: None })
            )
    }

    pub fn is_drag(self) -> bool {
        matches!(self, Self::DragStart | Self::Drag | Self::DragEnd | Self::Drop)
    }

    pub fn is_hover(self) -> bool {
        matches!(self, Self::Hover | Self::Unhover)
    }

    pub fn is_pinch(self) -> bool {
        matches!(self, Self::Pinch { .. })
    }

    /// Whether it goes to the entity that one finger came down on.
    pub fn follows_press(self) -> bool {
        !self.is_hover() && !matches!(self, Self::Receive | Self::Pinch { .. } | Self::Wheel { .. })
    }
}

//! Rules: when something happens, and some conditions hold, do some things.

use super::{Action, Measure, Way};
use crate::ids::*;
use crate::schema::{FieldValue, Quantity, units::*};
use crate::{choice, record};

/// The most rules on one prefab or entity.
pub const MAX_ENTITY_RULES: usize = 16;

record! {
    /// When something happens and every condition holds, does its actions in order.
    pub struct Rule {
        /// What sets it off.
        on: Trigger,
        /// All of these must hold.
        when: Vec<Condition> = Vec::new() => Quantity::ANY.at_most(16),
        /// After it fires, it rests for this long.
        cooldown: f32 = 0.0 => SECONDS,
        /// Fires only the first time.
        once: bool = false,
        /// What it does.
        then: Vec<Action> => Quantity::ANY.at_most(64),
    }
}

choice! {
    /// What sets a rule off.
    #[derive(Copy)]
    pub enum Trigger {
        /// The entity spawns, or the scene starts.
        Start,
        /// Again and again, counted from the start.
        Timer {
            /// The interval. One that is shorter than a step fires several times in it.
            every: f64 = 1.0 => PERIOD,
        },
        /// In every step: the conditions decide.
        Always,
        /// An input action goes down. A scene's rule hears it even while the world is paused.
        Pressed {
            /// Which action.
            action: ActionId,
        },
        /// An input action comes up.
        Released {
            /// Which action.
            action: ActionId,
        },
        /// A signal is sent to everyone or to this entity, or its own clip reaches one.
        Signal {
            /// Which signal.
            signal: SignalId,
        },
        /// A contact begins. `Other` is what it touched.
        Touch {
            /// Only with one of these tags. With none, anything.
            with: Tags = Tags::NONE,
        },
        /// In every further step of a contact.
        Touching {
            /// Only with one of these tags. With none, anything.
            with: Tags = Tags::NONE,
        },
        /// A contact ends, also when the other entity is destroyed.
        Untouch {
            /// Only with one of these tags. With none, anything.
            with: Tags = Tags::NONE,
        },
        /// It runs into a wall, a ceiling or the scene's edge, or a projectile meets anything solid.
        Wall,
        /// It lands on a floor.
        Land,
        /// A platformer jumps.
        Jump,
        /// Its `Spawner` fires.
        Fire,
        /// Its `Damage` hurts `Other`.
        Hit,
        /// `Other` hurts it.
        Hurt,
        /// Its health reaches zero. `Other` struck the blow.
        Death,
        /// `Other` collects this `Pickup`.
        Collected,
        /// It is about to be removed, for any reason but recycling.
        Destroyed,
        /// A clip that plays once reaches its end.
        ClipEnd,
        /// A path that is followed once reaches its end.
        PathEnd,
        /// The scene's round timer runs out.
        RoundOver,
        /// A finger comes down on its `Collider`. The scene hears of fingers what no entity does.
        FingerDown,
        /// That finger lifts, or is cancelled.
        FingerUp,
        /// A finger lifts without having moved.
        Tap,
        /// A second tap follows the first at once.
        DoubleTap,
        /// A finger rests for half a second.
        LongPress,
        /// A finger begins to move.
        DragStart,
        /// In each step in which that finger moves.
        Drag,
        /// That finger lets go, over `Other`.
        Drop {
            /// Only over an entity with one of these tags. With none, anywhere.
            onto: Tags = Tags::NONE,
        },
        /// A drag is over, after its drop or without one.
        DragEnd,
        /// `Other`, or a widget, is dropped on it.
        Receive {
            /// Only an entity with one of these tags. With none, anything.
            from: Tags = Tags::NONE,
        },
        /// A finger lifts while it moves fast.
        Swipe {
            /// Only this way. With none, any.
            way: Option<Way> = None,
        },
        /// In each step in which two fingers move.
        Pinch {
            /// Only as they move apart, or only as they close. With neither, both.
            apart: Option<bool> = None,
        },
        /// The mouse wheel turns.
        Wheel {
            /// Only away from the player, or only towards. With neither, both.
            up: Option<bool> = None,
        },
        /// The mouse, or a finger that is down, comes over it.
        Hover,
        /// It leaves again.
        Unhover,
        /// It and `Other`, or a tile, strike each other, and one of them is a rigid body.
        Impact {
            /// Only with one of these tags. With none, anything.
            with: Tags = Tags::NONE,
            /// Only if they meet at least this fast.
            speed: f32 = 0.0 => SPEED,
        },
        /// One of its joints breaks. `Other` is what it was joined to.
        JointBreak,
        /// `Other`, a moving `Solid`, squeezes it against something.
        Crushed,
        /// A timeline reaches its end, or is skipped.
        TimelineEnd {
            /// Which timeline.
            timeline: crate::ids::TimelineId,
        },
    }

    /// The entity that an action or a condition is about.
    #[derive(Copy)]
    pub enum Who {
        /// The entity that has the rule.
        Me,
        /// The other party to the event.
        Other,
        /// This entity's parent.
        Parent,
        /// The nearest entity with a tag.
        Nearest {
            /// Any of these.
            tags: Tags,
        },
        /// Every entity with a tag. A condition holds if it does for any of them.
        All {
            /// Any of these.
            tags: Tags,
        },
        /// The finger or the mouse: its place where an action needs one, and otherwise the topmost entity under it.
        Pointer,
    }

    /// How a number compares with another.
    #[derive(Copy, Eq)]
    pub enum Compare {
        /// Greater or equal.
        AtLeast,
        /// Less or equal.
        AtMost,
        /// Greater.
        Above,
        /// Less.
        Below,
        /// Equal.
        Equal,
        /// Not equal.
        Not,
    }

    /// Something that must hold for a rule to fire.
    pub enum Condition {
        /// Compares a value with a number.
        Value {
            /// Which value.
            value: ValueId,
            /// The comparison.
            is: Compare = Compare::AtLeast,
            /// What it is compared with.
            number: f64 = 1.0 => NUMBER,
            /// Whose, for an instance value.
            who: Who = Who::Me,
        },
        /// Compares two values. An instance value is this entity's.
        Values {
            /// Which value.
            value: ValueId,
            /// The comparison.
            is: Compare = Compare::AtLeast,
            /// What it is compared with.
            other: ValueId,
        },
        /// Compares how many entities have a tag, leaving out those that have been destroyed in this step.
        Count {
            /// Any of these.
            tags: Tags,
            /// The comparison.
            is: Compare = Compare::AtLeast,
            /// What it is compared with.
            number: f64 = 1.0 => NUMBER,
        },
        /// Compares an entity's health.
        Health {
            /// The comparison.
            is: Compare = Compare::AtMost,
            /// What it is compared with.
            number: f64 => NUMBER,
            /// Whose.
            who: Who = Who::Me,
        },
        /// An inventory holds an item.
        Has {
            /// Which item.
            item: ItemId,
            /// At least this many.
            count: u32 = 1 => STACK,
            /// Whose inventory.
            who: Who = Who::Me,
            /// `false` asks for the opposite.
            is: bool = true,
        },
        /// An input action is held.
        Held {
            /// Which action.
            action: ActionId,
            /// `false` asks for the opposite.
            is: bool = true,
        },
        /// An entity with a tag is near, with no wall in between.
        Sees {
            /// Any of these.
            tags: Tags,
            /// How near.
            within: f32 = 200.0 => LENGTH,
            /// `false` asks for the opposite.
            is: bool = true,
        },
        /// The world is paused, or is not.
        Paused {
            /// Which of the two.
            is: bool = true,
        },
        /// A timeline is running, or is not.
        TimelinePlaying {
            /// Which timeline.
            timeline: crate::ids::TimelineId,
            /// Which of the two.
            is: bool = true,
            /// Whose.
            who: Who = Who::Me,
        },
        /// By luck.
        Chance {
            /// 0 is never and 1 is always.
            of: f32 = 0.5 => FRACTION,
        },
        /// Compares a field of an entity's component. What is no number is only `Equal` or `Not`.
        Field {
            /// Which field, as in "Health.max".
            field: FieldId,
            /// The comparison.
            is: Compare = Compare::Equal,
            /// What it is compared with, written as the component has it.
            to: FieldValue,
            /// Whose.
            who: Who = Who::Me,
        },
        /// An entity has a tag now.
        Tagged {
            /// Any of these.
            tags: Tags,
            /// Who.
            who: Who = Who::Me,
            /// `false` asks for the opposite.
            is: bool = true,
        },
        /// A language is in use, whether it was chosen or is the device's.
        InLanguage {
            /// Its tag, such as "de".
            tag: String,
            /// `false` asks for the opposite.
            is: bool = true,
        },
        /// Compares how an entity moves with a number.
        Motion {
            /// What is measured.
            of: Measure = Measure::Speed,
            /// The comparison.
            is: Compare = Compare::Above,
            /// What it is compared with.
            number: f64 = 5.0 => NUMBER,
            /// Whose.
            who: Who = Who::Me,
        },
        /// An entity, or what carries it, stands on a floor.
        OnFloor {
            /// Who.
            who: Who = Who::Me,
            /// `false` asks for the opposite.
            is: bool = true,
        },
    }
}

impl Compare {
    #[inline]
    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Self::AtLeast => left >= right,
            Self::AtMost => left <= right,
            Self::Above => left > right,
            Self::Below => left < right,
            Self::Equal => left == right,
            Self::Not => left != right,
        }
    }
}

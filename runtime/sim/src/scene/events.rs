//! Events: what has happened in this step, queued for the rules and scripts that subscribe to it.

use serde::{Deserialize, Serialize};
use tickloft_shared::bytecode::WidgetEvent;
use tickloft_shared::game::{Rule, Trigger};
use tickloft_shared::ids::{SignalId, Tags, TimelineId};

use super::pointer_event::{PointerEvent, WIDGET};
use crate::core::entity::Entity;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum EventKind {
    /// No rule waits for it.
    Cancelled,
    Start,
    Signal(SignalId),
    /// With the other entity's tags, which outlive it.
    Touch(Tags),
    Touching(Tags),
    Untouch(Tags),
    Wall,
    Land,
    Jump,
    Fire,
    Hit,
    Hurt,
    Death,
    Collected,
    Destroyed,
    ClipEnd,
    PathEnd,
    RoundOver,
    Crushed,
    /// With the pointer's place among them all, and the other entity's tags.
    Pointer {
        what: PointerEvent,
        pointer: u8,
        tags: Tags,
    },
    /// Only scripts subscribe to the rest.
    Button(u32),
    Widget(WidgetEvent, u32),
    Suspend,
    Back,
    Resume,
    /// With the other entity's tags. Rules subscribe to this and the next too.
    Impact {
        tags: Tags,
        /// The bits of an `f32` with no sign, which order as the numbers do.
        speed: u32,
        source: ImpactSource,
    },
    JointBreak,
    TimelineEnd(TimelineId),
}

/// Where the details of an impact are, until the next step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ImpactSource {
    /// Its place among the solver's impacts.
    pub index: u32,
    /// The entity that hears it is the solver's `other`.
    pub reversed: bool,
}

impl EventKind {
    /// The event that a trigger waits for, or `None` for one that the clock or the input sets off.
    pub fn awaited_by(trigger: Trigger) -> Option<Self> {
        Some(match trigger {
            Trigger::Timer { .. } | Trigger::Always | Trigger::Pressed { .. } | Trigger::Released { .. } => {
                return None;
            }
            Trigger::Start => Self::Start,
            Trigger::Signal { signal } => Self::Signal(signal),
            Trigger::Touch { with } => Self::Touch(with),
            Trigger::Touching { with } => Self::Touching(with),
            Trigger::Untouch { with } => Self::Untouch(with),
            Trigger::Wall => Self::Wall,
            Trigger::Land => Self::Land,
            Trigger::Jump => Self::Jump,
            Trigger::Fire => Self::Fire,
            Trigger::Hit => Self::Hit,
            Trigger::Hurt => Self::Hurt,
            Trigger::Death => Self::Death,
            Trigger::Collected => Self::Collected,
            Trigger::Destroyed => Self::Destroyed,
            Trigger::ClipEnd => Self::ClipEnd,
            Trigger::PathEnd => Self::PathEnd,
            Trigger::RoundOver => Self::RoundOver,
            Trigger::Crushed => Self::Crushed,
            Trigger::Impact { with, speed } => {
                Self::Impact { tags: with, speed: speed.abs().to_bits(), source: ImpactSource::default() }
            }
            Trigger::TimelineEnd { timeline } => Self::TimelineEnd(timeline),
            Trigger::JointBreak => Self::JointBreak,
            _ => PointerEvent::awaited_by(trigger).map(|(what, tags)| Self::Pointer {
                what,
                pointer: 0,
                tags,
            })?,
        })
    }

    /// The pointer that caused it.
    pub fn pointer(self) -> Option<usize> {
        match self {
            Self::Pointer { pointer, .. } => Some(pointer.into()),
            Self::Widget(..) => Some(WIDGET),
            _ => None,
        }
    }

    /// Whether every entity hears it when the scene does.
    pub fn is_broadcast(self) -> bool {
        !matches!(self, Self::Start | Self::Pointer { .. })
    }

    pub fn answers(self, awaited: Self) -> bool {
        match (self, awaited) {
            (Self::Touch(tags), Self::Touch(with))
            | (Self::Touching(tags), Self::Touching(with))
            | (Self::Untouch(tags), Self::Untouch(with)) => with.is_empty() || with.meets(tags),
            (Self::Pointer { what, tags, .. }, Self::Pointer { what: awaited, tags: with, .. }) => {
                what.answers(awaited) && (with.is_empty() || with.meets(tags))
            }
            (Self::Impact { tags, speed, .. }, Self::Impact { tags: with, speed: least, .. }) => {
                speed >= least && (with.is_empty() || with.meets(tags))
            }
            _ => self == awaited,
        }
    }

    pub fn sets_off(self, trigger: Trigger) -> bool {
        Self::awaited_by(trigger).is_some_and(|awaited| self.answers(awaited))
    }
}

/// The events that a prefab's rules and scripts wait for. No other is queued for it, so none takes from the budget.
#[derive(Default)]
pub(crate) struct Subscriptions(Vec<EventKind>);

impl Subscriptions {
    pub fn of(rules: &[Rule]) -> Self {
        Self(rules.iter().filter_map(|rule| EventKind::awaited_by(rule.on)).collect())
    }

    pub fn add(&mut self, what: EventKind) {
        if !self.0.contains(&what) {
            self.0.push(what);
        }
    }

    /// Whether it includes some such event of a finger or the mouse.
    pub fn hears(&self, wanted: fn(PointerEvent) -> bool) -> bool {
        self.0.iter().any(|&awaited| matches!(awaited, EventKind::Pointer { what, .. } if wanted(what)))
    }

    /// Whether it includes the start, the continuation or the end of a contact with an entity that has these tags.
    pub fn includes_contact(&self, tags: Tags) -> bool {
        [EventKind::Touch, EventKind::Touching, EventKind::Untouch]
            .into_iter()
            .any(|what| self.includes(what(tags)))
    }

    #[inline]
    pub fn includes(&self, what: EventKind) -> bool {
        self.0.iter().any(|&awaited| what.answers(awaited))
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Event {
    pub what: EventKind,
    /// With none, it is for the scene and, if it is broadcast, for every entity.
    pub to: Entity,
    pub other: Entity,
    pub amount: f64,
}

impl Event {
    pub fn to_scene(what: EventKind) -> Self {
        Self { what, to: Entity::NONE, other: Entity::NONE, amount: 0.0 }
    }
}

//! The events that a handler can wait for.

use tickloft_shared::bytecode::{On, WidgetEvent};
use tickloft_shared::game::{Trigger, Way};
use tickloft_shared::ids::{ActionId, RefKind, SignalId, Tags, TimelineId};

/// What follows an event's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    Nothing,
    /// Optional.
    Tags,
    Name(RefKind),
    /// Seconds, again and again.
    Period,
    /// Seconds, once.
    Delay,
    /// Optional pixels.
    Margin,
    Widget,
}

#[derive(Debug)]
pub struct Event {
    pub name: &'static str,
    pub doc: &'static str,
    /// The trigger, with its argument left empty.
    pub on: On,
    pub argument: Argument,
    pub has_other: bool,
    pub has_amount: bool,
    /// It never happens to a scene.
    pub needs_entity: bool,
}

const fn event(name: &'static str, on: On, doc: &'static str) -> Event {
    Event {
        name,
        doc,
        on,
        argument: Argument::Nothing,
        has_other: false,
        has_amount: false,
        needs_entity: false,
    }
}

const fn rule(name: &'static str, trigger: Trigger, doc: &'static str) -> Event {
    event(name, On::Rule(trigger), doc)
}

/// Something that happens to an entity.
const fn own(name: &'static str, trigger: Trigger, doc: &'static str) -> Event {
    Event { needs_entity: true, ..rule(name, trigger, doc) }
}

/// Something that happens between an entity and another.
const fn meeting(name: &'static str, trigger: Trigger, doc: &'static str) -> Event {
    Event { has_other: true, ..own(name, trigger, doc) }
}

/// Something that a finger does to an entity, or else to the scene.
const fn finger(name: &'static str, trigger: Trigger, doc: &'static str) -> Event {
    Event { has_other: true, has_amount: true, ..rule(name, trigger, doc) }
}

/// `amount` is the number of the widget's copy.
const fn widget(name: &'static str, what: WidgetEvent, doc: &'static str) -> Event {
    event(name, On::Widget(what, 0), doc).taking(Argument::Widget).with_amount()
}

impl Event {
    const fn taking(self, argument: Argument) -> Self {
        Self { argument, ..self }
    }

    const fn with_amount(self) -> Self {
        Self { has_amount: true, ..self }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        EVENTS.iter().find(|event| event.name == name)
    }

    /// How its handler starts.
    pub fn example(&self) -> String {
        let argument = match self.argument {
            Argument::Nothing => "",
            Argument::Tags => " \"tag\"",
            Argument::Name(_) | Argument::Widget => " \"name\"",
            Argument::Period | Argument::Delay => " 0.5",
            Argument::Margin => " 32",
        };
        format!("on {}{argument}", self.name)
    }
}

const ACTION: Argument = Argument::Name(RefKind::Action);

#[rustfmt::skip]
pub const EVENTS: &[Event] = &[
    rule("spawn", Trigger::Start, "The entity spawns."),
    rule("start", Trigger::Start, "The scene starts, or the entity spawns."),
    event("enter", On::Enter, "Its state begins."),
    event("exit", On::Exit, "Its state ends."),
    rule("tick", Trigger::Always, "In every step."),
    rule("every", Trigger::Start, "Again and again, counted from the spawn or its state's start.").taking(Argument::Period),
    rule("after", Trigger::Start, "Once, counted from the spawn or its state's start.").taking(Argument::Delay),
    meeting("touch", Trigger::Touch { with: Tags::NONE }, "A contact with `other` begins.").taking(Argument::Tags),
    meeting("touching", Trigger::Touching { with: Tags::NONE }, "In every further step of a contact.").taking(Argument::Tags),
    meeting("untouch", Trigger::Untouch { with: Tags::NONE }, "A contact with `other` ends.").taking(Argument::Tags),
    meeting("hurt", Trigger::Hurt, "`other` hurts it by `amount`.").with_amount(),
    meeting("death", Trigger::Death, "`other` kills it.").with_amount(),
    meeting("hit", Trigger::Hit, "It hurts `other` by `amount`.").with_amount(),
    meeting("collected", Trigger::Collected, "`other` collects it. `amount` is that of its `Pickup`.").with_amount(),
    own("destroyed", Trigger::Destroyed, "It is about to be removed."),
    own("wall", Trigger::Wall, "It runs into a wall, a ceiling or the scene's edge."),
    meeting("land", Trigger::Land, "It lands on a tile or on `other`, at the speed `amount`.").with_amount(),
    meeting("crushed", Trigger::Crushed, "`other`, a moving `Solid`, squeezes it against something."),
    meeting("impact", Trigger::Impact { with: Tags::NONE, speed: 0.0 }, "It and `other`, or a tile, strike each other at the speed `amount`, and one of them is a rigid body.").taking(Argument::Tags).with_amount(),
    rule("timeline_end", Trigger::TimelineEnd { timeline: TimelineId(0) }, "The timeline reaches its end, or is skipped.").taking(Argument::Name(RefKind::Timeline)),
    meeting("joint_break", Trigger::JointBreak, "One of its joints to `other` breaks, under the force `amount`.").with_amount(),
    own("jump", Trigger::Jump, "Its `Platformer` jumps."),
    own("fire", Trigger::Fire, "Its `Spawner` fires."),
    own("path_end", Trigger::PathEnd, "A path that is followed once reaches its end."),
    own("clip_end", Trigger::ClipEnd, "A clip that plays once reaches its end."),
    Event { needs_entity: true, ..event("leave_view", On::LeaveView(0.0), "It has been in the view, and is now outside.") }.taking(Argument::Margin),
    Event { has_other: true, ..rule("signal", Trigger::Signal { signal: SignalId(0) }, "A signal arrives from `other`, a rule or a frame of its clip.") }.taking(Argument::Name(RefKind::Signal)).with_amount(),
    rule("press", Trigger::Pressed { action: ActionId(0) }, "An input action goes down.").taking(ACTION),
    rule("release", Trigger::Released { action: ActionId(0) }, "An input action comes up.").taking(ACTION),
    event("button", On::Button(0), "A widget with that name is pressed. `amount` is the number of its copy.").taking(Argument::Widget).with_amount(),
    widget("widget_drag", WidgetEvent::Drag, "A widget with that name is picked up. `amount` is the number of its copy."),
    Event { has_other: true, ..widget("widget_drop", WidgetEvent::Drop, "It is dropped on the world, at `pointer()` and on `other`.") },
    widget("widget_drag_end", WidgetEvent::DragEnd, "Its drag is over, wherever it ended."),
    widget("widget_receive", WidgetEvent::Receive, "A widget is dropped on the one with that name. `amount` is its copy, and `dragged_copy()` the other's."),
    finger("finger_down", Trigger::FingerDown, "A finger comes down on its `Collider`. `amount` is the finger's id. The scene hears of fingers what no entity does, with what they are on as `other`."),
    finger("finger_up", Trigger::FingerUp, "That finger lifts, or is cancelled."),
    finger("tap", Trigger::Tap, "A finger lifts without having moved."),
    finger("double_tap", Trigger::DoubleTap, "A second tap follows the first at once."),
    finger("long_press", Trigger::LongPress, "A finger rests for half a second."),
    finger("drag_start", Trigger::DragStart, "A finger begins to move."),
    finger("drag", Trigger::Drag, "In each step in which that finger moves."),
    finger("drop", Trigger::Drop { onto: Tags::NONE }, "That finger lets go, over `other`.").taking(Argument::Tags),
    finger("drag_end", Trigger::DragEnd, "A drag is over, after its drop or without one."),
    finger("receive", Trigger::Receive { from: Tags::NONE }, "`other`, or a widget, is dropped on it.").taking(Argument::Tags),
    finger("swipe", Trigger::Swipe { way: None }, "A finger lifts while it moves fast. `swipe()` is the way."),
    finger("swipe_left", Trigger::Swipe { way: Some(Way::Left) }, "A swipe to the left."),
    finger("swipe_right", Trigger::Swipe { way: Some(Way::Right) }, "A swipe to the right."),
    finger("swipe_up", Trigger::Swipe { way: Some(Way::Up) }, "A swipe upwards."),
    finger("swipe_down", Trigger::Swipe { way: Some(Way::Down) }, "A swipe downwards."),
    finger("pinch", Trigger::Pinch { apart: None }, "Two fingers move, and are `amount` times as far apart as a step ago."),
    finger("wheel", Trigger::Wheel { up: None }, "The mouse wheel turns by `amount` notches, towards the player if positive."),
    Event { has_other: true, ..rule("hover", Trigger::Hover, "The mouse, or a finger that is down, comes over it.") },
    Event { has_other: true, ..rule("unhover", Trigger::Unhover, "It leaves again.") },
    rule("round_over", Trigger::RoundOver, "The scene's round timer runs out."),
    event("suspend", On::Suspend, "The app goes to the background."),
    event("resume", On::Resume, "The game comes back, or is launched again, after `amount` seconds.").with_amount(),
    event("back", On::Back, "Back is pressed while no menu is open."),
];

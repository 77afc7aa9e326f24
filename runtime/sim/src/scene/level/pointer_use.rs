//! Whether a scene listens to fingers and the mouse. If it does not, they are no part of its input or its state.

use tickloft_shared::bytecode::Native;
use tickloft_shared::game::Who;
use tickloft_shared::schema::{Described, Value};

use super::Level;
use crate::scene::events::Subscriptions;
use crate::scene::pointer_event::PointerEvent;

/// The functions whose results come from fingers or the mouse.
const READERS: [Native; 13] = [
    Native::Pointer,
    Native::ScreenPointer,
    Native::PointerStart,
    Native::PointerMoved,
    Native::PointerVelocity,
    Native::PointerDown,
    Native::Swipe,
    Native::Twist,
    Native::FingerCount,
    Native::FingerDown,
    Native::Finger,
    Native::ScreenFinger,
    Native::Hovered,
];

#[derive(Default)]
pub(crate) struct PointerUse {
    pub in_use: bool,
    /// Something asks what the pointer is over.
    pub hovers: bool,
    /// What the scene's own rules and script wait for.
    pub scene: Subscriptions,
}

impl PointerUse {
    pub(super) fn of(level: &Level) -> Self {
        let mut scene = Subscriptions::of(&level.settings().rules);
        let script = level.settings().script.map(|script| &level.prepared_scripts[script.index()]);
        script.iter().flat_map(|script| script.awaited()).for_each(|what| scene.add(what));
        let heard = |wanted: fn(PointerEvent) -> bool| {
            scene.hears(wanted) || level.prefabs.iter().any(|prefab| prefab.subscriptions.hears(wanted))
        };
        let calls = |native| level.programs().any(|program| program.calls(native) > 0);
        let mut rules = level.prefabs.iter().flat_map(|prefab| &prefab.rules).chain(&level.settings().rules);
        let in_use = heard(|_| true)
            || READERS.into_iter().any(calls)
            || level.prefabs.iter().any(|prefab| prefab.draggable.exists() || prefab.pan_zoom.exists())
            || level.timelines.actions().any(|action| holds(&action.to_value(), &Who::Pointer.to_value()))
            || rules.any(|rule| holds(&rule.to_value(), &Who::Pointer.to_value()));
        Self { in_use, hovers: heard(PointerEvent::is_hover) || calls(Native::Hovered), scene }
    }
}

/// Whether a part is anywhere within a value.
fn holds(value: &Value, part: &Value) -> bool {
    let fields = value.as_fields().into_iter().flat_map(|fields| &fields.0).map(|(_, inner)| inner);
    value == part || fields.chain(value.as_list().unwrap_or_default()).any(|inner| holds(inner, part))
}

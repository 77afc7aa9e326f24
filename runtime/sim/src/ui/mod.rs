//! HUDs and menus: layout, text, focus and pointers. What is open and focused is in `scene::state`.

mod drag;
mod field;
mod focus;
mod interact;
mod layout;
pub(crate) mod overflow;
mod values;

pub(crate) use drag::cancel_widget_drag;
pub(crate) use interact::advance;
pub(crate) use values::Values;

use self::layout::Sources;
use crate::core::math::Rect;
use crate::scene::level::Level;
use crate::scene::state::{LayoutKey, Menus, OpenScreen, State, follow_language};

/// Lays out each open screen whose values, safe area or language have changed.
pub(crate) fn refresh(level: &Level, state: &mut State, safe: Rect, device_language: u16) {
    let key = LayoutKey { safe, language: follow_language(level, state, device_language) };
    let Menus { stack, laid_out, layouts, editing, .. } = &mut state.menus;
    for &OpenScreen { tree, .. } in stack.iter() {
        let keyed = &mut state.timelines.widgets;
        laid_out[tree].key.take_if(|_| keyed.take_change(level.trees[tree].screen));
        let sources = Sources { level, tree, text: &state.text, editing: editing.as_ref(), keyed };
        *layouts += u64::from(laid_out[tree].refresh(sources, &state.values, key));
    }
}

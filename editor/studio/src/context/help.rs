//! What the user is attending to, so that Help can open the manual there. Panels offer topics as they are drawn.

use eframe::egui::{self, Id, Rect, Ui};

use super::panels::Panel;

/// Something that the manual describes.
#[derive(Clone, Debug, PartialEq)]
pub enum Topic {
    /// A link's target, from the manual's own folder, such as `maps.md#terrains`.
    Page(&'static str),
    Panel(Panel),
    /// A component, or another part of a form.
    Name(String),
    Field {
        record: &'static str,
        field: &'static str,
    },
    /// A word of a script or of a material.
    Word {
        word: String,
        in_material: bool,
    },
}

fn id() -> Id {
    Id::unique("help topic")
}

/// The last offer of a frame counts, so a part overrules the panel that it is in.
pub fn offer(ctx: &egui::Context, topic: Topic) {
    ctx.data_mut(|data| _ = data.insert_temp(id(), Some(topic)));
}

/// What was offered since this was last asked.
pub fn take_offer(ctx: &egui::Context) -> Option<Topic> {
    ctx.data_mut(|data| data.remove_temp::<Option<Topic>>(id())).flatten()
}

/// Whether the control that is being typed in lies in `rect`, or if there is none, the pointer.
pub fn is_attended(ui: &Ui, rect: Rect) -> bool {
    match ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id)) {
        Some(typing) => typing.layer_id == ui.layer_id() && rect.contains(typing.interact_rect.center()),
        None => ui.rect_contains_pointer(rect),
    }
}

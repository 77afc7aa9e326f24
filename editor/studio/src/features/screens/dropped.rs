//! The widgets that assets become when they are dropped on a screen.

use eframe::egui::Ui;
use glam::Vec2;
use tickloft_project::document::Widget;
use tickloft_project::edits::screens;
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::game::Anchor;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Described, Value};

use crate::context::Context;
use crate::ui::dropping;

fn widget_of(cx: &Context, Asset { kind, name }: &Asset) -> Option<(Widget, &'static str)> {
    let with = |field, text| {
        let mut widget = Widget::default();
        screens::set(&mut widget, field, Value::Text(text));
        widget
    };
    match kind {
        AssetKind::Ref(RefKind::Frame) => Some((with("icon", name.clone()), "Add it as a picture")),
        AssetKind::Ref(RefKind::Value) => {
            Some((with("text", format!("{{{name}}}")), "Add a text that shows it"))
        }
        AssetKind::Ref(RefKind::Screen) => {
            let can_be_group =
                screens::groups_for(cx.history.doc(), cx.history.open_screen()?.0).contains(&name.as_str());
            can_be_group.then(|| (screens::of_group(name), "Add it as a group"))
        }
        _ => None,
    }
}

/// To be called while the pointer is over the screen or its tree. `offset` is from the safe area's top left.
pub fn offer(ui: &Ui, cx: &mut Context, offset: Option<Vec2>) {
    let Some(asset) = dropping::held(ui) else { return };
    let Some((mut widget, what)) = widget_of(cx, &asset) else { return };
    if dropping::promise(ui, what) {
        if let Some(offset) = offset {
            screens::set(&mut widget, "anchor", Anchor::TopLeft.to_value());
            screens::set(&mut widget, "offset", offset.to_value());
        }
        cx.edit_screen(&format!("Add {}", asset.name), None, |screen, _| {
            screens::insert(screen, Vec::new(), widget, true)
        });
    }
}

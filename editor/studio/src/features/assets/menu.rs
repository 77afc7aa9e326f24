//! The menu of an asset's line.

use std::path::Path;

use eframe::egui::{self, Ui};
use lucide_icons::Icon;
use tickloft_project::{Asset, AssetKind};

use crate::context::Context;
use crate::context::commands::Command;
use crate::context::debugging::DebugRequest;
use crate::context::requests::{AssetDialog, Request};
use crate::ui::widgets;

/// A line of an asset's menu, with the keys that do the same to the chosen asset.
fn keyed_item(ui: &mut Ui, command: Command, text: &str) -> bool {
    let item = egui::Button::new((widgets::icon(command.icon()), text)).shortcut_text(command.keys(ui));
    ui.add(item.gap(8.0)).accessible_name(text).clicked()
}

pub fn menu(ui: &mut Ui, cx: &mut Context, asset: &Asset) {
    ui.set_min_width(190.0);
    if asset.kind == AssetKind::Recording
        && widgets::menu_button(ui, Icon::Bug, "Debug this recording")
        && let Some(path) = cx.history.project().path_of(asset)
    {
        cx.shell.request(Request::Debug(DebugRequest::Recording { path, tick: None }));
    }
    if widgets::menu_button(ui, Icon::Search, "Where is this used?") {
        cx.shell.ask(AssetDialog::Uses(asset.clone()));
    }
    if keyed_item(ui, Command::RenameAsset, "Rename…") {
        cx.shell.ask(AssetDialog::Rename(asset.clone()));
    }
    if let Some(path) = cx.history.project().path_of(asset) {
        if keyed_item(ui, Command::DuplicateAsset, "Duplicate…") {
            cx.shell.ask(AssetDialog::Duplicate(asset.clone()));
        }
        if widgets::menu_button(ui, Icon::FolderOpen, "Show its folder") {
            cx.open_externally(Path::new(&path).parent().unwrap_or(Path::new("")));
        }
    }
    ui.separator();
    if keyed_item(ui, Command::DeleteAsset, "Delete from the project") {
        cx.shell.ask(AssetDialog::Delete(asset.clone()));
    }
}

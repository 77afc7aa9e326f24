//! The toolbar over a scene or a prefab, and the menu of a right click.

use eframe::egui::{self, Popup, Ui};
use lucide_icons::Icon;

use crate::context::Context;
use crate::context::commands::Command;
use crate::context::commands::Command::*;
use crate::features::scene::SceneEditor;
use crate::ui::commands::{ARRANGE, menu_items};
use crate::ui::viewport::controls::{separator, snapping, stale};
use crate::ui::viewport::phones;
use crate::ui::{theme, widgets};

pub fn show(ui: &mut Ui, editor: &mut SceneEditor, cx: &mut Context) {
    [MoveTool, RotateTool, ScaleTool, ShapeTool, TerrainPen, RegionTool]
        .into_iter()
        .for_each(|command| command.tool(ui, cx));
    separator(ui);
    snapping(ui, cx);
    SnapToEntities.tool(ui, cx);
    separator(ui);
    Popup::menu(&widgets::icon_button(ui, Icon::AlignStartVertical, "Align and flip"))
        .show(|ui| menu_items(ui, cx, ARRANGE));
    separator(ui);
    [ShowGrid, OutlineColliders, ShowLights, ShowParallax, AnimateParticles]
        .into_iter()
        .for_each(|command| command.tool(ui, cx));
    if cx.history.focus.isolated.is_none() {
        phones::picker(ui, cx);
    }
    widgets::from_right(ui, |ui| {
        framing(ui, editor, cx, &[ActualSize, FrameSelection, FrameAll]);
        if !stale(ui, cx)
            && let Some(at) = editor.pointer
        {
            let at = at.round() + 0.0;
            ui.add(egui::Label::new(egui::RichText::new(format!("{}, {}   ", at.x, at.y)).weak()).truncate());
        }
    });
}

/// Draws the zoom level and the framing commands, from right to left.
pub fn framing(ui: &mut Ui, editor: &mut SceneEditor, cx: &mut Context, commands: &[Command]) {
    let zoom = editor.seen.map_or(1.0, |camera| camera.zoom);
    let zoom = egui::Label::new(egui::RichText::new(format!("{:.0}%", zoom * 100.0)).weak());
    ui.add_sized([40.0, theme::ROW], zoom).on_hover_text("Zoom");
    commands.iter().for_each(|command| command.tool(ui, cx));
}

/// What a right click on an entity offers.
pub fn entity_menu(ui: &mut Ui, cx: &mut Context) {
    if cx.history.focus.selection.entities().is_empty() {
        return menu_items(ui, cx, &[&[Paste, NewEntity], &[SelectAll, ShowAll, FrameAll]]);
    }
    let prefab: &[Command] = match cx.shell.command(Unpack).enabled {
        true => &[EditPrefab, ApplyOverrides, RevertOverrides, Unpack, MakeVariant, MakePrefab],
        false => &[MakePrefab],
    };
    menu_items(ui, cx, &[&[Cut, Copy, Paste, Duplicate, Delete], &[RenameEntity, Group, Hide, Lock], prefab]);
}

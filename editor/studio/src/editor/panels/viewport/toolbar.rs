//! The toolbar over a scene or a prefab, and the menu of a right click.

use eframe::egui::{self, DragValue, Popup, Ui};
use lucide_icons::Icon;

use crate::editor::actions::Action::{self, *};
use crate::editor::bars::{ARRANGE, menu_items};
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};

pub fn separator(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(9.0).shrink(3.0));
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    [MoveTool, RotateTool, ScaleTool, ShapeTool].into_iter().for_each(|action| action.tool(ui, workspace));
    separator(ui);
    snapping(ui, workspace);
    SnapToEntities.tool(ui, workspace);
    separator(ui);
    Popup::menu(&widgets::icon_button(ui, Icon::AlignStartVertical, "Align and flip"))
        .show(|ui| menu_items(ui, workspace, ARRANGE));
    separator(ui);
    [ShowGrid, OutlineColliders, AnimateParticles].into_iter().for_each(|action| action.tool(ui, workspace));
    if workspace.history.focus.alone.is_none() {
        super::phones::picker(ui, workspace);
    }
    widgets::from_right(ui, |ui| {
        framing(ui, workspace, &[ActualSize, FrameSelection, FrameAll]);
        if !stale(ui, workspace)
            && let Some(at) = workspace.viewport.pointer
        {
            let at = at.round() + 0.0;
            ui.add(egui::Label::new(egui::RichText::new(format!("{}, {}   ", at.x, at.y)).weak()).truncate());
        }
    });
}

pub fn snapping(ui: &mut Ui, workspace: &mut Workspace) {
    Snap.tool(ui, workspace);
    let grid = DragValue::new(&mut workspace.viewport.grid.0).range(1.0..=4096.0).max_decimals(0);
    ui.add(grid.suffix(" px")).accessible_name("Grid size").on_hover_text("The size of the grid");
}

/// From the right.
pub fn framing(ui: &mut Ui, workspace: &mut Workspace, actions: &[Action]) {
    let zoom = workspace.viewport.seen.map_or(1.0, |lens| lens.zoom);
    let zoom = egui::Label::new(egui::RichText::new(format!("{:.0}%", zoom * 100.0)).weak());
    ui.add_sized([40.0, theme::ROW], zoom).on_hover_text("Zoom");
    actions.iter().for_each(|action| action.tool(ui, workspace));
}

/// Says so, if the picture is behind because of errors.
pub fn stale(ui: &mut Ui, workspace: &Workspace) -> bool {
    let stale = workspace.baking.errors() > 0;
    if stale {
        let text = egui::RichText::new("Showing the last version without errors  ").color(theme::WARNING);
        ui.add(egui::Label::new(text).truncate());
    }
    stale
}

/// What a right click on an entity offers.
pub fn entity_menu(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.history.focus.selection.entities().is_empty() {
        return menu_items(ui, workspace, &[&[Paste, NewEntity], &[SelectAll, ShowAll, FrameAll]]);
    }
    let prefab: &[Action] = match Unpack.is_enabled(workspace) {
        true => &[EditPrefab, ApplyOverrides, RevertOverrides, Unpack, MakePrefab],
        false => &[MakePrefab],
    };
    menu_items(
        ui,
        workspace,
        &[&[Cut, Copy, Paste, Duplicate, Delete], &[RenameEntity, Group, Hide, Lock], prefab],
    );
}

pub fn widget_menu(ui: &mut Ui, workspace: &mut Workspace) {
    menu_items(ui, workspace, &[&[Cut, Copy, Paste, Duplicate, Delete]]);
}

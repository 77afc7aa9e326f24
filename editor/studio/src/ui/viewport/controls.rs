//! The toolbar's controls and the keys that work alike on a scene and on a screen.

use eframe::egui::{self, DragValue, Key, Modifiers, Ui};
use glam::Vec2;

use super::canvas::Canvas;
use crate::context::Context;
use crate::context::commands::Command;
use crate::ui::theme;

pub fn separator(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(9.0).shrink(3.0));
}

pub fn snapping(ui: &mut Ui, cx: &mut Context) {
    Command::Snap.tool(ui, cx);
    let grid = DragValue::new(&mut cx.viewport.grid).range(1.0..=4096.0).max_decimals(0);
    ui.add(grid.suffix(" px")).accessible_name("Grid size").on_hover_text("The size of the grid");
}

/// The tolerance that an outline is first traced with, in pixels.
pub const USUAL_TOLERANCE: f32 = 1.5;

/// The field for the tolerance of tracing. True if it changed.
pub fn tolerance(ui: &mut Ui, pixels: &mut f32) -> bool {
    let field =
        DragValue::new(pixels).range(0.0..=64.0).speed(0.05).max_decimals(1).prefix("± ").suffix(" px");
    let about = "How far the outline may stray from the picture. More gives fewer corners.";
    ui.add(field).accessible_name("Tolerance").on_hover_text(about).changed()
}

/// Says so, if the picture is behind because of errors.
pub fn stale(ui: &mut Ui, cx: &Context) -> bool {
    let stale = cx.baking.errors() > 0;
    if stale {
        let words = match cx.baking.has_stand_ins {
            true => "An outline needs mending  ",
            false => "Showing the last version without errors  ",
        };
        let text = egui::RichText::new(words).color(theme::warning());
        ui.add(egui::Label::new(text).truncate());
    }
    stale
}

/// Whether Escape was meant for the viewport: it had the keys in the last frame too, so no field or menu just closed.
pub fn escaped(canvas: &Canvas, cx: &Context) -> bool {
    cx.viewport.has_keys == [true; 2] && canvas.ui.input(|input| input.key_pressed(Key::Escape))
}

/// How far the arrow keys ask to go: a pixel, or a cell of the grid.
pub fn nudge(canvas: &Canvas, cx: &Context) -> Option<Vec2> {
    (cx.viewport.has_keys[1] && cx.shell.focused.shows_selection()).then_some(())?;
    let arrows = [
        (Key::ArrowLeft, Vec2::NEG_X),
        (Key::ArrowRight, Vec2::X),
        (Key::ArrowUp, Vec2::NEG_Y),
        (Key::ArrowDown, Vec2::Y),
    ];
    let presses = |key| canvas.ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as f32;
    let way: Vec2 = arrows.into_iter().map(|(key, way)| way * presses(key)).sum();
    let far = cx.viewport.snap != canvas.modifiers.shift;
    (way != Vec2::ZERO).then_some(way * if far { canvas.grid } else { 1.0 })
}

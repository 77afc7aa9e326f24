//! What the editors of scenes, tile maps and screens draw the viewport with, and how the last two plug into it.

pub mod animation;
pub mod canvas;
pub mod controls;
pub mod corners;
pub mod phones;

use eframe::egui::{Response, Ui};

use self::canvas::Canvas;
use crate::context::Context;

/// Takes over the pointer in the scene's picture, as painting a tile map does.
pub trait ViewportTool {
    /// Called before the picture is drawn.
    fn input(&mut self, canvas: &Canvas, cx: &mut Context);

    /// Called after the picture is drawn.
    fn overlay(&mut self, canvas: &Canvas, cx: &mut Context);

    /// Escape has just cancelled a drag, and must not clear the selection as well.
    fn was_interrupted(&self) -> bool;
}

/// Takes over the whole picture and its toolbar, as editing a screen does.
pub trait ViewportEditor {
    /// `response` is that of the whole picture.
    fn picture(&mut self, ui: &Ui, cx: &mut Context, response: &Response);

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Context);
}

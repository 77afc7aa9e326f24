//! The list of frames, of which several can be selected.

use eframe::egui::{Color32, Modifiers, Rect, Response, ScrollArea, Sense, Ui, vec2};
use tickloft_project::Asset;
use tickloft_shared::ids::{FrameId, RefKind};
use tickloft_shared::pack::builtin;

use super::LINE;
use crate::context::Context;
use crate::context::baking::pictures::Pictures;
use crate::context::commands::Command;
use crate::ui::widgets::{self, Row};

#[derive(Default)]
pub struct FrameList {
    query: String,
    /// The selected frames' names, in the order in which they were selected.
    pub selected: Vec<String>,
}

/// The frames whose names match: the atlases' first, then tiles, then the built-in ones.
pub fn matching<'a>(pictures: &'a Pictures, query: &str) -> Vec<(&'a String, FrameId)> {
    let frames = pictures.frames.iter().filter(|(name, _)| widgets::matches(name, query));
    let mut found: Vec<_> = frames.map(|(name, &frame)| (name, frame)).collect();
    found.sort_by(|a, b| crate::wording::by_name(a.0, b.0));
    found.sort_by_cached_key(|&(_, frame)| {
        let is_tile = !pictures.baked.debug.frames[frame.index()].file.starts_with("atlases/");
        (frame.index() < builtin::COUNT, is_tile)
    });
    found
}

/// A row with a frame's picture at its start.
pub fn row(ui: &mut Ui, pictures: &Pictures, frame: Option<FrameId>, row: Row, sense: Sense) -> Response {
    let response = Row { height: LINE, margins: (32.0, 6.0), ..row }.show(ui, sense);
    let thumbnail = Rect::from_center_size(response.rect.left_center() + vec2(14.0, 0.0), vec2(20.0, 20.0));
    frame.inspect(|&frame| pictures.paint(ui.painter(), thumbnail, frame, Color32::WHITE));
    response
}

impl FrameList {
    /// Selects a frame alone, or with the command key adds it or takes it away.
    pub fn click(&mut self, name: &str, modifiers: Modifiers) {
        let was_selected = modifiers.command && self.selected.iter().any(|other| other == name);
        self.selected.retain(|other| modifiers.command && other != name);
        self.selected.extend((!was_selected).then(|| name.to_owned()));
    }

    /// True if a frame was double-clicked.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, pictures: &Pictures) -> bool {
        self.selected.retain(|name| pictures.frames.contains_key(name));
        widgets::from_right(ui, |ui| {
            Command::Import.tool(ui, cx);
            widgets::search(ui, &mut self.query, "Search frames");
        });
        let (found, mut opened) = (matching(pictures, &self.query), false);
        if found.is_empty() {
            ui.weak("No frame matches.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, LINE, found.len(), |ui, rows| {
            for at in rows {
                let (name, frame) = found[at];
                let size = pictures.baked.pack.art.frames[frame.index()].size;
                let line = Row {
                    detail: &format!("{} × {}", size.x, size.y),
                    ..Row::new(name, self.selected.contains(name))
                };
                let line = row(ui, pictures, Some(frame), line, Sense::click_and_drag());
                let line = line.accessible_name(format!("Frame {name}"));
                line.dnd_set_drag_payload(Asset::new(RefKind::Frame, name));
                let line = line.on_hover_text("Drag it into the scene. Shift or Ctrl selects several.");
                opened |= line.double_clicked();
                if !line.clicked() {
                    continue;
                }
                let modifiers = ui.input(|input| input.modifiers);
                let first =
                    self.selected.first().and_then(|first| found.iter().position(|(name, _)| *name == first));
                match first.filter(|_| modifiers.shift) {
                    Some(first) => {
                        let run = (0..=at.abs_diff(first))
                            .map(|step| if at < first { first - step } else { first + step });
                        self.selected = run.map(|at| found[at].0.clone()).collect();
                    }
                    None => self.click(name, modifiers),
                }
            }
        });
        opened
    }
}

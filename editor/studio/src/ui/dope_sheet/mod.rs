//! The dope sheet and its curve editor. It is given rows of keys and changes them in place, and knows no document.

mod curves;
mod edits;
mod lanes;
mod ruler;
mod toolbar;

use std::collections::BTreeSet;

use eframe::egui::{self, Rect, Ui};
use tickloft_shared::game::Key;
use tickloft_shared::schema::Value;

use self::edits::{Copied, Selected};
use self::ruler::Scale;
use super::theme::{self, ROW};
use super::widgets;
use crate::context::playhead::Playhead;

#[derive(Clone, PartialEq)]
pub struct Sheet {
    pub seconds: f32,
    pub rows: Vec<Row>,
}

/// One track. No two have the same group and label.
#[derive(Clone, PartialEq)]
pub struct Row {
    /// What it animates. The rows of a group are adjacent.
    pub group: String,
    pub label: String,
    pub keys: Vec<Key<Value>>,
    /// False for a track that changes in steps, and so has no curves.
    pub blends: bool,
    /// The value that a new key at the playhead takes.
    pub current: Option<Value>,
    pub highlighted: bool,
}

/// What the user did in one frame.
#[derive(Default)]
pub struct Outcome {
    /// The sheet was changed, and this names the step of undo.
    pub edit: Option<&'static str>,
    /// A group's label, or that of one of its rows.
    pub clicked: Option<(String, Option<String>)>,
}

#[derive(Default)]
pub struct DopeSheet {
    selected: Selected,
    /// The group and the label of the row whose curves are shown.
    row: Option<(String, String)>,
    folded: BTreeSet<String>,
    shows_curves: bool,
    /// The time at the left edge, and the points to a second. With none, the whole length fits.
    view: Option<(f32, f32)>,
    /// How far the rows are scrolled, in points.
    scroll: f32,
    /// The highlighted group that was last scrolled into sight.
    revealed: Option<String>,
    drag: Option<lanes::Drag>,
    curve_drag: Option<curves::Drag>,
    copied: Vec<Copied>,
}

/// What the parts of the sheet work on in one frame.
struct Frame<'a> {
    playhead: &'a mut Playhead,
    sheet: &'a mut Sheet,
    outcome: Outcome,
}

impl DopeSheet {
    pub fn show(&mut self, ui: &mut Ui, playhead: &mut Playhead, sheet: &mut Sheet) -> Outcome {
        self.show_with(ui, playhead, sheet, |_| {})
    }

    /// `tools` draws at the start of the toolbar.
    pub fn show_with(
        &mut self,
        ui: &mut Ui,
        playhead: &mut Playhead,
        sheet: &mut Sheet,
        tools: impl FnOnce(&mut Ui),
    ) -> Outcome {
        let (before, whole) = (sheet.clone(), ui.available_rect_before_wrap());
        let mut frame = Frame { playhead, sheet, outcome: Outcome::default() };
        self.selected.keep_those_in(frame.sheet);
        advance(ui, frame.playhead, frame.sheet.seconds);

        let (bar, body) = whole.split_top_bottom_at_y(whole.top() + ROW + 4.0);
        widgets::within(ui, bar.with_max_y(bar.top() + ROW), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            tools(ui);
            self.toolbar(ui, &mut frame);
        });
        if body.height() > ROW && body.width() > 4.0 * ROW {
            let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt("sheet").max_rect(body));
            ui.shrink_clip_rect(body);
            self.body(ui, body, &mut frame);
        }
        if let Some(command) = frame.playhead.command.take() {
            self.run(ui, command, &mut frame);
            ui.ctx().request_repaint();
        }
        let edit = frame.outcome.edit.filter(|_| *frame.sheet != before);
        Outcome { edit, ..frame.outcome }
    }

    fn body(&mut self, ui: &mut Ui, body: Rect, frame: &mut Frame) {
        let (names, times) = body.split_left_right_at_x(body.left() + (body.width() * 0.3).min(210.0));
        let (ruler, lanes) = times.split_top_bottom_at_y(body.top() + ruler::HEIGHT);
        let names = names.with_min_y(lanes.top());
        let lines = lanes::lines(frame.sheet, &self.folded);
        if ui.rect_contains_pointer(body) {
            self.scroll -= ui.input(|input| input.smooth_scroll_delta.y);
        }
        let lit = lines.iter().position(|line| frame.sheet.rows[line.rows.start].highlighted);
        let group = lit.map(|line| frame.sheet.rows[lines[line].rows.start].group.clone());
        if std::mem::replace(&mut self.revealed, group) != self.revealed
            && let Some(top) = lit.map(|line| line as f32 * lanes::LINE)
            && !(self.scroll..=self.scroll + lanes.height() - 2.0 * lanes::LINE).contains(&top)
        {
            self.scroll = top;
        }
        self.scroll = self.scroll.min(lines.len() as f32 * lanes::LINE - lanes.height()).max(0.0);
        let scale = self.scale(ui, times, frame.sheet.seconds);

        ui.painter().rect_filled(lanes, 0, theme::sunken());
        ruler::grid(ui, ruler, lanes, scale, frame);
        match self.shows_curves {
            true => self.curves(&mut clipped(ui, lanes, "curves"), lanes, scale, frame),
            false => self.lanes(&mut clipped(ui, lanes, "lanes"), lanes, scale, &lines, frame),
        }
        ruler::playhead(ui, ruler, lanes, scale, frame);
        // Last, since it can remove a row that `lines` has.
        self.names(&mut clipped(ui, names, "names"), names, &lines, frame);
    }

    /// Ctrl and the wheel zoom, and Shift and the wheel or a drag with the middle button pan.
    fn scale(&mut self, ui: &Ui, rect: Rect, seconds: f32) -> Scale {
        let fitted = (rect.width() - 2.0 * ruler::MARGIN).max(1.0) / seconds.max(0.01);
        let (start, zoom) = self.view.unwrap_or((-ruler::MARGIN / fitted, fitted));
        let mut scale = Scale { left: rect.left(), start, zoom };
        let (pinch, pan, pointer) = ui.input(|input| {
            let dragged = if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 };
            (input.zoom_delta(), input.smooth_scroll_delta.x + dragged, input.pointer.hover_pos())
        });
        if let Some(pointer) =
            pointer.filter(|_| (pinch != 1.0 || pan != 0.0) && ui.rect_contains_pointer(rect))
        {
            let under = scale.time(pointer.x);
            scale.zoom = (zoom * pinch).clamp(fitted / 8.0, fitted.max(8000.0));
            scale.start =
                (under - (pointer.x + pan - scale.left) / scale.zoom).max(-ruler::MARGIN / scale.zoom);
            self.view = Some((scale.start, scale.zoom));
        }
        scale
    }

    /// The row and the key, if exactly one is selected.
    pub fn selected_key(&self, sheet: &Sheet) -> Option<(usize, usize)> {
        let places = self.selected.places(sheet);
        places.first().copied().filter(|_| places.len() == 1)
    }
}

fn clipped(ui: &mut Ui, rect: Rect, salt: &str) -> Ui {
    let mut child = ui.new_child(egui::UiBuilder::new().id_salt(salt).max_rect(rect));
    child.shrink_clip_rect(rect);
    child
}

fn advance(ui: &Ui, playhead: &mut Playhead, seconds: f32) {
    if playhead.playing {
        playhead.time += ui.input(|input| input.stable_dt).min(0.25);
        if playhead.time >= seconds && playhead.looping {
            playhead.time %= seconds.max(0.01);
        }
        playhead.playing = playhead.time < seconds;
        ui.ctx().request_repaint();
    }
    playhead.time = playhead.time.min(seconds).max(0.0);
}

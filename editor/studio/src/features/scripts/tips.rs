//! The cards that explain a script: of the name under the pointer, and of the call that is being typed.

use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{self, Align2, Id, Key, Label, Rect, Response, Stroke, Tooltip, Ui, vec2};
use tickloft_project::document::Script;
use tickloft_project::script::{self, CallHelp};
use tickloft_project::services::{self, Hover};

use super::language::Language;
use super::page::{Page, coloured};
use super::typing::Buffer;
use crate::context::Context;
use crate::ui::{theme, widgets};

const WIDTH: f32 = 520.0;

#[derive(Default)]
pub struct Tips {
    /// What is under the pointer, with the revision and the byte that it was asked at.
    hover: Option<((u64, usize), Option<Hover>)>,
    /// The open call, with the revision and the cursor that it was found at.
    call: Option<((u64, usize), CallHelp)>,
}

impl Tips {
    /// `typed_at` is the time of the last key. The card waits for the pointer to move after that.
    pub fn show_hover(
        &mut self,
        ui: &Ui,
        cx: &Context,
        script: &str,
        page: &Page,
        text: &Response,
        typed_at: f64,
    ) {
        let moved_at = ui.input(|input| input.time - f64::from(input.pointer.time_since_last_movement()));
        let is_wanted = moved_at >= typed_at && Tooltip::should_show_tooltip(text, false);
        let Some(at) = text.hover_pos().filter(|_| is_wanted).and_then(|pointer| page.byte_at(ui, pointer))
        else {
            return;
        };
        let (project, asked) = (cx.history.project(), (cx.history.revision(), at));
        self.hover.take_if(|(known, _)| *known != asked);
        let (_, found) = self.hover.get_or_insert_with(|| {
            let file = project.doc.scripts.get(script).map_or("", |file| &file.text);
            (asked, services::hover(project, &Script::path(script), page.buffer.offset_in(file, at)))
        });
        let Some(Hover { detail, doc, .. }) = found else { return };
        let chain = page.buffer.chain_at(at);
        let is_here = cx.debugging.line.as_ref().is_some_and(|line| line.file == Script::path(script));
        let value = cx.debugging.value_of(chain).filter(|_| is_here).map(|value| (chain, value));
        text.clone().on_hover_ui_at_pointer(|ui| {
            ui.set_max_width(WIDTH);
            if let Some((chain, value)) = value {
                ui.add(Label::new(coloured(Language::Script, &format!("{chain} = {value}"))).wrap());
                ui.separator();
            }
            ui.add(Label::new(coloured(Language::Script, detail)).wrap());
            for paragraph in doc.split("\n\n").filter(|paragraph| !paragraph.is_empty()) {
                ui.add(Label::new(widgets::prose(paragraph, theme::text())).wrap());
            }
        });
    }

    /// `opens` says whether the last key starts a call or an argument. It is `None` while the keyboard is elsewhere.
    pub fn follow_call(&mut self, ui: &Ui, cx: &Context, script: &str, buffer: &Buffer, opens: Option<bool>) {
        let now = (cx.history.revision(), buffer.selection.end);
        if opens.is_none() || ui.input(|input| input.key_pressed(Key::Escape)) {
            self.call = None;
        } else if opens == Some(true) || self.call.as_ref().is_some_and(|(found_at, _)| *found_at != now) {
            let all = script::signature_help(cx.history.project(), script, &buffer.text, now.1);
            self.call = all.into_iter().next().map(|help| (now, help));
        }
    }

    /// It goes above the cursor, unless the `list` of completions is there.
    pub fn show_call(&self, ui: &Ui, cursor: Rect, list: Option<Rect>) {
        let Some((_, help)) = self.call.as_ref().filter(|_| ui.clip_rect().intersects(cursor)) else {
            return;
        };
        let (pivot, corner) = match list.is_some_and(|list| list.top() < cursor.top()) {
            true => (Align2::LEFT_TOP, cursor.left_bottom()),
            false => (Align2::LEFT_BOTTOM, cursor.left_top()),
        };
        let active = help.active.and_then(|at| help.parameters.get(at).cloned()).unwrap_or_default();
        let (mut label, plain) = (LayoutJob::default(), TextFormat::simple(theme::code(), theme::weak()));
        let marked = TextFormat {
            color: theme::strong(),
            underline: Stroke::new(1.0, theme::accent()),
            ..plain.clone()
        };
        label.append(&help.label[..active.start], 0.0, plain.clone());
        label.append(&help.label[active.clone()], 0.0, marked);
        label.append(&help.label[active.end..], 0.0, plain);
        let area = egui::Area::new(Id::unique(("signature", &help.label))).order(egui::Order::Foreground);
        area.interactable(false)
            .fade_in(false)
            .pivot(pivot)
            .fixed_pos(corner - vec2(2.0 * theme::GAP, 0.0))
            .show(ui.ctx(), |ui| {
                widgets::card().inner_margin(theme::GAP).shadow(ui.visuals().popup_shadow).show(ui, |ui| {
                    ui.set_max_width(WIDTH);
                    ui.add(Label::new(label).wrap());
                    if list.is_none() && !help.doc.is_empty() {
                        ui.add(Label::new(widgets::prose(&help.doc, theme::text())).wrap());
                    }
                });
            });
    }
}

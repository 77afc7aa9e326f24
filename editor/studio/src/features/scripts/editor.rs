//! One open script or material. The document has its text, and undo is the document's, in runs of typing.

use std::ops::Range;

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{self, Event, EventFilter, Id, Margin, ScrollArea, Shape, TextEdit, Ui, vec2};
use tickloft_project::Problem;
use tickloft_project::document::Document;

use super::commands;
use super::completion::Completion;
use super::find_bar::FindBar;
use super::language::Language;
use super::page::{Colours, GUTTER, Page};
use super::tips::Tips;
use super::typing::{Buffer, MARK, plain};
use crate::context::Context;
use crate::context::commands::{Command, ScriptCommand};
use crate::context::history::Gesture;
use crate::ui::theme;

/// After a pause of this many seconds, typing is another step of undo.
const RUN_GAP: f64 = 1.0;

/// How the cursor was moved, other than by the text field itself.
#[derive(Clone, Copy, PartialEq)]
enum Move {
    Step,
    /// If its line is out of sight, that goes to the middle of the view.
    Jump,
}

#[derive(Default)]
pub struct Editor {
    pub language: Language,
    pub name: String,
    /// A command on its text, which is carried out when it is next drawn.
    pub asked: Option<ScriptCommand>,
    buffer: Buffer,
    /// The document's text that the buffer stands for.
    file: Option<String>,
    colours: Colours,
    /// The file's problems, with the revision that they were found at.
    problems: (u64, Vec<Problem>),
    completion: Option<Completion>,
    find_bar: Option<FindBar>,
    tips: Tips,
    /// The line to go to, or 0 to take the keyboard and leave the cursor where it is.
    visiting: Option<u32>,
    /// The bytes of that line to select. Without them, the cursor goes to its end.
    columns: Option<Range<usize>>,
    /// The number of the run of typing, and the time of its last key.
    run: (u64, f64),
}

impl Editor {
    pub fn new(language: Language, name: String) -> Self {
        Self { language, name, ..Self::default() }
    }

    pub fn visit(&mut self, line: u32) {
        self.visiting = Some(line);
    }

    pub fn select(&mut self, line: u32, columns: Range<usize>) {
        (self.visiting, self.columns) = (Some(line), Some(columns));
    }

    /// The buffer as of the document's text, which may have changed while it was out of sight.
    pub fn current_buffer(&mut self, doc: &Document) -> &Buffer {
        self.language.text(doc, &self.name).into_iter().for_each(|(file, _)| self.follow(file));
        &self.buffer
    }

    /// Takes a text that the document is about to have, and leaves the cursor by what it is by.
    pub fn keep_cursor_in(&mut self, file: &str) {
        self.buffer.replace_around_cursor(plain(file));
        self.file = Some(file.to_owned());
        self.visit(0);
    }

    pub fn find(&mut self) {
        self.find_bar.get_or_insert_default().start(&self.buffer);
    }

    /// The word that the cursor is in or beside.
    pub fn word(&self) -> &str {
        let (before, after) = self.buffer.text.split_at(self.buffer.selection.start);
        let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
        let end = self.buffer.text.len() - after.trim_start_matches(is_letter).len();
        &self.buffer.text[before.trim_end_matches(is_letter).len()..end]
    }

    /// Replaces the selection, as a step of undo of its own.
    pub fn insert(&mut self, ui: &Ui, cx: &mut Context, text: &str) {
        self.buffer.put(self.buffer.selection.clone(), text);
        self.store(ui, cx, true);
        self.visit(0);
    }

    pub fn has_errors(&self) -> bool {
        self.problems.1.iter().any(Problem::is_error)
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let id = Id::unique((self.language, &self.name));
        let (focused, start) = (ui.memory(|memory| memory.has_focus(id)), self.buffer.clone());
        if focused && Command::Redo.take_keys(ui.ctx()) {
            cx.history.redo();
        } else if focused && Command::Undo.take_keys(ui.ctx()) {
            cx.history.undo();
        }
        let command = self.asked.take();
        match command {
            Some(ScriptCommand::FindInScript) => self.find(),
            Some(_) if !focused => self.visit(0),
            _ => {}
        }
        let asked = command == Some(ScriptCommand::Complete);
        let Some((file, is_broken)) = self.language.text(cx.history.doc(), &self.name) else { return };
        self.follow(file);
        let stored = self.buffer.text.clone();
        let visiting = self.visiting.take();
        if let Some(line) = visiting {
            let at = if line > 0 { self.buffer.line(line).end } else { self.buffer.selection.end };
            self.buffer.selection =
                self.columns.take().map_or(at..at, |columns| self.buffer.within(line, columns));
            ui.memory_mut(|memory| memory.request_focus(id));
            // A dialog blocks the keyboard for a frame after it has closed, so ask for the focus again.
            if ui.memory(|memory| memory.top_modal_layer().is_some()) && !cx.shell.has_dialog() {
                self.visiting = Some(0);
                ui.ctx().request_repaint();
            }
        }
        if self.completion.as_mut().is_some_and(|list| list.steer(ui, &mut self.buffer)) {
            self.completion = None;
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        if command == Some(ScriptCommand::ToggleComment) && !is_broken {
            self.buffer.toggle_comments();
        }
        if focused && !is_broken {
            self.buffer.take_keys(ui);
        }
        let found = self.find_bar.as_mut().map(|bar| bar.show(ui, &mut self.buffer));
        if found == Some(None) {
            self.find_bar = None;
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let (found, helped) = (found.flatten().unwrap_or_default(), self.buffer.text != stored);
        let moved = (self.buffer != start || visiting.is_some())
            .then(|| if visiting.is_some_and(|line| line > 0) { Move::Jump } else { Move::Step });
        let has_typed = |is_wanted: fn(&str) -> bool| {
            ui.input(|input| {
                input.events.iter().any(|event| matches!(event, Event::Text(text) if is_wanted(text)))
            })
        };
        let (typed, starts_argument) = (has_typed(|_| true), has_typed(|text| text.contains(['(', ','])));
        let cursor = ui.add_enabled_ui(!is_broken, |ui| self.text(ui, cx, id, moved, &found)).inner;

        let changed = self.buffer.text != stored;
        if changed {
            self.store(ui, cx, helped);
        }
        let last = self.buffer.text[..self.buffer.selection.end].chars().next_back();
        let opens = typed && last.is_some_and(|last| last.is_alphabetic() || "._\"".contains(last));
        let goes_on = self.completion.is_some()
            && last.is_some_and(|last| last.is_alphanumeric() || "_/".contains(last));
        if asked || (changed && (opens || goes_on)) {
            self.completion = Completion::at_cursor(cx, self.language, &self.name, &self.buffer, asked);
        }
        let pointer = ui.input(|input| input.pointer.latest_pos());
        self.completion.take_if(|list| {
            let in_use =
                ui.memory(|memory| memory.has_focus(id)) || pointer.is_some_and(|at| list.rect.contains(at));
            list.cursor != self.buffer.selection.end || !in_use
        });
        self.completion.iter_mut().for_each(|list| list.show(ui, cursor));
        if self.language == Language::Script {
            let opens = asked || (changed && starts_argument);
            let list = self.completion.as_ref().map(|list| list.rect);
            let in_use = list.is_some() || ui.memory(|memory| memory.has_focus(id));
            self.tips.follow_call(ui, cx, &self.name, &self.buffer, in_use.then_some(opens));
            self.tips.show_call(ui, cursor, list);
        }
    }

    /// Takes the document's text if that was changed elsewhere: by undo, a rename or another program.
    fn follow(&mut self, file: &str) {
        if self.file.as_deref() != Some(file) {
            self.buffer.replace_all(plain(file));
            if self.file.replace(file.to_owned()).is_none() {
                self.buffer.selection = 0..0;
            }
            self.completion = None;
        }
    }

    /// Writes the buffer to the document, with the line ends and the byte order mark that the file has.
    fn store(&mut self, ui: &Ui, cx: &mut Context, starts_run: bool) {
        let (language, file) = (self.language, self.file.take().unwrap_or_default());
        let mut text = if file.contains("\r\n") {
            self.buffer.text.replace('\n', "\r\n")
        } else {
            self.buffer.text.clone()
        };
        if file.starts_with(MARK) {
            text.insert(0, MARK);
        }
        let now = ui.input(|input| input.time);
        self.run = (self.run.0 + u64::from(starts_run || now - self.run.1 > RUN_GAP), now);
        let run = Gesture(Id::unique((language, &self.name, self.run.0)).value());
        let edited =
            cx.history.type_in(&format!("Typing in {}", language.title(&self.name)), run, |doc, _| {
                language.set_text(doc, &self.name, text.clone())
            });
        self.file = edited.is_ok().then_some(text);
        ui.ctx().request_repaint();
    }

    /// Draws the text field. `moved` says that the buffer's selection is newer than egui's. Returns the
    /// cursor's rectangle.
    fn text(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context,
        id: Id,
        moved: Option<Move>,
        found: &[Range<usize>],
    ) -> egui::Rect {
        let Self { buffer, colours, problems, name, language, tips, run, .. } = self;
        if moved.is_some() {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            let cursor = |at: usize| CCursor::new(buffer.text[..at].chars().count());
            state.cursor.set_char_range(Some(CCursorRange::two(
                cursor(buffer.selection.start),
                cursor(buffer.selection.end),
            )));
            state.store(ui.ctx(), id);
        }
        let (history, baking) = (&cx.history, &cx.baking);
        if !baking.is_behind(history) {
            // Prefer the bake's problems, since its check also knows which names exist.
            let path = language.path(name);
            *problems =
                (history.revision(), baking.problems.iter().filter(|it| it.file == path).cloned().collect());
        } else if problems.0 != history.revision()
            && let Some(found) = language.quick_problems(history.project(), name, &buffer.text)
        {
            *problems = (history.revision(), found);
        }
        let room = ui.available_rect_before_wrap();
        ui.painter().rect_filled(room, 0, theme::sunken());
        let scrolled = ScrollArea::both().id_salt(id).auto_shrink(false).show(ui, |ui| {
            let underlay = ui.painter().add(Shape::Noop);
            let mut layouter =
                |ui: &Ui, text: &dyn egui::TextBuffer, _: f32| colours.lay_out(ui, *language, text.as_str());
            let keys =
                EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
            let field = TextEdit::multiline(&mut buffer.text)
                .id(id)
                .font(theme::code())
                .event_filter(keys)
                .cursor_at_end(false);
            let frame =
                egui::Frame::new().inner_margin(Margin { left: GUTTER as i8, right: 12, top: 6, bottom: 60 });
            let output = field
                .frame(frame)
                .desired_width(f32::INFINITY)
                .min_size(room.size())
                .layouter(&mut layouter)
                .show(ui);
            if buffer.text.contains('\r') && output.response.changed() {
                buffer.text = buffer.text.replace("\r\n", "\n");
            }
            let byte = |cursor: CCursor| {
                buffer.text.char_indices().nth(cursor.index.0).map_or(buffer.text.len(), |(at, _)| at)
            };
            let [start, end] =
                output.state.cursor.char_range().unwrap_or_default().sorted_cursors().map(byte);
            buffer.selection = start..end;
            let page = Page { buffer, galley: &output.galley, origin: output.galley_pos };
            ui.painter().set(underlay, page.underlay(ui.clip_rect(), found));
            page.problems(ui, &problems.1, &output.response.response);
            page.gutter(ui, &problems.1);
            let cursor = page.rect(end..end);
            if let Some(moved) = moved {
                let is_far = moved == Move::Jump && !ui.clip_rect().y_range().contains(cursor.center().y);
                let around = if is_far { ui.clip_rect().height() / 2.0 - 24.0 } else { 40.0 };
                let wanted = cursor.expand2(vec2(GUTTER + 8.0, around));
                ui.scroll_to_rect_animation(wanted, None, egui::style::ScrollAnimation::none());
            }
            if *language == Language::Script {
                tips.show_hover(ui, cx, name, &page, &output.response.response, run.1);
                commands::offer(ui, cx, &output.response.response);
                super::breakpoints::gutter(ui, cx, &language.path(name), &page);
            }
            output.response.response.accessible_name(format!("Text of {}", language.title(name)));
            cursor
        });
        scrolled.inner
    }
}

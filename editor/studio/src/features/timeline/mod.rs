//! The Timeline panel: opens a timeline on what it was made for, and shows its tracks on the dope sheet.

mod add_track;
mod rows;

use eframe::egui::{Event, Popup, ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_project::edits::animating::Moment;
use tickloft_project::edits::selection::Selection;
use tickloft_project::edits::timeline_stage::Actor;
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::Value;

use self::rows::Rows;
use crate::context::Context;
use crate::context::commands::{Command, Commands, SheetCommand};
use crate::context::panels::Panel;
use crate::context::playhead::Subject;
use crate::ui::dope_sheet::{DopeSheet, Outcome, Row, Sheet};
use crate::ui::{icons, widgets};
use crate::wording;

#[derive(Default)]
pub struct TimelineEditor {
    sheet: DopeSheet,
    /// The panel has been drawn in this frame. A timeline poses the viewport only while it is in sight.
    is_shown: bool,
    /// The document's revision when the viewport was last not posed.
    unposed_revision: u64,
    /// The key that was selected when that was last looked at.
    key: Option<(usize, usize)>,
    /// What is typed in the menu of new tracks.
    query: String,
}

fn open_name(cx: &Context) -> Option<&str> {
    let Subject::Timeline(name) = &cx.playhead.subject else { return None };
    cx.history.doc().timelines.contains_key(name).then_some(name.as_str())
}

impl TimelineEditor {
    pub fn open(&mut self, cx: &mut Context, name: &str) {
        if open_name(cx) != Some(name) {
            self.sheet = DopeSheet::default();
        }
        cx.playhead.take(Subject::Timeline(name.to_owned()));
        if let Some(made_for) = cx.history.doc().timelines.get(name).and_then(|it| it.made_for.clone()) {
            cx.history.focus.stage(&made_for);
        }
        if cx.history.focus.selection == Selection::Scene {
            cx.history.focus.selection = Selection::Timeline(name.to_owned());
        }
        cx.shell.reveal_all([Panel::Scene, Panel::Inspector, Panel::Timeline]);
    }

    pub fn open_asset(cx: &Context) -> Option<Asset> {
        open_name(cx).map(|name| Asset::new(RefKind::Timeline, name))
    }

    pub fn follow_rename(&mut self, cx: &mut Context, old: &Asset, new: &Asset) {
        if old.kind == AssetKind::Ref(RefKind::Timeline)
            && cx.playhead.subject == Subject::Timeline(old.name.clone())
        {
            cx.playhead.subject = Subject::Timeline(new.name.clone());
        }
    }

    /// The system turns the keys for copying and pasting into events of their own.
    pub fn update(&mut self, cx: &mut Context) {
        let command = cx.egui.input(|input| {
            input.events.iter().find_map(|event| match event {
                Event::Copy => Some(SheetCommand::CopyKeys),
                Event::Cut => Some(SheetCommand::CutKeys),
                Event::Paste(_) => Some(SheetCommand::PasteKeys),
                _ => None,
            })
        });
        cx.playhead.command = command.filter(|_| cx.has_keys(Panel::Timeline)).or(cx.playhead.command);
    }

    /// Has the other panels work at the playhead in the next frame.
    pub fn end_frame(&mut self, cx: &mut Context) {
        let (kind, staged) = cx.history.focus.staged();
        let is_shown = std::mem::take(&mut self.is_shown);
        let name = open_name(cx)
            .filter(|&name| is_shown && cx.history.doc().timelines[name].is_made_for(kind, staged));
        let seconds = name.map(|name| cx.history.doc().timelines[name].seconds());
        let moment = name.map(|name| Moment {
            timeline: name.to_owned(),
            time: cx.playhead.time,
            key_time: cx.playhead.key_time(),
            is_recording: cx.playhead.recording,
            is_dragging: cx.egui.dragged_id().is_some(),
        });
        cx.viewport.ghosts = seconds.map_or(Vec::new(), |seconds| cx.playhead.ghosts(seconds));
        // Only a bake shows a widget's new key.
        cx.viewport.defers_bake &= moment.is_none() || kind != RefKind::Screen;
        if cx.history.moment().is_none() {
            self.unposed_revision = cx.history.revision();
        }
        if cx.history.moment() != moment.as_ref() {
            if moment.is_none() {
                // An edit may have left posed values in the preview.
                if cx.history.revision() != self.unposed_revision {
                    cx.history.touch();
                }
                cx.playhead.recording &= cx.playhead.subject == Subject::Rig;
            }
            cx.history.go_to(moment);
            cx.egui.request_repaint();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.is_shown = true;
        let Some(name) = open_name(cx).map(str::to_owned) else { return nothing_open(ui, cx) };
        let file = cx.history.doc().timelines[&name].clone();
        if file.is_broken() {
            let advice = "Mend it in a text editor, and it reloads by itself.";
            return widgets::empty_state(
                ui,
                Icon::CircleX,
                "This timeline has errors in its text",
                advice,
                |_| {},
            );
        }
        let rows = Rows::of(cx, &file);
        let mut sheet = Sheet { seconds: file.seconds(), rows: rows.shown.clone() };
        // The toolbar's first tools need the context, and the sheet needs its playhead meanwhile.
        let mut playhead = std::mem::take(&mut cx.playhead);
        let time = playhead.key_time();
        let outcome = self
            .sheet
            .show_with(ui, &mut playhead, &mut sheet, |ui| tools(ui, cx, &name, time, &mut self.query));
        cx.playhead = playhead;
        if let Some(label) = outcome.edit {
            let tracks = rows.tracks_of(&sheet);
            cx.edit(label, cx.gesture(), |doc, _| {
                let Some(timeline) = doc.timelines.get_mut(&name).map(|file| file.edit()) else { return };
                timeline.set_tracks(&tracks);
                if timeline.seconds() != sheet.seconds {
                    timeline.fields.set("seconds", Value::from_f32(sheet.seconds));
                }
            });
        }
        self.select(cx, &name, &rows, &sheet, &outcome);
    }

    /// A group selects what it animates, and a row its track. A key that the sheet has no field for goes to the inspector.
    fn select(&mut self, cx: &mut Context, name: &str, rows: &Rows, sheet: &Sheet, outcome: &Outcome) {
        let key = self.sheet.selected_key(sheet);
        let before = std::mem::replace(&mut self.key, key);
        let newly = key.filter(|_| before != key);
        let track = |row, key| Selection::Track(name.to_owned(), rows.places[row], key);
        let selection = match (&outcome.clicked, newly) {
            (Some((group, label)), _) => {
                let is_it =
                    |row: &Row| row.group == *group && label.as_ref().is_none_or(|it| *it == row.label);
                let Some(row) = rows.shown.iter().position(is_it) else { return };
                match (&rows.actors[rows.places[row]], label) {
                    (Some(Actor::Entity(id)), None) => Selection::of(vec![*id]),
                    (Some(Actor::Widget(path)), None) => {
                        Selection::Widget(cx.history.focus.staged().1.to_owned(), path.clone())
                    }
                    _ => track(row, None),
                }
            }
            (_, Some((row, key))) if sheet.rows.len() == rows.shown.len() => {
                let is_inspecting = matches!(cx.history.focus.selection, Selection::Track(..));
                if sheet.rows[row].blends && !is_inspecting {
                    return;
                }
                track(row, Some(key))
            }
            _ => return,
        };
        cx.history.focus.selection = selection;
        cx.shell.reveal(Panel::Inspector);
    }
}

fn tools(ui: &mut Ui, cx: &mut Context, name: &str, time: f32, query: &mut String) {
    let picker =
        widgets::button(ui, icons::asset(AssetKind::Ref(RefKind::Timeline)), &wording::shortened(name, 16));
    Popup::menu(&picker.accessible_name("Choose a timeline")).show(|ui| timelines(ui, cx));
    if widgets::icon_button(ui, Icon::Settings2, "Settings of the timeline").clicked() {
        cx.history.focus.selection = Selection::Timeline(name.to_owned());
        cx.shell.reveal(Panel::Inspector);
    }
    add_track::button(ui, cx, name, time, query);
}

fn timelines(ui: &mut Ui, cx: &mut Context) {
    let names = wording::sorted(cx.history.doc().timelines.keys().cloned());
    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for name in names {
            if ui.button(&name).clicked() {
                cx.shell.open(&Asset::new(RefKind::Timeline, &name));
            }
        }
    });
    Command::NewTimeline.menu_item(ui, cx);
}

fn nothing_open(ui: &mut Ui, cx: &mut Context) {
    let advice = "A timeline animates a scene, a prefab or a screen with keys.";
    widgets::empty_state(
        ui,
        icons::asset(AssetKind::Ref(RefKind::Timeline)),
        "No timeline is open",
        advice,
        |ui| {
            Popup::menu(&widgets::button(ui, Icon::FolderOpen, "Choose a timeline"))
                .show(|ui| timelines(ui, cx));
        },
    );
}

impl Commands for TimelineEditor {
    type Own = SheetCommand;

    fn is_enabled(&self, _: SheetCommand, cx: &Context) -> bool {
        cx.playhead.subject == Subject::Rig || open_name(cx).is_some()
    }

    fn is_on(&self, command: SheetCommand, cx: &Context) -> bool {
        match command {
            SheetCommand::PlayKeys => cx.playhead.playing,
            SheetCommand::RecordKeys => cx.playhead.recording,
            SheetCommand::OnionSkins => cx.playhead.onion.is_on,
            _ => false,
        }
    }

    fn run(&mut self, command: SheetCommand, cx: &mut Context) {
        cx.playhead.command = Some(command);
        cx.shell.reveal(Panel::Timeline);
    }
}

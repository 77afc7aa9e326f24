//! Chooses and adds clips, and sets the keys that no drag can: which picture a slot shows, and signals.

use eframe::egui::Ui;
use lucide_icons::Icon;
use tickloft_project::document::RigSignal;
use tickloft_project::edits::rigs;
use tickloft_project::edits::selection::RigPart;

use super::{Keying, Open, RigEditor};
use crate::context::Context;
use crate::ui::widgets;

impl RigEditor {
    pub(super) fn clip_picker(&mut self, ui: &mut Ui, cx: &mut Context, open: &Open) {
        const REST: &str = "Rest pose";
        let mut chosen = open.clip;
        let shown = open.clip.map_or(REST, |clip| &open.rig.clips[clip].name);
        let picker = widgets::combo("clip").selected_text(shown).show_ui(ui, |ui| {
            ui.selectable_value(&mut chosen, None, REST);
            for (at, clip) in open.rig.clips.iter().enumerate() {
                ui.selectable_value(&mut chosen, Some(at), &clip.name);
            }
        });
        picker.response.accessible_name("Shown clip");
        if chosen != open.clip {
            self.animate(cx, chosen);
            open.select(cx, chosen.map_or(RigPart::Whole, RigPart::Clip));
        }
        if widgets::icon_button(ui, Icon::Plus, "New clip").clicked() {
            self.add_clip(cx, open, None);
        }
    }

    fn add_clip(&mut self, cx: &mut Context, open: &Open, like: Option<usize>) {
        open.edit(cx, "New clip", |rig| Some(RigPart::Clip(rigs::add_clip(rig, like))));
        self.animate(cx, Some(open.rig.clips.len()));
    }

    pub(super) fn clip_options(&mut self, ui: &mut Ui, cx: &mut Context, open: &Open, clip: usize) {
        if widgets::icon_button(ui, Icon::CopyPlus, "Duplicate the clip").clicked() {
            self.add_clip(cx, open, Some(clip));
        }
        if widgets::button(ui, Icon::Repeat, "Close the loop")
            .on_hover_text("End each track as it starts")
            .clicked()
        {
            open.edit(cx, "Close the loop", |rig| {
                rigs::close_loop(&mut rig.clips[clip]);
                Some(open.part)
            });
        }
        let field =
            widgets::text_field(ui, &mut self.typed_name, "Signal at the playhead", "Add a signal", 110.0);
        if widgets::entered(&field) && !self.typed_name.trim().is_empty() {
            let signal = RigSignal {
                at: cx.playhead.key_time(),
                signal: std::mem::take(&mut self.typed_name).trim().into(),
            };
            open.edit(cx, "Add a signal", |rig| {
                let signals = &mut rig.clips[clip].signals;
                signals.insert(signals.partition_point(|own| own.at <= signal.at), signal);
                Some(open.part)
            });
        }
    }
}

impl Open {
    /// A menu that keys which of its pictures a slot shows. The slot must have one.
    pub(super) fn picture_keys(&self, ui: &mut Ui, cx: &mut Context, clip: usize, slot: usize) {
        let (slot, keying) = (&self.rig.slots[slot], Keying { is_recording: true, ..Keying::of(cx) });
        let mut names = Vec::from_iter(slot.attachments.iter().map(|it| Some(it.name.clone())));
        let rest = slot.shows.clone().or(names[0].clone()).filter(|_| !slot.hidden);
        names.sort();
        names.dedup();
        let picker = widgets::combo("shows").selected_text("Show from here").show_ui(ui, |ui| {
            for name in names.into_iter().chain([None]) {
                let title = name
                    .as_deref()
                    .map_or("Nothing", |own| if own.is_empty() { "Its first picture" } else { own });
                if ui.selectable_label(false, title).clicked() {
                    self.edit(cx, "Key a picture", |rig| {
                        let keys = &mut rigs::slot_track(&mut rig.clips[clip], &slot.name).shows;
                        keying.set(keys, name, rest.clone()).map(|()| self.part)
                    });
                }
            }
        });
        picker.response.accessible_name("Show from here");
    }
}

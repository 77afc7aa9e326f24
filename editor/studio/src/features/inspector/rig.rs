//! The forms for the parts of a rig. A new name, parent or bone goes through the edit that keeps the rig whole.

use eframe::egui::Ui;
use lucide_icons::Icon;
use tickloft_project::document::{
    Attachment, Bone, Constraint, Rig, RigClip, RigLayer, Slot, Spring, from_value,
};
use tickloft_project::edits::rigs::{self, Named};
use tickloft_project::edits::selection::{RigPart, Selection};
use tickloft_project::problems::Step;
use tickloft_shared::schema::{DescribedRecord, Record, Value};

use super::form::{Form, Line};
use super::problems::item;
use super::{FollowUp, page};
use crate::context::Context;
use crate::context::log::Level;
use crate::ui::widgets;
use crate::wording::count;

/// The steps to a part within its file.
pub fn steps_to(part: RigPart) -> Vec<Step> {
    match part {
        RigPart::Whole => Vec::new(),
        RigPart::Bone(at) => item("bones", Some(at)).into(),
        RigPart::Slot(at, _) => item("slots", Some(at)).into(),
        RigPart::Constraint(at) => item("constraints", Some(at)).into(),
        RigPart::Spring(at) => item("springs", Some(at)).into(),
        RigPart::Layer(at) => item("layers", Some(at)).into(),
        RigPart::Clip(at) => item("clips", Some(at)).into(),
    }
}

impl Form<'_> {
    /// A line for a name that others refer to. It gives the new one once the user has finished typing it.
    pub(super) fn name_line(&mut self, ui: &mut Ui, label: &str, name: &str) -> Option<String> {
        let (id, mut finished) = (ui.make_persistent_id(label), None);
        self.line(
            ui,
            Line::new(label, "Everything that uses this name follows a change."),
            false,
            |_, ui| {
                let mut text = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| name.to_owned());
                let field = widgets::text_field(ui, &mut text, label, "", ui.available_width());
                let is_given =
                    field.lost_focus() && !ui.input(|input| input.key_pressed(eframe::egui::Key::Escape));
                finished = (is_given && text.trim() != name).then(|| text.trim().to_owned());
                let is_typing = field.has_focus();
                ui.data_mut(|data| {
                    if is_typing { _ = data.insert_temp(id, text) } else { data.remove::<String>(id) }
                });
            },
        );
        finished
    }

    /// Edits a Rust value through its description, but for the fields that are edited elsewhere.
    fn all_but<T: DescribedRecord>(&mut self, ui: &mut Ui, subject: &mut T, left_out: &[&str]) {
        let Value::Record(mut fields) = subject.to_value() else { return };
        for field in T::RECORD.fields.iter().filter(|field| !left_out.contains(&field.name)) {
            self.fields(ui, &Record { fields: std::slice::from_ref(field), ..T::RECORD }, &mut fields, None);
        }
        if self.changed.is_some()
            && let Ok(edited) = from_value(&Value::Record(fields))
        {
            *subject = edited;
        }
    }
}

fn bone_names(rig: &Rig, wanted: impl Fn(usize) -> bool) -> Vec<String> {
    (0..rig.bones.len()).filter(|&at| wanted(at)).map(|at| rig.bones[at].name.clone()).collect()
}

/// A change of a name, which reaches beyond the rig.
type Rename = Option<(Named, String)>;

fn slot_form(ui: &mut Ui, form: &mut Form, rig: &mut Rig, at: usize, own: usize) -> Rename {
    let mut names = Vec::from_iter(rig.slots[at].attachments.iter().map(|it| it.name.clone()));
    names.dedup();
    form.choices.push(("shows", names));
    // A mesh has thousands of numbers, which no form shows.
    let mut slot = Slot { attachments: Vec::new(), ..rig.slots[at].clone() };
    form.all_but::<Slot>(ui, &mut slot, &["name", "attachments"]);
    if let Some(bone) = rig.bone(&slot.bone).filter(|_| slot.bone != rig.slots[at].bone) {
        rigs::bind(rig, at, bone);
    }
    slot.attachments = std::mem::take(&mut rig.slots[at].attachments);
    let (mut rename, has_several) = (None, slot.attachments.len() > 1);
    if let Some(attachment) = slot.attachments.get_mut(own) {
        form.at(item("attachments", Some(own)), |form| {
            form.section(ui, "Picture", |form, ui| {
                if has_several {
                    rename = form
                        .name_line(ui, "Picture name", &attachment.name)
                        .map(|new| (Named::Attachment(at, own), new));
                }
                let new_skin = attachment.skin.as_ref().and_then(|skin| form.name_line(ui, "Skin", skin));
                rename = new_skin.map(|new| (Named::SkinOf(at, own), new)).or(rename.take());
                let mesh = attachment.mesh.take();
                let unused = if attachment.rig.is_some() { "" } else { "clip" };
                form.all_but::<Attachment>(ui, attachment, &["name", "skin", "mesh", unused]);
                attachment.mesh = mesh;
            })
        });
    }
    rig.slots[at] = slot;
    rename
}

/// Returns the part's place, which reparenting can change.
fn part_form(ui: &mut Ui, form: &mut Form, rig: &mut Rig, part: RigPart, rename: &mut Rename) -> RigPart {
    if let Some(name) = rigs::name_of(rig, Named::Part(part)) {
        *rename = form.name_line(ui, "Name", name).map(|new| (Named::Part(part), new));
    }
    form.choices = ["bone", "bones", "target"].map(|field| (field, bone_names(rig, |_| true))).into();
    match part {
        RigPart::Whole => {
            let parts = [
                (rig.bones.len(), "bone", "bones"),
                (rig.slots.len(), "slot", "slots"),
                (rig.clips.len(), "clip", "clips"),
            ];
            ui.label(parts.map(|(number, one, many)| count(number, one, many)).join(", "));
            ui.weak("Select a part on the canvas or in Hierarchy. To use the rig, drag it from Assets onto an entity.");
        }
        RigPart::Bone(at) => {
            form.choices.push(("parent", bone_names(rig, |other| !rigs::is_within(rig, other, at))));
            let mut bone = rig.bones[at].clone();
            form.all_but::<Bone>(ui, &mut bone, &["name"]);
            if bone.parent != rig.bones[at].parent {
                let parent = bone.parent.and_then(|parent| rig.bone(&parent));
                return rigs::reparent(rig, at, parent).map_or(part, RigPart::Bone);
            }
            rig.bones[at] = bone;
        }
        RigPart::Slot(at, own) => *rename = slot_form(ui, form, rig, at, own).or(rename.take()),
        RigPart::Constraint(at) => {
            let name = rig.constraints[at].name().to_owned();
            form.all_but::<Constraint>(ui, &mut rig.constraints[at], &["name"]);
            // Its tracks know it by the name of the bone that it had.
            if rig.constraints[at].name() != name {
                rig.constraints[at].name = Some(name);
            }
        }
        RigPart::Spring(at) => form.all_but::<Spring>(ui, &mut rig.springs[at], &[]),
        RigPart::Layer(at) => form.all_but::<RigLayer>(ui, &mut rig.layers[at], &["name"]),
        RigPart::Clip(at) => {
            let RigClip { seconds, repeat, fade_in, .. } = rig.clips[at];
            let mut clip = RigClip { seconds, repeat, fade_in, ..RigClip::default() };
            form.all_but(
                ui,
                &mut clip,
                &["name", "bones", "slots", "order", "constraints", "deforms", "signals"],
            );
            (rig.clips[at].seconds, rig.clips[at].repeat) = (clip.seconds, clip.repeat);
            rig.clips[at].fade_in = clip.fade_in;
        }
    }
    part
}

pub fn show(ui: &mut Ui, cx: &mut Context, name: &str, part: RigPart) -> Option<()> {
    let mut file = cx.history.doc().rigs.get(name).filter(|rig| rigs::has(rig, part))?.clone();
    let (glyph, kind) = match part {
        RigPart::Whole => (Icon::Bone, "Rig".to_owned()),
        RigPart::Bone(_) => (Icon::Bone, format!("Bone of {name}, at rest")),
        RigPart::Slot(..) => (Icon::Image, format!("Slot of {name}")),
        RigPart::Constraint(_) => (Icon::Crosshair, format!("Constraint of {name}")),
        RigPart::Spring(_) => (Icon::Spline, "Spring: it swings only in the game".to_owned()),
        RigPart::Layer(_) => (Icon::Layers, format!("Layer of {name}")),
        RigPart::Clip(_) => (Icon::Film, format!("Clip of {name}")),
    };
    let title = rigs::name_of(&file, Named::Part(part)).unwrap_or(name).to_owned();
    let (mut form, mut rename, mut now) = (Form::about(cx, &cx.history.focus.selection), None, part);
    page(ui, (glyph, &title, &kind), file.is_broken(), |ui| {
        now = part_form(ui, &mut form, file.edit(), part, &mut rename)
    });
    let (follow_up, changed) = (FollowUp::of(&mut form), form.changed);
    if let Some((named, new)) = rename {
        match rigs::rename(cx.history.project(), name, named, &new) {
            Ok(renamed) => cx.replace_doc(&format!("Rename to {new}"), renamed),
            Err(why) => cx.log.announce(Level::Warning, why),
        }
    } else if let Some(label) = changed {
        cx.edit(&label, cx.gesture(), |doc, focus| {
            doc.rigs.insert(name.to_owned(), file);
            focus.selection = Selection::Rig(name.to_owned(), now);
        });
    }
    follow_up.run(cx);
    Some(())
}

//! The rig editor: a canvas for bones, art and meshes, a tree of the rig's parts, and its clips on the dope sheet.

mod bones;
mod canvas;
mod clips;
mod commands;
mod mesh;
mod paint;
mod posed;
mod sheet;
mod toolbar;
mod tree;

use eframe::egui::Ui;
use lucide_icons::Icon;
use tickloft_project::Asset;
use tickloft_project::document::{File, Rig};
use tickloft_project::edits::rigs;
use tickloft_project::edits::selection::{RigPart, Selection};
use tickloft_shared::game::{Key, SAME_TIME};
use tickloft_shared::ids::RefKind;

use self::canvas::Drag;
use self::posed::Loaded;
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::log::Level;
use crate::context::panels::Panel;
use crate::context::playhead::Subject;
use crate::ui::camera::EditorCamera;
use crate::ui::dope_sheet::DopeSheet;
use crate::ui::widgets;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tool {
    #[default]
    Pose,
    Bones,
    Mesh,
    Weights,
}

#[derive(Default)]
pub struct RigEditor {
    open: Option<String>,
    /// The clip that is being animated. With none, the rest pose is edited.
    clip: Option<usize>,
    skin: Option<String>,
    tool: Tool,
    /// A bone that is moved at rest takes its children and its art along.
    carries: bool,
    meshing: mesh::Settings,
    tree: tree::Tree,
    camera: Option<EditorCamera>,
    drag: Option<Box<Drag>>,
    loaded: Option<Box<Loaded>>,
    sheet: Box<DopeSheet>,
    /// What is typed into the search for a frame, and as the name of a new skin or signal.
    query: String,
    typed_name: String,
}

/// The open rig, as it is in this frame.
struct Open {
    name: String,
    rig: File<Rig>,
    part: RigPart,
    clip: Option<usize>,
}

impl Open {
    fn select(&self, cx: &mut Context, part: RigPart) {
        cx.history.focus.selection = Selection::Rig(self.name.clone(), part);
        cx.shell.reveal(Panel::Inspector);
    }

    /// `change` returns the part to select, or `None` to drop the edit. True if it was made.
    fn edit(&self, cx: &mut Context, label: &str, change: impl FnOnce(&mut Rig) -> Option<RigPart>) -> bool {
        let mut rig = Rig::clone(&self.rig);
        let Some(part) = change(&mut rig) else { return false };
        self.clip.and_then(|clip| rig.clips.get_mut(clip)).into_iter().for_each(rigs::prune);
        cx.edit(label, cx.gesture(), |doc, focus| {
            doc.rigs.get_mut(&self.name).into_iter().for_each(|file| file.edit().clone_from(&rig));
            focus.selection = Selection::Rig(self.name.clone(), part);
        });
        true
    }

    fn bone(&self) -> Option<usize> {
        if let RigPart::Bone(at) = self.part { Some(at) } else { None }
    }

    /// The selected slot and attachment.
    fn art(&self) -> Option<(usize, usize)> {
        let RigPart::Slot(slot, own) = self.part else { return None };
        (own < self.rig.slots[slot].attachments.len()).then_some((slot, own))
    }
}

/// Where posing puts its keys.
#[derive(Clone, Copy)]
struct Keying {
    time: f32,
    is_recording: bool,
}

impl Keying {
    fn of(cx: &Context) -> Self {
        Self { time: cx.playhead.key_time(), is_recording: cx.playhead.recording }
    }

    /// While recording is off, only a key that is at the playhead already changes.
    fn set<T>(self, keys: &mut Vec<Key<T>>, value: T, rest: T) -> Option<()> {
        let may = self.is_recording || keys.iter().any(|key| (key.at - self.time).abs() < SAME_TIME);
        may.then(|| rigs::record(keys, self.time, value, rest))
    }

    fn explain(cx: &mut Context) {
        cx.log.announce(Level::Info, "There is no key here, and recording is off. Turn it on in Timeline.");
    }
}

impl RigEditor {
    pub fn open_asset(&self) -> Option<Asset> {
        self.open.as_deref().map(|name| Asset::new(RefKind::Rig, name))
    }

    pub fn follow_rename(&mut self, old: &Asset, new: &Asset) {
        if self.open_asset().as_ref() == Some(old) {
            self.open = Some(new.name.clone());
        }
    }

    /// Follows the selection to another rig, and lets go of a clip that is gone or that a timeline has displaced.
    pub fn update(&mut self, cx: &mut Context) {
        if let Selection::Rig(name, _) = &cx.history.focus.selection
            && self.open.as_ref() != Some(name)
        {
            *self = Self { open: Some(name.clone()), ..Self::default() };
        }
        let clips = self.current(cx).map_or(0, |open| open.rig.clips.len());
        self.clip.take_if(|clip| *clip >= clips || cx.playhead.subject != Subject::Rig);
    }

    fn current(&self, cx: &Context) -> Option<Open> {
        let (name, rig) = cx.history.doc().rigs.get_key_value(self.open.as_ref()?)?;
        let part = match &cx.history.focus.selection {
            Selection::Rig(of, part) if of == name && rigs::has(rig, *part) => *part,
            _ => RigPart::Whole,
        };
        Some(Open {
            name: name.clone(),
            rig: rig.clone(),
            part,
            clip: self.clip.filter(|&at| at < rig.clips.len()),
        })
    }

    /// Whether the Hierarchy panel should show its tree.
    pub fn is_in_front(&self, cx: &Context) -> bool {
        (cx.shell.middle == Some(Panel::Rig) || cx.shell.focused == Panel::Rig) && self.current(cx).is_some()
    }

    fn animate(&mut self, cx: &mut Context, clip: Option<usize>) {
        self.clip = clip;
        if clip.is_some() {
            cx.playhead.take(Subject::Rig);
            (cx.playhead.time, cx.playhead.recording, self.tool) = (0.0, true, Tool::Pose);
            cx.shell.reveal_all([Panel::Timeline, Panel::Rig]);
        } else if cx.playhead.subject == Subject::Rig {
            cx.playhead.playing = false;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(open) = self.current(cx) else {
            let advice = "A rig is a jointed character. Click one in Assets, or make one.";
            return widgets::empty_state(ui, Icon::Bone, "No rig is open", advice, |ui| {
                Command::NewRig.button(ui, cx)
            });
        };
        self.toolbar(ui, cx, &open);
        if let Some((open, pictures)) = self.current(cx).zip(cx.baking.pictures.clone()) {
            self.canvas(ui, cx, &open, &pictures);
        }
    }
}

//! The canvas: what the pointer is over, and which tool a click or a drag goes to.

use std::sync::Arc;

use eframe::egui::{Align2, Color32, Painter, PointerButton, Response, Role, Sense, Ui, WidgetInfo, vec2};
use glam::{Affine2, Vec2};
use lucide_icons::Icon;
use tickloft_project::document::{File, Rig};
use tickloft_project::edits::outlines::nearest_on_edge;
use tickloft_project::edits::rigs;
use tickloft_project::edits::selection::RigPart;
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;

use super::posed::{Loaded, Posed};
use super::{Open, RigEditor, Tool};
use crate::context::Context;
use crate::context::baking::pictures::Pictures;
use crate::ui::camera::EditorCamera;
use crate::ui::{theme, tree_row, widgets};

/// How near the pointer must come to a handle, in points.
pub const REACH: f32 = 7.0;

/// What a drag has hold of.
#[derive(Clone, Copy, PartialEq)]
pub enum Grab {
    /// Moves a bone.
    Joint(usize),
    /// Turns it.
    Shaft(usize),
    /// At rest, sets where its tip is. In a clip, scales it.
    Tip(usize),
    /// Moves an attachment of a slot.
    Art(usize, usize),
    /// Turns it about its pivot.
    ArtHandle(usize, usize),
    NewBone,
    Point(usize),
    Brush,
}

/// Each frame of a drag starts again from the rig as it was, so rounding does not add up.
pub struct Drag {
    pub grab: Grab,
    pub rig: File<Rig>,
    pub bones: Vec<Affine2>,
    pub from: Vec2,
    pub to: Vec2,
    /// The degrees that the pointer has gone round the joint or the pivot, which can be more than a turn.
    pub turned: f32,
    /// For each point of a mesh, the most that the brush has pressed on it.
    pub pressed: Vec<f32>,
}

/// The canvas as it is in this frame.
pub struct View<'a> {
    pub open: &'a Open,
    pub posed: Posed,
    pub pictures: &'a Pictures,
    pub camera: EditorCamera,
    pub painter: Painter,
    pub response: Response,
    /// The skin that it is shown in.
    pub skin: Option<&'a str>,
}

impl View<'_> {
    /// [`REACH`] in the rig's pixels.
    pub fn reach(&self) -> f32 {
        REACH / self.camera.zoom
    }

    pub fn hover(&self) -> Option<Vec2> {
        self.response.hover_pos().map(|at| self.camera.world_from_screen(at))
    }

    pub fn click(&self, button: PointerButton) -> Option<Vec2> {
        let at = self.response.interact_pointer_pos().filter(|_| self.response.clicked_by(button));
        at.map(|at| self.camera.world_from_screen(at))
    }

    pub fn ends(&self, bone: usize) -> [Vec2; 2] {
        rigs::ends(&self.open.rig.bones[bone], self.posed.bones[bone])
    }

    /// The selection's square. A bone's stands a little past its tip, clear of its children's joints.
    pub fn handle(&self) -> Option<(Grab, Vec2)> {
        let along = |pose: Affine2, reaches: f32| pose.x_axis.normalize_or(Vec2::X) * reaches * self.reach();
        if let Some(bone) = self.open.bone() {
            return Some((Grab::Tip(bone), self.ends(bone)[1] + along(self.posed.bones[bone], 2.2)));
        }
        let (slot, own) = self.open.art().filter(|_| self.open.clip.is_none())?;
        let pose = rigs::art_pose(&self.open.rig, slot, own)?;
        Some((Grab::ArtHandle(slot, own), pose.translation + along(pose, 8.0)))
    }

    /// The nearest joint, or else the nearest shaft. Of two joints in one place, the selected or the later one.
    pub fn bone_at(&self, point: Vec2) -> Option<Grab> {
        let nearest = |distance: &dyn Fn([Vec2; 2]) -> f32| {
            let near = (0..self.posed.bones.len()).rev().map(|at| (at, distance(self.ends(at))));
            let favoured = |&(at, distance): &(usize, f32)| {
                distance - f32::from(self.open.bone() == Some(at)) * self.reach() / 2.0
            };
            near.filter(|it| it.1 <= self.reach())
                .min_by(|a, b| favoured(a).total_cmp(&favoured(b)))
                .map(|it| it.0)
        };
        let joint = nearest(&|ends| ends[0].distance(point)).map(Grab::Joint);
        joint.or_else(|| nearest(&|ends| nearest_on_edge(ends, point).distance(point)).map(Grab::Shaft))
    }

    /// The frontmost slot that is visible at a point and that `wanted` accepts, with the attachment that it shows at rest.
    pub fn art_at(&self, point: Vec2, wanted: impl Fn(usize) -> bool) -> Option<(usize, usize)> {
        let mut pieces = self.posed.pieces.iter().rev();
        let at = pieces.find(|piece| wanted(piece.slot) && piece.covers(self.pictures, point))?.slot;
        let slot = &self.open.rig.slots[at];
        let name = slot.shows.as_ref().or(slot.attachments.first().map(|first| &first.name))?;
        let of_skin =
            |skin| slot.attachments.iter().position(|it| it.name == *name && it.skin.as_deref() == skin);
        let selected = self.open.art().filter(|(slot, _)| *slot == at);
        selected.or(Some((at, of_skin(self.skin).or(of_skin(None)).unwrap_or(0))))
    }
}

impl Grab {
    pub fn bone(self) -> Option<usize> {
        if let Self::Joint(at) | Self::Shaft(at) | Self::Tip(at) = self { Some(at) } else { None }
    }

    pub fn part(self) -> Option<RigPart> {
        if let Self::Art(slot, own) | Self::ArtHandle(slot, own) = self {
            Some(RigPart::Slot(slot, own))
        } else {
            self.bone().map(RigPart::Bone)
        }
    }
}

impl RigEditor {
    pub(super) fn canvas(&mut self, ui: &mut Ui, cx: &mut Context, open: &Open, pictures: &Arc<Pictures>) {
        let of_selected =
            open.art().and_then(|(slot, own)| open.rig.slots[slot].attachments[own].skin.clone());
        let skin_name = of_selected.or(self.skin.clone());
        let skin = open.rig.skins().iter().position(|own| Some(*own) == skin_name.as_deref());
        let loaded = Loaded::refresh(&mut self.loaded, cx, open, pictures);
        let posed = match loaded.pose(open.clip.map(|clip| (clip, cx.playhead.time)), skin) {
            Ok(posed) => posed,
            Err(why) => {
                return widgets::empty_state(ui, Icon::CircleX, "The rig cannot be shown", &why, |_| {});
            }
        };
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(vec2(1.0, 1.0)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Rig canvas"));
        let camera =
            self.camera.get_or_insert_with(|| EditorCamera::fitting(rect, posed.bounds(&open.rig), 8.0));
        camera.rect = rect;
        camera.navigate(ui, &response, false);
        let (painter, skin_name) = (ui.painter_at(rect), skin_name.as_deref());
        let view = View { open, posed, pictures, camera: *camera, painter, response, skin: skin_name };
        view.paint_ground();
        if let Some(clip) = open.clip {
            for ghost in cx.playhead.ghosts(open.rig.clips[clip].seconds) {
                let [red, green, blue, alpha] = ghost.tint.0;
                let posed = loaded.pose(Some((clip, ghost.time)), skin).unwrap_or_default();
                view.paint_art(&posed, Color32::from_rgba_unmultiplied(red, green, blue, alpha));
            }
        }
        view.paint_art(&view.posed, Color32::WHITE);
        self.follow_drag(ui, cx, &view);
        let advice = match self.tool {
            Tool::Pose => self.pose_tool(ui, cx, &view),
            Tool::Bones => self.bone_tool(cx, &view),
            Tool::Mesh => self.mesh_tool(cx, &view),
            Tool::Weights => self.weight_tool(ui, cx, &view),
        };
        view.paint_note(
            rect.left_bottom() + vec2(theme::GAP + 3.0, -theme::GAP - 3.0),
            Align2::LEFT_BOTTOM,
            advice,
        );
        if !view.response.dragged_by(PointerButton::Primary) {
            self.drag = None;
        }
        let held = view.response.dnd_hover_payload::<Asset>();
        if held.is_some_and(|asset| asset.kind == AssetKind::Ref(RefKind::Frame))
            && let Some((asset, at)) =
                tree_row::released::<Asset>(&view.response).zip(ui.ctx().pointer_latest_pos())
        {
            self.add_art(cx, open, &asset.name, view.camera.world_from_screen(at));
        }
    }

    fn follow_drag(&mut self, ui: &Ui, cx: &mut Context, view: &View) {
        let pressed_at =
            ui.input(|input| input.pointer.press_origin()).map(|at| view.camera.world_from_screen(at));
        if let Some(from) = pressed_at.filter(|_| view.response.drag_started_by(PointerButton::Primary)) {
            let grab = match self.tool {
                Tool::Pose => view.grab_at(from),
                Tool::Bones => Some(Grab::NewBone),
                Tool::Mesh => view.point_at(cx, from).map(Grab::Point),
                Tool::Weights => Some(Grab::Brush),
            };
            cx.playhead.playing &= view.open.clip.is_none();
            self.drag = grab.map(|grab| {
                let (rig, bones) = (view.open.rig.clone(), view.posed.bones.clone());
                Box::new(Drag { grab, rig, bones, from, to: from, turned: 0.0, pressed: Vec::new() })
            });
        }
        if let Some((drag, at)) = self.drag.as_mut().zip(view.response.interact_pointer_pos()) {
            let to = view.camera.world_from_screen(at);
            let pivot = match drag.grab {
                Grab::ArtHandle(slot, own) => rigs::art_pose(&drag.rig, slot, own),
                grab => grab.bone().map(|bone| drag.bones[bone]),
            };
            if let Some(joint) = pivot.map(|pose| pose.translation) {
                let [before, now] = [drag.to, to].map(|point| point - joint);
                drag.turned += before.perp_dot(now).atan2(before.dot(now)).to_degrees();
            }
            drag.to = to;
        }
    }

    pub(super) fn add_art(&mut self, cx: &mut Context, open: &Open, frame: &str, at: Vec2) {
        self.animate(cx, None);
        self.tool = Tool::Pose;
        open.edit(cx, "Add art", |rig| Some(RigPart::Slot(rigs::add_art(rig, frame, at), 0)));
    }
}

//! Shows the joints of the scene and of the selected entity, and says what each of the latter will be joined to.

use eframe::egui::{self, Align2, Rect, Stroke, vec2};
use glam::Vec2;
use tickloft_project::document::EntityId;
use tickloft_project::edits::entities::field_or_default;
use tickloft_project::edits::joints::{Assembly, Member, joints_of};
use tickloft_project::edits::pose::world_from_local;

use super::joint::{ARC, AXIS, Joint};
use super::{ShapeTool, Subject};
use crate::context::Context;
use crate::ui::theme;
use crate::ui::viewport::canvas::{Canvas, plate};

/// In a larger scene, bodies are not gathered again during a drag.
const SMALL_SCENE: usize = 500;
const MOST_JOINTS: usize = 2000;

fn assembly<'a>(tool: &'a mut ShapeTool, cx: &Context) -> Option<&'a Assembly> {
    let version = (cx.history.revision(), cx.history.focus.shown());
    if tool.assembly.as_ref().is_none_or(|(known, _)| *known != version) {
        let scene = cx.history.stage()?;
        if tool.assembly.is_none() || cx.egui.dragged_id().is_none() || scene.entities.len() < SMALL_SCENE {
            tool.assembly = Some((version, Assembly::of(cx.history.doc(), &scene)));
        }
    }
    tool.assembly.as_ref().map(|(_, assembly)| assembly)
}

/// Draws the joints of the scene, or `only` those of one instance's parts. Those that have handles are left out.
pub fn outline_all(canvas: &Canvas, tool: &mut ShapeTool, cx: &Context, only: Option<EntityId>) {
    let (selected, part) = (cx.history.focus.selection.entities(), tool.part);
    let is_subject = |it: &Member| selected == [it.entity] && (it.part.is_none() || it.part == part);
    let is_shown = |it: &&Member| {
        let is_hidden =
            cx.viewport.preview.as_ref().is_none_or(|preview| preview.pose_of(it.entity).is_none());
        only.is_none_or(|id| id == it.entity) && !is_subject(it) && !is_hidden
    };
    let members = assembly(tool, cx).into_iter().flat_map(|assembly| &assembly.members).filter(is_shown);
    let joints =
        members.flat_map(|it| joints_of(&it.components).map(|(record, fields)| (record, fields, it.pose)));
    for (record, fields, pose) in joints.take(MOST_JOINTS) {
        let stroke = Stroke::new(1.0, theme::JOINT.gamma_multiply(0.7));
        Joint { canvas, record, fields, pose, stroke, has_handles: false, edit: None }.show();
    }
}

impl Subject<'_, '_> {
    /// Where its joints hold it, in the world.
    pub(super) fn anchors(&self) -> impl Iterator<Item = Vec2> {
        let anchors =
            joints_of(&self.components).filter_map(|(record, it)| field_or_default(record, it, "anchor"));
        anchors.map(|anchor| world_from_local(self.pose, anchor))
    }

    /// Marks and names what each joint holds. It is drawn before any handle, and so hides none.
    pub(super) fn signs(&mut self) -> Option<()> {
        joints_of(&self.components).next()?;
        let (canvas, pose, assembly) = (self.canvas, self.pose, assembly(self.tool, self.cx)?);
        let member = assembly.find(self.id, self.part)?;
        let (mut written, stroke) = (Vec::<Rect>::new(), Stroke::new(1.5, theme::JOINT));
        for (record, fields) in joints_of(&self.components) {
            let joint = Joint { canvas, record, fields, pose, stroke, has_handles: false, edit: None };
            let (at, text) = joint.sign(assembly.joined(member, record, fields, joint.far_end()));
            // Above the handles round the anchor, and above the words of any other joint there.
            let is_apart = at.distance(canvas.screen(joint.anchor())) > ARC;
            let mut foot = at - vec2(0.0, if is_apart { 18.0 } else { AXIS + 10.0 });
            while written
                .iter()
                .any(|other| other.expand2(vec2(other.width() / 2.0, 1.0)).contains(foot - vec2(0.0, 8.0)))
            {
                foot.y -= 18.0;
            }
            let area = plate(canvas.ui, foot, Align2::CENTER_BOTTOM, &text);
            let label = canvas.ui.interact(area, canvas.handle_id(record.name), egui::Sense::hover());
            label.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &text));
            written.push(area);
        }
        Some(())
    }

    pub(super) fn joints(&mut self) {
        let (canvas, pose, mut edit) = (self.canvas, self.pose, None);
        let has_handles = self.editing && pose.scale.x * pose.scale.y != 0.0;
        for (record, fields) in joints_of(&self.components) {
            let stroke = Stroke::new(1.5, theme::JOINT);
            let mut joint = Joint { canvas, record, fields, pose, stroke, has_handles, edit: None };
            joint.show();
            edit = edit.or(joint.edit.map(|change| (record, change)));
        }
        if let Some((record, change)) = edit {
            self.set(&format!("Change {}", record.name), record, vec![change]);
        }
    }
}

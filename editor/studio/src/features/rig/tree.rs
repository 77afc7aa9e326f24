//! The rig's parts in the Hierarchy panel. A drag there reparents a bone, binds art to one, or changes the draw order.

use std::collections::BTreeSet;

use eframe::egui::{Align, Label, Layout, Response, ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_project::document::Rig;
use tickloft_project::edits::rigs;
use tickloft_project::edits::selection::RigPart;
use tickloft_shared::game::ConstraintKind;

use super::{Open, RigEditor};
use crate::context::Context;
use crate::context::commands::Command;
use crate::ui::theme::GAP;
use crate::ui::tree_row::{self, Drop, Moving, TreeRow};
use crate::ui::widgets;

/// Deeper bones are indented no further, so that their names stay in sight.
const DEEPEST: usize = 7;

/// What the tree remembers from frame to frame.
#[derive(Default)]
pub struct Tree {
    /// The names of the bones whose children are hidden.
    folded: BTreeSet<String>,
    /// The selection when the tree was last drawn. A new one is scrolled into sight.
    selected: Option<RigPart>,
}

/// Each bone that is in sight with its depth and whether it has children, which come straight after it.
fn in_tree_order(rig: &Rig, folded: &BTreeSet<String>) -> Vec<(usize, usize, bool)> {
    let parents = &Vec::from_iter((0..rig.bones.len()).map(|at| rigs::parent_of(rig, at)));
    let children = |parent| (0..parents.len()).rev().filter(move |&at| parents[at] == parent);
    let (mut ordered, mut waiting) = (Vec::new(), Vec::from_iter(children(None).map(|at| (at, 0))));
    while let Some((at, depth)) = waiting.pop() {
        ordered.push((at, depth, parents.contains(&Some(at))));
        if !folded.contains(&rig.bones[at].name) {
            waiting.extend(children(Some(at)).map(|child| (child, depth + 1)));
        }
    }
    ordered
}

fn heading(ui: &mut Ui, title: &str, count: usize) {
    if count > 0 {
        ui.add_space(GAP);
        ui.weak(title);
    }
}

/// The tree while it is drawn.
struct Rows<'a> {
    open: &'a Open,
    tree: &'a mut Tree,
}

impl std::ops::Deref for Rows<'_> {
    type Target = Open;

    fn deref(&self) -> &Open {
        self.open
    }
}

impl Rows<'_> {
    fn row(&mut self, ui: &mut Ui, cx: &mut Context, part: RigPart, row: TreeRow) -> Response {
        let (response, is_turned) = TreeRow { selected: self.part == part, ..row }.show(ui, None);
        if is_turned && !self.tree.folded.remove(row.text) {
            self.tree.folded.insert(row.text.to_owned());
        }
        if self.part == part && self.tree.selected != Some(part) {
            response.scroll_to_me(None);
        }
        if response.clicked() || response.secondary_clicked() || response.drag_started() {
            self.select(cx, part);
        }
        if matches!(part, RigPart::Bone(_) | RigPart::Slot(..)) {
            response.dnd_set_drag_payload(Moving);
        }
        response.context_menu(|ui| Command::DeleteRigPart.menu_item(ui, cx));
        response
    }

    fn bone_rows(&mut self, ui: &mut Ui, cx: &mut Context) {
        let rig = &self.open.rig;
        if let Some(bone) = self.bone().filter(|_| self.tree.selected != Some(self.part)) {
            let above = std::iter::successors(rigs::parent_of(rig, bone), |&at| rigs::parent_of(rig, at));
            above.for_each(|at| _ = self.tree.folded.remove(&rig.bones[at].name));
        }
        for (at, depth, has_children) in in_tree_order(rig, &self.tree.folded) {
            let name = &rig.bones[at].name;
            let folded = has_children.then(|| self.tree.folded.contains(name));
            let row = TreeRow { folded, ..TreeRow::new(name, Icon::Bone, depth.min(DEEPEST) as u8, false) };
            let lead = row.lead();
            let response = self.row(ui, cx, RigPart::Bone(at), row);
            if tree_row::held_over(ui, &response, false).is_some()
                && self.bone().is_none_or(|held| !rigs::is_within(rig, at, held))
                && tree_row::offer(ui, &response, Drop::Inside, lead)
            {
                self.edit(cx, "Hang from a bone", |rig| match self.part {
                    RigPart::Bone(held) => rigs::reparent(rig, held, Some(at)).map(RigPart::Bone),
                    RigPart::Slot(held, _) => {
                        rigs::bind(rig, held, at);
                        Some(self.part)
                    }
                    _ => None,
                });
            }
        }
    }

    fn slot_rows(&mut self, ui: &mut Ui, cx: &mut Context) {
        for (at, slot) in self.open.rig.slots.iter().enumerate().rev() {
            let has_mesh = slot.attachments.first().is_some_and(|it| it.mesh.is_some());
            let (glyph, detail) =
                (if has_mesh { Icon::Triangle } else { Icon::Image }, format!("on {}", slot.bone));
            let row = TreeRow { detail: &detail, ..TreeRow::new(&slot.name, glyph, 0, false) };
            let lead = row.lead();
            let response = self.row(ui, cx, RigPart::Slot(at, 0), row);
            if let RigPart::Slot(held, own) = self.part
                && held != at
                && tree_row::held_over(ui, &response, false).is_some()
                && tree_row::offer(ui, &response, if at > held { Drop::Before } else { Drop::After }, lead)
            {
                self.edit(cx, "Change the draw order", |rig| {
                    let moved = rig.slots.remove(held);
                    rig.slots.insert(at, moved);
                    Some(RigPart::Slot(at, own))
                });
            }
            for (own, attachment) in slot.attachments.iter().enumerate().skip(1) {
                let (glyph, title) = match &attachment.skin {
                    Some(skin) => (Icon::Shirt, skin),
                    None => (Icon::Image, &attachment.name),
                };
                let detail = attachment.frame.as_ref().map_or("", |frame| &frame.0);
                self.row(
                    ui,
                    cx,
                    RigPart::Slot(at, own),
                    TreeRow { detail, ..TreeRow::new(title, glyph, 1, false) },
                );
            }
        }
    }
}

impl RigEditor {
    pub fn show_tree(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(open) = self.current(cx) else { return };
        let rig = &open.rig;
        widgets::from_right(ui, |ui| {
            Command::DeleteRigPart.tool(ui, cx);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(widgets::bold(&open.name)).truncate())
            });
        });
        let (mut rows, mut clicked_clip) = (Rows { open: &open, tree: &mut self.tree }, None);
        ScrollArea::vertical().id_salt("rig tree").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            tree_row::scroll_near_edges(ui);
            rows.bone_rows(ui, cx);
            heading(ui, "Art, from the front", rig.slots.len());
            rows.slot_rows(ui, cx);
            heading(
                ui,
                "Constraints, springs and layers",
                rig.constraints.len() + rig.springs.len() + rig.layers.len(),
            );
            for (at, constraint) in rig.constraints.iter().enumerate() {
                let is_ik = matches!(constraint.kind, ConstraintKind::TwoBone { .. });
                let (glyph, kind) = if is_ik { (Icon::Crosshair, "IK") } else { (Icon::Eye, "Look-at") };
                let title = format!("{kind}: {}", constraint.name());
                rows.row(ui, cx, RigPart::Constraint(at), TreeRow::new(&title, glyph, 0, false));
            }
            for (at, spring) in rig.springs.iter().enumerate() {
                let title = format!("Spring: {}", spring.bones.first().map_or("", String::as_str));
                rows.row(ui, cx, RigPart::Spring(at), TreeRow::new(&title, Icon::Spline, 0, false));
            }
            for (at, layer) in rig.layers.iter().enumerate() {
                rows.row(
                    ui,
                    cx,
                    RigPart::Layer(at),
                    TreeRow::new(&format!("Layer: {}", layer.name), Icon::Layers, 0, false),
                );
            }
            heading(ui, "Clips", rig.clips.len());
            for (at, clip) in rig.clips.iter().enumerate() {
                if rows
                    .row(ui, cx, RigPart::Clip(at), TreeRow::new(&clip.name, Icon::Film, 0, false))
                    .clicked()
                {
                    clicked_clip = Some(at);
                }
            }
        });
        self.tree.selected = Some(open.part);
        if clicked_clip.is_some() {
            self.animate(cx, clicked_clip);
        }
    }
}

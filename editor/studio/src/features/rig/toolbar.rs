//! The two lines over the canvas: the tools and what is shown, and then what can be done with the selection.

use eframe::egui::{self, Color32, Popup, PopupCloseBehavior, Response, ScrollArea, Sense, Ui, vec2};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::document::Rig;
use tickloft_project::edits::rigs;
use tickloft_project::edits::selection::RigPart;
use tickloft_shared::game::{ConstraintKind, span};
use tickloft_shared::pack::rig_limits::MAX_RIG_LAYERS;

use super::{Keying, Open, RigEditor, Tool};
use crate::context::Context;
use crate::context::commands::Command;
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, Row};
use crate::wording;

impl RigEditor {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, cx: &mut Context, open: &Open) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for tool in [Command::PoseTool, Command::BoneTool, Command::MeshTool, Command::WeightTool] {
                tool.tool(ui, cx);
            }
            ui.separator();
            let add = widgets::button(ui, Icon::ImagePlus, "Add art");
            if let Some(frame) = self.pick_frame(&add, cx, false) {
                self.add_art(cx, open, &frame, self.camera.map_or(Vec2::ZERO, |camera| camera.center));
            }
            self.clip_picker(ui, cx, open);
            self.skin_picker(ui, open);
            if widgets::icon_button(ui, Icon::Maximize, "Frame the rig").clicked() {
                self.camera = None;
            }
            if widgets::icon_button(ui, Icon::ZoomIn, "Show the rig at its size").clicked() {
                self.camera.iter_mut().for_each(|camera| (camera.center, camera.zoom) = (Vec2::ZERO, 1.0));
            }
        });
        // It keeps its height whatever it holds, so that the canvas does not move under a drag.
        let (_, line) = ui.allocate_space(vec2(ui.available_width(), ROW));
        widgets::within(ui, line, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            match (self.tool, open.bone(), open.art()) {
                (Tool::Mesh, ..) => self.mesh_options(ui, cx, open),
                (Tool::Weights, ..) => self.weight_options(ui, cx, open),
                (_, Some(bone), _) => self.bone_options(ui, cx, open, bone),
                (_, _, Some((slot, own))) => self.art_options(ui, cx, open, slot, own),
                _ if let Some(clip) = open.clip => self.clip_options(ui, cx, open, clip),
                _ => drop(ui.weak(&open.name)),
            }
        });
    }

    fn skin_picker(&mut self, ui: &mut Ui, open: &Open) {
        let skins = open.rig.skins();
        self.skin.take_if(|skin| !skins.contains(&skin.as_str()));
        if skins.is_empty() {
            return;
        }
        let shown = self.skin.clone().unwrap_or("No skin".into());
        let picker = widgets::combo("skin").selected_text(shown).show_ui(ui, |ui| {
            ui.selectable_value(&mut self.skin, None, "No skin");
            skins
                .into_iter()
                .for_each(|skin| _ = ui.selectable_value(&mut self.skin, Some(skin.to_owned()), skin));
        });
        picker.response.accessible_name("Shown skin");
    }

    /// A menu of the project's frames under a button. With `asks_skin`, it begins with a field for a skin's name.
    fn pick_frame(&mut self, button: &Response, cx: &Context, asks_skin: bool) -> Option<String> {
        let pictures = cx.baking.pictures.as_deref()?;
        let menu = Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(230.0);
            if asks_skin {
                widgets::text_field(
                    ui,
                    &mut self.typed_name,
                    "Skin of the new picture",
                    "Its skin, if it has one",
                    230.0,
                );
            }
            widgets::search(ui, &mut self.query, "Search frames");
            let mut frames: Vec<_> =
                pictures.frames.iter().filter(|(name, _)| widgets::matches(name, &self.query)).collect();
            frames.sort_by(|a, b| wording::by_name(a.0, b.0));
            let mut chosen = None;
            ScrollArea::vertical().max_height(260.0).show_rows(ui, ROW, frames.len(), |ui, rows| {
                for &(name, &frame) in &frames[rows] {
                    let row = Row::new(name, false).show(ui, Sense::click());
                    let room = egui::Rect::from_min_size(row.rect.min, vec2(ROW, ROW)).shrink(1.0);
                    pictures.paint(ui.painter(), room, frame, Color32::WHITE);
                    chosen = chosen.take().or(row.clicked().then(|| name.clone()));
                }
            });
            chosen.inspect(|_| ui.close())
        });
        menu?.inner
    }

    fn bone_options(&mut self, ui: &mut Ui, cx: &mut Context, open: &Open, bone: usize) {
        let (has_parent, has_length) =
            (rigs::parent_of(&open.rig, bone).is_some(), open.rig.bones[bone].length > 0.0);
        let mut offer =
            |glyph, name: &str, about: &str, can: bool, add: fn(&mut Rig, usize) -> Option<RigPart>| {
                let button = ui.add_enabled(can, |ui: &mut Ui| widgets::button(ui, glyph, name));
                if button.on_hover_text(about).on_disabled_hover_text(about).clicked() {
                    open.edit(cx, name, |rig| add(rig, bone));
                }
            };
        let about = "Make it and its parent reach for a target at its tip. It needs a parent and a length";
        offer(Icon::Crosshair, "Add IK", about, has_parent && has_length, |rig, at| {
            rigs::add_ik(rig, at).map(RigPart::Bone)
        });
        offer(
            Icon::Eye,
            "Add look-at",
            "Turn it to what the entity aims at, or to a bone",
            true,
            |rig, at| {
                let kind = ConstraintKind::LookAt { forward: 0.0, limit: 180.0 };
                Some(RigPart::Constraint(rigs::add_constraint(rig, at, kind, None)))
            },
        );
        let about = "Let it and the line of bones below it swing in the game. It needs a length";
        offer(Icon::Spline, "Add spring", about, has_length, |rig, at| {
            Some(RigPart::Spring(rigs::add_spring(rig, at)))
        });
        let about = "Let it and the bones below it play a clip of their own";
        offer(Icon::Layers, "Add layer", about, open.rig.layers.len() + 1 < MAX_RIG_LAYERS, |rig, at| {
            Some(RigPart::Layer(rigs::add_layer(rig, at)))
        });
        if open.clip.is_none() {
            ui.checkbox(&mut self.carries, "Carry")
                .on_hover_text("Dragging a bone takes its children and its art along");
        }
    }

    fn art_options(&mut self, ui: &mut Ui, cx: &mut Context, open: &Open, slot: usize, own: usize) {
        for (glyph, name, step) in
            [(Icon::BringToFront, "Bring forward", 1), (Icon::SendToBack, "Send back", -1)]
        {
            if widgets::button(ui, glyph, name).clicked() {
                let keying = Keying::of(cx);
                open.edit(cx, name, |rig| match open.clip {
                    Some(clip) => key_order(rig, clip, keying, slot, step).map(|()| open.part),
                    None => {
                        let to = slot.checked_add_signed(step).filter(|&to| to < rig.slots.len())?;
                        rig.slots.swap(slot, to);
                        Some(RigPart::Slot(to, own))
                    }
                });
            }
        }
        if let Some(clip) = open.clip {
            return open.picture_keys(ui, cx, clip, slot);
        }
        let add = widgets::button(ui, Icon::Shirt, "Add picture");
        let add = add.on_hover_text("Another picture for this slot: for a skin, or for clips to switch to");
        if let Some(frame) = self.pick_frame(&add, cx, true) {
            let skin = Some(self.typed_name.trim()).filter(|skin| !skin.is_empty());
            open.edit(cx, "Add picture", |rig| {
                Some(RigPart::Slot(slot, rigs::add_attachment(rig, slot, own, &frame, skin)))
            });
        }
    }
}

/// Keys the order that the clip has at the playhead, with one slot a step further forward or back.
fn key_order(rig: &mut Rig, clip: usize, keying: Keying, slot: usize, step: isize) -> Option<()> {
    let rest: Vec<_> = rig.slots.iter().map(|slot| slot.name.clone()).collect();
    let keys = &mut rig.clips[clip].order;
    let listed = span(keys, keying.time).map(|(listed, ..)| listed.clone()).unwrap_or_default();
    let mut next = listed.iter();
    let mut order: Vec<_> =
        rest.iter().map(|own| if listed.contains(own) { next.next().unwrap_or(own) } else { own }).collect();
    let from = order.iter().position(|own| **own == rest[slot])?;
    let to = from.checked_add_signed(step).filter(|&to| to < order.len())?;
    order.swap(from, to);
    let moved = order.into_iter().zip(&rest).filter(|(now, own)| now != own).map(|(now, _)| now.clone());
    keying.set(keys, moved.collect(), Vec::new())
}

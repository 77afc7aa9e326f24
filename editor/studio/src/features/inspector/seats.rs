//! A line at the foot of the inspector that seats things on a skeleton's bones.

use eframe::egui::{Popup, ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_project::edits::seats;
use tickloft_project::edits::selection::Selection;
use tickloft_shared::game::{Collider, Emitter, Light, Sprite};
use tickloft_shared::schema::{DescribedRecord, Record};

use super::fresh_values;
use crate::context::Context;
use crate::ui::theme::{GAP, ROW};
use crate::ui::widgets;

const SEATED: [(&str, Option<&Record>); 5] = [
    ("An empty child", None),
    ("A sprite", Some(&Sprite::RECORD)),
    ("A collider", Some(&Collider::RECORD)),
    ("An emitter", Some(&Emitter::RECORD)),
    ("A light", Some(&Light::RECORD)),
];

/// Takes its room from the bottom of `ui`, if the selected entity or its parent has a skeleton.
pub fn show(ui: &mut Ui, cx: &mut Context) -> Option<()> {
    let &[id] = cx.history.focus.selection.entities() else { return None };
    let stage = cx.history.stage()?;
    let (doc, entity) = (cx.history.doc(), stage.entity(id)?);
    let own = seats::rig_of(doc, entity).cloned();
    let above = entity.parent.and_then(|parent| seats::rig_of(doc, stage.entity(parent)?)).cloned();
    let seat = seats::bone_of(doc, entity);
    own.as_ref().or(above.as_ref())?;
    let all = ui.available_rect_before_wrap();
    widgets::within(ui, all.with_min_y(all.bottom() - ROW), |ui| {
        if let Some(rig) = above {
            let title =
                seat.as_ref().map_or("Seat on a bone".to_owned(), |bone| format!("On the bone {bone}"));
            Popup::menu(&widgets::button(ui, Icon::Bone, &title)).show(|ui| {
                let none = seat.is_some().then_some(None);
                ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                    for bone in none.into_iter().chain(rig.bones.iter().map(|bone| Some(bone.name.as_str())))
                    {
                        if widgets::menu_button(ui, Icon::Bone, bone.unwrap_or("No bone")) {
                            cx.edit_selected("Seat on a bone", None, |_, entity| seats::seat(entity, bone));
                        }
                    }
                });
            });
        }
        let Some(rig) = own else { return };
        Popup::menu(&widgets::button(ui, Icon::Plus, "Add on a bone")).show(|ui| {
            for (title, record) in SEATED {
                ui.menu_button(title, |ui| {
                    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                        for bone in
                            rig.bones.iter().filter(|bone| widgets::menu_button(ui, Icon::Bone, &bone.name))
                        {
                            let component =
                                record.map(|record| (record.name, fresh_values::required(cx, record)));
                            cx.edit_stage("Add on a bone", None, |_, scene, selection| {
                                *selection = Selection::of(vec![seats::add(scene, id, bone, component)]);
                            });
                        }
                    });
                });
            }
        });
    });
    ui.set_max_height(all.height() - ROW - GAP);
    Some(())
}

//! What becomes of an asset that is dropped on the viewport or the hierarchy. Where it has no use, the shell opens it.

use eframe::egui::{Response, Stroke, Ui};
use glam::Vec2;
use tickloft_project::document::{Entity, EntityId};
use tickloft_project::edits::entities::{Placeable, title};
use tickloft_project::edits::giving::{self, Gift};
use tickloft_project::edits::selection::Selection;
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;

use super::edits::{add_entity, place_entity};
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::log::Level;
use crate::context::requests::Request;
use crate::ui::viewport::canvas::Canvas;
use crate::ui::{dropping, theme};

/// How near an entity the pointer counts as on it, in points.
const REACH: f32 = 4.0;

/// Whether an asset of this kind changes something that is there already, and is not a thing to see by itself.
fn is_attachment(kind: AssetKind) -> bool {
    matches!(kind, AssetKind::Ref(RefKind::Script | RefKind::Sound | RefKind::Timeline | RefKind::Rig))
        || needs_entity(kind)
}

fn needs_entity(kind: AssetKind) -> bool {
    matches!(kind, AssetKind::Ref(RefKind::Material | RefKind::Tag | RefKind::Graph))
}

/// Prefabs and frames are placed by the viewport itself, as with the crosshair.
pub fn on_viewport(canvas: &Canvas, cx: &mut Context) {
    let (Some(asset), Some(pointer)) = (dropping::held(canvas.ui), canvas.pointer) else { return };
    let Some(preview) = cx.viewport.preview.as_ref().filter(|_| Placeable::of(&asset).is_none()) else {
        return;
    };
    let under = preview.pick(pointer, REACH / canvas.camera.zoom).filter(|_| is_attachment(asset.kind));
    if let Some(shape) = under {
        canvas.frame(canvas.camera.screen_rect(shape.bounds()), Stroke::new(1.5, theme::OUTLINE));
    }
    let entity = under.map(|shape| shape.id);
    offer(canvas.ui, cx, &asset, entity, canvas.settle(pointer));
}

/// On an entity's line, or with none below the lines. What is new goes where its parent is, or else at `middle`.
pub fn on_hierarchy(ui: &Ui, cx: &mut Context, line: &Response, entity: Option<EntityId>, middle: Vec2) {
    let Some(asset) = line.dnd_hover_payload::<Asset>() else { return };
    let Some(placeable) = Placeable::of(&asset) else { return offer(ui, cx, &asset, entity, middle) };
    if dropping::promise(ui, if entity.is_some() { "Place it as a child" } else { "Place it" }) {
        let above = entity.and_then(|parent| cx.viewport.preview.as_ref()?.pose_of(parent));
        place_entity(cx, &placeable, above.map_or(middle, |pose| pose.position), entity);
    }
}

fn offer(ui: &Ui, cx: &mut Context, asset: &Asset, entity: Option<EntityId>, position: Vec2) {
    let (name, in_scene) = (&asset.name, cx.history.focus.isolated.is_none());
    let owner = entity.and_then(|id| Some((id, title(cx.history.stage()?.entity(id)?).to_owned())));
    // A timeline moves what is there, so by itself it makes no entity.
    let is_wanted = owner.is_some() || asset.kind != AssetKind::Ref(RefKind::Timeline);
    match (Gift::of(cx.history.project().catalog(), asset.kind).filter(|_| is_wanted), owner) {
        (Some(gift), Some((id, owner))) => {
            if dropping::promise(ui, &format!("Give it to {owner}")) {
                cx.history.focus.selection = Selection::of(vec![id]);
                cx.give_to_selected(gift, asset);
            }
        }
        (Some(_), None) if needs_entity(asset.kind) => {
            if dropping::promise(ui, "Drop it on an entity") {
                cx.log.announce(
                    Level::Info,
                    format!("Drop the {} on the entity that is to have it.", asset.kind.noun()),
                );
            }
        }
        (Some(gift), None) => {
            if dropping::promise(ui, "Make an entity with it") {
                let mut new = Entity { name: Some(name.clone()), position, ..Entity::default() };
                gift.give(cx.history.doc(), &mut new, name);
                add_entity(cx, &format!("Place {name}"), new);
            }
        }
        (None, _) if in_scene && giving::scene_list(asset.kind).is_some() => {
            if dropping::promise(ui, "Show it in this scene") {
                cx.edit_scene(&format!("Add the {} {name}", asset.kind.noun()), None, |scene, selection| {
                    giving::give_to_scene(scene, asset);
                    *selection = Selection::Scene;
                });
            }
        }
        (None, _) if in_scene && asset.kind == AssetKind::Ref(RefKind::TileSet) => {
            if dropping::promise(ui, "Add a tile map of it") {
                cx.history.focus.selection = Selection::TileSet(name.clone());
                cx.shell.run(Command::NewTileMap);
            }
        }
        (None, _) => {
            if dropping::promise(ui, "Open it") {
                cx.shell.request(Request::Edit(asset.clone()));
            }
        }
    }
}

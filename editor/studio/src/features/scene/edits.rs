//! The scene's edits as steps of undo, each with its label and its refusals.

use glam::Vec2;
use tickloft_project::document::{Entity, EntityId};
use tickloft_project::edits::entities::{self, Placeable, set_field};
use tickloft_project::edits::prefabs;
use tickloft_project::edits::reparent::{self, Reparenting, Slot};
use tickloft_shared::game::Sprite;
use tickloft_shared::pack::MAX_DEPTH;
use tickloft_shared::schema::{DescribedRecord, Value};

use crate::context::Context;
use crate::context::log::Level;

pub fn add_entity(cx: &mut Context, label: &str, entity: Entity) {
    add_entities(cx, label, vec![entity], None);
}

/// Adds and selects entities. Those with no parent have world transforms, and become children of `parent`.
pub fn add_entities(cx: &mut Context, label: &str, added: Vec<Entity>, parent: Option<EntityId>) {
    if let Some(open) = cx.history.focus.prefab() {
        let mut used = added.iter().filter_map(|entity| entity.prefab.as_deref());
        if let Some(name) = used.find(|name| prefabs::contains(cx.history.doc(), name, open)) {
            let why = format!("A prefab cannot contain itself, so {name} cannot be a part of {open}.");
            return cx.log.announce(Level::Warning, why);
        }
    }
    let parent = parent.or(cx.history.top());
    cx.edit_stage(label, None, |doc, scene, selection| entities::add(doc, scene, selection, added, parent));
}

pub fn place_entity(cx: &mut Context, placeable: &Placeable, position: Vec2, parent: Option<EntityId>) {
    add_entities(cx, &format!("Place {}", placeable.name()), vec![placeable.entity(position)], parent);
}

pub fn delete_entities(cx: &mut Context, label: &str) {
    cx.edit_stage(label, None, |_, scene, selection| entities::delete(scene, selection));
}

/// Makes the selection the children of a new entity at its centre.
pub fn group_selection(cx: &mut Context) {
    let top = cx.history.top();
    cx.edit_stage("Group", None, |doc, scene, selection| reparent::group(doc, scene, selection, top));
}

/// Whether the selection can move to `slot`, which must not be inside the selection itself.
pub fn can_move_to(cx: &Context, slot: Slot) -> bool {
    let (Some(scene), Slot::Before(id) | Slot::After(id) | Slot::Inside(Some(id))) =
        (cx.history.stage(), slot)
    else {
        return true;
    };
    let selected = cx.history.focus.selection.entities();
    let upwards = std::iter::successors(Some(id), |&id| scene.entity(id)?.parent);
    upwards.take(MAX_DEPTH + 2).all(|id| !selected.contains(&id) || Some(id) == cx.history.top())
}

/// Moves the selected sprites to a drawing layer.
pub fn move_to_layer(cx: &mut Context, layer: &str) {
    cx.edit_selected("Move to layer", None, |doc, entity| {
        set_field(doc, entity, &Sprite::RECORD, "layer", Some(Value::Text(layer.to_owned())));
    });
}

/// Moves the selection in the hierarchy. It stays where it is in the world.
pub fn move_to(cx: &mut Context, slot: Slot) {
    if cx.history.moment().is_some() {
        return cx.at_rest(|cx| move_to(cx, slot));
    }
    let (Some(scene), true) = (cx.history.stage(), can_move_to(cx, slot)) else { return };
    let history = &cx.history;
    match Reparenting::plan(history.doc(), &scene, history.focus.selection.entities(), slot, history.top()) {
        Ok(plan) => {
            let label = if plan.only_reorders { "Reorder" } else { "Change parent" };
            cx.edit_stage(label, None, |doc, scene, _| plan.apply(doc, scene));
        }
        Err(why) => cx.log.announce(Level::Warning, why),
    }
}

//! Arranging the selected entities: aligning, spreading, mirroring, grouping and re-parenting.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use tickloft_project::document::{Entity, EntityId};
use tickloft_shared::game::{Sprite, Transform};
use tickloft_shared::pack::MAX_DEPTH;
use tickloft_shared::schema::{DescribedRecord, Value};

use super::edits::{adopt, remove_at, set_field};
use super::history::Selection;
use super::log::Level;
use super::pose::{self, Corners, Family, Grip};
use super::workspace::Workspace;

/// Where in the hierarchy entities are put.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Before(EntityId),
    After(EntityId),
    /// As the last children. With none, at the end of the scene.
    Inside(Option<EntityId>),
}

impl Workspace {
    /// The grip, and the box round each of its entities with all that is below it.
    fn boxes(&self) -> (Grip, HashMap<EntityId, Corners>) {
        let grip = self.grip();
        let origin = |held: &pose::Held| (held.world.position, held.world.position);
        let mut boxes: HashMap<_, Option<Corners>> = grip.0.iter().map(|held| (held.id, None)).collect();
        if let (Some(scene), Some(preview)) = (self.stage(), &self.preview) {
            let family = Family::of(&scene);
            for shape in preview.shapes() {
                let top = family.upwards(Some(shape.id)).find(|above| boxes.contains_key(&above.id));
                if let Some(all) = top.and_then(|top| boxes.get_mut(&top.id)) {
                    *all = pose::union(all.iter().copied().chain([shape.bounds()]));
                }
            }
        }
        let boxes = grip.0.iter().map(|held| (held.id, boxes[&held.id].unwrap_or(origin(held))));
        let boxes = boxes.collect();
        (grip, boxes)
    }

    fn slide(&mut self, label: &str, grip: &Grip, axis: usize, by: impl Fn(EntityId) -> f32) {
        self.pose(label, grip, None, |held| Transform {
            position: held.world.position + Vec2::AXES[axis] * by(held.id),
            ..held.world
        });
    }

    /// Lines up the edges or middles that lie `share` of the way along an axis. One entity alone lines up with
    /// the game's view.
    pub fn align(&mut self, label: &str, axis: usize, share: f32) {
        let (grip, boxes) = self.boxes();
        let view = self.preview.as_ref().filter(|_| boxes.len() == 1).map(|preview| preview.game_view());
        let Some(all) = view.or(pose::union(boxes.values().copied())) else { return };
        let line = |(min, max): Corners| min.lerp(max, share)[axis];
        self.slide(label, &grip, axis, |id| line(all) - line(boxes[&id]));
    }

    /// Evens out the gaps along an axis. The outermost two stay.
    pub fn distribute(&mut self, label: &str, axis: usize) {
        let (grip, boxes) = self.boxes();
        let mut spans: Vec<_> = boxes.iter().map(|(&id, (min, max))| (min[axis], max[axis], id)).collect();
        spans.sort_by(|a, b| (a.0 + a.1).total_cmp(&(b.0 + b.1)).then(a.2.cmp(&b.2)));
        let [first, .., last] = spans[..] else { return };
        let filled: f32 = spans.iter().map(|(min, max, _)| max - min).sum();
        let (gap, mut next) = ((last.1 - first.0 - filled) / (spans.len() - 1) as f32, first.0);
        let mut moves = HashMap::new();
        for (min, max, id) in spans {
            moves.insert(id, next - min);
            next += max - min + gap;
        }
        self.slide(label, &grip, axis, |id| moves[&id]);
    }

    /// Mirrors the selection as a whole along an axis.
    pub fn flip(&mut self, label: &str, axis: usize) {
        let grip = self.grip();
        let (pivot, mirror) = (grip.pivot(), Vec2::ONE - 2.0 * Vec2::AXES[axis]);
        self.pose(label, &grip, None, |held| Transform {
            position: pivot + (held.world.position - pivot) * mirror,
            rotation: -held.world.rotation,
            scale: held.world.scale * mirror,
        });
    }

    /// Puts the selection below a new entity in its middle.
    pub fn group(&mut self) {
        let top = self.top();
        self.edit_stage("Group", None, |doc, scene, selection| {
            let grip = Grip::of(doc, scene, selection.entities());
            let Some(first) = grip.0.first() else { return };
            let shared = grip.0.iter().all(|held| held.entity.parent == first.entity.parent);
            let parent = if shared { first.entity.parent } else { top };
            let mut group = Entity { name: Some("group".into()), parent, ..Entity::default() };
            let middle = Transform { position: grip.pivot().round(), ..Transform::default() };
            pose::put(doc, &mut group, Family::of(scene).world(doc, parent), middle);
            let id = group.id;
            let id = adopt(scene, vec![group])[&id];
            for held in grip.0.iter() {
                let child = Arc::make_mut(&mut scene.entities[held.at]);
                child.parent = Some(id);
                pose::put(doc, child, middle, held.world);
            }
            scene.entities[first.at..].rotate_right(1);
            *selection = Selection::of(vec![id]);
        });
    }

    /// Whether the selection can go there: not below itself.
    pub fn can_move_to(&self, slot: Slot) -> bool {
        let (Some(scene), Slot::Before(id) | Slot::After(id) | Slot::Inside(Some(id))) = (self.stage(), slot)
        else {
            return true;
        };
        let selected = self.history.focus.selection.entities();
        let upwards = std::iter::successors(Some(id), |&id| scene.entity(id)?.parent);
        upwards.take(MAX_DEPTH + 2).all(|id| !selected.contains(&id) || Some(id) == self.top())
    }

    /// Moves the selection in the hierarchy. It stays where it is in the world.
    pub fn move_to(&mut self, slot: Slot) {
        let (Some(scene), true) = (self.stage(), self.can_move_to(slot)) else { return };
        let family = Family::of(&scene);
        let parent = match slot {
            Slot::Inside(parent) => parent,
            Slot::Before(id) | Slot::After(id) => family.get(id).and_then(|beside| beside.parent),
        };
        let (parent, selected) = (parent.or(self.top()), self.history.focus.selection.entities());
        let (grip, branches) = (Grip::of(self.history.doc(), &scene, selected), family.branches(selected));
        let tops: HashMap<_, _> = grip.0.iter().map(|held| (held.id, held.world)).collect();
        let depth = |at: usize| {
            family.upwards(Some(scene.entities[at].id)).take_while(|it| !tops.contains_key(&it.id)).count()
        };
        let deepest = branches.iter().map(|&(at, _)| depth(at)).max().unwrap_or(0);
        if deepest + family.upwards(parent).count() > MAX_DEPTH {
            let why =
                format!("An entity can have at most {MAX_DEPTH} parents above it. Choose one higher up.");
            return self.log.announce(Level::Warning, why);
        }
        let above = family.world(self.history.doc(), parent);
        let same = grip.0.iter().all(|held| held.entity.parent == parent);
        self.edit_stage(if same { "Reorder" } else { "Change parent" }, None, |doc, scene, _| {
            let mut moved: Vec<_> = branches.iter().map(|&(at, _)| scene.entities[at].clone()).collect();
            for entity in moved.iter_mut().filter(|entity| entity.parent != parent) {
                if let Some(&world) = tops.get(&entity.id) {
                    let entity = Arc::make_mut(entity);
                    entity.parent = parent;
                    pose::put(doc, entity, above, world);
                }
            }
            remove_at(scene, branches.iter().map(|&(at, _)| at));
            let place = |id| scene.entities.iter().position(|entity| entity.id == id);
            let past = |id| Family::of(scene).branches(&[id]).last().map(|&(at, _)| at + 1);
            let at = match slot {
                Slot::Before(id) => place(id),
                Slot::After(id) | Slot::Inside(Some(id)) => past(id),
                Slot::Inside(None) => None,
            };
            let at = at.unwrap_or(scene.entities.len());
            scene.entities.splice(at..at, moved);
        });
    }

    /// Moves the selected sprites to a drawing layer.
    pub fn move_to_layer(&mut self, layer: &str) {
        self.edit_selected("Move to layer", None, |doc, entity| {
            set_field(doc, entity, &Sprite::RECORD, "layer", Some(Value::Text(layer.to_owned())));
        });
    }
}

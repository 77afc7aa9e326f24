//! The shown scene as the runtime loads and draws it, and where each of its entities is.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{UVec2, Vec2};
use tickloft_bake::Baked;
use tickloft_project::document::{Document, EntityId, EntityList, File, Scene, TileMap};
use tickloft_project::edits::pose::{self, Aabb};
use tickloft_project::edits::selection::Selection;
use tickloft_shared::Color;
use tickloft_shared::draw::{DrawList, View};
use tickloft_shared::game::{EnginePool, Transform};
use tickloft_shared::ids::LayerId;
use tickloft_shared::pack::{self, Pack};
use tickloft_sim::{Game, Options, Placed, Plugin, Silhouette, ToolView};

use super::marks::{Marks, SceneItem};
use super::painted::PaintedMaps;
use super::posing::Pose;
use super::{parallax, pieces};
use crate::context::baking::Version;

const EVERYWHERE: Aabb = (Vec2::NEG_INFINITY, Vec2::INFINITY);

/// One of the scene's entities, or a part that it has from its prefab, where it is drawn in the world.
pub struct EntityShape {
    /// The entity's id. A part has that of the instance that it belongs to.
    pub id: EntityId,
    pub placed: Placed,
    pub is_part: bool,
    /// Neither it nor a part has a sprite, so the viewport draws a marker for it.
    pub unseen: bool,
    pub locked: bool,
}

impl EntityShape {
    pub fn bounds(&self) -> Aabb {
        let corners = self.placed.corners;
        corners.iter().fold((corners[0], corners[0]), |(min, max), &at| (min.min(at), max.max(at)))
    }

    /// It has a collider and no sprite, and so is drawn and picked by that.
    pub fn is_collider_only(&self) -> bool {
        !self.placed.pictured && !self.placed.pieces.is_empty()
    }

    /// Greater for what is in front.
    fn depth(&self) -> impl Ord + use<> {
        (self.unseen, self.placed.layer, self.placed.sort_key)
    }

    /// Whether `point` is on it, or within `reach` of its middle, so that a speck can be picked too.
    fn covers(&self, point: Vec2, reach: f32) -> bool {
        let [a, b, c, d] = self.placed.corners;
        if self.is_collider_only() && a.distance(c) > 4.0 * reach {
            let (min, max) = self.bounds();
            let is_near = point.clamp(min, max).distance(point) <= reach;
            return is_near && self.placed.pieces.iter().any(|piece| pieces::covers(piece, point, reach));
        }
        if !self.placed.triangles.is_empty() && a.distance(c) > 4.0 * reach {
            return self.placed.triangles.iter().any(|triangle| pieces::is_near(triangle, point, reach));
        }
        let sides = [(a, b), (b, c), (c, d), (d, a)].map(|(from, to)| (to - from).perp_dot(point - from));
        sides.iter().all(|&side| side > 0.0)
            || sides.iter().all(|&side| side < 0.0)
            || point.distance(a.midpoint(c)) <= reach
    }
}

pub struct Preview {
    game: Game,
    /// The scene, and the revision whose transforms the game has.
    version: Version,
    /// The entities as they were when they were last followed.
    followed: EntityList,
    tile_maps: PaintedMaps,
    /// The game's camera whose parallax is shown.
    eye: Option<View>,
    /// This and the next five are indexed like the entities of the pack's scene.
    ids: Vec<Option<EntityId>>,
    children: Vec<Vec<u32>>,
    /// For each entity, the indices in `shapes` of its own shape and its parts'.
    owned: Vec<Vec<u32>>,
    selected: Vec<bool>,
    hidden: Vec<bool>,
    locked: Vec<bool>,
    places: HashMap<EntityId, usize>,
    selection: Selection,
    marks: Marks,
    /// The shapes from back to front, without those that are hidden.
    shapes: Vec<EntityShape>,
    /// Each shape's bounding box. They are stored apart, as a drag of thousands reads them several times a frame.
    bounds: Vec<Aabb>,
    /// The indices in `shapes` of those that are selected, in order.
    selected_shapes: Vec<u32>,
    /// The dirty rectangle: the bounding box of all that has changed since it was last drawn.
    stale: Option<Aabb>,
    shows_lights: bool,
    /// The moment of a timeline that the game shows.
    pub(super) pose: Option<Pose>,
    /// What that timeline animates, at other times, each with its tint.
    pub onion_skins: Vec<(Color, Silhouette)>,
}

impl Preview {
    pub fn new(game: Game, baked: &Baked, version: Version, tile_maps: Vec<TileMap>) -> Self {
        let origins = &baked.debug.scenes[game.scene().index()].entities;
        let ids: Vec<_> = origins.iter().map(|origin| EntityId::new(&origin.name)).collect();
        let (none, mut children) = (vec![false; ids.len()], vec![Vec::new(); ids.len()]);
        for (at, entity) in (0..).zip(&game.pack().scenes[game.scene().index()].entities) {
            entity.parent.inspect(|&parent| children[parent as usize].push(at));
        }
        let mut preview = Self {
            game,
            version,
            followed: EntityList::default(),
            tile_maps: PaintedMaps::new(tile_maps),
            eye: None,
            places: ids.iter().enumerate().filter_map(|(at, id)| Some(((*id)?, at))).collect(),
            ids,
            children,
            owned: Vec::new(),
            selected: none.clone(),
            hidden: none.clone(),
            locked: none,
            selection: Selection::default(),
            marks: Marks::default(),
            shapes: Vec::new(),
            bounds: Vec::new(),
            selected_shapes: Vec::new(),
            stale: None,
            shows_lights: true,
            pose: None,
            onion_skins: Vec::new(),
        };
        // Those that the scene starts with would hide where things have been placed.
        preview.game.undo_timelines();
        preview.measure();
        preview
    }

    fn layers(&self, marked: &std::collections::BTreeSet<SceneItem>) -> Vec<LayerId> {
        let layers = (0..).map(LayerId).zip(&self.game.pack().settings().layers);
        layers
            .filter(|(_, it)| marked.contains(&SceneItem::Layer(it.name.clone())))
            .map(|(id, _)| id)
            .collect()
    }

    fn measure(&mut self) {
        let (mut parts, entities) = (self.game.placed_parts(), self.game.placed());
        parts.retain(|part| part.pictured || !part.pieces.is_empty());
        let mut dressed = vec![false; self.ids.len()];
        parts.iter().for_each(|part| dressed[part.index as usize] |= part.pictured);
        let (hidden, locked) = (self.layers(&self.marks.hidden), self.layers(&self.marks.locked));
        let shape = |(mut placed, is_part): (Placed, bool)| {
            let shift = parallax::entity_shift(&self.game, self.eye, &placed);
            parallax::displace(&mut placed, shift);
            let at = placed.index as usize;
            let on = |layers: &[LayerId]| placed.pictured && layers.contains(&placed.layer);
            let (unseen, locked) = (!placed.pictured && !dressed[at], self.locked[at] || on(&locked));
            let id = self.ids[at].filter(|_| !self.hidden[at] && !on(&hidden))?;
            Some(EntityShape { id, placed, is_part, unseen, locked })
        };
        let all = entities.into_iter().map(|it| (it, false)).chain(parts.into_iter().map(|it| (it, true)));
        self.shapes = all.filter_map(shape).collect();
        self.shapes.sort_by_key(EntityShape::depth);
        self.bounds = self.shapes.iter().map(EntityShape::bounds).collect();
        self.owned = vec![Vec::new(); self.ids.len()];
        (0..).zip(&self.shapes).for_each(|(at, shape)| self.owned[shape.placed.index as usize].push(at));
        self.list_selected();
        self.stale = Some(EVERYWHERE);
    }

    fn list_selected(&mut self) {
        let all = (0..).zip(&self.shapes);
        self.selected_shapes = all.filter(|(_, shape)| self.is_selected(shape)).map(|(at, _)| at).collect();
    }

    fn outdate(&mut self, area: Option<Aabb>) {
        self.stale = pose::union(self.stale.into_iter().chain(area));
    }

    /// Moves entities and paints tiles as `scene` now has them, without waiting for a bake.
    pub fn follow(&mut self, revision: u64, doc: &Document, scene: File<Scene>) {
        // What could not be read is missing from it, so the last good version stays.
        if scene.is_broken() {
            return;
        }
        let before = std::mem::replace(&mut self.followed, scene.entities.clone());
        if std::mem::replace(&mut self.version.0, revision) == revision {
            return;
        }
        for (at, area) in self.tile_maps.follow(&mut self.game, doc, &scene.tile_maps) {
            let shift = self.map_shift(at);
            self.outdate(Some((area.0 + shift, area.1 + shift)));
        }
        let baked = &self.baked_scene().entities;
        let moves = scene.entities.changed_from(&before).filter_map(|(at, entity)| {
            let at = self.place_of(entity.id, at)?;
            // A local transform is wrong under the old parent, so a reparented entity waits for the bake.
            let parent = baked[at as usize].parent.and_then(|parent| self.ids[parent as usize]);
            (parent == entity.parent).then(|| (at, pose::local(doc, entity)))
        });
        self.shift(&moves.collect::<Vec<_>>());
    }

    /// Shows entities with local transforms that the document does not have yet. Each comes with its index there.
    pub fn carry(&mut self, poses: impl Iterator<Item = (usize, EntityId, Transform)>) {
        let moves = poses.filter_map(|(at, id, local)| Some((self.place_of(id, at)?, local)));
        self.shift(&moves.collect::<Vec<_>>());
    }

    /// An entity's index in the pack's scene. `likely`, its index in the document, is tried first.
    pub(super) fn place_of(&self, id: EntityId, likely: usize) -> Option<u32> {
        let at = if self.ids.get(likely) == Some(&Some(id)) { likely } else { *self.places.get(&id)? };
        Some(at as u32)
    }

    /// Moves entities in the preview. Only what moves is measured and drawn again.
    fn shift(&mut self, moves: &[(u32, Transform)]) {
        if moves.is_empty() {
            return;
        }
        self.game.move_placed(moves);
        let mut owners = Vec::from_iter(moves.iter().map(|&(at, _)| at));
        let mut moved = vec![false; self.shapes.len()];
        while let Some(at) = owners.pop() {
            owners.extend(&self.children[at as usize]);
            self.owned[at as usize].iter().for_each(|&shape| moved[shape as usize] = true);
        }
        let moved_shapes = self.shapes.iter_mut().zip(&moved).filter(|(_, moved)| **moved);
        self.game.locate(moved_shapes.map(|(shape, _)| &mut shape.placed));
        let area = pose::union((0..moved.len()).filter(|&at| moved[at]).map(|at| {
            if self.eye.is_some() {
                let shift = parallax::entity_shift(&self.game, self.eye, &self.shapes[at].placed);
                parallax::displace(&mut self.shapes[at].placed, shift);
            }
            let now = self.shapes[at].bounds();
            let before = std::mem::replace(&mut self.bounds[at], now);
            (before.0.min(now.0), before.1.max(now.1))
        }));
        self.outdate(area);
    }

    /// Shows the parallax that belongs to the editor's `view`, or none.
    pub fn show_parallax(&mut self, view: Option<View>) {
        let eye = view.and_then(|view| parallax::eye(&self.game, view));
        let before = std::mem::replace(&mut self.eye, eye);
        if before != eye {
            self.game_mut().show_parallax(eye);
            for (shape, bounds) in self.shapes.iter_mut().zip(&mut self.bounds) {
                let [from, to] =
                    [before, eye].map(|eye| parallax::entity_shift(&self.game, eye, &shape.placed));
                parallax::displace(&mut shape.placed, to - from);
                *bounds = (bounds.0 + to - from, bounds.1 + to - from);
            }
        }
    }

    /// How far from its place parallax draws one of the scene's maps.
    pub fn map_shift(&self, at: usize) -> Vec2 {
        parallax::map_shift(&self.game, self.eye, at)
    }

    /// The same for an entity.
    pub fn shift_of(&self, id: EntityId) -> Vec2 {
        let own = self.shapes_of(id).find(|shape| !shape.is_part);
        own.map_or(Vec2::ZERO, |shape| parallax::entity_shift(&self.game, self.eye, &shape.placed))
    }

    /// Going from a pose to none leaves the shapes unmeasured, since another call always follows.
    pub(super) fn set_pose(&mut self, pose: Option<Pose>) {
        self.game.undo_timelines();
        self.onion_skins = pose.as_ref().map_or(Vec::new(), |pose| pose.show(&mut self.game));
        if std::mem::replace(&mut self.pose, pose).is_none() {
            self.measure();
        }
    }

    pub fn select(&mut self, selection: &Selection) {
        if std::mem::replace(&mut self.selection, selection.clone()) != *selection {
            self.selected.fill(false);
            let places = selection.entities().iter().filter_map(|id| self.places.get(id));
            places.for_each(|&at| self.selected[at] = true);
            self.list_selected();
        }
    }

    pub fn mark(&mut self, marks: &Marks) {
        if self.marks == *marks {
            return;
        }
        self.marks = marks.clone();
        let scene = self.game.pack().scenes[self.game.scene().index()].clone();
        for (flags, marked) in [(&mut self.hidden, &marks.hidden), (&mut self.locked, &marks.locked)] {
            // A parent comes before its children.
            for (at, entity) in scene.entities.iter().enumerate() {
                flags[at] = entity.parent.is_some_and(|parent| flags[parent as usize])
                    || self.ids[at].is_some_and(|id| marked.contains(&SceneItem::Entity(id)));
            }
        }
        let maps: Vec<_> =
            (0..scene.tile_maps.len()).filter(|&at| marks.hidden.contains(&SceneItem::TileMap(at))).collect();
        let layers = self.layers(&marks.hidden);
        self.game.hide(&self.hidden, &layers, &maps);
        self.measure();
    }

    /// Loads the scene again from a changed pack. It suits only small scenes, such as a screen's.
    pub fn patch(&mut self, plugins: &[Plugin], change: impl FnOnce(&mut Pack)) {
        let mut pack = Pack::clone(self.game.pack());
        change(&mut pack);
        let options =
            Options { scene: Some(self.game.scene()), plugins: plugins.to_vec(), ..Options::default() };
        if let Ok(game) = Game::new(Arc::new(pack), options) {
            (self.game, self.stale) = (game, Some(EVERYWHERE));
            self.set_pose(self.pose.clone());
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Marks the whole picture as stale, since the caller may change anything.
    pub fn game_mut(&mut self) -> &mut Game {
        self.stale = Some(EVERYWHERE);
        &mut self.game
    }

    /// Takes the dirty rectangle: the bounds of all that has changed since the last call.
    pub fn take_stale(&mut self) -> Option<Aabb> {
        // A light or a wall that moves changes the picture far from itself.
        let has_lights = self.shows_lights && self.baked_scene().budget(EnginePool::Lights).capacity > 0;
        // A material can draw past its picture, and by where it is on the screen.
        let has_materials = !self.baked_scene().materials.is_empty();
        self.stale.take().map(|area| if has_lights || has_materials { EVERYWHERE } else { area })
    }

    pub fn show_lights(&mut self, shown: bool) {
        if std::mem::replace(&mut self.shows_lights, shown) != shown {
            self.game_mut().show_lights(shown);
        }
    }

    pub fn draw_view(&mut self, view: View, target: UVec2) -> &DrawList {
        self.game.draw_view(ToolView { view, target, entities: true, background: true })
    }

    pub fn baked_scene(&self) -> &pack::Scene {
        &self.game.pack().scenes[self.game.scene().index()]
    }

    pub fn scene(&self) -> &str {
        &self.version.1
    }

    pub fn shapes(&self) -> &[EntityShape] {
        &self.shapes
    }

    pub fn is_selected(&self, shape: &EntityShape) -> bool {
        self.selected[shape.placed.index as usize]
    }

    pub fn selected(&self) -> impl Iterator<Item = &EntityShape> {
        self.selected_shapes.iter().map(|&at| &self.shapes[at as usize])
    }

    /// The corners round all that is selected.
    pub fn selected_bounds(&self) -> Option<Aabb> {
        pose::union(self.selected_shapes.iter().map(|&at| self.bounds[at as usize]))
    }

    /// The shapes that have no picture.
    pub fn unseen(&self) -> &[EntityShape] {
        &self.shapes[self.shapes.partition_point(|shape| !shape.unseen)..]
    }

    /// An entity's own shape, and those of its parts.
    pub fn shapes_of(&self, id: EntityId) -> impl Iterator<Item = &EntityShape> {
        let owned = self.places.get(&id).into_iter().flat_map(|&at| &self.owned[at]);
        owned.map(|&at| &self.shapes[at as usize])
    }

    /// An entity's world transform, unless it is hidden.
    pub fn pose_of(&self, id: EntityId) -> Option<Transform> {
        self.shapes_of(id).find(|shape| !shape.is_part).map(|shape| shape.placed.transform)
    }

    /// The entities that are hidden or locked, by themselves or with a parent or a layer.
    pub fn set_aside(&self) -> HashSet<EntityId> {
        let free: HashSet<_> =
            self.shapes.iter().filter(|shape| !shape.locked).map(|shape| shape.id).collect();
        let has_marks = self.marks != Marks::default();
        self.places.keys().copied().filter(|id| has_marks && !free.contains(id)).collect()
    }

    pub fn is_locked(&self, id: EntityId) -> bool {
        self.places.get(&id).is_some_and(|&at| self.locked[at])
    }

    /// What can be picked at a point of the world, from front to back.
    pub fn under(&self, point: Vec2, reach: f32) -> impl Iterator<Item = &EntityShape> {
        let mut under =
            Vec::from_iter(self.shapes.iter().filter(|shape| !shape.locked && shape.covers(point, reach)));
        // A move since they were measured may have changed their order.
        under.sort_by_key(|shape| shape.depth());
        under.into_iter().rev()
    }

    pub fn pick(&self, point: Vec2, reach: f32) -> Option<&EntityShape> {
        self.under(point, reach).next()
    }

    /// The corners of what the game's camera sees at the start.
    pub fn game_view(&self) -> Aabb {
        let view = self.game.camera_view();
        (view.center - view.size / 2.0, view.center + view.size / 2.0)
    }

    /// The corners of everything, the game's view included.
    pub fn extent(&mut self) -> Aabb {
        let all = self.game.extent(true).into_iter().chain(self.bounds.iter().copied());
        pose::union(all.chain([self.game_view()])).unwrap_or_default()
    }

    /// Lays out its screens for a target of this size.
    pub fn lay_out(&mut self, size: UVec2, insets: [u32; 4]) {
        self.game.set_screen(tickloft_sim::Screen { size, insets });
        self.game.frame(0.0, &mut ());
    }
}

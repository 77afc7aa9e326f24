//! The open scene as the runtime loads and draws it, and where each of its entities is.

use std::collections::{HashMap, HashSet};

use eframe::egui::{Rect, Ui};
use glam::Vec2;
use tickloft_project::Baked;
use tickloft_project::document::EntityId;
use tickloft_render::{FORMAT, Offscreen, RenderError, Renderer};
use tickloft_shared::draw::View;
use tickloft_shared::game::{Component, Transform};
use tickloft_sim::{Game, Placed, ToolView};

use super::baking::Version;
use super::graphics::{Graphics, Screen};
use super::history::History;

/// One of the scene's entities, as it stands in the world.
pub struct Shape {
    pub id: EntityId,
    pub placed: Placed,
    /// It has no picture of its own, so the viewport marks it.
    pub unseen: bool,
}

impl Shape {
    pub fn bounds(&self) -> (Vec2, Vec2) {
        let corners = self.placed.corners;
        corners.iter().fold((corners[0], corners[0]), |(min, max), &at| (min.min(at), max.max(at)))
    }

    /// Whether `point` is on it, or within `reach` of its middle, so that a speck can be picked too.
    fn covers(&self, point: Vec2, reach: f32) -> bool {
        let [a, b, c, d] = self.placed.corners;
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
    /// By their place in the pack's scene.
    ids: Vec<Option<EntityId>>,
    /// From back to front.
    shapes: Vec<Shape>,
    /// What the texture shows, unless the game has changed since.
    drawn: Option<View>,
}

impl Preview {
    pub fn new(game: Game, baked: &Baked, version: Version) -> Self {
        let origins = &baked.debug.scenes[game.scene().index()].entities;
        let ids = origins.iter().map(|origin| EntityId::new(&origin.name)).collect();
        let mut preview = Self { game, version, ids, shapes: Vec::new(), drawn: None };
        preview.measure();
        preview
    }

    fn measure(&mut self) {
        let pack = self.game.pack().clone();
        let entities = &pack.scenes[self.game.scene().index()].entities;
        let shape = |placed: Placed| {
            let prefab = &pack.prefabs[entities[placed.index as usize].placement.prefab.index()];
            let unseen = !prefab.components.iter().any(|any| matches!(any, Component::Sprite(_)));
            Some(Shape { id: self.ids[placed.index as usize]?, placed, unseen })
        };
        self.shapes = self.game.placed().into_iter().filter_map(shape).collect();
        self.shapes.sort_by_key(|shape| (shape.unseen, shape.placed.layer, shape.placed.order));
        self.drawn = None;
    }

    /// Moves the selected entities to where the document now has them, without waiting for a bake.
    pub fn follow(&mut self, history: &History) {
        let Some(scene) = history.scene().filter(|_| self.version.0 != history.revision()) else { return };
        self.version.0 = history.revision();
        let selected: HashSet<_> = history.focus.selection.entities().iter().collect();
        let moved = scene.entities.iter().filter(|entity| selected.contains(&entity.id));
        let moved: HashMap<_, _> = moved.map(|entity| (entity.id, entity)).collect();
        for (index, id) in (0..).zip(&self.ids) {
            if let Some(entity) = id.and_then(|id| moved.get(&id)) {
                let prefab = entity.prefab.as_ref().and_then(|name| history.doc().prefabs.get(name));
                let scale = entity.scale.or(prefab.and_then(|prefab| prefab.scale)).unwrap_or(Vec2::ONE);
                let transform = Transform { position: entity.position, rotation: entity.rotation, scale };
                self.game.move_placed(index, transform);
            }
        }
        self.measure();
    }

    pub fn scene(&self) -> &str {
        &self.version.1
    }

    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// The entities at a point of the world, from front to back.
    pub fn under(&self, point: Vec2, reach: f32) -> impl Iterator<Item = &Shape> {
        self.shapes.iter().rev().filter(move |shape| shape.covers(point, reach))
    }

    pub fn pick(&self, point: Vec2, reach: f32) -> Option<&Shape> {
        self.under(point, reach).next()
    }

    /// The corners of what the game's camera sees at the start.
    pub fn game_view(&self) -> (Vec2, Vec2) {
        let view = self.game.camera_view();
        (view.center - view.size / 2.0, view.center + view.size / 2.0)
    }

    /// The corners of the scene's bounds, if it has any.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        let bounds = self.game.pack().scenes[self.game.scene().index()].settings.bounds?;
        Some((bounds.position, bounds.position + bounds.size))
    }

    /// The corners of everything, the game's view included.
    pub fn extent(&mut self) -> (Vec2, Vec2) {
        let all = self.game.extent(true).into_iter().chain(self.shapes.iter().map(Shape::bounds));
        all.fold(self.game_view(), |all, one| (all.0.min(one.0), all.1.max(one.1)))
    }
}

/// Draws previews. It outlives them, so that a new bake uploads only the pages that changed.
pub struct Easel {
    renderer: Renderer,
    target: Option<Offscreen>,
    screen: Screen,
}

impl Easel {
    pub fn new(graphics: &Graphics) -> Self {
        let renderer = Renderer::new(&graphics.device, &graphics.queue, FORMAT);
        Self { renderer, target: None, screen: Screen::new(graphics) }
    }

    pub fn load(&mut self, game: &Game) -> Result<(), RenderError> {
        self.renderer.load(game.pack(), &game.pack().scenes[game.scene().index()].pages)
    }

    /// Shows `view` of the world in `rect`. It draws again only what has changed.
    pub fn paint(
        &mut self,
        ui: &Ui,
        rect: Rect,
        preview: &mut Preview,
        view: View,
    ) -> Result<(), RenderError> {
        let size = self.screen.pixels(ui, rect);
        let target = match self.target.take().filter(|target| target.size() == size) {
            Some(target) => target,
            None => {
                preview.drawn = None;
                Offscreen::new(&self.renderer, size)?
            }
        };
        let target = self.target.insert(target);
        if preview.drawn != Some(view) {
            let list =
                preview.game.draw_view(ToolView { view, target: size, entities: true, background: true });
            self.renderer.draw(list, target.view(), size)?;
            preview.drawn = Some(view);
        }
        self.screen.paint(ui, rect, target.view());
        Ok(())
    }
}

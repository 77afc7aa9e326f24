//! The shown scene as the runtime loads and draws it, and where each of its entities is.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::{Rect, Ui};
use glam::{UVec2, Vec2};
use tickloft_project::Baked;
use tickloft_project::document::{Document, EntityId, File, Scene, TileMap};
use tickloft_render::{FORMAT, Offscreen, RenderError, Renderer};
use tickloft_shared::draw::{DrawList, View};
use tickloft_shared::ids::LayerId;
use tickloft_shared::pack::{self, Pack};
use tickloft_sim::{Game, Options, Placed, Plugin, ToolView};

use super::baking::Version;
use super::graphics::{Graphics, Screen};
use super::marks::{Marks, Thing};
use super::pose::{self, Corners};

/// One of the scene's entities, or a part that it has from its prefab, as it stands in the world.
pub struct Shape {
    /// Of the entity, also for a part.
    pub id: EntityId,
    pub placed: Placed,
    pub is_part: bool,
    /// Neither it nor a part has a picture, so the viewport marks it.
    pub unseen: bool,
    pub locked: bool,
}

impl Shape {
    pub fn bounds(&self) -> Corners {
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

/// How a preview is looked at.
#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// Through the editor's own camera.
    World(View),
    /// As a player sees it, with these pixels covered at the left, top, right and bottom.
    Phone([u32; 4]),
}

pub struct Preview {
    game: Game,
    /// The scene, and the revision whose transforms the game has.
    version: Version,
    /// The entities as they were when they were last followed.
    followed: Option<File<Scene>>,
    /// The tile maps whose cells the game has.
    tile_maps: Vec<TileMap>,
    /// These four are by place in the pack's scene.
    ids: Vec<Option<EntityId>>,
    selected: Vec<bool>,
    hidden: Vec<bool>,
    locked: Vec<bool>,
    places: HashMap<EntityId, usize>,
    selection: Vec<EntityId>,
    marks: Marks,
    /// From back to front, less what is hidden.
    shapes: Vec<Shape>,
    /// What the texture shows, unless the game has changed since.
    drawn: Option<Look>,
}

impl Preview {
    pub fn new(game: Game, baked: &Baked, version: Version, tile_maps: Vec<TileMap>) -> Self {
        let origins = &baked.debug.scenes[game.scene().index()].entities;
        let ids: Vec<_> = origins.iter().map(|origin| EntityId::new(&origin.name)).collect();
        let none = vec![false; ids.len()];
        let mut preview = Self {
            game,
            version,
            followed: None,
            tile_maps,
            places: ids.iter().enumerate().filter_map(|(at, id)| Some(((*id)?, at))).collect(),
            ids,
            selected: none.clone(),
            hidden: none.clone(),
            locked: none,
            selection: Vec::new(),
            marks: Marks::default(),
            shapes: Vec::new(),
            drawn: None,
        };
        preview.measure();
        preview
    }

    fn layers(&self, marked: &std::collections::BTreeSet<Thing>) -> Vec<LayerId> {
        let layers = (0..).map(LayerId).zip(&self.game.pack().settings().layers);
        layers.filter(|(_, it)| marked.contains(&Thing::Layer(it.name.clone()))).map(|(id, _)| id).collect()
    }

    fn measure(&mut self) {
        let (mut parts, entities) = (self.game.placed_parts(), self.game.placed());
        parts.retain(|part| part.pictured);
        let mut dressed = vec![false; self.ids.len()];
        parts.iter().for_each(|part| dressed[part.index as usize] = true);
        let (hidden, locked) = (self.layers(&self.marks.hidden), self.layers(&self.marks.locked));
        let shape = |(placed, is_part): (Placed, bool)| {
            let at = placed.index as usize;
            let on = |layers: &[LayerId]| placed.pictured && layers.contains(&placed.layer);
            let (unseen, locked) = (!placed.pictured && !dressed[at], self.locked[at] || on(&locked));
            let id = self.ids[at].filter(|_| !self.hidden[at] && !on(&hidden))?;
            Some(Shape { id, placed, is_part, unseen, locked })
        };
        let all = entities.into_iter().map(|it| (it, false)).chain(parts.into_iter().map(|it| (it, true)));
        self.shapes = all.filter_map(shape).collect();
        self.shapes.sort_by_key(|shape| (shape.unseen, shape.placed.layer, shape.placed.order));
        self.drawn = None;
    }

    /// Moves entities and paints tiles as `scene` now has them, without waiting for a bake.
    pub fn follow(&mut self, revision: u64, doc: &Document, scene: File<Scene>) {
        // What could not be read is missing from it, so the last good version stays.
        if scene.is_broken() {
            return;
        }
        let before = self.followed.replace(scene.clone());
        if std::mem::replace(&mut self.version.0, revision) == revision {
            return;
        }
        self.repaint(&scene.tile_maps);
        let same = |at: usize, entity| {
            before
                .as_ref()
                .and_then(|before| before.entities.get(at))
                .is_some_and(|it| Arc::ptr_eq(it, entity))
        };
        let baked = &self.baked_scene().entities;
        let changed = scene.entities.iter().enumerate().filter(|&(at, entity)| !same(at, entity));
        let moves = changed.filter_map(|(_, entity)| {
            let at = *self.places.get(&entity.id)?;
            // A pose means nothing below another parent, so that waits for the bake.
            let parent = baked[at].parent.and_then(|parent| self.ids[parent as usize]);
            (parent == entity.parent).then(|| (at as u32, pose::local(doc, entity)))
        });
        let moves: Vec<_> = moves.collect();
        if !moves.is_empty() {
            self.game.move_placed(&moves);
            self.measure();
        }
    }

    /// Any change to a map but that of its cells waits for the bake.
    fn repaint(&mut self, maps: &[TileMap]) {
        for (at, (shown, now)) in self.tile_maps.iter_mut().zip(maps).enumerate() {
            if (&shown.settings, shown.grid.size()) == (&now.settings, now.grid.size())
                && shown.grid != now.grid
            {
                self.game.repaint_tiles(at, now.grid.changes_from(&shown.grid), now.grid.loose());
                (shown.grid, self.drawn) = (now.grid.clone(), None);
            }
        }
    }

    pub fn select(&mut self, ids: &[EntityId]) {
        if self.selection != ids {
            self.selection = ids.to_vec();
            self.selected.fill(false);
            ids.iter().filter_map(|id| self.places.get(id)).for_each(|&at| self.selected[at] = true);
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
                    || self.ids[at].is_some_and(|id| marked.contains(&Thing::Entity(id)));
            }
        }
        let maps: Vec<_> =
            (0..scene.tile_maps.len()).filter(|&at| marks.hidden.contains(&Thing::TileMap(at))).collect();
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
            (self.game, self.drawn) = (game, None);
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// It is drawn again after this.
    pub fn game_mut(&mut self) -> &mut Game {
        self.drawn = None;
        &mut self.game
    }

    pub fn baked_scene(&self) -> &pack::Scene {
        &self.game.pack().scenes[self.game.scene().index()]
    }

    pub fn scene(&self) -> &str {
        &self.version.1
    }

    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    pub fn is_selected(&self, shape: &Shape) -> bool {
        self.selected[shape.placed.index as usize]
    }

    pub fn selected(&self) -> impl Iterator<Item = &Shape> {
        self.shapes.iter().filter(|shape| self.is_selected(shape))
    }

    /// By itself or by a parent.
    pub fn is_locked(&self, id: EntityId) -> bool {
        self.places.get(&id).is_some_and(|&at| self.locked[at])
    }

    /// What can be picked at a point of the world, from front to back.
    pub fn under(&self, point: Vec2, reach: f32) -> impl Iterator<Item = &Shape> {
        self.shapes.iter().rev().filter(move |shape| !shape.locked && shape.covers(point, reach))
    }

    pub fn pick(&self, point: Vec2, reach: f32) -> Option<&Shape> {
        self.under(point, reach).next()
    }

    /// The corners of what the game's camera sees at the start.
    pub fn game_view(&self) -> Corners {
        let view = self.game.camera_view();
        (view.center - view.size / 2.0, view.center + view.size / 2.0)
    }

    /// The corners of everything, the game's view included.
    pub fn extent(&mut self) -> Corners {
        let all = self.game.extent(true).into_iter().chain(self.shapes.iter().map(Shape::bounds));
        pose::union(all.chain([self.game_view()])).unwrap_or_default()
    }

    /// Lays out its screens for a target of this size.
    pub fn lay_out(&mut self, size: UVec2, insets: [u32; 4]) {
        self.game.set_screen(tickloft_sim::Screen { size, insets });
        self.game.frame(0.0, &mut ());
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

    pub fn pixels(&self, ui: &Ui, rect: Rect) -> UVec2 {
        self.screen.pixels(ui, rect)
    }

    /// Shows a preview in `rect`. It draws again only what has changed.
    pub fn paint(
        &mut self,
        ui: &Ui,
        rect: Rect,
        preview: &mut Preview,
        look: Look,
    ) -> Result<(), RenderError> {
        let size = self.pixels(ui, rect);
        if preview.drawn != Some(look) || self.target.as_ref().is_none_or(|target| target.size() != size) {
            let list = match look {
                Look::World(view) => {
                    preview.game.draw_view(ToolView { view, target: size, entities: true, background: true })
                }
                Look::Phone(insets) => {
                    preview.lay_out(size, insets);
                    preview.game.draw_list()
                }
            };
            self.draw(list, size)?;
            preview.drawn = Some(look);
        }
        self.show(ui, rect);
        Ok(())
    }

    pub fn draw(&mut self, list: &DrawList, size: UVec2) -> Result<(), RenderError> {
        let kept = self.target.take().filter(|target| target.size() == size);
        let target = self.target.insert(kept.map_or_else(|| Offscreen::new(&self.renderer, size), Ok)?);
        self.renderer.draw(list, target.view(), size).map(drop)
    }

    /// Shows what was drawn last.
    pub fn show(&mut self, ui: &Ui, rect: Rect) {
        self.target.iter().for_each(|target| self.screen.paint(ui, rect, target.view()));
    }
}

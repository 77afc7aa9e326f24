//! Fills the draw list: layer by layer, sorted, and cut into batches.

use glam::{UVec2, Vec2};
use tickloft_shared::Color;
use tickloft_shared::draw::{DrawList, Post, View, Viewport};
use tickloft_shared::ids::LayerId;

use super::batcher::{Batcher, Pages};
use super::labels::{LabelView, Labels};
use super::sprites::{self, Extractor};
use super::tiles::{Tiles, Viewer};
use super::widgets::{self, ClipRegion};
use super::{LayerView, chains, controls, glyphs, screen};
use crate::core::entity::EntityRow;
use crate::core::math::Rect;
use crate::core::pool::PoolUse;
use crate::core::probe::{Line, Probe};
use crate::input::{Input, ViewLayout};
use crate::scene::World;
use crate::scene::effects::{Effects, parallax_offset};
use crate::scene::level::Level;
use crate::scene::state::current_language;

const LOADING: &[u8] = b"LOADING";

pub(crate) struct DrawBuilder {
    pub list: DrawList,
    /// What an editor has hidden, with the tint that each had.
    pub hidden_sprites: Vec<(EntityRow, Color)>,
    /// A tool's view has particles too.
    pub tool_particles: bool,
    tiles: Tiles,
    labels: Labels,
    extractor: Extractor,
    pages: Pages,
    clips: Vec<ClipRegion>,
}

impl DrawBuilder {
    pub fn new(level: &Level, effects: &Effects) -> Self {
        let (tiles, labels) = (Tiles::new(level), Labels::new(level));
        let sprites: usize = level
            .prefabs
            .iter()
            .map(|prefab| prefab.budget.capacity as usize * sprites::most_instances(prefab))
            .sum();
        let others =
            effects.particles.capacity() + effects.texts.most_instances() + effects.chains.most_instances();
        let most = sprites
            + others
            + tiles.most_instances()
            + labels.most_instances
            + controls::most_instances(level)
            + widgets::most_instances(level)
            + LOADING.len();
        Self {
            list: DrawList::with_capacity(most, level.scene.pages.len()),
            hidden_sprites: Vec::new(),
            tool_particles: false,
            tiles,
            labels,
            extractor: Extractor::new(level),
            pages: Pages::new(level),
            clips: Vec::with_capacity(widgets::most_clips(level)),
        }
    }

    pub fn hide_tile_maps(&mut self, maps: Vec<usize>) {
        self.tiles.hidden = maps;
    }

    pub fn hide_labels(&mut self, entities: Vec<EntityRow>) {
        self.labels.hidden = entities;
    }

    pub fn tile_usage(&self) -> PoolUse<'_> {
        self.tiles.usage()
    }

    /// Empties the list, for a plain picture of `world` with `screen` laid over it.
    fn begin(&mut self, world: Rect, screen: Vec2, viewport: Viewport, clear: Color) {
        self.clips.clear();
        let list = &mut self.list;
        list.sent = 0;
        list.instances.clear();
        list.world_batches.clear();
        list.screen_batches.clear();
        list.world = View { center: world.center(), size: world.size() };
        list.screen = View { center: screen * 0.5, size: screen };
        (list.viewport, list.clear, list.post, list.render_scale) = (viewport, clear, Post::OFF, 1.0);
    }

    /// With `whole`, no instance goes to the probe's outlet.
    pub fn draw_frame(
        &mut self,
        world: &World,
        blend: f32,
        input: &Input,
        whole: bool,
        probe: &mut dyn Probe,
    ) {
        let (level, view, layout) = (world.level, world.effects.view, input.layout());
        self.begin(view, layout.view, layout.viewport, level.settings().background);
        self.list.post = screen::post(world, blend);
        self.list.render_scale = world.effects.render_scale();
        self.tiles.begin_frame();
        let seen = (!self.labels.is_empty()).then(|| LabelView {
            view,
            pixels: layout.viewport.size.as_vec2(),
            blend,
            has_parallax: true,
            language: current_language(level, world.state, input.language),
        });
        for (layer, fields) in (0..).map(LayerId).zip(&level.project().layers) {
            let offset = parallax_offset(fields.parallax, view);
            let layer_view = LayerView { view: view.moved(-offset), offset, blend };
            self.tiles.draw(world, layer, layer_view, Viewer::Game, &mut self.list.instances);
            probe.end(Line::Tiles);
            chains::draw(world, layer, layer_view, &mut self.list.instances);
            let mut batcher = Batcher { list: &mut self.list, pages: &self.pages, probe, whole };
            self.extractor.draw(world, layer, layer_view, &mut batcher);
            world.effects.particles.draw(layer, layer_view, self.extractor.run(), &mut batcher);
            probe.end(Line::Particles);
            self.draw_labels(world, Some(layer), seen, probe);
        }
        self.draw_labels(world, None, seen, probe);
        world.effects.texts.draw(&level.pack.art.frames, view, &mut self.list.instances);
        probe.end(Line::Texts);
        let screen_from = self.list.instances.len();
        if world.state.menus.top_menu(level).is_none() {
            controls::draw(level, input, &mut self.list.instances);
        }
        widgets::draw(world, blend, input, &mut self.list.instances, &mut self.clips);
        probe.end(Line::Widgets);
        self.batch(screen_from);
        probe.end(Line::Batch);
    }

    pub fn draw_tool_view(&mut self, world: &World, blend: f32, tool: ToolView) {
        let level = world.level;
        let layer_view = LayerView {
            view: Rect::around(tool.view.center, tool.view.size * 0.5),
            offset: Vec2::ZERO,
            blend,
        };
        let clear = if tool.background { level.settings().background } else { Color::CLEAR };
        self.begin(
            layer_view.view,
            tool.target.as_vec2(),
            Viewport { origin: UVec2::ZERO, size: tool.target },
            clear,
        );
        self.list.world = tool.view;
        let viewer = Viewer::Tool { zoom: tool.target.x as f32 / tool.view.size.x };
        let seen = tool.entities.then(|| LabelView {
            view: layer_view.view,
            pixels: tool.target.as_vec2(),
            blend,
            has_parallax: false,
            language: current_language(level, world.state, world.state.run.input.language),
        });
        for layer in (0..level.project().layers.len() as u16).map(LayerId) {
            self.tiles.draw(world, layer, layer_view, viewer, &mut self.list.instances);
            let mut batcher =
                Batcher { list: &mut self.list, pages: &self.pages, probe: &mut (), whole: true };
            if tool.entities {
                self.extractor.draw(world, layer, layer_view, &mut batcher);
            }
            if self.tool_particles {
                world.effects.particles.draw(layer, layer_view, self.extractor.run(), &mut batcher);
            }
            self.draw_labels(world, Some(layer), seen, &mut ());
        }
        self.draw_labels(world, None, seen, &mut ());
        self.batch(self.list.instances.len());
    }

    fn draw_labels(
        &mut self,
        world: &World,
        layer: Option<LayerId>,
        seen: Option<LabelView>,
        probe: &mut dyn Probe,
    ) {
        if let Some(seen) = seen {
            self.labels.draw(world, layer, seen, &mut self.list.instances);
            probe.end(Line::Labels);
        }
    }

    pub fn draw_loading(&mut self, level: &Level, layout: &ViewLayout) {
        self.begin(Rect { min: Vec2::ZERO, max: layout.view }, layout.view, layout.viewport, Color::BLACK);
        let size = layout.view.min_element() / 28.0;
        glyphs::draw(
            &level.pack.art.frames,
            LOADING,
            layout.view * 0.5,
            size,
            Color::rgb(0x9aa3b5),
            &mut self.list.instances,
        );
        self.batch(0);
    }

    /// Cuts batches for what is still in the list. Instances from `screen_from` on are in screen space.
    fn batch(&mut self, screen_from: usize) {
        let DrawList { sent, instances, world_batches, screen_batches, .. } = &mut self.list;
        self.pages.cut(world_batches, *sent, &instances[..screen_from], None);
        let mut from = (screen_from, None);
        for &next in self.clips.iter().chain([&(instances.len(), None)]) {
            self.pages.cut(screen_batches, *sent + from.0 as u32, &instances[from.0..next.0], from.1);
            from = next;
        }
    }
}

/// A tool's own camera: no controls, effects, parallax or tile budget.
#[derive(Clone, Copy, Debug)]
pub struct ToolView {
    pub view: View,
    /// The size of the target, all of which is drawn to.
    pub target: UVec2,
    /// Draws sprites as well as tile maps.
    pub entities: bool,
    /// Clears to the scene's background rather than to transparency.
    pub background: bool,
}

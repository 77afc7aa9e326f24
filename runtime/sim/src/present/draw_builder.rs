//! Fills the draw list: layer by layer, sorted, and cut into batches.

use glam::{UVec2, Vec2};
use tickloft_shared::Color;
use tickloft_shared::draw::{
    Batch, CameraPass, DrawList, GeometryKind, MAX_CAMERAS, Post, Program, View, Viewport,
};
use tickloft_shared::ids::LayerId;

use super::batcher::{Batcher, Cutter};
use super::camera::DrawnCamera;
use super::glyph_budget::GlyphBudget;
use super::labels::{LabelView, Labels};
use super::lights::Lights;
use super::shading::sprites::SortedSprites;
use super::shading::widgets::WidgetShading;
use super::shapes::{ShapeView, Shapes};
use super::sort::Deferred;
use super::sprites::Extractor;
use super::tiles::{Tiles, Viewer};
use super::transition::{self, Arrival};
use super::widget_cameras::{Shown, WidgetCameras};
use super::widgets::{self, ClipRegion};
use super::{LayerView, chains, controls, loading, particles, pictures, screen, shading};
use super::{blurs, screen_materials, texts};
use crate::core::entity::EntityRow;
use crate::core::pool::PoolUse;
use crate::core::probe::{Line, Probe};
use crate::input::{Input, ViewLayout};
use crate::scene::World;
use crate::scene::effects::Effects;
use crate::scene::level::Level;
use crate::scene::state::State;

pub(crate) struct DrawBuilder {
    pub list: DrawList,
    /// What an editor has hidden, with the tint that each had.
    pub hidden_sprites: Vec<(EntityRow, Color)>,
    /// A tool's view has particles too.
    pub tool_particles: bool,
    /// A tool's view has the parallax of a game's camera here.
    pub tool_eye: Option<View>,
    pub shapes: Shapes,
    pub lights: Lights,
    pub glyph_budget: GlyphBudget,
    tiles: Tiles,
    labels: Labels,
    extractor: Extractor,
    cutter: Cutter,
    clips: Vec<ClipRegion>,
    cameras: WidgetCameras,
    /// Takes the place of the world's batches while a widget's camera draws.
    spare_batches: Vec<Batch>,
    widget_shading: WidgetShading,
    arrival: Option<Arrival>,
}

/// Who looks at the world's layers, and what of them is drawn.
#[derive(Clone, Copy)]
struct Sight<'a> {
    camera: &'a DrawnCamera,
    blend: f32,
    viewer: Viewer,
    labels: Option<LabelView<'a>>,
    entities: bool,
    particles: bool,
    /// The width of its picture, in pixels.
    pixels: f32,
    /// As bits.
    layers: u64,
    /// False for a widget's camera, which sees no light, and no label that is above the layers.
    is_main: bool,
}

impl DrawBuilder {
    pub fn new(level: &Level, effects: &Effects) -> Self {
        let (tiles, labels) = (Tiles::new(level), Labels::new(level));
        let sprites: usize = level
            .prefabs
            .iter()
            .map(|prefab| {
                prefab.budget.capacity as usize * (pictures::most_instances(prefab) + prefab.rig_pieces)
            })
            .sum();
        let others = effects.particles.capacity()
            + texts::most_instances(&effects.texts)
            + effects.chains.most_instances();
        let most = sprites
            + others
            + tiles.most_instances()
            + labels.most_instances
            + controls::most_instances(level)
            + widgets::most_instances(level)
            + loading::MOST_INSTANCES;
        let mut list = DrawList::with_capacity(most, level.scene.pages.len() + usize::from(level.shows_text));
        let glyph_budget = GlyphBudget::new(level);
        list.glyphs = glyph_budget.new_cache(level);
        list.tiles = tiles.new_list();
        if list.tiles.cache.bytes() > 0 {
            list.programs.push(Program { geometry: GeometryKind::Tiles, ..Program::PLAIN });
        }
        // A map that stays on the GPU starts a batch, and so do the sprites after it.
        list.world_batches.reserve_exact(list.world_batches.capacity() + 2 * list.tiles.grids.capacity());
        let mut extractor = Extractor::new(level);
        tiles.make_room(level, &mut list, &mut extractor.sorter);
        let shapes = Shapes::new(level, effects, &mut list, &mut extractor.sorter);
        let widget_shading = shading::make_room(
            level,
            effects.particles.capacity(),
            labels.most_instances,
            widgets::most_instances(level),
            &mut list,
        );
        // After every program has been added.
        let lights = Lights::new(level, &mut list);
        let cameras = WidgetCameras::new(level);
        cameras.make_room(&mut list);
        screen_materials::make_room(level, &mut list);
        Self {
            spare_batches: Vec::with_capacity(list.world_batches.capacity() * cameras.len().min(1)),
            list,
            cameras,
            widget_shading,
            lights,
            glyph_budget,
            arrival: None,
            hidden_sprites: Vec::new(),
            tool_particles: false,
            tool_eye: None,
            tiles,
            labels,
            extractor,
            shapes,
            cutter: Cutter::new(level),
            clips: Vec::with_capacity(widgets::most_clips(level)),
        }
    }

    /// The scene begins with this transition.
    pub fn arrive(&mut self, level: &Level, arrival: Arrival) {
        arrival.make_room(level, &mut self.list);
        self.arrival = Some(arrival);
    }

    pub fn hide_tile_maps(&mut self, maps: Vec<usize>) {
        self.tiles.hidden = maps;
    }

    /// Says that a tool has painted on the maps.
    pub fn outdate_tiles(&mut self) {
        self.tiles.outdate();
        self.lights.outdate();
    }

    pub fn prepare_drawing(&mut self, world: &World, layout: &ViewLayout) {
        self.tiles.prefetch(world, &DrawnCamera::of(world, 1.0, layout), &mut self.list.tiles.cache);
        self.cameras.measure(world.level, layout, &mut self.list.cameras.rooms);
        self.list.glyphs.pace();
    }

    pub fn hide_labels(&mut self, entities: Vec<EntityRow>) {
        self.labels.hidden = entities;
    }

    pub fn tile_usage(&self) -> PoolUse<'_> {
        self.tiles.usage()
    }

    /// Empties the list, for a plain picture of `world` with `screen` laid over it.
    fn begin(&mut self, world: View, screen: Vec2, viewport: Viewport, clear: Color) {
        self.clips.clear();
        self.cutter.begin_frame();
        let list = &mut self.list;
        list.empty();
        list.world = world;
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
        let camera = &DrawnCamera::of(world, blend, layout);
        self.begin(camera.exact, layout.view, layout.viewport, level.settings().background);
        self.list.glyphs.begin_frame(world.state.text.glyphs());
        self.list.post = screen::post(world, blend);
        self.list.render_scale = world.effects.render_scale();
        screen::ready_effects(world, blend, &mut self.list.effects.now);
        if !self.list.effects.uses.materials.is_empty() {
            screen_materials::draw(
                world,
                camera.layer_view(world, level.default_layer, blend),
                &mut self.list,
            );
        }
        self.arrival.iter().for_each(|arrival| arrival.draw(world, blend, &mut self.list));
        self.list.effects.now.keep = transition::keeping(level, world.state, world.effects);
        probe.end(Line::View);
        self.tiles.begin_frame(world, &mut self.list.tiles.cache);
        let seen = LabelView { camera, pixels: layout.viewport.size.as_vec2(), blend, has_parallax: true };
        let sight = Sight {
            camera,
            blend,
            viewer: Viewer::Game,
            labels: (!self.labels.is_empty()).then_some(seen),
            entities: true,
            particles: true,
            pixels: layout.viewport.size.x as f32 * self.list.render_scale,
            layers: level.project().main_camera_layers(),
            is_main: true,
        };
        self.draw_layers(world, sight, whole, probe);
        texts::draw(world, seen, &mut self.list);
        probe.end(Line::Texts);
        let screen_from = self.list.instances.len();
        if world.state.menus.top_menu(level).is_none() {
            controls::draw(world, blend, input, &mut self.list);
        }
        widgets::draw(world, blend, input, &mut self.list, &mut self.clips, &mut self.widget_shading);
        self.cameras.measure(level, layout, &mut self.list.cameras.rooms);
        let shown: [_; MAX_CAMERAS] = std::array::from_fn(|slot| {
            self.cameras.shown(world, slot, (view, blend), layout, *self.list.cameras.rooms.get(slot)?)
        });
        for Shown { pass, .. } in shown.iter().flatten() {
            // The pack's frame is one pixel, and the renderer gives it the picture's size.
            let pictures =
                self.list.instances[screen_from..].iter_mut().filter(|own| own.frame == pass.frame.0);
            pictures.for_each(|picture| picture.scale /= pass.size.as_vec2());
        }
        probe.end(Line::Widgets);
        self.batch(screen_from);
        probe.end(Line::Batch);
        for shown in shown.into_iter().flatten() {
            self.draw_camera(world, shown, sight, whole);
            probe.end(Line::Cameras);
        }
        self.glyph_budget.end_frame(&mut self.list.glyphs);
    }

    /// Draws the world again, after all else, into the batches of a widget's camera.
    fn draw_camera(
        &mut self,
        world: &World,
        Shown { camera, layers, pass }: Shown,
        main: Sight,
        whole: bool,
    ) {
        let labels = main.labels.map(|own| LabelView { camera: &camera, pixels: pass.size.as_vec2(), ..own });
        let first = self.list.cameras.batches.len();
        std::mem::swap(&mut self.list.world_batches, &mut self.spare_batches);
        self.draw_layers(
            world,
            Sight { camera: &camera, labels, pixels: pass.size.x as f32, layers, is_main: false, ..main },
            whole,
            &mut (),
        );
        let len = self.list.instances.len();
        self.cutter.cut_world(&mut self.list, len);
        std::mem::swap(&mut self.list.world_batches, &mut self.spare_batches);
        let cameras = &mut self.list.cameras;
        cameras.batches.append(&mut self.spare_batches);
        cameras.passes.push(CameraPass { batches: first..cameras.batches.len(), ..pass });
    }

    pub fn draw_tool_view(&mut self, world: &World, blend: f32, tool: ToolView) {
        let level = world.level;
        let previewing = self.tool_eye.map(|eye| DrawnCamera::previewing(tool.view, eye));
        let camera = &previewing.unwrap_or(DrawnCamera::fixed(tool.view));
        let clear = if tool.background { level.settings().background } else { Color::CLEAR };
        self.begin(
            tool.view,
            tool.target.as_vec2(),
            Viewport { origin: UVec2::ZERO, size: tool.target },
            clear,
        );
        self.list.glyphs.begin_frame(world.state.text.glyphs());
        let viewer = Viewer::Tool { zoom: tool.target.x as f32 / tool.view.size.x };
        let seen = tool.entities.then(|| LabelView {
            camera,
            pixels: tool.target.as_vec2(),
            blend,
            has_parallax: camera.has_parallax,
        });
        let (entities, particles) = (tool.entities, self.tool_particles);
        self.draw_layers(
            world,
            Sight {
                camera,
                blend,
                viewer,
                labels: seen,
                entities,
                particles,
                pixels: tool.target.x as f32,
                layers: u64::MAX,
                is_main: true,
            },
            true,
            &mut (),
        );
        self.batch(self.list.instances.len());
        // What a tool shows is no part of the game's budget.
        self.list.glyphs.end_frame();
    }

    fn draw_layers(&mut self, world: &World, sight: Sight, whole: bool, probe: &mut dyn Probe) {
        let Sight { camera, blend, viewer, .. } = sight;
        let tool_time = if self.tool_particles { world.effects.particles.time } else { 0.0 };
        shading::set_time(world, blend, tool_time, &mut self.list.shading);
        match sight.entities && sight.is_main {
            true => self.lights.gather(world, (camera, blend, viewer), &mut self.list.lights, probe),
            false => self.lights.skip(),
        }
        let layers =
            (0..world.level.project().layers.len() as u16).filter(|layer| sight.layers >> layer & 1 == 1);
        for layer in layers.map(LayerId) {
            let layer_view = match viewer {
                Viewer::Game => camera.layer_view(world, layer, blend),
                Viewer::Tool { .. } if camera.has_parallax => camera.layer_view(world, layer, blend),
                Viewer::Tool { .. } => LayerView { view: camera.view, offset: Vec2::ZERO, blend, camera },
            };
            let mut batcher = Batcher { list: &mut self.list, cutter: &mut self.cutter, probe, whole };
            self.lights.begin_layer(world.level, layer, &mut batcher);
            self.tiles.draw(world, layer, layer_view, viewer, &mut self.extractor.sorter, &mut batcher);
            batcher.probe.end(Line::Tiles);
            if matches!(viewer, Viewer::Game) {
                chains::draw(world, layer, layer_view, &mut batcher.list.instances);
            }
            let pixel = camera.exact.size.x / sight.pixels;
            let shape_view = ShapeView { layer, layer_view, pixel, is_tool: !matches!(viewer, Viewer::Game) };
            if sight.entities {
                self.shapes.draw_unsorted_trails(world, shape_view, &mut batcher);
                self.extractor.collect(world, layer, layer_view, &mut batcher);
                self.shapes.collect(world, shape_view, &mut self.extractor.sorter);
            }
            let mut shaded = SortedSprites::default();
            self.extractor.finish(&mut batcher, &mut |what, instance, batcher| match what {
                Deferred::Shaded(at) => shaded.draw(world, at, instance, layer_view, batcher),
                Deferred::Shape(item) => self.shapes.draw(world, item, shape_view, batcher),
                Deferred::Tile(map) => self.tiles.draw_shaded(map, instance, batcher),
            });
            if sight.particles {
                world.effects.particles.draw(layer, layer_view, self.extractor.run(), &mut batcher);
                particles::draw_shaded(world, layer, layer_view, self.extractor.run(), &mut batcher);
            }
            // Labels, and all that follows the layers, must stay readable in the dark.
            batcher.set_lit(false);
            probe.end(Line::Particles);
            self.draw_labels(world, Some(layer), sight.labels, probe);
        }
        self.draw_labels(world, None, sight.labels.filter(|_| sight.is_main), probe);
    }

    fn draw_labels(
        &mut self,
        world: &World,
        layer: Option<LayerId>,
        seen: Option<LabelView>,
        probe: &mut dyn Probe,
    ) {
        if let Some(seen) = seen {
            let mut batcher = Batcher { list: &mut self.list, cutter: &mut self.cutter, probe, whole: true };
            self.labels.draw(world, layer, seen, &mut batcher);
            probe.end(Line::Labels);
        }
    }

    /// Where a transition is to follow, the scene's last picture takes the place of the background and the picture.
    pub fn draw_loading(
        &mut self,
        level: &Level,
        state: &State,
        effects: &Effects,
        layout: &ViewLayout,
        progress: f32,
    ) {
        let (mut style, view) = (level.project().loading, layout.view);
        self.begin(View { center: view * 0.5, size: view }, view, layout.viewport, style.background);
        self.list.effects.now.backdrop = transition::keeping(level, state, effects);
        style.picture.take_if(|_| self.list.effects.now.backdrop.is_some());
        loading::draw(style, &level.pack.art.frames, view, progress, &mut self.list.instances);
        self.batch(0);
    }

    /// Cuts batches for what is still in the list. Instances from `screen_from` on are in screen space.
    fn batch(&mut self, screen_from: usize) {
        self.cutter.cut_world(&mut self.list, screen_from);
        let (mut from, mut blurs) = ((screen_from, None), blurs::Placed::default());
        for &next in self.clips.iter().chain([&(self.list.instances.len(), None)]) {
            self.widget_shading.cut(&mut self.list, &mut self.cutter, from.0..next.0, from.1);
            blurs.up_to(&mut self.list, next.0);
            from = next;
        }
        blurs.finish(&mut self.list);
        self.widget_shading.finish(&mut self.list);
    }
}

/// A tool's own camera: no controls, effects or tile budget, and no parallax unless the game is told to show it.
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

//! Fills a frame's list of lights: finds those in view, keeps the most important, and casts their shadows.
//!
//! A light's shadows are a fan of rays, cast here against the [`edges`] near it. The GPU only looks them up, so
//! shadows take no pass and no draw call of their own.

mod edges;
mod fan;
mod sources;

use edges::Edges;
use fan::Fan;
use glam::Vec2;
use sources::{Source, Sources};
use tickloft_shared::Color;
use tickloft_shared::draw::{
    DrawList, DrawnLight, Instance, LightList, MOST_SHADOW_RAYS, MOST_SHADOWED_LIGHTS, Program, ShadowRay,
};
use tickloft_shared::game::{EnginePool, Quality};
use tickloft_shared::ids::LayerId;
use tickloft_shared::pack::builtin;

use super::batcher::Batcher;
use super::camera::DrawnCamera;
use super::tiles::Viewer;
use crate::core::entity::EntityRow;
use crate::core::math::{MinMax, Rect};
use crate::core::pool::{Meter, PoolUse};
use crate::core::probe::{Line, Probe};
use crate::scene::World;
use crate::scene::level::Level;

/// A tool can show far more of a scene than the game does, and may allocate. It has at least these budgets.
const TOOL_BUDGETS: [usize; 3] = [4096, 256, 1 << 17];
/// How far round a light its edges are wanted: for the way out of a wall, and for corners that blur a shadow.
const NEARBY: f32 = 64.0;

pub(crate) struct Lights {
    /// None in a scene whose light is always plain white.
    lit: Option<Box<Lit>>,
    /// Of lights, shadows and edges, each with how many the last frame had.
    meters: [(Meter, usize); 3],
    /// Whether this frame's light changes anything.
    shines: bool,
    /// A tool's view leaves the light out.
    pub hidden: bool,
}

struct Lit {
    sources: Sources,
    edges: Edges,
    fan: Fan,
}

const POOLS: [EnginePool; 3] = [EnginePool::Lights, EnginePool::Shadows, EnginePool::ShadowEdges];

impl Lights {
    /// Makes room in `list`, and adds the lit twin of each of its programs.
    pub fn new(level: &Level, list: &mut DrawList) -> Self {
        let meters = POOLS.map(|pool| (Meter::new(level.scene.budget(pool)), 0));
        let mut made = Self { lit: None, meters, shines: false, hidden: false };
        if !level.is_lit() {
            return made;
        }
        let [lights, shadows, edges] = made.budgets();
        let sources = Sources::new(level);
        list.lights.lights.reserve_exact(lights);
        list.lights.rays.reserve_exact(shadows * MOST_SHADOW_RAYS);
        list.lights.sun_edges.reserve_exact(if sources.may_have_sun { edges } else { 0 });
        let takes_light = |it: &&Program| it.material.is_none_or(|id| level.pack.materials[id.index()].lit);
        let unlit = list.programs.iter().filter(takes_light).chain([&Program::PLAIN]);
        let twins: Vec<_> = unlit.map(|&program| Program { lit: true, ..program }).collect();
        list.programs.extend(twins);
        // The background is a sprite, and each layer and its labels may start a batch.
        list.instances.reserve_exact(list.instances.capacity() + 1);
        list.world_batches
            .reserve_exact(list.world_batches.capacity() + 2 * level.project().layers.len() + 2);
        made.lit = Some(Box::new(Lit { sources, edges: Edges::new(edges), fan: Fan::new() }));
        made
    }

    fn budgets(&self) -> [usize; 3] {
        let [lights, shadows, edges] = self.meters.map(|(meter, _)| meter.budget.capacity as usize);
        [lights, shadows.min(MOST_SHADOWED_LIGHTS), edges]
    }

    pub fn usage(&self, pool: EnginePool) -> PoolUse<'static> {
        let sizes =
            [size_of::<DrawnLight>(), size_of::<[ShadowRay; MOST_SHADOW_RAYS]>(), size_of::<edges::Edge>()];
        let at = POOLS.iter().position(|&own| own == pool).expect("it is asked only for its own pools");
        let (meter, live) = self.meters[at];
        meter.engine_usage(pool, live, if self.lit.is_some() { sizes[at] } else { 0 })
    }

    /// Says that a tool has painted on the maps.
    pub fn outdate(&mut self) {
        self.lit.iter_mut().for_each(|lit| lit.edges.outdate());
    }

    pub fn hide(&mut self, entities: &[EntityRow]) {
        self.lit.iter_mut().for_each(|lit| lit.sources.hidden = entities.to_vec());
    }

    /// Leaves the next layers unlit.
    pub(super) fn skip(&mut self) {
        self.shines = false;
    }

    pub(super) fn gather(
        &mut self,
        world: &World,
        (camera, blend, viewer): (&DrawnCamera, f32, Viewer),
        list: &mut LightList,
        probe: &mut dyn Probe,
    ) {
        let (is_game, mut budgets) = (viewer == Viewer::Game, self.budgets());
        let Some(lit) = self.lit.as_deref_mut().filter(|_| is_game || !self.hidden) else {
            return self.skip();
        };
        if !is_game {
            budgets = std::array::from_fn(|at| budgets[at].max(TOOL_BUDGETS[at]));
        }
        list.quality = if is_game { world.effects.quality } else { Quality::High };
        list.ambient = world.state.now.ambient(world.level, blend);
        list.sun = lit.sources.find(world, camera, blend, is_game);
        let found = &mut lit.sources.found;
        let lights = found.len();
        let kept = keep_best(found, budgets[0], |source, share| source.dim(share));
        found.truncate(kept);

        let mut shadows = 0;
        for at in 0..found.len() {
            if found[at].light.shadow > 0.0 {
                found.swap(at, shadows);
                shadows += 1;
            }
        }
        let kept = keep_best(&mut found[..shadows], budgets[1], |source, share| source.light.shadow = share);
        found[kept..].iter_mut().for_each(|source| source.light.shadow = 0.0);
        probe.end(Line::Lights);

        let edges = lit.cast_shadows(world, camera.view, blend, (kept, budgets[2]), list);
        list.lights.extend(lit.sources.found.iter().map(|source| source.light));
        probe.end(Line::Shadows);

        self.shines = !list.is_plain();
        for (((meter, live), wanted), budget) in
            self.meters.iter_mut().zip([lights, shadows, edges]).zip(budgets)
        {
            if is_game {
                *live = wanted.min(budget);
                meter.note(*live);
                meter.refuse((wanted - *live) as u32);
            }
        }
    }

    /// Says whether light falls on a layer. Before the first, it covers the clear colour with a sprite that light can
    /// fall on, unless that is black.
    pub(super) fn begin_layer(&self, level: &Level, layer: LayerId, batcher: &mut Batcher) {
        let lit = self.shines && level.project().layers[layer.index()].lit;
        batcher.set_lit(lit);
        let (tint, view) = (batcher.list.clear, batcher.list.world);
        if lit && layer.index() == 0 && tint != Color::BLACK && tint.alpha() == u8::MAX {
            let cover =
                Instance { scale: view.size * 1.5, tint, ..Instance::new(builtin::PIXEL, view.center) };
            batcher.list.instances.push(cover);
        }
    }
}

impl Lit {
    /// Casts those of the sun and of the first `count` sources, and gives how many edges that called for.
    fn cast_shadows(
        &mut self,
        world: &World,
        view: Rect,
        blend: f32,
        (count, most_edges): (usize, usize),
        list: &mut LightList,
    ) -> usize {
        let (sources, sun) = (&mut self.sources.found[..count], list.sun);
        // Only what lies between a light and the view can shade the view.
        let areas = sources.iter().map(|Source { light, .. }| {
            let between = view.union(Rect::point(light.position));
            let [min, max] = [-light.radius, light.radius].map(|by| between.clamp(light.position + by));
            Rect { min, max }.grown(Vec2::splat(NEARBY))
        });
        let blur = Vec2::splat(sun.shadow.length() * sun.spread + 1.0);
        let of_sun = (sun.shadow != Vec2::ZERO).then(|| view.swept(-sun.shadow).grown(blur));
        let Some(area) = areas.chain(of_sun).reduce(Rect::union) else { return 0 };
        let wanted = self.edges.find(world, area, blend, most_edges);

        for (row, source) in sources.iter_mut().enumerate() {
            source.light.row = row as f32;
            source.light.ray_origin = self.edges.way_out(world, source);
            let count = list.ray_count();
            self.fan.cast(source, self.edges.all(), count, &mut list.rays);
        }
        if let Some(area) = of_sun {
            for edge in self.edges.all().iter().filter(|edge| edge.bounds().meets(area)) {
                match (edge.b - edge.a).perp_dot(sun.shadow) {
                    ..0.0 => list.sun_edges.push([edge.a, edge.b]),
                    _ if edge.is_two_sided => list.sun_edges.push([edge.b, edge.a]),
                    _ => {}
                }
            }
        }
        wanted
    }
}

/// Puts the `most` important first, if there are more, and gives how many are kept. The last of those are given a
/// share below 1, which reaches 0 as one changes places with the first that is left out, so nothing pops.
fn keep_best(sources: &mut [Source], most: usize, fade: impl Fn(&mut Source, f32)) -> usize {
    if sources.len() <= most {
        return sources.len();
    }
    sources.sort_unstable_by(|a, b| b.importance.total_cmp(&a.importance).then(a.entity.cmp(&b.entity)));
    if let Some(last_whole) = most.checked_sub(1 + most.div_ceil(8)) {
        let (whole, gone) = (sources[last_whole].importance, sources[most].importance);
        for source in sources[last_whole + 1..most].iter_mut().filter(|_| whole > gone) {
            fade(source, ((source.importance - gone) / (whole - gone)).at_most(1.0));
        }
    }
    most
}

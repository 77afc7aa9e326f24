//! Lines and shapes: finds those in view, gives them their places among a layer's sprites, and batches their triangles.

mod figures;
mod fill;
mod materials;
mod path;
mod pen;
mod rounded;
mod scroll;
mod skeleton;
mod stroke;

use figures::{Figures, Placing, bounds_in_world};
use glam::Vec2;
use materials::{make_room_for_materials, shade};
use pen::{Brush, MOST_PICTURES, Part, Pen};
use tickloft_shared::draw::{Batch, DrawList, Geometry, GeometryKind, Instance, Program, Shading, Vertex};
use tickloft_shared::game::{EnginePool, Sort};
use tickloft_shared::ids::LayerId;
use tickloft_shared::pack::builtin;

use super::batcher::Batcher;
use super::sort::{Deferred, ShapeItem, Sorter};
use super::{LayerView, sprite_effects};
use crate::core::entity::EntityRow;
use crate::core::math::Rect;
use crate::core::pool::{Meter, PoolUse};
use crate::core::probe::Line;
use crate::scene::World;
use crate::scene::draw_order::{self, SortKey};
use crate::scene::effects::{Effects, Ribbon};
use crate::scene::level::Level;
use crate::scene::shapes::{ShapeKind, beam_ends, beam_reach};
use crate::systems::queries::{self, Targets};

/// How one layer's shapes are seen.
#[derive(Clone, Copy)]
pub(super) struct ShapeView<'a> {
    pub layer: LayerId,
    pub layer_view: LayerView<'a>,
    /// The size of a pixel of the target, in the world.
    pub pixel: f32,
    /// A tool's view has no budget.
    pub is_tool: bool,
}

pub(crate) struct Shapes {
    /// What an editor has hidden. The entities are in the order of their pools and rows.
    pub hidden: Vec<EntityRow>,
    pub hidden_layers: Vec<LayerId>,
    /// Each kind of each pool that lies at its entity, with a bit for each layer that it can be on.
    attached: Vec<(usize, ShapeKind, u64)>,
    /// `None` in a scene that can draw no shape.
    figures: Option<Figures>,
    parts: Vec<Part>,
    /// The end of this frame's last vertices that have a picture.
    textured_end: u32,
    meter: Meter,
}

impl Shapes {
    /// Makes room in the list and the sorter for all that the scene can draw.
    pub(super) fn new(level: &Level, effects: &Effects, list: &mut DrawList, sorter: &mut Sorter) -> Self {
        let attached: Vec<_> = level
            .prefabs
            .iter()
            .flat_map(|it| {
                ShapeKind::attached(it).map(|kind| (it.pool, kind, kind.layers(it, level.default_layer)))
            })
            .collect();
        let budget = level.scene.budget(EnginePool::Triangles);
        let is_used = level.draws() || level.prefabs.iter().any(|prefab| prefab.has_shapes);
        if is_used {
            let components: usize =
                attached.iter().map(|it| level.prefabs[it.0].budget.capacity as usize).sum();
            let most = components + effects.trails.ribbons.capacity() + effects.drawings.capacity();
            sorter.make_room_for_deferred(most);
            list.mesh.vertices.reserve_exact(3 * budget.capacity as usize);
            // Each part of a shape may start a batch, and so may the sprites after it.
            let batches = (most * (MOST_PICTURES + 1)).min(2 * budget.capacity as usize);
            list.world_batches.reserve_exact(list.world_batches.capacity() + batches);
            list.programs.push(Program { geometry: GeometryKind::Mesh, ..Program::PLAIN });
            // With no budget nothing is drawn, and the pack has no materials' shaders for triangles.
            if budget.capacity > 0 {
                make_room_for_materials(level, effects.trails.ribbons.capacity(), list);
            }
        }
        Self {
            hidden: Vec::new(),
            hidden_layers: Vec::new(),
            attached,
            figures: is_used.then(|| Figures::new(level, effects.drawings.capacity())),
            parts: Vec::with_capacity(if is_used {
                level.prefabs.iter().map(|it| it.rig_pieces).fold(MOST_PICTURES, usize::max)
            } else {
                0
            }),
            textured_end: 0,
            meter: Meter::new(budget),
        }
    }

    pub fn usage(&self, list: &DrawList) -> PoolUse<'static> {
        let live = (list.mesh.vertices.len() / 3).min(self.meter.budget.capacity as usize);
        let bytes = if self.figures.is_some() { 3 * size_of::<Vertex>() } else { 0 };
        self.meter.engine_usage(EnginePool::Triangles, live, bytes)
    }

    fn shows(&self, view: ShapeView) -> bool {
        self.figures.is_some() && !self.hidden_layers.contains(&view.layer)
    }

    /// Draws the trails of a layer that is not sorted, which go behind its sprites.
    pub(super) fn draw_unsorted_trails(&mut self, world: &World, view: ShapeView, batcher: &mut Batcher) {
        if self.shows(view) && world.level.project().layers[view.layer.index()].sort == Sort::Unsorted {
            trails_in(world, view).for_each(|(item, _)| self.draw(world, item, view, batcher));
        }
    }

    /// Gives the sorter the rest of a layer's shapes that may be in view. Call it after the sprites.
    pub(super) fn collect(&self, world: &World, view: ShapeView, sorter: &mut Sorter) {
        if !self.shows(view) {
            return;
        }
        let mut add = |item: ShapeItem, key: SortKey| {
            let place = sorter.instances.len();
            sorter.instances.push(Instance::new(builtin::PIXEL, Vec2::ZERO));
            sorter.set_key(place, key);
            sorter.defer(place, Deferred::Shape(item));
        };
        let (blend, seen) =
            (view.layer_view.blend, view.layer_view.view.grown(Vec2::splat(2.0 * view.pixel)));
        for &(pool, kind, _) in self.attached.iter().filter(|it| it.2 >> view.layer.0 & 1 == 1) {
            for at in (0..world.tables[pool].len()).map(|row| EntityRow { pool, row }) {
                if let Some(depth) = kind.depth(world, at).filter(|depth| depth.layer == view.layer)
                    && bounds(world, at, kind, blend).is_some_and(|bounds| bounds.meets(seen))
                    && self.hidden.binary_search_by_key(&(pool, at.row), |it| (it.pool, it.row)).is_err()
                {
                    let item = ShapeItem::Component { pool: pool as u16, row: at.row as u32, kind };
                    add(item, draw_order::shape_key(world, at, depth, blend));
                }
            }
        }
        if world.level.project().layers[view.layer.index()].sort != Sort::Unsorted {
            for (item, ribbon) in trails_in(world, view) {
                let live_key = || {
                    let at = leader(world, ribbon)?;
                    let first_serial = world.effects.trails.first_serials[at.pool]?;
                    Some(draw_order::trail_key(
                        world,
                        at,
                        ShapeKind::Trail.depth(world, at)?,
                        first_serial,
                        blend,
                    ))
                };
                add(item, live_key().unwrap_or(ribbon.sort_key));
            }
        }
        for (index, drawing) in
            (0..).zip(world.effects.drawings.all()).filter(|(_, it)| it.layer == view.layer)
        {
            add(ShapeItem::Drawing(index), draw_order::topmost_key(world, view.layer, drawing.order));
        }
    }

    pub(super) fn draw(&mut self, world: &World, item: ShapeItem, view: ShapeView, batcher: &mut Batcher) {
        let Some(figures) = &mut self.figures else { return };
        batcher.probe.end(Line::Sort);
        let LayerView { blend, camera, offset, .. } = view.layer_view;
        let carried = |at: Option<EntityRow>| {
            offset + at.filter(|_| camera.carries()).map_or(Vec2::ZERO, |at| camera.carry(world, at))
        };
        let budget = self.meter.budget.capacity as usize;
        let is_skeleton = matches!(item, ShapeItem::Component { kind: ShapeKind::Skeleton, .. });
        let shaded =
            (budget > 0 || is_skeleton).then(|| shade(world, item, view.layer_view, batcher.list)).flatten();
        let block = shaded.map_or(0, |shaded| shaded.block);
        self.parts.clear();
        let first_sprite = batcher.list.instances.len();
        let mut pen = Pen {
            level: world.level,
            vertices: &mut batcher.list.mesh.vertices,
            parts: &mut self.parts,
            sprites: Some(&mut batcher.list.instances),
            is_tool: view.is_tool,
            view: camera.view,
            pixel: view.pixel,
            // With no budget, the pack has no materials' shaders for triangles.
            most: if view.is_tool && (budget > 0 || shaded.is_none()) { usize::MAX } else { 3 * budget },
            is_full: false,
            brush: Brush::new(block, 1.0),
        };
        match item {
            ShapeItem::Component { pool, row, kind } => {
                let at = EntityRow { pool: pool.into(), row: row as usize };
                pen.brush.opacity = opacity(world, at, blend);
                figures.component(&mut pen, world, at, kind, Placing { blend, offset: carried(Some(at)) })
            }
            ShapeItem::Trail(index) => {
                let ribbon = &world.effects.trails.ribbons.items()[index as usize];
                let leader = leader(world, ribbon);
                let head = leader
                    .map(|at| world.tables[at.pool].blended_pose(at.row, blend).point(ribbon.fields.offset));
                pen.brush.opacity = ribbon.opacity;
                figures.trail(&mut pen, world, ribbon, head, Placing { blend, offset: carried(leader) })
            }
            ShapeItem::Drawing(index) => {
                let (drawing, points) = world.effects.drawings.get(index as usize);
                figures.drawing(
                    &mut pen,
                    world,
                    drawing,
                    points,
                    Placing { blend, offset: carried(world.find(drawing.follow)) },
                )
            }
        };
        if !view.is_tool {
            self.meter.note(pen.vertices.len() / 3);
            self.meter.refuse(pen.is_full.into());
        }
        if let Some(shaded) = shaded.filter(|_| batcher.list.instances.len() > first_sprite) {
            batcher.shade_from(first_sprite, shaded);
        }
        self.batch(batcher, shaded.map(|shaded| shaded.shading));
        batcher.probe.end(Line::Shapes);
    }

    /// Adds batches for the parts that have just been drawn. Triangles with no picture take their neighbours' page.
    fn batch(&mut self, batcher: &mut Batcher, shading: Option<Shading>) {
        let all = batcher.list.mesh.vertices.len();
        let ends = self.parts.iter().skip(1).map(|next| next.first).chain([all]);
        for (part, end) in self.parts.iter().zip(ends).filter(|(part, end)| part.first < *end) {
            if part.first == 0 {
                self.textured_end = 0;
            }
            let len = batcher.list.instances.len();
            batcher.cutter.cut_world(batcher.list, len);
            let last = batcher.list.world_batches.last_mut();
            let mut page = part.page.unwrap_or(builtin::PAGE);
            if let Some(last) = last.filter(|last| last.geometry == Geometry::Mesh && last.shading == shading)
            {
                if part.page.is_none() {
                    page = last.page;
                } else if last.instances.start >= self.textured_end {
                    last.page = page;
                }
            }
            if part.page.is_some() {
                self.textured_end = end as u32;
            }
            batcher.add_batch(Batch {
                geometry: Geometry::Mesh,
                shading,
                ..Batch::sprites(page, part.first as u32..end as u32)
            });
        }
    }
}

fn opacity(world: &World, at: EntityRow, blend: f32) -> f32 {
    sprite_effects::fade(world, &world.tables[at.pool], at.row, blend).unwrap_or(1.0)
}

/// The entity that added to a ribbon in the last step.
fn leader(world: &World, ribbon: &Ribbon) -> Option<EntityRow> {
    let is_there = |at: &EntityRow| world.place(*at) == ribbon.owner_position;
    world.find(ribbon.owner).filter(|_| ribbon.newest().time == world.state.now.time).filter(is_there)
}

fn trails_in<'a>(
    world: &'a World,
    view: ShapeView,
) -> impl Iterator<Item = (ShapeItem, &'a Ribbon)> + use<'a> {
    let (layer, seen) = (view.layer, view.layer_view.view);
    let is_near = move |ribbon: &Ribbon| {
        let points = ribbon.samples().iter().map(|sample| Rect::point(sample.point));
        // The margin is for its width and its curve. The pen culls exactly.
        points.reduce(Rect::union).is_some_and(|all| all.meets(seen.grown(seen.size())))
    };
    let ribbons = (0..).map(ShapeItem::Trail).zip(world.effects.trails.ribbons.items());
    ribbons.filter(move |(_, ribbon)| ribbon.layer == layer && is_near(ribbon))
}

/// Holds all that one of an entity's shapes draws, in its layer.
fn bounds(world: &World, at: EntityRow, kind: ShapeKind, blend: f32) -> Option<Rect> {
    let pose = world.tables[at.pool].blended_pose(at.row, blend);
    if kind != ShapeKind::Beam {
        return Some(bounds_in_world(pose, kind.local_bounds(world, at)?));
    }
    let beam = world.fields(at, |prefab| &prefab.beam)?;
    let reach = beam_reach(world, &beam) * pose.mean_scale();
    Some(Rect::of_points(&beam_ends(world, at, &beam, blend)?).grown(Vec2::splat(reach)))
}

/// Finds where each beam is cut short, and how faint each trail's owner is. Call it before the shapes are drawn.
pub(crate) fn advance(world: &mut World, blend: f32) {
    for row in 0..world.effects.trails.ribbons.items().len() {
        if let Some(at) = world.find(world.effects.trails.ribbons.items()[row].owner) {
            world.effects.trails.ribbons.items_mut()[row].opacity = opacity(world, at, blend);
        }
    }
    let mut is_indexed = false;
    world.each(
        |prefab| &prefab.beam,
        |world, at, beam| {
            if !std::mem::replace(&mut is_indexed, true) {
                world.spatial.invalidate();
            }
            let targets = Targets { but: world.entity(at), ..Targets::new(beam.mask, beam.blocked) };
            let ends = beam_ends(world, at, beam, blend).filter(|_| beam.blocked || !beam.mask.is_empty());
            let hit = ends.and_then(|[from, to]| queries::raycast(world, from, to, targets));
            world.effects.beam_shares[at.pool][at.row] = hit.map_or(1.0, |hit| hit.fraction);
        },
    );
}

/// For tools: the triangles of an entity's shapes, in the world, with about a unit of room round smooth outlines.
pub(crate) fn triangles(world: &World, at: EntityRow) -> Vec<[Vec2; 3]> {
    let (prefab, mut vertices) = (world.tables[at.pool].prefab, Vec::new());
    for kind in ShapeKind::attached(prefab) {
        let mut pen = Pen {
            level: world.level,
            vertices: &mut vertices,
            parts: &mut Vec::new(),
            sprites: None,
            is_tool: true,
            view: Rect::around(world.place(at), Vec2::splat(1e7)),
            pixel: 1.0,
            most: 1 << 18,
            is_full: false,
            brush: Brush::new(0, 1.0),
        };
        Figures::default().component(&mut pen, world, at, kind, Placing { blend: 1.0, offset: Vec2::ZERO });
    }
    vertices.as_chunks::<3>().0.iter().map(|corners| corners.map(|corner| corner.position)).collect()
}

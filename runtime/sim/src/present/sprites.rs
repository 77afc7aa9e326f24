//! Turns entities' sprites into instances: blended between steps, culled, and keyed for sorting.

use bytemuck::{Zeroable, cast};
use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::draw::Instance;
use tickloft_shared::game::Sort;
use tickloft_shared::ids::LayerId;
use tickloft_shared::pack::Frame;

use super::batcher::{Batcher, RUN};
use super::pictures::{most_instances, picture_pose};
use super::sort::{Deferred, Sorter};
use super::{LayerView, shading, sprite_effects};
use crate::core::entity::EntityRow;
use crate::core::math::{Angle, BoundsCheck, MinMax, Pair};
use crate::core::pose::Pose;
use crate::core::probe::Line;
use crate::scene::World;
use crate::scene::draw_order::{self, AGE, HEIGHT, ORDER, height_part, order_part};
use crate::scene::entities::Table;
use crate::scene::level::Level;

pub(super) struct Extractor {
    run: Box<RunBuffer>,
    pub sorter: Sorter,
    /// By frame: a small table that culling reads in place of whole frames.
    radii: Vec<f32>,
    is_lit: bool,
}

impl Extractor {
    pub fn new(level: &Level) -> Self {
        let layers = &level.project().layers;
        let most_on = |layer: usize| {
            let prefabs = level.prefabs.iter().filter(|prefab| prefab.layers >> layer & 1 == 1);
            prefabs.map(|prefab| prefab.budget.capacity as usize * most_instances(prefab)).sum()
        };
        let most = |sort| {
            (0..layers.len()).filter(|&layer| layers[layer].sort == sort).map(most_on).max().unwrap_or(0)
        };
        let by_y: usize = most(Sort::Y);
        let mut radii: Vec<_> = level.pack.art.frames.iter().map(Frame::radius).collect();
        for (frame, with) in level.languages.all_pictures() {
            radii[frame.index()] = radii[frame.index()].at_least(radii[with.index()]);
        }
        Self {
            run: Box::new(RunBuffer::zeroed()),
            sorter: Sorter::new(
                by_y.max(most(Sort::Order)),
                by_y,
                level.materials.pools.iter().any(|it| it.is_shaded),
            ),
            is_lit: level.is_lit(),
            radii,
        }
    }

    /// A scratch buffer, which particles also build their instances in.
    pub fn run(&mut self) -> &mut [Instance; RUN] {
        &mut self.run.instances
    }

    /// Draws the sprites of an unsorted layer, and gives those of any other to the sorter.
    pub fn collect(&mut self, world: &World, layer: LayerId, layer_view: LayerView, batcher: &mut Batcher) {
        let sort = world.level.project().layers[layer.index()].sort;
        let LayerView { blend, camera, .. } = layer_view;
        for table in world.tables.iter().filter(|table| table.prefab.layers >> layer.0 & 1 == 1) {
            let at = |row| EntityRow { pool: table.prefab.pool, row };
            let culling = shading::sprites::widened(world, table, layer_view);
            let splits = sprite_effects::splits(table.prefab);
            let has_plain_keys = !splits && (sort != Sort::Y || !table.prefab.attachable);
            for first in (0..table.len()).step_by(RUN) {
                let len = self.run.extract(table, first, layer, culling, &self.radii);
                let rows = self.run.rows[..len].iter().map(|&row| first + usize::from(row));
                let instances = &mut self.run.instances[..len];
                sprite_effects::recolor(world, table, blend, rows.clone().zip(&mut *instances));
                sprite_effects::translate(world, instances);
                if self.is_lit {
                    sprite_effects::glow(table, rows.clone().zip(&mut *instances));
                }
                if camera.carries() {
                    for (row, instance) in rows.clone().zip(&mut *instances) {
                        instance.position += camera.carry(world, at(row));
                    }
                }
                let sorter = &mut self.sorter;
                match sort {
                    _ if shading::sprites::any_shaded(world, table.prefab.pool, rows.clone()) => {
                        let (sprites, sorter) =
                            (rows.zip(instances.iter().copied()), (sort != Sort::Unsorted).then_some(sorter));
                        shading::sprites::collect(world, table, sprites, layer_view, sorter, batcher)
                    }
                    Sort::Unsorted if !splits => batcher.add(instances),
                    Sort::Unsorted => rows.zip(instances).for_each(|(row, instance)| {
                        sprite_effects::split(
                            world,
                            table,
                            row,
                            *instance,
                            blend,
                            &mut batcher.list.instances,
                        );
                    }),
                    // The same keys as `sort_key` gives, a run at a time.
                    _ if has_plain_keys => {
                        let (start, serials) = (sorter.instances.len(), table.liveness.slots.serials());
                        sorter.instances.extend_from_slice(instances);
                        sorter.set_parts(
                            ORDER,
                            start,
                            rows.clone().map(|row| order_part(table.sprite[row].order.into())),
                        );
                        sorter.set_parts(AGE, start, rows.clone().map(|row| serials[row]));
                        if sort == Sort::Y {
                            sorter.set_parts(
                                HEIGHT,
                                start,
                                rows.map(|row| {
                                    height_part(world, table, row, Some(&table.sprite[row]), blend)
                                }),
                            );
                        }
                    }
                    _ => rows.zip(instances).for_each(|(row, instance)| {
                        let start = sorter.instances.len();
                        if splits {
                            sprite_effects::split(world, table, row, *instance, blend, &mut sorter.instances);
                        } else {
                            sorter.instances.push(*instance);
                        }
                        sorter.set_key(start, draw_order::sort_key(world, at(row), blend));
                    }),
                }
            }
        }
        batcher.probe.end(Line::Extract);
    }

    /// Draws what the sorter holds.
    pub fn finish(&mut self, batcher: &mut Batcher, draw: &mut dyn FnMut(Deferred, Instance, &mut Batcher)) {
        self.sorter.drain(&mut self.run.instances, batcher, draw);
        batcher.probe.end(Line::Sort);
    }
}

/// Up to [`RUN`] rows of a table on their way to being instances.
#[derive(Clone, Copy, Zeroable)]
struct RunBuffer {
    /// These two are by row.
    places: [Vec2; RUN],
    turns: [u16; RUN],
    /// Of the rows that show, and which rows those are.
    instances: [Instance; RUN],
    rows: [u8; RUN],
}

impl RunBuffer {
    /// The hottest code of most games. Each loop does one thing with no branch, so that it vectorises or at least
    /// never stalls. Gives the number of instances.
    #[inline(never)]
    fn extract(
        &mut self,
        table: &Table,
        first: usize,
        layer: LayerId,
        layer_view: LayerView,
        radii: &[f32],
    ) -> usize {
        let len = (table.len() - first).min(RUN);
        let rows = first..first + len;
        let (scales, sprites) = (&table.scale[rows.clone()], &table.sprite[rows.clone()]);
        let all_inside = blend_places(
            &mut self.places[..len],
            &table.position[rows.clone()],
            &table.previous[rows.clone()],
            layer_view,
        );
        let turns = self.turns.iter_mut().zip(&table.rotation[rows.clone()]);
        if table.liveness.turned {
            for ((turn, &now), before) in turns.zip(&table.previous_rotation[rows]) {
                *turn = before.blend(now, layer_view.blend).packed();
            }
        } else {
            turns.for_each(|(turn, now)| *turn = now.packed());
        }
        let instance = |row: usize| Instance {
            position: self.places[row],
            scale: scales[row],
            frame: sprites[row].frame,
            rotation: self.turns[row] | sprites[row].additive(),
            tint: sprites[row].tint,
            flash: Color::CLEAR,
        };
        let (mut shown, mut posed) = (0, 0);

        // Where every row shows as it is, each has its own place in the run, and no write waits for a test.
        if all_inside && table.prefab.layers.is_power_of_two() && !table.prefab.sprite.switches() {
            let mut shared_alpha = u8::MAX;
            for (row, sprite) in sprites.iter().enumerate() {
                self.instances[row] = instance(row);
                shared_alpha &= sprite.tint.alpha();
                posed |= sprite.own_pose();
            }
            if shared_alpha != 0 {
                (shown, self.rows) = (len, std::array::from_fn(|row| row as u8));
            }
        }
        if shown == 0 {
            let slices = &table.prefab.nine_slice;
            let written = (first..first + if slices.is_written() { len } else { 0 })
                .filter_map(|row| table.fields(slices, row));
            let sizes =
                slices.versions().iter().map(|slice| slice.size).chain(written.map(|slice| slice.size));
            let stretch = sizes.map(Vec2::length).fold(0.0, MinMax::at_least);
            let (center, half) = (layer_view.view.center() + layer_view.offset, layer_view.view.size() * 0.5);
            for (row, sprite) in sprites.iter().enumerate() {
                let reach = (radii[sprite.frame().index()] + stretch) * scales[row].abs().max_element();
                let in_view = ((self.places[row] - center).abs() - half).max_element() <= reach;
                self.rows[shown % RUN] = row as u8;
                shown += usize::from(in_view & (sprite.layer == layer.0 as u8) & (sprite.tint.alpha() != 0));
            }
            if table.prefab.sprite.switches() {
                let in_view = self.rows;
                let enabled = |row: &&u8| table.is_enabled(&table.prefab.sprite, first + usize::from(**row));
                shown = in_view[..shown]
                    .iter()
                    .filter(enabled)
                    .zip(&mut self.rows)
                    .map(|(row, to)| *to = *row)
                    .count();
            }
            for (to, &row) in self.instances[..shown].iter_mut().zip(&self.rows) {
                let row = usize::from(row);
                *to = instance(row);
                posed |= sprites[row].own_pose();
            }
        }
        if posed != 0 {
            for (instance, &row) in self.instances[..shown].iter_mut().zip(&self.rows) {
                let (Instance { position, scale, .. }, sprite) = (*instance, sprites[usize::from(row)]);
                let rotation = Angle(u32::from(self.turns[usize::from(row)]) << 16);
                let pose = picture_pose(Pose { position, rotation, scale }, sprite);
                (instance.scale, instance.rotation) =
                    (pose.scale, pose.rotation.packed() | sprite.additive());
            }
        }
        shown
    }
}

/// Writes where each row is drawn, and says whether all of those points are in view.
#[inline(never)]
fn blend_places(places: &mut [Vec2], now: &[Vec2], before: &[Vec2], layer_view: LayerView) -> bool {
    let (mut bounds_check, offset, back) =
        (BoundsCheck::round(layer_view.view), Pair::twice(layer_view.offset), 1.0 - layer_view.blend);
    let mut place = |now: [Vec2; 2], before: [Vec2; 2]| -> [Vec2; 2] {
        let at = Pair::with(cast(now), cast(before), |now, before| now - (now - before) * back);
        bounds_check.note(at);
        cast(at.with(offset, |at, offset| at + offset))
    };
    let (pairs, odd) = places.as_chunks_mut();
    for (pair, (&now, &before)) in pairs.iter_mut().zip(now.as_chunks().0.iter().zip(before.as_chunks().0)) {
        *pair = place(now, before);
    }
    if let ([last], [.., now], [.., before]) = (odd, now, before) {
        [*last, _] = place([*now; 2], [*before; 2]);
    }
    !bounds_check.is_crossed()
}

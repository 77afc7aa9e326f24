//! What an editor does to a scene that is loaded and never stepped: moving, painting, hiding and trying out particles.
//! These may allocate, and a game that they have touched no longer replays.

use glam::{UVec2, Vec2};
use tickloft_shared::draw::View;
use tickloft_shared::game::{Path, Transform};
use tickloft_shared::ids::{EffectId, LayerId};
use tickloft_shared::pack::{Cell, LooseTile};

use super::Game;
use super::collisions::pieces_of;
use super::tools::{Placed, describe, drawn_triangles, outline};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::Rect;
use crate::core::pose::Pose;
use crate::present;
use crate::scene::World;
use crate::scene::draw_order::sort_key;
use crate::scene::level::Polyline;
use crate::systems::motion::attach;

/// Every live entity, with the place in the scene's list of itself or else of the nearest entity above it.
fn owners(world: &World, placed: &[Entity]) -> Vec<(EntityRow, u32)> {
    let mut indices: Vec<_> = world.tables.iter().map(|table| vec![None; table.len()]).collect();
    for (index, at) in (0..).zip(placed).filter_map(|(index, &entity)| Some((index, world.find(entity)?))) {
        indices[at.pool][at.row] = Some(index);
    }
    let rows = indices
        .iter()
        .enumerate()
        .flat_map(|(pool, rows)| (0..rows.len()).map(move |row| EntityRow { pool, row }));
    let owner = |at| {
        let mut upwards = std::iter::successors(Some(at), |&at| world.parent(at));
        Some((at, upwards.find_map(|at| indices[at.pool][at.row])?))
    };
    rows.filter_map(owner).collect()
}

/// The line that a path follows, from where its entity starts.
pub fn route(path: &Path) -> Vec<Vec2> {
    Polyline::new(path).points().collect()
}

impl Game {
    /// The parts that placed entities have from their prefabs. Each has the `index` of its owner.
    pub fn placed_parts(&mut self) -> Vec<Placed> {
        let placed = self.stage.placed.clone();
        self.inspect(|world| {
            let mut all = owners(world, &placed);
            all.retain(|&(at, index)| world.entity(at) != placed[index as usize]);
            all.into_iter().map(|(at, index)| describe(world, at, index)).collect()
        })
    }

    /// Gives placed entities other transforms, each from its parent if it has one. Their children follow.
    pub fn move_placed(&mut self, moves: &[(u32, Transform)]) {
        let placed = &self.stage.placed;
        let moves: Vec<_> =
            moves.iter().filter_map(|&(index, to)| Some((*placed.get(index as usize)?, to))).collect();
        self.stage.with_world(|world, _| {
            for (entity, to) in moves {
                let Some(at) = world.find(entity).filter(|_| world.level.pack.admits(&to)) else { continue };
                let table = &mut world.tables[at.pool];
                match table.parent(at.row) {
                    Some(_) => table.link[at.row].local = Pose::of(to),
                    None => table.set_pose(at.row, Pose::of(to)),
                }
            }
            attach::follow_parents(world);
            // Or emitters would leave a trail from where they first stood.
            for table in &mut world.tables {
                let len = table.len();
                table.previous[..len].copy_from_slice(&table.position[..len]);
            }
        });
        self.clock.reset();
    }

    /// Brings the transforms, corners and sort keys of some of what was placed up to date.
    pub fn locate<'a>(&mut self, placed: impl Iterator<Item = &'a mut Placed>) {
        self.inspect(|world| {
            for placed in placed {
                let Some(at) = world.find(placed.entity) else { continue };
                placed.sort_key = sort_key(world, at, 1.0);
                placed.transform = world.tables[at.pool].pose(at.row).to_transform();
                placed.corners = outline(world, at);
                placed.triangles = drawn_triangles(world, at);
                placed.pieces = pieces_of(world, at);
            }
        });
    }

    /// Changes some cells of one of the scene's tile maps, and all of its loose tiles. Tiles that the map's set
    /// lacks are left out. Returns the corners of all that may look different, if anything does.
    pub fn repaint_tiles(
        &mut self,
        map: usize,
        cells: impl Iterator<Item = (UVec2, Cell)>,
        loose: &[LooseTile],
    ) -> Option<(Vec2, Vec2)> {
        self.stage.draw_builder.outdate_tiles();
        let (art, map) = (&self.stage.level.pack.art, self.stage.state.terrain.maps_mut().get_mut(map)?);
        let count = art.tile_sets[map.tile_set.index()].tiles.len();
        let exists = |cell: Cell| cell.tile().is_none_or(|tile| tile < count);
        let set = cells.filter(|&(_, cell)| exists(cell)).map(|(at, cell)| {
            map.cells.set(at.x, at.y, cell);
            (at, at + 1)
        });
        let span = set.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)));
        let loose: Vec<_> = loose.iter().filter(|loose| exists(loose.cell)).copied().collect();
        if std::mem::replace(&mut map.loose, loose) != map.loose || map.drawing.repeat != [false; 2] {
            return Some((Vec2::NEG_INFINITY, Vec2::INFINITY));
        }
        let ((first, end), reach) = (span?, art.overhang(map));
        let (min, max) = map.grid().bounds_of(first.as_ivec2(), end.as_ivec2() - 1);
        Some((min - reach, max + reach))
    }

    /// Stops drawing some of the scene, and shows again whatever else was hidden. `entities` has a flag for
    /// each placed entity, which covers its parts.
    pub fn hide(&mut self, entities: &[bool], layers: &[LayerId], tile_maps: &[usize]) {
        let placed = self.stage.placed.clone();
        self.stage.with_world(|world, parts| {
            for (at, tint) in parts.draw_builder.hidden_sprites.drain(..) {
                world.tables[at.pool].sprite[at.row].tint = tint;
            }
            let mut left_out = Vec::new();
            let shapes = &mut parts.draw_builder.shapes;
            (shapes.hidden, shapes.hidden_layers) = (Vec::new(), layers.to_vec());
            for (at, index) in owners(world, &placed) {
                let prefab = world.tables[at.pool].prefab;
                if entities.get(index as usize) == Some(&true)
                    && (prefab.label.exists() || prefab.bar.exists() || prefab.light.exists())
                {
                    left_out.push(at);
                }
                if entities.get(index as usize) == Some(&true) && prefab.has_shapes {
                    parts.draw_builder.shapes.hidden.push(at);
                }
                let Some(sprite) = world.tables[at.pool].sprite.get_mut(at.row) else { continue };
                if entities.get(index as usize) == Some(&true)
                    || layers.contains(&LayerId(sprite.layer.into()))
                {
                    parts.draw_builder.hidden_sprites.push((at, sprite.tint));
                    sprite.tint = sprite.tint.with_alpha(0);
                }
            }
            parts.draw_builder.lights.hide(&left_out);
            parts.draw_builder.hide_labels(left_out);
            let maps = world.level.scene.tile_maps.iter().enumerate();
            let hidden = maps.filter(|(at, map)| tile_maps.contains(at) || layers.contains(&map.layer));
            parts.draw_builder.hide_tile_maps(hidden.map(|(at, _)| at).collect());
        });
    }

    /// Whether [`Self::draw_view`] shows the scene's light, as it does at first, or leaves all art as it was drawn.
    pub fn show_lights(&mut self, shown: bool) {
        self.stage.draw_builder.lights.hidden = !shown;
    }

    /// Gives [`Self::draw_view`] the parallax that the game's camera would have at `eye`, or none.
    pub fn show_parallax(&mut self, eye: Option<View>) {
        self.stage.draw_builder.tool_eye = eye;
    }

    /// Ages the particles and runs the emitters near `view`, while all else stands still. From then on
    /// [`Self::draw_view`] draws particles too.
    pub fn run_particles(&mut self, view: View, seconds: f32) {
        self.stage.with_world(|world, parts| {
            parts.draw_builder.tool_particles = true;
            present::advance_particles(world, Rect::around(view.center, view.size * 0.5), seconds);
        });
    }

    /// Gives off particles at the origin, spread evenly over the last `seconds`.
    pub fn spray(&mut self, effect: EffectId, count: u32, seconds: f32) {
        if effect.index() < self.pack().art.effects.len() {
            self.stage.effects.particles.spray(effect, Pose::at(Vec2::ZERO), count, seconds);
        }
    }

    pub fn clear_particles(&mut self) {
        self.stage.effects.particles.clear();
    }
}

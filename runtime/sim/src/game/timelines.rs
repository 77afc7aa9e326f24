//! What an editor does with timelines in a scene that is never stepped. These may allocate.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::ids::{FrameId, TimelineId};

use super::Game;
use crate::core::entity::EntityRow;
use crate::present;
use crate::scene::World;
use crate::systems::motion::attach;
use crate::systems::{skeletons, timelines};

/// What one entity draws, in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Silhouette {
    /// Its sprite's frame and tint, and the corners of what the atlas stores of that, clockwise from the top left.
    pub sprite: Option<(FrameId, Color, [Vec2; 4])>,
    /// Those of its lines and shapes.
    pub triangles: Vec<[Vec2; 3]>,
}

/// Children follow, and nothing is drawn on its way.
fn settle(world: &mut World) {
    skeletons::seats::refresh(world);
    attach::follow_parents(world);
    for table in &mut world.tables {
        let len = table.len();
        table.previous[..len].copy_from_slice(&table.position[..len]);
        table.previous_rotation[..len].copy_from_slice(&table.rotation[..len]);
    }
    world.state.now.camera.keep_previous();
}

impl Game {
    /// Stops every timeline, and puts back all that each has changed.
    pub fn undo_timelines(&mut self) {
        self.stage.with_world(|world, _| {
            for index in (0..world.state.timelines.all.len()).rev() {
                if !world.state.timelines.all[index].is_over {
                    timelines::put_back(world, index);
                    world.state.timelines.all[index].is_over = true;
                }
            }
            if !world.state.timelines.all.is_empty() {
                world.state.timelines.remove_those_over();
                settle(world);
            }
        });
    }

    /// Shows one timeline at a time of its own, in place of any other. `owner` is the placed entity that plays it.
    pub fn show_timeline(&mut self, timeline: TimelineId, owner: Option<u32>, time: f32) {
        self.undo_timelines();
        let owner = owner.and_then(|index| self.stage.placed.get(index as usize).copied());
        self.stage.with_world(|world, _| {
            if world.level.timelines.get(timeline).is_some() {
                timelines::seek(world, timeline, owner.and_then(|entity| world.find(entity)), time);
                settle(world);
            }
        });
    }

    /// The entities that timelines animate now, and those below them.
    pub fn animated_silhouettes(&mut self) -> Vec<Silhouette> {
        self.inspect(|world| {
            let bound: Vec<_> =
                world.state.timelines.bindings.iter().filter_map(|it| world.find(it.entity)).collect();
            let is_animated = |&at: &EntityRow| {
                std::iter::successors(Some(at), |&at| world.parent(at)).any(|above| bound.contains(&above))
            };
            let rows = world.tables.iter().flat_map(|table| {
                (0..table.len()).map(move |row| EntityRow { pool: table.prefab.pool, row })
            });
            let silhouette = |at: EntityRow| Silhouette {
                sprite: present::sprite_box(world, at).map(|(pose, rect)| {
                    let sprite = world.tables[at.pool].sprite[at.row];
                    (sprite.frame(), sprite.tint, rect.corners().map(|corner| pose.point(corner)))
                }),
                triangles: present::shapes::triangles(world, at),
            };
            rows.filter(is_animated).map(silhouette).collect()
        })
    }
}

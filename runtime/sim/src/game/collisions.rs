//! Colliders and solid tiles as tools draw them. These may allocate.

use glam::Vec2;
use tickloft_physics::Convex;
use tickloft_shared::draw::View;
use tickloft_shared::game::Collider;

use super::Game;
use crate::collision::Outline;
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::Rect;
use crate::scene::World;
use crate::scene::entities::Table;

/// Something that collides, or one piece of it, in the world.
#[derive(Clone, Debug, PartialEq)]
pub enum Collision {
    Circle {
        center: Vec2,
        radius: f32,
    },
    /// Upright.
    Box {
        center: Vec2,
        size: Vec2,
    },
    /// Convex, and clockwise.
    Polygon {
        corners: Vec<Vec2>,
        /// Bit n is set if the edge from corner n lies inside the polygon that this is a piece of.
        seams: u8,
    },
    /// With no radius, a segment of a chain.
    Capsule {
        ends: [Vec2; 2],
        radius: f32,
    },
    /// A solid tile, clockwise from its top left.
    Tile {
        corners: [Vec2; 4],
        one_way: bool,
    },
}

impl Collision {
    fn of(piece: &Convex) -> Self {
        match *piece.points() {
            [center] => Self::Circle { center, radius: piece.radius() },
            [from, to] => Self::Capsule { ends: [from, to], radius: piece.radius() },
            ref corners => {
                let seams = (0..corners.len()).map(|edge| u8::from(piece.is_seam(edge)) << edge);
                Self::Polygon { corners: corners.to_vec(), seams: seams.sum() }
            }
        }
    }
}

/// Adds the pieces of a row's collider that reach into `area`.
fn add_pieces(table: &Table, collider: &Collider, row: usize, area: Rect, all: &mut Vec<Collision>) {
    if !table.is_upright(collider, row) {
        return table.compound(collider, row).each_near(area, |piece| all.push(Collision::of(piece)));
    }
    let outline @ Outline { center, half, radius } = table.outline(collider, row);
    if outline.bounds().meets(area) {
        all.push(match half == Vec2::ZERO {
            true => Collision::Circle { center, radius },
            false => Collision::Box { center, size: half * 2.0 },
        });
    }
}

/// Every piece of an entity's collider, enabled or not.
pub(super) fn pieces_of(world: &World, at: EntityRow) -> Vec<Collision> {
    let (mut all, everywhere) = (Vec::new(), Rect::around(Vec2::ZERO, Vec2::INFINITY));
    if let Some(collider) = world.stored_fields(at, |prefab| &prefab.collider) {
        add_pieces(&world.tables[at.pool], &collider, at.row, everywhere, &mut all);
    }
    all
}

impl Game {
    /// The solid tiles, and then the pieces of colliders, that reach into a view. Each comes with its entity, if it has one.
    pub fn collisions(&mut self, view: View) -> Vec<(Option<Entity>, Collision)> {
        let (area, mut all) = (Rect::around(view.center, view.size * 0.5), Vec::new());
        self.stage.with_world(|world, _| {
            world.state.terrain.each(area, |tile| {
                let (Rect { min, max }, [left, right]) = (tile.rect, tile.top);
                let corners = [Vec2::new(min.x, left), Vec2::new(max.x, right), max, Vec2::new(min.x, max.y)];
                all.push((None, Collision::Tile { corners, one_way: tile.one_way }));
            });
            world.state.terrain.each_shaped(area, |piece| all.push((None, Collision::of(piece))));
            world.each(
                |prefab| &prefab.collider,
                |world, at, collider| {
                    let (owner, mut pieces) = (Some(world.entity(at)), Vec::new());
                    add_pieces(&world.tables[at.pool], collider, at.row, area, &mut pieces);
                    all.extend(pieces.into_iter().map(|piece| (owner, piece)));
                },
            );
        });
        all
    }
}

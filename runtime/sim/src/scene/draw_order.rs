//! Which of a layer's sprites is in front. Drawing, fingers and the editor all ask here.

use glam::Vec2;
use tickloft_shared::game::Sort;
use tickloft_shared::ids::LayerId;

use super::World;
use super::entities::{SpriteState, Table};
use crate::core::entity::EntityRow;
use crate::core::math::{Angle, MinMax};

/// Within a layer, the greater is drawn later. Its parts are those named below, from the most significant.
pub type SortKey = [u32; 5];

pub(crate) const ORDER: usize = 0;
/// Where it stands, on a layer that sorts by y. There this part, the one before and the one after are those of the
/// head of its family.
pub(crate) const HEIGHT: usize = 1;
pub(crate) const AGE: usize = 2;
/// Its order and its age within its family.
const MEMBER_ORDER: usize = 3;
const MEMBER_AGE: usize = 4;

/// What each part is for most sprites, so that a sort can leave it out.
pub(crate) const USUAL: SortKey = [order_part(0), 0, 0, order_part(0), 0];

/// Keeps the order of signed numbers.
#[inline]
pub(crate) const fn order_part(order: i32) -> u32 {
    order as u32 ^ 1 << 31
}

/// Where an entity stands, `blend` of the way through the last step. It is to a quarter of a pixel, as fewer bits mean
/// fewer passes of the sort.
#[inline]
pub(crate) fn height_part(
    world: &World,
    table: &Table,
    row: usize,
    sprite: Option<&SpriteState>,
    blend: f32,
) -> u32 {
    let mut y = table.position[row].y - (table.position[row].y - table.previous[row].y) * (1.0 - blend);
    if let Some(&sprite) = sprite.filter(|sprite| sprite.flips & SpriteState::SORTS_BY_FEET != 0) {
        y += feet(world, table, row, sprite);
    }
    order_part((y * 4.0) as i32)
}

/// An entity with no sprite counts as one of order 0 on the usual layer.
pub(crate) fn layer_of(world: &World, at: EntityRow) -> LayerId {
    let sprite = world.tables[at.pool].sprite.get(at.row);
    sprite.map_or(world.level.default_layer, |sprite| LayerId(sprite.layer.into()))
}

pub(crate) fn sort_key(world: &World, at: EntityRow, blend: f32) -> SortKey {
    let layer = layer_of(world, at);
    let sprite = |at: EntityRow| {
        world.tables[at.pool].sprite.get(at.row).filter(|sprite| u16::from(sprite.layer) == layer.0)
    };
    let order = |at| sprite(at).map_or(0, |sprite| i32::from(sprite.order));
    let age = |at| world.entity(at).key().serial;
    let mut key = USUAL;
    match world.level.project().layers[layer.index()].sort {
        Sort::Unsorted => (key[ORDER], key[AGE]) = (at.pool as u32, at.row as u32),
        Sort::Order => (key[ORDER], key[AGE]) = (order_part(order(at)), age(at)),
        Sort::Y => {
            // A parent that is not drawn here and has no body is a folder, whose children each stand by themselves.
            let is_head = |&above: &EntityRow| {
                let prefab = world.tables[above.pool].prefab;
                sprite(above).is_some() || prefab.collider.exists() || prefab.has_velocity()
            };
            let ancestors = std::iter::successors(world.parent(at), |&above| world.parent(above));
            let head = ancestors.filter(is_head).last().unwrap_or(at);
            key[HEIGHT] = height_part(world, &world.tables[head.pool], head.row, sprite(head), blend);
            (key[ORDER], key[AGE]) = (order_part(order(head)), age(head));
            if head != at {
                key[MEMBER_ORDER] = order_part(order(at) - order(head));
                key[MEMBER_AGE] = age(at).saturating_add(1);
            }
        }
    }
    key
}

/// How far below its position a sprite stands. The picture counts untrimmed, so a clip does not move that.
#[inline(never)]
fn feet(world: &World, table: &Table, row: usize, sprite: SpriteState) -> f32 {
    let frame = &world.level.pack.art.frames[sprite.frame().index()];
    let size = table.fields(&table.prefab.nine_slice, row).map_or(frame.size, |slice| slice.size);
    let min = -frame.pivot / frame.size.max(Vec2::ONE) * size;
    let pose = table.pose(row);
    let (turn, scale) = (pose.turned(Angle(u32::from(sprite.angle) << 16)), pose.scale * sprite.signs());
    let corners =
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|share| turn.rotate((min + share * size) * scale).y);
    corners.into_iter().fold(f32::MIN, MinMax::at_least)
}

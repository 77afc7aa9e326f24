//! Turns entities' sprites into instances: blended between steps, culled, and keyed for sorting.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::draw::Instance;
use tickloft_shared::game::Sort;
use tickloft_shared::ids::{FrameId, LayerId};
use tickloft_shared::pack::Frame;

use super::Lens;
use super::sort::Key;
use crate::entities::{At, Table};
use crate::level::Kind;
use crate::math::{Angle, Limit, Rect};
use crate::systems::attach::Pose;
use crate::systems::sprite::SpriteState;
use crate::world::World;

/// How long a hit's flash lasts, in seconds.
const FLASH: f32 = 0.12;

/// Of the circle round a frame's pivot that holds it.
pub(super) fn radius(frame: &Frame) -> f32 {
    frame.corner().abs().max((frame.corner() + frame.stored_size()).abs()).length()
}

/// The most instances that one entity of a kind draws.
pub(super) fn most_instances(kind: &Kind) -> usize {
    let fades = kind.animator.versions().iter().any(|animator| animator.fade > 0.0);
    usize::from(kind.sprite.exists()) * if kind.nine_slice.exists() { 9 } else { 1 + usize::from(fades) }
}

/// The picture's own pose: the entity's, with the sprite's turn and flips.
#[inline]
fn picture_pose(entity: Pose, sprite: SpriteState) -> Pose {
    if sprite.angle == 0 && sprite.flips == 0 {
        return entity;
    }
    let sign = |bit: u8| if sprite.flips & bit == 0 { 1.0 } else { -1.0 };
    let rotation = entity.turned(Angle(u32::from(sprite.angle) << 16));
    Pose { position: entity.position, rotation, scale: entity.scale * Vec2::new(sign(1), sign(2)) }
}

/// A sprite's pose, and its rectangle within that pose.
pub(crate) fn sprite_box(world: &World, at: At) -> Option<(Pose, Rect)> {
    let table = &world.tables[at.pool];
    let sprite = *table.sprite.get(at.row)?;
    let frame = &world.level.pack.art.frames[sprite.frame().index()];
    let rect = match world.fields(at, |kind| &kind.nine_slice) {
        Some(slice) => stretched(frame, slice.size),
        None => Rect { min: frame.corner(), max: frame.corner() + frame.stored_size() },
    };
    Some((picture_pose(table.pose(at.row), sprite), rect))
}

fn stretched(frame: &Frame, size: Vec2) -> Rect {
    let min = -frame.pivot / frame.size.max(Vec2::ONE) * size;
    Rect { min, max: min + size }
}

/// Where one layer's instances and their sort keys go.
pub(super) struct Sink<'a> {
    pub instances: &'a mut Vec<Instance>,
    pub keys: &'a mut Vec<Key>,
    /// By frame.
    pub radii: &'a [f32],
}

pub(super) fn draw(world: &World, layer: LayerId, lens: Lens, sink: &mut Sink) {
    let sort = world.level.project().layers[layer.index()].sort;
    for table in world.tables.iter().filter(|table| table.kind.layers >> layer.0 & 1 == 1) {
        let kind = table.kind;
        let fades = kind.lifetime.versions().iter().any(|lifetime| lifetime.fade > 0.0);
        if fades || kind.health.exists() || most_instances(kind) > 1 {
            draw_table(table, layer, sort, lens, sink, |row, instance, out| {
                embellish(world, At { pool: kind.pool, row }, instance, lens.blend, out);
            });
        } else {
            draw_table(table, layer, sort, lens, sink, |_, instance, out| out.push(instance));
        }
    }
}

/// The hottest loop of most games. It is compiled once for plain sprites and once for the rest.
#[inline(never)]
fn draw_table(
    table: &Table,
    layer: LayerId,
    sort: Sort,
    lens: Lens,
    sink: &mut Sink,
    emit: impl Fn(usize, Instance, &mut Vec<Instance>),
) {
    let len = table.len();
    let (positions, previous, scales) = (&table.position[..len], &table.previous[..len], &table.scale[..len]);
    let (rotations, previous_rotations) = (&table.rotation[..len], &table.previous_rotation[..len]);
    let (sprites, serials) = (&table.sprite[..len], &table.roster.slots.serials()[..len]);
    let stretch = table
        .kind
        .nine_slice
        .versions()
        .iter()
        .fold(0.0f32, |most, slice| most.at_least(slice.size.length()));
    let (center, half, back) = (lens.view.center(), lens.view.size() * 0.5, 1.0 - lens.blend);
    // Owned for the loop, so that their lengths stay in registers.
    let (mut instances, mut keys) = (std::mem::take(sink.instances), std::mem::take(sink.keys));
    for row in 0..len {
        let (sprite, scale) = (sprites[row], scales[row]);
        let position = positions[row] - (positions[row] - previous[row]) * back;
        let outside = ((position - center).abs() - half).max_element();
        let culled = outside > 0.0
            && outside > (sink.radii[sprite.frame().index()] + stretch) * scale.abs().max_element();
        if culled || u16::from(sprite.layer) != layer.0 || sprite.tint.alpha() == 0 {
            continue;
        }
        let rotation = previous_rotations[row].blend(rotations[row], lens.blend);
        let pose = picture_pose(Pose { position: position + lens.offset, rotation, scale }, sprite);
        let Pose { position: at, rotation, scale } = pose;
        let instance = Instance {
            position: at,
            scale,
            frame: sprite.frame,
            rotation: rotation.packed(),
            tint: sprite.tint,
            flash: Color::CLEAR,
        };
        let before = instances.len();
        emit(row, instance, &mut instances);
        let rank = match sort {
            Sort::Unsorted => continue,
            Sort::Order => sprite.order.into(),
            // To a quarter of a pixel: fewer bits mean fewer passes of the sort.
            Sort::Y => ((position.y - center.y) * 4.0) as i32,
        };
        (before..instances.len()).for_each(|_| keys.push(Key::new(rank, serials[row])));
    }
    (*sink.instances, *sink.keys) = (instances, keys);
}

/// Adds what only some sprites have: the hit flash, fading out, the cross-fade and nine slices.
fn embellish(world: &World, at: At, mut instance: Instance, blend: f32, out: &mut Vec<Instance>) {
    let (table, level) = (&world.tables[at.pool], world.level);
    let blend = if world.state.paused() { 1.0 } else { blend };
    let since = |time: u32| (((world.state.now.time - time) as f32 - 1.0 + blend) * level.dt).at_least(0.0);
    if let Some(hit_at) = table.health.get(at.row).and_then(|vitals| vitals.hit_at)
        && let Some(health) = world.fields(at, |kind| &kind.health)
    {
        instance.flash = health.flash.faded((1.0 - since(hit_at) / FLASH).at_least(0.0));
    }
    if let Some(lifetime) = world.fields(at, |kind| &kind.lifetime).filter(|lifetime| lifetime.fade > 0.0) {
        instance.tint = instance
            .tint
            .faded(((lifetime.seconds - since(table.born[at.row])) / lifetime.fade).clamp(0.0, 1.0));
    }
    if let Some(slice) = world.fields(at, |kind| &kind.nine_slice) {
        return nine_slices(&level.pack.art.frames, instance, slice.size, out);
    }
    if let Some((old, began)) = table.animator.get(at.row).and_then(|playing| playing.fading)
        && let Some(animator) =
            world.fields(at, |kind| &kind.animator).filter(|animator| since(began) < animator.fade)
    {
        // One of the two is always opaque, so the background never shows through where they overlap.
        let share = since(began) / animator.fade;
        let tint = instance.tint.faded((2.0 - 2.0 * share).at_most(1.0));
        out.push(Instance { frame: instance.frame & Instance::ADDITIVE | old.0, tint, ..instance });
        instance.tint = instance.tint.faded((2.0 * share).at_most(1.0));
    }
    out.push(instance);
}

/// A frame with no borders is simply stretched.
fn nine_slices(frames: &[Frame], whole: Instance, size: Vec2, out: &mut Vec<Instance>) {
    let frame = &frames[whole.frame_index()];
    let Some(first) = frame.slices else {
        return out.push(Instance { scale: whole.scale * size / frame.size.max(Vec2::ONE), ..whole });
    };
    let (near, far) = (frames[first.index()].size, frames[first.index() + 8].size);
    // Smaller than its borders, it shrinks them rather than fold them over each other.
    let squeeze = (size / (near + far).max(Vec2::splat(1e-3))).min(Vec2::ONE);
    let rect = stretched(frame, size);
    let lines = [rect.min, rect.min + near * squeeze, rect.max - far * squeeze, rect.max];
    let pose = Pose {
        position: whole.position,
        rotation: Angle(u32::from(whole.rotation) << 16),
        scale: whole.scale,
    };
    for slice in 0..9 {
        let id = FrameId(first.0 + slice as u16);
        let corner = |step: usize| Vec2::new(lines[slice % 3 + step].x, lines[slice / 3 + step].y);
        let (source, target) = (frames[id.index()].size, corner(1) - corner(0));
        if source.min_element() > 0.0 && target.min_element() > 0.0 {
            let frame = whole.frame & Instance::ADDITIVE | id.0;
            out.push(Instance {
                position: pose.point(corner(0)),
                scale: whole.scale * target / source,
                frame,
                ..whole
            });
        }
    }
}

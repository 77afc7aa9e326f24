//! Draws a skeleton: as plain sprites where those can show it, and otherwise all as triangles, so that it is one batch
//! either way.

use glam::{Affine2, Vec2};
use tickloft_shared::draw::{Coverage, Instance, Vertex, with_glow};
use tickloft_shared::pack::builtin;

use super::pen::Pen;
use crate::core::entity::EntityRow;
use crate::present::{skeletons, sprite_effects};
use crate::scene::World;
use crate::skeleton::{Form, Piece, Poser, turns_of};

/// A sprite cannot skew. It stands in for a picture whose corners it misses by less than this many pixels.
const MOST_ERROR: f32 = 0.5;

pub(super) fn draw(
    pen: &mut Pen,
    poser: &mut Poser,
    world: &World,
    at: EntityRow,
    space: Affine2,
    blend: f32,
) -> Option<()> {
    let (skeleton, table) = (world.fields(at, |prefab| &prefab.skeleton)?, &world.tables[at.pool]);
    let mut whole = Instance { tint: skeleton.tint, ..Instance::new(builtin::PIXEL, Vec2::ZERO) };
    sprite_effects::recolor(world, table, blend, std::iter::once((at.row, &mut whole)));
    if whole.tint.alpha() == 0 {
        return None;
    }
    let posed = world.effects.poses.current(table.entity(at.row), skeleton.rig).filter(|_| !pen.is_tool);
    let mixing = skeletons::mixing(world, at, &skeleton, blend);
    let pieces = poser.pieces(&world.level.rigs, (skeleton.rig, &mixing, posed), space);

    let (frames, most_error) = (&world.level.pack.art.frames, MOST_ERROR * pen.pixel);
    if let Some(sprites) = &mut pen.sprites {
        let (first, flash) = (sprites.len(), with_glow(whole.flash, skeleton.glow));
        let are_sprites = pieces.clone().all(|piece| {
            let Form::Sprite(Affine2 { matrix2, translation: position }) = piece.form else { return false };
            let length = matrix2.x_axis.length();
            let Vec2 { x: skew, y: across } =
                Vec2::new(matrix2.x_axis.dot(matrix2.y_axis), matrix2.determinant()) / length;
            // One that is scaled to nothing, or past all range, is not drawn.
            if (across + position.x + position.y).is_finite() {
                let rotation = ((turns_of(matrix2.x_axis) * 32_768.0 + 32_768.5) as i32 as u16) << 1;
                sprites.push(Instance {
                    position,
                    scale: Vec2::new(length, across),
                    frame: piece.frame.0,
                    rotation: rotation | if piece.additive { Instance::ADDITIVE } else { 0 },
                    tint: piece.tint.times(whole.tint),
                    flash,
                });
            }
            !(skew.abs() > 1e-4 * across.abs()
                && skew.abs() * frames[piece.frame.index()].radius() > most_error)
        });
        if are_sprites {
            sprite_effects::translate(world, &mut sprites[first..]);
            return Some(());
        }
        sprites.truncate(first);
    }

    let (pictures, flags) =
        (world.state.text.pictures(world.level), Vertex::FLASHES | Vertex::glow(skeleton.glow));
    pen.brush.opacity = 1.0;
    for Piece { frame, tint, additive, form, .. } in pieces {
        let (frame, tint, flash) = (pictures.shown(frame), tint.times(whole.tint), whole.flash.to_unit());
        pen.brush.additive = additive;
        match form {
            Form::Sprite(space) => pen.picture_with(frame, space, tint, flags, flash),
            Form::Mesh { points, uvs, triangles } => {
                pen.choose(Some(frame), flags);
                for corners in triangles {
                    let vertex = |at: u16| {
                        pen.vertex(
                            points[usize::from(at)],
                            uvs[usize::from(at)],
                            tint,
                            Coverage::Whole,
                            flash,
                        )
                    };
                    pen.triangle(corners.map(vertex));
                }
            }
        }
    }
    Some(())
}

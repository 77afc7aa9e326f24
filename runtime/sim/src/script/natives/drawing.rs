//! The functions that draw lines, shapes and pictures until the next step.

use glam::Vec2;
use tickloft_shared::bytecode::{Native, Word};
use tickloft_shared::ids::{FrameId, LayerId, RefKind};
use tickloft_shared::schema::units::POSITION;

use super::{Arguments, vector_within};
use crate::core::entity::Entity;
use crate::core::math::Angle;
use crate::core::pool::OverflowCause;
use crate::scene::World;
use crate::scene::draw_order::layer_of;
use crate::scene::effects::{Drawing, Figure};
use crate::script::data::Data;
use crate::script::fault::Fault;
use crate::script::instance::ScriptInstance;

/// `None` for a function that is not one of these.
pub(super) fn call(
    world: &mut World,
    instance: ScriptInstance,
    native: Native,
    a: &mut Arguments,
) -> Option<Result<Option<Word>, Fault>> {
    Native::DRAWING.contains(&native).then(|| draw(world, instance, native, a).map(|()| None))
}

fn draw(world: &mut World, instance: ScriptInstance, native: Native, a: &mut Arguments) -> Result<(), Fault> {
    let (mut origin, mut angle, mut frame) = (Vec2::ZERO, Angle::ZERO, None);
    let (mut ends, mut list) = (None, None);
    let color;
    let figure = match native {
        Native::DrawLine => {
            (ends, color) = (Some([a.vector(), a.vector()]), a.color());
            let (width, dash) = (a.single(), a.single());
            frame = a.optional(RefKind::Frame);
            Figure::Line { width, dash, closed: false, smooth: false }
        }
        Native::DrawPolyline => {
            (list, color) = (Some(a.list(instance)), a.color());
            let (width, closed, smooth, dash) = (a.single(), a.flag(), a.flag(), a.single());
            frame = a.optional(RefKind::Frame);
            Figure::Line { width, dash, closed, smooth }
        }
        Native::DrawPolygon => {
            (list, color, frame) = (Some(a.list(instance)), a.color(), a.optional(RefKind::Frame));
            Figure::Polygon
        }
        Native::DrawCircle | Native::DrawArc => {
            origin = a.vector();
            let (radius, mut sweep) = (a.single(), 360.0);
            if native == Native::DrawArc {
                (angle, sweep) = (a.angle(), a.single());
            }
            color = a.color();
            Figure::Circle { radius, sweep, thickness: a.single() }
        }
        Native::DrawRect => {
            origin = a.vector();
            let size = a.vector();
            color = a.color();
            let (thickness, radius) = (a.single(), a.single());
            angle = a.angle();
            Figure::Rectangle { size, radius, thickness }
        }
        _ => {
            (frame, origin, angle) = (Some(a.id(RefKind::Frame)?), a.vector(), a.angle());
            let scale = a.single();
            color = a.color();
            Figure::Sprite { scale: Vec2::new(if a.flag() { -scale } else { scale }, scale) }
        }
    };
    let own_layer = || instance.me.map_or(world.level.default_layer, |me| layer_of(world, me));
    let drawing = Drawing {
        figure,
        origin,
        angle,
        color,
        frame: frame.map(FrameId),
        layer: a.optional(RefKind::Layer).map_or_else(own_layer, LayerId),
        order: a.number() as i32,
        additive: a.flag(),
        follow: a.place(world)?.map_or(Entity::NONE, |at| world.entity(at)),
        caller: instance.me.map_or(Entity::NONE, |me| world.entity(me)),
    };
    let (drawings, step) = (&mut world.effects.drawings, world.state.now.steps);
    let fits = match (list, ends) {
        (Some(list), _) => {
            let data = Data::new(world.level, world.memory, instance, &world.state.values[..]);
            drawings.add(step, drawing, list.read(data).map(|word| vector_within(word, &POSITION)))
        }
        (_, Some(ends)) => drawings.add(step, drawing, ends.into_iter()),
        _ => drawings.add(step, drawing, std::iter::empty()),
    };
    if !fits {
        let cause = world.console.site.map_or(OverflowCause::Unknown, OverflowCause::Script);
        drawings.meter.blame(world.state.run.tick, cause);
    }
    Ok(())
}

//! Tweens of components' fields. They share their pool and their timing with those in `motion::tween`.

use tickloft_shared::Color;
use tickloft_shared::bytecode::Word;
use tickloft_shared::game::{Change, FieldType};
use tickloft_shared::schema::FieldValue;

use crate::scene::World;

/// Runs before `motion::tween::advance`, which removes those that are over.
pub(crate) fn advance(world: &mut World) {
    if world.level.pack.header.fields.is_empty() {
        return;
    }
    let now = world.state.now.time;
    for index in 0..world.state.tweens.items_mut().len() {
        let tween = world.state.tweens.items_mut()[index];
        let Change::Field { field, to } = tween.change else { continue };
        let Some(at) = world.find(tween.entity).filter(|_| now > tween.start) else { continue };
        let from = match (tween.from, super::get(world, at, field)) {
            (Some(Change::Field { to: FieldValue(from), .. }), _) | (_, Ok(from)) => from,
            _ => continue,
        };
        world.state.tweens.items_mut()[index].from = Some(Change::Field { field, to: FieldValue(from) });
        let word = between(&world.level.pack.field(field).ty, from, to.0, tween.share(now - tween.start));
        let _ = super::set(world, at, field, word);
    }
}

pub(crate) fn between(ty: &FieldType, from: Word, to: Word, share: f32) -> Word {
    match ty {
        _ if share == 1.0 => to,
        FieldType::Vector => Word::vector(from.as_vector().lerp(to.as_vector(), share)),
        FieldType::Color => Word::color(Color(from.as_color()).mix(Color(to.as_color()), share).0),
        FieldType::Number | FieldType::Integer => {
            Word::number(from.as_number() + (to.as_number() - from.as_number()) * f64::from(share))
        }
        _ => from,
    }
}

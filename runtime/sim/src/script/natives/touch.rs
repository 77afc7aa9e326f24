//! The functions that ask about fingers, the mouse and the screen.

use glam::Vec2;
use tickloft_shared::bytecode::{Native, Word};
use tickloft_shared::game::Way;
use tickloft_shared::replay::MAX_FINGERS;

use super::Arguments;
use crate::scene::World;
use crate::systems::touch::{self, Projection, pick};

/// `None` for any other function.
pub(super) fn ask(world: &World, native: Native, a: &mut Arguments) -> Option<Word> {
    let (pointers, input, zoom) =
        (&world.state.pointers, &world.state.run.input, world.state.now.camera.zoom);
    let current = || pointers.current().copied().unwrap_or_default();
    let finger = |a: &mut Arguments| {
        let id = a.number();
        (0.0..MAX_FINGERS as f64).contains(&id).then(|| &pointers.all[id as usize])
    };
    let screen_finger = |a: &mut Arguments| finger(a).map_or(Vec2::ZERO, |finger| finger.screen);
    Some(match native {
        Native::Pointer => Word::vector(touch::pointer(world)),
        Native::ScreenPointer => Word::vector(touch::screen_pointer(world)),
        Native::PointerStart => {
            Word::vector(pointers.current().map_or_else(|| touch::pointer(world), |own| own.world_start))
        }
        Native::PointerMoved => Word::vector(current().moved / zoom),
        Native::PointerVelocity => Word::vector(current().velocity / zoom),
        Native::PointerDown => Word::flag(pointers.all.iter().any(|pointer| pointer.is_down())),
        Native::Swipe => {
            Word::vector(Way::of(current().screen - current().start).map_or(Vec2::ZERO, Way::vector))
        }
        Native::Twist => Word::number(pointers.twist.into()),
        Native::FingerCount => Word::number(pointers.down().count() as f64),
        Native::FingerDown => Word::flag(finger(a).is_some_and(|finger| finger.is_down())),
        Native::Finger => Word::vector(Projection::of(world).to_world(screen_finger(a))),
        Native::ScreenFinger => Word::vector(screen_finger(a)),
        Native::EntityAt => pick::tagged(world, a.vector(), a.tags()).to_word(),
        Native::Hovered => pointers.hovered.to_word(),
        Native::DraggedCopy => Word::number(world.state.menus.dragged_copy),
        Native::ToWorld => Word::vector(Projection::of(world).to_world(a.vector())),
        Native::ToScreen => Word::vector(Projection::of(world).to_screen(a.vector())),
        Native::ZoomLevel => Word::number(zoom.into()),
        Native::ScreenSize => Word::vector(input.view),
        Native::SafeMin => Word::vector(input.safe[0]),
        Native::SafeMax => Word::vector(input.safe[1]),
        _ => return None,
    })
}

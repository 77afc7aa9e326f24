//! Fingers and the mouse in the world: what they are on, the gestures that they make, and what those move.
//!
//! Distances are shares of the view's shorter side, and times are real seconds, so that a gesture feels the same at
//! any resolution, zoom and time scale.

mod carry;
mod drag;
mod hover;
mod pan_zoom;
pub mod pick;
mod pinch;
mod press;
mod projection;

pub(crate) use carry::{RETURN_SECONDS, shift};
pub(crate) use drag::cancel_drag;
use glam::Vec2;
pub(crate) use projection::Projection;
use tickloft_shared::ids::Tags;
use tickloft_shared::replay::{MAX_FINGERS, Touch, Touches};

use crate::core::entity::Entity;
use crate::core::math::MinMax;
use crate::scene::state::Pointer;
use crate::scene::{Event, EventKind, PointerEvent, World};

/// A finger that has moved this far is no longer pressing.
const SLOP: f32 = 0.02;
pub(crate) const LONG_PRESS: f32 = 0.5;
/// A finger's speed closes on that of its latest step at this rate a second, since it does not report in each.
const SPEED_RESPONSE: f32 = 20.0;
/// A finger that has not moved for this long has no speed.
const AT_REST: f32 = 0.08;

pub(crate) fn advance(world: &mut World) {
    let touches = match world.state.menus.top_menu(world.level) {
        Some(_) => Touches { fingers: [Some(Touch::Cancel); MAX_FINGERS], ..Touches::default() },
        None => world.state.run.input.touches,
    };
    let seconds = real_seconds(world);
    carry::advance_returns(world, seconds);
    hover::follow_cursor(world, touches.cursor, seconds);
    press::begin_step(world, &touches, seconds);
    pinch::begin(world);
    (0..MAX_FINGERS).for_each(|id| drag::begin(world, id));

    // The camera moves first, so that everything after it sees where the fingers are in this step's picture.
    let wheel = hover::turn_wheel(world, touches.wheel);
    pan_zoom::advance(world, wheel, seconds);
    pinch::advance(world, seconds);
    let projection = Projection::of(world);
    for (id, touch) in touches.fingers.into_iter().enumerate() {
        let finger = &mut world.state.pointers.all[id];
        if finger.is_down() {
            finger.world = projection.to_world(finger.screen);
            drag::advance(world, id);
            press::end_step(world, id, touch);
        }
    }
    hover::advance(world, touches.cursor.is_some());
}

/// Where the pointer is in the world. Before any finger or mouse has been seen, that is the centre of the view.
pub(crate) fn pointer(world: &World) -> Vec2 {
    let pointers = &world.state.pointers;
    match pointers.current() {
        Some(pointer) if pointers.handling.is_some() => pointer.world,
        _ => Projection::of(world).to_world(screen_pointer(world)),
    }
}

pub(crate) fn screen_pointer(world: &World) -> Vec2 {
    world.state.pointers.current().map_or(world.state.run.input.view * 0.5, |pointer| pointer.screen)
}

/// In pixels of the view.
pub(crate) fn slop(world: &World) -> f32 {
    world.state.run.input.view.min_element() * SLOP
}

/// How long a step lasts for the player, since the time scale changes how often steps run.
pub(crate) fn real_seconds(world: &World) -> f32 {
    match world.state.now.time_scale {
        scale if scale == 0.0 || world.state.menus.pausing => world.level.dt,
        scale => world.level.dt / scale.at_least(0.01),
    }
}

/// Moves a pointer on by a step, in which it has come to a point of the view.
pub(crate) fn track(pointer: &mut Pointer, to: Vec2, seconds: f32) {
    (pointer.moved, pointer.screen) = (to - pointer.screen, to);
    pointer.age += seconds;
    pointer.still = if pointer.moved == Vec2::ZERO { pointer.still + seconds } else { 0.0 };
    let change = (pointer.moved / seconds - pointer.velocity) * (SPEED_RESPONSE * seconds).at_most(1.0);
    pointer.velocity = if pointer.still < AT_REST { pointer.velocity + change } else { Vec2::ZERO };
}

/// An event that a pointer has caused.
#[derive(Clone, Copy)]
pub(crate) struct Notice {
    pub what: PointerEvent,
    /// Its place among the pointers.
    pub pointer: usize,
    pub other: Entity,
    pub amount: f64,
}

impl Notice {
    /// Its `amount` is the finger's id, and its `other` what the finger came down on.
    fn of_finger(world: &World, what: PointerEvent, id: usize) -> Self {
        Self { what, pointer: id, other: world.state.pointers.all[id].touched, amount: id as f64 }
    }

    fn kind(self, world: &World) -> EventKind {
        let tags = world.find(self.other).map_or(Tags::NONE, |at| world.tables[at.pool].tags(at.row));
        EventKind::Pointer { what: self.what, pointer: self.pointer as u8, tags }
    }

    /// Says whether the entity hears it.
    pub fn to_entity(self, world: &mut World, to: Entity) -> bool {
        let what = self.kind(world);
        world.find(to).is_some_and(|at| world.level.prefabs[at.pool].subscriptions.includes(what))
            && world.state.events.push(Event { what, to, other: self.other, amount: self.amount })
    }

    fn to_scene(self, world: &mut World) -> bool {
        let what = self.kind(world);
        world.level.pointers.scene.includes(what)
            && world.state.events.push(Event {
                other: self.other,
                amount: self.amount,
                ..Event::to_scene(what)
            })
    }

    /// To an entity if it hears it, and else to the scene. Says whether either does.
    fn send(self, world: &mut World, to: Entity) -> bool {
        self.to_entity(world, to) || self.to_scene(world)
    }
}

/// Whether an entity is alive and waits for some such event.
fn hears(world: &World, entity: Entity, wanted: fn(PointerEvent) -> bool) -> bool {
    world.find(entity).is_some_and(|at| world.level.prefabs[at.pool].subscriptions.hears(wanted))
}

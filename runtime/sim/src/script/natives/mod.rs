//! The engine's functions, as scripts call them. Each reads its arguments in the order of its signature.

mod bodies;
mod date;
mod drawing;
mod entities;
mod language;
mod list;
mod maths;
mod more_maths;
mod queries;
mod screen;
mod skeletons;
mod sound;
mod tiles;
mod timelines;
mod touch;
mod world;

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::bytecode::{Native, Parameter, Register, Type, Word};
use tickloft_shared::game::{Ease, Look, Repeat, Stat};
use tickloft_shared::ids::{RefKind, Tags};
use tickloft_shared::schema::Quantity;

use crate::core::call_site::CallSite;
use crate::core::entity::EntityRow;
use crate::core::math::{Angle, MinMax};
use crate::scene::World;
use crate::scene::level::Level;
use crate::script::fault::Fault;
use crate::script::instance::ScriptInstance;
use crate::script::registers::{Registers, locate};

#[inline]
pub(super) fn call(
    world: &mut World,
    instance: ScriptInstance,
    site: CallSite,
    native: Native,
    registers: &Registers,
    first: Register,
) -> Result<Option<Word>, Fault> {
    let arguments = |level| Arguments { level, registers, next: first, left: native.signature().parameters };
    if let Some(result) = maths::call(&mut world.state.run, native, arguments(world.level)) {
        return result.map(Some);
    }
    if let Some(result) = more_maths::call(native, arguments(world.level)) {
        return result.map(Some);
    }
    world.console.site = Some(site);
    let result = world::call(world, instance, site, native, arguments(world.level));
    world.console.site = None;
    result
}

/// Whatever bits a word has, these give something within the range.
#[inline]
pub(crate) fn number_within(word: Word, range: &Quantity) -> f64 {
    word.as_number().at_least(range.min).at_most(range.max)
}

#[inline]
pub(crate) fn vector_within(word: Word, range: &Quantity) -> Vec2 {
    word.as_vector().map(|part| part.at_least(range.min as f32).at_most(range.max as f32))
}

/// Whole turns come off first, so that a large angle keeps its precision.
#[inline]
pub(crate) fn angle(degrees: f64) -> Angle {
    Angle::degrees(if degrees.abs() <= 360.0 { degrees } else { libm::fmod(degrees, 360.0) } as f32)
}

pub(crate) fn reference(level: &Level, word: Word, kind: RefKind) -> Option<u16> {
    word.as_reference().filter(|&index| index < level.pack.count(kind)).map(|index| index as u16)
}

/// A call's arguments, each checked against its parameter as it is taken.
struct Arguments<'a> {
    level: &'a Level,
    registers: &'a Registers,
    next: Register,
    left: &'static [Parameter],
}

impl Arguments<'_> {
    #[inline]
    fn take(&mut self) -> (Word, &'static Parameter) {
        let parameter = self.left.split_off_first().expect("a native takes what its signature lists");
        let word = self.registers[self.next];
        self.next = self.next.wrapping_add(1);
        (word, parameter)
    }

    #[inline]
    fn word(&mut self, ty: Type) -> Word {
        let (word, parameter) = self.take();
        debug_assert_eq!(parameter.ty, ty, "`{}`", parameter.name);
        word
    }

    #[inline]
    fn number(&mut self) -> f64 {
        let (word, parameter) = self.take();
        debug_assert_eq!(parameter.ty, Type::Number, "`{}`", parameter.name);
        number_within(word, &parameter.range)
    }

    /// For a parameter whose range fits.
    fn single(&mut self) -> f32 {
        self.number() as f32
    }

    #[inline]
    fn angle(&mut self) -> Angle {
        angle(self.number())
    }

    #[inline]
    fn vector(&mut self) -> Vec2 {
        let (word, parameter) = self.take();
        debug_assert_eq!(parameter.ty, Type::Vector, "`{}`", parameter.name);
        vector_within(word, &parameter.range)
    }

    fn flag(&mut self) -> bool {
        self.word(Type::Bool).as_flag()
    }

    fn color(&mut self) -> Color {
        Color(self.word(Type::Color).as_color())
    }

    fn set(&mut self, kind: RefKind) -> u32 {
        self.word(Type::Set(kind)).as_number() as u32
    }

    fn tags(&mut self) -> Tags {
        self.level.pack.tags_of(self.word(Type::Set(RefKind::Tag)))
    }

    /// The place of one of the scene's tile maps.
    fn map(&mut self) -> Result<usize, Fault> {
        let map = self.number();
        (map >= 0.0 && (map as usize) < self.level.scene.tile_maps.len())
            .then_some(map as usize)
            .ok_or(Fault::NoMap)
    }

    fn optional(&mut self, kind: RefKind) -> Option<u16> {
        reference(self.level, self.word(Type::Ref(kind)), kind)
    }

    fn id(&mut self, kind: RefKind) -> Result<u16, Fault> {
        let name = self.left[0].name;
        self.optional(kind).ok_or(Fault::Nothing(name))
    }

    fn entity(&mut self, world: &World) -> Result<EntityRow, Fault> {
        locate(world, self.word(Type::Entity))
    }

    /// For what needs only a place: `none`, as a scene's `self`, is the centre of the view.
    fn place(&mut self, world: &World) -> Result<Option<EntityRow>, Fault> {
        match self.entity(world) {
            Err(Fault::NoEntity) => Ok(None),
            found => found.map(Some),
        }
    }

    fn member<T: Copy>(&mut self, ty: Type, members: &[T]) -> T {
        *members.get(self.word(ty).as_number() as usize).unwrap_or(&members[0])
    }

    fn ease(&mut self) -> Ease {
        use Ease::*;
        self.member(Type::Ease, &[Linear, In, Out, InOut, Back, Elastic, Bounce])
    }

    fn repeat(&mut self) -> Repeat {
        self.member(Type::Repeat, &[Repeat::Once, Repeat::Loop, Repeat::PingPong])
    }

    fn stat(&mut self) -> Stat {
        self.member(Type::Stat, &[Stat::Speed, Stat::Damage, Stat::FireRate, Stat::Armor, Stat::Reach])
    }

    fn look(&mut self) -> Look {
        use Look::*;
        self.member(Type::Look, &[Neutral, Morning, Noon, Dusk, Night, Overcast])
    }
}

//! The machine's registers, and the checks on words that go into them or come out of them.

use std::ops::{Index, IndexMut};

use glam::Vec2;
use tickloft_shared::bytecode::{Register, Word};

use super::fault::Fault;
use crate::core::entity::{Entity, EntityRow};
use crate::scene::World;

/// A register's number is a byte, so no index needs checking.
pub(super) struct Registers(pub [Word; 256]);

impl Registers {
    /// Into the registers 255, 254 and so on.
    #[inline]
    pub fn load_constants(&mut self, constants: &[Word]) {
        self.0.iter_mut().rev().zip(constants).for_each(|(register, &word)| *register = word);
    }
}

impl Index<Register> for Registers {
    type Output = Word;

    #[inline]
    fn index(&self, register: Register) -> &Word {
        &self.0[usize::from(register)]
    }
}

impl IndexMut<Register> for Registers {
    #[inline]
    fn index_mut(&mut self, register: Register) -> &mut Word {
        &mut self.0[usize::from(register)]
    }
}

/// No NaN or infinity is ever kept: processors disagree about a NaN's bits.
#[inline]
pub(super) fn finite(number: f64) -> Result<Word, Fault> {
    if number.is_finite() { Ok(Word::number(number)) } else { Err(Fault::NotFinite) }
}

#[inline]
pub(super) fn finite_vector(vector: Vec2) -> Result<Word, Fault> {
    // Both halves at once: one more than an exponent of all ones carries into the sign's place.
    let word = Word::vector(vector);
    let carries = (word.0 & 0x7f80_0000_7f80_0000) + 0x0080_0000_0080_0000;
    if carries & 0x8000_0000_8000_0000 == 0 { Ok(word) } else { Err(Fault::NotFinite) }
}

#[inline]
pub(super) fn divisor(word: Word) -> Result<f64, Fault> {
    if word.as_number() != 0.0 { Ok(word.as_number()) } else { Err(Fault::ByZero) }
}

#[inline]
pub(super) fn locate(world: &World, handle: Word) -> Result<EntityRow, Fault> {
    world.find(Entity::from_word(handle)).ok_or(if handle.0 == 0 { Fault::NoEntity } else { Fault::Stale })
}

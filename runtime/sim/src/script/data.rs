//! Reads and writes the word at any address, and compares values of several words.
//!
//! No address is trusted: one that is outside its space reads as zero, and a length counts only up to its capacity.

use std::cell::Cell;
use std::cmp::Ordering;

use glam::Vec2;
use tickloft_shared::bytecode::{Address, Items, Shape, Space, Type, Types, Word};

use super::instance::ScriptInstance;
use crate::core::math::MinMax;
use crate::scene::level::{Level, ValueWord};
use crate::scene::{Memory, World};

/// All the memory that a script can address. `V` is the table of values, borrowed to read or to write.
#[derive(Clone, Copy)]
pub(super) struct Data<'a, V> {
    pub level: &'a Level,
    pub types: &'a Types,
    memory: &'a Memory,
    own: &'a [Cell<Word>],
    constants: &'a [Word],
    values: V,
}

pub(super) type DataRef<'a> = Data<'a, &'a [f64]>;
pub(super) type DataMut<'a> = Data<'a, &'a mut [f64]>;

impl<'a, V: AsRef<[f64]>> Data<'a, V> {
    #[inline]
    pub fn new(level: &'a Level, memory: &'a Memory, instance: ScriptInstance<'a>, values: V) -> Self {
        let program = instance.program;
        Self {
            level,
            types: &program.types,
            memory,
            own: instance.words,
            constants: &program.constants,
            values,
        }
    }

    /// For the shared variables, which belong to no script.
    pub fn shared(level: &'a Level, memory: &'a Memory, values: V) -> Self {
        Self { level, types: &level.pack.scripts.types, memory, own: &[], constants: &[], values }
    }

    /// `None` for a space that is not made of cells.
    #[inline(always)]
    pub fn cells(&self, at: Address, len: u32) -> Option<&'a [Cell<Word>]> {
        let all = match at.space {
            Space::Stack => self.memory.stack.words(),
            Space::Memory => self.own,
            Space::Globals => self.memory.globals(),
            Space::Instances => self.memory.all(),
            Space::Nowhere | Space::Constants | Space::Values => return None,
        };
        all.get(at.word as usize..)?.get(..len as usize)
    }

    #[inline(always)]
    pub fn get(&self, at: Address) -> Word {
        let (word, values) = (at.word as usize, self.values.as_ref());
        let found = match at.space {
            Space::Constants => self.constants.get(word).copied(),
            Space::Values => self.level.value_words.get(word).map(|kept| match *kept {
                ValueWord::Number(_, slot) => Word::number(values[slot as usize]),
                ValueWord::Vector(x, y) => {
                    let part =
                        |slot: u32| (values[slot as usize] as f32).at_least(f32::MIN).at_most(f32::MAX);
                    Word::vector(Vec2::new(part(x), part(y)))
                }
                ValueWord::Global(word) => self.memory.globals()[word as usize].get(),
                ValueWord::Missing => Word(0),
            }),
            _ => self.cells(at, 1).map(|cells| cells[0].get()),
        };
        found.unwrap_or_default()
    }

    /// How many items the array, the list, the map or the text at an address has.
    #[inline(always)]
    pub fn len(&self, at: Address, items: Items) -> u32 {
        if items.has_length { (self.get(at).as_number() as u32).min(items.capacity) } else { items.capacity }
    }

    pub fn characters(&self, at: Address, len: u32) -> impl Iterator<Item = char> {
        (1..=len)
            .map(move |nth| char::from_u32(self.get(at.plus(nth)).as_number() as u32).unwrap_or('\u{fffd}'))
    }

    /// Structs go by their fields in order, and lists and texts as words do in a dictionary.
    pub fn compare(&self, ty: Type, a: Address, b: Address) -> Ordering {
        let Type::Data(layout) = ty else { return compare_words(ty, self.get(a), self.get(b)) };
        let in_turn = |parts: &mut dyn Iterator<Item = Type>, mut offset: u32| {
            let mut orders = parts.map(|part| {
                let order = self.compare(part, a.plus(offset), b.plus(offset));
                offset += self.types.size(part);
                order
            });
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        };
        let items = self.types.items(layout);
        let lengths = [a, b].map(|at| self.len(at, items));
        let shared = 0..lengths[0].min(lengths[1]);
        let order = match *self.types.shape(layout) {
            Shape::Struct { ref fields, .. } => in_turn(&mut fields.iter().map(|(_, ty)| *ty), 0),
            Shape::Map { key, value, .. } => in_turn(&mut shared.flat_map(|_| [key, value]), 1),
            _ => in_turn(&mut shared.map(|_| items.ty), items.has_length.into()),
        };
        order.then(lengths[0].cmp(&lengths[1]))
    }

    /// Compares what lies at an address with an operand, which is a value of one word or the address of a longer one.
    #[inline]
    pub fn compare_with(&self, ty: Type, at: Address, operand: Word) -> Ordering {
        match ty {
            Type::Data(_) => self.compare(ty, at, Address::from_word(operand)),
            _ => compare_words(ty, self.get(at), operand),
        }
    }
}

impl<'a> DataRef<'a> {
    #[inline]
    pub fn of(world: &'a World, instance: ScriptInstance<'a>) -> Self {
        Self::new(world.level, world.memory, instance, &world.state.values)
    }
}

impl<'a> DataMut<'a> {
    #[inline]
    pub fn of(world: &'a mut World, instance: ScriptInstance<'a>) -> Self {
        Self::new(world.level, world.memory, instance, &mut world.state.values)
    }

    pub fn reading(&self) -> DataRef<'_> {
        let Self { level, types, memory, own, constants, .. } = *self;
        Data { level, types, memory, own, constants, values: self.values }
    }

    #[inline]
    pub fn set(&mut self, at: Address, word: Word) {
        if at.space != Space::Values {
            return self.cells(at, 1).into_iter().for_each(|cells| cells[0].set(word));
        }
        match self.level.value_words.get(at.word as usize) {
            Some(&ValueWord::Number(value, slot)) => {
                self.values[slot as usize] =
                    self.level.project().values[value.index()].fitted(word.as_number());
            }
            Some(&ValueWord::Vector(x, y)) => {
                for (slot, part) in [x, y].into_iter().zip(word.as_vector().to_array()) {
                    self.values[slot as usize] = if part.is_finite() { part.into() } else { 0.0 };
                }
            }
            Some(&ValueWord::Global(global)) => self.memory.globals()[global as usize].set(word),
            Some(ValueWord::Missing) | None => {}
        }
    }

    #[inline]
    pub fn set_len(&mut self, at: Address, len: u32) {
        self.set(at, Word::number(len.into()));
    }

    /// The two stretches may overlap.
    pub fn copy(&mut self, to: Address, from: Address, len: u32) {
        let backwards = to.space == from.space && to.word > from.word;
        if let Some((to, from)) = self.cells(to, len).zip(self.cells(from, len)) {
            let (pairs, copy) =
                (to.iter().zip(from), |(to, from): (&Cell<Word>, &Cell<Word>)| to.set(from.get()));
            return if backwards { pairs.rev().for_each(copy) } else { pairs.for_each(copy) };
        }
        let copy = |nth| self.set(to.plus(nth), self.get(from.plus(nth)));
        if backwards { (0..len).rev().for_each(copy) } else { (0..len).for_each(copy) }
    }

    pub fn zero(&mut self, at: Address, len: u32) {
        match self.cells(at, len) {
            Some(cells) => cells.iter().for_each(|cell| cell.set(Word(0))),
            None => (0..len).for_each(|nth| self.set(at.plus(nth), Word(0))),
        }
    }

    pub fn swap(&mut self, a: Address, b: Address, len: u32) {
        for (a, b) in (0..len).map(|nth| (a.plus(nth), b.plus(nth))) {
            let words = (self.get(a), self.get(b));
            self.set(a, words.1);
            self.set(b, words.0);
        }
    }
}

/// Where an item lies, counted from 0.
#[inline]
pub(super) fn item_address(at: Address, items: Items, index: u32) -> Address {
    at.plus(u32::from(items.has_length) + index * items.stride)
}

/// Vectors go by `y` and then by `x`, as cells are read, and entities by age.
#[inline]
fn compare_words(ty: Type, a: Word, b: Word) -> Ordering {
    let order = match ty {
        Type::Entity => Some(a.0.cmp(&b.0)),
        Type::Vector => (a.as_vector().y, a.as_vector().x).partial_cmp(&(b.as_vector().y, b.as_vector().x)),
        _ => a.as_number().partial_cmp(&b.as_number()),
    };
    order.unwrap_or(Ordering::Equal)
}

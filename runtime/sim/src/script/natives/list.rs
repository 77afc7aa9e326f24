//! A script's list, as one of the engine's functions fills or reads it.

use tickloft_shared::bytecode::{Address, Item, Items, Type, Word};

use super::Arguments;
use crate::scene::World;
use crate::script::data::{DataMut, DataRef, item_address};
use crate::script::instance::ScriptInstance;

#[derive(Clone, Copy)]
pub(super) struct ListArgument<'w> {
    instance: ScriptInstance<'w>,
    at: Address,
    items: Items,
}

impl Arguments<'_> {
    pub(super) fn list<'w>(&mut self, instance: ScriptInstance<'w>) -> ListArgument<'w> {
        let (word, parameter) = self.take();
        debug_assert!(matches!(parameter.ty, Type::List(_)), "`{}`", parameter.name);
        let capacity = (word.0 >> Item::CAPACITY_BIT) as u32;
        let items = Items { ty: Type::Number, stride: 1, capacity, has_length: true };
        ListArgument { instance, at: Address::from_word(word), items }
    }
}

impl ListArgument<'_> {
    pub fn capacity(self) -> usize {
        self.items.capacity as usize
    }

    pub fn read<'a>(self, data: DataRef<'a>) -> impl ExactSizeIterator<Item = Word> + use<'a> {
        let Self { at, items, .. } = self;
        (0..data.len(at, items)).map(move |index| data.get(item_address(at, items, index)))
    }

    pub fn clear(self, world: &mut World) {
        let mut data = DataMut::of(world, self.instance);
        let len = data.len(self.at, self.items);
        data.zero(self.at, 1 + len);
    }

    /// False if it is full. That is no overflow: the function says what a short list gets.
    pub fn push(self, world: &mut World, item: Word) -> bool {
        let mut data = DataMut::of(world, self.instance);
        let len = data.len(self.at, self.items);
        if len < self.items.capacity {
            data.set(item_address(self.at, self.items, len), item);
            data.set_len(self.at, len + 1);
        }
        len < self.items.capacity
    }
}

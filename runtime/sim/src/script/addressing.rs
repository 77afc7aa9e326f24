//! The instructions that work out an address, or read or write the word at one. Loops over data are mostly these, so
//! they are kept apart from the rarer ones in `operations`, whose function is slower to enter.

use tickloft_shared::bytecode::{Address, Op, Shape, Space, Word};

use super::collections::checked_index;
use super::data::{DataMut, DataRef, item_address};
use super::fault::Fault;
use super::instance::ScriptInstance;
use super::registers::Registers;
use crate::scene::World;

#[inline(never)]
pub(super) fn perform(
    r: &mut Registers,
    world: &mut World,
    instance: &ScriptInstance,
    at: usize,
) -> Result<(), Fault> {
    let address = Address::from_word;
    match instance.program.code[at] {
        Op::LocalAddress { to, word } => {
            r[to] = Address { space: Space::Stack, word: world.memory.stack.base() }.plus(word).to_word();
        }
        Op::Offset { to, a, words } => r[to] = address(r[a]).plus(words).to_word(),
        Op::ItemAddress { to, a, index, layout } => {
            r[to] = item(world, instance, r[a], r[index], layout)?.to_word()
        }
        Op::LoadItem { to, a, index, layout } => {
            r[to] = DataRef::of(world, *instance).get(item(world, instance, r[a], r[index], layout)?);
        }
        Op::StoreItem { a, index, layout, b } => {
            let item = item(world, instance, r[a], r[index], layout)?;
            DataMut::of(world, *instance).set(item, r[b]);
        }
        Op::LoadAt { to, a, words } => r[to] = DataRef::of(world, *instance).get(address(r[a]).plus(words)),
        Op::StoreAt { a, words, b } => DataMut::of(world, *instance).set(address(r[a]).plus(words), r[b]),
        _ => unreachable!("only these have the tag `Addressing`"),
    }
    Ok(())
}

#[inline(always)]
fn item(
    world: &World,
    instance: &ScriptInstance,
    collection: Word,
    index: Word,
    layout: u16,
) -> Result<Address, Fault> {
    let (at, items) = (Address::from_word(collection), instance.prepared.items[usize::from(layout)]);
    let len = DataRef::of(world, *instance).len(at, items);
    let outside = |index| {
        let of = match instance.program.types.shape(layout) {
            Shape::Array { .. } => "an array",
            Shape::Text { .. } => "a text",
            _ => "a list",
        };
        Fault::Index { index, len, of }
    };
    checked_index(index, len).map(|index| item_address(at, items, index)).map_err(outside)
}

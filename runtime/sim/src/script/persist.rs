//! Saves, restores and hashes scripts' memory.

use std::cell::Cell;

use serde::{Deserialize, Serialize};
use tickloft_shared::bytecode::Word;

use super::instance::{ScriptInstance, hash_words};
use crate::core::entity::EntityRow;
use crate::core::persist::{Misfit, Reader, Writer};
use crate::scene::World;

/// Those of the live entities, in the order of the rows.
fn instances<'w>(world: &World<'w>) -> impl Iterator<Item = (EntityRow, ScriptInstance<'w>)> {
    let scripted = world.tables.iter().filter(|table| table.prefab.script_words > 0);
    let rows =
        scripted.flat_map(|table| (0..table.len()).map(|row| EntityRow { pool: table.prefab.pool, row }));
    rows.filter_map(|at| Some((at, ScriptInstance::of(world, Some(at))?)))
}

/// The scene's own script's words, and then those of each live entity.
fn live<'w>(world: &World<'w>) -> impl Iterator<Item = &'w Cell<Word>> {
    let entities = instances(world).flat_map(|(_, instance)| instance.words);
    world.memory.of_scene().iter().chain(entities)
}

/// Equal words that follow one another, as a snapshot holds the globals. A number's bytes are turned round, since the
/// low ones of most are zero, and so a cell of a grid takes a few bytes and an empty grid next to none.
#[derive(Serialize, Deserialize)]
struct Run {
    swapped: u64,
    len: u32,
}

pub(crate) fn save_memory(world: &World, out: &mut Writer) {
    out.put("runaways", &world.memory.runaways.0.get());
    if let Writer::Snapshot(_) = out {
        for run in world.memory.globals().chunk_by(|a, b| a == b) {
            out.put("run", &Run { swapped: run[0].get().0.swap_bytes(), len: run.len() as u32 });
        }
        return live(world).for_each(|word| out.put("word", &word.get()));
    }
    hash_words(world.memory.globals(), &mut out.section("globals"));
    ScriptInstance::of(world, None).inspect(|instance| instance.hash(&mut out.section("scene")));
    for (at, instance) in instances(world) {
        instance.hash(&mut out.item(at.pool).item(at.row));
    }
}

/// After the rows have been loaded.
pub(crate) fn load_memory(world: &World, input: &mut Reader) -> Result<(), Misfit> {
    world.memory.runaways.0.set(input.take()?);
    let mut globals = world.memory.globals();
    while !globals.is_empty() {
        let Run { swapped, len } = input.take()?;
        let run = globals.split_off(..len as usize).ok_or(Misfit)?;
        run.iter().for_each(|word| word.set(Word(swapped.swap_bytes())));
    }
    live(world).try_for_each(|word| input.take().map(|saved| word.set(saved)))
}

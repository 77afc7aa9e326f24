//! Scripts' variables: one slab for the scene, with a fixed range for each slot of each pool.

use std::cell::Cell;

use tickloft_shared::bytecode::Word;
use tickloft_shared::ids::ScriptId;

use super::CallStack;
use crate::scene::entities::Table;
use crate::scene::level::Level;

/// In cells, because a running script and the natives that it calls both reach into it.
pub(crate) struct Memory {
    /// The scene's shared variables, its own script's memory, and then each pool's.
    words: Box<[Cell<Word>]>,
    globals: usize,
    shared: usize,
    /// Where each pool's stretch begins.
    pools: Vec<usize>,
    pub stack: CallStack,
    pub runaways: Runaways,
}

/// The handlers that have run away in this scene. It is state, since they are stopped sooner from then on.
#[derive(Default)]
pub(crate) struct Runaways(pub Cell<[Option<(ScriptId, u16)>; 16]>);

impl Runaways {
    /// Once it is full, every handler counts.
    pub fn contains(&self, handler: (ScriptId, u16)) -> bool {
        let all = self.0.get();
        all.contains(&Some(handler)) || !all.contains(&None)
    }

    pub fn add(&self, handler: (ScriptId, u16)) {
        let mut all = self.0.get();
        if let Some(free) = all.iter_mut().find(|known| known.is_none_or(|known| known == handler)) {
            *free = Some(handler);
        }
        self.0.set(all);
    }
}

impl Memory {
    pub fn new(level: &Level) -> Self {
        let scripts = &level.pack.scripts;
        let own = level.settings().script.iter().flat_map(|script| &scripts.programs[script.index()].memory);
        let globals = scripts.globals.len as usize;
        let mut words = vec![Cell::default(); globals];
        scripts.globals.words().for_each(|(at, word)| words[at].set(word));
        words.extend(own.copied().map(Cell::new));
        let (shared, mut end) = (words.len(), words.len());
        let pools = level.prefabs.iter().map(|prefab| {
            let size = prefab.script_words * prefab.budget.capacity as usize;
            end += size;
            end - size
        });
        let pools = pools.collect();
        words.resize(end, Cell::default());
        let (stack, runaways) = (CallStack::new(level), Runaways::default());
        Self { words: words.into(), globals, shared, pools, stack, runaways }
    }

    #[inline]
    pub fn all(&self) -> &[Cell<Word>] {
        &self.words
    }

    /// Where a live row's range begins among [`Self::all`].
    #[inline]
    pub fn first_of_row(&self, table: &Table, row: usize) -> usize {
        self.pools[table.prefab.pool] + table.liveness.slots.slot(row) * table.prefab.script_words
    }

    pub fn globals(&self) -> &[Cell<Word>] {
        &self.words[..self.globals]
    }

    /// The memory of the scene's own script.
    #[inline]
    pub fn of_scene(&self) -> &[Cell<Word>] {
        &self.words[self.globals..self.shared]
    }

    /// The first `len` words of a live row's range.
    #[inline]
    pub fn of_row(&self, table: &Table, row: usize, len: usize) -> &[Cell<Word>] {
        let first = self.first_of_row(table, row);
        &self.words[first..first + len]
    }

    /// Gives a new entity its script's variables, with its own settings.
    #[inline]
    pub fn start(&self, level: &Level, table: &Table, row: usize) {
        let variant = table.variant(row);
        let Some(script) = table.prefab.script.get(variant) else { return };
        let initial = &level.pack.scripts.programs[script.name.index()].memory;
        let words = self.of_row(table, row, initial.len());
        words.iter().zip(initial).for_each(|(word, &start)| word.set(start));
        for &(word, start) in table.prefab.script_settings.get(variant).into_iter().flatten() {
            words.get(usize::from(word)).into_iter().for_each(|word| word.set(start));
        }
    }
}

//! Reads a world, between two steps or in the middle of one.

use tickloft_shared::bytecode::{Op, Program, Property, Word};
use tickloft_shared::game::Rule;
use tickloft_shared::ids::{FieldId, SceneId};

use super::catalog::BUILT_IN;
use super::{Catalog, Datum, Handle, Part};
use crate::core::entity::EntityRow;
use crate::scene::World;
use crate::script::debug as script;
use crate::systems::{fields, values};

#[derive(Clone, Copy)]
pub struct Sight<'a, 'w>(pub &'a World<'w>);

/// A call of a script's function that is under way.
#[derive(Clone, Copy)]
pub struct Caller {
    /// The instruction that made it.
    pub at: u16,
    pub function: u16,
    /// The word of the stack at which the function's own data begins. The caller's registers end there.
    pub base: u32,
    /// How many of the caller's registers are kept.
    pub kept: u8,
}

impl Sight<'_, '_> {
    pub fn scene(self) -> SceneId {
        self.0.level.id
    }

    pub fn catalog(self) -> Catalog {
        Catalog::of(self.0.level)
    }

    /// `Some(None)` is the scene.
    pub(super) fn owner(self, owner: Handle) -> Option<Option<EntityRow>> {
        if owner == Handle::NONE { Some(None) } else { self.0.find(owner.into()).map(Some) }
    }

    /// `None` if its owner is gone, or has no such thing.
    pub fn read(self, Datum { owner, part }: Datum) -> Option<Word> {
        let (world, at) = (self.0, self.owner(owner));
        match part {
            Part::Exists => Some(Word::flag(at.flatten().is_some())),
            Part::Property(Property::Alive) if at.flatten().is_none() => Some(Word::flag(false)),
            Part::Value(slot) => world.state.values.get(slot as usize).copied().map(Word::number),
            Part::Global(word) => Some(world.memory.globals().get(word as usize)?.get()),
            Part::Oldest(pool) => {
                let table = world.tables.get(usize::from(pool))?;
                let oldest = table.liveness.slots.oldest_first().next();
                Some(oldest.map_or(Handle::NONE.0, |row| table.entity(row).to_word()))
            }
            Part::Count(pool) => {
                Some(Word::number(world.tables.get(usize::from(pool))?.liveness.staying() as f64))
            }
            Part::Script => script::script(world, at?).map(|script| Word::reference(script.0)),
            Part::Memory(word) => script::memory(world, at?, word),
            _ => self.of_row(at??, part),
        }
    }

    #[inline]
    pub(super) fn of_row(self, at: EntityRow, part: Part) -> Option<Word> {
        let world = self.0;
        match part {
            Part::Property(property) => script::property(world, at, property),
            Part::Field(place) => self.field(at, place.into()),
            Part::Tags(high) => {
                Some(Word((world.tables[at.pool].tags(at.row).bits() >> (64 * u32::from(high))) as u64))
            }
            Part::Own(value) => {
                values::has(world, value, at).then(|| Word::number(values::get(world, value, Some(at))))
            }
            _ => None,
        }
    }

    fn field(self, at: EntityRow, place: usize) -> Option<Word> {
        let listed = &self.0.level.pack.header.fields;
        let id = match BUILT_IN.get(place) {
            Some(spec) => listed.iter().position(|own| own.name == spec.name),
            None => Some(place - BUILT_IN.len()).filter(|&id| id < listed.len()),
        };
        id.map_or_else(|| self.baked_field(at, place), |id| fields::get(self.0, at, FieldId(id as u16)).ok())
    }

    /// A built-in field, if nothing has written it.
    pub(super) fn baked_field(self, at: EntityRow, place: usize) -> Option<Word> {
        let (spec, table) = (BUILT_IN.get(place)?, &self.0.tables[at.pool]);
        let owner = table.prefab.owner_of(spec)?;
        let is_chosen = |(choice, variant): (FieldId, u16)| {
            self.field(at, choice.index()) == Some(Word::number(variant.into()))
        };
        let baked = || match spec.place {
            Some(place) => owner.word(table.variant(at.row), place),
            None => Word::flag(table.is_enabled(owner.layout(), at.row)),
        };
        spec.within.is_none_or(is_chosen).then(|| fields::following(self.0, at, spec).unwrap_or_else(baked))
    }

    /// Whether an owner's handler is in the middle of a wait.
    pub fn is_waiting(self, owner: Handle, handler: usize) -> bool {
        self.owner(owner).is_some_and(|me| script::is_waiting(self.0, me, handler))
    }

    /// How many spawns are in the queue.
    pub fn queued_spawns(self) -> usize {
        self.0.state.commands.len()
    }

    /// The place of a rule among its owner's.
    pub fn rule_index(self, owner: Handle, rule: &Rule) -> Option<usize> {
        let level = self.0.level;
        let rules = self.owner(owner)?.map_or(&level.settings().rules, |at| &level.prefabs[at.pool].rules);
        rules.iter().position(|own| std::ptr::eq(own, rule))
    }

    /// How many calls the running script has under way.
    pub fn call_depth(self) -> u32 {
        self.0.memory.stack.depth()
    }

    /// One of those calls, counted from the outermost.
    pub fn caller(self, program: &Program, nth: u32) -> Option<Caller> {
        let call = self.0.memory.stack.calls().nth(nth as usize)?;
        let Op::Invoke { first, .. } = program.code[usize::from(call.at)] else { return None };
        Some(Caller { at: call.at, function: call.function, base: call.base, kept: first })
    }

    pub fn stack_word(self, word: u32) -> Option<Word> {
        Some(self.0.memory.stack.words().get(word as usize)?.get())
    }

    /// What a word of `Space::Instances` is.
    pub fn instance_word(self, word: u32) -> Option<Datum> {
        let (world, word) = (self.0, word as usize);
        let (globals, own) = (world.memory.globals().len(), world.memory.of_scene().len());
        if word < globals + own {
            let part =
                word.checked_sub(globals).map_or(Part::Global(word as u32), |at| Part::Memory(at as u16));
            return Some(Datum::shared(part));
        }
        world.tables.iter().filter(|table| table.prefab.script_words > 0 && table.len() > 0).find_map(
            |table| {
                let size = table.prefab.script_words;
                let first = world.memory.first_of_row(table, 0) - table.liveness.slots.slot(0) * size;
                let within =
                    word.checked_sub(first).filter(|at| at / size < table.prefab.budget.capacity as usize)?;
                let row = (0..table.len()).find(|&row| table.liveness.slots.slot(row) == within / size)?;
                Some(Datum { owner: table.entity(row).into(), part: Part::Memory((within % size) as u16) })
            },
        )
    }
}

//! What one instruction of a script may change, worked out before it runs.

use tickloft_shared::bytecode::{Address, DataOp, Item, Op, Register, STATE_WORD, Space, Type, Word};
use tickloft_shared::game::Scope;

use super::catalog::parts_of;
use super::{Datum, Handle, Instruction, Part, Sight};

#[derive(Default)]
pub(super) struct Writes {
    pub data: Vec<Datum>,
    /// Anything of these may change, but for their scripts' memory.
    pub entities: Vec<Handle>,
    /// So may any shared value.
    pub values: bool,
}

impl Writes {
    pub fn clear(&mut self) {
        self.data.clear();
        self.entities.clear();
        self.values = false;
    }

    pub fn add(&mut self, sight: Sight, instruction: Instruction) {
        let Instruction { me, script, at, registers, .. } = instruction;
        let (level, me) = (sight.0.level, Handle::from(me));
        let programs = &level.pack.scripts.programs;
        let program = &programs[script.index()];
        let r = |register: Register| registers[usize::from(register)];
        let address = |register| Address::from_word(r(register));
        match program.code[usize::from(at)] {
            Op::Store { word, .. } => self.data.push(Datum { owner: me, part: Part::Memory(word) }),
            Op::StoreGlobal { word, .. } => self.data.push(Datum::shared(Part::Global(word.into()))),
            Op::StoreValue { of, value, .. } => {
                let is_own = level.project().values[value.index()].scope == Scope::Instance;
                let slot = level.chosen_slot(value, |index| sight.0.state.values[level.slot(index, 0)]);
                let shared = slot.map(|slot| Datum::shared(Part::Value(slot as u32)));
                self.data.extend(if is_own {
                    Some(Datum { owner: Handle(r(of)), part: Part::Own(value) })
                } else {
                    shared
                });
            }
            Op::StoreField { of, field, .. } => {
                let owner = Handle(r(of));
                let theirs = sight.read(Datum { owner, part: Part::Script }).and_then(Word::as_reference);
                let variables = theirs.into_iter().flat_map(|script| &programs[script].variables);
                let named = variables.filter(|variable| variable.field == Some(field));
                self.data.extend(named.map(|variable| Datum { owner, part: Part::Memory(variable.word) }));
            }
            Op::StoreAt { a, words, .. } => self.stretch(sight, me, address(a).plus(words), 1),
            Op::StoreItem { a, index, layout, .. } => {
                let (items, index) = (program.types.items(layout), r(index).as_number() as u32);
                let offset = u32::from(items.has_length) + index.min(items.capacity) * items.stride;
                self.stretch(sight, me, address(a).plus(offset), 1);
            }
            Op::Data { op, first, layout, .. } => {
                use DataOp::*;
                let (items, at) = (program.types.items(layout), address(first));
                let used = |more: u32| {
                    let len =
                        data_at(sight, me, at).first().and_then(|&it| sight.read(it)).unwrap_or_default();
                    1 + (len.as_number() as u32).saturating_add(more).min(items.capacity) * items.stride
                };
                let words = match op {
                    Compare | Last | Find | Lookup | Search | Parse => 0,
                    // The new item is stored by the instructions that follow.
                    Push => 1,
                    Insert | Entry => used(1),
                    Remove | Clear | Sort | Shuffle | Reverse if items.has_length => used(0),
                    _ => program.types.size(Type::Data(layout)),
                };
                self.stretch(sight, me, at, words);
            }
            Op::Set { of, .. } => self.entity(Handle(r(of))),
            Op::SetOwn { .. } => self.entity(me),
            Op::Call { native, first, .. } if native.signature().group != "Maths" => {
                self.entity(me);
                for (parameter, &word) in native.signature().parameters.iter().zip(&registers[first.into()..])
                {
                    match parameter.ty {
                        Type::Entity => self.entity(Handle(word)),
                        Type::List(_) => {
                            let capacity = (word.0 >> Item::CAPACITY_BIT) as u32;
                            self.stretch(sight, me, Address::from_word(word), 1 + capacity);
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    /// The state of a script that is about to `go`. It changes only after the handler has ended.
    pub fn state_left(sight: Sight, Instruction { me, script, at, .. }: Instruction) -> Option<Datum> {
        let op = sight.0.level.pack.scripts.programs[script.index()].code[usize::from(at)];
        matches!(op, Op::Go { .. }).then(|| Datum { owner: me.into(), part: Part::Memory(STATE_WORD) })
    }

    /// An entity's health can be copied to a value.
    pub fn entity(&mut self, entity: Handle) {
        self.values = true;
        if entity != Handle::NONE && !self.entities.contains(&entity) {
            self.entities.push(entity);
        }
    }

    fn stretch(&mut self, sight: Sight, me: Handle, at: Address, words: u32) {
        match at.space {
            Space::Nowhere | Space::Stack | Space::Constants => {}
            Space::Values => (0..words).for_each(|nth| self.data.extend(data_at(sight, me, at.plus(nth)))),
            _ => {
                let first = data_at(sight, me, at);
                self.data.extend(first.into_iter().flat_map(|first| {
                    (0..words).map_while(move |nth| {
                        let part = match first.part {
                            Part::Memory(word) => Part::Memory(word.checked_add(nth.try_into().ok()?)?),
                            Part::Global(word) => Part::Global(word.checked_add(nth)?),
                            _ => return None,
                        };
                        Some(Datum { part, ..first })
                    })
                }));
            }
        }
    }
}

/// What the word at an address is made of: nothing if it is no state, and two numbers for a vector among the values.
fn data_at(sight: Sight, me: Handle, Address { space, word }: Address) -> Vec<Datum> {
    match space {
        Space::Memory => vec![Datum { owner: me, part: Part::Memory(word as u16) }],
        Space::Globals => vec![Datum::shared(Part::Global(word))],
        Space::Instances => sight.instance_word(word).into_iter().collect(),
        Space::Values => {
            let parts = sight.0.level.value_words.get(word as usize).copied().and_then(parts_of);
            parts.into_iter().flat_map(|(x, y)| [Some(x), y]).flatten().map(Datum::shared).collect()
        }
        Space::Nowhere | Space::Stack | Space::Constants => Vec::new(),
    }
}

//! The interpreter: runs one handler's instructions until it ends, waits or faults.

use std::ops::{Index, IndexMut};

use glam::Vec2;
use tickloft_shared::game::Scope;
use tickloft_shared::ids::{ScriptId, Tags, ValueId};
use tickloft_shared::script::{MAX_LAPS, Op, Register, SEQUENCE_WORDS, Space, Span, Word};

use super::fault::Fault;
use super::memory::Instance;
use super::{Site, natives, properties};
use crate::entities::{At, Entity};
use crate::math::Limit;
use crate::systems::values;
use crate::world::World;

/// Once a handler has run away, its other instances get only this many laps in that step, so that a
/// thousand of them cannot stall the game.
const LAPS_AFTER_RUNAWAY: u32 = 256;

/// A register's number is a byte, so no index needs checking.
pub(super) struct Registers(pub [Word; 256]);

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

#[derive(Clone, Copy)]
pub(super) enum End {
    Stop,
    /// To a state, from an instruction.
    Go(u16, u16),
}

/// Lives for one event or one pass over the entities, so nothing in it is state.
pub(super) struct Machine {
    registers: Registers,
    /// The handler whose constants are in the top registers.
    loaded: Option<(ScriptId, usize)>,
    /// The instance that it is running has changed state.
    pub changed: bool,
}

impl Machine {
    pub fn new() -> Self {
        Self { registers: Registers([Word(0); 256]), loaded: None, changed: false }
    }

    #[inline]
    pub fn start(&mut self, world: &mut World, instance: Instance, index: usize, given: [Word; 2]) -> End {
        let handler = &instance.program.handlers[index];
        self.registers.0[..handler.registers.into()].fill(Word(0));
        self.registers.0[..2].copy_from_slice(&given);
        self.run(world, instance, index, handler.code.start)
    }

    pub fn resume(&mut self, world: &mut World, instance: Instance, index: usize, at: u16) -> End {
        let handler = &instance.program.handlers[index];
        self.registers.0[..handler.registers.into()].fill(Word(0));
        let kept = instance.sequence(handler).into_iter().flatten();
        for (register, word) in self.registers.0.iter_mut().zip(kept.skip(SEQUENCE_WORDS.into())) {
            *register = word.get();
        }
        self.run(world, instance, index, at)
    }

    fn run(&mut self, world: &mut World, instance: Instance, index: usize, at: u16) -> End {
        let which = Some((instance.script, index));
        if std::mem::replace(&mut self.loaded, which) != which {
            let constants = &instance.program.handlers[index].constants;
            self.registers.0.iter_mut().rev().zip(constants).for_each(|(register, &word)| *register = word);
        }
        let laps =
            if world.console.has_run_away((instance.script, index)) { LAPS_AFTER_RUNAWAY } else { MAX_LAPS };
        execute(&mut self.registers, world, instance, index, at.into(), laps).unwrap_or_else(|(at, fault)| {
            if fault == Fault::Runaway {
                world.console.note_runaway((instance.script, index));
            }
            instance.report(world, at as u16, fault);
            End::Stop
        })
    }
}

/// No NaN or infinity is ever kept: processors disagree about a NaN's bits.
#[inline]
pub(super) fn finite(number: f64) -> Result<Word, Fault> {
    if number.is_finite() { Ok(Word::number(number)) } else { Err(Fault::NotFinite) }
}

#[inline]
pub(super) fn finite_vector(vector: Vec2) -> Result<Word, Fault> {
    if vector.is_finite() { Ok(Word::vector(vector)) } else { Err(Fault::NotFinite) }
}

#[inline]
fn divisor(word: Word) -> Result<f64, Fault> {
    if word.as_number() != 0.0 { Ok(word.as_number()) } else { Err(Fault::ByZero) }
}

#[inline]
pub(super) fn locate(world: &World, handle: Word) -> Result<At, Fault> {
    world.find(Entity::from_word(handle)).ok_or(if handle.0 == 0 { Fault::NoEntity } else { Fault::Stale })
}

#[inline]
fn execute(
    r: &mut Registers,
    world: &mut World,
    instance: Instance,
    index: usize,
    mut next: usize,
    mut laps: u32,
) -> Result<End, (usize, Fault)> {
    let Instance { me, program, words, script } = instance;
    loop {
        let at = next;
        next += 1;
        macro_rules! ok {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(fault) => return Err((at, fault)),
                }
            };
        }
        macro_rules! jump {
            ($taken:expr, $target:expr) => {
                if $taken {
                    next = $target.into();
                    if next <= at {
                        laps = ok!(laps.checked_sub(1).ok_or(Fault::Runaway));
                    }
                }
            };
        }
        let span = |span: u16| program.spans[usize::from(span)];
        match program.code[at] {
            Op::Copy { to, a } => r[to] = r[a],
            Op::Constant { to, constant } => r[to] = program.constants[usize::from(constant)],
            Op::Me { to } => r[to] = me.map_or(Entity::NONE, |me| world.entity(me)).to_word(),

            Op::Load { to, word } => r[to] = words[usize::from(word)].get(),
            Op::Store { word, a } => words[usize::from(word)].set(r[a]),
            Op::LoadGlobal { to, word } => r[to] = world.memory.globals()[usize::from(word)].get(),
            Op::StoreGlobal { word, a } => world.memory.globals()[usize::from(word)].set(r[a]),
            Op::LoadValue { to, of, value } => {
                r[to] = Word::number(values::get(world, value, ok!(owner(world, value, r[of]))));
            }
            Op::StoreValue { of, value, a } => {
                values::set(world, value, ok!(owner(world, value, r[of])), r[a].as_number());
            }
            Op::LoadField { to, of, field } => r[to] = ok!(variable(world, r[of], field)).get(),
            Op::StoreField { of, field, a } => ok!(variable(world, r[of], field)).set(r[a]),
            Op::LoadItem { to, span: which, index } => {
                r[to] = load(r, world, instance, span(which), ok!(item(span(which), r[index])));
            }
            Op::StoreItem { span: which, index, a } => {
                let (item, word) = (ok!(item(span(which), r[index])), r[a]);
                store(r, world, instance, span(which), item, word);
            }
            Op::Get { to, of, property } => r[to] = ok!(properties::get_of(world, r[of], property)),
            Op::Set { of, property, a } => {
                ok!(properties::set(world, ok!(locate(world, r[of])), property, r[a]))
            }
            Op::GetOwn { to, property } => {
                r[to] = ok!(properties::get(world, ok!(me.ok_or(Fault::NoEntity)), property));
            }
            Op::SetOwn { property, a } => {
                ok!(properties::set(world, ok!(me.ok_or(Fault::NoEntity)), property, r[a]))
            }

            Op::Add { to, a, b } => r[to] = ok!(finite(r[a].as_number() + r[b].as_number())),
            Op::Subtract { to, a, b } => r[to] = ok!(finite(r[a].as_number() - r[b].as_number())),
            Op::Multiply { to, a, b } => r[to] = ok!(finite(r[a].as_number() * r[b].as_number())),
            Op::Divide { to, a, b } => r[to] = ok!(finite(r[a].as_number() / ok!(divisor(r[b])))),
            Op::Remainder { to, a, b } => r[to] = ok!(finite(wrap(r[a].as_number(), ok!(divisor(r[b]))))),
            Op::Negate { to, a } => r[to] = Word::number(-r[a].as_number()),
            Op::Not { to, a } => r[to] = Word::flag(!r[a].as_flag()),
            Op::Less { to, a, b } => r[to] = Word::flag(r[a].as_number() < r[b].as_number()),
            Op::AtMost { to, a, b } => r[to] = Word::flag(r[a].as_number() <= r[b].as_number()),
            Op::Equal { to, a, b } => r[to] = Word::flag(r[a].as_number() == r[b].as_number()),
            Op::EqualVectors { to, a, b } => r[to] = Word::flag(r[a].as_vector() == r[b].as_vector()),
            Op::EqualEntities { to, a, b } => r[to] = Word::flag(r[a] == r[b]),

            Op::Vector { to, a, b } => {
                r[to] = ok!(finite_vector(Vec2::new(r[a].as_number() as f32, r[b].as_number() as f32)));
            }
            Op::X { to, a } => r[to] = Word::number(r[a].as_vector().x.into()),
            Op::Y { to, a } => r[to] = Word::number(r[a].as_vector().y.into()),
            Op::AddVectors { to, a, b } => r[to] = ok!(finite_vector(r[a].as_vector() + r[b].as_vector())),
            Op::SubtractVectors { to, a, b } => {
                r[to] = ok!(finite_vector(r[a].as_vector() - r[b].as_vector()))
            }
            Op::MultiplyVectors { to, a, b } => {
                r[to] = ok!(finite_vector(r[a].as_vector() * r[b].as_vector()))
            }
            Op::Scale { to, a, b } => r[to] = ok!(finite_vector(r[a].as_vector() * r[b].as_number() as f32)),
            Op::Shrink { to, a, b } => {
                r[to] = ok!(finite_vector(r[a].as_vector() / ok!(divisor(r[b])) as f32))
            }

            Op::Jump { target } => jump!(true, target),
            Op::JumpIf { a, target } => jump!(r[a].as_flag(), target),
            Op::JumpUnless { a, target } => jump!(!r[a].as_flag(), target),
            Op::JumpIfLess { a, b, target } => jump!(r[a].as_number() < r[b].as_number(), target),
            Op::JumpIfAtMost { a, b, target } => jump!(r[a].as_number() <= r[b].as_number(), target),
            Op::Next { first, target } => jump!(!next_entity(r, world, first), target),
            Op::Pick { to, into, weights } => r[to] = pick(r, world, instance, span(into), span(weights)),
            Op::Call { to, native, first } => {
                let site = Site { script, at: at as u16 };
                if let Some(result) = ok!(natives::call(world, instance, site, native, r, first)) {
                    r[to] = result;
                }
            }

            Op::Wait { a } => {
                let (handler, steps) =
                    (&program.handlers[index], world.level.ticks(r[a].as_number().at_most(1e6) as f32));
                instance.sleep(world, handler, next, steps.max(1), &r.0);
                return Ok(End::Stop);
            }
            Op::Go { state } => return Ok(End::Go(state, at as u16)),
            Op::Return => return Ok(End::Stop),
        }
    }
}

fn wrap(number: f64, by: f64) -> f64 {
    let rest = libm::fmod(number, by);
    match rest != 0.0 && (rest < 0.0) != (by < 0.0) {
        // A tiny rest rounds away, and the result must stay below `by`.
        true if rest + by == by => 0.0,
        true => rest + by,
        false => rest,
    }
}

/// Whose copy of a value is meant, if it is an instance value.
fn owner(world: &World, value: ValueId, handle: Word) -> Result<Option<At>, Fault> {
    let instance = world.level.project().values[value.index()].scope == Scope::Instance;
    instance.then(|| locate(world, handle)).transpose()
}

fn variable<'w>(world: &World<'w>, handle: Word, field: u16) -> Result<&'w std::cell::Cell<Word>, Fault> {
    let owner = Instance::of(world, Some(locate(world, handle)?)).ok_or(Fault::NoVariable)?;
    let variable = owner.program.variables.iter().find(|own| own.field == Some(field));
    variable.map(|variable| &owner.words[usize::from(variable.word)]).ok_or(Fault::NoVariable)
}

#[inline]
fn item(span: Span, index: Word) -> Result<usize, Fault> {
    let index = index.as_number();
    match index >= 0.0 && index < span.len.into() {
        true => Ok(index as usize),
        false => Err(Fault::Index { index: index.floor() as i32, len: span.len }),
    }
}

#[inline]
fn load(r: &Registers, world: &World, instance: Instance, span: Span, item: usize) -> Word {
    let at = usize::from(span.first) + item;
    match span.space {
        Space::Registers => r.0[at],
        Space::Memory => instance.words[at].get(),
        Space::Globals => world.memory.globals()[at].get(),
        Space::Constants => instance.program.constants[at],
        Space::Value(value) => Word::number(world.state.values[world.level.slot(value, at)]),
    }
}

fn store(r: &mut Registers, world: &mut World, instance: Instance, span: Span, item: usize, word: Word) {
    let at = usize::from(span.first) + item;
    match span.space {
        Space::Registers => r.0[at] = word,
        Space::Memory => instance.words[at].set(word),
        Space::Globals => world.memory.globals()[at].set(word),
        Space::Constants => unreachable!("the verifier refuses it"),
        Space::Value(value) => {
            let spec = &world.level.project().values[value.index()];
            world.state.values[world.level.slot(value, at)] = values::fitted(spec, word.as_number());
        }
    }
}

/// The cursor holds the next row, its pool, and the last serial before the loop, which leaves out what the loop
/// creates. Rows stay where they are while a handler runs.
fn next_entity(r: &mut Registers, world: &World, first: Register) -> bool {
    const POOL_BIT: u32 = 21;
    const SERIAL_BIT: u32 = 33;
    let (cursor, tags) = (r[first + 1].0, Tags(r[first + 2].as_number() as u32));
    let (center, radius) = (r[first + 3].as_vector(), r[first + 4].as_number() as f32);
    let stamp = |serial: u32| u64::from(serial) << SERIAL_BIT;
    let last = if cursor == 0 { stamp(world.state.now.serial) } else { cursor >> SERIAL_BIT << SERIAL_BIT };
    let mut from = (cursor % (1 << POOL_BIT)) as usize;
    for table in world.tables.iter().skip(((cursor % (1 << SERIAL_BIT)) >> POOL_BIT) as usize) {
        let rows = std::mem::take(&mut from)..if table.kind.tags.meets(tags) { table.len() } else { 0 };
        for row in rows {
            let near = radius < 0.0 || table.position[row].distance_squared(center) <= radius * radius;
            let is_old = || last.wrapping_sub(stamp(table.roster.slots.key(row).serial)) as i64 >= 0;
            if near && !table.roster.is_doomed(row) && is_old() {
                r[first] = table.entity(row).to_word();
                r[first + 1] = Word(last | (table.kind.pool as u64) << POOL_BIT | (row as u64 + 1));
                return true;
            }
        }
    }
    false
}

fn pick(r: &mut Registers, world: &mut World, instance: Instance, into: Span, weights: Span) -> Word {
    let mut taken = [0u64; 1024];
    let (mut found, mut spent) = (0u16, false);
    for item in 0..usize::from(into.len) {
        let open = (0..usize::from(weights.len)).filter(|row| taken[row / 64] >> (row % 64) & 1 == 0);
        let weight = |world: &World, row| {
            load(r, world, instance, weights, row).as_number().at_least(0.0).at_most(1e12)
        };
        let total: f64 = if spent { 0.0 } else { open.clone().map(|row| weight(world, row)).sum() };
        let mut chosen = None;
        if total > 0.0 {
            let mut left = f64::from(world.random()) * total;
            // The last with any weight also takes what rounding leaves over.
            for row in open.filter(|&row| weight(world, row) > 0.0) {
                (chosen, left) = (Some(row), left - weight(world, row));
                if left < 0.0 {
                    break;
                }
            }
        }
        spent = chosen.is_none();
        if let Some(row) = chosen {
            taken[row / 64] |= 1 << (row % 64);
            found += 1;
        }
        store(r, world, instance, into, item, Word::number(chosen.map_or(-1.0, |row| row as f64)));
    }
    Word::number(found.into())
}

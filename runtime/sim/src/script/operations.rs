//! The instructions that the machine's loop hands off: those that reach into the world, and the rarer sums.

use tickloft_shared::bytecode::{Op, Register, Space, Span, Word};
use tickloft_shared::game::Scope;
use tickloft_shared::ids::ValueId;
use tickloft_shared::schema::units::PERIOD;

use super::fault::Fault;
use super::instance::{ScriptInstance, clock};
use super::machine::End;
use super::properties;
use super::registers::{Registers, divisor, finite, finite_vector, locate};
use crate::core::call_site::CallSite;
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::MinMax;
use crate::core::timing::is_due;
use crate::scene::World;
use crate::script::natives;
use crate::systems::values;

pub(super) enum Then {
    Next,
    Jump(u16),
    End(End),
}

/// Carries out the instruction `at` of the handler `index`. Kept apart, so that the loop's own state stays in the
/// processor's registers.
#[inline(never)]
pub(super) fn perform(
    r: &mut Registers,
    world: &mut World,
    &instance: &ScriptInstance,
    index: usize,
    at: usize,
) -> Result<Then, Fault> {
    let ScriptInstance { me, program, script, .. } = instance;
    let span = |span: u16| program.spans[usize::from(span)];
    match program.code[at] {
        Op::Constant { to, constant } => r[to] = program.constants[usize::from(constant)],
        Op::Me { to } => r[to] = me.map_or(Entity::NONE, |me| world.entity(me)).to_word(),
        Op::LoadGlobal { to, word } => r[to] = world.memory.globals()[usize::from(word)].get(),
        Op::StoreGlobal { word, a } => world.memory.globals()[usize::from(word)].set(r[a]),
        Op::LoadValue { to, of, value } => {
            r[to] = Word::number(values::get(world, value, owner(world, value, r[of])?))
        }
        Op::StoreValue { of, value, a } => {
            values::set(world, value, owner(world, value, r[of])?, r[a].as_number())
        }
        Op::LoadField { to, of, field } => r[to] = variable(world, r[of], field)?.get(),
        Op::StoreField { of, field, a } => variable(world, r[of], field)?.set(r[a]),
        Op::LoadItem { to, span: which, index } => {
            r[to] = load(r, world, instance, span(which), item(span(which), r[index])?);
        }
        Op::StoreItem { span: which, index, a } => {
            let (item, word) = (item(span(which), r[index])?, r[a]);
            store(r, world, instance, span(which), item, word);
        }
        Op::Get { to, of, property } => r[to] = properties::get_of(world, r[of], property)?,
        Op::Set { of, property, a } => properties::set(world, locate(world, r[of])?, property, r[a])?,
        Op::GetOwn { to, property } => r[to] = properties::get(world, me.ok_or(Fault::NoEntity)?, property)?,
        Op::SetOwn { property, a } => properties::set(world, me.ok_or(Fault::NoEntity)?, property, r[a])?,

        Op::Remainder { to, a, b } => r[to] = finite(wrap(r[a].as_number(), divisor(r[b])?))?,
        Op::Negate { to, a } => r[to] = Word::number(-r[a].as_number()),
        Op::Not { to, a } => r[to] = Word::flag(!r[a].as_flag()),
        Op::Less { to, a, b } => r[to] = Word::flag(r[a].as_number() < r[b].as_number()),
        Op::AtMost { to, a, b } => r[to] = Word::flag(r[a].as_number() <= r[b].as_number()),
        Op::Equal { to, a, b } => r[to] = Word::flag(r[a].as_number() == r[b].as_number()),
        Op::EqualVectors { to, a, b } => r[to] = Word::flag(r[a].as_vector() == r[b].as_vector()),
        Op::EqualEntities { to, a, b } => r[to] = Word::flag(r[a] == r[b]),
        Op::MultiplyVectors { to, a, b } => r[to] = finite_vector(r[a].as_vector() * r[b].as_vector())?,
        Op::Shrink { to, a, b } => r[to] = finite_vector(r[a].as_vector() / divisor(r[b])? as f32)?,

        Op::Next { first, target } => {
            return Ok(if next_entity(r, world, first) { Then::Next } else { Then::Jump(target) });
        }
        Op::Pick { to, into, weights } => r[to] = pick(r, world, instance, span(into), span(weights)),
        Op::Call { to, native, first } => {
            if let Some(result) =
                natives::call(world, instance, CallSite { script, at: at as u16 }, native, r, first)?
            {
                r[to] = result;
            }
        }
        op @ (Op::Wait { a } | Op::Every { a }) => {
            let (level, handler) = (world.level, &program.handlers[index]);
            let (last, now) = (instance.due(handler), clock(world, handler));
            // Longer than any scene lasts.
            let seconds = r[a].as_number().at_least(0.0).at_most(1e12);
            let due = match op {
                Op::Every { .. } if seconds > 0.0 => {
                    level.next_firing(seconds.at_least(PERIOD.min), last, now)
                }
                _ => level.due_after(seconds, last, now),
            };
            if !is_due(due, now) {
                instance.sleep(handler, at + 1, due, &r.0);
                return Ok(Then::End(End::Stop));
            }
            instance.set_due(handler, due);
        }
        Op::Go { state } => return Ok(Then::End(End::Go(state, at as u16))),
        _ => unreachable!("the machine's loop carries out the rest"),
    }
    Ok(Then::Next)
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
fn owner(world: &World, value: ValueId, handle: Word) -> Result<Option<EntityRow>, Fault> {
    let instance = world.level.project().values[value.index()].scope == Scope::Instance;
    instance.then(|| locate(world, handle)).transpose()
}

fn variable<'w>(world: &World<'w>, handle: Word, field: u16) -> Result<&'w std::cell::Cell<Word>, Fault> {
    let owner = ScriptInstance::of(world, Some(locate(world, handle)?)).ok_or(Fault::NoVariable)?;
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
fn load(r: &Registers, world: &World, instance: ScriptInstance, span: Span, item: usize) -> Word {
    let at = usize::from(span.first) + item;
    match span.space {
        Space::Registers => r.0[at],
        Space::Memory => instance.words[at].get(),
        Space::Globals => world.memory.globals()[at].get(),
        Space::Constants => instance.program.constants[at],
        Space::Value(value) => Word::number(world.state.values[world.level.slot(value, at)]),
    }
}

fn store(
    r: &mut Registers,
    world: &mut World,
    instance: ScriptInstance,
    span: Span,
    item: usize,
    word: Word,
) {
    let at = usize::from(span.first) + item;
    match span.space {
        Space::Registers => r.0[at] = word,
        Space::Memory => instance.words[at].set(word),
        Space::Globals => world.memory.globals()[at].set(word),
        Space::Constants => unreachable!("the verifier refuses it"),
        Space::Value(value) => {
            let spec = &world.level.project().values[value.index()];
            world.state.values[world.level.slot(value, at)] = spec.fitted(word.as_number());
        }
    }
}

/// The cursor holds the next row, its pool, and the last serial before the loop, which leaves out what the loop
/// creates. Rows stay where they are while a handler runs.
fn next_entity(r: &mut Registers, world: &World, first: Register) -> bool {
    const POOL_BIT: u32 = 21;
    const SERIAL_BIT: u32 = 33;
    let (cursor, tags) = (r[first + 1].0, world.level.pack.tags_of(r[first + 2]));
    let (center, radius) = (r[first + 3].as_vector(), r[first + 4].as_number() as f32);
    let stamp = |serial: u32| u64::from(serial) << SERIAL_BIT;
    let last = if cursor == 0 { stamp(world.state.now.serial) } else { cursor >> SERIAL_BIT << SERIAL_BIT };
    let mut from = (cursor % (1 << POOL_BIT)) as usize;
    for table in world.tables.iter().skip(((cursor % (1 << SERIAL_BIT)) >> POOL_BIT) as usize) {
        let rows = std::mem::take(&mut from)..if table.may_have(tags) { table.len() } else { 0 };
        for row in rows {
            let near = radius < 0.0 || table.position[row].distance_squared(center) <= radius * radius;
            let is_old = || last.wrapping_sub(stamp(table.liveness.slots.key(row).serial)) as i64 >= 0;
            if near && !table.liveness.is_despawning(row) && is_old() && table.has(row, tags) {
                r[first] = table.entity(row).to_word();
                r[first + 1] = Word(last | (table.prefab.pool as u64) << POOL_BIT | (row as u64 + 1));
                return true;
            }
        }
    }
    false
}

fn pick(r: &mut Registers, world: &mut World, instance: ScriptInstance, into: Span, weights: Span) -> Word {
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

//! The instructions that the machine's loop hands off: those that reach into the world, and the rarer sums.

use tickloft_shared::bytecode::{Address, Item, Native, Op, Register, Space, Word};
use tickloft_shared::game::Scope;
use tickloft_shared::ids::ValueId;
use tickloft_shared::schema::units::PERIOD;

use super::fault::Fault;
use super::instance::{ScriptInstance, clock};
use super::machine::End;
use super::registers::{Registers, divisor, finite, finite_vector, locate};
use super::template::ValueWriter;
use super::{calls, collections, properties};
use crate::core::call_site::CallSite;
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{MinMax, decimal};
use crate::core::timing::is_due;
use crate::scene::{Words, World};
use crate::script::natives;
use crate::systems::values;

pub(super) enum Then {
    Next,
    Jump(u16),
    /// It counts as so many instructions, and the machine goes on at that place.
    Worked(u32, u16),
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
    let stack = &world.memory.stack;
    match program.code[at] {
        Op::Constant { to, constant } => r[to] = program.constants[constant as usize],
        Op::Me { to } => r[to] = me.map_or(Entity::NONE, |me| world.entity(me)).to_word(),
        Op::LoadGlobal { to, word } => r[to] = world.memory.globals()[usize::from(word)].get(),
        Op::StoreGlobal { word, a } => world.memory.globals()[usize::from(word)].set(r[a]),
        Op::LoadValue { to, of, value } => {
            r[to] = Word::number(values::get(world, value, owner(world, value, r[of])?))
        }
        Op::StoreValue { of, value, a } => {
            values::set(world, value, owner(world, value, r[of])?, r[a].as_number())
        }
        Op::LoadField { to, of, field } => r[to] = world.memory.all()[variable(world, r[of], field)?].get(),
        Op::StoreField { of, field, a } => world.memory.all()[variable(world, r[of], field)?].set(r[a]),

        Op::FieldAddress { to, of, field } => {
            r[to] =
                Address { space: Space::Instances, word: variable(world, r[of], field)? as u32 }.to_word();
        }
        Op::ListAddress { to, a, layout } => {
            r[to] = Word(r[a].0 | u64::from(program.types.items(layout).capacity) << Item::CAPACITY_BIT);
        }
        Op::Data { to, op, first, layout } => {
            let outcome = collections::perform(r, world, instance, (op, first, layout))?;
            if op.has_result() {
                r[to] = outcome.result;
            }
            if let Some(capacity) = outcome.overflow {
                report_overflow(world, instance, at as u16, capacity);
            }
            return Ok(Then::Worked(outcome.work, at as u16 + 1));
        }

        Op::Get { to, of, property } => r[to] = properties::get_of(world, r[of], property)?,
        Op::Set { of, property, a } => properties::set(world, locate(world, r[of])?, property, r[a])?,
        Op::GetOwn { to, property } => r[to] = properties::get(world, me.ok_or(Fault::NoEntity)?, property)?,
        Op::SetOwn { property, a } => properties::set(world, me.ok_or(Fault::NoEntity)?, property, r[a])?,

        Op::Remainder { to, a, b } => r[to] = finite(wrap(r[a].as_number(), divisor(r[b])?))?,
        Op::Bits { to, op, a, b } => {
            r[to] = Word::number(op.apply(r[a].as_number(), r[b].as_number()).ok_or(Fault::Bits)?)
        }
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
        Op::CheckRange { a, native, parameter } => {
            check_range(world, instance, at as u16, (native, parameter), r[a])
        }
        Op::Invoke { function, first, .. } => {
            calls::enter(r, stack, program, index, (at as u16, function, first))?;
            let code = &program.functions[usize::from(function)].code;
            return Ok(Then::Worked(code.len() as u32, code.start));
        }
        Op::Leave { a } => return Ok(Then::Worked(0, calls::leave(r, stack, program, index, r[a]))),
        Op::Fail { a } => {
            let mut message = Words::new("this `assert` failed: ");
            ValueWriter::of(world, instance).fill(r[a], &r.0, &mut message);
            instance.report(world, at as u16, message.as_str());
            calls::unwind(r, stack, program, index);
            return Ok(Then::End(End::Stop));
        }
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
                instance.sleep(handler, at + 1, due, &r.0, stack.words());
                return Ok(Then::End(End::Stop));
            }
            instance.set_due(handler, due);
        }
        Op::Go { state } => {
            calls::unwind(r, stack, program, index);
            return Ok(Then::End(End::Go(state, at as u16)));
        }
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

/// Where another entity's variable lies in the memory of all instances.
fn variable(world: &World, handle: Word, field: u16) -> Result<usize, Fault> {
    let at = locate(world, handle)?;
    let owner = ScriptInstance::of(world, Some(at)).ok_or(Fault::NoVariable)?;
    let variable =
        owner.program.variables.iter().find(|own| own.field == Some(field)).ok_or(Fault::NoVariable)?;
    Ok(world.memory.first_of_row(&world.tables[at.pool], at.row) + usize::from(variable.word))
}

/// As a full pool does, a full list refuses what is added and the game goes on.
#[cold]
fn report_overflow(world: &mut World, instance: ScriptInstance, at: u16, capacity: u32) {
    let subject = instance.program.subjects.iter().find(|(place, _)| *place == at);
    let subject = subject.map_or("this", |(_, subject)| subject);
    let advice = "so the rest was left out; raise its capacity, or test `.is_full()` first";
    instance.report(world, at, format_args!("overflow: {subject} is full at {capacity}, {advice}"));
}

fn check_range(
    world: &mut World,
    instance: ScriptInstance,
    at: u16,
    (native, parameter): (Native, u8),
    given: Word,
) {
    let (signature, number) = (native.signature(), given.as_number());
    let parameter = &signature.parameters[usize::from(parameter)];
    if parameter.is_changed_by_range(number) {
        let [given, used] =
            [number, natives::number_within(given, &parameter.range)].map(|it| decimal(it, 3));
        let (name, function) = (parameter.name, signature.name);
        instance.warn(
            world,
            at,
            format_args!("`{name}` of `{function}` cannot be {given}, so {used} was used"),
        );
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

//! The interpreter: runs one handler's instructions until it ends, waits or faults.

use glam::Vec2;
use tickloft_shared::bytecode::{MAX_WORK, Op, SEQUENCE_WORDS, Word};
use tickloft_shared::ids::ScriptId;
use tickloft_shared::schema::units::POSITION;

use super::fault::Fault;
use super::instance::ScriptInstance;
use super::operations::{Then, perform};
use super::registers::{Registers, divisor, finite, finite_vector};
use super::runaway::Watch;
use super::{addressing, calls};
use crate::core::entity::Entity;
use crate::scene::World;
use crate::scene::level::{LONGEST, Tag, with_tags};
use crate::scene::trace::{Instruction, Point};
use crate::script::natives::vector_within;
use crate::systems::motion::attach;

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
    pub fn start(
        &mut self,
        world: &mut World,
        instance: &ScriptInstance,
        index: usize,
        given: [Word; 2],
    ) -> End {
        self.prepare(world, instance, index);
        self.registers.0[..2].copy_from_slice(&given);
        execute(&mut self.registers, world, instance, index, instance.program.handlers[index].code.start)
    }

    pub fn resume(&mut self, world: &mut World, instance: &ScriptInstance, index: usize, at: u16) -> End {
        self.prepare(world, instance, index);
        let handler = &instance.program.handlers[index];
        if let Some(words) = instance.sequence(handler) {
            let (registers, frame) = words[SEQUENCE_WORDS.into()..].split_at(handler.kept.into());
            self.registers.0.iter_mut().zip(registers).for_each(|(register, word)| *register = word.get());
            world.memory.stack.words().iter().zip(frame).for_each(|(cell, word)| cell.set(word.get()));
        }
        execute(&mut self.registers, world, instance, index, at)
    }

    /// Clears a handler's registers and loads its constants.
    #[inline]
    fn prepare(&mut self, world: &mut World, instance: &ScriptInstance, index: usize) {
        // Most handlers have no more than this, and a fixed number are cleared without a call.
        const FEW: usize = 12;
        let (handler, which) = (&instance.program.handlers[index], Some((instance.script, index)));
        let few = usize::from(handler.registers) <= FEW && handler.constants.len() <= 256 - FEW;
        if few && self.loaded == which {
            self.registers.0[..FEW].fill(Word(0));
        } else {
            self.prepare_any(world, instance, index);
        }
    }

    #[inline(never)]
    fn prepare_any(&mut self, world: &mut World, instance: &ScriptInstance, index: usize) {
        let (handler, which) = (&instance.program.handlers[index], Some((instance.script, index)));
        self.registers.0[..handler.registers.into()].fill(Word(0));
        if std::mem::replace(&mut self.loaded, which) != which {
            self.registers.load_constants(&handler.constants);
            world.console.handler_times.enter(instance.script, index);
        }
    }

    /// Stops the profiler's clock, if that runs. The next handler is then loaded anew, which starts it again.
    #[inline]
    pub fn rest(&mut self, world: &mut World) {
        if world.console.handler_times.leave() {
            self.loaded = None;
        }
    }
}

/// The entity that an instruction works on, if it names one.
fn subject(r: &Registers, instance: &ScriptInstance, at: usize) -> Option<Entity> {
    let register = match instance.program.code[at] {
        Op::Get { of, .. }
        | Op::Set { of, .. }
        | Op::LoadField { of, .. }
        | Op::StoreField { of, .. }
        | Op::FieldAddress { of, .. } => of,
        Op::Call { native, first, .. } => {
            first + native.signature().parameters.iter().position(|it| it.name == "who")? as u8
        }
        _ => return None,
    };
    Some(Entity::from_word(r[register]))
}

#[cold]
#[inline(never)]
fn stop(
    r: &mut Registers,
    world: &mut World,
    instance: &ScriptInstance,
    index: usize,
    at: usize,
    fault: Fault,
) -> End {
    match subject(r, instance, at).filter(|_| matches!(fault, Fault::Lacks(_) | Fault::NoVariable)) {
        Some(other) if let Some(row) = world.find(other).filter(|&row| Some(row) != instance.me) => {
            let name = &world.level.prefabs[row.pool].name;
            instance.report(
                world,
                at as u16,
                fault.of(format_args!("the entity {name} {}", other.key().serial)),
            );
        }
        _ => instance.report(world, at as u16, fault),
    }
    calls::unwind(r, &world.memory.stack, instance.program, index);
    End::Stop
}

/// A debugger has a copy of the loop to itself, so that the game's own asks nothing between instructions.
#[inline(always)]
fn execute(r: &mut Registers, world: &mut World, instance: &ScriptInstance, index: usize, at: u16) -> End {
    if !world.is_traced() {
        return interpret::<false>(r, world, instance, index, at);
    }
    let end = interpret::<true>(r, world, instance, index, at);
    world.trace(Point::Return);
    end
}

#[inline(never)]
#[expect(unreachable_code, reason = "no instruction follows a `Return`")]
fn interpret<const TRACED: bool>(
    r: &mut Registers,
    world: &mut World,
    instance: &ScriptInstance,
    index: usize,
    at: u16,
) -> End {
    let (code, words) = (instance.prepared.code.as_slice(), instance.words);
    let (mut at, mut work, mut watch) = (usize::from(at), 0u32, Watch::START);
    loop {
        let Some(run) = code.get(at..at + LONGEST) else { return End::Stop };
        let first = at;
        macro_rules! ok {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(fault) => return stop(r, world, instance, index, at, fault),
                }
            };
        }
        macro_rules! spend {
            ($work:expr, $lap:expr) => {
                work += $work;
                if work > watch.due
                    && let Some(blamed) = watch.look(world, (instance, index), work, (at, $lap))
                {
                    return stop(r, world, instance, index, blamed.into(), Fault::Runaway);
                }
            };
        }
        macro_rules! jump {
            ($taken:expr, $target:expr) => {
                if $taken {
                    if usize::from($target) <= at {
                        spend!(at as u32 + 1 - u32::from($target), Some($target));
                    }
                    at = $target.into();
                    continue;
                }
            };
        }
        #[rustfmt::skip]
        macro_rules! carry_out {
            (Copy $op:ident) => { r[$op.to] = r[$op.a] };
            (Load $op:ident) => { r[$op.to] = words[usize::from($op.place)].get() };
            (Store $op:ident) => { words[usize::from($op.place)].set(r[$op.a]) };
            (Position $op:ident) => { r[$op.to] = Word::vector(world.place(ok!(instance.entity()))) };
            (SetPosition $op:ident) => { attach::glide(world, ok!(instance.entity()), vector_within(r[$op.a], &POSITION)) };
            (Add $op:ident) => { r[$op.to] = ok!(finite(r[$op.a].as_number() + r[$op.b].as_number())) };
            (Subtract $op:ident) => { r[$op.to] = ok!(finite(r[$op.a].as_number() - r[$op.b].as_number())) };
            (Multiply $op:ident) => { r[$op.to] = ok!(finite(r[$op.a].as_number() * r[$op.b].as_number())) };
            (Divide $op:ident) => { r[$op.to] = ok!(finite(r[$op.a].as_number() / ok!(divisor(r[$op.b])))) };
            (Vector $op:ident) => { r[$op.to] = ok!(finite_vector(Vec2::new(r[$op.a].as_number() as f32, r[$op.b].as_number() as f32))) };
            (X $op:ident) => { r[$op.to] = Word::number(r[$op.a].as_vector().x.into()) };
            (Y $op:ident) => { r[$op.to] = Word::number(r[$op.a].as_vector().y.into()) };
            (AddVectors $op:ident) => { r[$op.to] = ok!(finite_vector(r[$op.a].as_vector() + r[$op.b].as_vector())) };
            (SubtractVectors $op:ident) => { r[$op.to] = ok!(finite_vector(r[$op.a].as_vector() - r[$op.b].as_vector())) };
            (Scale $op:ident) => { r[$op.to] = ok!(finite_vector(r[$op.a].as_vector() * r[$op.b].as_number() as f32)) };
            (Jump $op:ident) => { jump!(true, $op.place) };
            (JumpIf $op:ident) => { jump!(r[$op.a].as_flag(), $op.place) };
            (JumpUnless $op:ident) => { jump!(!r[$op.a].as_flag(), $op.place) };
            (JumpIfLess $op:ident) => { jump!(r[$op.a].as_number() < r[$op.b].as_number(), $op.place) };
            (JumpIfAtMost $op:ident) => { jump!(r[$op.a].as_number() <= r[$op.b].as_number(), $op.place) };
            (Return $op:ident) => { return End::Stop };
            (Addressing $op:ident) => { ok!(addressing::perform(r, world, instance, at)) };
            (Other $op:ident) => {
                match ok!(perform(r, world, instance, index, at)) {
                    Then::Next => {}
                    Then::Jump(target) => jump!(true, target),
                    Then::Worked(done, next) => {
                        spend!(done.min(MAX_WORK), None);
                        at = next.into();
                        continue;
                    }
                    Then::End(end) => return end,
                }
            };
        }
        macro_rules! in_turn {
            ($($part:ident)*) => {{$(
                let _op = &run[at - first];
                if TRACED {
                    let (me, script, registers) = (world.handle(instance.me), instance.script, &r.0);
                    world.trace(Point::Instruction(Instruction { me, script, handler: index, at: at as u16, registers }));
                }
                carry_out!($part _op);
                at += 1;
            )*}};
        }
        macro_rules! dispatch {
            ($($single:ident)*; $($fused:ident = $($part:ident)*,)*) => {
                match run[0].tag {
                    $(Tag::$single => in_turn!($single),)*
                    $(Tag::$fused => in_turn!($($part)*),)*
                }
            };
        }
        with_tags!(dispatch);
    }
}

//! Calls of a script's own functions, and the list of them that a fault shows.
//!
//! All calls share one set of registers. A call puts those that its caller still needs on the stack, with the
//! function's own data above them, and takes them back when it ends.

use std::fmt;

use tickloft_shared::bytecode::{Op, Program, Register, Word};

use super::fault::Fault;
use super::instance::ScriptInstance;
use super::registers::Registers;
use crate::scene::{Call, CallStack, World};

/// How many calls a fault names.
const SHOWN: usize = 6;

/// The constants and the size of the frame of what is running: the innermost function, or else the handler.
fn running<'p>(stack: &CallStack, program: &'p Program, handler: usize) -> (&'p [Word], u32) {
    match stack.innermost() {
        Some(call) => {
            let function = &program.functions[usize::from(call.function)];
            (&function.constants, function.frame)
        }
        None => (&program.handlers[handler].constants, program.handlers[handler].frame),
    }
}

/// Carries out the `Invoke` at `at`, up to the jump.
pub(super) fn enter(
    r: &mut Registers,
    stack: &CallStack,
    program: &Program,
    handler: usize,
    (at, function, first): (u16, u16, Register),
) -> Result<(), Fault> {
    let (callee, kept) = (&program.functions[usize::from(function)], usize::from(first));
    let base = stack.base() + running(stack, program, handler).1 + u32::from(first);
    let room =
        stack.words().get(base as usize - kept..(base + callee.frame) as usize).ok_or(Fault::StackFull)?;
    if !stack.push(Call { at, function, base }) {
        return Err(Fault::TooManyCalls);
    }
    room.iter().zip(&r.0[..kept]).for_each(|(cell, &word)| cell.set(word));
    r.0.copy_within(kept..kept + usize::from(callee.parameters), 0);
    r.load_constants(&callee.constants);
    Ok(())
}

/// Gives the place at which the caller goes on.
pub(super) fn leave(
    r: &mut Registers,
    stack: &CallStack,
    program: &Program,
    handler: usize,
    result: Word,
) -> u16 {
    let call = stack.pop().expect("only a call leads into a function's instructions");
    let Op::Invoke { to, first, .. } = program.code[usize::from(call.at)] else {
        unreachable!("it made the call")
    };
    let kept = &stack.words()[(call.base - u32::from(first)) as usize..call.base as usize];
    r.0.iter_mut().zip(kept).for_each(|(register, cell)| *register = cell.get());
    r.load_constants(running(stack, program, handler).0);
    r[to] = result;
    call.at + 1
}

/// Ends every call, as a fault or a `go` does.
pub(super) fn unwind(r: &mut Registers, stack: &CallStack, program: &Program, handler: usize) {
    stack.truncate(0);
    r.load_constants(&program.handlers[handler].constants);
}

/// Each function that the instruction `at` is running in, innermost first, with the file and the line of its call.
pub(super) fn callers<'p>(
    stack: &CallStack,
    program: &'p Program,
    at: u16,
) -> impl Iterator<Item = (&'p str, (u16, u32))> {
    let inlined = |at: u16| {
        let around = program.inlined.iter().filter(move |inlined| inlined.code.contains(&at));
        around.map(|inlined| (inlined.function.as_str(), inlined.called_at))
    };
    let called = stack.calls().rev().flat_map(move |call| {
        let name = program.functions[usize::from(call.function)].name.as_str();
        [(name, program.lines[usize::from(call.at)])].into_iter().chain(inlined(call.at))
    });
    inlined(at).chain(called)
}

/// Whose script it is, and the calls that led to the instruction `at`. A call that repeats is named once.
pub(super) fn trace(
    world: &World,
    instance: ScriptInstance,
    at: u16,
    out: &mut dyn fmt::Write,
) -> fmt::Result {
    let program = instance.program;
    match instance.me {
        Some(me) => write!(
            out,
            "in the entity {} {}",
            world.level.prefabs[me.pool].name,
            world.entity(me).key().serial
        )?,
        None => write!(out, "in the scene {}", world.level.scene.name)?,
    }
    let mut calls = callers(&world.memory.stack, program, at).peekable();
    for _ in 0..SHOWN {
        let Some(call @ (function, (file, line))) = calls.next() else { break };
        write!(out, "; `{function}` was called at {}:{line}", program.files[usize::from(file)])?;
        let repeats = std::iter::from_fn(|| calls.next_if_eq(&call)).count();
        if repeats > 0 {
            write!(out, ", {} times", repeats + 1)?;
        }
    }
    match calls.count() {
        0 => Ok(()),
        more => write!(out, "; and {more} more calls"),
    }
}

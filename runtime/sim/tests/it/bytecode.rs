//! Bytecode that no compiler wrote: the verifier refuses it, or it runs with no panic, hang or allocation.

use std::sync::Arc;

use glam::Vec2;
use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;
use tickloft_shared::bytecode::*;
use tickloft_shared::game::{Script, Trigger};
use tickloft_shared::ids::{ScriptId, SignalId, Tags};
use tickloft_shared::pack::Pack;

use crate::extremes::{base, seeded, survives};

const REGISTERS: u8 = 16;

fn one_of<T: Copy>(rng: &mut TestRng, all: &[T]) -> T {
    all[rng.random_range(0..all.len())]
}

fn word(rng: &mut TestRng) -> Word {
    let numbers = [0.0, 1.0, 1.0, 2.0, 3.0, -1.0, 0.5, 1e6, 1e300, -1e300, 1e-300, f64::NAN, f64::INFINITY];
    let parts = [0.0, 8.0, -40.0, 1e6, 3e38, 1e-40, f32::NAN, f32::NEG_INFINITY];
    match rng.random_range(0..8) {
        0 => Word(rng.random()),
        1 | 2 => Word::vector(Vec2::new(one_of(rng, &parts), one_of(rng, &parts))),
        3 => Word(rng.random_range(0..8) << 32 | rng.random_range(0..40)),
        _ => Word::number(one_of(rng, &numbers)),
    }
}

/// Any instruction, with operands that are mostly small.
fn any_op(rng: &mut TestRng) -> Op {
    loop {
        let mut bytes =
            [0u8; 8].map(|_| if rng.random_bool(0.9) { rng.random_range(0..20) } else { rng.random() });
        bytes[0] = rng.random_range(0..64);
        if let Ok((op, _)) = postcard::take_from_bytes(&bytes) {
            return op;
        }
    }
}

/// A call whose arguments have any bits, but whose entities are mostly alive.
fn any_call(rng: &mut TestRng, code: &mut Vec<Op>) {
    let native = one_of(rng, Native::ALL);
    for (to, parameter) in (2..).zip(native.signature().parameters) {
        code.push(match parameter.ty {
            Type::Entity if rng.random_bool(0.9) => Op::Me { to },
            Type::Ref(_) if rng.random_bool(0.8) => Op::Copy { to, a: 255 },
            _ => Op::Constant { to, constant: rng.random_range(0..32) },
        });
    }
    code.push(Op::Call { to: 1, native, first: 2 });
}

/// An operation on data whose operands have any bits, and are often addresses.
fn any_data_op(rng: &mut TestRng, code: &mut Vec<Op>) {
    let op = loop {
        if let Ok(op) = postcard::from_bytes::<DataOp>(&[rng.random_range(0..32)]) {
            break op;
        }
    };
    code.extend((2..7).map(|to| match rng.random_range(0..3) {
        0 => Op::LocalAddress { to, word: rng.random_range(0..40) },
        _ => Op::Constant { to, constant: rng.random_range(0..32) },
    }));
    code.push(Op::Data { to: 1, op, first: 2, layout: rng.random_range(0..5) });
}

fn program(rng: &mut TestRng) -> Program {
    let layouts = [
        (Shape::Text { capacity: 4 }, 5),
        (
            Shape::Struct {
                name: "S".into(),
                fields: vec![("a".into(), Type::Vector), ("b".into(), Type::Data(0))],
            },
            6,
        ),
        (Shape::Array { item: Type::Number, len: 4 }, 4),
        (Shape::List { item: Type::Data(1), capacity: 3 }, 19),
        (Shape::Map { key: Type::Data(0), value: Type::Number, capacity: 2 }, 13),
    ];
    let holes = [
        Type::Number,
        Type::Vector,
        Type::Entity,
        Type::Enum(3),
        Type::Ease,
        Type::Color,
        Type::Data(3),
        Type::Data(4),
    ];
    Program {
        name: "any".into(),
        files: vec!["scripts/any.tick".into()],
        constants: (0..32).map(|_| word(rng)).collect(),
        memory: vec![Word(0); 128],
        variables: vec![Variable { name: "v".into(), ty: Type::Number, word: 2, field: Some(0) }],
        states: vec!["one".into(), "two".into()],
        types: Types {
            enums: Vec::new(),
            layouts: layouts.map(|(shape, size)| Layout { shape, size }).into(),
        },
        stack: 32,
        depth: 4,
        templates: vec![holes.iter().zip(0..).map(|(&ty, register)| Piece::Hole(register, ty)).collect(); 4],
        ..Program::default()
    }
}

fn with(base: &Pack, program: &Program) -> Pack {
    let scripts = Scripts {
        programs: vec![program.clone()],
        globals: Image { len: 16, fills: Vec::new() },
        ..Scripts::default()
    };
    Pack { scripts: Arc::new(scripts), ..base.clone() }
}

/// Adds a handler, of whichever of some random instructions the verifier accepts. Counts those that it refuses.
fn add_handler(rng: &mut TestRng, base: &Pack, program: &mut Program, refused: &mut u32) {
    let triggers = [Trigger::Always, Trigger::Start, Trigger::Touching { with: Tags::NONE }, Trigger::Hurt];
    let others = [On::Enter, On::Exit, On::LeaveView(0.0), On::Rule(Trigger::Signal { signal: SignalId(0) })];
    let first = program.code.len() as u16;
    program.code.push(Op::Return);
    program.handlers.push(Handler {
        on: if rng.random_bool(0.8) { On::Rule(one_of(rng, &triggers)) } else { one_of(rng, &others) },
        state: rng.random_range(0..3),
        code: first..first + 1,
        registers: REGISTERS,
        kept: 8,
        frame: 16,
        kept_frame: 4,
        constants: vec![Word::number(1.0), word(rng)],
        sequence: rng.random_bool(0.5).then(|| rng.random_range(2..100)),
        always: rng.random(),
        restarts: rng.random(),
    });
    for _ in 0..6 {
        let mut longer = program.clone();
        longer.code.pop();
        match rng.random_range(0..5) {
            2 => any_data_op(rng, &mut longer.code),
            0 => longer.code.push(any_op(rng)),
            1 => longer.code.extend([
                Op::Constant { to: 2, constant: rng.random_range(0..32) },
                Op::SetOwn { property: one_of(rng, Property::ALL), a: 2 },
            ]),
            _ => any_call(rng, &mut longer.code),
        }
        longer.code.push(Op::Return);
        longer.handlers.last_mut().unwrap().code.end = longer.code.len() as u16;
        longer.lines = vec![(0, 1); longer.code.len()];
        match with(base, &longer).validate() {
            Ok(()) => *program = longer,
            Err(_) => *refused += 1,
        }
    }
    program.lines = vec![(0, 1); program.code.len()];
}

#[test]
fn any_bytecode_is_refused_or_runs() {
    let (base, mut refused) = (base(), 0);
    for seed in 0..150 {
        let rng = &mut seeded(seed);
        let mut program = program(rng);
        (0..10).for_each(|_| add_handler(rng, &base, &mut program, &mut refused));
        let mut pack = with(&base, &program);
        for prefab in Arc::make_mut(&mut pack.prefabs) {
            prefab.components.push(Script { name: ScriptId(0) }.into());
        }
        Arc::make_mut(&mut pack.scenes[0]).settings.script = Some(ScriptId(0));
        assert_eq!(pack.validate(), Ok(()), "seed {seed}");
        assert_eq!(survives(pack, 12, &format!("seed {seed}")), Ok(()), "seed {seed}");
    }
    assert!(refused > 500, "only {refused} were refused");
}

#[test]
fn the_verifier_names_the_script_and_the_instruction() {
    let mut program = program(&mut seeded(0));
    program.code = vec![Op::Jump { target: 9 }, Op::Return];
    program.lines = vec![(0, 1); 2];
    program.handlers.push(Handler {
        on: On::Enter,
        state: 1,
        code: 0..2,
        registers: 2,
        kept: 0,
        frame: 0,
        kept_frame: 0,
        constants: Vec::new(),
        sequence: None,
        always: false,
        restarts: false,
    });
    let refusal = Pack::from_bytes(&with(&base(), &program).to_bytes()).unwrap_err().to_string();
    assert!(refusal.ends_with("script \"any\": instruction 0: it jumps out of its handler"), "{refusal}");
}

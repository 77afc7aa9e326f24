//! Seeded random programs give the same in the compiler and the machine as in a plain interpreter that shares no code
//! with them.

mod generate;
mod interpret;
mod program;

use tickloft_shared::bytecode::Op;

use crate::extremes::seeded;
use crate::play::{Play, said};

#[test]
fn random_programs_agree_with_the_reference_interpreter() {
    let (mut played, mut calls, mut waits) = (0, 0, 0);
    // A longer search: PROGRAMS=5000
    let count = std::env::var("PROGRAMS").map_or(150, |count| count.parse().unwrap());
    let rng = &mut seeded(20);
    for _ in 0..count {
        let program = generate::program(rng);
        let Some(expected) = interpret::run(&program) else { continue };
        let text = program.to_string();
        let mut play = Play::new(r#"(script: "s")"#, &[("scripts/s.tick", &text)]);
        let mut lines = said(play.run(expected.waits + 2));
        lines.retain(|line| !line.contains(": overflow: "));
        assert_eq!(lines, expected.lines, "{text}");
        assert_eq!(play.game.script_faults(), expected.overflows, "{text}");
        let code = &play.game.pack().scripts.programs[0].code;
        calls += u32::from(code.iter().any(|op| matches!(op, Op::Invoke { .. })));
        (played, waits) = (played + 1, waits + u32::from(expected.waits > 0));
    }
    assert!(played > count * 3 / 4 && calls > count / 4 && waits > count / 4, "{played} {calls} {waits}");
}

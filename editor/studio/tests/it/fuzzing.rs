//! The fuzz targets, each on its seeds and on some seeded damage to them. `scripts/fuzz` goes much further.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use crate::readers::{self, Target};

const NUMBERS: [&str; 8] = ["0", "-1", "0.5", "255", "16385", "4294967296", "1e39", "18446744073709551615"];

fn damaged(seed: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut input = seed.to_vec();
    // The first two bytes choose the reader and the game.
    let at = rng.usize(2..input.len());
    let span = at..input.len().min(at + rng.usize(1..12));
    let digit = (at..input.len()).find(|&at| input[at].is_ascii_digit());
    match (rng.u8(..8), digit) {
        (0, _) => input.truncate(at),
        (1, _) => drop(input.drain(span)),
        (2, _) => drop(input.splice(at..at, seed[span].repeat(rng.usize(1..200)))),
        (3 | 4, Some(digit)) => {
            drop(input.splice(digit..=digit, NUMBERS[rng.usize(..NUMBERS.len())].bytes()))
        }
        (5, _) => input[at] = [0, 1, 0x7f, 0x80, 0xff][rng.usize(..5)],
        _ => input[at] ^= 1 << rng.u8(..8),
    }
    input
}

#[track_caller]
fn survives(target: &Target, cases: u64) {
    let mut seeds = target.seeds();
    // The sample games take many times as long as the small one, which comes first.
    let small: Vec<_> = seeds.extract_if(.., |seed| seed[1] == 0).collect();
    for seed in &small {
        assert!(target.read(seed), "a seed was refused: {}", seed.escape_ascii());
    }
    let mut outcomes = [0; 2];
    for case in 0..cases {
        let rng = &mut Rng::with_seed(case);
        let from = if case % 16 == 0 && !seeds.is_empty() { &seeds } else { &small };
        let input = damaged(&from[rng.usize(..from.len())], rng);
        let accepted = catch_unwind(AssertUnwindSafe(|| target.read(&input)));
        outcomes
            [usize::from(accepted.unwrap_or_else(|_| panic!("case {case}: {}", input.escape_ascii())))] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > cases / 20), "refused and accepted: {outcomes:?}");
}

#[test]
fn a_damaged_pack_is_refused_or_plays() {
    survives(&readers::pack::TARGET, 300);
}

#[test]
fn damaged_bytecode_is_refused_or_runs() {
    survives(&readers::bytecode::TARGET, 300);
}

#[test]
fn a_damaged_script_is_refused_or_runs() {
    survives(&readers::script::TARGET, 150);
}

#[test]
fn damaged_messages_and_captures_are_refused_or_summed_up() {
    survives(&readers::link::TARGET, 1000);
}

#[test]
fn a_damaged_recording_is_refused_or_plays_and_can_be_written_again() {
    survives(&readers::recording::TARGET, 150);
}

#[test]
fn a_damaged_save_or_project_file_is_refused_or_plays() {
    survives(&readers::save::TARGET, 150);
}

#[test]
fn a_damaged_sheet_or_map_is_refused_or_imported() {
    survives(&readers::sheet::TARGET, 200);
}

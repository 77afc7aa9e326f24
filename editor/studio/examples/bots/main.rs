//! Bots that play the sample games and write their recordings again, as after tuning.
//!
//! Usage: `cargo run --example bots -- [GAME [RECORDING]]`, or `-- --ten-minutes FILE` for a long `survivors` run

mod breaker;
mod dungeon;
mod empty;
mod harness;
mod platformer;
mod shooter;
mod survivors;

use std::process::ExitCode;

use harness::{Bot, Outcome};

type Play = fn(&mut Bot) -> Outcome;

/// Each writes `projects/GAME/replays/RECORDING.replay`.
const BOTS: &[(&str, &str, Play)] = &[
    // The game, the recording and the bot.
    ("empty", "coins", empty::coins),
    ("breaker", "win", breaker::win),
    ("survivors", "win", survivors::win),
    ("survivors", "play", survivors::play),
    ("platformer", "win", platformer::win),
    ("platformer", "play", platformer::play),
    ("shooter", "win", shooter::win),
    ("shooter", "play", shooter::play),
    ("dungeon", "win", dungeon::win),
    ("dungeon", "play", dungeon::play),
    ("dungeon", "shop", dungeon::shop),
    ("dungeon", "lose", dungeon::lose),
];

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let chosen = BOTS.iter().filter(|(game, name, _)| wanted.iter().zip([game, name]).all(|(a, b)| a == b));
    let outcomes: Vec<_> = match wanted.as_slice() {
        [flag, file] if flag == "--ten-minutes" => {
            vec![harness::record("survivors", "ten-minutes", Some(file.as_ref()), survivors::ten_minutes)]
        }
        _ => chosen.map(|&(game, name, play)| harness::record(game, name, None, play)).collect(),
    };
    if outcomes.is_empty() {
        eprintln!("error: there is no such bot; choose from:");
        BOTS.iter().for_each(|(game, name, _)| eprintln!("  {game} {name}"));
        return ExitCode::from(2);
    }
    outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).for_each(|error| eprintln!("{error}"));
    ExitCode::from(u8::from(outcomes.iter().any(Result::is_err)))
}

//! The command line: one file for each command.

use std::process::ExitCode;

use clap::Parser;

/// A 2D game studio for action games on Android phones.
#[derive(Parser)]
#[command(name = "tickloft", version)]
struct Cli {}

/// Runs the studio with the given Rust plugins.
pub fn main(_plugins: &[()]) -> ExitCode {
    Cli::parse();
    ExitCode::SUCCESS
}

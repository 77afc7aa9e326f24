//! The `tickloft-player` binary: the desktop player.

// A game has its own window, and no console beside it.
#![cfg_attr(not(feature = "link"), windows_subsystem = "windows")]

fn main() -> std::process::ExitCode {
    tickloft_player::main(tickloft_player::plugins::PLUGINS)
}

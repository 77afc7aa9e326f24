//! The `tickloft-player` binary: the desktop player with no plugins.

fn main() -> std::process::ExitCode {
    tickloft_player::main(&[])
}

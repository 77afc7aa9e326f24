//! The `tickloft` binary: the studio with no plugins.

fn main() -> std::process::ExitCode {
    tickloft::main(&[])
}

//! A studio with one Rust plugin, and a small game that uses it:
//!
//! ```sh
//! cargo run --release --example boomerang -- editor/studio/examples/boomerang/game
//! ```

#[path = "game/plugins/mod.rs"]
mod plugins;

fn main() -> std::process::ExitCode {
    tickloft::main(plugins::PLUGINS)
}

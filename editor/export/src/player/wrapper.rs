//! A program of its own, which Cargo runs in place of rustc while it builds an Android player.
//!
//! wgpu always turns on wgpu-core's WGSL parser, to check indirect draws, which Tickloft never makes. wgpu-core builds
//! without it, but Cargo cannot turn a feature off again. So this passes every call on to `TICKLOFT_RUSTC`, less
//! that one feature.
//! Without it, an instance must not be given `VALIDATION_INDIRECT_CALL` or `AUTOMATIC_TIMESTAMP_NORMALIZATION`.

use std::process::{Command, ExitCode};

fn main() -> std::io::Result<ExitCode> {
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let find = |pair: [&str; 2]| arguments.windows(2).position(|window| window == pair);
    if let (Some(_), Some(at)) = (find(["--crate-name", "wgpu_core"]), find(["--cfg", "feature=\"wgsl\""])) {
        arguments.drain(at..at + 2);
    }
    let mut rustc = Command::new(std::env::var_os("TICKLOFT_RUSTC").ok_or(std::io::ErrorKind::NotFound)?);
    // A nightly Rust tells xxhash that 32-bit ARM has NEON, and it then reaches for intrinsics that are unstable.
    // This value has the compiler act as a stable one.
    if arguments.windows(2).any(|pair| pair == ["--crate-name", "xxhash_rust"]) {
        rustc.env("RUSTC_BOOTSTRAP", "-1");
    }
    rustc.args(arguments);
    // `exec` replaces this process, so that rustc dies when Cargo kills it.
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut rustc));
    #[cfg(not(unix))]
    Ok(if rustc.status()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

//! Finds the Rust tools that build the player, or names the one command that is missing.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Job;
use crate::error::{Result, failed};
use crate::files::path_from_env;
use crate::process::{find_program, output_of};

pub const TARGET: &str = "aarch64-linux-android";

pub struct Toolchain {
    pub cargo: PathBuf,
    pub rustc: PathBuf,
    pub linker: PathBuf,
    /// Where Cargo keeps the sources of dependencies.
    pub cargo_home: Option<PathBuf>,
}

impl Toolchain {
    /// rustup picks a toolchain by the working folder, so every tool is run in `folder`.
    pub fn find(folder: &Path, job: &Job) -> Result<Self> {
        let cargo_home = path_from_env("CARGO_HOME").or_else(|| Some(dirs::home_dir()?.join(".cargo")));
        let find = |name| {
            find_program(name, cargo_home.iter().map(|home| home.join("bin"))).ok_or_else(|| {
                failed!(
                    "The first export builds the Android player, which needs Rust, and {name} was not found. \
                     Install Rust with rustup, then run `rustup target add {TARGET}`."
                )
            })
        };
        let (cargo, rustc) = (find("cargo")?, find("rustc")?);
        let library_folder = |target: &[&str]| {
            output_of(
                Command::new(&rustc).current_dir(folder).args(["--print", "target-libdir"]).args(target),
                job,
            )
            .map(|path| PathBuf::from(path.trim()))
        };
        if !library_folder(&["--target", TARGET])?.is_dir() {
            return Err(failed!(
                "Rust's standard library for Android is not installed. Run `rustup target add {TARGET}`, then \
                 export again."
            ));
        }
        let bundled = library_folder(&[])?.with_file_name("bin");
        let linker =
            find_program("rust-lld", [bundled]).or_else(|| find_program("ld.lld", [])).ok_or_else(|| {
                failed!(
                    "This Rust came without its linker, rust-lld. Install Rust with rustup, or install lld."
                )
            })?;
        Ok(Self { cargo, rustc, linker, cargo_home })
    }
}

//! Finds the Rust tools that build a player, or names the one command that is missing.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::Platform;
use crate::Job;
use crate::error::{Result, failed};
use crate::files::path_from_env;
use crate::process::{find_program, output_of};

pub struct Toolchain {
    pub cargo: PathBuf,
    pub rustc: PathBuf,
    /// Where Cargo keeps the sources of dependencies.
    pub cargo_home: Option<PathBuf>,
    /// Where Rust keeps its own copies of LLVM's tools.
    bundled: PathBuf,
}

impl Toolchain {
    /// rustup picks a toolchain by the working folder, so every tool is run in `folder`.
    pub fn find(platform: Platform, folder: &Path, job: &Job) -> Result<Self> {
        let (target, noun) = (platform.target(), platform.noun());
        let cargo_home = path_from_env("CARGO_HOME").or_else(|| Some(dirs::home_dir()?.join(".cargo")));
        let find = |name| {
            find_program(name, cargo_home.iter().map(|home| home.join("bin"))).ok_or_else(|| {
                let then = match platform {
                    Platform::Android(_) => format!("run `rustup target add {target}`"),
                    Platform::Desktop => "export again".to_owned(),
                };
                failed!(
                    "The first export builds the {noun}, which needs Rust, and {name} was not found. \
                     Install Rust with rustup, then {then}."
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
        if !library_folder(&["--target", target])?.is_dir() {
            return Err(failed!(
                "Rust's standard library for the {noun} is not installed. Run `rustup target add {target}`, then \
                 export again."
            ));
        }
        let bundled = library_folder(&[])?.with_file_name("bin");
        Ok(Self { cargo, rustc, cargo_home, bundled })
    }

    pub fn linker(&self) -> Result<PathBuf> {
        self.llvm_tool("rust-lld", "ld.lld")
    }

    /// The `objcopy` command, with the library path set, since Rust's own copy does not find its LLVM by itself.
    pub fn objcopy(&self) -> Result<Command> {
        let mut command = Command::new(self.llvm_tool("rust-objcopy", "llvm-objcopy")?);
        if let Some(libraries) = self.bundled.ancestors().nth(3) {
            command.env("LD_LIBRARY_PATH", libraries).env("DYLD_FALLBACK_LIBRARY_PATH", libraries);
        }
        Ok(command)
    }

    fn llvm_tool(&self, own: &str, usual: &str) -> Result<PathBuf> {
        find_program(own, [self.bundled.clone()]).or_else(|| find_program(usual, [])).ok_or_else(|| {
            failed!("This Rust came without {own}. Install Rust with rustup, or install {usual}.")
        })
    }
}

//! Compiles and links the player with Cargo, reporting each crate as it is done.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use super::toolchain::{TARGET, Toolchain};
use super::{sources, stubs};
use crate::error::{Error, Result, failed};
use crate::process::{output_of, run};
use crate::{Job, Variant};

const STEP: &str = "Building the Android player, once for each version of Tickloft";

const LINK_ARGUMENTS: [&str; 7] = [
    // Google Play refuses a library that could not load on a phone with 16 KB pages.
    "-zmax-page-size=16384",
    "-zcommon-page-size=16384",
    // A symbol that Android 8 lacks fails here, and not on a player's phone.
    "--no-undefined",
    // The player's unwinder must not give way to one that is already in the process.
    "-Bsymbolic",
    "--as-needed",
    "--build-id",
    "-soname=libtickloft_player.so",
];

fn package(variant: Variant) -> Vec<&'static str> {
    let mut arguments = vec!["--locked", "--package", "tickloft-android", "--target", TARGET];
    if variant == Variant::Debug {
        arguments.extend(["--features", "link"]);
    }
    arguments
}

/// The arguments to Cargo that shape the player, none of which depends on this machine.
pub fn recipe(variant: Variant) -> Vec<String> {
    // naga only runs while a scene loads, and is the largest crate.
    let mut profile = vec!["debug=false", "strip=true", "panic='unwind'", "package.naga.opt-level='s'"];
    // Both are fully optimised, so that timings from a debug app mean something. Whole-program optimisation
    // shrinks the download and costs minutes, which only a release is worth.
    profile.extend(match variant {
        Variant::Debug => ["lto=false", "codegen-units=4"],
        Variant::Release => ["lto='fat'", "codegen-units=1"],
    });
    let cargo = ["rustc", "--lib", "--release", "--message-format=json-render-diagnostics"];
    let mut arguments: Vec<_> = cargo.into_iter().chain(package(variant)).map(String::from).collect();
    arguments.extend(profile.iter().map(|setting| format!("--config=profile.release.{setting}")));
    arguments.extend(["--".into(), "-Clinker-flavor=ld.lld".into()]);
    arguments.extend(LINK_ARGUMENTS.map(|argument| format!("-Clink-arg={argument}")));
    arguments
}

/// Builds in `workshop`, which the caller has locked, and returns the library.
pub fn build(variant: Variant, workshop: &Path, job: &Job) -> Result<Vec<u8>> {
    job.step(STEP)?;
    let tools = Toolchain::find(workshop, job)?;
    let (source, target) = (workshop.join("source"), workshop.join("target"));
    sources::unpack(&source)?;
    let stubs = stubs::build(workshop, &tools, job)?;

    // This replaces any flags that the user set for their own builds, and keeps their home out of the game.
    let flags = tools.cargo_home.as_ref().map(|home| format!("--remap-path-prefix={}=cargo", home.display()));
    let cargo = || {
        let mut cargo = Command::new(&tools.cargo);
        cargo.current_dir(&source).env("RUSTC", &tools.rustc).env("CARGO_TARGET_DIR", &target);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.as_deref().unwrap_or(""));
        cargo
    };

    let tree =
        output_of(cargo().args(["tree", "--edges=no-dev", "--prefix=none"]).args(package(variant)), job)?;
    let total = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect::<HashSet<_>>().len();
    job.count(STEP, 0, total);

    let mut command = cargo();
    command.args(recipe(variant)).arg(format!("-Clinker={}", tools.linker.display())).arg("-L").arg(stubs);
    let mut built = HashSet::new();
    let output = run(&mut command, job, None, |line| {
        if let Ok(message) = serde_json::from_str::<serde_json::Value>(line)
            && message["reason"] == "compiler-artifact"
            && message["target"]["kind"][0] != "custom-build"
            && built.insert(message["package_id"].to_string())
        {
            job.count(STEP, built.len().min(total), total);
        }
    })?;
    if !output.success {
        // The linker's command line runs to pages, and would bury the cause.
        let errors = &output.stderr[output.stderr.find("\nerror").unwrap_or(0)..];
        let errors: Vec<_> = errors.trim().lines().filter(|line| line.len() < 1000).collect();
        return Err(failed!(
            "The Android player did not build. Its sources are in {}, and Cargo said:\n{}",
            source.display(),
            errors.join("\n")
        ));
    }
    let library = target.join(TARGET).join("release/libtickloft_android.so");
    fs::read(&library).map_err(Error::file("read", &library))
}

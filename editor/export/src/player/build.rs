//! Compiles and links a player with Cargo, reporting each crate as it is done.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::toolchain::Toolchain;
use super::{Order, Platform, Player, Sources, notices, stubs};
use crate::error::{Error, Result, failed};
use crate::process::{output_of, run};
use crate::{Job, Variant};

const LINK_ARGUMENTS: [&str; 9] = [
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
    // One copy of functions that compile to the same code, and relocations in the short form of Android 6.
    "--icf=all",
    "--pack-dyn-relocs=android",
];

/// What the frame spends its time in, and so is optimised for speed on a phone. All else is optimised for size.
const HOT: [&str; 9] = [
    "tickloft-sim",
    "tickloft-shared",
    "tickloft-render",
    "tickloft-player",
    "glam",
    "legion",
    "libm",
    "lz4_flex",
    "xxhash-rust",
];
/// What drawing goes through a few times in each frame, and so is kept small but still inlined.
const WARM: [&str; 3] = ["wgpu", "wgpu-core", "wgpu-hal"];

fn package(Order { platform, variant, .. }: Order) -> Vec<String> {
    let (name, features) = match (platform, variant) {
        (Platform::Android(_), Variant::Debug) => ("tickloft-android", "link"),
        (Platform::Android(_), Variant::Release) => ("tickloft-android", ""),
        (Platform::Desktop, Variant::Debug) => ("tickloft-player", "desktop,link"),
        (Platform::Desktop, Variant::Release) => ("tickloft-player", "desktop"),
    };
    let target = platform.target();
    ["--locked", "--package", name, "--target", target, "--no-default-features", "--features", features]
        .map(String::from)
        .into()
}

/// The arguments to Cargo that shape the player, none of which depends on this machine.
pub fn recipe(order: Order) -> Vec<String> {
    let mut profile = vec!["debug=false".to_owned(), "strip='debuginfo'".to_owned()];
    let mut arguments =
        vec!["rustc".to_owned(), "--release".into(), "--message-format=json-render-diagnostics".into()];
    arguments.extend(package(order));
    if order.platform == Platform::Desktop {
        arguments.push("--bin=tickloft-player".into());
    } else {
        arguments.push("--lib".into());
        // Both have the same levels, so that timings from a debug app mean something. Whole-program optimisation
        // shrinks the download and costs minutes, which only a release is worth. Nor has a release a link to
        // report a panic on: it logs the message and aborts, which the store's crash reports pick up.
        let settings = match order.variant {
            Variant::Debug => ["lto=false", "codegen-units=4", "panic='unwind'", "opt-level='z'"],
            Variant::Release => ["lto='fat'", "codegen-units=1", "panic='abort'", "opt-level='z'"],
        };
        profile.extend(settings.map(String::from));
        profile.extend(
            HOT.iter().chain(&["tickloft-android"]).map(|name| format!("package.{name}.opt-level=3")),
        );
        profile.extend(WARM.map(|name| format!("package.{name}.opt-level='s'")));
    }
    arguments.extend(profile.iter().map(|setting| format!("--config=profile.release.{setting}")));
    arguments.push("--".into());
    if order.platform != Platform::Desktop {
        arguments.push("-Clinker-flavor=ld.lld".into());
        arguments.extend(LINK_ARGUMENTS.map(|argument| format!("-Clink-arg={argument}")));
    }
    arguments
}

/// Builds in `workshop`, which the caller has locked.
pub fn build(order: Order, sources: &Sources, workshop: &Path, job: &Job) -> Result<Player> {
    let (platform, noun) = (order.platform, order.platform.noun());
    let step = format!("Building the {noun}, once for each version of Tickloft");
    job.step(&step)?;
    let tools = Toolchain::find(platform, workshop, job)?;
    let (source, target) = (workshop.join("source"), workshop.join("target"));
    sources.unpack(&source)?;

    // This replaces any flags that the user set for their own builds, and keeps their home out of the game.
    let flags = tools.cargo_home.as_ref().map(|home| format!("--remap-path-prefix={}=cargo", home.display()));
    let cargo = || {
        let mut cargo = Command::new(&tools.cargo);
        cargo.current_dir(&source).env("RUSTC", &tools.rustc).env("CARGO_TARGET_DIR", &target);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.as_deref().unwrap_or(""));
        cargo
    };

    let tree =
        output_of(cargo().args(["tree", "--edges=no-dev", "--prefix=none"]).args(package(order)), job)?;
    let total = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect::<HashSet<_>>().len();
    job.count(&step, 0, total);

    let mut command = cargo();
    command.args(recipe(order));
    if platform != Platform::Desktop {
        let stubs = stubs::build(platform, workshop, &tools, job)?;
        command.arg(format!("-Clinker={}", tools.linker()?.display())).arg("-L").arg(stubs);
    }
    let outputs = target.join(platform.target());
    let (mut built, mut linked) = (HashSet::new(), BTreeSet::new());
    let output = run(&mut command, job, None, |line| {
        if let Ok(message) = serde_json::from_str::<serde_json::Value>(line)
            && message["reason"] == "compiler-artifact"
            && message["target"]["kind"][0] != "custom-build"
        {
            // What runs during the build, as a macro does, is compiled into another folder.
            if message["filenames"][0].as_str().is_some_and(|file| Path::new(file).starts_with(&outputs)) {
                linked.extend(message["manifest_path"].as_str().map(PathBuf::from));
            }
            built.insert(message["package_id"].to_string());
            job.count(&step, built.len().min(total), total);
        }
    })?;
    if !output.success {
        // The linker's command line runs to pages, and would bury the cause.
        let errors = &output.stderr[output.stderr.find("\nerror").unwrap_or(0)..];
        let errors: Vec<_> = errors.trim().lines().filter(|line| line.len() < 1000).collect();
        return Err(failed!(
            "The {noun} did not build. Its sources are in {}, and Cargo said:\n{}",
            source.display(),
            errors.join("\n")
        ));
    }
    let whole = outputs.join("release").join(match platform {
        Platform::Android(_) => "libtickloft_android.so".to_owned(),
        Platform::Desktop => format!("tickloft-player{}", std::env::consts::EXE_SUFFIX),
    });
    let read = |path: &Path| fs::read(path).map_err(Error::file("read", path));
    // Only ELF files are stripped here. Windows keeps symbols apart, and macOS signs a program as it links it.
    let is_elf = platform != Platform::Desktop || cfg!(target_os = "linux");
    let stripped = if is_elf { workshop.join("stripped") } else { whole.clone() };
    if is_elf {
        output_of(tools.objcopy()?.arg("--strip-all").arg(&whole).arg(&stripped), job)?;
    }
    Ok(Player {
        binary: read(&stripped)?,
        symbols: if is_elf && order.variant == Variant::Release { read(&whole)? } else { Vec::new() },
        notices: notices::gather(&linked),
    })
}

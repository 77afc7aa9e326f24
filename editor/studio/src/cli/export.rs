//! `tickloft export`: builds a game for others to play.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use serde_json::json;
use tickloft_export::{Abi, Variant};

use super::{Context, Failure, Outcome, job};
use crate::operations::export::{self, ExportFormat, Exported, Request};
use crate::wording;

/// Build a game for Android, for this desktop system, or as a pack
#[derive(clap::Args)]
pub(super) struct Args {
    /// What to build
    kind: ExportFormat,
    /// The project's folder
    project: PathBuf,
    /// The file to write, or for `desktop` the folder
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Leave out the live link and `.debug`, and sign with the release key
    #[arg(long)]
    release: bool,
    /// The release key, as PEM or PKCS#12. A password is asked for, or read from TICKLOFT_KEY_PASSWORD
    /// [default: the key that `tickloft keygen` made]
    #[arg(long, value_name = "FILE", requires = "release")]
    key: Option<PathBuf>,
    /// Also include the player for 32-bit ARM, which many cheap phones need
    #[arg(long)]
    armv7: bool,
    /// Also include the player for x86-64, as the Android emulator needs
    #[arg(long = "x86-64")]
    x86_64: bool,
    /// Leave out the player for 64-bit ARM, to make an app for those others alone
    #[arg(long)]
    no_arm64: bool,
    /// Include the project's recordings, as the scenarios of a Firebase Test Lab game loop
    #[arg(long, conflicts_with = "release")]
    game_loop: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    let Args { kind, project, output, release, key, armv7, x86_64, no_arm64, game_loop } = args;
    if matches!(kind, ExportFormat::Pack | ExportFormat::Desktop)
        && (key.is_some() || armv7 || x86_64 || no_arm64 || game_loop)
    {
        let flags = "--key, --armv7, --x86-64, --no-arm64 and --game-loop";
        return Err(Failure::Usage(format!("{flags} are for `apk` and `aab`; leave them out")));
    }
    let wanted = [(Abi::Arm64, !no_arm64), (Abi::ArmV7, armv7), (Abi::X86_64, x86_64)];
    let abis: Vec<_> = wanted.into_iter().filter_map(|(abi, wanted)| wanted.then_some(abi)).collect();
    if abis.is_empty() {
        return Err(Failure::Usage("--no-arm64 leaves no player; add --armv7 or --x86-64".into()));
    }
    let project = context.open(&project)?;
    let variant = if release { Variant::Release } else { Variant::Debug };
    let (names, scenarios) = if game_loop { export::scenarios(&project)? } else { Default::default() };
    let request = Request { kind, variant, abis, scenarios, key, output };
    let baked = context.bake_keeping(&project, request.keep())?;
    let Exported { app_id, sizes, extras, warnings } =
        request.run(&project, &baked, &mut password, &job::start())?;

    for warning in &warnings {
        context.note(format_args!("warning: {warning}"));
    }
    let row = |name: &str, bytes: usize| json!({ "name": name, "bytes": bytes });
    let mut report = json!({
        "file": request.output.to_string_lossy(),
        "bytes": sizes.whole,
        "player_bytes": sizes.player,
        "pack_bytes": sizes.pack,
        "parts": Vec::from_iter(sizes.parts.iter().map(|(name, bytes)| row(name, *bytes))),
        "heaviest": Vec::from_iter(sizes.heaviest.iter().map(|(name, bytes)| row(name, *bytes))),
        "extras": Vec::from_iter(extras.iter().map(|path| path.to_string_lossy())),
        "warnings": warnings,
    });
    let mut text = format!("Wrote {}, {}", request.output.display(), wording::bytes(sizes.whole as u64));
    if let Some(id) = app_id {
        report["app_id"] = id.as_str().into();
        text += &format!(", as {id}");
    }
    text.extend(extras.iter().map(|path| format!("\nWrote {}", path.display())));
    if game_loop {
        text += &export::scenario_lines(&names);
        report["scenarios"] = names.into();
    }
    context.result(report, format_args!("{text}\n{sizes}"));
    Ok(())
}

/// The key's password, from the environment or a prompt. An argument would be visible to other users and in logs.
fn password() -> Option<String> {
    let ask =
        || io::stdin().is_terminal().then(|| rpassword::prompt_password("The key's password: ").ok())?;
    std::env::var("TICKLOFT_KEY_PASSWORD").ok().or_else(ask)
}

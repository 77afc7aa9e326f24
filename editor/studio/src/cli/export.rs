//! `tickloft export`: builds a game for others to play.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use serde_json::json;
use tickloft_export::Variant;

use super::{Context, Failure, Outcome, job};
use crate::export::{Exported, Kind, Request};
use crate::words;

/// Build a game for Android, for this desktop system, or as a pack
#[derive(clap::Args)]
pub(super) struct Args {
    /// What to build
    kind: Kind,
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
    /// Also include the player for x86-64, as the Android emulator needs
    #[arg(long = "x86-64")]
    x86_64: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    let Args { kind, project, output, release, key, x86_64 } = args;
    if matches!(kind, Kind::Pack | Kind::Desktop) && (key.is_some() || x86_64) {
        return Err(Failure::Usage("--key and --x86-64 are for `apk` and `aab`; leave them out".into()));
    }
    let project = context.open(&project)?;
    let baked = context.bake_open(&project)?;
    let variant = if release { Variant::Release } else { Variant::Debug };
    let request = Request { kind, variant, x86_64, key, output };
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
    let mut text = format!("Wrote {}, {}", request.output.display(), words::bytes(sizes.whole as u64));
    if let Some(id) = app_id {
        report["app_id"] = id.as_str().into();
        text += &format!(", as {id}");
    }
    text.extend(extras.iter().map(|path| format!("\nWrote {}", path.display())));
    context.result(report, format_args!("{text}\n{sizes}"));
    Ok(())
}

/// Never an argument, which other users of the computer and its logs can see.
fn password() -> Option<String> {
    let ask =
        || io::stdin().is_terminal().then(|| rpassword::prompt_password("The key's password: ").ok())?;
    std::env::var("TICKLOFT_KEY_PASSWORD").ok().or_else(ask)
}

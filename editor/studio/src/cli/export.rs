//! `tickloft export`: builds a game for others to play.

use std::path::{Path, PathBuf};

use serde_json::json;
use tickloft_project::Project;

use super::{Context, Failure, Outcome, job};
use crate::phone::{self, Signing};

/// Build a game as an Android app, or as a pack
#[derive(clap::Args)]
pub(super) struct Args {
    /// What to build
    kind: Kind,
    /// The project's folder
    project: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Leave out the live link and `.debug`, and sign with the release key
    #[arg(long)]
    release: bool,
    /// The release key, as PEM [default: the one that `tickloft keygen` made]
    #[arg(long, value_name = "FILE", requires = "release")]
    key: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    /// A signed Android app
    Apk,
    /// The baked game alone, for `tickloft play`
    Pack,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    if args.kind == Kind::Pack && args.key.is_some() {
        return Err(Failure::Usage("a pack is not signed; leave out --key".into()));
    }
    let project = context.open(&args.project)?;
    if is_users_own_file(&args.output, &project) {
        let name = args.output.display();
        return Err(format!(
            "{name} is a key or a part of the project, so it was left alone; name another file"
        )
        .into());
    }
    let pack = context.bake_open(&project)?.pack;
    let (file, name) = (args.output.to_string_lossy(), args.output.display());
    match args.kind {
        Kind::Pack => {
            let pack = pack.to_bytes();
            tickloft_export::write_atomically(&args.output, &pack)?;
            let text = format_args!("Wrote {name}, {}", size(pack.len()));
            context.result(json!({ "file": file, "bytes": pack.len() }), text);
        }
        Kind::Apk => {
            let signing = if args.release { Signing::Release { key: args.key } } else { Signing::Debug };
            let apk = phone::export_apk(&project, &pack, signing, &args.output, &job::start())?;
            let [whole, player, game] = [apk.bytes, apk.player_bytes, apk.pack_bytes].map(size);
            context.result(
                json!({
                    "file": file, "app_id": apk.app_id.as_str(), "bytes": apk.bytes,
                    "player_bytes": apk.player_bytes, "pack_bytes": apk.pack_bytes,
                }),
                format_args!("Wrote {name}: {}, {whole} (player {player}, game {game})", apk.app_id),
            );
        }
    }
    Ok(())
}

/// A slip in `-o` must not cost a scene or a key. An earlier export may be replaced, wherever it is.
fn is_users_own_file(path: &Path, project: &Project) -> bool {
    let Some(path) = path.canonicalize().ok().filter(|path| path.is_file()) else { return false };
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("apk" | "pack") | None => false,
        Some("pem") => true,
        Some(_) => project.root().canonicalize().is_ok_and(|root| path.starts_with(root)),
    }
}

fn size(bytes: usize) -> String {
    match bytes as f64 / 1000.0 {
        kilobytes @ ..1000.0 => format!("{kilobytes:.1} kB"),
        kilobytes => format!("{:.1} MB", kilobytes / 1000.0),
    }
}

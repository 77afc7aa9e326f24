//! `tickloft keygen`.

use std::path::PathBuf;

use serde_json::json;
use tickloft_export::SigningKey;

use super::{Context, Outcome};

/// Make the key that signs your releases
#[derive(clap::Args)]
pub(super) struct Args {
    /// Where to write it [default: where `export apk --release` looks]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    let path = args.output.map_or_else(SigningKey::release_path, Ok)?;
    let fingerprint = SigningKey::create(&path)?.fingerprint();
    context.result(
        json!({ "file": path.to_string_lossy(), "sha256": fingerprint }),
        format_args!(
            "Made {}\nSHA-256: {fingerprint}\nBack it up and keep it out of version control: only this key can \
             update a game that it signed.",
            path.display()
        ),
    );
    Ok(())
}

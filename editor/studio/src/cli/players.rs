//! `tickloft players`: builds the players that `scripts/package` puts beside the studio.

use std::path::PathBuf;

use serde_json::json;
use tickloft_export::{Order, Platform, Variant};

use super::{Context, Outcome, job};

/// Build every player into FOLDER/players, where a studio in FOLDER finds them
#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Args {
    folder: PathBuf,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    let (job, mut files) = (job::start(), Vec::new());
    for platform in Platform::ALL {
        for variant in [Variant::Debug, Variant::Release] {
            let path = Order { platform, variant, plugins: None }.ship(&args.folder, &job)?;
            files.push(path.to_string_lossy().into_owned());
        }
    }
    context.result(json!({ "files": files }), files.join("\n"));
    Ok(())
}

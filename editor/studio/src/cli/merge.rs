//! `tickloft merge`: git's merge driver for a project's RON files.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use tickloft_project::{Merged, merge};

use super::file::OutputFile;
use super::report::printable;
use super::{Context, Failure, Outcome};
use crate::wording::count;

/// Merge two versions of a scene or another RON file by entity, field and cell. Git runs this after `setup-git`
#[derive(clap::Args)]
pub(super) struct Args {
    /// The version that both started from
    base: PathBuf,
    /// Our version, which the result replaces
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
    /// What to call the file in messages [default: OURS]
    #[arg(long, value_name = "NAME")]
    path: Option<String>,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    let read = |path: &Path| fs::read(path).map_err(|why| format!("cannot read {}: {why}", path.display()));
    let name = args.path.unwrap_or_else(|| args.ours.to_string_lossy().into_owned());
    let Merged { bytes, conflicts } =
        merge(&name, [&read(&args.base)?, &read(&args.ours)?, &read(&args.theirs)?]);
    OutputFile::replace(&args.ours)?.write(|out| Ok(out.write_all(&bytes)?))?;
    for conflict in &conflicts {
        context.note(printable(&format!("conflict in {name}: {conflict}")));
    }
    let summary = match conflicts.len() {
        0 => format!("Merged {name}."),
        found => format!("Merged {name}, but for {}.", count(found, "conflict", "conflicts")),
    };
    context.result(json!({ "file": name, "conflicts": conflicts }), summary);
    if conflicts.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

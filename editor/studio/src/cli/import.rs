//! `tickloft import`: brings images and sprite sheets into a project.

use std::path::PathBuf;

use serde_json::json;
use tickloft_project::{Existing, Imported, Project};

use super::{Context, Outcome};

/// Bring PNG images and Starling or Kenney XML sheets into a project
#[derive(clap::Args)]
pub(super) struct Args {
    /// The project's folder
    project: PathBuf,
    /// Images, sheets, or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The atlas to add them to [default: the project's only one, or else "main"]
    #[arg(long)]
    atlas: Option<String>,
    /// Write over images of the same name in the project's assets, rather than number the new ones
    #[arg(long)]
    replace: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    let mut project = Project::open(&args.project, context.catalog())?;
    let existing = if args.replace { Existing::Replace } else { Existing::Keep };
    let Imported { atlas, frames, warnings } =
        project.import_and_save(&args.files, args.atlas.as_deref(), existing)?;
    for warning in &warnings {
        context.note(format_args!("warning: {warning}"));
    }
    let what = match frames.as_slice() {
        [only] => format!("the frame {only:?}"),
        all => format!("{} frames", all.len()),
    };
    context.result(
        json!({ "scenes": [], "frames": frames.len(), "animations": 0, "warnings": warnings, "atlas": atlas }),
        format_args!("Imported {what} into atlases/{atlas}.ron."),
    );
    Ok(())
}

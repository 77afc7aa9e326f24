//! `tickloft import`: brings art, maps, sounds and fonts into a project.

use std::path::PathBuf;

use serde_json::json;
use tickloft_project::{Existing, Imported, Project};

use super::{Context, Outcome};

/// Bring images, Aseprite files, sprite sheets, maps, sounds and fonts into a project
#[derive(clap::Args)]
pub(super) struct Args {
    /// The project's folder
    project: PathBuf,
    /// Files, or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The atlas to add them to [default: the project's only one, or else "main"]
    #[arg(long)]
    atlas: Option<String>,
    /// Write over files of the same name in the project, rather than number the new ones
    #[arg(long)]
    replace: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    let mut project = Project::open(&args.project, context.catalog())?;
    let existing = if args.replace { Existing::Replace } else { Existing::Keep };
    let imported = project.import_and_save(&args.files, args.atlas.as_deref(), existing)?;
    let Imported { scenes, atlas, frames, slices, clips, untagged_clips, sounds, fonts, warnings } =
        &imported;
    for warning in warnings {
        context.note(format_args!("warning: {warning}"));
    }
    let hints = [
        (!frames.is_empty()).then(|| format!(" Frames are in atlases/{atlas}.ron.")),
        (!fonts.is_empty()).then(|| " Name fonts under `fonts` in project.ron, or in a style.".to_owned()),
    ];
    context.result(
        json!({
            "scenes": scenes,
            "frames": frames.len(),
            "animations": clips.len().saturating_sub(*untagged_clips),
            "atlas": atlas,
            "slices": slices,
            "clips": clips,
            "sounds": sounds,
            "fonts": fonts,
            "warnings": warnings,
        }),
        format_args!("Imported {}.{}", imported.summary(), hints.into_iter().flatten().collect::<String>()),
    );
    Ok(())
}

//! `tickloft import`: brings images, sprite sheets and sounds into a project.

use std::path::PathBuf;

use serde_json::json;
use tickloft_project::{Existing, Imported, Project};

use super::{Context, Outcome};

/// Bring PNG images, Starling or Kenney XML sheets, and WAV, Ogg, MP3 or FLAC sounds into a project
#[derive(clap::Args)]
pub(super) struct Args {
    /// The project's folder
    project: PathBuf,
    /// Images, sheets, sounds, fonts, or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The atlas to add them to [default: the project's only one, or else "main"]
    #[arg(long)]
    atlas: Option<String>,
    /// Write over images and sounds of the same name in the project, rather than number the new ones
    #[arg(long)]
    replace: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    let mut project = Project::open(&args.project, context.catalog())?;
    let existing = if args.replace { Existing::Replace } else { Existing::Keep };
    let Imported { atlas, frames, sounds, fonts, warnings } =
        project.import_and_save(&args.files, args.atlas.as_deref(), existing)?;
    for warning in &warnings {
        context.note(format_args!("warning: {warning}"));
    }
    let what = |noun: &str, names: &[String], place: &str| match names {
        [only] => format!("the {noun} {only:?} into {place}"),
        all => format!("{} {noun}s into {place}", all.len()),
    };
    let told = [
        ((sounds.is_empty() && fonts.is_empty()) || !frames.is_empty())
            .then(|| what("frame", &frames, &format!("atlases/{atlas}.ron"))),
        (!sounds.is_empty()).then(|| what("sound", &sounds, "sounds/")),
        (!fonts.is_empty())
            .then(|| what("font", &fonts, "the project; name fonts under `fonts` or in a style")),
    ];
    context.result(
        json!({ "scenes": [], "frames": frames.len(), "animations": 0, "sounds": sounds, "fonts": fonts, "warnings": warnings, "atlas": atlas }),
        format_args!("Imported {}.", told.into_iter().flatten().collect::<Vec<_>>().join(", and ")),
    );
    Ok(())
}

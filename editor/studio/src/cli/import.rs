//! `tickloft import`: brings art, maps, sounds and fonts into a project.

use std::path::PathBuf;

use serde_json::json;
use tickloft_import::{Existing, ImportExt, Imported, Reimported};
use tickloft_project::Project;

use super::{Context, Failure, Outcome};
use crate::wording::count;

/// Bring images, Aseprite files, sprite sheets, maps, skeletons, sounds, fonts and string tables into a project
#[derive(clap::Args)]
pub(super) struct Args {
    /// The project's folder
    project: PathBuf,
    /// Files, or folders of them. With --update, the sources to take [default there: all that changed]
    #[arg(required_unless_present = "instead")]
    files: Vec<PathBuf>,
    /// The atlas to add them to [default: the project's only one, or else "main"]
    #[arg(long, conflicts_with = "instead")]
    atlas: Option<String>,
    /// Write over files of the same name in the project, rather than number the new ones
    #[arg(long, conflicts_with = "instead")]
    replace: bool,
    /// List the imported sources that have changed since, and change nothing
    #[arg(long, group = "instead", conflicts_with = "files")]
    changed: bool,
    /// Import again the sources that have changed, over their copies in the project
    #[arg(long, group = "instead")]
    update: bool,
    /// Take back the last import or update that this command made
    #[arg(long, group = "instead", conflicts_with = "files")]
    undo: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    let mut project = Project::open(&args.project, context.catalog())?;
    if args.changed {
        return list_changed(&project, context);
    } else if args.update {
        let sources = if args.files.is_empty() { project.changed_sources() } else { args.files };
        return update(project.update_and_save(&sources)?, context);
    } else if args.undo {
        let files = project.undo_import()?;
        context.result(json!({ "undone": files }), format_args!("Undid the import of {}.", files.join(", ")));
        return Ok(());
    }
    let existing = if args.replace { Existing::Replace } else { Existing::Keep };
    let imported = project.import_and_save(&args.files, args.atlas.as_deref(), existing)?;
    let Imported {
        scenes,
        atlas,
        frames,
        slices,
        clips,
        untagged_clips,
        rigs,
        rig_clips,
        sounds,
        fonts,
        strings,
        warnings,
    } = &imported;
    for warning in warnings {
        context.note(format_args!("warning: {warning}"));
    }
    let hints = [
        (!frames.is_empty()).then(|| format!(" Frames are in atlases/{atlas}.ron.")),
        rigs.first().map(|rig| format!(" Give an entity `Skeleton(rig: {rig:?})`.")),
        (!fonts.is_empty()).then(|| " Name fonts under `fonts` in project.ron, or in a style.".to_owned()),
    ];
    context.result(
        json!({
            "scenes": scenes,
            "frames": frames.len(),
            "animations": clips.len().saturating_sub(*untagged_clips) + rig_clips,
            "rigs": rigs,
            "atlas": atlas,
            "slices": slices,
            "clips": clips,
            "sounds": sounds,
            "fonts": fonts,
            "strings": strings,
            "warnings": warnings,
        }),
        format_args!("Imported {}.{}", imported.summary(), hints.into_iter().flatten().collect::<String>()),
    );
    Ok(())
}

fn names(files: &[PathBuf]) -> Vec<String> {
    files.iter().map(|file| file.display().to_string()).collect()
}

fn list_changed(project: &Project, context: &Context) -> Outcome {
    let changed = names(&project.changed_sources());
    let text = match changed.is_empty() {
        true => "No source has changed.".to_owned(),
        false => format!("{}\n`--update` takes them, or those that you name.", changed.join("\n")),
    };
    context.result(json!({ "changed": changed }), text);
    Ok(())
}

fn update(Reimported { sources, failed, warnings, .. }: Reimported, context: &Context) -> Outcome {
    warnings.iter().for_each(|warning| context.note(format_args!("warning: {warning}")));
    let updated = names(&sources);
    let text = match updated.len() {
        0 if failed.is_empty() => "No source has changed.".to_owned(),
        0 => "Nothing was imported.".to_owned(),
        all => {
            let all = count(all, "source", "sources");
            format!("{}\nImported {all} again. `--undo` takes that back.", updated.join("\n"))
        }
    };
    context.result(json!({ "updated": updated, "failed": names(&failed), "warnings": warnings }), text);
    if failed.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

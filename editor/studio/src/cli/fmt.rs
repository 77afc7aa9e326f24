//! `tickloft fmt`: lays scripts and RON files out in the one style.

use std::path::{Path, PathBuf};

use serde_json::json;
use tickloft_project::Project;
use tickloft_project::files::disk;
use tickloft_project::services::format;

use super::file::OutputFile;
use super::report::printable;
use super::{Context, Failure, Outcome};
use crate::wording::count;

/// Tidy the indentation, spaces and blank lines of scripts and RON files
#[derive(clap::Args)]
pub(super) struct Args {
    /// Projects' folders, or single .tick and .ron files
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Change nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    let mut files = Vec::new();
    for path in args.paths {
        if path.is_file() {
            files.push(path);
            continue;
        }
        let project = Project::open_to_read(&path, context.catalog())?;
        let own =
            project.doc.files().into_keys().filter(|file| file.ends_with(".tick") || file.ends_with(".ron"));
        files.extend(own.map(|file| path.join(file)));
    }
    let (mut changed, mut failed) = (Vec::new(), Vec::new());
    for file in &files {
        let name = file.strip_prefix(".").unwrap_or(file).to_string_lossy().into_owned();
        match formatted(file, &name) {
            Ok(None) => {}
            Ok(Some(text)) => {
                if !args.check {
                    OutputFile::replace(file)?.write(|out| Ok(out.write_all(text.as_bytes())?))?;
                }
                context.note(printable(&name));
                changed.push(name);
            }
            Err(why) => {
                context.note(format_args!("{why}\n"));
                failed.push(name);
            }
        }
    }
    let (verb, of) =
        (if args.check { "would change" } else { "changed" }, count(files.len(), "file", "files"));
    let left =
        if failed.is_empty() { String::new() } else { format!(", and {} could not be read", failed.len()) };
    let summary = format!("{} of {of} {verb}{left}.", changed.len());
    context.result(json!({ "changed": changed, "failed": failed }), summary);
    if !failed.is_empty() || (args.check && !changed.is_empty()) { Err(Failure::Reported) } else { Ok(()) }
}

/// A file's new text, if it differs.
fn formatted(file: &Path, name: &str) -> Result<Option<String>, String> {
    let bytes =
        disk::read_text_bytes(file).map_err(|why| printable(&format!("error: cannot read {name}: {why}")))?;
    let text = disk::decode(name, bytes).map_err(|problem| problem.to_string())?;
    let other = || printable(&format!("error: {name} is neither a .tick nor a .ron file"));
    let new = format(name, &text).ok_or_else(other)?.map_err(|problem| problem.to_string())?;
    Ok((new != text).then_some(new))
}

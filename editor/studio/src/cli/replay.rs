//! `tickloft replay`: plays a recording with no window, and can write it out as text.

use std::path::{Path, PathBuf, absolute};
use std::sync::Arc;

use tickloft_player::{Recording, Verdict};
use tickloft_project::check_unreserved;
use tickloft_shared::replay::Replay;

use super::file::OutputFile;
use super::{Context, Failure, Outcome};

/// Play a recording with no window, and check its state hashes and expectations
#[derive(clap::Args)]
pub(super) struct Args {
    /// The project's folder
    project: PathBuf,
    /// The recording: a file, or a name in the project's replays/
    file: PathBuf,
    /// Also expect this, such as "scene win" or "score >= 100 at 600"; it can be given again
    #[arg(long, value_name = "CONDITION")]
    expect: Vec<String>,
    /// Write its text form, with those expectations, to this file, which may be the recording itself
    #[arg(long, value_name = "FILE")]
    text: Option<PathBuf>,
}

/// Opens a path, or else a name in the project's `replays/`.
pub(super) fn open(project: &Path, file: &Path) -> Result<Recording, Failure> {
    let kept = project.join("replays").join(file);
    let places = [file.to_owned(), project.join(file), kept.with_added_extension("replay"), kept];
    let found = places.into_iter().find(|path| path.exists() && !path.is_dir());
    Ok(Recording::open(found.as_deref().unwrap_or(file))?)
}

/// Refuses to make a recording that would replace a source, or keep its project from being checked out on Windows.
pub(super) fn check_new_name(project: &Path, recording: &Path) -> Outcome {
    super::file::spare_sources(recording)?;
    let (project, path) = (absolute(project)?, absolute(recording)?);
    let within = path.strip_prefix(&project).ok().or(path.file_name().map(Path::new));
    let name = within.filter(|_| !path.exists()).unwrap_or(Path::new("")).to_string_lossy();
    Ok(check_unreserved(&name).map_err(|why| format!("cannot write {}: {why}", recording.display()))?)
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    args.text.iter().try_for_each(|path| check_new_name(&args.project, path))?;
    let mut recording = open(&args.project, &args.file)?;
    if args.text.is_some() || !args.expect.is_empty() {
        let expect = |condition: &String| format!("expect {}", condition.trim_start_matches("expect "));
        let text = Replay::text_with(&recording.bytes, &args.expect.iter().map(expect).collect::<Vec<_>>())?;
        recording = Recording::from_bytes(recording.path, text.into_bytes())?;
    }
    let pack = Arc::new(context.bake(&args.project)?.pack);
    let verdict = Verdict::of(&recording, &pack, &context.plugins)?;
    verdict.diagnostics(&recording).iter().for_each(|line| context.note(line));
    if let Some(path) = &args.text {
        if verdict.unmet.is_empty() || args.expect.is_empty() {
            OutputFile::create(path)?.write(|out| Ok(out.write_all(&recording.bytes)?))?;
            context.note(format_args!("Wrote {}", path.display()));
        } else {
            context.note(format_args!("{} was not written, since an expectation is unmet", path.display()));
        }
    }
    let hashes = match (verdict.hashes, verdict.mismatch) {
        _ if recording.uncompared().is_some() => "its hashes are of another release".to_owned(),
        (0, _) => "it has no hashes to compare; `tickloft test --bless` adds them".to_owned(),
        (hashes, None) => format!("all {hashes} of its hashes match"),
        (_, Some(_)) => "its hashes do not match".to_owned(),
    };
    let text =
        format_args!("{} ticks, ending on the state {:016x}; {hashes}.", verdict.ticks, verdict.state_hash);
    context.result(verdict.json(), text);
    if verdict.is_faithful() { Ok(()) } else { Err(Failure::Reported) }
}

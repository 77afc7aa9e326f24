//! Finds and runs other programs in a way that a job can interrupt.

use std::env;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::Job;
use crate::error::{Error, Result, failed};

/// How often a waiting job looks for a cancellation.
const POLL: Duration = Duration::from_millis(50);

/// Looks on `PATH`, then in `usual_folders`: an editor started from a desktop icon has a bare `PATH`.
pub(crate) fn find_program(name: &str, usual_folders: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute()).chain(usual_folders);
    folders.map(|folder| folder.join(&file)).find(|program| program.is_file())
}

#[derive(Default)]
pub(crate) struct Output {
    pub success: bool,
    pub timed_out: bool,
    pub stdout: String,
    pub stderr: String,
}

enum Line {
    Stdout(String),
    Stderr(String),
}

/// Stops the program on every early way out.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Both fail only if the program has already ended.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Runs `command` to its end, passing each line of its standard output to `on_line` as it comes.
pub(crate) fn run(
    command: &mut Command,
    job: &Job,
    limit: Option<Duration>,
    mut on_line: impl FnMut(&str),
) -> Result<Output> {
    job.check()?;
    let program = PathBuf::from(command.get_program());
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = Running(child.map_err(Error::file("run", &program))?);
    let (sender, lines) = mpsc::channel();
    forward_lines(child.0.stdout.take(), Line::Stdout, sender.clone());
    forward_lines(child.0.stderr.take(), Line::Stderr, sender);

    let start = Instant::now();
    let mut output = Output::default();
    let mut ended_at = None;
    loop {
        job.check()?;
        match lines.recv_timeout(POLL) {
            Ok(Line::Stdout(line)) => {
                on_line(&line);
                output.stdout.extend([&line, "\n"]);
            }
            Ok(Line::Stderr(line)) => output.stderr.extend([&line, "\n"]),
            Err(RecvTimeoutError::Disconnected) => break,
            // A server that the program left behind, as adb does, may hold the pipes open for ever.
            Err(RecvTimeoutError::Timeout) => {
                if ended_at.is_none() && child.0.try_wait().is_ok_and(|ended| ended.is_some()) {
                    ended_at = Some(Instant::now());
                }
                if ended_at.is_some_and(|ended| ended.elapsed() > Duration::from_secs(2)) {
                    break;
                }
            }
        }
        if limit.is_some_and(|limit| start.elapsed() > limit) {
            return Ok(Output { timed_out: true, ..output });
        }
    }
    output.success = child.0.wait().map_err(Error::file("wait for", &program))?.success();
    // Ctrl-C ends the program too, which should not be reported as its failure.
    job.check().map(|()| output)
}

/// The standard output of a program that is expected to succeed.
pub(crate) fn output_of(command: &mut Command, job: &Job) -> Result<String> {
    let output = run(command, job, None, |_| ())?;
    if output.success {
        return Ok(output.stdout);
    }
    Err(failed!("{} failed:\n{}", Path::new(command.get_program()).display(), output.stderr.trim_end()))
}

fn forward_lines(pipe: Option<impl Read + Send + 'static>, kind: fn(String) -> Line, sender: Sender<Line>) {
    let Some(pipe) = pipe else { return };
    thread::spawn(move || {
        for line in BufReader::new(pipe).split(b'\n').map_while(std::io::Result::ok) {
            if sender.send(kind(String::from_utf8_lossy(&line).trim_end().to_owned())).is_err() {
                break;
            }
        }
    });
}

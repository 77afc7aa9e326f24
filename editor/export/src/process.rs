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

/// A guard that kills the program when it is dropped, as on an early return.
struct Running {
    child: Child,
    /// It leads a process group, which is stopped with it.
    with_children: bool,
}

impl Drop for Running {
    fn drop(&mut self) {
        // Kill the group only while the child is unreaped, so its id cannot have been reused. On Windows, Cargo kills
        // its own children.
        if self.with_children && matches!(self.child.try_wait(), Ok(None)) {
            #[cfg(unix)]
            {
                use rustix::process::{Pid, Signal, kill_process_group};
                let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            }
        }
        // Both fail only if the program has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Runs `command` to its end, passing each line of its standard output to `on_line` as it comes.
pub(crate) fn run(
    command: &mut Command,
    job: &Job,
    limit: Option<Duration>,
    on_line: impl FnMut(&str),
) -> Result<Output> {
    supervise(command, job, limit, false, on_line)
}

/// As [`run`], for a program whose own children must stop with it, as Cargo's compilers must and adb's server must not.
pub(crate) fn run_with_children(
    command: &mut Command,
    job: &Job,
    on_line: impl FnMut(&str),
) -> Result<Output> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    supervise(command, job, None, true, on_line)
}

fn supervise(
    command: &mut Command,
    job: &Job,
    limit: Option<Duration>,
    with_children: bool,
    mut on_line: impl FnMut(&str),
) -> Result<Output> {
    job.check()?;
    let program = PathBuf::from(command.get_program());
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut running = Running { child: child.map_err(Error::file("run", &program))?, with_children };
    let child = &mut running.child;
    let (sender, lines) = mpsc::channel();
    forward_lines(child.stdout.take(), Line::Stdout, sender.clone());
    forward_lines(child.stderr.take(), Line::Stderr, sender);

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
                if ended_at.is_none() && child.try_wait().is_ok_and(|ended| ended.is_some()) {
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
    output.success = child.wait().map_err(Error::file("wait for", &program))?.success();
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

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn cancelling_a_build_also_stops_the_compilers_that_it_started() {
        let (job, mut compiler) = (Job::quiet(), String::new());
        let mut cargo = Command::new("sh");
        let outcome = run_with_children(cargo.args(["-c", "sleep 60 & echo $!; wait"]), &job, |id| {
            compiler = format!("/proc/{id}/stat");
            job.cancel();
        });
        assert_eq!(outcome.err(), Some(Error::Cancelled));
        let start = Instant::now();
        while std::fs::read_to_string(&compiler).is_ok_and(|stat| !stat.contains(") Z ")) {
            assert!(start.elapsed() < Duration::from_secs(30), "it is still running");
            thread::sleep(POLL);
        }
    }
}

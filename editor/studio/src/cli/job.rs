//! An Android job on the command line: progress on standard error, and Ctrl-C to cancel.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use tickloft_export::{Job, Progress};

/// Call it once in a process, which has only one handler for Ctrl-C.
pub(super) fn start() -> Job {
    let last = Mutex::new(None);
    let job = Job::new(move |progress| {
        let mut last = last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(line) = line(last.as_ref(), &progress, io::stderr().is_terminal()) {
            let _ = writeln!(io::stderr(), "{line}");
        }
        *last = Some(progress);
    });

    // The first Ctrl-C lets the job remove its temporary files and forwarded port. A second exits at once.
    let (handle, pressed) = (job.clone(), AtomicBool::new(false));
    // Without the handler, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(move || {
        if pressed.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
        handle.cancel();
    });
    job
}

/// The progress line to print, if any: a new step's name, or its bar, redrawn in a terminal and per tenth in a log.
fn line(last: Option<&Progress>, now: &Progress, terminal: bool) -> Option<String> {
    const UP_AND_ERASE: &str = "\x1b[A\x1b[2K";
    let Some(last) = last.filter(|last| last.step == now.step) else { return Some(now.step.clone()) };
    let (done, total) = now.count?;
    let tenths = |done: usize| done * 10 / total.max(1);
    let bar = format!("  [{:20}] {done}/{total}", "#".repeat(done * 20 / total.max(1)));
    match last.count {
        Some(_) if terminal => Some(format!("{UP_AND_ERASE}{bar}")),
        Some((before, _)) if tenths(before) == tenths(done) => None,
        _ => Some(bar),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_gets_each_step_once_and_a_count_in_tenths_with_no_escapes() {
        let at = |count| Progress { step: "Building".into(), count };
        let reports: Vec<_> =
            [None, None].into_iter().chain((0..=100).map(|done| Some((done, 100)))).map(at).collect();
        let lasts = [None].into_iter().chain(reports.iter().map(Some));
        let lines: Vec<_> = lasts.zip(&reports).filter_map(|(last, now)| line(last, now, false)).collect();
        assert_eq!(lines.len(), 12);
        assert_eq!([&lines[0], &lines[6]], ["Building", "  [##########          ] 50/100"]);
    }
}

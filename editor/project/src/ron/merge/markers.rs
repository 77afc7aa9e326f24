//! Writes git's conflict markers round the lines in which two texts differ.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// The diff's deadline. After it, the remaining conflicts are marked more coarsely.
const PATIENCE: Duration = Duration::from_secs(5);

/// Joins two texts with conflict markers, so that taking one side of every conflict gives that side's text.
pub fn mark(ours: &[u8], theirs: &[u8]) -> Vec<u8> {
    let newline: &[u8] = if ours.windows(2).any(|pair| pair == b"\r\n") { b"\r\n" } else { b"\n" };
    let [ours, theirs] =
        [ours, theirs].map(|text| Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n')));
    // Texts of one length are paired line by line: a diff could mismatch a tile map's equal rows and so shift them.
    let runs: Vec<_> = if ours.len() == theirs.len() {
        (0..ours.len()).map(|at| (ours[at] == theirs[at], at..at + 1, at..at + 1)).collect()
    } else {
        let diff =
            capture_diff_slices_deadline(Algorithm::Myers, &ours, &theirs, Some(Instant::now() + PATIENCE));
        diff.iter().map(|op| (op.tag() == DiffTag::Equal, op.old_range(), op.new_range())).collect()
    };
    let mut text = Vec::new();
    for run in runs.chunk_by(|a, b| a.0 == b.0) {
        let our_lines = run.iter().flat_map(|(_, lines, _)| &ours[lines.clone()]).copied().flatten();
        if run[0].0 {
            text.extend(our_lines);
            continue;
        }
        let their_lines = run.iter().flat_map(|(.., lines)| &theirs[lines.clone()]).copied().flatten();
        let marker = |text: &mut Vec<u8>, marker: &str| {
            let unended = text.last().is_some_and(|&byte| byte != b'\n');
            text.extend([if unended { newline } else { b"" }, marker.as_bytes(), newline].concat());
        };
        marker(&mut text, "<<<<<<< ours");
        text.extend(our_lines);
        marker(&mut text, "=======");
        text.extend(their_lines);
        marker(&mut text, ">>>>>>> theirs");
    }
    text
}

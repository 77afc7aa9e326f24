//! Merges two edited versions of a RON file with their common ancestor: by entity, by field and by cell.
//!
//! It works on the text, so comments and spacing stay, and it needs to know no component. The merge is made twice,
//! with each side winning the conflicts in turn, and the lines in which the two results differ get git's markers.

mod align;
mod cells;
mod elements;
mod hierarchy;
mod markers;
mod values;
mod version;

use std::collections::BTreeSet;

use values::Merger;
use version::Version;

use crate::files::disk::MAX_TEXT_BYTES;

/// Indices into the arrays that hold one thing for each version.
const BASE: usize = 0;
const OURS: usize = 1;
const THEIRS: usize = 2;

/// A limit on rounds of merging, each of which may take one more generation of parents into a conflict.
const MOST_ROUNDS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Merged {
    /// With git's markers round each conflict.
    pub bytes: Vec<u8>,
    /// Where the sides disagree. Empty if the merge is clean.
    pub conflicts: Vec<String>,
}

/// The version that has both sides' changes. None if they changed it in different ways.
fn three_way<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if ours == base { Some(theirs) } else { (theirs == base || theirs == ours).then_some(ours) }
}

/// `versions` are the common ancestor, ours and theirs. Whatever cannot be read as RON is a conflict wherever
/// ours and theirs differ. The limits are those of any project file.
pub fn merge(path: &str, versions: [&[u8]; 3]) -> Merged {
    if let Some(bytes) = three_way(versions) {
        return Merged { bytes: bytes.to_vec(), conflicts: Vec::new() };
    }
    by_meaning(path, versions).unwrap_or_else(|why| Merged {
        bytes: markers::mark(versions[OURS], versions[THEIRS]),
        conflicts: vec![why],
    })
}

fn by_meaning(path: &str, versions: [&[u8]; 3]) -> Result<Merged, String> {
    let read = |side: usize, name: &str| match versions[side] {
        [] if side == BASE => Err("both branches added the file".to_owned()),
        bytes if bytes.len() as u64 > MAX_TEXT_BYTES => Err(format!("{name} is too large")),
        bytes => Version::read(path, bytes).map_err(|problem| {
            format!("{name} cannot be read, at line {}: {}", problem.line.max(1), problem.message)
        }),
    };
    let sides =
        [read(BASE, "the common ancestor")?, read(OURS, "our version")?, read(THEIRS, "their version")?];
    let known = [hierarchy::faults(&sides[OURS]), hierarchy::faults(&sides[THEIRS])];
    let mut contested = BTreeSet::new();
    for _ in 0..MOST_ROUNDS {
        let mut conflicts = Vec::new();
        let mut resolve = |winner| {
            let (text, found) = Merger::run(&sides, winner, &contested);
            conflicts = found;
            Version::read(path, text.as_bytes())
                .map_err(|_| "the two versions do not fit together".to_owned())
        };
        let results = [resolve(OURS)?, resolve(THEIRS)?];
        let is_new = |fault: &hierarchy::Fault| known.iter().all(|known| !known.contains(fault));
        let faults = results.iter().flat_map(hierarchy::faults).filter(is_new);
        let mut broken: Vec<_> = faults.flat_map(|(_, ids)| ids).collect();
        if conflicts.is_empty() {
            broken.extend(hierarchy::brought_back(&sides, &results[0]));
        }
        if broken.is_empty() {
            let newline = if sides[OURS].had_crlf { "\r\n" } else { "\n" };
            let [ours, theirs] = results.map(|result| result.text.replace('\n', newline).into_bytes());
            conflicts.retain(|_| ours != theirs);
            return Ok(Merged { bytes: markers::mark(&ours, &theirs), conflicts });
        }
        contested.extend(broken);
    }
    Err("the branches changed which entity is whose parent, in ways that do not fit together".into())
}

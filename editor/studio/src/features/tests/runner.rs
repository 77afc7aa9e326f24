//! Plays the project's recordings on a thread, as `tickloft test` does.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use tickloft_player::{Recording, Verdict};
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::{MadeWith, Replay, ReplayError};
use tickloft_sim::Plugin;

use crate::context::Context;
use crate::context::tasks::threads;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Blessing does not mend it.
    Failed,
    /// Only its hashes or its counts differ.
    Changed,
    Passed,
}

/// How one recording played.
pub struct Tested {
    pub status: Status,
    pub ticks: u64,
    pub problems: Vec<ReplayError>,
    /// Remarks that fail nothing.
    pub notes: Vec<&'static str>,
    /// The file as blessing would leave it, if it can be blessed and has something to gain by that.
    pub blessed: Option<Arc<[u8]>>,
    /// What was played: the file, and the pack's hash.
    pub file: Vec<u8>,
    pack: u64,
}

pub enum News {
    Tested(String, Arc<Tested>),
    /// The project could not be baked.
    Stopped(String),
}

/// Plays the recordings at `paths`. Those in `known` are not played again if neither they nor the game have changed.
/// Dropping the receiver stops it after the one that it is at.
pub fn start(cx: &Context, paths: Vec<String>, known: BTreeMap<String, Arc<Tested>>) -> Receiver<News> {
    let (project, plugins, egui) = (cx.history.project().clone(), cx.host.plugins.clone(), cx.egui.clone());
    let (bake, (sender, receiver)) = (cx.baking.for_player(&project), mpsc::channel());
    threads::spawn("tests", move || {
        match bake() {
            Ok(baked) => {
                let (pack, hash) =
                    (Arc::new(baked.pack.clone()), MadeWith::of_sections(&baked.sections).pack);
                for path in paths {
                    // Read it through the document, since a rename or a blessing in it may not be saved yet.
                    let tested = match (project.read_data(&path), known.get(&path)) {
                        (Ok(file), Some(known)) if known.pack == hash && *known.file == *file => {
                            known.clone()
                        }
                        (Ok(file), _) => {
                            Arc::new(Tested { pack: hash, ..test(file.to_vec(), &pack, &plugins) })
                        }
                        (Err(why), _) => {
                            Arc::new(Tested::failed(Vec::new(), ReplayError::new(why.to_string())))
                        }
                    };
                    if sender.send(News::Tested(path, tested)).is_err() {
                        return;
                    }
                    egui.request_repaint();
                }
            }
            Err(why) => drop(sender.send(News::Stopped(why.to_string()))),
        }
        drop(sender);
        egui.request_repaint();
    });
    receiver
}

impl Tested {
    fn failed(file: Vec<u8>, why: ReplayError) -> Self {
        Self {
            status: Status::Failed,
            ticks: 0,
            problems: vec![why],
            notes: Vec::new(),
            blessed: None,
            file,
            pack: 0,
        }
    }
}

fn test(file: Vec<u8>, pack: &Arc<Pack>, plugins: &[Plugin]) -> Tested {
    let recording = match Replay::from_bytes(&file) {
        Ok(replay) => Recording { path: String::new(), bytes: file, replay: Arc::new(replay) },
        Err(why) => return Tested::failed(file, why),
    };
    let verdict = match Verdict::of(&recording, pack, plugins) {
        Ok(verdict) => verdict,
        Err(why) => return Tested::failed(recording.bytes, ReplayError::new(why.to_string())),
    };
    let faults = [verdict.unmet.as_slice(), &verdict.faults].concat();
    let mut changes: Vec<_> =
        verdict.mismatch_error().into_iter().chain(verdict.risen.iter().cloned()).collect();
    // Their advice is for the command line.
    changes.iter_mut().for_each(|change| change.help = None);
    let status = match (faults.is_empty(), changes.is_empty()) {
        (false, _) => Status::Failed,
        (_, false) => Status::Changed,
        _ => Status::Passed,
    };
    let notes = [
        (verdict.hashes == 0, "held to its expectations alone"),
        (verdict.tweaks > 0, "changed by hand"),
        (recording.replay.cut_short, "cut short"),
    ];
    let gains = status == Status::Changed || status == Status::Passed && verdict.hashes == 0;
    Tested {
        status,
        ticks: verdict.ticks,
        problems: [faults, changes].concat(),
        notes: notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note).collect(),
        blessed: gains
            .then(|| Replay::bless(&recording.bytes, &verdict.outcome).ok())
            .flatten()
            .map(Arc::from),
        file: recording.bytes,
        pack: 0,
    }
}

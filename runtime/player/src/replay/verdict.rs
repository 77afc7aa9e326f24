//! Plays a recording with no window and judges it. `replay`, `test` and the phone's `tickloft_verify` share this.

use std::sync::{Arc, Mutex, PoisonError};

use tickloft_shared::link::{LogLevel, LogLine};
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::{Count, MadeWith, Outcome, Replay, ReplayError};
use tickloft_sim::{Playback, Plugin};

use crate::frame::faults::FaultMonitor;
use crate::{Advance, Player, PlayerError, PoolReport, Recording, Shown};

/// How one recording played.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub ticks: u64,
    pub state_hash: u64,
    /// How many of the recording's hashes can be compared.
    pub hashes: usize,
    /// How often the recording changes the game by hand, with `set`.
    pub tweaks: usize,
    /// The run agreed after the first of these ticks, or began there, and differed after the second.
    pub mismatch: Option<(u64, u64)>,
    /// Expectations that failed, and names in the text form that the game lacks.
    pub unmet: Vec<ReplayError>,
    /// Allocations, overflows and script errors.
    pub faults: Vec<ReplayError>,
    /// Counts that are above their baselines.
    pub risen: Vec<ReplayError>,
    /// Remarks that fail nothing, such as that the project has changed.
    pub notes: Vec<String>,
    /// What scripts logged. A burst of lines can lose some.
    pub log: Vec<LogLine<'static>>,
    pub pools: Vec<PoolReport>,
    /// The hashes and baselines that `test --bless` writes.
    pub outcome: Outcome,
}

impl Verdict {
    pub fn of(recording: &Recording, pack: &Arc<Pack>, plugins: &[Plugin]) -> Result<Self, PlayerError> {
        let (replay, now) = (&recording.replay, MadeWith::now(pack));
        let mut player = Player::replaying(pack.clone(), plugins, replay.clone())?;
        player.keep_hashes();
        let log = Arc::new(Mutex::new(Vec::<LogLine>::new()));
        let sink = log.clone();
        player.set_console(move |line| {
            sink.lock().unwrap_or_else(PoisonError::into_inner).push(line.clone().into_owned())
        });
        let mut watch = FaultMonitor::default();
        while player.frame(Advance::Step, None)? != Shown::End {
            watch.frame(&player);
        }
        let (ticks, pools) = (player.game().tick(), player.timings().pools());
        let (playback, state_hash) = player.end_replay().expect("it was made with a recording");
        drop(player);
        let mut log = std::mem::take(&mut *log.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(place) = watch.script_fault.take() {
            let mut faults: Vec<_> =
                log.iter().filter(|line| line.level == LogLevel::Error).map(LogLine::to_string).collect();
            faults.dedup();
            let error = ReplayError::new(format!("a script first failed {place}\n{}", faults.join("\n")));
            watch.faults.push(error.at_tick(watch.script_fault_tick));
        }
        log.retain(|line| line.level == LogLevel::Info);

        // A name that the project lacks is an error in a text recording, which can be edited, and a note in a binary
        // one.
        let (misfits, stale): (Vec<_>, Vec<_>) =
            recording.misfits(pack).into_iter().partition(|error| error.line > 0);
        let mut notes = changes(replay, now);
        notes.extend(
            stale
                .iter()
                .map(|error| format!("{}, so that part of the recording is passed over", error.message)),
        );
        // Another version drew the same game with other sprites and draw calls, as it did text.
        let is_held = |count| count == Count::Entities || replay.outcome.other_simulation().is_none();
        let held = replay.outcome.baselines.iter().filter(|&&(count, _)| is_held(count));
        let risen = held.filter_map(|&(count, baseline)| {
            let (most, tick) = watch.most[count as usize];
            let message = || {
                format!("{} reached {most} at tick {tick}, above the baseline of {baseline}", count.name())
            };
            (most > baseline).then(|| {
                ReplayError::new(message())
                    .at_tick(tick)
                    .help("if that is meant, run `tickloft test --bless`")
            })
        });
        Ok(Self {
            ticks,
            state_hash,
            hashes: replay.outcome.comparable_hashes().len(),
            tweaks: replay.tweaks().count(),
            mismatch: mismatch(replay, &playback, ticks),
            unmet: if misfits.is_empty() { playback.unmet().to_vec() } else { misfits },
            risen: risen.collect(),
            notes,
            log,
            pools,
            outcome: Outcome {
                made_with: Some(now),
                hashes: playback.hashes().to_vec(),
                baselines: Count::ALL.map(|count| (count, watch.most[count as usize].0)).into(),
            },
            faults: watch.faults,
        })
    }

    /// The mismatch, in words.
    pub fn mismatch_error(&self) -> Option<ReplayError> {
        let (agreed, differed) = self.mismatch?;
        let message = if differed > self.ticks {
            format!("the run ended at tick {}, and the recording goes on to tick {differed}", self.ticks)
        } else {
            format!(
                "the run first differs from the recording in ticks {} to {differed}",
                (agreed + 1).min(differed)
            )
        };
        Some(
            ReplayError::new(message)
                .at_tick(differed.min(self.ticks))
                .help("if the new outcome is right, run `tickloft test --bless`"),
        )
    }

    /// What `replay` says on standard error.
    pub fn diagnostics(&self, recording: &Recording) -> Vec<String> {
        let notes = self.notes.iter().map(|note| format!("note: {}", note.replace(char::is_control, " ")));
        let warnings = recording.uncompared().into_iter().chain(self.faults.iter().cloned());
        let warnings = warnings.map(|warning| recording.render("warning", &warning));
        let errors = self.unmet.iter().cloned().chain(self.mismatch_error());
        let log = self.log.iter().map(|line| format!("log: {line}").replace(char::is_control, " "));
        log.chain(notes)
            .chain(warnings)
            .chain(errors.map(|error| recording.render("error", &error)))
            .collect()
    }

    /// Whether `replay` succeeds. `test` asks for more.
    pub fn is_faithful(&self) -> bool {
        self.mismatch.is_none() && self.unmet.is_empty()
    }
}

/// As [`Verdict::mismatch`], for a run that ended after `ticks`. A hash that it never reached counts as a mismatch.
pub(crate) fn mismatch(replay: &Replay, playback: &Playback, ticks: u64) -> Option<(u64, u64)> {
    let unreached = replay.outcome.comparable_hashes().iter().find(|(tick, _)| *tick > ticks);
    playback.mismatch().or(unreached.map(|&(tick, _)| (playback.confirmed(), tick)))
}

/// What is no longer as it was when the recording was made.
fn changes(replay: &Replay, now: MadeWith) -> Vec<String> {
    let then = replay.outcome.made_with.unwrap_or(now);
    let notes = [
        (then.project_differs(now), "the project has changed since the recording was made or blessed"),
        (replay.tweaks().next().is_some(), "the run was changed by hand, with `set`"),
        (replay.cut_short, "the recording was cut short, and plays as far as it was written"),
    ];
    notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.to_owned()).collect()
}

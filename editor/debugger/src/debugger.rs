//! The debugger's state, its index of the run, and the ways in which a question goes back to a tick.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tickloft_shared::pack::Pack;
use tickloft_shared::replay::{Command, Replay};
use tickloft_sim::debug::{Datum, Sight};
use tickloft_sim::{Options, Plugin};

use crate::expression::{Scope, Source};
use crate::journal::{Held, Journal};
use crate::run::{Checkpoint, Cursor, Error, Moment, Now, Observer, Place, Run};

/// The time that it takes to index from one checkpoint to the next, until memory runs short. Playing the same ticks
/// again takes a fraction of it.
const SPACING: Duration = Duration::from_millis(100);
/// However slow the indexing is, as on a busy machine, it leaves this many ticks between two checkpoints.
const LEAST_TICKS: u64 = 120;
/// Going back to a tick that is further than this from a checkpoint leaves one just before it.
const FAR: u64 = 32;
/// Beyond this much memory in checkpoints, every other one is dropped, and the spacing doubles.
const CHECKPOINT_BYTES: usize = 256 << 20;
const JOURNAL_BYTES: usize = 512 << 20;
const MOST_FAULTS: usize = 10_000;

/// A fault or a warning of a script, as the console has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub tick: u64,
    pub place: Place,
    pub text: String,
    pub is_warning: bool,
}

pub struct Debugger {
    run: Run,
    pub(crate) journal: Journal,
    /// The game that makes the index, and the one that questions move about.
    ahead: Cursor,
    cursor: Cursor,
    checkpoints: Vec<Checkpoint>,
    spacing: Duration,
    /// The time spent on indexing since the last checkpoint.
    spent: Duration,
    faults: Vec<Fault>,
    /// Words that the journal has seen no change of, by visit.
    constants: HashMap<(usize, Datum), Held>,
    interrupt: Arc<AtomicBool>,
}

impl Debugger {
    /// While `interrupt` is set, every question soon ends with [`Error::Interrupted`].
    pub fn new(
        pack: Arc<Pack>,
        plugins: &[Plugin],
        replay: Replay,
        interrupt: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        Self::with_memory(pack, plugins, replay, interrupt, JOURNAL_BYTES)
    }

    /// With so many bytes for its journal. Fewer make it slower, and change no answer.
    pub fn with_memory(
        pack: Arc<Pack>,
        plugins: &[Plugin],
        replay: Replay,
        interrupt: Arc<AtomicBool>,
        bytes: usize,
    ) -> Result<Self, Error> {
        let options =
            Options { plugins: plugins.to_vec(), ..Options::default() }.starting_as(&replay.start, &pack);
        let (mut run, mut journal) =
            (Run { pack, options, replay, scenes: HashMap::new() }, Journal::new(bytes));
        let mut ahead = Cursor::start(&mut run, &mut |now| journal.observe(now))?;
        let mut debugger = Self {
            cursor: Cursor::start(&mut run, &mut |_| ())?,
            checkpoints: vec![ahead.checkpoint()],
            run,
            journal,
            ahead,
            spacing: SPACING,
            spent: Duration::ZERO,
            faults: Vec::new(),
            constants: HashMap::new(),
            interrupt,
        };
        debugger.collect_faults();
        Ok(debugger)
    }

    /// Takes in what a growing recording has gained.
    pub fn extend(&mut self, commands: Vec<(u32, Command)>, hashes: Vec<(u64, u64)>) {
        self.run.replay.commands.extend(commands);
        self.run.replay.outcome.hashes.extend(hashes);
    }

    /// The last tick that has been indexed.
    pub fn indexed(&self) -> u64 {
        self.journal.reached
    }

    /// The memory of the index, roughly.
    pub fn bytes(&self) -> usize {
        self.journal.bytes() + self.checkpoint_bytes()
    }

    fn checkpoint_bytes(&self) -> usize {
        self.checkpoints.iter().map(|checkpoint| checkpoint.snapshot.bytes()).sum()
    }

    /// Those up to [`Self::indexed`], each line's first in each scene.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// If this is not the run that was recorded: the last tick whose hash agreed, and the first whose did not.
    pub fn mismatch(&self) -> Option<(u64, u64)> {
        self.ahead.playback.mismatch()
    }

    /// Indexes one more tick. False at the end of the recording.
    pub fn index(&mut self) -> Result<bool, Error> {
        let (began, journal) = (Instant::now(), &mut self.journal);
        if !self.ahead.trace(&mut self.run, &mut |now| journal.observe(now))? {
            return Ok(false);
        }
        self.collect_faults();
        self.spent += began.elapsed();
        let since = self.indexed() - self.checkpoints.last().map_or(0, |last| last.tick);
        if self.spent >= self.spacing && since >= LEAST_TICKS {
            self.spent = Duration::ZERO;
            self.checkpoints.push(self.ahead.checkpoint());
            if self.checkpoint_bytes() > CHECKPOINT_BYTES {
                self.checkpoints = self.checkpoints.drain(..).step_by(2).collect();
                self.spacing *= 2;
            }
        }
        Ok(true)
    }

    fn collect_faults(&mut self) {
        let (tick, faults) = (self.journal.reached, &mut self.faults);
        self.ahead.game.drain_script_log(|message| {
            if !message.trace.is_empty() && faults.len() < MOST_FAULTS {
                let place = Place { file: message.file.to_owned(), line: message.line };
                faults.push(Fault { tick, place, text: message.to_string(), is_warning: !message.is_fault });
            }
        });
    }

    fn check_interrupt(&self) -> Result<(), Error> {
        if self.interrupt.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// Indexes up to a tick. False if the recording ends before it.
    pub fn reach(&mut self, tick: u64) -> Result<bool, Error> {
        self.check_interrupt()?;
        while self.indexed() < tick && self.index()? {
            self.check_interrupt()?;
        }
        Ok(self.indexed() >= tick)
    }

    /// Plays one tick again.
    pub(crate) fn trace(&mut self, tick: u64, observer: &mut Observer) -> Result<(), Error> {
        if !self.reach(tick)? {
            return Err(Error::NotRecorded { last: self.indexed() });
        }
        match tick.checked_sub(1) {
            Some(before) => {
                if self.cursor.game.tick() > before {
                    self.keep_near(before)?;
                }
                self.cursor.seek(&mut self.run, &self.checkpoints, before)?;
                self.cursor.trace(&mut self.run, observer)?;
            }
            None => self.cursor = Cursor::start(&mut self.run, observer)?,
        }
        Ok(())
    }

    /// Questions come in runs about the same few ticks, and each plays them again.
    fn keep_near(&mut self, tick: u64) -> Result<(), Error> {
        let near = tick.saturating_sub(4);
        let place = self.checkpoints.partition_point(|checkpoint| checkpoint.tick <= near);
        if near - self.checkpoints[place - 1].tick > FAR && self.checkpoint_bytes() < CHECKPOINT_BYTES {
            self.cursor.seek(&mut self.run, &self.checkpoints, near)?;
            self.checkpoints.insert(place, self.cursor.checkpoint());
        }
        Ok(())
    }

    /// Looks at the world as it was at a moment.
    pub(crate) fn at<T>(&mut self, moment: Moment, mut look: impl FnMut(&Now) -> T) -> Result<T, Error> {
        let mut seen = None;
        self.trace(moment.tick, &mut |now| {
            if now.moment.is_at(moment) {
                seen = Some(look(now));
            }
        })?;
        seen.ok_or_else(|| Error::Unanswerable("that moment is not in this run".into()))
    }

    /// Looks at the end of a tick that has been indexed. It is played again only if the journal lacks something.
    pub(crate) fn past<T>(&mut self, tick: u64, look: impl FnOnce(&mut Scope) -> T) -> Result<T, Error> {
        self.check_interrupt()?;
        let Self { run, journal, cursor, checkpoints, constants, .. } = self;
        let (at, covered, mut failure) = (journal.visit_at(tick), journal.covers(tick), None);
        let visit = &journal.visits[at];
        let mut play = |datum| {
            failure = failure.take().or_else(|| cursor.seek(run, checkpoints, tick).err());
            Held::from(cursor.game.inspect(|world| Sight(world).read(datum)))
        };
        let mut read = |datum| {
            let mut held = match visit.held(datum, tick) {
                _ if !covered => Held::Unknown,
                Some(held) => held,
                None => *constants.entry((at, datum)).or_insert_with(|| play(datum)),
            };
            if held == Held::Unknown {
                held = play(datum);
            }
            if let Held::Word(word) = held { Some(word) } else { None }
        };
        let seen = look(&mut Scope::new(&visit.scene, at, tick, Source::Past(&mut read)));
        failure.map_or(Ok(seen), |why| Err(Error::Load(why)))
    }
}

//! Records a run. The game thread only copies each step's input into fixed rings; threads encode and write it.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use rtrb::{Consumer, Producer, RingBuffer};
use tickloft_shared::ids::SceneId;
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::{
    Encoder, Entry, HASH_EVERY, MAX_TICKS, MadeWith, ReplayError, Start, TickInput, Tweak,
};
use tickloft_sim::Game;

use crate::PlayerError;
use crate::host::log::Warner;
use crate::host::threads::{Worker, WorkerContext};

/// Over half a minute of play.
const RING_ENTRIES: usize = 2048;
/// A player that is killed loses no more of its recording than this.
const WRITE_EVERY: Duration = Duration::from_millis(100);

/// The interval between hashes grows by [`HASH_EVERY`] for each this many entities, up to `MOST_PERIODS` times it.
const ENTITIES_A_PERIOD: u64 = 2500;
const MOST_PERIODS: u64 = 5;

/// The game thread's end of one recording.
struct Tape {
    ring: Producer<Entry>,
    /// A recording with a gap would be a false one, so it ends at the first entry that does not fit.
    ended: bool,
    /// The writer thread. It is declared after `ring`, so that it is dropped last and drains every entry.
    worker: Option<Worker>,
}

#[derive(Default)]
pub(crate) struct Recorder {
    tapes: Vec<Tape>,
    ticks: u64,
    hashed: u64,
    /// Why a tape has just ended early.
    trouble: Option<&'static str>,
}

impl Recorder {
    /// Replaces the file, and makes any folders that are missing.
    pub fn write_to(
        &mut self,
        path: &Path,
        pack: Arc<Pack>,
        start: Start,
        warner: Warner,
    ) -> Result<(), PlayerError> {
        let failed = |why: &dyn std::fmt::Display| {
            PlayerError::Platform(format!("cannot record to {}: {why}", path.display()))
        };
        if self.ticks > 0 {
            return Err(failed(&"the game has already begun"));
        }
        let mut encoder = Encoder::new(&pack, MadeWith::now(&pack), &start);
        let mut file = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(path));
        file.as_mut()
            .map_err(|error| failed(error))?
            .write_all(&encoder.take())
            .map_err(|error| failed(&error))?;
        let (file, path) = (file.map_err(|error| failed(&error))?, path.to_owned());
        let (ring, entries) = RingBuffer::new(RING_ENTRIES);
        let worker = Worker::start("recorder", warner, move |context| {
            if let Err(error) = write(context, entries, encoder, file) {
                context.warn(format_args!("the recording in {} ends here: {error}", path.display()));
            }
        });
        self.tapes.push(Tape { ring, ended: false, worker });
        Ok(())
    }

    /// Starts a recording for another thread to encode, and returns its ring's consumer. `None` once the run has begun.
    #[cfg(feature = "link")]
    pub fn tap(&mut self) -> Option<Consumer<Entry>> {
        (self.ticks == 0).then(|| {
            let (ring, entries) = RingBuffer::new(RING_ENTRIES);
            self.tapes.push(Tape { ring, ended: false, worker: None });
            entries
        })
    }

    /// Whether another tick is sure to fit, with its hash.
    #[cfg(feature = "link")]
    pub fn has_room(&self) -> bool {
        self.tapes
            .iter()
            .all(|tape| tape.ended || tape.ring.is_abandoned() || tape.ring.slots() > RING_ENTRIES / 8)
    }

    /// Ends every recording with the hash of its last tick.
    pub fn close(&mut self, game: &mut Game) {
        self.hash(game);
        *self = Self::default();
    }

    /// Records the input of the step that is about to run.
    pub fn heard(&mut self, input: &TickInput) {
        if self.ticks == MAX_TICKS {
            self.end("it is as long as a recording can be");
        }
        self.ticks += 1;
        self.push(Entry::Tick(*input));
    }

    /// Ends the recording if a tool has stepped or restored the game by itself. Call it before a frame or a load.
    pub fn check(&mut self, game: &Game) {
        if game.tick() != self.ticks {
            self.end("a tool has changed the game's state");
        }
    }

    pub fn end_frame(&mut self, game: &mut Game) {
        let periods = self.ticks / HASH_EVERY - self.hashed / HASH_EVERY;
        let due = periods > 0 && self.is_recording() && periods >= periods_between_hashes(game);
        if due || game.pending_scene().is_some() || game.paused() {
            self.hash(game);
        }
    }

    /// Records that a tool is about to load `scene`.
    pub fn go(&mut self, game: &mut Game, scene: SceneId) {
        self.hash(game);
        self.push(Entry::Go(scene));
    }

    /// Makes a tweak, and records it if it could be made.
    pub fn tweak(&mut self, game: &mut Game, tweak: &Arc<Tweak>) -> Result<(), ReplayError> {
        if !cfg!(feature = "link") {
            return Err(ReplayError::new("a release takes no changes"));
        }
        self.hash(game);
        game.tweak(tweak).map(|()| self.push(Entry::Set(tweak.clone())))
    }

    /// Records the state hash, at most once a tick. It runs before every load and tweak, so a hash is of what a step left.
    fn hash(&mut self, game: &mut Game) {
        self.check(game);
        if self.hashed < self.ticks && self.is_recording() {
            self.hashed = self.ticks;
            self.push(Entry::Hash(game.hash()));
        }
    }

    fn is_recording(&self) -> bool {
        self.tapes.iter().any(|tape| !tape.ended)
    }

    pub fn take_trouble(&mut self) -> Option<&'static str> {
        self.trouble.take()
    }

    fn end(&mut self, why: &'static str) {
        for tape in self.tapes.iter_mut().filter(|tape| !tape.ended) {
            (tape.ended, self.trouble) = (true, Some(why));
        }
    }

    fn push(&mut self, entry: Entry) {
        for tape in self.tapes.iter_mut().filter(|tape| !tape.ended) {
            if tape.ring.push(entry.clone()).is_err() {
                tape.ended = true;
                self.trouble =
                    (!tape.ring.is_abandoned()).then_some("it could not be written out fast enough");
            }
            // Without vsync the ring would fill while the writer sleeps, so wake it early.
            if self.ticks.is_multiple_of(RING_ENTRIES as u64 / 16) {
                tape.worker.iter().for_each(Worker::wake);
            }
        }
    }
}

/// A hash costs about as much as a frame, so a crowded game has fewer.
fn periods_between_hashes(game: &Game) -> u64 {
    let entities: u64 =
        game.pools().filter(|pool| pool.prefab.is_some()).map(|pool| u64::from(pool.live)).sum();
    (1 + entities / ENTITIES_A_PERIOD).min(MOST_PERIODS)
}

fn write(
    context: &WorkerContext,
    mut entries: Consumer<Entry>,
    mut encoder: Encoder,
    mut file: File,
) -> std::io::Result<()> {
    loop {
        let last_round = context.should_stop();
        std::iter::from_fn(|| entries.pop().ok()).for_each(|entry| encoder.push(entry));
        if last_round {
            return file.write_all(&encoder.finish());
        }
        file.write_all(&encoder.take())?;
        thread::park_timeout(WRITE_EVERY);
    }
}

//! Time travel: puts a game at any tick of a recording, quickly and in both directions.
//!
//! A thread plays the recording through once, checks its hashes, and leaves snapshots a short way apart. A seek
//! restores the nearest and plays the rest.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use glam::UVec2;
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::{Command, Replay};
use tickloft_sim::{Game, LoadError, Move, Options, Playback, Plugin, Screen, Snapshot};

use crate::PlayerError;

/// The time that it takes to play from one snapshot to the next, until memory runs short.
const SPACING: Duration = Duration::from_millis(40);
/// Beyond this much memory in snapshots, every other one is dropped, and the spacing doubles.
const SNAPSHOT_BYTES: usize = 512 << 20;
/// The last ticks of a seek are drawn, so that particles and floating text from them are in the picture.
const DRAWN_TICKS: u64 = 20;

/// Whether the picture is what the player showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    /// The player's hashes agree, up to one at or after this tick.
    Confirmed,
    /// They agree so far, and the next has yet to come.
    Unconfirmed,
    /// The hashes agreed after tick `agreed`, and differed after tick `differed`.
    Diverged { agreed: u64, differed: u64 },
}

impl fmt::Display for Truth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Confirmed => f.write_str("The player's state hash confirms this tick"),
            Self::Unconfirmed => f.write_str("No state hash from the player covers this tick yet"),
            Self::Diverged { agreed, differed } => {
                write!(
                    f,
                    "This may not be what the player showed: the runs part in ticks {} to {differed}",
                    agreed.saturating_add(1)
                )
            }
        }
    }
}

struct Mark {
    tick: u64,
    snapshot: Snapshot,
    playback: Playback,
}

/// The snapshots and hash checks that the play-ahead thread has made so far.
#[derive(Default)]
struct Index {
    marks: Vec<Arc<Mark>>,
    reached: u64,
    /// How many of the recording's pieces it has played to their end.
    pieces: usize,
    confirmed: u64,
    mismatch: Option<(u64, u64)>,
}

#[derive(Default)]
struct Shared {
    index: Mutex<Index>,
    stop: AtomicBool,
}

impl Shared {
    fn index(&self) -> MutexGuard<'_, Index> {
        self.index.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What a growing recording has gained: commands and hashes.
type Piece = (Vec<(u32, Command)>, Vec<(u64, u64)>);

pub struct Travel {
    game: Game,
    playback: Playback,
    replay: Replay,
    shared: Arc<Shared>,
    pieces: Sender<Piece>,
    sent: usize,
}

impl Travel {
    /// It starts at tick 0.
    pub fn new(pack: Arc<Pack>, plugins: &[Plugin], replay: &Replay) -> Result<Self, PlayerError> {
        let options =
            Options { plugins: plugins.to_vec(), ..Options::default() }.starting_as(&replay.start, &pack);
        let (mut game, playback) = (Game::new(pack.clone(), options.clone())?, Playback::new(&pack));
        game.frame(0.0, &mut ());
        let (shared, (pieces, inbound)) = (Arc::<Shared>::default(), mpsc::channel());
        shared.index().marks.push(Arc::new(Mark {
            tick: 0,
            snapshot: game.snapshot(),
            playback: playback.clone(),
        }));
        let (theirs, copy) = (shared.clone(), replay.clone());
        let thread = std::thread::Builder::new().name("tickloft-travel".into());
        thread
            .spawn(move || play_ahead(Game::new(pack, options)?, copy, &inbound, &theirs))
            .map_err(|error| PlayerError::Platform(format!("cannot start time travel's thread: {error}")))?;
        Ok(Self { game, playback, replay: replay.clone(), shared, pieces, sent: 1 })
    }

    /// Takes in what the same recording has gained since.
    pub fn extend(&mut self, longer: &Replay) {
        let commands = longer.commands.get(self.replay.commands.len()..).unwrap_or_default();
        let hashes = longer.outcome.hashes.get(self.replay.outcome.hashes.len()..).unwrap_or_default();
        if !commands.is_empty() || !hashes.is_empty() {
            self.sent += usize::from(self.pieces.send((commands.to_vec(), hashes.to_vec())).is_ok());
            self.replay.commands.extend_from_slice(commands);
            self.replay.outcome.hashes.extend_from_slice(hashes);
        }
    }

    /// The furthest tick that a seek can reach yet.
    pub fn indexed(&self) -> u64 {
        self.shared.index().reached
    }

    /// Whether [`Self::indexed`] is the end of the recording, as far as that has come.
    pub fn is_indexed(&self) -> bool {
        self.shared.index().pieces == self.sent
    }

    /// The memory in snapshots.
    pub fn bytes(&self) -> usize {
        self.shared.index().marks.iter().map(|mark| mark.snapshot.bytes()).sum()
    }

    pub fn tick(&self) -> u64 {
        self.game.tick()
    }

    /// The game after [`Self::tick`], with that frame in its draw list. Callers must not step it.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// Goes to a tick. Beyond [`Self::indexed`] it does nothing, and returns false.
    pub fn seek(&mut self, tick: u64) -> Result<bool, PlayerError> {
        let (index, undrawn) = (self.shared.index(), tick.saturating_sub(DRAWN_TICKS));
        if tick > index.reached {
            return Ok(false);
        }
        let mark = index.marks[index.marks.partition_point(|mark| mark.tick <= undrawn) - 1].clone();
        drop(index);
        if !(mark.tick..=tick).contains(&self.tick()) {
            self.game.restore(&mark.snapshot)?;
            self.playback = mark.playback.clone();
            if tick == 0 {
                self.game.frame(0.0, &mut ());
            }
        }
        if self.tick() < undrawn {
            self.playback.skip_to(undrawn, &self.replay, &mut self.game)?;
            self.game.clear_effects();
        }
        while self.tick() < tick {
            match self.playback.next(&self.replay, &mut self.game) {
                Some(Move::Load(scene)) => self.game.load_scene(scene)?,
                Some(Move::Step(input)) => {
                    self.game.set_screen(self.playback.screen());
                    self.game.feed(input);
                    self.game.step_frame(&mut ());
                }
                None => break,
            }
        }
        self.playback.compare_hash(&self.replay, &mut self.game);
        Ok(self.tick() == tick)
    }

    /// Fills the draw list for a target of the player's shape that fits in `room`, and gives that target's size.
    pub fn draw_within(&mut self, room: UVec2) -> UVec2 {
        let Screen { size, insets } = self.playback.screen();
        let scale = (room.as_vec2() / size.max(UVec2::ONE).as_vec2()).min_element();
        let size = (size.as_vec2() * scale).round().as_uvec2().clamp(UVec2::ONE, room.max(UVec2::ONE));
        self.game.set_screen(Screen { size, insets: insets.map(|inset| (inset as f32 * scale) as u32) });
        self.game.frame(0.0, &mut ());
        size
    }

    /// Whether the player's state hashes confirm the current tick.
    pub fn truth(&self) -> Truth {
        let index = self.shared.index();
        match index.mismatch.or(self.playback.mismatch()) {
            Some((agreed, differed)) if self.tick() > agreed => Truth::Diverged { agreed, differed },
            _ if self.tick() <= index.confirmed && index.confirmed > 0 => Truth::Confirmed,
            _ => Truth::Unconfirmed,
        }
    }
}

impl Drop for Travel {
    fn drop(&mut self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }
}

/// The thread that plays the recording, checks hashes and takes snapshots, until the [`Travel`] is dropped.
fn play_ahead(
    mut game: Game,
    mut replay: Replay,
    pieces: &Receiver<Piece>,
    shared: &Shared,
) -> Result<(), LoadError> {
    let mut playback = Playback::new(game.pack());
    let (mut spacing, mut spent, mut bytes) = (SPACING, Duration::ZERO, 0);
    while !shared.stop.load(Ordering::Relaxed) {
        let (began, before) = (Instant::now(), game.tick());
        playback.skip_to(before + 1, &replay, &mut game)?;
        spent += began.elapsed();
        let (tick, ended) = (game.tick(), game.tick() == before);
        let mark = (spent >= spacing && !ended).then(|| Mark {
            tick,
            snapshot: game.snapshot(),
            playback: playback.clone(),
        });

        let mut index = shared.index();
        (index.reached, index.confirmed, index.mismatch) = (tick, playback.confirmed(), playback.mismatch());
        if let Some(mark) = mark {
            (bytes, spent) = (bytes + mark.snapshot.bytes(), Duration::ZERO);
            index.marks.push(Arc::new(mark));
        }
        if bytes > SNAPSHOT_BYTES {
            index.marks = index.marks.iter().step_by(2).cloned().collect();
            (bytes, spacing) =
                (index.marks.iter().skip(1).map(|mark| mark.snapshot.bytes()).sum(), spacing * 2);
        }
        if ended {
            index.pieces += 1;
            drop(index);
            let Ok((commands, hashes)) = pieces.recv() else { break };
            replay.commands.extend(commands);
            replay.outcome.hashes.extend(hashes);
        }
    }
    Ok(())
}

//! The form that a player writes: the magic, the version (4 bytes, little-endian), and records in postcard.
//!
//! A record holds only what changed, and nothing points forward, so every prefix of a file is a recording.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::input::{is_area, is_axis, is_point, is_view};
use super::*;
use crate::ids::SceneId;
use crate::pack::Pack;

const MAGIC: &[u8; 8] = b"TICKPLAY";
const PREAMBLE: usize = MAGIC.len() + 4;

/// What the game thread hands to whichever thread encodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Tick(TickInput),
    /// Of the state after the last tick.
    Hash(u64),
    /// A tool has started a scene.
    Go(SceneId),
}

/// What the indices in later records stood for.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Names {
    actions: Vec<String>,
    axes: Vec<String>,
    languages: Vec<String>,
    scenes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
enum Record {
    Start(Start, Names),
    MadeWith(MadeWith),
    Wait(u32),
    /// An action goes down or up.
    Toggle(u8),
    Axis(u8, Vec2),
    Drag(Vec2),
    Gesture(Gesture),
    Suspend,
    Back,
    View(Vec2),
    Safe([Vec2; 2]),
    Language(u16),
    Go(u16),
    Hash(u64, [u8; 8]),
    Baseline(Count, u64),
    End,
}

impl Record {
    fn put(&self, out: &mut Vec<u8>) {
        *out = postcard::to_extend(self, std::mem::take(out)).expect("records are plain data");
    }
}

/// Turns a run into the bytes of a recording, a piece at a time.
#[derive(Clone)]
pub struct Encoder {
    bytes: Vec<u8>,
    last: TickInput,
    /// A recording must not depend on the project's view or first language, which can be edited.
    first: bool,
    tick: u64,
    /// Ticks with the last input that have no record yet.
    waiting: u32,
}

impl Encoder {
    pub fn new(pack: &Pack, made_with: MadeWith, start: &Start) -> Self {
        let settings = pack.settings();
        let names = Names {
            actions: settings.actions.iter().map(|action| action.name.clone()).collect(),
            axes: settings.axes.iter().map(|axis| axis.name.clone()).collect(),
            languages: pack.art.ui.languages.clone(),
            scenes: pack.scenes.iter().map(|scene| scene.name.clone()).collect(),
        };
        let mut bytes = [MAGIC.as_slice(), &REPLAY_VERSION.to_le_bytes()].concat();
        Record::Start(start.clone(), names).put(&mut bytes);
        Record::MadeWith(made_with).put(&mut bytes);
        Self { bytes, last: TickInput::idle(settings.view), first: true, tick: 0, waiting: 0 }
    }

    pub fn push(&mut self, entry: Entry) {
        match entry {
            Entry::Tick(input) => self.push_tick(input),
            Entry::Hash(hash) => self.put(Record::Hash(self.tick, hash.to_le_bytes())),
            Entry::Go(scene) => self.put(Record::Go(scene.0)),
        }
    }

    fn push_tick(&mut self, now: TickInput) {
        // By bits, since 0 and -0 are equal and do not hash alike.
        let differ = |a: Vec2, b: Vec2| a.to_array().map(f32::to_bits) != b.to_array().map(f32::to_bits);
        let (last, first) = (std::mem::replace(&mut self.last, now), std::mem::take(&mut self.first));
        // Every field is named, so that the compiler points at one that is added and not recorded.
        let TickInput { held, axes, drag, view, safe, language, gesture, suspended, back } = now;
        let resized = first || differ(view, last.view);
        let toggles = (0..32).filter(|bit| (held ^ last.held) >> bit & 1 == 1).map(Record::Toggle);
        let axes = (0..).zip(axes).filter(|&(at, axis)| differ(axis, last.axes[usize::from(at)]));
        let rest = [
            resized.then_some(Record::View(view)),
            (resized || differ(safe[0], last.safe[0]) || differ(safe[1], last.safe[1]))
                .then_some(Record::Safe(safe)),
            (first || language != last.language).then_some(Record::Language(language)),
            differ(drag, last.drag).then_some(Record::Drag(drag)),
            suspended.then_some(Record::Suspend),
            back.then_some(Record::Back),
            gesture.map(Record::Gesture),
        ];
        let changes =
            toggles.chain(axes.map(|(at, axis)| Record::Axis(at, axis))).chain(rest.into_iter().flatten());
        changes.for_each(|record| self.put(record));
        self.tick += 1;
        self.waiting += 1;
    }

    fn put(&mut self, record: Record) {
        self.catch_up();
        record.put(&mut self.bytes);
    }

    fn catch_up(&mut self) {
        if self.waiting > 0 {
            Record::Wait(std::mem::take(&mut self.waiting)).put(&mut self.bytes);
        }
    }

    /// The bytes since the last call, which reach the latest tick.
    pub fn take(&mut self) -> Vec<u8> {
        self.catch_up();
        std::mem::take(&mut self.bytes)
    }

    /// The last bytes of a run that ended in good order.
    pub fn finish(mut self) -> Vec<u8> {
        self.put(Record::End);
        self.bytes
    }
}

/// Reads a recording as its bytes arrive, however they are cut up.
#[derive(Clone, Default)]
pub struct Decoder {
    /// The start of a record whose end has not come.
    rest: Vec<u8>,
    greeted: bool,
    names: Option<[Vec<Name>; 4]>,
    held: u32,
    ticks: u64,
    replay: Replay,
}

impl Decoder {
    /// After an error, the recording so far is still sound.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), ReplayError> {
        let mut all = std::mem::take(&mut self.rest);
        all.extend_from_slice(bytes);
        let mut rest = all.as_slice();
        if !self.greeted && rest.len() >= PREAMBLE {
            (rest, self.greeted) = (body(rest)?, true);
        }
        while self.greeted
            && let Some(record) = next(&mut rest).map_err(|()| self.damaged())?
        {
            self.apply(record).ok_or_else(|| self.damaged())?;
        }
        self.rest = rest.to_vec();
        Ok(())
    }

    /// `None` until its start has come.
    pub fn replay(&self) -> Option<&Replay> {
        self.names.as_ref().map(|_| &self.replay)
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    fn damaged(&self) -> ReplayError {
        ReplayError::new(format!("the recording is damaged after tick {}", self.ticks))
            .help("take it from version control, or record it again")
    }

    fn apply(&mut self, record: Record) -> Option<()> {
        let Self { replay, .. } = self;
        let Some([actions, axes, languages, scenes]) = &self.names else {
            let Record::Start(start, Names { actions, axes, languages, scenes }) = record else {
                return None;
            };
            let shared = |names: Vec<String>| names.into_iter().map(Name::from).collect();
            self.names = Some([actions, axes, languages, scenes].map(shared));
            (replay.start, replay.cut_short) = (start, true);
            return Some(());
        };
        let command = match record {
            _ if !replay.cut_short || replay.commands.len() >= MAX_COMMANDS => return None,
            Record::Wait(ticks) if self.ticks + u64::from(ticks) <= MAX_TICKS => {
                self.ticks += u64::from(ticks);
                Some(Command::Wait(Span::Ticks(ticks)))
            }
            Record::Toggle(bit @ ..32) => {
                let name = actions.get(usize::from(bit))?.clone();
                self.held ^= 1 << bit;
                Some(if self.held >> bit & 1 == 1 { Command::Hold(name) } else { Command::Release(name) })
            }
            Record::Axis(at, axis) if is_axis(axis) => {
                Some(Command::Axis(axes.get(usize::from(at))?.clone(), axis))
            }
            Record::Drag(drag) if is_point(drag) => Some(Command::Drag(drag)),
            Record::Gesture(gesture) if gesture.is_sound() => Some(Command::Gesture(gesture)),
            Record::Suspend => Some(Command::Suspend),
            Record::Back => Some(Command::Back),
            Record::View(view) if is_view(view) => Some(Command::View(view)),
            Record::Safe(safe) if is_area(safe) => Some(Command::Safe(safe)),
            // A game with no string tables has no language to name.
            Record::Language(at) => languages.get(usize::from(at)).cloned().map(Command::Language),
            Record::Go(at) => Some(Command::Go(scenes.get(usize::from(at))?.clone())),
            Record::MadeWith(made_with) => {
                replay.outcome.made_with = Some(made_with);
                None
            }
            Record::Hash(tick, hash) if tick <= self.ticks => {
                replay.outcome.add_hash(tick, u64::from_le_bytes(hash))?;
                None
            }
            Record::Baseline(count, most) => {
                replay.outcome.set_baseline(count, most);
                None
            }
            Record::End => {
                replay.cut_short = false;
                None
            }
            _ => return None,
        };
        replay.commands.extend(command.map(|command| (0, command)));
        Some(())
    }
}

impl Outcome {
    /// `None` if the tick does not follow the last.
    pub(super) fn add_hash(&mut self, tick: u64, hash: u64) -> Option<()> {
        self.hashes.last().is_none_or(|&(last, _)| last < tick).then(|| self.hashes.push((tick, hash)))
    }

    pub(super) fn set_baseline(&mut self, count: Count, most: u64) {
        self.baselines.retain(|&(other, _)| other != count);
        self.baselines.push((count, most));
    }
}

pub(super) fn is_compact(file: &[u8]) -> bool {
    file.starts_with(MAGIC)
}

fn body(file: &[u8]) -> Result<&[u8], ReplayError> {
    let (version, rest) =
        file.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk).ok_or_else(no_start)?;
    match u32::from_le_bytes(*version) {
        REPLAY_VERSION => Ok(rest),
        other => Err(other_version(other.into())),
    }
}

pub(super) fn other_version(found: u64) -> ReplayError {
    ReplayError::new(format!(
        "the recording has format {found}, and this version reads format {REPLAY_VERSION}"
    ))
    .help("update Tickloft")
}

fn no_start() -> ReplayError {
    ReplayError::new("the recording ends before its first tick").help("record it again")
}

/// `None` if the bytes end in the middle of it.
fn next(rest: &mut &[u8]) -> Result<Option<Record>, ()> {
    match postcard::take_from_bytes(rest) {
        Ok((record, after)) => {
            *rest = after;
            Ok(Some(record))
        }
        Err(postcard::Error::DeserializeUnexpectedEnd) => Ok(None),
        Err(_) => Err(()),
    }
}

pub(super) fn read(file: &[u8]) -> Result<Replay, ReplayError> {
    let mut decoder = Decoder::default();
    decoder.feed(file)?;
    decoder.names.map(|_| decoder.replay).ok_or_else(no_start)
}

pub(super) fn bless(file: &[u8], outcome: &Outcome) -> Result<Vec<u8>, ReplayError> {
    read(file)?;
    let (mut out, mut rest) = (file[..PREAMBLE].to_vec(), &file[PREAMBLE..]);
    while let Ok(Some(record)) = next(&mut rest) {
        if !matches!(record, Record::MadeWith(_) | Record::Hash(..) | Record::Baseline(..) | Record::End) {
            record.put(&mut out);
        }
    }
    let hashes = outcome.hashes.iter().map(|&(tick, hash)| Record::Hash(tick, hash.to_le_bytes()));
    let baselines = outcome.baselines.iter().map(|&(count, most)| Record::Baseline(count, most));
    let records = outcome.made_with.map(Record::MadeWith).into_iter().chain(hashes).chain(baselines);
    records.chain([Record::End]).for_each(|record| record.put(&mut out));
    Ok(out)
}

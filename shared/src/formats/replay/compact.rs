//! The form that a player writes: a header, and then records.
//!
//! A record holds only what changed, and nothing points forward, so every prefix of a file is a recording.

use glam::Vec2;

use super::input::{is_area, is_axis, is_point, is_view, is_wheel};
use super::record::{Garbled, Record};
use super::*;
use crate::formats::pack::Pack;
use crate::ids::{RefKind, SceneId};

/// What the game thread hands to whichever thread encodes.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "nearly every entry is a tick, and a frame cannot box one")]
pub enum Entry {
    Tick(TickInput),
    /// Of the state after the last tick.
    Hash(u64),
    /// A tool has started a scene.
    Go(SceneId),
    /// A tool has changed the game.
    Set(Arc<Tweak>),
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
        let names = [
            settings.actions.iter().map(|action| action.name.clone()).collect(),
            settings.axes.iter().map(|axis| axis.name.clone()).collect(),
            pack.art.ui.languages.clone(),
            pack.scenes.iter().map(|scene| scene.name.clone()).collect(),
        ];
        let (mut bytes, Start { seed, scene, date, away, language, saved }) =
            (Format::RECORDING.header(), start.clone());
        Record::Start(seed, scene, saved, names).put(&mut bytes);
        date.into_iter().for_each(|date| Record::StartDate(date.utc, date.offset, away).put(&mut bytes));
        // The first tick says it too, but a tool that follows a run starts its own game before that has come.
        let language = language.and_then(|tag| pack.art.ui.language_for(&tag)).filter(|&at| at > 0);
        language.into_iter().for_each(|at| Record::Language(at as u16).put(&mut bytes));
        Record::MadeWith(made_with.simulation, made_with.pack).put(&mut bytes);
        Self { bytes, last: TickInput::idle(settings.view), first: true, tick: 0, waiting: 0 }
    }

    pub fn push(&mut self, entry: Entry) {
        match entry {
            Entry::Tick(input) => self.push_tick(input),
            Entry::Hash(hash) => self.put(Record::Hash(self.tick, hash.to_le_bytes())),
            Entry::Go(scene) => self.put(Record::Go(scene.0)),
            Entry::Set(tweak) => self.put(tweak.to_record()),
        }
    }

    fn push_tick(&mut self, now: TickInput) {
        // By bits, since 0 and -0 are equal and do not hash alike.
        let differ = |a: Vec2, b: Vec2| a.to_array().map(f32::to_bits) != b.to_array().map(f32::to_bits);
        let (last, first) = (std::mem::replace(&mut self.last, now), std::mem::take(&mut self.first));
        // Every field is named, so that the compiler points at one that is added and not recorded.
        let TickInput {
            held,
            axes,
            drag,
            view,
            safe,
            language,
            gesture,
            touches,
            edit,
            suspended,
            back,
            date,
            resumed,
            restarted,
        } = now;
        let Touches { fingers, cursor, wheel } = touches;
        let cursor_moved = match (cursor, last.touches.cursor) {
            (Some(now), Some(before)) => differ(now, before),
            (now, before) => now != before,
        };
        let resized = first || differ(view, last.view);
        let toggles = (0..64).filter(|bit| (held ^ last.held) >> bit & 1 == 1).map(Record::Toggle);
        let axes = (0..).zip(axes).filter(|&(at, axis)| differ(axis, last.axes[usize::from(at)]));
        let rest = [
            resized.then_some(Record::View(view)),
            (resized || differ(safe[0], last.safe[0]) || differ(safe[1], last.safe[1]))
                .then_some(Record::Safe(safe)),
            (first || language != last.language).then_some(Record::Language(language)),
            differ(drag, last.drag).then_some(Record::Drag(drag)),
            suspended.then_some(Record::Suspend),
            back.then_some(Record::Back),
            (date != last.date).then_some(Record::Date(date.utc, date.offset)),
            resumed.map(Record::Resume),
            restarted.map(Record::Restart),
            cursor_moved.then_some(Record::Cursor(cursor)),
            (wheel.to_bits() != 0).then_some(Record::Scroll(wheel)),
            edit.map(Record::from),
        ];
        let changes =
            toggles.chain(axes.map(|(at, axis)| Record::Axis(at, axis))).chain(rest.into_iter().flatten());
        let fingers = (0..).zip(fingers).filter_map(|(finger, touch)| Some(Record::of_touch(finger, touch?)));
        // The gesture comes last, since in the text form its line takes the tick.
        changes.chain(fingers).chain(gesture.map(Record::from)).for_each(|record| self.put(record));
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
    /// Of the format, once the header has come.
    version: Option<u32>,
    names: Option<[Vec<Name>; 4]>,
    held: u64,
    ticks: u64,
    replay: Replay,
}

impl Decoder {
    /// After an error, the recording so far is still sound.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), ReplayError> {
        let mut all = std::mem::take(&mut self.rest);
        all.extend_from_slice(bytes);
        let mut rest = all.as_slice();
        if self.version.is_none() && rest.len() >= Format::HEADER_BYTES {
            (rest, self.version) = (body(rest)?, Format::RECORDING.split(rest).map(|(version, _)| version));
        }
        while self.version.is_some()
            && let Some(record) = Record::take(&mut rest).map_err(|Garbled| self.damaged())?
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
            let Record::Start(seed, scene, saved, names) = record else {
                return None;
            };
            let shared = |names: Vec<String>| names.into_iter().map(Name::from).collect();
            self.names = Some(names.map(shared));
            (replay.start, replay.cut_short) = (Start { seed, scene, saved, ..Start::default() }, true);
            return Some(());
        };
        let gesture = |gesture: Gesture| gesture.is_sound().then_some(Command::Gesture(gesture));
        let touch = |finger: u8, touch: Touch| {
            (usize::from(finger) < MAX_FINGERS && touch.is_sound()).then_some(Command::Touch(finger, touch))
        };
        let date = |utc, offset| Some(Date { utc, offset }).filter(|date| date.is_sound());
        let command = match record {
            _ if !replay.cut_short || replay.commands.len() >= MAX_COMMANDS => return None,
            Record::Wait(ticks) if self.ticks + u64::from(ticks) <= MAX_TICKS => {
                self.ticks += u64::from(ticks);
                Some(Command::Wait(Span::Ticks(ticks)))
            }
            Record::Toggle(bit @ ..64) => {
                let name = actions.get(usize::from(bit))?.clone();
                self.held ^= 1 << bit;
                Some(if self.held >> bit & 1 == 1 { Command::Hold(name) } else { Command::Release(name) })
            }
            Record::Axis(at, axis) if is_axis(axis) => {
                Some(Command::Axis(axes.get(usize::from(at))?.clone(), axis))
            }
            Record::Drag(drag) if is_point(drag) => Some(Command::Drag(drag)),
            Record::FingerDown(at) => Some(gesture(Gesture::Down(at))?),
            Record::FingerMove(at) => Some(gesture(Gesture::Move(at))?),
            Record::FingerUp(at) => Some(gesture(Gesture::Up(at))?),
            Record::FingerCancel => gesture(Gesture::Cancel),
            Record::Wheel(notches) => Some(gesture(Gesture::Wheel(notches))?),
            Record::Key(name) => gesture(Gesture::Key(Key::ALL.into_iter().find(|key| key.name() == name)?)),
            Record::TouchDown(finger, at) => Some(touch(finger, Touch::Down(at))?),
            Record::TouchDownOnScreen(finger, at) => Some(touch(finger, Touch::DownOnScreen(at))?),
            Record::TouchMove(finger, at) => Some(touch(finger, Touch::Move(at))?),
            Record::TouchUp(finger, at) => Some(touch(finger, Touch::Up(at))?),
            Record::TouchCancel(finger) => Some(touch(finger, Touch::Cancel)?),
            Record::Cursor(at) if at.is_none_or(is_point) => Some(Command::Cursor(at)),
            Record::Scroll(notches) if is_wheel(notches) => Some(Command::Scroll(notches)),
            Record::EditKey(..) | Record::Insert(..) | Record::Compose(..) | Record::Replace(..) => {
                Some(super::typing::command_of(&record)?)
            }
            Record::Suspend => Some(Command::Suspend),
            Record::Back => Some(Command::Back),
            Record::StartDate(utc, offset, away) if replay.commands.is_empty() => {
                (replay.start.date, replay.start.away) = (Some(date(utc, offset)?), away);
                None
            }
            Record::Date(utc, offset) => Some(Command::Clock { date: date(utc, offset)?, runs: false }),
            Record::Resume(away) => Some(Command::Resume(away)),
            Record::Restart(away) if self.ticks > 0 => Some(Command::Restart(away)),
            Record::View(view) if is_view(view) => Some(Command::View(view)),
            Record::Safe(safe) if is_area(safe) => Some(Command::Safe(safe)),
            // A game with no string tables has no language to name.
            Record::Language(at) => {
                let (tag, version) = (languages.get(usize::from(at)), self.version?);
                tag.inspect(|tag| replay.note_language(tag, version)).cloned().map(Command::Language)
            }
            Record::Go(at) => Some(Command::Go(scenes.get(usize::from(at))?.clone())),
            Record::Set(..) => Some(Command::Set(Tweak::of_record(&record)?.into())),
            Record::MadeWith(simulation, pack) => {
                replay.outcome.made_with = Some(MadeWith { simulation, pack });
                None
            }
            Record::Hash(tick, hash) if tick <= self.ticks => {
                replay.outcome.add_hash(tick, u64::from_le_bytes(hash))?;
                None
            }
            Record::Baseline(name, most) => {
                replay.outcome.set_baseline(Count::ALL.into_iter().find(|count| count.name() == name)?, most);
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

impl Record {
    fn of_touch(finger: u8, touch: Touch) -> Self {
        match touch {
            Touch::Down(at) => Self::TouchDown(finger, at),
            Touch::DownOnScreen(at) => Self::TouchDownOnScreen(finger, at),
            Touch::Move(at) => Self::TouchMove(finger, at),
            Touch::Up(at) => Self::TouchUp(finger, at),
            Touch::Cancel => Self::TouchCancel(finger),
        }
    }
}

impl From<Gesture> for Record {
    fn from(gesture: Gesture) -> Self {
        match gesture {
            Gesture::Down(at) => Self::FingerDown(at),
            Gesture::Move(at) => Self::FingerMove(at),
            Gesture::Up(at) => Self::FingerUp(at),
            Gesture::Cancel => Self::FingerCancel,
            Gesture::Wheel(notches) => Self::Wheel(notches),
            Gesture::Key(key) => Self::Key(key.name().into()),
        }
    }
}

pub(super) fn is_compact(file: &[u8]) -> bool {
    file.len() >= 8 && Format::RECORDING.could_open(file)
}

fn body(file: &[u8]) -> Result<&[u8], ReplayError> {
    let (version, rest) = Format::RECORDING.split(file).ok_or_else(no_start)?;
    check_version(version).map(|()| rest)
}

fn no_start() -> ReplayError {
    ReplayError::new("the recording ends before its first tick").help("record it again")
}

pub(super) fn read(file: &[u8]) -> Result<Replay, ReplayError> {
    let mut decoder = Decoder::default();
    decoder.feed(file)?;
    decoder.names.map(|_| decoder.replay).ok_or_else(no_start)
}

pub(super) fn bless(file: &[u8], outcome: &Outcome) -> Result<Vec<u8>, ReplayError> {
    read(file)?;
    let (mut out, mut rest) = (file[..Format::HEADER_BYTES].to_vec(), body(file)?);
    while let Ok(Some(record)) = Record::take(&mut rest) {
        if !matches!(record, Record::MadeWith(..) | Record::Hash(..) | Record::Baseline(..) | Record::End) {
            record.put(&mut out);
        }
    }
    let hashes = outcome.hashes.iter().map(|&(tick, hash)| Record::Hash(tick, hash.to_le_bytes()));
    let baselines =
        outcome.baselines.iter().map(|&(count, most)| Record::Baseline(count.name().into(), most));
    let made_with = outcome.made_with.map(|made| Record::MadeWith(made.simulation, made.pack));
    let records = made_with.into_iter().chain(hashes).chain(baselines);
    records.chain([Record::End]).for_each(|record| record.put(&mut out));
    Ok(out)
}

/// Names are in the first record, and in tweaks. `None` if this one is in neither.
pub(super) fn renamed(file: &[u8], kind: RefKind, old: &str, new: &str) -> Option<Vec<u8>> {
    let mut rest = body(file).ok()?;
    let Record::Start(seed, scene, saved, mut names) = Record::take(&mut rest).ok()?? else { return None };
    let (mut start, [actions, axes, _, scenes]) =
        (Start { seed, scene, saved, ..Start::default() }, &mut names);
    let listed: &mut [String] = match kind {
        RefKind::Action => actions,
        RefKind::Axis => axes,
        RefKind::Scene => scenes,
        _ => &mut [],
    };
    let same: Vec<_> = listed.iter_mut().chain(start.names(kind)).filter(|name| *name == old).collect();
    let mut is_named = !same.is_empty();
    same.into_iter().for_each(|name| new.clone_into(name));
    let mut out = file[..Format::HEADER_BYTES].to_vec();
    Record::Start(start.seed, start.scene, start.saved, names).put(&mut out);
    let mut after = rest;
    while let Ok(Some(record)) = Record::take(&mut after) {
        let renamed = Tweak::of_record(&record).and_then(|tweak| tweak.renamed(kind, old, new));
        is_named |= renamed.is_some();
        renamed.map_or(record, |tweak| tweak.to_record()).put(&mut out);
        rest = after;
    }
    is_named.then(|| [&out, rest].concat())
}

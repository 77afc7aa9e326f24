//! What happened in one scene, from its load to the next: when each word changed, and when each line ran.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use tickloft_shared::bytecode::{Property, Word};
use tickloft_shared::ids::ScriptId;
use tickloft_sim::debug::{Change, Datum, Handle, Part, Sight};

use super::ticks::Ticks;
use crate::run::{Direction, Scene};

/// A pool with more entities alive than this is a crowd. Of all but its oldest, only rare changes keep their values.
const CROWD: f64 = 16.0;
/// A change is rare if there was none for this many ticks before it.
const RARE: u64 = 30;
/// A track or a life with its place in a map, roughly.
const ENTRY_BYTES: usize = 160;

/// What a word held at the end of a tick.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Held {
    Word(Word),
    /// Its owner did not exist, or had no such thing.
    Nothing,
    /// Only playing that tick again can tell.
    Unknown,
}

impl From<Option<Word>> for Held {
    fn from(word: Option<Word>) -> Self {
        word.map_or(Self::Nothing, Self::Word)
    }
}

struct Track {
    changed: Ticks,
    /// Before the first change.
    first: Held,
    /// Each from the end of its tick on.
    values: Vec<(u32, Held)>,
}

pub(crate) struct Visit {
    /// The tick of its load. Nothing is noted of the changes in that.
    pub first: u64,
    pub scene: Rc<Scene>,
    tracks: Vec<Track>,
    places: HashMap<Datum, usize>,
    /// The tracks that have changed in this tick, each with whether that is rare.
    open: Vec<(Datum, usize, bool)>,
    /// The ticks at whose ends each entity exists.
    lives: HashMap<Handle, Range<u64>>,
    /// By script and instruction.
    ran: Vec<Vec<Ticks>>,
    /// The ticks in which the script of each entity, and of the scene, ran.
    active: HashMap<Handle, Ticks>,
    /// The ticks in which any did.
    pub scripted: Ticks,
    /// By script: all that have run it.
    pub owners: Vec<Vec<Handle>>,
    pub bytes: usize,
}

impl Visit {
    pub fn new(first: u64, scene: Rc<Scene>) -> Self {
        let ran = scene.scripts().map(|_| Vec::new()).collect();
        let owners = scene.scripts().map(|_| Vec::new()).collect();
        let (tracks, places, open, lives, active, scripted) = Default::default();
        Self { first, scene, tracks, places, open, lives, ran, active, scripted, owners, bytes: 0 }
    }

    #[inline]
    pub fn note_instruction(&mut self, script: ScriptId, at: u16, tick: u64) {
        let (ran, at) = (&mut self.ran[script.index()], usize::from(at));
        if at >= ran.len() {
            self.bytes += (at + 1 - ran.len()) * size_of::<Ticks>();
            ran.resize_with(at + 1, Ticks::default);
        }
        self.bytes += ran[at].add(tick);
    }

    pub fn note_handler(&mut self, owner: Handle, script: ScriptId, tick: u64) {
        let ticks = self.active.entry(owner).or_insert_with(|| {
            self.bytes += ENTRY_BYTES;
            self.owners[script.index()].push(owner);
            Ticks::default()
        });
        self.bytes += ticks.add(tick) + self.scripted.add(tick);
    }

    pub fn note_change(&mut self, Change { datum, before }: Change, tick: u64) {
        if datum.part == Part::Exists {
            let life = self.lives.entry(datum.owner).or_insert(tick..u64::MAX);
            if before.is_some_and(Word::as_flag) {
                life.end = tick;
            }
            self.bytes += ENTRY_BYTES / 2;
            return;
        }
        let place = *self.places.entry(datum).or_insert_with(|| {
            self.bytes += ENTRY_BYTES;
            self.tracks.push(Track { changed: Ticks::default(), first: before.into(), values: Vec::new() });
            self.tracks.len() - 1
        });
        let changed = &mut self.tracks[place].changed;
        if changed.last() != Some(tick) {
            self.open.push((datum, place, changed.last().is_none_or(|last| tick - last > RARE)));
            self.bytes += changed.add(tick);
        }
    }

    /// Notes what the words that have changed hold now, if `keeps_values` and they are worth the memory.
    pub fn end_tick(&mut self, sight: Sight, tick: u64, keeps_values: bool) {
        // An entity that has become its pool's oldest is no longer one of the crowd.
        let successions = self.open.iter().filter(|open| matches!(open.0.part, Part::Oldest(_)));
        for owner in Vec::from_iter(successions.filter_map(|open| sight.read(open.0)).map(Handle)) {
            let properties =
                Property::ALL.iter().map(|&property| Datum { owner, part: Part::Property(property) });
            self.open.extend(properties.filter_map(|datum| Some((datum, *self.places.get(&datum)?, true))));
        }
        for (datum, place, is_rare) in self.open.drain(..) {
            let of_pool = |part: fn(u16) -> Part| sight.read(Datum::shared(part(datum.owner.pool() as u16)));
            let is_kept = is_rare
                || datum.owner == Handle::NONE
                || of_pool(Part::Count).is_some_and(|count| count.as_number() <= CROWD)
                || of_pool(Part::Oldest) == Some(datum.owner.0);
            let held = if keeps_values && is_kept { sight.read(datum).into() } else { Held::Unknown };
            let values = &mut self.tracks[place].values;
            if values.last().is_none_or(|last| last.1 != held) {
                let room = values.capacity();
                values.push((tick as u32, held));
                self.bytes += (values.capacity() - room) * size_of::<(u32, Held)>();
            }
        }
    }

    /// `None` for a word that has not changed so far, and so holds the same in every tick of its owner's life.
    pub fn held(&self, datum: Datum, tick: u64) -> Option<Held> {
        let exists = self.lives.get(&datum.owner).is_some_and(|life| life.contains(&tick));
        match datum.part {
            Part::Exists => return Some(Held::Word(Word::flag(exists))),
            Part::Property(Property::Alive) if !exists => return Some(Held::Word(Word::flag(false))),
            _ if !exists && datum.owner != Handle::NONE => return Some(Held::Nothing),
            Part::Property(Property::Age) => return Some(Held::Unknown),
            _ => {}
        }
        let track = &self.tracks[*self.places.get(&datum)?];
        let earlier = &track.values[..track.values.partition_point(|&(from, _)| u64::from(from) <= tick)];
        Some(earlier.last().map_or(track.first, |last| last.1))
    }

    /// The nearest tick, from `from` on, in which a word may have changed.
    pub fn change(&self, datum: Datum, from: u64, direction: Direction) -> Option<u64> {
        let life = self.lives.get(&datum.owner);
        if datum.part == Part::Property(Property::Age) && life.is_some_and(|life| life.contains(&from)) {
            return Some(from);
        }
        let ends = life.into_iter().flat_map(|life| [life.start, life.end]);
        let ahead =
            ends.filter(|&end| if direction == Direction::Forwards { end >= from } else { end <= from });
        let changed =
            self.places.get(&datum).and_then(|&at| self.tracks[at].changed.nearest(from, direction));
        direction.nearest(ahead.chain(changed))
    }

    /// The nearest tick, from `from` on, in which an instruction may have run.
    pub fn ran(&self, script: ScriptId, at: u16, from: u64, direction: Direction) -> Option<u64> {
        self.ran.get(script.index())?.get(usize::from(at))?.nearest(from, direction)
    }

    /// The same for any of an owner's script.
    pub fn acted(&self, owner: Handle, from: u64, direction: Direction) -> Option<u64> {
        self.active.get(&owner)?.nearest(from, direction)
    }
}

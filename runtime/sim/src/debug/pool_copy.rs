//! A copy of all that can be read of one pool's entities, to tell what has changed since it was last compared.
//!
//! Most systems leave most pools alone, and those that do not mostly only move things. So a pool is passed over while
//! its fingerprint is the same, and a row's other words are while their own fingerprint is.

use tickloft_shared::bytecode::{Property, STATE_WORD, Word};
use tickloft_shared::ids::FieldId;

use super::catalog::{BUILT_IN, own_values};
use super::{Change, Datum, Handle, Part, Sight};
use crate::core::entity::EntityRow;
use crate::scene::entities::Table;
use crate::scene::level::LoadedPrefab;
use crate::script::debug as script;
use crate::systems::fields;

/// Stands for a word that an entity lacks. No value has these bits, short of having all of 64 tags.
const MISSING: Word = Word(u64::MAX);
/// The first columns.
const MOTION: [Property; 4] = [Property::Position, Property::Offset, Property::Velocity, Property::Speed];

struct Column {
    part: Part,
    /// The pack's own number for a field, if it lists it.
    field: Option<FieldId>,
    /// By slot.
    words: Vec<Word>,
}

impl Column {
    #[inline]
    fn read(&self, sight: Sight, at: EntityRow) -> Word {
        let word = match (self.field, self.part) {
            (Some(field), _) => fields::get(sight.0, at, field).ok(),
            (None, Part::Field(place)) => sight.baked_field(at, place.into()),
            (_, Part::Memory(word)) => script::memory(sight.0, Some(at), word),
            _ => sight.of_row(at, self.part),
        };
        word.unwrap_or(MISSING)
    }
}

#[derive(Default)]
pub(super) struct PoolCopy {
    columns: Vec<Column>,
    /// By slot: whose words these are, and the fingerprint of those that are not of its motion.
    owners: Vec<(Handle, u64)>,
    fingerprint: u64,
    /// Its oldest entity, and how many it has.
    summary: [Option<Word>; 2],
    /// By row, while the pool is compared.
    row_prints: Vec<u64>,
}

impl PoolCopy {
    pub fn new(prefab: &LoadedPrefab) -> Self {
        // An age changes in every step.
        let others = Property::ALL.iter().copied().filter(|it| *it != Property::Age && !MOTION.contains(it));
        let parts = (MOTION.into_iter().chain(others).map(Part::Property))
            .chain([false, true].into_iter().filter(|_| prefab.retagged).map(Part::Tags))
            .chain(own_values(prefab).into_iter().map(Part::Own))
            .chain((prefab.script_words > 0).then_some(Part::Memory(STATE_WORD)));
        Self {
            columns: parts.map(|part| Column { part, field: None, words: Vec::new() }).collect(),
            ..Self::default()
        }
    }

    /// Nothing has written the field so far.
    pub fn add_field(&mut self, sight: Sight, place: u16, field: Option<FieldId>) {
        if self.columns.iter().all(|column| column.part != Part::Field(place)) {
            let baked = |owner: Handle| sight.baked_field(sight.0.find(owner.into())?, place.into());
            let words = self.owners.iter().map(|owner| baked(owner.0).unwrap_or(MISSING)).collect();
            self.columns.push(Column { part: Part::Field(place), field, words });
        }
    }

    /// A fingerprint leaves out what is worked out, such as `in_view`, so with `all` none is trusted.
    pub fn compare(&mut self, sight: Sight, pool: usize, all: bool, changes: &mut Vec<Change>) {
        let table = &sight.0.tables[pool];
        let fingerprint = fingerprint(table);
        if std::mem::replace(&mut self.fingerprint, fingerprint) == fingerprint && !all {
            return;
        }
        for (owner, _) in self.owners.iter_mut().filter(|owner| owner.0 != Handle::NONE) {
            if sight.0.find((*owner).into()).is_none() {
                changes.push(existence(std::mem::replace(owner, Handle::NONE), true));
            }
        }
        let mut prints = std::mem::take(&mut self.row_prints);
        prints.clear();
        prints.extend((0..table.len()).map(|row| u64::from(table.liveness.is_despawning(row))));
        each_other_word(table, |row, word| prints[row] = mixed(prints[row] ^ word));
        for (row, &print) in prints.iter().enumerate() {
            let slot = table.liveness.slots.slot(row);
            let is_whole = all || self.owners.get(slot).is_none_or(|owner| owner.1 != print);
            self.compare_row(sight, EntityRow { pool, row }, is_whole, changes);
            self.owners[slot].1 = print;
        }
        self.row_prints = prints;
        for (held, part) in self.summary.iter_mut().zip([Part::Oldest(pool as u16), Part::Count(pool as u16)])
        {
            let datum = Datum::shared(part);
            let before = std::mem::replace(held, sight.read(datum));
            changes.extend((before != *held).then_some(Change { datum, before }));
        }
    }

    /// Unless `is_whole`, only its motion.
    pub fn compare_row(&mut self, sight: Sight, at: EntityRow, is_whole: bool, changes: &mut Vec<Change>) {
        let table = &sight.0.tables[at.pool];
        let (owner, slot) = (Handle::from(table.entity(at.row)), table.liveness.slots.slot(at.row));
        if self.owners.is_empty() {
            let following =
                (0..).zip(BUILT_IN.iter()).filter(|(_, spec)| fields::following(sight.0, at, spec).is_some());
            following.for_each(|(place, _)| self.add_field(sight, place, None));
        }
        if slot >= self.owners.len() {
            self.owners.resize(slot + 1, (Handle::NONE, 0));
            self.columns.iter_mut().for_each(|column| column.words.resize(slot + 1, MISSING));
        }
        let last = std::mem::replace(&mut self.owners[slot].0, owner);
        if last != owner {
            changes.extend((last != Handle::NONE).then(|| existence(last, true)));
            changes.push(existence(owner, false));
        }
        let count = if is_whole || last != owner { self.columns.len() } else { MOTION.len() };
        for column in &mut self.columns[..count] {
            let now = column.read(sight, at);
            let before = std::mem::replace(&mut column.words[slot], now);
            if before != now && last == owner {
                let datum = Datum { owner, part: column.part };
                changes.push(Change { datum, before: (before != MISSING).then_some(before) });
            }
        }
    }
}

fn existence(owner: Handle, before: bool) -> Change {
    Change { datum: Datum { owner, part: Part::Exists }, before: Some(Word::flag(before)) }
}

#[inline]
fn mixed(word: u64) -> u64 {
    let product = u128::from(word ^ 0xa076_1d64_78bd_642f) * 0xd6e8_feb8_6659_fd93;
    product as u64 ^ (product >> 64) as u64
}

/// Changes, but for a tiny chance, whenever an entity comes, goes, or has a property or a field set.
fn fingerprint(table: &Table) -> u64 {
    let len = table.len();
    if len == 0 {
        return 0;
    }
    let (mut sum, mut salt) = ((table.liveness.staying() as u64) << 32 | len as u64, 0u64);
    // The terms do not wait for one another, which a chained hash's would.
    let mut add = |word: u64| {
        salt = salt.wrapping_add(0x9e37_79b9_7f4a_7c15);
        sum = sum.wrapping_add(mixed(word ^ salt));
    };
    for vectors in [&*table.position, &*table.velocity] {
        vectors.iter().take(len).for_each(|&vector| add(Word::vector(vector).0));
    }
    each_other_word(table, |_, word| add(word));
    sum
}

/// All that a row's properties and fields are made of, but for its position and its velocity, a column at a time.
#[inline(always)]
fn each_other_word(table: &Table, mut take: impl FnMut(usize, u64)) {
    let len = table.len();
    macro_rules! column {
        ($column:expr, $word:expr) => {
            $column.iter().take(len).map($word).enumerate().for_each(|(row, word)| take(row, word))
        };
    }
    let serials = table.liveness.slots.serials().iter().zip(table.rotation.iter());
    for (row, (&serial, rotation)) in serials.enumerate() {
        take(row, u64::from(rotation.0) << 32 | u64::from(serial));
    }
    column!(table.scale, |&scale| Word::vector(scale).0);
    column!(table.sprite, |sprite| {
        let looks =
            u64::from(sprite.frame) << 16 | u64::from(sprite.order as u16 ^ u16::from(sprite.flips) << 14);
        looks << 32 | u64::from(u32::from_ne_bytes(sprite.tint.0))
    });
    column!(table.health, |health| health.points.to_bits());
    column!(table.animator, |animator| u64::from(animator.clip.0));
    column!(table.grounding, |grounding| u64::from(grounding.on_floor));
    column!(table.link, |link| link.parent.to_word().0 ^ Word::vector(link.local.position).0);
    for (row, own) in table.variables.iter().take(len).enumerate() {
        own.0.iter().for_each(|value| take(row, value.to_bits()));
    }
    if !table.prefab.written.is_empty() {
        (0..len).for_each(|row| take(row, table.written_fingerprint(row)));
    }
}

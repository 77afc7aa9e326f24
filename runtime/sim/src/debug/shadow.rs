//! Finds every word of the state that changes in a traced step, also one that is changed back before the step ends.
//!
//! Scripts' memory can be huge, so only the words that an instruction may write are compared. All else is held
//! against a copy: after an instruction or an action the entities that it names, and after a system each pool whose
//! fingerprint has changed.

use tickloft_shared::bytecode::{Property, STATE_WORD, Word};
use tickloft_shared::ids::FieldId;

use super::catalog::{field_place, own_values};
use super::writes::Writes;
use super::{Datum, Handle, Part, Point, Sight};
use crate::core::entity::EntityRow;
use crate::scene::entities::Table;
use crate::systems::fields;

#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub datum: Datum,
    pub before: Option<Word>,
}

/// Stands for a word that an entity lacks. No value has these bits, short of having all of 64 tags.
const MISSING: Word = Word(u64::MAX);

struct Column {
    part: Part,
    /// The pack's own number for a field, which saves looking it up.
    field: Option<FieldId>,
    /// By slot.
    words: Vec<Word>,
}

impl Column {
    #[inline]
    fn read(&self, sight: Sight, at: EntityRow) -> Word {
        let word = match (self.field, self.part) {
            (Some(field), _) => fields::get(sight.0, at, field).ok(),
            (_, Part::Memory(word)) => crate::script::debug::memory(sight.0, Some(at), word),
            _ => sight.of_row(at, self.part),
        };
        word.unwrap_or(MISSING)
    }
}

#[derive(Default)]
struct PoolCopy {
    columns: Vec<Column>,
    /// By slot.
    owners: Vec<Handle>,
    fingerprint: u64,
    /// Its oldest entity, and how many it has.
    summary: [Option<Word>; 2],
}

pub struct Shadow {
    pools: Vec<PoolCopy>,
    values: Vec<f64>,
    /// How many of the pack's fields have columns. An edit can add one.
    fields: usize,
    /// What may have changed since the last point, and what each of its data held.
    writes: Writes,
    held: Vec<Option<Word>>,
    affected: Option<Handle>,
    /// All of scripts' memory, during an edit.
    memory: Vec<Word>,
    /// Those found since the caller last emptied this. An entity that comes or goes is one change, of `Part::Exists`.
    pub changes: Vec<Change>,
}

impl Shadow {
    /// Starts from the world as it is. Its changes are then the coming of each entity.
    pub fn new(sight: Sight) -> Self {
        let pools = sight.0.level.prefabs.iter().map(|prefab| {
            // An age changes in every step.
            let properties =
                Property::ALL.iter().copied().filter(|&it| it != Property::Age).map(Part::Property);
            let parts = properties
                .chain([false, true].into_iter().filter(|_| prefab.retagged).map(Part::Tags))
                .chain(own_values(prefab).into_iter().map(Part::Own))
                .chain((prefab.script_words > 0).then_some(Part::Memory(STATE_WORD)));
            let columns = parts.map(|part| Column { part, field: None, words: Vec::new() }).collect();
            PoolCopy { columns, ..PoolCopy::default() }
        });
        let mut shadow = Self {
            pools: pools.collect(),
            values: sight.0.state.values.to_vec(),
            fields: 0,
            writes: Writes::default(),
            held: Vec::new(),
            affected: None,
            memory: Vec::new(),
            changes: Vec::new(),
        };
        shadow.add_fields(sight);
        shadow.compare_pools(sight, true);
        shadow.changes.retain(|change| change.datum.part == Part::Exists);
        shadow
    }

    /// Call it at every point of the scene that it was made in.
    pub fn reach(&mut self, sight: Sight, point: Point) {
        if let Point::Fault { .. } = point {
            return;
        }
        self.compare_writes(sight);
        match point {
            Point::Instruction(instruction) => {
                self.writes.clear();
                self.writes.add(sight, instruction);
                self.held.clear();
                self.held.extend(self.writes.data.iter().map(|&datum| sight.read(datum)));
                let left = Writes::state_left(sight, instruction);
                self.changes.extend(left.map(|datum| Change { datum, before: sight.read(datum) }));
            }
            // The instruction or the action goes on, so what it may write is still open.
            Point::Affects { entity, .. } => {
                self.compare_entity(sight, entity.into());
                (self.affected, self.writes.values) = (Some(entity.into()), true);
            }
            Point::Action { me, .. } => {
                self.writes.clear();
                self.writes.entity(me.into());
            }
            Point::Return | Point::Spawn(_) => self.writes.clear(),
            _ => {
                self.writes.clear();
                self.compare_memory(sight);
                self.add_fields(sight);
                self.compare_values(sight);
                self.compare_pools(sight, matches!(point, Point::End));
                if let Point::Edit = point {
                    self.memory.extend(sight.0.memory.all().iter().map(|word| word.get()));
                }
            }
        }
    }

    fn compare_writes(&mut self, sight: Sight) {
        for (&datum, held) in self.writes.data.iter().zip(&mut self.held) {
            let before = std::mem::replace(held, sight.read(datum));
            if before != *held {
                self.changes.push(Change { datum, before });
            }
        }
        for nth in 0..self.writes.entities.len() {
            self.compare_entity(sight, self.writes.entities[nth]);
        }
        self.affected.take().into_iter().for_each(|entity| self.compare_entity(sight, entity));
        if self.writes.values {
            self.compare_values(sight);
        }
    }

    fn compare_entity(&mut self, sight: Sight, entity: Handle) {
        if let Some(at) = sight.0.find(entity.into()) {
            self.pools[at.pool].compare_row(sight, at, &mut self.changes);
        }
    }

    fn compare_values(&mut self, sight: Sight) {
        let values: &[f64] = &sight.0.state.values;
        if bytemuck::cast_slice::<f64, u8>(values) == bytemuck::cast_slice::<f64, u8>(&self.values) {
            return;
        }
        for (slot, (copy, now)) in (0..).zip(self.values.iter_mut().zip(values)) {
            let before = std::mem::replace(copy, *now);
            if before.to_bits() != now.to_bits() {
                self.changes.push(Change {
                    datum: Datum::shared(Part::Value(slot)),
                    before: Some(Word::number(before)),
                });
            }
        }
    }

    fn compare_memory(&mut self, sight: Sight) {
        for (word, (before, now)) in (0..).zip(self.memory.drain(..).zip(sight.0.memory.all())) {
            let datum = (before != now.get()).then(|| sight.instance_word(word)).flatten();
            self.changes.extend(datum.map(|datum| Change { datum, before: Some(before) }));
        }
    }

    fn add_fields(&mut self, sight: Sight) {
        let pack = &sight.0.level.pack;
        for field in (self.fields..pack.header.fields.len()).map(|id| FieldId(id as u16)) {
            let place = field_place(pack, field);
            let pools = self.pools.iter_mut().zip(&sight.0.level.prefabs);
            for (pool, _) in pools.filter(|(_, prefab)| prefab.owner_of(pack.field(field)).is_some()) {
                let baked = |&owner: &Handle| sight.baked_field(sight.0.find(owner.into())?, place.into());
                let words = pool.owners.iter().map(|owner| baked(owner).unwrap_or(MISSING)).collect();
                pool.columns.push(Column { part: Part::Field(place), field: Some(field), words });
            }
        }
        self.fields = pack.header.fields.len();
    }

    /// A fingerprint leaves out what is worked out, such as `in_view`, so at the end of a step none is trusted.
    fn compare_pools(&mut self, sight: Sight, all: bool) {
        for (pool, (copy, table)) in self.pools.iter_mut().zip(&sight.0.tables).enumerate() {
            let fingerprint = fingerprint(table);
            if std::mem::replace(&mut copy.fingerprint, fingerprint) == fingerprint && !all {
                continue;
            }
            for owner in copy.owners.iter_mut().filter(|owner| **owner != Handle::NONE) {
                if sight.0.find((*owner).into()).is_none() {
                    self.changes.push(existence(std::mem::replace(owner, Handle::NONE), true));
                }
            }
            (0..table.len())
                .for_each(|row| copy.compare_row(sight, EntityRow { pool, row }, &mut self.changes));
            for (held, part) in
                copy.summary.iter_mut().zip([Part::Oldest(pool as u16), Part::Count(pool as u16)])
            {
                let datum = Datum::shared(part);
                let before = std::mem::replace(held, sight.read(datum));
                self.changes.extend((before != *held).then_some(Change { datum, before }));
            }
        }
    }
}

impl PoolCopy {
    fn compare_row(&mut self, sight: Sight, at: EntityRow, changes: &mut Vec<Change>) {
        let table = &sight.0.tables[at.pool];
        let (owner, slot) = (Handle::from(table.entity(at.row)), table.liveness.slots.slot(at.row));
        if slot >= self.owners.len() {
            self.owners.resize(slot + 1, Handle::NONE);
            self.columns.iter_mut().for_each(|column| column.words.resize(slot + 1, MISSING));
        }
        let last = std::mem::replace(&mut self.owners[slot], owner);
        if last != owner {
            changes.extend((last != Handle::NONE).then(|| existence(last, true)));
            changes.push(existence(owner, false));
        }
        for column in &mut self.columns {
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

/// Changes, but for a tiny chance, whenever an entity comes, goes, or has a property or a field set.
fn fingerprint(table: &Table) -> u64 {
    let len = table.len();
    if len == 0 {
        return 0;
    }
    let mut sum = (table.liveness.staying() as u64) << 32 | len as u64;
    let mut salt = 0u64;
    // The terms do not wait for one another, which a chained hash's would.
    let mut add = |word: u64| {
        salt = salt.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let product = u128::from(word ^ salt) * 0xd6e8_feb8_6659_fd93;
        sum = sum.wrapping_add(product as u64 ^ (product >> 64) as u64);
    };
    for vectors in [&*table.position, &*table.scale, &*table.velocity] {
        vectors.iter().take(len).for_each(|&vector| add(Word::vector(vector).0));
    }
    for (rotation, &serial) in table.rotation.iter().zip(table.liveness.slots.serials()).take(len) {
        add(u64::from(rotation.0) << 32 | u64::from(serial));
    }
    for sprite in table.sprite.iter().take(len) {
        let looks =
            u64::from(sprite.frame) << 16 | u64::from(sprite.order as u16 ^ u16::from(sprite.flips) << 14);
        add(looks << 32 | u64::from(u32::from_ne_bytes(sprite.tint.0)));
    }
    table.health.iter().take(len).for_each(|health| add(health.points.to_bits()));
    table.animator.iter().take(len).for_each(|animator| add(animator.clip.0.into()));
    table.grounding.iter().take(len).for_each(|grounding| add(grounding.on_floor.into()));
    table
        .link
        .iter()
        .take(len)
        .for_each(|link| add(link.parent.to_word().0 ^ Word::vector(link.local.position).0));
    table.variables.iter().take(len).flat_map(|own| own.0).for_each(|value| add(value.to_bits()));
    if !table.prefab.written.is_empty() {
        (0..len).for_each(|row| add(table.written_fingerprint(row)));
    }
    sum
}

//! Finds every word of the state that changes in a traced step, also one that is changed back before the step ends.
//!
//! Scripts' memory can be huge, so only the words that an instruction may write are compared. All else is held
//! against a copy: after an instruction or an action the entities that it names, and after a system each pool whose
//! fingerprint has changed.

use tickloft_shared::bytecode::Word;
use tickloft_shared::ids::FieldId;

use super::catalog::field_place;
use super::pool_copy::PoolCopy;
use super::writes::Writes;
use super::{Change, Datum, Handle, Part, Point, Sight};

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
        let mut shadow = Self {
            pools: sight.0.level.prefabs.iter().map(PoolCopy::new).collect(),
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
            self.pools[at.pool].compare_row(sight, at, true, &mut self.changes);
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
            let pools = self.pools.iter_mut().zip(&sight.0.level.prefabs);
            let owners = pools.filter(|(_, prefab)| prefab.owner_of(pack.field(field)).is_some());
            owners.for_each(|(pool, _)| pool.add_field(sight, field_place(pack, field), Some(field)));
        }
        self.fields = pack.header.fields.len();
    }

    fn compare_pools(&mut self, sight: Sight, all: bool) {
        for (pool, copy) in self.pools.iter_mut().enumerate() {
            copy.compare(sight, pool, all, &mut self.changes);
        }
    }
}

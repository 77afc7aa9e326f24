//! What scripts and rules have written over a prefab for single entities: components' fields, and tags.
//!
//! A pool stores only what the bake found a write for, so one that nothing writes has no memory here. What has not
//! been written adds nothing to the hash, so that does not depend on what is stored either.

use std::borrow::Cow;

use tickloft_shared::bytecode::Word;
use tickloft_shared::ids::{FieldId, Tags};
use tickloft_shared::schema::Described;

use super::columns::Table;
use crate::core::entity::Entity;
use crate::core::persist::{Misfit, Reader, Writer};
use crate::scene::level::{Config, ConfigLayout, LoadedPrefab};

/// Stands for a field that is as it was baked. No value has these bits, which are NaN as a number and as a vector.
const UNWRITTEN: Word = Word(u64::MAX);

pub(crate) struct Written {
    /// By row, one for each of [`LoadedPrefab::written`].
    words: Vec<Word>,
    /// By row: the tags in which it differs from its prefab.
    toggled: Vec<Tags>,
    /// The serials and toggled tags of entities that were removed since contacts were last found, for `Untouch`.
    departed: Vec<(u32, Tags)>,
    /// At least every tag that is toggled in a live row. It only saves searching, so it is no state.
    ever_toggled: Tags,
    /// False only if no row has a child. It is no state either.
    pub has_children: bool,
}

impl Written {
    pub fn new(prefab: &LoadedPrefab) -> Self {
        let capacity = prefab.budget.capacity as usize;
        let retagged = if prefab.retagged { capacity } else { 0 };
        Self {
            words: vec![UNWRITTEN; prefab.written.len() * capacity],
            toggled: vec![Tags::NONE; retagged],
            departed: Vec::with_capacity(retagged),
            ever_toggled: Tags::NONE,
            has_children: prefab.has_children,
        }
    }

    pub fn row_bytes(prefab: &LoadedPrefab) -> usize {
        let tags = if prefab.retagged { size_of::<(Tags, (u32, Tags))>() } else { 0 };
        prefab.written.len() * size_of::<Word>() + tags
    }

    /// Makes room in each row for the field that was last added to [`LoadedPrefab::written`].
    pub(super) fn widen(&mut self, prefab: &LoadedPrefab) {
        let before = prefab.written.len() - 1;
        let row = |row: usize| self.words[row * before..][..before].iter().copied().chain([UNWRITTEN]);
        self.words = (0..prefab.budget.capacity as usize).flat_map(row).collect();
    }

    pub fn forget_departed(&mut self) {
        self.departed.clear();
    }
}

impl<'w> Table<'w> {
    /// One entity's fields for a component, if it has it and that is enabled. Once a field has been written they are a
    /// copy, whose lists are empty.
    #[inline]
    pub fn fields<T: Described + Clone>(&self, config: &'w Config<T>, row: usize) -> Option<Cow<'w, T>> {
        match config.varies() {
            false => config.get(self.variant(row)).map(Cow::Borrowed),
            true if self.is_enabled(config, row) => self.stored_fields(config, row),
            true => None,
        }
    }

    /// As [`Self::fields`], enabled or not.
    #[inline(never)]
    pub fn stored_fields<T: Described + Clone>(
        &self,
        config: &'w Config<T>,
        row: usize,
    ) -> Option<Cow<'w, T>> {
        let baked = config.get(self.variant(row))?;
        if config.cells.iter().all(|&(_, cell)| self.cell(row, cell).is_none()) {
            return Some(Cow::Borrowed(baked));
        }
        let mut own = T::blank();
        self.fill(config, row, baked, &mut own);
        Some(Cow::Owned(own))
    }

    /// Gives `own` the words of `baked`, and then those that have been written for a row.
    pub fn fill<T: Described>(&self, layout: &ConfigLayout, row: usize, baked: &T, own: &mut T) {
        own.copy_words(baked);
        for &(place, cell) in &layout.cells {
            if let Some(word) = self.cell(row, cell) {
                own.set_word(place, word, &self.prefab.wide_tag_sets);
            }
        }
    }

    /// False too if the prefab lacks the component.
    #[inline]
    pub fn is_enabled(&self, layout: &ConfigLayout, row: usize) -> bool {
        if !layout.switches() {
            return layout.exists();
        }
        let written = layout.enabled_cell.and_then(|cell| self.cell(row, cell));
        written.map_or_else(|| layout.starts_enabled(self.variant(row)), Word::as_flag)
    }

    #[inline]
    fn cell(&self, row: usize, cell: usize) -> Option<Word> {
        Some(self.written.words[row * self.prefab.written.len() + cell]).filter(|&word| word != UNWRITTEN)
    }

    /// Changes, but for a chance of one in 2⁶⁴, whenever any of a row's fields does.
    #[inline]
    pub fn written_fingerprint(&self, row: usize) -> u64 {
        let stride = self.prefab.written.len();
        let mix = |sum: u64, word: &Word| (sum ^ word.0).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        self.written.words[row * stride..][..stride].iter().fold(0, mix)
    }

    fn cell_of(&self, field: FieldId) -> Option<usize> {
        self.prefab.written.iter().position(|&(own, _)| own == field)
    }

    /// `None` while the field is as it was baked.
    pub fn written_word(&self, row: usize, field: FieldId) -> Option<Word> {
        self.cell(row, self.cell_of(field)?)
    }

    /// The word must fit the field. False if the pool does not store that field.
    pub fn write_word(&mut self, row: usize, field: FieldId, word: Word) -> bool {
        let first = row * self.prefab.written.len();
        self.cell_of(field).map(|cell| self.written.words[first + cell] = word).is_some()
    }

    /// Makes a field as it was baked again.
    pub fn forget_word(&mut self, row: usize, field: FieldId) {
        self.write_word(row, field, UNWRITTEN);
    }

    /// False only if no row has one of the tags.
    #[inline]
    pub fn may_have(&self, tags: Tags) -> bool {
        self.prefab.tags.meets(tags) || self.written.ever_toggled.meets(tags)
    }

    /// True only if every row has one of the tags.
    #[inline]
    pub fn all_have(&self, tags: Tags) -> bool {
        Tags(self.prefab.tags.0 & !self.written.ever_toggled.0).meets(tags)
    }

    /// Whether an entity has one of the tags now.
    #[inline]
    pub fn has(&self, row: usize, tags: Tags) -> bool {
        self.tags(row).meets(tags)
    }

    #[inline]
    pub fn tags(&self, row: usize) -> Tags {
        Tags(self.prefab.tags.0 ^ self.written.toggled.get(row).map_or(0, |toggled| toggled.0))
    }

    /// Of an entity of this pool that is alive, or was when contacts were last found.
    #[inline]
    pub fn last_tags(&self, entity: Entity) -> Tags {
        if !self.prefab.retagged {
            return self.prefab.tags;
        }
        if let Some(row) = self.liveness.slots.row(entity.key()) {
            return self.tags(row);
        }
        let departed = self.written.departed.iter().find(|(serial, _)| *serial == entity.key().serial);
        Tags(self.prefab.tags.0 ^ departed.map_or(0, |(_, toggled)| toggled.0))
    }

    /// Adds or removes tags. It does nothing where the pool stores none.
    pub fn set_tags(&mut self, row: usize, tags: Tags, on: bool) {
        let now = if on { self.tags(row).0 | tags.0 } else { self.tags(row).0 & !tags.0 };
        if let Some(toggled) = self.written.toggled.get_mut(row) {
            *toggled = Tags(now ^ self.prefab.tags.0);
            self.written.ever_toggled.0 |= toggled.0;
        }
    }

    #[inline]
    pub(super) fn start_written(&mut self, row: usize) {
        let stride = self.prefab.written.len();
        if stride > 0 {
            self.written.words[row * stride..][..stride].fill(UNWRITTEN);
        }
        if let Some(toggled) = self.written.toggled.get_mut(row) {
            *toggled = Tags::NONE;
        }
    }

    /// Call it while `row` is still alive. The last row takes its place.
    #[inline]
    pub(super) fn remove_written(&mut self, row: usize) {
        let (stride, last) = (self.prefab.written.len(), self.len() - 1);
        let Written { words, toggled, departed, .. } = &mut *self.written;
        if stride > 0 {
            words.copy_within(last * stride..(last + 1) * stride, row * stride);
        }
        if let Some(&own) = toggled.get(row) {
            if !own.is_empty() && departed.len() < toggled.len() {
                departed.push((self.liveness.slots.key(row).serial, own));
            }
            toggled[row] = toggled[last];
        }
    }

    pub(super) fn save_written(&self, out: &mut Writer) {
        for (cell, (_, name)) in self.prefab.written.iter().enumerate() {
            let mut out = out.section(name);
            (0..self.len())
                .for_each(|row| out.item(row).put("word", &self.cell(row, cell).map(|word| word.0)));
        }
        if self.prefab.retagged {
            out.rows("tags", &self.written.toggled[..self.len()]);
            out.put("departed", &self.written.departed);
        }
    }

    pub(super) fn load_written(&mut self, input: &mut Reader) -> Result<(), Misfit> {
        let (stride, len, written) = (self.prefab.written.len(), self.len(), &mut *self.written);
        for cell in 0..stride {
            for row in 0..len {
                written.words[row * stride + cell] = input.take::<Option<u64>>()?.map_or(UNWRITTEN, Word);
            }
        }
        if self.prefab.retagged {
            input.fill(&mut written.toggled[..len])?;
            input.refill(&mut written.departed, self.prefab.budget.capacity)?;
            written.ever_toggled = Tags(written.toggled[..len].iter().fold(0, |all, tags| all | tags.0));
        }
        written.has_children |= self.prefab.adopts;
        Ok(())
    }
}

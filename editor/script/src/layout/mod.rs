//! Gives each variable its place: in its instance's memory, among the globals, or in the table of values.
//!
//! The table is what screens, rules and saves see, and all that outlasts a scene. A variable of one plain word, or an
//! array of those, is one value. Other data is a value for each of its fields.

mod baked;
mod columns;
mod values;

use std::collections::{BTreeMap, BTreeSet};

pub use baked::BakedTypes;
use tickloft_shared::bytecode::{Address, Column, HEADER_WORDS, MAX_DATA, MAX_MEMORY, Space};
use tickloft_shared::game::ValueSpec;
use tickloft_shared::ids::ValueId;
use tickloft_shared::pack::ValueNames;
pub use values::SharedValue;

use crate::Mention;
use crate::flaw::{Flaw, Flaws};
use crate::syntax::tree::Storage;
use crate::typed::{Checked, Variable, VariableId};
use crate::types::{Data, Fill, Known, Ty};

/// A `scene` variable of more words than this is for scripts alone.
const MOST_SHOWN: u32 = 4096;

#[derive(Clone, Copy, Debug)]
pub enum Location {
    At(Address),
    Value(ValueId),
}

#[derive(Debug, Default)]
pub struct Layout {
    /// By variable.
    pub variables: Vec<Location>,
    /// The lists of `project.ron`, by value.
    pub project_lists: BTreeMap<usize, Address>,
    /// How many words the globals are, and how each variable's start.
    pub globals: u32,
    pub starts: BTreeMap<VariableId, Vec<Fill>>,
    pub columns: Vec<Column>,
    /// They follow those of `project.ron`.
    pub values: Vec<SharedValue>,
    pub value_names: Vec<ValueNames>,
    /// The cells that name a saved row which has no `was`.
    pub saved_keys: Vec<Mention>,
    /// The variables that are more than one value, or none.
    pub compound: Vec<VariableId>,
}

struct Planner<'a> {
    checked: &'a Checked,
    project_values: &'a [ValueSpec],
    /// The values that screens take icons or colours from.
    bound: &'a BTreeSet<String>,
    flaws: &'a mut Flaws,
    layout: Layout,
    /// The words of [`Space::Values`], and the numbers of the table, that are taken.
    value_words: u32,
    slots: usize,
}

pub fn lay_out(
    checked: &Checked,
    project_values: &[ValueSpec],
    bound: &BTreeSet<String>,
    flaws: &mut Flaws,
) -> Layout {
    let layout = Layout {
        variables: vec![Location::At(Address::NOWHERE); checked.variables.len()],
        ..Layout::default()
    };
    let slots = project_values.iter().map(|spec| spec.count as usize).sum();
    let mut planner = Planner { checked, project_values, bound, flaws, layout, value_words: 0, slots };
    planner.place_project_lists();
    let mut memories = vec![u32::from(HEADER_WORDS); checked.scripts.len()];
    let mut later = Vec::new();
    for (id, variable) in (0..).map(VariableId).zip(&checked.variables) {
        match variable.storage {
            Storage::Instance | Storage::Setting => planner.place_in_memory(id, &mut memories[variable.file]),
            _ if planner.is_one_value(variable) => planner.place_value(id),
            Storage::Scene if !planner.has_fields(variable.ty) => planner.place_in_globals(id),
            _ => later.push(id),
        }
    }
    // These come last, so that adding one moves no plain variable. What must outlast its scene gets room first.
    later.sort_by_key(|id| checked.variables[id.0].storage == Storage::Scene);
    later.into_iter().for_each(|id| planner.place_columns(id));
    planner.check_indices();
    planner.layout
}

impl Layout {
    /// A script's variables that have found room, each with its first word.
    pub fn instance_variables<'c>(&self, checked: &'c Checked, file: usize) -> Vec<(&'c Variable, u16)> {
        let all = checked.variables.iter().zip(&self.variables).filter(|(variable, _)| variable.file == file);
        let own = all.filter_map(|(variable, location)| match location {
            Location::At(Address { space: Space::Memory, word }) => Some((variable, *word as u16)),
            _ => None,
        });
        own.collect()
    }
}

impl Planner<'_> {
    fn report(&mut self, variable: &Variable, message: String, help: &str) {
        self.flaws.add(variable.file, Flaw::new(variable.name.span, message).help(help));
    }

    /// Whether it is or holds a struct, a list, a map or a built text.
    fn has_fields(&self, ty: Ty) -> bool {
        match self.checked.types.data(ty) {
            Some(Data::Array(item, _)) => self.has_fields(item),
            other => other.is_some(),
        }
    }

    fn place_in_memory(&mut self, id: VariableId, end: &mut u32) {
        let variable = &self.checked.variables[id.0];
        let size = self.checked.types.size(variable.ty);
        if (*end + size) as usize > MAX_MEMORY {
            let message = format!("with this, the variables need more than {MAX_MEMORY} words");
            return self.report(
                variable,
                message,
                "each entity has its own, so declare large data with `scene var`",
            );
        }
        self.layout.variables[id.0] = Location::At(Address { space: Space::Memory, word: *end });
        *end += size;
    }

    fn place_in_globals(&mut self, id: VariableId) {
        let variable = &self.checked.variables[id.0];
        if let Some(word) = self.add_globals(id, &variable.start, self.checked.types.size(variable.ty)) {
            self.layout.variables[id.0] = Location::At(Address { space: Space::Globals, word });
            self.layout.compound.push(id);
        }
    }

    /// Gives the first word.
    fn add_globals(&mut self, id: VariableId, start: &Known, size: u32) -> Option<u32> {
        let first = self.layout.globals;
        if first + size > MAX_DATA {
            let message = format!("with this, the scene variables need more than {MAX_DATA} words");
            self.report(&self.checked.variables[id.0], message, "lower a length or a capacity");
            return None;
        }
        start.fill(first, 1, self.layout.starts.entry(id).or_default());
        self.layout.globals += size;
        Some(first)
    }
}

//! Splits a shared variable into one value for each of its fields, such as `hand.cost` and `hand.length`.
//!
//! So a screen can show a field, and a save knows it by its name, whatever else an update adds to the struct.

use std::collections::BTreeSet;
use std::sync::Arc;

use tickloft_shared::bytecode::{Column, Home, MAX_VALUE_WORDS};
use tickloft_shared::game::ValueKind;

use super::values::{SharedValue, can_keep, value_kind};
use super::{Location, MOST_SHOWN, Planner};
use crate::syntax::tree::Storage;
use crate::typed::{Path, VariableId};
use crate::types::{Const, Data, Known, Ty, Types};

/// One field of every item.
#[derive(Clone)]
struct Leaf {
    /// Its name for screens, and for saves.
    names: [String; 2],
    ty: Ty,
    role: Role,
    /// From the start of the variable.
    first: u32,
    steps: Vec<(u32, u32)>,
    /// For each step, the way to the array that it goes through. Members do not index a list by name, since its items move.
    arrays: Vec<Option<Path>>,
    path: Path,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Field,
    /// With the capacity.
    Length(u32),
    Letters,
}

impl Leaf {
    fn named(&self, name: &str, id: &str) -> Self {
        Self {
            names: [format!("{}.{name}", self.names[0]), format!("{}.{id}", self.names[1])],
            ..self.clone()
        }
    }

    /// Adds this and all that it holds.
    fn gather(mut self, types: &Types, leaves: &mut Vec<Self>) {
        let Some(data) = types.data(self.ty) else { return leaves.push(self) };
        for (at, field) in types.fields(self.ty).iter().enumerate() {
            let mut inner = self.named(&field.name, field.was.as_ref().unwrap_or(&field.name));
            (inner.ty, inner.first) = (field.ty, self.first + types.offset(self.ty, at));
            inner.path.push(Some(at));
            inner.gather(types, leaves);
        }
        if data.has_length() {
            leaves.push(Self {
                ty: Ty::Number,
                role: Role::Length(data.capacity()),
                ..self.named("length", "length")
            });
        }
        self.steps.push((data.capacity(), types.stride(data)));
        self.arrays.push(matches!(data, Data::Array(..)).then(|| self.path.clone()));
        self.path.push(None);
        (self.ty, self.first) = (data.item(), self.first + u32::from(data.has_length()));
        match data {
            Data::Struct(_) => {}
            Data::Text(_) => leaves.push(Self { role: Role::Letters, ..self }),
            Data::Map(key, value, _) => {
                self.named("key", "key").gather(types, leaves);
                Self { ty: value, first: self.first + types.size(key), ..self.named("value", "value") }
                    .gather(types, leaves);
            }
            Data::Array(..) | Data::List(..) => self.gather(types, leaves),
        }
    }

    fn count(&self) -> usize {
        self.steps.iter().map(|&(items, _)| items as usize).product()
    }

    /// A repeated widget can show it, one item for each copy.
    fn is_listed(&self) -> bool {
        self.steps.len() == 1 + usize::from(self.role == Role::Letters)
    }
}

/// Where two leaves would share a name, as the lengths of a list of lists do, the inner gets `item.` before its last part.
fn make_distinct(leaves: &mut [Leaf], reserved: &str) {
    for which in 0..2 {
        let mut taken = BTreeSet::from([reserved.to_owned()]);
        for name in leaves.iter_mut().map(|leaf| &mut leaf.names[which]) {
            while !taken.insert(name.clone()) {
                name.insert_str(name.rfind('.').unwrap_or(name.len()), ".item");
            }
        }
    }
}

/// A start whose spare room holds default items, which is what an item from a save has for a field that the save lacks.
/// A key that is a member has -1, which marks one that the game no longer has.
fn padded(types: &Types, ty: Ty, start: &Known) -> Known {
    let default = |ty| padded(types, ty, &types.default_of(ty));
    let each = |parts: &[Known], ty| Vec::from_iter(parts.iter().map(|part| padded(types, ty, part)));
    let listed = |mut items: Vec<Known>, spare: Known, capacity: u32| {
        let len = items.len() as u32;
        items.insert(0, Known::number(len.into()));
        items.push(Known::Repeat(Arc::new(spare), capacity - len));
        Known::Parts(items.into())
    };
    match (types.data(ty), start) {
        (Some(Data::Struct(_)), Known::Parts(parts)) => Known::Parts(
            types
                .fields(ty)
                .iter()
                .zip(&**parts)
                .map(|(field, part)| padded(types, field.ty, part))
                .collect(),
        ),
        (Some(Data::Array(item, _)), Known::Parts(parts)) => Known::Parts(each(parts, item).into()),
        (Some(Data::Array(item, len)), Known::Repeat(first, _)) => {
            Known::Repeat(Arc::new(padded(types, item, first)), len)
        }
        (Some(Data::List(item, capacity)), _) => listed(each(start.listed(), item), default(item), capacity),
        (Some(Data::Map(key, value, capacity)), _) => {
            let key =
                if matches!(key, Ty::Enum(_) | Ty::Row(_)) { Known::number(-1.0) } else { default(key) };
            listed(Vec::new(), Known::Parts([key, default(value)].into()), capacity)
        }
        _ => start.clone(),
    }
}

impl Planner<'_> {
    pub(super) fn place_columns(&mut self, id: VariableId) {
        let (variable, types) = (&self.checked.variables[id.0], &self.checked.types);
        let (is_scene, size, name) =
            (variable.storage == Storage::Scene, types.size(variable.ty), &variable.name.text);
        let mut leaves = Vec::new();
        if size <= if is_scene { MOST_SHOWN } else { MAX_VALUE_WORDS } {
            let names = [name.clone(), variable.was.as_ref().unwrap_or(&variable.name).text.clone()];
            let (steps, arrays, path) = Default::default();
            Leaf { names, ty: variable.ty, role: Role::Field, first: 0, steps, arrays, path }
                .gather(types, &mut leaves);
        }
        let values_of =
            |leaf: &Leaf| if leaf.ty == Ty::Vector { 2 } else { usize::from(value_kind(leaf.ty).is_some()) };
        let (values, slots) = leaves
            .iter()
            .fold((1, 1), |sum, leaf| (sum.0 + values_of(leaf), sum.1 + values_of(leaf) * leaf.count()));
        let fits =
            !leaves.is_empty() && self.has_room(values, slots) && self.value_words + size <= MAX_VALUE_WORDS;
        match leaves.iter().find(|leaf| values_of(leaf) == 0 || !can_keep(variable, leaf.ty)) {
            _ if is_scene && !fits => return self.place_in_globals(id),
            Some(leaf) if !is_scene => {
                let what = if leaf.names[0] == *name {
                    String::new()
                } else {
                    format!(", which `{}` is,", leaf.names[0])
                };
                let fate = if values_of(leaf) == 0 { "outlast its scene" } else { "be saved" };
                let help = "keep a member of an enum or a row of a table that stands for it";
                return self.report(variable, format!("{}{what} cannot {fate}", types.a(leaf.ty)), help);
            }
            _ if !fits => return self.report_no_room(variable),
            _ => {}
        }
        let own_index = format!("{name}.index");
        make_distinct(&mut leaves, &own_index);
        if variable.by.is_none() && leaves.iter().any(Leaf::is_listed) {
            let (name, start) = (own_index.clone(), vec![Const::ZERO]);
            let (storage, kind) = (Storage::Scene, ValueKind::Whole);
            self.add_value(SharedValue {
                name,
                id: None,
                variable: id,
                storage,
                kind,
                start,
                most: None,
                index: None,
            });
        }
        let index = variable.by.as_ref().map_or(own_index, |by| by.text.clone());
        let start = if variable.storage == Storage::Save {
            padded(types, variable.ty, &variable.start)
        } else {
            variable.start.clone()
        };
        let (address, words) = (self.take_value_words(size), start.words());
        for leaf in leaves {
            let mut column = Column { first: leaf.first, steps: leaf.steps.clone(), home: Home::Globals(0) };
            let start: Vec<_> =
                (0..column.count()).map(|nth| words[column.word(nth) as usize].clone()).collect();
            column.home = self.home(id, &leaf, start, &index);
            self.layout.columns.push(Column { first: address.word + leaf.first, ..column });
        }
        self.layout.variables[id.0] = Location::At(address);
        self.layout.compound.push(id);
    }

    fn home(&mut self, id: VariableId, leaf: &Leaf, start: Vec<Const>, index: &str) -> Home {
        let mut add = |leaf: &Leaf, kind, start| {
            let ([name, saved], storage) = (leaf.names.clone(), self.checked.variables[id.0].storage);
            let most = if let Role::Length(capacity) = leaf.role { Some(capacity) } else { None };
            let (saved, index) =
                ((saved != name).then_some(saved), leaf.is_listed().then(|| index.to_owned()));
            let value = self.add_value(SharedValue {
                name,
                id: saved,
                variable: id,
                storage,
                kind,
                start,
                most,
                index,
            });
            let dimensions: Vec<_> =
                leaf.steps.iter().map(|&(len, _)| len).zip(leaf.arrays.clone()).collect();
            self.name_numbers(value, id, leaf.ty, &dimensions);
            value
        };
        match (leaf.role, value_kind(leaf.ty)) {
            (Role::Length(_), _) => Home::Value(add(leaf, ValueKind::Whole, start)),
            (Role::Letters, _) => Home::Value(add(leaf, ValueKind::Letters, start)),
            (_, Some(kind)) => Home::Value(add(leaf, kind, start)),
            _ if leaf.ty == Ty::Vector => {
                let [x, y] = [("x", 0), ("y", 1)].map(|(name, part)| {
                    let start =
                        start.iter().map(|vector| Const::number(vector.word().as_vector()[part].into()));
                    add(&leaf.named(name, name), ValueKind::Number, start.collect())
                });
                Home::Vector(x, y)
            }
            _ => {
                let (size, start) =
                    (start.len() as u32, Known::Parts(start.into_iter().map(Known::Word).collect()));
                Home::Globals(self.add_globals(id, &start, size).unwrap_or(0))
            }
        }
    }
}

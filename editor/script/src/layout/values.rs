//! Adds shared variables to the project's table of values, with the names by which saves know what they hold.

use tickloft_shared::bytecode::{Address, Column, Home, Space};
use tickloft_shared::game::{MAX_VALUE_SLOTS, Scope, ValueKind};
use tickloft_shared::hints::did_you_mean;
use tickloft_shared::ids::{RefKind, ValueId};
use tickloft_shared::pack::{Dimension, Member, ValueNames};
use tickloft_shared::schema::units::NUMBER;
use tickloft_shared::schema::{Fields, Value};

use super::{Location, MOST_SHOWN, Planner};
use crate::flaw::Flaw;
use crate::syntax::tree::Storage;
use crate::typed::{GIVE_A_KEY, MemberUse, Path, Root, Variable, VariableId};
use crate::types::{Const, Data, Ty};

/// A value that a `scene`, `run` or `save` variable is, or that one of its fields is.
#[derive(Debug)]
pub struct SharedValue {
    pub name: String,
    /// What saves call it, if not by its name.
    pub id: Option<String>,
    pub variable: VariableId,
    pub storage: Storage,
    pub kind: ValueKind,
    /// One for each of its numbers.
    pub start: Vec<Const>,
    /// For a length, the capacity.
    pub most: Option<u32>,
    pub index: Option<String>,
}

/// `None` for what the table cannot hold.
pub fn value_kind(ty: Ty) -> Option<ValueKind> {
    Some(match ty {
        Ty::Number => ValueKind::Number,
        Ty::Bool => ValueKind::Flag,
        Ty::Enum(_) | Ty::Row(_) => ValueKind::Whole,
        Ty::Color => ValueKind::Color,
        Ty::Ref(RefKind::Text) => ValueKind::Text,
        Ty::Ref(RefKind::Scene) => ValueKind::Scene,
        Ty::Ref(RefKind::Frame) => ValueKind::Frame,
        _ => return None,
    })
}

/// A pack keeps no names of frames, so a save could not find one again.
pub fn can_keep(variable: &Variable, ty: Ty) -> bool {
    variable.storage != Storage::Save || ty != Ty::Ref(RefKind::Frame)
}

impl SharedValue {
    /// As `project.ron` would declare it.
    pub fn spec(&self) -> Value {
        let word = |name: String| Value::Variant(name, Fields::default());
        let optional = |text: &Option<String>| text.clone().map_or(Value::None, Value::Text);
        let limit = |limit: fn(u32) -> f64| self.most.map_or(Value::None, |most| Value::Number(limit(most)));
        let used = &self.start
            [..self.start.iter().rposition(|item| *item != Const::ZERO).map_or(0, |last| last + 1)];
        let name_of = |item: &Const| item.names().pop().map(|(_, name)| Value::Text(name));
        let mut fields = vec![
            ("name", Value::Text(self.name.clone())),
            ("id", optional(&self.id)),
            ("scope", word(format!("{:?}", self.storage))),
            ("kind", word(format!("{:?}", self.kind))),
            ("count", Value::Number(self.start.len() as f64)),
            ("index", optional(&self.index)),
            ("min", limit(|_| 0.0)),
            ("max", limit(f64::from)),
        ];
        let starts: Vec<_> = match used.last().and_then(name_of) {
            Some(last) => {
                let names = used.iter().map(|item| name_of(item).unwrap_or_else(|| last.clone()));
                let field = match self.kind {
                    ValueKind::Text => "texts",
                    ValueKind::Frame => "frames",
                    _ => "scenes",
                };
                fields.push((field, Value::List(names.collect())));
                // A list of names has no gaps, so a negative start marks each `none`.
                let gaps = used.iter().rposition(|item| *item == Const::ZERO).map_or(0, |last| last + 1);
                used[..gaps].iter().map(|item| if *item == Const::ZERO { -1.0 } else { 0.0 }).collect()
            }
            None => used.iter().map(|item| item.word().as_number()).collect(),
        };
        fields.push(("starts", Value::List(starts.into_iter().map(Value::Number).collect())));
        Value::Record(Fields(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()))
    }
}

impl Planner<'_> {
    /// Gives the address of so many more words of the table.
    pub(super) fn take_value_words(&mut self, count: u32) -> Address {
        self.value_words += count;
        Address { space: Space::Values, word: self.value_words - count }
    }

    fn place_list(&mut self, value: ValueId, count: u32) -> Address {
        let address = self.take_value_words(count);
        self.layout.columns.push(Column {
            first: address.word,
            steps: vec![(count, 1)],
            home: Home::Value(value),
        });
        address
    }

    pub(super) fn place_project_lists(&mut self) {
        for (at, spec) in self.project_values.iter().enumerate().filter(|(_, spec)| spec.count > 1) {
            let (value, count) = (ValueId(at as u16), spec.count.min(MAX_VALUE_SLOTS as u32));
            let address = self.place_list(value, count);
            self.layout.project_lists.insert(at, address);
            if matches!(spec.scope, Scope::Run | Scope::Save) {
                let saved = (spec.scope == Scope::Save).then_some(spec.name.as_str());
                let members = self.indexing(Root::Value(at), Path::new(), saved);
                self.add_names(value, Vec::new(), vec![Dimension { len: count, members }]);
            }
        }
    }

    /// A `scene` variable that screens have no use for stays among the globals.
    pub(super) fn is_one_value(&self, variable: &Variable) -> bool {
        let types = &self.checked.types;
        let item = if let Some(Data::Array(item, _)) = types.data(variable.ty) { item } else { variable.ty };
        let size = types.size(variable.ty);
        match value_kind(item) {
            Some(_) if variable.storage != Storage::Scene => can_keep(variable, item),
            Some(ValueKind::Color | ValueKind::Frame)
                if variable.by.is_none() && !self.bound.contains(&variable.name.text) =>
            {
                false
            }
            Some(_) => size <= MOST_SHOWN && (size == 1 || self.has_room(1, size as usize)),
            None => false,
        }
    }

    pub(super) fn has_room(&self, values: usize, slots: usize) -> bool {
        self.project_values.len() + self.layout.values.len() + values <= RefKind::Value.limit()
            && self.slots + slots <= MAX_VALUE_SLOTS
    }

    pub(super) fn report_no_room(&mut self, variable: &Variable) {
        let message = format!(
            "a game has at most {} values, which hold {MAX_VALUE_SLOTS} numbers together",
            RefKind::Value.limit()
        );
        self.report(
            variable,
            message,
            "lower a length or a capacity, or pack small numbers into one with `<<` and `|`",
        );
    }

    pub(super) fn add_value(&mut self, value: SharedValue) -> ValueId {
        let variable = &self.checked.variables[value.variable.0];
        if !value.start.iter().all(|item| NUMBER.admits(item.word().as_number())) {
            self.report(
                variable,
                format!("a shared variable starts within ±{:e}", NUMBER.max),
                "start it lower",
            );
        }
        self.slots += value.start.len();
        self.layout.values.push(value);
        ValueId((self.project_values.len() + self.layout.values.len() - 1) as u16)
    }

    pub(super) fn place_value(&mut self, id: VariableId) {
        let (variable, types) = (&self.checked.variables[id.0], &self.checked.types);
        let (data, count) = (types.data(variable.ty), types.size(variable.ty));
        let item = data.map_or(variable.ty, Data::item);
        let Some(kind) = value_kind(item).filter(|_| self.has_room(1, count as usize)) else {
            return self.report_no_room(variable);
        };
        let [id_in_saves, index] =
            [&variable.was, &variable.by].map(|name| name.as_ref().map(|name| name.text.clone()));
        let (name, storage, start) = (variable.name.text.clone(), variable.storage, variable.start.words());
        let value = self.add_value(SharedValue {
            name,
            id: id_in_saves,
            variable: id,
            storage,
            kind,
            start,
            most: None,
            index,
        });
        self.layout.variables[id.0] =
            if data.is_some() { Location::At(self.place_list(value, count)) } else { Location::Value(value) };
        self.name_numbers(value, id, item, &Vec::from_iter(data.map(|_| (count, Some(Path::new())))));
    }

    /// `dimensions` are the lengths of what the value's numbers lie in, each array's with the way to it.
    pub(super) fn name_numbers(
        &mut self,
        value: ValueId,
        id: VariableId,
        ty: Ty,
        dimensions: &[(u32, Option<Path>)],
    ) {
        let variable = &self.checked.variables[id.0];
        let (lasts, saved) = (
            variable.storage != Storage::Scene,
            (variable.storage == Storage::Save).then_some(&*variable.name.text),
        );
        let held = MemberUse { ty, file: variable.file, span: variable.name.span };
        let holds = if lasts && matches!(ty, Ty::Enum(_) | Ty::Row(_)) {
            self.members(&[held], saved)
        } else {
            Vec::new()
        };
        let dimensions = dimensions.iter().map(|(len, path)| {
            let members =
                path.clone().filter(|_| lasts).map(|path| self.indexing(Root::Variable(id), path, saved));
            Dimension { len: *len, members: members.unwrap_or_default() }
        });
        let dimensions = dimensions.collect();
        self.add_names(value, holds, dimensions);
    }

    fn add_names(&mut self, value: ValueId, holds: Vec<Member>, mut dimensions: Vec<Dimension>) {
        let items = if dimensions.len() == 1 { dimensions.remove(0).members } else { Vec::new() };
        if !holds.is_empty() || !items.is_empty() || !dimensions.is_empty() {
            self.layout.value_names.push(ValueNames { value, holds, items, dimensions });
        }
    }

    fn indexing(&mut self, root: Root, path: Path, saved: Option<&str>) -> Vec<Member> {
        self.members(self.checked.saved.indices.get(&(root, path)).map_or(&[], Vec::as_slice), saved)
    }

    /// The members of the one type that is used. Warns where the variable named `saved` can only be kept by number.
    fn members(&mut self, uses: &[MemberUse], saved: Option<&str>) -> Vec<Member> {
        let (names, types) = (&self.checked.saved, &self.checked.types);
        for used in uses.iter().filter(|_| saved.is_some()) {
            let keys = if let Ty::Row(table) = used.ty { names.keys.get(&table) } else { None };
            let is_new =
                |keys: &&Vec<_>| keys.first().is_some_and(|first| !self.layout.saved_keys.contains(first));
            let keys = keys.filter(is_new).cloned();
            self.layout.saved_keys.extend(keys.into_iter().flatten());
        }
        let (place, why, help) = match *uses {
            [] => return Vec::new(),
            [only] => match names.members.get(&only.ty) {
                Some(members) => return members.clone(),
                None => (only, format!("the rows of `{}` have no names", types.name(only.ty)), GIVE_A_KEY),
            },
            [first, second, ..] => {
                let why = format!("both `{}` and `{}` index it", types.name(first.ty), types.name(second.ty));
                (second, why, "give each an array of its own")
            }
        };
        if let Some(name) = saved {
            let message = format!("`{name}` is saved by place, which an update can change, since {why}");
            self.flaws.add(place.file, Flaw::new(place.span, message).help(help).warning());
        }
        Vec::new()
    }

    /// Checks each `by`.
    pub(super) fn check_indices(&mut self) {
        for (id, variable) in (0..).map(VariableId).zip(&self.checked.variables) {
            let Some(by) = &variable.by else { continue };
            let is_plain = |kind| matches!(kind, ValueKind::Number | ValueKind::Whole | ValueKind::Flag);
            let counts = self
                .layout
                .values
                .iter()
                .any(|it| it.name == by.text && it.start.len() == 1 && is_plain(it.kind))
                || self
                    .project_values
                    .iter()
                    .any(|it| it.name == by.text && it.count == 1 && it.scope != Scope::Instance);
            let flaw =
                if !self.layout.values.iter().any(|value| value.variable == id && value.index.is_some()) {
                    Flaw::new(by.span, "`by` is for a shared array or list that a screen can show")
                        .help("delete it")
                } else if !counts {
                    let own = self.layout.values.iter().map(|value| &value.name);
                    let others = own
                        .chain(self.project_values.iter().map(|spec| &spec.name))
                        .filter(|name| **name != by.text);
                    let help = did_you_mean(&by.text, others.map(String::as_str));
                    let help = help.unwrap_or(format!("declare it with `scene var {} = 0`", by.text));
                    Flaw::new(by.span, format!("`{}` is not a shared number", by.text)).help(help)
                } else {
                    continue;
                };
            self.flaws.add(variable.file, flaw);
        }
    }
}

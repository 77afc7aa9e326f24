//! Checks any value against its description: types, ranges, required fields and references.

use tickloft_project::Asset;
use tickloft_project::document::declaring_setting;
use tickloft_project::problems::Step;
use tickloft_project::values::{initial, record_of};
use tickloft_shared::game::{Trigger, Variable};
use tickloft_shared::hints::{expected, suggest};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Described, DescribedRecord, Fields, Quantity, Record, Type, Value};

use super::{Checker, MOST_SUGGESTIONS};
use crate::strings::TextUse;

impl Checker<'_> {
    /// `inherited` are the prefab's fields, when `fields` are an instance's.
    pub(super) fn fields(&mut self, fields: &Fields, record: &'static Record, inherited: Option<&Fields>) {
        for (name, value) in &fields.0 {
            match record.field(name) {
                Some(field) => self.within(Step::Field(field.name), |checker| {
                    checker.value(field.name, value, &field.ty, &field.quantity);
                }),
                None if record.has_parameters() => {}
                None => {
                    let help = suggest(name, record.fields.iter().map(|field| field.name));
                    self.error(format!("{} has no field `{name}`", record.name), help);
                }
            }
        }
        // What the prefab lacks is reported there.
        for field in record.fields.iter().filter(|field| field.default.is_none() && inherited.is_none()) {
            if fields.get(field.name).is_none() {
                let help = format!("add `{}:` with {}", field.name, expected(&field.ty));
                self.error(format!("{} needs `{}`", record.name, field.name), help);
            }
        }
        self.min_and_max(fields, record, inherited);
        self.value_uses(fields, record);
        self.floating_styles(fields, record);
        self.service_fields(fields, record);
        self.color_tables(fields, record);
        self.field_uses(fields, record);
        self.material_use(fields, record, inherited);
        if record.name == Variable::RECORD.name {
            self.instance_value(fields);
        }
    }

    fn min_and_max(&mut self, fields: &Fields, record: &Record, inherited: Option<&Fields>) {
        let get = |name| {
            let given = fields.get(name).or_else(|| inherited?.get(name)).cloned();
            given.or_else(|| record.field(name).map(initial))
        };
        let crossed = match get("min").and_then(|min| Some((min, get("max")?))) {
            Some((Value::Number(min), Value::Number(max))) => min > max,
            Some((Value::Vec2(min), Value::Vec2(max))) => min.cmpgt(max).any(),
            _ => false,
        };
        if crossed {
            self.error_in("min", "`min` is above `max`".into(), "swap them".to_owned());
        }
    }

    pub(super) fn value(&mut self, field: &str, value: &Value, ty: &Type, quantity: &Quantity) {
        match (ty, value) {
            // `field_uses` knows its type.
            (Type::OfField, _) | (Type::Optional(_), Value::None) => {}
            (_, Value::None) if self.place.is_broken() => {}
            (Type::Optional(inner), _) => self.value(field, value, inner, quantity),
            (Type::Bool, Value::Bool(_)) | (Type::Color, Value::Color(_)) | (Type::Text, Value::Text(_)) => {}
            (Type::Integer, Value::Number(number)) if number.is_finite() && number.fract() != 0.0 => {
                self.error(format!("`{field}` is {number}, and must be a whole number"), None);
            }
            (Type::Integer | Type::Number, Value::Number(number)) => {
                self.numbers(field, &[*number], quantity)
            }
            (Type::Vec2, Value::Vec2(pair)) => self.numbers(field, &[pair.x.into(), pair.y.into()], quantity),
            (Type::Ref(kind), Value::Text(name)) => self.reference(*kind, name),
            (Type::Set(kind), Value::List(names)) => self.list(field, names, &Type::Ref(*kind), quantity),
            (Type::List(inner), Value::List(items)) => self.list(field, items, inner, quantity),
            (_, Value::Record(fields) | Value::Variant(_, fields))
                if let Some(record) = record_of(value, ty) =>
            {
                let outer = self.in_trigger;
                self.in_trigger |= is_trigger(ty);
                self.fields(fields, record, None);
                self.in_trigger = outer;
                self.shape(value, ty);
            }
            _ => self.error(format!("`{field}` must be {}", expected(ty)), None),
        }
    }

    fn list(&mut self, field: &str, items: &[Value], ty: &Type, quantity: &Quantity) {
        if items.len() > quantity.most {
            self.error(format!("`{field}` has {} items, and can have {}", items.len(), quantity.most), None);
        }
        for (at, item) in items.iter().enumerate() {
            self.within(Step::Index(at), |checker| checker.value(field, item, ty, quantity));
        }
    }

    fn numbers(&mut self, field: &str, numbers: &[f64], quantity: &Quantity) {
        if let Some(&number) = numbers.iter().find(|&&number| !quantity.admits(number)) {
            let Quantity { min, max, unit, .. } = quantity;
            let shown = if number.abs() < 1e15 { (number as f32).to_string() } else { format!("{number:e}") };
            let help = format!("give a number from {min} to {max} {unit}");
            self.error(format!("`{field}` cannot be {shown}"), help.trim_end().to_owned());
        }
    }

    pub(super) fn reference(&mut self, kind: RefKind, name: &str) {
        if self.place.is_stand_in(name) {
            return;
        }
        if name.is_empty() && kind != RefKind::Text {
            return self.error(format!("no {} is chosen", kind.noun()), how_to_define(kind, "NAME"));
        }
        match kind {
            RefKind::Tag => self.tags.entry(name.to_owned()).or_default().sought.push(self.place.clone()),
            RefKind::Field => self.field_name(name),
            RefKind::Material if self.doc.material_file(name).is_some() => {
                self.materials.insert(name.to_owned());
            }
            RefKind::Text => {
                let first = || TextUse {
                    place: self.place.clone(),
                    styles: Default::default(),
                    on_screen: false,
                    outside_scripts: false,
                    stored: false,
                    other_uses: 0,
                };
                // Only what shows a text calls its field so; anywhere else a text is on its way into a value.
                let shown = matches!(self.place.steps.last(), Some(Step::Field("text" | "label")));
                let used = self.words.texts.entry(name.to_owned()).or_insert_with(first);
                used.stored |= !shown;
                used.other_uses += 1;
                used.outside_scripts |= !self.place.is_in_script();
            }
            RefKind::Signal => {
                let uses = self.signals.entry(name.to_owned()).or_default();
                if self.in_trigger {
                    uses.sought.push(self.place.clone());
                } else {
                    uses.given.get_or_insert_with(|| self.place.clone());
                }
            }
            _ if let Some(names) = self.names.get(&kind).filter(|names| !names.contains(name)) => {
                let affordable = self.suggestions.len() < MOST_SUGGESTIONS;
                let near = self.suggestions.entry((kind, name.to_owned())).or_insert_with(|| {
                    affordable.then(|| suggest(name, names.iter().map(String::as_str))).flatten()
                });
                let help = match (near.clone(), how_to_define(kind, name)) {
                    (Some(choices), Some(define)) if !choices.ends_with('?') => {
                        Some(format!("{choices}, or {define}"))
                    }
                    (near, define) => near.or(define),
                };
                self.error(format!("there is no {} `{name}`", kind.noun()), help);
            }
            _ => {}
        }
    }
}

fn is_trigger(ty: &Type) -> bool {
    matches!((ty, Trigger::TYPE), (Type::Choice(choice), Type::Choice(trigger)) if choice.name == trigger.name)
}

fn how_to_define(kind: RefKind, name: &str) -> Option<String> {
    Some(match kind {
        RefKind::Frame => "add an image to an atlas, with `tickloft import`".into(),
        RefKind::Sound => "put its file in sounds/, or use `tickloft import`".into(),
        RefKind::Terrain => "add it to a tile set's `terrains`".into(),
        RefKind::Field => "name a component and one of its fields, as in \"Health.max\"".into(),
        RefKind::Clip => "add it to an atlas's `clips`".into(),
        RefKind::RigClip | RefKind::Bone | RefKind::Skin | RefKind::RigLayer => "add it to a rig".into(),
        _ if let Some(path) = Asset::new(kind, name).document_path() => format!("make {path}"),
        _ => format!("add it to `{}` in project.ron", declaring_setting(kind)?),
    })
}

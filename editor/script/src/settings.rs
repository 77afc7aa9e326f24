//! A script's settings, as the inspector shows them and as a `Script` component gives them.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use tickloft_shared::Color;
use tickloft_shared::bytecode::Word;
use tickloft_shared::hints::{expected, suggest};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Choice, Fields, Quantity, Record, Type, Value};

use crate::Compiled;
use crate::typed::Variable;
use crate::types::{Const, Data, EnumType, Ty, Types};

/// Why a value does not suit a setting: the message, and any help.
pub type SettingError = (String, Option<String>);

/// One `setting` of a script.
#[derive(Clone, Debug)]
pub struct Setting {
    pub name: String,
    /// The comment beside it or above it.
    pub doc: String,
    /// An array is a list that keeps its length.
    pub ty: Type,
    pub default: Value,
    pub(super) word: u16,
}

/// A `Type` holds `'static` references, so each distinct one is leaked once and then shared.
fn lasting(key: String, make: impl FnOnce() -> Type) -> &'static Type {
    static KEPT: Mutex<BTreeMap<String, &'static Type>> = Mutex::new(BTreeMap::new());
    KEPT.lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(key)
        .or_insert_with(|| Box::leak(Box::new(make())))
}

fn describe(ty: Ty, enums: &[EnumType]) -> Type {
    match ty {
        Ty::Bool => Type::Bool,
        Ty::Vector => Type::Vec2,
        Ty::Color => Type::Color,
        Ty::Row(_) => Type::Integer,
        Ty::Set(kind) => Type::Set(kind),
        Ty::Ref(kind) => Type::Optional(lasting(format!("{kind:?}"), || Type::Ref(kind))),
        Ty::Enum(at) if !enums[at].members.is_empty() => *lasting(format!("{:?}", enums[at]), || {
            let variant = |name: &String| Record { name: name.clone().leak(), doc: "", fields: &[] };
            let variants = Vec::from_iter(enums[at].members.iter().map(variant)).leak();
            Type::Choice(Box::leak(Box::new(Choice {
                name: enums[at].name.clone().leak(),
                doc: "",
                variants,
                has_baked_lists: false,
            })))
        }),
        Ty::Number | Ty::Entity | Ty::Enum(_) | Ty::Data(_) | Ty::Nothing | Ty::Wrong => Type::Number,
    }
}

fn to_value(constant: &Const, ty: &Type) -> Value {
    let (word, mut names) =
        (constant.word(), constant.names().into_iter().map(|(_, name)| Value::Text(name)));
    match ty {
        Type::Bool => Value::Bool(word.as_flag()),
        Type::Vec2 => Value::Vec2(word.as_vector()),
        Type::Color => Value::Color(Color(word.as_color())),
        Type::Set(_) => Value::List(names.collect()),
        Type::Optional(_) => names.next().unwrap_or(Value::None),
        Type::Choice(choice) => {
            let member = choice.variants.get(word.as_number() as usize).unwrap_or(&choice.variants[0]);
            Value::Variant(member.name.to_owned(), Fields::default())
        }
        _ => Value::Number(word.as_number()),
    }
}

fn to_constant(value: &Value, ty: &Type) -> Option<Const> {
    Some(match (ty, value) {
        (Type::Bool, Value::Bool(flag)) => Const::number(f64::from(*flag)),
        (Type::Number | Type::Integer, Value::Number(number)) if Quantity::ANY.admits(*number) => {
            Const::number(*number)
        }
        (Type::Vec2, Value::Vec2(vector)) if vector.is_finite() => Const::vector(*vector),
        (Type::Color, Value::Color(color)) => Const::Word(Word::color(color.0)),
        (Type::Optional(_), Value::None) => Const::ZERO,
        (Type::Optional(Type::Ref(kind)), Value::Text(name)) => Const::Name(*kind, name.as_str().into()),
        // The reader cannot know that this was meant as words.
        (Type::Optional(Type::Ref(RefKind::Text)), Value::Color(color)) => {
            Const::Name(RefKind::Text, color.to_string().into())
        }
        (Type::Set(kind), Value::Text(name)) => Const::set(*kind, [name.clone()]),
        (Type::Set(kind), Value::List(names)) => Const::set(
            *kind,
            names.iter().map(|name| name.as_text().map(str::to_owned)).collect::<Option<Vec<_>>>()?,
        ),
        (Type::Choice(choice), Value::Variant(name, _)) => {
            Const::number(choice.variants.iter().position(|variant| variant.name == name)? as f64)
        }
        _ => return None,
    })
}

impl Setting {
    pub(super) fn new(variable: &Variable, doc: String, word: u16, types: &Types) -> Self {
        let (name, start, len) = (&variable.name.text, variable.start.words(), types.data(variable.ty));
        let item = describe(len.map_or(variable.ty, Data::item), &types.enums);
        let (ty, default) = match len {
            None => (item, to_value(&start[0], &item)),
            Some(_) => (
                Type::List(lasting(format!("{item:?}"), || item)),
                Value::List(start.iter().map(|constant| to_value(constant, &item)).collect()),
            ),
        };
        Self { name: name.to_owned(), doc, ty, default, word }
    }

    /// The words of memory that hold `value` as this setting.
    pub(super) fn constants(&self, value: &Value) -> Result<Vec<Const>, SettingError> {
        let (name, len) = (&self.name, self.default.as_list().map_or(0, <[Value]>::len));
        let (items, ty) = match (&self.ty, value) {
            (Type::List(item), Value::List(items)) if items.len() == len => (&items[..], *item),
            (Type::List(_), _) => {
                return Err((format!("`{name}` must be a list of {len} items in `[ ]`"), None));
            }
            (ty, _) => (std::slice::from_ref(value), ty),
        };
        let fault = |item: &Value| match (ty, item) {
            (Type::Choice(choice), Value::Variant(given, _) | Value::Text(given)) => (
                format!("`{name}` must be a member of `{}`, without quotes", choice.name),
                suggest(given, choice.variants.iter().map(|variant| variant.name)),
            ),
            (Type::Number, Value::Number(_)) => {
                (format!("`{name}` must lie within ±{}", Quantity::ANY.max), None)
            }
            _ => (format!("`{name}` must be {}", expected(ty)), None),
        };
        items.iter().map(|item| to_constant(item, ty).ok_or_else(|| fault(item))).collect()
    }

    /// What `value` names.
    pub fn names(&self, value: &Value) -> Result<Vec<(RefKind, String)>, SettingError> {
        Ok(self.constants(value)?.iter().flat_map(Const::names).collect())
    }
}

impl Compiled {
    /// The settings of `script` that a component's `fields` give, with their values.
    pub fn given<'f>(
        &self,
        script: Option<&str>,
        fields: &'f Fields,
    ) -> impl Iterator<Item = (&Setting, &'f Value)> {
        let settings = script.map_or(&[][..], |script| self.settings(script));
        settings.iter().filter_map(|setting| Some((setting, fields.get(&setting.name)?)))
    }

    /// What a component's `fields` name as settings of `script`.
    pub fn named_by(&self, script: Option<&str>, fields: &Fields) -> Vec<(RefKind, String)> {
        self.given(script, fields)
            .flat_map(|(setting, value)| setting.names(value).unwrap_or_default())
            .collect()
    }
}

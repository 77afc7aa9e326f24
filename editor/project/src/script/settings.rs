//! A script's settings, as the inspector shows them and as a `Script` component gives them.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use tickloft_shared::Color;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Choice, Fields, Quantity, Record, Type, Value};
use tickloft_shared::script::Word;

use super::Compiled;
use super::types::{Const, EnumType, Ty};
use crate::document::Component;
use crate::problem::{Unplaced, suggest};
use crate::values::expected;

/// The component that runs a script. Its fields other than `name` are that script's settings.
pub const COMPONENT: &str = "Script";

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

/// A description refers to its parts for good, so each different one is made once and kept.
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
            })))
        }),
        Ty::Number | Ty::Entity | Ty::Enum(_) | Ty::Wrong => Type::Number,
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
    pub(super) fn new(
        name: &str,
        doc: String,
        (ty, len): (Ty, Option<usize>),
        word: u16,
        start: &[Const],
        enums: &[EnumType],
    ) -> Self {
        let item = describe(ty, enums);
        let (ty, default) = match len {
            None => (item, to_value(&start[0], &item)),
            Some(_) => (
                Type::List(lasting(format!("{item:?}"), || item)),
                Value::List(start.iter().map(|constant| to_value(constant, &item)).collect()),
            ),
        };
        Self { name: name.to_owned(), doc, ty, default, word }
    }

    /// Its words when it is given `value`.
    pub(super) fn constants(&self, value: &Value) -> Result<Vec<Const>, Unplaced> {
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
    pub(crate) fn names(&self, value: &Value) -> Result<Vec<(RefKind, String)>, Unplaced> {
        Ok(self.constants(value)?.iter().flat_map(Const::names).collect())
    }
}

/// The script that one of these components runs.
pub fn script_of<'c>(components: impl IntoIterator<Item = &'c Component>) -> Option<&'c str> {
    components.into_iter().find(|component| component.name == COMPONENT)?.fields.get("name")?.as_text()
}

pub fn given_settings(component: &Component) -> impl Iterator<Item = &(String, Value)> {
    component.fields.0.iter().filter(|(name, _)| component.name == COMPONENT && name != "name")
}

impl Compiled {
    /// The settings that a whole component gives, and their values.
    pub(crate) fn given<'c>(&self, component: &'c Component) -> impl Iterator<Item = (&Setting, &'c Value)> {
        let settings = script_of([component]).map_or(&[][..], |script| self.settings(script));
        settings.iter().filter_map(|setting| Some((setting, component.fields.get(&setting.name)?)))
    }

    /// What the settings of a whole component name.
    pub(crate) fn named_by(&self, component: &Component) -> Vec<(RefKind, String)> {
        self.given(component).flat_map(|(setting, value)| setting.names(value).unwrap_or_default()).collect()
    }
}

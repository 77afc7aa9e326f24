//! The help that messages about a mistake share: "did you mean", and what a value should have looked like.

use crate::ids::RefKind;
use crate::schema::Type;

/// The name that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
    let typed = plain(typed.get(..typed.floor_char_boundary(200))?);
    let most = typed.chars().count().div_ceil(3).min(4);
    let score = |name: &str| {
        let name = plain(name);
        let distance = strsim::osa_distance(&typed, &name);
        let within = typed.len().min(name.len()) >= 3 && (name.contains(&typed) || typed.contains(&name));
        (distance <= most || within).then_some(distance)
    };
    names.into_iter().filter_map(|name| Some((score(name)?, name))).min().map(|(_, name)| name)
}

/// [`closest`], as a question.
pub fn did_you_mean<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(typed, names).map(|near| format!("did you mean `{near}`?"))
}

/// [`did_you_mean`], or else the choices when they are few.
pub fn suggest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let names: Vec<_> = names.into_iter().collect();
    let choices = || (1..=32).contains(&names.len()).then(|| format!("choose from `{}`", names.join("`, `")));
    did_you_mean(typed, names.iter().copied()).or_else(choices)
}

/// What a value of `ty` looks like, for messages.
pub fn expected(ty: &Type) -> String {
    match ty {
        Type::Bool => "`true` or `false`".into(),
        Type::Integer => "a whole number".into(),
        Type::Number => "a number".into(),
        Type::Vec2 => "two numbers, as in `(16, 32)`".into(),
        Type::Color => "a colour, as in `\"#ff8800\"`".into(),
        Type::Text | Type::Ref(RefKind::Text) => "text in double quotes".into(),
        Type::Ref(kind) => format!("the {}'s name in double quotes", kind.noun()),
        Type::Set(kind) => format!("a list of {} names, as in `[\"a\", \"b\"]`", kind.noun()),
        Type::Optional(inner) => expected(inner),
        Type::OfField => "a value of the field's type".into(),
        Type::List(_) => "a list in `[ ]`".into(),
        Type::Record(record) => match record.fields.first() {
            Some(field) => format!("named fields, as in `({}: …)`", field.name),
            None => "`()`".into(),
        },
        Type::Choice(choice) => format!("a kind of {}, such as `{}`", choice.name, choice.variants[0].name),
    }
}

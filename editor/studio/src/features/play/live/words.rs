//! What the running game holds, in words.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::bytecode::Word;
use tickloft_shared::game::{FieldType, ValueKind};
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::{DebugMap, Pack};
use tickloft_shared::replay::Amount;
use tickloft_sim::{Control, Dial};

/// A prefab's name without the `#` suffix that the bake adds to tell variants and parts apart.
pub fn shown_name(prefab: &str) -> &str {
    prefab.split('#').next().filter(|name| !name.is_empty()).unwrap_or("Entity")
}

pub fn dial(dial: &Dial) -> String {
    match &dial.amount {
        &Amount::Number(held) if dial.control == Control::Flag => {
            (if held != 0.0 { "Yes" } else { "No" }).into()
        }
        &Amount::Number(held) => number(held),
        &Amount::Vector(vector) => pair(vector),
        Amount::Name(name) => name.clone(),
    }
}

pub fn field_value(pack: &Pack, debug: Option<&DebugMap>, ty: &FieldType, word: Word) -> String {
    match *ty {
        FieldType::Bool => (if word.as_flag() { "Yes" } else { "No" }).into(),
        FieldType::Integer | FieldType::Number => number(word.as_number()),
        FieldType::Vector => pair(word.as_vector()),
        FieldType::Color => Color(word.as_color()).to_string(),
        FieldType::Set(kind) => names(pack, kind, pack.tags_of(word).bits()),
        FieldType::Choice { ref members, .. } => {
            members.get(word.as_number() as usize).cloned().unwrap_or_default()
        }
        FieldType::Ref { kind, .. } => word.as_reference().map_or("None".into(), |index| {
            let origins = match (kind, debug) {
                (RefKind::Frame, Some(debug)) => &debug.frames[..],
                (RefKind::Clip, Some(debug)) => &debug.clips,
                (RefKind::Effect, Some(debug)) => &debug.effects,
                _ => &[],
            };
            let name = pack.name_of(kind, index).or(origins.get(index).map(|origin| origin.name.as_str()));
            name.map_or_else(|| format!("{} {index}", kind.noun()), str::to_owned)
        }),
    }
}

/// The members of a set.
pub fn names(pack: &Pack, kind: RefKind, bits: u128) -> String {
    let names: Vec<_> = (0..kind.limit())
        .filter(|bit| bits >> bit & 1 == 1)
        .filter_map(|bit| pack.name_of(kind, bit))
        .collect();
    if names.is_empty() { "None".into() } else { names.join(", ") }
}

pub fn number(number: f64) -> String {
    ((number * 100.0).round() / 100.0 + 0.0).to_string()
}

pub fn pair(vector: Vec2) -> String {
    format!("{}, {}", number(vector.x.into()), number(vector.y.into()))
}

pub fn value(pack: &Pack, kind: ValueKind, held: f64) -> String {
    let named = (held as usize).checked_sub(1);
    match kind {
        ValueKind::Flag => (if held > 0.0 { "Yes" } else { "No" }).into(),
        ValueKind::Scene => {
            named.and_then(|at| pack.scenes.get(at)).map_or("None".into(), |it| it.name.clone())
        }
        ValueKind::Text => {
            named.and_then(|at| pack.art.ui.texts.get(at)).map_or("None".into(), |it| it.name.clone())
        }
        ValueKind::Frame => named.map_or("None".into(), |at| format!("Frame {at}")),
        ValueKind::Color => named.map_or("None".into(), |_| format!("#{:08x}", held as u32)),
        _ => number(held),
    }
}

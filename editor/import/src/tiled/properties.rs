//! Custom properties and colours, as any version of Tiled writes them.

use serde_json::Value;
use tickloft_shared::Color;

use crate::maps::{Datum, Item, same_words};

/// The properties by which a layer, a tile or an object says whether it blocks.
pub const SOLID: [&str; 5] = ["solid", "collides", "collision", "collidable", "collide"];
pub const ONE_WAY: [&str; 1] = ["one way"];

/// Parses a colour as Tiled writes it, `#RRGGBB` or `#AARRGGBB`.
fn parse_color(text: &str) -> Option<Color> {
    let Color([a, r, g, b]) = Color::parse(text)?;
    Some(if text.trim().trim_start_matches('#').len() == 8 {
        Color([r, g, b, a])
    } else {
        Color([a, r, g, b])
    })
}

pub fn color(item: Item, key: &str) -> Option<Color> {
    item.read(key, "a colour", |json| parse_color(json.as_str()?))
}

/// The id that the entity of Tiled's object gets.
pub fn entity_id(object: u32) -> String {
    format!("object-{object}")
}

/// An item's custom properties, flattened. A class's members are named as in "door.key".
pub fn read(owner: Item) -> Vec<(String, Datum)> {
    let mut all = Vec::new();
    gather(owner, "", &mut all);
    all
}

pub fn flag(properties: &[(String, Datum)], names: &[&str]) -> Option<bool> {
    properties
        .iter()
        .filter(|(name, _)| names.iter().any(|wanted| same_words(name, wanted)))
        .find_map(|(_, datum)| datum.flag())
}

fn gather(owner: Item, prefix: &str, all: &mut Vec<(String, Datum)>) {
    if owner.get("properties").json.is_object() {
        return members(owner.get("properties"), prefix, all);
    }
    for property in owner.list("properties") {
        let (name, count) = (format!("{prefix}{}", property.text("name")), all.len());
        if property.text("type") == "class" {
            gather(property, &format!("{name}."), all);
            members(property.get("value"), &format!("{name}."), all);
        }
        if all.len() == count {
            all.push((name, typed(property)));
        }
    }
}

fn members(object: Item, prefix: &str, all: &mut Vec<(String, Datum)>) {
    for (name, value) in object.entries() {
        match value.json.is_object() {
            true => members(value, &format!("{prefix}{name}."), all),
            false => all.push((format!("{prefix}{name}"), Datum::of(value.json))),
        }
    }
}

fn typed(property: Item) -> Datum {
    let (value, text) = (property.get("value"), property.text("value"));
    let datum = match property.text("type") {
        "int" | "float" => value.as_number().map(Datum::Number),
        "bool" => Datum::of(value.json).flag().map(Datum::Flag),
        "color" => parse_color(text).map(Datum::Color),
        "object" => value
            .as_number()
            .map(|id| Datum::Text(if id > 0.0 { entity_id(id as u32) } else { String::new() })),
        "class" => Some(Datum::Text(property.text("propertytype").to_owned())),
        "list" if matches!(value.json, Value::Array(_)) => {
            Some(Datum::List(property.list("value").map(typed).collect()))
        }
        _ => None,
    };
    datum.unwrap_or_else(|| Datum::of(value.json))
}

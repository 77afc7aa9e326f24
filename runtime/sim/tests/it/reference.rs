//! The tables of docs/components.md are made from the descriptions. `BLESS=1 cargo test` writes them again.

use std::fmt::Write;

use tickloft_shared::game::{Component, Effect, Rule, SceneSettings, Settings};
use tickloft_shared::schema::{Described, Field, Quantity, Record, Type, Value};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/components.md");
const MARKER: &str =
    "<!-- The rest is made from the components' descriptions, by `BLESS=1 scripts/test quick`. -->\n";

#[derive(Default)]
struct Page {
    text: String,
    /// Every record and choice that has been named, in that order.
    named: Vec<(&'static str, Type)>,
}

impl Page {
    fn type_name(&mut self, ty: Type) -> String {
        let name = match ty {
            Type::Bool => return "true or false".into(),
            Type::Integer => return "whole number".into(),
            Type::Number => return "number".into(),
            Type::Vec2 => return "(x, y)".into(),
            Type::Color => return "colour".into(),
            Type::OfField => return "as that field".into(),
            Type::Text => return "text".into(),
            Type::Ref(kind) => return kind.noun().into(),
            Type::Set(kind) => return format!("list of {}s", kind.noun()),
            Type::Optional(inner) => return self.type_name(*inner),
            Type::List(item) => return format!("list of {}", self.type_name(*item)),
            // Keys differ only in their values.
            Type::Record(record) if record.name == "Key" => {
                return format!("keys of {}", self.type_name(record.fields[1].ty));
            }
            Type::Record(record) => record.name,
            Type::Choice(choice) => choice.name,
        };
        if self.named.iter().all(|(known, _)| *known != name) {
            self.named.push((name, ty));
        }
        format!("[{name}](#{})", name.to_lowercase())
    }

    fn row(&mut self, prefix: &str, field: &Field) {
        let (mut ty, Quantity { unit, min, max, .. }) = (self.type_name(field.ty), field.quantity);
        if ![Quantity::ANY, tickloft_shared::schema::units::NUMBER]
            .iter()
            .any(|wide| (min, max) == (wide.min, wide.max))
        {
            write!(ty, ", {} to {} {unit}", short(min), short(max)).unwrap();
        }
        let default = field.default.map_or("required".into(), |default| shown(&default()));
        writeln!(self.text, "{prefix}| `{}` | {} | {default} |{} |", field.name, ty.trim_end(), field.doc)
            .unwrap();
    }

    fn record(&mut self, record: &Record) {
        writeln!(self.text, "\n### {}\n\n{}\n", record.name, record.doc.trim()).unwrap();
        self.text += "| Field | Type | Default | Meaning |\n|---|---|---|---|\n";
        record.fields.iter().for_each(|field| self.row("", field));
    }

    fn describe(&mut self, ty: Type) {
        let choice = match ty {
            Type::Choice(choice) => choice,
            Type::Record(record) => return self.record(record),
            _ => unreachable!("only records and choices are named"),
        };
        writeln!(self.text, "\n### {}\n\n{}\n", choice.name, choice.doc.trim()).unwrap();
        let (bare, explained): (Vec<_>, Vec<_>) =
            choice.variants.iter().partition(|variant| variant.doc.is_empty());
        if !bare.is_empty() {
            let names: Vec<_> = bare.iter().map(|variant| format!("`{}`", variant.name)).collect();
            writeln!(
                self.text,
                "{}{}",
                names.join(", "),
                if explained.is_empty() { "." } else { ", and:\n" }
            )
            .unwrap();
        }
        let fields = explained.iter().any(|variant| !variant.fields.is_empty());
        self.text += match (explained.is_empty(), fields) {
            (true, _) => "",
            (_, true) => "| Kind | Field | Type | Default | Meaning |\n|---|---|---|---|---|\n",
            (_, false) => "| Kind | Meaning |\n|---|---|\n",
        };
        for variant in explained {
            writeln!(
                self.text,
                "| `{}` |{}{} |",
                variant.name,
                if fields { " | | |" } else { "" },
                variant.doc
            )
            .unwrap();
            variant.fields.iter().for_each(|field| self.row("| ", field));
        }
    }
}

fn short(number: f64) -> String {
    if number.abs() >= 1e5 && number % 1e5 == 0.0 { format!("{number:e}") } else { number.to_string() }
}

fn shown(value: &Value) -> String {
    match value {
        Value::None => "none".into(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Vec2(vector) => format!("({}, {})", vector.x, vector.y),
        Value::Color(color) => format!("`\"{color}\"`"),
        Value::Text(text) if text.is_empty() => "empty".into(),
        Value::Text(text) => format!("`{text:?}`"),
        Value::List(items) if items.is_empty() => "empty".into(),
        Value::List(items) => items.iter().map(shown).collect::<Vec<_>>().join(", "),
        Value::Record(fields) => match (fields.get("name"), fields.get("hour").zip(fields.get("look"))) {
            (Some(name), _) => shown(name),
            (_, Some((hour, look))) => format!("{} at {}", shown(look), shown(hour)),
            _ => "its defaults".into(),
        },
        Value::Variant(name, _) => format!("`{name}`"),
    }
}

#[test]
fn the_reference_page_lists_every_field_as_it_is() {
    let mut page = Page { text: "\n## Components\n".into(), named: Vec::new() };
    Component::BUILT_IN.iter().for_each(|component| page.record(component.own));
    let mut next = 0;
    let sections = [
        ("What components are made of", vec![]),
        ("Rules", vec![Rule::TYPE]),
        ("Rigs", vec![tickloft_project::document::Rig::TYPE]),
        ("Graphs of states", vec![tickloft_shared::game::Graph::TYPE]),
        ("Timelines", vec![tickloft_shared::game::Timeline::TYPE]),
        ("Scenes, effects and the project", vec![SceneSettings::TYPE, Effect::TYPE, Settings::TYPE]),
    ];
    for (title, roots) in sections {
        writeln!(page.text, "\n## {title}").unwrap();
        roots.into_iter().for_each(|root| _ = page.type_name(root));
        while let Some(&(_, ty)) = page.named.get(next) {
            page.describe(ty);
            next += 1;
        }
    }
    let written = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let (prose, tables) = written.split_once(MARKER).unwrap();
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(PAGE, [prose, MARKER, &page.text].concat()).unwrap();
    } else {
        assert!(tables == page.text, "docs/components.md is out of date; run this test with BLESS=1");
    }
}

//! What could be typed at a place of a script, a material or a RON file.

use std::collections::BTreeSet;

use tickloft_script::{Completion, Completions};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Field, Quantity, Record, Type};

use super::guide::{Guide, Spot, items, text_of, touches};
use super::names::{Names, Target, is_word_part};
use super::texts::{is_ron, script_at, spliced};
use crate::ron::lenient::within_quotes;
use crate::ron::{NodeKind, Shape, written};
use crate::{AssetKind, Project, script, wgsl};

/// The fields that are read by hand, and so have no description.
const UNDESCRIBED: &[(&str, &str)] = &[
    ("version", "The number of the file's format."),
    ("app", "The app's id, name, icon and version."),
    ("budgets", "The most of each prefab, and of each of the engine's pools, that can exist at once."),
    ("prefabs", "Budgets by prefab, as in `{\"bullet\": 256}`."),
    ("entities", "The scene's entities, in the order of spawning."),
    ("tile_maps", "The scene's layers of tiles."),
    ("size", "The map's width and height, in cells."),
    ("rows", "A text for each row of cells: a tile's number, or `.` for none."),
    ("loose", "Tiles that lie off the grid, each with its x and y."),
    ("with", "Changes to the widgets of the group that it shows."),
    ("components", "What it is made of and what it does, as in `[Sprite(frame: \"hero\")]`."),
    ("rules", "What it does when something happens."),
    ("parts", "Changes to the children that its prefab gives it."),
    ("children", "What is made with it, and belongs to it."),
    ("widgets", "The screen's widgets, from back to front."),
];

/// A description's lines, as one paragraph.
pub(super) fn prose(doc: &str) -> String {
    Vec::from_iter(doc.split_whitespace()).join(" ")
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Bool => "bool".into(),
        Type::Integer => "whole number".into(),
        Type::Number => "number".into(),
        Type::Vec2 => "vector".into(),
        Type::Color => "color".into(),
        Type::Text => "text".into(),
        Type::Ref(kind) => kind.noun().into(),
        Type::Set(kind) => format!("[{}]", kind.noun()),
        Type::Optional(inner) => type_name(inner),
        Type::List(inner) => format!("[{}]", type_name(inner)),
        Type::Record(record) => record.name.into(),
        Type::Choice(choice) => choice.name.into(),
        Type::OfField => "the field's type".into(),
    }
}

fn offer(name: &str, ty: &Type, default: Option<String>, doc: &str) -> Completion {
    /// A longer default is a list that would hide the rest.
    const LONGEST: usize = 60;
    let default = default.filter(|it| it.len() <= LONGEST).map(|it| format!(" = {it}")).unwrap_or_default();
    Completion::new(name, &format!("{name}: {}{default}", type_name(ty)), doc)
}

fn field(field: &Field) -> Completion {
    let (Quantity { unit, min, max, .. }, mut doc) = (field.quantity, prose(field.doc));
    if (min, max) != (Quantity::ANY.min, Quantity::ANY.max) {
        doc += &format!(" From {min} to {}.", format!("{max} {unit}").trim_end());
    }
    doc += if field.default.is_none() { " It must be given." } else { "" };
    offer(field.name, &field.ty, field.default.map(|default| written(&default(), &field.ty)), &doc)
}

/// A component, or one kind of a choice.
pub(super) fn record(record: &Record) -> Completion {
    let fields = Vec::from_iter(record.fields.iter().map(|field| field.name)).join(", ");
    let detail =
        if fields.is_empty() { record.name.to_owned() } else { format!("{}({fields})", record.name) };
    Completion::new(record.name, &detail, &prose(record.doc))
}

/// Every field that the struct round an item can have.
pub(super) fn fields(guide: &Guide, spot: &Spot) -> Vec<Completion> {
    let Some(expected) = guide.expected(spot) else { return Vec::new() };
    let settings = guide
        .settings(spot)
        .into_iter()
        .map(|(_, it)| offer(&it.name, &it.ty, Some(written(&it.default, &it.ty)), &it.doc));
    let parameters = guide.parameters(spot).into_iter().map(|it| {
        let ty = it.spec.kind.ty();
        offer(&it.spec.name, &ty, Some(written(&it.default, &ty)), &it.doc)
    });
    let doc = |name: &str| UNDESCRIBED.iter().find(|(own, _)| *own == name).map_or("", |(_, doc)| doc);
    let others = expected.others.iter().map(|name| Completion::new(name, name, doc(name)));
    settings.chain(parameters).chain(expected.fields.iter().map(field)).chain(others).collect()
}

/// The names of a kind that the project's files give. Frames and clips come from art, which only a bake reads, so of
/// those it knows the ones that some file names.
pub fn known_names(project: &Project, kind: RefKind) -> Vec<String> {
    let mut names = BTreeSet::from_iter(project.declared(kind));
    match kind {
        RefKind::Value => names.extend(project.scripts().values().map(str::to_owned)),
        RefKind::Material => names = project.doc.material_names(),
        _ if tickloft_shared::pack::RIG_PARTS.contains(&kind) => {
            names.extend(project.doc.rig_parts(kind).into_iter().map(str::to_owned))
        }
        RefKind::Text => names.extend(project.string_files().flat_map(|path| project.keys_in(&path))),
        RefKind::Field => {
            names.extend(
                project.fields().all().iter().filter(|it| it.fixed.is_none()).map(|it| it.name.clone()),
            );
        }
        _ if AssetKind::Ref(kind).is_file() => {
            let own = project.assets().into_iter().filter(|(_, asset)| asset.kind == AssetKind::Ref(kind));
            names.extend(own.map(|(_, asset)| asset.name));
        }
        _ if names.is_empty() => {
            let index = Names::new(project);
            let files = index.declaring_files(kind).into_iter();
            let all = files.flat_map(|path| index.in_file(&path, &project.text(&path).unwrap_or_default()));
            let is_of_kind =
                |target: &Target| matches!(target, Target::Asset(it) if it.kind == AssetKind::Ref(kind));
            names = project.named(kind);
            names.extend(
                all.filter(|it| is_of_kind(&it.target)).map(|it| index.spelling(&it.target).to_owned()),
            );
        }
        _ => {}
    }
    names.into_iter().filter(|name| !name.is_empty()).collect()
}

/// What could be typed at the byte `offset` of a file. `known` lists the project's names of a kind.
pub fn completions(
    project: &Project,
    path: &str,
    offset: usize,
    known: &dyn Fn(RefKind) -> Vec<String>,
) -> Completions {
    let text = project.text(path).unwrap_or_default();
    let offset = text.floor_char_boundary(offset);
    if let Some(script) = script_at(path) {
        return script::completions(project, &script, &text, offset, known);
    } else if !is_ron(path) {
        return wgsl::completions(&text, offset);
    }
    // With a letter at the cursor, there is an item there for the reader to expect something of.
    let padded = spliced(&text, [(offset..offset, "x")]);
    let guide = Guide::new(project, path, &padded);
    let (mut start, mut items) = (text[..offset].trim_end_matches(is_word_part).len(), Vec::new());
    guide.visit(Some(offset), &mut |spot| {
        let (item, quoted) = (spot.item, within_quotes(&padded, &spot.item.node.span));
        if text_of(&item.node).is_some() && touches(&quoted, offset) {
            (start, items) = (quoted.start, names(spot, known, ""));
        } else if item.head.start == start && guide.expected(spot).is_some() && is_struct(spot) {
            items = missing_fields(&guide, spot);
        } else if item.node.span.start == start {
            items = values(&guide, spot, known);
        }
    });
    let typed = text[start..offset].to_lowercase();
    items.retain(|item| item.label.to_lowercase().contains(&typed));
    items.sort_by_key(|item| !item.label.to_lowercase().starts_with(&typed));
    Completions { replace: start..offset, items }
}

fn is_struct(spot: &Spot) -> bool {
    matches!(&spot.owner.kind, NodeKind::Group(group) if group.shape == Shape::Struct)
}

fn missing_fields(guide: &Guide, spot: &Spot) -> Vec<Completion> {
    let mut given = BTreeSet::from_iter(items(spot.owner).iter().map(|item| item.key.clone()));
    let colon = if spot.item.key.is_empty() { ": " } else { "" };
    let missing = fields(guide, spot).into_iter().filter(|field| given.insert(field.label.clone()));
    missing.map(|field| Completion { label: field.label + colon, ..field }).collect()
}

fn names(spot: &Spot, known: &dyn Fn(RefKind) -> Vec<String>, quote: &str) -> Vec<Completion> {
    let Some(Type::Ref(kind)) = spot.ty else { return Vec::new() };
    known(kind)
        .iter()
        .map(|name| Completion::new(&format!("{quote}{name}{quote}"), kind.noun(), ""))
        .collect()
}

fn values(guide: &Guide, spot: &Spot, known: &dyn Fn(RefKind) -> Vec<String>) -> Vec<Completion> {
    let plain = |word: &str| Completion::new(word, "", "");
    let mut all = match spot.ty {
        _ if spot.is_component() => {
            guide.project.catalog().components().iter().map(|it| record(it.record)).collect()
        }
        Some(Type::Choice(choice)) => choice.variants.iter().map(record).collect(),
        Some(Type::Bool) => vec![plain("true"), plain("false")],
        _ => names(spot, known, "\""),
    };
    all.extend(spot.is_optional.then(|| plain("None")));
    all
}

//! Merges one value: as a whole if only one side changed it, and otherwise part by part where its parts are
//! independent of each other.

use std::collections::BTreeSet;

use super::align::{Alignment, Identity, name_of};
use super::cells::{self, Grid};
use super::elements::{self, Element, Elements};
use super::version::{Part, Version};
use super::{BASE, OURS, THEIRS, three_way};
use crate::document::EntityId;
use crate::ron::checksum;
use crate::ron::node::Shape;

/// Lists of structs that nothing refers to by position. Any other list, such as a path's points or a tile set's
/// terrains, is one value.
const LISTS: &str = "entities children components parts rules tile_maps properties widgets with values actions axes \
                     items buses styles layers clips clip_settings frames sheets regions tiles";
/// Lists of names in which the order says little.
const SETS: &str = "tags images screens collision_layers layers mask";
/// Fields of a file, an entity or a widget that mean the same whether they are empty or left out.
const EMPTY_BY_DEFAULT: &str = "entities children components parts rules tile_maps properties widgets with tags screens \
                                images sheets clips clip_settings tiles values items styles budgets prefabs app";

fn is_among(list: &str, key: &str) -> bool {
    list.split(' ').any(|own| own == key)
}

/// What a value is to the group that holds it.
#[derive(Clone, Copy)]
enum Role<'a> {
    File,
    Field {
        key: &'a str,
        may_be_left_out: bool,
    },
    /// An item of the list in this field.
    Item(&'a str),
    /// A tile map's `rows`, with their merged texts.
    Rows(&'a [String]),
}

/// A value in each version that has it.
type Sides<'a> = [Option<Part<'a>>; 3];

pub struct Merger<'a> {
    /// The side whose version of a conflict is taken.
    winner: usize,
    /// Entities that are treated as one conflict, and not merged field by field.
    contested: &'a BTreeSet<EntityId>,
    /// The path from the file's root to the value that is being merged, for messages.
    place: String,
    conflicts: Vec<String>,
}

impl<'a> Merger<'a> {
    /// The merged text, and its conflicts.
    pub fn run(
        versions: &[Version; 3],
        winner: usize,
        contested: &'a BTreeSet<EntityId>,
    ) -> (String, Vec<String>) {
        let mut merger = Self { winner, contested, place: String::new(), conflicts: Vec::new() };
        let before = merger.comment(versions.each_ref().map(|it| Some(&it.text[..it.root.span.start])));
        let root = merger.value(Role::File, versions.each_ref().map(|version| Some(version.whole())));
        let after = merger.comment(versions.each_ref().map(|it| Some(&it.text[it.root.span.end..])));
        ([before, &root.unwrap_or_default(), after].concat(), merger.conflicts)
    }

    fn conflict(&mut self, what: &str) {
        let place = self.place.trim_start_matches('.');
        self.conflicts.push(if place.is_empty() { what.to_owned() } else { format!("{place}: {what}") });
    }

    fn winners(&self, sides: Sides) -> Option<String> {
        sides[self.winner].map(|part| part.written().to_owned())
    }

    /// Merges the comments and spacing round a value. A side that lacks the value is ignored.
    fn comment<'t>(&mut self, sides: [Option<&'t str>; 3]) -> &'t str {
        let [base, Some(ours), Some(theirs)] = sides else {
            return sides[OURS].or(sides[THEIRS]).unwrap_or("");
        };
        let texts = [base.unwrap_or(""), ours, theirs];
        let words = texts.map(|text| text.split_whitespace().collect::<String>());
        let by_words = || Some(if three_way(words.each_ref())? == &words[OURS] { ours } else { theirs });
        three_way(texts).or_else(by_words).unwrap_or_else(|| {
            self.conflict("both branches changed the comment");
            texts[self.winner]
        })
    }

    /// Merges one value into its text, or `None` if the result leaves it out.
    fn value(&mut self, role: Role, sides: Sides) -> Option<String> {
        let whole = three_way(sides.map(|side| side.map(Part::written)));
        let may_hold_entities = match role {
            Role::File => true,
            Role::Field { key, .. } | Role::Item(key) => key == "entities" || key == "children",
            Role::Rows(_) => false,
        };
        let must_look_inside = may_hold_entities && !self.contested.is_empty();
        if (whole.is_none() || must_look_inside) && is_divisible(role, sides) {
            return self.group(role, sides);
        }
        if let Some(whole) = whole {
            return whole.map(str::to_owned);
        }
        let contents = sides.map(|side| side.map(Part::content));
        let side = match three_way(contents.each_ref()) {
            Some(content) if *content == contents[OURS] => OURS,
            Some(_) => THEIRS,
            None => {
                self.conflict(match sides {
                    [None, ..] => "both branches set it",
                    [_, Some(_), Some(_)] => "both branches changed it",
                    _ => "one branch removed it, and the other changed it",
                });
                self.winner
            }
        };
        sides[side].map(|part| part.written().to_owned())
    }

    fn group(&mut self, role: Role, sides: Sides) -> Option<String> {
        let group = sides[OURS].or(sides[THEIRS])?.group()?;
        let identity = match (role, group.shape) {
            (Role::Rows(_), _) => Identity::Position,
            (_, Shape::List) => Identity::Item,
            _ => Identity::Key,
        };
        let cut = sides.map(|side| side.map(Elements::of).unwrap_or_default());
        let lists = cut.each_ref().map(|side| side.list.as_slice());
        let alignment = Alignment::of(lists, identity);
        if alignment.is_ambiguous {
            self.conflict("both branches changed items that have no id or name to tell them apart");
            return self.winners(sides);
        } else if alignment.orders_differ {
            self.conflict("both branches changed the order");
        }
        let grid = match (role, sides) {
            (Role::Item("tile_maps"), [Some(base), Some(ours), Some(theirs)]) => {
                cells::merge([base, ours, theirs], self.winner)
            }
            _ => None,
        };
        grid.iter().filter_map(Grid::conflict).for_each(|what| self.conflict(what));

        let (mut merged, mut items) = (Vec::new(), 0);
        for entry in alignment.merged(lists, self.winner) {
            let elements = [BASE, OURS, THEIRS].map(|side| entry[side].map(|at| lists[side][at]));
            let Some(element) = elements[OURS].or(elements[THEIRS]) else { continue };
            let leads = elements.map(|element| element.map(|element| element.lead));
            let element = Element { lead: three_way(leads).flatten().unwrap_or(element.lead), ..element };
            let Some(part) = element.part else {
                let is_kept = elements[BASE].is_none() || elements.iter().all(Option::is_some);
                merged.extend(is_kept.then_some((element, None)));
                continue;
            };
            let outer = self.place.len();
            self.place += &match part.id().map(|id| id.to_string()).or_else(|| name_of(part)) {
                _ if identity == Identity::Key => format!(".{}", element.key),
                Some(name) => format!("[{name}]"),
                None => format!("[{items}]"),
            };
            if let Some(value) = self.item(role, grid.as_ref(), items, elements) {
                let mut text = |of: for<'e> fn(&Element<'e>) -> &'e str| {
                    self.comment(elements.each_ref().map(|element| element.as_ref().map(of)))
                };
                let (head, before_comma, beside) =
                    (text(|it| it.head), text(|it| it.before_comma), text(|it| it.beside));
                merged.push((Element { head, before_comma, beside, ..element }, Some(value)));
            }
            self.place.truncate(outer);
            items += 1;
        }
        let is_left_out = merged.is_empty() && [OURS, THEIRS].iter().any(|&side| sides[side].is_none());
        (!is_left_out).then(|| elements::join(group.name.as_deref().unwrap_or_default(), &cut, &merged))
    }

    /// The value of the item that is at `place` in a group with the role `owner`.
    fn item(
        &mut self,
        owner: Role,
        grid: Option<&Grid>,
        place: usize,
        elements: [Option<Element>; 3],
    ) -> Option<String> {
        let sides = elements.map(|element| element?.part);
        let key = elements[OURS].or(elements[THEIRS])?.key;
        let role = match (owner, grid, key) {
            (Role::Rows(rows), ..) => return rows.get(place).cloned(),
            (_, Some(Grid::Contested(_)), "size" | "rows" | "loose" | "offset") => {
                return self.winners(sides);
            }
            (_, Some(Grid::Merged { size, .. }), "size") => return Some(size.clone()),
            (_, Some(Grid::Merged { rows, .. }), "rows") => {
                return self.group(Role::Rows(rows), sides).map(with_new_checksum);
            }
            (Role::Field { key: list, .. }, _, "") => Role::Item(list),
            _ => {
                let is_owner = match owner {
                    Role::Item(list) => is_among("entities children parts widgets", list),
                    Role::Field { key, .. } => key == "budgets",
                    _ => true,
                };
                Role::Field { key, may_be_left_out: is_owner && is_among(EMPTY_BY_DEFAULT, key) }
            }
        };
        if sides.iter().flatten().any(|part| part.id().is_some_and(|id| self.contested.contains(&id))) {
            self.conflict(
                "one branch removed or moved this entity or its parent, and the other relies on it",
            );
            return self.winners(sides);
        }
        if let [Some(base), Some(kept), None] | [Some(base), None, Some(kept)] = elements
            && !kept.beside.is_empty()
            && base.beside.trim() != kept.beside.trim()
        {
            self.conflict("one branch removed it, and the other changed its comment");
            return self.winners(sides);
        }
        self.value(role, sides)
    }
}

/// Recomputes the checksum of a map's merged rows, since neither side's is right for them.
fn with_new_checksum(rows: String) -> String {
    match rows.split_once('\n').filter(|(first, _)| checksum::strip(first) != *first) {
        Some((first, rest)) => format!("{}{}\n{rest}", checksum::strip(first), checksum::comment(rest)),
        None => rows,
    }
}

fn is_divisible(role: Role, sides: Sides) -> bool {
    let Some(first) = sides[OURS].or(sides[THEIRS]).and_then(Part::group) else { return false };
    let mut given = sides.iter().flatten();
    let is_alike =
        |part: &Part| part.group().is_some_and(|it| it.shape == first.shape && it.name == first.name);
    let is_whole = match role {
        Role::Field { may_be_left_out: true, .. } => true,
        // A component or a part that both sides added is still merged field by field.
        Role::Item("components" | "parts") => sides[OURS].is_some() && sides[THEIRS].is_some(),
        _ => sides.iter().all(Option::is_some),
    };
    let mut items = given.clone().flat_map(|part| part.items());
    let has_parts = match (first.shape, role) {
        (Shape::Struct | Shape::Map, _) => true,
        (Shape::List, Role::Field { key, .. }) => items.all(|item| match item.group() {
            Some(group) => group.shape == Shape::Struct && is_among(LISTS, key),
            None => is_among(SETS, key),
        }),
        _ => false,
    };
    is_whole && has_parts && given.all(is_alike)
}

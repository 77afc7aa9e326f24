//! Finds which elements of the three versions of a group are the same one, and their order once merged.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::hash::Hash;

use super::elements::Element;
use super::version::Part;
use super::{BASE, OURS, THEIRS};
use crate::ron::checksum;

/// With more pairs than this to compare, no item without a name is taken to be an edit of another.
const MOST_COMPARED: usize = 40_000;

/// What tells a group's items apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Identity {
    /// A struct's fields, or a map's keys.
    Key,
    /// A tile map's rows.
    Position,
    /// An entity's id; or else a name; or else what the item says.
    Item,
}

/// One element's index in each of the three versions that has it.
pub type Entry = [Option<usize>; 3];

/// What an item is called, in the lists whose items have names.
pub fn name_of(part: Part) -> Option<String> {
    let named =
        ["parameter", "name", "part", "tile", "key", "image"].into_iter().find_map(|field| part.field(field));
    part.group()?.name.clone().or(named.map(|name| name.written().trim_matches('"').to_owned()))
}

/// A struct's name and its prefab, which are taken to stay the same when an item is edited.
fn kind_of(part: Part<'_>) -> Option<(Option<&str>, Option<&str>)> {
    Some((part.group()?.name.as_deref(), part.text_in("prefab")))
}

/// How many fields, and items of those, two structs agree in.
fn likeness(a: Part, b: Part) -> usize {
    let fields = a.group().into_iter().flat_map(|group| &group.items);
    let pairs = fields.filter_map(|item| Some((a.field(&item.key)?, b.field(&item.key)?)));
    let same = |(a, b): (Part, Part)| usize::from(a.written() == b.written());
    pairs.map(|(a, b)| same((a, b)) + a.items().zip(b.items()).map(same).sum::<usize>()).sum()
}

/// Pairs of an old and a new element.
struct Pairs<'e, 'a> {
    old: &'e [Element<'a>],
    new: &'e [Element<'a>],
    /// For each new element, the index of its old one.
    from: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl<'e, 'a> Pairs<'e, 'a> {
    fn of(old: &'e [Element<'a>], new: &'e [Element<'a>], identity: Identity, old_is_base: bool) -> Self {
        let mut pairs = Self { old, new, from: vec![None; new.len()], taken: vec![false; old.len()] };
        let comment =
            |element: &Element<'a>| element.part.is_none().then(|| checksum::strip(element.head).trim_end());
        pairs.by(comment, comment);
        if identity != Identity::Item {
            // Rows have no keys, so they pair in order.
            let key = |element: &Element<'a>| element.part.map(|_| element.key);
            pairs.by(key, key);
            return pairs;
        }
        // Saving an edited entity writes its implied id. Only the base's implied ids are matched, since on a branch
        // they shift with deletions.
        let written = |element: &Element| element.part?.written_id();
        pairs.by(|element| if old_is_base { element.part?.id() } else { written(element) }, written);
        let content = |element: &Element| element.part.map(Part::content);
        pairs.by(content, content);
        let counts = |list: &[Element]| {
            let mut counts = HashMap::new();
            list.iter()
                .filter_map(|it| name_of(it.part?))
                .for_each(|name| *counts.entry(name).or_insert(0) += 1);
            counts
        };
        let counts = [counts(old), counts(new)];
        let is_unique = |name: &String| counts.iter().all(|counts| counts.get(name) == Some(&1));
        let name = |element: &Element| name_of(element.part?).filter(is_unique);
        pairs.by(name, name);
        pairs
    }

    /// Pairs those that are left and have equal keys, in order. Entities with different written ids never pair.
    fn by<K: Hash + Eq>(
        &mut self,
        old_key: impl Fn(&Element<'a>) -> Option<K>,
        new_key: impl Fn(&Element<'a>) -> Option<K>,
    ) {
        let mut free = HashMap::<K, VecDeque<usize>>::new();
        for (at, old) in self.old.iter().enumerate().filter(|(at, _)| !self.taken[*at]) {
            old_key(old).into_iter().for_each(|key| free.entry(key).or_default().push_back(at));
        }
        let id = |element: &Element| element.part?.written_id();
        for (from, new) in self.from.iter_mut().zip(self.new).filter(|(from, _)| from.is_none()) {
            let fits = |at: &mut usize| id(&self.old[*at]).zip(id(new)).is_none_or(|(old, new)| old == new);
            *from = new_key(new).and_then(|key| free.get_mut(&key)?.pop_front_if(fits));
            from.iter().for_each(|&at| self.taken[at] = true);
        }
    }

    /// Pairs the remaining elements that have no id, where each is the other's closest match.
    fn by_likeness(&mut self) {
        let left = |(at, element): (usize, &Element<'a>)| {
            element
                .part
                .filter(|part| part.written_id().is_none() && part.group().is_some())
                .map(|part| (at, part))
        };
        let olds: Vec<_> =
            self.old.iter().enumerate().filter(|(at, _)| !self.taken[*at]).filter_map(left).collect();
        let news: Vec<_> =
            self.new.iter().enumerate().filter(|(at, _)| self.from[*at].is_none()).filter_map(left).collect();
        if olds.len().saturating_mul(news.len()) > MOST_COMPARED {
            return;
        }
        let closest = |own: Part, others: &[(usize, Part<'a>)]| {
            let alike = others.iter().filter(|(_, other)| kind_of(*other) == kind_of(own));
            let mut scored: Vec<_> = alike.map(|&(at, other)| (likeness(own, other), at, other)).collect();
            scored.sort_by_key(|(score, ..)| *score);
            let (best, at, part) = scored.pop()?;
            (best > scored.last().map_or(0, |(score, ..)| *score)).then_some((at, part))
        };
        for &(new, part) in &news {
            if let Some((old, other)) = closest(part, &olds)
                && closest(other, &news).is_some_and(|(back, _)| back == new)
            {
                (self.from[new], self.taken[old]) = (Some(old), true);
            }
        }
    }
}

pub struct Alignment {
    entries: Vec<Entry>,
    /// For each version, the indices of its elements among the entries. The ancestor's entries come first, in order.
    order: [Vec<usize>; 3],
    /// An item without an id is missing on both sides, and may have been edited into one that looks new.
    pub is_ambiguous: bool,
    /// Both sides reordered the items, in different ways.
    pub orders_differ: bool,
}

impl Alignment {
    pub fn of(lists: [&[Element]; 3], identity: Identity) -> Self {
        let mut entries: Vec<Entry> = (0..lists[BASE].len()).map(|at| [Some(at), None, None]).collect();
        let mut added: [Vec<usize>; 3] = Default::default();
        for side in [OURS, THEIRS] {
            let mut pairs = Pairs::of(lists[BASE], lists[side], identity, true);
            if identity == Identity::Item {
                pairs.by_likeness();
            }
            for (at, from) in pairs.from.into_iter().enumerate() {
                match from {
                    Some(from) => entries[from][side] = Some(at),
                    None => added[side].push(at),
                }
            }
        }
        let new = [OURS, THEIRS].map(|side| Vec::from_iter(added[side].iter().map(|&at| lists[side][at])));
        let first = entries.len();
        entries.extend(added[OURS].iter().map(|&at| [None, Some(at), None]));
        for (from, &at) in Pairs::of(&new[0], &new[1], identity, false).from.into_iter().zip(&added[THEIRS]) {
            match from {
                Some(from) => entries[first + from][THEIRS] = Some(at),
                None => entries.push([None, None, Some(at)]),
            }
        }

        let mut order = lists.map(|list| vec![0; list.len()]);
        for (number, entry) in entries.iter().enumerate() {
            (0..3).for_each(|side| entry[side].into_iter().for_each(|at| order[side][at] = number));
        }
        let unnamed_kind = |side: usize, entry: &Entry| {
            let is_alone = entry.iter().flatten().count() == 1;
            kind_of(
                lists[side][entry[side].filter(|_| is_alone)?].part.filter(|it| it.written_id().is_none())?,
            )
        };
        let kinds = |side| BTreeSet::from_iter(entries.iter().filter_map(|entry| unnamed_kind(side, entry)));
        let is_ambiguous = identity == Identity::Item
            && [OURS, THEIRS].iter().any(|&side| !kinds(BASE).is_disjoint(&kinds(side)));
        let is_kept_item = |number: &&usize| {
            entries[**number].iter().all(Option::is_some) && lists[BASE][**number].part.is_some()
        };
        let kept = order.each_ref().map(|order| Vec::from_iter(order.iter().filter(is_kept_item)));
        let orders_differ = identity == Identity::Item && super::three_way(kept).is_none();
        Self { entries, order, is_ambiguous, orders_differ }
    }

    /// Every element that either side has, in the order of the side that changed it. The other side's new elements
    /// follow what they follow there, and stay clear of the comments that lead up to the next element.
    pub fn merged(&self, lists: [&[Element]; 3], winner: usize) -> Vec<Entry> {
        let is_in = |side: usize, number: usize| self.entries[number][side].is_some();
        let has_moved = |side: usize| {
            let is_item = |number: usize| lists[BASE][number].part.is_some();
            let kept = self.order[side].iter().filter(|&&number| (0..3).all(|side| is_in(side, number)));
            !kept.filter(|&&number| is_item(number)).is_sorted()
        };
        let leading = match (has_moved(OURS), has_moved(THEIRS)) {
            _ if self.orders_differ => winner,
            (false, true) => THEIRS,
            _ => OURS,
        };
        let other = OURS + THEIRS - leading;
        let (mut following, mut anchor) = (HashMap::<Option<usize>, Vec<usize>>::new(), None);
        for &number in &self.order[other] {
            match is_in(leading, number) {
                true => anchor = Some(number),
                false => following.entry(anchor).or_default().push(number),
            }
        }
        let last = following.remove(&anchor).unwrap_or_default();
        let (mut merged, mut waiting) = (Vec::new(), following.remove(&None).unwrap_or_default());
        let mut comments = 0;
        for (&number, element) in self.order[leading].iter().zip(lists[leading]) {
            if is_in(other, number) {
                let at = merged.len() - comments;
                merged.splice(at..at, waiting);
                waiting = following.remove(&Some(number)).unwrap_or_default();
            }
            comments = if element.part.is_none() && !is_in(other, number) { comments + 1 } else { 0 };
            merged.push(number);
        }
        merged.into_iter().chain(waiting).chain(last).map(|number| self.entries[number]).collect()
    }
}

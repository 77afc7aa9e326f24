//! Changes a file's text only where its meaning changed, so that comments and spacing stay.
//!
//! A comment stays with the item that it is above or beside, also when the item moves. When an item is
//! deleted, so is what stands inside it, and what stands beside a list's item; every other comment stays.

use std::collections::{HashMap, VecDeque};

use super::checksum;
use super::layout::{Block, Breaks, INDENT, Layout};
use super::node::{Group, Node, Shape};

pub struct Patcher<'a> {
    text: &'a str,
    newline: &'static str,
    /// A fuller patch that also writes what the reader filled in for unchanged items, such as their ids, and rewrites a
    /// value that had only repeated its default.
    thorough: bool,
}

/// An item's index among the old items and among the new, where it has one.
#[derive(Clone, Copy)]
struct Pair {
    old: Option<usize>,
    new: Option<usize>,
}

/// The comments and white space round an item's key and value.
struct Trivia<'a> {
    above: &'a str,
    before_comma: &'a str,
    beside: &'a str,
}

impl<'a> Patcher<'a> {
    pub fn new(text: &'a str, thorough: bool) -> Self {
        Self { text, newline: if text.contains("\r\n") { "\r\n" } else { "\n" }, thorough }
    }

    /// The text, which parsed to `root` and meant `old`, changed to mean `new`.
    pub fn patch(&self, root: &Node, old: &Layout, new: &Layout) -> String {
        let patched = self.value(root, Some(old), new, false);
        [&self.text[..root.span.start], &patched, &self.text[root.span.end..]].concat()
    }

    /// The spaces that open the line which holds `at`, and how far into that line `at` is.
    fn margin(&self, at: usize) -> (&'a str, usize) {
        let line = &self.text[self.text[..at].rfind('\n').map_or(0, |end| end + 1)..at];
        (&line[..line.len() - line.trim_start_matches([' ', '\t']).len()], line.len())
    }

    fn value(&self, node: &Node, old: Option<&Layout>, new: &Layout, one_line: bool) -> String {
        let written = &self.text[node.span.clone()];
        let is_same = old == Some(new);
        if is_same && !self.thorough {
            return written.to_owned();
        }
        if let Layout::Group(new) = new
            // Rows of points that changed are laid out afresh, unless they have comments to keep.
            && (new.breaks != Breaks::Rows || is_same || written.contains('/'))
            && let Some(group) = node.group(new.shape)
            && let Some(inside) = &group.inside
            && (old.is_some() || !self.thorough)
            && (new.name.is_empty() || group.name.as_ref() == Some(&new.name))
            && (!group.items.is_empty() || self.text[inside.clone()].contains(['\n', '/']))
        {
            let old = if let Some(Layout::Group(old)) = old { Some(old) } else { None };
            let items = self.items(group, inside.start, inside.end, old, new, one_line);
            return [
                &self.text[node.span.start..inside.start],
                &items,
                &self.text[inside.end..node.span.end],
            ]
            .concat();
        }
        if is_same {
            return written.to_owned();
        }
        let (indent, column) = self.margin(node.span.start);
        new.print(indent, (!one_line).then_some(column), self.newline)
    }

    /// The comment that ends the line from `from`, if nothing else is on that line.
    fn beside(&self, from: usize, limit: usize) -> &'a str {
        let Some((line, _)) = self.text[from..limit].split_once('\n') else { return "" };
        let comment = line.trim();
        let closed = comment.matches("/*").count() == comment.matches("*/").count();
        if comment.starts_with("//") || comment.starts_with("/*") && closed { line.trim_end() } else { "" }
    }

    /// What stands beside the opening bracket, round each item, and before the closing bracket.
    fn split(&self, group: &Group, start: usize, end: usize) -> (&'a str, Vec<Trivia<'a>>, &'a str) {
        let start_of = |at: usize| group.items.get(at).map_or(end, |item| item.head.start);
        let opening = self.beside(start, start_of(0));
        let mut at = start + opening.len();
        let mut trivia = Vec::new();
        for (index, item) in group.items.iter().enumerate() {
            let value_end = item.node.span.end;
            let after = item.comma.map_or(value_end, |comma| comma + 1);
            let beside = self.beside(after, start_of(index + 1));
            let before_comma = &self.text[value_end..item.comma.unwrap_or(value_end)];
            trivia.push(Trivia { above: &self.text[at..item.head.start], before_comma, beside });
            at = after + beside.len();
        }
        (opening, trivia, &self.text[at..end])
    }

    fn items(
        &self,
        group: &Group,
        start: usize,
        end: usize,
        old: Option<&Block>,
        new: &Block,
        one_line: bool,
    ) -> String {
        let (opening, trivia, closing) = self.split(group, start, end);
        let on_own_line = trivia.iter().position(|trivia| trivia.above.contains('\n'));
        let broken = on_own_line.is_some() || trivia.is_empty() && closing.contains('\n');
        let one_line = new.breaks == Breaks::LinePerItem || one_line && !broken;
        let indent = match on_own_line {
            Some(at) => self.margin(group.items[at].head.start).0.to_owned(),
            None => format!("{}{}", self.margin(start).0, if broken { INDENT } else { "" }),
        };
        let new_line = format!("{}{indent}", self.newline);
        let old_value = |at: usize| match new.shape {
            Shape::List => old?.items.get(at).map(|(_, value)| value),
            _ => old?.get(&group.items[at].key),
        };
        let pairs =
            if new.shape == Shape::List { pair_items(group, old, new) } else { pair_fields(group, new) };
        let is_dropped = |pair: &Pair| {
            pair.new.is_none() && (new.shape == Shape::List || pair.old.and_then(old_value).is_some())
        };
        let last = pairs.iter().rposition(|pair| !is_dropped(pair));
        let trailing_comma = group.items.last().map_or(broken, |item| item.comma.is_some());

        let mut out = Output { text: String::new(), in_comment: false, new_line: &new_line };
        match new.checksum.as_ref().filter(|_| broken && old.is_none_or(|old| old.checksum != new.checksum)) {
            Some(sum) => out.comment(&[checksum::strip(opening), sum].concat()),
            None => out.comment(opening),
        }
        let mut first = true;
        for (place, pair) in pairs.iter().enumerate() {
            let around = pair.old.map(|at| &trivia[at]);
            if let Some(around) = around.filter(|_| is_dropped(pair)) {
                out.comment(around.above.trim_end());
                let beside = [around.before_comma, around.beside].map(str::trim);
                for comment in beside.iter().filter(|comment| new.shape != Shape::List && !comment.is_empty())
                {
                    out.comment(&format!("{}{comment}", if broken { &new_line } else { " " }));
                }
                continue;
            }
            out.push(match around.map(|around| around.above) {
                Some(above) if above.contains(['\n', '/']) || first == (pair.old == Some(0)) => above,
                _ if broken => &new_line,
                _ if first => "",
                _ => " ",
            });
            first = false;
            match (pair.old.map(|at| (at, &group.items[at])), pair.new.map(|at| &new.items[at])) {
                (Some((at, item)), Some((_, value))) => {
                    out.push(&self.text[item.head.start..item.node.span.start]);
                    out.push(&self.value(&item.node, old_value(at), value, one_line || !broken));
                }
                (Some((_, item)), None) => out.push(&self.text[item.head.start..item.node.span.end]),
                (None, Some((key, value))) => {
                    let label = new.label(key);
                    let column = (broken && !one_line).then_some(indent.len() + label.len());
                    out.push(&(label + &value.print(&indent, column, self.newline)));
                }
                (None, None) => {}
            }
            out.push(around.map_or("", |around| around.before_comma));
            if Some(place) != last || trailing_comma || broken && around.is_none() {
                out.push(",");
            }
            out.comment(around.map_or("", |around| around.beside));
        }
        out.push(closing);
        out.end_comment();
        out.text
    }
}

/// Text that never lets a line comment swallow what follows it.
struct Output<'a> {
    text: String,
    in_comment: bool,
    new_line: &'a str,
}

impl Output<'_> {
    fn end_comment(&mut self) {
        if std::mem::take(&mut self.in_comment) {
            self.text += self.new_line;
        }
    }

    fn push(&mut self, piece: &str) {
        if piece.trim_start_matches([' ', '\t', '\r']).starts_with('\n') {
            self.in_comment = false;
        } else if !piece.is_empty() {
            self.end_comment();
        }
        self.text += piece;
    }

    fn comment(&mut self, comment: &str) {
        self.push(comment);
        self.in_comment |= comment.contains("//");
    }
}

/// Written fields stay in their order, and a new one follows the field that precedes it in `new`.
fn pair_fields(group: &Group, new: &Block) -> Vec<Pair> {
    let place = |key: &str| new.items.iter().position(|(other, _)| other == key);
    let written = group.items.iter().enumerate();
    let mut pairs: Vec<_> = written.map(|(at, item)| Pair { old: Some(at), new: place(&item.key) }).collect();
    let mut after = 0;
    for at in 0..new.items.len() {
        if let Some(found) = pairs.iter().position(|pair| pair.new == Some(at)) {
            after = found + 1;
        } else {
            pairs.insert(after, Pair { old: None, new: Some(at) });
            after += 1;
        }
    }
    pairs
}

/// Pairs each new item, in order, with the old item that it most likely is, so that it keeps that text.
fn pair_items(group: &Group, old: Option<&Block>, new: &Block) -> Vec<Pair> {
    fn identity(item: &Layout) -> Option<&Layout> {
        if let Layout::Group(block) = item { block.get("id") } else { None }
    }
    fn name(item: &Layout) -> &str {
        if let Layout::Group(block) = item { &block.name } else { "" }
    }
    let olds: Vec<_> =
        old.iter().flat_map(|old| &old.items).take(group.items.len()).map(|item| &item.1).collect();
    let news: Vec<_> = new.items.iter().map(|item| &item.1).collect();
    let key = |item| identity(item).unwrap_or(item);

    let mut from: Vec<_> =
        (0..news.len()).map(|at| olds.get(at).filter(|old| key(old) == key(news[at])).map(|_| at)).collect();
    let mut taken = vec![false; group.items.len()];
    from.iter().flatten().for_each(|&at| taken[at] = true);
    let mut free: HashMap<&Layout, VecDeque<usize>> = HashMap::new();
    for (at, old) in olds.iter().enumerate().filter(|(at, _)| !taken[*at]) {
        free.entry(key(old)).or_default().push_back(at);
    }
    // Equal atoms, such as empty rows of tiles, are no sign that one of them moved.
    let in_place = new.breaks == Breaks::LinePerItem && matches!(news.first(), Some(Layout::Atom(_)));
    for (from, new) in from.iter_mut().zip(&news).filter(|(from, _)| from.is_none() && !in_place) {
        *from = free.get_mut(key(new)).and_then(VecDeque::pop_front);
        from.iter().for_each(|&at| taken[at] = true);
    }
    // An unpaired item is taken as an edit of a free old item of its kind that follows the previous item's match.
    let mut next = 0;
    for (from, new) in from.iter_mut().zip(&news) {
        if from.is_none() && identity(new).is_none() {
            let mut run = (next..olds.len()).take_while(|&at| !taken[at]);
            *from = run.find(|&at| identity(olds[at]).is_none() && name(olds[at]) == name(new));
            from.iter().for_each(|&at| taken[at] = true);
        }
        next = from.map_or(next, |at| at + 1);
    }

    // The comments above a deleted item go before the item that followed it.
    let mut pairs = Vec::new();
    let mut deleted_before = |end: usize, pairs: &mut Vec<Pair>| {
        let start = taken[..end].iter().rposition(|&taken| taken).map_or(0, |at| at + 1);
        pairs.extend((start..end).map(|at| Pair { old: Some(at), new: None }));
        taken[start..end].fill(true);
    };
    for (at, &old) in from.iter().enumerate() {
        deleted_before(old.unwrap_or(0), &mut pairs);
        pairs.push(Pair { old, new: Some(at) });
    }
    deleted_before(group.items.len(), &mut pairs);
    pairs
}

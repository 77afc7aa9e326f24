//! Parses long lists and maps a piece at a time. `ron2`'s tree takes over a kilobyte for each value, so that of a whole
//! large file would take gigabytes, and longer to allocate than to parse.

use std::collections::HashMap;
use std::ops::Range;

use ron2::error::Error;

use super::node::{Item, Node, NodeKind, parse_whole};

/// A piece ends at the first comma of its list after this many commas and brackets.
const PIECE_SIGNS: usize = 500;
/// Limits on commas, brackets and comments ("signs"): in a whole file, and in what has to be parsed in one go.
const MOST_SIGNS: usize = 2_000_000;
const MOST_AT_ONCE: usize = 100_000;
/// `ron2` cannot parse a value inside this many brackets, and in a list it would try again until memory ran out.
const DEEPEST: usize = 128;

/// Some neighbouring items of one list or map, with the last one's comma.
pub struct Piece {
    /// The offset of its list's `[` or `{`.
    list: usize,
    span: Range<usize>,
    /// How many line breaks come before it.
    lines: u32,
    /// How many brackets enclose it.
    depth: usize,
}

/// The items that have been parsed, by the offset of their list's `[` or `{`.
type Parsed = HashMap<usize, Vec<Item>>;

/// As [`parse_whole`]. Each piece is blanked once it is parsed, so what is left keeps its offsets and lines.
pub fn parse(pieces: Vec<Piece>, mut mended: String, text: &str) -> Result<Option<Node>, Error> {
    let mut parsed = Parsed::new();
    for piece in pieces {
        let Some(mut items) = piece.items(&mended, text) else {
            // The last parse then finds the mistake at its true place, and spends nothing on what follows it.
            mended.truncate(piece.span.end);
            break;
        };
        items.iter_mut().for_each(|item| piece.move_home(item));
        items.iter_mut().for_each(|item| graft(&mut item.node, &mut parsed));
        parsed.entry(piece.list).or_default().append(&mut items);
        let blank = mended[piece.span.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        let blank: String = blank.collect();
        mended.replace_range(piece.span, &blank);
    }
    let mut root = parse_whole(&mended, text)?;
    root.iter_mut().for_each(|root| graft(root, &mut parsed));
    Ok(root)
}

impl Piece {
    /// Parses the piece inside as many brackets as it has in the file, so that the limit on nesting holds.
    fn items(&self, mended: &str, text: &str) -> Option<Vec<Item>> {
        let (open, close) = if text.as_bytes()[self.list] == b'{' { ("{", "}") } else { ("[", "]") };
        let (open, close) =
            ("[".repeat(self.depth - 1) + open, close.to_owned() + &"]".repeat(self.depth - 1));
        let alone = |text: &str| [&open, &text[self.span.clone()], &close].concat();
        let items_of =
            |node: Node| if let NodeKind::Group(list) = node.kind { Some(list.items) } else { None };
        let outermost = items_of(parse_whole(&alone(mended), &alone(text)).ok()??)?;
        (1..self.depth).try_fold(outermost, |mut items, _| items_of(items.pop()?.node))
    }

    /// Turns an item's offsets and lines within its piece into those within the file.
    fn move_home(&self, item: &mut Item) {
        let by = self.span.start - self.depth;
        let shift = |span: &mut Range<usize>| *span = span.start + by..span.end + by;
        shift(&mut item.head);
        shift(&mut item.node.span);
        item.comma = item.comma.map(|at| at + by);
        item.line += self.lines;
        item.node.line += self.lines;
        if let NodeKind::Group(group) = &mut item.node.kind {
            group.inside.iter_mut().for_each(shift);
            group.items.iter_mut().for_each(|item| self.move_home(item));
        }
    }
}

/// Gives each list in `node` back the items that were blanked out of it.
fn graft(node: &mut Node, parsed: &mut Parsed) {
    let NodeKind::Group(group) = &mut node.kind else { return };
    group.items.iter_mut().for_each(|item| graft(&mut item.node, parsed));
    if let Some(mut items) = group.inside.as_ref().and_then(|inside| parsed.remove(&(inside.start - 1))) {
        items.append(&mut group.items);
        group.items = items;
    }
}

/// Finds a text's pieces, in the order in which they end, so an inner one comes first. A text that is too large or too
/// deep gives the reason, what to do, and the offset at which it became so.
pub fn cut(text: &[u8]) -> Result<Vec<Piece>, (String, &'static str, usize)> {
    const SPLIT: &str = "cut it into several";
    // For each open bracket: the piece that is growing in it, and how many signs were loose when that began.
    let mut open = Vec::<(Piece, usize)>::new();
    // `loose` counts the signs that are in no finished piece yet.
    let (mut found, mut at, mut lines, mut signs, mut loose) = (Vec::new(), 0, 0, 0, 0);
    while at < text.len() {
        let next = at + token_length(&text[at..]);
        let closes = open
            .last()
            .is_some_and(|(piece, _)| matches!(&[text[piece.list], text[at]], b"()" | b"[]" | b"{}"));
        let is_comment = text[at] == b'/' && next > at + 1;
        if open.len() == DEEPEST && !closes && !is_comment && !text[at].is_ascii_whitespace() {
            return Err((
                format!("brackets nest at most {DEEPEST} deep"),
                "close any that were left open",
                at,
            ));
        }
        lines += text[at..next].iter().filter(|&&byte| byte == b'\n').count() as u32;
        if b",([{/".contains(&text[at]) {
            (signs, loose) = (signs + 1, loose + 1);
            if signs > MOST_SIGNS {
                return Err((format!("the file has more than {MOST_SIGNS} values"), SPLIT, at));
            } else if loose > MOST_AT_ONCE {
                return Err((
                    format!(
                        "the file has more than {MOST_AT_ONCE} values and comments that are not items of a list"
                    ),
                    SPLIT,
                    at,
                ));
            }
        }
        match text[at] {
            b'(' | b'[' | b'{' => {
                open.push((Piece { list: at, span: next..next, lines, depth: open.len() + 1 }, loose))
            }
            _ if closes => drop(open.pop()),
            b',' => {
                let is_full = |(piece, before): &&mut (Piece, usize)| {
                    loose - before >= PIECE_SIGNS && text[piece.list] != b'('
                };
                if let Some((piece, before)) = open.last_mut().filter(is_full) {
                    found.push(Piece { span: piece.span.start..next, ..*piece });
                    (piece.span, piece.lines, loose) = (next..next, lines, *before);
                }
            }
            _ => {}
        }
        at = next;
    }
    Ok(found)
}

/// The length of the string, the character literal or the comment that `rest` starts with, or else 1.
pub fn token_length(rest: &[u8]) -> usize {
    let (mut at, mut comments) = (0, 0);
    match rest {
        &[quote @ (b'"' | b'\''), ..] => {
            at = 1;
            while let Some(&byte) = rest.get(at).filter(|&&byte| byte != quote) {
                at += if byte == b'\\' { 2 } else { 1 };
            }
            rest.len().min(at + 1)
        }
        [b'r', after @ ..] => {
            // `ron2` accepts at most eight `#` round a raw string.
            let hashes = after.iter().take(8).take_while(|&&byte| byte == b'#').count();
            let Some(inside) = after[hashes..].strip_prefix(b"\"") else { return 1 };
            let is_end = |end: &[u8]| end[0] == b'"' && end[1..] == after[..hashes];
            inside.windows(hashes + 1).position(is_end).map_or(rest.len(), |end| end + 2 * hashes + 3)
        }
        [b'/', b'/', ..] => rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len()),
        [b'/', b'*', ..] => loop {
            match rest[at..] {
                [b'/', b'*', ..] => (at, comments) = (at + 2, comments + 1),
                [b'*', b'/', ..] if comments == 1 => break at + 2,
                [b'*', b'/', ..] => (at, comments) = (at + 2, comments - 1),
                [] => break at,
                _ => at += 1,
            }
        },
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_same_as_whole(text: &str) {
        let shown = |result: Result<_, Error>| {
            format!("{:?}", result.map_err(|error| (error.kind().to_string(), error.span().start_offset)))
        };
        let pieces = cut(text.as_bytes()).unwrap();
        assert!(shown(parse(pieces, text.into(), text)) == shown(parse_whole(text, text)), "{text:.300}");
    }

    fn many() -> String {
        "A(b: \"é],\\\"\n\\\\\", c: Some([1, {\"[\": ()}])), // ], \"\r\n /* /* ], */ \" */".repeat(200)
    }

    #[test]
    fn long_lists_and_maps_within_long_lists_give_the_tree_that_one_parse_gives() {
        let many = many();
        let map = "'\\'': r#\"\"}\\\"#, \"k\": (']', 2), ".repeat(400);
        let text = format!(
            "(m: {{{map}}}, a: [{many} (b: Some([{many}])), {many} [[{many} {{{map}}}]]],\n c: ({many}))"
        );
        assert!(cut(text.as_bytes()).unwrap().len() >= 14 && parse_whole(&text, &text).is_ok());
        assert_same_as_whole(&text);
    }

    #[test]
    fn a_value_that_is_nested_too_deep_is_refused_before_it_is_parsed() {
        for text in ["[".repeat(128) + "1]", "(a: [".repeat(64) + "(", "[)".repeat(128)] {
            assert!(cut(text.as_bytes()).is_err_and(|(why, ..)| why.contains("128 deep")), "{text}");
        }
    }

    #[test]
    fn a_mistake_or_a_rare_form_in_a_long_list_is_read_as_one_parse_reads_it() {
        let (many, nested) = (many(), |depth| format!("{}{},", "[".repeat(depth), "]".repeat(depth)));
        let odd = [",", "1 2,", "(],", ")", "]", "\"", "/*", "a: 1,", "'\"',", "r\"\\\",", "r#\"\"],\"#,"];
        for odd in odd.map(String::from).into_iter().chain([nested(126)]) {
            let text = format!("(a: [{many} {odd} {many}])");
            // An unoptimised `ron2` needs more stack for its deepest nesting than a test's thread has.
            let thread = std::thread::Builder::new().stack_size(64 << 20);
            thread.spawn(move || assert_same_as_whole(&text)).unwrap().join().unwrap();
        }
    }
}

//! Cuts what stands between two brackets into items and comments, and joins such elements into text again.

use super::three_way;
use super::version::Part;
use crate::ron::pieces::token_length;

/// An item, or a comment that is not beside one. Such a comment is merged as an item would be, so it outlasts the
/// items round it.
#[derive(Clone, Copy, Default)]
pub struct Element<'a> {
    /// The white space before it.
    pub lead: &'a str,
    /// None for a comment.
    pub part: Option<Part<'a>>,
    /// A field's name or a map's key.
    pub key: &'a str,
    /// The text before an item's value, or the whole text of a comment.
    pub head: &'a str,
    pub before_comma: &'a str,
    /// The comment that ends its line.
    pub beside: &'a str,
}

/// A struct, a list or a map.
#[derive(Default)]
pub struct Elements<'a> {
    pub list: Vec<Element<'a>>,
    /// Up to and with the opening bracket, and from the closing one on. None where there are no brackets.
    brackets: Option<(&'a str, &'a str)>,
    /// The white space before the closing bracket.
    closing: &'a str,
    trailing_comma: bool,
}

/// The first comment in some white space and comments: what is before it, itself, and what is after it.
fn first_comment(gap: &str) -> Option<(&str, &str, &str)> {
    let (lead, rest) = gap.split_at(gap.find('/')?);
    let (comment, after) = rest.split_at(rest.ceil_char_boundary(token_length(rest.as_bytes())));
    Some((lead, comment, after))
}

impl<'a> Elements<'a> {
    pub fn of(part: Part<'a>) -> Self {
        let Some((group, inside)) = part.group().and_then(|group| Some((group, group.inside.clone()?)))
        else {
            return Self::default();
        };
        let (text, span) = (part.version.text.as_str(), &part.node.span);
        let start_of = |at: usize| group.items.get(at).map_or(inside.end, |item| item.head.start);
        let (mut list, mut gap) = (Vec::new(), &text[inside.start..start_of(0)]);
        for at in 0..=group.items.len() {
            while let Some((lead, head, after)) = first_comment(gap) {
                list.push(Element { lead, head, ..Element::default() });
                gap = after;
            }
            let Some(item) = group.items.get(at) else { break };
            let value = &item.node.span;
            let following = &text[item.comma.map_or(value.end, |comma| comma + 1)..start_of(at + 1)];
            let lead = std::mem::replace(&mut gap, following);
            while let Some((_, _, after)) =
                first_comment(gap).filter(|(lead, _, after)| !lead.contains('\n') && after.contains('\n'))
            {
                gap = after;
            }
            list.push(Element {
                lead,
                part: Some(Part { node: &item.node, ..part }),
                key: &item.key,
                head: &text[item.head.start..value.start],
                before_comma: &text[value.end..item.comma.unwrap_or(value.end)],
                beside: &following[..following.len() - gap.len()],
            });
        }
        Self {
            list,
            brackets: Some((&text[span.start..inside.start], &text[inside.end..span.end])),
            closing: gap,
            trailing_comma: group.items.last().map_or(gap.contains('\n'), |item| item.comma.is_some()),
        }
    }
}

/// The text of a merged group. Each element comes with its value, which for a comment is none.
pub fn join(name: &str, sides: &[Elements; 3], merged: &[(Element, Option<String>)]) -> String {
    // Spacing is never a conflict.
    let shapes = sides.each_ref().map(|side| Some((side.brackets?, side.closing, side.trailing_comma)));
    let [_, ours, theirs] = shapes;
    let bare = format!("{name}(");
    let ((open, close), closing, trailing_comma) =
        three_way(shapes).flatten().or(ours).or(theirs).unwrap_or(((&bare, ")"), "", false));
    let is_broken = closing.contains('\n');
    let mut leads = merged.iter().map(|(element, _)| element.lead);
    let new_line = leads.find_map(|lead| Some(&lead[lead.rfind('\n')?..])).unwrap_or("\n");
    let last = merged.iter().rposition(|(_, value)| value.is_some());

    let (mut text, mut in_comment) = (open.to_owned(), false);
    for (at, (element, value)) in merged.iter().enumerate() {
        text += match element.lead {
            lead if lead.contains('\n') => lead,
            _ if in_comment => new_line,
            "" if is_broken && at > 0 => new_line,
            "" if at > 0 => " ",
            _ if at == 0 && value.is_some() && !is_broken => "",
            lead => lead,
        };
        text += element.head;
        if let Some(value) = value {
            let comma = if Some(at) != last || trailing_comma { "," } else { "" };
            text.extend([value, element.before_comma, comma, element.beside]);
        }
        in_comment = if value.is_some() { element.beside } else { element.head }.contains("//");
    }
    text.extend([if in_comment && !is_broken { "\n" } else { "" }, closing, close]);
    text
}

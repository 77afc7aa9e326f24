//! The syntax of a text: values, plural forms and styling, all in braces. The bake gives the names their meaning.

use std::ops::Range;

/// Plurals nest at most this deep.
pub const MAX_PLURAL_DEPTH: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node<'a> {
    Words(String),
    /// `{score:06}`. `name` is a place in the text.
    Hole {
        name: Range<usize>,
        format: &'a str,
    },
    /// `{coins, plural, one {…} other {…}}`, with each form's label. `#` in a form is a hole with this name.
    Plural {
        name: Range<usize>,
        format: &'a str,
        is_ordinal: bool,
        forms: Vec<(&'a str, Vec<Node<'a>>)>,
    },
    /// `#`
    Count,
    /// `{#color #ffcc00}`
    Open {
        tag: &'a str,
        argument: &'a str,
    },
    /// `{/color}`, or `{/}` with no tag.
    Close {
        tag: &'a str,
    },
}

/// What is wrong, and how to mend it.
pub type Mistake = (String, &'static str);

const BRACES: &str = "write a value as `{name}`, and a brace itself twice";
const PLURALS: &str = "write it as `{coins, plural, one {# coin} other {# coins}}`";

pub fn parse(text: &str) -> Result<Vec<Node<'_>>, Mistake> {
    Parser { text, at: 0 }.nodes(0)
}

/// Where a text names values. One that cannot be read names those that come before its mistake, outside plurals.
pub fn names(text: &str) -> Vec<Range<usize>> {
    spans(text, &|node| match node {
        Node::Hole { name, .. } | Node::Plural { name, .. } => Some(name.clone()),
        _ => None,
    })
}

/// Where a text names frames, as in `{#icon coin}`. A mistake ends the list as it does for [`names`].
pub fn icons(text: &str) -> Vec<Range<usize>> {
    spans(text, &|node| match node {
        Node::Open { tag: "icon", argument } if !argument.is_empty() => {
            // The argument is a slice of the text.
            let start = argument.as_ptr().addr() - text.as_ptr().addr();
            Some(start..start + argument.len())
        }
        _ => None,
    })
}

type SpanOf<'a> = &'a dyn Fn(&Node) -> Option<Range<usize>>;

fn spans(text: &str, span_of: SpanOf<'_>) -> Vec<Range<usize>> {
    fn add(node: &Node, span_of: SpanOf<'_>, all: &mut Vec<Range<usize>>) {
        all.extend(span_of(node));
        if let Node::Plural { forms, .. } = node {
            forms.iter().flat_map(|(_, nodes)| nodes).for_each(|node| add(node, span_of, all));
        }
    }
    let (mut parser, mut all) = (Parser { text, at: 0 }, Vec::new());
    while let Ok(Some(node)) = parser.node(0) {
        add(&node, span_of, &mut all);
    }
    all
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, start: &str) -> bool {
        let is_there = self.rest().starts_with(start);
        self.at += if is_there { start.len() } else { 0 };
        is_there
    }

    /// Goes on to the first of `ends`, and gives what came before it without its spaces.
    fn until(&mut self, ends: &[char]) -> Result<Range<usize>, Mistake> {
        let passed =
            &self.rest()[..self.rest().find(ends).ok_or(("`{` has no partner".to_owned(), BRACES))?];
        let start = self.at + passed.len() - passed.trim_start().len();
        self.at += passed.len();
        Ok(start..start + passed.trim().len())
    }

    fn word(&mut self, ends: &[char]) -> Result<&'a str, Mistake> {
        Ok(&self.text[self.until(ends)?])
    }

    fn nodes(&mut self, depth: usize) -> Result<Vec<Node<'a>>, Mistake> {
        std::iter::from_fn(|| self.node(depth).transpose()).collect()
    }

    /// None at the end of the text, or of the form that it is in.
    fn node(&mut self, depth: usize) -> Result<Option<Node<'a>>, Mistake> {
        let (signs, mut words): (&[char], _) =
            (if depth > 0 { &['{', '}', '#'] } else { &['{', '}'] }, String::new());
        loop {
            let plain = &self.rest()[..self.rest().find(signs).unwrap_or(self.rest().len())];
            words += plain;
            self.at += plain.len();
            let Some(doubled) =
                ["{{", if depth > 0 { "##" } else { "}}" }].into_iter().find(|it| self.eat(it))
            else {
                break;
            };
            words += &doubled[..1];
        }
        if !words.is_empty() {
            Ok(Some(Node::Words(words)))
        } else if self.eat("#") {
            Ok(Some(Node::Count))
        } else if self.eat("{") {
            self.braces(depth).map(Some)
        } else if depth == 0 && self.eat("}") {
            Err(("`}` has no partner".into(), BRACES))
        } else {
            Ok(None)
        }
    }

    fn braces(&mut self, depth: usize) -> Result<Node<'a>, Mistake> {
        let node = if self.eat("#") {
            let inside = self.word(&['}'])?;
            let (tag, argument) = inside.split_once([' ', '=']).unwrap_or((inside, ""));
            Node::Open { tag, argument: argument.trim() }
        } else if self.eat("/") {
            Node::Close { tag: self.word(&['}'])? }
        } else {
            let name = self.until(&[':', ',', '}'])?;
            let format = if self.eat(":") { self.word(&[',', '}'])? } else { "" };
            // A call with several arguments is no plural, and no value either, which the caller will say.
            if self.text[name.clone()].contains('(') || !self.eat(",") {
                self.until(&['}'])?;
                Node::Hole { name, format }
            } else {
                self.plural(name, format, depth)?
            }
        };
        self.eat("}");
        Ok(node)
    }

    fn plural(&mut self, name: Range<usize>, format: &'a str, depth: usize) -> Result<Node<'a>, Mistake> {
        let kind = self.word(&[',', '}'])?;
        if !matches!(kind, "plural" | "selectordinal") || !self.eat(",") {
            return Err((
                format!("expected `plural,` or `selectordinal,` after `{}`", &self.text[name]),
                PLURALS,
            ));
        } else if depth == MAX_PLURAL_DEPTH {
            return Err((format!("plurals nest at most {MAX_PLURAL_DEPTH} deep"), "split the text"));
        }
        let mut forms = Vec::new();
        loop {
            let label = self.word(&['{', '}'])?;
            match (label, self.eat("{")) {
                ("", false) => return Ok(Node::Plural { name, format, is_ordinal: kind != "plural", forms }),
                (_, false) => return Err((format!("the form `{label}` has no words in braces"), PLURALS)),
                (_, true) => forms.push((label, self.nodes(depth + 1)?)),
            }
            self.eat("}");
        }
    }
}

//! Finds what a material declares, from its tokens. The bake has naga read the rest.

use std::ops::Range;

use tickloft_shaders::{Token, TokenKind, tokens};
use tickloft_shared::pack::{
    MAX_MATERIAL_TEXTURES, MAX_PARAMETER_FLOATS, MAX_REACH, MaterialBlend, ParameterKind, Reach,
};

use super::MaterialFlaw;
use super::annotations::{Annotation, Comments};
use super::parameters::DeclaredParameter;

/// The longest material.
pub const MAX_MATERIAL_BYTES: usize = 64 << 10;

const BLENDS: [(&str, MaterialBlend); 4] = [
    ("normal", MaterialBlend::Normal),
    ("add", MaterialBlend::Add),
    ("multiply", MaterialBlend::Multiply),
    ("screen", MaterialBlend::Screen),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declarations {
    /// The comment that the file starts with.
    pub doc: String,
    pub parameters: Vec<DeclaredParameter>,
    pub blend: MaterialBlend,
    pub reach: Reach,
    pub unlit: bool,
    /// Where the name of each function, type, constant and variable stands, outside any function.
    pub names: Vec<Range<usize>>,
    /// With any of these, some parameters may be missing.
    pub flaws: Vec<MaterialFlaw>,
}

/// One declaration outside any function, or comments that belong to none.
#[derive(Default)]
struct Item<'a> {
    /// Its tokens outside any braces.
    tokens: Vec<Token<'a>>,
    comments: Comments<'a>,
}

impl Declarations {
    pub fn parameter(&self, name: &str) -> Option<&DeclaredParameter> {
        self.parameters.iter().find(|parameter| parameter.spec.name == name)
    }

    pub(super) fn read(text: &str) -> Self {
        let mut found = Self::default();
        if text.len() > MAX_MATERIAL_BYTES {
            let message = format!("a material is at most {} kB", MAX_MATERIAL_BYTES >> 10);
            found.flaws.push(MaterialFlaw::new(0..0, message));
            return found;
        }
        let mut items = items(text, &mut found.flaws);
        for item in &mut items {
            found.declare(item);
        }
        if let Some(first) = items.first().filter(|first| first.tokens.is_empty()) {
            found.doc.clone_from(&first.comments.doc);
        }
        for annotation in items.iter().flat_map(|item| &item.comments.annotations) {
            if let Err(flaw) = found.annotate(annotation) {
                found.flaws.push(flaw);
            }
        }
        found.flaws.sort_by_key(|flaw| flaw.span.start);
        found
    }

    /// It takes a parameter's own annotations out of the item.
    fn declare(&mut self, item: &mut Item) {
        let keywords = ["alias", "const", "fn", "override", "struct", "var"];
        let Some(at) = item.tokens.iter().position(|token| keywords.contains(&token.text)) else { return };
        let (keyword, mut rest) = (item.tokens[at], &item.tokens[at + 1..]);
        let mut is_private = false;
        if let [open, space, ..] = rest
            && open.text == "<"
        {
            is_private = space.text == "private";
            rest = &rest[rest.iter().position(|token| token.text == ">").map_or(0, |end| end + 1)..];
        }
        let Some((name, rest)) = rest.split_first().filter(|it| it.0.kind == TokenKind::Word) else { return };
        self.names.push(name.span());
        if keyword.text == "override" || keyword.text == "var" && !is_private {
            let help = "a parameter is written `var<private> amount = 0.5;`, and a texture \
                        `var<private> clouds: Texture;`";
            let flaw = MaterialFlaw::new(keyword.span(), "nothing can give this a value");
            self.flaws.push(flaw.help(help.to_owned()));
        } else if keyword.text == "var" && !name.text.starts_with('_') {
            let added = DeclaredParameter::read(*name, rest, &mut item.comments).and_then(|it| self.add(it));
            self.flaws.extend(added.err());
        }
    }

    fn add(&mut self, mut parameter: DeclaredParameter) -> Result<(), MaterialFlaw> {
        let place = self.parameters.last().map_or(0, |last| last.spec.places().end);
        let is_texture = |it: &&DeclaredParameter| it.spec.kind == ParameterKind::Texture;
        let flaw = |message: String| MaterialFlaw::new(parameter.span.clone(), message);
        if self.parameter(&parameter.spec.name).is_some() {
            return Err(flaw(format!("there are two parameters named `{}`", parameter.spec.name)));
        } else if place + parameter.spec.kind.floats() > MAX_PARAMETER_FLOATS {
            let help = "a colour is four and a vector two; write `const` for what never changes";
            let message = format!("a material's parameters are at most {MAX_PARAMETER_FLOATS} numbers");
            return Err(flaw(message).help(help.to_owned()));
        } else if self.parameters.iter().chain([&parameter]).filter(is_texture).count()
            > MAX_MATERIAL_TEXTURES
        {
            let message = format!("a material has at most {MAX_MATERIAL_TEXTURES} textures");
            return Err(flaw(message).help("put several pictures side by side in one frame".to_owned()));
        }
        parameter.spec.place = place as u8;
        self.parameters.push(parameter);
        Ok(())
    }

    fn annotate(&mut self, annotation: &Annotation) -> Result<(), MaterialFlaw> {
        let Annotation { name, argument, .. } = *annotation;
        match name {
            "unlit" => self.unlit = true,
            "blend" => {
                let help = "choose from `normal`, `add`, `multiply` and `screen`, as in `@blend(add)`";
                let unknown = || annotation.flaw(format!("there is no blend `{argument}`"), help);
                self.blend = BLENDS.iter().find(|blend| blend.0 == argument).ok_or_else(unknown)?.1;
            }
            "reach" => {
                let is_number = |kind| matches!(kind, ParameterKind::Number | ParameterKind::Integer);
                let parameter = self.parameter(argument).filter(|it| is_number(it.spec.kind));
                let fixed = argument.parse().ok().filter(|reach| (0.0..=MAX_REACH).contains(reach));
                let help = format!("give a number from 0 to {MAX_REACH}, or a parameter that is a number");
                self.reach =
                    (parameter.map(|it| Reach::Parameter(it.spec.place)).or(fixed.map(Reach::Fixed)))
                        .ok_or_else(|| annotation.flaw(format!("the reach cannot be `{argument}`"), &help))?;
            }
            // A parameter that could not be read has left its own behind.
            _ if !self.flaws.is_empty() => {}
            _ => {
                let help = "put it on the line above its `var<private>`, or at the end of that line";
                return Err(annotation.flaw(format!("`@{name}` belongs to no parameter"), help));
            }
        }
        Ok(())
    }
}

/// A declaration has the comments just above it, and the one that ends its last line.
fn items<'a>(text: &'a str, flaws: &mut Vec<MaterialFlaw>) -> Vec<Item<'a>> {
    let (mut items, mut open) = (Vec::<Item>::new(), Item::default());
    let (mut depth, mut last_end, mut has_comments) = (0_usize, 0, false);
    for token in tokens(text) {
        let breaks = text[last_end..token.start].matches('\n').count();
        last_end = token.span().end;
        if has_comments && breaks > 1 && open.tokens.is_empty() {
            items.push(std::mem::take(&mut open));
        }
        match (token.kind, items.last_mut()) {
            (TokenKind::Comment, _) if depth > 0 || token.text.starts_with("/*") => {}
            (TokenKind::Comment, Some(last)) if breaks == 0 && open.tokens.is_empty() => {
                last.comments.add(token, flaws)
            }
            (TokenKind::Comment, _) => {
                open.comments.add(token, flaws);
                has_comments = true;
            }
            _ => {
                depth =
                    (depth + usize::from(token.text == "{")).saturating_sub(usize::from(token.text == "}"));
                if depth == 0 && matches!(token.text, ";" | "}") {
                    items.push(std::mem::take(&mut open));
                    has_comments = false;
                } else if depth == 0 {
                    open.tokens.push(token);
                }
            }
        }
    }
    items.push(open);
    items
}

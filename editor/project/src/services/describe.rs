//! What is shown while the pointer rests on a name.

use std::ops::Range;

use tickloft_script::{Completion, Highlight, Symbol, SymbolKind, highlight};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::Type;

use super::guide::{Guide, touches, word};
use super::names::{Names, Target, word_at};
use super::offers::{self, prose};
use super::texts::{is_ron, script_at};
use crate::{Asset, AssetKind, Project};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub span: Range<usize>,
    /// A declaration or a signature, to be shown as code.
    pub detail: String,
    /// Sentences, with code in backticks.
    pub doc: String,
}

pub fn hover(project: &Project, path: &str, offset: usize) -> Option<Hover> {
    let (names, text) = (Names::new(project), project.text(path)?);
    let (span, Completion { detail, doc, .. }) = match names.guess_at(path, &text, offset) {
        Some(name) => (name.span, names.describe(&name.target, path)),
        None if is_ron(path) => of_ron(&Guide::new(project, path, &text), offset)?,
        // The compiler has a few functions of its own, and notes nothing for a call that it cannot follow.
        None => {
            let span = word_at(&text, offset).filter(|_| script_at(path).is_some())?;
            highlight(&text).into_iter().find(|it| *it == (span.clone(), Highlight::Function))?;
            (span.clone(), Symbol::of_engine(&text[span])?)
        }
    };
    Some(Hover { span, detail, doc })
}

/// A field's name, a component or one kind of a choice.
fn of_ron(guide: &Guide, offset: usize) -> Option<(Range<usize>, Completion)> {
    let mut found = None;
    guide.visit(Some(offset), &mut |spot| {
        let item = spot.item;
        if !item.key.is_empty() && touches(&item.head, offset) {
            let field = offers::fields(guide, spot).into_iter().find(|field| field.label == item.key);
            found = field.map(|field| (item.head.clone(), field));
        } else if let Some((name, span)) = word(&item.node).filter(|(_, span)| touches(span, offset)) {
            let described = match spot.ty {
                Some(Type::Choice(choice)) => choice.variant(name),
                _ => guide.component(spot),
            };
            found = described.map(|record| (span, offers::record(record)));
        }
    });
    found
}

/// The comments that a text starts with.
fn opening_comment<'t>(lines: impl Iterator<Item = &'t str>) -> Vec<&'t str> {
    let words = |line: &'t str| line.trim_start_matches('\u{feff}').trim().strip_prefix("//");
    lines.map_while(words).map(|words| words.trim_start_matches('/').trim()).collect()
}

impl Names<'_> {
    /// `path` is the file that asks.
    fn describe(&self, target: &Target, path: &str) -> Completion {
        let symbol = match (self.symbol(target), target) {
            (Some(symbol), _) | (_, &Target::Symbol(symbol)) => &self.symbols.all[symbol],
            (None, Target::Asset(asset)) => return self.describe_asset(asset),
        };
        let component =
            self.project.catalog().component(&symbol.name).filter(|_| symbol.kind == SymbolKind::Component);
        let doc = component.map_or(symbol.doc.clone(), |component| prose(component.record.doc));
        let elsewhere =
            symbol.declared.as_ref().filter(|it| it.path != path).map(|it| format!("In `{}`.", it.path));
        Completion::new(&symbol.name, &symbol.detail, &format!("{doc}\n\n{}", elsewhere.unwrap_or_default()))
    }

    fn describe_asset(&self, asset: &Asset) -> Completion {
        let (project, name) = (self.project, &asset.name);
        let doc = match self.declarations(&Target::Asset(asset.clone())).first() {
            Some(place) => {
                let text = project.text(&place.file).unwrap_or_default();
                let above = Vec::from_iter(text.lines().take(place.line as usize - 1));
                let comment = match place.span.is_empty() {
                    true => opening_comment(text.lines()),
                    false => opening_comment(above.into_iter().rev()).into_iter().rev().collect(),
                };
                let line =
                    (!place.excerpt.is_empty()).then(|| format!("`{}`", place.excerpt.trim_end_matches(',')));
                let parts = [comment.join(" "), line.unwrap_or_default(), format!("In `{}`.", place.file)];
                Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n\n")
            }
            None => match asset.kind {
                AssetKind::Ref(RefKind::Field) => project.fields().get(name).map(|field| prose(&field.doc)),
                AssetKind::Ref(RefKind::Material) => project.doc.material(name).map(|it| it.doc.clone()),
                _ => None,
            }
            .unwrap_or_default(),
        };
        Completion::new(name, &format!("{} {name:?}", asset.kind.noun()), &doc)
    }
}

//! Gathers the texts that a game shows, in every language, and the fonts of its styles.

mod glyphs;
mod template;

use std::collections::{BTreeMap, BTreeSet};

use template::Names;
use tickloft_project::Project;
use tickloft_project::strings::tables::{Row, Strings};
use tickloft_project::strings::tags::{language_tag, likely_tag};
use tickloft_project::values::unresolved;
use tickloft_shared::game::{HEALTH_NAMES, Scope, Settings, Style, ValueSpec};
use tickloft_shared::hints::{closest, suggest};
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::{Piece, Text};
use tickloft_shared::schema::{Fields, Value};

use crate::art::{Font, Typeface};
use crate::findings::{Findings, Place};

/// Where a text is first named, and how it is used.
pub struct TextUse {
    pub place: Place,
    /// The styles of the widgets and labels that show it.
    pub styles: BTreeSet<Option<String>>,
    pub on_screen: bool,
    /// A file that is no script names it.
    pub outside_scripts: bool,
    /// A value can hold it.
    pub stored: bool,
}

#[derive(Default)]
pub struct Localisation {
    pub languages: Vec<String>,
    /// In the order of their names.
    pub texts: Vec<Text>,
    /// One for each style, and a last for widgets with none.
    pub typefaces: Vec<Typeface>,
    /// The values that placeholders can name.
    pub values: Vec<ValueSpec>,
    /// What a text that a script builds can come to hold, beside the texts that values can.
    built_characters: String,
    /// The texts that scripts name only for `log` and `assert`, and nothing else names.
    logged: BTreeSet<String>,
    /// By each text's name, the styles of the widgets and labels that show it.
    styles: BTreeMap<String, BTreeSet<Option<String>>>,
}

/// Where the words of a text were written.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Place(&'a Place),
    Row(&'a Row),
}

impl Origin<'_> {
    fn error(self, found: &mut Findings, message: String, help: Option<String>) {
        match self {
            Self::Place(place) => found.error(place, message, help),
            Self::Row(row) => found.add(row.site.error(message, help)),
        }
    }

    fn warning(self, found: &mut Findings, message: String, help: Option<String>) {
        match self {
            Self::Place(place) => found.warning(place, message, help),
            Self::Row(row) => found.add(row.site.error(message, help).warning()),
        }
    }
}

impl Localisation {
    /// `settings` are the project's with its scripts' values, if all of those could be read.
    pub fn gather(
        project: &Project,
        settings: Option<&Fields>,
        uses: &BTreeMap<String, TextUse>,
        tags: &[(String, Place)],
        found: &mut Findings,
    ) -> Self {
        let file = &project.doc.project;
        let (place, mut problems) = (Place::project(file.is_broken()), Vec::new());
        let strings = Strings::read(project, &mut problems);
        problems.into_iter().for_each(|problem| found.add(problem));
        // What is wrong with the settings has been reported, and texts cannot be judged without them.
        let Some(settings) = settings.and_then(|all| unresolved::<Settings>(&Value::Record(all.clone())))
        else {
            return Self::default();
        };

        let mut words = Self {
            languages: strings.languages.clone(),
            values: settings.values.clone(),
            styles: uses.iter().map(|(name, used)| (name.clone(), used.styles.clone())).collect(),
            built_characters: glyphs::built_characters(&project.scripts().characters),
            logged: logged_texts(project, uses),
            ..Self::default()
        };
        let position =
            |tag: &str| strings.languages.iter().position(|own| Some(own) == language_tag(tag).as_ref());
        let fallback = settings.language.iter().map(|tag| (tag.clone(), place.field("language")));
        for (tag, place) in fallback
            .chain(tags.iter().cloned())
            .filter(|(tag, _)| position(tag).is_none() && !strings.incomplete)
        {
            let likely = likely_tag(&tag).map(|likely| format!("did you mean `{likely}`?"));
            let help = likely.or_else(|| suggest(&tag, strings.languages.iter().map(String::as_str)));
            found.error(&place, format!("no string table has a column for `{tag}`"), help);
        }
        if let Some(at) = settings.language.as_deref().and_then(position) {
            words.languages[..=at].rotate_right(1);
        }

        let values: Vec<_> = settings.values.iter().map(|value| value.name.clone()).collect();
        let instance_values = settings.values.iter().filter(|value| value.scope == Scope::Instance);
        let scripts = project.scripts();
        let own = HEALTH_NAMES.into_iter().chain(scripts.number_variables());
        let own: Vec<_> = own.chain(instance_values.map(|value| &*value.name)).map(str::to_owned).collect();
        let mut origins = Vec::new();
        for (name, used) in uses {
            let names = Names { values: &values, own: (!used.on_screen).then_some(&own[..]) };
            let key = name.strip_prefix('@').filter(|key| !key.starts_with('@'));
            let row = key.and_then(|key| strings.rows.get(key));
            let origin = row.map_or(Origin::Place(&used.place), Origin::Row);
            let versions = match (key, row) {
                (Some(key), Some(row)) => words.translations(key, row, names, found),
                (Some(_), None) if strings.incomplete => Vec::new(),
                (Some(key), None) => {
                    let near = closest(key, strings.rows.keys().map(String::as_str))
                        .map(|near| format!("did you mean `@{near}`?"));
                    let help = near.unwrap_or(
                        "add its row to a CSV file in strings/, or write `@@` for the sign itself".into(),
                    );
                    origin.error(found, format!("no string table has the key `{key}`"), Some(help));
                    Vec::new()
                }
                (None, _) => {
                    let pieces = template::parse(name.strip_prefix('@').unwrap_or(name), names);
                    Vec::from_iter(pieces.map_err(|(message, help)| origin.error(found, message, help)))
                }
            };
            let was =
                row.iter().filter(|_| used.stored).flat_map(|row| &row.was).map(|key| format!("@{key}"));
            words.texts.push(Text { name: name.clone(), was: was.collect(), stored: used.stored, versions });
            origins.push(origin);
        }

        let mut load = |path: &String, place: Place| {
            Font::load(project, path).map_err(|(message, help)| found.error(&place, message, help)).ok()
        };
        let common: Vec<_> = settings
            .fonts
            .iter()
            .enumerate()
            .map(|(at, path)| load(path, place.field("fonts").index(at)))
            .collect();
        let mut all_read = true;
        for (at, style) in settings.styles.iter().cloned().chain([Style::default()]).enumerate() {
            let own = style.font.iter().map(|path| load(path, place.field("styles").index(at).field("font")));
            let fonts: Vec<_> = own.chain(common.iter().cloned()).collect();
            all_read &= fonts.iter().all(Option::is_some);
            words.typefaces.push(Typeface::new(style, fonts.into_iter().flatten(), settings.view));
        }
        if all_read {
            words.find_glyphs(&origins, found);
        }
        words
    }

    /// These of its texts, in this order, with the glyphs of no others. In a release, one that is only logged keeps
    /// its place, which hashes depend on, and loses its words.
    pub fn only(&self, names: &[String], is_release: bool) -> Self {
        let text =
            |name| Some(self.texts[self.texts.binary_search_by(|text| text.name.cmp(name)).ok()?].clone());
        let mut words = Self {
            languages: self.languages.clone(),
            texts: names.iter().filter_map(text).collect(),
            typefaces: self.typefaces.iter().map(Typeface::emptied).collect(),
            values: self.values.clone(),
            built_characters: self.built_characters.clone(),
            logged: BTreeSet::new(),
            styles: self.styles.clone(),
        };
        for (at, text) in words.texts.iter_mut().enumerate() {
            if is_release && self.logged.contains(&text.name) {
                *text =
                    Text { name: format!("{{{at}"), was: Vec::new(), stored: false, versions: Vec::new() };
                words.styles.insert(text.name.clone(), BTreeSet::new());
            }
        }
        words.add_glyphs();
        words
    }

    /// One version for each language. A missing one is the first that there is.
    fn translations(&self, key: &str, row: &Row, names: Names, found: &mut Findings) -> Vec<Vec<Piece>> {
        let origin = Origin::Row(row);
        let parsed = self.languages.iter().map(|tag| {
            let pieces = template::parse(row.cells.get(tag)?, names);
            Some((
                tag,
                pieces
                    .map_err(|(message, help)| origin.error(found, format!("in `{tag}`, {message}"), help))
                    .ok()?,
            ))
        });
        let parsed: Vec<_> = parsed.collect();
        let Some((source, original)) = parsed.iter().flatten().next() else {
            if row.cells.is_empty() {
                origin.warning(found, format!("`{key}` is empty in every language"), None);
            }
            return Vec::new();
        };
        let missing: Vec<_> =
            self.languages.iter().filter(|tag| !row.cells.contains_key(*tag)).map(String::as_str).collect();
        if !missing.is_empty() {
            origin.warning(
                found,
                format!("`{key}` is missing in `{}`", missing.join("`, `")),
                Some(format!("the `{source}` text is shown until it is translated")),
            );
        }
        let placeholders = |pieces: &[Piece]| {
            let names = pieces.iter().filter_map(|piece| match piece {
                Piece::Words(_) => None,
                Piece::Value(value, _) => Some(format!("{{{}}}", names.values[value.index()])),
                Piece::Own(name, _) => Some(format!("{{self.{name}}}")),
            });
            let names = Vec::from_iter(BTreeSet::from_iter(names));
            if names.is_empty() { "no placeholder".into() } else { names.join(" ") }
        };
        for (tag, pieces) in parsed.iter().flatten() {
            let (theirs, ours) = (placeholders(pieces), placeholders(original));
            if theirs != ours {
                origin.warning(
                    found,
                    format!("`{key}` has {theirs} in `{tag}`, but {ours} in `{source}`"),
                    Some("give every language the same placeholders".into()),
                );
            }
        }
        parsed.iter().map(|version| version.as_ref().map_or(original, |(_, pieces)| pieces).clone()).collect()
    }
}

fn logged_texts(project: &Project, uses: &BTreeMap<String, TextUse>) -> BTreeSet<String> {
    let (scripts, mut logged, mut shown) = (project.scripts(), BTreeSet::new(), BTreeSet::new());
    for script in project.doc.scripts.keys() {
        let own = scripts.logged_texts(script);
        let texts = scripts.references(script).into_iter().filter(|(kind, _)| *kind == RefKind::Text);
        shown.extend(texts.map(|(_, name)| name).filter(|name| !own.contains(name)));
        logged.extend(own);
    }
    logged.retain(|name| !shown.contains(name) && uses.get(name).is_some_and(|used| !used.outside_scripts));
    logged
}

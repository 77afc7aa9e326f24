//! From a name to where it is declared, and to everywhere that it is used.

use tickloft_shared::ids::RefKind;

use super::names::{Names, Target};
use super::texts::Found;
use crate::document::Document;
use crate::{Asset, AssetKind, Project};

fn target_at<'p>(project: &'p Project, path: &str, offset: usize) -> Option<(Names<'p>, Target)> {
    let names = Names::new(project);
    let target = names.guess_at(path, &project.text(path)?, offset)?.target;
    Some((names, target))
}

/// What the name at a place stands for, if that is something of the project's that no script declares.
pub fn asset_at(project: &Project, path: &str, offset: usize) -> Option<Asset> {
    let (names, target) = target_at(project, path, offset)?;
    match (names.symbol(&target), target) {
        (None, Target::Asset(asset)) => Some(asset),
        _ => None,
    }
}

/// Where the name at a place is declared. What is a file of its own is declared at the start of that. A tag or a signal
/// is declared nowhere, and a frame or a clip only if its atlas names it.
pub fn definitions(project: &Project, path: &str, offset: usize) -> Vec<Found> {
    target_at(project, path, offset).map_or(Vec::new(), |(names, target)| names.declarations(&target))
}

/// Every place that has the name at this one, its declarations among them: first in scripts, and then by file.
pub fn uses(project: &Project, path: &str, offset: usize) -> Vec<Found> {
    let Some((names, target)) = target_at(project, path, offset) else { return Vec::new() };
    let sources = project.sources_with(names.spelling(&target));
    let mut all = Vec::from_iter(sources.flat_map(|(path, text)| names.places(&target, &path, &text)));
    if let Target::Asset(asset) = &target {
        all.extend(rows_of_key(project, asset));
        // String tables and recordings know their uses by the line.
        let by_line = project.uses(std::slice::from_ref(asset)).into_iter();
        let mut by_line =
            Vec::from_iter(by_line.filter(|it| it.line > 0 && all.iter().all(|own| own.file != it.file)));
        by_line.retain(|it| !Document::holds(&it.file));
        for of_file in by_line.chunk_by(|a, b| a.file == b.file) {
            let is_wanted = |number, _: &str| of_file.iter().any(|it| it.line == number);
            all.extend(on_lines(project, &of_file[0].file, &asset.name, false, is_wanted));
        }
    }
    all
}

/// The first place of `word` on each line of a file that is wanted, by its number from 1 and its text.
fn on_lines(
    project: &Project,
    path: &str,
    word: &str,
    declares: bool,
    is_wanted: impl Fn(u32, &str) -> bool,
) -> Vec<Found> {
    let (text, mut end) = (project.text(path).unwrap_or_default(), 0);
    let spans = (1..).zip(text.split_inclusive('\n')).filter_map(|(number, line)| {
        end += line.len();
        let span = is_wanted(number, line).then(|| line.find(word).map_or(0..0, |at| at..at + word.len()))?;
        Some((end - line.len() + span.start..end - line.len() + span.end, declares))
    });
    Found::all(path, &text, spans)
}

/// Where the string tables have a key, such as `@title`.
fn rows_of_key(project: &Project, asset: &Asset) -> Vec<Found> {
    let Some(key) = asset.name.strip_prefix('@').filter(|_| asset.kind == AssetKind::Ref(RefKind::Text))
    else {
        return Vec::new();
    };
    let has_key = |_, line: &str| {
        line.trim_start_matches('\u{feff}').split([',', ';', '\t', '"', '\r', '\n']).any(|cell| cell == key)
    };
    let tables = project.string_files().filter(|path| project.keys_in(path).contains(&asset.name));
    let first_row = |path: String| {
        on_lines(project, &path, key, true, has_key)
            .into_iter()
            .next()
            .unwrap_or_else(|| Found::start_of(&path))
    };
    tables.map(first_row).collect()
}

impl Names<'_> {
    fn places(&self, target: &Target, path: &str, text: &str) -> Vec<Found> {
        let own = self.in_file(path, text).into_iter().filter(|name| self.is_same(&name.target, target));
        Found::all(path, text, own.map(|name| (name.span, name.declares)))
    }

    pub(super) fn declarations(&self, target: &Target) -> Vec<Found> {
        let project = self.project;
        let asset = match (self.symbol(target), target) {
            (None, Target::Asset(asset)) => asset,
            (symbol, _) => {
                let all = &self.symbols.all;
                let group = all.iter().filter(|it| Some(it.group) == symbol.map(|symbol| all[symbol].group));
                let mut group = Vec::from_iter(group.filter_map(|it| it.declared.as_ref()));
                group.sort_by_key(|it| Some(*it) != symbol.and_then(|symbol| all[symbol].declared.as_ref()));
                let each = group.into_iter().map(|it| {
                    Found::all(
                        &it.path,
                        &project.text(&it.path).unwrap_or_default(),
                        [(it.span.clone(), true)],
                    )
                });
                return each.flatten().collect();
            }
        };
        let paths = match asset.kind {
            kind if kind.is_file() => {
                let file = project.assets().into_iter().find(|(_, known)| known == asset);
                return Vec::from_iter(file.map(|(path, _)| Found::start_of(&path)));
            }
            AssetKind::Ref(RefKind::Text) => return rows_of_key(project, asset),
            AssetKind::Ref(kind) => self.declaring_files(kind),
            _ => Vec::new(),
        };
        let places = paths.iter().filter_map(|path| Some(self.places(target, path, &project.text(path)?)));
        places.flatten().filter(|place| place.declares).collect()
    }
}

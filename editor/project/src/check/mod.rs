//! Finds every problem in a document, so that one which has no error always bakes.

mod budgets;
mod entities;
mod findings;
mod nesting;
mod screens;
mod scripts;
mod services;
mod settings;
mod values;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

pub use findings::{Findings, Place};
use glam::Vec2;
pub use nesting::Nesting;
use tickloft_shared::game::{self, SceneSettings};
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::{CORNER_RADII, MAX_MAP_SIDE, builtin};
use tickloft_shared::schema::{Described, DescribedRecord, Fields, Quantity};

use crate::art::{BUILTIN_NAMES, Images, Library, MAX_PIXELS, Typeface};
use crate::bake::Plan;
use crate::document::*;
use crate::problem::closest;
use crate::script::Compiled;
use crate::sounds::{self, Sounds};
use crate::text::{Format, Step};
use crate::words::{TextUse, Words};
use crate::{Catalog, Problem, Project};

/// Finding a near name is slow, and nobody reads this many.
const MOST_SUGGESTIONS: usize = 200;

/// What checking learnt, which baking builds on.
pub struct Checked<'a> {
    pub problems: Vec<Problem>,
    pub library: Library<'a>,
    pub sounds: sounds::Library,
    /// None while prefabs nest wrongly.
    pub plan: Option<Plan<'a>>,
    pub tags: Vec<String>,
    pub signals: Vec<String>,
    pub words: Words,
    pub scripts: Arc<Compiled>,
    /// The project's, with the values that its scripts declare.
    pub settings: Fields,
}

/// Where a tag or a signal is first given or sent, and everywhere that it is looked for.
#[derive(Default)]
struct Uses {
    given: Option<Place>,
    sought: Vec<Place>,
}

struct Checker<'a> {
    doc: &'a Document,
    catalog: &'a Catalog,
    library: &'a Library<'a>,
    nesting: &'a Nesting<'a>,
    scripts: &'a Compiled,
    settings: &'a Fields,
    found: Findings,
    /// What is being checked.
    place: Place,
    /// A signal that is named here is waited for, and not sent.
    in_trigger: bool,
    /// What exists, for each kind whose definitions could all be read.
    names: BTreeMap<RefKind, BTreeSet<String>>,
    suggestions: HashMap<(RefKind, String), Option<String>>,
    tags: BTreeMap<String, Uses>,
    signals: BTreeMap<String, Uses>,
    texts: BTreeMap<String, TextUse>,
    /// The tags that actions switch to.
    languages: Vec<(String, Place)>,
}

pub fn check<'a>(project: &'a Project, images: &mut Images, sounds: &mut Sounds) -> Checked<'a> {
    let (doc, mut found) = (&project.doc, Findings::default());
    let library = Library::new(project.root(), doc, images, &mut found);
    let sounds = sounds.library(project, &mut found);
    let nesting = Nesting::of(doc, &mut found);
    let scripts = project.scripts();
    let settings = scripts.with_values(&doc.project.settings);
    let mut checker = Checker {
        doc,
        catalog: project.catalog(),
        library: &library,
        nesting: &nesting,
        scripts: &scripts,
        settings: &settings,
        found,
        place: Place::file(ProjectFile::path(""), doc.project.is_broken()),
        in_trigger: false,
        names: names(doc, &library, &scripts),
        suggestions: HashMap::new(),
        tags: BTreeMap::new(),
        signals: BTreeMap::new(),
        texts: BTreeMap::new(),
        languages: Vec::new(),
    };
    checker.names.insert(RefKind::Sound, sounds.keys().cloned().collect());
    if !doc.project.is_unreadable() {
        checker.project_file();
        checker.value_lists();
        checker.saved_ids();
    }
    checker.each(&doc.prefabs, Checker::prefab);
    checker.each(&doc.scenes, Checker::scene);
    checker.each(&doc.screens, Checker::screen);
    checker.each(&doc.effects, |checker, effect| checker.fields(&effect.fields, &game::Effect::RECORD, None));
    checker.each(&doc.atlases, Checker::typed);
    checker.each(&doc.tile_sets, Checker::typed);
    checker.scripts();
    let plan = nesting.is_sound().then(|| Plan::new(project, doc.scenes.keys().map(String::as_str)));
    if let Some(plan) = &plan {
        checker.pools(plan);
        checker.scripts_in_scenes(plan);
    }
    let words = Words::gather(
        project,
        scripts.is_whole.then_some(&settings),
        &checker.texts,
        &checker.languages,
        &mut checker.found,
    );
    checker.limits(plan.as_ref(), &words);
    checker.loose_ends();
    let Checker { found, tags, signals, .. } = checker;
    let (tags, signals) = (tags.into_keys().collect(), signals.into_keys().collect());
    Checked {
        problems: found.into_problems(project),
        library,
        sounds,
        plan,
        tags,
        signals,
        words,
        scripts,
        settings,
    }
}

fn names(doc: &Document, library: &Library, scripts: &Compiled) -> BTreeMap<RefKind, BTreeSet<String>> {
    let mut names = BTreeMap::from([
        (RefKind::Scene, doc.scenes.keys().cloned().collect()),
        (RefKind::Script, doc.scripts.keys().cloned().collect()),
        (RefKind::Prefab, doc.prefabs.keys().cloned().collect()),
        (RefKind::Screen, doc.screens.keys().cloned().collect()),
        (RefKind::Effect, doc.effects.keys().cloned().collect()),
        (RefKind::TileSet, doc.tile_sets.keys().cloned().collect()),
    ]);
    if !library.incomplete {
        let builtins = BUILTIN_NAMES.iter().map(|(name, _)| name.to_string());
        names.insert(RefKind::Frame, library.frames.keys().cloned().chain(builtins).collect());
        names.insert(RefKind::Clip, library.clips.keys().map(|name| name.to_string()).collect());
    }
    for &(kind, setting) in DECLARED {
        let declared: BTreeSet<_> = doc.project.declared(setting).into_iter().collect();
        let misread = doc.project.is_broken() && (declared.contains("") || declared.is_empty());
        if !doc.project.is_unreadable() && !misread {
            names.insert(kind, declared);
        }
    }
    match names.get_mut(&RefKind::Value) {
        Some(values) if scripts.is_whole => values.extend(scripts.values().map(str::to_owned)),
        _ => _ = names.remove(&RefKind::Value),
    }
    names
}

impl<'a> Checker<'a> {
    fn each<T: Format>(&mut self, files: &'a BTreeMap<String, File<T>>, check: impl Fn(&mut Self, &'a T)) {
        for (name, file) in files.iter().filter(|(_, file)| !file.is_unreadable()) {
            self.place = Place::file(T::path(name), file.is_broken());
            check(self, file);
        }
    }

    fn within(&mut self, step: Step, check: impl FnOnce(&mut Self)) {
        self.place.steps.push(step);
        check(self);
        self.place.steps.pop();
    }

    /// Checks each item of the list in `field`.
    fn items<T>(
        &mut self,
        field: &'static str,
        items: impl IntoIterator<Item = T>,
        mut check: impl FnMut(&mut Self, T),
    ) {
        self.within(Step::Field(field), |checker| {
            for (at, item) in items.into_iter().enumerate() {
                checker.within(Step::Index(at), |checker| check(checker, item));
            }
        });
    }

    fn error(&mut self, message: String, help: impl Into<Option<String>>) {
        self.found.error(&self.place, message, help);
    }

    fn error_in(&mut self, field: &'static str, message: String, help: impl Into<Option<String>>) {
        self.found.error(&self.place.field(field), message, help);
    }

    fn typed<T: Described>(&mut self, value: &T) {
        self.value("", &value.to_value(), &T::TYPE, &Quantity::ANY);
    }

    fn scene(&mut self, scene: &'a Scene) {
        self.fields(&scene.settings, &SceneSettings::RECORD, None);
        self.budget_settings(&scene.budgets);
        self.items("tile_maps", &scene.tile_maps, Self::tile_map);
        let cells =
            scene.tile_maps.iter().map(|map| f64::from(map.grid.size().x) * f64::from(map.grid.size().y));
        if cells.sum::<f64>() > MAX_SCENE_CELLS as f64 {
            self.error_in(
                "tile_maps",
                format!("a scene's tile maps hold at most {MAX_SCENE_CELLS} cells together"),
                None,
            );
        }
        self.scene_entities(scene);
    }

    fn tile_map(&mut self, map: &TileMap) {
        self.typed(&map.settings);
        if map.grid.size().max_element() > MAX_MAP_SIDE {
            self.error_in("size", format!("a map has at most {MAX_MAP_SIDE} cells on a side"), None);
        }
        let set = &map.settings.tile_set.0;
        let Some(count) = self.library.tiles.get(set.as_str()).map(Vec::len) else { return };
        if let Some(tile) =
            map.grid.loose().iter().filter_map(|loose| loose.cell.tile()).find(|&tile| tile >= count)
        {
            let help = format!("it has {count} tiles, counted from 0");
            self.error_in("loose", format!("a loose tile has the number {tile}, which `{set}` lacks"), help);
        }
        let mut beyond =
            map.grid.tiles().filter_map(|(at, cell)| Some((at, cell.tile().filter(|&tile| tile >= count)?)));
        if let Some((at, tile)) = beyond.next() {
            let others = match beyond.count() {
                0 => String::new(),
                others => format!("; the same goes for {others} more cells"),
            };
            let message = format!("column {} of this row has tile {tile}, which `{set}` lacks{others}", at.x);
            self.found.error(
                &self.place.field("rows").index(at.y as usize),
                message,
                format!("it has {count} tiles, counted from 0"),
            );
        }
    }

    fn limits(&mut self, plan: Option<&Plan>, words: &Words) {
        let costs = || words.typefaces.iter().filter(|_| !self.doc.screens.is_empty()).map(Typeface::cost);
        let glyphs = 1 + CORNER_RADII.len() + costs().map(|cost| cost.0).sum::<usize>();
        let frames = &self.library.frames;
        let slices = 9 * frames.values().filter(|picture| picture.borders.is_some()).count();
        let area = |size: Vec2| f64::from(size.x) * f64::from(size.y);
        let stored = frames
            .values()
            .map(|frame| area(frame.size.as_vec2()) + frame.borders.map_or(0.0, |_| area(frame.whole)));
        if stored.chain(costs().map(|cost| cost.1)).sum::<f64>() > MAX_PIXELS as f64 {
            let message = format!("the game's frames have more than {} megapixels", MAX_PIXELS >> 20);
            self.found.error(
                &Place::file(ProjectFile::path(""), false),
                message,
                "shrink or remove some".to_owned(),
            );
        }
        let counts = [
            (RefKind::Frame, builtin::COUNT + frames.len() + slices + glyphs),
            (RefKind::Screen, self.doc.screens.len()),
            (RefKind::Text, self.texts.len()),
            (RefKind::Clip, self.library.clips.len()),
            (RefKind::Prefab, plan.map_or(0, |plan| plan.kinds.len())),
            (RefKind::Scene, self.doc.scenes.len()),
            (RefKind::Script, self.doc.scripts.len()),
            (RefKind::Effect, self.doc.effects.len()),
            (RefKind::TileSet, self.doc.tile_sets.len()),
        ];
        let message = |kind: RefKind, count| {
            format!("the game has {count} {}s, and can have {}", kind.noun(), kind.limit())
        };
        for (kind, count) in counts.into_iter().filter(|(kind, count)| *count > kind.limit()) {
            let help = (kind == RefKind::Frame && glyphs > count / 2)
                .then(|| format!("{glyphs} of them are glyphs, so use fewer styles or outlines"));
            self.found.error(&Place::file(ProjectFile::path(""), false), message(kind, count), help);
        }
        for (kind, all) in [(RefKind::Tag, &self.tags), (RefKind::Signal, &self.signals)] {
            let first_over = all.values().nth(kind.limit());
            if let Some(place) = first_over.and_then(|uses| uses.given.as_ref().or(uses.sought.first())) {
                self.found.error(place, message(kind, all.len()), "use one in place of several".to_owned());
            }
        }
    }

    /// Tags that nothing has, and signals that nothing sends.
    fn loose_ends(&mut self) {
        if !self.scripts.is_whole || self.doc.files().values().any(|file| !file.read_problems().is_empty()) {
            return;
        }
        for (what, all) in [("has the tag", &self.tags), ("sends the signal", &self.signals)] {
            let given = || all.iter().filter(|(_, uses)| uses.given.is_some()).map(|(name, _)| name.as_str());
            for (at, (name, uses)) in all.iter().filter(|(_, uses)| uses.given.is_none()).enumerate() {
                let near = (at < MOST_SUGGESTIONS).then(|| closest(name, given())).flatten();
                let help = near.map(|near| format!("did you mean `{near}`?"));
                for place in &uses.sought {
                    self.found.warning(place, format!("nothing {what} `{name}`"), help.clone());
                }
            }
        }
    }
}

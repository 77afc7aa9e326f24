//! Finds every problem in a document, so that one which has no error always bakes.

mod auto_tiles;
mod bodies;
mod budgets;
mod color_tables;
mod entities;
mod fields;
mod graphs;
mod groups;
mod labels;
mod limits;
mod material_uses;
mod materials;
mod rigs;
mod scenes;
mod screens;
mod scripts;
mod services;
mod settings;
mod shapes;
mod timelines;
mod touch;
mod values;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use tickloft_project::document::*;
use tickloft_project::problems::Step;
use tickloft_project::ron::Format;
use tickloft_project::{Catalog, Problem, Project};
use tickloft_script::Compiled;
use tickloft_shared::game;
use tickloft_shared::hints::did_you_mean;
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::RIG_PARTS;
use tickloft_shared::schema::{Described, DescribedRecord, Fields, Quantity};

use crate::art::{BUILTIN_NAMES, Images, Library};
use crate::cache::Cache;
use crate::findings::{Findings, Place};
use crate::plan::{Nesting, Plan};
use crate::sounds;
use crate::strings::{Localisation, TextUses};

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
    /// The components' fields that anything names.
    pub fields: BTreeSet<String>,
    /// The materials that anything names.
    pub materials: BTreeSet<String>,
    pub words: Localisation,
    pub scripts: Arc<Compiled>,
    /// The project's settings, with the values that its scripts declare.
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
    cache: &'a Cache,
    catalog: &'a Catalog,
    field_catalog: &'a game::FieldCatalog,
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
    fields: BTreeSet<String>,
    materials: BTreeSet<String>,
    words: TextUses,
}

pub fn check<'a>(project: &'a Project, cache: &Cache, images: &mut Images) -> Checked<'a> {
    let (doc, mut found) = (&project.doc, Findings::default());
    let library = Library::new(project, images, &mut found);
    tickloft_project::git::problems(project.root()).into_iter().for_each(|problem| found.add(problem));
    let sounds = sounds::library(project, cache, &mut found);
    let nesting = Nesting::of(doc, &mut found);
    let (scripts, field_catalog) = (project.scripts(), project.fields());
    let settings = scripts.with_values(&doc.project.settings);
    let mut checker = Checker {
        doc,
        cache,
        catalog: project.catalog(),
        field_catalog: &field_catalog,
        library: &library,
        nesting: &nesting,
        scripts: &scripts,
        settings: &settings,
        found,
        place: Place::project(doc.project.is_broken()),
        in_trigger: false,
        names: names(doc, &library, &scripts),
        suggestions: HashMap::new(),
        tags: BTreeMap::new(),
        signals: BTreeMap::new(),
        fields: BTreeSet::new(),
        materials: BTreeSet::new(),
        words: TextUses::default(),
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
    checker.expanded_screens();
    checker.each(&doc.effects, |checker, effect| checker.fields(&effect.fields, &game::Effect::RECORD, None));
    checker.each(&doc.timelines, Checker::timeline);
    checker.each(&doc.atlases, Checker::typed);
    checker.each(&doc.tile_sets, Checker::typed);
    checker.each(&doc.graphs, Checker::graph);
    checker.rigs();
    checker.each(&doc.tile_sets, Checker::rule_sets);
    checker.scripts();
    checker.material_files();
    let plan = nesting.is_sound().then(|| Plan::new(project, doc.scenes.keys().map(String::as_str)));
    if let Some(plan) = &plan {
        checker.pools(plan);
        checker.scripts_in_scenes(plan);
        checker.label_styles(plan);
        checker.timeline_budgets(plan);
        checker.touch(plan);
        checker.graph_players(plan);
        checker.bodies(plan);
        checker.written_parameters(plan);
        checker.skeletons(plan);
    }
    let words = Localisation::gather(
        project,
        scripts.is_whole.then_some(&settings),
        &checker.words,
        &library,
        cache,
        &mut checker.found,
    );
    checker.limits(plan.as_ref());
    checker.loose_ends();
    let Checker { found, tags, signals, fields, materials, .. } = checker;
    let (tags, signals) = (tags.into_keys().collect(), signals.into_keys().collect());
    Checked {
        problems: found.into_problems(project),
        library,
        sounds,
        plan,
        tags,
        signals,
        fields,
        materials,
        words,
        scripts,
        settings,
    }
}

fn names(doc: &Document, library: &Library, scripts: &Compiled) -> BTreeMap<RefKind, BTreeSet<String>> {
    let mut names = BTreeMap::from([
        (RefKind::Scene, doc.scenes.keys().cloned().collect()),
        (RefKind::Script, doc.scripts.keys().cloned().collect()),
        (RefKind::Material, doc.material_names()),
        (RefKind::Prefab, doc.prefabs.keys().cloned().collect()),
        (RefKind::Screen, doc.screens.keys().cloned().collect()),
        (RefKind::Effect, doc.effects.keys().cloned().collect()),
        (RefKind::Timeline, doc.timelines.keys().cloned().collect()),
        (RefKind::TileSet, doc.tile_sets.keys().cloned().collect()),
        (RefKind::Graph, doc.graphs.keys().cloned().collect()),
        (RefKind::Rig, doc.rigs.keys().cloned().collect()),
    ]);
    if doc.tile_sets.values().all(|set| !set.is_broken()) {
        names.insert(RefKind::Terrain, doc.terrains());
    }
    if doc.rigs.values().all(|rig| !rig.is_broken()) {
        names.extend(
            RIG_PARTS.map(|kind| (kind, doc.rig_parts(kind).into_iter().map(str::to_owned).collect())),
        );
    }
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

    fn give_tag(&mut self, tag: &str) {
        self.tags.entry(tag.to_owned()).or_default().given.get_or_insert_with(|| self.place.clone());
    }

    /// Tags that nothing has, and signals that nothing sends.
    fn loose_ends(&mut self) {
        if !self.scripts.is_whole || self.doc.files().values().any(|file| !file.read_problems().is_empty()) {
            return;
        }
        for (what, all) in [("has the tag", &self.tags), ("sends the signal", &self.signals)] {
            let given = || all.iter().filter(|(_, uses)| uses.given.is_some()).map(|(name, _)| name.as_str());
            for (at, (name, uses)) in all.iter().filter(|(_, uses)| uses.given.is_none()).enumerate() {
                let help = (at < MOST_SUGGESTIONS).then(|| did_you_mean(name, given())).flatten();
                for place in &uses.sought {
                    self.found.warning(place, format!("nothing {what} `{name}`"), help.clone());
                }
            }
        }
    }
}

//! Checks and bakes the document on a thread of its own, and keeps the last result that worked.

pub mod pictures;
mod textures;
pub mod waveforms;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError, TryLockError};

use eframe::egui;
use tickloft_bake::cache::{Progress, Stage};
use tickloft_bake::{BakeExt, Baked, Baker, BudgetRow, Keep};
use tickloft_export::{Error, Job};
use tickloft_project::document::{Document, TileMap};
use tickloft_project::edits::{colliders, staging, tile_maps};
use tickloft_project::{Problem, Problems, Project};
use tickloft_sim::{Game, Options, Plugin};

use self::pictures::Pictures;
use self::waveforms::Waveform;
use super::history::History;
use super::log::describe;
use super::tasks::threads;
use crate::operations::overflow::OverflowCheck;

/// A revision of the document, and the scene that was shown.
pub type Version = (u64, String);

type Bake = fn(&mut Baker, &Project, Keep) -> Result<Baked, Problems>;

struct Outcome {
    version: Version,
    problems: Vec<Problem>,
    budgets: Vec<BudgetRow>,
    fresh: Option<GoodBake>,
    has_stand_ins: bool,
}

/// A bake that worked.
pub struct GoodBake {
    pub version: Version,
    pub baked: Arc<Baked>,
    pub waveforms: HashMap<String, Waveform>,
    /// The open scene, loaded and never stepped.
    pub game: Result<Game, String>,
    /// That scene's tile maps, as they were baked.
    pub tile_maps: Vec<TileMap>,
}

pub struct Baking {
    /// Requests to the baker's thread, each with the name of the open scene, whose budgets are wanted.
    requests: Sender<(Version, Project, String)>,
    outcomes: Receiver<Outcome>,
    asked: Version,
    /// The latest version that needs no further bake: `asked`, or a later one that differs only in painted tiles.
    covered: (Version, Document),
    answered: Version,
    /// How many bakes have been asked for.
    pub count: u64,
    pub problems: Vec<Problem>,
    /// The errors are all in outlines, and the picture is up to date, with stand-ins for those.
    pub has_stand_ins: bool,
    /// The open scene's budgets.
    pub budgets: Vec<BudgetRow>,
    /// The atlas pages of the last bake that worked.
    pub pictures: Option<Arc<Pictures>>,
    /// The sounds of the last bake that worked, by name.
    pub waveforms: HashMap<String, Waveform>,
    /// A second baker for Play, export and the phone, whose packs leave out what nothing refers to.
    player_baker: Arc<Mutex<Baker>>,
    /// The editor's own pack has the test languages, once someone has asked for one.
    has_test_languages: Arc<AtomicBool>,
    /// Held during each bake for the editor. A player's waits for that, and then finds most of its work in the cache.
    editor_turn: Arc<Mutex<()>>,
    /// Bakes for running games, which the editor's next one waits for. Each channel closes when its bake ends.
    reloads: Sender<Receiver<()>>,
    /// That of each baker.
    progress: [Progress; 2],
}

impl Baking {
    pub fn start(ctx: egui::Context, plugins: Vec<Plugin>) -> Self {
        let (requests, inbox) = mpsc::channel::<(Version, Project, String)>();
        let (outbox, outcomes) = mpsc::channel();
        let has_test_languages = Arc::new(AtomicBool::new(false));
        let wants_test_languages = has_test_languages.clone();
        let (mut baker, player_baker) = (Baker::default(), Baker::default());
        let progress = [baker.progress(), player_baker.progress()];
        let (editor_turn, (reloads, ahead)) = (Arc::new(Mutex::new(())), mpsc::channel::<Receiver<()>>());
        let turn = editor_turn.clone();
        threads::spawn("bake", move || {
            let (mut good, mut shown) = (None, String::new());
            let mut overflows = OverflowCheck::default();
            while let Ok(first) = inbox.recv() {
                let is_reloading = ahead.try_iter().inspect(|reload| _ = reload.recv()).count() > 0;
                let bake: Bake = if is_reloading { Baker::rebake } else { Baker::bake };
                let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
                // Of the edits that came during the last bake, only the newest matters.
                let (version, mut project, open) = inbox.try_iter().last().unwrap_or(first);
                baker.set_test_languages(wants_test_languages.load(Ordering::Relaxed));
                let mut budgets = project.budgets(&open);
                let (problems, worked) = match bake(&mut baker, &project, Keep::Everything) {
                    Ok(baked) => {
                        let warnings =
                            [baked.warnings.clone(), overflows.problems(&project, &baked.pack)].concat();
                        good = Some((Arc::new(baked), project));
                        (warnings, true)
                    }
                    Err(problems) => {
                        // An outline that crosses itself is mended in the viewport, which needs a picture for that.
                        let has_stand_ins = colliders::stand_in_for_faulty(&mut project.doc);
                        let baked =
                            has_stand_ins.then(|| baker.bake(&project, Keep::Everything).ok()).flatten();
                        let worked = baked.is_some();
                        good = baked.map(|baked| (Arc::new(baked), project)).or(good);
                        (problems.0, worked)
                    }
                };
                if let Some(pack) = good.as_ref().map(|(baked, _)| &baked.pack)
                    && let Some(scene) = pack.scene_named(&open)
                {
                    budgets.iter_mut().for_each(|row| row.complete(pack, &pack.scenes[scene.index()]));
                }
                // While there are errors, another scene is shown as the last bake that worked has it.
                let wanted = |(baked, _): &&(Arc<Baked>, Project)| {
                    worked || (shown != version.1 && baked.pack.scene_named(&version.1).is_some())
                };
                let fresh = good.as_ref().filter(wanted).map(|(baked, project)| {
                    let scene = baked.pack.scene_named(&version.1);
                    let options = Options { scene, plugins: plugins.clone(), ..Options::default() };
                    let tile_maps = project.doc.scenes.get(&version.1).map(|scene| scene.tile_maps.clone());
                    GoodBake {
                        version: version.clone(),
                        baked: baked.clone(),
                        waveforms: Waveform::all(baked),
                        game: Game::new(Arc::new(baked.pack.clone()), options).map_err(|why| why.to_string()),
                        tile_maps: tile_maps.unwrap_or_default(),
                    }
                });
                shown.clone_from(&version.1);
                let has_stand_ins = worked && problems.iter().any(Problem::is_error);
                if outbox.send(Outcome { version, problems, budgets, fresh, has_stand_ins }).is_ok() {
                    ctx.request_repaint();
                }
            }
        });
        let never = Version::default();
        Self {
            requests,
            outcomes,
            asked: never.clone(),
            covered: Default::default(),
            answered: never,
            count: 0,
            problems: Vec::new(),
            has_stand_ins: false,
            budgets: Vec::new(),
            pictures: None,
            waveforms: HashMap::new(),
            has_test_languages,
            player_baker: Arc::new(player_baker.into()),
            editor_turn,
            reloads,
            progress,
        }
    }

    /// Bakes the document, unless this version of it has been asked for already or differs only in painted tiles.
    pub fn ask(&mut self, history: &History) {
        let version = (history.revision(), history.focus.shown());
        let request = || {
            (
                version.clone(),
                staging::project(history.project(), &history.focus),
                history.focus.scene.clone(),
            )
        };
        let ((revision, shown), doc) = &self.covered;
        if (*revision, shown) == (version.0, &version.1) {
            return;
        }
        // Only the very next revision can skip the bake: one in between may stand for a change to an image or a sound.
        let is_painted = (revision + 1, shown) == (version.0, &version.1)
            && self.errors() == 0
            && tile_maps::differ_only_in_cells(doc, &history.project().doc, shown);
        if !is_painted && self.requests.send(request()).is_ok() {
            self.asked = version.clone();
            self.count += 1;
        }
        self.covered = (version, history.project().doc.clone());
    }

    /// Has the document baked again with the test languages, unless it has them.
    pub fn add_test_languages(&mut self) {
        if !self.has_test_languages.swap(true, Ordering::Relaxed) {
            (self.covered, self.answered) = Default::default();
        }
    }

    /// Takes in what has been finished, and returns the newest bake that worked.
    pub fn poll(&mut self) -> Option<GoodBake> {
        let mut fresh = None;
        for mut outcome in self.outcomes.try_iter() {
            outcome.problems.retain(staging::is_real);
            outcome.problems.sort_by(|a, b| {
                a.severity.cmp(&b.severity).then_with(|| crate::wording::by_name(&a.file, &b.file))
            });
            (self.answered, self.problems, self.budgets) =
                (outcome.version, outcome.problems, outcome.budgets);
            self.has_stand_ins = outcome.has_stand_ins;
            fresh = outcome.fresh.or(fresh);
        }
        fresh
    }

    /// Returns the work of baking `project` for a running game, to be done in a task at once.
    pub fn for_player(&self, project: &Project) -> impl FnOnce() -> Result<Arc<Baked>, Error> + Send + use<> {
        let (bake, (running, ended)) = (self.keeping(project, Keep::Reached, Baker::rebake), mpsc::channel());
        let _ = self.reloads.send(ended);
        move || {
            let _running = running;
            bake()
        }
    }

    /// As [`Self::for_player`], but as a step of a job, and with the project that was baked.
    pub fn as_job_step(
        &self,
        project: &Project,
        keep: Keep,
    ) -> impl FnOnce(&Job) -> Result<(Project, Arc<Baked>), Error> + Send + use<> {
        let (project, bake) = (project.clone(), self.keeping(project, keep, Baker::bake));
        move |job| {
            job.step("Baking")?;
            let baked = bake();
            job.check()?;
            Ok((project, baked?))
        }
    }

    fn keeping(
        &self,
        project: &Project,
        keep: Keep,
        bake: Bake,
    ) -> impl FnOnce() -> Result<Arc<Baked>, Error> + Send + use<> {
        let (project, baker, turn) = (project.clone(), self.player_baker.clone(), self.editor_turn.clone());
        move || {
            drop(turn.lock());
            let baked = bake(&mut baker.lock().unwrap_or_else(PoisonError::into_inner), &project, keep);
            baked.map(Arc::new).map_err(|problems| Error::Failed(describe(&problems)))
        }
    }

    /// Whether either baker is at work.
    pub fn is_busy(&self) -> bool {
        self.answered != self.asked || matches!(self.player_baker.try_lock(), Err(TryLockError::WouldBlock))
    }

    /// How far a slow bake is.
    pub fn stage(&self) -> Option<Stage> {
        self.progress.iter().find_map(Progress::stage)
    }

    pub fn is_behind(&self, history: &History) -> bool {
        self.answered != self.asked || self.covered.0 != (history.revision(), history.focus.shown())
    }

    pub fn errors(&self) -> usize {
        self.problems.iter().filter(|problem| problem.is_error()).count()
    }
}

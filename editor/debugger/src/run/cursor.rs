//! A game at some tick of the recording, which plays the next tick with or without an observer.

use std::collections::HashMap;
use std::rc::Rc;

use tickloft_shared::ids::SceneId;
use tickloft_sim::debug::{self, Point, Sight, Tracer};
use tickloft_sim::{Game, Line, LoadError, Move, Playback, Snapshot, World};

use super::{Moment, Run, Running, Scene};

/// What an observer is shown at each point.
pub(crate) struct Now<'a, 'w> {
    pub sight: Sight<'a, 'w>,
    pub point: Point<'a>,
    pub moment: Moment,
    /// The system that is running, or `None` while a scene is filled.
    pub system: Option<Line>,
    /// At [`Point::Edit`], the edit as a recording words it.
    pub edit: &'a str,
    pub scene: &'a Rc<Scene>,
    /// Counts the run's loads of scenes, from 0. A handle names an entity only within one.
    pub visit: usize,
}

impl<'a, 'w> Now<'a, 'w> {
    #[inline]
    pub fn running(&self) -> Option<Running<'a, 'w>> {
        let Point::Instruction(instruction) = self.point else { return None };
        let scene: &'a Rc<Scene> = self.scene;
        Some(Running { sight: self.sight, scene, instruction })
    }
}

pub(crate) type Observer<'a> = dyn FnMut(&Now) + 'a;

/// The scene that a game is in, and which visit that is.
#[derive(Clone, Default)]
struct Whereabouts(Option<(Rc<Scene>, usize)>);

impl Whereabouts {
    fn enter(&mut self, sight: Sight, scenes: &mut HashMap<SceneId, Rc<Scene>>) {
        let scene = scenes.entry(sight.scene()).or_insert_with(|| Rc::new(Scene::new(sight.catalog())));
        self.0 = Some((scene.clone(), self.0.as_ref().map_or(0, |(_, visit)| visit + 1)));
    }
}

/// Numbers the points of one tick for an observer.
struct Tracing<'a, 'o> {
    observer: &'a mut Observer<'o>,
    scenes: &'a mut HashMap<SceneId, Rc<Scene>>,
    whereabouts: &'a mut Whereabouts,
    next: Moment,
    system: Option<Line>,
    edit: String,
}

impl Tracer for Tracing<'_, '_> {
    fn reach(&mut self, world: &World, point: Point) {
        let (sight, mut moment) = (Sight(world), self.next);
        self.next.index += 1;
        match point {
            Point::Load => {
                self.whereabouts.enter(sight, self.scenes);
                self.system = None;
            }
            Point::System(line) => self.system = Some(line),
            Point::End => moment = Moment::end_of(moment.tick),
            _ => {}
        }
        if let Some((scene, visit)) = &self.whereabouts.0 {
            (self.observer)(&Now {
                sight,
                point,
                moment,
                system: self.system,
                edit: &self.edit,
                scene,
                visit: *visit,
            });
        }
    }
}

impl<'a, 'o> Tracing<'a, 'o> {
    fn new(
        tick: u64,
        observer: &'a mut Observer<'o>,
        scenes: &'a mut HashMap<SceneId, Rc<Scene>>,
        whereabouts: &'a mut Whereabouts,
    ) -> Self {
        let next = Moment { tick, index: 0, nesting: u8::MAX };
        Self { observer, scenes, whereabouts, next, system: None, edit: String::new() }
    }
}

pub(crate) struct Checkpoint {
    pub tick: u64,
    pub snapshot: Snapshot,
    playback: Playback,
    whereabouts: Whereabouts,
}

pub(crate) struct Cursor {
    pub game: Game,
    pub playback: Playback,
    whereabouts: Whereabouts,
}

impl Cursor {
    /// Plays tick 0.
    pub fn start(run: &mut Run, observer: &mut Observer) -> Result<Self, LoadError> {
        let mut whereabouts = Whereabouts::default();
        let mut tracing = Tracing::new(0, observer, &mut run.scenes, &mut whereabouts);
        let mut game = debug::start(run.pack.clone(), run.options.clone(), &mut tracing)?;
        game.inspect(|world| tracing.reach(world, Point::End));
        Ok(Self { game, playback: Playback::new(&run.pack), whereabouts })
    }

    /// Plays the next tick. False at the end of the recording, by when it may have played all of that but the step.
    pub fn trace(&mut self, run: &mut Run, observer: &mut Observer) -> Result<bool, LoadError> {
        let Self { game, playback, whereabouts } = self;
        let tick = game.tick() + 1;
        let mut tracing = Tracing::new(tick, observer, &mut run.scenes, whereabouts);
        while game.tick() < tick {
            let next = playback.next_with(&run.replay, game, &mut |game, tweak| {
                tracing.edit = tweak.to_string();
                game.inspect(|world| tracing.reach(world, Point::Edit));
                game.tweak(tweak)
            });
            match next {
                Some(Move::Load(scene)) => debug::load_scene(game, scene, &mut tracing)?,
                Some(Move::Step(input)) => debug::step(game, input, &mut tracing),
                None => return Ok(false),
            }
        }
        game.inspect(|world| tracing.reach(world, Point::End));
        Ok(true)
    }

    /// Goes to the end of a tick that has been recorded, from the nearest checkpoint unless it is on its way already.
    pub fn seek(&mut self, run: &mut Run, checkpoints: &[Checkpoint], tick: u64) -> Result<(), LoadError> {
        let nearest = &checkpoints[checkpoints.partition_point(|checkpoint| checkpoint.tick <= tick) - 1];
        // Restoring costs as much as a few ticks.
        if !(nearest.tick.saturating_sub(4)..=tick).contains(&self.game.tick()) {
            self.game.restore(&nearest.snapshot)?;
            (self.playback, self.whereabouts) = (nearest.playback.clone(), nearest.whereabouts.clone());
        }
        while self.game.tick() < tick {
            match self.playback.next(&run.replay, &mut self.game) {
                Some(Move::Load(scene)) => {
                    self.game.load_scene(scene)?;
                    self.game.inspect(|world| self.whereabouts.enter(Sight(world), &mut run.scenes));
                }
                Some(Move::Step(input)) => self.game.skip(input),
                None => break,
            }
        }
        Ok(())
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        let (playback, whereabouts) = (self.playback.clone(), self.whereabouts.clone());
        Checkpoint { tick: self.game.tick(), snapshot: self.game.snapshot(), playback, whereabouts }
    }
}

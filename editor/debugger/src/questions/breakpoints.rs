//! Finds where a run reaches a breakpoint, in either direction.

use std::collections::HashMap;
use std::rc::Rc;

use tickloft_shared::bytecode::symbols::Statement;
use tickloft_shared::ids::{SceneId, ScriptId};
use tickloft_sim::debug::Handle;

use super::search::Start;
use crate::debugger::Debugger;
use crate::expression::{Expr, Scope, Subject};
use crate::run::{Direction, Error, Moment, Place, Scene};

/// With more owners of a script than this in one visit, the journal is not asked when a condition may hold.
const MOST_OWNERS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakpoint {
    pub place: Place,
    /// It stops only where this is true, unless it is empty.
    pub condition: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub moment: Moment,
    /// Why the condition could not be worked out. That stops too, or a slip in it would hide every hit.
    pub trouble: Option<String>,
}

/// One copy of a breakpoint's statement.
struct Site<'b> {
    script: ScriptId,
    at: u16,
    nesting: u8,
    condition: Option<&'b Expr>,
}

/// Of statements that lie in one another on a line, only the outermost is one.
fn sites<'b>(scene: &Scene, breakpoints: &'b [(&Place, Option<Expr>)]) -> Vec<Site<'b>> {
    let mut sites = Vec::new();
    for (script, (place, condition)) in
        scene.scripts().flat_map(|script| breakpoints.iter().map(move |it| (script, it)))
    {
        let Some(file) = scene.program(script).files.iter().position(|file| *file == place.file) else {
            continue;
        };
        let line = (file as u16, place.line);
        let is_outermost = |it: &&Statement| {
            let around = scene.around(script, it.code.start, it.nesting);
            around.filter(|other| other.line == line).count() == 1
        };
        let statements =
            scene.symbols(script).statements.iter().filter(|it| it.line == line).filter(is_outermost);
        let condition = condition.as_ref();
        sites.extend(statements.map(|it| Site { script, at: it.code.start, nesting: it.nesting, condition }));
    }
    sites
}

/// The sites of each scene that a search has come to.
struct Sites<'b> {
    breakpoints: &'b [(&'b Place, Option<Expr>)],
    scenes: HashMap<SceneId, Rc<[Site<'b>]>>,
    latest: Option<(SceneId, Rc<[Site<'b>]>)>,
}

impl<'b> Sites<'b> {
    fn new(breakpoints: &'b [(&'b Place, Option<Expr>)]) -> Self {
        Self { breakpoints, scenes: HashMap::new(), latest: None }
    }

    fn of(&mut self, scene: &Scene) -> &[Site<'b>] {
        let (id, breakpoints) = (scene.catalog.scene, self.breakpoints);
        self.latest.take_if(|latest| latest.0 != id);
        let scenes = &mut self.scenes;
        let find = || (id, scenes.entry(id).or_insert_with(|| sites(scene, breakpoints).into()).clone());
        &self.latest.get_or_insert_with(find).1
    }
}

impl Debugger {
    /// The first hit after a moment, or the last before it.
    pub fn run(
        &mut self,
        from: Moment,
        direction: Direction,
        breakpoints: &[Breakpoint],
    ) -> Result<Option<Hit>, Error> {
        let mut parsed = Vec::new();
        for Breakpoint { place, condition } in breakpoints {
            let condition = (!condition.trim().is_empty()).then(|| Subject::parse(condition)).transpose();
            let condition =
                condition.map_err(|why| format!("the condition at {place} cannot be read: {why}"))?;
            parsed.push((place, condition.map(|subject| subject.expr)));
        }
        let (mut to_reach, mut to_test) = (Sites::new(&parsed), Sites::new(&parsed));
        let nearest = |this: &mut Self, tick| {
            let scene = this.journal.visits[this.journal.visit_at(tick)].scene.clone();
            let mut ticks = vec![this.journal.nearest(tick, direction, |_| None)];
            for site in to_reach.of(&scene) {
                ticks.push(this.nearest_chance(&scene, site, tick, direction)?);
            }
            Ok(direction.nearest(ticks).unwrap_or(tick))
        };
        let test = |start: &Start| {
            let (instruction, nesting) = (start.running.instruction, start.statement.nesting);
            let is_here = |site: &&Site| {
                (site.script, site.at, site.nesting) == (instruction.script, instruction.at, nesting)
            };
            let Some(condition) = to_test.of(start.running.scene).iter().find(is_here)?.condition else {
                return Some(None);
            };
            let mut scope = Scope::at(start.now);
            scope.level = Some(start.running.level(nesting));
            match scope.evaluate(condition).and_then(|value| value.as_flag()) {
                Ok(holds) => holds.then_some(None),
                Err(why) => Some(Some(why)),
            }
        };
        Ok(self.search((from, direction), nearest, test)?.map(|(moment, trouble)| Hit { moment, trouble }))
    }

    /// The nearest tick in which a site may run with its condition true.
    fn nearest_chance(
        &mut self,
        scene: &Scene,
        site: &Site,
        from: u64,
        direction: Direction,
    ) -> Result<u64, Error> {
        let ran =
            self.journal.nearest(from, direction, |visit| visit.ran(site.script, site.at, from, direction));
        let visit = &self.journal.visits[self.journal.visit_at(from)];
        let is_local = |part: &Expr| {
            let mut locals = scene.symbols(site.script).locals.iter();
            matches!(part, Expr::Name(name) if locals.any(|it| it.name == *name && it.code.contains(&site.at))).then_some(())
        };
        let Some(condition) = site.condition.filter(|condition| condition.find(&is_local).is_none()) else {
            return Ok(ran);
        };
        if ran != from || visit.first == from || !self.journal.covers(from) {
            return Ok(ran);
        }
        let owners = &visit.owners[site.script.index()];
        if owners.len() > MOST_OWNERS {
            return Ok(ran);
        }
        let mut ticks = Vec::new();
        for owner in owners.clone() {
            ticks.push(self.nearest_truth(owner, condition, from, direction)?);
        }
        Ok(direction.nearest(ticks).unwrap_or(ran))
    }

    /// A condition that is false at one end of a tick is false all through it, unless something that it reads changes.
    fn nearest_truth(
        &mut self,
        owner: Handle,
        condition: &Expr,
        from: u64,
        direction: Direction,
    ) -> Result<u64, Error> {
        let acts = self.journal.nearest(from, direction, |visit| visit.acted(owner, from, direction));
        if acts != from {
            return Ok(acts);
        }
        let unchanged = self.past(from - u64::from(direction == Direction::Forwards), |scope| {
            scope.me = owner;
            let is_false = scope.evaluate(condition).and_then(|value| value.as_flag()) == Ok(false);
            (is_false && !scope.uses_tick).then(|| std::mem::take(&mut scope.reads))
        })?;
        Ok(unchanged.map_or(from, |reads| self.journal.change(&reads, from, direction)))
    }
}

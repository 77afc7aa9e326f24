//! All that is shown of one moment: what is about to happen, the calls that led there, and the variables.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::rc::Rc;

use tickloft_shared::bytecode::Property;
use tickloft_shared::game::{Action, Condition, Rule};
use tickloft_shared::ids::ValueId;
use tickloft_sim::debug::{Handle, Point};
use tickloft_sim::{Entity, Line};

use super::rows::{Row, Rows};
use super::search::each_start;
use crate::debugger::Debugger;
use crate::expression::{Expr, Scope, Subject, Value};
use crate::run::{Error, Level, Moment, Now, Place, Scene};

/// What the user has chosen to look at.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Focus {
    /// Whose locals are meant, counted from the innermost of [`Stop::frames`].
    pub frame: usize,
    /// What `self` is where no script or rule is running.
    pub entity: Option<Entity>,
    pub unfolded: BTreeSet<String>,
    pub watches: Vec<Subject>,
}

impl Focus {
    pub(super) fn scope<'s, 'w>(&self, now: &Now<'s, 'w>, moment: Moment) -> Scope<'s, 'w> {
        let mut scope = Scope::at(now);
        let frames = now.running().map(|running| running.frames(moment.nesting)).unwrap_or_default();
        scope.level = frames.iter().rev().nth(self.frame).or(frames.last()).map(|frame| frame.0);
        if !matches!(now.point, Point::Instruction(_) | Point::Action { .. } | Point::Affects { .. }) {
            scope.me = self.entity.map_or(Handle::NONE, Handle::from);
        }
        scope
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// Of the handler or the function.
    pub name: String,
    pub place: Place,
}

/// Where in the project something is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Line(Place),
    Prefab(String),
    Scene(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub moment: Moment,
    /// What is about to happen, such as `the damage system`.
    pub actor: String,
    pub origin: Option<Origin>,
    /// The entity that `self` is, and what it or the scene is called.
    pub entity: Option<Entity>,
    pub owner: String,
    /// Innermost first.
    pub frames: Vec<Frame>,
    /// What the statement, the rule or the system reads, with the conditions that led to it.
    pub inputs: Vec<Row>,
    /// Each function that the statement calls for a result, with the `return` that last gave it.
    pub results: Vec<(String, Moment)>,
    pub locals: Vec<Row>,
    pub own: Vec<Row>,
    pub shared: Vec<Row>,
    pub watches: Vec<Row>,
}

impl Debugger {
    pub fn inspect(&mut self, moment: Moment, focus: &Focus) -> Result<Stop, Error> {
        let (mut stop, mut open) = (None::<Stop>, None::<Level>);
        self.trace(moment.tick, &mut |now| {
            if now.moment.is_at(moment) {
                stop = Some(describe(now, moment, focus));
                open = focus.scope(now, moment).level.filter(|_| focus.frame == 0);
            }
            open.take_if(|_| matches!(now.point, Point::Return));
            let Some(stop) = stop.as_mut().filter(|_| open.is_some()) else { return };
            each_start(now, |start| {
                let level = start.running.level(start.statement.nesting);
                open.take_if(|own| start.moment > moment && level <= *own);
                let is_callee = |own: Level| {
                    level == Level { nesting: own.nesting + 1, ..own }
                        || level == Level { calls: own.calls + 1, nesting: 0 }
                };
                if start.statement.is_return
                    && open.is_some_and(is_callee)
                    && let Some((_, name, _)) = start.running.frames(level.nesting).pop()
                {
                    stop.results.retain(|result| result.0 != name);
                    stop.results.push((name, start.moment));
                }
            });
        })?;
        stop.ok_or_else(|| Error::Unanswerable("that moment is not in this run".into()))
    }
}

fn describe(now: &Now, moment: Moment, focus: &Focus) -> Stop {
    let scope = &mut focus.scope(now, moment);
    let frames = now.running().map(|running| running.frames(moment.nesting)).unwrap_or_default();
    let frames: Vec<_> = frames.into_iter().rev().map(|(_, name, place)| Frame { name, place }).collect();
    let (actor, origin) = actor(now, scope.me, frames.first());
    let mut list = |name, subjects: &dyn Fn(&mut Scope) -> Vec<Subject>, only_known| {
        let mut rows = Rows::new(name, &focus.unfolded);
        subjects(scope).iter().for_each(|subject| rows.add(scope, subject, only_known));
        rows.rows
    };
    let inputs = list("inputs", &|scope| inputs(now, scope), true);
    let locals = list("locals", &locals, true);
    let shared =
        list("shared", &|scope| scope.shared_names().into_iter().map(Subject::shared).collect(), true);
    let watches = list("watches", &|_| focus.watches.clone(), false);
    Stop {
        moment,
        actor,
        origin,
        entity: (scope.me != Handle::NONE).then(|| scope.me.into()),
        owner: now.scene.owner_name(scope.me),
        frames,
        inputs,
        results: Vec::new(),
        locals,
        own: own(scope, focus),
        shared,
        watches,
    }
}

fn actor(now: &Now, me: Handle, frame: Option<&Frame>) -> (String, Option<Origin>) {
    let (scene, of_scene) = (now.scene, || Origin::Scene(now.scene.name().to_owned()));
    let prefab = scene.pool(me).map(|pool| pool.prefab.clone()).filter(|prefab| !prefab.is_empty());
    match (now.point, frame, now.system) {
        (_, Some(frame), _) => (frame.place.to_string(), Some(Origin::Line(frame.place.clone()))),
        (Point::Action { rule, action, .. }, ..) => {
            let nth = now.sight.rule_index(me, rule).map_or(0, |at| at + 1);
            let (on, then) = (variant_name(&rule.on), variant_name(&rule.then[action]));
            let actor = format!("rule {nth} of {}: on {on}, {then}", scene.owner_name(me));
            (actor, Some(prefab.map_or_else(of_scene, Origin::Prefab)))
        }
        (Point::Edit, ..) => (format!("an edit in Live: {}", now.edit), None),
        (Point::End, ..) => ("the end of the tick".into(), None),
        (_, _, None) => (format!("the start of the scene {}", scene.name()), Some(of_scene())),
        (Point::Affects { by, .. }, _, Some(line)) if by != Entity::NONE => {
            let prefab =
                scene.pool(by.into()).map(|pool| pool.prefab.clone()).filter(|prefab| !prefab.is_empty());
            let actor = format!("the system \"{}\", from {}", line.name(), scene.entity_name(by.into()));
            (actor, prefab.map(Origin::Prefab))
        }
        (_, _, Some(line)) => (format!("the system \"{}\"", line.name()), None),
    }
}

/// As a project's file spells it.
fn variant_name(choice: &dyn Debug) -> String {
    format!("{choice:?}").chars().take_while(char::is_ascii_alphanumeric).collect()
}

/// A later local hides an earlier one of the same name.
fn locals(scope: &mut Scope) -> Vec<Subject> {
    let all = scope.locals();
    let shown =
        all.iter().enumerate().filter(|(at, (name, _))| all[at + 1..].iter().all(|later| later.0 != *name));
    shown.map(|(_, &(name, local))| Subject { label: name.to_owned(), expr: Expr::Local(local) }).collect()
}

/// All of `self`, or the variables of the scene's script.
fn own(scope: &mut Scope, focus: &Focus) -> Vec<Row> {
    let (mut rows, me) = (Rows::new("own", &focus.unfolded), scope.me);
    if me == Handle::NONE {
        let variables = scope.program_of(me).into_iter().flat_map(|program| &program.variables);
        for name in ["state"].into_iter().chain(variables.map(|variable| variable.name.as_str())) {
            let expr = Expr::Own(scope.owner(me), name.to_owned());
            rows.add(scope, &Subject { label: name.to_owned(), expr }, true);
        }
    } else {
        let subject = Subject { label: "self".into(), expr: Expr::Entity(scope.owner(me)) };
        rows.add_parts(scope, 0, &subject, &Value::entity(me));
    }
    rows.rows
}

fn inputs(now: &Now, scope: &mut Scope) -> Vec<Subject> {
    let of = |label: &str, entity: Entity, path: &str| {
        let expr = Expr::Entity(scope.owner(entity.into()));
        match path {
            "" => Subject { label: label.to_owned(), expr },
            _ => Subject {
                label: format!("{label}.{path}"),
                expr: path.split('.').fold(expr, |of, name| of.member(name)),
            },
        }
    };
    let all: Vec<Subject> = match (now.point, scope.level.zip(scope.running)) {
        (Point::Instruction(instruction), Some((level, running))) => {
            let around = now.scene.around(
                instruction.script,
                running.at(level.calls).unwrap_or_default(),
                level.nesting,
            );
            around
                .flat_map(|statement| &statement.reads)
                .filter_map(|text| Subject::parse(text).ok())
                .collect()
        }
        (Point::Action { rule, action, me, other }, _) => {
            let names = rule_reads(now, rule, &rule.then[action]);
            let either = names.into_iter().flat_map(|name| [Subject::shared(name), of("self", me, name)]);
            either.chain((other != Entity::NONE).then(|| of("other", other, ""))).collect()
        }
        (Point::Affects { by, .. }, _) if by != Entity::NONE => {
            ["", "Damage.amount", Property::Power.name()].map(|path| of("other", by, path)).into()
        }
        _ if matches!(now.system, Some(Line::Move | Line::Physics)) && !matches!(now.point, Point::End) => {
            vec![of("self", scope.me.into(), Property::Velocity.name())]
        }
        _ => Vec::new(),
    };
    let is_first =
        |(at, subject): &(usize, &Subject)| all[..*at].iter().all(|earlier| earlier.label != subject.label);
    all.iter().enumerate().filter(is_first).map(|(_, subject)| subject.clone()).collect()
}

/// The names of the values, fields and properties that a rule tests, and that one of its actions reads.
fn rule_reads<'a>(now: &Now<'a, '_>, rule: &Rule, action: &Action) -> Vec<&'a str> {
    let scene: &'a Rc<Scene> = now.scene;
    let pack = scene.pack();
    let name = |value: ValueId| pack.settings().values[value.index()].name.as_str();
    let mut names = match *action {
        Action::Set { plus: Some(value), .. } | Action::Add { value, .. } => vec![name(value)],
        _ => Vec::new(),
    };
    for condition in &rule.when {
        match *condition {
            Condition::Value { value, .. } => names.push(name(value)),
            Condition::Values { value, other, .. } => names.extend([name(value), name(other)]),
            Condition::Field { field, .. } => {
                names.extend(pack.header.fields.get(field.index()).map(|it| it.name.as_str()))
            }
            Condition::Health { .. } => names.push(Property::Health.name()),
            _ => {}
        }
    }
    names
}

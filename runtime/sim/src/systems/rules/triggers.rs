//! Decides whether a rule fires: its trigger, its cooldown and its conditions.

use tickloft_shared::game::{Condition, Rule, Trigger};
use tickloft_shared::ids::CollisionLayers;
use tickloft_shared::replay::TickInput;

use super::actions::{self, Cause};
use crate::core::entity::{Entity, EntityRow};
use crate::core::timing::is_due;
use crate::scene::state::is_in_language;
use crate::scene::trace::Point;
use crate::scene::{Event, EventKind, World};
use crate::systems::combat::inventory;
use crate::systems::motion::measures;
use crate::systems::{fields, queries, timelines, values};

/// Takes the step's input. The scene's rules hear it even while the world is paused, so that one can resume it.
pub(crate) fn read_input(world: &mut World, mut input: TickInput) {
    timelines::filter_input(world, &mut input);
    let run = &mut world.state.run;
    run.held_before = std::mem::replace(&mut run.input, input).held;
    if !world.level.pointers.in_use {
        run_scene_input(world);
    }
    for (happened, what) in [(input.suspended, EventKind::Suspend), (input.back, EventKind::Back)] {
        if happened && !world.level.scripts.is_empty() {
            world.state.events.push(Event::to_scene(what));
        }
    }
    if let Some(away) = input.resumed {
        world.state.run.away = away;
        world.state.events.push(Event { amount: away.into(), ..Event::to_scene(EventKind::Resume) });
    }
}

/// Runs the scene's rules for actions. Where fingers are heard, that waits until they have moved, since a finger that
/// presses an action is also the `Pointer` that its rule acts at.
pub(crate) fn run_scene_input(world: &mut World) {
    if world.state.run.held_before != world.state.run.input.held {
        run_scene(world, None, 0.0, |world, trigger| input_sets_off(world, trigger).into());
    }
}

pub(crate) fn input_sets_off(world: &World, trigger: Trigger) -> bool {
    match trigger {
        Trigger::Pressed { action } => world.pressed(action),
        Trigger::Released { action } => {
            !world.held(action) && world.state.run.held_before >> action.0 & 1 == 1
        }
        _ => false,
    }
}

/// How many times in this step.
fn time_sets_off(world: &World, trigger: Trigger, age: u32) -> u32 {
    match trigger {
        Trigger::Timer { every } => world.level.firings(every, age),
        Trigger::Always => 1,
        _ => 0,
    }
}

/// Runs the rules that wait for no event: timers, and entities' input.
pub(crate) fn run_timers(world: &mut World) {
    run_scene(world, None, 0.0, |world, trigger| time_sets_off(world, trigger, world.state.now.time));
    let polls = |rule: &Rule| {
        matches!(
            rule.on,
            Trigger::Timer { .. } | Trigger::Always | Trigger::Pressed { .. } | Trigger::Released { .. }
        )
    };
    for prefab in world.level.prefabs.iter().filter(|prefab| prefab.rules.iter().any(polls)) {
        for row in 0..world.tables[prefab.pool].len() {
            let at = EntityRow { pool: prefab.pool, row };
            let trigger_count = |world: &World, trigger| {
                time_sets_off(world, trigger, world.age(at)) + u32::from(input_sets_off(world, trigger))
            };
            run_entity(world, at, None, 0.0, trigger_count);
        }
    }
}

/// `trigger_count` says how many times a trigger is set off.
pub(crate) fn run_scene(
    world: &mut World,
    other: Option<EntityRow>,
    amount: f64,
    trigger_count: impl Fn(&World, Trigger) -> u32,
) {
    // The scene's rules run during a pause, so their cooldowns count steps rather than the world's time.
    let now = world.state.now.steps;
    for (index, rule) in world.level.settings().rules.iter().enumerate() {
        for _ in 0..trigger_count(world, rule.on) {
            let last = world.state.cooldowns[index];
            if is_due(last, now) && fire(world, rule, Cause { me: None, other, amount }) {
                world.state.cooldowns[index] = cooldown_end(world, rule, last, now);
            }
        }
    }
}

pub(crate) fn run_entity(
    world: &mut World,
    at: EntityRow,
    other: Option<EntityRow>,
    amount: f64,
    trigger_count: impl Fn(&World, Trigger) -> u32,
) {
    let now = world.state.now.time;
    for (index, rule) in world.level.prefabs[at.pool].rules.iter().enumerate() {
        for _ in 0..trigger_count(world, rule.on) {
            let last =
                world.tables[at.pool].cooldowns.get(at.row).map_or(0.0, |cooldowns| cooldowns.0[index]);
            if is_due(last, now) && fire(world, rule, Cause { me: Some(at), other, amount }) {
                let until = cooldown_end(world, rule, last, now);
                if let Some(cooldowns) = world.tables[at.pool].cooldowns.get_mut(at.row) {
                    cooldowns.0[index] = until;
                }
            }
        }
    }
}

/// When a rule that has just fired may fire again. `last` is when its previous cooldown ended.
fn cooldown_end(world: &World, rule: &Rule, last: f64, now: u32) -> f64 {
    match rule.cooldown {
        _ if rule.once => f64::MAX,
        0.0 => 0.0,
        seconds => world.level.due_after(seconds.into(), last, now),
    }
}

fn fire(world: &mut World, rule: &Rule, cause: Cause) -> bool {
    let fires = rule.when.iter().all(|condition| holds(world, condition, cause));
    if fires {
        for (index, action) in rule.then.iter().enumerate() {
            world.trace_action(rule, index, [cause.me, cause.other]);
            actions::run(world, action, cause);
        }
        world.trace(Point::Return);
    }
    fires
}

pub(crate) fn holds(world: &mut World, condition: &Condition, cause: Cause) -> bool {
    let mut any = |who, test: &dyn Fn(&World, EntityRow) -> bool| {
        let mut found = false;
        cause.each(world, who, |world, at| found |= test(world, at));
        found
    };
    match *condition {
        Condition::Has { item, count, who, is } => {
            is == any(who, &|world, at| inventory::count(world, at, item) >= count)
        }
        Condition::Field { field, is, to, who } => {
            any(who, &|world, at| fields::compares(world, at, field, is, to.0))
        }
        Condition::Tagged { tags, who, is } => {
            is == any(who, &|world, at| world.tables[at.pool].has(at.row, tags))
        }
        Condition::Motion { of, is, number, who } => {
            any(who, &|world, at| is.holds(measures::read(world, at, of), number))
        }
        Condition::OnFloor { who, is } => is == any(who, &measures::is_on_floor),
        Condition::Health { is, number, who } => any(who, &|world, at| {
            world.tables[at.pool].health.get(at.row).is_some_and(|health| is.holds(health.points, number))
        }),
        Condition::Value { value, is, number, who } => {
            let mut found = false;
            actions::each_owner(world, value, who, cause, |world, owner| {
                found |= is.holds(values::get(world, value, owner), number)
            });
            found
        }
        Condition::Values { value, is, other } => {
            is.holds(values::get(world, value, cause.me), values::get(world, other, cause.me))
        }
        Condition::Count { tags, is, number } => is.holds(world.count(tags) as f64, number),
        Condition::Held { action, is } => is == world.held(action),
        Condition::Sees { tags, within, is } => {
            let from = cause.pose(world).position;
            let target = world
                .closest(from, tags, cause.me)
                .filter(|&target| world.place(target).distance(from) <= within);
            is == target.is_some_and(|target| sees(world, cause, target))
        }
        Condition::Paused { is } => world.state.paused() == is,
        Condition::InLanguage { ref tag, is } => is_in_language(world.level, world.state, tag) == is,
        Condition::TimelinePlaying { timeline, is, who } => {
            let mut found = false;
            cause.each_owner(world, who, |world, owner| {
                found |= timelines::is_playing(world, timeline, owner)
            });
            is == found
        }
        Condition::Chance { of } => world.random() < of,
    }
}

/// Whether no wall or rigid body lies between where a rule acts from and an entity.
pub(crate) fn sees(world: &mut World, cause: Cause, target: EntityRow) -> bool {
    let ends = [cause.me, Some(target)].map(|end| end.map(|at| world.entity(at)));
    let (from, to) = (cause.pose(world).position, world.place(target));
    // A polygon or a rigid body need not hold its own position, so a ray from there could meet it on the way out.
    let is_upright = |at: &EntityRow| {
        let collider = world.fields(*at, |prefab| &prefab.collider);
        collider.is_none_or(|collider| world.tables[at.pool].is_upright(&collider, at.row))
    };
    let but = cause.me.filter(|at| !is_upright(at)).map_or(Entity::NONE, |at| world.entity(at));
    let hit = queries::raycast(
        world,
        from,
        to,
        queries::Targets { but, ..queries::Targets::new(CollisionLayers::NONE, true) },
    );
    hit.is_none_or(|hit| hit.entity.is_some() && ends.contains(&hit.entity))
}

//! Runs scripts: which handlers an event or a step sets off, their sequences, and changes of state.

mod addressing;
mod calls;
mod collections;
mod data;
#[cfg(feature = "debugger")]
pub(crate) mod debug;
mod fault;
mod inspect;
mod instance;
mod machine;
mod natives;
mod operations;
mod persist;
mod properties;
mod registers;
mod runaway;
mod template;
mod texts;
pub(crate) mod tweak;

use std::ops::Range;

pub(crate) use collections::mend_saved;
use fault::Fault;
pub use inspect::ScriptView;
use instance::ScriptInstance;
use machine::{End, Machine};
pub(crate) use persist::{load_memory, save_memory};
use tickloft_shared::bytecode::{Handler, On, Word};
use tickloft_shared::game::Trigger;
use tickloft_shared::ids::ScriptId;

use crate::core::entity::{Entity, EntityRow};
use crate::core::probe::{Line, Probe};
use crate::scene::trace::Point;
use crate::scene::{EventKind, World};
use crate::systems::rules::triggers;

/// More changes of state than this in a row, with no wait between them, are a runaway.
const MOST_CHANGES: u32 = 64;

/// Runs the handlers that wait for no event, and the sequences that are due: the scene's, then each entity's.
pub(crate) fn advance(world: &mut World, probe: &mut dyn Probe) {
    let (level, paused) = (world.level, world.state.stopped());
    if level.scripts.is_empty() {
        return;
    }
    world.trace(Point::System(Line::Scripts));
    start_enabled(world);
    let mut machine = Machine::new();
    if let Some(instance) = ScriptInstance::of(world, None) {
        machine.step(world, &instance, paused);
        machine.rest(world);
        probe.end_script(instance.script);
    }
    let due = |script: ScriptId| {
        let prepared = &level.prepared_scripts[script.index()];
        !prepared.stepped.is_empty() && (prepared.runs_while_stopped || !paused)
    };
    for prefab in
        level.prefabs.iter().filter(|prefab| prefab.script.versions().iter().any(|own| due(own.name)))
    {
        let (len, mut first) = (world.tables[prefab.pool].len(), 0);
        while first < len {
            let script_of = |row| {
                world
                    .shared_fields(EntityRow { pool: prefab.pool, row }, |prefab| &prefab.script)
                    .map(|own| own.name)
            };
            let differs = |&row: &usize| script_of(row) != script_of(first);
            let end = if prefab.script.versions().len() > 1 {
                (first..len).find(differs).unwrap_or(len)
            } else {
                len
            };
            if let Some(instance) =
                ScriptInstance::of(world, Some(EntityRow { pool: prefab.pool, row: first }))
            {
                machine.step_rows(world, instance, prefab.pool, first..end, paused);
                machine.rest(world);
                probe.end_script(instance.script);
            }
            first = end;
        }
    }
    // A script's ray may have indexed what a later script moved.
    world.spatial.invalidate();
}

fn is_enabled(world: &World, at: EntityRow) -> bool {
    world.tables[at.pool].is_enabled(&world.level.prefabs[at.pool].script, at.row)
}

/// Starts each script that was disabled when its entity spawned, and has been enabled since.
fn start_enabled(world: &mut World) {
    for prefab in world.level.prefabs.iter().filter(|prefab| prefab.script.switches()) {
        for at in (0..world.tables[prefab.pool].len()).map(|row| EntityRow { pool: prefab.pool, row }) {
            if world.age(at) > 0 {
                handle_event(world, Some(at), EventKind::Start, Entity::NONE, 0.0);
            }
        }
    }
}

/// Runs the handlers of an entity, or with none of the scene, for an event.
pub(crate) fn handle_event(
    world: &mut World,
    me: Option<EntityRow>,
    what: EventKind,
    other: Entity,
    amount: f64,
) {
    let Some(instance) = ScriptInstance::of(world, me).filter(|_| me.is_none_or(|at| is_enabled(world, at)))
    else {
        return;
    };
    // Whatever the order of the events, a script starts once, and before it hears any other.
    match (what == EventKind::Start, instance.has_started()) {
        (true, true) => return,
        (false, false) => handle_event(world, me, EventKind::Start, Entity::NONE, 0.0),
        _ => {}
    }
    let instance = &instance;
    let mut heard = instance.prepared.events.iter().filter(|(awaited, _)| what.answers(*awaited)).peekable();
    if heard.peek().is_none() && what != EventKind::Start {
        return;
    }
    let mut machine = Machine::new();
    if what == EventKind::Start {
        instance.mark_started();
    }
    let given = [other.to_word(), Word::number(amount)];
    for &(_, index) in heard {
        if machine.is_current(instance, &instance.program.handlers[index]) {
            machine.run_handler(world, instance, index, given);
        }
    }
    if what == EventKind::Start && instance.state() == 0 && !instance.program.states.is_empty() {
        machine.change_state(world, instance, 1);
    }
    machine.rest(world);
}

impl Machine {
    /// The event that leaves a state is not heard again by the state that it leads to.
    #[inline]
    fn is_current(&self, instance: &ScriptInstance, handler: &Handler) -> bool {
        handler.state == 0 || !self.changed && handler.state == instance.state()
    }

    /// Steps rows that all have the script of `instance`.
    fn step_rows<'w>(
        &mut self,
        world: &mut World<'w>,
        mut instance: ScriptInstance<'w>,
        pool: usize,
        rows: Range<usize>,
        paused: bool,
    ) {
        let only_tick = instance.prepared.only_tick.filter(|_| !paused);
        let switches = world.level.prefabs[pool].script.switches();
        for at in rows.map(|row| EntityRow { pool, row }) {
            instance.move_to(world, at);
            if !instance.has_started() || world.is_despawning(at) || switches && !is_enabled(world, at) {
                continue;
            }
            if let Some(index) = only_tick {
                let end = self.start(world, &instance, index, [Word(0); 2]);
                self.finish(world, &instance, end);
            } else {
                self.step(world, &instance, paused);
            }
        }
    }

    fn step(&mut self, world: &mut World, instance: &ScriptInstance, paused: bool) {
        self.changed = false;
        for (nth, &index) in instance.prepared.stepped.iter().enumerate() {
            let handler = &instance.program.handlers[index];
            let mut awake = handler.always || !paused;
            if !awake && instance.prepared.sets_time_scale[index] && !world.state.paused() {
                // The world's time is not advancing, so the wait is shortened by a step instead.
                instance.set_due(handler, instance.due(handler) - f64::from(instance.is_waiting(handler)));
                awake = true;
            }
            if awake && let Some(at) = instance.wake(world, handler) {
                let end = self.resume(world, instance, index, at);
                self.finish(world, instance, end);
            }
            if !self.is_current(instance, handler) {
                continue;
            }
            let due = match handler.on {
                On::Rule(Trigger::Always) => awake,
                On::Rule(Trigger::Timer { every }) if !paused => {
                    for _ in 0..world.level.firings(every, instance.age(world, handler)) {
                        if self.is_current(instance, handler) {
                            self.run_handler(world, instance, index, [Word(0); 2]);
                        }
                    }
                    continue;
                }
                // As its rules do, the scene hears input during a pause, so that it can end one.
                On::Rule(trigger) => {
                    (awake || instance.me.is_none()) && triggers::input_sets_off(world, trigger)
                }
                On::LeaveView(margin) => awake && instance.leaves_view(world, nth, margin),
                _ => false,
            };
            if due {
                self.run_handler(world, instance, index, [Word(0); 2]);
            }
        }
    }

    #[inline]
    fn run_handler(&mut self, world: &mut World, instance: &ScriptInstance, index: usize, given: [Word; 2]) {
        let handler = &instance.program.handlers[index];
        if handler.restarts {
            instance.cancel(handler);
        }
        if !instance.is_waiting(handler) {
            let end = self.start(world, instance, index, given);
            self.finish(world, instance, end);
        }
    }

    #[inline]
    fn finish(&mut self, world: &mut World, instance: &ScriptInstance, end: End) {
        if let End::Go(state, _) = end {
            self.change_state(world, instance, state);
        }
    }

    /// Leaves the state, cancels its sequences and enters another, and so on while that goes straight on.
    fn change_state(&mut self, world: &mut World, instance: &ScriptInstance, mut next: u16) {
        self.changed = true;
        let handlers = |state: u16| {
            let all = instance.program.handlers.iter().enumerate();
            all.filter(move |(_, handler)| state != 0 && handler.state == state)
        };
        for changes in 1.. {
            let left = instance.state();
            for (index, _) in handlers(left).filter(|(_, handler)| handler.on == On::Exit) {
                if let End::Go(instead, _) = self.start(world, instance, index, [Word(0); 2]) {
                    next = instead;
                }
            }
            handlers(left).for_each(|(_, handler)| instance.cancel(handler));
            instance.enter(world, next);
            let onwards = handlers(next).filter(|(_, handler)| handler.on == On::Enter).find_map(
                |(index, _)| match self.start(world, instance, index, [Word(0); 2]) {
                    End::Go(state, at) => Some((state, at)),
                    End::Stop => None,
                },
            );
            match onwards {
                Some((state, _)) if changes < MOST_CHANGES => next = state,
                Some((_, at)) => return instance.report(world, at, Fault::StateLoop),
                None => return,
            }
        }
    }
}

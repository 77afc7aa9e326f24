//! The points of a step at which a debugger can look at the world. Without the feature `debugger`, as in every
//! player, they compile to nothing.
#![cfg_attr(not(feature = "debugger"), allow(dead_code))]

use tickloft_shared::bytecode::Word;
use tickloft_shared::game::Rule;
use tickloft_shared::ids::ScriptId;

use super::World;
use crate::core::entity::{Entity, EntityRow};
use crate::core::probe::Line;

/// What is about to happen. All that changes before the next point is its doing.
#[derive(Clone, Copy)]
pub enum Point<'a> {
    /// A scene is filled with its entities. It has none yet.
    Load,
    /// A change that a tool made between two steps.
    Edit,
    System(Line),
    /// A handler or a rule has ended, and the system that ran it goes on.
    Return,
    Instruction(Instruction<'a>),
    /// One action of a rule. `me` is `NONE` for the scene's.
    Action {
        rule: &'a Rule,
        action: usize,
        me: Entity,
        other: Entity,
    },
    /// The spawn that has this place in the queue is carried out.
    Spawn(usize),
    /// Whatever is running goes on, and changes an entity, perhaps on behalf of another.
    Affects {
        entity: Entity,
        by: Entity,
    },
    /// A script's instruction has failed, or has earned a warning.
    Fault {
        script: ScriptId,
        at: u16,
    },
    /// The step is over.
    End,
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    /// `NONE` in the scene's script.
    pub me: Entity,
    pub script: ScriptId,
    pub handler: usize,
    pub at: u16,
    pub registers: &'a [Word; 256],
}

pub trait Tracer {
    fn reach(&mut self, world: &World, point: Point);
}

impl World<'_> {
    #[inline(always)]
    pub(crate) fn is_traced(&self) -> bool {
        cfg!(feature = "debugger") && self.tracer.is_some()
    }

    #[inline(always)]
    pub(crate) fn trace(&mut self, point: Point) {
        if self.is_traced() {
            self.tell_tracer(point);
        }
    }

    #[inline(always)]
    pub(crate) fn trace_action(&mut self, rule: &Rule, action: usize, [me, other]: [Option<EntityRow>; 2]) {
        if self.is_traced() {
            self.tell_tracer(Point::Action { rule, action, me: self.handle(me), other: self.handle(other) });
        }
    }

    #[inline(always)]
    pub(crate) fn trace_effect(&mut self, on: EntityRow, by: Option<EntityRow>) {
        if self.is_traced() {
            self.tell_tracer(Point::Affects { entity: self.entity(on), by: self.handle(by) });
        }
    }

    pub(crate) fn handle(&self, at: Option<EntityRow>) -> Entity {
        at.map_or(Entity::NONE, |at| self.entity(at))
    }

    #[cold]
    fn tell_tracer(&mut self, point: Point) {
        if let Some(tracer) = self.tracer.take() {
            tracer.reach(self, point);
            self.tracer = Some(tracer);
        }
    }
}

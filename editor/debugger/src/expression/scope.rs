//! Where an expression is worked out: the state that it reads, and what `self` and the locals are there.

use tickloft_shared::bytecode::Word;
use tickloft_sim::debug::{Datum, Handle, Point, Sight};

use super::{Outcome, Owner};
use crate::run::{Level, Now, Running, Scene};

pub(crate) enum Source<'s, 'w> {
    World(Sight<'s, 'w>),
    /// The end of a tick, as far as can be from the journal.
    Past(&'s mut dyn FnMut(Datum) -> Option<Word>),
}

pub(crate) struct Scope<'s, 'w> {
    pub scene: &'s Scene,
    pub visit: usize,
    pub tick: u64,
    pub me: Handle,
    pub running: Option<Running<'s, 'w>>,
    /// The function whose locals have names.
    pub level: Option<Level>,
    source: Source<'s, 'w>,
    /// All that has been read. While none of it changes, neither does the result, unless that `uses_tick`.
    pub reads: Vec<Datum>,
    pub uses_tick: bool,
}

impl<'s, 'w> Scope<'s, 'w> {
    pub fn new(scene: &'s Scene, visit: usize, tick: u64, source: Source<'s, 'w>) -> Self {
        let (me, reads) = (Handle::NONE, Vec::new());
        Self { scene, visit, tick, me, running: None, level: None, source, reads, uses_tick: false }
    }

    /// `self` is whose script or rule is running.
    pub fn at(now: &Now<'s, 'w>) -> Self {
        let me = match now.point {
            Point::Instruction(instruction) => instruction.me.into(),
            Point::Action { me, .. } | Point::Affects { entity: me, .. } => me.into(),
            _ => Handle::NONE,
        };
        let scene: &'s std::rc::Rc<Scene> = now.scene;
        Self {
            me,
            running: now.running(),
            ..Self::new(scene, now.visit, now.moment.tick, Source::World(now.sight))
        }
    }

    pub fn owner(&self, handle: Handle) -> Owner {
        Owner { handle, visit: self.visit }
    }

    pub fn handle(&self, owner: Owner) -> Outcome<Handle> {
        if owner.visit == self.visit { Ok(owner.handle) } else { Err("this belongs to another scene".into()) }
    }

    pub fn read(&mut self, datum: Datum) -> Option<Word> {
        self.reads.push(datum);
        match &mut self.source {
            Source::World(sight) => sight.read(datum),
            Source::Past(read) => read(datum),
        }
    }
}

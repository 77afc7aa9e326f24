//! The timelines that are playing: where each is, and what each of its tracks is bound to.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tickloft_shared::bytecode::Word;
use tickloft_shared::game::EnginePool;
use tickloft_shared::ids::TimelineId;

use super::keyed_widgets::KeyedWidgets;
use crate::core::entity::Entity;
use crate::core::persist::{Misfit, Persist, Reader, Writer};
use crate::core::pool::{PoolUse, Queue};
use crate::scene::level::Level;

/// One timeline, playing for one owner.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Playback {
    pub timeline: TimelineId,
    /// None for the scene.
    pub owner: Entity,
    /// In seconds.
    pub time: f64,
    pub speed: f32,
    pub loops: bool,
    /// The cues at exactly its time are still to be done.
    pub is_fresh: bool,
    pub weight: f32,
    /// The weight that it is on its way to, and the steps until it gets there.
    pub fade: (f32, u32),
    /// The steps until it is stopped, once it is blending out or being taken over from.
    pub steps_left: Option<u32>,
    /// It goes to its end in the next step.
    pub skips: bool,
    /// It only waits to be removed.
    pub is_over: bool,
    /// Its part of [`Playbacks::bindings`], which has one for each track.
    pub bindings: Span,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Span {
    pub first: u32,
    pub count: u32,
}

impl Playback {
    pub fn places(&self) -> Range<usize> {
        let Span { first, count } = self.bindings;
        first as usize..first as usize + count as usize
    }
}

/// One track of a playback.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Binding {
    /// False if its entity or its field was not there, or another playback has taken it over.
    pub is_bound: bool,
    pub entity: Entity,
    /// What its channel would hold without it, which a weight below 1 mixes with.
    pub rest: Word,
    /// For a relative track: what it has added so far. For a skeleton's: how many of its keys it has passed.
    pub added: Word,
}

pub(crate) struct Playbacks {
    /// In the order of starting. A later one is laid over an earlier one.
    pub all: Queue<Playback>,
    /// It has room for every playback to be of the scene's largest timeline.
    pub bindings: Vec<Binding>,
    /// The input actions that were pressed to skip, and stay hidden from the game until they are let go.
    pub swallowed: u64,
    pub widgets: KeyedWidgets,
    /// A track places the camera in this step. Each step works it out before the camera moves, so it is not saved.
    pub holds_camera: bool,
}

impl Playbacks {
    pub fn new(level: &Level) -> Self {
        let budget = level.scene.budget(EnginePool::Timelines);
        let tracks = level.timelines.all.iter().map(|timeline| timeline.lanes.len()).max().unwrap_or(0);
        Self {
            all: Queue::new(budget),
            bindings: Vec::with_capacity(budget.capacity as usize * tracks),
            swallowed: 0,
            widgets: KeyedWidgets::new(level),
            holds_camera: false,
        }
    }

    pub fn find(&self, timeline: TimelineId, owner: Entity) -> Option<usize> {
        self.all.iter().rposition(|it| !it.is_over && (it.timeline, it.owner) == (timeline, owner))
    }

    /// It moves the others, so no index of a playback may be in use.
    pub fn remove_those_over(&mut self) {
        if self.all.iter().all(|playback| !playback.is_over) {
            return;
        }
        self.all.retain(|playback| !playback.is_over);
        let mut kept = 0;
        for playback in self.all.iter_mut() {
            self.bindings.copy_within(playback.places(), kept);
            playback.bindings.first = kept as u32;
            kept += playback.bindings.count as usize;
        }
        self.bindings.truncate(kept);
    }

    pub fn usage(&self) -> PoolUse<'static> {
        let own = self.all.usage(EnginePool::Timelines);
        PoolUse { bytes: own.bytes + self.bindings.capacity() * size_of::<Binding>(), ..own }
    }
}

impl Persist for Playbacks {
    fn save(&self, out: &mut Writer) {
        let Self { all, bindings, swallowed, widgets, holds_camera: _ } = self;
        all.save(out);
        out.put("bindings", bindings);
        out.put("swallowed", swallowed);
        widgets.save(out);
    }

    fn load(&mut self, input: &mut Reader) -> Result<(), Misfit> {
        let Self { all, bindings, swallowed, widgets, holds_camera: _ } = self;
        all.load(input)?;
        let room = bindings.capacity() as u32;
        input.refill(bindings, room)?;
        *swallowed = input.take()?;
        widgets.load(input)
    }
}

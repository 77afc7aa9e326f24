//! Graphs of states, which choose an entity's clips from how it moves and from values.

use glam::Vec2;

use super::{Condition, Trigger, USUAL_FADE};
use crate::ids::{ClipId, GraphId, RigClipId, RigLayerId, SignalId, ValueId};
use crate::schema::{Quantity, units::*};
use crate::{choice, record};

/// The most states in a graph: a set of them is one word.
pub const MAX_GRAPH_STATES: usize = 64;
pub const MAX_GRAPH_TRANSITIONS: usize = 256;
/// The most layers that one graph plays on, the base among them.
pub const MAX_GRAPH_LAYERS: usize = 4;
const MAX_BLEND_POINTS: usize = 16;

record! {
    /// Lets a graph of states choose the clips of its `Skeleton` or its `Animator`.
    pub struct AnimationGraph {
        /// A file in `graphs/`. Changing it starts the new one from its first states.
        graph: GraphId,
    }

    /// States that play clips, and the transitions between them.
    pub struct Graph {
        /// Each layer starts in the first of its states.
        states: Vec<GraphState> = Vec::new() => Quantity::ANY.at_most(MAX_GRAPH_STATES),
        /// On each layer, the first that applies is taken.
        transitions: Vec<GraphTransition> = Vec::new() => Quantity::ANY.at_most(MAX_GRAPH_TRANSITIONS),
    }

    /// Plays a clip, or a blend of clips. One that names none leaves its layer empty.
    pub struct GraphState {
        /// What transitions call it.
        name: String,
        /// The layer of the rig that it plays on. With none, the base.
        layer: Option<RigLayerId> = None,
        /// For a `Skeleton`.
        clip: Option<RigClipId> = None,
        /// For an `Animator`.
        flipbook: Option<ClipId> = None,
        /// Clips along a line, in place of those. A skeleton mixes the two round `by`, and a flipbook takes the nearest.
        blend: Vec<BlendPoint> = Vec::new() => Quantity::ANY.at_most(MAX_BLEND_POINTS),
        /// Where it is in its `blend`.
        by: Measure = Measure::Speed,
        /// The time in which a blend goes half of the way to where `by` has it.
        lag: f32 = 0.0 => SECONDS,
        /// How fast it plays.
        speed: f32 = 1.0 => FACTOR,
        /// With this, it keeps in step with the entity's speed, and plays at `speed` when that is this.
        pace: Option<f32> = None => Quantity::new("px/s", 0.01, 1e5),
        /// Transitions from any state that are `Always` wait until its clip has played through.
        finishes: bool = false,
        /// Sent to the entity as the state begins.
        sends: Option<SignalId> = None,
        /// Where the editor draws it.
        place: Option<Vec2> = None => POSITION,
    }

    /// One clip of a blend.
    pub struct BlendPoint {
        /// Where it plays alone. Each is above the one before it.
        at: f32 = 0.0,
        /// For a `Skeleton`.
        clip: Option<RigClipId> = None,
        /// For an `Animator`.
        flipbook: Option<ClipId> = None,
    }

    /// A way from some states to another.
    pub struct GraphTransition {
        /// With none, any other state of the layer. An event then starts `to` again, too.
        from: Vec<String> = Vec::new() => Quantity::ANY.at_most(MAX_GRAPH_STATES),
        /// A state on the same layer.
        to: String,
        /// As for a rule. `Timer` counts from the state's start, and `ClipEnd` holds once its clip has played through.
        on: Trigger = Trigger::Always,
        /// All of these must hold.
        when: Vec<Condition> = Vec::new() => Quantity::ANY.at_most(16),
        /// The cross-fade, for a `Skeleton`. An `Animator` has its own.
        fade: f32 = USUAL_FADE => SECONDS,
    }
}

choice! {
    /// A number that an entity has. A child moves as what carries it does.
    #[derive(Copy)]
    pub enum Measure {
        /// How fast it moves, in pixels a second.
        Speed,
        /// Its speed to the left or the right.
        SpeedAcross,
        /// Its velocity downwards: negative while it rises.
        Fall,
        /// Its velocity along the way that it faces: negative while it backs away.
        Forward,
        /// The way that it moves, from -180° to 180°. A blend goes round, and keeps the last while it stands.
        Heading,
        /// How fast it turns clockwise, in degrees a second.
        Turning,
        /// What is left of its health, from 0 to 1.
        HealthLeft,
        /// A value. An instance value is this entity's.
        Value {
            /// Which value.
            value: ValueId,
        },
    }
}

impl GraphState {
    /// The clips of a rig that it can play.
    pub fn clips(&self) -> impl Iterator<Item = RigClipId> {
        self.clip.into_iter().chain(self.blend.iter().filter_map(|point| point.clip))
    }
}

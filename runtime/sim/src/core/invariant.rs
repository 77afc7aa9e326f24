//! What must be true of a world between two steps. Debug builds check it on request, without allocating.

use std::fmt;

/// A rule about the world's data. One that is broken is a bug in the engine, never in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invariant {
    /// A pool holds no more than its budget or its recorded peak, and its lists agree on how much that is.
    PoolCount,
    /// The live rows are the first of their pool, and each is the row that its slot names.
    LiveRowsInFront,
    /// Every slot with no row is in the free list, once.
    FreeList,
    /// Every live slot is in the age list, once, and linked both ways.
    AgeList,
    /// Generations rise from the oldest item to the newest, and none is 0 or yet to be given out.
    Generations,
    /// A slot is marked to despawn exactly if it is queued to.
    DespawnQueue,
    /// A stored handle is none, or names one of the scene's pools and a generation that has been given out.
    Handles,
    /// A child's parent is alive, is known to have children, and is one level above it. So there are no loops.
    Hierarchy,
    /// No position, velocity, scale, stat or value is infinite or NaN, whose bits differ between processors.
    FiniteNumbers,
    /// A row's variant exists, and it spawned no later than now.
    RowOrigin,
    /// Health is between 0 and its maximum.
    HealthRange,
    /// A table in which a row has turned says so, or the turn would not be blended.
    RotationFlag,
    /// Every event has been delivered.
    EventsDelivered,
    /// Changed tiles are sorted, each cell once, and lie within their maps.
    TileEdits,
    /// A screen is open at most once, its focus is one of its widgets, and the cached pause is right.
    Menus,
    /// Each bucket of a grid holds the cells that hash to it, with their items' bounds.
    GridBuckets,
    /// An index that is marked as fresh holds every collider, or every solid, where it is now.
    IndexMatchesState,
    /// The rigid-body solver's own lists agree with each other.
    Solver,
    /// Each of the solver's bodies has a live entity, and each body or joint that an entity names is its own.
    Bodies,
}

impl Invariant {
    pub(crate) fn require(self, holds: bool) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(self) }
    }

    pub(crate) fn within(self, place: &str) -> Violation<'_> {
        Violation { invariant: self, place }
    }
}

/// A broken invariant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Violation<'a> {
    pub invariant: Invariant,
    /// The prefab, or the part of the scene, that breaks it.
    pub place: &'a str,
}

impl fmt::Display for Violation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the invariant {:?} is broken in \"{}\"", self.invariant, self.place)
    }
}

impl std::error::Error for Violation<'_> {}

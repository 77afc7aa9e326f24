//! Budgets: how large each pool is, and what it does when it is full.

use serde::{Deserialize, Serialize};

use crate::choice;

/// The largest capacity of any one pool.
pub const MAX_CAPACITY: u32 = 1_000_000;

choice! {
    /// What a full pool does.
    #[derive(Copy, Eq)]
    pub enum Policy {
        /// Turns the newcomer away, and reports an overflow.
        Refuse,
        /// Makes room by removing the oldest.
        Recycle,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Budget {
    pub capacity: u32,
    pub policy: Policy,
}

macro_rules! engine_pools {
    ($(#[doc = $doc:literal] $pool:ident $name:literal $capacity:literal $policy:ident $recycles:literal;)*) => {
        /// The pools that the engine keeps for itself. Every prefab has one more of its own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum EnginePool {
            $(#[doc = $doc] $pool,)*
        }

        impl EnginePool {
            pub const ALL: &[Self] = &[$(Self::$pool),*];

            /// Its key under `budgets`, and its name in reports.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$pool => $name,)* }
            }

            pub const fn doc(self) -> &'static str {
                match self { $(Self::$pool => $doc,)* }
            }

            pub const fn default_budget(self) -> Budget {
                match self { $(Self::$pool => Budget { capacity: $capacity, policy: Policy::$policy },)* }
            }

            /// Whether [`Policy::Recycle`] makes sense for it.
            pub const fn can_recycle(self) -> bool {
                match self { $(Self::$pool => $recycles,)* }
            }
        }
    };
}

engine_pools! {
    /// Events that rules are told of in one step.
    Events "events" 1024 Refuse false;
    /// Spawns that wait for the end of one step.
    Commands "commands" 1024 Refuse false;
    /// Pairs of colliders that touch at once.
    Contacts "contacts" 1024 Refuse false;
    /// Tweens that run at once.
    Tweens "tweens" 128 Refuse true;
    /// Timelines that play at once.
    Timelines "timelines" 0 Refuse false;
    /// Timed changes to stats.
    Modifiers "modifiers" 64 Refuse true;
    /// Live particles.
    Particles "particles" 2048 Recycle true;
    /// Pieces of floating text.
    Texts "texts" 64 Recycle true;
    /// Spring chains on screen.
    Chains "chains" 16 Refuse false;
    /// Tiles on screen, over all tile maps.
    Tiles "tiles" 16384 Refuse false;
    /// Lights that reach the screen.
    Lights "lights" 0 Refuse false;
    /// Those of them that have shadows.
    Shadows "shadows" 0 Refuse false;
    /// Straight edges of tiles and colliders that are near those.
    ShadowEdges "shadow_edges" 0 Refuse false;
    /// Cells of tile maps that scripts have changed.
    TileEdits "tile_edits" 256 Refuse false;
    /// HUDs and menus that are open at once.
    Menus "menus" 8 Refuse false;
    /// Different sounds, and other requests to the player, in one frame.
    Requests "requests" 64 Refuse false;
    /// Cells of a tile map that a script's search for a path can reach.
    PathCells "path_cells" 0 Refuse false;
    /// Blocks of 16 by 16 cells over which each kind of chaser can look for its way round walls.
    ChaseBlocks "chase_blocks" 0 Refuse false;
    /// Pairs of a rigid body's shape and another shape, or a tile's edge, that are near each other.
    BodyContacts "body_contacts" 0 Refuse false;
    /// Triangles of the lines and shapes on screen.
    Triangles "triangles" 0 Refuse false;
    /// Trails, with those that are running out.
    Trails "trails" 0 Refuse false;
    /// What scripts draw in one step: each call, and each point of a list.
    Drawings "drawings" 0 Refuse false;
    /// Kilobytes of the texture that holds the glyphs on screen, at one byte for a pixel.
    Glyphs "glyphs" 4096 Refuse false;
    /// Sounds that scripts have started with `start_sound`, and that have not ended.
    HeldSounds "held_sounds" 0 Refuse false;
}

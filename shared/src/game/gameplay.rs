//! Components that keep score: health, damage, stats, spawning, pickups and inventories.

use glam::Vec2;

use crate::ids::{ActionId, ItemId, PrefabId, ScriptId, Tags, ValueId};
use crate::schema::{Quantity, units::*};
use crate::{Color, choice, record};

/// The most slots in an [`Inventory`].
pub const MAX_INVENTORY_SLOTS: usize = 32;
/// The most values in [`Variables`].
pub const MAX_VARIABLES: usize = 8;

choice! {
    /// One of an entity's `Stats`.
    #[derive(Copy, Eq)]
    pub enum Stat {
        /// Multiplies the speed of `TopDown`, `Platformer`, `Patrol` and `Chase`, and of its own `Path`, `Orbit`, `Projectile` and `Magnet`.
        Speed,
        /// Multiplies its `Damage`, and that of what it spawns.
        Damage,
        /// Multiplies how often its `Spawner` fires.
        FireRate,
        /// Is taken off every hit that it receives.
        Armor,
        /// Multiplies the radius of a `Magnet` that is drawn to it.
        Reach,
    }
}

record! {
    /// Can be hurt, and dies at zero.
    pub struct Health {
        /// At the start, and at most.
        max: f64 = 1.0 => Quantity::new("", 0.001, POINTS.max),
        /// After a hit, it takes no other for this long.
        invulnerable: f32 = 0.0 => SECONDS,
        /// A hit flashes the sprite in this colour. Alpha is the strength.
        flash: Color = Color::WHITE,
        /// Is destroyed when it dies.
        destroy: bool = true,
        /// A value that is set to its health whenever that changes.
        value: Option<ValueId> = None,
    }

    /// Hurts what its collider's mask touches.
    pub struct Damage {
        /// Health taken by a hit.
        amount: f64 = 1.0 => POINTS,
        /// While the contact lasts, it hits that target again this often. 0 is once a contact.
        cooldown: f32 = 0.0 => SECONDS,
        /// Throws the target back.
        knockback: f32 = 0.0 => SPEED,
    }

    /// Numbers that the `Modify` action can change for a time. A child with none uses its parent's.
    pub struct Stats {
        /// Multiplies the speed of `TopDown`, `Platformer`, `Patrol` and `Chase`, and of its own `Path`, `Orbit`, `Projectile` and `Magnet`.
        speed: f64 = 1.0 => FACTOR,
        /// Multiplies its `Damage`, and that of what it spawns.
        damage: f64 = 1.0 => FACTOR,
        /// Multiplies how often its `Spawner` fires.
        fire_rate: f64 = 1.0 => FACTOR,
        /// Is taken off every hit that it receives.
        armor: f64 = 0.0 => POINTS,
        /// Multiplies the radius of a `Magnet` that is drawn to it.
        reach: f64 = 1.0 => FACTOR,
    }

    /// Is destroyed after a time.
    pub struct Lifetime {
        /// From its spawn.
        seconds: f32 = 1.0 => PERIOD,
        /// The sprite fades out over the last of that time.
        fade: f32 = 0.0 => SECONDS,
    }

    /// Is destroyed when it is outside the view and not on its way in.
    pub struct OffScreen {
        /// How far outside it must be.
        margin: f32 = 32.0 => LENGTH,
    }

    /// Where spawned entities appear and which way they face.
    #[derive(Copy)]
    pub struct Pattern {
        /// How many at once.
        count: u32 = 1 => COUNT,
        /// The direction, from the way that the spawning entity faces.
        angle: f32 = 0.0 => ANGLE,
        /// They fan out evenly over this arc. 360 is a ring.
        arc: f32 = 0.0 => ARC,
        /// Each turns at random within this arc.
        jitter: f32 = 0.0 => ARC,
        /// Aims at the nearest entity with one of these tags.
        aim: Tags = Tags::NONE,
        /// From the spawning entity, turning with it.
        offset: Vec2 = Vec2::ZERO => POSITION,
        /// Each starts this far out along its direction.
        radius: f32 = 0.0 => LENGTH,
        /// Each starts at random within a box of this size.
        area: Vec2 = Vec2::ZERO => LENGTH,
        /// Added along each one's direction, if it has a `Body` or is a `Projectile`.
        speed: f32 = 0.0 => SPEED,
        /// Up to this much more, at random.
        extra_speed: f32 = 0.0 => SPEED,
        /// Each turns to face its direction. A `Projectile` or an `Orbit` always does.
        face: bool = false,
    }

    /// Spawns a prefab at intervals: a gun, or a source of enemies.
    pub struct Spawner {
        /// What it spawns.
        prefab: PrefabId,
        /// Between volleys.
        every: f64 = 1.0 => PERIOD,
        /// Before the first volley.
        delay: f64 = 0.0 => SECONDS,
        /// It stops after this many. 0 is never.
        volleys: u32 = 0 => Quantity::new("", 0.0, 1e9),
        /// It waits while this many of the prefab are alive. 0 is no limit.
        max_alive: u32 = 0 => Quantity::new("", 0.0, 1e6),
        /// Fires only while this action is held.
        action: Option<ActionId> = None,
        /// Turns the pattern by this much after each volley.
        sweep: f32 = 0.0 => ANGLE,
        /// Where they appear and which way they face.
        pattern: Pattern = Pattern::default(),
    }

    /// Is collected by what its collider's mask touches, and then destroyed.
    pub struct Pickup {
        /// A value to add to, such as coins. An instance value is the collector's.
        value: Option<ValueId> = None,
        /// How much is added.
        amount: f64 = 1.0 => NUMBER,
        /// Health given to the collector.
        heal: f64 = 0.0 => POINTS,
        /// Goes into the collector's `Inventory`. With no room, the pickup stays.
        item: Option<ItemId> = None,
        /// How many of the item.
        count: u32 = 1 => STACK,
    }

    /// Holds items in a fixed number of slots, a stack to a slot.
    pub struct Inventory {
        /// How many stacks it holds.
        slots: u32 = 8 => Quantity::new("", 1.0, MAX_INVENTORY_SLOTS as f64),
    }

    /// An instance value and its number at the start.
    pub struct Variable {
        /// A value whose scope is `Instance`.
        value: ValueId,
        /// At the start.
        start: f64 = 0.0 => NUMBER,
    }

    /// Gives the entity its own copy of some instance values.
    pub struct Variables {
        /// The values that it has.
        values: Vec<Variable> = Vec::new() => Quantity::ANY.at_most(MAX_VARIABLES),
    }

    /// Runs a script. Its settings are given beside its name.
    pub struct Script {
        /// Which script.
        name: ScriptId,
    }
}

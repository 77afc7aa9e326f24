//! The list of per-entity state. A line here gives a column its storage, its start, its place in the
//! snapshot and the hash, and its move when a row is removed. Its name, or its `as`, is its tag in the hash.
//!
//! A row holds only what changes. A component's fields are shared, in the [`LoadedPrefab`], but for those in
//! [`Written`].

use bytemuck::TransparentWrapper;
use glam::Vec2;

use super::appearance::{AnimatorState, SpriteState};
use super::bodies::{BodyState, JointStates};
use super::gameplay::{HealthState, InstanceValues, InventoryState, RuleCooldowns, SpawnerState, StatBlock};
use super::graph::GraphProgress;
use super::liveness::Liveness;
use super::motion::{
    Grounding, Held, Link, OrbitState, PathState, PatrolState, PlatformerState, ProjectileState, StandIn,
    start_velocity,
};
use super::skeleton::{Aims, SkeletonState};
use super::spawn::{FromSpawn, SpawnContext};
use super::written::Written;
use crate::core::entity::Entity;
use crate::core::math::Angle;
use crate::core::persist::{Misfit, Persist, Reader, Writer};
use crate::core::pose::Pose;
use crate::scene::events::EventKind;
use crate::scene::level::LoadedPrefab;

macro_rules! columns {
    (@tag $name:ident) => { stringify!($name) };
    (@tag $name:ident $tag:literal) => { $tag };
    (@start $spawn:ident) => { FromSpawn::from_spawn($spawn) };
    (@start $spawn:ident, $start:expr) => { $start };
    // legion's tuples hold at most eight, hence the groups.
    ($prefab:ident, $spawn:ident; $([$($(#[$doc:meta])* $name:ident $(as $tag:literal)?: $ty:ty, if $present:expr $(, from $start:expr)?;)*])*) => {
        /// legion tells columns apart by type, so each has one of its own.
        #[allow(non_camel_case_types)]
        mod column {
            use super::*;
            $($(
                #[derive(Clone, Copy, Default, TransparentWrapper)]
                #[repr(transparent)]
                pub(crate) struct $name($ty);
            )*)*
        }

        pub(super) type AllColumns = ($(($(legion::TryWrite<column::$name>,)*),)*);
        pub(super) type Chunk<'w> = ($(($(Option<&'w mut [column::$name]>,)*),)*);

        /// One prefab's rows, borrowed for a frame. The first `len()` are alive. A column that the prefab
        /// does not need is empty.
        pub(crate) struct Table<'w> {
            pub prefab: &'w LoadedPrefab,
            pub liveness: &'w mut Liveness,
            pub written: &'w mut Written,
            $($($(#[$doc])* pub $name: &'w mut [$ty],)*)*
        }

        impl<'w> Table<'w> {
            pub(super) fn without_rows(prefab: &'w LoadedPrefab, liveness: &'w mut Liveness, written: &'w mut Written) -> Self {
                Self { prefab, liveness, written, $($($name: &mut [],)*)* }
            }

            /// Takes its own range from the front of an archetype's columns.
            pub(super) fn take_rows(&mut self, chunk: &mut Chunk<'w>) {
                let capacity = self.prefab.budget.capacity as usize;
                let ($(($($name,)*),)*) = chunk;
                $($(if let Some(rows) = $name.as_mut().and_then(|rest| rest.split_off_mut(..capacity)) {
                    self.$name = column::$name::peel_slice_mut(rows);
                })*)*
            }

            /// Writes every column of a new row.
            pub fn start(&mut self, row: usize, $spawn: &SpawnContext) {
                self.start_written(row);
                $($(if let Some(cell) = self.$name.get_mut(row) {
                    *cell = columns!(@start $spawn $(, $start)?);
                })*)*
            }

            /// The last live row takes its place.
            pub fn remove(&mut self, row: usize) {
                self.remove_written(row);
                self.liveness.slots.remove(row);
                let last = self.len();
                $($(if let Some(&moved) = self.$name.get(last) {
                    self.$name[row] = moved;
                })*)*
            }
        }

        impl Persist for Table<'_> {
            fn save(&self, out: &mut Writer) {
                self.liveness.save(&mut out.section("roster"));
                self.save_written(&mut out.section("written"));
                let $prefab = self.prefab;
                $($(if $present {
                    out.rows(columns!(@tag $name $($tag)?), &self.$name[..self.len()]);
                })*)*
            }

            fn load(&mut self, input: &mut Reader) -> Result<(), Misfit> {
                self.liveness.load(input)?;
                self.load_written(input)?;
                let ($prefab, len) = (self.prefab, self.len());
                $($(if $present {
                    input.fill(&mut self.$name[..len])?;
                })*)*
                Ok(())
            }
        }

        /// A world with one blank row of `prefab`.
        pub(super) fn template($prefab: &LoadedPrefab) -> legion::World {
            let mut world = legion::World::default();
            let entity = world.push(());
            let mut entry = world.entry(entity).expect("it was just made");
            $($(if $present {
                entry.add_component(column::$name::default());
            })*)*
            world
        }

        pub(super) fn copier() -> legion::world::Duplicate {
            let mut copier = legion::world::Duplicate::new();
            $($(copier.register_copy::<column::$name>();)*)*
            copier
        }

        pub(super) fn row_bytes($prefab: &LoadedPrefab) -> usize {
            $prefab.solver_bytes + Liveness::BYTES_EACH + Written::row_bytes($prefab) + $prefab.script_words * size_of::<tickloft_shared::bytecode::Word>() $($(+ if $present { size_of::<$ty>() } else { 0 })*)*
        }
    };
}

columns! {
    prefab, spawn;
    [
        /// In the world, also for a child.
        position: Vec2, if true, from spawn.pose.position;
        /// At the start of the step: for blending, and for sweeping colliders.
        previous: Vec2, if true, from spawn.pose.position;
        /// Changed only through `set_pose` and `turn`, which set `Liveness::turned`.
        rotation: Angle, if true, from spawn.pose.rotation;
        previous_rotation: Angle, if true, from spawn.pose.rotation;
        scale: Vec2, if true, from spawn.pose.scale;
        /// The world's time at its spawn.
        born: u32, if true, from spawn.time;
        /// Which of the prefab's sets of overrides it has.
        variant: u32, if prefab.variants > 1, from spawn.variant;
        link: Link, if prefab.attachable, from spawn.link;
    ]
    [
        velocity: Vec2, if prefab.has_velocity(), from start_velocity(spawn);
        grounding as "footing": Grounding, if prefab.has_footing(), from Default::default();
        platformer: PlatformerState, if prefab.platformer.exists(), from Default::default();
        projectile: ProjectileState, if prefab.projectile.exists();
        path: PathState, if prefab.path.exists(), from Default::default();
        /// The offset that `Sine` has added to its position so far.
        sine: Vec2, if prefab.sine.exists(), from Vec2::ZERO;
        orbit: OrbitState, if prefab.orbit.exists();
        patrol: PatrolState, if prefab.patrol.exists();
    ]
    [
        /// The entity that is attracting it.
        magnet: Entity, if prefab.magnet.exists(), from Entity::NONE;
        sprite: SpriteState, if prefab.sprite.exists();
        animator: AnimatorState, if prefab.animator.exists();
        health: HealthState, if prefab.health.exists();
        /// The damage stat of whatever spawned it.
        power: f64, if prefab.damage.exists(), from spawn.power;
        stats: StatBlock, if prefab.stats.exists();
        spawner: SpawnerState, if prefab.spawner.exists();
        inventory: InventoryState, if prefab.inventory.exists(), from Default::default();
    ]
    [
        /// What keeps the wave from jumping when `Sine` is disabled for a while, or its period changes.
        sine_shift: Angle, if prefab.sine.exists(), from Angle::ZERO;
        /// The steps for which its `Lifetime` has been disabled.
        lifetime_paused: u32, if prefab.lifetime.switches(), from 0;
        variables: InstanceValues, if prefab.variables.exists();
        cooldowns as "rests": RuleCooldowns, if prefab.has_rule_cooldowns(), from Default::default();
        /// The key of the name by which timelines find it, or 0.
        name: u32, if prefab.is_named, from spawn.name;
        rigid: BodyState, if prefab.has_body;
        joints: JointStates, if prefab.has_joints;
    ]
    [
        held: Held, if prefab.can_be_held_back(), from Default::default();
        /// The world's time when a solid last pinned it, or 0.
        crushed: u32, if prefab.subscriptions.includes(EventKind::Crushed), from 0;
        stand_in: StandIn, if prefab.has_stand_in, from Default::default();
        graph: GraphProgress, if prefab.animation_graph.exists(), from Default::default();
        skeleton: SkeletonState, if prefab.skeleton.exists();
        aims: Aims, if prefab.has_constraints, from Default::default();
        /// The bone that it sits on, within its parent.
        seat: Option<Pose>, if prefab.on_bone.exists(), from None;
    ]
}

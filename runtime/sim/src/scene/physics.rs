//! The solver's world as a part of the scene's state.

use glam::Vec2;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tickloft_physics::dynamics::{self, BodyId, BodyKind, JointDef, JointId, Pool, StateReader, StateWriter};
use tickloft_physics::{Aabb, Convex};
use tickloft_shared::bytecode::Word;
use tickloft_shared::game::EnginePool;
use tickloft_shared::replay::MAX_FINGERS;

use super::ImpactSource;
use super::entities::{JointState, Table};
use super::level::{Level, LoadedPrefab};
use crate::core::entity::{Entity, EntityRow};
use crate::core::persist::{Misfit, Persist, Reader, Writer};
use crate::core::pool::{Meter, PoolUse};

/// The mass of a square pixel of density 1.
pub(crate) const DENSITY: f32 = 1.0 / (32.0 * 32.0);

/// A layer, above a game's own, that every shape is on. So one that ignores all layers meets nothing.
pub(crate) const EVERY_BODY: u64 = 1 << 32;

/// Only a scene with a `RigidBody` has it. A body's or a joint's `user` is its entity.
pub(crate) struct Physics {
    pub world: dynamics::World,
    /// By finger: the joint by which it drags a body.
    pub grips: [JointId; MAX_FINGERS],
    /// The scene's latest serial when no joint was left waiting, or 0 if one has been enabled since.
    pub joined_up_to: u32,
    /// Where still `Solid` entities have come, gone or changed since their seams were last worked out.
    pub unmended: Option<Aabb>,
    /// The impact whose event is being delivered.
    pub handling: Option<ImpactSource>,
    /// Room for the pieces of any one collider.
    pub pieces: Vec<Convex>,
    terrain_fingerprint: u64,
}

impl Entity {
    pub(crate) fn to_user(self) -> u64 {
        self.to_word().0
    }

    pub(crate) fn from_user(user: u64) -> Self {
        Self::from_word(Word(user))
    }
}

impl Physics {
    pub fn new(level: &Level) -> Option<Box<Self>> {
        level.has_bodies.then(|| {
            let settings = level.solver_settings(level.settings().gravity);
            let most_pieces = level.prefabs.iter().map(LoadedPrefab::most_pieces).max();
            Box::new(Self {
                world: dynamics::World::new(level.solver_capacities(), settings),
                grips: Default::default(),
                joined_up_to: 0,
                unmended: None,
                handling: None,
                pieces: Vec::with_capacity(most_pieces.unwrap_or(0)),
                terrain_fingerprint: level.terrain_fingerprint(),
            })
        })
    }

    pub fn usage(physics: Option<&Self>, level: &Level) -> PoolUse<'static> {
        let pool = EnginePool::BodyContacts;
        let unused = Meter::new(level.scene.budget(pool)).engine_usage(pool, 0, 0);
        physics.map_or(unused, |Self { world, .. }| {
            let dynamics::Usage { used, peak, refused, bytes, .. } = world.usage(Pool::Contacts);
            let bytes = bytes + world.usage(Pool::Events).bytes;
            PoolUse { live: used, peak, overflows: refused, bytes, ..unused }
        })
    }

    /// Call it before and after a change to a body that may be a still wall.
    pub fn unmend(&mut self, id: BodyId) {
        let Some(body) = self.world.body(id).filter(|body| body.properties().kind == BodyKind::Static) else {
            return;
        };
        if let Some((_, shape)) = self.world.shapes_of(id).next().filter(|(_, shape)| shape.surface().wall) {
            let bounds = shape.geometry().bounds(body.transform());
            self.unmended = Some(self.unmended.map_or(bounds, |area| area.union(bounds)));
        }
    }

    /// Changes each joint that holds a body.
    pub fn change_joints(&mut self, body: BodyId, mut change: impl FnMut(&mut JointDef)) {
        for nth in 0.. {
            let Some((id, mut def)) = self.world.joints_of(body).nth(nth).map(|(id, own)| (id, *own.def()))
            else {
                break;
            };
            change(&mut def);
            self.world.set_joint(id, &def);
        }
    }
}

/// Marks the component that a joint belongs to as disabled, and gives its entity. A finger's joint has none.
pub(crate) fn forget_joint(tables: &mut [Table], joint: JointId, user: u64) -> Option<EntityRow> {
    let entity = Entity::from_user(user);
    let table = tables.get_mut(entity.pool())?;
    let row = table.liveness.slots.row(entity.key())?;
    *table.joints.get_mut(row)?.0.iter_mut().find(|own| own.id == joint)? = JointState::default();
    Some(EntityRow { pool: entity.pool(), row })
}

impl StateWriter for Writer<'_> {
    fn put<T: Serialize + ?Sized>(&mut self, tag: &str, value: &T) {
        Writer::put(self, tag, value);
    }
}

impl StateReader for Reader<'_> {
    fn take<T: DeserializeOwned>(&mut self) -> Option<T> {
        Reader::take(self).ok()
    }
}

impl Persist for Physics {
    fn save(&self, out: &mut Writer) {
        let Self { world, grips, joined_up_to, unmended, handling: _, pieces: _, terrain_fingerprint } = self;
        world.save(&mut out.section("world"));
        out.put("grips", grips);
        out.put("joined_up_to", joined_up_to);
        out.put("unmended", unmended);
        if let Writer::Snapshot(_) = out {
            out.put("terrain", terrain_fingerprint);
        }
    }

    fn load(&mut self, input: &mut Reader) -> Result<(), Misfit> {
        let Self { world, grips, joined_up_to, unmended, handling: _, pieces: _, terrain_fingerprint } = self;
        world.load(input).map_err(|_| Misfit)?;
        (*grips, *joined_up_to, *unmended) = input.take()?;
        // A game that is reloaded with repainted tiles goes on from a snapshot whose contacts are with the old ones.
        if input.take::<u64>()? != *terrain_fingerprint {
            world.terrain_changed(Aabb::around(Vec2::ZERO, Vec2::splat(1e12)));
        }
        Ok(())
    }
}

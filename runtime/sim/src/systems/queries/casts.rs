//! Finds the first thing that a ray or a sliding shape meets.

use glam::Vec2;
use tickloft_physics::Hit;
use tickloft_shared::ids::CollisionLayers;

use super::{each_upright, index_compounds, shape_of};
use crate::collision::{self, Compound};
use crate::core::entity::Entity;
use crate::core::math::Rect;
use crate::scene::{Area, World};
use crate::systems::walls;

/// Where a ray or a cast first met something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// `None` for a tile.
    pub entity: Option<Entity>,
    /// In the world, on the surface that was met.
    pub point: Vec2,
    /// Out of that surface. It is zero for a cast that starts inside.
    pub normal: Vec2,
    /// The share of its way that it had gone, from 0 to 1.
    pub fraction: f32,
}

/// What stops a ray or a cast.
#[derive(Clone, Copy)]
pub(crate) struct Targets {
    pub layers: CollisionLayers,
    /// Solid tiles and `Solid` entities, whatever their layers.
    pub walls: bool,
    /// Rigid bodies, whatever their layers, but for sensors and those that it starts in.
    pub bodies: bool,
    /// It passes through this one.
    pub but: Entity,
}

impl Targets {
    /// With `walls`, rigid bodies count too.
    pub fn new(layers: CollisionLayers, walls: bool) -> Self {
        Self { layers, walls, bodies: walls, but: Entity::NONE }
    }
}

/// The earliest of the hits that it is offered, and of those that tie the first.
#[derive(Default)]
struct FirstHit(Option<RayHit>);

impl FirstHit {
    fn offer(&mut self, Hit { fraction, point, normal }: Hit, entity: Entity) {
        if self.0.is_none_or(|best| fraction < best.fraction) {
            let entity = Some(entity).filter(|&entity| entity != Entity::NONE);
            self.0 = Some(RayHit { entity, point, normal, fraction });
        }
    }

    /// Offers the first of the colliders that are not upright, for something within `moving` that starts at `from`.
    fn offer_compounds(
        &mut self,
        world: &mut World,
        (from, moving, travel): (Vec2, Rect, Vec2),
        targets: Targets,
        hit_on: impl Fn(&Compound) -> Option<Hit>,
    ) {
        if world.spatial.compounds.capacity() == 0 || targets.layers.is_empty() && !targets.bodies {
            return;
        }
        index_compounds(world);
        let mut first: Option<(Hit, Entity)> = None;
        world.spatial.compounds.each_along(moving, travel, |proxy| {
            let compound = world.level.prefabs[proxy.entity.pool()].compound(proxy.handle);
            let is_target = proxy.layers.meets(targets.layers)
                || targets.bodies && proxy.role.body && !compound.contains(from);
            // They are met in no fixed order, so a tie goes to the oldest.
            if is_target
                && proxy.entity != targets.but
                && let Some(hit) = hit_on(&compound)
                && first.is_none_or(|(best, entity)| (hit.fraction, proxy.entity) < (best.fraction, entity))
            {
                first = Some((hit, proxy.entity));
            }
        });
        first.into_iter().for_each(|(hit, entity)| self.offer(hit, entity));
    }
}

pub(crate) fn raycast(world: &mut World, from: Vec2, to: Vec2, targets: Targets) -> Option<RayHit> {
    let (travel, area) = (to - from, Rect::point(from).union(Rect::point(to)));
    let hit = |fraction: f32, normal| Hit { fraction, point: from + travel * fraction, normal };
    let mut first = FirstHit::default();
    each_upright(world, area, targets.layers, |target| {
        if let Some(share) = target.outline.entry(from, travel).filter(|_| target.entity != targets.but) {
            let normal = if share > 0.0 { target.outline.normal(from + travel * share) } else { Vec2::ZERO };
            first.offer(hit(share, normal), target.entity);
        }
    });
    first.offer_compounds(world, (from, Rect::point(from), travel), targets, |it| it.entry(from, travel));
    if targets.walls
        && let Some((share, normal, entity)) = walls::raycast(world, from, travel, targets.but)
    {
        first.offer(hit(share, normal), entity);
    }
    first.0
}

/// Slides a shape without turning it. It passes along what it rests on, and away from it.
pub(crate) fn cast(world: &mut World, area: Area, travel: Vec2, mut targets: Targets) -> Option<RayHit> {
    let shape = shape_of(world, area)?;
    let (from, bounds) = (shape.at.position, shape.bounds());
    let mut graze = collision::skin(bounds);
    match area {
        Area::Point(_) | Area::Circle { radius: 0.0, .. } => {
            return raycast(world, from, from + travel, targets);
        }
        Area::Collider(entity) => {
            targets.but = entity;
            // The solver lets a rigid body sink a little into what carries it.
            if world.level.prefabs[entity.pool()].rigid_body.exists() {
                graze += world.level.tolerance.speculative;
            }
        }
        Area::Circle { .. } | Area::Box { .. } => {}
    }
    let mut first = FirstHit::default();
    each_upright(world, bounds.swept(travel), targets.layers, |target| {
        if target.entity != targets.but
            && let Some(hit) = Compound::of(target.outline).stops(&shape, travel, graze)
        {
            first.offer(hit, target.entity);
        }
    });
    first.offer_compounds(world, (from, bounds, travel), targets, |it| it.stops(&shape, travel, graze));
    shape.search(
        |_| targets.walls,
        |piece, at| {
            if let Some((hit, entity)) = walls::shape_cast(world, piece, at, travel, graze, targets.but) {
                first.offer(hit, entity);
            }
        },
    );
    first.0
}

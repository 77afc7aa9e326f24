//! The functions that cast rays and shapes, and look for colliders in an area.

use glam::Vec2;
use tickloft_shared::bytecode::{Native, Type, Word};
use tickloft_shared::ids::{CollisionLayers, RefKind};

use super::Arguments;
use crate::core::entity::Entity;
use crate::scene::{Area, LastCast, OverlapQuery, World};
use crate::script::fault::Fault;
use crate::script::instance::ScriptInstance;
use crate::systems::queries::{self, Targets};

/// `None` for a function that is not one of these.
pub(super) fn call(
    world: &mut World,
    instance: ScriptInstance,
    native: Native,
    a: &mut Arguments,
) -> Option<Result<Option<Word>, Fault>> {
    use Native::*;
    let me = |world: &World| instance.me.map_or(Entity::NONE, |at| world.entity(at));
    let result = match native {
        Ray | RayEntity | RayNormal => Ok(ray(world, native, a)),
        CastRay | CastCircle | CastBox | CastCollider => cast(world, me(world), native, a),
        HitPoint | HitNormal | HitEntity | HitFraction => last_hit(world, me(world), native),
        OverlapPoint | OverlapCircle | OverlapBox | OverlapCollider => overlap_query(world, native, a)
            .map(|query| Word::number(queries::count_overlaps(world, query) as f64)),
        NextAtPoint | NextAtCircle | NextAtBox | NextAtCollider => {
            overlap_query(world, native, a).map(|query| {
                queries::next_overlap(world, query, Entity::from_word(a.word(Type::Entity))).to_word()
            })
        }
        _ => return None,
    };
    Some(result.map(Some))
}

impl Arguments<'_> {
    fn layers(&mut self) -> CollisionLayers {
        CollisionLayers(self.set(RefKind::CollisionLayer))
    }

    /// The entity that a query passes over. It is none in a scene's script.
    fn passed_over(&mut self, world: &World) -> Result<Entity, Fault> {
        Ok(self.place(world)?.map_or(Entity::NONE, |at| world.entity(at)))
    }

    /// A size and an angle.
    fn turned_box(&mut self, center: Vec2) -> Area {
        Area::Box { center, size: self.vector(), angle: self.angle().to_degrees() }
    }
}

/// An entity's collider, and where the entity is.
fn collider_of(world: &World, entity: Entity) -> Result<(Area, Vec2), Fault> {
    let at = world.find(entity).ok_or(Fault::NoEntity)?;
    let has_one = world.level.prefabs[at.pool].collider.exists();
    has_one.then(|| (Area::Collider(entity), world.place(at))).ok_or(Fault::Lacks("Collider"))
}

fn ray(world: &mut World, native: Native, a: &mut Arguments) -> Word {
    let (from, to) = (a.vector(), a.vector());
    let hit = queries::raycast(world, from, to, Targets::new(a.layers(), true));
    match native {
        Native::Ray => Word::vector(hit.map_or(to, |hit| hit.point)),
        Native::RayNormal => Word::vector(hit.map_or(Vec2::ZERO, |hit| hit.normal)),
        _ => hit.and_then(|hit| hit.entity).unwrap_or(Entity::NONE).to_word(),
    }
}

fn cast(world: &mut World, me: Entity, native: Native, a: &mut Arguments) -> Result<Word, Fault> {
    let targets = |world: &World, a: &mut Arguments| {
        Ok(Targets { layers: a.layers(), walls: a.flag(), bodies: a.flag(), but: a.passed_over(world)? })
    };
    let (area, travel, end, targets) = if native == Native::CastCollider {
        let (by, targets): (_, Targets) = (a.vector(), targets(world, a)?);
        let (area, from) = collider_of(world, targets.but)?;
        (area, by, from + by, targets)
    } else {
        let (from, to) = (a.vector(), a.vector());
        let area = match native {
            Native::CastCircle => Area::Circle { center: from, radius: a.single() },
            Native::CastBox => a.turned_box(from),
            _ => Area::Point(from),
        };
        (area, to - from, to, targets(world, a)?)
    };
    let hit = queries::cast(world, area, travel, targets);
    world.spatial.results.last_cast = Some(LastCast {
        by: me,
        fraction: hit.map_or(1.0, |hit| hit.fraction),
        point: hit.map_or(end, |hit| hit.point),
        normal: hit.map_or(Vec2::ZERO, |hit| hit.normal),
        entity: hit.and_then(|hit| hit.entity).unwrap_or(Entity::NONE),
    });
    Ok(Word::flag(hit.is_some()))
}

fn last_hit(world: &World, me: Entity, native: Native) -> Result<Word, Fault> {
    let cast = world.spatial.results.last_cast.filter(|cast| cast.by == me).ok_or(Fault::NoCast)?;
    Ok(match native {
        Native::HitPoint => Word::vector(cast.point),
        Native::HitNormal => Word::vector(cast.normal),
        Native::HitEntity => cast.entity.to_word(),
        _ => Word::number(cast.fraction.into()),
    })
}

fn overlap_query(world: &World, native: Native, a: &mut Arguments) -> Result<OverlapQuery, Fault> {
    let area = match native {
        Native::OverlapPoint | Native::NextAtPoint => Some(Area::Point(a.vector())),
        Native::OverlapCircle | Native::NextAtCircle => {
            Some(Area::Circle { center: a.vector(), radius: a.single() })
        }
        Native::OverlapBox | Native::NextAtBox => {
            let center = a.vector();
            Some(a.turned_box(center))
        }
        _ => None,
    };
    let (layers, but) = (a.layers(), a.passed_over(world)?);
    let area = area.map_or_else(|| collider_of(world, but).map(|(area, _)| area), Ok)?;
    Ok(OverlapQuery { area, layers, but })
}

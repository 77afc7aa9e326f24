//! Reads and sets an entity's properties for a script.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::bytecode::{Property, Word};
use tickloft_shared::ids::{FrameId, RefKind};
use tickloft_shared::schema::units::{POINTS, POSITION, SCALE, SPEED, VELOCITY};

use super::fault::Fault;
use super::registers::locate;
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{Angle, MinMax};
use crate::scene::World;
use crate::scene::entities::Table;
use crate::script::natives::{angle, number_within, reference, vector_within};
use crate::systems::combat::health;
use crate::systems::motion::{attach, orbit, path, projectile};
use crate::systems::physics::results;

const MOVER: Fault = Fault::Lacks("component that moves it, such as Body");
const SPRITE: Fault = Fault::Lacks("Sprite");
const HEALTH: Fault = Fault::Lacks("Health");
const DAMAGE: Fault = Fault::Lacks("Damage");

pub(super) fn get_of(world: &World, handle: Word, property: Property) -> Result<Word, Fault> {
    match locate(world, handle) {
        Err(_) if property == Property::Alive => Ok(Word::flag(false)),
        found => get(world, found?, property),
    }
}

#[inline]
pub(super) fn get(world: &World, at: EntityRow, property: Property) -> Result<Word, Fault> {
    let (table, row) = (&world.tables[at.pool], at.row);
    let number = |number: f32| Word::number(number.into());
    let on_rails = || {
        let on_path = path::heading_and_speed(table, row);
        on_path.or_else(|| orbit::velocity(table, row).map(Vec2::normalize_and_length))
    };
    let sprite = || table.sprite.get(row).ok_or(SPRITE);
    Ok(match property {
        Property::Alive => Word::flag(!world.is_despawning(at)),
        Property::Position => Word::vector(table.position[row]),
        Property::Offset => Word::vector(table.local_pose(row).position),
        Property::Velocity => Word::vector(match own_velocity(table, row) {
            Some(velocity) => velocity,
            None => on_rails().map(|(heading, speed)| heading * speed).ok_or(MOVER)?,
        }),
        Property::Speed => number(match own_velocity(table, row) {
            Some(velocity) => velocity.length(),
            None => on_rails().ok_or(MOVER)?.1,
        }),
        Property::Rotation => number(table.local_pose(row).rotation.to_degrees()),
        Property::Scale => Word::vector(table.local_pose(row).scale),
        Property::Health => Word::number(table.health.get(row).ok_or(HEALTH)?.points),
        Property::MaxHealth => {
            Word::number(world.stored_fields(at, |prefab| &prefab.health).ok_or(HEALTH)?.max)
        }
        Property::Power => Word::number(*table.power.get(row).ok_or(DAMAGE)?),
        Property::Frame => Word::reference(sprite()?.frame().0),
        Property::Clip => Word::reference(table.animator.get(row).ok_or(Fault::Lacks("Animator"))?.clip.0),
        Property::Tint => Word::color(sprite()?.tint.0),
        Property::Alpha => Word::number(f64::from(sprite()?.tint.alpha()) / 255.0),
        Property::Order => number(sprite()?.order.into()),
        Property::FlipX => Word::flag(sprite()?.flips & 1 != 0),
        Property::FlipY => Word::flag(sprite()?.flips & 2 != 0),
        Property::OnFloor if table.is_simulated(row) => Word::flag(results::floor(world, at).is_some()),
        Property::OnFloor => Word::flag(table.grounding.get(row).is_some_and(|grounding| grounding.on_floor)),
        Property::InView => Word::flag(world.view().contains(table.position[row])),
        Property::Age => Word::number(f64::from(world.age(at)) / f64::from(world.level.rate)),
        Property::Parent => table.parent(row).unwrap_or(Entity::NONE).to_word(),
    })
}

/// `None` for an entity that has none, and for a kinematic body that a `Path` or an `Orbit` moves.
#[inline]
fn own_velocity(table: &Table, row: usize) -> Option<Vec2> {
    let prefab = table.prefab;
    let is_on_rails = || {
        (table.is_enabled(&prefab.path, row) || table.is_enabled(&prefab.orbit, row))
            && !prefab.has_mover()
            && table.fields(&prefab.rigid_body, row).is_none_or(|body| body.kinematic)
    };
    table.velocity.get(row).copied().filter(|_| table.rigid.is_empty() || !is_on_rails())
}

#[inline]
pub(super) fn set(world: &mut World, at: EntityRow, property: Property, word: Word) -> Result<(), Fault> {
    use Property::{Offset, Position, Rotation, Scale};
    if world.level.has_child_bodies && matches!(property, Position | Offset | Rotation | Scale) {
        return attach::with_child_bodies(world, at, |world| set_own(world, at, property, word));
    }
    set_own(world, at, property, word)
}

#[inline(always)]
fn set_own(world: &mut World, at: EntityRow, property: Property, word: Word) -> Result<(), Fault> {
    let (level, table, row) = (world.level, &mut world.tables[at.pool], at.row);
    match property {
        Property::Position => attach::glide(world, at, vector_within(word, &POSITION)),
        Property::Offset => match table.carrier(row) {
            Some(_) => table.link[row].local.position = vector_within(word, &POSITION),
            None => table.position[row] = vector_within(word, &POSITION),
        },
        Property::Velocity | Property::Speed => {
            let lacks = if table.path.is_empty() && table.orbit.is_empty() { MOVER } else { Fault::OnRails };
            let before = own_velocity(table, row).ok_or(lacks)?;
            let velocity = match property {
                Property::Velocity => vector_within(word, &VELOCITY),
                _ => {
                    let ahead = before.try_normalize().unwrap_or_else(|| table.rotation[row].direction());
                    ahead * number_within(word, &SPEED) as f32
                }
            };
            if table.projectile.is_empty() {
                table.set_velocity(row, velocity);
            } else {
                let facing = table.local_pose(row).rotation;
                let keeps = velocity == Vec2::ZERO || property == Property::Speed;
                projectile::aim(
                    table,
                    row,
                    if keeps { facing } else { Angle::of(velocity) },
                    Some(velocity.length()),
                );
            }
        }
        Property::Rotation if table.projectile.is_empty() => {
            table.turn(row, angle(word.as_number()) - table.local_pose(row).rotation);
        }
        Property::Rotation => projectile::aim(table, row, angle(word.as_number()), None),
        Property::Scale => table.set_local_scale(row, vector_within(word, &SCALE)),
        Property::Health => {
            let most = table.stored_fields(&table.prefab.health, row).ok_or(HEALTH)?.max;
            table.health[row].points = number_within(word, &POINTS).at_most(most);
            health::publish(world, at);
        }
        Property::Power => *table.power.get_mut(row).ok_or(DAMAGE)? = number_within(word, &POINTS),
        Property::Frame
        | Property::Tint
        | Property::Alpha
        | Property::Order
        | Property::FlipX
        | Property::FlipY => {
            let sprite = table.sprite.get_mut(row).ok_or(SPRITE)?;
            let flip = |flips: u8, bit: u8| if word.as_flag() { flips | bit } else { flips & !bit };
            match property {
                Property::Frame => {
                    sprite.show(FrameId(
                        reference(level, word, RefKind::Frame).ok_or(Fault::Nothing("frame"))?,
                    ));
                }
                Property::Tint => sprite.tint = Color(word.as_color()),
                Property::Alpha => {
                    sprite.tint = sprite.tint.with_alpha((word.as_number() * 255.0 + 0.5) as u8)
                }
                Property::Order => sprite.order = word.as_number() as i16,
                Property::FlipX => sprite.flips = flip(sprite.flips, 1),
                _ => sprite.flips = flip(sprite.flips, 2),
            }
        }
        Property::Alive
        | Property::MaxHealth
        | Property::Clip
        | Property::OnFloor
        | Property::InView
        | Property::Age
        | Property::Parent => unreachable!("the verifier refuses it"),
    }
    Ok(())
}

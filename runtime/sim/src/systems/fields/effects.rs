//! The built-in fields that an entity's state was made from. Systems read every other field afresh in each step, so
//! writing it is enough. These must reach that state too. A test walks every field, and finds one that is missing here.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::bytecode::Word;
use tickloft_shared::game::{MATERIAL_FIELD, Stat};
use tickloft_shared::ids::FrameId;
use tickloft_shared::pack::{FieldSpec, builtin};

use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{Angle, MinMax};
use crate::scene::World;
use crate::scene::entities::{SpriteState, Table};
use crate::systems::combat::health;
use crate::systems::motion::{path, projectile, sine};
use crate::systems::{physics, skeletons, stats};

fn stat_named(name: &str) -> Option<Stat> {
    Some(match name {
        "Stats.speed" => Stat::Speed,
        "Stats.damage" => Stat::Damage,
        "Stats.fire_rate" => Stat::FireRate,
        "Stats.armor" => Stat::Armor,
        "Stats.reach" => Stat::Reach,
        _ => return None,
    })
}

/// A field that more than writes can change, from the state that holds it. The entity has the field's component.
pub(super) fn current(table: &Table, row: usize, field: &FieldSpec) -> Option<Word> {
    field.built_in?;
    Some(match field.name.as_str() {
        "Sprite.frame" => match table.sprite[row].frame() {
            builtin::PIXEL => Word::default(),
            frame => Word::reference(frame.0),
        },
        "Sprite.tint" => Word::color(table.sprite[row].tint.0),
        "Sprite.order" => Word::number(table.sprite[row].order.into()),
        "Sprite.flip_x" => Word::flag(table.sprite[row].flips & 1 != 0),
        "Sprite.flip_y" => Word::flag(table.sprite[row].flips & 2 != 0),
        "Body.velocity" if table.is_enabled(&table.prefab.body, row) => Word::vector(table.velocity[row]),
        "Projectile.speed" => Word::decimal(table.projectile[row].speed),
        name if table.prefab.has_body | table.prefab.has_joints && stat_named(name).is_none() => {
            physics::fields::current(table, row, name)?
        }
        name => Word::number(stat_named(name).map(|stat| table.stats[row].base[stat as usize])?),
    })
}

/// Call it when a field has been written and has changed.
pub(super) fn apply(world: &mut World, at: EntityRow, name: &str, before: Word, after: Word) {
    physics::fields::apply(world, at, name, before, after);
    let (level, now, age, row) = (world.level, world.state.now.time, world.age(at), at.row);
    let (table, prefab) = (&mut world.tables[at.pool], &level.prefabs[at.pool]);
    let (was, number, on) = (before.as_number(), after.as_number(), after.as_flag());
    let index = after.as_reference().map(|index| index as u16);
    match name {
        "Sprite.frame" => table.sprite[row].show(index.map_or(builtin::PIXEL, FrameId)),
        "Sprite.layer" => table.sprite[row].layer = index.unwrap_or(level.default_layer.0) as u8,
        "Sprite.order" => table.sprite[row].order = number as i16,
        "Sprite.tint" => table.sprite[row].tint = Color(after.as_color()),
        "Sprite.angle" => table.sprite[row].angle = Angle::degrees(number as f32).short(),
        "Sprite.flip_x" => table.sprite[row].flips ^= 1,
        "Sprite.flip_y" => table.sprite[row].flips ^= 2,
        "Sprite.sort_by_feet" => table.sprite[row].flips ^= SpriteState::SORTS_BY_FEET,
        "Sprite.additive" => table.sprite[row].flips ^= SpriteState::ADDITIVE,
        "Skeleton.rig" => skeletons::start_again(world, at),
        "OnBone.bone" | "OnBone.enabled" => world.spatial.bones.outdate(),
        MATERIAL_FIELD => super::material::forget_parameters(world, at),

        // Nothing else would ever take away the speed that it had.
        "TopDown.enabled" | "Platformer.enabled" | "Patrol.enabled" | "Chase.enabled"
        | "Projectile.enabled" | "Body.enabled"
            if !on =>
        {
            table.velocity[row] = Vec2::ZERO;
        }
        "Body.enabled" | "Body.velocity" => {
            if let Some(body) = table.fields(&prefab.body, row) {
                table.set_velocity(row, body.velocity);
            }
        }
        "Projectile.enabled" => projectile::aim(table, row, table.local_pose(row).rotation, None),
        "Projectile.speed" => {
            projectile::aim(table, row, table.local_pose(row).rotation, Some(number as f32))
        }
        "Projectile.homing" => table.projectile[row].target = Entity::NONE,
        // The hits that it has made still count, and it always has a last one.
        "Projectile.pierce" if table.projectile[row].hits_left > 0 => {
            let left = &mut table.projectile[row].hits_left;
            *left = (f64::from(*left) + number - was).at_least(1.0) as u32;
        }
        "Platformer.air_jumps" => {
            let left = &mut table.platformer[row].air_jumps;
            *left = (f64::from(*left) + number - was).at_most(number) as u32;
        }
        "Patrol.speed" => table.patrol[row].heading *= (was.signum() * number.signum()) as f32,
        "Magnet.target" | "Magnet.enabled" if table.magnet[row] != Entity::NONE => {
            (table.magnet[row], table.velocity[row]) = (Entity::NONE, Vec2::ZERO);
        }
        "AnimationGraph.graph" | "AnimationGraph.enabled" => table.graph[row] = Default::default(),
        "Path.repeat" => path::leave_way_back(table, row),
        "Sine.period" => {
            let [old, new] = [was, number].map(|period| sine::turn_in_a_step(period as f32, level.dt));
            table.sine_shift[row] += Angle((old - new).0.wrapping_mul(age));
        }

        "Health.max" => {
            table.health[row].points = table.health[row].points.at_most(number);
            health::publish(world, at);
        }
        "Health.value" => health::publish(world, at),
        "Damage.cooldown" if number > 0.0 => {
            let (entity, due) = (table.entity(row), level.due_after(number, 0.0, now));
            let own = world.state.contacts.iter_mut().filter(|contact| contact.seeker == entity);
            own.for_each(|contact| contact.next_hit = contact.next_hit.at_most(due));
        }
        "Spawner.delay" | "Spawner.every"
            if (table.spawner[row].volleys == 0) == (name == "Spawner.delay") =>
        {
            let wait = &mut table.spawner[row].wait;
            *wait = (*wait + level.steps(number - was)).at_least(0.0);
        }
        "RigidBody.sensor" | "RigidBody.enabled" => world.spatial.invalidate(),
        _ if ["Collider.", "Solid.", "RigidBody."].iter().any(|it| name.starts_with(it)) => {
            world.spatial.invalidate()
        }
        _ => stat_named(name).into_iter().for_each(|stat| stats::set_base(world, at, stat, number)),
    }
}

//! Turns `Light` components into the lights of one frame: posed, flickering, and switched by the hour.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use tickloft_shared::draw::{DrawnLight, Sunlight};
use tickloft_shared::game::{Light, LightKind};
use tickloft_shared::pack::MAX_DEPTH;

use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{Angle, MinMax, Rect, Rng};
use crate::core::pose::Pose;
use crate::present::camera::DrawnCamera;
use crate::present::sprite_effects;
use crate::scene::World;
use crate::scene::level::Level;
use crate::scene::state::light_of;

/// A light takes this many hours to come on, and to go out.
const TWILIGHT: f32 = 1.0;
/// A sun's `softness` is how wide its shadows' sides are blurred at this distance.
const SUN_DISTANCE: f32 = 100.0;

/// A point or a cone that reaches the view.
pub(super) struct Source {
    pub light: DrawnLight,
    pub entity: Entity,
    /// The entities above it, which do not block it either.
    pub parents: [Entity; MAX_DEPTH],
    pub depth: f32,
    /// It changes smoothly as the light or the view moves, and is 0 as the light leaves the view.
    pub importance: f32,
}

impl Source {
    pub fn dim(&mut self, share: f32) {
        self.light.color = self.light.color.map(|channel| channel * share);
    }
}

pub(super) struct Sources {
    pub found: Vec<Source>,
    pub may_have_sun: bool,
    /// The entities that an editor has hidden.
    pub hidden: Vec<EntityRow>,
}

impl Sources {
    pub fn new(level: &Level) -> Self {
        let prefabs = || level.prefabs.iter().filter(|prefab| prefab.light.exists());
        let is_sun = |light: &Light| matches!(light.kind, LightKind::Sun { .. });
        Self {
            found: Vec::with_capacity(prefabs().map(|prefab| prefab.budget.capacity as usize).sum()),
            hidden: Vec::new(),
            may_have_sun: prefabs()
                .any(|it| it.writes("Light.kind") || it.light.versions().iter().any(is_sun)),
        }
    }

    /// Finds the points and cones, and gives the sum of the suns.
    pub fn find(&mut self, world: &World, camera: &DrawnCamera, blend: f32, has_parallax: bool) -> Sunlight {
        self.found.clear();
        let (level, now) = (world.level, &world.state.now);
        let behind = if world.state.stopped() { 0.0 } else { 1.0 - blend };
        let seconds = (f64::from(now.time) - f64::from(behind)) * f64::from(level.dt);
        let hour = level.settings().day.is_some().then_some(now.clocks.hour as f32);
        let mut suns = Sunlight::default();
        for table in world.tables.iter().filter(|table| table.prefab.light.exists()) {
            for row in 0..table.len() {
                let Some(light) = table.fields(&table.prefab.light, row) else { continue };
                let (at, pose) = (EntityRow { pool: table.prefab.pool, row }, table.blended_pose(row, blend));
                let mut position = pose.point(light.offset);
                if camera.carries() {
                    position += camera.carry(world, at);
                }
                if let Some(sprite) = table.sprite.get(row).filter(|_| has_parallax) {
                    position +=
                        camera.parallax_offset(level.project().layers[usize::from(sprite.layer)].parallax);
                }
                let seen = prominence(position, light.radius, camera.view);
                let is_sun = matches!(light.kind, LightKind::Sun { .. });
                let (switched_on, progress) = hour.map_or((1.0, 0.5), |hour| shift_at(&light, hour));
                let opacity = sprite_effects::fade(world, table, row, blend).unwrap_or(1.0);
                let steady = light_of(light.color) * (light.intensity * switched_on * opacity);
                if steady == Vec3::ZERO || !is_sun && seen <= 0.0 || self.hidden.contains(&at) {
                    continue;
                }
                let entity = table.entity(row);
                let dip = match light.flicker {
                    0.0 => 0.0,
                    most => most * flicker(entity.key().serial, seconds * f64::from(light.flicker_rate)),
                };
                if is_sun {
                    add_sun(&mut suns, &light, pose, steady * (1.0 - dip), progress);
                    continue;
                }
                let mut parents = [Entity::NONE; MAX_DEPTH];
                if light.shadows {
                    let above = std::iter::successors(world.parent(at), |&at| world.parent(at));
                    parents.iter_mut().zip(above).for_each(|(parent, at)| *parent = world.entity(at));
                }
                self.found.push(Source {
                    light: drawn(&light, Pose { position, ..pose }, steady, dip),
                    entity,
                    parents,
                    depth: light.depth,
                    importance: steady.max_element() * seen,
                });
            }
        }
        suns
    }
}

/// `dip` is the share of its strength that flicker has taken.
fn drawn(light: &Light, pose: Pose, color: Vec3, dip: f32) -> DrawnLight {
    let (angle, outer, edge) = match light.kind {
        LightKind::Cone { angle, arc, edge } if arc < 360.0 => (angle, 0.5 * arc.to_radians(), edge),
        _ => (0.0, PI, 0.0),
    };
    DrawnLight {
        position: pose.position,
        color: (color * (1.0 - dip)).into(),
        // A flame that dims also shrinks a little.
        radius: light.radius * (1.0 - 0.2 * dip),
        heading: pose.heading(Angle::degrees(angle)).to_radians(),
        outer,
        inner: outer * (1.0 - edge),
        falloff: light.falloff,
        height: light.height,
        shadow: f32::from(light.shadows),
        // A shadow with no blur at all would move in steps of one ray.
        softness: light.softness.at_least(1.0),
        ..DrawnLight::default()
    }
}

/// Greater for a light that reaches further into the view, and nearer to its middle. Not above 0 for one that misses it.
fn prominence(position: Vec2, radius: f32, view: Rect) -> f32 {
    let off_center = position.distance(view.center()) / view.size().min_element().at_least(1.0);
    (radius - position.distance(view.clamp(position))) / (1.0 + 2.0 * off_center)
}

/// How far a light is on at an hour, and how far it is through its hours, both from 0 to 1.
fn shift_at(light: &Light, hour: f32) -> (f32, f32) {
    let length = (light.to_hour - light.from_hour).rem_euclid(24.0);
    if length == 0.0 {
        return (1.0, 0.5);
    }
    let passed = (hour - light.from_hour).rem_euclid(24.0);
    let share = passed.at_most(length - passed) / TWILIGHT.at_most(0.5 * length);
    (share.clamp(0.0, 1.0), passed / length)
}

/// Smooth noise from 0 to 1, which depends only on the entity and the time.
fn flicker(serial: u32, time: f64) -> f32 {
    let octave = |time: f64, stream: u64| {
        let time = time + 1000.0 * f64::from(Rng::seeded(serial.into(), stream).unit());
        let [from, to] = [0, 1].map(|next| Rng::seeded(time as u64 + next, stream).unit());
        let share = time.fract() as f32;
        from + (to - from) * share * share * (3.0 - 2.0 * share)
    };
    0.7 * octave(time, 0) + 0.3 * octave(2.3 * time, 1)
}

/// Only the brightest of the suns with shadows keeps them.
fn add_sun(sum: &mut Sunlight, light: &Light, pose: Pose, color: Vec3, progress: f32) {
    let LightKind::Sun { heading, length, sweep } = light.kind else { return };
    let way = pose.heading(Angle::degrees(heading + sweep * (progress - 0.5))).direction();
    // It stands where something of its `height` would throw a shadow of its `length`.
    let toward = -way * (length / Vec2::new(length, light.height).length());
    sum.color += color;
    sum.toward += (toward - sum.toward) * (color.element_sum() / sum.color.element_sum().at_least(1e-6));
    if light.shadows && color.element_sum() > sum.blocked.element_sum() {
        (sum.blocked, sum.shadow, sum.spread) = (color, way * length, light.softness / SUN_DISTANCE);
    }
}

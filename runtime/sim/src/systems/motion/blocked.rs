//! Moves the entities that walls stop, and notes what they stand on and run into.

use std::cell::Cell;

use glam::Vec2;
use tickloft_shared::game::{Body, Shape, Walls as AtWalls};
use tickloft_shared::ids::CollisionLayers;

use super::{body, edges, projectile};
use crate::collision::{Gait, MoverShape, Ride, Slide, SlideResult, Walls};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{Angle, Rect};
use crate::scene::entities::{Grounding, Table};
use crate::scene::level::LoadedPrefab;
use crate::scene::{EventKind, World};
use crate::systems::walls;

/// A rigid body is a wall to a character that makes less than this share of its move, for this many steps. The solver
/// takes a step or two to set a body moving.
const STALLED: f32 = 0.02;
const STALLED_STEPS: u8 = 4;

/// An entity as it meets walls.
pub(crate) struct Mover<'w> {
    pub entity: Entity,
    /// The box that holds it.
    pub body: Rect,
    pub shape: Option<MoverShape<'w>>,
    pub gait: Gait,
    pub is_projectile: bool,
    is_circle: bool,
    tests: Cell<u32>,
    /// The layers of a character, which rigid bodies stop too.
    pub character: Option<CollisionLayers>,
}

fn gait(table: &Table, row: usize) -> Gait {
    let prefab = table.prefab;
    if let Some(platformer) = table.fields(&prefab.platformer, row) {
        return Gait::Walk { max_slope: platformer.max_slope };
    }
    let is_from_above =
        [&*prefab.top_down, &*prefab.chase, &*prefab.drag_move].iter().any(|own| table.is_enabled(own, row));
    match table.fields(&prefab.body, row) {
        Some(body) if body.gravity.y > body.gravity.x.abs() => Gait::Walk { max_slope: body.max_slope },
        _ if is_from_above => Gait::Glide,
        None if prefab.patrol.exists() && prefab.rigid_body.exists() => {
            Gait::Walk { max_slope: Body::default().max_slope }
        }
        _ => Gait::Drift,
    }
}

impl<'w> Mover<'w> {
    /// `None` for an entity that passes through walls, or that the solver moves.
    #[inline]
    pub fn of(table: &Table<'w>, row: usize) -> Option<Self> {
        if table.is_simulated(row) { None } else { Self::of_any(table, row) }
    }

    /// The same, whoever moves it.
    #[inline]
    pub fn of_any(table: &Table<'w>, row: usize) -> Option<Self> {
        let prefab = table.prefab;
        let collider = table.fields(&prefab.collider, row).filter(|collider| collider.blocked)?;
        let at_walls = table.fields(&prefab.projectile, row).map(|projectile| projectile.walls);
        if at_walls == Some(AtWalls::Ignore) || table.carrier(row).is_some() {
            return None;
        }
        let shape = (!table.is_upright(&collider, row)).then(|| {
            let compound = table.compound(&collider, row);
            MoverShape { compound, bounds: compound.bounds() }
        });
        Some(Self {
            entity: table.entity(row),
            body: shape.as_ref().map_or_else(|| table.outline(&collider, row).bounds(), |shape| shape.bounds),
            shape,
            gait: if at_walls.is_some() { Gait::Drift } else { gait(table, row) },
            tests: Cell::new(0),
            is_projectile: at_walls.is_some(),
            is_circle: matches!(collider.shape, Shape::Circle { .. }),
            character: (prefab.is_steered() && at_walls.is_none()).then_some(collider.layers),
        })
    }

    /// Walls must have been indexed for movers.
    #[inline]
    pub fn slide<'a>(&'a self, world: &'a World) -> Slide<'a> {
        let walls = Walls { bodies: world.spatial.bodies.as_ref().zip(self.character), ..walls::of(world) };
        Slide {
            shape: self.shape.as_ref(),
            stop_on_hit: self.is_projectile,
            round: self.is_projectile && self.is_circle,
            ..Slide::new(walls, self.entity, self.gait, &self.tests)
        }
    }

    /// What moving solids do to it from `body`, with `limits` as further walls.
    pub fn ride(&self, world: &World, at: EntityRow, body: Rect, limits: Option<Rect>) -> Ride {
        let grounding = world.tables[at.pool].grounding.get(at.row).copied().unwrap_or_default();
        Slide { dropping: grounding.dropping, ..self.slide(world) }.ride(body, grounding.ground, limits)
    }
}

/// Moves an entity now, stopped by walls if it is one that they stop.
pub(crate) fn nudge(world: &mut World, at: EntityRow, mut by: Vec2) {
    if let Some(mover) = Mover::of_any(&world.tables[at.pool], at.row) {
        walls::index_for_movers(world);
        by = Slide { stop_on_hit: false, ..mover.slide(world) }.run_before_ride(mover.body, by);
    }
    world.tables[at.pool].shift(at.row, by);
}

/// Moves an entity by its velocity, if it has one, and with the solids that carry or push it.
pub(super) fn advance(world: &mut World, at: EntityRow, bounds: Rect) {
    let table = &world.tables[at.pool];
    if table.is_simulated(at.row) {
        return;
    }
    let has_mover = table.prefab.has_mover();
    let by = if has_mover { table.velocity[at.row] * world.level.dt } else { Vec2::ZERO };
    let Some(mover) = Mover::of(table, at.row).filter(|mover| !mover.slide(world).walls.is_empty()) else {
        let table = &mut world.tables[at.pool];
        // It, or the only solid, has stopped colliding while it stood.
        let switches = |prefab: &LoadedPrefab| prefab.collider.varies() || prefab.solid.varies();
        if let Some(grounding) = table.grounding.get_mut(at.row)
            && (grounding.on_floor || grounding.wall != 0)
            && world.level.prefabs.iter().any(switches)
        {
            *grounding = Grounding { stagger: grounding.stagger, ..Grounding::default() };
        }
        return table.shift(at.row, by);
    };
    if mover.is_projectile {
        return projectile::fly(world, at, &mover, by);
    }

    let (before, body) = (table.grounding.get(at.row).copied().unwrap_or_default(), mover.body);
    let slide = Slide { dropping: before.dropping, ..mover.slide(world) };
    let Ride { moved: mut carried, lifted_by, .. } =
        match world.spatial.solids_move || slide.walls.has_shapes() {
            true => slide.ride(body, before.ground, edges::limits(table, at.row, bounds)),
            false => Ride::default(),
        };
    if !has_mover {
        world.tables[at.pool].position[at.row] += carried;
        return;
    }
    let standing = before.on_floor || world.age(at) == 1;
    let (freed, turned) = (
        slide.escape(body.moved(carried), standing),
        table.rotation[at.row] - table.previous_rotation[at.row],
    );
    // It has no room to turn, as a long car has none across a narrow lane.
    if freed.is_none() && mover.shape.is_some() && turned != Angle::ZERO {
        world.tables[at.pool].turn(at.row, -turned);
        return advance(world, at, bounds);
    }
    carried += freed.unwrap_or_default();
    let fields = table.fields(&table.prefab.body, at.row);
    let mut slid = match fields.as_ref().is_some_and(|fields| fields.bounce > 0.0) {
        true => slide.run(body.moved(carried), by),
        false => slide.run_through_gaps(body.moved(carried), by),
    };
    // Whatever was on the ground and is not leaving it keeps to it down a slope.
    if before.on_floor
        && slid.floor.is_none()
        && by.y > 0.0
        && let Some((drop, floor)) = slide.floor_below(body.moved(carried + slid.moved), by.x)
    {
        (slid.moved.y, slid.floor) = (slid.moved.y + drop, Some(floor));
    }
    slid.floor = slid.floor.or(lifted_by.filter(|_| by.y >= 0.0));

    let walks =
        matches!(mover.gait, Gait::Walk { .. }) && (mover.character.is_some() || slid.floor.is_some());
    let table = &mut world.tables[at.pool];
    let impact = table.velocity[at.row];
    table.position[at.row] += carried + slid.moved;
    table.velocity[at.row] = body::rebound(fields.as_deref(), impact, &slid, walks, world.level.dt);
    settle(world, at, &slid, impact);
}

/// Notes what a mover has met at the velocity `impact`, and tells it what is new.
fn settle(world: &mut World, at: EntityRow, slid: &SlideResult, impact: Vec2) {
    let (by, table) = (impact * world.level.dt, &mut world.tables[at.pool]);
    let Some(grounding) = table.grounding.get_mut(at.row) else { return };
    let (before, ground) = (*grounding, slid.floor.map_or(Entity::NONE, |floor| floor.entity));
    let stalls = |normal: &Vec2| normal.x.abs() > 0.5 && slid.moved.dot(*normal) >= STALLED * by.dot(*normal);
    let stalled =
        slid.pushing.filter(stalls).map_or(0, |_| (before.stalled.saturating_add(1)).min(STALLED_STEPS));
    let wall = match slid.slant.or(slid.pushing.filter(|_| stalled == STALLED_STEPS)) {
        Some(normal) if slid.wall == 0.0 => -normal.x.signum(),
        _ => slid.wall,
    };
    *grounding = Grounding {
        on_floor: slid.floor.is_some() && table.velocity[at.row].y >= 0.0,
        on_slope: slid.floor.is_some_and(|floor| floor.gradient != 0.0),
        one_way: slid.floor.is_some_and(|floor| floor.one_way),
        ground,
        wall: wall as i8,
        dropping: false,
        stagger: before.stagger,
        stalled,
    };
    if slid.floor.is_some() && !before.on_floor {
        world.notify(at, EventKind::Land, ground, f64::from(impact.y));
    }
    if wall != 0.0 && before.wall == 0 || slid.ceiling {
        world.notify(at, EventKind::Wall, Entity::NONE, 0.0);
    }
}

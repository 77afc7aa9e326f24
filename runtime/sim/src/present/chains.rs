//! Spring chains for hair, capes and tails. One that is off screen gives its place in the pool back.

use glam::Vec2;
use tickloft_physics::{Convex, Transform, separation};
use tickloft_shared::draw::Instance;
use tickloft_shared::game::{Chain, MAX_CHAIN_LINKS};
use tickloft_shared::ids::{CollisionLayers, LayerId};
use tickloft_shared::pack::builtin;

use super::LayerView;
use crate::collision::{Outline, Terrain};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{Angle, MinMax, Rect, TOP_SPEED};
use crate::scene::World;
use crate::scene::effects::{ChainState, DISCS, parallax_offset};
use crate::systems::queries;

/// A frame is cut into pieces no longer than this, in seconds, so that a chain swings alike at any rate.
const PIECE: f32 = 1.0 / 120.0;
/// How often each piece pulls the links back to their length.
const ROUNDS: usize = 8;
const MOST_CIRCLES: usize = 8;

/// One link of a chain, or one bone of a rig's spring.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    /// The direction that it springs back to.
    pub rest: Vec2,
    pub length: f32,
    /// Half of its width at its end.
    pub thickness: f32,
}

/// How a chain moves, and what is in its way.
pub(super) struct Swing<'a> {
    pub links: &'a [Link],
    pub stiffness: f32,
    pub damping: f32,
    pub gravity: Vec2,
    pub circles: &'a [(Vec2, f32)],
    pub terrain: &'a Terrain,
}

pub(super) fn advance(world: &mut World, seconds: f32, blend: f32) {
    world.spatial.invalidate();
    let chains = &mut world.effects.chains;
    chains.pool.retain(|simulated| {
        std::mem::take(&mut simulated.on_screen)
            && world.tables[simulated.owner.pool()].liveness.slots.row(simulated.owner.key()).is_some()
    });
    world.each(|prefab| &prefab.chain, |world, at, chain| swing(world, at, chain, seconds, blend));
}

fn swing(world: &mut World, at: EntityRow, chain: &Chain, seconds: f32, blend: f32) {
    let (level, owner, view) = (world.level, world.entity(at), world.effects.view);
    let pose = world.tables[at.pool].blended_pose(at.row, blend);
    let (anchor, rest) = (pose.point(chain.anchor), pose.heading(Angle::degrees(chain.rest)).direction());
    let parallax = level.project().layers[chain.layer.unwrap_or(level.default_layer).index()].parallax;
    let reach = chain.length + chain.width;
    if !view.grown(Vec2::splat(reach)).contains(anchor + parallax_offset(parallax, view)) {
        return;
    }
    let (circles, count) = circles_near(world, anchor, reach, chain.avoids);
    let length = chain.length / chain.links as f32;
    let links: [_; MAX_CHAIN_LINKS] = std::array::from_fn(|index| Link {
        rest,
        length,
        thickness: 0.5 * width_at(chain, (index + 1) as f32),
    });
    let (links, &Chain { stiffness, damping, gravity, .. }) = (&links[..chain.links as usize], chain);
    let straight =
        || ChainState::straight(owner, anchor, &[Link { rest, length, thickness: 0.0 }; MAX_CHAIN_LINKS]);
    let Some(simulated) = world.effects.chains.state_of(owner, straight) else { return };
    let swing = Swing {
        links,
        stiffness,
        damping,
        gravity,
        circles: &circles[..count],
        terrain: &world.state.terrain,
    };
    simulated.swing(&swing, anchor, reach, seconds);
}

/// The centres and radii of circle colliders on some layers, and how many there are.
pub(super) fn circles_near(
    world: &mut World,
    center: Vec2,
    radius: f32,
    layers: CollisionLayers,
) -> ([(Vec2, f32); MOST_CIRCLES], usize) {
    let (mut circles, mut count) = ([(Vec2::ZERO, 0.0); MOST_CIRCLES], 0);
    let area = Outline { center, half: Vec2::ZERO, radius };
    queries::overlap_upright(world, area, layers, |_, collider| {
        collider.each_near(area.bounds(), |piece| {
            if let [center] = *piece.points()
                && count < MOST_CIRCLES
            {
                circles[count] = (center, piece.radius());
                count += 1;
            }
        });
    });
    (circles, count)
}

impl ChainState {
    pub(super) fn straight(owner: Entity, anchor: Vec2, links: &[Link]) -> Self {
        let mut points = [anchor; MAX_CHAIN_LINKS + 1];
        for (index, link) in links.iter().enumerate() {
            points[index + 1] = points[index] + link.rest * link.length;
        }
        Self { owner, points, velocities: [Vec2::ZERO; MAX_CHAIN_LINKS + 1], on_screen: true }
    }

    /// Moves its fixed end to `anchor` over a frame. `reach` is how far it can get from there.
    pub(super) fn swing(&mut self, swing: &Swing, anchor: Vec2, reach: f32, seconds: f32) {
        // After a teleport it starts anew rather than whip across the level.
        if self.points[0].distance(anchor) > 2.0 * reach {
            *self = Self::straight(self.owner, anchor, swing.links);
        }
        self.on_screen = true;
        let (from, pieces) = (self.points[0], ((seconds / PIECE - 0.01).ceil() as u32).min(16));
        for piece in 1..=pieces {
            self.points[0] = from.lerp(anchor, piece as f32 / pieces as f32);
            self.step(swing, (seconds / pieces as f32).at_most(2.0 * PIECE));
        }
    }

    fn step(&mut self, swing: &Swing, seconds: f32) {
        let (links, before) = (|| (1usize..).zip(swing.links), self.points);
        let pull = (swing.stiffness * swing.stiffness * (seconds / PIECE) * (seconds / PIECE)).at_most(1.0);
        let points = &mut self.points;
        for (index, link) in links() {
            let velocity =
                (self.velocities[index] + swing.gravity * seconds) / (1.0 + swing.damping * seconds);
            points[index] =
                (points[index] + velocity * seconds).lerp(points[index - 1] + link.rest * link.length, pull);
        }
        // Both ends of a link give way, except at the anchor.
        for _ in 0..ROUNDS {
            for (index, link) in links() {
                let span = points[index] - points[index - 1];
                let excess = span - span.normalize_or(link.rest) * link.length;
                let share = if index == 1 { 0.0 } else { 0.5 };
                points[index - 1] += excess * share;
                points[index] -= excess * (1.0 - share);
            }
        }
        for (index, &Link { rest, thickness, .. }) in links() {
            for &(center, radius) in swing.circles {
                let distance = points[index].distance(center).at_least(radius + thickness);
                points[index] = center + (points[index] - center).normalize_or(rest) * distance;
            }
            points[index] = out_of_tiles(swing.terrain, points[index], before[index], thickness);
            self.velocities[index] = ((points[index] - before[index]) / seconds).clamp_length_max(TOP_SPEED);
        }
    }
}

fn width_at(chain: &Chain, links: f32) -> f32 {
    chain.width * (1.0 + (chain.taper - 1.0) * links / chain.links as f32)
}

/// Puts a point that has sunk into a tile back on the side that it came from.
fn out_of_tiles(terrain: &Terrain, mut point: Vec2, before: Vec2, thickness: f32) -> Vec2 {
    terrain.each(Rect::around(point, Vec2::splat(thickness)), |tile| {
        let top = tile.top_under(Rect::point(point)) - thickness;
        if point.y <= top
            || point.y >= tile.rect.max.y
            || point.x < tile.rect.min.x
            || point.x > tile.rect.max.x
        {
            return;
        }
        if before.y <= tile.top_under(Rect::point(before)) + thickness {
            point.y = top;
        } else if !tile.one_way && !tile.rect.contains(before) {
            point = if before.y > tile.rect.max.y { point.with_y(before.y) } else { point.with_x(before.x) };
        }
    });
    terrain.each_shaped(Rect::around(point, Vec2::splat(thickness)), |piece| {
        let apart =
            separation(piece, Transform::IDENTITY, &Convex::circle(point, thickness), Transform::IDENTITY);
        if apart.distance < 0.0 && piece.admits(apart.normal) {
            point -= apart.normal * apart.distance;
        }
    });
    point
}

pub(super) fn draw(world: &World, layer: LayerId, layer_view: LayerView, out: &mut Vec<Instance>) {
    for simulated in world.effects.chains.pool.oldest_first().filter(|simulated| simulated.on_screen) {
        let Some(owner) = world.find(simulated.owner) else { continue };
        let chain = world.fields(owner, |prefab| &prefab.chain);
        let Some(chain) = chain.filter(|chain| chain.layer.unwrap_or(world.level.default_layer) == layer)
        else {
            continue;
        };
        let offset = layer_view.offset + layer_view.camera.carry(world, owner);
        let id = chain.frame.unwrap_or(builtin::DISC);
        let frame = &world.level.pack.art.frames[id.index()];
        let mut place = |middle: Vec2, size: Vec2, angle: Angle| {
            let scale = size / frame.size.max(Vec2::ONE);
            let position = middle + angle.rotate((frame.pivot - frame.size * 0.5) * scale) + offset;
            out.push(Instance {
                scale,
                rotation: angle.packed(),
                tint: chain.tint,
                ..Instance::new(id, position)
            });
        };
        for (index, ends) in simulated.points[..=chain.links as usize].windows(2).enumerate().rev() {
            let (span, angle) = (ends[0].distance(ends[1]), Angle::of(ends[1] - ends[0]));
            let pieces = if chain.frame.is_some() { 1 } else { DISCS };
            for along in (0..pieces).map(|piece| (piece as f32 + 0.5) / pieces as f32) {
                let width = width_at(&chain, index as f32 + along);
                // A little longer than its share, so that bends show no gap.
                let length = if chain.frame.is_some() { span + 0.25 * width } else { width.at_least(span) };
                place(ends[0].lerp(ends[1], along), Vec2::new(length, width), angle);
            }
        }
    }
}

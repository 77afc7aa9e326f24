//! Sizes the pools of lines, shapes, trails and what scripts draw.

use tickloft_shared::bytecode::Native;
use tickloft_shared::game::{Component, Line, Shape};

use super::{Actor, Demand};

/// At 144 bytes each, in the draw list and in every upload buffer. More are seldom in view together.
const MOST_TRIANGLES: u64 = 1 << 15;
/// For what fields that are written, or a close zoom, add to the estimates.
const SPARE_TRIANGLES: u64 = 1024;
/// A segment with a round join, and the pieces of a curve between two points.
const SEGMENT: u64 = 7;
const CURVE_PIECES: u64 = 12;
/// A loop can draw any amount, so a scene that draws at all has room for this many calls and points.
const LEAST_DRAWINGS: u64 = 2048;
const MOST_DRAWINGS: u64 = 1 << 14;
const MOST_TRAILS: u64 = 4096;

impl Demand<'_> {
    pub(super) fn triangles(&self) -> u64 {
        let of_actors =
            self.actors.iter().map(|actor| actor.count * actor.triangles(self.content.settings.tick_rate));
        let of_shapes = match of_actors.sum::<u64>() + 4 * self.drawings() {
            0 => 0,
            sum => (sum + SPARE_TRIANGLES).min(MOST_TRIANGLES),
        };
        of_shapes + self.skeleton_triangles()
    }

    /// Each entity's own, and as many again that are running out.
    pub(super) fn trails(&self) -> u64 {
        match self.entities(|actor| actor.has(|it| matches!(it, Component::Trail(_)))) {
            0 => 0,
            count => (2 * count + 8).min(MOST_TRAILS),
        }
    }

    pub(super) fn drawings(&self) -> u64 {
        match self
            .actors
            .iter()
            .map(|actor| actor.count * actor.sites(|_| false, Native::DRAWING))
            .sum::<u64>()
        {
            0 => 0,
            calls => (LEAST_DRAWINGS + 4 * calls).min(MOST_DRAWINGS),
        }
    }
}

impl Actor<'_> {
    /// For one entity: the most of each kind of shape, over the prefab and its instances.
    fn triangles(&self, tick_rate: u32) -> u64 {
        let mut most = [0; 7];
        for component in &self.components {
            let (kind, count) = match component {
                Component::Line(line) => (0, self.line_triangles(line)),
                Component::Trail(trail) => (1, 8 * ((trail.seconds * tick_rate as f32) as u64 + 4).min(48)),
                Component::Beam(_) => (2, 10),
                Component::Polygon(polygon) => {
                    let corners = if polygon.points.is_empty() {
                        self.collider_corners()
                    } else {
                        polygon.points.len()
                    };
                    (3, (corners as u64 + 4) * if polygon.edges.is_empty() { 3 } else { 3 + SEGMENT })
                }
                Component::Circle(_) => (4, 96),
                Component::Rectangle(_) => (5, 16),
                Component::TiledSprite(_) => (6, 2),
                _ => continue,
            };
            most[kind] = count.max(most[kind]);
        }
        most.iter().sum()
    }

    fn line_triangles(&self, line: &Line) -> u64 {
        let curves = line.smooth || self.written.contains(&"Line.smooth");
        let knots = line.points.len() as u64 * if curves { CURVE_PIECES } else { 1 };
        let around = line.points.iter().zip(line.points.iter().cycle().skip(1));
        let length: f32 = around.map(|(from, to)| from.distance(*to)).sum();
        let dash = if self.written.contains(&"Line.dash") { 2.0 } else { line.dash };
        let dashes = if dash > 0.0 { ((length / dash) as u64).min(MOST_TRIANGLES) } else { 0 };
        SEGMENT * knots + 2 * (line.widths.len() + line.colors.len()) as u64 + 6 * (dashes + 1)
    }

    fn collider_corners(&self) -> usize {
        let corners = |shape: &Shape| match shape {
            Shape::Polygon { points } | Shape::Chain { points, .. } => points.len(),
            Shape::Box { .. } => 4,
            Shape::Circle { .. } | Shape::Capsule { .. } => 48,
        };
        let of_component = |component: &&Component| match component {
            Component::Collider(own) => {
                own.more.iter().map(|part| &part.shape).chain([&own.shape]).map(corners).sum()
            }
            _ => 0,
        };
        self.components.iter().map(of_component).max().unwrap_or(0)
    }
}

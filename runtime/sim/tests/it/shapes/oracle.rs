//! Random colliders, and the distances between them from the definitions: with no pieces and no tree.

use glam::{Vec2, vec2};
use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;
use tickloft_shared::game::{Collider, ColliderPart, Shape, Transform};

/// A line through points, thickened by a radius.
pub struct Figure {
    pub points: Vec<Vec2>,
    pub radius: f32,
    pub closed: bool,
    pub filled: bool,
}

fn to_segment(point: Vec2, [a, b]: [Vec2; 2]) -> f32 {
    let along = if a == b { 0.0 } else { (point - a).dot(b - a) / a.distance_squared(b) };
    point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
}

impl Figure {
    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self { points: vec![center], radius, closed: true, filled: false }
    }

    fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let len = self.points.len();
        (0..len - usize::from(!self.closed)).map(move |at| [self.points[at], self.points[(at + 1) % len]])
    }

    fn encloses(&self, p: Vec2) -> bool {
        let crosses = |[a, b]: &[Vec2; 2]| {
            (a.y > p.y) != (b.y > p.y) && p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        self.filled && self.edges().filter(crosses).count() % 2 == 1
    }

    fn gap(&self, other: &Self) -> f32 {
        if self.encloses(other.points[0]) || other.encloses(self.points[0]) {
            return 0.0;
        }
        let straddles =
            |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
        let mut least = f32::INFINITY;
        for (own, theirs) in self.edges().flat_map(|own| other.edges().map(move |theirs| (own, theirs))) {
            if straddles(own, theirs) && straddles(theirs, own) {
                return 0.0;
            }
            for (point, edge) in [(own[0], theirs), (own[1], theirs), (theirs[0], own), (theirs[1], own)] {
                least = smaller(least, to_segment(point, edge));
            }
        }
        let gap = least - self.radius - other.radius;
        if gap > 0.0 { gap } else { 0.0 }
    }
}

pub fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// 0 if they overlap.
pub fn gap(a: &[Figure], b: &[Figure]) -> f32 {
    a.iter().flat_map(|a| b.iter().map(|b| a.gap(b))).fold(f32::INFINITY, smaller)
}

fn turned(vector: Vec2, degrees: f32) -> Vec2 {
    Vec2::from_angle(degrees.to_radians()).rotate(vector)
}

#[derive(Clone, Debug)]
pub struct Thing {
    pub collider: Collider,
    pub pose: Transform,
}

fn point(rng: &mut TestRng, most: f32) -> Vec2 {
    vec2(rng.random_range(-most..most), rng.random_range(-most..most))
}

fn shape(rng: &mut TestRng) -> Shape {
    let size = vec2(rng.random_range(1.0..50.0), rng.random_range(1.0..50.0));
    let count = rng.random_range(4..14);
    // A star, whose corners go round in either direction.
    let way = if rng.random() { 360.0 } else { -360.0 } / count as f32;
    let corner = |at| turned(Vec2::X * rng.random_range(4.0..35.0), way * at as f32);
    let points = (0..count).map(corner).collect();
    match rng.random_range(0..6) {
        0 => Shape::Circle { radius: size.x / 2.0 },
        1 => Shape::Box { size },
        2 => Shape::Capsule { extent: size },
        3 => Shape::Chain { points, closed: rng.random() },
        _ => Shape::Polygon { points },
    }
}

fn shape_ron(shape: &Shape) -> String {
    let pair = |at: &Vec2| format!("({}, {})", at.x, at.y);
    let list = |points: &[Vec2]| Vec::from_iter(points.iter().map(pair)).join(", ");
    match shape {
        Shape::Circle { radius } => format!("Circle(radius: {radius})"),
        Shape::Box { size } => format!("Box(size: {})", pair(size)),
        Shape::Capsule { extent } => format!("Capsule(extent: {})", pair(extent)),
        Shape::Polygon { points } => format!("Polygon(points: [{}])", list(points)),
        Shape::Chain { points, closed } => format!("Chain(points: [{}], closed: {closed})", list(points)),
    }
}

impl Thing {
    /// Within `spread` of `center`.
    pub fn random(rng: &mut TestRng, center: Vec2, spread: f32) -> Self {
        let part = |rng: &mut TestRng| ColliderPart {
            shape: shape(rng),
            offset: if rng.random() { point(rng, 20.0) } else { Vec2::ZERO },
            angle: if rng.random() { rng.random_range(-180.0..180.0) } else { 0.0 },
        };
        let ColliderPart { shape, offset, angle } = part(rng);
        let more: Vec<_> = (0..rng.random_range(0..5usize).saturating_sub(2)).map(|_| part(rng)).collect();
        let mut scale = vec2(rng.random_range(0.5..1.5), rng.random_range(0.5..1.5));
        // What an uneven scale does to a turned capsule is the engine's own choice.
        if more.iter().map(|part| &part.shape).chain([&shape]).any(|it| matches!(it, Shape::Capsule { .. })) {
            scale.y = scale.x;
        }
        Self {
            collider: Collider { shape, offset, angle, more, turns: rng.random(), ..Collider::default() },
            pose: Transform {
                position: center + point(rng, spread),
                rotation: rng.random_range(-180.0..180.0),
                scale: scale * point(rng, 1.0).signum(),
            },
        }
    }

    /// As an entity of a scene, with more fields for its collider, and more components.
    pub fn ron(&self, fields: &str, components: &str) -> String {
        let part = |shape, offset: Vec2, angle| {
            format!("shape: {}, offset: ({}, {}), angle: {angle}", shape_ron(shape), offset.x, offset.y)
        };
        let (Collider { shape, offset, angle, turns, more, .. }, pose) = (&self.collider, self.pose);
        let more =
            String::from_iter(more.iter().map(|it| format!("({}), ", part(&it.shape, it.offset, it.angle))));
        format!(
            r#"(prefab: "thing", position: ({}, {}), rotation: {}, scale: ({}, {}), components: [
                Collider({}, turns: {turns}, more: [{more}], {fields}), {components}
            ]),"#,
            pose.position.x,
            pose.position.y,
            pose.rotation,
            pose.scale.x,
            pose.scale.y,
            part(shape, *offset, *angle),
        )
    }

    /// Where it would be after it has moved and turned.
    pub fn figures(&self, moved: Vec2, turn: f32) -> Vec<Figure> {
        let (own, scale, rotation) = (&self.collider, self.pose.scale, self.pose.rotation + turn);
        let figure = |shape: &Shape, offset: Vec2, angle: f32, turns: bool| {
            let origin = self.pose.position + moved + turned(offset * scale, rotation);
            let rotation = if turns { rotation } else { 0.0 };
            let place = |points: &[Vec2]| {
                points.iter().map(|at| origin + turned(turned(*at, angle) * scale, rotation)).collect()
            };
            let line = |points: &[Vec2], radius: f32, closed, filled| Figure {
                points: place(points),
                radius: radius * scale.abs().max_element(),
                closed,
                filled,
            };
            match *shape {
                Shape::Circle { radius } => line(&[Vec2::ZERO], radius, true, false),
                Shape::Box { size } => {
                    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
                    line(&corners.map(|share| Vec2::from(share) * size), 0.0, true, true)
                }
                Shape::Capsule { extent } => {
                    let end = (extent - extent.min_element()) / 2.0;
                    line(&[-end, end], extent.min_element() / 2.0, false, false)
                }
                Shape::Polygon { ref points } => line(points, 0.0, true, true),
                Shape::Chain { ref points, closed } => line(points, 0.0, closed, false),
            }
        };
        let turns = own.turns || own.angle != 0.0 || !matches!(own.shape, Shape::Box { .. });
        let more = own.more.iter().map(|part| figure(&part.shape, part.offset, part.angle, true));
        more.chain([figure(&own.shape, own.offset, own.angle, turns)]).collect()
    }

    pub fn here(&self) -> Vec<Figure> {
        self.figures(Vec2::ZERO, 0.0)
    }
}

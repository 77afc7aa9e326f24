//! Our values as `box2d-rust` has them, and back.

use box2d_rust as b2;
use glam::Vec2;
use tickloft_physics::{Convex, Form, Rotation, Transform};

pub fn theirs(v: Vec2) -> b2::Vec2 {
    b2::Vec2 { x: v.x, y: v.y }
}

pub fn ours(v: b2::Vec2) -> Vec2 {
    Vec2::new(v.x, v.y)
}

pub fn their_rotation(rotation: Rotation) -> b2::Rot {
    b2::Rot { c: rotation.cos, s: rotation.sin }
}

pub fn their_transform(at: Transform) -> b2::Transform {
    b2::Transform { p: theirs(at.position), q: their_rotation(at.rotation) }
}

pub fn their_proxy(shape: &Convex) -> b2::distance::ShapeProxy {
    b2::distance::make_proxy(&shape.points().iter().copied().map(theirs).collect::<Vec<_>>(), shape.radius())
}

pub enum Theirs {
    Circle(b2::collision::Circle),
    Capsule(b2::collision::Capsule),
    Polygon(b2::collision::Polygon),
    Segment(b2::collision::Segment),
}

pub fn their_shape(shape: &Convex) -> Theirs {
    let (corners, radius): (Vec<_>, _) =
        (shape.points().iter().copied().map(theirs).collect(), shape.radius());
    match shape.form() {
        Form::Circle => Theirs::Circle(b2::collision::Circle { center: corners[0], radius }),
        Form::Capsule => {
            Theirs::Capsule(b2::collision::Capsule { center1: corners[0], center2: corners[1], radius })
        }
        Form::Polygon => {
            Theirs::Polygon(b2::geometry::make_polygon(&b2::hull::compute_hull(&corners), radius))
        }
        Form::TwoSided | Form::OneSided => {
            Theirs::Segment(b2::collision::Segment { point1: corners[0], point2: corners[1] })
        }
    }
}

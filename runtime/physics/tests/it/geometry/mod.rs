//! Shapes and the tests between them, with `box2d-rust` as the oracle. Lengths are metres unless a test says otherwise.

mod casts;
mod extremes;
mod manifolds;
mod outlines;
mod seams;
mod shapes;
mod sliding;
mod tree;

use std::f32::consts::PI;

use box2d_rust as b2;
use glam::Vec2;
use tickloft_physics::{Convex, Rotation, Tolerance, Transform};

use crate::box2d::*;

const METRES: Tolerance = Tolerance::new(1.0);
const PIXELS: Tolerance = Tolerance::new(50.0);
const HERE: Transform = Transform::IDENTITY;

/// Seeded random shapes and places.
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % count
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 24) as f32 / (1 << 24) as f32
    }

    fn point(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.between(-reach, reach), self.between(-reach, reach))
    }

    fn rotation(&mut self) -> Rotation {
        Rotation::from_angle(self.between(-PI, PI))
    }

    fn transform(&mut self, reach: f32) -> Transform {
        Transform::new(self.point(reach), self.rotation())
    }

    /// From 3 to 8 corners on an ellipse, none crowding another.
    fn polygon(&mut self) -> Convex {
        let (count, size) = (3 + self.below(6), Vec2::splat(0.7) + self.point(0.3));
        let mut corner = |i: usize| {
            size * Rotation::from_angle((i as f32 + self.between(0.0, 0.6)) * 2.0 * PI / count as f32)
                .x_axis()
        };
        let corners: Vec<Vec2> = (0..count).map(&mut corner).collect();
        Convex::polygon(&corners).transformed(self.transform(0.3))
    }

    /// Any form that has an area.
    fn solid(&mut self) -> Convex {
        let (radius, centre, arm) = (self.between(0.05, 0.5), self.point(0.3), self.rotation().x_axis());
        match self.below(5) {
            0 => Convex::circle(centre, radius),
            1 => Convex::capsule(centre, centre + self.between(0.1, 1.5) * arm, radius),
            2 => Convex::rectangle(Vec2::splat(0.55) + self.point(0.45)),
            3 => self.polygon().rounded(0.4 * radius),
            _ => self.polygon(),
        }
    }

    fn shape(&mut self) -> Convex {
        let arm = self.between(0.1, 1.0) * self.rotation().x_axis();
        if self.below(6) == 0 { Convex::segment(None, -arm, arm, None) } else { self.solid() }
    }
}

fn at(x: f32, y: f32) -> Transform {
    Transform::at(Vec2::new(x, y))
}

fn points<const N: usize>(pairs: [(i32, i32); N]) -> Vec<Vec2> {
    pairs.iter().map(|&(x, y)| Vec2::new(x as f32, y as f32)).collect()
}

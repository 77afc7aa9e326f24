//! Mass, centre of mass and rotational inertia.

use std::f64::consts::TAU;
use std::iter::Sum;
use std::ops::Add;

use glam::Vec2;

use super::Convex;
use crate::math::Limit;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mass {
    pub mass: f32,
    pub centre: Vec2,
    /// About `centre`.
    pub inertia: f32,
}

impl Mass {
    pub const ZERO: Self = Self { mass: 0.0, centre: Vec2::ZERO, inertia: 0.0 };

    fn at(centre: Vec2, mass: f32, inertia: f32) -> Self {
        Self { mass, centre, inertia }
    }
}

impl Add for Mass {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if self.mass <= 0.0 || other.mass <= 0.0 {
            return if other.mass > 0.0 { other } else { self };
        }
        let mass = self.mass + other.mass;
        let (share, apart) = (other.mass / mass, other.centre - self.centre);
        // The parallel axis theorem for both at once: the reduced mass times the distance squared.
        let inertia = self.inertia + other.inertia + self.mass * share * apart.length_squared();
        Self::at(self.centre + share * apart, mass, inertia)
    }
}

impl Sum for Mass {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::ZERO, Add::add)
    }
}

/// The integrals of 1, of position and of distance squared over an area.
#[derive(Default)]
struct Moments {
    area: f64,
    first: [f64; 2],
    second: f64,
}

impl Moments {
    /// Adds a part whose own moments are taken about `about`. The second expands as |about + r|².
    fn add(&mut self, about: Vec2, area: f64, first: [f64; 2], second: f64) {
        let [x, y] = about.to_array().map(f64::from);
        self.area += area;
        self.first[0] += first[0] + area * x;
        self.first[1] += first[1] + area * y;
        self.second += second + 2.0 * (x * first[0] + y * first[1]) + area * (x * x + y * y);
    }
}

impl Convex {
    /// Exact for every form. A segment has no mass.
    pub fn mass(&self, density: f32) -> Mass {
        // The shape is a triangle from the centroid to each edge, a strip on each edge, and a sector at each corner.
        let mut moments = Moments::default();
        let radius = f64::from(self.radius);
        for corner in 0..self.count() {
            let (a, b) =
                (self.points[corner] - self.centroid, self.points[self.after(corner)] - self.centroid);
            let ([ax, ay], [bx, by]) = (a.to_array().map(f64::from), b.to_array().map(f64::from));
            if self.count >= 3 {
                let area = 0.5 * (ax * by - ay * bx);
                let squares = ax * ax + ay * ay + ax * bx + ay * by + bx * bx + by * by;
                moments.add(
                    Vec2::ZERO,
                    area,
                    [area * (ax + bx) / 3.0, area * (ay + by) / 3.0],
                    area * squares / 6.0,
                );
            }
            if radius > 0.0 {
                let (before, normal) = (self.normals[self.before(corner)], self.normals[corner]);
                let length = f64::from(a.distance(b));
                let (strip, middle) = (length * radius, 0.5 * (a + b + self.radius * normal));
                moments.add(middle, strip, [0.0; 2], strip * (length * length + radius * radius) / 12.0);

                let angle = match self.count {
                    1 => TAU,
                    _ => libm::atan2(f64::from(before.perp_dot(normal).abs()), f64::from(before.dot(normal))),
                };
                // The integral of (cos, sin) between the two normals, times that of r² along the radius.
                let first = (before - normal)
                    .perp()
                    .to_array()
                    .map(|v| f64::from(v) * radius * radius * radius / 3.0);
                let sector = 0.5 * angle * radius * radius;
                moments.add(a, sector, first, 0.5 * sector * radius * radius);
            }
        }
        if self.is_segment() || moments.area <= 0.0 {
            return Mass::at(self.centroid, 0.0, 0.0);
        }
        let [x, y] = moments.first.map(|moment| moment / moments.area);
        let inertia = (moments.second - moments.area * (x * x + y * y)).at_least(0.0);
        let weigh = |value: f64| (f64::from(density) * value).at_most(f64::from(f32::MAX)) as f32;
        Mass::at(self.centroid + Vec2::new(x as f32, y as f32), weigh(moments.area), weigh(inertia))
    }
}

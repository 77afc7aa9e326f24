//! A `Path` component's curve, cut into straight pieces at load.

use glam::Vec2;
use tickloft_shared::game::{Path, Repeat};

/// A smooth path is cut into this many straight pieces between two points.
const PIECES: usize = 16;

/// A path's polyline. If its shape can change in play, one for each shape: open or closed, straight or smooth.
pub(crate) struct Routes(Vec<Polyline>);

impl Routes {
    pub fn new(path: &Path, reshaped: bool) -> Self {
        let shaped = |(repeat, smooth)| Polyline::new(&Path { repeat, smooth, ..path.clone() });
        let shapes =
            [(Repeat::Once, false), (Repeat::Once, true), (Repeat::Loop, false), (Repeat::Loop, true)];
        Self(if reshaped { shapes.map(shaped).into() } else { vec![Polyline::new(path)] })
    }

    /// For an entity's fields as they are now.
    pub fn of(&self, path: &Path) -> &Polyline {
        self.0
            .get(2 * usize::from(path.repeat == Repeat::Loop) + usize::from(path.smooth))
            .unwrap_or(&self.0[0])
    }
}

/// A path as straight pieces, each point with its distance from the start.
pub(crate) struct Polyline(Vec<(f32, Vec2)>);

impl Polyline {
    pub fn new(path: &Path) -> Self {
        let mut corners: Vec<Vec2> = [Vec2::ZERO].into_iter().chain(path.points.iter().copied()).collect();
        let closed = path.repeat == Repeat::Loop;
        if closed && corners.len() > 1 && corners.last() == Some(&Vec2::ZERO) {
            corners.pop();
        }
        let count = corners.len() as isize;
        let corner = |index: isize| {
            corners[if closed { index.rem_euclid(count) } else { index.clamp(0, count - 1) } as usize]
        };
        let pieces = if path.smooth { PIECES } else { 1 };
        let mut points = vec![(0.0, Vec2::ZERO)];
        for from in 0..count - isize::from(!closed) {
            for piece in 1..=pieces {
                let around = [-1, 0, 1, 2].map(|step| corner(from + step));
                let point = if piece == pieces {
                    around[2]
                } else {
                    catmull_rom(around, piece as f32 / pieces as f32)
                };
                let (length, last) = points[points.len() - 1];
                points.push((length + last.distance(point), point));
            }
        }
        Self(points)
    }

    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        self.0.iter().map(|&(_, point)| point)
    }

    pub fn length(&self) -> f32 {
        self.0[self.0.len() - 1].0
    }

    /// Of the piece at a distance, or past the end of the last.
    pub fn direction(&self, distance: f32) -> Vec2 {
        let next = self.0.partition_point(|&(along, _)| along <= distance).max(1).min(self.0.len() - 1);
        (self.0[next].1 - self.0[next.saturating_sub(1)].1).normalize_or_zero()
    }

    pub fn point(&self, distance: f32) -> Vec2 {
        let next = self.0.partition_point(|&(along, _)| along <= distance).max(1);
        let (start, from) = self.0[next - 1];
        self.0.get(next).map_or(from, |&(end, to)| from.lerp(to, (distance - start) / (end - start)))
    }
}

fn catmull_rom([before, from, to, after]: [Vec2; 4], t: f32) -> Vec2 {
    let (leave, arrive) = ((to - before) * 0.5, (after - from) * 0.5);
    let span = to - from;
    from + (leave + (span * 3.0 - leave * 2.0 - arrive + (leave + arrive - span * 2.0) * t) * t) * t
}

//! Rays, and shapes that slide without turning.

use glam::Vec2;

use super::pair::Pair;
use crate::math::{Limit, Transform, direction};
use crate::shapes::{Convex, Form};

/// The sine of the angle within which a motion runs along a surface. Rounding alone tilts it nearly this much.
const PARALLEL: f32 = 2e-6;
/// Newton's method doubles its digits with each step, and gains one bit at a tangent.
const MOST_REFINEMENTS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The share of the motion that is made before the hit.
    pub fraction: f32,
    pub point: Vec2,
    /// Out of what was hit. Zero, with a fraction of 0, if the cast began inside it.
    pub normal: Vec2,
}

/// A ray through the very corner that two parts share hits both. A one-sided segment is hit from its front only.
pub fn ray_cast(shape: &Convex, at: Transform, origin: Vec2, translation: Vec2) -> Option<Hit> {
    // A graze below zero makes touching enough, so that no ray slips through a join.
    let hit =
        shape_cast(shape, at, &Convex::default(), Transform::at(origin), translation, -f32::MIN_POSITIVE)?;
    let from_behind =
        shape.form() == Form::OneSided && at.rotation.apply(shape.normals()[0]).dot(translation) >= 0.0;
    (!from_behind).then_some(Hit { point: origin + hit.fraction * translation, ..hit })
}

/// Slides `moving` by `translation` until it touches `target`. It takes no account of seams or sides.
///
/// An overlap up to `graze` deep counts as touching: the shape may slide along the target, leave it, or brush past a
/// corner, and hits only when it heads inwards.
pub fn shape_cast(
    target: &Convex,
    at: Transform,
    moving: &Convex,
    from: Transform,
    translation: Vec2,
    graze: f32,
) -> Option<Hit> {
    let pair: Pair = Pair::new(target, at, moving, from);
    let (motion, radii) = (pair.rotation.unapply(translation), pair.radii());
    let mut gap = pair.gap();
    if gap.distance - radii < -graze.at_least(0.0) {
        return Some(Hit { fraction: 0.0, point: from.apply(moving.centroid()), normal: Vec2::ZERO });
    }

    // The distance is a convex function of time, so shapes that are not closing now never will be.
    let heading = direction(motion)?;
    let is_on_line = gap.distance == 0.0 && radii == 0.0 && target.count() <= 2 && moving.count() == 1;
    let to_the_side = |side: Vec2| pair.a.separation_along(side, &pair.b) - radii >= -graze;
    if is_on_line
        || gap.normal.dot(heading) >= -PARALLEL
        || to_the_side(heading.perp())
        || to_the_side(-heading.perp())
    {
        return None;
    }

    let (mut fraction, mut normal) = (0.0, gap.normal);
    if gap.distance > radii {
        (fraction, normal) = entry(&pair, motion, heading).unwrap_or((0.0, normal));
        for refinement in 0.. {
            if fraction > 1.0 {
                return None;
            }
            gap = Pair { b: pair.b.shifted(fraction * motion), ..pair }.gap();
            if radii == 0.0 {
                break;
            }
            // The entry treats round corners as sharp, so it comes early there. Newton's method closes the rest, and
            // on a convex function it cannot overshoot.
            normal = gap.normal;
            let (left, closing) = (gap.distance - radii, -normal.dot(motion));
            let next = fraction + left / closing;
            if left <= 1e-6 * radii || closing <= 0.0 || next == fraction || refinement == MOST_REFINEMENTS {
                break;
            }
            fraction = next;
        }
    }
    let point = pair.to_world(gap.point_a + target.radius() * normal, from);
    Some(Hit { fraction, point, normal: pair.rotation.apply(normal) })
}

/// When the last axis stops separating the shapes, and that axis. Their paths are known to meet.
fn entry(pair: &Pair, motion: Vec2, heading: Vec2) -> Option<(f32, Vec2)> {
    let mut last: Option<(f32, Vec2)> = None;
    let mut consider = |normal: Vec2, separation: f32| {
        let (left, closing) = (separation - pair.radii(), -normal.dot(motion));
        if left >= 0.0 && closing > 0.0 && last.is_none_or(|(fraction, _)| left / closing > fraction) {
            last = Some((left / closing, normal));
        }
    };
    for (own, other, sign) in [(&pair.a, &pair.b, 1.0), (&pair.b, &pair.a, -1.0)] {
        let edges = if own.count > 1 { own.count } else { 0 };
        for (edge, &separation) in own.separations(other)[..edges].iter().enumerate() {
            consider(sign * own.normal(edge), separation);
        }
    }
    // Points and lines have no edges across their ends.
    if pair.a.count <= 2 && pair.b.count <= 2 {
        consider(-heading, pair.a.separation_along(-heading, &pair.b));
    }
    last
}

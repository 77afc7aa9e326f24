//! What an engine has done with a scene, judged from its bodies' poses by one rule for both.

use tickloft_physics::{Transform, Tree, separation};

use crate::Engine;
use crate::scenes::Scene;
use crate::tickloft::convex;

/// Bodies that are awake, pairs of shapes that are in contact, the bodies' mean distance from their starts in metres, and
/// the contacts' mean overlap in millimetres.
pub const MEASURES: [&str; 4] = ["awake", "contacts", "moved", "depth"];
pub type Work = [f64; MEASURES.len()];

/// Both engines solve a contact for shapes that are this near, in metres.
const SPECULATIVE: f32 = 0.02;

pub fn measure(scene: &Scene, engine: &dyn Engine) -> Work {
    let poses: Vec<Transform> = (0..scene.bodies.len()).map(|body| engine.pose(body)).collect();
    let owned = scene
        .bodies
        .iter()
        .enumerate()
        .flat_map(|(index, body)| body.shapes.iter().map(move |shape| (index, convex(shape))));
    let shapes: Vec<_> = owned.collect();
    let (mut tree, mut contacts, mut depth) = (Tree::new(shapes.len()), 0.0, 0.0);
    for ((a, shape), item) in shapes.iter().zip(0..) {
        let bounds = shape.bounds(poses[*a]);
        tree.query(bounds.grown(SPECULATIVE), |other| {
            let (b, other) = &shapes[other as usize];
            let (first, second) = (&scene.bodies[*a], &scene.bodies[*b]);
            let may_meet = a != b
                && (first.moves || second.moves)
                && (first.apart.is_none() || first.apart != second.apart);
            let gap = separation(shape, poses[*a], other, poses[*b]).distance;
            if may_meet && gap <= SPECULATIVE {
                contacts += 1.0;
                depth += f64::from(-gap).max(0.0);
            }
        });
        tree.insert(item, bounds);
    }
    let moved =
        scene.bodies.iter().zip(&poses).map(|(body, pose)| f64::from(pose.position.distance(body.position)));
    [
        engine.awake() as f64,
        contacts,
        moved.sum::<f64>() / poses.len() as f64,
        1e3 * depth / f64::max(contacts, 1.0),
    ]
}

/// Whether Tickloft did as much as Box2D, as well, and to the same end, each to within a tenth.
pub fn is_like(ours: Work, theirs: Work) -> bool {
    let ([awake, contacts, moved, depth], [their_awake, their_contacts, their_moved, their_depth]) =
        (ours, theirs);
    // The pyramid only sinks, by as much as its contacts are soft. Half a box tells that from a fall.
    let went_alike = (moved - their_moved).abs() <= (0.1 * their_moved).max(0.5);
    awake >= 0.9 * their_awake && contacts >= 0.9 * their_contacts && depth <= 1.1 * their_depth && went_alike
}

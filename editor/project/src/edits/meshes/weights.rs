//! How much each bone moves each point of a mesh: worked out by heat diffusion, or painted.

use glam::Vec2;

use super::Mesh;
use crate::edits::outlines::nearest_on_edge;

/// A smaller share is dropped.
const LEAST_WEIGHT: f32 = 0.015;
const MOST_SWEEPS: usize = 500;
/// What is left of a bone's heat at a point that cannot see it.
const HIDDEN_HEAT: f32 = 1e-3;

/// One point's bones with their shares, the greatest first. They are whole hundredths, and add up to one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weights(pub Vec<(usize, f32)>);

impl Weights {
    /// The most bones on one point.
    pub const MOST: usize = 4;

    /// From shares of any size, among which a bone may come more than once.
    pub fn new(shares: impl IntoIterator<Item = (usize, f32)>) -> Self {
        let mut all = Vec::<(usize, f32)>::new();
        for (bone, share) in shares.into_iter().filter(|(_, share)| *share > 0.0) {
            match all.iter_mut().find(|(own, _)| *own == bone) {
                Some((_, own)) => *own += share,
                None => all.push((bone, share)),
            }
        }
        all.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        all.truncate(Self::MOST);
        let sum = |all: &[(usize, f32)]| all.iter().map(|(_, share)| share).sum::<f32>();
        let least = sum(&all) * LEAST_WEIGHT;
        all.retain(|&(_, share)| share >= least);
        let whole = sum(&all);
        all.iter_mut().for_each(|(_, share)| *share = (*share / whole * 100.0).round());
        let missing = 100.0 - sum(&all);
        all.iter_mut().take(1).for_each(|(_, greatest)| *greatest += missing);
        Self(all.into_iter().map(|(bone, hundredths)| (bone, hundredths / 100.0)).collect())
    }

    pub fn of(&self, bone: usize) -> f32 {
        self.0.iter().find(|(own, _)| *own == bone).map_or(0.0, |(_, share)| *share)
    }

    pub fn mix<'a>(parts: impl IntoIterator<Item = (&'a Self, f32)>) -> Self {
        Self::new(
            parts
                .into_iter()
                .flat_map(|(part, by)| part.0.iter().map(move |&(bone, share)| (bone, share * by))),
        )
    }
}

/// Weights for each point, from bones that are given by their numbers and their two ends.
///
/// This is Baran and Popović's bone heat. For each bone it solves `-Δw + Hw = Hp`, where `p` is 1 at the points that are
/// nearest to that bone and `H` is one over the square of that distance. Heat spreads only along the mesh, so one leg
/// takes none from the bone of the other, however near that is.
pub fn automatic_weights(mesh: &Mesh, bones: &[(usize, [Vec2; 2])]) -> Vec<Weights> {
    let (neighbours, areas) = laplacian(mesh);
    let border: Vec<_> = mesh.border().iter().map(|edge| edge.map(|at| mesh.points[at])).collect();
    // For each point, how well it takes up heat, and from which bones.
    let source = |(&point, area): (&Vec2, &f32)| {
        let heat = |(_, ends): &(usize, [Vec2; 2])| {
            let nearest = nearest_on_edge(*ends, point);
            let is_hidden = border.iter().any(|&edge| cross([point, nearest], edge));
            (if is_hidden { HIDDEN_HEAT } else { 1.0 }) / nearest.distance_squared(point).max(0.25)
        };
        let heats: Vec<_> = bones.iter().map(heat).collect();
        let most = heats.iter().copied().fold(0.0, f32::max);
        (
            most * area,
            Weights::new(heats.iter().enumerate().filter(|it| *it.1 >= most * 0.999).map(|it| (it.0, 1.0))),
        )
    };
    let sources: Vec<_> = mesh.points.iter().zip(&areas).map(source).collect();
    let solve = |bone: usize| {
        let mut weights: Vec<_> = sources.iter().map(|(_, nearest)| nearest.of(bone)).collect();
        // Gauss-Seidel, which converges since the matrix is diagonally dominant.
        for _ in 0..MOST_SWEEPS {
            let mut change = 0f32;
            for (at, (heat, nearest)) in sources.iter().enumerate() {
                let (mut sum, mut whole) = (heat * nearest.of(bone), *heat);
                for &(other, conductance) in &neighbours[at] {
                    (sum, whole) = (sum + conductance * weights[other], whole + conductance);
                }
                let new = if whole > 0.0 { sum / whole } else { weights[at] };
                change = change.max((new - weights[at]).abs());
                weights[at] = new;
            }
            if change < 1e-5 {
                break;
            }
        }
        weights
    };
    let solved: Vec<_> = (0..bones.len()).map(solve).collect();
    let of_point =
        |at: usize| Weights::new(bones.iter().zip(&solved).map(|((bone, _), all)| (*bone, all[at])));
    (0..mesh.points.len()).map(of_point).collect()
}

/// For each point, its neighbours with their cotangent weights, and a third of the area of its triangles. The weights are
/// kept above zero, so that no bone's share can leave the range from 0 to 1.
fn laplacian(mesh: &Mesh) -> (Vec<Vec<(usize, f32)>>, Vec<f32>) {
    let (mut neighbours, mut areas) = (vec![Vec::new(); mesh.points.len()], vec![0.0; mesh.points.len()]);
    for [corner, from, to] in mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]) {
        let [one, other] = [from, to].map(|end| mesh.points[end] - mesh.points[corner]);
        let twice_area = one.perp_dot(other).abs().max(1e-6);
        let conductance = (one.dot(other) / twice_area / 2.0).clamp(0.01, 10.0);
        neighbours[from].push((to, conductance));
        neighbours[to].push((from, conductance));
        areas[corner] += twice_area / 6.0;
    }
    (neighbours, areas)
}

/// Whether a line of sight passes through an edge. An edge that it only starts or ends on does not count.
fn cross(sight: [Vec2; 2], edge: [Vec2; 2]) -> bool {
    let sides = |[from, to]: [Vec2; 2], [one, other]: [Vec2; 2]| {
        (to - from).perp_dot(one - from) * (to - from).perp_dot(other - from)
    };
    sides(edge, sight) < 0.0 && sides(sight, edge) <= 0.0
}

/// What a brush does to the points under it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    /// Gives them to this bone.
    Add(usize),
    /// Takes them from a bone. A point that has no other goes to the heir.
    Remove { bone: usize, heir: usize },
    /// Makes them more like their neighbours.
    Smooth,
}

/// Paints weights. `amounts` says for each point how far it changes, from 0 to 1.
pub fn brush(mesh: &Mesh, weights: &[Weights], stroke: Stroke, amounts: &[f32]) -> Vec<Weights> {
    let (neighbours, _) = laplacian(mesh);
    let paint = |(at, (own, &amount)): (usize, (&Weights, &f32))| {
        let goal = match stroke {
            _ if amount <= 0.0 => return own.clone(),
            Stroke::Add(bone) => Weights::new([(bone, 1.0)]),
            Stroke::Remove { bone, heir } => {
                let others = Weights::new(own.0.iter().copied().filter(|(other, _)| *other != bone));
                if others.0.is_empty() { Weights::new([(heir, 1.0)]) } else { others }
            }
            Stroke::Smooth => Weights::mix(neighbours[at].iter().map(|&(other, _)| (&weights[other], 1.0))),
        };
        Weights::mix([(own, 1.0 - amount), (&goal, amount)])
    };
    weights.iter().zip(amounts).enumerate().map(paint).collect()
}

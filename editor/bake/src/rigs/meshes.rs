//! Bakes a rig's meshes.

use tickloft_project::document::Mesh;
use tickloft_project::problems::Step;
use tickloft_shared::pack::{Influence, RigMesh};

use super::RigLowering;

impl<'a> RigLowering<'a> {
    /// `own_bone` is its slot's.
    pub(super) fn mesh(&mut self, mesh: &'a Mesh, own_bone: u16) -> RigMesh {
        self.steps.push(Step::Field("mesh"));
        let count = mesh.points.len();
        let (triangles, rest) = mesh.triangles.as_chunks::<3>();
        if !rest.is_empty() {
            let message = format!("`triangles` has {} numbers", mesh.triangles.len());
            self.flaw("triangles", message, "give three for each triangle");
        }
        if let Some(corner) = mesh.triangles.iter().find(|&&corner| corner as usize >= count) {
            self.flaw(
                "triangles",
                format!("a triangle has point {corner}, of {count}"),
                "points count from 0",
            );
        }
        if !mesh.uvs.is_empty() && mesh.uvs.len() != count {
            let message = format!("`uvs` has {} items, for {count} points", mesh.uvs.len());
            self.flaw("uvs", message, "give one for each point, or none");
        }
        let mut bindings = self.each("bones", &mesh.bones, |this, _, binding| {
            if binding.weights.len() != count {
                let message = format!("`weights` has {} items, for {count} points", binding.weights.len());
                this.flaw("weights", message, "give one for each point");
            }
            let bound = <[_; 3]>::try_from(binding.bound.as_slice()).ok();
            if bound.is_none() && !binding.bound.is_empty() {
                this.flaw(
                    "bound",
                    "`bound` is incomplete".into(),
                    "give an x axis, a y axis and an origin, or none",
                );
            }
            (this.bone("bone", &binding.bone).unwrap_or(0), bound)
        });
        self.steps.pop();

        let (mut influences, unbound) = (Vec::new(), bindings.len() as u16);
        for at in 0..count {
            let weights =
                (0..).zip(&mesh.bones).filter_map(|(binding, it)| Some((binding, *it.weights.get(at)?)));
            let pulls = weights.filter(|&(_, weight)| weight > 0.0);
            let (point, sum) = (at as u16, pulls.clone().map(|(_, weight)| weight).sum::<f32>());
            influences.extend(pulls.map(|(binding, weight)| Influence {
                point,
                binding,
                weight: weight / sum,
            }));
            if sum == 0.0 {
                influences.push(Influence { point, binding: unbound, weight: 1.0 });
                bindings.resize(usize::from(unbound) + 1, (own_bone, None));
            }
        }
        let triangles = triangles.iter().map(|corners| corners.map(|corner| corner as u16)).collect();
        RigMesh { points: mesh.points.clone(), uvs: mesh.uvs.clone(), triangles, bindings, influences }
    }
}

//! Poses the open rig with the game's own poser, straight from the document, so that a drag waits for no bake.

use std::collections::BTreeSet;
use std::sync::Arc;

use eframe::egui::Color32;
use glam::{Affine2, Vec2};
use tickloft_project::document::{Document, File, Rig};
use tickloft_project::edits::meshes::Mesh;
use tickloft_project::edits::{outlines, rigs};
use tickloft_shared::ids::{FrameId, RefKind, RigId};
use tickloft_shared::pack::rig_limits::MAX_RIG_DEPTH;
use tickloft_shared::pack::{self, builtin};
use tickloft_shared::schema::Resolve;
use tickloft_sim::skeleton::{Form, Piece, Poser, Rigs};

use super::Open;
use crate::context::Context;
use crate::context::baking::pictures::Pictures;

/// One picture of a pose, as triangles from the rig's origin.
pub struct Drawn {
    pub slot: usize,
    pub frame: FrameId,
    pub tint: Color32,
    pub mesh: Mesh,
    /// For each point, the spot of the whole picture that it shows, in pixels.
    pub spots: Vec<Vec2>,
}

#[derive(Default)]
pub struct Posed {
    pub bones: Vec<Affine2>,
    /// From the back to the front.
    pub pieces: Vec<Drawn>,
}

impl Drawn {
    /// Whether it is visible at a point.
    pub fn covers(&self, pictures: &Pictures, point: Vec2) -> bool {
        let Some((corners, shares)) = self.mesh.locate(point).filter(|_| self.mesh.contains(point)) else {
            return false;
        };
        let spot = (0..3).map(|at| self.spots[corners[at]] * shares[at]).sum();
        pictures.alpha(&pictures.baked.pack.art.frames[self.frame.index()])(spot) > 0
    }
}

impl Posed {
    /// The box round it, with some room for a rig that has nothing yet.
    pub fn bounds(&self, rig: &Rig) -> (Vec2, Vec2) {
        let ends = rig.bones.iter().zip(&self.bones).flat_map(|(bone, pose)| rigs::ends(bone, *pose));
        let points = self.pieces.iter().flat_map(|piece| piece.mesh.points.iter().copied()).chain(ends);
        let least = Vec2::splat(if self.pieces.is_empty() { 200.0 } else { 16.0 });
        outlines::bounds(&Vec::from_iter(points.chain([-least, least])))
    }
}

/// The open rig in the form that the poser reads, and what that was made from.
pub struct Loaded {
    revision: u64,
    pictures: Arc<Pictures>,
    /// The attachment that is shown in place of its slot's own, since it is selected.
    shown: Option<(usize, usize)>,
    rigs: Result<(Rigs, Poser), String>,
}

/// Numbers frames as the last bake did, and rigs as they are met.
struct Names<'a> {
    pictures: &'a Pictures,
    rigs: Vec<String>,
}

impl Resolve for Names<'_> {
    fn resolve(&mut self, kind: RefKind, name: &str) -> Result<u16, String> {
        Ok(match kind {
            RefKind::Frame => self.pictures.frames.get(name).unwrap_or(&builtin::PIXEL).0,
            RefKind::Rig => self.rigs.iter().position(|own| own == name).unwrap_or_else(|| {
                self.rigs.push(name.to_owned());
                self.rigs.len() - 1
            }) as u16,
            _ => 0,
        })
    }
}

/// A rig and those within it.
fn lowered(doc: &Document, name: &str, first: &Rig, pictures: &Pictures) -> Result<Vec<pack::Rig>, String> {
    let mut level = vec![first];
    for _ in 0..MAX_RIG_DEPTH {
        let within =
            level.iter().flat_map(|rig| rig.attachments()).filter_map(|it| Some(&it.rig.as_ref()?.0));
        level = BTreeSet::from_iter(within)
            .into_iter()
            .filter_map(|name| doc.rigs.get(name))
            .map(|file| &**file)
            .collect();
    }
    if !level.is_empty() {
        return Err("it holds itself, or rigs in it nest too deeply".into());
    }
    let (mut names, mut all) = (Names { pictures, rigs: vec![name.to_owned()] }, Vec::new());
    while let Some(name) = names.rigs.get(all.len()).cloned() {
        let nested = || doc.rigs.get(&name).map(|file| &**file).ok_or(format!("there is no rig `{name}`"));
        let rig = if all.is_empty() { first } else { nested()? };
        // A wrong constraint or spring is mended on the canvas, which needs a picture for that.
        let baked = tickloft_bake::lower_rig(rig, &mut names).or_else(|_| {
            let mut plain = Rig { constraints: Vec::new(), springs: Vec::new(), ..rig.clone() };
            plain.clips.iter_mut().for_each(|clip| clip.constraints.clear());
            tickloft_bake::lower_rig(&plain, &mut names)
        });
        all.push(baked?);
    }
    Ok(all)
}

impl Loaded {
    pub fn refresh<'a>(
        old: &'a mut Option<Box<Self>>,
        cx: &Context,
        open: &Open,
        pictures: &Arc<Pictures>,
    ) -> &'a mut Self {
        let (revision, shown) = (cx.history.revision(), open.art().filter(|_| open.clip.is_none()));
        old.take_if(|old| {
            (old.revision, old.shown) != (revision, shown) || !Arc::ptr_eq(&old.pictures, pictures)
        });
        old.get_or_insert_with(|| {
            let mut rig = File::clone(&open.rig);
            if let Some((slot, own)) = shown {
                let slot = &mut rig.edit().slots[slot];
                (slot.shows, slot.hidden) = (Some(slot.attachments[own].name.clone()), false);
            }
            let rigs = lowered(cx.history.doc(), &open.name, &rig, pictures).map(|all| {
                let rigs = Rigs::new(&all, &pictures.baked.pack.art.frames);
                let poser = Poser::new(&rigs);
                (rigs, poser)
            });
            Box::new(Self { revision, pictures: pictures.clone(), shown, rigs })
        })
    }

    /// At a time of a clip, or at rest. It fails, with the reason, for a rig that has errors.
    pub fn pose(&mut self, at: Option<(usize, f32)>, skin: Option<usize>) -> Result<Posed, String> {
        let (rigs, poser) = self.rigs.as_mut().map_err(|why| why.clone())?;
        let (frames, mut pieces) = (&self.pictures.baked.pack.art.frames, Vec::new());
        poser.pose_at(rigs, RigId(0), at, skin);
        poser.each_piece(rigs, &mut |Piece { slot, frame: id, tint, form, .. }: Piece| {
            let frame = &frames[id.index()];
            let (mesh, spots) = match form {
                Form::Sprite(pose) => {
                    let spots = outlines::rectangle((frame.trim, frame.trim + frame.stored_size()));
                    let points = spots.iter().map(|spot| pose.transform_point2(spot - frame.pivot)).collect();
                    (Mesh { points, triangles: vec![[0, 1, 2], [0, 2, 3]] }, spots)
                }
                Form::Mesh { points, uvs, triangles } => {
                    let triangles = triangles.iter().map(|triangle| triangle.map(usize::from)).collect();
                    (
                        Mesh { points: points.to_vec(), triangles },
                        uvs.iter().map(|uv| uv * frame.size).collect(),
                    )
                }
            };
            let [red, green, blue, alpha] = tint.0;
            pieces.push(Drawn {
                slot,
                frame: id,
                tint: Color32::from_rgba_unmultiplied(red, green, blue, alpha),
                mesh,
                spots,
            });
        });
        Ok(Posed { bones: poser.bones().to_vec(), pieces })
    }
}

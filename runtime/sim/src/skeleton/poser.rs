//! Poses one rig at a time, in memory that is set aside for the largest.

use glam::Affine2;
use tickloft_shared::ids::RigId;
use tickloft_shared::pack::rig_limits::MAX_RIG_DEPTH;

use super::bones::BonePlacer;
use super::mixer::{Look, Mixer};
use super::mixing::{Mixing, Sample};
use super::pieces::{Piece, Pieces};
use super::rig::{LoadedRig, Rigs};

/// A rig in one pose.
#[derive(Default)]
pub(crate) struct Posed {
    /// In the rig's space.
    pub bones: Vec<Affine2>,
    /// From the back.
    pub(super) looks: Vec<Look>,
}

impl Posed {
    /// With room for any of these rigs.
    pub fn for_any<'a>(rigs: impl Iterator<Item = &'a LoadedRig> + Clone) -> Self {
        let most = |count: fn(&LoadedRig) -> usize| rigs.clone().map(count).max().unwrap_or(0);
        Self {
            bones: Vec::with_capacity(most(|it| it.bones.len())),
            looks: Vec::with_capacity(most(|it| it.slots.len())),
        }
    }

    pub fn bytes(&self) -> usize {
        self.bones.capacity() * size_of::<Affine2>() + self.looks.capacity() * size_of::<Look>()
    }
}

pub(super) struct Posing {
    mixer: Mixer,
    placer: BonePlacer,
}

impl Posing {
    pub fn pose(&mut self, rig: &LoadedRig, mixing: &Mixing, out: &mut Posed) {
        self.mixer.mix(rig, mixing);
        self.placer.place(rig, &self.mixer.pose, Some(mixing), &mut out.bones);
        self.mixer.dress(rig, mixing, &mut out.looks);
    }
}

pub struct Poser {
    posing: Posing,
    /// One for each depth of rigs within rigs.
    poses: [Posed; MAX_RIG_DEPTH],
    pieces: Pieces,
    /// What a tool last asked for.
    asked: (RigId, Mixing),
}

impl Poser {
    pub fn new(rigs: &Rigs) -> Self {
        let most = |count: fn(&LoadedRig) -> usize| rigs.all().iter().map(count).max().unwrap_or(0);
        Self {
            posing: Posing {
                mixer: Mixer::new(most(|it| it.channels.rest.len()), most(|it| it.slots.len())),
                placer: BonePlacer::new(most(|it| it.channels.stride)),
            },
            poses: std::array::from_fn(|_| Posed::for_any(rigs.all().iter())),
            pieces: Pieces::new(rigs),
            asked: Default::default(),
        }
    }

    /// For tools. `clip` is a place among the rig's clips with a time, and `skin` one among its skins. With no clip, the
    /// rig is at rest and its constraints are left out: that is the pose in which meshes are bound.
    pub fn pose_at(&mut self, rigs: &Rigs, id: RigId, clip: Option<(usize, f32)>, skin: Option<usize>) {
        let (rig, mut mixing) = (rigs.get(id), Mixing::default());
        mixing.skins[0] = skin.map(|skin| skin as u8);
        let clip = clip.filter(|(clip, seconds)| *clip < rig.clips.len() && seconds.is_finite());
        if let Some((clip, seconds)) = clip {
            let time = seconds.clamp(0.0, rig.clips[clip].seconds);
            mixing.push(Sample {
                clip: Some(clip as u16),
                time,
                elapsed: time,
                fade: 1.0,
                ..Sample::default()
            });
            mixing.age = time;
        }
        self.posing.pose(rig, &mixing, &mut self.poses[0]);
        if clip.is_none() {
            self.poses[0].bones = rig.bones_at_rest();
        }
        self.asked = (id, mixing);
    }

    /// Of the last pose, in the rig's space and its order.
    pub fn bones(&self) -> &[Affine2] {
        &self.poses[0].bones
    }

    /// Visits what the pose of [`Self::pose_at`] shows, from the back.
    pub fn each_piece(&mut self, rigs: &Rigs, visit: &mut dyn FnMut(Piece)) {
        let ([posed, inner @ ..], (id, mixing)) = (&mut self.poses, &self.asked);
        self.pieces.gather(rigs, (*id, mixing, &*posed), Affine2::IDENTITY, &mut self.posing, inner);
        self.pieces.iter(rigs).for_each(visit);
    }

    /// Poses the bones alone, and gives them.
    pub(crate) fn pose_bones(&mut self, rig: &LoadedRig, mixing: &Mixing) -> &[Affine2] {
        let Posing { mixer, placer } = &mut self.posing;
        mixer.mix(rig, mixing);
        placer.place(rig, &mixer.pose, Some(mixing), &mut self.poses[0].bones);
        self.bones()
    }

    pub(crate) fn pose_into(&mut self, rig: &LoadedRig, mixing: &Mixing, out: &mut Posed) {
        self.posing.pose(rig, mixing, out);
    }

    /// What a rig shows, from the back, with `space` leading from the rig's. It is posed now unless `posed` is given.
    #[inline]
    pub(crate) fn pieces<'a>(
        &'a mut self,
        rigs: &'a Rigs,
        (id, mixing, posed): (RigId, &Mixing, Option<&Posed>),
        space: Affine2,
    ) -> impl Iterator<Item = Piece<'a>> + Clone + use<'a> {
        let [own, inner @ ..] = &mut self.poses;
        if posed.is_none() {
            self.posing.pose(rigs.get(id), mixing, own);
        }
        self.pieces.gather(rigs, (id, mixing, posed.unwrap_or(own)), space, &mut self.posing, inner);
        self.pieces.iter(rigs)
    }
}

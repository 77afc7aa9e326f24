//! All that decides one pose of a rig.

use glam::Vec2;
use tickloft_shared::pack::rig_limits::MAX_RIG_LAYERS;

/// The most clips that one skeleton mixes, over all layers. A blend of two counts once.
pub(crate) const MOST_SAMPLES: usize = 8;
pub(crate) const MOST_SKINS: usize = 8;
/// The most bones that one skeleton aims by themselves.
pub(crate) const MOST_GOALS: usize = 4;

/// A clip at a time.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    /// 0 is the base layer.
    pub layer: u8,
    /// With none, it is what lies under the layer.
    pub clip: Option<u16>,
    /// Within the clip.
    pub time: f32,
    /// Since the clip began, over all of its cycles.
    pub elapsed: f32,
    /// A second clip, its time and its share.
    pub partner: Option<(u16, f32, f32)>,
    /// How far it covers the earlier samples of its layer.
    pub fade: f32,
}

impl Sample {
    /// The clip that counts for more, and its time.
    #[inline]
    pub fn leading(&self) -> Option<(u16, f32)> {
        match self.partner {
            Some((clip, time, share)) if share > 0.5 => Some((clip, time)),
            _ => self.clip.map(|clip| (clip, self.time)),
        }
    }
}

/// A point of the rig's space that constraints turn to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Goal {
    pub bone: u16,
    pub point: Vec2,
    /// At 0 it is no goal.
    pub weight: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Mixing {
    /// By layer, and then from the oldest.
    samples: [Sample; MOST_SAMPLES],
    count: usize,
    /// Of the layers over the base.
    pub weights: [f32; MAX_RIG_LAYERS - 1],
    /// A later one is worn over an earlier one.
    pub skins: [Option<u8>; MOST_SKINS + 1],
    /// Each is for the constraints of its bone.
    pub goals: [Goal; MOST_GOALS],
    /// For the constraints that have no target, and no goal of their own.
    pub shared_goal: Goal,
    /// Seconds since the character appeared, for rigs in its slots that play by themselves.
    pub age: f32,
}

impl Mixing {
    #[inline]
    pub fn push(&mut self, sample: Sample) {
        self.samples[self.count] = sample;
        self.count += 1;
    }

    #[inline]
    pub fn samples(&self) -> &[Sample] {
        &self.samples[..self.count]
    }

    #[inline]
    pub fn layers(&self) -> impl Iterator<Item = &[Sample]> {
        self.samples().chunk_by(|a, b| a.layer == b.layer)
    }

    #[inline]
    pub fn weight(&self, layer: u8) -> f32 {
        usize::from(layer).checked_sub(1).map_or(1.0, |over| self.weights[over])
    }

    /// For what cannot blend: the sample that counts most in each layer that counts by half, from the base up.
    #[inline]
    pub fn leaders(&self) -> impl Iterator<Item = &Sample> {
        let leaders = self.layers().filter_map(|layer| layer.iter().rfind(|sample| sample.fade >= 0.5));
        leaders.filter(|sample| self.weight(sample.layer) >= 0.5)
    }

    /// Calls `visit` with each layer, clip and time, and how much that counts within the pose.
    pub fn each_share(&self, mut visit: impl FnMut(u8, u16, f32, f32)) {
        for layer in self.layers() {
            let mut left = self.weight(layer[0].layer);
            for sample in layer.iter().rev() {
                let (weight, share) = (left * sample.fade, sample.partner.map_or(0.0, |it| it.2));
                sample
                    .clip
                    .into_iter()
                    .for_each(|clip| visit(sample.layer, clip, sample.time, weight * (1.0 - share)));
                sample
                    .partner
                    .into_iter()
                    .for_each(|(clip, time, _)| visit(sample.layer, clip, time, weight * share));
                left -= weight;
            }
        }
    }
}

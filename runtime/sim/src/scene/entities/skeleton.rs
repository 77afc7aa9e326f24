//! What each skeleton is playing, wearing and aiming at. Its pose follows from this, and is not kept.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tickloft_shared::game::{Repeat, Skeleton};
use tickloft_shared::pack::rig_limits::MAX_RIG_LAYERS;

use super::columns::Table;
use super::spawn::{FromSpawn, SpawnContext};
use crate::core::entity::Entity;
use crate::core::math::MinMax;
use crate::skeleton::{Goal, LoadedRig, MOST_GOALS, MOST_SAMPLES, MOST_SKINS, Mixing, Sample};

/// One clip on one layer. Clips, layers and skins are places in the rig's lists.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Play {
    /// With none, it fades the layer out.
    pub clip: Option<u16>,
    /// A second clip that keeps in step with it, and that one's `share`.
    pub partner: Option<u16>,
    pub share: f32,
    /// Seconds into the cycle of `clip`, and how many of them the last step added. In a rig that holds others, it
    /// runs on past the end of a clip that has `ended`.
    pub time: f32,
    pub advanced: f32,
    pub cycles: u32,
    pub speed: f32,
    /// How far it covers the earlier plays of its layer: now, before the last step, and what each step adds.
    pub fade: f32,
    pub fade_before: f32,
    pub fade_step: f32,
    pub layer: u8,
    /// It has had a step, so the signals at its very start have been sent.
    pub started: bool,
    pub ended: bool,
    /// At its end, it gives way to the component's clip or fades out.
    pub hands_back: bool,
    /// The component chose it, and no script or rule.
    pub is_own: bool,
}

impl Play {
    /// `behind` is the share of the last step that is left out.
    #[inline]
    fn sample(&self, rig: &LoadedRig, behind: f32) -> Sample {
        let fade = self.fade - (self.fade - self.fade_before) * behind;
        let Some(clip) = self.clip.map(|clip| &rig.clips[usize::from(clip)]) else {
            return Sample { layer: self.layer, fade, ..Sample::default() };
        };
        let within = self.time - self.advanced * behind;
        let has_wrapped = within < 0.0 && self.cycles > 0 && clip.repeat != Repeat::Once;
        let time = clip.time_after(if has_wrapped { within + clip.cycle() } else { within });
        let partner =
            self.partner.map(|it| (it, time / clip.seconds * rig.clips[usize::from(it)].seconds, self.share));
        let elapsed = (self.cycles as f32 * clip.cycle() + within).at_least(0.0);
        Sample { layer: self.layer, clip: self.clip, time, elapsed, partner, fade }
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct SkeletonState {
    count: u8,
    /// Of the layers over the base.
    pub weights: [f32; MAX_RIG_LAYERS - 1],
    /// Those that scripts and rules have put on, from the earliest.
    pub skins: [Option<u8>; MOST_SKINS],
    /// By layer, and then from the oldest. Those past `count` are blank.
    plays: [Play; MOST_SAMPLES],
}

impl SkeletonState {
    pub fn new(skeleton: &Skeleton, rig: &LoadedRig) -> Self {
        let mut state = Self::default();
        state.weights.iter_mut().zip(&rig.layers).for_each(|(weight, layer)| *weight = layer.weight);
        if let clip @ Some(_) = skeleton.clip.and_then(|clip| rig.clip(clip)) {
            state.push(Play {
                clip,
                speed: 1.0,
                fade: 1.0,
                fade_before: 1.0,
                is_own: true,
                ..Play::default()
            });
        }
        state
    }

    #[inline]
    pub fn plays(&self) -> &[Play] {
        &self.plays[..usize::from(self.count).min(MOST_SAMPLES)]
    }

    #[inline]
    pub fn plays_mut(&mut self) -> &mut [Play] {
        &mut self.plays[..usize::from(self.count).min(MOST_SAMPLES)]
    }

    /// The place of a layer's newest play.
    #[inline]
    pub fn newest(&self, layer: u8) -> Option<usize> {
        self.plays().iter().rposition(|play| play.layer == layer)
    }

    /// Where there is no room, the oldest play that is fading out goes, and the one after it takes its place.
    pub fn push(&mut self, play: Play) {
        if self.plays().len() == MOST_SAMPLES {
            let oldest = self.plays.windows(2).position(|pair| pair[0].layer == pair[1].layer);
            let oldest = oldest.expect("there are more plays than layers");
            self.remove(oldest);
            (self.plays[oldest].fade, self.plays[oldest].fade_before) = (1.0, 1.0);
        }
        let (place, len) = (self.plays().partition_point(|own| own.layer <= play.layer), self.plays().len());
        self.plays.copy_within(place..len, place + 1);
        (self.plays[place], self.count) = (play, self.count + 1);
    }

    fn remove(&mut self, place: usize) {
        self.plays.copy_within(place + 1.., place);
        (self.plays[MOST_SAMPLES - 1], self.count) = (Play::default(), self.count - 1);
    }

    /// Removes the plays that are wholly covered, and one that has faded its layer out.
    #[inline]
    pub fn drop_covered(&mut self) {
        let mut covered = None;
        for place in (0..self.plays().len()).rev() {
            let Play { layer, fade, clip, .. } = self.plays[place];
            if covered == Some(layer) || fade >= 1.0 && clip.is_none() {
                self.remove(place);
            }
            covered = if fade >= 1.0 { Some(layer) } else { covered };
        }
    }
}

/// Something that constraints turn to.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Aim {
    pub bone: u16,
    /// With none, it is `point`, which is in the world.
    pub entity: Entity,
    pub point: Vec2,
    /// In the rig's space, and how much it counts. Each has what it was before the last step.
    pub local: [Vec2; 2],
    pub weight: [f32; 2],
    /// What each step adds to the weight. At 0, this aim is not in use.
    pub weight_step: f32,
}

impl Aim {
    #[inline]
    fn goal(&self, behind: f32) -> Goal {
        let ([point, earlier], [weight, before]) = (self.local, self.weight);
        Goal {
            bone: self.bone,
            point: point + (earlier - point) * behind,
            weight: weight + (before - weight) * behind,
        }
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Aims {
    /// Those that scripts and rules have given to single bones.
    pub given: [Aim; MOST_GOALS],
    /// At what the component's `aim_at` finds.
    pub nearest: Aim,
}

impl Aims {
    /// Follows a shift of the whole world.
    pub fn shift(&mut self, by: Vec2) {
        let all = self.given.iter_mut().chain([&mut self.nearest]);
        all.filter(|aim| aim.weight_step != 0.0).for_each(|aim| aim.point += by);
    }
}

impl FromSpawn for SkeletonState {
    fn from_spawn(spawn: &SpawnContext) -> Self {
        let skeleton = spawn.fields(|prefab| &prefab.skeleton);
        Self::new(skeleton, spawn.level.rigs.get(skeleton.rig))
    }
}

impl Table<'_> {
    /// What poses a row's skeleton, with the share `behind` of the last step left out. It has no `age`.
    #[inline]
    pub fn mixing(&self, row: usize, skeleton: &Skeleton, rig: &LoadedRig, behind: f32) -> Mixing {
        let (state, mut mixing) = (&self.skeleton[row], Mixing::default());
        state.plays().iter().for_each(|play| mixing.push(play.sample(rig, behind)));
        mixing.weights = state.weights;
        mixing.skins[0] = skeleton.skin.and_then(|skin| rig.skin(skin));
        mixing.skins[1..].copy_from_slice(&state.skins);
        if let Some(aims) = self.aims.get(row) {
            (mixing.goals, mixing.shared_goal) =
                (aims.given.each_ref().map(|aim| aim.goal(behind)), aims.nearest.goal(behind));
        }
        mixing
    }
}

//! What is done to the whole picture: which passes a frame has, and the textures and pipelines that they use.

mod filters;
mod full_post;
mod plan;
mod targets;

use glam::Vec2;
use tickloft_shared::draw::{
    Blur, DrawList, EffectList, EffectRoom, EffectUse, FrameEffects, ScreenMaterial, Shading, Wave,
};
use tickloft_shared::game::Bloom;

pub(crate) use self::filters::Filters;
use self::filters::Reading;
pub(crate) use self::full_post::FullPost;
pub(crate) use self::plan::{Fill, Pass, Plan};
pub(crate) use self::targets::Targets;
use crate::layout::Layout;
use crate::upload::Writer;

#[derive(Default)]
pub(crate) struct Effects {
    pub plan: Plan,
    /// Each exists once a scene has needed it.
    pub filters: Option<Filters>,
    pub full_post: Option<FullPost>,
    /// Byte offsets in this frame's slot.
    readings_at: usize,
    pub uniforms_at: usize,
}

impl Effects {
    /// The most that effects append to a frame's upload buffer.
    pub fn upload_bytes(list: &DrawList) -> usize {
        let EffectList { uses, now } = &list.effects;
        let is_plain = *uses == EffectUse::default() && *now == FrameEffects::default();
        if is_plain { 0 } else { Plan::UPLOAD_BYTES + FullPost::UPLOAD_BYTES }
    }

    /// Where one of the plan's readings is in this frame's slot.
    pub fn reading_at(&self, nth: usize) -> usize {
        self.readings_at + nth * size_of::<Reading>()
    }

    /// Appends what the plan's passes read.
    pub fn write(&mut self, writer: &mut Writer, list: &DrawList, layout: &Layout, targets: &Targets) {
        self.readings_at = writer.append(4, bytemuck::cast_slice(&self.plan.readings));
        if self.plan.room.full_post {
            self.uniforms_at = FullPost::write(writer, list, layout, targets.size());
        }
    }
}

/// Frames that between them use every pipeline of a scene's effects. None of them replaces a picture that is kept.
pub(crate) fn warm_up_effects(uses: &EffectUse) -> impl Iterator<Item = FrameEffects> {
    let EffectRoom { full_post, chain, spare, .. } = uses.room;
    // The picture is one pixel: the wide blur goes through every level, and the narrow one needs a copy.
    let blur = |radius| Some(Blur { before: 0, radius });
    let mut ready = FrameEffects::default();
    ready.waves[0] = full_post.then_some(Wave { center: Vec2::ZERO, radius: 1.0, width: 1.0, strength: 0.0 });
    ready.bloom = (full_post && chain).then(|| Bloom { radius: 1e4, ..Bloom::default() });
    ready.blurs = [blur(1e4), blur(0.5)].map(|blur| blur.filter(|_| chain && spare));
    let materials = uses.materials.iter().map(|&material| {
        let mut frame = FrameEffects::default();
        frame.materials[0] =
            Some(ScreenMaterial { shading: Shading::new(material), block: 0, over_screens: true });
        frame
    });
    let copy =
        FrameEffects { keep: uses.room.previous.then_some(Plan::REHEARSAL), ..FrameEffects::default() };
    materials.chain([ready, copy]).filter(|frame| *frame != FrameEffects::default())
}

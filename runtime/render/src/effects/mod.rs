//! What is done to the whole picture: which passes a frame has, and the textures and pipelines that they use.

mod filters;
mod full_post;
mod plan;
mod targets;

use glam::{UVec2, Vec2};
use tickloft_shared::draw::{
    Blur, DrawList, EffectList, EffectRoom, EffectUse, FrameEffects, ScreenMaterial, Shading, Wave,
};
use tickloft_shared::game::Bloom;

use self::filters::{Filters, Reading};
use self::full_post::FullPost;
pub(crate) use self::plan::{Fill, Pass, Plan};
pub(crate) use self::targets::Targets;
use crate::layout::Layout;
use crate::upload::Writer;
use crate::{RenderError, Renderer};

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

impl Renderer {
    /// Plans the frame's passes on a target of `size`, and makes whatever they need and is not there.
    pub(crate) fn plan_passes(
        &mut self,
        list: &DrawList,
        layout: &Layout,
        size: UVec2,
    ) -> Result<(), RenderError> {
        let (device, pipelines, effects) = (&self.device, &self.pipelines, &mut self.effects);
        // Textures that have to grow lose what they hold.
        let fits = size.cmple(self.targets.size()).all();
        effects.plan.make(list, layout, self.targets.kept.filter(|_| fits));
        if effects.plan.uses_textures() {
            let (size, room) = (size.max(self.targets.size()), effects.plan.room.union(self.targets.room()));
            self.targets.provide(device, pipelines, size, room)?;
        }
        if !effects.plan.readings.is_empty() && effects.filters.is_none() {
            effects.filters = Some(Filters::new(device, pipelines));
            self.made += 1;
        }
        if effects.plan.room.full_post {
            let post = effects.full_post.get_or_insert_with(|| FullPost::new(device, pipelines));
            self.made += u64::from(post.bind(device, pipelines, &self.upload, self.targets.bloom())?);
            let mut pages = list.effects.now.tables.iter().flatten().map(|table| table.page);
            if let Some(page) = pages.find(|&page| self.atlas.bind_group(page).is_none()) {
                return Err(RenderError::PageNotLoaded(page));
            }
        }
        Ok(())
    }

    /// Checks the materials that cover a frame, and makes what they lack. True if it has any.
    pub(crate) fn require_screen_materials(&mut self, list: &DrawList) -> Result<bool, RenderError> {
        let (now, mut any) = (&list.effects.now, false);
        for material in now.materials.into_iter().chain([now.crossing.and_then(|own| own.material)]).flatten()
        {
            if material.block as usize >= list.shading.blocks.len() {
                return Err(RenderError::BadBatch);
            }
            self.require_screen_material(material.shading.material)?;
            self.materials.check(&self.atlas, material.shading)?;
            any = true;
        }
        Ok(any)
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

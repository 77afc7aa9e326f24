//! The textures between a frame's passes. All but the chain's have one size, and a picture lies at its texture's origin.

use glam::UVec2;
use tickloft_shared::draw::{CHAIN_LEVELS, EffectRoom, halved};
use wgpu::{BindingResource, TextureFormat, TextureUsages};

use super::plan::{BLOOM_LEVEL, Kept, Surface};
use crate::RenderError;
use crate::pipelines::{Pipelines, bind_group};
use crate::textures::texture;

/// Every GLES 3.0 GPU draws to it and filters it. It is as small as 8-bit colour, with four times the steps for the
/// dim rim of a glow.
pub(super) const CHAIN_FORMAT: TextureFormat = TextureFormat::Rgb10a2Unorm;

pub(crate) struct Picture {
    pub view: wgpu::TextureView,
    pub bind_group: wgpu::BindGroup,
}

#[derive(Default)]
pub(crate) struct Targets {
    size: UVec2,
    pictures: [Option<Picture>; 2],
    behind: Option<Picture>,
    previous: Option<Picture>,
    /// From level 1, which is halved once.
    levels: [Option<Picture>; CHAIN_LEVELS as usize],
    /// What `previous` holds.
    pub kept: Option<Kept>,
    /// Textures made so far.
    pub made: u64,
}

impl Targets {
    /// Leaves it with the first picture and what `room` names, for a target of `size`. What it has of those stays.
    pub fn provide(
        &mut self,
        device: &wgpu::Device,
        pipelines: &Pipelines,
        size: UVec2,
        room: EffectRoom,
    ) -> Result<(), RenderError> {
        let size = size.max(UVec2::ONE);
        if size != self.size {
            *self = Self { size, made: self.made, ..Self::default() };
        }
        self.kept.take_if(|_| !room.previous);
        let [first, spare] = &mut self.pictures;
        let whole = [
            (first, true),
            (spare, room.spare),
            (&mut self.behind, room.behind),
            (&mut self.previous, room.previous),
        ];
        let whole = whole.into_iter().map(|(slot, wanted)| (slot, wanted, size, pipelines.format));
        let levels = (1..)
            .zip(&mut self.levels)
            .map(|(level, slot)| (slot, room.chain, halved(size, level), CHAIN_FORMAT));
        for (slot, wanted, size, format) in whole.chain(levels) {
            if !wanted {
                *slot = None;
            } else if slot.is_none() {
                let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
                let view = texture(device, size, format, usage)?.create_view(&Default::default());
                let resources =
                    [BindingResource::TextureView(&view), BindingResource::Sampler(&pipelines.linear)];
                *slot = Some(Picture {
                    bind_group: bind_group(device, &pipelines.world_layout, resources),
                    view,
                });
                self.made += 1;
            }
        }
        Ok(())
    }

    /// Zero until it has a texture.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The textures that it has.
    pub fn room(&self) -> EffectRoom {
        EffectRoom {
            full_post: false,
            chain: self.levels[0].is_some(),
            spare: self.pictures[1].is_some(),
            behind: self.behind.is_some(),
            previous: self.previous.is_some(),
        }
    }

    pub fn behind(&self) -> Option<&wgpu::TextureView> {
        self.behind.as_ref().map(|picture| &picture.view)
    }

    /// The level that bloom ends on.
    pub fn bloom(&self) -> Option<&wgpu::TextureView> {
        self.levels[BLOOM_LEVEL as usize - 1].as_ref().map(|picture| &picture.view)
    }

    pub fn get(&self, surface: Surface) -> &Picture {
        let slot = match surface {
            Surface::Picture(nth) => &self.pictures[nth],
            Surface::Behind => &self.behind,
            Surface::Previous => &self.previous,
            Surface::Level(level) => &self.levels[level as usize - 1],
        };
        slot.as_ref().expect("it is provided with all that a plan names")
    }
}

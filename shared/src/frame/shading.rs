//! What is drawn with a material: its sprites, and the numbers that differ from one to the next.

use bytemuck::{Pod, Zeroable};

use super::draw::Instance;
use crate::ids::{MaterialId, PageId};

/// What the instances of a batch with a material have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shading {
    pub material: MaterialId,
    /// The page of their masks' frames, if any of them has a mask.
    pub mask_page: Option<PageId>,
}

/// One use of a material. Any number of instances can share it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ShadingBlock {
    /// As the pack's material lays them out.
    pub parameters: [f32; 16],
    /// Free for the mask and for what else differs between entities.
    pub rest: [f32; 16],
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ShadedSprite {
    pub instance: Instance,
    /// Its place in [`ShadingList::blocks`].
    pub block: u32,
}

/// The capacities are fixed when a scene loads.
#[derive(Clone, Debug, Default)]
pub struct ShadingList {
    pub sprites: Vec<ShadedSprite>,
    pub blocks: Vec<ShadingBlock>,
}

impl ShadingList {
    pub fn clear(&mut self) {
        self.sprites.clear();
        self.blocks.clear();
    }
}

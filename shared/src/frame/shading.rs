//! What is drawn with a material: its sprites, and the numbers that differ from one to the next.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::draw::Instance;
use crate::ids::{MaterialId, PageId};

/// What the instances of a batch with a material have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shading {
    pub material: MaterialId,
    /// The page of their masks' frames, if any of them has a mask.
    pub mask_page: Option<PageId>,
    /// The pages of the frames that their material's textures are, in the order of those parameters.
    pub texture_pages: [PageId; 2],
}

impl Shading {
    /// With no mask, and any textures on the built-in page.
    pub const fn new(material: MaterialId) -> Self {
        Self { material, mask_page: None, texture_pages: [PageId(0); 2] }
    }
}

/// One use of a material, as shaded.wgsl reads it. Any number of instances can share it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ShadingBlock {
    /// As the pack's material lays them out.
    pub parameters: [f32; 16],
    /// The columns of a transform, from the batch's space to shares of the whole thing that the instances are pieces
    /// of. All are zero where each instance is a whole thing.
    pub area: [f32; 6],
    /// How far a quad grows past its untrimmed picture, in the batch's units.
    pub reach: f32,
    /// From 0 to 1, and steady for an entity.
    pub seed: f32,
    /// How far a transition has come, from 0 to 1.
    pub progress: f32,
    /// The entity's age in seconds.
    pub age: f32,
    pub spare: f32,
    pub mask: BlockMask,
}

/// What confines the instances of a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct BlockMask {
    /// One of the constants.
    pub shape: u32,
    /// The columns of a transform, from the batch's space to the mask's.
    pub from_world: [f32; 6],
    /// It reaches this far each way from the origin of its space.
    pub half_size: Vec2,
    /// The index of the frame of a [`Self::FRAME`].
    pub frame: u32,
    /// That of the corners of a [`Self::BOX`].
    pub radius: f32,
    /// The width of a shape's edge, in the mask's units. It is never drawn narrower than a pixel.
    pub softness: f32,
    /// 1 to show what is outside instead.
    pub invert: u32,
}

impl BlockMask {
    pub const NONE: u32 = 0;
    /// The alpha of a whole, untrimmed frame. Tiles cannot have this one.
    pub const FRAME: u32 = 1;
    pub const BOX: u32 = 2;
    pub const ELLIPSE: u32 = 3;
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
    /// The seconds that materials see, in the world and on the screen.
    pub time: f32,
    pub screen_time: f32,
}

impl ShadingList {
    pub fn clear(&mut self) {
        self.sprites.clear();
        self.blocks.clear();
    }
}

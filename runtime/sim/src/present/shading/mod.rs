//! Sends what has a material or a mask to the draw list, as batches with a [`Shading`].
//!
//! Each use of a material adds one block of numbers to the list, and each of its instances names that block. So only
//! the material and the pages part two batches, and never the values.

mod masks;
mod room;
pub(super) mod sprites;
pub(super) mod widgets;

use glam::{Affine2, Vec2};
pub(super) use room::make_room;
use tickloft_shared::draw::{Batch, Instance, ShadedSprite, Shading, ShadingBlock, ShadingList};
use tickloft_shared::game::Material;
use tickloft_shared::ids::MaterialId;
use tickloft_shared::pack::Pack;

use self::masks::DrawnMask;
use super::batcher::Batcher;
pub(super) use super::batcher::Shaded;
use super::camera::DrawnCamera;
use super::{LayerView, sprite_effects};
use crate::core::entity::EntityRow;
use crate::core::math::{MinMax, Rect, Rng};
use crate::scene::World;
use crate::scene::level::Parameters;
use crate::systems::fields::material;
use crate::systems::values;

/// Materials' time starts again from 0 after this many seconds, up to which an `f32` holds a quarter of a millisecond.
const TIME_PERIOD: f64 = 3600.0;

impl Shaded {
    /// Adds a block to the list, with the reach that the material asks for.
    fn new(
        pack: &Pack,
        (material, parameters): (MaterialId, Parameters),
        mask: Option<DrawnMask>,
        list: &mut ShadingList,
    ) -> Self {
        let (baked, DrawnMask { mask, page }) = (&pack.materials[material.index()], mask.unwrap_or_default());
        let texture_pages = baked.texture_pages(&parameters, &pack.art.frames);
        list.blocks.push(ShadingBlock {
            parameters,
            reach: baked.reach_of(&parameters),
            mask,
            ..ShadingBlock::default()
        });
        Self {
            shading: Shading { material, mask_page: page, texture_pages },
            block: list.blocks.len() as u32 - 1,
        }
    }

    /// For what has a mask and no material.
    fn masked(world: &World, mask: DrawnMask, list: &mut ShadingList) -> Option<Self> {
        let (pack, plain) = (&world.level.pack, world.level.materials.plain?);
        Some(Self::new(pack, (plain, pack.materials[plain.index()].defaults()), Some(mask), list))
    }

    /// For a tile map or a particle effect.
    pub fn of_use(world: &World, given: Option<&Material>, list: &mut ShadingList) -> Option<Self> {
        let pack = &world.level.pack;
        Some(Self::new(
            pack,
            material::of_use(pack, given?, |value| values::get(world, value, None))?,
            None,
            list,
        ))
    }

    /// For an entity's sprite or shapes: its material, and the mask above it. `None` if it has neither.
    pub fn of_entity(
        world: &World,
        at: EntityRow,
        layer_view: LayerView,
        list: &mut ShadingList,
    ) -> Option<Self> {
        let mask = masks::above(world, at, layer_view);
        let Some(chosen) = material::chosen(world, at) else { return Self::masked(world, mask?, list) };
        let shaded =
            Self::new(&world.level.pack, (chosen, material::parameters(world, at, chosen)), mask, list);
        let (block, table) = (shaded.block_in(list), &world.tables[at.pool]);
        block.seed = Rng(table.entity(at.row).key().serial.into()).unit();
        block.age = sprite_effects::clock(world, layer_view.blend)(table.born[at.row]);
        Some(shaded)
    }

    /// For an entity's label and bar, which take the mask above it and not its material. `offset` is their parallax.
    pub fn of_label(
        world: &World,
        at: EntityRow,
        (camera, blend, offset): (&DrawnCamera, f32, Vec2),
        list: &mut ShadingList,
    ) -> Option<Self> {
        Self::masked(
            world,
            masks::above(world, at, LayerView { view: camera.view, offset, blend, camera })?,
            list,
        )
    }

    pub fn block_in(self, list: &mut ShadingList) -> &mut ShadingBlock {
        &mut list.blocks[self.block as usize]
    }

    pub fn sprite(self, instance: Instance) -> ShadedSprite {
        ShadedSprite { instance, block: self.block }
    }
}

/// Sets the time that materials see. The world's stops while the game is paused, and the screens' does not.
/// `extra` is for a tool, whose scene never steps.
pub(super) fn set_time(world: &World, blend: f32, extra: f64, list: &mut ShadingList) {
    let seconds = |steps: u32, blend: f32| {
        let steps = (f64::from(steps) - 1.0 + f64::from(blend)).at_least(0.0);
        libm::fmod(steps / f64::from(world.level.rate) + extra, TIME_PERIOD) as f32
    };
    list.time = seconds(world.state.now.time, if world.state.stopped() { 1.0 } else { blend });
    list.screen_time = seconds(world.state.now.steps, blend);
}

/// The inverse of a transform. What is flat has none, and gets one that leads far from everything.
fn inverse(transform: Affine2) -> Affine2 {
    let inverse = (transform.matrix2.determinant() != 0.0).then(|| transform.inverse());
    inverse.filter(Affine2::is_finite).unwrap_or(Affine2::from_translation(Vec2::splat(1e9)))
}

/// A block's `area`, for a rectangle in the space that `transform` leads from.
pub(super) fn area(transform: Affine2, rect: Rect) -> [f32; 6] {
    inverse(transform * Affine2::from_translation(rect.min) * Affine2::from_scale(rect.size()))
        .to_cols_array()
}

impl Batcher<'_> {
    pub fn add_shaded(&mut self, instances: &[Instance], shaded: Shaded) {
        let first = self.list.shading.sprites.len();
        self.list.shading.sprites.extend(instances.iter().map(|&instance| shaded.sprite(instance)));
        self.cut_shaded(first, shaded);
    }

    /// Shades what has been pushed to the list's plain instances from `from` on.
    pub fn shade_from(&mut self, from: usize, shaded: Shaded) {
        let first = self.list.shading.sprites.len();
        self.list
            .shading
            .sprites
            .extend(self.list.instances.drain(from..).map(|instance| shaded.sprite(instance)));
        self.cut_shaded(first, shaded);
    }

    /// Adds a batch for each stretch of one page, in the shaded sprites from `first` on.
    fn cut_shaded(&mut self, mut first: usize, shaded: Shaded) {
        while let Some(batch) = self.cutter.shaded_batch(&self.list.shading.sprites, first, shaded.shading) {
            first = batch.instances.end as usize;
            self.add_batch(batch);
        }
    }
}

impl super::batcher::Cutter {
    /// The longest batch that starts at `first`, if any sprite is left.
    fn shaded_batch(&self, sprites: &[ShadedSprite], first: usize, shading: Shading) -> Option<Batch> {
        let page = self.page(&sprites.get(first)?.instance);
        let len = sprites[first..].iter().take_while(|sprite| self.page(&sprite.instance) == page).count();
        Some(Batch { shading: Some(shading), ..Batch::sprites(page, first as u32..(first + len) as u32) })
    }
}

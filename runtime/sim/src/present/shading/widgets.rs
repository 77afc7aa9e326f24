//! Widgets' materials and masks. Widgets are painted as plain instances, and the stretches that are noted here are
//! moved among the shaded sprites when batches are cut.

use std::ops::Range;

use glam::Affine2;
use tickloft_shared::draw::{Batch, DrawList, ShadingList, Viewport};
use tickloft_shared::game::{Widget, WidgetMask};

use super::masks::DrawnMask;
use super::{Shaded, area};
use crate::core::math::{Rect, Rng};
use crate::present::batcher::Cutter;
use crate::present::painter::Painter;
use crate::scene::World;
use crate::systems::fields::material;
use crate::ui::Values;

/// The most stretches and blocks that one widget adds.
pub(super) const MOST_STRETCHES: usize = 3;
pub(super) const MOST_BLOCKS: usize = 2;

/// The stretches of a frame's plain instances that are to be shaded, in order.
#[derive(Default)]
pub(in crate::present) struct WidgetShading {
    /// It has no capacity in a scene whose widgets are all plain.
    pub(super) stretches: Vec<(Range<usize>, Shaded)>,
}

/// One node, as it has just been painted.
pub(in crate::present) struct PaintedWidget {
    pub tree: usize,
    pub node: usize,
    /// The instances of its box and icon, and those of its text. A scroll bar lies between them.
    pub body: Range<usize>,
    pub text: Range<usize>,
    /// The first node whose mask counts. A dragged widget has left its parents behind.
    pub root: usize,
}

pub(super) fn is_shaded(widget: &Widget) -> bool {
    widget.material.is_some() || widget.mask.is_some()
}

impl WidgetShading {
    #[inline]
    pub fn note(
        &mut self,
        world: &World,
        blend: f32,
        painter: &Painter,
        painted: PaintedWidget,
        list: &mut ShadingList,
    ) {
        let PaintedWidget { tree, node, body, text, root } = painted;
        if self.stretches.capacity() == 0 || body.start == text.end {
            return;
        }
        let level = world.level;
        let drawn_rect = |node| {
            let Rect { min, max } = painter.snap(world.state.menus.place(level, tree, node, blend).0);
            Rect { min: min / painter.density, max: max / painter.density }
        };
        let lineage = std::iter::successors(Some(node), |&node| level.trees[tree].nodes[node].parent);
        let mask = lineage.take_while(|&node| node >= root).find_map(|node| {
            let part = level.widget_at(tree, node);
            let rounded = |radius| DrawnMask::rounded(Affine2::IDENTITY, drawn_rect(node), radius);
            Some(match part.widget.mask? {
                WidgetMask::Round => rounded(f32::MAX),
                WidgetMask::Box => rounded(part.style.radius * painter.scale / painter.density.y),
                WidgetMask::Picture { frame } => {
                    DrawnMask::picture(Affine2::IDENTITY, drawn_rect(node), frame, painter.frames)
                }
            })
        });
        let values = Values { level, table: &world.state.values, tree, node };
        let given = world.state.timelines.widgets.widget_at(level, tree, node).widget.material.as_ref();
        let own = given
            .and_then(|given| material::of_use(&level.pack, given, |value| values.get(value)))
            .map(|material| {
                let shaded = Shaded::new(&level.pack, material, mask, list);
                let block = shaded.block_in(list);
                block.seed = Rng(node as u64).unit();
                // A lone picture is a whole thing, as a sprite is. The pieces of a box would overlap if they grew.
                if body.len() != 1 {
                    block.area = area(Affine2::IDENTITY, drawn_rect(node));
                    block.reach *= f32::from(body.is_empty());
                }
                shaded
            });
        let masked = mask.and_then(|mask| Shaded::masked(world, mask, list));
        let of_text = if body.is_empty() { own.or(masked) } else { masked };
        let stretches: [_; MOST_STRETCHES] =
            [(body.clone(), own.or(masked)), (body.end..text.start, masked), (text, of_text)];
        let stretches = stretches.into_iter().filter(|(range, _)| !range.is_empty());
        self.stretches.extend(stretches.filter_map(|(range, shaded)| Some((range, shaded?))));
    }

    /// Adds the screen's batches for a range of the list's instances, which holds each stretch whole or not at all.
    pub fn cut(
        &self,
        list: &mut DrawList,
        cutter: &mut Cutter,
        mut range: Range<usize>,
        clip: Option<Viewport>,
    ) {
        let (first, end) =
            (self.stretches.partition_point(|(stretch, _)| stretch.start < range.start), range.end);
        for (stretch, shaded) in self.stretches[first..].iter().take_while(|(stretch, _)| stretch.end <= end)
        {
            cutter.cut(&mut list.screen_batches, &list.instances[range.start..stretch.start], clip);
            let (mut from, sprites) = (list.shading.sprites.len(), &mut list.shading.sprites);
            sprites.extend(list.instances[stretch.clone()].iter().map(|&instance| shaded.sprite(instance)));
            while let Some(batch) = cutter.shaded_batch(sprites, from, shaded.shading) {
                from = batch.instances.end as usize;
                Batch { clip, ..batch }.add_to(&mut list.screen_batches);
            }
            range.start = stretch.end;
        }
        cutter.cut(&mut list.screen_batches, &list.instances[range], clip);
    }

    /// Call it when all has been cut. It takes the stretches out of the plain instances, whose batches have not
    /// counted them.
    pub fn finish(&mut self, list: &mut DrawList) {
        let Some(mut kept) = self.stretches.first().map(|(first, _)| first.start) else { return };
        let next_starts =
            self.stretches[1..].iter().map(|(next, _)| next.start).chain([list.instances.len()]);
        for ((stretch, _), next) in self.stretches.iter().zip(next_starts) {
            list.instances.copy_within(stretch.end..next, kept);
            kept += next - stretch.end;
        }
        list.instances.truncate(kept);
        self.stretches.clear();
    }
}

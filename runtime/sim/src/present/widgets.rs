//! Draws the open screens.

use std::ops::Range;

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::draw::{Blur, DrawList, Viewport};
use tickloft_shared::game::{Transition, WidgetKind};

use super::field;
use super::letters::{self, Words};
use super::painter::Painter;
use super::shading::widgets::{PaintedWidget, WidgetShading};
use crate::core::math::{MinMax, Rect, ease};
use crate::input::Input;
use crate::scene::World;
use crate::scene::level::{Level, WidgetRef};
use crate::scene::state::{DraggedWidget, LayoutBox, OpenScreen};

/// From this instance on, drawing is confined to this part of the viewport.
pub(super) type ClipRegion = (usize, Option<Viewport>);

pub(super) fn most_instances(level: &Level) -> usize {
    let each = |part: WidgetRef| {
        // Nine slices, two rims of eight and an icon; then up to three rounded boxes of seven.
        let boxes = if matches!(part.widget.kind, WidgetKind::Box) { 26 } else { 47 };
        boxes
            + usize::from(part.node.camera.is_some())
            + 7 * usize::from(part.widget.scroll)
            + part.node.letters.len() * (1 + usize::from(part.style.outline > 0.0))
    };
    let of_nodes =
        |tree, nodes: Range<usize>| nodes.map(|node| each(level.widget_at(tree, node))).sum::<usize>();
    let trees = || level.trees.iter().enumerate();
    // A widget that is dragged is drawn a second time.
    let dragged = trees().flat_map(|(at, tree)| {
        let draggable = tree.nodes.iter().enumerate().filter(|(_, node)| node.draggable);
        draggable.map(move |(first, node)| of_nodes(at, first..node.end))
    });
    trees().map(|(at, tree)| 1 + of_nodes(at, 0..tree.nodes.len())).sum::<usize>()
        + dragged.max().unwrap_or(0)
        + fields(level).min(1) * field::EDITING_INSTANCES
}

fn fields(level: &Level) -> usize {
    let trees = level.trees.iter().enumerate();
    let parts = trees.flat_map(|(at, tree)| (0..tree.nodes.len()).map(move |node| level.widget_at(at, node)));
    parts.filter(|part| part.widget.is_text_field()).count()
}

pub(super) fn most_clips(level: &Level) -> usize {
    level.trees.iter().map(|tree| tree.nodes.len() + 2).sum::<usize>() + 2 * fields(level)
}

pub(super) fn draw(
    world: &World,
    blend: f32,
    input: &Input,
    list: &mut DrawList,
    clips: &mut Vec<ClipRegion>,
    shading: &mut WidgetShading,
) {
    let (out, blocks, glyphs) = (&mut list.instances, &mut list.shading, &mut list.glyphs);
    let (level, menus, layout) = (world.level, &world.state.menus, input.layout());
    let (art, pixels) = (&level.pack.art, layout.viewport.size.as_vec2());
    let top = menus.top_menu(level).filter(|_| input.gestures.keyed);
    let (density, keyed) = (pixels / layout.view, &world.state.timelines.widgets);
    let words = |part: WidgetRef, layout_box: &LayoutBox, letters| Words {
        letters,
        typeface: world.state.text.typeface(level, part.widget.style),
        color: layout_box.color.unwrap_or(part.style.color),
        time: letters::time(world, blend),
    };
    let dragged = menus.dragged.map(|own| (own, own.node..level.trees[own.tree].nodes[own.node].end));
    for (at, &OpenScreen { tree, since, closing, focus }) in menus.stack.iter().enumerate() {
        let settings = &level.screen(tree).settings;
        let age = since.map_or(f32::MAX, |since| (world.state.now.steps - since) as f32 - 1.0 + blend);
        let time = (age * level.dt / settings.seconds.at_least(1e-6)).clamp(0.0, 1.0);
        let progress = ease(settings.ease, if closing { 1.0 - time } else { time });
        let (zoom, shift) = match settings.transition {
            Transition::Fade => (1.0, Vec2::ZERO),
            Transition::Pop => (1.0 - 0.15 * (1.0 - progress), Vec2::ZERO),
            Transition::Slide { from } => (1.0, from * (1.0 - progress)),
        };
        if settings.blur * progress > 0.0 {
            super::blurs::add(
                &mut list.effects.now.blurs,
                Blur { before: out.len(), radius: settings.blur * progress },
            );
            clips.push((out.len(), None));
        }
        let mut painter = Painter {
            out,
            frames: &art.frames,
            glyphs,
            density,
            scale: layout.scale * zoom,
            origin: (layout.view * 0.5 * (1.0 - zoom) + shift - Vec2::Y * input.typing.lift) * density,
            opacity: progress.clamp(0.0, 1.0),
        };
        painter.solid_rect(Rect { min: Vec2::ZERO, max: pixels }, settings.backdrop);
        let (laid_out, plain) = (&menus.laid_out[tree], (painter.scale, painter.origin));
        for (node, layout_box) in laid_out.boxes.iter().enumerate().filter(|(_, layout_box)| layout_box.shown)
        {
            let (part, (rect, clip)) =
                (keyed.widget_at(level, tree, node), menus.place(level, tree, node, blend));
            if clip.is_some_and(|clip| !clip.meets(rect)) {
                continue;
            }
            (painter.scale, painter.origin) = scaled(world, tree, part.node.list, blend, plain);
            let window = painter.window(clip, pixels);
            (painter.scale, painter.origin) = scaled(world, tree, Some(node), blend, plain);
            confine(clips, painter.out.len(), window);
            let is_away =
                dragged.as_ref().is_some_and(|(own, nodes)| own.tree == tree && nodes.contains(&node));
            painter.opacity = progress.clamp(0.0, 1.0)
                * layout_box.opacity
                * if layout_box.enabled && !is_away { 1.0 } else { part.style.disabled };
            let body =
                painter.painted(|painter| painter.widget(part, layout_box, rect, menus.is_held(tree, node)));
            if layout_box.overflow > 0.0 {
                painter.scroll_bar(part, rect, menus.motions[tree][node].scroll, layout_box);
            }
            let shown = words(part, layout_box, menus.letters_shown(level, tree, node));
            let text = if part.widget.is_text_field() {
                let line = menus.field_line(level, tree, node, blend);
                confine(clips, painter.out.len(), painter.window(field::clip_of(&line, clip), pixels));
                let text = painter
                    .painted(|painter| painter.field(world, &line, menus.editing_at(tree, node), shown));
                confine(clips, painter.out.len(), window);
                text
            } else {
                painter.painted(|painter| painter.text(part, layout_box, rect, clip, shown))
            };
            shading.note(world, blend, &painter, PaintedWidget { tree, node, body, text, root: 0 }, blocks);
            let receives = menus.dragged.is_some_and(|own| own.over == Some((tree, node)));
            if top == Some(at) && focus == Some(node) || receives {
                painter.rim(part.style, 1, rect);
            }
        }
        confine(clips, out.len(), None);
    }
    if let Some((DraggedWidget { tree, node: root, offset, offset_before, .. }, nodes)) = dragged
        && menus.stack.iter().any(|shown| shown.tree == tree && !shown.closing)
    {
        let origin = offset_before.lerp(offset, blend) * density;
        let mut painter =
            Painter { out, frames: &art.frames, glyphs, density, scale: layout.scale, origin, opacity: 1.0 };
        let (laid_out, outer_list) = (&menus.laid_out[tree], level.trees[tree].nodes[root].list);
        for node in nodes.filter(|&node| laid_out.boxes[node].shown) {
            let (part, (rect, clip)) =
                (keyed.widget_at(level, tree, node), menus.place(level, tree, node, blend));
            // Nothing clips it, so what its own lists hide is left out.
            if part.node.list == outer_list || clip.is_none_or(|clip| clip.contains(rect.center())) {
                let layout_box = &laid_out.boxes[node];
                let body = painter.painted(|painter| painter.widget(part, layout_box, rect, false));
                let all = words(part, layout_box, menus.letters(level, tree, node));
                let text = painter.painted(|painter| painter.text(part, layout_box, rect, None, all));
                shading.note(world, blend, &painter, PaintedWidget { tree, node, body, text, root }, blocks);
            }
        }
    }
}

/// A painter's scale and origin, once a node and its parents have each been scaled about their own middles.
fn scaled(world: &World, tree: usize, node: Option<usize>, blend: f32, plain: (f32, Vec2)) -> (f32, Vec2) {
    let (level, menus) = (world.level, &world.state.menus);
    let Some(node) = node.filter(|&node| menus.laid_out[tree].boxes[node].is_scaled) else { return plain };
    let part = world.state.timelines.widgets.widget_at(level, tree, node);
    let (scale, origin) = scaled(world, tree, part.node.parent, blend, plain);
    let middle = menus.place(level, tree, node, blend).0.center();
    (scale * part.widget.scale, origin + middle * scale * (1.0 - part.widget.scale))
}

fn confine(clips: &mut Vec<ClipRegion>, from: usize, window: Option<Viewport>) {
    if clips.last().and_then(|clip| clip.1) != window {
        clips.push((from, window));
    }
}

impl Painter<'_> {
    /// The part of a viewport of so many `pixels` that a clip leaves.
    fn window(&self, clip: Option<Rect>, pixels: Vec2) -> Option<Viewport> {
        let Rect { min, max } = self.snap(clip?);
        let [min, max] = [min, max].map(|corner| corner.clamp(Vec2::ZERO, pixels).as_uvec2());
        Some(Viewport { origin: min, size: max.saturating_sub(min) })
    }

    /// The places of the instances that `paint` adds.
    fn painted(&mut self, paint: impl FnOnce(&mut Self)) -> Range<usize> {
        let first = self.out.len();
        paint(self);
        first..self.out.len()
    }

    fn widget(
        &mut self,
        part @ WidgetRef { widget, style, .. }: WidgetRef,
        layout_box: &LayoutBox,
        rect: Rect,
        held: bool,
    ) {
        let (color, radius) = (layout_box.color.unwrap_or(style.color), style.radius * self.scale);
        let groove = color.faded(0.22);
        let plain = match widget.kind {
            _ if style.frame.is_some() => Color::WHITE,
            WidgetKind::Bar { .. } | WidgetKind::TextField { .. } => groove,
            _ => Color::CLEAR,
        };
        let mut fill = if layout_box.selected { style.accent } else { layout_box.fill.unwrap_or(plain) };
        if held && !widget.is_text_field() {
            fill = style.pressed.unwrap_or(fill.mix(Color::BLACK.with_alpha(fill.alpha()), 0.3));
        }
        self.background(style, rect, fill);
        let (inner, switch) = (rect.shrunk(part.padding()), part.switch());
        let filled = |mut rect: Rect| {
            let edge = rect.min.x + rect.size().x * layout_box.across(layout_box.share);
            *(if layout_box.mirrored { &mut rect.min.x } else { &mut rect.max.x }) = edge;
            rect
        };
        let knob = |painter: &mut Self, track: Rect, half: f32| {
            let travel =
                (track.size().x - switch.y).at_least(0.0) * (layout_box.across(layout_box.share) - 0.5);
            painter.rounded(
                painter.snap(Rect::around(track.center() + Vec2::X * travel, Vec2::splat(half))),
                f32::MAX,
                color,
            );
        };
        match widget.kind {
            WidgetKind::Box | WidgetKind::TextField { .. } => {}
            WidgetKind::Bar { .. } => self.rounded(self.snap(filled(inner)), radius, style.accent),
            WidgetKind::Toggle { .. } => {
                let aside = layout_box.direction(0) * (inner.size().x - switch.x) * 0.5;
                let track = Rect::around(inner.center() + Vec2::X * aside, switch * 0.5);
                self.rounded(
                    self.snap(track),
                    f32::MAX,
                    if layout_box.share > 0.0 { style.accent } else { groove },
                );
                knob(self, track, switch.y * 0.38);
            }
            WidgetKind::Slider { .. } => {
                let track = Rect::around(inner.center(), Vec2::new(inner.size().x * 0.5, switch.y / 6.0));
                self.rounded(self.snap(track), f32::MAX, groove);
                self.rounded(self.snap(filled(track)), f32::MAX, style.accent);
                knob(self, track, switch.y * 0.5);
            }
        }
        if let Some((_, picture)) = part.node.camera {
            self.stretch(picture, self.snap(inner), Color::WHITE);
        }
        if style.border > 0.0 {
            self.rim(style, 0, rect);
        }
        if let Some(icon) = layout_box.icon {
            let size = self.frames[icon.index()].size.max(Vec2::ONE);
            let size = size * (inner.size() / size).min_element();
            self.stretch(icon, self.snap(Rect::around(inner.center(), size * 0.5)), color);
        }
    }

    /// Along the far edge of a list, as long as the share of it that is in view.
    fn scroll_bar(&mut self, part: WidgetRef, rect: Rect, scroll: f32, layout_box: &LayoutBox) {
        let (along, mut bar, overflow) = (part.scroll_axis(), rect, layout_box.overflow);
        let window = rect.size()[along];
        let length = (window * window / (window + overflow)).at_least(window / 8.0);
        let share = (scroll / overflow).at_most(1.0);
        bar.min[along] += (window - length) * if along == 0 { layout_box.across(share) } else { share };
        bar.max[along] = bar.min[along] + length;
        match layout_box.direction(1 - along) < 0.0 {
            true => bar.max.x = bar.min.x + 2.0,
            false => bar.min[1 - along] = bar.max[1 - along] - 2.0,
        }
        self.rounded(self.snap(bar), f32::MAX, part.widget.color.unwrap_or(part.style.color).faded(0.3));
    }

    fn text(
        &mut self,
        part: WidgetRef,
        layout_box: &LayoutBox,
        rect: Rect,
        clip: Option<Rect>,
        words: Words,
    ) {
        let inner = rect.shrunk(part.padding());
        let top = (inner.size().y - layout_box.text_height) * part.align().share().y;
        self.letters(words, inner.min + Vec2::Y * top, clip);
    }
}

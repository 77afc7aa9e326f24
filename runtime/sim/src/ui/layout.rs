//! Works out where a screen's widgets lie: widths first, and then heights, which depend on how texts wrap.

use glam::Vec2;
use tickloft_shared::game::{Flow, Stretch, WidgetKind};
use tickloft_text::{Lines, PlacedLetter, wrap};

use super::field;
use super::values::Values;
use crate::core::math::{MinMax, Rect};
use crate::scene::level::{Level, WidgetRef};
use crate::scene::state::{Editing, KeyedWidgets, LayoutBox, LayoutKey, ScreenLayout};
use crate::scene::text::{self, Pen, Typesetter};

/// What one screen is laid out from, besides values.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub level: &'a Level,
    pub tree: usize,
    pub text: &'a Typesetter,
    pub editing: Option<&'a Editing>,
    pub keyed: &'a KeyedWidgets,
}

impl ScreenLayout {
    /// Lays it out if anything that it depends on has changed, and says whether it did.
    pub(super) fn refresh(&mut self, sources: Sources, table: &[f64], key: LayoutKey) -> bool {
        let Sources { level, tree, text, editing, keyed } = sources;
        let mut changed = self.key.replace(key) != Some(key);
        for (seen, &slot) in self.seen.iter_mut().zip(&level.trees[tree].watched) {
            changed |= std::mem::replace(seen, table[slot]) != table[slot];
        }
        if changed {
            Pass { level, tree, text, editing, keyed, boxes: &mut self.boxes, letters: &mut self.letters }
                .run(table, key.safe);
        }
        changed
    }
}

struct Pass<'a> {
    level: &'a Level,
    tree: usize,
    text: &'a Typesetter,
    editing: Option<&'a Editing>,
    keyed: &'a KeyedWidgets,
    boxes: &'a mut [LayoutBox],
    letters: &'a mut [PlacedLetter],
}

impl<'a> Pass<'a> {
    fn run(&mut self, table: &[f64], safe: Rect) {
        let (level, tree, nodes) = (self.level, self.tree, 0..self.boxes.len());
        nodes.clone().for_each(|node| self.read(Values { level, table, tree, node }));
        for axis in 0..2 {
            nodes.clone().rev().for_each(|node| self.measure(node, axis));
            for node in level.trees[tree].children(None) {
                self.put(node, axis, safe.min[axis], safe.size()[axis]);
                if self.boxes[node].direction(axis) < 0.0 {
                    self.mirror(node, safe);
                }
            }
            nodes.clone().for_each(|node| self.arrange(node, axis));
        }
    }

    fn part(&self, node: usize) -> WidgetRef<'a> {
        self.keyed.widget_at(self.level, self.tree, node)
    }

    fn children(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        self.level.trees[self.tree].children(Some(node)).filter(|&child| self.boxes[child].shown)
    }

    fn read(&mut self, values: Values) {
        let WidgetRef { node, widget, style } = self.part(values.node);
        let parent = node.parent.map(|parent| self.boxes[parent]);
        let share = match widget.kind {
            WidgetKind::Box | WidgetKind::TextField { .. } => 0.0,
            WidgetKind::Bar { value, full, of } => {
                values.get(value) / of.map_or(full, |of| values.get(of)).at_least(1e-6)
            }
            WidgetKind::Toggle { value } => f64::from(values.get(value) > 0.0),
            WidgetKind::Slider { value, min, max, .. } => {
                (values.get(value) - min) / (max - min).at_least(1e-6)
            }
        };
        let length = widget.repeat.and_then(|repeat| repeat.length);
        let shown = parent.is_none_or(|parent| parent.shown)
            && length.is_none_or(|length| f64::from(node.number) <= values.get(length))
            && values.hold(&widget.shown);
        let mut pen = Pen::new(&mut self.letters[node.letters.clone()], style);
        if let Some(id) = widget.text.filter(|_| shown) {
            self.text.fill(id, self.text.typeface(self.level, widget.style).face, &values, &mut pen);
        }
        let (mut letters, mut shows_hint, mut hint_width) = (pen.finish(), false, 0.0);
        if widget.is_text_field() && shown {
            // One line, from 0. Where that lies in the box is for `Menus::field_line`.
            let line = Lines { width: f32::MAX, align: 0.0, line_height: style.size * style.line_height };
            let typed = field::shown(&values, self.editing);
            (shows_hint, hint_width) = (typed.is_empty(), wrap(letters, line).width);
            if !shows_hint {
                let mut pen = Pen::new(&mut self.letters[node.letters.clone()], style);
                let face = self.text.typeface(self.level, widget.style).face;
                self.text.fill_plain(typed.iter().copied(), face, &mut pen);
                letters = pen.finish();
                wrap(letters, line);
            }
        }
        let icon = widget.icon_value.and_then(|value| values.frame(value)).or(widget.icon);
        self.boxes[values.node] = LayoutBox {
            shown,
            enabled: parent.is_none_or(|parent| parent.enabled) && values.hold(&widget.enabled),
            selected: !widget.selected.is_empty() && values.hold(&widget.selected),
            current: self
                .level
                .copies(self.tree, values.node)
                .all(|(value, number)| values.table[self.level.slot(value, 0)] == number),
            icon: icon.map(|icon| self.text.pictures(self.level).shown(icon)),
            color: values.color(widget.color_value).or(widget.color),
            fill: values.color(widget.fill_value).or(widget.fill).or(style.fill),
            opacity: widget.opacity * parent.map_or(1.0, |parent| parent.opacity),
            is_scaled: widget.scale != 1.0 || parent.is_some_and(|parent| parent.is_scaled),
            share: share.clamp(0.0, 1.0) as f32,
            mirrored: widget.mirror && parent.map_or(self.text.is_right_to_left(), |parent| parent.mirrored),
            letters: letters.len(),
            graphemes: text::graphemes(letters),
            digest: text::digest(letters),
            shows_hint,
            hint_width,
            ..LayoutBox::default()
        };
    }

    /// How many of its children lie one after another along an axis.
    fn tracks(&self, node: usize, axis: usize) -> usize {
        let count = self.children(node).count();
        match (self.part(node).widget.layout, axis) {
            (Flow::Row, 0) | (Flow::Column, 1) => count,
            (Flow::Grid { columns }, 0) => columns as usize,
            (Flow::Grid { columns }, _) => count.div_ceil(columns as usize),
            _ => 1,
        }
    }

    fn is_line(&self, node: usize, axis: usize) -> bool {
        matches!((self.part(node).widget.layout, axis), (Flow::Row, 0) | (Flow::Column, 1))
    }

    fn gaps(&self, node: usize, axis: usize) -> f32 {
        self.part(node).widget.gap * self.tracks(node, axis).saturating_sub(1) as f32
    }

    /// The length that its children want together.
    fn content(&self, node: usize, axis: usize) -> f32 {
        let lengths = self.children(node).map(|child| self.boxes[child].wanted[axis]);
        let tracks = self.tracks(node, axis) as f32;
        self.gaps(node, axis)
            + if self.is_line(node, axis) { lengths.sum() } else { lengths.fold(0.0, f32::at_least) * tracks }
    }

    fn measure(&mut self, node: usize, axis: usize) {
        if !self.boxes[node].shown {
            return;
        }
        let part @ WidgetRef { widget, style, .. } = self.part(node);
        let (padding, switch) = (part.padding(), part.switch());
        let (least, beside) = match widget.kind {
            WidgetKind::Box => (Vec2::ZERO, 0.0),
            WidgetKind::Bar { .. } => (Vec2::new(6.0, 0.5) * style.size, 0.0),
            WidgetKind::Toggle { .. } => (switch, switch.x * 1.25),
            WidgetKind::Slider { .. } => (switch * Vec2::new(4.0, 1.0), 0.0),
            WidgetKind::TextField { .. } => (Vec2::X * 10.0 * style.size, 0.0),
        };
        let layout_box = &mut self.boxes[node];
        let letters = &mut self.letters[part.node.letters.start..][..layout_box.letters];
        let line_height = style.size * style.line_height;
        let words = if widget.is_text_field() {
            layout_box.text_height = line_height;
            // What is typed scrolls, and never changes the box.
            [layout_box.hint_width + 0.25 * style.size, line_height][axis]
        } else if axis == 0 {
            let widest = wrap(letters, Lines { width: f32::MAX, align: 0.0, line_height }).width;
            widest + if letters.is_empty() { 0.0 } else { beside }
        } else {
            let width = layout_box.rect.size().x - 2.0 * padding.x - beside;
            let align = layout_box.across(part.align().share().x);
            layout_box.wrapped = wrap(letters, Lines { width, align, line_height });
            layout_box.text_height = layout_box.wrapped.lines as f32 * line_height;
            if layout_box.mirrored {
                letters.iter_mut().for_each(|letter| letter.at.x += beside);
            }
            layout_box.text_height
        };
        let icon = layout_box.icon.map_or(0.0, |icon| self.level.pack.art.frames[icon.index()].size[axis]);
        let fitted = words.at_least(icon).at_least(least[axis]).at_least(self.content(node, axis))
            + 2.0 * padding[axis];
        let (fixed, scrolls) = (widget.size[axis] > 0.0, widget.scroll && part.scroll_axis() == axis);
        let inner = self.children(node).any(|child| self.boxes[child].yields[axis]);
        self.boxes[node].yields[axis] = scrolls || inner || (!fixed && axis == 0 && words > 0.0);
        self.boxes[node].wanted[axis] = if fixed { widget.size[axis] } else { fitted };
    }

    fn stretches(&self, node: usize, axis: usize) -> bool {
        matches!(
            (self.part(node).widget.stretch, axis),
            (Stretch::Both, _) | (Stretch::Wide, 0) | (Stretch::Tall, 1)
        )
    }

    /// Gives a node its place within some room.
    fn put(&mut self, node: usize, axis: usize, from: f32, room: f32) {
        let (widget, room) = (self.part(node).widget, room.at_least(0.0));
        let length =
            if self.stretches(node, axis) { room } else { self.boxes[node].wanted[axis].at_most(room) };
        let rect = &mut self.boxes[node].rect;
        rect.min[axis] = from + (room - length) * widget.anchor.share()[axis] + widget.offset[axis];
        rect.max[axis] = rect.min[axis] + length;
    }

    /// Moves a node to the other side of the room that it lies in.
    fn mirror(&mut self, node: usize, room: Rect) {
        let (rect, sum) = (&mut self.boxes[node].rect, room.min.x + room.max.x);
        (rect.min.x, rect.max.x) = (sum - rect.max.x, sum - rect.min.x);
    }

    fn arrange(&mut self, node: usize, axis: usize) {
        if !self.boxes[node].shown {
            return;
        }
        let (level, part) = (self.level, self.part(node));
        let inner = self.boxes[node].rect.shrunk(part.padding());
        let (mut from, mut room) = (inner.min[axis], inner.size()[axis]);
        if part.widget.scroll && part.scroll_axis() == axis {
            let overflow = self.content(node, axis) - room;
            // Less than this is rounding.
            self.boxes[node].overflow = if overflow > 0.25 { overflow } else { 0.0 };
            room += overflow.at_least(0.0);
        }
        room -= self.gaps(node, axis);
        let cell = room / self.tracks(node, axis).max(1) as f32;

        // In a row or a column, those that stretch share what is spare, and those that yield share a lack.
        let rigid =
            self.children(node).filter(|&child| !self.stretches(child, axis)).map(|child| &self.boxes[child]);
        let spare = room - rigid.clone().map(|layout_box| layout_box.wanted[axis]).sum::<f32>();
        let yielding: f32 = rigid
            .filter(|layout_box| layout_box.yields[axis])
            .map(|layout_box| layout_box.wanted[axis])
            .sum();
        let kept = (1.0 + spare.at_most(0.0) / yielding.at_least(1e-3)).at_least(0.0);
        let stretching = self.children(node).filter(|&child| self.stretches(child, axis)).count();
        if self.is_line(node, axis) && stretching == 0 {
            from += spare.at_least(0.0) * part.align().share()[axis];
        }
        let mut count = 0;
        for child in level.trees[self.tree].children(Some(node)) {
            let LayoutBox { shown: true, wanted, yields, .. } = self.boxes[child] else { continue };
            if self.is_line(node, axis) {
                let length = if self.stretches(child, axis) {
                    spare.at_least(0.0) / stretching as f32
                } else {
                    wanted[axis] * if yields[axis] { kept } else { 1.0 }
                };
                self.put(child, axis, from, length);
                from += length + part.widget.gap;
            } else {
                let track = match part.widget.layout {
                    Flow::Grid { columns } => [count % columns, count / columns][axis],
                    _ => 0,
                };
                self.put(child, axis, from + track as f32 * (cell + part.widget.gap), cell);
            }
            if self.boxes[node].direction(axis) < 0.0 {
                self.mirror(child, inner);
            }
            count += 1;
        }
    }
}

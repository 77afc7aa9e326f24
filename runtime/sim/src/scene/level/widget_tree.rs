//! A screen as a scene loads it: every copy of every widget, and room for the longest text in each.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::Vec2;
use tickloft_shared::bytecode::{On, WidgetEvent, button_key};
use tickloft_shared::draw::MAX_CAMERAS;
use tickloft_shared::game::{Anchor, Flow, Style, Widget};
use tickloft_shared::ids::{FrameId, RefKind, ScreenId, StyleId, ValueId};
use tickloft_shared::pack::Screen;
use tickloft_shared::replay::MAX_TYPED;
use tickloft_shared::schema::{Described, Quantity, Visit};
use tickloft_text::FixedShaper;

use super::Level;

/// The most letters that one screen keeps room for, over all copies of its texts.
const MAX_LETTERS: usize = 1 << 20;

pub(crate) struct WidgetTree {
    pub screen: ScreenId,
    /// Each is followed by its children.
    pub nodes: Vec<Node>,
    /// The places in the table of values that it shows or tests.
    pub watched: Vec<usize>,
}

pub(crate) struct Node {
    pub widget: usize,
    pub parent: Option<usize>,
    /// Just past its last descendant.
    pub end: usize,
    /// The nearest node above it that scrolls.
    pub list: Option<usize>,
    /// Its number among its widget's copies.
    pub number: u32,
    /// Its key, if some script has an `on button` for it.
    pub button: Option<u32>,
    /// A finger can drag it; a widget can be dropped on it.
    pub draggable: bool,
    pub receives: bool,
    /// Its part of the tree's letters.
    pub letters: Range<usize>,
    /// The slot of its camera, and the frame that stands for its picture. A widget's copies share one.
    pub camera: Option<(usize, FrameId)>,
}

/// A node with all that describes it.
#[derive(Clone, Copy)]
pub(crate) struct WidgetRef<'a> {
    pub node: &'a Node,
    pub widget: &'a Widget,
    pub style: &'a Style,
}

impl WidgetRef<'_> {
    /// Whether a finger or the focus can rest on it.
    pub fn is_control(&self) -> bool {
        self.widget.is_control() || self.node.button.is_some() || self.node.draggable
    }

    pub fn padding(&self) -> Vec2 {
        self.widget.padding.unwrap_or(self.style.padding)
    }

    pub fn align(&self) -> Anchor {
        self.widget.align.unwrap_or(self.style.align)
    }

    pub fn scroll_axis(&self) -> usize {
        usize::from(self.widget.layout != Flow::Row)
    }

    /// The size of a toggle's switch. A slider's knob is as high.
    pub fn switch(&self) -> Vec2 {
        Vec2::new(2.0, 1.125) * self.style.size
    }
}

/// Gathers the references of one kind.
struct Gather(RefKind, BTreeSet<u16>);

impl Gather {
    fn add(&mut self, value: &impl Described) {
        value.visit("", &Quantity::ANY, self);
    }
}

impl Visit for Gather {
    fn reference(&mut self, _: &'static str, kind: RefKind, index: u16) {
        self.1.extend((kind == self.0).then_some(index));
    }
}

impl WidgetTree {
    /// One for each screen that the scene starts with or can come to open.
    pub fn all(level: &Level) -> Vec<Self> {
        let (pack, mut screens) = (&level.pack, Gather(RefKind::Screen, BTreeSet::new()));
        screens.add(level.settings());
        level.scene.pools.iter().for_each(|pool| screens.add(&pack.prefabs[pool.prefab.index()].rules));
        level.programs().for_each(|program| screens.add(&program.screens));
        level.scene.timelines.iter().for_each(|id| screens.add(&pack.art.timelines[id.index()].content));
        let mut loaded = BTreeSet::new();
        while let Some(&id) = screens.1.difference(&loaded).next() {
            loaded.insert(id);
            let screen = &pack.art.ui.screens[usize::from(id)];
            screens.add(&screen.settings);
            screen.widgets.iter().for_each(|(_, widget)| screens.add(widget));
        }
        let mut trees = Vec::from_iter(loaded.into_iter().map(|id| Self::new(level, ScreenId(id))));
        let frames = pack.art.ui.cameras.into_iter().flat_map(|first| (first.0..).map(FrameId));
        let mut slots = frames.enumerate().take(MAX_CAMERAS);
        for tree in &mut trees {
            let widgets = pack.art.ui.screens[tree.screen.index()].widgets.iter().enumerate();
            for ((at, _), slot) in widgets.filter(|(_, (_, widget))| widget.camera.is_some()).zip(&mut slots)
            {
                tree.nodes
                    .iter_mut()
                    .filter(|node| node.widget == at)
                    .for_each(|node| node.camera = Some(slot));
            }
        }
        trees
    }

    pub fn new(level: &Level, id: ScreenId) -> Self {
        let (screen, mut values) =
            (&level.pack.art.ui.screens[id.index()], Gather(RefKind::Value, BTreeSet::new()));
        let mut room = Vec::new();
        for (at, (_, widget)) in screen.widgets.iter().enumerate() {
            let mut texts = level.timelines.texts_of(&level.pack, id, at);
            texts.extend(widget.text);
            values.add(&widget.kind);
            values.add(&widget.repeat);
            [widget.icon_value, widget.color_value, widget.fill_value]
                .iter()
                .for_each(|value| values.add(value));
            [&widget.shown, &widget.enabled, &widget.selected]
                .into_iter()
                .for_each(|tests| values.add(tests));
            texts.iter().flat_map(|&id| level.values_in(id)).for_each(|value| values.add(value));
            let typed = if widget.is_text_field() { FixedShaper::most_letters(MAX_TYPED) } else { 0 };
            room.push(texts.iter().map(|&id| level.most_letters(id)).fold(typed, usize::max));
        }
        let mut watched = BTreeSet::new();
        for value in values.1.into_iter().map(ValueId) {
            let spec = &level.project().values[value.index()];
            watched.extend((0..spec.count as usize).map(|element| level.slot(value, element)));
            watched.extend(spec.index.map(|index| level.slot(index, 0)));
        }
        let mut tree = Self { screen: id, nodes: Vec::new(), watched: watched.into_iter().collect() };
        tree.expand(screen, &room, 0..screen.widgets.len(), None, None);
        for node in &mut tree.nodes {
            let widget = &screen.widgets[node.widget].1;
            let key = button_key(&widget.name);
            let awaited = |event| level.awaits_widget(event, key);
            node.draggable = widget.draggable
                || !(widget.drag.is_empty() && widget.drop.is_empty())
                || [WidgetEvent::Drag, WidgetEvent::Drop, WidgetEvent::DragEnd].into_iter().any(awaited);
            node.receives =
                !(widget.accepts.is_empty() && widget.receive.is_empty()) || awaited(WidgetEvent::Receive);
            node.button = level.handlers().any(|handler| handler.on == On::Button(key)).then_some(key);
        }
        tree
    }

    fn expand(
        &mut self,
        screen: &Screen,
        room: &[usize],
        mut widgets: Range<usize>,
        parent: Option<usize>,
        list: Option<usize>,
    ) {
        while let Some(at) = widgets.next() {
            let (depth, widget) = &screen.widgets[at];
            let end = widgets.clone().find(|&next| screen.widgets[next].0 <= *depth).unwrap_or(widgets.end);
            for number in 1..=widget.repeat.map_or(1, |repeat| repeat.count) {
                let (node, first) = (self.nodes.len(), self.letters());
                self.nodes.push(Node {
                    widget: at,
                    parent,
                    end: 0,
                    list,
                    number,
                    button: None,
                    draggable: false,
                    receives: false,
                    camera: None,
                    letters: first..MAX_LETTERS.min(first + room[at]),
                });
                self.expand(screen, room, at + 1..end, Some(node), widget.scroll.then_some(node).or(list));
                self.nodes[node].end = self.nodes.len();
            }
            widgets.start = end;
        }
    }

    /// The most letters that it can show at once.
    pub fn letters(&self) -> usize {
        self.nodes.last().map_or(0, |node| node.letters.end)
    }

    /// With none, the nodes that have no parent.
    pub fn children(&self, of: Option<usize>) -> impl Iterator<Item = usize> + Clone {
        let (first, end) = of.map_or((0, self.nodes.len()), |node| (node + 1, self.nodes[node].end));
        let within = move |node: usize| (node < end).then_some(node);
        std::iter::successors(within(first), move |&node| within(self.nodes[node].end))
    }
}

impl Level {
    pub fn tree_of(&self, screen: ScreenId) -> Option<usize> {
        self.trees.iter().position(|tree| tree.screen == screen)
    }

    pub fn screen(&self, tree: usize) -> &Screen {
        &self.pack.art.ui.screens[self.trees[tree].screen.index()]
    }

    pub fn widget_at(&self, tree: usize, node: usize) -> WidgetRef<'_> {
        let node = &self.trees[tree].nodes[node];
        let widget = &self.screen(tree).widgets[node.widget].1;
        WidgetRef { node, widget, style: self.style(widget.style) }
    }

    pub fn style(&self, style: Option<StyleId>) -> &Style {
        style.map_or(&self.plain, |style| &self.project().styles[style.index()])
    }

    pub fn awaits_widget(&self, event: WidgetEvent, key: u32) -> bool {
        self.handlers().any(|handler| handler.on == On::Widget(event, key))
    }

    /// Of the nearest copy that a node is in, or 0.
    pub fn copy_number(&self, tree: usize, node: usize) -> f64 {
        self.copies(tree, node).next().map_or(0.0, |(_, number)| number)
    }

    /// The value and the number of each copy that a node is in, from the nearest outwards.
    pub fn copies(&self, tree: usize, node: usize) -> impl Iterator<Item = (ValueId, f64)> {
        let upwards = std::iter::successors(Some(node), move |&node| self.trees[tree].nodes[node].parent);
        upwards.filter_map(move |node| {
            let part = self.widget_at(tree, node);
            Some((part.widget.repeat?.value, part.node.number.into()))
        })
    }
}

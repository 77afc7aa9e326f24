//! Finds the texts that do not fit their widgets, by laying screens out as a game would. It is for tools, and allocates.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec2;
use tickloft_shared::bytecode::Word;
use tickloft_shared::game::{Flow, ValueKind};
use tickloft_shared::ids::{RefKind, SceneId, ScreenId, TextId, TimelineId, ValueId};
use tickloft_shared::pack::Pack;
use tickloft_shared::schema::{Described, Quantity, Visit};

use super::Values;
use super::layout::Sources;
use crate::core::math::Rect;
use crate::scene::level::{Level, Timelines, WidgetTree};
use crate::scene::state::{KeyedWidgets, LayoutKey, ScreenLayout, starting_values};
use crate::scene::text::Typesetter;

/// In pixels of the view. Less than this is rounding, or the empty room above and below a line's letters.
const SLACK: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    /// A word is wider than the widget, and breaks where it must.
    BrokenWord,
    /// It is a text field's hint, which cannot wrap, and is wider than the widget by so many pixels.
    TooWide(f32),
    /// It takes so many lines, which are higher than the widget.
    TooManyLines(usize),
    /// It takes so many lines, and so a column that it is in holds more than it has room for.
    FillsColumn(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overflow {
    pub screen: ScreenId,
    /// Its place in the screen's list of widgets.
    pub widget: usize,
    /// The widget's own, or the one that its value holds.
    pub text: TextId,
    pub language: usize,
    pub misfit: Misfit,
}

/// Places in the table of values, each with the bits of a number that it is tried with.
type Trial = Vec<(usize, u64)>;

/// Lays each screen out in the project's view, in each real language. A widget is tried with the values' starts, or the
/// nearest that show it, and with each text that its value starts with or that a `SetText` gives that, and with
/// each that a timeline gives it.
pub fn overflows(pack: &Arc<Pack>, screens: &[ScreenId]) -> Vec<Overflow> {
    if screens.is_empty() || pack.scenes.is_empty() {
        return Vec::new();
    }
    let mut level = Level::new(pack, SceneId(0));
    level.timelines = Timelines::of(pack, (0..pack.art.timelines.len()).map(|id| TimelineId(id as u16)));
    level.trees = screens.iter().map(|&screen| WidgetTree::new(&level, screen)).collect();
    let (level, mut found) = (&level, Vec::new());
    let (mut table, given) = (starting_values(&level.project().values, &[]), GivenTexts::of(pack));
    let trials = Vec::from_iter((0..screens.len()).map(|tree| trials(level, tree, &table, &given)));
    let mut layouts = Vec::from_iter(level.trees.iter().map(ScreenLayout::new));
    let (mut text, mut keyed) = (Typesetter::new(), KeyedWidgets::new(level));
    for language in 0..level.languages.real.max(1) {
        text.follow(level, language);
        let key = LayoutKey { safe: Rect { min: Vec2::ZERO, max: level.project().view }, language };
        for (tree, (layout, trials)) in layouts.iter_mut().zip(&trials).enumerate() {
            let mut seen = BTreeSet::new();
            for (trial, nodes) in trials {
                let set = |&(slot, bits): &(usize, u64)| {
                    (slot, std::mem::replace(&mut table[slot], f64::from_bits(bits)))
                };
                let before = Vec::from_iter(trial.iter().map(set));
                let mut judge = |layout: &ScreenLayout, node: usize, shown: Option<TextId>| {
                    let widget = level.trees[tree].nodes[node].widget;
                    if let Some((misfit, text)) = misfit(level, tree, layout, node).zip(shown)
                        && seen.insert((widget, text.0))
                    {
                        found.push(Overflow { screen: screens[tree], widget, text, language, misfit });
                    }
                };
                layout.refresh(
                    Sources { level, tree, text: &text, editing: None, keyed: &keyed },
                    &table,
                    key,
                );
                for &node in nodes {
                    judge(layout, node, shown_text(Values { level, table: &table, tree, node }));
                }
                for &node in nodes {
                    for (field, id) in keyed_texts(level, tree, node) {
                        keyed.set(level, field, Some(Word::reference(id.0)));
                        layout.key = None;
                        layout.refresh(
                            Sources { level, tree, text: &text, editing: None, keyed: &keyed },
                            &table,
                            key,
                        );
                        judge(layout, node, Some(id));
                        keyed.set(level, field, None);
                        layout.key = None;
                    }
                }
                before.into_iter().rev().for_each(|(slot, number)| table[slot] = number);
            }
        }
    }
    found
}

/// The texts that timelines give to a node, each with its keyed field. There are none if its size has keys too, since
/// that may be how they come to fit.
fn keyed_texts(level: &Level, tree: usize, node: usize) -> Vec<(usize, TextId)> {
    let (screen, widget) = (level.trees[tree].screen, level.trees[tree].nodes[node].widget);
    let field = |name: &str| level.timelines.keyed_field(screen, widget, name);
    let (Some(field), None) = (field("Widget.text"), field("Widget.size")) else { return Vec::new() };
    level.timelines.texts_of(&level.pack, screen, widget).into_iter().map(|text| (field, text)).collect()
}

/// By value, the texts that some `SetText` gives it.
#[derive(Default)]
struct GivenTexts {
    texts: BTreeMap<u16, BTreeSet<u16>>,
    last_value: Option<u16>,
}

impl GivenTexts {
    fn of(pack: &Pack) -> Self {
        let mut given = Self::default();
        pack.prefabs.iter().for_each(|prefab| prefab.rules.visit("", &Quantity::ANY, &mut given));
        pack.art.timelines.iter().for_each(|it| it.content.visit("", &Quantity::ANY, &mut given));
        pack.scenes.iter().for_each(|scene| scene.settings.visit("", &Quantity::ANY, &mut given));
        for screen in &pack.art.ui.screens {
            screen.settings.visit("", &Quantity::ANY, &mut given);
            screen.widgets.iter().for_each(|(_, widget)| widget.visit("", &Quantity::ANY, &mut given));
        }
        given
    }
}

impl Visit for GivenTexts {
    // No other action has a text in a field called `to`.
    fn reference(&mut self, field: &'static str, kind: RefKind, index: u16) {
        match (kind, field, self.last_value) {
            (RefKind::Value, ..) => self.last_value = Some(index),
            (RefKind::Text, "to", Some(value)) => _ = self.texts.entry(value).or_default().insert(index),
            _ => {}
        }
    }
}

/// The values of the kind `Text` that a node's own text shows.
fn text_values(level: &Level, tree: usize, node: usize) -> impl Iterator<Item = ValueId> {
    let own = level.widget_at(tree, node).widget.text.map(|text| &level.pack.art.ui.texts[text.index()]);
    let values = own.into_iter().flat_map(|text| text.values.iter().copied());
    values.filter(move |value| level.project().values[value.index()].kind == ValueKind::Text)
}

fn shown_text(values: Values) -> Option<TextId> {
    let Values { level, tree, node, .. } = values;
    let held = text_values(level, tree, node).find_map(|value| (values.get(value) as usize).checked_sub(1));
    let held = held.filter(|&text| text < level.pack.art.ui.texts.len());
    held.map(|text| TextId(text as u16)).or(level.widget_at(tree, node).widget.text)
}

/// Each way to try a screen, with the nodes that are judged in it.
fn trials(level: &Level, tree: usize, table: &[f64], given: &GivenTexts) -> BTreeMap<Trial, Vec<usize>> {
    let (mut trials, nodes) = (BTreeMap::<_, Vec<_>>::new(), &level.trees[tree].nodes);
    let spec = |value: ValueId| &level.project().values[value.index()];
    let items = |value: ValueId| level.slot(value, 0)..level.slot(value, spec(value).count as usize);
    let has_text = |&node: &usize| {
        level.widget_at(tree, node).widget.text.is_some() || !keyed_texts(level, tree, node).is_empty()
    };
    for node in (0..nodes.len()).filter(has_text) {
        let (values, mut showing) = (Values { level, table, tree, node }, Trial::new());
        for above in std::iter::successors(Some(node), |&node| nodes[node].parent) {
            let widget = level.widget_at(tree, above).widget;
            for test in widget.shown.iter().filter(|&&test| !values.hold(&[test])) {
                let other = test.other.map_or(test.number, |other| values.get(other));
                let number =
                    [other, other + 1.0, other - 1.0].into_iter().find(|&it| test.is.holds(it, other));
                showing.extend(items(test.value).map(|slot| (slot, number.unwrap_or(other).to_bits())));
            }
            // A list that starts empty is tried with one copy.
            let (length, number) = (widget.repeat.and_then(|it| it.length), f64::from(nodes[above].number));
            if let Some(length) = length.filter(|&length| values.get(length) < number && number == 1.0) {
                showing.extend(items(length).map(|slot| (slot, number.to_bits())));
            }
        }
        let mut add = |more: &[(usize, f64)]| {
            let more = more.iter().map(|&(slot, number)| (slot, number.to_bits()));
            trials.entry(showing.iter().copied().chain(more).collect()).or_default().push(node);
        };
        add(&[]);
        for value in text_values(level, tree, node) {
            let given = given.texts.get(&value.0).into_iter().flatten().map(|&text| f64::from(text) + 1.0);
            match spec(value).index {
                None => given.for_each(|text| add(&[(level.slot(value, 0), text)])),
                // Each copy shows an item of its own.
                Some(index) if level.copies(tree, node).any(|(own, _)| own == index) => {}
                Some(index) => {
                    let index = level.slot(index, 0);
                    (1..=spec(value).count).for_each(|item| add(&[(index, item.into())]));
                    given.for_each(|text| add(&[(index, 1.0), (level.slot(value, 0), text)]));
                }
            }
        }
    }
    trials
}

/// Text may use up its widget's padding, and one line may be higher than its widget: neither looks like a fault.
fn misfit(level: &Level, tree: usize, layout: &ScreenLayout, node: usize) -> Option<Misfit> {
    let (own, nodes) = (&layout.boxes[node], &level.trees[tree].nodes);
    let (size, lines) = (own.rect.size(), own.wrapped.lines);
    let letters = &layout.letters[nodes[node].letters.start..][..own.letters];
    let wraps = lines > 1 + letters.iter().filter(|placed| placed.letter.character == '\n').count();
    let spills = |above: usize| {
        let children = level.trees[tree].children(Some(above)).filter(|&child| layout.boxes[child].shown);
        let (widget, count) = (level.widget_at(tree, above).widget, children.clone().count());
        let height: f32 = children.map(|child| layout.boxes[child].rect.size().y).sum();
        let height = height + widget.gap * count.saturating_sub(1) as f32;
        widget.layout == Flow::Column && height > layout.boxes[above].rect.size().y + SLACK
    };
    let above = std::iter::successors(nodes[node].parent, |&node| nodes[node].parent);
    let mut unscrolled = above.take_while(|&above| !level.widget_at(tree, above).widget.scroll);
    let style = level.widget_at(tree, node).style;
    let leading = style.size * (style.line_height - 1.0);
    match () {
        _ if !own.shown || own.letters == 0 => None,
        _ if own.wrapped.cuts_word => Some(Misfit::BrokenWord),
        _ if own.hint_width > size.x + SLACK => Some(Misfit::TooWide(own.hint_width - size.x)),
        _ if lines > 1 && own.text_height - leading > size.y + SLACK => Some(Misfit::TooManyLines(lines)),
        _ if wraps && unscrolled.any(spills) => Some(Misfit::FillsColumn(lines)),
        _ => None,
    }
}

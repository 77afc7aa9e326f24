//! Edits to a screen's tree of widgets. A widget is found by its path: its place among its siblings, after
//! that of each of its parents.

use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::document::{Screen, Widget};
use tickloft_shared::game::{self, MAX_WIDGET_DEPTH};
use tickloft_shared::schema::{DescribedRecord, Fields, Value};

use super::history::{Gesture, Selection};
use super::log::Level;
use super::staging::Alone;
use super::workspace::Workspace;

pub fn find<'a>(screen: &'a Screen, path: &[usize]) -> Option<&'a Widget> {
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(screen.widgets.get(*first)?, |widget, &at| widget.children.get(at))
}

pub fn find_mut<'a>(screen: &'a mut Screen, path: &[usize]) -> Option<&'a mut Widget> {
    let (last, parent) = path.split_last()?;
    children_mut(screen, parent)?.get_mut(*last)
}

fn children_mut<'a>(screen: &'a mut Screen, path: &[usize]) -> Option<&'a mut Vec<Widget>> {
    path.iter().try_fold(&mut screen.widgets, |all, &at| Some(&mut all.get_mut(at)?.children))
}

/// Every widget's path, each before its children's: the order that the pack has them in.
pub fn paths(screen: &Screen) -> Vec<Vec<usize>> {
    fn add(widgets: &[Widget], above: &[usize], all: &mut Vec<Vec<usize>>) {
        for (at, widget) in widgets.iter().enumerate() {
            let path = [above, &[at]].concat();
            all.push(path.clone());
            add(&widget.children, &path, all);
        }
    }
    let mut all = Vec::new();
    add(&screen.widgets, &[], &mut all);
    all
}

fn variant<'a>(widget: &'a Widget, field: &str) -> &'a str {
    if let Some(Value::Variant(name, _)) = widget.fields.get(field) { name } else { "" }
}

fn text<'a>(widget: &'a Widget, field: &str) -> Option<&'a str> {
    widget.fields.get(field)?.as_text().filter(|text| !text.is_empty())
}

/// What sort of widget it is, as a user would say.
pub fn kind(widget: &Widget) -> (Icon, &'static str) {
    let pressed = widget.fields.get("press").and_then(Value::as_list).is_some_and(|all| !all.is_empty());
    match (variant(widget, "kind"), variant(widget, "layout")) {
        ("Bar", _) => (Icon::BatteryMedium, "Bar"),
        ("Toggle", _) => (Icon::ToggleRight, "Toggle"),
        ("Slider", _) => (Icon::SlidersHorizontal, "Slider"),
        _ if pressed => (Icon::SquareMousePointer, "Button"),
        (_, "Row") => (Icon::Columns3, "Row"),
        (_, "Column") => (Icon::Rows3, "Column"),
        (_, "Grid") => (Icon::LayoutGrid, "Grid"),
        _ if text(widget, "text").is_some() => (Icon::Type, "Text"),
        _ if text(widget, "icon").is_some() => (Icon::Image, "Picture"),
        _ => (Icon::RectangleHorizontal, "Panel"),
    }
}

/// What lists call a widget.
pub fn title(widget: &Widget) -> String {
    ["name", "text", "icon"].iter().find_map(|field| text(widget, field)).unwrap_or(kind(widget).1).to_owned()
}

/// A widget of each sort, ready to be seen. Those that show a value need one to name.
pub fn presets(value: Option<&str>) -> Vec<Widget> {
    let make = |fields: Vec<(&str, Value)>| Widget {
        fields: Fields(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()),
        children: Vec::new(),
    };
    let words = |text: &str| Value::Text(text.to_owned());
    let plain = |name: &str| Value::Variant(name.to_owned(), Fields::default());
    let pair = |x, y| Value::Vec2(Vec2::new(x, y));
    let fill = |hex| ("fill", Value::Color(tickloft_shared::Color::rgb(hex)));
    let flow = |name| make(vec![("layout", plain(name)), ("gap", Value::Number(6.0))]);
    let shows = |name: &str| {
        let kind = Value::Variant(name.to_owned(), Fields(vec![("value".to_owned(), words(value?))]));
        Some(make(vec![("kind", kind), ("size", pair(120.0, 0.0))]))
    };
    let press = ("press", Value::List(vec![plain("Close")]));
    let always = [
        make(vec![("text", words("Text"))]),
        make(vec![("text", words("Button")), press, fill(0x2f6bd8), ("padding", pair(14.0, 6.0))]),
        make(vec![("icon", words("builtin/disc")), ("size", pair(32.0, 32.0))]),
        make(vec![("size", pair(160.0, 100.0)), fill(0x22262e)]),
        flow("Row"),
        flow("Column"),
        flow("Grid"),
    ];
    always.into_iter().chain(["Bar", "Toggle", "Slider"].into_iter().filter_map(shows)).collect()
}

/// What is at its default is left out of the file.
pub fn set(widget: &mut Widget, name: &str, value: Value) {
    let default = game::Widget::RECORD.field(name).and_then(|field| Some(field.default?()));
    match default.as_ref() == Some(&value) {
        true => drop(widget.fields.remove(name)),
        false => widget.fields.set(name, value),
    }
}

fn height(widget: &Widget) -> usize {
    widget.children.iter().map(|child| 1 + height(child)).max().unwrap_or(0)
}

impl Workspace {
    /// The screen that is open in the viewport, and its name.
    pub fn open_screen(&self) -> Option<(&str, &Screen)> {
        let Some(Alone::Screen(name)) = &self.history.focus.alone else { return None };
        Some((name, self.history.doc().screens.get(name)?))
    }

    /// Empty if no widget of the open screen is selected.
    pub fn widget_path(&self) -> &[usize] {
        match (&self.history.focus.selection, self.open_screen()) {
            (Selection::Widget(of, path), Some((open, _))) if of == open => path,
            _ => &[],
        }
    }

    pub fn selected_widget(&self) -> Option<&Widget> {
        find(self.open_screen()?.1, self.widget_path())
    }

    pub fn select_widget(&mut self, path: Vec<usize>) {
        if let Some((name, _)) = self.open_screen() {
            self.history.focus.selection = selection(name.to_owned(), path);
            self.ctx.request_repaint();
        }
    }

    /// `change` has the selected path, and returns the one to select. With none, the edit is dropped.
    fn edit_screen(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        change: impl FnOnce(&mut Screen, Vec<usize>) -> Option<Vec<usize>>,
    ) {
        let Some((name, screen)) = self.open_screen() else { return };
        let (name, mut screen) = (name.to_owned(), screen.clone());
        let Some(path) = change(&mut screen, self.widget_path().to_vec()) else { return };
        if screen.widgets.iter().any(|widget| height(widget) > MAX_WIDGET_DEPTH) {
            let why = format!("A widget can have at most {MAX_WIDGET_DEPTH} parents above it.");
            return self.log.announce(Level::Warning, why);
        }
        self.edit(label, gesture, |doc, focus| {
            if let Some(file) = doc.screens.get_mut(&name) {
                *file.edit() = screen;
            }
            focus.selection = selection(name, path);
        });
    }

    pub fn edit_widget(&mut self, label: &str, gesture: Option<Gesture>, change: impl FnOnce(&mut Widget)) {
        self.edit_screen(label, gesture, |screen, path| find_mut(screen, &path).map(change).map(|()| path));
    }

    /// After the selected widget, or with `inside` into it if it is a sort that holds others.
    pub fn add_widget(&mut self, label: &str, widget: Widget, inside: bool) {
        let holds = |widget| matches!(kind(widget).1, "Row" | "Column" | "Grid" | "Panel");
        let inside = self.selected_widget().is_none_or(|selected| inside && holds(selected));
        self.edit_screen(label, None, |screen, mut path| {
            let at = if inside { children_mut(screen, &path)?.len() } else { path.pop()? + 1 };
            children_mut(screen, &path)?.insert(at, widget);
            path.push(at);
            Some(path)
        });
    }

    pub fn delete_widget(&mut self, label: &str) {
        self.edit_screen(label, None, |screen, mut path| {
            find(screen, &path)?;
            let at = path.pop()?;
            children_mut(screen, &path)?.remove(at);
            Some(path)
        });
    }

    /// Moves the selected widget so that it comes before what now has the path `to`.
    pub fn move_widget(&mut self, mut to: Vec<usize>) {
        self.edit_screen("Move widget", None, |screen, from| {
            find(screen, &from).filter(|_| !to.starts_with(&from))?;
            let (&at, parent) = from.split_last()?;
            let widget = children_mut(screen, parent)?.remove(at);
            if to.starts_with(parent) && to.get(parent.len()).is_some_and(|&place| place > at) {
                to[parent.len()] -= 1;
            }
            let (&at, parent) = to.split_last()?;
            children_mut(screen, parent).filter(|all| at <= all.len())?.insert(at, widget);
            Some(to)
        });
    }
}

fn selection(screen: String, path: Vec<usize>) -> Selection {
    if path.is_empty() { Selection::Screen(screen) } else { Selection::Widget(screen, path) }
}

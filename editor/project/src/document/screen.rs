//! A HUD or a menu: a tree of widgets.

use tickloft_shared::game::{self, ScreenSettings};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{DescribedRecord, Fields};

use crate::values;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScreenFile {
    /// Fields of [`ScreenSettings`].
    pub settings: Fields,
    /// From back to front.
    pub widgets: Vec<Widget>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Widget {
    /// Fields of [`Widget`](game::Widget).
    pub fields: Fields,
    /// For one with a `group`: fields of [`Widget`](game::Widget) again, each set for the group's widgets that have
    /// the same `parameter`.
    pub with: Vec<Fields>,
    pub children: Vec<Widget>,
}

impl Widget {
    /// The screen that it is a copy of.
    pub fn group(&self) -> Option<&str> {
        self.fields.get("group")?.as_text()
    }
}

impl ScreenFile {
    /// Each widget's fields, and those in its `with`, before its children's, with the number of parents above it.
    pub fn flattened(&self) -> Vec<(usize, &Fields)> {
        let (mut all, mut waiting) =
            (Vec::new(), Vec::from_iter(self.widgets.iter().rev().map(|widget| (0, widget))));
        while let Some((depth, widget)) = waiting.pop() {
            all.extend([&widget.fields].into_iter().chain(&widget.with).map(|fields| (depth, fields)));
            waiting.extend(widget.children.iter().rev().map(|child| (depth + 1, child)));
        }
        all
    }

    pub fn references<'a>(&'a self, found: &mut impl FnMut(RefKind, &'a str)) {
        values::field_references(&self.settings, &ScreenSettings::RECORD, found);
        for (_, fields) in self.flattened() {
            values::field_references(fields, &game::Widget::RECORD, found);
        }
    }
}

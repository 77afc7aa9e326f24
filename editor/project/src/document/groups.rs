//! Groups: screens whose widgets other screens use, each time with its own changes.

use std::collections::BTreeSet;

use tickloft_shared::game::{MAX_WIDGET_DEPTH, MAX_WIDGETS};
use tickloft_shared::schema::{Fields, Value};

use super::{Document, Widget};

/// The group's widget with this `parameter` takes the children of the widget that uses the group.
pub const CHILDREN_PARAMETER: &str = "children";

/// A widget of a screen whose groups have been written out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExpandedWidget {
    /// The number of parents above it.
    pub depth: usize,
    /// With no `group` and no `parameter`.
    pub fields: Fields,
    /// Its place among the widgets of the screen's own file, parents first. None for one from within a group.
    pub source: Option<usize>,
    /// The names by which a `with` can change it.
    pub parameters: Vec<String>,
}

/// Why a screen's groups cannot be written out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GroupError {
    /// These screens each use the next, and the last is one of those before it.
    Cycle(Vec<String>),
    /// Groups use groups more than [`MAX_WIDGET_DEPTH`] times over.
    TooDeep,
    /// More than [`MAX_WIDGETS`].
    TooMany,
}

impl Document {
    /// A screen's widgets as a game has them, each before its children. A screen that is missing has none.
    pub fn expanded(&self, screen: &str) -> Result<Vec<ExpandedWidget>, GroupError> {
        Expander { doc: self, within: Vec::new(), left: 2 * MAX_WIDGETS }.screen(screen)
    }

    /// How many of a screen's widgets have a camera.
    pub fn cameras_of(&self, screen: &str) -> usize {
        let widgets = self.expanded(screen).into_iter().flatten();
        widgets.filter(|widget| widget.fields.get("camera").is_some_and(|own| *own != Value::None)).count()
    }

    /// The names that a `with` for this group can give.
    pub fn parameters(&self, group: &str) -> BTreeSet<String> {
        self.expanded(group).into_iter().flatten().flat_map(|widget| widget.parameters).collect()
    }
}

/// The name in some fields' `parameter`, if they have one.
pub fn parameter_of(fields: &Fields) -> Option<&str> {
    fields.get("parameter")?.as_text().filter(|name| !name.is_empty())
}

struct Expander<'a> {
    doc: &'a Document,
    /// The screens that are being written out, from the outermost.
    within: Vec<String>,
    /// How many more widgets may be visited. Groups of groups multiply, so this bounds the work. A use of a group is
    /// one widget with that group's root, so a screen at its limit can have visited more than it has.
    left: usize,
}

impl Expander<'_> {
    fn screen(&mut self, name: &str) -> Result<Vec<ExpandedWidget>, GroupError> {
        let is_cycle = self.within.iter().any(|outer| outer == name);
        self.within.push(name.to_owned());
        if is_cycle {
            return Err(GroupError::Cycle(self.within.clone()));
        } else if self.within.len() > MAX_WIDGET_DEPTH + 1 {
            return Err(GroupError::TooDeep);
        }
        let widgets = self.doc.screens.get(name).map_or(&[][..], |screen| &screen.widgets);
        let all = self.widgets(widgets, &mut 0)?;
        self.within.pop();
        Ok(all)
    }

    /// With depths from 0. `next` counts the file's own widgets.
    fn widgets(&mut self, widgets: &[Widget], next: &mut usize) -> Result<Vec<ExpandedWidget>, GroupError> {
        let mut all = Vec::new();
        for widget in widgets {
            self.left = self.left.checked_sub(1).ok_or(GroupError::TooMany)?;
            let mut own = self.without_children(widget)?;
            own[0].source = Some(std::mem::replace(next, *next + 1));
            let holder =
                own.iter().position(|it| it.parameters.iter().any(|name| name == CHILDREN_PARAMETER));
            own.iter_mut().for_each(|it| it.parameters.retain(|name| name != CHILDREN_PARAMETER));
            name_parameters(&mut own, parameter_of(&widget.fields));

            let (holder, mut children) = (holder.unwrap_or(0), self.widgets(&widget.children, next)?);
            let depth = own[holder].depth;
            let end = (holder + 1..own.len()).find(|&at| own[at].depth <= depth).unwrap_or(own.len());
            children.iter_mut().for_each(|child| child.depth += depth + 1);
            own.splice(end..end, children);
            all.append(&mut own);
        }
        Ok(all)
    }

    /// A widget, followed by the rest of its group if it has one.
    fn without_children(&mut self, widget: &Widget) -> Result<Vec<ExpandedWidget>, GroupError> {
        let mut all = widget.group().map_or(Ok(Vec::new()), |group| self.screen(group))?;
        all.iter_mut().for_each(|it| it.source = None);
        // It is the group's root, or holds the roots if there are several.
        if all.iter().filter(|it| it.depth == 0).count() != 1 {
            all.iter_mut().for_each(|it| it.depth += 1);
            all.insert(0, ExpandedWidget::default());
        }
        for change in &widget.with {
            let named = |it: &&mut ExpandedWidget| {
                it.parameters.iter().any(|own| Some(&**own) == parameter_of(change))
            };
            all.iter_mut().filter(named).for_each(|it| apply(change, &mut it.fields));
        }
        apply(&widget.fields, &mut all[0].fields);
        Ok(all)
    }
}

/// A use of a group that is itself a parameter puts its name before those of the group, as in `music.label`.
fn name_parameters(all: &mut [ExpandedWidget], name: Option<&str>) {
    let Some(name) = name else { return };
    all.iter_mut().flat_map(|it| &mut it.parameters).for_each(|own| *own = format!("{name}.{own}"));
    all[0].parameters.push(name.to_owned());
}

fn apply(change: &Fields, to: &mut Fields) {
    let is_of_widget = |(name, _): &&(String, Value)| name != "group" && name != "parameter";
    change.0.iter().filter(is_of_widget).for_each(|(name, value)| to.set(name, value.clone()));
}

//! Checks the uses of groups, and each screen as it is once they are written out.

use tickloft_project::document::{
    CHILDREN_PARAMETER, ExpandedWidget, GroupError, ScreenFile, Widget, parameter_of,
};
use tickloft_project::ron::Format;
use tickloft_project::values::unresolved;
use tickloft_shared::game::{Copies, MAX_WIDGET_DEPTH, MAX_WIDGETS};
use tickloft_shared::hints::suggest;
use tickloft_shared::schema::Value;

use super::Checker;
use crate::findings::Place;
use crate::strings::ShownIn;

impl Checker<'_> {
    pub(super) fn group_use(&mut self, widget: &Widget) {
        if widget.with.is_empty() {
            return;
        }
        let Some(group) = widget.group() else {
            let help = "add `group:` with the name of a screen".to_owned();
            return self.error_in("with", "`with` changes a group, and this widget has none".into(), help);
        };
        // What is wrong with the group itself is reported there.
        if self.doc.screens.get(group).is_none_or(|file| file.is_broken())
            || self.doc.expanded(group).is_err()
        {
            return;
        }
        let known = self.doc.parameters(group);
        let choices = |name| suggest(name, known.iter().map(String::as_str));
        self.items("with", widget.with.iter().enumerate(), |checker, (at, change)| {
            match parameter_of(change) {
                None => checker
                    .error("this needs `parameter`, to say which widget it changes".into(), choices("")),
                Some(name) if !known.contains(name) => {
                    let mark =
                        format!("give a widget of {} `parameter: \"{name}\"`", ScreenFile::path(group));
                    let message = format!("the group `{group}` has no parameter `{name}`");
                    checker.error_in("parameter", message, choices(name).unwrap_or(mark));
                }
                Some(name) if widget.with[..at].iter().any(|earlier| parameter_of(earlier) == Some(name)) => {
                    checker
                        .error(format!("the parameter `{name}` is given twice"), "join the two".to_owned());
                }
                Some(_) if change.get("group").is_some() => {
                    let help =
                        format!("put it in `children`, which go to the parameter \"{CHILDREN_PARAMETER}\"");
                    checker.error_in("group", "`with` cannot change a widget into a group".into(), help);
                }
                Some(_) => {}
            }
        });
    }

    /// After every screen has been checked by itself, so that all of their texts are known.
    pub(super) fn expanded_screens(&mut self) {
        for (name, file) in self.doc.screens.iter().filter(|(_, file)| !file.is_unreadable()) {
            self.place = Place::file(ScreenFile::path(name), file.is_broken()).field("widgets");
            let split = || "repeat fewer, or split it into pages".to_owned();
            match self.doc.expanded(name) {
                Err(GroupError::Cycle(ring)) if ring.last() != Some(name) => {}
                Err(GroupError::Cycle(ring)) => {
                    let message = format!("this screen uses itself as a group: {}", ring.join(" → "));
                    self.error(message, "take `group` off one of them".to_owned());
                }
                Err(GroupError::TooDeep) => {
                    self.error(format!("groups nest at most {MAX_WIDGET_DEPTH} deep"), None)
                }
                Err(GroupError::TooMany) => self.error(
                    format!("this screen has more than the {MAX_WIDGETS} widgets that it can have"),
                    split(),
                ),
                Ok(widgets) => {
                    let count = with_copies(&widgets);
                    let is_too_deep = |(depth, _): (usize, _)| depth > MAX_WIDGET_DEPTH;
                    if count > MAX_WIDGETS {
                        let message = format!(
                            "with its copies this screen has {count} widgets, and can have {MAX_WIDGETS}"
                        );
                        self.error(message, split());
                    } else if widgets.iter().any(|widget| widget.depth > MAX_WIDGET_DEPTH)
                        && !file.flattened().into_iter().any(is_too_deep)
                    {
                        self.error(
                            format!("with their groups, widgets nest at most {MAX_WIDGET_DEPTH} deep"),
                            None,
                        );
                    }
                    widgets.iter().for_each(|widget| self.note_style(widget));
                }
            }
        }
    }

    /// A text's glyphs are baked for each style that shows it.
    pub(super) fn note_shown(&mut self, text: Option<&str>, widget: &ExpandedWidget) {
        if let Some(text) = text.and_then(|text| self.words.texts.get_mut(text)) {
            text.on_screen = true;
            text.styles.insert(ShownIn::style(widget.fields.get("style").and_then(Value::as_text)));
        }
    }

    fn note_style(&mut self, widget: &ExpandedWidget) {
        self.note_shown(widget.fields.get("text").and_then(Value::as_text), widget);
    }
}

/// How many widgets they come to.
fn with_copies(widgets: &[ExpandedWidget]) -> usize {
    // How many there are of the latest widget at each depth.
    let mut above: Vec<usize> = Vec::new();
    widgets.iter().fold(0, |count: usize, widget| {
        above.truncate(widget.depth);
        let own = widget
            .fields
            .get("repeat")
            .and_then(unresolved::<Copies>)
            .map_or(1, |repeat| repeat.count as usize);
        let all = above.last().map_or(own, |parents| parents.saturating_mul(own));
        above.push(all);
        count.saturating_add(all)
    })
}

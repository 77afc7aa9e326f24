//! Marks the fields that have problems. A form follows its place in the file as it is drawn, and a problem has the
//! place at which the check found it.

use eframe::egui::{Color32, Rect, Ui, UiBuilder, vec2};
use tickloft_project::Asset;
use tickloft_project::Problem;
use tickloft_project::document::{Entity, EntityId, ProjectFile};
use tickloft_project::edits::selection::Selection;
use tickloft_project::problems::Step;
use tickloft_shared::ids::RefKind;

use super::form::Form;
use crate::context::Context;
use crate::context::log::Level;
use crate::ui::{icons, widgets};

/// One mistake in a long list can be reported for each item.
const MOST_SHOWN: usize = 3;
/// Leads to what the file does not have, such as a component that an instance only inherits.
const NOWHERE: usize = usize::MAX;

/// The steps to an item of one of a record's lists.
pub fn item(list: &'static str, at: Option<usize>) -> [Step; 2] {
    [Step::Field(list), Step::Index(at.unwrap_or(NOWHERE))]
}

/// The file that holds what is selected, and the steps to it there.
pub fn place_of(cx: &Context, subject: &Selection) -> Option<(String, Vec<Step>)> {
    fn among(children: &[Entity], id: EntityId) -> Option<Vec<Step>> {
        children.iter().enumerate().find_map(|(at, child)| {
            let below = if child.id == id { Vec::new() } else { among(&child.children, id)? };
            Some([&item("children", Some(at))[..], &below].concat())
        })
    }
    let (doc, focus) = (cx.history.doc(), &cx.history.focus);
    let (kind, name, steps) = match subject {
        Selection::Entities(ids) => match (focus.prefab(), *ids.last()?) {
            (Some(name), id) => (RefKind::Prefab, name, among(&doc.prefabs.get(name)?.children, id)?),
            (None, id) => (
                RefKind::Scene,
                &*focus.scene,
                item("entities", cx.history.scene()?.entities.place_of(id)).into(),
            ),
        },
        Selection::Scene => (RefKind::Scene, &*focus.scene, Vec::new()),
        Selection::TileMap(at) => (RefKind::Scene, &*focus.scene, item("tile_maps", Some(*at)).into()),
        Selection::Prefab(name) => (RefKind::Prefab, &**name, Vec::new()),
        Selection::Effect(name) => (RefKind::Effect, &**name, Vec::new()),
        Selection::Timeline(name) => (RefKind::Timeline, &**name, Vec::new()),
        Selection::Track(name, at, _) => (RefKind::Timeline, &**name, item("tracks", Some(*at)).into()),
        Selection::TileSet(name) => (RefKind::TileSet, &**name, Vec::new()),
        Selection::Rig(name, part) => (RefKind::Rig, &**name, super::rig::steps_to(*part)),
        Selection::Graph(name, part) => (RefKind::Graph, &**name, super::graph::steps_to(*part)),
        Selection::Screen(name) => (RefKind::Screen, &**name, Vec::new()),
        Selection::Widget(name, path) => {
            let step = |(depth, &at)| item(if depth == 0 { "widgets" } else { "children" }, Some(at));
            (RefKind::Screen, &**name, path.iter().enumerate().flat_map(step).collect())
        }
        Selection::Atlas(name) => {
            let atlas = Asset { kind: tickloft_project::AssetKind::Atlas, name: name.clone() };
            return Some((atlas.document_path()?, Vec::new()));
        }
    };
    Some((Asset::new(kind, name).document_path()?, steps))
}

/// A form's place in its file, and that file's problems.
#[derive(Default)]
pub struct Whereabouts<'a> {
    problems: Vec<&'a Problem>,
    steps: Vec<Step>,
    /// No line stands for this place yet. The first to be drawn does.
    is_unclaimed: bool,
}

impl<'a> Form<'a> {
    /// A form for what is selected, which marks its problems.
    pub fn about(cx: &'a Context, subject: &Selection) -> Self {
        match place_of(cx, subject) {
            Some((file, steps)) => Self::of_file(cx, &file, steps),
            None => Self::new(cx),
        }
    }

    pub fn of_settings(cx: &'a Context) -> Self {
        Self::of_file(cx, ProjectFile::PATH, Vec::new())
    }

    fn of_file(cx: &'a Context, file: &str, steps: Vec<Step>) -> Self {
        let problems = cx.baking.problems.iter().filter(|it| it.file == file && it.steps.starts_with(&steps));
        let mut form = Self::new(cx);
        form.whereabouts = Whereabouts { problems: problems.collect(), steps, is_unclaimed: false };
        form
    }

    /// Draws a part that lies further into the file.
    pub fn at<R>(
        &mut self,
        steps: impl IntoIterator<Item = Step>,
        contents: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let depth = self.whereabouts.steps.len();
        self.whereabouts.steps.extend(steps);
        self.whereabouts.is_unclaimed = true;
        let result = contents(self);
        self.whereabouts.steps.truncate(depth);
        self.whereabouts.is_unclaimed = false;
        result
    }

    /// The problems at or below the place that the next line stands for.
    pub(super) fn claim_problems(&mut self) -> Vec<&'a Problem> {
        let Whereabouts { problems, steps, is_unclaimed } = &mut self.whereabouts;
        let claims = std::mem::take(is_unclaimed);
        problems.iter().copied().filter(|problem| claims && problem.steps.starts_with(steps)).collect()
    }

    /// Spells out a line's problems below it. While it is unfolded, those of its parts are left to their own lines.
    pub(super) fn explain(&self, ui: &mut Ui, problems: &[&Problem], is_unfolded: bool, indent: f32) {
        let own = problems.iter().filter(|it| !is_unfolded || it.steps == self.whereabouts.steps);
        let own: Vec<_> = own.take(MOST_SHOWN).collect();
        // The controls that follow must keep their ids, or one that is being typed in would lose the keyboard.
        if own.is_empty() {
            return ui.skip_ahead_auto_ids(1);
        }
        let room = Rect::from_min_size(
            ui.cursor().min + vec2(indent, 0.0),
            vec2(ui.available_width() - indent, 0.0),
        );
        let below = &mut ui.new_child(UiBuilder::new().id_salt("problems").max_rect(room));
        for problem in own {
            let (glyph, color) = icons::level(level(problem));
            widgets::message(below, glyph, color, &problem.summary());
        }
        ui.add_space(below.min_rect().height() + 4.0);
    }
}

fn level(problem: &Problem) -> Level {
    if problem.is_error() { Level::Error } else { Level::Warning }
}

/// The colour of the worst of these. Problems are listed with errors first.
pub fn alarm(problems: &[&Problem]) -> Option<Color32> {
    problems.first().map(|problem| icons::level(level(problem)).1)
}

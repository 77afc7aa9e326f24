//! The hierarchy: which scene is open, and the tree of what is in it.

use std::collections::{HashMap, HashSet};

use eframe::egui::{Rect, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use tickloft_project::document::{EntityId, Scene};

use super::viewport::entity_menu;
use crate::editor::actions::Action;
use crate::editor::edits::title;
use crate::editor::history::Selection;
use crate::editor::theme::{self, ROW};
use crate::editor::widgets::{self, Row};
use crate::editor::workspace::Workspace;

const INDENT: f32 = 14.0;

#[derive(Clone, Copy)]
enum Line {
    Settings,
    TileMap(usize),
    /// `at` is its place in the scene.
    Entity {
        at: usize,
        depth: u8,
        has_children: bool,
    },
}

#[derive(Default)]
pub struct Hierarchy {
    query: String,
    folded: HashSet<EntityId>,
    lines: Vec<Line>,
    /// The revision and the scene that `lines` was made for.
    made_for: Option<(u64, String)>,
    /// The entity that was last selected, so that one selected elsewhere is scrolled to.
    followed: Option<EntityId>,
}

impl Hierarchy {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        widgets::from_right(ui, |ui| {
            Action::NewScene.tool(ui, workspace);
            scene_picker(ui, workspace);
        });
        widgets::from_right(ui, |ui| {
            Action::NewEntity.tool(ui, workspace);
            if widgets::search(ui, &mut self.query, "Search entities").changed() {
                self.made_for = None;
            }
        });
        let Some(scene) = workspace.history.scene().cloned() else { return };
        let version = Some((workspace.history.revision(), workspace.history.focus.scene.clone()));
        if self.made_for != version {
            (self.lines, self.made_for) = (self.flatten(&scene), version);
        }
        let selected: HashSet<_> = workspace.history.focus.selection.entities().iter().copied().collect();
        let mut area = ScrollArea::vertical().auto_shrink(false);
        let newest = workspace.history.focus.selection.entities().last().copied();
        if std::mem::replace(&mut self.followed, newest) != newest
            && let Some(row) = self.row_of(&scene, newest)
        {
            area = area.vertical_scroll_offset((row as f32 * ROW - ui.available_height() / 2.0).max(0.0));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW, self.lines.len(), |ui, rows| {
            for row in rows {
                self.line(ui, workspace, &scene, row, &selected);
            }
            if !self.lines.iter().any(|line| matches!(line, Line::Entity { .. })) {
                ui.add_space(theme::GAP);
                let empty = self.query.trim().is_empty();
                ui.weak(if empty {
                    "No entities yet. Drag a prefab from Assets into the scene."
                } else {
                    "No entity matches."
                });
            }
        });
    }

    fn row_of(&self, scene: &Scene, id: Option<EntityId>) -> Option<usize> {
        self.lines
            .iter()
            .position(|line| matches!(line, Line::Entity { at, .. } if Some(scene.entities[*at].id) == id))
    }

    /// A search lists its matches flat. Without one, children follow their parents.
    fn flatten(&self, scene: &Scene) -> Vec<Line> {
        let entities = scene.entities.iter().enumerate();
        if !self.query.trim().is_empty() {
            let found = entities.filter(|(_, entity)| {
                let prefab = entity.prefab.as_deref().unwrap_or_default();
                widgets::matches(
                    &format!("{} {prefab} {} {}", title(entity), entity.id, entity.tags.join(" ")),
                    &self.query,
                )
            });
            return found.map(|(at, _)| Line::Entity { at, depth: 0, has_children: false }).collect();
        }
        let ids: HashSet<_> = scene.entities.iter().map(|entity| entity.id).collect();
        let mut children = HashMap::<_, Vec<_>>::new();
        for (at, entity) in entities.rev() {
            children.entry(entity.parent.filter(|parent| ids.contains(parent))).or_default().push(at);
        }
        let mut lines: Vec<_> =
            [Line::Settings].into_iter().chain((0..scene.tile_maps.len()).map(Line::TileMap)).collect();
        let mut stack: Vec<_> = children.remove(&None).into_iter().flatten().map(|at| (at, 0u8)).collect();
        while let Some((at, depth)) = stack.pop() {
            let id = scene.entities[at].id;
            let below = children.remove(&Some(id));
            lines.push(Line::Entity { at, depth, has_children: below.is_some() });
            if !self.folded.contains(&id) {
                stack.extend(below.into_iter().flatten().map(|at| (at, depth.saturating_add(1))));
            }
        }
        lines
    }

    fn line(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        scene: &Scene,
        row: usize,
        selected: &HashSet<EntityId>,
    ) {
        let selection = &mut workspace.history.focus.selection;
        let mut plain = |text, glyph, this: Selection| {
            if Row::new(text, *selection == this).with_icon(ui, glyph, theme::WEAK).clicked() {
                *selection = this;
            }
        };
        let (entity, depth, has_children) = match self.lines[row] {
            Line::Settings => return plain("Scene settings", Icon::SlidersHorizontal, Selection::Scene),
            Line::TileMap(at) => {
                let map = &scene.tile_maps[at].settings;
                return plain(
                    map.name.as_deref().unwrap_or(&map.tile_set.0),
                    Icon::Grid3x3,
                    Selection::TileMap(at),
                );
            }
            Line::Entity { at, depth, has_children } => (&scene.entities[at], depth, has_children),
        };
        let (glyph, color) =
            if entity.prefab.is_some() { (Icon::Box, theme::ACCENT) } else { (Icon::CircleDot, theme::WEAK) };
        // One with no prefab is known by what it has.
        let components =
            || entity.components.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
        let detail = &Some(entity.prefab.clone().unwrap_or_else(components))
            .filter(|it| it != title(entity))
            .unwrap_or_default();
        let margins =
            (ROW + theme::GAP + f32::from(depth) * INDENT, if has_children { ROW } else { theme::GAP });
        let is_selected = selected.contains(&entity.id);
        let response =
            Row { detail, margins, ..Row::new(title(entity), is_selected) }.with_icon(ui, glyph, color);
        if response.clicked() || (response.secondary_clicked() && !is_selected) {
            let modifiers = ui.input(|input| input.modifiers);
            match self.row_of(scene, self.followed).filter(|_| modifiers.shift) {
                Some(from) => {
                    let range =
                        self.lines[from.min(row)..=from.max(row)].iter().filter_map(|line| match line {
                            Line::Entity { at, .. } => Some(scene.entities[*at].id),
                            _ => None,
                        });
                    // The last stays the one that the range starts from.
                    let others = range.filter(|&id| Some(id) != self.followed);
                    *selection = Selection::of(others.chain(self.followed).collect());
                }
                None if modifiers.command => selection.toggle(entity.id),
                None => *selection = Selection::of(vec![entity.id]),
            }
            self.followed = selection.entities().last().copied();
        }
        if response.double_clicked() {
            Action::FrameSelection.perform(workspace);
        }
        response.context_menu(|ui| entity_menu(ui, workspace));
        if has_children {
            let folded = self.folded.contains(&entity.id);
            let (glyph, verb) =
                if folded { (Icon::ChevronRight, "Unfold") } else { (Icon::ChevronDown, "Fold") };
            let end = Rect::from_min_size(response.rect.right_top() - vec2(ROW + 6.0, 0.0), vec2(ROW, ROW));
            if widgets::within(ui, end, |ui| widgets::icon_button(ui, glyph, verb)).clicked() {
                if !self.folded.remove(&entity.id) {
                    self.folded.insert(entity.id);
                }
                self.made_for = None;
            }
        }
    }
}

fn scene_picker(ui: &mut Ui, workspace: &mut Workspace) {
    let history = &mut workspace.history;
    let mut scene = history.focus.scene.clone();
    let picker = widgets::combo("scene").width(ui.available_width()).truncate().selected_text(scene.clone());
    let picker = picker.show_ui(ui, |ui| {
        for name in history.doc().scenes.keys() {
            ui.selectable_value(&mut scene, name.clone(), name);
        }
    });
    picker.response.accessible_name("Open scene").on_hover_text("The open scene");
    if scene != history.focus.scene {
        history.focus.open_scene(&scene);
    }
}

//! The lines of a scene or a prefab, and selecting, renaming and dragging them.

use eframe::egui::{Key, PointerButton, Response, ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_project::document::{Entity, EntityId, Scene};
use tickloft_project::edits::entities::title;
use tickloft_project::edits::prefabs;
use tickloft_project::edits::reparent::Slot;
use tickloft_project::edits::selection::Selection;
use tickloft_shared::pack::MAX_DEPTH;

use super::Hierarchy;
use super::lines::{Line, map_title};
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::viewport::marks::SceneItem;
use crate::features::scene::dropped;
use crate::features::scene::edits::{can_move_to, move_to, move_to_layer};
use crate::features::scene::viewport::toolbar::entity_menu;
use crate::ui::theme::{self, ROW};
use crate::ui::tree_row::{self, Drop, Moving, TreeRow, released};
use crate::ui::widgets;

impl Hierarchy {
    pub(super) fn entities(&mut self, ui: &mut Ui, cx: &mut Context, scene: &Scene) {
        let selected = cx.history.focus.selection.entities();
        if self.selected.0 != selected {
            self.selected = (selected.to_vec(), selected.iter().copied().collect());
        }
        let newest = selected.last().copied();
        let mut seek = std::mem::replace(&mut self.followed, newest) != newest;
        if std::mem::take(&mut self.wants_rename) {
            let entity = newest.and_then(|id| scene.entity(id));
            self.renaming = entity.map(|entity| (entity.id, entity.name.clone().unwrap_or_default()));
            seek = true;
        }
        if seek {
            let parent = |id: &EntityId| scene.entity(*id)?.parent;
            for above in std::iter::successors(newest.as_ref().and_then(parent), parent).take(MAX_DEPTH) {
                if self.folded.remove(&SceneItem::Entity(above)) {
                    self.made_for = None;
                }
            }
        }
        let version = Some((cx.history.revision(), cx.history.focus.shown()));
        // The lines are not rebuilt during a drag, which changes none of them until it ends.
        if self.made_for != version && (self.made_for.is_none() || ui.ctx().dragged_id().is_none()) {
            (self.lines, self.made_for) = (self.flatten(cx, scene), version);
        }
        let (blank, id) = (tree_row::blank(ui, "Below the entities"), ui.make_persistent_id("offset"));
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if let Some(row) = seek.then(|| self.row_of(scene, newest)).flatten() {
            let (top, offset) = (row as f32 * ROW, ui.data(|data| data.get_temp(id)).unwrap_or(0.0));
            if top < offset || top + ROW > offset + ui.available_height() {
                area = area.vertical_scroll_offset((top - ui.available_height() / 2.0).max(0.0));
            }
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let shown = area.show_rows(ui, ROW, self.lines.len(), |ui, rows| {
            let offset = ui.clip_rect().top() - ui.cursor().top() + rows.start as f32 * ROW;
            ui.data_mut(|data| data.insert_temp(id, offset));
            rows.for_each(|row| self.line(ui, cx, scene, row));
            tree_row::scroll_near_edges(ui);
            if scene.entities.is_empty() || self.lines.is_empty() {
                ui.add_space(theme::GAP);
                ui.weak(match self.query.trim() {
                    "" => "No entities yet. Drag a prefab from Assets into the scene.",
                    _ => "No entity matches.",
                });
            }
            ui.cursor().top()
        });
        let end = shown.inner;
        if ui.input(|input| input.pointer.interact_pos()).is_some_and(|at| at.y > end) {
            if released::<Moving>(&blank).is_some() && !self.by_layer {
                move_to(cx, Slot::Inside(None));
            }
            dropped::on_hierarchy(ui, cx, &blank, None, self.drop_point);
        }
        if blank.clicked() || blank.secondary_clicked() {
            cx.history.focus.selection = Selection::Scene;
        }
        blank.context_menu(|ui| entity_menu(ui, cx));
    }

    fn row_of(&self, scene: &Scene, id: Option<EntityId>) -> Option<usize> {
        id.and_then(|id| self.lines.iter().position(|line| id_of(scene, line) == Some(id)))
    }

    fn fold(&mut self, thing: SceneItem) {
        if !self.folded.remove(&thing) {
            self.folded.insert(thing);
        }
        self.made_for = None;
    }

    fn line(&mut self, ui: &mut Ui, cx: &mut Context, scene: &Scene, row: usize) {
        let marks = cx.viewport.marks(&cx.history.focus);
        let selection = &mut cx.history.focus.selection;
        match self.lines[row].clone() {
            Line::Settings => {
                let line = TreeRow::new(
                    "Scene settings",
                    Icon::SlidersHorizontal,
                    0,
                    *selection == Selection::Scene,
                );
                if line.show(ui, None).0.clicked() {
                    *selection = Selection::Scene;
                }
            }
            Line::TileMap { at, depth } => {
                let Some(map) = scene.tile_maps.get(at) else { return };
                let line =
                    TreeRow::new(map_title(map), Icon::Grid3x3, depth, *selection == Selection::TileMap(at));
                if line.show(ui, Some((marks, SceneItem::TileMap(at)))).0.clicked() {
                    *selection = Selection::TileMap(at);
                }
            }
            Line::Layer(name, count) => {
                let thing = SceneItem::Layer(name.clone().unwrap_or_default());
                let line = TreeRow {
                    detail: &count.to_string(),
                    folded: (count > 0).then_some(self.folded.contains(&thing)),
                    ..TreeRow::new(name.as_deref().unwrap_or("Without a sprite"), Icon::Layers, 0, false)
                };
                let (response, turned) = line.show(ui, name.is_some().then_some((marks, thing.clone())));
                if turned || response.clicked() {
                    self.fold(thing);
                }
                if let Some((name, drop)) = name.as_ref().zip(tree_row::held_over(ui, &response, false))
                    && tree_row::offer(ui, &response, drop, line.lead())
                {
                    move_to_layer(cx, name);
                }
            }
            Line::Entity { at, depth, has_children } => {
                if let Some(entity) = scene.entities.get(at) {
                    let is_selected = self.selected.1.contains(&entity.id);
                    let response = self.entity(ui, cx, entity, (depth, has_children), is_selected);
                    self.select(cx, scene, row, &response, is_selected);
                }
            }
        }
    }

    fn entity(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context,
        entity: &Entity,
        (depth, has_children): (u8, bool),
        selected: bool,
    ) -> Response {
        let root =
            cx.history.focus.prefab().filter(|_| Some(entity.id) == cx.history.top()).map(str::to_owned);
        let look = match &entity.prefab {
            Some(_) if prefabs::overrides(entity) > 0 => (Icon::Box, theme::overridden()),
            Some(_) => (Icon::Box, theme::accent()),
            None if root.is_some() => (Icon::Package, theme::accent()),
            None => (Icon::CircleDot, theme::weak()),
        };
        // An entity with no prefab shows its components instead.
        let components =
            || entity.components.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
        let detail = Some(entity.prefab.clone().unwrap_or_else(components)).filter(|it| it != title(entity));
        let (thing, text) = (SceneItem::Entity(entity.id), root.as_deref().unwrap_or(title(entity)));
        let folded = has_children.then_some(self.folded.contains(&thing));
        let line = TreeRow { text, detail: &detail.unwrap_or_default(), look, depth, selected, folded };
        let marks = cx.viewport.marks(&cx.history.focus);
        let (response, turned) = line.show(ui, Some((marks, thing.clone())));
        if turned {
            self.fold(thing);
        }
        if self.renaming.as_ref().is_some_and(|(id, _)| *id == entity.id) {
            let field = response.rect.with_min_x(response.rect.left() + line.lead() - 4.0);
            widgets::within(ui, field, |ui| self.rename(ui, cx));
        }
        let between = root.is_none() && self.query.trim().is_empty();
        if let Some(drop) = tree_row::held_over(ui, &response, between).filter(|_| !self.by_layer) {
            let slot = match drop {
                Drop::Before => Slot::Before(entity.id),
                Drop::Inside => Slot::Inside(Some(entity.id)),
                Drop::After => Slot::After(entity.id),
            };
            if can_move_to(cx, slot) && tree_row::offer(ui, &response, drop, line.lead()) {
                move_to(cx, slot);
                // Clear `followed`, so that the moved entity is scrolled to and its new parent unfolds.
                self.followed = None;
            }
        }
        dropped::on_hierarchy(ui, cx, &response, Some(entity.id), self.drop_point);
        response
    }

    fn select(&mut self, cx: &mut Context, scene: &Scene, row: usize, response: &Response, selected: bool) {
        let Some(id) = id_of(scene, &self.lines[row]) else { return };
        let (modifiers, dragged) =
            (cx.egui.input(|input| input.modifiers), response.drag_started_by(PointerButton::Primary));
        let selection = &mut cx.history.focus.selection;
        if response.clicked() || ((response.secondary_clicked() || dragged) && !selected) {
            match self.row_of(scene, self.followed).filter(|_| modifiers.shift) {
                Some(from) => {
                    let range =
                        self.lines[from.min(row)..=from.max(row)].iter().filter_map(|it| id_of(scene, it));
                    // Keep the range's anchor last in the selection, so that the next range starts from it too.
                    let others = range.filter(|&id| Some(id) != self.followed);
                    *selection = Selection::of(others.chain(self.followed).collect());
                }
                None if modifiers.command => selection.toggle(id),
                None => *selection = Selection::of(vec![id]),
            }
            self.followed = selection.entities().last().copied();
            cx.egui.request_repaint();
        }
        if dragged {
            response.dnd_set_drag_payload(Moving);
        }
        if response.double_clicked() {
            cx.shell.run(Command::FrameSelection);
        }
        response.context_menu(|ui| entity_menu(ui, cx));
    }

    fn rename(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some((id, text)) = &mut self.renaming else { return };
        let field = widgets::text_field(ui, text, "New name", "Name", ui.available_width());
        if field.lost_focus() {
            let (id, name) = (*id, Some(text.trim().to_owned()).filter(|name| !name.is_empty()));
            self.renaming = None;
            if !ui.input(|input| input.key_pressed(Key::Escape)) {
                cx.edit_stage("Rename", None, |_, scene, _| {
                    scene.entity_mut(id).into_iter().for_each(|entity| entity.name.clone_from(&name));
                });
            }
        } else if !field.has_focus() {
            field.request_focus();
            widgets::select_all(&field, text);
        }
    }
}

fn id_of(scene: &Scene, line: &Line) -> Option<EntityId> {
    if let Line::Entity { at, .. } = line { scene.entities.get(*at).map(|entity| entity.id) } else { None }
}

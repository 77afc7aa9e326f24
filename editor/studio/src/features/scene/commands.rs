//! When the scene's commands can be used, and what they do.

use tickloft_project::document::Entity;
use tickloft_project::edits::assets::NewFile;
use tickloft_project::edits::entities::{self, title};
use tickloft_project::edits::reparent::Slot;
use tickloft_project::edits::selection::{Focus, Isolated, Selection};
use tickloft_project::edits::{prefabs, screens, staging};

use super::clipboard::{self, Copied};
use super::edits::{add_entity, delete_entities, group_selection, move_to};
use super::viewport::shapes::bar::Request;
use super::{Framing, SceneEditor, Tool, align};
use crate::context::Context;
use crate::context::commands::SceneCommand::*;
use crate::context::commands::{Command, Commands, SceneCommand};
use crate::context::panels::Panel;
use crate::context::requests::AssetDialog;
use crate::context::viewport::marks::{self, SceneItem};
use crate::context::viewport::preview::Preview;

fn things(cx: &Context) -> Vec<SceneItem> {
    match &cx.history.focus.selection {
        &Selection::TileMap(at) => vec![SceneItem::TileMap(at)],
        selection => selection.entities().iter().copied().map(SceneItem::Entity).collect(),
    }
}

fn edit_prefab(cx: &mut Context) {
    let prefab = match (&cx.history.focus.selection, cx.history.stage()) {
        (Selection::Prefab(name), _) => Some(name.clone()),
        (Selection::Entities(ids), Some(scene)) => {
            ids.iter().rev().find_map(|&id| scene.entity(id)?.prefab.clone())
        }
        _ => None,
    };
    if let Some(name) = prefab {
        cx.history.focus.open_isolated(Isolated::Prefab(name));
        cx.shell.reveal(Panel::Scene);
    }
}

/// The prefab that is selected as a whole, in Assets or in its own tab.
fn variant_base(cx: &Context) -> Option<&str> {
    match &cx.history.focus.selection {
        Selection::Prefab(name) => Some(name),
        selection => {
            cx.history.focus.prefab().filter(|_| selection.entities().iter().all(|&id| id == staging::root()))
        }
    }
}

fn make_variant(cx: &mut Context) {
    let of_instance = || {
        let id = *cx.history.focus.selection.entities().first()?;
        Some((NewFile::VariantOfSelection, cx.history.stage()?.entity(id)?.prefab.clone()?))
    };
    let of_prefab = variant_base(cx).map(|base| (NewFile::Variant(base.to_owned()), base.to_owned()));
    if let Some((what, base)) = of_prefab.or_else(of_instance) {
        cx.shell.ask(AssetDialog::NewFile(what, format!("{base}_variant")));
    }
}

/// What the commands need to know of the selected entities. Looking them up is slow in a large scene, so this is
/// kept from frame to frame, and looks only at the newest few of a large selection.
#[derive(Default)]
pub struct SelectionFacts {
    revision: u64,
    focus: Focus,
    has_child: bool,
    has_instance: bool,
    has_overrides: bool,
}

impl SelectionFacts {
    const MOST_LOOKED_AT: usize = 8;

    pub fn update(&mut self, cx: &Context) {
        let history = &cx.history;
        // Skip the update during a drag, which edits in every frame and changes none of these facts.
        if self.focus == history.focus
            && (self.revision == history.revision() || cx.egui.dragged_id().is_some())
        {
            return;
        }
        let (stage, top) = (history.stage(), history.top());
        let newest = history.focus.selection.entities().iter().rev().take(Self::MOST_LOOKED_AT);
        let selected: Vec<&Entity> = newest.filter_map(|&id| stage.as_ref()?.entity(id)).collect();
        *self = Self {
            revision: history.revision(),
            focus: history.focus.clone(),
            has_child: selected.iter().any(|entity| entity.parent.is_some() && entity.parent != top),
            has_instance: selected.iter().any(|entity| entity.prefab.is_some()),
            has_overrides: selected.iter().any(|entity| prefabs::overrides(entity) > 0),
        };
    }
}

impl Commands for SceneEditor {
    type Own = SceneCommand;

    fn is_enabled(&self, command: SceneCommand, cx: &Context) -> bool {
        let focus = &cx.history.focus;
        let all = focus.selection.entities();
        // A prefab's root is the prefab itself, which cannot be moved, copied or removed.
        let count = all.len() - usize::from(cx.history.top().is_some_and(|root| all.contains(&root)));
        let has_entities = match &focus.isolated {
            None => cx.history.scene().is_some(),
            Some(isolated) => matches!(isolated, Isolated::Prefab(_)),
        };
        let on_map = matches!(focus.selection, Selection::TileMap(_));
        match command {
            Delete if self.pen.is_drawing() => true,
            TraceOutline => all.len() == 1,
            Cut | Copy | Duplicate | Delete | SelectNone if self.region.has_area() => true,
            RegionTool => has_entities && focus.isolated.is_none(),
            MakeVariant => variant_base(cx).is_some() || (self.facts.has_instance && all.len() == 1),
            Cut | Copy | Duplicate | Delete => count > 0 || cx.history.selected_widget().is_some(),
            Paste => match self.copied {
                Some(Copied::Widget(_)) => cx.history.open_screen().is_some(),
                Some(Copied::Region(_)) => has_entities && focus.isolated.is_none(),
                Some(Copied::Entities(_)) => has_entities,
                None => false,
            },
            SelectAll | NewEntity | ShowAll => has_entities,
            SelectNone => focus.selection != Selection::Scene && has_entities,
            RenameEntity => count == 1 && all.len() == 1,
            Unparent => self.facts.has_child,
            Hide | Lock => !all.is_empty(),
            // While a tile map is selected, its own tools have the keys.
            MoveTool | RotateTool | ScaleTool | ShapeTool | TerrainPen => has_entities && !on_map,
            SpreadAcross | SpreadDown => count > 2,
            EditPrefab if matches!(focus.selection, Selection::Prefab(_)) => true,
            EditPrefab | Unpack => self.facts.has_instance,
            ApplyOverrides | RevertOverrides => {
                all.len() > SelectionFacts::MOST_LOOKED_AT || self.facts.has_overrides
            }
            FrameSelection => !all.is_empty(),
            FrameAll | ActualSize => true,
            Snap | SnapToEntities | ShowGrid | OutlineColliders | ShowLights | AnimateParticles => true,
            ShowParallax => focus.isolated.is_none(),
            _ => count > 0,
        }
    }

    fn is_on(&self, command: SceneCommand, cx: &Context) -> bool {
        match command {
            MoveTool => self.tool == Tool::Move,
            RotateTool => self.tool == Tool::Rotate,
            ScaleTool => self.tool == Tool::Scale,
            ShapeTool => self.tool == Tool::Shapes,
            TerrainPen => self.tool == Tool::Pen,
            RegionTool => self.tool == Tool::Region,
            ShowParallax => !self.is_flat,
            Snap => cx.viewport.snap,
            SnapToEntities => self.snap_to_entities,
            ShowGrid => self.show_grid,
            OutlineColliders => self.show_colliders,
            ShowLights => !self.is_unlit,
            AnimateParticles => self.show_particles,
            _ => false,
        }
    }

    fn run(&mut self, command: SceneCommand, cx: &mut Context) {
        let moves_values =
            matches!(command, Cut | Copy | Duplicate | Group | ApplyOverrides | RevertOverrides | Unpack);
        if moves_values && cx.history.moment().is_some() {
            return cx.at_rest(|cx| self.run(command, cx));
        }
        let (name, widget) = (Command::from(command).name(), cx.history.selected_widget().cloned());
        match command {
            Copy => clipboard::copy(self, cx),
            Delete if self.pen.is_drawing() => drop(self.pen.take_back()),
            Cut | Delete => {
                if command == Cut {
                    clipboard::copy(self, cx);
                }
                if self.region.has_area() {
                    self.region.delete(cx, &format!("{name} region"))
                } else if widget.is_some() {
                    cx.edit_screen(name, None, screens::remove)
                } else {
                    delete_entities(cx, name)
                }
            }
            Paste => clipboard::paste(self, cx),
            Duplicate if self.region.has_area() => self.region.duplicate(cx),
            Duplicate => match widget {
                Some(widget) => cx.add_widget(name, widget, false),
                None => cx.edit_stage(name, None, |doc, scene, selection| {
                    entities::duplicate(doc, scene, selection, &mut self.last_copy)
                }),
            },
            SelectAll => {
                let Some(scene) = cx.history.stage() else { return };
                let aside = cx.viewport.preview.as_ref().map(Preview::set_aside).unwrap_or_default();
                let all = scene.entities.iter().map(|entity| entity.id);
                let all = all.filter(|id| Some(*id) != cx.history.top() && !aside.contains(id));
                cx.history.focus.selection = Selection::of(all.collect());
            }
            SelectNone => {
                self.region.clear();
                cx.history.focus.selection = Selection::Scene;
            }
            NewEntity => {
                let position = self.center().round();
                add_entity(cx, name, Entity { position, ..Entity::default() });
            }
            RenameEntity => {
                self.hierarchy.start_renaming();
                cx.shell.reveal(Panel::Hierarchy);
            }
            Group => group_selection(cx),
            Unparent => move_to(cx, Slot::Inside(None)),
            Hide | Lock => {
                let (things, marked) = (things(cx), cx.viewport.marks(&cx.history.focus));
                marks::toggle(if command == Hide { &mut marked.hidden } else { &mut marked.locked }, things);
            }
            ShowAll => *cx.viewport.marks(&cx.history.focus) = Default::default(),
            MoveTool => self.take_tool(Tool::Move, cx),
            RotateTool => self.take_tool(Tool::Rotate, cx),
            ScaleTool => self.take_tool(Tool::Scale, cx),
            ShapeTool => self.take_tool(Tool::Shapes, cx),
            TerrainPen => self.take_tool(Tool::Pen, cx),
            RegionTool => self.take_tool(Tool::Region, cx),
            TraceOutline => {
                self.take_tool(Tool::Shapes, cx);
                self.shapes.asked = Some(Request::Trace);
                cx.shell.reveal(Panel::Scene);
            }
            AlignLeft => align::align(cx, name, 0, 0.0),
            AlignCenter => align::align(cx, name, 0, 0.5),
            AlignRight => align::align(cx, name, 0, 1.0),
            AlignTop => align::align(cx, name, 1, 0.0),
            AlignMiddle => align::align(cx, name, 1, 0.5),
            AlignBottom => align::align(cx, name, 1, 1.0),
            SpreadAcross => align::distribute(cx, name, 0),
            SpreadDown => align::distribute(cx, name, 1),
            FlipAcross => align::flip(cx, name, 0),
            FlipDown => align::flip(cx, name, 1),
            MakePrefab => {
                let suggestion = match (cx.history.focus.selection.entities(), cx.history.stage()) {
                    (&[id], Some(scene)) => scene.entity(id).map(|entity| title(entity).to_lowercase()),
                    _ => None,
                };
                let suggestion = suggestion.as_deref().unwrap_or("prefab");
                cx.shell.ask(AssetDialog::NewFile(NewFile::PrefabOfSelection, suggestion.to_owned()));
            }
            MakeVariant => make_variant(cx),
            EditPrefab => edit_prefab(cx),
            ApplyOverrides => cx.edit_selected("Apply to prefab", None, prefabs::apply),
            RevertOverrides => {
                cx.edit_selected("Revert to prefab", None, |_, entity| prefabs::revert(entity))
            }
            Unpack => cx.edit_stage("Unpack prefab", None, |doc, scene, selection| {
                prefabs::unpack(doc, scene, selection)
            }),
            Snap => cx.viewport.snap ^= true,
            SnapToEntities => self.snap_to_entities ^= true,
            ShowGrid => self.show_grid ^= true,
            OutlineColliders => self.show_colliders ^= true,
            ShowLights => self.is_unlit ^= true,
            ShowParallax => self.is_flat ^= true,
            AnimateParticles => {
                self.show_particles ^= true;
                cx.viewport.preview.iter_mut().for_each(|preview| preview.game_mut().clear_particles());
            }
            FrameAll => self.framing = Some(Framing::All),
            FrameSelection => self.framing = Some(Framing::Selection),
            ActualSize => self.framing = Some(Framing::ActualSize),
        }
    }
}

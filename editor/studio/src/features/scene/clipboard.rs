//! Cut, copy and paste. Entities and regions go to the system's clipboard as a scene's text, so they also cross between
//! projects and into a text editor.

use std::collections::HashSet;
use std::sync::Arc;

use eframe::egui::Event;
use tickloft_project::document::{Entity, Scene, Widget};
use tickloft_project::edits::pose::{self, EntityTree};
use tickloft_project::edits::regions::Region;
use tickloft_project::edits::screens;
use tickloft_shared::game::Transform;

use super::edits::add_entities;
use super::{SceneEditor, Tool};
use crate::context::Context;
use crate::context::commands::{Command, Commands, SceneCommand};
use crate::context::log::Level;
use crate::context::panels::Panel;

/// What was last copied here.
#[derive(Clone)]
pub enum Copied {
    /// Entities with no parent have world transforms.
    Entities(Vec<Entity>),
    Widget(Widget),
    Region(Box<Region>),
}

pub fn copy(editor: &mut SceneEditor, cx: &mut Context) {
    if let Some(region) = editor.region.copy(cx) {
        cx.history
            .project()
            .scene_to_text(region.to_scene())
            .into_iter()
            .for_each(|text| cx.egui.copy_text(text));
        editor.copied = Some(Copied::Region(Box::new(region)));
        return;
    }
    if let Some(widget) = cx.history.selected_widget().cloned() {
        // Put some text on the system's clipboard, since egui sends no paste event while that is empty.
        cx.egui.copy_text(screens::title(&widget));
        editor.copied = Some(Copied::Widget(widget));
        return;
    }
    let (Some(scene), doc) = (cx.history.stage(), cx.history.doc()) else { return };
    let tree = EntityTree::of(&scene);
    let copy = |(at, top): (usize, bool)| {
        let mut copy = Entity::clone(&scene.entities[at]);
        if top && copy.parent.take().is_some() {
            let world = tree.world(doc, Some(copy.id));
            pose::put(doc, &mut copy, Transform::default(), world);
        }
        copy
    };
    let entities: Vec<_> =
        tree.branches(cx.history.focus.selection.entities()).into_iter().map(copy).collect();
    let scene = Scene { entities: entities.iter().cloned().map(Arc::new).collect(), ..Scene::default() };
    if let Some(text) = cx.history.project().scene_to_text(scene) {
        cx.egui.copy_text(text);
    }
    editor.copied = Some(Copied::Entities(entities));
}

/// Pastes under the pointer if that is over the viewport, or else where the entities were if that is in sight, or else
/// in the middle.
pub fn paste(editor: &mut SceneEditor, cx: &mut Context) {
    let mut entities = match editor.copied.clone() {
        Some(Copied::Entities(entities)) => entities,
        Some(Copied::Widget(widget)) => return cx.add_widget("Paste", widget, false),
        Some(Copied::Region(region)) => {
            let middle = editor.landing(region.area.0.midpoint(region.area.1), &cx.viewport);
            editor.take_tool(Tool::Region, cx);
            return editor.region.paste(cx, "Paste region", *region, middle);
        }
        None => return,
    };
    let tops = entities.iter().filter(|entity| entity.parent.is_none());
    let Some(middle) = pose::middle(tops.map(|entity| entity.position)) else { return };
    let offset = editor.landing(middle, &cx.viewport) - middle;
    for entity in entities.iter_mut().filter(|entity| entity.parent.is_none()) {
        entity.position = pose::tidy_point(entity.position + offset, glam::Vec2::ONE);
    }
    add_entities(cx, "Paste", entities, None);
}

fn paste_text(editor: &mut SceneEditor, cx: &mut Context, text: &str) {
    let scene = cx.history.project().scene_from_text(text);
    let region = scene.as_ref().and_then(Region::from_scene);
    match (scene.filter(|scene| !scene.entities.is_empty()), &editor.copied) {
        _ if let Some(region) = region => editor.copied = Some(Copied::Region(Box::new(region))),
        (Some(scene), _) => {
            let mut seen = HashSet::new();
            let entities = scene.entities.iter().map(|entity| Entity::clone(entity));
            let mut entities: Vec<_> = entities.filter(|entity| seen.insert(entity.id)).collect();
            for entity in &mut entities {
                entity.parent.take_if(|parent| !seen.contains(parent));
            }
            editor.copied = Some(Copied::Entities(entities));
        }
        (None, Some(Copied::Widget(widget))) if screens::title(widget) == text => {}
        (None, _) => return cx.log.announce(Level::Info, "The clipboard holds no entities to paste."),
    }
    if editor.is_enabled(SceneCommand::Paste, cx) {
        cx.shell.run(Command::Paste);
    }
}

/// Handles cut, copy and paste, which egui reports as events of their own and not as key presses.
pub fn take_clipboard_events(editor: &mut SceneEditor, cx: &mut Context) {
    let busy = cx.egui.memory(|memory| memory.focused().is_some()) || cx.egui.dragged_id().is_some();
    if busy || cx.shell.has_dialog() {
        return;
    }
    let works = |command: SceneCommand, editor: &SceneEditor, cx: &Context| {
        Command::from(command).has_keys_in(cx.shell.focused) && editor.is_enabled(command, cx)
    };
    // A click in Assets opens the scene or the screen to paste into, and leaves the keyboard there.
    let takes_paste = Command::Paste.has_keys_in(cx.shell.focused)
        || (cx.shell.focused == Panel::Assets && cx.shell.middle == Some(Panel::Scene));
    let wanted = |event: &&Event| matches!(event, Event::Copy | Event::Cut | Event::Paste(_));
    for event in cx.egui.input(|input| input.events.iter().filter(wanted).cloned().collect::<Vec<_>>()) {
        match event {
            Event::Paste(text) if takes_paste => paste_text(editor, cx, &text),
            Event::Copy if works(SceneCommand::Copy, editor, cx) => editor.run(SceneCommand::Copy, cx),
            Event::Cut if works(SceneCommand::Cut, editor, cx) => editor.run(SceneCommand::Cut, cx),
            _ => {}
        }
    }
}

//! The tabs of the scenes, prefabs, effects and screens that are open. The focus says which is in front.

use eframe::egui::{self, Align2, Popup, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use tickloft_project::Asset;
use tickloft_project::document::Document;
use tickloft_project::edits::selection::{Focus, Isolated, Selection};
use tickloft_project::edits::staging;

use crate::context::Context;
use crate::context::commands::Command;
use crate::context::panels::Panel;
use crate::features::scene::SceneEditor;
use crate::ui::theme::{self, ROW};
use crate::ui::tree_row::released;
use crate::ui::widgets;

const WIDEST_TITLE: f32 = 150.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Tab {
    Scene(String),
    Isolated(Isolated),
}

impl Tab {
    fn of(focus: &Focus) -> Self {
        focus.isolated.clone().map_or_else(|| Self::Scene(focus.scene.clone()), Self::Isolated)
    }

    /// Its icon, the word for its sort, and its name.
    pub fn describe(&self) -> (Icon, &'static str, &str) {
        match self {
            Self::Scene(name) => (Icon::Clapperboard, "scene", name),
            Self::Isolated(it @ Isolated::Prefab(name)) => (Icon::Box, it.noun(), name),
            Self::Isolated(it @ Isolated::Effect(name)) => (Icon::Sparkles, it.noun(), name),
            Self::Isolated(it @ Isolated::Screen(name)) => (Icon::PanelsTopLeft, it.noun(), name),
        }
    }

    pub fn new(noun: &str, name: &str) -> Option<Self> {
        let name = name.to_owned();
        let isolated = [Isolated::Prefab, Isolated::Effect, Isolated::Screen]
            .map(|sort| Self::Isolated(sort(name.clone())));
        isolated.into_iter().chain([Self::Scene(name)]).find(|tab| tab.describe().1 == noun)
    }

    fn exists(&self, doc: &Document) -> bool {
        match self {
            Self::Scene(name) => doc.scenes.contains_key(name),
            Self::Isolated(Isolated::Prefab(name)) => doc.prefabs.contains_key(name),
            Self::Isolated(Isolated::Effect(name)) => doc.effects.contains_key(name),
            Self::Isolated(Isolated::Screen(name)) => doc.screens.contains_key(name),
        }
    }
}

#[derive(Default)]
pub struct Tabs {
    /// Each with what was last selected in it.
    pub open: Vec<(Tab, Selection)>,
    /// What was in front in the last frame, and the scene that was open.
    front: Option<(Tab, String)>,
    /// The tab in front is to be scrolled to.
    moved: bool,
}

/// Corrects the focus so that it can be shown, and makes sure that it has a tab.
pub fn settle(editor: &mut SceneEditor, cx: &mut Context) {
    let (history, tabs) = (&mut cx.history, &mut editor.tabs);
    let mut focus = std::mem::take(&mut history.focus);
    let doc = history.doc();
    // Another panel has gone to something in a scene.
    let elsewhere =
        tabs.front.as_ref().is_some_and(|(tab, scene)| *tab == Tab::of(&focus) && *scene != focus.scene);
    let foreign = match (&focus.isolated, &focus.selection) {
        (Some(_), Selection::TileMap(_)) => true,
        (Some(Isolated::Prefab(name)), Selection::Entities(ids)) => {
            doc.prefabs.get(name).is_some_and(|prefab| {
                staging::unfold(prefab).entity(ids[0]).is_none()
                    && doc.scenes.get(&focus.scene).is_some_and(|scene| scene.entity(ids[0]).is_some())
            })
        }
        (Some(_), Selection::Entities(_)) => true,
        _ => false,
    };
    if elsewhere || foreign {
        focus.isolated = None;
    }
    // An effect or a screen is edited with its preview. Looking through them reuses one tab.
    let wanted = match &focus.selection {
        Selection::Effect(name) => Some(Isolated::Effect(name.clone())),
        Selection::Screen(name) | Selection::Widget(name, _) => Some(Isolated::Screen(name.clone())),
        _ => None,
    };
    if let Some(wanted) =
        wanted.filter(|it| focus.isolated.as_ref() != Some(it) && Tab::Isolated(it.clone()).exists(doc))
    {
        let (front, new) = (Tab::of(&focus), Tab::Isolated(wanted.clone()));
        if front.describe().1 == wanted.noun() && tabs.open.iter().all(|(tab, _)| *tab != new) {
            tabs.open.iter_mut().filter(|(tab, _)| *tab == front).for_each(|(tab, _)| *tab = new.clone());
        }
        focus.isolated = Some(wanted);
        cx.shell.reveal(Panel::Scene);
    }
    if focus.isolated.is_some() && !Tab::of(&focus).exists(doc) {
        (focus.isolated, focus.selection) = (None, Selection::Scene);
    }
    let front = Tab::of(&focus);
    match tabs.open.iter_mut().find(|(tab, _)| *tab == front) {
        Some((_, selection)) if *selection == focus.selection => {}
        Some((_, selection)) => *selection = focus.selection.clone(),
        None => tabs.open.push((front.clone(), focus.selection.clone())),
    }
    tabs.open.retain(|(tab, _)| tab.exists(doc));
    tabs.moved |= tabs.front.as_ref().is_none_or(|(tab, _)| *tab != front);
    tabs.front = Some((front, focus.scene.clone()));
    history.focus = focus;
}

/// Keeps a renamed file's tab in its place, with its camera and what is hidden in it.
pub fn follow_rename(editor: &mut SceneEditor, cx: &mut Context, old: &Asset, new: &Asset) {
    let noun = old.kind.noun();
    let Some((from, to)) = Tab::new(noun, &old.name).zip(Tab::new(noun, &new.name)) else { return };
    let fronts = editor.tabs.front.iter_mut().map(|(tab, _)| tab);
    let tabs = editor.tabs.open.iter_mut().map(|(tab, _)| tab).chain(fronts);
    tabs.filter(|tab| **tab == from).for_each(|tab| *tab = to.clone());
    if let (Tab::Scene(_), Some((_, scene))) = (&from, &mut editor.tabs.front)
        && *scene == old.name
    {
        scene.clone_from(&new.name);
    }
    let [from, to] = [from, to].map(|tab| match tab {
        Tab::Scene(name) => name,
        Tab::Isolated(it) => Focus { isolated: Some(it), ..Focus::default() }.shown(),
    });
    if let Some(camera) = editor.cameras.remove(&from) {
        editor.cameras.insert(to.clone(), camera);
    }
    if let Some(marks) = cx.viewport.marks_by_scene.remove(&from) {
        cx.viewport.marks_by_scene.insert(to, marks);
    }
}

fn front_tab(editor: &SceneEditor, cx: &Context) -> Option<usize> {
    let front = Tab::of(&cx.history.focus);
    editor.tabs.open.iter().position(|(tab, _)| *tab == front)
}

fn open_tab(editor: &mut SceneEditor, cx: &mut Context, at: usize) {
    let Some((tab, selection)) = editor.tabs.open.get(at).cloned() else { return };
    let focus = &mut cx.history.focus;
    match tab {
        Tab::Scene(name) => focus.open_scene(&name),
        Tab::Isolated(isolated) => focus.open_isolated(isolated),
    }
    // Restore only a selection in the scene: a selected effect or screen would bring its own tab back to the front.
    if matches!(selection, Selection::Entities(_) | Selection::TileMap(_)) {
        focus.selection = selection;
    }
    cx.egui.request_repaint();
}

pub fn next_tab(editor: &mut SceneEditor, cx: &mut Context) {
    let next = front_tab(editor, cx).map_or(0, |at| (at + 1) % editor.tab_count());
    open_tab(editor, cx, next);
}

/// Closes the tab `at`, or else the one in front. The last one stays open, and edits are kept either way.
pub fn close_tab(editor: &mut SceneEditor, cx: &mut Context, at: Option<usize>) {
    let front = front_tab(editor, cx);
    let Some(at) = at.or(front).filter(|&at| at < editor.tab_count() && editor.tab_count() > 1) else {
        return;
    };
    editor.tabs.open.remove(at);
    if front == Some(at) {
        open_tab(editor, cx, at.saturating_sub(1));
    }
}

pub fn show(ui: &mut Ui, editor: &mut SceneEditor, cx: &mut Context, rect: Rect) {
    ui.painter().rect_filled(rect, 0, theme::sunken());
    let (strip, end) = rect.split_left_right_at_x(rect.right() - 2.0 * ROW - 8.0);
    let (front, moved) = (front_tab(editor, cx), std::mem::take(&mut editor.tabs.moved));
    let (mut opened, mut closed, mut dropped) = (None, None, None);
    widgets::within(ui, strip, |ui| {
        ui.style_mut().always_scroll_the_only_direction = true;
        let area = ScrollArea::horizontal()
            .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
        area.show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let closable = editor.tab_count() > 1;
            for (at, (tab, _)) in editor.tabs.open.iter().enumerate() {
                let (response, close) = one(ui, tab, rect.height(), front == Some(at), closable);
                response.dnd_set_drag_payload(Dragged(at));
                dropped = dropped.or(released::<Dragged>(&response).map(|from| (from.0, at)));
                opened = opened.or(response.clicked().then_some(at));
                closed = closed.or((close || response.middle_clicked()).then_some(at));
                if moved && front == Some(at) {
                    response.scroll_to_me(None);
                }
            }
        });
    });
    if let Some((from, to)) = dropped.filter(|&(from, _)| from < editor.tab_count()) {
        let tab = editor.tabs.open.remove(from);
        editor.tabs.open.insert(to, tab);
    } else if closed.is_some() {
        close_tab(editor, cx, closed);
    } else if let Some(at) = opened.filter(|&at| front != Some(at)) {
        open_tab(editor, cx, at);
    }
    widgets::within(ui, end, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        scene_menu(ui, cx);
        Command::NewScene.tool(ui, cx);
    });
}

struct Dragged(usize);

/// Draws one tab. Also returns whether its close button was clicked.
fn one(ui: &mut Ui, tab: &Tab, height: f32, in_front: bool, closable: bool) -> (egui::Response, bool) {
    let (glyph, noun, name) = tab.describe();
    let width =
        ui.painter().layout_no_wrap(name.into(), theme::body(), theme::text()).size().x.min(WIDEST_TITLE);
    let size = vec2(width + 30.0 + if closable { ROW + 6.0 } else { 12.0 }, height);
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    response
        .widget_info(|| WidgetInfo::selected(Role::Tab, true, in_front, format!("Tab of the {noun} {name}")));
    if in_front || response.contains_pointer() {
        ui.painter().rect_filled(rect, 0, theme::panel());
    }
    if in_front {
        ui.painter().rect_filled(rect.with_max_y(rect.top() + 2.0), 0, theme::accent());
    }
    let (mark, text) =
        if in_front { (theme::accent(), theme::strong()) } else { (theme::weak(), theme::weak()) };
    widgets::paint_icon(ui, rect.left_center() + vec2(16.0, 0.0), glyph, mark);
    let title = Rect::from_min_size(rect.min + vec2(29.0, 0.0), vec2(width + 1.0, height));
    widgets::paint_text(ui, title, Align2::LEFT_CENTER, name, theme::body(), text);
    let close = closable
        && widgets::within(ui, rect.with_min_x(rect.right() - ROW - 2.0), |ui| {
            ui.multiply_opacity(if in_front || response.contains_pointer() { 0.9 } else { 0.35 });
            widgets::tool(ui, Icon::X, &format!("Close the {noun} {name}"), false).clicked()
        });
    (response.on_hover_text(format!("The {noun} {name}")), close)
}

fn scene_menu(ui: &mut Ui, cx: &mut Context) {
    Popup::menu(&widgets::icon_button(ui, Icon::ChevronDown, "Open scene")).show(|ui| {
        ui.set_width(220.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let history = &mut cx.history;
        let names = crate::wording::sorted(history.doc().scenes.keys().cloned());
        ScrollArea::vertical().max_height(16.0 * ROW).show(ui, |ui| {
            for name in names {
                let row = widgets::Row::new(&name, history.focus.shown() == name);
                if row.with_icon(ui, Icon::Clapperboard, theme::weak()).clicked() {
                    history.focus.open_scene(&name);
                }
            }
        });
    });
}

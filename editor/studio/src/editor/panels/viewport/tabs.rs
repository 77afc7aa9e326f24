//! The tabs of the scenes, prefabs, effects and screens that are open. The focus says which is in front.

use eframe::egui::{self, Align2, Popup, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use tickloft_project::document::Document;

use crate::editor::actions::Action;
use crate::editor::dock::Pane;
use crate::editor::history::{Focus, Selection};
use crate::editor::staging::{self, Alone};
use crate::editor::theme::{self, ROW};
use crate::editor::widgets;
use crate::editor::workspace::Workspace;

const WIDEST_TITLE: f32 = 150.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Tab {
    Scene(String),
    Alone(Alone),
}

impl Tab {
    fn of(focus: &Focus) -> Self {
        focus.alone.clone().map_or_else(|| Self::Scene(focus.scene.clone()), Self::Alone)
    }

    /// Its icon, the word for its sort, and its name.
    pub fn describe(&self) -> (Icon, &'static str, &str) {
        match self {
            Self::Scene(name) => (Icon::Clapperboard, "scene", name),
            Self::Alone(it @ Alone::Prefab(name)) => (Icon::Box, it.noun(), name),
            Self::Alone(it @ Alone::Effect(name)) => (Icon::Sparkles, it.noun(), name),
            Self::Alone(it @ Alone::Screen(name)) => (Icon::PanelsTopLeft, it.noun(), name),
        }
    }

    pub fn new(noun: &str, name: &str) -> Option<Self> {
        let name = name.to_owned();
        let alone = [Alone::Prefab, Alone::Effect, Alone::Screen].map(|sort| Self::Alone(sort(name.clone())));
        alone.into_iter().chain([Self::Scene(name)]).find(|tab| tab.describe().1 == noun)
    }

    fn exists(&self, doc: &Document) -> bool {
        match self {
            Self::Scene(name) => doc.scenes.contains_key(name),
            Self::Alone(Alone::Prefab(name)) => doc.prefabs.contains_key(name),
            Self::Alone(Alone::Effect(name)) => doc.effects.contains_key(name),
            Self::Alone(Alone::Screen(name)) => doc.screens.contains_key(name),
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

/// Makes the focus one that can be shown, and gives it a tab.
pub fn settle(workspace: &mut Workspace) {
    let (history, tabs) = (&mut workspace.history, &mut workspace.viewport.tabs);
    let mut focus = std::mem::take(&mut history.focus);
    let doc = history.doc();
    // Another panel has gone to something in a scene.
    let elsewhere =
        tabs.front.as_ref().is_some_and(|(tab, scene)| *tab == Tab::of(&focus) && *scene != focus.scene);
    let foreign = match (&focus.alone, &focus.selection) {
        (Some(_), Selection::TileMap(_)) => true,
        (Some(Alone::Prefab(name)), Selection::Entities(ids)) => {
            doc.prefabs.get(name).is_some_and(|prefab| {
                staging::unfold(prefab).entity(ids[0]).is_none()
                    && doc.scenes.get(&focus.scene).is_some_and(|scene| scene.entity(ids[0]).is_some())
            })
        }
        (Some(_), Selection::Entities(_)) => true,
        _ => false,
    };
    if elsewhere || foreign {
        focus.alone = None;
    }
    // An effect or a screen is edited with its preview. Looking through them reuses one tab.
    let wanted = match &focus.selection {
        Selection::Effect(name) => Some(Alone::Effect(name.clone())),
        Selection::Screen(name) | Selection::Widget(name, _) => Some(Alone::Screen(name.clone())),
        _ => None,
    };
    if let Some(wanted) =
        wanted.filter(|it| focus.alone.as_ref() != Some(it) && Tab::Alone(it.clone()).exists(doc))
    {
        let (front, new) = (Tab::of(&focus), Tab::Alone(wanted.clone()));
        if front.describe().1 == wanted.noun() && tabs.open.iter().all(|(tab, _)| *tab != new) {
            tabs.open.iter_mut().filter(|(tab, _)| *tab == front).for_each(|(tab, _)| *tab = new.clone());
        }
        focus.alone = Some(wanted);
        workspace.reveal.push(Pane::Scene);
    }
    if focus.alone.is_some() && !Tab::of(&focus).exists(doc) {
        (focus.alone, focus.selection) = (None, Selection::Scene);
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

impl Workspace {
    fn front_tab(&self) -> Option<usize> {
        let front = Tab::of(&self.history.focus);
        self.viewport.tabs.open.iter().position(|(tab, _)| *tab == front)
    }

    fn open_tab(&mut self, at: usize) {
        let Some((tab, selection)) = self.viewport.tabs.open.get(at).cloned() else { return };
        let focus = &mut self.history.focus;
        match tab {
            Tab::Scene(name) => focus.open_scene(&name),
            Tab::Alone(alone) => focus.open_alone(alone),
        }
        // A selected effect or screen would bring its own tab back to the front.
        if matches!(selection, Selection::Entities(_) | Selection::TileMap(_)) {
            focus.selection = selection;
        }
        self.ctx.request_repaint();
    }

    pub fn tab_count(&self) -> usize {
        self.viewport.tabs.open.len()
    }

    pub fn next_tab(&mut self) {
        self.open_tab(self.front_tab().map_or(0, |at| (at + 1) % self.tab_count()));
    }

    /// With none, the one in front. The last one stays, and edits are kept either way.
    pub fn close_tab(&mut self, at: Option<usize>) {
        let front = self.front_tab();
        let Some(at) = at.or(front).filter(|&at| at < self.tab_count() && self.tab_count() > 1) else {
            return;
        };
        self.viewport.tabs.open.remove(at);
        if front == Some(at) {
            self.open_tab(at.saturating_sub(1));
        }
    }
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace, rect: Rect) {
    ui.painter().rect_filled(rect, 0, theme::SUNKEN);
    let (strip, end) = rect.split_left_right_at_x(rect.right() - 2.0 * ROW - 8.0);
    let (front, moved) = (workspace.front_tab(), std::mem::take(&mut workspace.viewport.tabs.moved));
    let (mut opened, mut closed, mut dropped) = (None, None, None);
    widgets::within(ui, strip, |ui| {
        ui.style_mut().always_scroll_the_only_direction = true;
        let area = ScrollArea::horizontal()
            .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
        area.show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let closable = workspace.tab_count() > 1;
            for (at, (tab, _)) in workspace.viewport.tabs.open.iter().enumerate() {
                let (response, close) = one(ui, tab, rect.height(), front == Some(at), closable);
                response.dnd_set_drag_payload(Dragged(at));
                dropped = dropped.or(response.dnd_release_payload::<Dragged>().map(|from| (from.0, at)));
                opened = opened.or(response.clicked().then_some(at));
                closed = closed.or((close || response.middle_clicked()).then_some(at));
                if moved && front == Some(at) {
                    response.scroll_to_me(None);
                }
            }
        });
    });
    if let Some((from, to)) = dropped.filter(|&(from, _)| from < workspace.tab_count()) {
        let tab = workspace.viewport.tabs.open.remove(from);
        workspace.viewport.tabs.open.insert(to, tab);
    } else if closed.is_some() {
        workspace.close_tab(closed);
    } else if let Some(at) = opened.filter(|&at| front != Some(at)) {
        workspace.open_tab(at);
    }
    widgets::within(ui, end, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        scene_menu(ui, workspace);
        Action::NewScene.tool(ui, workspace);
    });
}

struct Dragged(usize);

/// Also returns whether its cross was clicked.
fn one(ui: &mut Ui, tab: &Tab, height: f32, in_front: bool, closable: bool) -> (egui::Response, bool) {
    let (glyph, noun, name) = tab.describe();
    let width =
        ui.painter().layout_no_wrap(name.into(), theme::body(), theme::TEXT).size().x.min(WIDEST_TITLE);
    let size = vec2(width + 30.0 + if closable { ROW + 6.0 } else { 12.0 }, height);
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    response
        .widget_info(|| WidgetInfo::selected(Role::Tab, true, in_front, format!("Tab of the {noun} {name}")));
    if in_front || response.contains_pointer() {
        ui.painter().rect_filled(rect, 0, theme::PANEL);
    }
    if in_front {
        ui.painter().rect_filled(rect.with_max_y(rect.top() + 2.0), 0, theme::ACCENT);
    }
    let (mark, text) = if in_front { (theme::ACCENT, theme::STRONG) } else { (theme::WEAK, theme::WEAK) };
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

fn scene_menu(ui: &mut Ui, workspace: &mut Workspace) {
    Popup::menu(&widgets::icon_button(ui, Icon::ChevronDown, "Open scene")).show(|ui| {
        ui.set_width(220.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let history = &mut workspace.history;
        let names: Vec<_> = history.doc().scenes.keys().cloned().collect();
        ScrollArea::vertical().max_height(16.0 * ROW).show(ui, |ui| {
            for name in names {
                let row = widgets::Row::new(&name, history.focus.shown() == name);
                if row.with_icon(ui, Icon::Clapperboard, theme::WEAK).clicked() {
                    history.focus.open_scene(&name);
                }
            }
        });
    });
}

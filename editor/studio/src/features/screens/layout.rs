//! A HUD or a menu as the runtime lays it out on a phone, with handles to move, size and anchor its widgets.

use std::collections::BTreeMap;
use std::sync::Arc;

use eframe::egui::{
    self, CursorIcon, DragValue, PointerButton, Popup, PopupCloseBehavior, Rect, Response, ScrollArea,
    Stroke, Ui, vec2,
};
use glam::{UVec2, Vec2};
use lucide_icons::Icon;
use tickloft_project::document::{ExpandedWidget, Widget};
use tickloft_project::edits::entities::field_or_default;
use tickloft_project::edits::pose::{Aabb, tidy_point};
use tickloft_project::edits::screens;
use tickloft_shared::game::{self, Anchor, Scope, ValueKind, ValueSpec};
use tickloft_shared::schema::{Described, DescribedRecord};

use super::ScreenEditor;
use super::menus::{add_widget_menu, widget_menu};
use crate::context::Context;
use crate::context::history::Gesture;
use crate::context::viewport::renderer::PreviewMode;
use crate::ui::anchors::ANCHORS;
use crate::ui::camera::EditorCamera;
use crate::ui::viewport::canvas::{Canvas, HANDLE, plate};
use crate::ui::viewport::controls::{escaped, nudge, separator, snapping, stale};
use crate::ui::viewport::phones::{self, Fit};
use crate::ui::{theme, widgets};

/// The fields that say where a widget lies.
#[derive(Clone, Copy, PartialEq)]
pub struct Placing {
    anchor: Anchor,
    offset: Vec2,
    size: Vec2,
}

impl Placing {
    fn of(widget: &ExpandedWidget) -> Option<Self> {
        let (record, given) = (&game::Widget::RECORD, &widget.fields);
        Some(Self {
            anchor: field_or_default(record, given, "anchor")?,
            offset: field_or_default(record, given, "offset")?,
            size: field_or_default(record, given, "size")?,
        })
    }

    /// From what is written to what is seen in a mirrored layout, or back.
    fn mirrored_if(self, is_mirrored: bool) -> Self {
        let share = Vec2::new(1.0 - self.anchor.share().x, self.anchor.share().y);
        match ANCHORS.into_iter().find(|(anchor, _)| is_mirrored && anchor.share() == share) {
            Some((anchor, _)) => {
                Self { anchor, offset: Vec2::new(0.0 - self.offset.x, self.offset.y), ..self }
            }
            None => self,
        }
    }
}

/// The picture's target, and how its pixels lie in the view.
struct Target {
    size: UVec2,
    insets: [u32; 4],
    view: Aabb,
}

impl Target {
    /// The bounds of each widget that is shown, with its index in the pack's screen, from back to front.
    fn boxes(&self, cx: &mut Context) -> Vec<(usize, Aabb)> {
        let Some(preview) = &mut cx.viewport.preview else { return Vec::new() };
        preview.lay_out(self.size, self.insets);
        let in_view = |pixel: Vec2| self.view.0 + pixel / self.size.as_vec2() * (self.view.1 - self.view.0);
        let shown = preview.game().widgets().into_iter().filter(|widget| widget.in_view);
        shown.map(|widget| (widget.index, (in_view(widget.min), in_view(widget.max)))).collect()
    }
}

pub fn can_try(value: &ValueSpec) -> bool {
    value.scope != Scope::Instance
        && matches!(value.kind, ValueKind::Number | ValueKind::Whole | ValueKind::Flag)
}

/// The open screen's widgets, as the pack has them.
fn expanded(cx: &Context) -> Vec<ExpandedWidget> {
    cx.history.open_screen().and_then(|(name, _)| cx.history.doc().expanded(name).ok()).unwrap_or_default()
}

/// Brings the preview up to the values that are being tried, and to one widget's placing, with no bake.
fn patch(editor: &mut ScreenEditor, cx: &mut Context, placing: Option<(usize, Placing)>) -> Option<()> {
    let (name, count) = (cx.history.open_screen()?.0.to_owned(), expanded(cx).len());
    let preview = cx.viewport.preview.as_mut()?;
    let (pack, baked) = (preview.game().pack(), &cx.baking.pictures.as_ref()?.baked.pack);
    let at = pack.art.ui.screens.iter().position(|screen| screen.name == name)?;
    let widgets = &pack.art.ui.screens[at].widgets;
    let placing = placing.filter(|&(index, placing)| {
        let now = widgets.get(index).filter(|_| widgets.len() == count).map(|(_, it)| it);
        now.is_some_and(|it| placing != Placing { anchor: it.anchor, offset: it.offset, size: it.size })
    });
    let mut values = baked.settings().values.clone();
    for value in values.iter_mut().filter(|value| can_try(value)) {
        if let Some(&tried) = editor.values.get(&value.name) {
            (value.start, value.starts) = (tried, Vec::new());
        }
    }
    if placing.is_some() || values != pack.settings().values {
        preview.patch(&cx.host.plugins, |pack| {
            Arc::make_mut(&mut pack.header).settings.values = values;
            if let Some((index, Placing { anchor, offset, size })) = placing {
                let widget = &mut Arc::make_mut(&mut pack.art).ui.screens[at].widgets[index].1;
                (widget.anchor, widget.offset, widget.size) = (anchor, offset, size);
            }
        });
    }
    if let Some(tag) = editor.language.as_deref().filter(|&tag| preview.game().language() != Some(tag)) {
        preview.game_mut().set_language(tag);
    }
    Some(())
}

pub fn show(ui: &Ui, editor: &mut ScreenEditor, cx: &mut Context, response: &Response) {
    let (Some(preview), Some((_, screen))) = (&cx.viewport.preview, cx.history.open_screen()) else { return };
    let (fit, paths) = (Fit::of(cx, preview), screens::paths(screen));
    let camera = EditorCamera::fitting(response.rect.shrink2(vec2(0.0, 10.0)), fit.screen, 8.0);
    let canvas = &Canvas::new(ui, response, camera, cx.viewport.snap, cx.viewport.grid);
    let rect = camera.screen_rect(fit.view);
    let size = cx.viewport.renderer.pixels(ui, rect);
    let pixels = |length: Vec2| (length / (fit.view.1 - fit.view.0) * size.as_vec2()).round().as_uvec2();
    let (near, far) = (pixels(fit.safe.0 - fit.view.0), pixels(fit.view.1 - fit.safe.1));
    let target = Target { size, insets: [near.x, near.y, far.x, far.y], view: fit.view };

    // An index is a place in the pack's screen. A group is one widget here, and is edited in its own screen.
    let all = expanded(cx);
    let path_at = |index: usize| paths.get(all.get(index)?.source?);
    let place = |path: &[usize]| (0..all.len()).find(|&index| path_at(index).is_some_and(|own| own == path));
    let placed = |path: &[usize]| place(path).and_then(|index| Some((index, Placing::of(&all[index])?)));
    let index = place(cx.history.widget_path());
    patch(editor, cx, placed(cx.history.widget_path()));
    let mut boxes = target.boxes(cx);
    boxes.retain(|&(index, _)| path_at(index).is_some());
    ui.painter().rect_filled(response.rect, 0, theme::sunken());
    cx.viewport.paint(ui, rect, PreviewMode::Phone(target.insets), &mut cx.log);
    ui.painter().rect_stroke(rect, 0, Stroke::new(1.0, theme::GUIDE), egui::StrokeKind::Outside);
    phones::paint(ui, cx, [fit.screen, fit.view, fit.safe].map(|it| camera.screen_rect(it)));
    if paths.is_empty() {
        plate(ui, rect.center(), egui::Align2::CENTER_CENTER, "This screen is empty. Add a widget above.");
    }

    if let Some(pointer) = canvas.pointer {
        super::dropped::offer(ui, cx, Some(canvas.settle(pointer - fit.safe.0)));
    }

    // A widget that is thinner than a handle is as easy to catch as one.
    let holds = |(min, max): Aabb, at: Vec2| {
        (at - min.midpoint(max)).abs().cmple((max - min).max(Vec2::splat(HANDLE / camera.zoom)) / 2.0).all()
    };
    let under = |at: Vec2| boxes.iter().rev().find(|(_, corners)| holds(*corners, at));
    let own =
        |index: Option<usize>| boxes.iter().find(|(at, _)| Some(*at) == index).map(|&(_, corners)| corners);
    if let Some((_, hovered)) =
        canvas.pointer.filter(|_| response.hovered() && !response.dragged()).and_then(under)
    {
        canvas.frame(camera.screen_rect(*hovered), Stroke::new(1.0, theme::CHALK));
    }
    // What is selected is dragged even through its children.
    let pressed =
        canvas.press().filter(|&at| response.drag_started() && !own(index).is_some_and(|it| holds(it, at)));
    let clicked = canvas.pointer.filter(|_| response.clicked() || response.secondary_clicked());
    if let Some(at) = pressed.or(clicked) {
        cx.select_widget(under(at).and_then(|(index, _)| path_at(*index)).cloned().unwrap_or_default());
    }
    response.context_menu(|ui| widget_menu(ui, cx));

    let path = cx.history.widget_path().to_vec();
    let Some((index, now)) = placed(&path) else { return };
    let parent = &path[..path.len() - 1];
    if escaped(canvas, cx) {
        return cx.select_widget(parent.to_vec());
    }
    let Some(corners) = own(Some(index)) else {
        let why = "This widget is not shown now. Try other values to see it.";
        plate(ui, response.rect.center_top() + vec2(0.0, 4.0), egui::Align2::CENTER_TOP, why);
        return;
    };
    for (_, copy) in boxes.iter().filter(|(at, _)| *at == index) {
        canvas.frame(camera.screen_rect(*copy), Stroke::new(1.5, theme::OUTLINE));
    }
    let is_mirrored = cx.viewport.preview.as_ref().is_some_and(|preview| {
        preview.game().widgets().iter().any(|widget| widget.index == index && widget.is_placed_mirrored)
    });
    let now = now.mirrored_if(is_mirrored);
    let chosen = pins(canvas, own(place(parent)).unwrap_or(fit.safe), now.anchor, corners);
    let Some((label, mut placing)) = drag(canvas, editor, cx, now, corners).or_else(|| {
        // Keep the widget where it is: lay it out with the new anchor, and correct the offset by how far it moved.
        let anchored = Placing { anchor: chosen?, ..now };
        patch(editor, cx, Some((index, anchored.mirrored_if(is_mirrored))));
        let (_, moved) = target.boxes(cx).into_iter().find(|(at, _)| *at == index)?;
        Some(("Change Anchor", Placing { offset: (now.offset + corners.0 - moved.0).round(), ..anchored }))
    }) else {
        return;
    };
    placing.offset = tidy_point(placing.offset, Vec2::ONE);
    let [placing, now] = [placing, now].map(|seen| seen.mirrored_if(is_mirrored));
    edit_widget(cx, label, canvas.gesture(), |widget| {
        // What has not changed goes on following its group.
        let fields = |it: Placing| {
            [("anchor", it.anchor.to_value()), ("offset", it.offset.to_value()), ("size", it.size.to_value())]
        };
        for ((name, value), (_, before)) in fields(placing).into_iter().zip(fields(now)) {
            if value != before {
                screens::set(widget, name, value);
            }
        }
    });
    cx.viewport.defers_bake = true;
}

/// Draws the nine anchor pins of a widget's `room`. Returns the one that was clicked.
fn pins(canvas: &Canvas, room: Aabb, anchor: Anchor, widget: Aabb) -> Option<Anchor> {
    let along = |(min, max): Aabb, anchor: Anchor| min + (max - min) * anchor.share();
    let ends = [along(room, anchor), along(widget, anchor)].map(|at| canvas.screen(at));
    canvas.ui.painter().extend(egui::Shape::dashed_line(
        &ends,
        Stroke::new(1.0, theme::over_art(theme::accent)),
        4.0,
        3.0,
    ));
    let covered = canvas.camera.screen_rect(widget).expand(8.0);
    let mut chosen = None;
    for (other, name) in ANCHORS {
        let at = canvas.screen(along(room, other));
        let mut color =
            if other == anchor { theme::over_art(theme::accent) } else { theme::over_art(theme::weak) };
        // One that lies on the widget would be in the way of dragging it.
        if !covered.contains(at) {
            let area = Rect::from_center_size(at, vec2(14.0, 14.0));
            let handle =
                canvas.grab(&format!("Pin to the {name}"), Vec2::ZERO, area, CursorIcon::PointingHand);
            color = handle.color(color);
            let about = format!("Anchor it to the {name}, and leave it where it is");
            chosen = chosen.or(handle.response.on_hover_text(about).clicked().then_some(other));
        } else if other != anchor {
            continue;
        }
        let diamond = [vec2(0.0, -5.0), vec2(5.0, 0.0), vec2(0.0, 5.0), vec2(-5.0, 0.0)].map(|it| at + it);
        canvas.ui.painter().add(egui::Shape::convex_polygon(
            diamond.into(),
            color,
            Stroke::new(1.0, theme::INK),
        ));
    }
    chosen
}

/// What dragging, resizing or nudging makes of the selected widget.
fn drag(
    canvas: &Canvas,
    editor: &mut ScreenEditor,
    cx: &mut Context,
    now: Placing,
    corners: Aabb,
) -> Option<(&'static str, Placing)> {
    let resized = canvas.resize("Widget", corners, theme::OUTLINE, false);
    let moved = canvas.response.dragged_by(PointerButton::Primary);
    if resized.is_none() && !moved {
        editor.held = None;
        let way = nudge(canvas, cx)?;
        return Some(("Move widget", Placing { offset: now.offset + way, ..now }));
    }
    let (mut placing, (min, max)) = *editor.held.get_or_insert((now, corners));
    let Some((to_min, to_max)) = resized else {
        let mut by = canvas.pointer? - canvas.press()?;
        if canvas.modifiers.shift {
            let still = usize::from(by.x.abs() >= by.y.abs());
            by[still] = 0.0;
        }
        placing.offset = canvas.settle(placing.offset + by);
        canvas.readout(&format!("{}, {}", placing.offset.x, placing.offset.y));
        return Some(("Move widget", placing));
    };
    for axis in (0..2).filter(|&axis| (to_min[axis], to_max[axis]) != (min[axis], max[axis])) {
        let share = placing.anchor.share()[axis];
        placing.size[axis] = (to_max[axis] - to_min[axis]).round().clamp(1.0, 8192.0);
        let by = (to_min[axis] - min[axis]) * (1.0 - share) + (to_max[axis] - max[axis]) * share;
        placing.offset[axis] += (by * 2.0).round() / 2.0;
    }
    Some(("Resize widget", placing))
}

pub fn toolbar(ui: &mut Ui, editor: &mut ScreenEditor, cx: &mut Context) {
    add_widget_menu(&widgets::button(ui, Icon::Plus, "Add widget"), cx);
    separator(ui);
    snapping(ui, cx);
    separator(ui);
    phones::picker(ui, cx);
    let Some(pictures) = cx.baking.pictures.clone() else { return };
    let pack = &pictures.baked.pack;
    let button = widgets::tool(ui, Icon::Variable, "Try values", !editor.values.is_empty());
    let button = button.on_hover_text("See the screen with other values. Nothing is saved.");
    let values: Vec<_> = pack.settings().values.iter().filter(|value| can_try(value)).collect();
    let popup = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| try_values(ui, &values, &mut editor.values));
    super::language::picker(ui, &mut editor.language, &pack.art.ui, cx);
    widgets::from_right(ui, |ui| stale(ui, cx));
}

fn try_values(ui: &mut Ui, values: &[&ValueSpec], tried: &mut BTreeMap<String, f64>) {
    ui.set_width(240.0);
    if values.is_empty() {
        ui.weak("The project has no values yet.");
    }
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        for value in values {
            let mut number = tried.get(&value.name).copied().unwrap_or(value.start);
            let (least, most) = if value.kind == ValueKind::Flag { (0.0, 1.0) } else { (-1e9, 1e9) };
            let field = DragValue::new(&mut number).speed(0.05);
            let field = field.range(value.min.unwrap_or(least)..=value.max.unwrap_or(most));
            let field = if value.kind == ValueKind::Number { field } else { field.max_decimals(0) };
            let changed = widgets::from_right(ui, |ui| {
                let field =
                    ui.add_sized([80.0, theme::ROW], field).accessible_name(format!("Try {}", value.name));
                let rest = ui.available_rect_before_wrap();
                widgets::paint_text(
                    ui,
                    rest,
                    egui::Align2::LEFT_CENTER,
                    &value.name,
                    theme::body(),
                    theme::text(),
                );
                field.changed()
            });
            if changed && number.is_finite() {
                tried.insert(value.name.clone(), number);
            }
        }
    });
    if !tried.is_empty() && widgets::button(ui, Icon::RotateCcw, "Back to how they start").clicked() {
        tried.clear();
    }
}

fn edit_widget(cx: &mut Context, label: &str, gesture: Option<Gesture>, change: impl FnOnce(&mut Widget)) {
    cx.edit_screen(label, gesture, |screen, path| {
        screens::find_mut(screen, &path).map(change).map(|()| path)
    });
}

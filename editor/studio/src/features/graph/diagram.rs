//! Draws a graph, and lets its states be moved and joined.

use std::collections::HashMap;

use eframe::egui::{
    Align2, Color32, FontId, Painter, PointerButton, Pos2, Rect, Response, Role, Sense, Shape, Stroke,
    StrokeKind, Ui, UiBuilder, WidgetInfo, vec2,
};
use eframe::epaint::QuadraticBezierShape;
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::document::Graph;
use tickloft_project::edits::selection::GraphPart;
use tickloft_project::edits::{graphs, outlines};

use super::{Open, wording};
use crate::context::Context;
use crate::context::commands::Command;
use crate::ui::camera::{EditorCamera, from_egui};
use crate::ui::{theme, widgets};

/// A state's box at full size, in points.
const BOX: Vec2 = Vec2::new(128.0, 42.0);
/// How far an arrow bows, and how much further each other one between the same states does.
const BOW: f32 = 34.0;
const MOST_LABEL: f32 = 170.0;

struct Diagram<'a> {
    open: &'a Open,
    camera: EditorCamera,
    painter: Painter,
    places: Vec<Vec2>,
    /// Where the box that stands for any state is.
    any: Vec2,
}

pub fn show(ui: &mut Ui, cx: &mut Context, open: &Open, camera: &mut Option<EditorCamera>) {
    let (rect, response) =
        ui.allocate_exact_size(ui.available_size().max(vec2(1.0, 1.0)), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Graph canvas"));
    let (places, any) = (graphs::places(&open.graph), graphs::ANY_STATE);
    let (min, max) = outlines::bounds(&[&places[..], &[any]].concat());
    // It keeps the whole graph in view until the user moves the view or a state.
    let fitted = EditorCamera::fitting(rect, (min - BOX * 0.7, max + BOX * 0.7), 1.0);
    let mut now = camera.map_or(fitted, |camera| EditorCamera { rect, ..camera });
    if now.navigate(ui, &response, true) || ui.ctx().dragged_id().is_some() && response.contains_pointer() {
        *camera = Some(now);
    }
    if response.clicked() {
        open.select(cx, GraphPart::Whole);
    }
    response.context_menu(|ui| open.state_menu(ui, cx, now.world_from_screen(ui.min_rect().min)));
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect));
    ui.shrink_clip_rect(rect);
    let diagram = Diagram { open, camera: now, painter: ui.painter().clone(), places, any };
    diagram.painter.rect_filled(rect, theme::RADIUS, theme::sunken());
    diagram.arrows(ui, cx);
    for state in [None].into_iter().chain((0..diagram.places.len()).map(Some)) {
        diagram.state(ui, cx, state);
    }
    let advice = match diagram.places.len() {
        0 => "Press Add state, and choose a clip.",
        _ => "Drag from a state's dot to another state to join them. Right-click to add a state.",
    };
    widgets::paint_text(
        ui,
        rect.shrink(theme::GAP),
        Align2::LEFT_BOTTOM,
        advice,
        theme::small(),
        theme::weak(),
    );
}

/// Where the line from a box's middle to a point leaves the box.
fn edge(rect: Rect, towards: Pos2) -> Pos2 {
    let way = towards - rect.center();
    rect.center() + way / (way.abs() / (rect.size() / 2.0 + vec2(2.0, 2.0))).max_elem().max(1e-3)
}

impl Diagram<'_> {
    /// `None` is any state.
    fn rect(&self, state: Option<usize>) -> Rect {
        let place = state.map_or(self.any, |at| self.places[at]);
        self.camera.screen_rect((place - BOX / 2.0, place + BOX / 2.0))
    }

    fn font(&self, font: FontId) -> FontId {
        FontId { size: (font.size * self.camera.zoom.clamp(0.75, 1.5) * 2.0).round() / 2.0, ..font }
    }

    fn interact(&self, ui: &Ui, cx: &mut Context, rect: Rect, name: &str, part: GraphPart) -> Response {
        let response = ui.interact(rect, ui.scope_id().with(name), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, self.open.part == part, name));
        if response.clicked() || response.secondary_clicked() || response.drag_started() {
            self.open.select(cx, part);
        }
        response.context_menu(|ui| Command::DeleteGraphPart.menu_item(ui, cx));
        response
    }

    fn arrow(&self, points: [Pos2; 3], color: Color32) {
        let stroke = Stroke::new(1.5, color);
        self.painter.add(QuadraticBezierShape::from_points_stroke(
            points,
            false,
            Color32::TRANSPARENT,
            stroke,
        ));
        let (tip, back) = (points[2], (points[1] - points[2]).normalized() * 9.0);
        let head = vec![tip, tip + back + back.rot90() * 0.45, tip + back - back.rot90() * 0.45];
        self.painter.add(Shape::convex_polygon(head, color, Stroke::NONE));
    }

    fn arrows(&self, ui: &Ui, cx: &mut Context) {
        let (graph, mut drawn, mut labels) = (&self.open.graph, HashMap::new(), Vec::new());
        for (at, transition) in graph.transitions().into_iter().enumerate() {
            let Some(to) = Graph::text(transition, "to").and_then(|name| graph.state(name)) else { continue };
            let mut sources = Vec::from_iter(
                Graph::sources(transition).into_iter().filter_map(|it| graph.state(it)).map(Some),
            );
            sources.extend(Graph::sources(transition).is_empty().then_some(None));
            for from in sources {
                let earlier = *drawn.entry((from, to)).and_modify(|count| *count += 1.0).or_insert(0.0);
                let (start, end) = (self.rect(from), self.rect(Some(to)));
                let bow = BOW * self.camera.zoom * (1.0 + 1.3 * earlier);
                let points = if from == Some(to) {
                    let half = vec2(end.width() / 5.0, 0.0);
                    [
                        end.center_top() - half,
                        end.center_top() - vec2(0.0, 1.6 * bow),
                        end.center_top() + half,
                    ]
                } else {
                    let bend = start.center().lerp(end.center(), 0.5)
                        + (end.center() - start.center()).normalized().rot90() * bow;
                    [edge(start, bend), bend, edge(end, bend)]
                };
                let is_lit = self.open.part == GraphPart::Transition(at)
                    || [from, Some(to)]
                        .into_iter()
                        .flatten()
                        .any(|state| self.open.part == GraphPart::State(state));
                self.arrow(points, if is_lit { theme::accent() } else { theme::weak() });
                labels.push((
                    at,
                    from,
                    points[1].lerp(points[0].lerp(points[2], 0.5), 0.5),
                    wording::of_transition(transition),
                ));
            }
        }
        let mut taken: Vec<_> =
            [None].into_iter().chain((0..self.places.len()).map(Some)).map(|it| self.rect(it)).collect();
        for (at, from, middle, text) in labels {
            let (font, text) = (self.font(theme::small()), format!("{}  {text}", at + 1));
            let size = self.painter.layout_no_wrap(text.clone(), font.clone(), theme::text()).size();
            let rect = Rect::from_center_size(middle, vec2(size.x.min(MOST_LABEL), size.y) + vec2(10.0, 4.0));
            // A label steps up or down, out of the way of the boxes and of those before it.
            let mut steps = [0.0, 1.0, -1.0, 2.0, -2.0]
                .into_iter()
                .map(|step| rect.translate(vec2(0.0, step * (rect.height() + 1.0))));
            let rect = steps.find(|own| taken.iter().all(|other| !other.intersects(*own))).unwrap_or(rect);
            taken.push(rect);
            let source =
                from.and_then(|from| Graph::text(graph.states()[from], "name")).unwrap_or("any state");
            let name = format!("Transition {} from {source}", at + 1);
            self.interact(ui, cx, rect, &name, GraphPart::Transition(at)).on_hover_text(&text);
            let fill =
                if self.open.part == GraphPart::Transition(at) { theme::selected() } else { theme::raised() };
            self.painter.rect(rect, 8, fill, Stroke::new(1.0, theme::border()), StrokeKind::Inside);
            widgets::paint_text(
                ui,
                rect.shrink2(vec2(4.0, 0.0)),
                Align2::CENTER_CENTER,
                &text,
                font,
                theme::text(),
            );
        }
    }

    fn state(&self, ui: &Ui, cx: &mut Context, at: Option<usize>) {
        let (states, rect) = (self.open.graph.states(), self.rect(at));
        let name = at.map_or("Any state", |at| Graph::text(states[at], "name").unwrap_or_default());
        let is_selected = at.is_some_and(|at| self.open.part == GraphPart::State(at));
        let (fill, rim) = match at {
            _ if is_selected => (theme::selected(), theme::accent()),
            Some(_) => (theme::control(), theme::border()),
            None => (theme::panel(), theme::weak()),
        };
        self.painter.rect(rect, 6, fill, Stroke::new(1.0, rim), StrokeKind::Inside);
        let room = rect.shrink2(vec2(9.0, 4.0) * self.camera.zoom);
        let (title, small) = (self.font(theme::bold(12.5)), self.font(theme::small()));
        if let Some(at) = at {
            let has_room = room.height() > title.size + small.size;
            widgets::paint_text(
                ui,
                room,
                if has_room { Align2::LEFT_TOP } else { Align2::LEFT_CENTER },
                name,
                title,
                theme::strong(),
            );
            if has_room {
                widgets::paint_text(
                    ui,
                    room,
                    Align2::LEFT_BOTTOM,
                    &wording::of_state(states[at]),
                    small,
                    theme::weak(),
                );
            }
            if states[..at]
                .iter()
                .all(|earlier| Graph::text(earlier, "layer") != Graph::text(states[at], "layer"))
            {
                widgets::paint_icon(ui, rect.right_top() + vec2(-14.0, 11.0), Icon::Flag, theme::good());
            }
            let response = self.interact(ui, cx, rect, &format!("State {name}"), GraphPart::State(at));
            if let Some(pointer) =
                response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary))
            {
                // The grip is kept, since places are rounded and small moves would be lost.
                let grip = pointer - response.drag_delta() - rect.center();
                let grip = ui.data_mut(|data| {
                    response.drag_started().then(|| data.insert_temp(response.id, grip));
                    data.get_temp(response.id).unwrap_or(grip)
                });
                self.open.edit(cx, "Move a state", |graph| {
                    graphs::move_state(
                        graph,
                        at,
                        self.camera.world_from_screen(pointer) - from_egui(grip) / self.camera.zoom,
                    );
                    GraphPart::State(at)
                });
            }
        } else {
            widgets::paint_text(ui, room, Align2::CENTER_CENTER, name, title, theme::weak());
        }
        self.dot(ui, cx, at, name);
    }

    /// The dot on a box's right, from which a transition is dragged.
    fn dot(&self, ui: &Ui, cx: &mut Context, from: Option<usize>, name: &str) {
        let (centre, name) = (self.rect(from).right_center(), format!("Join {name}"));
        let response = ui.interact(
            Rect::from_center_size(centre, vec2(16.0, 16.0)),
            ui.scope_id().with(&name),
            Sense::DRAG,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        self.painter.circle(
            centre,
            if response.hovered() { 6.0 } else { 4.0 },
            theme::accent(),
            Stroke::new(1.0, theme::sunken()),
        );
        let Some(pointer) = response.interact_pointer_pos().filter(|at| at.distance(centre) > 12.0) else {
            return;
        };
        self.arrow([centre, centre.lerp(pointer, 0.5), pointer], theme::accent());
        let under = (0..self.places.len()).rfind(|&at| self.rect(Some(at)).contains(pointer));
        if let Some(to) = under.filter(|_| response.drag_stopped()) {
            self.open.connect(cx, from, to);
        }
    }
}

//! A clip's frames in a row, with a preview that plays them.

use eframe::egui::{
    Align2, Color32, DragValue, Key, Popup, PopupCloseBehavior, Rect, Role, ScrollArea, Sense, Stroke,
    StrokeKind, Ui, WidgetInfo, pos2, vec2,
};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::document::{Clip, ClipSignal};
use tickloft_project::edits::pose;
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::game::Repeat;
use tickloft_shared::ids::RefKind;

use super::canvas::{checks, paint_frame};
use super::edits::{insert_step, rearrange, remove_step};
use super::{LINE, frame_list, number, part};
use crate::context::baking::pictures::Pictures;
use crate::ui::camera::EditorCamera;
use crate::ui::theme::{self, GAP, ROW};
use crate::ui::widgets::{self, Row};

/// How long the preview rests on the last frame of a clip that plays once.
const REST: f32 = 0.6;
const CELL_WIDTH: f32 = 56.0;

#[derive(Default)]
pub struct Timeline {
    /// The index of the selected frame in the clip.
    selected: usize,
    /// The preview shows the selected frame.
    paused: bool,
    query: String,
}

/// A frame of the timeline that is being dragged.
struct Dragged(usize);

fn seconds(clip: &Clip, at: usize) -> f32 {
    clip.durations.get(at).copied().unwrap_or(clip.seconds).max(0.001)
}

/// The index of the frame that shows at `time`, and for how much longer it does.
fn playing(clip: &Clip, time: f64) -> (usize, f32) {
    let count = clip.frames.len();
    let back = (1..count - 1).rev().filter(|_| clip.repeat == Repeat::PingPong);
    let rest = (clip.repeat == Repeat::Once).then_some((count - 1, REST));
    let steps = (0..count).chain(back).map(|at| (at, seconds(clip, at))).chain(rest);
    let mut ahead = -(time % f64::from(steps.clone().map(|(_, seconds)| seconds).sum::<f32>())) as f32;
    let mut ends = steps.map(|(at, seconds)| {
        ahead += seconds;
        (at, ahead)
    });
    ends.find(|(_, left)| *left > 0.0).unwrap_or((0, 0.0))
}

impl Timeline {
    /// Unless `is_own`, only the signals can be edited.
    pub fn show(&mut self, ui: &mut Ui, pictures: &Pictures, clip: &mut Clip, is_own: bool) {
        if clip.frames.is_empty() {
            return ui.horizontal(|ui| self.add_frames(ui, pictures, clip)).inner;
        }
        self.selected = self.selected.min(clip.frames.len() - 1);
        let (mut shown, left) = playing(clip, ui.input(|input| input.time));
        if self.paused {
            shown = self.selected;
        } else if clip.frames.len() > 1 {
            ui.ctx().request_repaint_after_secs(left);
        }
        let all = ui.available_rect_before_wrap();
        // In a tall panel the preview goes above the frames, and in a low one beside them.
        let (picture, rest) = match all.height() > 300.0 {
            true => all.split_top_bottom_at_y(all.bottom() - 140.0),
            false => all.split_left_right_at_x(all.left() + all.height().min(all.width() * 0.3) + GAP),
        };
        let gap = if picture.width() == all.width() { vec2(0.0, GAP) } else { vec2(GAP, 0.0) };
        preview(ui, Rect::from_min_max(picture.min, picture.max - gap), pictures, clip, shown);
        let (cells, tools) = rest.split_top_bottom_at_y(rest.bottom() - ROW - GAP);
        self.cells(&mut part(ui, cells, "cells"), pictures, clip, shown, is_own);
        widgets::within(ui, tools.with_min_y(tools.top() + GAP), |ui| self.tools(ui, pictures, clip, is_own));
    }

    /// Delete removes the selected frame, and the arrows select another.
    pub fn take_keys(&mut self, ui: &Ui, clip: &mut Clip, is_own: bool) {
        let pressed = |key| ui.input(|input| input.modifiers.is_none() && input.key_pressed(key));
        let moved = (self.selected + usize::from(pressed(Key::ArrowRight)))
            .saturating_sub(pressed(Key::ArrowLeft).into());
        self.selected = moved.min(clip.frames.len().saturating_sub(1));
        if is_own && clip.frames.len() > 1 && (pressed(Key::Delete) || pressed(Key::Backspace)) {
            remove_step(clip, self.selected);
        }
    }

    fn cells(&mut self, ui: &mut Ui, pictures: &Pictures, clip: &mut Clip, shown: usize, is_own: bool) {
        let (count, height) = (clip.frames.len(), ui.available_height());
        let shortest = (0..count).map(|at| seconds(clip, at)).fold(f32::MAX, f32::min);
        let (mut moved, mut added) = (None, None);
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for at in 0..count {
                    let width = CELL_WIDTH * (seconds(clip, at) / shortest).min(3.0);
                    let (rect, cell) = ui
                        .allocate_exact_size(vec2(width, height.clamp(ROW, 112.0)), Sense::click_and_drag());
                    let name = &clip.frames[at].0;
                    cell.widget_info(|| {
                        WidgetInfo::selected(
                            Role::Button,
                            true,
                            at == self.selected,
                            format!("Step {at}: {name}"),
                        )
                    });
                    if !ui.is_rect_visible(rect) {
                        continue;
                    }
                    paint_cell(ui, rect, pictures, clip, at, (at == self.selected, at == shown));
                    if cell.clicked() || cell.drag_started() {
                        self.selected = at;
                    }
                    if is_own {
                        cell.dnd_set_drag_payload(Dragged(at));
                        if cell.dnd_hover_payload::<Dragged>().is_some() {
                            ui.painter().rect_stroke(
                                rect,
                                theme::RADIUS,
                                Stroke::new(1.5, theme::accent()),
                                StrokeKind::Inside,
                            );
                            moved = cell.dnd_release_payload::<Dragged>().map(|from| (from.0, at));
                        } else if let Some(Asset { kind: AssetKind::Ref(RefKind::Frame), name: frame }) =
                            cell.dnd_release_payload::<Asset>().as_deref()
                        {
                            added = Some((at, frame.clone()));
                        }
                    }
                    cell.on_hover_text(if is_own {
                        format!("{name}\nDrag it to another place.")
                    } else {
                        name.clone()
                    });
                }
            });
        });
        if let Some((from, to)) = moved.filter(|&(from, _)| from < count) {
            let mut order: Vec<_> = (0..count).filter(|&at| at != from).collect();
            order.insert(to, from);
            rearrange(clip, &order);
            self.selected = to;
        } else if let Some((at, frame)) = added {
            insert_step(clip, at, &frame);
            self.selected = at + 1;
        }
    }

    /// The row of controls for the selected frame.
    fn tools(&mut self, ui: &mut Ui, pictures: &Pictures, clip: &mut Clip, is_own: bool) {
        let (icon, name) =
            if self.paused { (Icon::Play, "Play the clip") } else { (Icon::Pause, "Pause the clip") };
        self.paused ^= widgets::icon_button(ui, icon, name).clicked();
        let at = self.selected;
        ui.add_enabled_ui(is_own, |ui| {
            let mut millis = seconds(clip, at) * 1000.0;
            let field = DragValue::new(&mut millis).range(1.0..=60_000.0).max_decimals(0).suffix(" ms");
            if number(ui, field, "", "Time of this frame", 68.0).changed() {
                clip.durations = (0..clip.frames.len()).map(|at| seconds(clip, at)).collect();
                clip.durations[at] = millis.round() / 1000.0;
            }
        });
        let old = clip.signals.iter().find(|signal| signal.at as usize == at);
        let mut signal = old.map(|signal| signal.signal.0.clone()).unwrap_or_default();
        let width = (ui.available_width() - 4.0 * (ROW + GAP)).min(200.0);
        let field = widgets::text_field(ui, &mut signal, "Signal of this frame", "Signal", width);
        if field.on_hover_text("Sent to the entity as this frame begins").changed() {
            clip.signals.retain(|signal| signal.at as usize != at);
            let signal = Some(signal.trim()).filter(|name| !name.is_empty());
            clip.signals.extend(signal.map(|name| ClipSignal { at: at as u32, signal: name.into() }));
            clip.signals.sort_by_key(|signal| signal.at);
        }
        ui.add_enabled_ui(is_own, |ui| {
            self.add_frames(ui, pictures, clip);
            if widgets::icon_button(ui, Icon::ArrowLeftRight, "Reverse the clip").clicked() {
                rearrange(clip, &Vec::from_iter((0..clip.frames.len()).rev()));
            }
            let remove = |ui: &mut Ui| widgets::icon_button(ui, Icon::X, "Remove this frame");
            if ui.add_enabled(clip.frames.len() > 1, remove).clicked() {
                remove_step(clip, at);
            }
        });
    }

    /// A menu that stays open, so that one click adds each further frame.
    fn add_frames(&mut self, ui: &mut Ui, pictures: &Pictures, clip: &mut Clip) {
        let button = widgets::icon_button(ui, Icon::Plus, "Add frames after this one");
        Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(240.0);
            widgets::search(ui, &mut self.query, "Search frames to add");
            let found = frame_list::matching(pictures, &self.query);
            ui.spacing_mut().item_spacing.y = 0.0;
            let list = ScrollArea::vertical()
                .auto_shrink(false)
                .max_height(8.0 * LINE)
                .min_scrolled_height(8.0 * LINE);
            list.show_rows(ui, LINE, found.len(), |ui, rows| {
                for &(name, frame) in &found[rows] {
                    let row =
                        frame_list::row(ui, pictures, Some(frame), Row::new(name, false), Sense::click());
                    if !row.accessible_name(format!("Add {name}")).clicked() {
                        continue;
                    } else if clip.frames.is_empty() {
                        clip.frames.push(name.as_str().into());
                    } else {
                        insert_step(clip, self.selected, name);
                        self.selected += 1;
                    }
                }
            });
        });
    }
}

fn paint_cell(
    ui: &Ui,
    rect: Rect,
    pictures: &Pictures,
    clip: &Clip,
    at: usize,
    (selected, shown): (bool, bool),
) {
    let painter = ui.painter();
    painter.rect_filled(rect, theme::RADIUS, if selected { theme::selected() } else { theme::control() });
    if shown {
        painter.rect_filled(rect.with_max_y(rect.top() + 3.0), 1, theme::OUTLINE);
    }
    let inner = rect.shrink(4.0);
    let (top, bottom) = (inner.with_max_y(inner.top() + 15.0), inner.with_min_y(inner.bottom() - 14.0));
    let middle = inner.with_min_y(top.bottom()).with_max_y(bottom.top().max(top.bottom() + 1.0));
    match pictures.frames.get(&clip.frames[at].0) {
        Some(&frame) => pictures.paint(painter, middle, frame, Color32::WHITE),
        None => widgets::paint_icon(ui, middle.center(), Icon::ImageOff, theme::error()),
    }
    let time = format!("{:.0} ms", seconds(clip, at) * 1000.0);
    widgets::paint_text(ui, bottom, Align2::CENTER_CENTER, &time, theme::small(), theme::weak());
    if let Some(signal) = clip.signals.iter().find(|signal| signal.at as usize == at) {
        widgets::paint_icon(ui, pos2(top.left() + 6.0, top.center().y), Icon::Zap, theme::warning());
        let room = top.with_min_x(top.left() + 15.0);
        widgets::paint_text(
            ui,
            room,
            Align2::LEFT_CENTER,
            &signal.signal.0,
            theme::small(),
            theme::warning(),
        );
    }
}

/// Shows one frame, placed by its pivot as the game places it.
fn preview(ui: &mut Ui, rect: Rect, pictures: &Pictures, clip: &Clip, shown: usize) {
    let frame =
        |at: usize| Some(&pictures.baked.pack.art.frames[pictures.frames.get(&clip.frames[at].0)?.index()]);
    let boxes =
        (0..clip.frames.len()).filter_map(frame).map(|frame| (-frame.pivot, frame.size - frame.pivot));
    let bounds = pose::union(boxes).unwrap_or_default();
    let (camera, painter) = (EditorCamera::fitting(rect, bounds, 16.0), ui.painter_at(rect));
    painter.rect_filled(rect, theme::RADIUS, theme::sunken());
    checks(&painter, camera.screen_rect(bounds));
    frame(shown).inspect(|frame| paint_frame(&painter, &camera, pictures, frame, -frame.pivot));
    painter.circle_filled(camera.screen_from_world(Vec2::ZERO), 2.0, theme::OUTLINE);
    let response = ui.interact(rect, ui.scope_id().with("preview"), Sense::hover());
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Image, true, format!("Preview of {}", clip.frames[shown].0))
    });
}

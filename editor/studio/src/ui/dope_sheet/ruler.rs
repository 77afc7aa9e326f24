//! The dope sheet's times: where each lies, the ruler and its grid, and the playhead.

use eframe::egui::{Align2, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2};

use super::Frame;
use crate::ui::theme;

pub const HEIGHT: f32 = 20.0;
/// Left clear before the start and after the end, in points.
pub const MARGIN: f32 = 14.0;
/// The least room between two numbers of the ruler, in points.
const LABEL_WIDTH: f32 = 52.0;

#[derive(Clone, Copy)]
pub struct Scale {
    /// The x at which the time is `start`.
    pub left: f32,
    pub start: f32,
    /// Points to a second.
    pub zoom: f32,
}

impl Scale {
    pub fn x(self, time: f32) -> f32 {
        self.left + (time - self.start) * self.zoom
    }

    pub fn time(self, x: f32) -> f32 {
        self.start + (x - self.left) / self.zoom
    }
}

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
pub fn round_step(least: f32) -> f32 {
    let power = 10f32.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|times| times * power).into_iter().find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// With no more digits than it needs, up to three after the point.
pub fn short(number: f32) -> String {
    ((f64::from(number) * 1000.0).round() / 1000.0 + 0.0).to_string()
}

pub fn grid(ui: &Ui, ruler: Rect, lanes: Rect, scale: Scale, frame: &Frame) {
    let painter = ui.painter().with_clip_rect(ruler.union(lanes));
    painter.rect_filled(ruler, 0, theme::raised());
    let step = round_step(LABEL_WIDTH / scale.zoom);
    for nth in (scale.start / step).max(0.0) as u32..=(scale.time(ruler.right()) / step) as u32 {
        let x = scale.x(nth as f32 * step);
        painter.vline(x, ruler.center().y..=lanes.bottom(), Stroke::new(1.0, theme::border()));
        let text = short(nth as f32 * step);
        painter.text(
            pos2(x + 3.0, ruler.center().y),
            Align2::LEFT_CENTER,
            text,
            theme::small(),
            theme::weak(),
        );
    }
    let rate = frame.playhead.rate as f32;
    if scale.zoom / rate >= 5.0 {
        for nth in (scale.start * rate).max(0.0) as u32..=(scale.time(ruler.right()) * rate) as u32 {
            let span = ruler.bottom() - 3.0..=ruler.bottom();
            painter.vline(scale.x(nth as f32 / rate), span, Stroke::new(1.0, theme::weak()));
        }
    }
    for outside in [lanes.with_max_x(scale.x(0.0)), lanes.with_min_x(scale.x(frame.sheet.seconds))] {
        if outside.is_positive() {
            painter.rect_filled(outside, 0, theme::panel().gamma_multiply(0.8));
        }
    }
}

/// A press or a drag in the ruler moves it, to a frame unless Alt is held.
pub fn playhead(ui: &Ui, ruler: Rect, lanes: Rect, scale: Scale, frame: &mut Frame) {
    let response = ui.interact(ruler, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Ruler"));
    let playhead = &mut *frame.playhead;
    if let Some(pointer) = response.interact_pointer_pos() {
        let time = scale.time(pointer.x).max(0.0);
        let is_free = ui.input(|input| input.modifiers.alt);
        let time = if is_free { (time * 1000.0).round() / 1000.0 } else { playhead.snapped(time) };
        (playhead.time, playhead.playing) = (time.min(frame.sheet.seconds), false);
        ui.ctx().request_repaint();
    }
    let (x, color) =
        (scale.x(playhead.time), if playhead.recording { theme::error() } else { theme::accent() });
    let painter = ui.painter().with_clip_rect(ruler.union(lanes));
    painter.vline(x, ruler.center().y..=lanes.bottom(), Stroke::new(1.5, color));
    let head = vec![
        pos2(x - 5.0, ruler.bottom() - 10.0),
        pos2(x + 5.0, ruler.bottom() - 10.0),
        pos2(x, ruler.bottom()),
    ];
    painter.add(Shape::convex_polygon(head, color, Stroke::NONE));
}

//! The shapes of common phones and tablets, and how much of a game each shows and covers.

use eframe::egui::{Align2, Popup, Rect, Stroke, StrokeKind, Ui, vec2};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::edits::pose::Aabb;
use tickloft_shared::game::Scaling;

use super::canvas::{Canvas, plate};
use crate::context::Context;
use crate::context::viewport::preview::Preview;
use crate::ui::{theme, widgets};

/// A typical phone, not any one model. Lengths are in the screen's pixels.
pub struct Phone {
    pub name: &'static str,
    /// The long side and the short.
    size: [f32; 2],
    /// The depth of the camera cut-out, at one short edge.
    cut_out: f32,
    /// Along the bottom.
    gesture_bar: f32,
}

pub const ALL: &[Phone] = &[
    Phone { name: "16:9 phone", size: [1920.0, 1080.0], cut_out: 0.0, gesture_bar: 0.0 },
    Phone { name: "19.5:9 with a notch", size: [2340.0, 1080.0], cut_out: 110.0, gesture_bar: 44.0 },
    Phone { name: "20:9 with a punch hole", size: [2400.0, 1080.0], cut_out: 96.0, gesture_bar: 44.0 },
    Phone { name: "20:9 budget phone", size: [1600.0, 720.0], cut_out: 56.0, gesture_bar: 30.0 },
    Phone { name: "21:9 phone", size: [2520.0, 1080.0], cut_out: 0.0, gesture_bar: 44.0 },
    Phone { name: "Foldable, open", size: [2176.0, 1812.0], cut_out: 90.0, gesture_bar: 40.0 },
    Phone { name: "16:10 tablet", size: [1920.0, 1200.0], cut_out: 0.0, gesture_bar: 36.0 },
    Phone { name: "4:3 tablet", size: [2048.0, 1536.0], cut_out: 0.0, gesture_bar: 40.0 },
];

/// A phone's screen in the view's pixels, from the middle.
pub struct Fit {
    pub screen: Aabb,
    /// What the game draws to. The rest is bars.
    pub view: Aabb,
    pub safe: Aabb,
}

impl Fit {
    /// With no phone, the screen is exactly the project's view.
    pub fn of(cx: &Context, preview: &Preview) -> Self {
        let pack = preview.game().pack();
        let (view, scene) = (pack.settings().view, pack.scene_named(&cx.history.focus.scene));
        let scaling = scene.and_then(|scene| pack.scenes[scene.index()].settings.scaling);
        let centered = |size: Vec2| (-size / 2.0, size / 2.0);
        let Some(phone) = cx.viewport.phone.and_then(|at| ALL.get(at)) else {
            return Self { screen: centered(view), view: centered(view), safe: centered(view) };
        };
        let [long, short] = phone.size;
        let (pixels, cut_out) = match view.y > view.x {
            true => (Vec2::new(short, long), Vec2::Y * phone.cut_out),
            false => (Vec2::new(long, short), Vec2::X * phone.cut_out),
        };
        let fit = (pixels / view).min_element();
        let (scale, view) = match scaling.unwrap_or(pack.settings().scaling) {
            Scaling::Expand => (fit, pixels / fit),
            Scaling::PixelPerfect if fit >= 1.0 => (fit.floor(), view),
            Scaling::Fit | Scaling::PixelPerfect => (fit, view),
        };
        let (screen, view) = (centered(pixels / scale), centered(view));
        let safe = (
            view.0.max(screen.0 + cut_out / scale),
            view.1.min(screen.1 - Vec2::Y * phone.gesture_bar / scale),
        );
        Self { screen, view, safe }
    }
}

/// Shades what lies between two rectangles, one inside the other.
fn shade(ui: &Ui, outer: Rect, inner: Rect, color: eframe::egui::Color32) {
    let middle = Rect::from_x_y_ranges(outer.x_range(), inner.y_range());
    let (above, below) = (outer.with_max_y(inner.top()), outer.with_min_y(inner.bottom()));
    for part in [above, below, middle.with_max_x(inner.left()), middle.with_min_x(inner.right())] {
        if part.size().min_elem() > 0.1 {
            ui.painter().rect_filled(part, 0, color);
        }
    }
}

/// Paints the chosen phone's body, its bars and its safe area, given as rectangles of the window.
pub fn paint(ui: &Ui, cx: &Context, [screen, view, safe]: [Rect; 3]) {
    let Some(phone) = cx.viewport.phone.and_then(|at| ALL.get(at)) else { return };
    shade(ui, screen, view, eframe::egui::Color32::BLACK.gamma_multiply(0.85));
    shade(ui, view, safe, theme::over_art(theme::error).gamma_multiply(0.22));
    ui.painter().rect_stroke(screen, 3, Stroke::new(5.0, theme::hovered()), StrokeKind::Outside);
    if (safe.area() - view.area()).abs() > 1.0 {
        ui.painter().rect_stroke(
            safe,
            0,
            Stroke::new(1.0, theme::over_art(theme::error).gamma_multiply(0.7)),
            StrokeKind::Inside,
        );
        plate(ui, safe.right_bottom() - vec2(3.0, 3.0), Align2::RIGHT_BOTTOM, "Safe area");
    }
    plate(ui, screen.center_bottom() + vec2(0.0, 7.0), Align2::CENTER_TOP, phone.name);
}

/// Puts the chosen phone round what the camera sees of a scene, and returns the safe area in the world.
pub fn frame(canvas: &Canvas, cx: &Context, (min, max): Aabb) -> Option<Aabb> {
    let preview = cx.viewport.preview.as_ref()?;
    let (fit, camera) = (Fit::of(cx, preview), preview.baked_scene().settings.camera);
    // A camera with no place of its own keeps the origin at its top left, however much it shows.
    let pinned = camera.position.is_none() && camera.follow.is_empty();
    let center = if pinned { min - fit.view.0 / camera.zoom } else { min.midpoint(max) };
    let place = |(min, max): Aabb| (center + min / camera.zoom, center + max / camera.zoom);
    paint(canvas.ui, cx, [fit.screen, fit.view, fit.safe].map(|it| canvas.camera.screen_rect(place(it))));
    Some(place(fit.safe))
}

pub fn picker(ui: &mut Ui, cx: &mut Context) {
    let chosen = &mut cx.viewport.phone;
    let button = widgets::tool(ui, Icon::Smartphone, "Phone frame", chosen.is_some());
    Popup::menu(&button.on_hover_text("Show a phone's screen and its safe area")).show(|ui| {
        ui.set_width(250.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        for at in [None].into_iter().chain((0..ALL.len()).map(Some)) {
            let detail =
                &at.map(|at| format!("{} × {}", ALL[at].size[0], ALL[at].size[1])).unwrap_or_default();
            let row = widgets::Row::new(at.map_or("No phone", |at| ALL[at].name), *chosen == at);
            let row = widgets::Row { detail, margins: (theme::GAP, theme::GAP), ..row };
            if row.show(ui, eframe::egui::Sense::click()).clicked() {
                *chosen = at;
            }
        }
    });
}

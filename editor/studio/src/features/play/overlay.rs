//! What is drawn over a game: its colliders, contacts and joints, and the selected entity. And picking that entity.

use std::collections::BTreeSet;

use eframe::egui::{self, Painter, Pos2, Rect, Shape, Stroke};
use glam::Vec2;
use tickloft_shared::draw::View;
use tickloft_sim::{Collision, Entity, Game};

use crate::ui::camera::EditorCamera;
use crate::ui::{physics, theme};

/// The most collider outlines drawn. More would only hide the game and slow it.
const MOST_OUTLINES: usize = 4000;
/// How long a contact's normal is drawn, in points.
const NORMAL_LENGTH: f32 = 10.0;
/// How near a click has to be, in points.
const REACH: f32 = 4.0;

/// Where the game's world lies in the panel.
pub struct GameOverlay {
    camera: EditorCamera,
    view: View,
}

impl GameOverlay {
    /// `rect` is the whole of the game's picture, bars included, and `size` is that in pixels.
    pub fn new(game: &Game, size: glam::UVec2, rect: Rect) -> Self {
        let (size, list) = (size.as_vec2(), game.draw_list());
        let points =
            |pixels: glam::UVec2| egui::Vec2::from((pixels.as_vec2() / size).to_array()) * rect.size();
        let rect = Rect::from_min_size(rect.min + points(list.viewport.origin), points(list.viewport.size));
        let view = list.world;
        Self { camera: EditorCamera { rect, center: view.center, zoom: rect.width() / view.size.x }, view }
    }

    pub fn pick(&self, game: &mut Game, at: Pos2) -> Option<Entity> {
        game.entity_at(self.camera.world_from_screen(at), REACH / self.camera.zoom)
    }

    pub fn paint(&self, painter: &Painter, game: &mut Game, selected: Option<Entity>, colliders: bool) {
        if !self.camera.zoom.is_normal() {
            return;
        }
        let painter = painter.with_clip_rect(self.camera.rect);
        if colliders {
            self.physics(&painter, game);
        }
        if let Some(selected) = selected.and_then(|entity| game.watch(entity)) {
            let corners = selected.corners.map(|at| self.camera.screen_from_world(at));
            painter.add(Shape::closed_line(corners.into(), Stroke::new(1.5, theme::OUTLINE)));
        }
    }

    fn physics(&self, painter: &Painter, game: &mut Game) {
        let (pieces, overlay) = (game.collisions(self.view), game.body_overlay(self.view));
        let asleep: BTreeSet<_> =
            overlay.bodies.iter().filter(|body| body.asleep).map(|body| body.entity).collect();
        let screen = |at: Vec2| self.camera.screen_from_world(at);
        // Entities come last in the list, and matter more than tiles.
        for (owner, piece) in pieces.iter().skip(pieces.len().saturating_sub(MOST_OUTLINES)) {
            let color = match (owner, piece) {
                (_, Collision::Tile { one_way: true, .. }) => theme::over_art(theme::overridden),
                (None, _) => theme::over_art(theme::accent),
                (Some(entity), _) if asleep.contains(entity) => theme::GUIDE,
                (Some(_), _) => theme::over_art(theme::good),
            };
            physics::piece(painter, &self.camera, piece, Stroke::new(1.0, color));
        }
        for body in overlay.bodies.iter().take(MOST_OUTLINES) {
            painter.circle_filled(
                screen(body.center),
                1.5,
                if body.asleep { theme::GUIDE } else { theme::over_art(theme::good) },
            );
        }
        let (bold, faint) =
            (Stroke::new(1.5, theme::JOINT), Stroke::new(1.0, theme::JOINT.gamma_multiply(0.5)));
        for joint in overlay.joints.iter().take(MOST_OUTLINES) {
            let (start, end) = (screen(joint.start), screen(joint.end));
            painter.line_segment([screen(joint.own_center), start], faint);
            match joint.other_center {
                Some(center) => drop(painter.line_segment([end, screen(center)], faint)),
                None => physics::fixed_point(painter, end, faint),
            }
            let is_sprung = matches!(joint.component, "SpringJoint" | "WheelJoint");
            painter
                .add(Shape::line(if is_sprung { physics::coil(start, end) } else { vec![start, end] }, bold));
            [start, end].into_iter().for_each(|at| _ = painter.circle_stroke(at, 3.0, bold));
        }
        for contact in overlay.contacts.iter().take(MOST_OUTLINES) {
            let (at, normal) = (screen(contact.point), egui::Vec2::from(contact.normal.to_array()));
            painter.line_segment(
                [at, at + normal * NORMAL_LENGTH],
                Stroke::new(1.0, theme::over_art(theme::error)),
            );
            painter.circle_filled(at, 2.0, theme::over_art(theme::error));
        }
    }
}

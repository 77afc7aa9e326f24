//! What is drawn over a game: its colliders, contacts and joints, and the selected entity. And picking that entity.

use eframe::egui::{self, Painter, Pos2, Rect, Shape, Stroke, Ui};
use tickloft_shared::draw::View;
use tickloft_sim::{Collision, Entity, Game};

use crate::ui::camera::EditorCamera;
use crate::ui::{physics, theme};

/// The most collider outlines drawn. More would only hide the game and slow it.
const MOST_OUTLINES: usize = 4000;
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

    pub fn paint(&self, ui: &Ui, game: &mut Game, selected: Option<Entity>, colliders: bool) {
        if !self.camera.zoom.is_normal() {
            return;
        }
        let painter = ui.painter().with_clip_rect(self.camera.rect);
        if colliders {
            self.physics(&painter, game);
        }
        if let Some(selected) = selected.and_then(|entity| game.watch(entity)) {
            let corners = selected.corners.map(|at| self.camera.screen_from_world(at));
            painter.add(Shape::closed_line(corners.into(), Stroke::new(1.5, theme::OUTLINE)));
        }
    }

    fn physics(&self, painter: &Painter, game: &mut Game) {
        let pieces = game.collisions(self.view);
        // Entities come last in the list, and matter more than tiles.
        for (owner, piece) in pieces.iter().skip(pieces.len().saturating_sub(MOST_OUTLINES)) {
            let color = match (owner, piece) {
                (_, Collision::Tile { one_way: true, .. }) => theme::OVERRIDE,
                (None, _) => theme::ACCENT,
                (Some(_), _) => theme::GOOD,
            };
            physics::piece(painter, &self.camera, piece, Stroke::new(1.0, color));
        }
    }
}

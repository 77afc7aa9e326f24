//! What is drawn over a game: its colliders and the selected entity. And picking that entity.

use eframe::egui::{self, Pos2, Rect, Shape, Stroke, StrokeKind, Ui};
use glam::Vec2;
use tickloft_shared::draw::View;
use tickloft_sim::{Collision, Entity, Game};

use crate::ui::camera::EditorCamera;
use crate::ui::theme;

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
        let outline = |corners: [Vec2; 4], stroke| {
            Shape::closed_line(corners.map(|at| self.camera.screen_from_world(at)).into(), stroke)
        };
        let all = if colliders { game.collisions(self.view) } else { Vec::new() };
        let stroke = Stroke::new(1.0, theme::GOOD);
        // Entities come last in the list, and matter more than tiles.
        painter.extend(all.iter().skip(all.len().saturating_sub(MOST_OUTLINES)).map(|(_, one)| match *one {
            Collision::Circle { center, radius } => {
                Shape::circle_stroke(self.camera.screen_from_world(center), radius * self.camera.zoom, stroke)
            }
            Collision::Box { center, size } => {
                let [min, max] =
                    [center - size / 2.0, center + size / 2.0].map(|at| self.camera.screen_from_world(at));
                Shape::rect_stroke(Rect::from_min_max(min, max), 0, stroke, StrokeKind::Middle)
            }
            Collision::Polygon { ref corners, .. } => Shape::closed_line(
                corners.iter().map(|&at| self.camera.screen_from_world(at)).collect(),
                stroke,
            ),
            Collision::Capsule { ends, .. } => {
                Shape::line_segment(ends.map(|at| self.camera.screen_from_world(at)), stroke)
            }
            Collision::Tile { corners, one_way } => {
                outline(corners, Stroke::new(1.0, if one_way { theme::OVERRIDE } else { theme::ACCENT }))
            }
        }));
        if let Some(selected) = selected.and_then(|entity| game.watch(entity)) {
            painter.add(outline(selected.corners, Stroke::new(1.5, theme::OUTLINE)));
        }
    }
}

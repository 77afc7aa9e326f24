//! What is drawn over the running game: its colliders and the selected entity. And picking that entity.

use eframe::egui::{self, Pos2, Rect, Shape, Stroke, StrokeKind, Ui};
use glam::Vec2;
use tickloft_shared::draw::View;
use tickloft_sim::Collision;

use super::lens::from_egui;
use crate::editor::play::Play;
use crate::editor::theme;

/// More would only hide the game and slow it.
const MOST_OUTLINES: usize = 4000;
/// How near a click has to be, in points.
const REACH: f32 = 4.0;

/// Where the game's world lies in the panel.
pub struct Probe {
    rect: Rect,
    view: View,
}

impl Probe {
    /// `rect` is the whole of the game's picture, bars included.
    pub fn new(play: &mut Play, rect: Rect) -> Self {
        let (size, list) = (play.size().as_vec2(), play.game_mut().draw_list());
        let points =
            |pixels: glam::UVec2| egui::Vec2::from((pixels.as_vec2() / size).to_array()) * rect.size();
        Self {
            rect: Rect::from_min_size(rect.min + points(list.viewport.origin), points(list.viewport.size)),
            view: list.world,
        }
    }

    fn zoom(&self) -> f32 {
        self.rect.width() / self.view.size.x
    }

    fn screen_from_world(&self, point: Vec2) -> Pos2 {
        self.rect.center() + egui::Vec2::from(((point - self.view.center) * self.zoom()).to_array())
    }

    pub fn pick(&self, play: &mut Play, at: Pos2) {
        let point = self.view.center + from_egui(at - self.rect.center()) / self.zoom();
        play.selected = play.game_mut().entity_at(point, REACH / self.zoom());
    }

    pub fn paint(&self, ui: &Ui, play: &mut Play, colliders: bool) {
        if !self.zoom().is_normal() {
            return;
        }
        let painter = ui.painter().with_clip_rect(self.rect);
        let outline = |corners: [Vec2; 4], stroke| {
            Shape::closed_line(corners.map(|at| self.screen_from_world(at)).into(), stroke)
        };
        let all = if colliders { play.game_mut().collisions(self.view) } else { Vec::new() };
        let stroke = Stroke::new(1.0, theme::GOOD);
        // Entities come last in the list, and matter more than tiles.
        painter.extend(all.iter().skip(all.len().saturating_sub(MOST_OUTLINES)).map(|&one| match one {
            Collision::Circle { center, radius } => {
                Shape::circle_stroke(self.screen_from_world(center), radius * self.zoom(), stroke)
            }
            Collision::Box { center, size } => {
                let [min, max] =
                    [center - size / 2.0, center + size / 2.0].map(|at| self.screen_from_world(at));
                Shape::rect_stroke(Rect::from_min_max(min, max), 0, stroke, StrokeKind::Middle)
            }
            Collision::Tile { corners, one_way } => {
                outline(corners, Stroke::new(1.0, if one_way { theme::OVERRIDE } else { theme::ACCENT }))
            }
        }));
        if let Some(selected) = play.selected.and_then(|entity| play.game_mut().watch(entity)) {
            painter.add(outline(selected.corners, Stroke::new(1.5, theme::OUTLINE)));
        }
    }
}

//! The grid that shows what a rule asks of the cells round one, and edits that.

use eframe::egui::{Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use glam::IVec2;
use tickloft_project::document::{CellTest, MAX_RULE_REACH, TileRule};
use tickloft_shared::pack::Cell;

use crate::features::tiles::pattern::rectangle;
use crate::features::tiles::sheet::Sheet;
use crate::ui::theme;

/// How far a grid must reach from its middle to show all of a rule's tests.
pub fn reach_of(rule: &TileRule) -> i32 {
    let furthest = rule.when.iter().map(|test| test.at.abs().max_element() as i32).max();
    furthest.unwrap_or(0).clamp(1, MAX_RULE_REACH)
}

fn square(room: Rect, reach: i32, at: IVec2) -> Rect {
    let side = room.width() / (2 * reach + 1) as f32;
    Rect::from_center_size(room.center() + vec2(at.x as f32, at.y as f32) * side, vec2(side, side))
        .shrink(0.5)
}

fn test_at(rule: &TileRule, at: IVec2) -> Option<usize> {
    rule.when.iter().position(|test| test.at.as_ivec2() == at)
}

/// A filled square asks for any tile, a picture for that tile, and a cross for the opposite.
pub fn paint(ui: &Ui, room: Rect, rule: &TileRule, reach: i32, source: &Sheet) {
    let painter = ui.painter();
    for at in rectangle(IVec2::splat(-reach), IVec2::splat(reach)) {
        let rect = square(room, reach, at);
        painter.rect_filled(rect, 0, theme::sunken());
        let Some(test) = test_at(rule, at).map(|index| &rule.when[index]) else { continue };
        match test.is.first() {
            Some(&tile) => source.paint(painter, rect, Cell::new(tile, 0)),
            None if !test.not => drop(painter.rect_filled(rect, 0, theme::accent())),
            None => {}
        }
        if test.not {
            let (cross, stroke) = (
                rect.shrink(rect.width() / 5.0),
                Stroke::new((rect.width() / 12.0).max(1.0), theme::error()),
            );
            painter.line_segment([cross.left_top(), cross.right_bottom()], stroke);
            painter.line_segment([cross.right_top(), cross.left_bottom()], stroke);
        }
    }
}

fn describe(test: Option<&CellTest>) -> String {
    let Some(CellTest { is, not, .. }) = test else { return "Does not matter".into() };
    let tiles = Vec::from_iter(is.iter().map(u32::to_string)).join(" or ");
    match (is.is_empty(), not) {
        (true, false) => "Has any tile".into(),
        (true, true) => "Is empty".into(),
        (false, false) => format!("Has tile {tiles}"),
        (false, true) => format!("Does not have tile {tiles}"),
    }
}

/// A click asks for the tiles `asked`, a second for the opposite, and a third or a right click for nothing.
pub fn edit(ui: &mut Ui, side: f32, rule: &mut TileRule, reach: i32, asked: &[u32], source: &Sheet) {
    let (room, whole) = ui.allocate_exact_size(vec2(side, side), Sense::hover());
    paint(ui, room, rule, reach, source);
    ui.painter().rect_stroke(square(room, reach, IVec2::ZERO), 0, (1.5, theme::strong()), StrokeKind::Inside);
    for at in rectangle(IVec2::splat(-reach), IVec2::splat(reach)) {
        let (rect, index) = (square(room, reach, at), test_at(rule, at));
        let response = ui.interact(rect, whole.id.with((at.x, at.y)), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Cell {}, {}", at.x, at.y)));
        if response.hovered() {
            ui.painter().rect_stroke(rect, 0, (1.0, theme::text()), StrokeKind::Inside);
        }
        let response = response.on_hover_text(describe(index.map(|index| &rule.when[index])));
        let fresh = CellTest { at: at.as_vec2(), is: asked.to_vec(), not: false };
        match index {
            Some(index) if response.secondary_clicked() => drop(rule.when.remove(index)),
            _ if !response.clicked() => {}
            None => rule.when.push(fresh),
            Some(index) if rule.when[index].is != asked => rule.when[index] = fresh,
            Some(index) if !rule.when[index].not => rule.when[index].not = true,
            Some(index) => drop(rule.when.remove(index)),
        }
    }
}

//! The Overview panel: a card for every scene, in the order in which a player comes to them.

use eframe::egui::{
    Align2, Pos2, Rect, Role, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
use lucide_icons::Icon;
use tickloft_project::Asset;
use tickloft_shared::ids::RefKind;

use super::survey::Survey;
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::requests::AssetDialog;
use crate::ui::theme::{self, GAP};
use crate::ui::widgets;
use crate::wording::{by_name, count};

/// The least width of a card, the room between two, and the height of the words on one, in points.
const CARD_WIDTH: f32 = 176.0;
const GUTTER: f32 = 28.0;
const CAPTION: f32 = 38.0;

struct Card<'a> {
    name: &'a str,
    /// Whether it is the start, a level or out of reach.
    role: String,
    exits: Vec<&'a str>,
    /// Those in words.
    caption: String,
    is_reached: bool,
}

/// Where a scene leads, and that in words. A table names all of its levels at once, so a level is shown to lead to
/// the next, and any other scene to the first.
fn exits_of<'a>(survey: &Survey, names: &[&'a str], scene: &str) -> (Vec<&'a str>, String) {
    let all = survey.exits.get(scene);
    let mut exits: Vec<_> =
        names.iter().copied().filter(|&it| all.is_some_and(|all| all.contains(it))).collect();
    let mut words = Vec::new();
    for levels in survey.levels.iter().filter(|levels| levels.len() > 1) {
        if levels.iter().all(|level| level == scene || exits.contains(&level.as_str())) {
            let own = levels.iter().position(|level| level == scene);
            let next = levels.get(own.map_or(0, |at| at + 1));
            let kept = exits.iter().copied().find(|&it| next.is_some_and(|next| next == it));
            exits.retain(|&it| levels.iter().all(|level| level != it));
            words.extend(kept.map(|next| (next, if own.is_some() { next } else { "any level" })));
        }
    }
    words.extend(exits.into_iter().map(|it| (it, it)));
    let (exits, words): (Vec<_>, Vec<_>) = words.into_iter().unzip();
    (exits, if words.is_empty() { "Leads nowhere".into() } else { format!("To {}", words.join(", ")) })
}

fn cards<'a>(survey: &Survey, names: &[&'a str], start: &str) -> Vec<Card<'a>> {
    let mut order: Vec<&str> = names.iter().copied().filter(|&name| name == start).collect();
    let mut at = 0;
    while let Some(&scene) = order.get(at) {
        let exits = survey.exits.get(scene);
        let levels = survey.levels.iter().flatten().filter_map(|level| names.iter().find(|&it| it == level));
        for &next in levels.chain(names).filter(|&&it| exits.is_some_and(|all| all.contains(it))) {
            order.extend((!order.contains(&next)).then_some(next));
        }
        at += 1;
    }
    let unreached: Vec<_> = names.iter().copied().filter(|name| !order.contains(name)).collect();
    let card = |(at, name): (usize, &'a str)| {
        let level = survey.levels.iter().find_map(|levels| levels.iter().position(|level| level == name));
        let is_reached = at < order.len() || survey.exits.is_empty();
        let role = match level {
            _ if name == start => "Start".to_owned(),
            _ if !is_reached => "Not reached".to_owned(),
            Some(at) => format!("Level {}", at + 1),
            None => String::new(),
        };
        let (exits, caption) = exits_of(survey, names, name);
        Card { name, role, exits, caption, is_reached }
    };
    order.iter().copied().chain(unreached).enumerate().map(card).collect()
}

pub fn show(ui: &mut Ui, survey: &mut Survey, cx: &mut Context) {
    survey.update(cx);
    let doc = cx.history.doc().clone();
    let mut names: Vec<_> = doc.scenes.keys().map(String::as_str).collect();
    names.sort_by(|a, b| by_name(a, b));
    let start = doc.project.settings.get("start").and_then(|start| start.as_text()).unwrap_or_default();
    let cards = cards(survey, &names, start);
    ui.horizontal(|ui| {
        Command::NewLevel.button(ui, cx);
        Command::NewScene.button(ui, cx);
        let state = match () {
            () if cx.baking.errors() > 0 => ". The pictures wait for the errors to be mended.",
            () if survey.is_running() => ", being pictured…",
            () => "",
        };
        ui.weak(format!("{}{state}", count(cards.len(), "scene", "scenes")));
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let room = ui.available_width() - 2.0 * GAP + GUTTER;
        let columns = ((room / (CARD_WIDTH + GUTTER)) as usize).max(1);
        let width = (room / columns as f32 - GUTTER).max(GUTTER);
        let size = vec2(width, (width * 9.0 / 16.0).round() + CAPTION);
        let height = cards.len().div_ceil(columns) as f32 * (size.y + GUTTER);
        let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let rect_of = |at: usize| {
            let cell = vec2((at % columns) as f32, (at / columns) as f32);
            Rect::from_min_size(whole.min + vec2(GAP, GAP) + cell * (size + vec2(GUTTER, GUTTER)), size)
        };
        let mut lit = cards.iter().position(|card| card.name == cx.history.focus.scene);
        for (at, card) in cards.iter().enumerate() {
            if show_card(ui, survey, cx, card, rect_of(at)) {
                lit = Some(at);
            }
        }
        // Every arrow at once would be a tangle, so the rest are drawn only for the card at hand.
        for (from, card) in cards.iter().enumerate() {
            for to in card.exits.iter().filter_map(|&exit| cards.iter().position(|it| it.name == exit)) {
                match lit == Some(from) {
                    true => arrow(ui, rect_of(from), rect_of(to), Stroke::new(2.0, theme::accent())),
                    false if to == from + 1 && to % columns != 0 => {
                        arrow(ui, rect_of(from), rect_of(to), Stroke::new(1.5, theme::weak()))
                    }
                    false => {}
                }
            }
        }
    });
}

/// True while the pointer is over it.
fn show_card(ui: &mut Ui, survey: &mut Survey, cx: &mut Context, card: &Card, rect: Rect) -> bool {
    let response = ui.interact(rect, ui.make_persistent_id(card.name), Sense::click());
    let label = [card.name, &card.role, &card.caption].into_iter().filter(|it| !it.is_empty());
    let label = Vec::from_iter(label).join(". ");
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
    let (picture, words) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION);
    ui.painter().rect_filled(rect, theme::RADIUS, theme::raised());
    if !survey.paint(ui, picture, card.name) {
        widgets::paint_icon(ui, picture.center(), Icon::Clapperboard, theme::weak());
    }
    let is_lit = response.hovered() || card.name == cx.history.focus.scene;
    let edge = if is_lit { (2.0, theme::accent()) } else { (1.0, theme::border()) };
    ui.painter().rect_stroke(rect, theme::RADIUS, edge, StrokeKind::Outside);
    let (words, color) =
        (words.shrink2(vec2(GAP, 3.0)), if card.is_reached { theme::weak() } else { theme::warning() });
    let taken = widgets::paint_text(ui, words, Align2::RIGHT_TOP, &card.role, theme::small(), color);
    let title = words.with_max_x(words.right() - taken - GAP);
    widgets::paint_text(ui, title, Align2::LEFT_TOP, card.name, theme::bold(12.5), theme::strong());
    widgets::paint_text(ui, words, Align2::LEFT_BOTTOM, &card.caption, theme::small(), theme::weak());

    let asset = Asset::new(RefKind::Scene, card.name);
    if response.clicked() {
        cx.shell.open(&asset);
    }
    response.context_menu(|ui| {
        let items = [
            (Icon::Search, "Where is this used?", AssetDialog::Uses as fn(Asset) -> AssetDialog),
            (Icon::TextCursorInput, "Rename…", AssetDialog::Rename),
            (Icon::CopyPlus, "Duplicate…", AssetDialog::Duplicate),
            (Icon::Trash2, "Delete", AssetDialog::Delete),
        ];
        for (_, _, dialog) in
            items.into_iter().filter(|(glyph, name, _)| widgets::menu_button(ui, *glyph, name))
        {
            cx.shell.ask(dialog(asset.clone()));
        }
    });
    response.on_hover_text(&card.caption).hovered()
}

/// From the edge of one card to that of another.
fn arrow(ui: &Ui, from: Rect, to: Rect, stroke: Stroke) {
    let way = (to.center() - from.center()).normalized();
    let to_edge = (from.size() / 2.0 / way.abs().max(vec2(1e-3, 1e-3))).min_elem() + 3.0;
    // Each keeps to its own right, so that two cards which lead to each other have two arrows.
    let side = way.rot90() * -6.0;
    let [tail, tip]: [Pos2; 2] = [from.center() + way * to_edge + side, to.center() - way * to_edge + side];
    ui.painter().line_segment([tail, tip - way * 6.0], stroke);
    let head = vec![tip, tip - way * 9.0 + way.rot90() * 5.0, tip - way * 9.0 - way.rot90() * 5.0];
    ui.painter().add(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
}

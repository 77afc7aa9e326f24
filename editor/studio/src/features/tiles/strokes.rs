//! The tile tools in the viewport: what the pointer would paint, and the edit when it does.

use eframe::egui::{self, Align2, Color32, CursorIcon, Painter, PointerButton, Pos2, Rect};
use glam::{IVec2, Vec2};
use tickloft_project::document::{File, Joins, TileMap, TileSet};
use tickloft_shared::pack::{Cell, MIDDLE_NINTH};

use super::cells::{Cells, MOST_PICKED};
use super::maps::edit_tile_maps;
use super::pattern::{Pattern, carried, cell_at, flood, is_inside, line, rectangle};
use super::sheet::{self, Sheet};
use super::terrain;
use super::{Painting, Tool, edges};
use crate::context::Context;
use crate::context::history::Gesture;
use crate::context::viewport::marks::SceneItem;
use crate::ui::theme;
use crate::ui::viewport::canvas::Canvas;

/// More cells than this are shown by their outline alone until they are painted.
const MOST_GHOSTS: usize = 2048;
/// The tiles of a map that the game does not draw are shown only while a cell is at least this many points wide.
const LEAST_UNSEEN: f32 = 4.0;

/// A press of the button, from the cell where it began to the one where it was last seen.
#[derive(Clone, Copy)]
pub struct Stroke {
    tool: Tool,
    erases: bool,
    from: IVec2,
    to: IVec2,
}

/// The selected map's tile set and cells, or else why it cannot be painted.
fn target(canvas: &Canvas, cx: &mut Context) -> Result<(File<TileSet>, Cells), &'static str> {
    let (at, map) = cx.history.tile_map().ok_or("")?;
    let settings = map.settings.clone();
    let set = cx.history.doc().tile_sets.get(&settings.tile_set.0).ok_or("This map has no tile set")?.clone();
    let mut grid = map.cells(set.size);
    grid.offset += cx.viewport.preview.as_ref().map_or(Vec2::ZERO, |preview| preview.map_shift(at));
    let marks = cx.viewport.marks(&cx.history.focus);
    let things =
        [SceneItem::TileMap(at), SceneItem::Layer(settings.layer.map_or("main".to_owned(), |layer| layer.0))];
    if things.iter().any(|thing| marks.locked.contains(thing)) {
        return Err("This map is locked");
    } else if things.iter().any(|thing| marks.hidden.contains(thing)) {
        return Err("This map is hidden: show it to paint it");
    }
    Ok((set, Cells { camera: canvas.camera, grid }))
}

impl Stroke {
    /// With any tool, Shift erases and Alt picks.
    fn begin(canvas: &Canvas, painting: &Painting, at: IVec2) -> Self {
        let tool = if canvas.modifiers.alt { Tool::Pick } else { painting.tool };
        Self { tool, erases: canvas.modifiers.shift || tool == Tool::Erase, from: at, to: at }
    }
}

/// Takes the left button while a tile map is selected.
pub fn input(canvas: &Canvas, painting: &mut Painting, cx: &mut Context) {
    let Ok((set, cells)) = target(canvas, cx) else { return };
    let (ui, response) = (canvas.ui, canvas.response);
    let (pressed_at, is_released) =
        ui.input(|input| (input.pointer.press_origin(), input.pointer.primary_released()));
    let begin = |at: Pos2| Stroke::begin(canvas, painting, cells.under(at));
    let pointer = response.interact_pointer_pos();
    let is_new = response.clicked() || response.drag_started_by(PointerButton::Primary);
    let stroke = if is_new { pressed_at.or(pointer).map(begin) } else { painting.stroke };
    let (is_held, was) = (response.dragged_by(PointerButton::Primary), stroke);
    // A drag that stops with the button still down was cancelled.
    let stroke = stroke
        .filter(|_| is_held || is_released)
        .map(|stroke| Stroke { to: pointer.map_or(stroke.to, |at| cells.under(at)), ..stroke });
    if let Some((stroke, was)) = stroke.zip(was) {
        match stroke.tool {
            // Once the button is up the gesture is over, and a further edit would be a step of its own.
            Tool::Brush | Tool::Erase if is_new || (is_held && stroke.to != was.to) => {
                apply(painting, cx, &set, stroke, was.to, cx.gesture().filter(|_| is_held));
            }
            Tool::Rectangle | Tool::Line if !is_held => apply(painting, cx, &set, stroke, stroke.from, None),
            Tool::Fill if !is_held => {
                apply(painting, cx, &set, Stroke { from: stroke.to, ..stroke }, stroke.to, None)
            }
            Tool::Pick if !is_held => pick(painting, cx, stroke),
            _ => {}
        }
    }
    painting.stroke = stroke.filter(|_| is_held);
    painting.interrupted = was.is_some() && stroke.is_none();
}

/// Draws the map's cells over the picture, and what the pointer would do to them.
pub fn overlay(canvas: &Canvas, painting: &mut Painting, cx: &mut Context) {
    let painter = canvas.ui.painter();
    let (set, cells) = match target(canvas, cx) {
        Ok(target) => target,
        Err(why) => return caption(painter, canvas.camera.rect, why.to_owned()),
    };
    unseen_tiles(painter, painting, cx, &cells);
    cells.rule(painter);
    edges::show(canvas, painting, cx, &cells);
    let hovered = canvas.response.hover_pos().filter(|_| !canvas.response.dragged());
    let hovered = hovered.map(|at| Stroke::begin(canvas, painting, cells.under(at)));
    if let Some(stroke) = painting.stroke.or(hovered) {
        canvas.ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        ghost(painter, painting, cx, &set, &cells, stroke);
    }
}

/// Shows a map that the game does not draw, such as one for collision, faintly over the art.
fn unseen_tiles(painter: &Painter, painting: &Painting, cx: &Context, cells: &Cells) -> Option<()> {
    let (_, map) = cx.history.tile_map().filter(|(_, map)| !map.settings.visible)?;
    let (sheet, camera) = (Sheet::of(cx, &painting.set)?, cells.camera);
    let seen = cells
        .grid
        .cells_meeting(camera.world_from_screen(camera.rect.min), camera.world_from_screen(camera.rect.max));
    let tint = Color32::WHITE.gamma_multiply(0.35);
    let is_legible = cells.grid.cell_size.min_element() * camera.zoom >= LEAST_UNSEEN;
    for at in seen.take_while(|_| is_legible) {
        sheet.paint_in_map(painter, cells.rect(at, at), camera.zoom, cell_at(&map.grid, at), tint);
    }
    Some(())
}

impl Painting {
    /// The size of the brush's stamp, in cells.
    fn footprint(&self, stroke: Stroke) -> IVec2 {
        let is_stamp = matches!(stroke.tool, Tool::Brush | Tool::Line) && self.terrain.is_none();
        if is_stamp { self.pattern.size() } else { IVec2::ONE }
    }

    /// The cells that a stroke covers on its way from `start`. A fill is not among them.
    fn covered(
        &self,
        set: &TileSet,
        TileMap { settings, grid }: &TileMap,
        stroke: Stroke,
        start: IVec2,
    ) -> Box<dyn Iterator<Item = IVec2>> {
        if stroke.tool == Tool::Rectangle {
            let (min, max) =
                (start.min(stroke.to).max(IVec2::ZERO), start.max(stroke.to).min(grid.size().as_ivec2() - 1));
            return Box::new(rectangle(min, max).take_while(move |_| min.cmple(max).all()));
        }
        let is_road = self
            .terrain
            .and_then(|terrain| set.terrains.get(terrain as usize - 1))
            .is_some_and(|terrain| terrain.joins != Joins::Corners);
        let (layout, origin, reach) = (settings.layout, self.pattern.origin(), self.footprint(stroke) - 1);
        let stamp =
            move |at| rectangle(origin, origin + reach).map(move |cell| carried(layout, cell, origin, at));
        Box::new(line(layout, start, stroke.to, !is_road).into_iter().flat_map(stamp))
    }
}

/// The corner from which the pattern repeats.
fn anchor(stroke: Stroke) -> IVec2 {
    if stroke.tool == Tool::Rectangle { stroke.from.min(stroke.to) } else { stroke.from }
}

fn apply(
    painting: &mut Painting,
    cx: &mut Context,
    set: &TileSet,
    stroke: Stroke,
    start: IVec2,
    gesture: Option<Gesture>,
) {
    let Some((at, map)) = cx.history.tile_map() else { return };
    let (mut grid, layout, places) = (map.grid.clone(), map.settings.layout, map.cells(set.size));
    let count = Sheet::of(cx, &painting.set).map_or(0, |sheet| sheet.count());
    let terrains = set.terrain_set();
    let mut cells: Vec<_> = match (stroke.tool, painting.terrain) {
        // A terrain fill treats a terrain's edge tiles and variants as one area.
        (Tool::Fill, Some(_)) => flood(&grid, layout, start, |cell| match terrains.marks(cell) {
            marks if marks == [0; 9] => Err(cell),
            marks if marks[MIDDLE_NINTH] == 0 => Ok(marks),
            marks => Ok([marks[MIDDLE_NINTH]; 9]),
        }),
        (Tool::Fill, None) => flood(&grid, layout, start, |cell| cell),
        _ => painting.covered(set, map, stroke, start).filter(|&at| is_inside(&grid, at)).collect(),
    };
    if let Some(terrain) = painting.terrain {
        terrain::paint(&terrains, &mut grid, layout, &cells, terrain, stroke.erases);
    } else {
        cells.retain(|&at| {
            let cell = if stroke.erases {
                Cell::EMPTY
            } else {
                painting.pattern.stamped(layout, anchor(stroke), at)
            };
            let paints = stroke.erases || cell.tile().is_some_and(|tile| tile < count);
            if paints {
                grid.set(at.x as u32, at.y as u32, cell);
            }
            paints
        });
    }
    if !grid.loose().is_empty() {
        cells.sort_unstable_by_key(IVec2::to_array);
        let is_covered = |at: Vec2| {
            let under = places.cell_at(places.offset + at + 0.5 * places.cell_size);
            cells.binary_search_by_key(&under.to_array(), IVec2::to_array).is_ok()
        };
        grid.loose_mut().retain(|loose| !is_covered(loose.at));
    }
    let label = match stroke.tool {
        _ if stroke.erases => "Erase tiles",
        Tool::Fill => "Fill tiles",
        _ => "Paint tiles",
    };
    edit_tile_maps(cx, label, gesture, |maps, _| maps[at].grid = grid);
}

fn pick(painting: &mut Painting, cx: &mut Context, Stroke { from, to, .. }: Stroke) {
    let Some((_, map)) = cx.history.tile_map() else { return };
    let pattern = Pattern::picked(&map.grid, from, to.clamp(from - MOST_PICKED + 1, from + MOST_PICKED - 1));
    if pattern.tiles().next().is_some() {
        (painting.pattern, painting.terrain) = (pattern, None);
        painting.tool.take_up();
    }
}

/// Previews what releasing, or pressing, the button would paint.
fn ghost(painter: &Painter, painting: &Painting, cx: &Context, set: &TileSet, cells: &Cells, stroke: Stroke) {
    let Some((_, map)) = cx.history.tile_map() else { return };
    let layout = cells.grid.layout;
    let is_pending = matches!(stroke.tool, Tool::Rectangle | Tool::Line | Tool::Pick);
    let (start, end) =
        (if is_pending { stroke.from } else { stroke.to }, stroke.to + painting.footprint(stroke) - 1);
    let terrain = painting.terrain.and_then(|terrain| set.terrains.get(terrain as usize - 1));
    let wash = if stroke.erases {
        Some(theme::over_art(theme::error))
    } else {
        terrain.map(|terrain| sheet::color(terrain.color))
    };
    let mut covered: Vec<_> = painting.covered(set, map, stroke, start).take(MOST_GHOSTS + 1).collect();
    covered.sort_by_key(|&at| (layout.place(at).y, layout.place(at).x));
    let sheet =
        Sheet::of(cx, &painting.set).filter(|_| covered.len() <= MOST_GHOSTS && stroke.tool != Tool::Pick);
    if let Some(sheet) = sheet {
        for at in covered.into_iter().filter(|&at| is_inside(&map.grid, at)) {
            match wash {
                Some(color) => cells.fill(painter, at, color.gamma_multiply(0.4)),
                None => {
                    let cell = painting.pattern.stamped(layout, anchor(stroke), at);
                    sheet.paint_in_map(
                        painter,
                        cells.rect(at, at),
                        cells.camera.zoom,
                        cell,
                        Color32::WHITE.gamma_multiply(0.75),
                    );
                }
            }
        }
    } else if stroke.tool == Tool::Line {
        painter.line_segment([start, stroke.to].map(|at| cells.rect(at, at).center()), (1.5, theme::OUTLINE));
    }
    let is_on_map = is_inside(&map.grid, stroke.to);
    let outline = egui::Stroke::new(1.5, if is_on_map { theme::OUTLINE } else { theme::GUIDE });
    cells.frame(painter, if stroke.tool == Tool::Line { stroke.to } else { start }, end, outline);

    let span = (stroke.to - start).abs() + 1;
    let text = match is_pending && span != IVec2::ONE {
        true => format!("{} × {}", span.x, span.y),
        false if is_on_map => format!("Column {}, row {}", stroke.to.x, stroke.to.y),
        false => "Outside the map: drag the handle at its edge to make it larger".to_owned(),
    };
    caption(painter, cells.camera.rect, text);
}

fn caption(painter: &Painter, view: Rect, text: String) {
    let galley = painter.layout_no_wrap(text, theme::small(), theme::over_art(theme::text));
    let place = Align2::CENTER_BOTTOM.align_size_within_rect(galley.size(), view.shrink(2.0 * theme::GAP));
    painter.rect_filled(place.expand(4.0), theme::RADIUS, theme::INK.gamma_multiply(0.85));
    painter.galley(place.min, galley, theme::over_art(theme::text));
}

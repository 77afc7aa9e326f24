//! A tile set's pictures from the last bake, laid out as in its image, for the palette and the tile set editor.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::{
    self, Color32, Painter, Pos2, Rect, Response, Role, ScrollArea, Sense, StrokeKind, Ui, WidgetInfo, vec2,
};
use glam::{IVec2, UVec2, Vec2};
use lucide_icons::Icon;
use tickloft_project::edits::outlines::Silhouette;
use tickloft_shared::Color;
use tickloft_shared::pack::{Cell, CellGrid, Frame, TileFit, TileLayout, TileSet};

use super::pattern::rectangle;
use crate::context::Context;
use crate::context::baking::pictures::Pictures;
use crate::ui::camera::from_egui;
use crate::ui::{theme, widgets};

/// The least and the most that a tile is shown at, in points.
const SIDES: (f32, f32) = (12.0, 160.0);

pub fn color(Color([red, green, blue, _]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub struct Sheet {
    pictures: Arc<Pictures>,
    index: usize,
    /// The shape of a tile's square, with its longer side 1.
    shape: egui::Vec2,
    tile_size: Vec2,
    /// That of the selected map, which says what a cell's flags do.
    layout: TileLayout,
    /// The diamonds or hexagons that the set is painted on, if it is. Those of the open scene come first.
    pub slanted: Option<CellGrid>,
}

/// How a sheet is looked at.
#[derive(Default)]
pub struct View {
    /// The side of a tile, in points. With none, it is fitted to the panel.
    side: Option<f32>,
    shown: f32,
    /// The square where the drag under way began.
    from: Option<IVec2>,
}

/// A sheet as it lies on the screen in this frame.
pub struct Shown {
    pub response: Response,
    pub painter: Painter,
    square: egui::Vec2,
    columns: i32,
    count: usize,
    /// The corners of the squares that the button is held over, or was until this frame.
    pub span: Option<(IVec2, IVec2)>,
    /// The button was let go in this frame.
    pub is_chosen: bool,
}

impl View {
    pub fn zoom_buttons(&mut self, ui: &mut Ui) {
        for (glyph, name, factor) in
            [(Icon::ZoomIn, "Larger tiles", 1.25), (Icon::ZoomOut, "Smaller tiles", 0.8)]
        {
            if widgets::icon_button(ui, glyph, name).clicked() {
                self.side = Some(self.shown * factor);
            }
        }
    }
}

impl Sheet {
    /// None until the set has been baked.
    pub fn of(cx: &Context, name: &str) -> Option<Self> {
        let pictures = cx.baking.pictures.clone()?;
        let index = pictures.baked.debug.tile_sets.iter().position(|set| set.name == name)?;
        let size = cx.history.doc().tile_sets.get(name)?.size.max(Vec2::ONE);
        let shape = (size / size.max_element()).max(Vec2::splat(0.25));
        let layout = cx.history.tile_map().map(|(_, map)| map.settings.layout).unwrap_or_default();
        let others = cx.history.doc().scenes.values().flat_map(|scene| &scene.tile_maps);
        let mut maps = cx.history.scene().into_iter().flat_map(|scene| &scene.tile_maps).chain(others);
        let slanted =
            maps.find(|map| map.settings.tile_set.0 == name && !map.settings.layout.is_orthogonal());
        let slanted = slanted.map(|map| map.cells(size));
        Some(Self { pictures, index, shape: vec2(shape.x, shape.y), tile_size: size, layout, slanted })
    }

    fn set(&self) -> &TileSet {
        &self.pictures.baked.pack.art.tile_sets[self.index]
    }

    pub fn count(&self) -> usize {
        self.set().tiles.len()
    }

    /// In pixels.
    pub fn tile_size(&self) -> Vec2 {
        self.tile_size
    }

    pub fn shape(&self) -> egui::Vec2 {
        self.shape
    }

    /// The name of a tile's frame, whether it is cut from the set's image or listed in its `frames`.
    pub fn frame_name(&self, tile: u32) -> Option<&str> {
        Some(&self.pictures.baked.debug.frames[self.set().tiles.get(tile as usize)?.frame?.index()].name)
    }

    /// The first tile that shows a frame.
    pub fn tile_of(&self, frame: &str) -> Option<u32> {
        (0..self.count() as u32).find(|&tile| self.frame_name(tile) == Some(frame))
    }

    fn frame(&self, cell: Cell) -> Option<&Frame> {
        Some(&self.pictures.baked.pack.art.frames[self.set().tiles.get(cell.tile()?)?.frame?.index()])
    }

    /// The opaque pixels of a tile, as a map draws it in a cell of this size.
    pub fn silhouette(&self, tile: u32, cell: Vec2) -> Option<Silhouette> {
        let (frame, offset) = (self.frame(Cell::new(tile, 0))?, self.set().tiles[tile as usize].offset);
        let (room, zoom) = match self.set().fit {
            TileFit::Natural => (frame.size, Vec2::ONE),
            TileFit::Stretch => (cell, cell / frame.size),
            TileFit::Inside => (cell, Vec2::splat((cell / frame.size).min_element())),
        };
        let middle = Vec2::new(room.x / 2.0, cell.y - room.y / 2.0) + offset * zoom;
        let alpha_at = self.pictures.alpha(frame);
        let alpha = |at: UVec2| alpha_at((at.as_vec2() + 0.5 - middle) / zoom + frame.size / 2.0);
        Some(Silhouette::new(cell.ceil().as_uvec2(), alpha))
    }

    /// Where the box of a tile's cell lies, when the tile is painted in `room`. A diamond's is at the foot of a tall picture.
    pub fn cell_in(&self, room: Rect, tile: u32) -> Rect {
        let natural = self.slanted.filter(|_| self.set().fit == TileFit::Natural);
        let Some((grid, frame)) = natural.zip(self.frame(Cell::new(tile, 0))) else { return room };
        let zoom = (from_egui(room.size()) / frame.size.max(Vec2::ONE)).min_element();
        let foot = Vec2::new(-0.5, 0.5) * frame.size - self.set().tiles[tile as usize].offset;
        let (min, size) = ((foot - Vec2::Y * grid.cell_size) * zoom, grid.cell_size * zoom);
        Rect::from_min_size(room.center() + vec2(min.x, min.y), vec2(size.x, size.y))
    }

    /// Paints a tile as large as fits in `room`.
    pub fn paint(&self, painter: &Painter, room: Rect, cell: Cell) {
        painter.rect_filled(room, 0, theme::BACKING);
        if let Some(frame) = self.frame(cell) {
            let size = shown_size(frame, self.layout, cell);
            self.quad(
                painter,
                Rect::from_center_size(room.center(), size * (room.size() / size).min_elem()),
                frame,
                cell,
                Color32::WHITE,
            );
        }
    }

    /// Paints a tile as a map would draw it in the cell at `room`.
    pub fn paint_in_map(&self, painter: &Painter, room: Rect, zoom: f32, cell: Cell, tint: Color32) {
        let Some((frame, tile)) = self.frame(cell).zip(cell.tile()) else { return };
        let (size, offset) =
            (shown_size(frame, self.layout, cell) * zoom, self.set().tiles[tile].offset * zoom);
        let natural = Rect::from_min_size(room.left_bottom() + vec2(offset.x, offset.y - size.y), size);
        self.quad(
            painter,
            if self.set().fit == TileFit::Natural { natural } else { room },
            frame,
            cell,
            tint,
        );
    }

    /// `whole` is where the frame would lie if it had not been trimmed.
    fn quad(&self, painter: &Painter, whole: Rect, frame: &Frame, cell: Cell, color: Color32) {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| {
            let share = (frame.trim + corner * frame.stored_size()) / frame.size.max(Vec2::ONE);
            let size = from_egui(whole.size());
            let unturned = if self.layout.swaps_sides(cell) { Vec2::new(size.y, size.x) } else { size };
            let from_middle = self.layout.turning(cell) * ((share - 0.5) * unturned);
            whole.center() + vec2(from_middle.x, from_middle.y)
        });
        self.pictures.quad(painter, frame, corners, 0.0, color);
    }

    /// Fills `ui` with the tiles, which scroll, and lets `over` draw on them. `largest` caps a tile's automatic size,
    /// in points.
    pub fn show<R>(
        &self,
        ui: &mut Ui,
        name: &str,
        view: &mut View,
        largest: f32,
        over: impl FnOnce(&Shown) -> R,
    ) -> R {
        let (count, in_image) = (self.count(), self.pictures.baked.tile_columns[self.index] as usize);
        // Bars that only appear under the pointer would hide that there are more tiles.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        let room = ui.available_size() - egui::Vec2::splat(ui.spacing().scroll.allocated_width());
        let fitting = match in_image {
            0 => largest,
            columns => (room / (vec2(columns as f32, count.div_ceil(columns) as f32) * self.shape))
                .min_elem()
                .clamp(largest / 2.0, largest),
        };
        if ui.rect_contains_pointer(ui.available_rect_before_wrap())
            && ui.input(|input| input.zoom_delta()) != 1.0
        {
            view.side = Some(view.shown * ui.input(|input| input.zoom_delta()));
        }
        view.shown = view.side.unwrap_or(fitting).clamp(SIDES.0, SIDES.1);
        let square = (self.shape * view.shown).floor();
        let columns =
            if in_image > 0 { in_image } else { ((room.x / square.x) as usize).clamp(1, count.max(1)) };
        let area = ScrollArea::both().id_salt((name, self.index)).auto_shrink(false);
        area.show(ui, |ui| {
            let size = vec2(columns as f32, count.div_ceil(columns) as f32) * square;
            let (_, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
            let painter = ui.painter().clone();
            let mut shown = Shown {
                response,
                painter,
                square,
                columns: columns as i32,
                count,
                span: None,
                is_chosen: false,
            };
            shown.follow_button(ui, view);
            for tile in shown.visible() {
                self.paint(&shown.painter, shown.rect_of(tile).shrink(0.5), Cell::new(tile, 0));
            }
            if let Some(tile) =
                shown.response.hover_pos().and_then(|at| shown.tile_in(shown.square_under(at)))
            {
                shown.painter.rect_stroke(shown.rect_of(tile), 0, (1.0, theme::CHALK), StrokeKind::Inside);
                shown.response.clone().on_hover_text_at_pointer(format!("Tile {tile}"));
            }
            over(&shown)
        })
        .inner
    }
}

fn shown_size(frame: &Frame, layout: TileLayout, cell: Cell) -> egui::Vec2 {
    let Vec2 { x, y } = frame.size.max(Vec2::ONE);
    if layout.swaps_sides(cell) { vec2(y, x) } else { vec2(x, y) }
}

impl Shown {
    fn follow_button(&mut self, ui: &Ui, view: &mut View) {
        let (pressed_at, is_down, is_released) = ui.input(|input| {
            (input.pointer.press_origin(), input.pointer.primary_down(), input.pointer.primary_released())
        });
        let Some(pointer) = self.response.interact_pointer_pos().filter(|_| is_down || is_released) else {
            view.from = None;
            return;
        };
        let from = *view.from.get_or_insert(self.square_under(pressed_at.unwrap_or(pointer)));
        let to = self.square_under(pointer);
        (self.span, self.is_chosen) = (Some((from.min(to), from.max(to))), is_released);
        view.from.take_if(|_| is_released);
    }

    /// A screen point in tile squares from the top left, with its fraction.
    pub fn place_of(&self, point: Pos2) -> Vec2 {
        from_egui((point - self.response.rect.min) / self.square)
    }

    /// The square under a point, or the nearest if the point is outside the sheet.
    pub fn square_under(&self, point: Pos2) -> IVec2 {
        let last = IVec2::new(self.columns, self.count.div_ceil(self.columns as usize).max(1) as i32) - 1;
        self.place_of(point).as_ivec2().clamp(IVec2::ZERO, last)
    }

    pub fn tile_in(&self, square: IVec2) -> Option<u32> {
        Some((square.y * self.columns + square.x) as u32).filter(|&tile| (tile as usize) < self.count)
    }

    pub fn rect_of(&self, tile: u32) -> Rect {
        let square = vec2((tile % self.columns as u32) as f32, (tile / self.columns as u32) as f32);
        Rect::from_min_size(self.response.rect.min + square * self.square, self.square)
    }

    pub fn visible(&self) -> impl Iterator<Item = u32> {
        let seen = self.painter.clip_rect();
        rectangle(self.square_under(seen.min), self.square_under(seen.max))
            .filter_map(|square| self.tile_in(square))
    }

    /// The tiles in the dragged rectangle, in rows.
    pub fn spanned(&self) -> impl Iterator<Item = u32> {
        self.span
            .into_iter()
            .flat_map(|(min, max)| rectangle(min, max))
            .filter_map(|square| self.tile_in(square))
    }

    /// Outlines a group of tiles, with no lines between neighbours.
    pub fn highlight(&self, tiles: impl Iterator<Item = u32>) {
        let square = |tile: u32| IVec2::new(tile as i32 % self.columns, tile as i32 / self.columns);
        let tiles: HashMap<_, _> = tiles.map(|tile| (square(tile), self.rect_of(tile).shrink(1.0))).collect();
        for (square, rect) in tiles.iter().filter(|(_, rect)| self.painter.clip_rect().intersects(**rect)) {
            let (across, down) = (rect.x_range().expand(1.0), rect.y_range().expand(1.0));
            for (step, x, y) in [(-1, rect.left(), rect.top()), (1, rect.right(), rect.bottom())] {
                if !tiles.contains_key(&(square + IVec2::X * step)) {
                    self.painter.vline(x, down, (2.0, theme::OUTLINE));
                }
                if !tiles.contains_key(&(square + IVec2::Y * step)) {
                    self.painter.hline(across, y, (2.0, theme::OUTLINE));
                }
            }
        }
    }
}

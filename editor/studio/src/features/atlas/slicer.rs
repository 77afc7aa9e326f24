//! Cuts an image into frames, by a grid or by the clear pixels between its pictures.

use std::sync::Arc;

use eframe::egui::{
    self, Button, ColorImage, DragValue, ScrollArea, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui,
};
use glam::{UVec2, Vec2};
use lucide_icons::Icon;
use tickloft_bake::{BakeExt, SheetImage};
use tickloft_project::Asset;
use tickloft_project::document::{Grid, Region, Sheet};
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::MAX_PAGE_SIDE;

use super::background::Background;
use super::canvas::Canvas;
use super::edits::{edit_atlas, forget_frames, frames_from};
use super::{number, part};
use crate::context::Context;
use crate::ui::camera::EditorCamera;
use crate::ui::{theme, widgets};
use crate::wording;

const FIELDS_WIDTH: f32 = 200.0;
const MOST_FRAMES: usize = 10_000;

/// A frame's corner and size on the image.
type Cut = (UVec2, UVec2);
type Loaded = Result<(Arc<SheetImage>, TextureHandle), String>;

#[derive(Default)]
pub struct Slicer {
    /// The image that the rest is about.
    path: String,
    /// The loaded image, keyed by the document's revision, as its file may have changed.
    image: Background<u64, Loaded>,
    /// The frames found by transparency, keyed by the image's texture and the gap.
    islands: Background<(egui::TextureId, u32), Vec<Cut>>,
    camera: Option<EditorCamera>,
    by_transparency: bool,
    /// None until the image's size suggests one.
    grid: Option<Grid>,
    gap: u32,
}

/// Guesses a grid: square cells for a strip, or else the first common tile size that divides the image.
fn likely_grid(size: UVec2) -> Grid {
    let divides = |side: &u32| size % *side == UVec2::ZERO && size != UVec2::splat(*side);
    let strip = Some(size.min_element()).filter(|&side| side <= 256);
    let side = strip.into_iter().chain([32, 16, 24, 8]).find(divides);
    Grid { size: side.map_or(size, UVec2::splat).as_vec2(), ..Grid::default() }
}

fn cells(grid: Grid, size: UVec2) -> Vec<Cut> {
    let cell = grid.size.as_uvec2().max(UVec2::ONE);
    let step = cell + grid.spacing;
    let count = (size + grid.spacing).saturating_sub(UVec2::splat(grid.margin)) / step;
    let all = (0..count.y).flat_map(|row| (0..count.x).map(move |column| UVec2::new(column, row)));
    all.take(MOST_FRAMES + 1).map(|at| (at * step + grid.margin, cell)).collect()
}

fn texture(ctx: &egui::Context, image: &SheetImage) -> TextureHandle {
    let most = ctx.input(|input| input.max_texture_side).min(4096) as u32;
    let step = image.size().max_element().div_ceil(most);
    let size = (image.size() + (step - 1)) / step;
    let texel = |at: u32| image.pixels()[(at % size.x * step, at / size.x * step)].0;
    let bytes: Vec<_> = (0..size.element_product()).flat_map(texel).collect();
    let options = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
    ctx.load_texture(
        "sheet",
        ColorImage::from_rgba_unmultiplied([size.x as usize, size.y as usize], &bytes),
        options,
    )
}

impl Slicer {
    /// `data` is the file that cuts the image already, if one does.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, atlas: &str, path: &str, data: Option<&str>) {
        let sheets = cx.history.doc().atlases.get(atlas).map_or(&[][..], |atlas| &atlas.sheets);
        let sheet = sheets.iter().find(|sheet| sheet.image == path).cloned();
        if self.path != path {
            let by_transparency = sheet.as_ref().is_some_and(|sheet| !sheet.regions.is_empty());
            *self = Self {
                path: path.to_owned(),
                by_transparency,
                grid: sheet.as_ref().and_then(|it| it.grid),
                ..Self::default()
            };
        }
        let load = || {
            let (project, path, ctx) = (cx.history.project().clone(), path.to_owned(), ui.ctx().clone());
            move || {
                project
                    .sheet_image(&path)
                    .map(|image| (texture(&ctx, &image), image))
                    .map(|(texture, image)| (Arc::new(image), texture))
            }
        };
        let (image, texture) = match self.image.get(ui, cx.history.revision(), load).0 {
            Some(Ok(loaded)) => loaded.clone(),
            Some(Err(why)) => return widgets::message(ui, Icon::CircleX, theme::error(), why),
            None => return drop(ui.weak("Reading the image…")),
        };
        let all = ui.max_rect();
        let (left, right) =
            all.split_left_right_at_x((all.right() - FIELDS_WIDTH).max(all.center().x - 40.0));
        let size = image.size();
        let canvas = Canvas::show(
            &mut part(ui, left.with_max_x(left.right() - 10.0), "sheet"),
            "Sheet",
            &mut self.camera,
            size.as_vec2(),
        );
        canvas.image(texture.id(), size.as_vec2());
        let ui = &mut part(ui, right, "fields");
        if let Some(data) = data {
            ui.label(format!("{} × {} px", size.x, size.y));
            ui.weak(format!("{data} cuts this image. When either changes, the frames follow."));
            return;
        }
        let grid = *self.grid.get_or_insert_with(|| likely_grid(size));
        let (cuts, is_ready) = match self.by_transparency {
            false => (cells(grid, size), true),
            true => {
                let (gap, image) = (self.gap, image.clone());
                let (found, is_ready) =
                    self.islands.get(ui, (texture.id(), gap), || move || image.islands(gap));
                (
                    found.map_or(Vec::new(), |all| all.iter().take(MOST_FRAMES + 1).copied().collect()),
                    is_ready,
                )
            }
        };
        for &(at, size) in &cuts {
            let outline = canvas.camera.screen_rect((at.as_vec2(), (at + size).as_vec2()));
            if outline.intersects(canvas.camera.rect) {
                canvas.painter.rect_stroke(outline, 0, Stroke::new(1.0, theme::OUTLINE), StrokeKind::Middle);
            }
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.fields(ui, size);
            let refusal = match cuts.len() {
                0 => Some("That gives no frame.".to_owned()),
                count if count > MOST_FRAMES => Some(format!("That gives over {MOST_FRAMES} frames.")),
                _ => cuts
                    .iter()
                    .any(|cut| cut.1.max_element() > MAX_PAGE_SIDE)
                    .then(|| format!("A frame has at most {MAX_PAGE_SIDE} px on a side.")),
            };
            let label = format!("Slice into {}", wording::count(cuts.len(), "frame", "frames"));
            if let Some(why) = refusal.filter(|_| is_ready) {
                ui.colored_label(theme::warning(), why);
            } else if widgets::primary(ui, &label, is_ready).clicked() {
                self.apply(cx, atlas, sheet.unwrap_or_default(), &cuts);
            }
        });
    }

    fn fields(&mut self, ui: &mut Ui, size: UVec2) {
        ui.horizontal(|ui| {
            for (by_transparency, title) in [(false, "Grid"), (true, "Transparency")] {
                let button = ui.add(Button::selectable(self.by_transparency == by_transparency, title));
                if button.accessible_name(format!("Slice by {}", title.to_lowercase())).clicked() {
                    self.by_transparency = by_transparency;
                }
            }
        });
        let half = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0 - 1.0;
        let Some(grid) = self.grid.as_mut().filter(|_| !self.by_transparency) else {
            let field = DragValue::new(&mut self.gap).speed(0.1).range(0..=64).suffix(" px");
            number(ui, field, "Join parts within", "Gap to join across", 2.0 * half);
            return;
        };
        ui.horizontal(|ui| {
            for (axis, label, name) in [(0, "Width", "Cell width"), (1, "Height", "Cell height")] {
                let mut side = grid.size[axis] as u32;
                number(ui, DragValue::new(&mut side).speed(0.2).range(1..=size[axis]), label, name, half);
                grid.size[axis] = side as f32;
            }
        });
        ui.horizontal(|ui| {
            for (axis, name) in [(0, "Columns"), (1, "Rows")] {
                let room = (size[axis] + grid.spacing).saturating_sub(grid.margin);
                let mut count = room / (grid.size[axis] as u32 + grid.spacing).max(1);
                if number(ui, DragValue::new(&mut count).speed(0.05).range(1..=size[axis]), name, name, half)
                    .changed()
                {
                    grid.size[axis] = (room / count.max(1)).saturating_sub(grid.spacing).max(1) as f32;
                }
            }
        });
        ui.horizontal(|ui| {
            for (value, name) in [(&mut grid.margin, "Margin"), (&mut grid.spacing, "Spacing")] {
                number(ui, DragValue::new(value).speed(0.1).range(0..=size.max_element()), name, name, half);
            }
        });
    }

    /// Replaces the image's frames with `cuts`. The whole image also stays a frame while something uses it.
    fn apply(&self, cx: &mut Context, atlas: &str, old: Sheet, cuts: &[Cut]) {
        let (path, pictures) = (&self.path, cx.baking.pictures.clone());
        let stem = std::path::Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
        let region = |(number, (at, size)): (usize, &Cut)| Region {
            name: format!("{stem}_{number}"),
            at: at.as_vec2(),
            size: size.as_vec2(),
            offset: Vec2::ZERO,
            ..Region::default()
        };
        let regions: Vec<_> = cuts.iter().enumerate().map(region).collect();
        let mut gone = pictures.as_ref().map_or(Vec::new(), |pictures| frames_from(pictures, atlas, path));
        gone.retain(|name| regions.iter().all(|region| name.strip_prefix(&old.prefix) != Some(&region.name)));
        gone.retain(|name| old.frame.as_ref().is_none_or(|own| name.strip_prefix(&old.prefix) != Some(own)));
        let uses = cx.history.project().uses(&[Asset::new(RefKind::Frame, &stem)]);
        let is_used = uses.iter().any(|place| place.file != format!("atlases/{atlas}.ron"));
        let (grid, regions) = if self.by_transparency { (None, regions) } else { (self.grid, Vec::new()) };
        edit_atlas(cx, &format!("Slice {stem}"), atlas, |atlas| {
            atlas.images.retain(|other| is_used || other != path);
            let stays_whole =
                atlas.images.iter().any(|other| other == path || path.starts_with(&format!("{other}/")));
            gone.retain(|name| !stays_whole || name.rsplit('/').next() != Some(&stem));
            pictures.as_ref().inspect(|pictures| forget_frames(atlas, pictures, &gone));
            let sheet = Sheet { image: path.clone(), grid, regions, ..old };
            match atlas.sheets.iter_mut().find(|sheet| sheet.image == *path) {
                Some(old) => *old = sheet,
                None => atlas.sheets.push(sheet),
            }
        });
    }
}

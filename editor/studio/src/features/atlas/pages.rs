//! The packed pages, the frames on them, and what they cost.

use eframe::egui::{self, Stroke, StrokeKind, Ui};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::edits::assets::NewFile;
use tickloft_shared::pack::{Frame, builtin};

use super::canvas::Canvas;
use super::frame_list::FrameList;
use super::loss::Loss;
use crate::context::Context;
use crate::context::baking::pictures::Pictures;
use crate::context::requests::AssetDialog;
use crate::ui::camera::EditorCamera;
use crate::ui::{theme, widgets};
use crate::wording;

#[derive(Default)]
pub struct Pages {
    page: usize,
    has_opened: bool,
    /// The selected frame whose page was last brought into view.
    followed: Option<String>,
    /// With none, the whole page is fitted.
    camera: Option<EditorCamera>,
    loss: Loss,
}

fn corners(frame: &Frame) -> (Vec2, Vec2) {
    let [x, y, width, height] = frame.rect.map(f32::from);
    (Vec2::new(x, y), Vec2::new(x + width, y + height))
}

/// The share of a page that frames cover. Equal frames count once.
fn occupancy(pictures: &Pictures, page: usize) -> f64 {
    let pack = &pictures.baked.pack;
    let frames = pack.art.frames.iter().filter(|frame| frame.page.index() == page);
    let rects: std::collections::HashSet<_> = frames.map(|frame| frame.rect).collect();
    let covered: f64 = rects.iter().map(|rect| f64::from(rect[2]) * f64::from(rect[3])).sum();
    covered * 4.0 / pack.pages[page].bytes() as f64
}

impl Pages {
    /// True if a frame was double-clicked.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, pictures: &Pictures, list: &mut FrameList) -> bool {
        if !std::mem::replace(&mut self.has_opened, true) {
            // Beside art that is compressed or halved, the built-in frames have the first page to themselves.
            self.page = pictures.baked.debug.pages.iter().position(|page| !page.file.is_empty()).unwrap_or(0);
        }
        let (last, before) = (list.selected.last(), self.page);
        if self.followed.as_ref() != last {
            self.followed = last.cloned();
            let frame = last.and_then(|name| pictures.frames.get(name));
            self.page =
                frame.map_or(self.page, |frame| pictures.baked.pack.art.frames[frame.index()].page.index());
        }
        self.page = self.page.min(pictures.baked.pack.pages.len() - 1);
        self.toolbar(ui, cx, pictures, last);
        if self.page != before {
            self.camera = None;
        }
        self.picture(ui, pictures, list)
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Context, pictures: &Pictures, selected: Option<&String>) {
        let (pages, origins) = (&pictures.baked.pack.pages, &pictures.baked.debug.pages);
        widgets::from_right(ui, |ui| {
            let make = ui.add_enabled(selected.is_some(), |ui: &mut Ui| {
                widgets::button(ui, Icon::PackagePlus, "Prefab from frame…")
            });
            if let Some(name) = selected.filter(|_| make.clicked()) {
                cx.shell.ask(AssetDialog::NewFile(NewFile::PrefabOfFrame(name.clone()), name.clone()));
            }
            make.on_disabled_hover_text("Select a frame first");
            if widgets::icon_button(ui, Icon::Scan, "Fit the page").clicked() {
                self.camera = None;
            }
            let label = |at: usize| {
                let (page, name) = (&pages[at], &origins[at].name);
                format!("Page {} of {}: {name}, {} × {}", at + 1, pages.len(), page.width, page.height)
            };
            let picker = widgets::combo("page").width(ui.available_width()).truncate();
            picker.show_index(ui, &mut self.page, pages.len(), label).accessible_name("Page");
        });
        let all = wording::bytes(pages.iter().map(|page| page.gpu_bytes(self.loss.quality()) as u64).sum());
        let this = wording::bytes(pages[self.page].gpu_bytes(self.loss.quality()) as u64);
        let shared = if self.page == builtin::PAGE.index() {
            " The first also holds the built-in shapes and font."
        } else {
            ""
        };
        let facts = format!(
            "{:.0}% occupied  ·  {this} of GPU memory  ·  {all} for all pages",
            occupancy(pictures, self.page) * 100.0
        );
        ui.add(egui::Label::new(egui::RichText::new(facts).weak()).truncate()).on_hover_text(format!(
            "These pages hold every frame. An exported game leaves out those that it never uses.{shared}"
        ));
    }

    fn picture(&mut self, ui: &mut Ui, pictures: &Pictures, list: &mut FrameList) -> bool {
        let pack = &pictures.baked.pack;
        let size = Vec2::new(pack.pages[self.page].width as f32, pack.pages[self.page].height as f32);
        let compared = self.loss.show(ui, pictures, self.page);
        let canvas = Canvas::show(ui, "Atlas page", &mut self.camera, size);
        canvas.image(compared.unwrap_or_else(|| pictures.page(self.page)), size);
        let Canvas { camera, response, painter } = canvas;
        let mut hovered = None;
        for (name, &id) in &pictures.frames {
            let frame = &pack.art.frames[id.index()];
            let outline = camera.screen_rect(corners(frame));
            if frame.page.index() != self.page || !outline.intersects(camera.rect) {
                continue;
            }
            if response.hover_pos().is_some_and(|pointer| outline.contains(pointer)) {
                hovered = Some((name, frame));
                painter.rect_stroke(outline, 0, Stroke::new(1.0, theme::CHALK), StrokeKind::Outside);
            } else if camera.zoom >= 0.5 {
                painter.rect_stroke(outline, 0, Stroke::new(1.0, theme::GRID), StrokeKind::Inside);
            }
            if list.selected.contains(name) {
                painter.rect_stroke(outline, 0, Stroke::new(1.5, theme::OUTLINE), StrokeKind::Outside);
            }
        }
        let (corner, zoom) =
            (camera.rect.right_bottom() - egui::vec2(6.0, 4.0), format!("{:.0}%", camera.zoom * 100.0));
        painter.text(corner, egui::Align2::RIGHT_BOTTOM, zoom, theme::small(), theme::weak());
        let Some((name, frame)) = hovered else { return false };
        let turned = if frame.rotated { ", stored on its side" } else { "" };
        let response = response
            .on_hover_text_at_pointer(format!("{name}\n{} × {} px{turned}", frame.size.x, frame.size.y));
        if response.clicked() {
            list.click(name, ui.input(|input| input.modifiers));
        }
        response.double_clicked()
    }
}

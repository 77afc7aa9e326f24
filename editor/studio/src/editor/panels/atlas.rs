//! The atlas: its packed pages, the frames on them, and what they cost.

use eframe::egui::{
    self, Color32, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_shared::ids::FrameId;
use tickloft_shared::pack::{Frame, builtin};

use super::lens::Lens;
use crate::editor::actions::Action;
use crate::editor::dialogs::Dialog;
use crate::editor::edits::{NewFile, Stamp};
use crate::editor::pictures::Pictures;
use crate::editor::theme;
use crate::editor::widgets::{self, Row};
use crate::editor::workspace::Workspace;

const LIST_WIDTH: f32 = 230.0;
const LINE: f32 = 26.0;

#[derive(Default)]
pub struct AtlasView {
    query: String,
    page: usize,
    selected: Option<String>,
    /// With none, the whole page is fitted.
    lens: Option<Lens>,
}

fn corners(frame: &Frame) -> (Vec2, Vec2) {
    let [x, y, width, height] = frame.rect.map(f32::from);
    (Vec2::new(x, y), Vec2::new(x + width, y + height))
}

/// The share of a page that frames cover. Equal frames and the slices of a frame count once.
fn occupancy(pictures: &Pictures, page: usize) -> f64 {
    let (pack, names) = (&pictures.baked.pack, &pictures.baked.debug.frames);
    let whole = |&(at, _): &(usize, &Frame)| at < builtin::COUNT || !names[at].name.contains('#');
    let frames =
        pack.art.frames.iter().enumerate().filter(whole).filter(|(_, frame)| frame.page.index() == page);
    let rects: std::collections::HashSet<_> = frames.map(|(_, frame)| frame.rect).collect();
    let covered: f64 = rects.iter().map(|rect| f64::from(rect[2]) * f64::from(rect[3])).sum();
    covered * 4.0 / pack.pages[page].bytes() as f64
}

impl AtlasView {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let doc = workspace.history.doc();
        let has_art = !(doc.atlases.is_empty() && doc.tile_sets.is_empty());
        let Some(pictures) = workspace.pictures.clone().filter(|_| has_art) else {
            let (title, advice) = match has_art {
                true => ("No pages to show yet", "They appear once the project has no errors."),
                false => ("No images yet", "Drop PNG images or XML sheets on the window, or import them."),
            };
            return widgets::empty_state(ui, Icon::Images, title, advice, |ui| {
                Action::Import.button(ui, workspace)
            });
        };
        self.page = self.page.min(pictures.baked.pack.pages.len() - 1);
        let (list, page) = ui
            .max_rect()
            .split_left_right_at_x(ui.max_rect().left() + LIST_WIDTH.min(ui.available_width() * 0.4));
        self.list(&mut ui.new_child(UiBuilder::new().max_rect(list).id_salt("list")), workspace, &pictures);
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(page.with_min_x(page.left() + 10.0)));
        self.toolbar(ui, workspace, &pictures);
        self.picture(ui, &pictures);
    }

    fn select(&mut self, pictures: &Pictures, name: &str, frame: FrameId) {
        let page = pictures.baked.pack.art.frames[frame.index()].page.index();
        if std::mem::replace(&mut self.page, page) != page {
            self.lens = None;
        }
        self.selected = Some(name.to_owned());
    }

    fn list(&mut self, ui: &mut Ui, workspace: &mut Workspace, pictures: &Pictures) {
        widgets::from_right(ui, |ui| {
            Action::Import.tool(ui, workspace);
            widgets::search(ui, &mut self.query, "Search frames");
        });
        let mut found: Vec<_> =
            pictures.frames.iter().filter(|(name, _)| widgets::matches(name, &self.query)).collect();
        found.sort_by_key(|(_, frame)| frame.index() < builtin::COUNT);
        if found.is_empty() {
            ui.weak("No frame matches.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, LINE, found.len(), |ui, rows| {
            for &(name, &frame) in &found[rows] {
                let size = pictures.baked.pack.art.frames[frame.index()].size;
                let detail = &format!("{} × {}", size.x, size.y);
                let row = Row {
                    detail,
                    height: LINE,
                    margins: (32.0, 6.0),
                    ..Row::new(name, self.selected.as_ref() == Some(name))
                };
                let row = row.show(ui, Sense::click_and_drag()).accessible_name(format!("Frame {name}"));
                let thumbnail =
                    Rect::from_center_size(row.rect.left_center() + vec2(14.0, 0.0), vec2(20.0, 20.0));
                pictures.paint(ui.painter(), thumbnail, frame, Color32::WHITE);
                row.dnd_set_drag_payload(Stamp::Frame(name.clone()));
                if row.on_hover_text("Drag it into the scene, or select it and make a prefab").clicked() {
                    self.select(pictures, name, frame);
                }
            }
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace, pictures: &Pictures) {
        let pages = &pictures.baked.pack.pages;
        widgets::from_right(ui, |ui| {
            let selected = self.selected.as_ref().filter(|name| pictures.frames.contains_key(*name));
            let make = ui.add_enabled(selected.is_some(), |ui: &mut Ui| {
                widgets::button(ui, Icon::PackagePlus, "Prefab from frame…")
            });
            if let Some(name) = selected.filter(|_| make.clicked()) {
                workspace.dialog = Some(Dialog::name(workspace, NewFile::PrefabOfFrame(name.clone()), name));
            }
            make.on_disabled_hover_text("Select a frame first");
            if widgets::icon_button(ui, Icon::Maximize, "Fit the page").clicked() {
                self.lens = None;
            }
            let label = |at: usize| {
                format!("Page {} of {}: {} × {}", at + 1, pages.len(), pages[at].width, pages[at].height)
            };
            let picker = widgets::combo("page").width(ui.available_width()).truncate();
            if picker.show_index(ui, &mut self.page, pages.len(), label).accessible_name("Page").changed() {
                self.lens = None;
            }
        });
        let all = widgets::bytes(pages.iter().map(|page| page.bytes() as u64).sum());
        let this = widgets::bytes(pages[self.page].bytes() as u64);
        let facts = format!(
            "{:.0}% occupied  ·  {this} of GPU memory  ·  {all} for all pages",
            occupancy(pictures, self.page) * 100.0
        );
        ui.add(egui::Label::new(egui::RichText::new(facts).weak()).truncate()).on_hover_text(
            "These pages hold every frame. An exported game leaves out those that it never uses.",
        );
    }

    fn picture(&mut self, ui: &mut Ui, pictures: &Pictures) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Atlas page"));
        let (pack, painter) = (&pictures.baked.pack, ui.painter_at(rect));
        let whole =
            (Vec2::ZERO, Vec2::new(pack.pages[self.page].width as f32, pack.pages[self.page].height as f32));
        let mut lens =
            self.lens.map_or_else(|| Lens::fitting(rect, whole, 8.0), |lens| Lens { rect, ..lens });
        if lens.navigate(ui, &response, true) {
            self.lens = Some(lens);
        }
        painter.rect_filled(rect, theme::RADIUS, theme::SUNKEN);
        painter.rect_filled(lens.screen_rect(whole), 0, theme::CONTROL);
        let all = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        painter.image(pictures.page(self.page), lens.screen_rect(whole), all, Color32::WHITE);
        let mut hovered = None;
        for (name, &id) in &pictures.frames {
            let frame = &pack.art.frames[id.index()];
            let outline = lens.screen_rect(corners(frame));
            if frame.page.index() != self.page || !outline.intersects(rect) {
                continue;
            }
            if response.hover_pos().is_some_and(|pointer| outline.contains(pointer)) {
                hovered = Some((name, id, frame.size));
                painter.rect_stroke(outline, 0, Stroke::new(1.0, theme::STRONG), StrokeKind::Outside);
            } else if lens.zoom >= 0.5 {
                painter.rect_stroke(outline, 0, Stroke::new(1.0, theme::GRID), StrokeKind::Inside);
            }
            if self.selected.as_ref() == Some(name) {
                painter.rect_stroke(outline, 0, Stroke::new(1.5, theme::OUTLINE), StrokeKind::Outside);
            }
        }
        if let Some((name, id, size)) = hovered
            && response.on_hover_text_at_pointer(format!("{name}\n{} × {} px", size.x, size.y)).clicked()
        {
            self.select(pictures, name, id);
        }
    }
}

//! An atlas's images, folders and sheets: adding them, removing them, and choosing one to slice.

use std::path::Path;

use eframe::egui::{self, Color32, Rect, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;
use tickloft_project::document::Atlas;
use tickloft_project::edits::selection::Selection;

use super::edits::{edit_atlas, forget_frames, frames_from};
use super::slicer::Slicer;
use super::{LINE, beside_list};
use crate::context::Context;
use crate::context::panels::Panel;
use crate::context::requests::Request;
use crate::ui::path_field::{PathField, Wanted};
use crate::ui::theme::{self, ROW};
use crate::ui::widgets::{self, Row};
use crate::wording;

#[derive(Default)]
pub struct Images {
    atlas: String,
    /// The selected entry's path, as the atlas writes it.
    selected: Option<String>,
    adding: Option<PathField>,
    slicer: Slicer,
}

/// One line of the list.
struct Entry {
    path: String,
    /// The sheet's data file, which says how it is cut.
    data: Option<String>,
    icon: Icon,
}

fn entries(atlas: &Atlas) -> Vec<Entry> {
    let sheets = atlas.sheets.iter();
    let mut all: Vec<_> = sheets
        .map(|it| Entry { path: it.image.clone(), data: it.data.clone(), icon: Icon::Grid2x2 })
        .collect();
    let whole = atlas.images.iter().filter(|path| atlas.sheets.iter().all(|sheet| sheet.image != **path));
    all.extend(whole.map(|path| {
        let icon = if Path::new(path).extension().is_some() { Icon::Image } else { Icon::Folder };
        Entry { path: path.clone(), data: None, icon }
    }));
    all.sort_by(|a, b| crate::wording::by_name(&a.path, &b.path));
    all
}

fn last_part(path: &str) -> &str {
    path.trim_end_matches('/').rsplit(['/', '\\']).next().unwrap_or(path)
}

impl Images {
    pub fn open(&mut self, atlas: String, image: String) {
        (self.atlas, self.selected, self.adding) = (atlas, Some(image), None);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let atlases = &cx.history.doc().atlases;
        if !atlases.contains_key(&self.atlas) {
            (self.atlas, self.selected) =
                (atlases.keys().next().map_or("main", String::as_str).to_owned(), None);
        }
        let (mut left, mut right) = beside_list(ui);
        widgets::from_right(&mut left, |ui| self.toolbar(ui, cx));
        let entries =
            cx.history.doc().atlases.get(&self.atlas).map(|atlas| entries(atlas)).unwrap_or_default();
        let holds = |entry: &Entry, path: &str| {
            entry.path == path || path.starts_with(&format!("{}/", entry.path.trim_end_matches('/')))
        };
        self.selected.take_if(|path| !entries.iter().any(|entry| holds(entry, path)));
        self.list(&mut left, cx, &entries);
        let ui = &mut right;
        let Some(path) = self.selected.clone().filter(|_| self.adding.is_none()) else {
            return self.add(ui, cx);
        };
        match entries.iter().find(|entry| entry.path == path) {
            Some(Entry { icon: Icon::Folder, .. }) => self.folder(ui, cx, &path),
            entry => {
                self.slicer.show(ui, cx, &self.atlas, &path, entry.and_then(|entry| entry.data.as_deref()))
            }
        }
    }

    /// The toolbar over the list, laid out from right to left.
    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Context) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let names = crate::wording::sorted(cx.history.doc().atlases.keys().cloned());
        let settings =
            |ui: &mut Ui| widgets::icon_button(ui, Icon::SlidersHorizontal, "Filtering and packing");
        if ui.add_enabled(!names.is_empty(), settings).clicked() {
            cx.history.focus.selection = Selection::Atlas(self.atlas.clone());
            cx.shell.reveal(Panel::Inspector);
        }
        for (icon, name, wanted) in [
            (Icon::FolderPlus, "Add a folder", Wanted::Folder),
            (Icon::ImagePlus, "Add images", Wanted::Assets),
        ] {
            if widgets::icon_button(ui, icon, name).clicked() {
                self.adding = Some(PathField::new(wanted, Path::new("")));
            }
        }
        let picker =
            widgets::combo("atlas").width(ui.available_width()).truncate().selected_text(self.atlas.clone());
        let picker = picker.show_ui(ui, |ui| {
            for name in names {
                ui.selectable_value(&mut self.atlas, name.clone(), name);
            }
        });
        picker.response.accessible_name("Atlas to edit");
    }

    fn list(&mut self, ui: &mut Ui, cx: &mut Context, entries: &[Entry]) {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, entries.len(), |ui, rows| {
            for Entry { path, icon, .. } in &entries[rows] {
                let is_selected = self.selected.as_ref() == Some(path) && self.adding.is_none();
                let row = Row { margins: (ROW + 4.0, ROW + 8.0), ..Row::new(last_part(path), is_selected) };
                let row = row.with_icon(ui, *icon, theme::weak()).accessible_name(format!("Image {path}"));
                let end = Rect::from_min_size(row.rect.right_top() - vec2(ROW + 6.0, 0.0), vec2(ROW, ROW));
                if is_selected || row.contains_pointer() {
                    let remove = widgets::within(ui, end, |ui| {
                        widgets::tool(ui, Icon::X, &format!("Remove {path}"), false)
                    });
                    if remove.on_hover_text("Remove it from the atlas. Its file stays.").clicked() {
                        self.remove(cx, path);
                    }
                }
                if row.on_hover_text(path).clicked() {
                    (self.selected, self.adding) = (Some(path.clone()), None);
                }
            }
        });
    }

    fn remove(&self, cx: &mut Context, path: &str) {
        let pictures = cx.baking.pictures.clone();
        edit_atlas(cx, &format!("Remove {}", last_part(path)), &self.atlas, |atlas| {
            atlas.images.retain(|other| other != path);
            atlas.sheets.retain(|sheet| sheet.image != path);
            if let Some(pictures) = pictures {
                let mut gone = frames_from(&pictures, &self.atlas, path);
                // An image of a folder may also be listed as a sheet.
                gone.retain(|name| {
                    atlas.sheets.iter().all(|it| *it.image != *pictures.baked.frame_sources[*name])
                });
                forget_frames(atlas, &pictures, &gone);
            }
        });
    }

    fn add(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(field) = &mut self.adding else {
            let advice = "Select an image to slice it. Drop files on the window, or add them here.";
            return widgets::empty_state(ui, Icon::Scissors, "No image selected", advice, |_| {});
        };
        ui.label(widgets::bold(format!("Add to the atlas \"{}\"", self.atlas)));
        ui.weak("What is outside the project is copied into it. A folder's new images join the atlas by themselves.");
        let typed = field.show(ui, "Images to add", "A file or a folder, also from the project's folder");
        // A relative path is one in the project, wherever the editor was started.
        let files: Vec<_> = field.paths().iter().map(|path| cx.history.project().root().join(path)).collect();
        let entered = widgets::entered(&typed);
        ui.horizontal(|ui| {
            if (widgets::primary(ui, "Add", !files.is_empty()).clicked() || entered) && !files.is_empty() {
                cx.shell.request(Request::Import { files, atlas: self.atlas.clone() });
                self.adding = None;
            } else if ui.button("Cancel").clicked() {
                self.adding = None;
            }
        });
    }

    fn folder(&mut self, ui: &mut Ui, cx: &Context, path: &str) {
        let Some(pictures) = &cx.baking.pictures else { return };
        let frames = frames_from(pictures, &self.atlas, path);
        ui.label(format!(
            "{path} gives {}. Click one to slice its image.",
            wording::count(frames.len(), "frame", "frames")
        ));
        let side = 2.0 * LINE;
        let columns =
            ((ui.available_width() - 12.0) / (side + ui.spacing().item_spacing.x)).max(1.0) as usize;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            side,
            frames.len().div_ceil(columns),
            |ui, rows| {
                for row in frames.chunks(columns).skip(rows.start).take(rows.len()) {
                    ui.horizontal(|ui| {
                        for &name in row {
                            let (rect, tile) = ui.allocate_exact_size(vec2(side, side), Sense::click());
                            tile.widget_info(|| {
                                egui::WidgetInfo::labeled(
                                    egui::Role::Button,
                                    true,
                                    format!("Image of {name}"),
                                )
                            });
                            ui.painter().rect_filled(
                                rect,
                                theme::RADIUS,
                                if tile.hovered() { theme::hovered() } else { theme::raised() },
                            );
                            pictures.paint(
                                ui.painter(),
                                rect.shrink(4.0),
                                pictures.frames[name],
                                Color32::WHITE,
                            );
                            if tile.on_hover_text(name).clicked() {
                                self.selected = Some(pictures.baked.frame_sources[name].to_string());
                            }
                        }
                    });
                }
            },
        );
    }
}

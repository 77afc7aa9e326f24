//! Chooses the app's icon, and shows it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use eframe::egui::{self, ColorImage, TextureHandle, Ui, vec2};
use lucide_icons::Icon;

use crate::ui::path_field::{PathField, Wanted};
use crate::ui::{theme, widgets};

const SIDE: u32 = 72;

/// A file, and when it was last written.
type Stamp = (PathBuf, Option<SystemTime>);

pub struct AppIcon {
    file: PathField,
    error: Option<String>,
    shown: Option<(Stamp, Option<TextureHandle>)>,
}

impl Default for AppIcon {
    fn default() -> Self {
        Self { file: PathField::new(Wanted::Image, Path::new("")), error: None, shown: None }
    }
}

impl AppIcon {
    /// Returns the new setting, if the user changed it.
    pub fn show(&mut self, ui: &mut Ui, root: &Path, icon: Option<&Path>) -> Option<Option<String>> {
        let stamp = icon.map(|icon| root.join(icon)).map(|path| {
            let modified = fs::metadata(&path).and_then(|it| it.modified()).ok();
            (path, modified)
        });
        if self.shown.as_ref().map(|(shown, _)| shown) != stamp.as_ref() {
            self.shown = stamp.map(|stamp| (stamp.clone(), picture(ui.ctx(), &stamp.0)));
        }
        let mut changed = None;
        ui.horizontal_top(|ui| {
            let (_, rect) = ui.allocate_space(vec2(SIDE as f32, SIDE as f32));
            ui.painter().rect_filled(rect, 16, theme::sunken());
            match self.shown.as_ref().and_then(|(_, texture)| texture.as_ref()) {
                Some(texture) => egui::Image::new(texture).corner_radius(16).paint_at(ui, rect),
                None => widgets::paint_icon(ui, rect.center(), Icon::Image, theme::weak()),
            }
            ui.add_space(theme::GAP);
            ui.vertical(|ui| {
                ui.label(icon.map_or("None".into(), Path::to_string_lossy));
                self.file.show(ui, "Icon file", "A PNG file");
                ui.horizontal(|ui| {
                    let chosen = self.file.path();
                    if ui.add_enabled(chosen.is_some(), egui::Button::new("Use this image")).clicked() {
                        let brought = bring(root, &root.join(chosen.unwrap_or_default()));
                        (changed, self.error) = (brought.clone().ok().map(Some), brought.err());
                    }
                    if icon.is_some() && ui.button("Remove the icon").clicked() {
                        changed = Some(None);
                    }
                });
                self.error
                    .iter()
                    .for_each(|why| widgets::message(ui, Icon::CircleAlert, theme::error(), why));
            });
        });
        changed
    }
}

fn picture(ctx: &egui::Context, path: &Path) -> Option<TextureHandle> {
    let small = image::open(path).ok()?.thumbnail_exact(2 * SIDE, 2 * SIDE).into_rgba8();
    let pixels = ColorImage::from_rgba_unmultiplied([2 * SIDE as usize; 2], &small);
    Some(ctx.load_texture("app icon", pixels, Default::default()))
}

/// The image's path from the project's folder. One from elsewhere is copied in, without overwriting any file.
fn bring(root: &Path, image: &Path) -> Result<String, String> {
    let failed = |why: &dyn std::fmt::Display| format!("Cannot use {}: {why}.", image.display());
    let bytes = fs::read(image).map_err(|why| failed(&why))?;
    image::load_from_memory_with_format(&bytes, image::ImageFormat::Png)
        .map_err(|_| failed(&"it is not a PNG image"))?;
    let real = |path: &Path| path.canonicalize().map_err(|why| failed(&why));
    if let Ok(inside) = real(image)?.strip_prefix(real(root)?) {
        return Ok(inside.to_string_lossy().replace('\\', "/"));
    }
    let mut names =
        (1..).map(|number| if number == 1 { "icon.png".into() } else { format!("icon_{number}.png") });
    let name =
        names.find(|name| fs::read(root.join(name)).map_or(true, |there| there == bytes)).unwrap_or_default();
    tickloft_export::write_atomically(&root.join(&name), &bytes).map_err(|why| why.to_string())?;
    Ok(name)
}

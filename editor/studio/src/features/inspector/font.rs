//! The control that chooses one of the project's fonts.

use eframe::egui::Ui;
use tickloft_bake::fonts::FontFile;
use tickloft_project::files::disk;
use tickloft_project::files::fonts::{self, MAX_FONT_BYTES, is_font_name};
use tickloft_project::{AssetKind, Project};
use tickloft_shared::schema::Value;

use super::controls::drop_down;
use super::form::Form;
use super::menu::Entry;
use crate::ui::{dropping, theme};

/// Each font of the project, as a style writes it. A collection is listed as its faces.
fn choices(project: &Project) -> Vec<String> {
    let imported = project.data_below(fonts::FOLDER).unwrap_or_default();
    let mut paths = disk::files_below(project.root()).unwrap_or_default();
    paths.retain(|path| !path.starts_with(&format!("{}/", fonts::FOLDER)));
    paths.splice(0..0, imported.iter().map(|file| format!("{}/{file}", fonts::FOLDER)));
    let faces = |path: String| {
        let file =
            project.read_data_up_to(&path, MAX_FONT_BYTES).ok().filter(|bytes| bytes.starts_with(b"ttcf"));
        match file.and_then(|bytes| FontFile::open(bytes).ok()) {
            Some(file) => file.faces().iter().map(|face| format!("{path}#{face}")).collect(),
            None => vec![path],
        }
    };
    crate::wording::sorted(paths.into_iter().filter(|path| is_font_name(path)))
        .into_iter()
        .flat_map(faces)
        .collect()
}

impl Form<'_> {
    /// Whether the text that is being drawn is a font's path.
    pub(super) fn is_at_font(&self) -> bool {
        matches!(
            self.path[..],
            ["font"] | ["fonts", _] | ["language_fonts", _, "font"] | ["languages", _, "fonts", _]
        )
    }

    pub(super) fn font(&mut self, ui: &mut Ui, name: &str, value: &mut Value, optional: bool) {
        let current = value.as_text().unwrap_or_default().to_owned();
        let (shown, color) = match (current.as_str(), optional) {
            ("", true) => ("None", theme::weak()),
            ("", false) => ("Choose the font", theme::error()),
            (path, _) => (path, theme::text()),
        };
        let button = drop_down(ui, name, shown, color, ui.available_width());
        if let Some(font) = dropping::target(ui, button.rect, name, |asset| asset.kind == AssetKind::Font) {
            *value = Value::Text(self.cx.history.project().path_of(&font).unwrap_or_default());
            self.touch(None);
        }
        // Listing reads the disk, so it is done once for each time that the menu opens.
        let id = button.id.with("fonts");
        if button.clicked() {
            let listed = choices(self.cx.history.project());
            ui.data_mut(|data| _ = data.insert_temp(id, listed));
        }
        let entries = || {
            let listed: Vec<String> = ui.data(|data| data.get_temp(id)).unwrap_or_default();
            let all = optional.then(String::new).into_iter().chain(listed);
            all.map(|name| Entry { selected: name == current, name, ..Entry::default() }).collect()
        };
        if let Some(chosen) = self.menu(&button, None, false, entries) {
            *value = if chosen.is_empty() { Value::None } else { Value::Text(chosen) };
            self.touch(None);
        }
    }
}

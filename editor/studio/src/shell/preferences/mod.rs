//! The user's theme, scale and shortcuts. egui holds them, and a file in the configuration folder follows it.

mod dialog;

use std::path::{Path, PathBuf};

use eframe::egui::{self, ThemePreference};
use serde_json::{Map, Value, json};
use tickloft_project::files::local_state;

pub use self::dialog::PreferencesDialog;
use crate::context::commands::Command;
use crate::context::shortcuts::{self, Shortcuts};
use crate::ui::theme;

/// Each with its name in the file and in the dialog.
const THEMES: [(ThemePreference, &str); 3] =
    [(ThemePreference::Dark, "Dark"), (ThemePreference::Light, "Light"), (ThemePreference::System, "System")];
/// The scales that the dialog offers. Any between the first and the last can be had with Ctrl and + or -.
const SCALES: [f32; 8] = [0.7, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 2.0];

pub struct Preferences {
    file: Option<PathBuf>,
    /// What the file is known to say, or `None` until the preferences have taken effect.
    stored: Option<Value>,
}

fn within_limits(scale: f32) -> f32 {
    scale.clamp(SCALES[0], SCALES[SCALES.len() - 1])
}

fn saved_name(command: Command) -> String {
    format!("{command:?}")
}

impl Preferences {
    pub fn new(config_folder: Option<&Path>) -> Self {
        Self { file: config_folder.map(|folder| folder.join("preferences.ron")), stored: None }
    }

    /// Applies the file, from the next frame. Whatever is missing or makes no sense keeps its default.
    pub fn load(&self, ctx: &egui::Context) {
        let stored: Value = self.file.as_deref().and_then(local_state::read).unwrap_or_default();
        ctx.set_theme(THEMES.iter().find(|(_, name)| stored["theme"] == *name).unwrap_or(&THEMES[0]).0);
        ctx.set_zoom_factor(stored["scale"].as_f64().map_or(1.0, |scale| within_limits(scale as f32)));
        let mut bound = Shortcuts::default();
        for &command in Command::ALL {
            let texts = stored["shortcuts"][saved_name(command)].as_array();
            let keys =
                texts.and_then(|all| all.iter().map(|it| shortcuts::from_text(it.as_str()?)).collect());
            keys.into_iter().for_each(|keys| bound.bind(command, keys));
        }
        bound.install(ctx);
    }

    /// To be called at the start of each frame. Makes the colours follow the theme, and writes any change.
    pub fn keep(&mut self, ctx: &egui::Context) {
        theme::follow(ctx.theme());
        let scale = within_limits(ctx.zoom_factor());
        if scale != ctx.zoom_factor() {
            ctx.set_zoom_factor(scale);
        }
        let (theme, bound) = (ctx.options(|options| options.theme_preference), Shortcuts::current(ctx));
        let keys = bound.changed().iter().map(|(command, keys)| {
            (saved_name(*command), Value::from_iter(keys.iter().map(shortcuts::to_text)))
        });
        let now = json!({
            "theme": THEMES.iter().find(|(own, _)| *own == theme).map(|(_, name)| name),
            "scale": (f64::from(scale) * 100.0).round() / 100.0,
            "shortcuts": Map::from_iter(keys),
        });
        if let Some(file) =
            self.file.as_ref().filter(|_| self.stored.as_ref().is_some_and(|stored| *stored != now))
        {
            // They still hold until the editor is closed, so a folder that cannot be written is no reason to interrupt.
            let _ = tickloft_export::write_atomically(file, local_state::to_text(&now).as_bytes());
        }
        self.stored = Some(now);
    }
}

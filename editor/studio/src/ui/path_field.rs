//! A path that can be typed, pasted or chosen in the system's file dialog.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use eframe::egui::{Response, Ui};
use lucide_icons::Icon;
use rfd::{AsyncFileDialog, FileHandle};

use super::widgets;
use crate::context::tasks::threads;

/// A file dialog that returns nothing within this time never opened, since nobody cancels that fast.
const NEVER_OPENED: Duration = Duration::from_millis(400);

const IMPORTED: &str = "png jpg jpeg webp gif bmp tga svg svgz ase aseprite json xml atlas plist tmx tmj tsx tsj world ldtk \
                        wav ogg mp3 flac opus m4a aac aif aiff aifc ttf otf ttc otc woff woff2 fnt csv tsv po pot";

#[derive(Clone, Copy)]
pub enum Wanted {
    Folder,
    Assets,
    Image,
    /// An app's file, with this extension.
    App(&'static str),
    Key,
    Save,
}

pub struct PathField {
    wanted: Wanted,
    text: String,
    /// What the dialog chose, for as long as the text is not edited.
    chosen: Vec<PathBuf>,
    dialog: Option<Receiver<(Vec<PathBuf>, Duration)>>,
    no_dialogs: bool,
}

impl PathField {
    pub fn new(wanted: Wanted, path: &Path) -> Self {
        Self {
            wanted,
            text: path.to_string_lossy().into(),
            chosen: Vec::new(),
            dialog: None,
            no_dialogs: false,
        }
    }

    /// Empty when nothing is given. Quotes, as file managers copy them, and a leading `~` are understood.
    pub fn paths(&self) -> Vec<PathBuf> {
        let typed = Path::new(self.text.trim().trim_matches(['"', '\'']));
        let at_home = typed.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        match self.chosen.is_empty() && !typed.as_os_str().is_empty() {
            true => vec![at_home.unwrap_or_else(|| typed.to_owned())],
            false => self.chosen.clone(),
        }
    }

    pub fn path(&self) -> Option<PathBuf> {
        self.paths().pop()
    }

    pub fn show(&mut self, ui: &mut Ui, name: &str, hint: &str) -> Response {
        if let Some((chosen, took)) = self.dialog.as_ref().and_then(|dialog| dialog.try_recv().ok()) {
            (self.dialog, self.no_dialogs) = (None, chosen.is_empty() && took < NEVER_OPENED);
            if !chosen.is_empty() {
                self.text = chosen.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ");
                self.chosen = chosen;
            }
        }
        let field = widgets::from_right(ui, |ui| {
            if ui
                .add_enabled(self.dialog.is_none(), |ui: &mut Ui| {
                    widgets::button(ui, Icon::FolderOpen, "Browse…")
                })
                .clicked()
            {
                self.browse(ui, name);
            }
            widgets::text_field(ui, &mut self.text, name, hint, ui.available_width())
        });
        if field.changed() {
            self.chosen.clear();
        }
        if self.no_dialogs {
            ui.weak(
                "This desktop has no file dialog. Type the path, or install xdg-desktop-portal or zenity.",
            );
        }
        field
    }

    /// The dialog is made here, as macOS demands, and waited for on another thread.
    fn browse(&mut self, ui: &Ui, title: &str) {
        let mut dialog = AsyncFileDialog::new().set_title(title);
        let path = self.path().unwrap_or_default();
        if let Some(folder) = path.ancestors().find(|folder| folder.is_dir()) {
            dialog = dialog.set_directory(folder);
        }
        fn all<T: IntoIterator<Item = FileHandle>>(
            chosen: impl Future<Output = T> + Send + 'static,
        ) -> Pin<Box<dyn Future<Output = Vec<PathBuf>> + Send>> {
            Box::pin(async { chosen.await.into_iter().map(|file| file.path().to_owned()).collect() })
        }
        let chosen = match self.wanted {
            Wanted::Folder => all(dialog.pick_folder()),
            Wanted::Assets => {
                let files = dialog
                    .add_filter(
                        "Art, maps, sounds, fonts and texts",
                        &IMPORTED.split(' ').collect::<Vec<_>>(),
                    )
                    .add_filter("All files", &["*"])
                    .pick_files();
                all(async { files.await.unwrap_or_default() })
            }
            Wanted::Image => all(dialog.add_filter("PNG image", &["png"]).pick_file()),
            Wanted::Save => {
                all(dialog.add_filter("Saved game", &["save"]).add_filter("All files", &["*"]).pick_file())
            }
            Wanted::Key => all(dialog.pick_file()),
            Wanted::App(extension) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                all(dialog.add_filter("Android app", &[extension]).set_file_name(name).save_file())
            }
        };
        let opened = Instant::now();
        self.dialog = Some(threads::compute("file dialog", ui.ctx(), move || {
            (pollster::block_on(chosen), opened.elapsed())
        }));
    }
}

//! Saves to play from: choosing one, and keeping the running game's progress as one.

use std::fs;
use std::path::{Path, PathBuf};

use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_export::write_atomically;
use tickloft_player::desktop::{Edition, save_file};
use tickloft_shared::save::{Save, saved_values};
use tickloft_sim::Game;

use super::PlayMode;
use super::session::Beginning;
use crate::context::Context;
use crate::context::log::Level;
use crate::context::requests::{Answer, Dialog};
use crate::context::tasks::callbacks::Callbacks;
use crate::ui::dialog::{buttons, heading};
use crate::ui::path_field::{PathField, Wanted};
use crate::ui::theme;
use crate::ui::widgets::Row;
use crate::wording;

const FOLDER: &str = "saves";

/// Writes the game's saved values to a new file in the project's `saves/`.
pub fn keep(game: &Game, cx: &mut Context) {
    let (pack, root, mut save) = (game.pack(), cx.history.project().root(), Save::default());
    if saved_values(pack).next().is_none() {
        return cx
            .log
            .announce(Level::Warning, "This game saves nothing: none of its values has the scope Save.");
    }
    saved_values(pack).for_each(|(value, _)| save.set(pack, value, game.lasting_value(value)));
    game.date().into_iter().for_each(|date| save.set_time(date.utc));
    let scene = pack.scenes[game.scene().index()].name.replace('/', "-");
    let mut names = (1..).map(|number| format!("{FOLDER}/{scene}-{number}.save"));
    let name = names.find(|name| !root.join(name).exists()).unwrap_or_default();
    match write_atomically(&root.join(&name), &save.to_bytes()) {
        Ok(()) => cx.log.announce(Level::Success, format!("Kept the game's progress as {name}.")),
        Err(why) => cx.log.announce(Level::Error, format!("The progress was not kept.\n{why}")),
    }
}

pub struct ChooseSave {
    /// Each with what the list calls it.
    known: Vec<(String, PathBuf)>,
    path: PathField,
    in_open_scene: bool,
    mode: Callbacks<PlayMode>,
}

impl ChooseSave {
    pub fn new(cx: &Context, mode: Callbacks<PlayMode>) -> Self {
        let files = fs::read_dir(cx.history.project().root().join(FOLDER)).into_iter().flatten().flatten();
        let mut known: Vec<_> = files
            .map(|file| (format!("{FOLDER}/{}", file.file_name().to_string_lossy()), file.path()))
            .filter(|(name, _)| name.ends_with(".save"))
            .collect();
        known.sort_by(|a, b| wording::by_name(&a.0, &b.0));
        let editions = [
            ("The save of Run in a window", Edition::Development),
            ("The exported game's save", Edition::Release),
        ];
        for (name, edition) in editions {
            let path =
                cx.baking.pictures.as_ref().and_then(|pictures| save_file(&pictures.baked.pack, edition));
            known.extend(path.filter(|path| path.is_file()).map(|path| (name.to_owned(), path)));
        }
        let path = PathField::new(Wanted::Save, known.first().map_or(Path::new(""), |(_, path)| path));
        Self { known, path, in_open_scene: false, mode }
    }
}

impl Dialog for ChooseSave {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Answer {
        heading(ui, "Play from a save");
        ui.weak("The save is only read. While a game plays, Run > Keep as a save adds one to this list.");
        ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
            for (name, path) in &self.known {
                let row = Row::new(name, self.path.path().as_ref() == Some(path));
                if row.with_icon(ui, Icon::FileClock, theme::weak()).clicked() {
                    self.path = PathField::new(Wanted::Save, path);
                }
            }
        });
        self.path.show(ui, "Save file", "Any other save");
        let open = &cx.history.focus.scene;
        ui.radio_value(&mut self.in_open_scene, false, "From the game's first scene");
        ui.radio_value(&mut self.in_open_scene, true, format!("In the open scene, {open}"));
        let save = self.path.path();
        let answer = buttons(ui, "Play from it", save.is_some(), |_| {});
        if answer == Answer::Confirmed {
            let beginning = Beginning { scene: self.in_open_scene.then(|| open.clone()), at: None, save };
            self.mode.post(|mode, cx| mode.start(cx, beginning));
        }
        answer
    }
}

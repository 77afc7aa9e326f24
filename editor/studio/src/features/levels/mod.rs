//! A game's scenes as a whole: the overview of them, and adding a level.

mod new_level;
mod overview;
mod survey;

use eframe::egui::Ui;
use tickloft_project::edits::levels::LevelTable;

use self::new_level::NewLevelDialog;
use self::survey::Survey;
use crate::context::Context;
use crate::context::commands::{Commands, LevelCommand};
use crate::context::panels::Panel;

#[derive(Default)]
pub struct Levels {
    survey: Survey,
}

impl Levels {
    pub fn show_overview(&mut self, ui: &mut Ui, cx: &mut Context) {
        overview::show(ui, &mut self.survey, cx);
    }
}

impl Commands for Levels {
    type Own = LevelCommand;

    fn run(&mut self, command: LevelCommand, cx: &mut Context) {
        match command {
            LevelCommand::Overview => cx.shell.reveal(Panel::Overview),
            LevelCommand::NewLevel => {
                let dialog = NewLevelDialog::new(LevelTable::all(cx.history.doc()), cx);
                cx.shell.open_dialog(dialog);
            }
        }
    }
}

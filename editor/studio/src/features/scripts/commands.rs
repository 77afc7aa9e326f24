//! What can be done with the name at the cursor, and with a whole script.

use eframe::egui::{Response, Ui};
use tickloft_project::services::{self, Found};
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;

use super::rename::RenameDialog;
use super::{Language, ScriptTabs};
use crate::context::Context;
use crate::context::commands::{Command, Commands, ScriptCommand};
use crate::context::log::{Level, Location};
use crate::context::panels::Panel;
use crate::context::requests::Request;
use crate::ui::commands::menu_items;

/// How many jumps can be gone back from.
const MOST_JUMPS: usize = 100;

/// Where the cursor was before a jump.
pub struct Departure {
    language: Language,
    name: String,
    line: u32,
    column: usize,
}

/// The menu of a script's text, and Ctrl with a click. Either click has put the cursor on the name.
pub fn offer(ui: &Ui, cx: &mut Context, text: &Response) {
    use Command::{FindUses, FormatScript, GoBack, GoToDefinition, RenameInScript, SearchProject};
    if text.clicked() && ui.input(|input| input.modifiers.command) {
        cx.shell.run(GoToDefinition);
    }
    text.context_menu(|ui| {
        menu_items(
            ui,
            cx,
            &[&[GoToDefinition, FindUses, GoBack], &[RenameInScript, FormatScript], &[SearchProject]],
        );
    });
}

impl Commands for ScriptTabs {
    type Own = ScriptCommand;

    fn is_enabled(&self, command: ScriptCommand, _: &Context) -> bool {
        match command {
            ScriptCommand::SearchProject => true,
            ScriptCommand::FindInScript | ScriptCommand::Complete | ScriptCommand::ToggleComment => {
                self.current < self.open.len()
            }
            ScriptCommand::GoBack => !self.departures.is_empty(),
            _ => self.open.get(self.current).is_some_and(|editor| editor.language == Language::Script),
        }
    }

    fn run(&mut self, command: ScriptCommand, cx: &mut Context) {
        let done = match command {
            ScriptCommand::GoToDefinition => self.go_to_definition(cx),
            ScriptCommand::FindUses => self.find_uses(cx),
            ScriptCommand::RenameInScript => self.rename(cx),
            ScriptCommand::FormatScript => self.format(cx),
            ScriptCommand::FindInScript | ScriptCommand::Complete | ScriptCommand::ToggleComment => {
                self.open.get_mut(self.current).into_iter().for_each(|editor| editor.asked = Some(command));
                return cx.shell.reveal(Panel::Scripts);
            }
            ScriptCommand::GoBack => return self.go_back(cx),
            ScriptCommand::SearchProject => {
                let editor = self.open.get_mut(self.current).filter(|_| cx.shell.focused == Panel::Scripts);
                self.search.start(
                    editor.and_then(|editor| editor.current_buffer(cx.history.doc()).selected_words()),
                );
                return cx.shell.reveal(Panel::Search);
            }
        };
        if let Err(why) = done {
            cx.log.announce(Level::Warning, why);
            self.open.get_mut(self.current).into_iter().for_each(|editor| editor.visit(0));
        }
    }
}

impl ScriptTabs {
    /// The path of the file in front, and the byte of it that the cursor is at.
    fn cursor(&mut self, cx: &Context) -> Result<(String, usize), String> {
        let (editor, doc) = (self.open.get_mut(self.current).ok_or("No script is open.")?, cx.history.doc());
        let (path, file) = (editor.language.path(&editor.name), editor.language.text(doc, &editor.name));
        let buffer = editor.current_buffer(doc);
        Ok((path, buffer.offset_in(file.unwrap_or_default().0, buffer.selection.start)))
    }

    fn go_to_definition(&mut self, cx: &mut Context) -> Result<(), String> {
        let ((path, offset), project) = (self.cursor(cx)?, cx.history.project());
        let (places, asset) =
            (services::definitions(project, &path, offset), services::asset_at(project, &path, offset));
        match (&places[..], asset) {
            // Nothing declares these, so their uses are all that there is to see.
            (_, Some(Asset { kind: AssetKind::Ref(RefKind::Tag | RefKind::Signal), .. })) => {
                return self.find_uses(cx);
            }
            (_, Some(asset)) if matches!(asset.kind, AssetKind::Ref(RefKind::Frame | RefKind::Clip)) => {
                cx.shell.open(&asset)
            }
            ([place, ..], Some(asset))
                if place.span.is_empty() && asset.kind != AssetKind::Ref(RefKind::Script) =>
            {
                cx.shell.request(Request::Edit(asset));
            }
            // On a declaration, there is nowhere to go but to its uses.
            ([place, ..], _)
                if place.file == path && (place.span.start..=place.span.end).contains(&offset) =>
            {
                return self.find_uses(cx);
            }
            ([place, ..], _) => self.go_to(cx, place),
            ([], _) => {
                return Err(
                    "The project declares no name that is at the cursor. F1 opens the manual there.".into()
                );
            }
        }
        Ok(())
    }

    fn find_uses(&mut self, cx: &mut Context) -> Result<(), String> {
        let (path, offset) = self.cursor(cx)?;
        self.search.list_uses(cx, &path, offset)?;
        cx.shell.reveal(Panel::Search);
        self.open[self.current].visit(0);
        Ok(())
    }

    fn rename(&mut self, cx: &mut Context) -> Result<(), String> {
        let (path, offset) = self.cursor(cx)?;
        let dialog = RenameDialog::new(cx.history.project(), path, offset)?;
        cx.shell.open_dialog(dialog);
        self.awaits_dialog = true;
        Ok(())
    }

    fn format(&mut self, cx: &mut Context) -> Result<(), String> {
        let (path, _) = self.cursor(cx)?;
        let text = cx.history.project().text(&path).unwrap_or_default();
        let Some(formatted) = services::format(&path, &text) else { return Ok(()) };
        let formatted = formatted.map_err(|it| format!("Mend line {} first: {}.", it.line, it.message))?;
        let editor = &mut self.open[self.current];
        editor.keep_cursor_in(&formatted);
        cx.edit(&format!("Format {}", editor.name), None, |doc, _| {
            editor.language.set_text(doc, &editor.name, formatted)
        });
        Ok(())
    }

    /// Shows a place: in code with its bytes selected, and otherwise where its file is edited.
    pub(super) fn go_to(&mut self, cx: &mut Context, place: &Found) {
        let (language, name) = match Asset::at(&place.file) {
            Some(Asset { kind: AssetKind::Ref(RefKind::Script), name }) => (Language::Script, name),
            Some(Asset { kind: AssetKind::Ref(RefKind::Material), name }) => (Language::Material, name),
            None if !place.file.ends_with(".ron") => return cx.open_externally(place.file.as_ref()),
            asset => {
                let project = cx.history.project();
                let scene = asset.filter(|it| it.kind == AssetKind::Ref(RefKind::Scene));
                let entity = scene.and_then(|scene| project.entity_on_line(&scene.name, place.line));
                return cx.shell.go_to(&Location { entity, ..Location::line(&place.file, place.line) });
            }
        };
        if let Some(editor) = self.open.get_mut(self.current) {
            let buffer = editor.current_buffer(cx.history.doc());
            let (line, column) = buffer.place(buffer.selection.start);
            self.departures.drain(..self.departures.len().saturating_sub(MOST_JUMPS));
            self.departures.push(Departure {
                language: editor.language,
                name: editor.name.clone(),
                line,
                column,
            });
        }
        self.open(language, &name, 0);
        self.open[self.current].select(place.line, place.column..place.column + place.span.len());
        cx.shell.reveal(Panel::Scripts);
    }

    fn go_back(&mut self, cx: &mut Context) {
        self.departures.retain(|it| it.language.text(cx.history.doc(), &it.name).is_some());
        if let Some(Departure { language, name, line, column }) = self.departures.pop() {
            self.open(language, &name, 0);
            self.open[self.current].select(line, column..column);
            cx.shell.reveal(Panel::Scripts);
        }
    }
}

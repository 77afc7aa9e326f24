//! The dialog that exports a game.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Ui};
use lucide_icons::Icon;
use tickloft_export::{Abi, SigningKey, Variant, store_objections};

use super::start_export;
use crate::context::Context;
use crate::context::log::Level;
use crate::context::requests::{Answer, Dialog};
use crate::context::tasks::{TaskKind, finish};
use crate::operations::export::{ExportFormat, Request};
use crate::ui::dialog::{buttons, error, heading};
use crate::ui::path_field::{PathField, Wanted};
use crate::ui::{theme, widgets};
use crate::wording;

/// Each kind's name, its file's extension, and what it is for.
const KINDS: [(ExportFormat, &str, &str, &str); 3] = [
    (ExportFormat::Apk, "APK", "apk", "An Android app, to install directly or to give to another store."),
    (ExportFormat::Aab, "App bundle", "aab", "What Google Play takes. A phone cannot install it directly."),
    (
        ExportFormat::Desktop,
        "Desktop",
        "",
        "A folder that runs on this kind of computer, with no studio installed.",
    ),
];

/// Each player's name, and who needs it.
const PLAYERS: [(Abi, &str, &str); 3] = [
    (Abi::Arm64, "64-bit ARM", "Most phones and tablets"),
    (Abi::ArmV7, "32-bit ARM", "Many cheap phones, even some with a 64-bit chip"),
    (Abi::X86_64, "x86-64", "The emulator, and some Chromebooks"),
];

pub struct ExportDialog {
    /// An index into [`KINDS`].
    kind: usize,
    release: bool,
    /// One for each of [`PLAYERS`].
    players: [bool; 3],
    game_loop: bool,
    /// The output path for each kind.
    outputs: [PathField; 3],
    key: PathField,
    password: String,
}

/// What a project was last exported with, kept until the editor closes. The password is not among it.
#[derive(Clone, Default)]
struct Choices {
    kind: usize,
    release: bool,
    players: Option<[bool; 3]>,
    game_loop: bool,
    output: Option<PathBuf>,
    key: PathBuf,
}

fn choices_id(root: &Path) -> egui::Id {
    egui::Id::unique(("export choices", root))
}

impl ExportDialog {
    pub fn new(cx: &Context) -> Self {
        let root = cx.history.project().root();
        let last: Choices = cx.egui.data(|data| data.get_temp(choices_id(root))).unwrap_or_default();
        let name = root.file_name().map_or("game".into(), |name| name.to_string_lossy());
        let output = |(kind, _, extension, _)| {
            let (wanted, usual) = match kind {
                ExportFormat::Desktop => (Wanted::Folder, root.with_file_name(format!("{name}-desktop"))),
                _ => (Wanted::App(extension), root.join(format!("{name}.{extension}"))),
            };
            PathField::new(
                wanted,
                last.output.as_ref().filter(|_| kind == KINDS[last.kind].0).unwrap_or(&usual),
            )
        };
        Self {
            kind: last.kind,
            release: last.release,
            players: last.players.unwrap_or([true, false, false]),
            game_loop: last.game_loop,
            outputs: KINDS.map(output),
            key: PathField::new(Wanted::Key, &last.key),
            password: String::new(),
        }
    }

    /// The output path. An app always gets its extension, so that a mistyped name cannot overwrite a scene or a key.
    fn target(&self, root: &Path) -> Option<PathBuf> {
        let (path, wanted) = (root.join(self.outputs[self.kind].path()?), KINDS[self.kind].2);
        let named = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
        Some(match path {
            _ if wanted.is_empty() => path,
            _ if path.is_dir() => path.join("game").with_extension(wanted),
            _ if named => path,
            _ => path.with_added_extension(wanted),
        })
    }

    /// True if there is a key to sign with.
    fn show_key(&mut self, ui: &mut Ui, cx: &mut Context) -> bool {
        let usual = SigningKey::release_path().ok();
        let found = usual.as_ref().filter(|path| path.exists());
        section(ui, "Release key");
        let hint = found.map_or("A PEM file or a PKCS#12 keystore".into(), |path| path.to_string_lossy());
        self.key.show(ui, "Release key", &hint);
        if found.is_some() || self.key.path().is_some() {
            let field = egui::TextEdit::singleline(&mut self.password).password(true);
            let field = field.hint_text("The key's password, if it has one. It is not kept");
            ui.add(field.desired_width(f32::INFINITY)).accessible_name("Key password");
            return true;
        }
        ui.weak("If this game was released before, choose its key: no other can update it.");
        let button = egui::Button::new("Make a key for a first release");
        let idle = !cx.tasks.is_running(TaskKind::Key);
        if let Some(path) = usual
            && ui.add_enabled(idle, button).clicked()
        {
            make_key(cx, path);
        }
        false
    }
}

impl Dialog for ExportDialog {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Answer {
        let project = cx.history.project();
        let (app, root) = (project.app(), project.root().to_owned());
        heading(ui, "Export the game");
        ui.label(format!(
            "{} {} (version code {}), with the id {}",
            app.label, app.version_name, app.version_code, app.id
        ));
        section(ui, "Format");
        options(ui, |ui| {
            for (index, (_, name, ..)) in KINDS.into_iter().enumerate() {
                ui.radio_value(&mut self.kind, index, name);
            }
        });
        let (kind, name, _, purpose) = KINDS[self.kind];
        let android = kind != ExportFormat::Desktop;
        ui.weak(purpose);
        if android {
            section(ui, "Processors");
            options(ui, |ui| {
                for ((_, name, who), wanted) in PLAYERS.into_iter().zip(&mut self.players) {
                    ui.checkbox(wanted, name).on_hover_text(who);
                }
            });
        }
        let abis: Vec<_> =
            PLAYERS.iter().zip(self.players).filter_map(|(row, wanted)| wanted.then_some(row.0)).collect();
        let has_player = !android || !abis.is_empty();
        if !has_player {
            error(ui, "Choose at least one processor.");
        }
        section(ui, "Build");
        options(ui, |ui| {
            ui.radio_value(&mut self.release, false, "Debug");
            ui.radio_value(&mut self.release, true, "Release");
            if android && !self.release {
                ui.checkbox(&mut self.game_loop, "Game loop")
                    .on_hover_text("Includes the recordings, for Firebase Test Lab to play on its phones");
            }
        });
        ui.weak(match (self.release, android) {
            (false, true) => "For testing: it has the live link, the debug key and \".debug\" after its id.",
            (false, false) => "For testing: it has the live link.",
            (true, true) => "For players: no live link, and signed with your release key.",
            (true, false) => "For players: no live link.",
        });
        let signed = android && self.release;
        let can_sign = !signed || self.show_key(ui, cx);
        section(ui, "Export to");
        self.outputs[self.kind].show(ui, "Export to", "Where to write it");
        let target = self.target(&root);
        ui.weak(match &target {
            Some(target) if target.exists() => "The export that is there will be replaced.",
            _ => "The first export may build the player, which takes some minutes. Later ones take seconds.",
        });
        let variant = if self.release { Variant::Release } else { Variant::Debug };
        if kind == ExportFormat::Aab {
            for objection in store_objections(&app.id, variant, app.target_api, &abis) {
                widgets::message(ui, Icon::TriangleAlert, theme::warning(), &objection);
            }
        }
        let errors = cx.baking.errors();
        if errors > 0 {
            let errors = wording::count(errors, "error", "errors");
            error(ui, &format!("The project has {errors}. Mend what Problems lists first."));
        }
        let confirm = if kind == ExportFormat::Apk {
            "Export APK".into()
        } else {
            format!("Export {}", name.to_lowercase())
        };
        let answer = buttons(ui, &confirm, target.is_some() && has_player && can_sign && errors == 0, |_| {});
        if let Some(output) = target.filter(|_| answer == Answer::Confirmed) {
            let choices = Choices {
                kind: self.kind,
                release: self.release,
                players: Some(self.players),
                game_loop: self.game_loop,
                output: Some(output.clone()),
                key: self.key.path().unwrap_or_default(),
            };
            ui.data_mut(|data| data.insert_temp(choices_id(&root), choices));
            let request = Request {
                kind,
                variant,
                abis,
                scenarios: Vec::new(),
                key: self.key.path().filter(|_| signed),
                output,
            };
            start_export(
                cx,
                request,
                self.game_loop && android && !self.release,
                Some(std::mem::take(&mut self.password)).filter(|typed| !typed.is_empty()),
            );
        }
        answer
    }
}

fn section(ui: &mut Ui, title: &str) {
    ui.add_space(theme::GAP);
    ui.label(widgets::bold(title));
}

/// A widely spaced row of options, so that each label clearly belongs to the check box or radio button before it.
fn options(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0 * theme::GAP;
        add(ui);
    });
}

fn make_key(cx: &mut Context, path: PathBuf) {
    cx.tasks.spawn(TaskKind::Key, move |_| {
        SigningKey::create(&path)?;
        let made =
            format!("Made {}\nBack it up: only this key can update a game that it signed.", path.display());
        finish(move |cx| cx.log.announce(Level::Success, made))
    });
}

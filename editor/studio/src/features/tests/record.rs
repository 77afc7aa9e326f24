//! Records a test: follows Play until it stops, and then asks what to call the run.

use eframe::egui::Ui;
use tickloft_project::edits::assets::free_name;
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::replay::Replay;

use crate::context::Context;
use crate::context::commands::Command;
use crate::context::log::Level;
use crate::context::panels::Panel;
use crate::context::requests::{Answer, Dialog};
use crate::context::tasks::TaskKind;
use crate::ui::dialog::{buttons, error, heading, name_field};

#[derive(Default)]
pub enum Recorder {
    #[default]
    Off,
    /// With Play's run, once it has one. A restart begins another, which takes its place.
    On(Option<u64>),
}

impl Recorder {
    pub fn is_on(&self) -> bool {
        matches!(self, Self::On(_))
    }

    /// Every run is recorded from its start, so one that is under way will do.
    pub fn start(&mut self, cx: &mut Context) {
        *self = Self::On(None);
        if !cx.runs.is_playing() {
            cx.shell.run(Command::Play);
        }
    }

    pub fn update(&mut self, cx: &mut Context) {
        let Self::On(run) = self else { return };
        if cx.runs.is_playing() || cx.tasks.is_running(TaskKind::Play) {
            let [_, played] = cx.runs.running();
            *run = played.map(|(_, capture)| capture.run).or(*run);
            return;
        }
        let capture = run.and_then(|run| cx.runs.run(run)).map(|(_, capture)| capture);
        *self = Self::Off;
        let Some(capture) = capture else { return };
        let (Some(file), Some(visit)) =
            (capture.recording().filter(|_| capture.ticks() > 0), capture.visits.back())
        else {
            return cx.log.announce(
                Level::Warning,
                "Nothing was recorded, since an edit reached the game as it played.",
            );
        };
        let scene = visit.scene.scene.clone();
        let asset = free_name(cx.history.project(), AssetKind::Recording, &scene);
        let dialog = NameTest { asset, file, ticks: capture.ticks(), scene, expects_scene: true };
        cx.shell.open_dialog(dialog);
    }
}

struct NameTest {
    asset: Asset,
    /// In the compact form.
    file: Vec<u8>,
    ticks: u64,
    /// The one that the run ended in.
    scene: String,
    expects_scene: bool,
}

impl Dialog for NameTest {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Answer {
        heading(ui, "Keep the test");
        ui.weak(format!(
            "Its {} ticks go to replays/ as text, to which you can add expectations.",
            self.ticks
        ));
        name_field(ui, &mut self.asset.name, "Name of the test");
        ui.checkbox(&mut self.expects_scene, format!("Expect it to end in {}", self.scene));
        let refusal = cx.history.project().refuses_name(&self.asset, None);
        refusal.iter().for_each(|why| error(ui, why));
        let answer = buttons(ui, "Keep", refusal.is_none(), |_| {});
        if answer == Answer::Confirmed {
            let expectation = self.expects_scene.then(|| format!("expect scene \"{}\"", self.scene));
            match Replay::text_with(&self.file, expectation.as_slice()) {
                Ok(text) => cx.add_asset(&self.asset, Some(text.into_bytes())),
                Err(why) => cx.log.announce(Level::Error, format!("The test was not kept: {why}.")),
            }
            cx.shell.reveal(Panel::Tests);
        }
        answer
    }
}

//! The commands that start, steer and stop a game.

use tickloft_shared::link::Order;

use super::PlayMode;
use super::dialogs::{Connect, Phones};
use super::saves::{self, ChooseSave};
use super::session::Beginning;
use crate::context::Context;
use crate::context::commands::{Commands, PlayCommand};
use crate::context::runs::link::Link;
use crate::context::tasks::TaskKind;

impl Commands for PlayMode {
    type Own = PlayCommand;

    fn is_enabled(&self, command: PlayCommand, cx: &Context) -> bool {
        let (playing, linked, starting) =
            (self.play.is_some(), cx.runs.link.is_some(), cx.tasks.is_running(TaskKind::Play));
        match command {
            PlayCommand::Play | PlayCommand::PlayGame => !starting && !playing,
            PlayCommand::PlayFromCursor => {
                !starting && cx.history.focus.isolated.is_none() && cx.viewport.preview.is_some()
            }
            PlayCommand::PlayFromSave => !starting,
            PlayCommand::RunInWindow => cx.host.program.is_some() && !cx.tasks.is_running(TaskKind::Window),
            PlayCommand::Restart | PlayCommand::KeepSave => playing,
            PlayCommand::Pause | PlayCommand::Step => playing || linked,
            PlayCommand::Stop => playing || starting || has_window(cx),
            PlayCommand::RunOnPhone | PlayCommand::Phones => !cx.tasks.is_running(TaskKind::Phone),
            PlayCommand::Disconnect => linked,
            PlayCommand::Colliders | PlayCommand::Inspect | PlayCommand::Connect => true,
        }
    }

    fn is_on(&self, command: PlayCommand, cx: &Context) -> bool {
        match command {
            PlayCommand::Pause => self.is_paused(cx),
            PlayCommand::Colliders => self.colliders,
            PlayCommand::Inspect => self.inspecting,
            _ => false,
        }
    }

    fn run(&mut self, command: PlayCommand, cx: &mut Context) {
        match command {
            PlayCommand::Play => {
                let scene = Some(cx.history.focus.scene.clone());
                self.start(cx, Beginning { scene, ..Beginning::default() });
            }
            PlayCommand::PlayGame => self.start(cx, Beginning::default()),
            PlayCommand::PlayFromCursor => {
                let (scene, at) = (Some(cx.history.focus.scene.clone()), Some(cx.viewport.cursor));
                self.start(cx, Beginning { scene, at, save: None });
            }
            PlayCommand::PlayFromSave => {
                let dialog = ChooseSave::new(cx, self.callbacks.clone());
                cx.shell.open_dialog(dialog);
            }
            PlayCommand::KeepSave => self.play.iter().for_each(|play| saves::keep(play.game(), cx)),
            PlayCommand::RunInWindow => self.run_in_window(cx),
            PlayCommand::Restart => self.restart(cx),
            PlayCommand::Colliders => self.colliders ^= true,
            PlayCommand::Inspect => self.inspecting ^= true,
            PlayCommand::Pause => self.set_paused(cx, !self.is_paused(cx)),
            PlayCommand::Step => self.step(cx),
            PlayCommand::Stop if has_window(cx) && self.play.is_none() => cx.runs.stop_link(),
            PlayCommand::Stop => self.stop(cx),
            PlayCommand::RunOnPhone => self.run_on_phone(cx, None),
            PlayCommand::Phones => cx.shell.open_dialog(Phones::watch(&cx.egui, self.callbacks.clone())),
            PlayCommand::Connect => {
                cx.shell.open_dialog(Connect { address: String::new(), mode: self.callbacks.clone() })
            }
            PlayCommand::Disconnect => cx.runs.stop_link(),
        }
    }
}

fn has_window(cx: &Context) -> bool {
    cx.runs.link.as_ref().is_some_and(Link::is_window)
}

impl PlayMode {
    /// Whether the game that Pause and Step act on is paused.
    fn is_paused(&self, cx: &Context) -> bool {
        match cx.runs.followed_link() {
            Some(link) => link.session.state.paused,
            None => self.play.as_ref().is_some_and(|play| play.is_paused()),
        }
    }

    fn set_paused(&mut self, cx: &Context, paused: bool) {
        match cx.runs.followed_link() {
            Some(link) => link.client().order(Order::Pause(paused)),
            None => self.play.iter_mut().for_each(|play| play.set_paused(paused)),
        }
    }

    fn step(&mut self, cx: &Context) {
        match cx.runs.followed_link() {
            Some(link) => link.client().order(Order::Step),
            None => self.play.iter_mut().for_each(|play| play.step()),
        }
    }
}

//! Games that run outside the editor: starting one in a window or on a phone, linking to one, and sending it saved changes.

use tickloft_bake::Keep;
use tickloft_export::Error;
use tickloft_export::adb::{Adb, DeviceState};
use tickloft_player::profile::Capture;

use super::PlayMode;
use super::dialogs::Phones;
use crate::context::Context;
use crate::context::log::Level;
use crate::context::panels::Panel;
use crate::context::runs::link::Link;
use crate::context::runs::window::Window;
use crate::context::tasks::callbacks::Callbacks;
use crate::context::tasks::{Finish, TaskKind, finish};
use crate::operations::phone::{self, Connection};

impl PlayMode {
    pub(super) fn run_in_window(&mut self, cx: &mut Context) {
        let Some(program) = cx.host.program.clone() else { return };
        let (bake, callbacks) =
            (cx.baking.as_job_step(cx.history.project(), Keep::Reached), self.callbacks.clone());
        let scene = cx.history.scene().map(|_| cx.history.focus.scene.clone());
        let revision = Some(cx.history.revision());
        // Two windows would write one save.
        if cx.runs.link.as_ref().is_some_and(Link::is_window) {
            cx.runs.stop_link();
        }
        cx.tasks.spawn(TaskKind::Window, move |job| {
            let (client, window) = Window::open(&program, &bake(job)?.1, scene.as_deref(), job)?;
            callbacks.finish(move |mode, cx| {
                let mut link = Link::window(client, window);
                link.revision = revision;
                mode.link(cx, link);
            })
        });
    }

    /// With no `serial`, it runs on the only ready phone, or else shows the list of phones.
    pub(super) fn run_on_phone(&mut self, cx: &mut Context, serial: Option<String>) {
        let (bake, callbacks) =
            (cx.baking.as_job_step(cx.history.project(), Keep::Reached), self.callbacks.clone());
        cx.tasks.spawn(TaskKind::Phone, move |job| {
            job.step("Looking for a phone")?;
            let devices = Adb::find()?.devices(job)?;
            let ready = devices.iter().filter(|device| device.state == DeviceState::Ready);
            if serial.is_none() && ready.count() != 1 {
                return finish(|cx| {
                    if !cx.shell.has_dialog() {
                        cx.shell.open_dialog(Phones::watch(&cx.egui, callbacks));
                    }
                });
            }
            let (project, baked) = bake(job)?;
            let mut warnings = Vec::new();
            let connection =
                phone::run(&project, &baked, serial.as_deref(), &mut |why| warnings.push(why), job)?;
            linked(callbacks, connection, warnings)
        });
    }

    /// Connects to the game that is already running on a phone.
    pub(super) fn watch_phone(&mut self, cx: &mut Context, serial: String) {
        let callbacks = self.callbacks.clone();
        cx.tasks.spawn(TaskKind::Phone, move |job| {
            linked(callbacks, phone::watch(Some(&serial), job)?, Vec::new())
        });
    }

    pub(super) fn link(&mut self, cx: &mut Context, link: Link) {
        self.time_travel = None;
        cx.runs.start_link(link);
        cx.shell.reveal(Panel::Profiler);
    }
}

fn linked(
    callbacks: Callbacks<PlayMode>,
    connection: Connection,
    warnings: Vec<String>,
) -> Result<Finish, Error> {
    callbacks.finish(|mode, cx| {
        warnings.into_iter().for_each(|warning| cx.log.add(Level::Warning, warning));
        cx.log.announce(Level::Success, format!("The game is running on {}.", connection.device));
        mode.link(cx, Link::phone(connection));
    })
}

/// Sends the project to the linked game whenever it has changed and is saved.
pub fn reload_link(cx: &mut Context) {
    let (revision, name) = (Some(cx.history.revision()), cx.history.project().name());
    let is_ours = |capture: &Capture| capture.game == name && capture.pack().is_some();
    let Some(link) = &mut cx.runs.link else { return };
    if link.revision == revision
        || !link.session.capture().is_some_and(is_ours)
        || cx.tasks.is_running(TaskKind::Send)
        || cx.history.is_unsaved()
    {
        return;
    }
    link.revision = revision;
    let running = link.session.capture().and_then(|capture| capture.pack().cloned());
    let bake = cx.baking.for_player(cx.history.project());
    cx.tasks.spawn(TaskKind::Send, move |_| {
        let baked = bake()?;
        let changed = running.is_none_or(|running| *running != baked.pack);
        finish(move |cx| {
            if let Some(link) = cx.runs.link.as_mut().filter(|link| changed || link.is_reloading) {
                link.client().reload(baked.sections.clone(), cx.runs.resume);
                link.is_reloading = true;
            }
        })
    });
}

//! Runs the game: in the editor, on a phone, or again from a recording. Its timings go to the context's runs.

mod commands;
mod dialogs;
mod game_panel;
mod live;
mod overlay;
mod remote;
mod saves;
mod session;
mod time_travel;
mod time_travel_panel;
mod typing;

use eframe::egui::Ui;
use tickloft_bake::Keep;
use tickloft_sim::Entity;

use self::game_panel::GameView;
use self::live::LiveView;
use self::session::{Beginning, Play};
use self::time_travel::TimeTravel;
use crate::context::Context;
use crate::context::log::Level;
use crate::context::panels::Panel;
use crate::context::runs::drawn::DrawnFrame;
use crate::context::tasks::TaskKind;
use crate::context::tasks::callbacks::Callbacks;

#[derive(Default)]
pub struct PlayMode {
    play: Option<Play>,
    time_travel: Option<TimeTravel>,
    /// Outline what collides.
    colliders: bool,
    /// A click in the game selects an entity, and is not passed to the game.
    inspecting: bool,
    game_view: GameView,
    live_view: LiveView,
    callbacks: Callbacks<Self>,
}

impl PlayMode {
    pub fn show_game(&mut self, ui: &mut Ui, cx: &mut Context) {
        game_panel::show(ui, self, cx);
    }

    pub fn show_live(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.live_view.show(ui, cx, self.play.as_mut(), self.time_travel.as_mut());
    }

    pub fn show_time_travel(&mut self, ui: &mut Ui, cx: &mut Context) {
        time_travel_panel::show(ui, self, cx);
    }

    pub fn game(&self) -> Option<&tickloft_sim::Game> {
        self.play.as_ref().map(Play::game)
    }

    /// Shows a tick of the run that the profiler shows.
    pub fn travel_to(&mut self, cx: &mut Context, tick: u64) {
        time_travel::travel_to(self, cx, tick);
    }

    pub fn follow_debugger(&mut self, cx: &mut Context, at: (u64, u64), entity: Option<Entity>, opens: bool) {
        time_travel::follow_debugger(self, cx, at, entity, opens);
    }

    /// Takes in finished tasks, and what the running games have sent.
    pub fn update(&mut self, cx: &mut Context) {
        self.callbacks.clone().run(self, cx);
        cx.runs.travelled = self.time_travel.as_ref().map(|time_travel| time_travel.run);
        if let Some(play) = &self.play {
            play.poll(&mut cx.runs);
            play.console().for_each(|line| cx.log.add_from_game(&line));
        }
        cx.runs.poll(&cx.egui, &mut cx.log);
    }

    /// Brings the frame's edits to the running games, and runs Play's frame.
    pub fn end_frame(&mut self, cx: &mut Context) {
        if cx.egui.dragged_id().is_none() {
            self.reload(cx);
            remote::reload_link(cx);
        }
        if self.play.is_some() {
            cx.viewport.rest(&cx.egui);
        }
        if let Some(Err(why)) = self.play.as_mut().map(|play| play.advance(&cx.egui)) {
            self.stop(cx);
            cx.log.announce(Level::Error, format!("The game stopped.\n{why}"));
        }
        if self.play.as_ref().is_some_and(Play::wants_quit) {
            self.stop(cx);
            cx.log.add(Level::Info, "The game quit.");
        }
        self.game_view.paint_overlay(self.play.as_mut(), self.colliders);
        cx.runs.drawn =
            self.play.as_ref().map(|play| DrawnFrame::of(play.game().draw_list(), play.baked.clone()));
    }

    fn start(&mut self, cx: &mut Context, beginning: Beginning) {
        let callbacks = self.callbacks.clone();
        let (bake, revision) =
            (cx.baking.as_job_step(cx.history.project(), Keep::Reached), cx.history.revision());
        cx.tasks.spawn(TaskKind::Play, move |job| {
            let (_, baked) = bake(job)?;
            callbacks.finish(move |mode, cx| match Play::start(baked, beginning, revision, cx) {
                Ok(play) => {
                    cx.log.notice.take_if(|notice| notice.text.starts_with(TaskKind::Play.failure()));
                    (mode.play, mode.time_travel) = (Some(play), None);
                    cx.runs.start_play();
                    cx.shell.reveal(Panel::Game);
                }
                Err(why) => cx.report_failure(TaskKind::Play, why),
            })
        });
    }

    /// Brings the running game up to the document. While that has errors, it goes on as it was.
    fn reload(&mut self, cx: &mut Context) {
        let (revision, busy) = (cx.history.revision(), cx.tasks.is_running(TaskKind::Reload));
        let Some(play) = self.play.as_mut().filter(|play| play.revision != revision && !busy) else {
            return;
        };
        play.revision = revision;
        let (bake, callbacks) = (cx.baking.for_player(cx.history.project()), self.callbacks.clone());
        cx.tasks.spawn(TaskKind::Reload, move |_| {
            let baked = bake();
            callbacks.finish(move |mode, cx| {
                let Some(play) = mode.play.as_mut().filter(|play| play.revision == revision) else {
                    return;
                };
                play.is_outdated = baked.is_err();
                match baked.map(|baked| play.reload(baked, &mut cx.runs)) {
                    Ok(Ok(Some(news))) => cx.log.add(Level::Info, news),
                    Ok(Err(why)) => cx.report_failure(TaskKind::Reload, why),
                    Ok(Ok(None)) | Err(_) => {}
                }
            })
        });
    }

    fn restart(&mut self, cx: &mut Context) {
        if let Some(Err(why)) = self.play.as_mut().map(|play| play.restart(&mut cx.runs)) {
            cx.report_failure(TaskKind::Reload, why);
        }
    }

    fn stop(&mut self, cx: &mut Context) {
        if let Some(task) = cx.tasks.get(TaskKind::Play) {
            task.job.cancel();
        }
        if let Some(play) = self.play.take() {
            play.poll(&mut cx.runs);
        }
        cx.runs.stop_play();
        cx.shell.reveal_all([Panel::Scene, Panel::Inspector]);
    }
}

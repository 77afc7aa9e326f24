//! An open project, and the order of a frame.

use eframe::egui::{self, CentralPanel, Frame, Key, Margin, Modifiers, Ui};
use tickloft_project::Project;

use super::dock::{Dock, DockChanges};
use super::features::Features;
use super::saving::Saving;
use super::session::Session;
use super::{Setup, bars, modal};
use crate::context::graphics::Graphics;
use crate::context::{Context, Host, help};
use crate::ui::{dropping, theme};

pub struct OpenProject {
    pub cx: Context,
    pub features: Features,
    pub saving: Saving,
    pub dock: DockChanges,
    pub session: Session,
}

impl OpenProject {
    pub fn new(egui: &egui::Context, graphics: &Graphics, setup: &Setup, project: Project) -> Self {
        let host = Host {
            graphics: graphics.clone(),
            plugins: setup.plugins.clone(),
            speakers: setup.speakers,
            program: setup.program.clone(),
        };
        let mut cx = Context::new(egui, host, project);
        let saving = Saving::start(&mut cx, setup.config_folder.as_deref());
        let (dock, session) = Default::default();
        Self { cx, features: Features::default(), saving, dock, session }
    }

    /// Draws one frame. Requests are carried out after each part, so the next part sees what they did.
    pub fn show(&mut self, ui: &mut Ui, dock: &mut Dock) {
        self.begin_frame();
        self.features.manual.attended = help::take_offer(ui.ctx());
        self.take_shortcuts();
        bars::top(ui, &mut self.cx);
        self.route_requests();
        bars::status(ui, &self.features, &mut self.cx);
        self.route_requests();
        let (room, frame) =
            (ui.available_rect_before_wrap(), Frame::new().inner_margin(Margin::symmetric(4, 0)));
        for edge in [room.with_max_x(room.left() + 4.0), room.with_min_x(room.right() - 4.0)] {
            ui.painter().rect_filled(edge, 0, theme::backdrop());
        }
        CentralPanel::no_frame().frame(frame).show(ui, |ui| dock.show(ui, self));
        bars::cards(ui.ctx(), &mut self.features, &mut self.cx);
        modal::show(ui.ctx(), &mut self.cx);
        self.saving.take_answers(&mut self.cx);
        self.route_requests();
        self.end_frame();
        self.keep_session(dock);
        dropping::show_held(ui);
        if self.saving.is_leaving() || !self.dock.reveal.is_empty() {
            ui.ctx().request_repaint();
        }
    }

    /// Takes in what other threads have finished, and the input that belongs to no panel.
    fn begin_frame(&mut self) {
        let Self { cx, features, saving, .. } = self;
        // Escape closes a menu and keeps what was ticked in it, although its search field has the keyboard.
        let in_menu = egui::Popup::is_any_open(&cx.egui) && cx.egui.dragged_id().is_none();
        if cx.egui.input(|input| input.key_pressed(Key::Escape))
            && !in_menu
            && (features.scene.cancel_move(cx) || cx.history.cancel_gesture())
        {
            cx.egui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
            cx.egui.stop_dragging();
        }
        features.scene.commit_move(cx);
        if cx.egui.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            cx.assets.list_again();
        }
        saving.follow_disk(cx);
        cx.collect_bake();
        cx.collect_tasks();
        features.begin_frame(cx);
        self.route_requests();
        self.refresh_commands();
    }

    fn end_frame(&mut self) {
        let Self { cx, features, saving, .. } = self;
        let is_dragging = cx.egui.dragged_id().is_some();
        cx.history.continue_only(cx.gesture());
        if !is_dragging {
            saving.keep_draft(cx);
        }
        features.end_frame(cx);
        // After a running game has asked for its bake, which then goes first.
        if !(cx.viewport.defers_bake && is_dragging) {
            cx.baking.ask(&cx.history);
        }
        self.route_requests();
    }
}

//! The game's panel: shows Play, and passes it the keys and the mouse.

use eframe::egui::{
    CursorIcon, Event, EventFilter, Label, Painter, PointerButton, Pos2, Rect, Response, RichText, Role,
    Sense, TouchPhase, Ui, WidgetInfo, vec2,
};
use lucide_icons::Icon;
use tickloft_shared::game::Button;
use tickloft_sim::{InputEvent, PointerPhase};

use super::PlayMode;
use super::overlay::GameOverlay;
use super::session::Play;
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::log::Level;
use crate::context::panels::Panel;
use crate::ui::camera::from_egui;
use crate::ui::keys::button_of;
use crate::ui::{theme, widgets};

const SPEEDS: [f32; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
/// The id of the finger that mirrors the mouse about the middle of the game.
const MIRRORED: u64 = InputEvent::MOUSE - 1;

#[derive(Default)]
pub struct GameView {
    /// The left button went down on the game, and is still down.
    touching: bool,
    /// It went down with Shift and Alt, so a second finger mirrors it.
    pinching: bool,
    /// Where the game's picture is in this frame of the editor, if its panel is in sight.
    shown: Option<(Painter, Rect)>,
}

pub fn show(ui: &mut Ui, mode: &mut PlayMode, cx: &mut Context) {
    let inspecting = mode.inspecting;
    let Some(play) = &mut mode.play else {
        let advice = "Play runs the open scene here, with the same player as the phone.";
        return widgets::empty_state(ui, Icon::Gamepad2, "The game is not running", advice, |ui| {
            Command::Play.button(ui, cx);
        });
    };
    let (bar, rect) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + 30.0);
    let response = ui.interact(rect, ui.make_persistent_id("game"), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Running game"));
    let unclaimed = ui.memory(|memory| memory.focused().is_none()) && !ui.ctx().any_popup_open();
    if std::mem::take(&mut play.wants_focus)
        || (unclaimed && !cx.shell.has_dialog())
        || response.is_pointer_button_down_on()
    {
        response.request_focus();
    }
    let picking = (inspecting || ui.input(|input| input.modifiers.command)) && !mode.game_view.touching;
    if response.has_focus() {
        let all = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, all));
        play.listen();
        super::typing::pass_typing(ui, play, rect);
        mode.game_view.pass_input(ui, play, &response, picking);
    }
    if let Err(why) = play.paint(ui, rect) {
        mode.stop(cx);
        return cx.log.announce(Level::Error, format!("The game stopped.\n{why}"));
    }
    let overlay = GameOverlay::new(play.game(), play.size(), rect);
    if let Some(at) = response.hover_pos().filter(|_| picking) {
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        if ui.input(|input| input.pointer.primary_pressed()) {
            play.selected = overlay.pick(play.game_mut(), at);
            cx.shell.reveal(Panel::Live);
        }
    }
    mode.game_view.shown = Some((ui.painter().clone(), rect));
    widgets::within(ui, bar.shrink2(vec2(theme::GAP, 4.0)), |ui| toolbar(ui, mode, cx, response.has_focus()));
}

impl GameView {
    /// Called after the game's frame has run, since the panel shows the picture that that frame draws.
    pub fn paint_overlay(&mut self, play: Option<&mut Play>, colliders: bool) {
        if let Some(((painter, rect), play)) = self.shown.take().zip(play) {
            let (overlay, selected) = (GameOverlay::new(play.game(), play.size(), rect), play.selected);
            overlay.paint(&painter, play.game_mut(), selected, colliders);
        }
    }

    fn pass_input(&mut self, ui: &Ui, play: &mut Play, response: &Response, picking: bool) {
        let (rect, size): (Rect, _) = (response.rect, play.size().as_vec2());
        let finger = |id, phase, at: Pos2| InputEvent::Pointer {
            id,
            phase,
            position: from_egui((at - rect.min) / rect.size()) * size,
        };
        let mouse = |play: &mut Play, pinching: bool, phase, at: Pos2| {
            play.input(finger(InputEvent::MOUSE, phase, at));
            if pinching {
                play.input(finger(MIRRORED, phase, rect.center() - (at - rect.center())));
            }
        };
        // egui also reports the first finger on a touch screen as the mouse.
        let is_touched = ui.input(|input| {
            input.any_touches() || input.events.iter().any(|event| matches!(event, Event::Touch { .. }))
        });
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Key { key, physical_key, pressed: down, repeat: false, .. } => {
                    if let Some(button) = button_of(physical_key.unwrap_or(key)) {
                        play.input(InputEvent::Button { button, down });
                    }
                }
                Event::ModifiersChanged(held) => {
                    for (button, down) in
                        [(Button::Shift, held.shift), (Button::Control, held.ctrl), (Button::Alt, held.alt)]
                    {
                        play.input(InputEvent::Button { button, down });
                    }
                }
                Event::MouseWheel { unit, delta, .. } if response.contains_pointer() => {
                    // A touchpad reports points, and this many feel like one notch.
                    let notch = if unit == eframe::egui::MouseWheelUnit::Point { 100.0 } else { 1.0 };
                    play.input(InputEvent::Wheel(-delta.y / notch));
                }
                Event::Zoom(factor) if response.contains_pointer() => {
                    play.input(InputEvent::of_touchpad_pinch(factor))
                }
                Event::Touch { id, phase, pos, .. } => {
                    let phase = match phase {
                        TouchPhase::Start if picking || !rect.contains(pos) => continue,
                        TouchPhase::Start => PointerPhase::Down,
                        TouchPhase::Move => PointerPhase::Move,
                        TouchPhase::End => PointerPhase::Up,
                        TouchPhase::Cancel => PointerPhase::Cancel,
                    };
                    play.input(finger(id.0, phase, pos));
                }
                Event::PointerMoved(_) | Event::PointerButton { .. } if is_touched => {}
                Event::PointerMoved(at) if self.touching || rect.contains(at) => {
                    mouse(play, self.touching && self.pinching, PointerPhase::Move, at)
                }
                Event::PointerMoved(_) | Event::PointerGone if !self.touching => {
                    mouse(play, false, PointerPhase::Cancel, rect.min)
                }
                Event::PointerButton { pos, button, pressed: down, modifiers }
                    if !down || (response.contains_pointer() && !picking) =>
                {
                    let button = match button {
                        PointerButton::Primary => Button::MouseLeft,
                        PointerButton::Secondary => Button::MouseRight,
                        PointerButton::Middle => Button::MouseMiddle,
                        _ => continue,
                    };
                    if button == Button::MouseLeft && (std::mem::replace(&mut self.touching, down) || down) {
                        self.pinching = if down { modifiers.shift && modifiers.alt } else { self.pinching };
                        mouse(
                            play,
                            self.pinching,
                            if down { PointerPhase::Down } else { PointerPhase::Up },
                            pos,
                        );
                    }
                    play.input(InputEvent::Button { button, down });
                }
                _ => {}
            }
        }
    }
}

fn toolbar(ui: &mut Ui, mode: &mut PlayMode, cx: &mut Context, has_keyboard: bool) {
    ui.spacing_mut().item_spacing.x = 2.0;
    [Command::Restart, Command::Inspect, Command::Colliders].into_iter().for_each(|it| it.tool(ui, cx));
    ui.spacing_mut().item_spacing.x = theme::GAP;
    let Some(play) = &mut mode.play else { return };
    let caption = |speed: f32| format!("{speed}× speed");
    let speeds = widgets::combo("speed").width(92.0).selected_text(caption(play.speed())).show_ui(ui, |ui| {
        for speed in SPEEDS {
            if ui.selectable_label(speed == play.speed(), caption(speed)).clicked() {
                play.set_speed(speed);
            }
        }
    });
    speeds.response.accessible_name("Game speed").on_hover_text("Slow motion, or fast forward");
    ui.add_space(2.0);
    ui.label(widgets::bold(&play.timings().scene().scene));
    ui.weak(format!("Tick {}", play.tick()));
    let (color, state) = match (play.is_outdated, play.is_paused(), has_keyboard) {
        (true, ..) => (theme::error(), "Running the last version without errors"),
        (_, true, _) => (theme::warning(), "Paused"),
        (.., true) => (theme::weak(), "The game has the keyboard"),
        _ => (theme::weak(), "Click the game to give it the keyboard"),
    };
    widgets::from_right(ui, |ui| ui.add(Label::new(RichText::new(state).color(color)).truncate()));
}

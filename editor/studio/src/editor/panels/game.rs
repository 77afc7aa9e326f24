//! The game's panel: shows Play, and passes it the keys and the mouse.

use eframe::egui::{
    CursorIcon, Event, EventFilter, Key, Label, PointerButton, Pos2, Rect, Response, RichText, Role, Sense,
    Ui, WidgetInfo, vec2,
};
use lucide_icons::Icon;
use tickloft_shared::game::Button;
use tickloft_shared::schema::{Fields, Value};
use tickloft_sim::{InputEvent, PointerPhase};

use super::lens::from_egui;
use super::probe::Probe;
use crate::editor::actions::Action;
use crate::editor::dock::Pane;
use crate::editor::log::Level;
use crate::editor::play::Play;
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};

const SPEEDS: [f32; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

#[derive(Default)]
pub struct GameView {
    /// The left button went down on the game, and is still down.
    touching: bool,
}

impl GameView {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (colliders, inspecting) = (workspace.live.colliders, workspace.live.inspecting);
        let Some(play) = &mut workspace.live.play else {
            let advice = "Play runs the open scene here, with the same player as the phone.";
            return widgets::empty_state(ui, Icon::Gamepad2, "The game is not running", advice, |ui| {
                Action::Play.button(ui, workspace);
            });
        };
        let (bar, rect) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + 30.0);
        let response = ui.interact(rect, ui.make_persistent_id("game"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Running game"));
        let unclaimed = ui.memory(|memory| memory.focused().is_none()) && !ui.ctx().any_popup_open();
        if std::mem::take(&mut play.wants_focus)
            || (unclaimed && workspace.dialog.is_none())
            || response.is_pointer_button_down_on()
        {
            response.request_focus();
        }
        let picking = (inspecting || ui.input(|input| input.modifiers.command)) && !self.touching;
        if response.has_focus() {
            let all = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, all));
            play.listen();
            self.pass_input(ui, play, &response, picking);
        }
        if let Err(why) = play.paint(ui, rect) {
            workspace.stop_play();
            return workspace.log.announce(Level::Error, format!("The game stopped.\n{why}"));
        }
        let probe = Probe::new(play.game(), play.size(), rect);
        if let Some(at) = response.hover_pos().filter(|_| picking) {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
            if ui.input(|input| input.pointer.primary_pressed()) {
                play.selected = probe.pick(play.game_mut(), at);
                workspace.reveal.push(Pane::Live);
            }
        }
        let selected = play.selected;
        probe.paint(ui, play.game_mut(), selected, colliders);
        widgets::within(ui, bar.shrink2(vec2(theme::GAP, 4.0)), |ui| {
            toolbar(ui, workspace, response.has_focus())
        });
    }

    fn pass_input(&mut self, ui: &Ui, play: &mut Play, response: &Response, picking: bool) {
        let (rect, size): (Rect, _) = (response.rect, play.size().as_vec2());
        let finger = |phase, at: Pos2| InputEvent::Pointer {
            id: InputEvent::MOUSE,
            phase,
            position: from_egui((at - rect.min) / rect.size()) * size,
        };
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
                Event::PointerMoved(at) if self.touching => play.input(finger(PointerPhase::Move, at)),
                Event::PointerButton { pos, button, pressed: down, .. }
                    if !down || (response.contains_pointer() && !picking) =>
                {
                    let button = match button {
                        PointerButton::Primary => Button::MouseLeft,
                        PointerButton::Secondary => Button::MouseRight,
                        PointerButton::Middle => Button::MouseMiddle,
                        _ => continue,
                    };
                    if button == Button::MouseLeft && (std::mem::replace(&mut self.touching, down) || down) {
                        play.input(finger(if down { PointerPhase::Down } else { PointerPhase::Up }, pos));
                    }
                    play.input(InputEvent::Button { button, down });
                }
                _ => {}
            }
        }
    }
}

fn toolbar(ui: &mut Ui, workspace: &mut Workspace, has_keyboard: bool) {
    ui.spacing_mut().item_spacing.x = 2.0;
    [Action::Restart, Action::Inspect, Action::Colliders].into_iter().for_each(|it| it.tool(ui, workspace));
    ui.spacing_mut().item_spacing.x = theme::GAP;
    let Some(play) = &mut workspace.live.play else { return };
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
        (true, ..) => (theme::ERROR, "Running the last version without errors"),
        (_, true, _) => (theme::WARNING, "Paused"),
        (.., true) => (theme::WEAK, "The game has the keyboard"),
        _ => (theme::WEAK, "Click the game to give it the keyboard"),
    };
    widgets::from_right(ui, |ui| ui.add(Label::new(RichText::new(state).color(color)).truncate()));
}

/// egui and the game call most keys the same.
pub fn button_of(key: Key) -> Option<Button> {
    let name = match key.name() {
        digit if digit.starts_with(|first: char| first.is_ascii_digit()) => format!("Digit{digit}"),
        other => other.to_owned(),
    };
    tickloft_project::document::from_value(&Value::Variant(name, Fields::default())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_digits_and_named_keys_reach_the_game_and_function_keys_do_not() {
        let keys = [Key::W, Key::Num7, Key::ArrowLeft, Key::Space, Key::Escape, Key::F5];
        let expected = [Button::W, Button::Digit7, Button::Left, Button::Space, Button::Escape].map(Some);
        assert_eq!(keys.map(button_of)[..], [&expected[..], &[None]].concat());
    }
}

//! The game's panel: shows Play, and passes it the keys and the mouse.

use eframe::egui::{
    Event, EventFilter, Key, PointerButton, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2,
};
use lucide_icons::Icon;
use tickloft_shared::game::Button;
use tickloft_shared::schema::{Fields, Value};
use tickloft_sim::{InputEvent, PointerPhase};

use super::lens::from_egui;
use crate::editor::actions::Action;
use crate::editor::log::Level;
use crate::editor::play::Play;
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};

/// The finger that the left mouse button stands for.
const MOUSE: u64 = u64::MAX;

#[derive(Default)]
pub struct GameView {
    /// The left button went down on the game, and is still down.
    touching: bool,
}

impl GameView {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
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
        if response.has_focus() {
            let all = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, all));
            play.listen();
            self.pass_input(ui, play, &response);
        }
        widgets::within(ui, bar.shrink2(vec2(10.0, 4.0)), |ui| {
            ui.label(widgets::bold(&play.timings().scene().scene));
            ui.weak(format!("Tick {}", play.tick()));
            widgets::from_right(ui, |ui| match (play.is_paused(), response.has_focus()) {
                (true, _) => ui.colored_label(theme::WARNING, "Paused"),
                (_, true) => ui.weak("The game has the keyboard"),
                _ => ui.weak("Click the game to give it the keyboard"),
            });
        });
        if let Err(why) = play.paint(ui, rect) {
            workspace.stop_play();
            workspace.log.announce(Level::Error, format!("The game stopped.\n{why}"));
        }
    }

    fn pass_input(&mut self, ui: &Ui, play: &mut Play, response: &Response) {
        let (rect, size): (Rect, _) = (response.rect, play.size().as_vec2());
        let finger = |phase, at: Pos2| InputEvent::Pointer {
            id: MOUSE,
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
                    if !down || response.contains_pointer() =>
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

/// egui and the game call most keys the same.
fn button_of(key: Key) -> Option<Button> {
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

//! Gamepads. All of them work the same buttons and sticks.

use gilrs::{Axis, Button as Pad, EventType, Gilrs};
use glam::Vec2;
use tickloft_shared::alloc::graphics;
use tickloft_shared::game::{Button, Stick};
use tickloft_sim::InputEvent;

pub(crate) struct Gamepads {
    /// `None` where the system has no gamepad support; the game still plays by keyboard.
    gilrs: Option<Gilrs>,
    sticks: [Vec2; 2],
}

impl Gamepads {
    pub fn open() -> Self {
        Self { gilrs: Gilrs::new().ok(), sticks: [Vec2::ZERO; 2] }
    }

    pub fn next_input(&mut self) -> Option<InputEvent> {
        let gilrs = self.gilrs.as_mut()?;
        std::iter::from_fn(|| graphics(|| gilrs.next_event()))
            .find_map(|event| translate(event.event, &mut self.sticks))
    }
}

fn translate(event: EventType, sticks: &mut [Vec2; 2]) -> Option<InputEvent> {
    match event {
        EventType::ButtonPressed(pad, _) => Some(InputEvent::Button { button: button(pad)?, down: true }),
        EventType::ButtonReleased(pad, _) => Some(InputEvent::Button { button: button(pad)?, down: false }),
        EventType::AxisChanged(axis, value, _) => tilt(axis, value, sticks),
        // A disconnected gamepad sends no releases for the buttons that it held.
        EventType::Disconnected => {
            *sticks = [Vec2::ZERO; 2];
            Some(InputEvent::ReleaseAll)
        }
        _ => None,
    }
}

/// gilrs reports one axis at a time, with y up.
fn tilt(axis: Axis, value: f32, sticks: &mut [Vec2; 2]) -> Option<InputEvent> {
    let (stick, component, value) = match axis {
        Axis::LeftStickX => (Stick::Left, 0, value),
        Axis::LeftStickY => (Stick::Left, 1, -value),
        Axis::RightStickX => (Stick::Right, 0, value),
        Axis::RightStickY => (Stick::Right, 1, -value),
        _ => return None,
    };
    sticks[stick as usize][component] = value;
    Some(InputEvent::Stick { stick, value: sticks[stick as usize] })
}

fn button(pad: Pad) -> Option<Button> {
    Some(match pad {
        Pad::South => Button::PadSouth,
        Pad::East => Button::PadEast,
        Pad::West => Button::PadWest,
        Pad::North => Button::PadNorth,
        Pad::DPadLeft => Button::PadLeft,
        Pad::DPadRight => Button::PadRight,
        Pad::DPadUp => Button::PadUp,
        Pad::DPadDown => Button::PadDown,
        Pad::LeftTrigger => Button::PadLeftBumper,
        Pad::RightTrigger => Button::PadRightBumper,
        Pad::LeftTrigger2 => Button::PadLeftTrigger,
        Pad::RightTrigger2 => Button::PadRightTrigger,
        Pad::Select => Button::PadSelect,
        Pad::Start => Button::PadStart,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sticks_two_axes_come_together_with_y_down() {
        let mut sticks = [Vec2::ZERO; 2];
        tilt(Axis::LeftStickX, 0.5, &mut sticks);
        tilt(Axis::RightStickX, -1.0, &mut sticks);
        let event = tilt(Axis::LeftStickY, 0.25, &mut sticks);
        assert!(
            matches!(event, Some(InputEvent::Stick { stick: Stick::Left, value }) if value == Vec2::new(0.5, -0.25))
        );
    }
}

//! The desktop window: turns winit's events into the life cycle's.

use std::sync::Arc;
use std::time::Instant;

use glam::{UVec2, Vec2};
use tickloft_shared::game::Button;
use tickloft_sim::{InputEvent, PointerPhase};
use winit::application::ApplicationHandler;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Fullscreen, WindowId};

use super::typing::Typing;
use crate::host::desktop::{gamepads::Gamepads, keys};
use crate::{App, Event, PlayerError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowSize {
    /// The game's view, pixel for pixel.
    View,
    /// As large a multiple of the view as sits easily on the monitor.
    Comfortable,
}

impl crate::Window for winit::window::Window {
    fn refresh_rate(&self) -> Option<f32> {
        Some(self.current_monitor()?.refresh_rate_millihertz()? as f32 / 1000.0)
    }
}

/// Plays in a window until it is closed or the player has shown `frames`. It works once in a process.
pub fn open_window(app: &mut App, size: WindowSize, frames: u64) -> Result<(), PlayerError> {
    run(app, size, frames, false)
}

/// With `until_input_ends`, the end of standard input closes the window too.
pub(super) fn run(
    app: &mut App,
    size: WindowSize,
    frames: u64,
    until_input_ends: bool,
) -> Result<(), PlayerError> {
    let events = EventLoop::new().map_err(|error| {
        let has_display = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
        if cfg!(target_os = "linux") && !has_display {
            no_window("there is no display; run this on a desktop, or under xvfb-run")
        } else {
            no_window(error)
        }
    })?;
    if until_input_ends {
        let proxy = events.create_proxy();
        super::when_input_ends(move || _ = proxy.send_event(()))?;
    }
    let mut desktop = Desktop {
        app,
        size,
        frames,
        window: None,
        gamepads: Gamepads::open(),
        mouse: Vec2::ZERO,
        mouse_down: false,
        typing: Typing::default(),
        result: Ok(()),
    };
    events.run_app(&mut desktop).map_err(no_window)?;
    desktop.result
}

fn no_window(why: impl std::fmt::Display) -> PlayerError {
    PlayerError::Platform(format!("cannot open a window: {why}"))
}

struct Desktop<'a> {
    app: &'a mut App,
    size: WindowSize,
    frames: u64,
    window: Option<Arc<winit::window::Window>>,
    gamepads: Gamepads,
    mouse: Vec2,
    mouse_down: bool,
    typing: Typing,
    result: Result<(), PlayerError>,
}

impl Desktop<'_> {
    fn send(&mut self, event: Event) {
        if self.result.is_ok() {
            self.result = self.app.event(event);
        }
    }

    fn button(&mut self, button: Button, down: bool) {
        self.send(Event::Input(InputEvent::Button { button, down }));
    }

    fn pointer(&mut self, id: u64, phase: PointerPhase, position: Vec2) {
        self.send(Event::Input(InputEvent::Pointer { id, phase, position }));
    }

    fn key(&mut self, key: &KeyEvent) {
        let PhysicalKey::Code(code) = key.physical_key else { return };
        if let Some(button) = keys::button(code) {
            self.button(button, key.state.is_pressed());
        } else if code == KeyCode::F3 && key.state.is_pressed() {
            self.app.next_overlay();
        } else if let (KeyCode::F11, true, Some(window)) = (code, key.state.is_pressed(), &self.window) {
            window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
        }
    }

    /// The key goes on to the game as a button too, where the field swallows all but those that end the typing.
    fn type_key(&mut self, key: &KeyEvent) {
        let Some(field) = self.app.player().active_field() else { return };
        match self.typing.key(key, &field) {
            Ok(edit) => edit.into_iter().for_each(|edit| self.send(Event::Edit(field.id, edit))),
            Err(why) => self.app.player_mut().warn(format_args!("cannot use the clipboard: {why}")),
        }
    }

    fn click(&mut self, button: MouseButton, down: bool) {
        match button {
            MouseButton::Left => {
                self.mouse_down = down;
                self.pointer(
                    InputEvent::MOUSE,
                    if down { PointerPhase::Down } else { PointerPhase::Up },
                    self.mouse,
                );
                self.button(Button::MouseLeft, down);
            }
            MouseButton::Right => self.button(Button::MouseRight, down),
            MouseButton::Middle => self.button(Button::MouseMiddle, down),
            _ => {}
        }
    }

    fn frame(&mut self) {
        while let Some(input) = self.gamepads.next_input() {
            self.send(Event::Input(input));
        }
        if self.result.is_ok() {
            self.result = self.app.frame(Instant::now());
        }
        if let Some(window) = &self.window {
            self.typing.follow(window, self.app.player().active_field().as_ref());
        }
    }

    fn is_over(&self) -> bool {
        self.result.is_err() || self.app.destroyed() || self.app.player().frames() >= self.frames
    }
}

impl ApplicationHandler for Desktop<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.window.is_none() {
            let settings = self.app.player().game().pack().settings();
            let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
            let monitor = monitor.map(|monitor| pixels(monitor.size())).filter(|size| size.min_element() > 0);
            let size = match (self.size, monitor) {
                (WindowSize::Comfortable, Some(monitor)) => comfortable(settings.view, monitor),
                _ => settings.view.round().as_uvec2(),
            };
            let attributes = winit::window::Window::default_attributes()
                .with_title(&settings.name)
                .with_inner_size(PhysicalSize::new(size.x, size.y));
            match events.create_window(attributes).map(Arc::new) {
                Ok(window) => {
                    self.send(Event::WindowGained(window.clone(), pixels(window.inner_size())));
                    self.window = Some(window);
                }
                Err(error) => self.result = Err(no_window(error)),
            }
        }
        self.send(Event::Resume);
    }

    /// The only one is the end of standard input.
    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.send(Event::Destroy);
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.send(Event::Pause);
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.send(Event::Destroy),
            WindowEvent::Resized(size) => self.send(Event::Resized(pixels(size))),
            WindowEvent::Focused(focused) => self.send(Event::Focus(focused)),
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                // A synthetic press is of a key that was down already when the window got the focus.
                if !is_synthetic {
                    self.type_key(&event);
                }
                if !event.repeat {
                    self.key(&event);
                }
            }
            WindowEvent::ModifiersChanged(held) => self.typing.modifiers = held.state(),
            WindowEvent::Ime(event) => {
                if let Some((edit, field)) =
                    self.typing.input_method(event).zip(self.app.player().active_field())
                {
                    self.send(Event::Edit(field.id, edit));
                }
            }
            WindowEvent::MouseInput { button, state, .. } => self.click(button, state.is_pressed()),
            WindowEvent::MouseWheel { delta, .. } => {
                self.send(Event::Input(InputEvent::Wheel(match delta {
                    MouseScrollDelta::LineDelta(_, lines) => -lines,
                    // A touchpad reports pixels, and this many feel like one notch.
                    MouseScrollDelta::PixelDelta(moved) => -moved.y as f32 / 100.0,
                })))
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.mouse = point(position);
                self.pointer(InputEvent::MOUSE, PointerPhase::Move, self.mouse);
            }
            // With its button down, the mouse goes on reporting from outside the window.
            WindowEvent::CursorLeft { .. } if !self.mouse_down => {
                self.pointer(InputEvent::MOUSE, PointerPhase::Cancel, self.mouse)
            }
            WindowEvent::PinchGesture { delta, .. } => {
                self.send(Event::Input(InputEvent::of_touchpad_pinch(1.0 + delta as f32)))
            }
            WindowEvent::Touch(touch) => {
                let phase = match touch.phase {
                    TouchPhase::Started => PointerPhase::Down,
                    TouchPhase::Moved => PointerPhase::Move,
                    TouchPhase::Ended => PointerPhase::Up,
                    TouchPhase::Cancelled => PointerPhase::Cancel,
                };
                self.pointer(touch.id, phase, point(touch.location));
            }
            WindowEvent::RedrawRequested if !self.is_over() => self.frame(),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(ControlFlow::Wait);
        let now = Instant::now();
        match (&self.window, self.app.rest(now)) {
            _ if self.is_over() => events.exit(),
            (Some(window), Some(rest)) if rest.is_zero() => window.request_redraw(),
            (_, Some(rest)) => events.set_control_flow(ControlFlow::WaitUntil(now + rest)),
            _ => {}
        }
    }

    /// Drops the GPU while the connection to the display server is still open, as it requires.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let destroyed = self.app.event(Event::Destroy);
        self.window = None;
        if self.result.is_ok() {
            self.result = destroyed;
        }
    }
}

fn pixels(size: PhysicalSize<u32>) -> UVec2 {
    UVec2::new(size.width, size.height)
}

fn point(position: PhysicalPosition<f64>) -> Vec2 {
    Vec2::new(position.x as f32, position.y as f32)
}

/// A whole multiple keeps pixel art even. A view that is too large for the monitor shrinks to fit.
fn comfortable(view: Vec2, monitor: UVec2) -> UVec2 {
    let scale = (monitor.as_vec2() * 0.85 / view).min_element();
    (view * if scale >= 1.0 { scale.floor() } else { scale }).round().as_uvec2().max(UVec2::ONE)
}

//! Bouncing sprites with no engine: the least that a frame can cost on wgpu.

mod renderer;
#[path = "../../rig.rs"]
mod rig;
mod sprites;

use std::sync::Arc;

use renderer::Renderer;
use sprites::Sprites;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

struct Bare {
    sprites: Sprites,
    stopwatch: rig::Stopwatch,
    shown: Option<(Renderer, Arc<Window>)>,
}

impl ApplicationHandler for Bare {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let attributes = Window::default_attributes().with_inner_size(PhysicalSize::<f32>::from(rig::VIEW));
        let window = Arc::new(events.create_window(attributes).expect("a window"));
        window.request_redraw();
        self.shown = Some((Renderer::new(&window, self.sprites.count()), window));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let (WindowEvent::RedrawRequested, Some((renderer, window))) = (event, &mut self.shown) else {
            return;
        };
        self.stopwatch.start();
        self.sprites.step();
        // With a step a frame the blend is always 1, which the compiler must not know.
        let drawn = renderer.draw(|out| self.sprites.pack(std::hint::black_box(1.0), out));
        if self.stopwatch.stop(drawn) {
            self.shown = None;
            events.exit();
        } else {
            window.request_redraw();
        }
    }
}

fn main() {
    let mut bare = Bare { sprites: Sprites::new(), stopwatch: rig::Stopwatch::from_env(), shown: None };
    EventLoop::new().and_then(|events| events.run_app(&mut bare)).expect("a display");
}

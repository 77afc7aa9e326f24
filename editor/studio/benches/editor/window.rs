//! The editor in a 1920 x 1080 window that is never shown.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use eframe::egui::{self, Event, Key, Modifiers, Pos2, Rect, mutex::RwLock, pos2, vec2};
use eframe::egui_wgpu;
use tickloft::{Editor, Graphics, Setup};
use tickloft_project::Project;
use tickloft_render::{FORMAT, Gpu};

pub struct Window {
    ctx: egui::Context,
    pub editor: Editor,
    device: wgpu::Device,
    frames: u32,
}

pub fn graphics() -> Graphics {
    let Gpu { device, queue, .. } = Gpu::headless(Gpu::backends_from_env()).unwrap();
    let egui = Arc::new(RwLock::new(egui_wgpu::Renderer::new(&device, FORMAT, Default::default())));
    Graphics { device, queue, egui }
}

impl Window {
    pub fn open(graphics: Graphics, project: Project) -> Self {
        let device = graphics.device.clone();
        let editor = Editor::new(graphics, Setup { project: Some(project), ..Setup::default() });
        Self { ctx: egui::Context::default(), editor, device, frames: 0 }
    }

    /// Returns its cost in milliseconds.
    pub fn frame(&mut self, events: Vec<Event>) -> (f64, egui::PlatformOutput) {
        self.frames += 1;
        let input = egui::RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            max_texture_side: Some(4096),
            time: Some(f64::from(self.frames) / 60.0),
            events,
            ..Default::default()
        };
        let start = ThreadTime::now();
        let mut output = self.ctx.run_ui(input, |ui| self.editor.show(ui));
        std::hint::black_box(
            self.ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point),
        );
        let cost = start.elapsed().as_secs_f64() * 1e3;
        output.textures_delta.clear();
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        (cost, output.platform_output)
    }

    /// The middle of a control, which takes a frame as a screen reader would see it. A `*` ends a prefix.
    fn find(&mut self, name: &str) -> Option<Pos2> {
        self.ctx.enable_accesskit();
        let nodes = self.frame(Vec::new()).1.accesskit_update?.nodes;
        self.ctx.disable_accesskit();
        let bounds = nodes
            .iter()
            .find(|(_, node)| {
                node.label().is_some_and(|label| {
                    label == name || name.strip_suffix('*').is_some_and(|start| label.starts_with(start))
                })
            })?
            .1
            .bounds()?;
        Some(pos2(bounds.x0.midpoint(bounds.x1) as f32, bounds.y0.midpoint(bounds.y1) as f32))
    }

    pub fn wait_for(&mut self, name: &str) -> Pos2 {
        let start = Instant::now();
        loop {
            if let Some(at) = self.find(name) {
                return at;
            }
            assert!(start.elapsed() < Duration::from_secs(300), "the editor never showed \"{name}\"");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![event(true), event(false)]);
        self.frame(Vec::new());
    }
}

//! The GPU that the editor shares with egui, and showing the runtime's textures in panels.

use std::sync::Arc;

use eframe::egui::mutex::RwLock;
use eframe::egui::{self, Color32, Rect, TextureId, Ui};
use eframe::egui_wgpu;
use glam::UVec2;

/// The device that the window is drawn with, and egui's renderer on it.
#[derive(Clone)]
pub struct Graphics {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub egui: Arc<RwLock<egui_wgpu::Renderer>>,
}

/// eframe's default options, plus timestamp queries where the GPU has them, for Play's GPU times.
pub fn wgpu_options() -> egui_wgpu::WgpuConfiguration {
    let mut options = egui_wgpu::WgpuConfiguration::default();
    if let egui_wgpu::WgpuSetup::CreateNew(setup) = &mut options.wgpu_setup {
        let usual = setup.device_descriptor.clone();
        setup.device_descriptor = Arc::new(move |adapter| {
            let mut descriptor = usual(adapter);
            descriptor.required_features |= adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
            descriptor
        });
    }
    options
}

/// A texture of the runtime's, made known to egui for as long as this lives.
pub struct EguiTexture {
    graphics: Graphics,
    shown: Option<(TextureId, wgpu::TextureView)>,
}

impl EguiTexture {
    pub fn new(graphics: &Graphics) -> Self {
        Self { graphics: graphics.clone(), shown: None }
    }

    /// The size of texture that fills `rect` pixel for pixel.
    pub fn pixels(&self, ui: &Ui, rect: Rect) -> UVec2 {
        let size = (rect.size() * ui.pixels_per_point()).round();
        let limit = self.graphics.device.limits().max_texture_dimension_2d;
        UVec2::new(size.x as u32, size.y as u32).clamp(UVec2::ONE, UVec2::splat(limit))
    }

    pub fn paint(&mut self, ui: &Ui, rect: Rect, view: &wgpu::TextureView) {
        let (device, filter) = (&self.graphics.device, wgpu::FilterMode::Nearest);
        let id = match &self.shown {
            Some((id, shown)) if shown == view => *id,
            Some((id, _)) => {
                self.graphics.egui.write().update_egui_texture_from_wgpu_texture(device, view, filter, *id);
                *id
            }
            None => self.graphics.egui.write().register_native_texture(device, view, filter),
        };
        self.shown = Some((id, view.clone()));
        ui.painter().image(
            id,
            rect,
            Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
}

impl Drop for EguiTexture {
    fn drop(&mut self) {
        if let Some((id, _)) = &self.shown {
            self.graphics.egui.write().free_texture(id);
        }
    }
}

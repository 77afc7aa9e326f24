//! Begins, counts and times a frame's passes.

use tickloft_shared::Color;
use tickloft_shared::alloc::graphics;
use tickloft_shared::draw::{PassKind, Viewport};

use crate::timer::{MOST_TIMED, Timer};

pub(crate) struct Frame<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    timer: Option<&'a Timer>,
    pub passes: u32,
    /// The kind of each pass so far.
    pub kinds: [PassKind; MOST_TIMED],
}

impl<'a> Frame<'a> {
    pub fn new(encoder: &'a mut wgpu::CommandEncoder, timer: Option<&'a Timer>) -> Self {
        Self { encoder, timer, passes: 0, kinds: [PassKind::Screen; _] }
    }

    /// Runs `draw` in a pass on `views`, which are cleared first unless `clear` is `None`.
    pub fn pass<const N: usize>(
        &mut self,
        kind: PassKind,
        views: [&wgpu::TextureView; N],
        clear: Option<Color>,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) {
        let load = clear.map_or(wgpu::LoadOp::Load, |clear| {
            let [r, g, b, a] = clear.to_unit().map(f64::from);
            wgpu::LoadOp::Clear(wgpu::Color { r: r * a, g: g * a, b: b * a, a })
        });
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &views.map(|view| {
                Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
            }),
            timestamp_writes: self.timer.and_then(|timer| timer.writes(self.passes)),
            ..Default::default()
        };
        let mut pass = graphics(|| self.encoder.begin_render_pass(&descriptor));
        draw(&mut pass);
        graphics(|| drop(pass));
        if let Some(slot) = self.kinds.get_mut(self.passes as usize) {
            *slot = kind;
        }
        self.passes += 1;
    }
}

pub(crate) fn confine(pass: &mut wgpu::RenderPass<'_>, Viewport { origin, size }: Viewport) {
    graphics(|| pass.set_viewport(origin.x as f32, origin.y as f32, size.x as f32, size.y as f32, 0.0, 1.0));
    graphics(|| pass.set_scissor_rect(origin.x, origin.y, size.x, size.y));
}

//! The last bake's frames, for the atlas panel and for thumbnails. It holds the pixels of only those that are on show.

use std::collections::BTreeMap;
use std::sync::Arc;

use eframe::egui::mutex::Mutex;
use eframe::egui::{self, Color32, Mesh, Painter, Pos2, Rect, pos2, vec2};
use eframe::epaint::Vertex;
use glam::Vec2;
use tickloft_bake::Baked;
use tickloft_project::edits::outlines;
use tickloft_shared::game::Component;
use tickloft_shared::ids::FrameId;
use tickloft_shared::pack::{Frame, Page, builtin};

use super::textures::{self, Part, Textures};

/// A page of up to this many pixels is one texture. Of a larger one, each frame has its own.
const MOST_WHOLE_PIXELS: u32 = 1 << 20;

pub struct Pictures {
    pub baked: Arc<Baked>,
    ctx: egui::Context,
    /// Shared with the pictures of earlier bakes.
    textures: Arc<Mutex<Textures>>,
    /// The frames that a project can name.
    pub frames: BTreeMap<String, FrameId>,
}

fn whole(page: &Page) -> Part {
    Part { rect: [0, 0, page.width as u16, page.height as u16], level: 0 }
}

impl Pictures {
    /// Keeps the textures of `old` whose pages have not changed.
    pub fn new(ctx: &egui::Context, baked: Arc<Baked>, old: Option<&Self>) -> Self {
        let textures = old.map(|old| old.textures.clone()).unwrap_or_default();
        textures.lock().keep_only(&baked.pack.pages);
        let glyphs = builtin::FIRST_GLYPH.index()..builtin::COUNT;
        let frames = baked.debug.frames.iter().enumerate();
        let frames = frames.filter(|(at, frame)| !glyphs.contains(at) && !frame.name.contains('#'));
        let frames = frames.map(|(at, frame)| (frame.name.clone(), FrameId(at as u16))).collect();
        Self { ctx: ctx.clone(), textures, frames, baked }
    }

    /// Frees the textures that are no longer painted. It is called in each frame of the editor.
    pub fn tidy(&self) {
        self.textures.lock().begin_pass(self.ctx.cumulative_pass_nr());
    }

    /// Tells how opaque a frame is at a point of its whole picture, as that was before it was trimmed and packed.
    pub fn alpha(&self, frame: &Frame) -> impl Fn(Vec2) -> u8 + use<> {
        let (frame, image) =
            (*frame, textures::unpack(&self.baked.pack.pages[frame.page.index()], frame.rect));
        move |point| {
            let share = (point - frame.trim) / frame.stored_size();
            if !(share.cmpge(Vec2::ZERO) & share.cmplt(Vec2::ONE)).all() {
                return 0;
            }
            let [width, height] = image.size;
            let texel = |share: f32, side: usize| ((share * side as f32) as usize).min(side - 1);
            match frame.rotated {
                true => image[(width - 1 - texel(share.y, width), texel(share.x, height))].a(),
                false => image[(texel(share.x, width), texel(share.y, height))].a(),
            }
        }
    }

    pub fn page(&self, index: usize) -> egui::TextureId {
        let page = &self.baked.pack.pages[index];
        self.textures.lock().get(&self.ctx, page, whole(page))
    }

    /// The picture that stands for a prefab, and its tint.
    pub fn of_prefab(&self, name: &str) -> Option<(FrameId, Color32)> {
        let pack = &self.baked.pack;
        let components = &pack.prefabs.iter().find(|prefab| prefab.name == name)?.components;
        let sprite = components
            .iter()
            .find_map(|any| if let Component::Sprite(it) = any { Some(it) } else { None })?;
        let clip = components.iter().find_map(|any| match any {
            Component::Animator(animator) => Some(pack.art.clips[animator.clip.index()].frames[0].frame),
            _ => None,
        });
        let [red, green, blue, _] = sprite.tint.0;
        Some((clip.or(sprite.frame).unwrap_or(builtin::PIXEL), Color32::from_rgb(red, green, blue)))
    }

    /// Paints a frame upright, as large as fits in `room`.
    pub fn paint(&self, painter: &Painter, room: Rect, frame: FrameId, tint: Color32) {
        let frame = &self.baked.pack.art.frames[frame.index()];
        let size = vec2(frame.stored_size().x, frame.stored_size().y);
        if size.min_elem() < 1.0 {
            return;
        }
        let target = Rect::from_center_size(room.center(), size * (room.size() / size).min_elem());
        // Half a pixel in from the edge, so that the frame's neighbours do not show.
        self.quad(painter, frame, corners(target), 0.5, tint);
    }

    /// Paints triangles of a frame. Each corner has its place on the screen, and its spot of the whole picture in pixels.
    pub fn triangles(
        &self,
        painter: &Painter,
        frame: FrameId,
        all: impl Iterator<Item = [(Pos2, Vec2); 3]>,
        tint: Color32,
    ) {
        let frame = &self.baked.pack.art.frames[frame.index()];
        if frame.rect[2] == 0 || frame.rect[3] == 0 {
            return;
        }
        let (page, part) = (&self.baked.pack.pages[frame.page.index()], Part { rect: frame.rect, level: 0 });
        let mut mesh = Mesh::with_texture(self.textures.lock().get(&self.ctx, page, part));
        for corners in all {
            let [a, b, c] = corners.map(|(_, spot)| (spot - frame.trim) / frame.stored_size());
            let area = (b - a).perp_dot(c - a);
            // What was trimmed away is not in the texture, so the triangle is cut down to what is.
            let kept =
                if area == 0.0 { Vec::new() } else { outlines::clip(&[a, b, c], (Vec2::ZERO, Vec2::ONE)) };
            let first = mesh.vertices.len() as u32;
            for &share in &kept {
                let along = [(share - a).perp_dot(c - a) / area, (b - a).perp_dot(share - a) / area];
                let pos = corners[0].0
                    + (corners[1].0 - corners[0].0) * along[0]
                    + (corners[2].0 - corners[0].0) * along[1];
                let uv = if frame.rotated { pos2(1.0 - share.y, share.x) } else { pos2(share.x, share.y) };
                mesh.vertices.push(Vertex { pos, uv, color: tint });
            }
            (2..kept.len() as u32).for_each(|at| mesh.add_triangle(first, first + at - 1, first + at));
        }
        painter.add(mesh);
    }

    /// Stretches what is stored of a frame, less `inset` pixels at each edge, between four [`corners`].
    pub fn quad(&self, painter: &Painter, frame: &Frame, target: [Pos2; 4], inset: f32, tint: Color32) {
        let (page, [x, y, width, height]) =
            (&self.baked.pack.pages[frame.page.index()], frame.rect.map(f32::from));
        if width * height == 0.0 || !painter.clip_rect().intersects(Rect::from_points(&target)) {
            return;
        }
        let mut textures = self.textures.lock();
        let part = if page.width * page.height <= MOST_WHOLE_PIXELS {
            whole(page)
        } else {
            let shown = target[0].distance(target[1]).max(target[1].distance(target[2]))
                * self.ctx.pixels_per_point();
            let part = Part { rect: frame.rect, level: (width.max(height) / shown.max(1.0)).log2() as u32 };
            if !textures.is_at_hand(page, part) {
                return self.ctx.request_repaint();
            }
            part
        };
        let [left, top, across, down] = part.rect.map(f32::from);
        let source = corners(Rect::from_min_size(pos2(x - left, y - top), vec2(width, height)).shrink(inset));
        let mut mesh = Mesh::with_texture(textures.get(&self.ctx, page, part));
        for (at, pos) in target.into_iter().enumerate() {
            let texel = source[(at + usize::from(frame.rotated)) % 4];
            mesh.vertices.push(Vertex { pos, uv: pos2(texel.x / across, texel.y / down), color: tint });
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3]);
        painter.add(mesh);
    }
}

/// Clockwise from the top left.
pub fn corners(rect: Rect) -> [Pos2; 4] {
    [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()]
}

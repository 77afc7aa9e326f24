//! The last bake's atlas pages as egui textures, for the atlas panel and for thumbnails.

use std::collections::BTreeMap;
use std::sync::Arc;

use eframe::egui::{
    self, Color32, ColorImage, Mesh, Painter, Pos2, Rect, TextureHandle, TextureOptions, pos2, vec2,
};
use eframe::epaint::Vertex;
use glam::Vec2;
use tickloft_bake::Baked;
use tickloft_shared::game::Component;
use tickloft_shared::ids::FrameId;
use tickloft_shared::pack::{Frame, Pack, Page, builtin};

/// A page and its pixels, unpacked.
pub type PageImage = (Arc<Page>, Arc<ColorImage>);

/// Unpacks each page once, off the UI thread.
#[derive(Default)]
pub struct PageImages(Vec<PageImage>);

impl PageImages {
    pub fn of(&mut self, pack: &Pack) -> Vec<PageImage> {
        let image = |page: &Arc<Page>| {
            self.0.iter().find(|(known, _)| Arc::ptr_eq(known, page)).cloned().unwrap_or_else(|| {
                let pixels = page.pixels().unwrap_or_else(|_| vec![0; page.bytes()]);
                let size = [page.width as usize, page.height as usize];
                (page.clone(), Arc::new(ColorImage::from_rgba_premultiplied(size, &pixels)))
            })
        };
        self.0 = pack.pages.iter().map(image).collect();
        self.0.clone()
    }
}

pub struct Pictures {
    pub baked: Arc<Baked>,
    pages: Vec<(Arc<Page>, TextureHandle)>,
    /// Each page's pixels.
    images: Vec<Arc<ColorImage>>,
    /// The frames that a project can name.
    pub frames: BTreeMap<String, FrameId>,
}

impl Pictures {
    /// Keeps the textures of `old` whose pages have not changed.
    pub fn new(ctx: &egui::Context, baked: Arc<Baked>, pages: Vec<PageImage>, old: Option<&Self>) -> Self {
        let options =
            TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
        let texture = |(page, image): PageImage| {
            let known = old.and_then(|old| old.pages.iter().find(|(known, _)| Arc::ptr_eq(known, &page)));
            known.cloned().unwrap_or_else(|| (page, ctx.load_texture("atlas page", image, options)))
        };
        let glyphs = builtin::FIRST_GLYPH.index()..builtin::COUNT;
        let frames = baked.debug.frames.iter().enumerate();
        let frames = frames.filter(|(at, frame)| !glyphs.contains(at) && !frame.name.contains('#'));
        let frames = frames.map(|(at, frame)| (frame.name.clone(), FrameId(at as u16))).collect();
        let images = pages.iter().map(|(_, image)| image.clone()).collect();
        Self { pages: pages.into_iter().map(texture).collect(), images, frames, baked }
    }

    /// How opaque a frame is at a point of its whole picture, as that was before it was trimmed and packed.
    pub fn alpha(&self, frame: &Frame, point: Vec2) -> u8 {
        let stored = (point - frame.trim).floor();
        if stored.min_element() < 0.0 || stored.cmpge(frame.stored_size()).any() {
            return 0;
        }
        let ([left, top, width, _], x, y) =
            (frame.rect.map(usize::from), stored.x as usize, stored.y as usize);
        let (x, y) = if frame.rotated { (width - 1 - y, x) } else { (x, y) };
        self.images[frame.page.index()][(left + x, top + y)].a()
    }

    pub fn page(&self, index: usize) -> egui::TextureId {
        self.pages[index].1.id()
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

    /// Stretches what is stored of a frame, less `inset` pixels at each edge, between four [`corners`].
    pub fn quad(&self, painter: &Painter, frame: &Frame, target: [Pos2; 4], inset: f32, tint: Color32) {
        let (page, texture) = &self.pages[frame.page.index()];
        let [x, y, width, height] = frame.rect.map(f32::from);
        let source = corners(Rect::from_min_size(pos2(x, y), vec2(width, height)).shrink(inset));
        let mut mesh = Mesh::with_texture(texture.id());
        for (at, pos) in target.into_iter().enumerate() {
            let texel = source[(at + usize::from(frame.rotated)) % 4];
            let uv = pos2(texel.x / page.width as f32, texel.y / page.height as f32);
            mesh.vertices.push(Vertex { pos, uv, color: tint });
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3]);
        painter.add(mesh);
    }
}

/// Clockwise from the top left.
pub fn corners(rect: Rect) -> [Pos2; 4] {
    [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()]
}

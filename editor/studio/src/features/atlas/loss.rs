//! Compares a page that is compressed or halved with the art that it was made from.

use std::sync::Arc;

use eframe::egui::{self, Button, ColorImage, TextureHandle, TextureId, TextureOptions, Ui};
use tickloft_bake::art::Original;
use tickloft_shared::game::Quality;
use tickloft_shared::pack::{Page, PageVersion};

use super::background::Background;
use crate::context::baking::pictures::Pictures;
use crate::ui::theme;

/// How much brighter than it is the difference is shown.
const GAIN: u8 = 8;

#[derive(Clone, Copy, Default, PartialEq)]
enum Look {
    #[default]
    Shipped,
    Original,
    Difference,
}

const LOOKS: [(Look, &str, &str); 3] = [
    (Look::Shipped, "Shipped", "As a player sees it"),
    (Look::Original, "Original", "As it was drawn"),
    (Look::Difference, "Difference", "What was lost, eight times as bright"),
];

struct Compared {
    /// In the order of [`LOOKS`].
    textures: [TextureHandle; 3],
    /// The peak signal-to-noise ratio in decibels, over the pixels that show.
    psnr: f64,
}

#[derive(Default)]
pub struct Loss {
    look: Look,
    on_low_tier: bool,
    /// Comparing a large page takes a while, so it waits until the user first chooses a view.
    is_asked: bool,
    compared: Background<(Arc<Page>, Quality), Result<Compared, String>>,
}

fn compare(
    ctx: &egui::Context,
    page: &Page,
    quality: Quality,
    original: &Original,
) -> Result<Compared, String> {
    let all = [0, 0, page.width as u16, page.height as u16];
    let (shipped, drawn) = (page.region_on(quality, all).map_err(|why| why.to_string())?, original.pixels()?);
    let mut difference = vec![0; shipped.len()];
    let (mut squares, mut seen) = (0, 0_u64);
    // Between frames a page holds whatever filled their blocks, which is never drawn.
    let places = original.rects().flat_map(|(corner, size)| {
        (corner.y..corner.y + size.y).flat_map(move |y| (corner.x..corner.x + size.x).map(move |x| (x, y)))
    });
    let places = places.map(|(x, y)| 4 * (y * page.width + x) as usize);
    for at in places.filter(|at| shipped[at + 3] | drawn[at + 3] != 0) {
        let apart: [u8; 4] =
            std::array::from_fn(|channel| shipped[at + channel].abs_diff(drawn[at + channel]));
        squares += apart.iter().map(|&it| u64::from(it).pow(2)).sum::<u64>();
        seen += 4;
        let [red, green, blue, _] = apart.map(|it| it.max(apart[3]).saturating_mul(GAIN));
        difference[at..at + 4].copy_from_slice(&[red, green, blue, 255]);
    }
    let options = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
    let textures = [shipped, drawn, difference].map(|pixels| {
        let image = ColorImage::from_rgba_premultiplied([page.width as usize, page.height as usize], &pixels);
        ctx.load_texture("atlas loss", image, options)
    });
    Ok(Compared { textures, psnr: 10.0 * (255.0 * 255.0 * seen.max(1) as f64 / squares as f64).log10() })
}

fn describe(version: &PageVersion) -> &'static str {
    match (version.is_compressed(), version.is_half) {
        (true, true) => "ETC2 at half size",
        (true, false) => "ETC2",
        (false, true) => "Half size",
        (false, false) => "Lossless",
    }
}

impl Loss {
    pub fn quality(&self) -> Quality {
        if self.on_low_tier { Quality::Low } else { Quality::High }
    }

    /// Shows its row if the page loses anything, and gives the picture to show in place of the page's own.
    pub fn show(&mut self, ui: &mut Ui, pictures: &Pictures, index: usize) -> Option<TextureId> {
        let (page, original) =
            (&pictures.baked.pack.pages[index], pictures.baked.originals.get(index)?.as_ref()?);
        let row = |ui: &mut Ui| {
            for (look, title, about) in LOOKS {
                if ui.add(Button::selectable(self.look == look, title)).on_hover_text(about).clicked() {
                    (self.look, self.is_asked) = (look, true);
                }
            }
            if page.versions.len() > 1 {
                self.is_asked |= ui.checkbox(&mut self.on_low_tier, "Low tier").changed();
            }
            let quality = self.quality();
            let kind = describe(page.version(quality));
            if !self.is_asked {
                ui.weak(kind);
                return None;
            }
            let work = || {
                let (ctx, page, original) = (ui.ctx().clone(), page.clone(), original.clone());
                move || compare(&ctx, &page, quality, &original)
            };
            match self.compared.get(ui, (page.clone(), quality), work) {
                (Some(Ok(Compared { textures, psnr })), true) => {
                    let loss = if psnr.is_finite() { format!("{psnr:.1} dB") } else { "no loss".to_owned() };
                    let about = "The peak signal-to-noise ratio. Higher is nearer to the original";
                    ui.weak(format!("{kind}: {loss}")).on_hover_text(about);
                    return Some(textures[self.look as usize].id());
                }
                (Some(Err(why)), true) => ui.colored_label(theme::error(), why.as_str()),
                _ => ui.weak(format!("{kind}: comparing…")),
            };
            None
        };
        ui.horizontal_wrapped(row).inner
    }
}

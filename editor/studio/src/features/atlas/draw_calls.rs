//! Lists a scene's draw calls, and says why each could not be part of the one before.

use std::sync::Arc;

use eframe::egui::{Align2, Color32, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use tickloft_bake::Baked;
use tickloft_shared::draw::Geometry;
use tickloft_shared::ids::FrameId;
use tickloft_sim::{Game, Options};

use super::LINE;
use super::background::Background;
use super::batch_breaks::{explain, frame_name, page_name};
use crate::context::Context;
use crate::context::baking::pictures::Pictures;
use crate::context::runs::drawn::{DrawnBatch, DrawnFrame};
use crate::ui::theme::{self, GAP};
use crate::ui::widgets;
use crate::wording::count;

#[derive(Default)]
pub struct DrawCalls {
    /// The draw calls of the scene's first frame, keyed by the bake and the scene's name.
    first_frame: Background<(SameBake, String), Result<Vec<Call>, String>>,
}

struct SameBake(Arc<Baked>);

impl PartialEq for SameBake {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

struct Call {
    /// Of sprites and tiles, or for a mesh of triangles.
    count: usize,
    is_mesh: bool,
    page: String,
    first_frame: String,
    why: String,
    /// Advice on how to batch it with the call before, if that is possible.
    advice: Option<&'static str>,
}

fn calls(DrawnFrame { baked, batches }: &DrawnFrame) -> Vec<Call> {
    let call = |(at, own): (usize, &DrawnBatch)| {
        let (why, advice) = explain(baked, at.checked_sub(1).map(|before| &batches[before]), own);
        Call {
            count: own.count,
            is_mesh: own.batch.geometry == Geometry::Mesh,
            page: page_name(baked, own.batch.page),
            first_frame: frame_name(baked, own.first_frame).to_owned(),
            why,
            advice,
        }
    };
    batches.iter().enumerate().map(call).collect()
}

impl DrawCalls {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, pictures: &Pictures) {
        if let Some(drawn) = &cx.runs.drawn {
            return table(ui, pictures, &calls(drawn), "in the running game");
        }
        let (scene, baked) = (&cx.history.focus.scene, &pictures.baked);
        let work = || {
            let (baked, plugins) = (baked.clone(), cx.host.plugins.clone());
            let options = Options { scene: baked.pack.scene_named(scene), plugins, ..Options::default() };
            move || {
                let mut game =
                    Game::new(Arc::new(baked.pack.clone()), options).map_err(|why| why.to_string())?;
                game.frame(0.0, &mut ());
                Ok(calls(&DrawnFrame::of(game.draw_list(), baked)))
            }
        };
        match self.first_frame.get(ui, (SameBake(baked.clone()), scene.clone()), work).0 {
            Some(Ok(calls)) => {
                table(ui, pictures, calls, &format!("as \"{scene}\" starts. Play to follow them live"))
            }
            Some(Err(why)) => widgets::message(ui, Icon::CircleX, theme::error(), why),
            None => drop(ui.weak("Drawing the scene…")),
        }
    }
}

fn table(ui: &mut Ui, pictures: &Pictures, calls: &[Call], when: &str) {
    let total = |is_mesh| calls.iter().filter(|call| call.is_mesh == is_mesh).map(|call| call.count).sum();
    let mut sprites = count(total(false), "sprite", "sprites");
    if total(true) > 0 {
        sprites += &format!(" and {}", count(total(true), "triangle", "triangles"));
    }
    ui.label(format!("{} for {sprites}, {when}.", count(calls.len(), "draw call", "draw calls")));
    ui.spacing_mut().item_spacing.y = 0.0;
    let line = |ui: &Ui, rect: Rect, cells: [&str; 4], color| {
        let starts = [0.0, 64.0, 130.0, 130.0 + (rect.width() * 0.18).min(200.0), rect.width()];
        for (at, text) in cells.into_iter().enumerate() {
            let cell =
                rect.with_min_x(rect.left() + starts[at] + GAP).with_max_x(rect.left() + starts[at + 1]);
            widgets::paint_text(ui, cell, Align2::LEFT_CENTER, text, theme::body(), color);
        }
    };
    let (_, heading) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    line(ui, heading, ["Call", "Sprites", "Page", "Why it starts a new batch"], theme::weak());
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, LINE, calls.len(), |ui, rows| {
        for at in rows {
            let Call { count, is_mesh, page, first_frame, why, advice } = &calls[at];
            let sprites = if *is_mesh { format!("{count} tri.") } else { count.to_string() };
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::hover());
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Label, true, format!("Call {}: {sprites} on {page}. {why}", at + 1))
            });
            if at % 2 == 0 {
                ui.painter().rect_filled(rect, theme::RADIUS, theme::raised());
            }
            line(ui, rect, [&(at + 1).to_string(), &sprites, page, why], theme::text());
            let thumbnail = Rect::from_center_size(rect.left_center() + vec2(50.0, 0.0), vec2(20.0, 20.0));
            let frame: Option<&FrameId> = pictures.frames.get(first_frame);
            frame.inspect(|&&frame| pictures.paint(ui.painter(), thumbnail, frame, Color32::WHITE));
            response.on_hover_text(format!("{why}.\n{}", advice.unwrap_or_default()).trim_end());
        }
    });
}

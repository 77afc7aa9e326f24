//! A tile's animation: a clip of its own set whose frames are other tiles.

use std::time::Duration;

use eframe::egui::{Align2, Button, DragValue, Sense, Ui, vec2};
use lucide_icons::Icon;
use tickloft_project::document::{Clip, FrameName, TileSet};
use tickloft_shared::pack::Cell;

use super::{Draft, close_up, heading};
use crate::features::tiles::sheet::{Sheet, Shown};
use crate::ui::theme::{self, ROW};
use crate::ui::widgets;

/// Frames and their seconds.
type Steps = Vec<(FrameName, f32)>;

const USUAL_SECONDS: f32 = 0.15;

impl Draft<'_> {
    /// The index of a tile's clip among the set's own.
    fn clip_of(&self, tile: u32) -> Option<usize> {
        let name = self.set.tile(tile)?.clip.as_ref()?;
        self.set.clips.iter().position(|clip| clip.name == name.0)
    }

    fn steps(&self, tile: u32) -> Steps {
        let Some(clip) = self.clip_of(tile).map(|at| &self.set.clips[at]) else { return Vec::new() };
        let seconds = |at: usize| clip.durations.get(at).copied().unwrap_or(clip.seconds);
        clip.frames.iter().enumerate().map(|(at, frame)| (frame.clone(), seconds(at))).collect()
    }

    /// Sets a tile's animation, or removes it if there are no steps.
    fn animate(&mut self, tile: u32, steps: Steps) {
        let (known, mut name) = (self.clip_of(tile), TileSet::frame_name(self.name, tile));
        let set = self.edit("Animate tile");
        let Some(&(_, seconds)) = steps.first() else {
            set.change_tile(tile, |tile| tile.clip = None);
            let is_played = |clip: &Clip| {
                set.tiles.iter().any(|tile| tile.clip.as_ref().is_some_and(|name| name.0 == clip.name))
            };
            if let Some(at) = known.filter(|&at| !is_played(&set.clips[at])) {
                set.clips.remove(at);
            }
            return;
        };
        let at = known.unwrap_or_else(|| {
            while set.clips.iter().any(|clip| clip.name == name) {
                name.push('+');
            }
            set.change_tile(tile, |tile| tile.clip = Some(name.as_str().into()));
            set.clips.push(Clip { name, ..Clip::default() });
            set.clips.len() - 1
        });
        let (clip, is_even) = (&mut set.clips[at], steps.iter().all(|step| step.1 == seconds));
        (clip.frames, clip.durations) = steps.into_iter().unzip();
        clip.seconds = seconds;
        clip.durations.retain(|_| !is_even);
    }
}

pub fn add_frames(draft: &mut Draft, sheet: &Sheet, selected: &[u32], tiles: impl Iterator<Item = u32>) {
    let Some(&tile) = selected.first() else { return };
    let mut steps = draft.steps(tile);
    let seconds = steps.last().map_or(USUAL_SECONDS, |step| step.1);
    steps.extend(tiles.filter_map(|tile| Some((sheet.frame_name(tile)?.into(), seconds))));
    draft.animate(tile, steps);
}

pub fn mark(shown: &Shown, set: &TileSet) {
    for tile in set.tiles.iter().filter(|tile| tile.clip.is_some()) {
        let center = shown.rect_of(tile.tile).right_bottom() - vec2(9.0, 9.0);
        shown.painter.circle_filled(center, 8.0, theme::primary());
        shown.painter.text(
            center,
            Align2::CENTER_CENTER,
            Icon::Play.unicode(),
            theme::icons(9.0),
            theme::strong(),
        );
    }
}

pub fn details(
    ui: &mut Ui,
    sheet: &Sheet,
    draft: &mut Draft,
    selected: &mut Vec<u32>,
    adds_frames: &mut bool,
) {
    let Some(tile) =
        heading(ui, selected, "Drag over a row of tiles to make the first play through them all.")
    else {
        return;
    };
    let before = draft.steps(tile);
    if before.is_empty() {
        if let Some(clip) = draft.set.tile(tile).and_then(|tile| tile.clip.as_ref()) {
            ui.weak(format!("It plays the clip {} of an atlas.", clip.0));
        }
        if widgets::button(ui, Icon::Film, "Animate")
            .on_hover_text("The first selected tile plays through all of them")
            .clicked()
        {
            add_frames(draft, sheet, selected, selected.iter().copied());
            *adds_frames = selected.len() == 1;
            selected.truncate(1);
        }
        return;
    }
    let cell = |frame: &FrameName| sheet.tile_of(&frame.0).map_or(Cell::EMPTY, |tile| Cell::new(tile, 0));
    let length: f32 = before.iter().map(|step| step.1).sum();
    let mut left = (ui.input(|input| input.time) % f64::from(length.max(0.001))) as f32;
    let showing = before.iter().find(|step| {
        left -= step.1;
        left < 0.0
    });
    let rect = close_up(ui, sheet, 64.0);
    sheet.paint(ui.painter(), rect, cell(&showing.unwrap_or(&before[0]).0));
    if before.len() > 1 {
        ui.ctx().request_repaint_after(Duration::from_secs_f32((-left).clamp(0.01, 60.0)));
    }

    let mut steps = before.clone();
    ui.horizontal(|ui| {
        let add = ui
            .add(Button::new((widgets::icon(Icon::Plus), "Add frames")).selected(*adds_frames))
            .accessible_name("Add frames");
        *adds_frames ^= add.on_hover_text("While this is on, each tile that you click is added").clicked();
        if widgets::icon_button(ui, Icon::Trash2, "Remove the animation").clicked() {
            steps.clear();
        }
    });
    let (mut removed, mut raised) = (None, None);
    for (at, (frame, seconds)) in steps.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(ROW, ROW), Sense::hover());
            sheet.paint(ui.painter(), rect, cell(frame));
            let field = DragValue::new(seconds)
                .range(0.001..=60.0)
                .clamp_existing_to_range(false)
                .speed(0.005)
                .max_decimals(3)
                .suffix(" s");
            ui.add_sized([72.0, ROW], field).accessible_name(format!("Seconds of frame {}", at + 1));
            let earlier = ui.add_enabled(at > 0, |ui: &mut Ui| {
                widgets::icon_button(ui, Icon::ArrowUp, &format!("Play frame {} earlier", at + 1))
            });
            raised = raised.or(earlier.clicked().then_some(at));
            removed = removed.or(widgets::icon_button(ui, Icon::X, &format!("Remove frame {}", at + 1))
                .clicked()
                .then_some(at));
        });
    }
    if let Some(at) = removed {
        steps.remove(at);
    } else if let Some(at) = raised {
        steps.swap(at - 1, at);
    }
    if steps != before {
        *adds_frames &= !steps.is_empty();
        draft.animate(tile, steps);
    }
}

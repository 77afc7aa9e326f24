//! An asset's thumbnail and its tooltip.

use eframe::egui::{Align2, Color32, Rect, Ui, vec2};
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::{FrameId, RefKind};

use crate::context::Context;
use crate::ui::theme::{self, GAP};
use crate::ui::{icons, widgets};

/// The frame that stands for an asset, and its tint. While it is `lively`, a clip plays.
fn picture(ui: &Ui, cx: &Context, asset: &Asset, lively: bool) -> Option<(FrameId, Color32)> {
    let pictures = cx.baking.pictures.as_ref()?;
    let (art, debug) = (&pictures.baked.pack.art, &pictures.baked.debug);
    let frame = match asset.kind {
        AssetKind::Ref(RefKind::Prefab) => return pictures.of_prefab(&asset.name),
        AssetKind::Ref(RefKind::Frame) => *pictures.frames.get(&asset.name)?,
        AssetKind::Ref(RefKind::TileSet) => *pictures.frames.get(&format!("{}/0", asset.name))?,
        AssetKind::Ref(RefKind::Clip) => {
            let frames = &art.clips[debug.clips.iter().position(|clip| clip.name == asset.name)?].frames;
            let seconds = frames.first()?.seconds.max(0.02);
            let at = (ui.input(|input| input.time) / f64::from(seconds)) as usize * usize::from(lively);
            if lively {
                ui.ctx().request_repaint_after_secs(seconds);
            }
            frames[at % frames.len()].frame
        }
        _ => return None,
    };
    Some((frame, Color32::WHITE))
}

pub fn thumbnail(ui: &Ui, cx: &Context, room: Rect, asset: &Asset, lively: bool) {
    let waveform =
        cx.baking.waveforms.get(&asset.name).filter(|_| asset.kind == AssetKind::Ref(RefKind::Sound));
    match (picture(ui, cx, asset, lively), &cx.baking.pictures, waveform) {
        (Some((frame, tint)), Some(pictures), _) => pictures.paint(ui.painter(), room, frame, tint),
        (.., Some(waveform)) => {
            waveform.paint(
                ui,
                room,
                if cx.assets.is_playing(&asset.name) { theme::good() } else { theme::accent() },
            );
        }
        _ => {
            let font = theme::icons((room.height() * 0.55).max(14.0));
            ui.painter().text(
                room.center(),
                Align2::CENTER_CENTER,
                icons::asset(asset.kind).unicode(),
                font,
                theme::weak(),
            );
        }
    }
}

pub fn tooltip(ui: &mut Ui, cx: &Context, asset: &Asset) {
    let waveform =
        cx.baking.waveforms.get(&asset.name).filter(|_| asset.kind == AssetKind::Ref(RefKind::Sound));
    if waveform.is_some() || picture(ui, cx, asset, false).is_some() {
        let (_, room) = ui.allocate_space(vec2(160.0, 96.0));
        ui.painter().rect_filled(room, theme::RADIUS, theme::sunken());
        thumbnail(ui, cx, room.shrink(GAP), asset, true);
    }
    ui.label(widgets::bold(&asset.name));
    if let Some(waveform) = waveform {
        ui.label(waveform.facts());
    }
    ui.weak(match asset.kind {
        AssetKind::Ref(RefKind::Prefab) => "Drag it into the scene, or double-click to edit it alone.",
        AssetKind::Ref(RefKind::Frame) => "Drag it into the scene.",
        AssetKind::Ref(RefKind::Sound) => "Click to hear it.",
        AssetKind::Ref(RefKind::Tag | RefKind::Signal | RefKind::Value) | AssetKind::Font => {
            "Double-click to see where it is used."
        }
        AssetKind::Recording => "Double-click to see it among the tests.",
        _ => "Click to open it, or drag it to where it is wanted.",
    });
    ui.weak("Right-click to rename it, delete it or find its uses.");
}

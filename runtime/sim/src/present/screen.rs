//! What happens to the whole picture: the flash, the fade, the grade, and the ready effects.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::draw::{ColorTable, FrameEffects, Post, Wave};
use tickloft_shared::game::Quality;

use crate::core::math::Rect;
use crate::scene::World;

pub(super) fn post(world: &World, blend: f32) -> Post {
    let now = &world.state.now;
    let premultiplied = |color: Color| {
        let [red, green, blue, alpha] = color.to_unit();
        [red * alpha, green * alpha, blue * alpha, alpha]
    };
    let (color, decay) = world.effects.screen.flash;
    let flash = premultiplied(color.map_or(Color::CLEAR, |color| color.faded(decay.share())));
    let fade = premultiplied(now.post.fade(now.steps, blend));
    let grade = now.post.grade(now.steps, blend);
    Post {
        gain: grade.gain.into(),
        contrast: grade.contrast,
        saturation: grade.saturation,
        vignette: grade.vignette,
        cover: std::array::from_fn(|channel| fade[channel] + flash[channel] * (1.0 - fade[3])),
    }
}

/// Adds bloom, the colour tables and the shock waves that are in view.
pub(super) fn ready_effects(world: &World, blend: f32, out: &mut FrameEffects) {
    let (level, now) = (world.level, &world.state.now);
    out.bloom = now.post.bloom(now.steps, blend).filter(|_| world.effects.quality != Quality::Low);
    let tables = now.post.tables(now.steps, blend);
    let tables = tables
        .filter_map(|(frame, weight)| ColorTable::of(level.pack.art.frames.get(frame.index())?, weight));
    // A value can carry a frame here from a scene that had its page.
    fill(&mut out.tables, tables.filter(|table| level.scene.pages.contains(&table.page)));
    let waves = world.effects.screen.waves();
    let reach = |wave: &Wave| Rect::around(wave.center, Vec2::splat(wave.radius + wave.width * 0.5));
    fill(&mut out.waves, waves.filter(|wave| reach(wave).meets(world.effects.view)));
}

/// Puts as many items as fit at the start of a list.
pub(super) fn fill<T>(list: &mut [Option<T>], items: impl Iterator<Item = T>) {
    list.iter_mut().zip(items).for_each(|(slot, item)| *slot = Some(item));
}

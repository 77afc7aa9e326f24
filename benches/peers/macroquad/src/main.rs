//! Bouncing sprites in macroquad, which batches `draw_texture` calls by itself.

#[path = "../../rig.rs"]
mod rig;

use macroquad::miniquad::conf::Platform;
use macroquad::prelude::*;
use rig::VIEW;

/// The most that fit under a draw call's 16-bit indices. The default is a twentieth of this.
const BATCH: usize = 16_000;

fn conf() -> macroquad::conf::Conf {
    macroquad::conf::Conf {
        miniquad_conf: Conf {
            window_width: VIEW[0] as i32,
            window_height: VIEW[1] as i32,
            sample_count: 0,
            platform: Platform { swap_interval: Some(0), ..Default::default() },
            ..Default::default()
        },
        default_filter_mode: FilterMode::Nearest,
        draw_call_vertex_capacity: 4 * BATCH,
        draw_call_index_capacity: 6 * BATCH,
        ..Default::default()
    }
}

#[macroquad::main(conf)]
async fn main() {
    let texture = Texture2D::from_rgba8(1, 1, &[255; 4]);
    let (mut positions, mut velocities): (Vec<_>, Vec<_>) = rig::sprites().unzip();
    let (background, tint) = (Color::from(rig::BACKGROUND), Color::from(rig::TINT));
    let mut stopwatch = rig::Stopwatch::from_env();
    loop {
        stopwatch.start();
        for (position, velocity) in positions.iter_mut().zip(&mut velocities) {
            (0..2).for_each(|axis| rig::bounce(&mut position[axis], &mut velocity[axis], VIEW[axis]));
        }
        clear_background(background);
        for [x, y] in &positions {
            draw_texture(&texture, x - 0.5, y - 0.5, tint);
        }
        next_frame().await;
        if stopwatch.stop(positions.len()) {
            return;
        }
    }
}

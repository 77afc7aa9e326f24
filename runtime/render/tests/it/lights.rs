//! What light costs the GPU. The studio's tests look at its pictures.

use glam::Vec3;
use tickloft_render::Offscreen;
use tickloft_shared::alloc;
use tickloft_shared::draw::{DrawnLight, MOST_SHADOW_RAYS, Program, ShadowRay};
use tickloft_shared::game::Quality;

use crate::*;

#[test]
fn two_hundred_lights_add_one_pass_and_one_draw_call_and_make_nothing_in_play() {
    on_each_backend(|_, renderer| {
        let mut list =
            list([16, 16], &[Instance { scale: Vec2::splat(2.0), ..sprite(WHITE_SQUARE, 8.0, 8.0) }]);
        list.programs.push(Program { lit: true, ..Program::PLAIN });
        (list.world_batches[0].lit, list.lights.ambient) = (true, Vec3::ZERO);
        list.lights.lights.reserve_exact(200);
        list.lights.rays.reserve_exact(16 * MOST_SHADOW_RAYS);
        let target = Offscreen::new(renderer, list.viewport.size).unwrap();
        renderer.reserve(target.size(), &list).unwrap();
        let made = renderer.resources_made();
        let light = |nth: usize| DrawnLight {
            position: Vec2::splat(8.0),
            color: [2.0 / 255.0; 3],
            radius: 6.0,
            outer: std::f32::consts::PI,
            shadow: f32::from(nth < 16),
            row: nth as f32,
            ..DrawnLight::default()
        };
        for (count, quality, passes) in
            [(0, Quality::High, 1), (1, Quality::Medium, 2), (200, Quality::Low, 2), (40, Quality::High, 2)]
        {
            list.lights.quality = quality;
            list.lights.lights.clear();
            list.lights.lights.extend((0..count).map(light));
            list.lights.rays.resize(count.min(16) * list.lights.ray_count(), ShadowRay::OPEN);
            let draw =
                || assert_eq!(renderer.draw(&list, target.view(), target.size()).unwrap().passes, passes);
            assert_eq!(alloc::measure(draw).engine, 0);
            assert_eq!((renderer.resources_made(), list.draw_calls()), (made, passes as usize));
        }
        // Faint lights add up, and are not each rounded away.
        let pixels = target.read(renderer).unwrap();
        assert!(
            pixels[4 * (8 * 16 + 8)].abs_diff(80) <= 16 && pixels[0] == 0,
            "{}",
            pixels[4 * (8 * 16 + 8)]
        );
    });
}

//! A tile map, from the simulation's camera to the pixels.

use tickloft_player::{Advance, Canvas};

use crate::*;

#[test]
fn a_map_panned_a_tenth_of_a_pixel_at_a_time_shows_no_seam_at_any_zoom() {
    on_each_backend(|gpu| {
        let mut canvas = Canvas::offscreen(&gpu.device, &gpu.queue, VIEW).unwrap();
        for zoom in [0.77, 1.0, 1.37, 2.5] {
            let mut pack = pack();
            Arc::make_mut(&mut pack.scenes[TILE_SCENE.index()]).settings.camera.zoom = zoom;
            let options = Options { scene: Some(TILE_SCENE), ..Options::default() };
            let mut player = Player::new(Arc::new(pack), options).unwrap();
            for step in 0..30 {
                player.frame(Advance::Step, Some(&mut canvas)).unwrap();
                assert!(pixels(&canvas).iter().all(|pixel| *pixel == GREEN), "zoom {zoom}, step {step}");
            }
            assert!((player.game().draw_list().world.center.x - 253.0).abs() < 0.2, "the camera has to move");
        }
    });
}

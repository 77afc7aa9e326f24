//! What a frame may allocate and create, and what loading keeps.

use tickloft_render::{Offscreen, RenderError};
use tickloft_shared::alloc;

use crate::*;

#[test]
fn a_frame_allocates_nothing_of_ours_and_no_more_in_wgpu_for_more_sprites() {
    on_each_backend(|_, renderer| {
        let target = Offscreen::new(renderer, UVec2::splat(16)).unwrap();
        renderer.reserve(target.size(), &crowd(20_000)).unwrap();
        let [few, many] = [10, 20_000].map(|sprites| {
            let list = crowd(sprites);
            let frames = (0..6).map(|_| {
                let counts = alloc::measure(|| {
                    renderer.draw(&list, target.view(), target.size()).unwrap();
                });
                renderer.wait().unwrap();
                assert_eq!(counts.engine, 0);
                counts.graphics
            });
            frames.min().unwrap()
        });
        println!("wgpu allocates {few} times a frame");
        assert!(few > 0);
        // wgpu's count moves by one or two with how soon the GPU finishes. One list that grew with the
        // sprites would add ten.
        assert!(few.abs_diff(many) <= 4, "{few} for a few sprites, {many} for many");
    });
}

#[test]
fn nothing_is_created_after_a_scene_has_loaded_whatever_turns_on() {
    on_each_backend(|gpu, renderer| {
        let target = Offscreen::new(renderer, UVec2::splat(16)).unwrap();
        renderer.reserve(target.size(), &crowd(500)).unwrap();
        // wgpu's own count, in case the renderer makes something that it forgets to count.
        let held = || {
            let hub = gpu.instance.generate_report().unwrap().hub;
            [hub.buffers, hub.textures, hub.texture_views, hub.bind_groups, hub.render_pipelines]
        };
        let before = (renderer.resources_made(), held());
        let mut lists = [crowd(500), crowd(1), crowd(1), list([8, 16], &[sprite(FLAG, 0.0, 0.0)])];
        lists[1].post.vignette = 0.5;
        lists[2].render_scale = 0.75;
        for list in &lists {
            let counts = alloc::measure(|| {
                renderer.draw(list, target.view(), target.size()).unwrap();
            });
            assert_eq!(counts.engine, 0);
        }
        assert_eq!((renderer.resources_made(), held()), before);

        renderer.draw(&crowd(501), target.view(), target.size()).unwrap();
        assert!(renderer.resources_made() > before.0, "a tool's list may outgrow what was reserved");
    });
}

#[test]
fn a_scene_unloads_the_pages_that_it_does_not_use() {
    on_each_backend(|gpu, renderer| {
        let textures = || gpu.instance.generate_report().unwrap().hub.textures.num_kept_from_user;
        let before = textures();
        renderer.load(&pack(), &[SMOOTH]).unwrap();
        assert_eq!(renderer.loaded_pages().collect::<Vec<_>>(), [SMOOTH]);
        assert_eq!(textures(), before - 1);
        let list = list([4, 4], &[sprite(FLAG, 0.0, 0.0)]);
        assert_eq!(renderer.picture(&list, UVec2::splat(4)), Err(RenderError::PageNotLoaded(SHARP)));
    });
}

#[test]
fn a_new_pack_uploads_only_the_pages_that_changed() {
    on_each_backend(|_, renderer| {
        let made = renderer.resources_made();
        let mut pack = pack();
        renderer.load(&pack, &[SMOOTH, SHARP]).unwrap();
        assert_eq!(renderer.resources_made(), made);
        pack.pages[1] = page(5, 3, Filter::Nearest, |_, _| BLUE);
        renderer.load(&pack, &[SMOOTH, SHARP]).unwrap();
        assert_eq!(renderer.resources_made(), made + 1);
        let rows = draw(renderer, &list([4, 1], &[sprite(RED_SQUARE, 0.0, 0.0), sprite(FLAG, 0.0, 0.0)]));
        assert_eq!(rows[0], [BLUE, BLUE, BLUE, RED]);
    });
}

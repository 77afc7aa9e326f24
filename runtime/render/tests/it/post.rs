//! The post pass and the render scale.

use tickloft_render::Offscreen;
use tickloft_shared::draw::Post;

use crate::*;

#[test]
fn each_effect_changes_the_world_and_leaves_the_hud_alone() {
    on_each_backend(|_, renderer| {
        let mut list = list([32, 32], &[sprite(FLAG, 0.0, 0.0)]);
        list.screen_batches = std::mem::take(&mut list.world_batches);
        list.clear = Color([200, 100, 50, 255]);
        let cases = [
            (Post { gain: [0.5, 1.0, 2.0], ..Post::OFF }, [100, 100, 100], [100, 100, 100]),
            (Post { contrast: 0.5, ..Post::OFF }, [164, 114, 89], [164, 114, 89]),
            (Post { saturation: 0.0, ..Post::OFF }, [118, 118, 118], [118, 118, 118]),
            (Post { vignette: 1.0, ..Post::OFF }, [200, 100, 50], [2, 1, 1]),
            (Post { cover: [0.0, 0.0, 0.5, 0.5], ..Post::OFF }, [100, 50, 152], [100, 50, 152]),
        ];
        for (post, middle, corner) in cases {
            list.post = post;
            let rows = draw(renderer, &list);
            assert_near(rows[16][16], [middle[0], middle[1], middle[2], 255]);
            assert_near(rows[31][31], [corner[0], corner[1], corner[2], 255]);
            assert_eq!(rows[0][..3], [RED, GREEN, BLUE]);
        }
    });
}

#[test]
fn a_lower_render_scale_softens_the_world_in_place_and_keeps_the_hud_sharp() {
    on_each_backend(|_, renderer| {
        renderer.reserve(UVec2::splat(32), &DrawList::with_capacity(2, 1)).unwrap();
        let mut list = list([32, 32], &[sprite(GREEN_SQUARE, 28.0, 28.0), sprite(FLAG, 0.0, 0.0)]);
        list.screen_batches = list.world_batches.split_off(1);
        list.render_scale = 0.5;
        let rows = draw(renderer, &list);
        assert_eq!([rows[26][26], rows[31][31], rows[28][22]], [GREEN, GREEN, MAGENTA]);
        assert_near(rows[28][24], [64, 191, 64, 255]);
        assert_eq!(rows[0][..3], [RED, GREEN, BLUE]);
    });
}

#[test]
fn with_no_effects_there_is_one_pass_and_no_texture_for_it() {
    on_each_backend(|_, renderer| {
        let target = Offscreen::new(renderer, UVec2::splat(8)).unwrap();
        let (mut list, made) = (list([8, 8], &[]), renderer.resources_made());
        assert_eq!(renderer.draw(&list, target.view(), target.size()).unwrap().passes, 1);
        assert_eq!(renderer.resources_made(), made);
        list.post.vignette = 0.1;
        assert_eq!(renderer.draw(&list, target.view(), target.size()).unwrap().passes, 2);
    });
}

//! How a list's batches meet its instances, and the sprites that were sent ahead of it.

use tickloft_render::RenderError;

use crate::*;

#[test]
fn a_batch_that_reaches_past_the_instances_is_an_error_and_not_a_fault_of_the_gpu() {
    on_each_backend(|_, renderer| {
        let mut list = crowd(3);
        list.instances.pop();
        assert_eq!(renderer.picture(&list, UVec2::ONE), Err(RenderError::BadBatch));
    });
}

#[test]
fn sprites_sent_ahead_give_the_same_picture_and_a_list_that_miscounts_them_is_refused() {
    on_each_backend(|_, renderer| {
        let sprites = [sprite(RED_SQUARE, 4.0, 4.0), sprite(GREEN_SQUARE, 8.0, 8.0), sprite(FLAG, 7.0, 7.0)];
        let whole = list([16, 16], &sprites);
        let expected = draw(renderer, &whole);
        let rest = DrawList { sent: 2, instances: sprites[2..].to_vec(), ..whole };
        renderer.outlet().unwrap().send(&sprites[..2]);
        assert_eq!(draw(renderer, &rest), expected);

        renderer.outlet().unwrap().send(&sprites[..1]);
        assert!(matches!(renderer.picture(&rest, UVec2::splat(16)), Err(RenderError::BadBatch)));
        assert_eq!(draw(renderer, &list([16, 16], &sprites)), expected);
    });
}

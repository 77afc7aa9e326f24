//! What happens to the whole picture: the flash, the fade and the grade.

use tickloft_shared::Color;
use tickloft_shared::draw::Post;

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

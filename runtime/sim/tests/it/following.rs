//! What travels with the camera holds still on the screen, and the still world moves as one.

use glam::{Vec2, uvec2};
use tickloft_shared::draw::{DrawList, Instance};
use tickloft_shared::game::{Button, Quality};
use tickloft_sim::{Game, InputEvent, Options, Screen};

use crate::play::bake;

const SCREENS: [(u32, u32, Quality); 4] = [
    (1920, 1080, Quality::High),
    (1281, 723, Quality::High),
    (640, 360, Quality::High),
    (2400, 1080, Quality::Medium),
];

/// Pixel art: a hero and a hat, in front of a still sprite on the main layer and one on a far layer.
fn games(scaling: &str, camera: &str, mover: &str) -> impl Iterator<Item = Game> + use<> {
    let scene = format!(
        r#"(scaling: {scaling}, camera: (follow: ["hero"], {camera}), entities: [
            (position: (400, 300), scale: (900, 900), components: [Sprite(frame: "ground/0", layer: "far")]),
            (position: (3000.3, 500.7), scale: (900, 900), components: [Sprite(frame: "ground/0")]),
            (name: "hero", tags: ["hero"], position: (3000, 500), components: [Sprite, {mover}]),
            (parent: "hero", position: (3.3, -9), components: [Sprite]),
        ])"#
    );
    let pack = bake(&scene, &[], &[]);
    SCREENS.into_iter().map(move |(width, height, quality)| {
        let mut game = Game::new(pack.clone(), Options::default()).unwrap();
        game.set_screen(Screen { size: uvec2(width, height), insets: [0; 4] });
        game.set_quality(quality);
        game
    })
}

/// Where each of the four is drawn, in the pixels that the world is drawn to.
fn pixels(list: &DrawList) -> [Vec2; 4] {
    let size = (list.viewport.size.as_vec2() * list.render_scale).round();
    let place = |sprite: &Instance| (sprite.position - list.world.center) / list.world.size * size;
    Vec::from_iter(list.instances.iter().map(place)).try_into().unwrap()
}

#[track_caller]
fn assert_steady(first: [Vec2; 4], now: [Vec2; 4], case: &str) {
    let [far, still, hero, hat] = std::array::from_fn(|nth| now[nth] - first[nth]);
    let is_whole = |moved: Vec2| moved.abs_diff_eq(moved.round(), 0.03);
    assert!(is_whole(far) && is_whole(still), "{case}: the world moved by {far} and {still}");
    assert!(
        hero.abs().max(hat.abs()).max_element() < 0.03,
        "{case}: the hero moved by {hero} and the hat by {hat}"
    );
}

#[test]
fn at_any_screen_scaling_zoom_speed_smoothing_and_display_rate() {
    for scaling in ["PixelPerfect", "Fit", "Expand"] {
        for (camera, velocity) in
            [("", "37, 0"), ("smoothing: 0", "-11, 73"), ("zoom: 1.3, look_ahead: (0.2, 0)", "140, -5")]
        {
            for (nth, mut game) in
                games(scaling, camera, &format!("Body(velocity: ({velocity}))")).enumerate()
            {
                (0..300).for_each(|_| _ = game.frame(1.0 / 60.0, &mut ()));
                let first = pixels(game.draw_list());
                for hertz in [60.0, 144.0, 47.0].repeat(12) {
                    game.frame(1.0 / hertz, &mut ());
                    assert_steady(
                        first,
                        pixels(game.draw_list()),
                        &format!("{scaling}, {camera}, screen {nth}"),
                    );
                }
                assert!(pixels(game.draw_list())[1].distance(first[1]) > 15.0);
            }
        }
    }
}

fn stop_and_go(game: &mut Game, frame: u32) {
    game.input(InputEvent::Button { button: Button::Right, down: frame % 20 < 7 });
    game.step_frame(&mut ());
}

const WALKER: &str = r#"TopDown(axis: "move", speed: 37, edges: Ignore)"#;

#[test]
fn with_no_smoothing_the_target_keeps_its_place_as_it_stops_and_goes() {
    for mut game in games("Fit", "smoothing: 0", WALKER) {
        game.step_frame(&mut ());
        let first = pixels(game.draw_list());
        for frame in 0..80 {
            stop_and_go(&mut game, frame);
            assert_steady(first, pixels(game.draw_list()), &format!("frame {frame}"));
        }
    }
}

#[test]
fn a_target_that_has_stopped_stays_on_the_ground_while_the_camera_catches_up() {
    for mut game in games("PixelPerfect", "", WALKER) {
        for frame in 0..80 {
            stop_and_go(&mut game, frame);
            if frame % 20 > 8 {
                let drawn = game.draw_list().instances[2].position;
                assert_eq!(drawn, game.entities("hero")[0].position);
            }
        }
    }
}

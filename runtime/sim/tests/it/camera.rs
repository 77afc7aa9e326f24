//! The camera, and how the view meets the screen.

use glam::{Vec2, uvec2, vec2};
use tickloft_shared::game::Button;

use crate::play::{Play, about, near, span};

fn following(camera: &str, rest: &str, settings: &str) -> Play {
    let scene = format!(
        r#"(camera: (follow: ["hero"], {camera}), {rest}
            entities: [(tags: ["hero"], position: (1000, 500), components: [TopDown(axis: "move", speed: 120, edges: Ignore)])])"#
    );
    Play::new(&scene, &[("settings", settings)])
}

fn center(play: &Play) -> Vec2 {
    play.game.camera_view().center
}

#[test]
fn it_opens_on_its_target_and_trails_it_alike_at_any_tick_rate() {
    for rate in [30, 60, 120] {
        let mut play = following("smoothing: 0.25", "", &format!("tick_rate: {rate},"));
        near(center(&play), 1000.0, 500.0, 0.0);
        play.press(Button::Right).run(rate).release(Button::Right);
        let gap = 1120.0 - center(&play).x;
        about(gap, 40.0, 2.0);
        about(1120.0 - center(play.run(rate / 2)).x, gap / 4.0, 0.01);
    }
}

#[test]
fn it_waits_in_its_dead_zone_looks_ahead_and_keeps_within_bounds() {
    let mut play = following("smoothing: 0, dead_zone: (100, 100)", "", "");
    assert_eq!([center(play.press(Button::Right).run(25)).x, center(play.run(35)).x], [1000.0, 1070.0]);
    let mut play = following("smoothing: 0, look_ahead: (0.5, 0)", "", "");
    about(center(play.press(Button::Right).run(180)).x - play.place("hero").x, 60.0, 0.1);
    let mut play = following("", "bounds: (size: (1400, 200)),", "");
    near(center(play.press(Button::Right).run(300)), 1080.0, 100.0, 0.01);
}

#[test]
fn a_zoom_changes_the_view_and_a_shake_only_the_picture() {
    let mut play = following(
        "",
        "rules: [(on: Start, then: [Zoom(to: 2, seconds: 0.5), Shake(strength: 10, seconds: 1)])],",
        "",
    );
    let off = play.watch(70, |play| (play.game.draw_list().world.center - center(play)).length());
    assert!(span(off[..20].to_vec()).1 > 3.0 && off[69] == 0.0, "{off:?}");
    assert_eq!((center(&play), play.game.camera_view().size), (vec2(1000.0, 500.0), vec2(320.0, 180.0)));
}

#[test]
fn the_view_fits_expands_or_keeps_whole_pixels_on_a_wide_screen() {
    let cases = [
        ("Fit", uvec2(311, 0), uvec2(1778, 1000), vec2(640.0, 360.0)),
        ("Expand", uvec2(0, 0), uvec2(2400, 1000), vec2(864.0, 360.0)),
        ("PixelPerfect", uvec2(560, 140), uvec2(1280, 720), vec2(640.0, 360.0)),
    ];
    for (scaling, origin, size, view) in cases {
        let mut play = following("", "", &format!("scaling: {scaling},"));
        let list = play.screen(2400, 1000, [0; 4]).press(Button::Right).run(7).game.draw_list();
        assert_eq!(
            (list.viewport.origin, list.viewport.size, list.world.size.round()),
            (origin, size, view),
            "{scaling}"
        );
        assert_eq!((list.world.center.x * 2.0).fract() == 0.0, scaling == "PixelPerfect");
    }
}

#[test]
fn a_scene_can_have_a_scaling_of_its_own() {
    let scene = r#"(scaling: Expand, rules: [(on: Timer(every: 0.1), then: [Go(scene: "two")])])"#;
    let mut play = Play::new(scene, &[("scenes/two.ron", "()")]);
    play.screen(2400, 1000, [0; 4]);
    assert_eq!([1, 9].map(|steps| play.run(steps).game.draw_list().viewport.size.x), [2400, 1778]);
}

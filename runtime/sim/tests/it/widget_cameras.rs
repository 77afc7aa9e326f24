//! A widget's camera: what it looks at, which layers it draws, and what it costs while it is away.

use glam::{uvec2, vec2};
use tickloft_shared::ids::PageId;

use crate::play::{Play, near};

const PROJECT: &str = r#"(name: "Test", start: "main", view: (640, 360), values: [(name: "a")],
    layers: [(name: "main"), (name: "marks", main_camera: false)])"#;

/// A hero with a marker crosses a map of 200 by 100 tiles.
fn play(widget: &str) -> Play {
    let rows = vec!["0*200"; 100];
    let scene = format!(
        r#"(screens: ["hud"], camera: (position: (400, 300)), tile_maps: [(tile_set: "ground", solid: false, rows: {rows:?})],
            rules: [(on: Timer(every: 0.5), then: [Add(value: "a")])],
            entities: [
                (name: "hero", tags: ["hero"], position: (400, 300), components: [Sprite, Body(velocity: (600, 0))]),
                (parent: "hero", scale: (20, 20), components: [Sprite(layer: "marks")]),
            ])"#
    );
    let hud = format!("(role: Hud, widgets: [(size: (100, 50), {widget})])");
    let mut play = Play::new(&scene, &[("project.ron", PROJECT), ("screens/hud.ron", &hud)]);
    play.screen(1280, 720, [0; 4]);
    play
}

/// How many sprites and tiles the main camera draws, and the widget's.
fn counts(play: &Play) -> [usize; 2] {
    let list = play.game.draw_list();
    [&list.world_batches, &list.cameras.batches]
        .map(|batches| batches.iter().flat_map(|own| list.contents(own)).count())
}

#[test]
fn it_follows_its_target_and_draws_only_its_layers_at_the_screens_resolution() {
    let mut play =
        play(r#"padding: (5, 5), camera: (follow: ["hero"], zoom: 0.25, offset: (0, 8), layers: ["marks"])"#);
    let hero = play.run(10).place("hero");
    let list = play.game.draw_list();
    let pass = &list.cameras.passes[0];
    assert_eq!((pass.size, pass.view.size), (uvec2(180, 80), vec2(360.0, 160.0)));
    near(pass.view.center, hero.x, hero.y + 8.0, 1.0);
    assert_eq!(counts(&play)[1], 1);
    assert!(list.world_batches.iter().flat_map(|own| list.contents(own)).all(|own| own.scale.x != 20.0));
    let shown = list.screen_batches.iter().find(|batch| batch.page == PageId::of_camera(0)).unwrap();
    assert_eq!(list.contents(shown).next().unwrap().scale, vec2(0.5, 0.5));
}

#[test]
fn a_whole_map_fits_the_widget_and_the_default_budget() {
    let mut play = play("camera: (whole: true)");
    let view = play.run(2).game.draw_list().cameras.passes[0].view;
    assert_eq!((view.center, view.size), (vec2(1600.0, 800.0), vec2(3200.0, 1600.0)));
    assert_eq!(counts(&play)[1], 200 * 100 + 1);
    assert!(counts(&play)[0] > 40 * 22);
}

#[test]
fn a_widget_that_is_not_there_draws_nothing() {
    let mut play = play(r#"shown: [(value: "a")], camera: ()"#);
    assert!(play.run(5).game.draw_list().cameras.passes.is_empty() && counts(&play)[1] == 0);
    near(play.run(40).game.draw_list().cameras.passes[0].view.center, 400.0, 300.0, 2.6);
}

//! `PanZoom`, and pinches.

use glam::Vec2;

use crate::play::{Play, about, near, said};
use crate::touch::{entity, logging, scene};

const MAP: &str = "bounds: (size: (2000, 1000)), camera: (position: (1000, 500)),";

/// The scene's script keeps the camera's centre and zoom in `a`, `b` and `c`.
fn map(pan_zoom: &str, more: &[String], own: &str) -> Play {
    let watch = "always on tick { a = view_center().x; b = view_center().y; c = zoom_level() }\n".to_owned();
    let entities = [&[format!("(components: [PanZoom({pan_zoom})])")], more].concat();
    scene(MAP, &entities, &(watch + &logging("", "tap")), own)
}

fn camera(play: &mut Play) -> (Vec2, f32) {
    play.run(1);
    (Vec2::new(play.value("a") as f32, play.value("b") as f32), play.value("c") as f32)
}

#[test]
fn a_drag_pans_within_the_bounds_and_a_tap_does_not() {
    let mut play = map("", &[entity(1, (1000, 500), "")], &logging("entity ", "tap"));
    play.say("touch 100 100 to 104 102 in 3");
    assert_eq!((camera(&mut play).0, said(&mut play)), (Vec2::new(1000.0, 500.0), vec!["tap".into()]));
    near(camera(play.say("drag from entity e to 220 130, wait 30")).0, 1100.0, 550.0, 0.01);
    assert_eq!(said(&mut play), [""; 0], "a pan from an entity that only hears taps is no tap");
    play.say("drag from 10 10 to 630 350, drag from 10 10 to 630 350, expect x of camera == 320, expect y of camera == 180");
}

#[test]
fn a_pinch_and_the_wheel_zoom_about_the_point_under_them_and_stop_at_the_limits() {
    let mut play = map("min_zoom: 0.1", &[], "");
    // (160, 90) of the view shows (840, 410).
    let (center, zoom) = camera(play.say("pinch 160 90 by 2"));
    about(zoom, 2.0, 1e-3);
    near(center, 920.0, 455.0, 0.05);
    let (center, zoom) = camera(play.say("wheel -1 at world 840 410"));
    about(zoom, 2.3, 1e-3);
    near(center + Vec2::new(-160.0, -90.0) / zoom, 840.0, 410.0, 0.05);
    play.say("wheel -50, expect zoom == 3, wheel 50");
    about(camera(&mut play).1, 0.36, 1e-6);
    assert_eq!(said(&mut play), [""; 0]);
}

#[test]
fn a_flick_glides_and_the_finger_that_stops_it_taps_nothing() {
    let mut play = map("", &[], "");
    let flung = camera(play.say("swipe 400 100 to 300 100, wait 3, tap at 9 9")).0;
    assert!(flung.x > 1120.0 && said(&mut play).is_empty(), "{flung}");
    assert_eq!(camera(play.run(20)).0, flung);
    let rested = camera(play.say("swipe 300 100 to 400 100, wait 90")).0;
    assert!(rested.x < flung.x - 200.0 && camera(&mut play).0 == rested, "{rested}");
}

#[test]
fn a_pinch_takes_over_a_drag_that_has_barely_begun_and_hold_leaves_quick_drags_to_the_camera() {
    let entities = [entity(1, (1000, 500), "Draggable"), entity(2, (800, 400), "Draggable(hold: 0.3)")];
    let mut play = map("", &entities, "");
    let home = play.places("e");
    play.say(
        "finger 0 down entity e, finger 0 move 300 180 in 2, finger 1 down 400 180, finger 1 move 500 180 in 5
        finger 0 up, finger 1 up, wait 12, expect zoom > 1.9, pinch 400 100 by 0.5",
    );
    assert_eq!(play.places("e"), home);

    let mut play = map("", &entities, "");
    near(camera(play.say("drag from entity e 2 to 130 80 in 5")).0, 990.0, 500.0, 0.01);
    near(camera(play.say("drag from entity e 2 after 0.4s to world 850 420")).0, 990.0, 500.0, 0.01);
    near(play.places("e")[1], 850.0, 420.0, 0.01);
}

#[test]
fn an_entity_that_hears_a_pinch_keeps_it_from_the_camera_and_two_thumbs_can_still_tap() {
    let own = "on spawn { ammo = 1 }\non pinch { ammo *= amount; self.rotation += twist() }\non finger_up { log(\"{round(ammo)} {round(self.rotation)}\") }";
    let mut play = map("", &[entity(1, (1000, 500), r#"Variables(values: [(value: "ammo")])"#)], own);
    play.say("finger 0 down 320 180, finger 1 down 420 180, finger 1 move 320 480 in 9, finger 0 up, finger 1 up, wait 1");
    assert_eq!((said(&mut play), camera(&mut play)), (vec!["3 90".into()], (Vec2::new(1000.0, 500.0), 1.0)));
    play.say("finger 0 down 20 20, finger 1 down 600 20, wait 3, finger 0 up, finger 1 up, wait 1");
    assert_eq!(said(&mut play), ["tap", "tap"]);
}

#[test]
fn a_gentle_pinch_is_no_pair_of_taps_and_one_on_two_entities_drags_neither() {
    let mut play = map("", &[entity(1, (960, 500), "Draggable"), entity(2, (1040, 500), "Draggable")], "");
    let home = play.places("e");
    about(camera(play.say("pinch 320 180 by 1.12, wait 12")).1, 1.12, 0.01);
    assert_eq!((said(&mut play), play.places("e")), (vec![], home));
    play.say(
        "finger 0 down entity e 1, wait 30, finger 1 down entity e 2, finger 1 move world 1040 550 in 5",
    );
    near(play.say("finger 0 up, finger 1 up, wait 12").places("e")[1], 1040.0, 550.0, 0.01);
}

#[test]
fn the_pool_of_tiles_holds_the_widest_zoom() {
    let row = format!("\"{}\"", ["0"; 220].join(" "));
    let scene = format!(
        r#"(camera: (position: (1760, 1000)), entities: [(components: [PanZoom(min_zoom: 0.19)])],
            tile_maps: [(tile_set: "ground", rows: [{}])])"#,
        vec![row; 125].join(", ")
    );
    let mut play = Play::new(&scene, &[]);
    let drawn = play.say("wheel 50, expect zoom < 0.2").game.draw_list().tiles.count;
    assert!(drawn > 24_000 && play.pool("tiles").capacity >= drawn);
}

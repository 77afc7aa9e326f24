//! Drawing terrain with the pen.

use eframe::egui::{Key, Modifiers};
use glam::vec2;
use tickloft_shared::game::Shape;

use crate::scene_driver::{Designer, points};

fn with_pen(entities: &str) -> Designer {
    let mut user = Designer::starts_on(entities, &[]);
    user.key(Key::P);
    user
}

fn chain(all: &[(i16, i16)]) -> Shape {
    Shape::Chain { points: points(all), closed: false }
}

#[test]
fn clicks_make_a_solid_chain_that_is_one_step_of_undo() {
    let mut user = with_pen("");
    [(100.0, 200.0), (150.0, 180.0), (170.0, 20.0), (180.0, 30.0)].into_iter().for_each(|at| user.picks(at));
    user.key(Key::Backspace);
    user.undoes();
    user.picks_with(Modifiers::SHIFT, (250.0, 188.0));
    user.key(Key::Enter);
    let terrain = user.entities().remove(0);
    assert_eq!((terrain.position, &terrain.components[1].name[..]), (vec2(100.0, 200.0), "Solid"));
    assert_eq!(user.shapes(0).parts[0].shape, chain(&[(0, 0), (50, -20), (150, -20)]));

    // Neither a line that is cancelled nor a Backspace too many takes anything away.
    user.picks((400.0, 50.0));
    (0..2).for_each(|_| user.key(Key::Backspace));
    [(400.0, 50.0), (450.0, 50.0)].into_iter().for_each(|at| user.picks(at));
    user.key(Key::Escape);
    user.key(Key::Enter);
    assert_eq!(user.entities().len(), 1);
    user.undoes();
    assert_eq!(user.entities(), []);
}

#[test]
fn a_line_that_is_closed_is_a_polygon_unless_it_crosses_itself() {
    let mut user = with_pen("");
    let triangle = [(100.0, 100.0), (160.0, 100.0), (100.0, 150.0), (102.0, 101.0)];
    let bow_tie = [(300.0, 100.0), (360.0, 150.0), (360.0, 100.0), (300.0, 160.0), (300.0, 100.0)];
    triangle.into_iter().chain(bow_tie).for_each(|at| user.picks(at));
    assert_eq!(user.shapes(0).parts[0].shape, Shape::Polygon { points: points(&[(0, 0), (60, 0), (0, 50)]) });
    assert!(matches!(user.shapes(1).parts[0].shape, Shape::Chain { closed: true, .. }));
}

#[test]
fn a_freehand_line_is_simplified() {
    let mut user = with_pen("");
    let [start, corner, end] = [(100.0, 200.0), (200.0, 200.0), (260.0, 140.0)].map(|at| user.at(at));
    user.starts_drag(start, corner);
    for step in 1..=20 {
        user.0.hover_at(corner.lerp(end, step as f32 / 20.0));
        user.0.step();
    }
    user.button(end, false);
    user.key(Key::W);
    assert_eq!(user.shapes(0).parts[0].shape, chain(&[(0, 0), (100, 0), (160, -60)]));
}

#[test]
fn a_chain_is_continued_from_either_end_and_closed() {
    let mut user = with_pen(
        "(position: (200, 100), rotation: 90, scale: (2, 2), components: [Collider(shape: Chain(points: [(0, 0), (50, 0)])), Solid])",
    );
    [(201.0, 102.0), (260.0, 100.0), (260.0, 100.0)].into_iter().for_each(|at| user.picks(at));
    assert_eq!(user.shapes(0).parts[0].shape, chain(&[(0, -30), (0, 0), (50, 0)]));
    [(200.0, 200.0), (280.0, 220.0), (260.0, 100.0)].into_iter().for_each(|at| user.picks(at));
    assert_eq!(
        user.shapes(0).parts[0].shape,
        Shape::Polygon { points: points(&[(0, -30), (0, 0), (50, 0), (60, -40)]) }
    );
    assert_eq!(user.entities().len(), 1);
}

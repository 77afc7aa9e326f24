//! The recipes of the manual's page on physics do what it says.

use super::*;
use crate::play::{about, near};

/// Plays with the page's code blocks whose first line is a comment that names their file.
fn with_recipes(entities: &[&str]) -> Play {
    let blocks = include_str!("../../../../../docs/physics.md").split("```").skip(1).step_by(2);
    let files = blocks.filter_map(|block| block.split_once('\n')?.1.strip_prefix("// ")?.split_once('\n'));
    scene_with("", &[&[FLOOR], entities].concat(), "", &Vec::from_iter(files))
}

#[test]
fn a_crate_breaks_only_in_a_long_fall() {
    let mut play = with_recipes(&[r#"(prefab: "crate")"#, r#"(prefab: "crate", position: (100, -200))"#]);
    assert_eq!(play.run(120).count("crate"), 1);
    near(play.place("crate"), 0.0, 184.0, 0.1);
}

#[test]
fn a_bomb_throws_a_crate() {
    let bomb = entity("bomb", (0, 100), r#"Collider, RigidBody, Script(name: "bomb")"#);
    let mut play = with_recipes(&[&bomb, &entity("crate", (50, 184), &format!("{BOX}, RigidBody"))]);
    assert!(play.run(60).place("crate").x > 150.0 && play.count("bomb") == 0);
}

#[test]
fn a_climber_winds_itself_up_to_the_ceiling() {
    let ceiling = entity("ceiling", (0, -16), &format!("{BOX}, Solid"));
    near(
        with_recipes(&[&ceiling, r#"(prefab: "climber", position: (0, 150))"#]).run(180).place("climber"),
        0.0,
        40.0,
        0.5,
    );
}

#[test]
fn a_rope_swings_down_and_hangs() {
    let links = with_recipes(&[r#"(prefab: "rope")"#]).run(900).places("link");
    (0..4).for_each(|nth| near(links[nth], 0.0, 8.0 + 16.0 * nth as f32, 1.0));
}

#[test]
fn a_car_drives() {
    about(
        with_recipes(&[r#"(prefab: "car", position: (0, 170))"#]).run(180).body_velocity("car").x,
        62.8,
        0.5,
    );
}

#[test]
fn a_ragdoll_falls_in_one_piece_and_comes_to_rest() {
    let mut play = with_recipes(&[r#"(prefab: "ragdoll")"#]);
    let (torso, limbs) = (play.run(600).place("ragdoll"), play.places("limb"));
    assert!(
        limbs.len() == 8 && limbs.iter().all(|limb| limb.distance(torso) < 39.0 && limb.y < 200.0),
        "{limbs:?}"
    );
    // The friction in its joints lets it end up kneeling.
    assert!(torso.y > 165.0 && play.body_sleeps("ragdoll"), "{torso}");
}

//! What skeletons put in the draw list.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::draw::Vertex;

use super::{ARM, ART, angles, arm};
use crate::play::{Play, near};

/// Which cells of the art are drawn. The arm uses all six, and the first is the least.
fn cells(play: &Play) -> Vec<u16> {
    play.drawn().iter().map(|it| it.frame - tickloft_shared::pack::builtin::COUNT as u16).collect()
}

#[test]
fn keys_choose_and_tint_attachments_and_change_their_order() {
    let mut play = arm(r#"clip: "grab""#, "", "");
    assert_eq!(cells(play.run(14)), [0, 1]);
    assert_eq!(cells(play.run(1)), [2, 0]);
    assert!(matches!(play.drawn()[0].tint, Color([127 | 128, 127 | 128, 255, 255])), "{:?}", play.drawn()[0]);
    assert_eq!(cells(play.run(15)), [0]);
    assert_eq!(cells(play.run(31)), [0, 1]);
}

#[test]
fn a_later_skin_is_worn_over_an_earlier_and_takes_off_one_that_it_hides() {
    let script = r#"on start { wear("mail")
        wait 0.1
        wear("axe")
        wait 0.1
        wear("mail")
        wait 0.1
        take_off("mail") }"#;
    let mut play = arm("", script, "");
    assert_eq!([3, 6, 6, 6].map(|steps| cells(play.run(steps))), [[3, 5], [3, 4], [3, 5], [0, 1]]);
}

#[test]
fn a_crowd_is_one_draw_call_among_sprites_and_those_out_of_view_are_not_drawn() {
    let scene = r##"(entities: [
        (position: (99, 130), components: [Skeleton(rig: "arm", layer: "crowd", tint: "#030000")]),
        (position: (99, 120), components: [Sprite(frame: "art/0", layer: "crowd", tint: "#020000")]),
        (position: (99, 110), components: [Skeleton(rig: "arm", layer: "crowd", tint: "#010000")]),
        (position: (-85, 140), components: [Skeleton(rig: "arm", layer: "crowd", tint: "#040000")]),
        (position: (-200, 150), components: [Skeleton(rig: "arm", layer: "crowd", tint: "#050000")]),
    ])"##;
    let mut play = Play::new(scene, &[ART, ("rigs/arm.ron", ARM)]);
    assert_eq!(Vec::from_iter(play.run(1).drawn().iter().map(|it| it.tint.0[0])), [1, 1, 2, 3, 3, 4, 4]);
    assert_eq!((play.game.draw_list().draw_calls(), play.pool("triangles").live), (1, 0));
}

#[test]
fn one_that_is_small_is_posed_less_often_and_still_moves_in_every_frame() {
    let script = "on start { self.scale = (0.03, 0.03) }\non tick { move_by((1, 0)) }";
    let seen = arm(r#"clip: "turn""#, script, "")
        .run(2)
        .watch(17, |play| (angles(play)[0], play.drawn()[0].position.x));
    assert_eq!(seen.windows(2).filter(|pair| pair[0].0 != pair[1].0).count(), 4);
    assert!(seen.windows(2).all(|pair| pair[1].1 > pair[0].1), "{seen:?}");
}

#[test]
fn a_squashed_skeleton_becomes_triangles_that_flash_when_it_is_hurt() {
    let scene = r##"(entities: [(position: (100, 100), scale: (2, 1), components: [Skeleton(rig: "arm", clip: "bend"), Health(max: 9, flash: "#ff0000")],
        rules: [(on: Start, then: [Hurt(amount: 1, who: Me)])])])"##;
    let mut play = Play::new(scene, &[ART, ("rigs/arm.ron", ARM)]);
    let list = play.run(1).game.draw_list();
    assert_eq!((list.instances.len(), list.mesh.vertices.len(), list.draw_calls()), (0, 12, 1));
    let corner = list.mesh.vertices[0];
    let expected = Vec2::new(0.75f32.sqrt(), -0.5).rotate(Vec2::splat(-8.0)) * Vec2::new(2.0, 1.0) + 100.0;
    near(corner.position, expected.x, expected.y, 0.01);
    assert!(
        corner.style & Vertex::FLASHES != 0 && corner.edge[0] == 1.0 && corner.edge[3] > 0.5,
        "{corner:?}"
    );
}

#[test]
fn a_mesh_follows_its_bones_by_their_weights_and_its_own_keys() {
    let rig = r#"(bones: [(name: "a", position: (0, 5)), (name: "b", parent: "a", position: (20, 0))],
        slots: [(name: "s", bone: "a", attachments: [(frame: "art/0", position: (8, 0), mesh: (points: [(-8, 0), (8, 8), (32, 0)], triangles: [0, 1, 2],
            bones: [(bone: "a", weights: [0, 0.2, 0]), (bone: "b", weights: [0, 0.2, 1])]))])],
        clips: [(name: "c", bones: [(bone: "b", rotation: [(at: 0, value: 90)])],
            deforms: [(slot: "s", offsets: [(at: 0, value: []), (at: 1, value: [(0, -12)])])])])"#;
    let scene = r#"(entities: [(position: (100, 95), components: [Skeleton(rig: "r", clip: "c")])])"#;
    let mut play = Play::new(scene, &[ART, ("rigs/r.ron", rig)]);
    let vertices = &play.run(30).game.draw_list().mesh.vertices;
    assert_eq!(vertices.len(), 3);
    for (vertex, [x, y]) in vertices.iter().zip([[100.0, 94.0], [114.0, 102.0], [120.0, 120.0]]) {
        near(vertex.position, x, y, 0.01);
    }
    near(vertices[1].uv, 1.0, 1.0, 1e-4);
}

#[test]
fn a_rig_in_a_slot_plays_what_keys_start_or_the_outer_clip_or_its_own() {
    let outer = r##"(bones: [(name: "root")], slots: [(name: "s", bone: "root", tint: "#ff0000", attachments: [(rig: "arm", clip: "turn", rotation: 10)])],
        clips: [(name: "other"), (name: "down"), (name: "cue", slots: [(slot: "s", plays: [(at: 0.25, value: "slow")])])])"##;
    let scene = r#"(entities: [(position: (99, 99), components: [Skeleton(rig: "outer", clip: "other")]),
        (position: (99, 99), components: [Skeleton(rig: "outer", clip: "down")]), (position: (99, 99), components: [Skeleton(rig: "outer", clip: "cue")])])"#;
    let mut play = Play::new(scene, &[ART, ("rigs/arm.ron", ARM), ("rigs/outer.ron", outer)]);
    let drawn = play.run(30).drawn();
    let degrees = drawn.iter().step_by(2).map(|it| (f32::from(it.rotation) * 360.0 / 65_536.0).round());
    assert_eq!(Vec::from_iter(degrees), [70.0, 100.0, 15.0]);
    assert!(drawn.iter().all(|it| it.tint == Color::rgb(0xff0000)));
}

#[test]
fn a_material_shades_a_whole_skeleton_in_one_batch() {
    let scene = r#"(entities: [(position: (99, 99), components: [Skeleton(rig: "arm"), Material(name: "dissolve")])])"#;
    let mut play = Play::new(scene, &[ART, ("rigs/arm.ron", ARM)]);
    let list = play.run(2).game.draw_list();
    assert_eq!((list.instances.len(), list.shading.sprites.len(), list.draw_calls()), (0, 2, 1));
    assert!(list.programs.contains(&list.world_batches[0].program()));
}

#[test]
fn a_clip_that_a_slots_key_starts_fades_in_and_then_begins() {
    let inner = ARM.replace(r#"(name: "slow","#, r#"(name: "slow", fade_in: 0.5,"#);
    let outer = r#"(bones: [(name: "root")], slots: [(name: "s", bone: "root", attachments: [(rig: "arm", clip: "turn")])],
        clips: [(name: "cue", seconds: 2, slots: [(slot: "s", plays: [(at: 0.25, value: "slow")])])])"#;
    let scene = r#"(entities: [(position: (99, 99), components: [Skeleton(rig: "outer", clip: "cue")])])"#;
    let mut play = Play::new(scene, &[ART, ("rigs/arm.ron", inner.as_str()), ("rigs/outer.ron", outer)]);
    // From the 30° at which `turn` stands to the start of `slow`, which then turns 20° a second.
    assert_eq!([15, 15, 15, 30].map(|steps| angles(play.run(steps))[0].round()), [30.0, 15.0, 0.0, 10.0]);
}

#[test]
fn a_clip_that_a_key_starts_at_the_outer_clips_end_fades_in_and_plays_on() {
    let inner = ARM.replace(r#"(name: "slow","#, r#"(name: "slow", fade_in: 0.5,"#);
    let outer = r#"(bones: [(name: "root")], slots: [(name: "s", bone: "root", attachments: [(rig: "arm", clip: "turn")])],
        clips: [(name: "cue", seconds: 0.25, repeat: Once, slots: [(slot: "s", plays: [(at: 0.25, value: "slow")])])])"#;
    let scene = r#"(entities: [(position: (99, 99), components: [Skeleton(rig: "outer", clip: "cue")])])"#;
    let mut play = Play::new(scene, &[ART, ("rigs/arm.ron", inner.as_str()), ("rigs/outer.ron", outer)]);
    assert_eq!([15, 15, 15, 30].map(|steps| angles(play.run(steps))[0].round()), [30.0, 15.0, 0.0, 10.0]);
}

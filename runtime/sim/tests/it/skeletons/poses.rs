//! Constraints, springs, and children on bones.

use glam::Vec2;

use super::{ART, angles, arm, hand};
use crate::play::{Play, about, near, span};

#[test]
fn two_bones_put_their_tip_on_a_target_in_reach_and_point_at_one_beyond() {
    let script = r#"on start { aim("lower", (140, 140), fade: 0)
        wait 0.1
        aim("lower", (100, 400), fade: 0)
        wait 0.1
        stop_aiming("lower", fade: 0.1) }"#;
    let mut play = arm("", script, "");
    near(hand(play.run(2)), 40.0, 40.0, 0.01);
    // It bends clockwise, so the elbow has stayed on the x axis.
    about(angles(&play)[0], 0.0, 0.05);
    near(hand(play.run(7)), 0.0, 80.0, 0.01);
    near(hand(play.run(15)), 80.0, 0.0, 0.01);
}

#[test]
fn constraints_follow_the_nearest_tagged_entity_within_their_limits_also_when_mirrored() {
    let script = r#"on start { self.scale = (-1, 1) }
        on tick { a = bone_angle("head") }"#;
    let bait = r#"(tags: ["bait"], position: (70, 150), components: [Lifetime(seconds: 1)]), (tags: ["bait"], position: (900, 0))"#;
    let mut play = arm(r#"aim_at: ["bait"]"#, script, bait);
    near(hand(play.run(50)), -30.0, 50.0, 0.1);
    about(play.value("a") as f32, 135.0, 0.01);
    near(hand(play.run(40)), -80.0, 0.0, 0.01);
}

#[test]
fn a_collider_on_a_bone_touches_what_it_sweeps_and_does_so_out_of_view_too() {
    let hits = [0, 5000].map(|x| {
        let scene = format!(
            r#"(entities: [
                (name: "it", position: ({x}, 100), components: [Skeleton(rig: "arm", clip: "turn")]),
                (parent: "it", tags: ["blade"], position: (10, 0), components: [OnBone(bone: "hand"), Collider(mask: ["enemy"]), Damage]),
                (tags: ["foe"], position: ({x}, 190), components: [Collider(layers: ["enemy"]), Health(max: 5)]),
            ])"#
        );
        let mut play = Play::new(&scene, &[ART, ("rigs/arm.ron", super::ARM)]);
        near(play.place("blade"), x as f32 + 90.0, 100.0, 0.01);
        let healths = play.watch(45, |play| play.healths("foe")[0]);
        near(play.place("blade"), x as f32, 190.0, 0.01);
        healths.iter().position(|&health| health < 5.0)
    });
    // Two circles of 8 px on a circle of 90 px meet 10.2° apart, and a step turns 2°.
    assert_eq!(hits, [Some(39); 2]);
}

#[test]
fn a_child_is_on_its_bone_in_the_very_step_in_which_a_reaction_cuts_to_another_clip() {
    let script = r#"on signal "two" { animate("down", fade: 0) }"#;
    let mut play = arm(
        r#"clip: "turn""#,
        script,
        r#"(parent: "it", tags: ["child"], components: [OnBone(bone: "hand")])"#,
    );
    for (child, hand) in play.watch(40, |play| (play.place("child"), hand(play))) {
        near(child - 100.0, hand.x, hand.y, 0.01);
    }
    near(hand(&play), 0.0, 80.0, 0.01);
}

#[test]
fn a_spring_hangs_and_rests_on_tiles_and_circles_and_rules_do_not_see_it() {
    let rope = r#"(bones: [(name: "a"), (name: "b", parent: "a", position: (20, 0)), (name: "c", parent: "b", position: (20, 0), length: 20),
        (name: "end", parent: "c", position: (20, 0))], slots: [(name: "s", bone: "end", attachments: [(frame: "art/0")])],
        springs: [(bones: ["a", "b", "c"], stiffness: 0, avoids: ["enemy"])])"#;
    let scene = r#"(tile_maps: [(tile_set: "ground", solid: true, offset: (176, 130), rows: ["0 0 0 0 0 0 0"])], entities: [
        (name: "free", position: (100, 100), components: [Skeleton(rig: "rope")]),
        (parent: "free", tags: ["end"], components: [OnBone(bone: "end")]),
        (position: (200, 100), components: [Skeleton(rig: "rope")]),
        (position: (400, 100), components: [Skeleton(rig: "rope")]),
        (position: (420, 200), components: [Collider(shape: Circle(radius: 90), layers: ["enemy"])]),
    ])"#;
    let mut play = Play::new(scene, &[ART, ("rigs/rope.ron", rope)]);
    let ends: Vec<Vec2> = play.run(240).drawn().iter().rev().take(3).rev().map(|it| it.position).collect();
    near(ends[0], 100.0, 160.0, 2.0);
    about(ends[1].y, 127.0, 1.5);
    about(ends[2].distance(Vec2::new(420.0, 200.0)), 93.0, 1.5);
    near(play.place("end"), 160.0, 100.0, 0.01);
}

#[test]
fn bones_take_from_their_parents_only_what_they_inherit() {
    let rig = r#"(bones: [(name: "root", rotation: 90, scale: (2, -2)),
        (name: "all", parent: "root", position: (10, 0), rotation: 30),
        (name: "size", parent: "root", position: (10, 0), rotation: 30, inherit: (scale: false)),
        (name: "flat", parent: "root", position: (10, 0), rotation: 30, inherit: (scale: false, mirroring: false)),
        (name: "free", parent: "root", position: (10, 0), rotation: 30, inherit: (position: false, rotation: false, scale: false)),
    ], slots: [(name: "a", bone: "all", attachments: [(frame: "art/0")]), (name: "b", bone: "size", attachments: [(frame: "art/0")]),
        (name: "c", bone: "flat", attachments: [(frame: "art/0")]), (name: "d", bone: "free", attachments: [(frame: "art/0")])])"#;
    let scene = r#"(entities: [(position: (100, 100), components: [Skeleton(rig: "r")])])"#;
    let mut play = Play::new(scene, &[ART, ("rigs/r.ron", rig)]);
    let expected = [
        [100.0, 120.0, 60.0, 2.0, -2.0],
        [100.0, 120.0, 60.0, 1.0, -1.0],
        [100.0, 120.0, 60.0, 1.0, 1.0],
        [110.0, 100.0, 30.0, 1.0, 1.0],
    ];
    assert_eq!(play.run(1).drawn().len(), 4);
    for (it, expected) in play.drawn().iter().zip(expected) {
        let found =
            [it.position.x, it.position.y, f32::from(it.rotation) * 360.0 / 65_536.0, it.scale.x, it.scale.y];
        assert!(
            span((0..5).map(|at| (found[at] - expected[at]).abs())).1 < 0.02,
            "{found:?} for {expected:?}"
        );
    }
}

#[test]
fn a_limb_stays_whole_when_a_later_constraint_turns_its_upper_bone() {
    let rig = super::ARM.replace(
        r#"(bone: "head", kind: LookAt(limit: 45))"#,
        r#"(bone: "upper", kind: LookAt(limit: 180))"#,
    );
    let script = r#"on start { aim("lower", (140, 140), fade: 0); aim("upper", (100, 400), fade: 0) }"#;
    let scene =
        r#"(entities: [(position: (100, 100), components: [Skeleton(rig: "arm"), Script(name: "it")])])"#;
    let mut play = Play::new(scene, &[ART, ("rigs/arm.ron", rig.as_str()), ("scripts/it.tick", script)]);
    near(hand(play.run(2)), -40.0, 40.0, 0.05);
}

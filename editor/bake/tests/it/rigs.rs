//! What is wrong with a rig is told at its line, and a pack with an unsound one is refused.

use std::sync::Arc;

use tickloft_shared::pack::{Pack, Rig, RigPicture};

use crate::*;

const RIG: &str = r#"(
    bones: [(name: "hip"), (name: "leg", parent: "hip", length: 9), (name: "goal")],
    slots: [(name: "s", bone: "leg", attachments: [(name: "m", frame: "dot", mesh: (
        points: [(0, 0), (1, 0), (0, 1)], triangles: [0, 1, 2], bones: [(bone: "hip", weights: [1, 1, 0])]))])],
    constraints: [(bone: "leg", target: "goal")],
    springs: [(bones: ["hip", "leg"])],
    clips: [(name: "run", order: [(at: 0, value: ["s"])],
        bones: [(bone: "hip", rotation: [(at: 0, value: 0), (at: 1, value: 9)])],
        deforms: [(slot: "s", attachment: "m", offsets: [(at: 0, value: [(1, 1)])])])],
)"#;

fn project(rig: &str, entities: &str) -> Folder {
    let other = r#"(bones: [(name: "tail")], clips: [(name: "wag")])"#;
    let scene = format!("(entities: [{entities}])");
    let atlas = r#"(images: ["assets"])"#;
    let folder = Folder::with(&[
        ("rigs/a.ron", rig),
        ("rigs/b.ron", other),
        ("scenes/main.ron", &scene),
        ("atlases/main.ron", atlas),
    ]);
    folder.draw("assets/dot.png", 2, 2, |_, _| RED);
    folder
}

#[test]
fn each_flaw_of_a_rig_is_reported_at_its_line() {
    let folder = project(RIG, "");
    assert_problems(&folder.open(), &[]);
    for (good, bad, line, words) in [
        (r#"(name: "goal")"#, r#"(name: "goal"), (name: "hip")"#, 2, "another bone is called `hip`"),
        (r#"(name: "goal")"#, r#"(name: "goal", parent: "goal")"#, 2, "does not come after its parent"),
        (r#"bone: "leg", att"#, r#"bone: "legg", att"#, 3, "did you mean `leg`"),
        (r#"frame: "dot""#, r#"frame: "dash""#, 3, "there is no frame `dash`"),
        (
            r#"attachments: ["#,
            r#"attachments: [(name: "in", rig: "b", clip: "run"), "#,
            3,
            "the rig `b` has no rig clip `run`",
        ),
        (r#"attachments: ["#, r#"attachments: [(name: "in", rig: "a"), "#, 3, "it holds itself"),
        ("[0, 1, 2]", "[0, 1, 3]", 4, "a triangle has point 3, of 3"),
        ("[1, 1, 0]", "[1, 1]", 4, "`weights` has 2 items, for 3 points"),
        (r#"(name: "goal")"#, r#"(name: "goal", parent: "leg")"#, 5, "`leg` moves its own target"),
        (r#"(bone: "leg", target"#, r#"(bone: "hip", target"#, 5, "no parent to bend with"),
        (r#"["hip", "leg"]"#, r#"["goal", "leg"]"#, 6, "`leg` is no child of `goal`"),
        (r#"value: ["s"]"#, r#"value: ["s", "s"]"#, 7, "lists `s` twice"),
        ("(at: 0, value: 0)", "(at: 2, value: 0)", 8, "the key at 1 s comes after the one at 2 s"),
        (r#"attachment: "m""#, r#"attachment: "n""#, 9, "has no mesh of this name"),
    ] {
        folder.write("rigs/a.ron", RIG.replace(good, bad));
        assert_problems(&folder.open(), &[(&format!("rigs/a.ron:{line}"), words)]);
    }
}

#[test]
fn a_skeleton_and_its_children_must_name_parts_of_its_own_rig() {
    let entities = r#"(name: "it", components: [Skeleton(rig: "a", clip: "wag")]), (parent: "it", components: [OnBone(bone: "tail")]),
        (name: "plain"), (parent: "plain", components: [OnBone(bone: "hip")])"#;
    let found = problems(&project(RIG, entities).open()).join("\n");
    for words in ["`a` has no rig clip `wag`", "`a` has no bone `tail`", "its parent has no Skeleton"] {
        assert_eq!(found.matches(words).count(), 1, "{found}");
    }
}

#[test]
fn a_pack_has_only_the_rigs_in_use_and_is_refused_if_one_is_unsound() {
    let pack = project(RIG, r#"(components: [Skeleton(rig: "a")])"#).bake(Keep::Reached).pack;
    assert_eq!(
        (pack.art.rigs.rigs.len(), pack.art.rigs.part_names[0].as_slice()),
        (1, &["run".to_owned()][..])
    );
    let damages: [fn(&mut Rig); 9] = [
        |rig| rig.bones[0].parent = Some(1),
        |rig| rig.bones[0].rest.scale.x = f32::NAN,
        |rig| rig.slots[0].bone = 3,
        |rig| rig.slots[0].attachments[0].picture = RigPicture::Rig(Default::default(), None),
        |rig| rig.constraints[0].target = Some(1),
        |rig| rig.springs[0].bones.clear(),
        |rig| rig.clips[0].order[0].value.push(0),
        |rig| rig.clips[0].bones[0].rotation[1].at = f32::INFINITY,
        |rig| rig.clips[0].deforms[0].attachment = 1,
    ];
    for (at, damage) in damages.into_iter().enumerate() {
        let mut damaged: Pack = pack.clone();
        damage(&mut Arc::make_mut(&mut damaged.art).rigs.rigs[0]);
        assert!(damaged.validate().is_err(), "damage {at}");
    }
}

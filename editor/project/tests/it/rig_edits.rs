//! Edits to rigs and to graphs of states keep them whole.

use glam::{Affine2, UVec2, vec2};
use tickloft_bake::BakeExt;
use tickloft_project::document::{File, Graph, Rig};
use tickloft_project::edits::rigs::{self, Named, Skinned};
use tickloft_project::edits::selection::RigPart;
use tickloft_project::edits::{graphs, meshes};

use crate::*;

const RIG: &str = r#"(
    bones: [
        (name: "root"),
        (name: "arm", parent: "root", position: (4, 2), rotation: 30, scale: (2, -1), length: 10),
        (name: "hand", parent: "arm", position: (10, 0), rotation: 40, length: 8),
        (name: "leg", parent: "root", position: (-3, 9), rotation: 80, length: 12),
    ],
    slots: [(name: "glove", bone: "hand", attachments: [(frame: "builtin/disc", position: (1, 1))])],
    constraints: [(bone: "hand", kind: LookAt)],
    clips: [(name: "wave", bones: [(bone: "hand", rotation: [(at: 0, value: 9)])],
        constraints: [(constraint: "hand", weight: [(at: 0, value: 1)])])],
)"#;

fn folder() -> Folder {
    Folder::with(&[
        ("rigs/r.ron", RIG),
        (
            "graphs/g.ron",
            r#"(states: [(name: "a", clip: "wave"), (name: "b")], transitions: [(from: ["a"], to: "b"), (to: "a")])"#,
        ),
        ("scripts/s.tick", r#"on tick { animate("wave") }"#),
        (
            "prefabs/p.ron",
            r#"(components: [Skeleton(rig: "r"), Script(name: "s")], children: [(components: [OnBone(bone: "hand")])])"#,
        ),
    ])
}

#[test]
fn art_stays_where_it_lies_as_bones_are_reparented_moved_and_removed() {
    let mut rig = Rig::clone(&folder().open().doc.rigs["r"]);
    let before = rigs::art_pose(&rig, 0, 0).unwrap();
    let stays = |rig: &Rig| assert!(rigs::art_pose(rig, 0, 0).unwrap().abs_diff_eq(before, 0.05), "{rig:#?}");
    assert_eq!(rigs::reparent(&mut rig, 1, Some(2)), None, "a bone cannot hang from its own child");
    assert_eq!(rigs::reparent(&mut rig, 1, Some(3)), Some(2));
    assert_eq!(Vec::from_iter(rig.bones.iter().map(|bone| &*bone.name)), ["root", "leg", "arm", "hand"]);
    stays(&rig);
    for bone in [2, 3] {
        rigs::place_bone(
            &mut rig,
            bone,
            Affine2::from_angle_translation(bone as f32, vec2(7.0, -5.0)),
            false,
        );
        stays(&rig);
    }
    rigs::remove(&mut rig, RigPart::Bone(3));
    stays(&rig);
    assert_eq!((&*rig.slots[0].bone, rig.constraints.len(), rig.clips[0].bones.len()), ("arm", 0, 0));
}

#[test]
fn a_new_name_reaches_tracks_prefabs_graphs_and_scripts() {
    let folder = folder();
    let mut project = folder.open();
    assert!(
        rigs::rename(&project, "r", Named::Part(RigPart::Bone(2)), "leg")
            .unwrap_err()
            .contains("another `leg`")
    );
    for (part, name) in [(RigPart::Bone(2), "paw"), (RigPart::Clip(0), "greet")] {
        project.doc = rigs::rename(&project, "r", Named::Part(part), name).unwrap();
    }
    assert_eq!(project.check(), []);
    assert_eq!(project.doc.scripts["s"].text, r#"on tick { animate("greet") }"#);
    assert_eq!(project.doc.rigs["r"].clips[0].constraints[0].constraint, "paw");
}

#[test]
fn no_run_of_edits_leaves_a_rig_with_an_error() {
    let folder = Folder::with(&[("rigs/r.ron", RIG)]);
    let (mut project, mut random) = (folder.open(), fastrand::Rng::with_seed(1));
    let first = Rig::clone(&project.doc.rigs["r"]);
    for _ in 0..30 {
        let (mut rig, mut done) = (first.clone(), Vec::new());
        Skinned::replace(&mut rig, 0, 0, meshes::cover(UVec2::splat(20), |_| 255, 10.0, 20));
        for _ in 0..10 {
            let (edit, bone, other) =
                (random.u8(0..9), random.usize(..rig.bones.len()), random.usize(..rig.bones.len()));
            let has_length = rig.bones[bone].length > 0.0;
            match edit {
                0 => _ = rigs::add_bone(&mut rig, Some(bone), "bone", [vec2(1.0, 2.0), vec2(9.0, 9.0)]),
                1 => _ = rigs::reparent(&mut rig, bone, Some(other).filter(|&other| other != bone)),
                2 | 3 => rigs::remove(&mut rig, RigPart::Bone(bone)),
                4 if has_length => _ = rigs::add_ik(&mut rig, bone),
                5 if has_length => _ = rigs::add_spring(&mut rig, bone),
                6 if rig.layers.len() < 3 => _ = rigs::add_layer(&mut rig, bone),
                7 => rigs::bind(&mut rig, 0, bone),
                _ => {
                    let mut skinned = Skinned::of(&rig, 0, 0).unwrap();
                    skinned.weigh(&rig, &[bone, other].into());
                    skinned.store(&mut rig);
                }
            }
            done.push((edit, bone, other));
        }
        project.doc.rigs.insert("r".into(), File::new(rig));
        // Only the user can say what was meant by hanging a target from the bones that reach for it.
        let errors = project.check().into_iter().filter(|it| it.is_error()).map(|it| it.message);
        let errors = Vec::from_iter(errors.filter(|message| !message.contains("moves its own target")));
        assert!(errors.is_empty(), "{done:?}: {errors:?}");
    }
}

#[test]
fn transitions_follow_their_states() {
    let mut graph = Graph::clone(&folder().open().doc.graphs["g"]);
    let mut fields = graph.states()[0].clone();
    fields.set("name", tickloft_shared::schema::Value::Text("c".into()));
    graphs::set_state(&mut graph, 0, fields);
    assert_eq!(
        (Graph::sources(graph.transitions()[0]), Graph::text(graph.transitions()[1], "to")),
        (vec!["c"], Some("c"))
    );
    graphs::remove_state(&mut graph, 0);
    assert_eq!(graph.transitions().len(), 0, "one that lost its only source would leave any state");
}

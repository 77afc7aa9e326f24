//! DragonBones' JSON.

use glam::Vec2;
use serde_json::{Value, json};
use tickloft_import::Existing;
use tickloft_project::document::{Rig, Spring};
use tickloft_shared::game::{ConstraintKind, Repeat, sample};

use crate::import_harness::{import, import_map, refusal};
use crate::*;

const CRANE: &str = include_str!("../../../fuzz/seeds/crane_ske.json");
const FILE: &str = "art/crane_ske.json";

fn with_crane(text: &str) -> Folder {
    let folder = Folder::with(&[
        (FILE, text),
        ("art/crane_tex.json", include_str!("../../../fuzz/seeds/crane_tex.json")),
    ]);
    folder.draw("art/sheet.png", 16, 8, |_, _| RED);
    folder
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.02, "{found} for {expected}");
}

#[test]
fn an_armature_becomes_a_rig_and_what_is_left_out_is_named() {
    let (project, imported) = import_map(&with_crane(CRANE), FILE);
    assert_eq!(
        (imported.rigs.join(" ").as_str(), imported.rig_clips, imported.frames.len()),
        ("crane lamp", 4, 2)
    );
    for words in ["were left out of the slots: `lamp`", "on the bone: `reach`", "of the events: `half`"] {
        assert!(imported.warnings.iter().any(|it| it.ends_with(words)), "{:#?}", imported.warnings);
    }
    assert_eq!(imported.warnings.len(), 3, "{:#?}", imported.warnings);

    let rig = &project.doc.rigs["crane"];
    assert_eq!(Vec::from_iter(rig.bones.iter().map(|it| &*it.name)), ["base", "arm", "jib", "goal", "sign"]);
    assert_eq!((rig.bones[2].rotation, rig.bones[2].skew, rig.bones[2].inherit.scale), (10.0, 10.0, false));
    assert_eq!(
        (rig.constraints[0].kind, rig.constraints[0].name()),
        (ConstraintKind::TwoBone { clockwise: true }, "lift")
    );
    let [rope, load, lamp] = &rig.slots[..] else { panic!("{:?}", rig.slots) };
    let mesh = rope.attachments[0].mesh.as_ref().unwrap();
    assert_eq!((&*mesh.bones[0].bone, &mesh.bones[0].weights[..]), ("base", &[1.0, 0.5, 0.0][..]));
    assert_eq!(mesh.bones[0].bound, [Vec2::new(0.5, 0.0), Vec2::new(0.0, 0.5), Vec2::new(0.0, 2.5)]);
    // Its pivot is the corner of a picture of 10 by 8 px.
    assert_eq!(
        (load.shows.as_deref(), load.additive, load.attachments[1].position),
        (Some("parts/cut"), true, Vec2::new(8.0, 4.0))
    );
    assert_eq!((&*load.attachments[3].name, load.attachments[3].skin.as_deref()), ("box", Some("night")));
    assert_eq!(
        (lamp.attachments[0].rig.clone(), lamp.attachments[0].clip.as_deref()),
        (Some("lamp".into()), Some("still"))
    );
}

#[test]
fn frames_become_keys_that_follow_the_runtime() {
    let (project, _) = import_map(&with_crane(CRANE), FILE);
    let [turn, reach] = &project.doc.rigs["crane"].clips[..] else { panic!() };
    // The long way round to -10°, and then the short way back to the first frame.
    for (time, degrees) in [(0.25, 180.0), (0.5, 350.0), (0.75, 360.0)] {
        assert_near(sample(&turn.bones[0].rotation, time).unwrap(), degrees);
    }
    // A curve over one frame is three straight pieces. Then it holds, and then it eases in.
    for (time, x) in [(0.1 / 6.0, 1.956), (0.1 / 3.0, 3.912), (0.49, 30.0), (0.7, 60.0), (0.95, 90.0)] {
        assert_near(sample(&turn.bones[1].position, time).unwrap().x, x);
    }
    assert_eq!(
        Vec::from_iter(turn.slots[0].shows.iter().map(|key| key.value.as_deref())),
        [Some("box"), None]
    );
    assert_eq!((turn.slots[1].plays[0].at, &*turn.slots[1].plays[0].value), (0.5, "blink"));
    assert_eq!(turn.order[1].value, ["load", "lamp", "rope"]);
    assert_eq!(turn.deforms[0].offsets[1].value, [Vec2::ZERO, Vec2::new(0.0, 4.0)]);
    assert_eq!((turn.signals[0].at, &*turn.signals[0].signal.0), (0.5, "half"));
    assert_eq!(
        (reach.seconds, reach.repeat, reach.constraints[0].clockwise[0].value),
        (1.6, Repeat::Once, false)
    );
    // Before version 5.5 a frame has a whole transform, and a timeline can run ahead of its animation.
    let blink = &project.doc.rigs["lamp"].clips[1].bones[0];
    for (time, degrees) in [(0.0, 85.0), (0.1, 170.0), (0.3, 0.0), (0.35, 42.5)] {
        assert_near(sample(&blink.rotation, time).unwrap(), degrees);
    }
}

#[test]
fn importing_again_keeps_springs_and_does_not_write_over_an_edited_rig() {
    let folder = with_crane(CRANE);
    let edit = |change: fn(&mut Rig)| {
        let mut project = folder.open();
        change(project.doc.rigs.get_mut("crane").unwrap().edit());
        project.save().unwrap();
    };
    let again = |length: &str| {
        folder.write(FILE, CRANE.replace(r#""length": 40"#, length));
        let warnings = import(&folder, &[folder.path(FILE)]).warnings;
        let rigs = folder.open().doc.rigs;
        (
            rigs.len(),
            rigs["crane"].bones[1].length,
            rigs["crane"].springs.len(),
            warnings.iter().any(|it| it.contains("both changed")),
        )
    };
    import(&folder, &[folder.path("art")]);
    edit(|rig| rig.springs.push(Spring { bones: vec!["jib".into()], ..Spring::default() }));
    assert_eq!(again(r#""length": 41"#), (2, 41.0, 1, false));
    edit(|rig| rig.bones[0].length = 7.0);
    assert_eq!(again(r#""length": 41"#), (2, 41.0, 1, false));
    assert_eq!(again(r#""length": 42"#), (2, 41.0, 1, true));
    folder.open().import_and_save(&[folder.path(FILE)], None, Existing::Replace).unwrap();
    assert_eq!(again(r#""length": 42"#), (2, 42.0, 1, false));
}

#[test]
fn loose_images_stand_in_for_an_atlas_and_missing_ones_are_named() {
    let folder = Folder::with(&[(FILE, CRANE)]);
    folder.draw("art/crane_texture/box.png", 8, 8, |_, _| RED);
    let (project, imported) = import_map(&folder, FILE);
    assert_eq!(project.doc.rigs["lamp"].slots[0].attachments[0].frame, Some("box".into()));
    assert!(
        imported.warnings.iter().any(|it| it.ends_with("left out: `parts/cut`")),
        "{:#?}",
        imported.warnings
    );
}

#[test]
fn a_bone_whose_parent_is_missing_is_a_root_and_is_named() {
    let text = CRANE.replace(r#""arm", "parent": "base""#, r#""arm", "parent": "Base""#);
    let (project, imported) = import_map(&with_crane(&text), FILE);
    assert_eq!(
        (&*project.doc.rigs["crane"].bones[0].name, &project.doc.rigs["crane"].bones[0].parent),
        ("arm", &None)
    );
    assert!(
        imported.warnings.iter().any(|it| it.ends_with("of the bones: `arm`")),
        "{:#?}",
        imported.warnings
    );
}

#[test]
fn what_cannot_be_a_rig_is_refused_with_its_cause() {
    for (good, bad, words) in [
        (r#""5.5""#, r#""3.0""#, "4.0 is the oldest"),
        (
            r#"{"name": "base", "transform""#,
            r#"{"name": "base", "parent": "jib", "transform""#,
            "go round in a circle",
        ),
        (r#""length": 40"#, r#""length": "long""#, "`length` of `arm` is \"long\""),
        (r#""x": 70"#, r#""x": 7e9"#, "a `position` of 7000000000 is outside"),
        (
            r#""type": "armature", "name": "lamp""#,
            r#""type": "armature", "name": "crane""#,
            "armatures nest over 4 deep",
        ),
    ] {
        let why = refusal(&with_crane(&CRANE.replace(good, bad)), FILE);
        assert!(why.contains(words), "{why}");
    }
}

/// The path to every value within this one.
fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(key, it)| pointers(it, format!("{at}/{key}"), all))
        }
        Value::Object(fields) => fields.iter().for_each(|(key, it)| pointers(it, format!("{at}/{key}"), all)),
        _ => {}
    }
    all.push(at);
}

#[test]
fn whatever_a_damaged_file_imports_as_has_no_errors() {
    let (whole, folder, mut places): (Value, _, _) =
        (serde_json::from_str(CRANE).unwrap(), with_crane(CRANE), Vec::new());
    pointers(&whole, String::new(), &mut places);
    let odd = [
        json!(null),
        json!(0),
        json!(-1),
        json!(0.5),
        json!(3),
        json!(1e9),
        json!(""),
        json!("base"),
        json!([]),
        json!({}),
    ];
    let (mut baker, mut accepted, start) = (Baker::default(), 0, folder.open());
    for seed in 0..150u32 {
        let mut damaged = whole.clone();
        for change in 0..3 {
            let hash = xxhash_rust::xxh3::xxh3_64(&(3 * seed + change).to_le_bytes()) as usize;
            let value = damaged.pointer_mut(&places[hash % places.len()]);
            value.into_iter().for_each(|value| *value = odd[(hash >> 20) % odd.len()].clone());
        }
        folder.write(FILE, damaged.to_string());
        let mut project = start.clone();
        if project.import(&[folder.path(FILE)], None).is_ok() {
            let errors = baker.bake(&project, Keep::Everything).err();
            assert!(errors.is_none(), "{}\nin {damaged}", errors.unwrap());
            accepted += 1;
        }
    }
    assert!((30..150).contains(&accepted), "{accepted}");
}

#[test]
fn the_corpus_imports_with_every_animation_and_picture() {
    let Some(corpus) = corpus("skeletons/dragonbones") else { return };
    let folder = Folder::with(&[]);
    let imported = import(&folder, &[corpus]);
    assert_eq!((imported.rigs.len(), imported.rig_clips), (11, 37));
    let project = folder.open();
    assert_problems(&project, &[]);
    assert_eq!(project.doc.rigs["loading"].clips[0].fade_in, 0.2);
    assert!(
        project
            .doc
            .rigs
            .values()
            .flat_map(|rig| rig.attachments())
            .all(|it| it.frame.is_some() || it.rig.is_some())
    );
}

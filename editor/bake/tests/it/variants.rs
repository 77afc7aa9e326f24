//! Prefabs that follow a base.

use tickloft_project::Asset;
use tickloft_project::edits::prefabs;
use tickloft_shared::ids::RefKind;

use crate::*;

const BEETLE: &str = r#"(tags: ["enemy"], scale: (2, 2), components: [Sprite(), Health(max: 3), Lifetime(fade: 0.5)],
    rules: [(on: Start, then: [Signal(signal: "a")])],
    children: [(id: "eye", position: (1, 0), components: [Sprite()]), (id: "leg")])"#;
const BIG: &str = r#"(base: "beetle", tags: ["big"], components: [Health(max: 9)],
    rules: [(on: Start, then: [Signal(signal: "b")])],
    parts: [(part: "eye", position: (4, 0)), (part: "leg", removed: true)], children: [(id: "horn", position: (0, 7))])"#;
/// It gives a field its default, which is not its base's.
const KING: &str = r#"(base: "big", components: [Lifetime(fade: 0), OffScreen()])"#;
/// The same as one prefab.
const WHOLE_KING: &str = r#"(tags: ["enemy", "big"], scale: (2, 2),
    components: [Sprite(), Health(max: 9), Lifetime(fade: 0), OffScreen()],
    rules: [(on: Start, then: [Signal(signal: "a")]), (on: Start, then: [Signal(signal: "b")])],
    children: [(id: "eye", position: (4, 0), components: [Sprite()]), (id: "horn", position: (0, 7))])"#;
const SCENE: &str =
    r#"(entities: [(prefab: "king"), (prefab: "king", parts: [(part: "eye", rotation: 30)])])"#;

fn family(king: &str) -> Folder {
    let files = [("beetle", BEETLE), ("big", BIG), ("king", king)];
    let folder = Folder::with(&[("scenes/main.ron", SCENE)]);
    files.iter().for_each(|(name, text)| folder.write(&format!("prefabs/{name}.ron"), text));
    folder
}

/// What a game has of the scene's entities and their parts, without the names that the bake gave them.
fn placed(project: &Project) -> Vec<String> {
    let pack = bake(project, Keep::Reached).pack;
    let describe = |prefab: &tickloft_shared::pack::Prefab| {
        format!("{:?} {:?} {:?} {}", prefab.tags, prefab.components, prefab.rules, prefab.parts.len())
    };
    let mut all = Vec::new();
    for entity in &pack.scenes[0].entities {
        let prefab = &pack.prefabs[entity.placement.prefab.index()];
        all.push(format!("{:?} {}", entity.placement.transform, describe(prefab)));
        let part = |it: &tickloft_shared::pack::Placement| {
            format!("{:?} {}", it.transform, describe(&pack.prefabs[it.prefab.index()]))
        };
        all.extend(prefab.parts.iter().map(part));
    }
    all
}

#[test]
fn a_variant_of_a_variant_bakes_as_the_same_prefab_written_whole_and_follows_its_base() {
    let (folder, whole) = (family(KING), placed(&family(WHOLE_KING).open()));
    assert_problems(&folder.open(), &[]);
    assert_eq!((placed(&folder.open()), whole.len()), (whole, 6));
    folder.write("prefabs/beetle.ron", BEETLE.replace("(2, 2)", "(3, 3)").replace("max: 3", "max: 4"));
    assert_eq!(placed(&folder.open()), placed(&family(&WHOLE_KING.replace("(2, 2)", "(3, 3)")).open()));
}

#[test]
fn variants_stay_as_they_are_when_their_base_is_renamed_or_deleted() {
    let folder = family(KING);
    let mut project = folder.open();
    let before = placed(&project);
    assert_eq!(project.uses(&[Asset::new(RefKind::Prefab, "big")])[0].file, "prefabs/king.ron");
    project.doc = project.renamed(&Asset::new(RefKind::Prefab, "big"), "huge").unwrap();
    assert_eq!(project.doc.prefabs["king"].base.as_deref(), Some("huge"));
    for (doomed, base) in [("huge", Some("beetle")), ("beetle", None)] {
        project.clone().delete(&mut project.doc, &Asset::new(RefKind::Prefab, doomed));
        project.save().unwrap();
        let saved = folder.open();
        assert_problems(&saved, &[]);
        assert_eq!((saved.doc.prefabs["king"].base.as_deref(), placed(&saved)), (base, before.clone()));
    }
}

#[test]
fn overrides_that_are_applied_to_a_variant_reach_no_further() {
    let mut project = family(KING).open();
    let (before, bases) = (placed(&project), ["beetle", "big"].map(|name| project.doc.prefabs[name].clone()));
    let mut scene = project.doc.scenes["main"].clone();
    let id = scene.entities[1].id;
    prefabs::apply(&mut project.doc, scene.edit().entity_mut(id).unwrap());
    project.doc.scenes.insert("main".into(), scene);
    assert_eq!(placed(&project), [&before[3..], &before[3..]].concat());
    assert_eq!(["beetle", "big"].map(|name| project.doc.prefabs[name].clone()), bases);
}

#[test]
fn a_missing_base_a_ring_of_them_and_a_base_that_contains_its_variant_are_errors() {
    for (king, beetle, expected) in [
        (r#"(base: "bog")"#, BEETLE, "`bog`"),
        (KING, r#"(base: "king")"#, "`king` is a variant of itself: king → big → beetle → king"),
        (KING, r#"(children: [(prefab: "king")])"#, "`king` contains itself"),
        (r#"(base: "big", components: [Health(max: -4)])"#, BEETLE, "prefabs/king.ron:1"),
    ] {
        let folder = family(king);
        folder.write("prefabs/beetle.ron", beetle);
        let found = problems(&folder.open());
        assert!(found.iter().any(|problem| problem.contains(expected)), "{expected}: {found:#?}");
    }
}

#[test]
fn an_override_that_repeats_an_inherited_script_keeps_the_variants_settings() {
    let folder = Folder::with(&[
        ("scripts/walk.tick", "setting pace = 1\nsetting reach = 1\n"),
        ("prefabs/beetle.ron", r#"(components: [Script(name: "walk")])"#),
        ("prefabs/big.ron", r#"(base: "beetle", components: [Script(pace: 2)])"#),
        ("scenes/main.ron", r#"(entities: [(prefab: "big", components: [Script(name: "walk", reach: 3)])])"#),
    ]);
    for is_one_field in [false, true] {
        let mut doc = folder.open().doc;
        let mut scene = doc.scenes["main"].clone();
        let id = scene.entities[0].id;
        let entity = scene.edit().entity_mut(id).unwrap();
        match is_one_field {
            true => prefabs::apply_field(&mut doc, entity, "Script", "name").unwrap(),
            false => prefabs::apply(&mut doc, entity),
        }
        let fields = &doc.prefabs["big"].components[0].fields;
        assert!(fields.get("pace").is_some() && fields.get("reach").is_some(), "{fields:?}");
    }
}

#[test]
fn an_override_that_repeats_the_script_of_a_part_keeps_the_variants_settings() {
    let parts = |fields: &str| format!(r#"parts: [(part: "leg", components: [Script({fields})])]"#);
    let repeat = parts(r#"name: "walk", reach: 3"#);
    let folder = Folder::with(&[
        ("scripts/walk.tick", "setting pace = 1\nsetting reach = 1\n"),
        ("prefabs/beetle.ron", r#"(children: [(id: "leg", components: [Script(name: "walk")])])"#),
    ]);
    folder.write("prefabs/big.ron", format!(r#"(base: "beetle", {})"#, parts("pace: 2")));
    folder.write("prefabs/king.ron", format!(r#"(base: "big", {repeat})"#));
    folder.write("scenes/main.ron", format!(r#"(entities: [(prefab: "big", {repeat})])"#));
    for name in ["big", "king"] {
        let mut doc = folder.open().doc;
        let mut scene = doc.scenes["main"].clone();
        let id = scene.entities[0].id;
        match name {
            "big" => prefabs::apply(&mut doc, scene.edit().entity_mut(id).unwrap()),
            _ => doc.pass_on_to_variants("big"),
        }
        let whole = doc.prefab(name).unwrap();
        let fields = &whole.children[0].components[0].fields;
        assert!(["name", "pace", "reach"].iter().all(|it| fields.get(it).is_some()), "{name}: {fields:?}");
    }
}

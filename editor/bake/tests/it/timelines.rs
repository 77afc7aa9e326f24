//! Timelines as `check`, the bake and renaming see them.

use tickloft_project::Asset;
use tickloft_shared::ids::RefKind;

use crate::*;

const SCENE: &str =
    r#"(entities: [(name: "gun", components: [Sprite, Spawner(prefab: "shot")]), (prefab: "shot")])"#;

fn folder(track: &str) -> Folder {
    Folder::with(&[
        ("scenes/main.ron", SCENE),
        ("prefabs/shot.ron", "(components: [Sprite])"),
        ("prefabs/bomb.ron", "()"),
        ("screens/menu.ron", r#"(widgets: [(name: "logo")])"#),
        ("timelines/t.ron", &format!("(made_for: Scene(name: \"main\"), tracks: [\n{track}\n])")),
    ])
}

#[test]
fn each_slip_in_a_timeline_gives_one_problem_at_its_line() {
    for (track, words) in [
        (r#"Rotation(on: "gun", keys: [(at: 1, value: 0), (at: 0.5, value: 9)])"#, "comes after one at 1 s"),
        (r#"Rotation(on: "gun", keys: [(at: 3, value: 0)])"#, "the timeline ends at 2 s"),
        (r#"Rotation(on: "gnu")"#, "did you mean `gun`?"),
        ("Rotation()", "this track has no entity"),
        (r#"Scale(on: "gun"), Scale(on: "gun")"#, "this one hides it"),
        (r#"Field(on: "gun", field: "Sprite.tnit")"#, "did you mean `Sprite.tint`?"),
        (r#"Field(on: "gun", field: "Health.max")"#, "has no Health"),
        (r#"Field(on: "gun", field: "Sprite.tint", keys: [(at: 0, value: 3)])"#, "must be a colour"),
        (
            r#"Field(on: "gun", field: "Spawner.prefab", keys: [(at: 0, value: "bmob")])"#,
            "did you mean `bomb`?",
        ),
        (r#"Widget(screen: "menu", on: "lgoo", field: "size")"#, "did you mean `logo`?"),
        (r#"Widget(screen: "menu", on: "logo", field: "scroll")"#, "no field `scroll` that can have keys"),
        (r#"Widget(screen: "menu", on: "logo", field: "opacity", keys: [(at: 0, value: 2)])"#, "cannot be 2"),
        (r#"Widget(screen: "menu", on: "logo", field: "material.amount")"#, "has no material"),
        ("Zoom(keys: [(at: 0, value: 0)])", "cannot be 0"),
        ("Zoom(keys: [(at: 0, value: 1, curve: Smooth)])", "is no kind of Curve"),
        ("Zoom(keys: [(value: 1)])", "needs `at`"),
    ] {
        assert_problems(&folder(track).open(), &[("timelines/t.ron:2", words)]);
    }
}

#[test]
fn a_keyed_field_is_stored_only_for_its_entity_and_its_keys_are_reached_and_renamed() {
    let folder = folder(
        r##"Field(on: "gun", field: "Spawner.prefab", keys: [(at: 0, value: "bomb")]), // then bombs
        Field(on: "gun", field: "Sprite.tint", keys: [(at: 0, value: "#ff0000")])"##,
    );
    let pack = folder.bake(Keep::Reached).pack;
    let pools = pack.scenes[0]
        .pools
        .iter()
        .map(|pool| (&*pack.prefabs[pool.prefab.index()].name, pool.writes.fields.len()));
    assert_eq!(Vec::from_iter(pools), [("bomb", 0), ("shot", 0), ("main#gun", 2)]);

    let mut project = folder.open();
    for (kind, old, new) in [(RefKind::Prefab, "bomb", "mine"), (RefKind::Scene, "main", "dock")] {
        project.doc = project.renamed(&Asset::new(kind, old), new).unwrap();
    }
    project.save().unwrap();
    let text = std::fs::read_to_string(project.root().join("timelines/t.ron")).unwrap();
    assert!(
        text.contains(r#"value: "mine")]), // then bombs"#) && text.contains(r#"name: "dock""#),
        "{text}"
    );
    assert_problems(&folder.open(), &[]);
}

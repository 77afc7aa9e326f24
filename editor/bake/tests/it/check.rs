//! Each mistake is reported once, on its line, with what to do.

use glam::vec2;
use tickloft_project::Severity;
use tickloft_project::document::{App, Component, Entity};
use tickloft_shared::schema::Value;

use crate::*;

/// A prefab whose second line is `line`.
fn prefab_with(line: &str) -> Folder {
    let folder = Folder::with(&[
        ("prefabs/p.ron", &format!("(\n{line}\n)")),
        ("atlases/main.ron", r#"(images: ["assets/ship.png"])"#),
        (
            "project.ron",
            r#"(name: "T", start: "main", values: [(name: "score"), (name: "ammo", scope: Instance)])"#,
        ),
    ]);
    folder.draw("assets/ship.png", 4, 4, |_, _| RED);
    folder
}

#[test]
fn what_no_finger_can_reach_or_zoom_is_pointed_out() {
    for (line, words) in [
        ("rules: [(on: Tap, then: [Destroy])]", "`p` waits for a finger, and has no Collider"),
        ("components: [Script(name: \"s\")]", "`p` waits for a finger, and has no Collider"),
        ("components: [PanZoom(min_zoom: 4)]", "is above its `max_zoom`"),
    ] {
        let folder = prefab_with(line);
        folder.write("scripts/s.tick", "on swipe_up { destroy() }");
        let found = problems(&folder.open());
        assert!(
            found.len() == 1 && found[0].starts_with("prefabs/p.ron") && found[0].contains(words),
            "{found:?}"
        );
    }
}

#[test]
fn each_slip_in_a_prefab_gives_one_problem_with_its_mend() {
    for (line, words) in [
        ("compnents: []", "did you mean `components`?"),
        ("components: [Helth, Sprite]", "did you mean `Health`?"),
        ("components: [Health(maks: 3)]", "no field `maks`"),
        ("components: [Spawner(prefb: \"p\")]", "did you mean `prefab`?"),
        ("components: [Spawner]", "Spawner needs `prefab`"),
        ("components: [Health(3)]", "by name, as in `(max: …)`"),
        ("components: [Health(max: \"3\")]", "without quotes"),
        ("components: [Health(max: 3, max: 4)]", "given twice"),
        ("components: [Health, Health]", "Health is given twice"),
        ("components: [Health(max: -1)]", "from 0.001 to"),
        ("components: [Health(max: NaN)]", "cannot be NaN"),
        ("components: [Sprite(order: 1.5)]", "whole number"),
        ("components: [Sprite(frame: \"shp\")]", "did you mean `ship`?"),
        ("components: [Sprite(frame: \"ship.png\")]", "did you mean `ship`?"),
        ("components: [Sprite(frame: ship)]", "write `\"ship\"`"),
        ("components: [Sprite(tint: \"red\")]", "expected a colour"),
        ("components: [Sprite(layer: \"hud\")]", "add it to `layers` in project.ron"),
        ("components: [Collider(shape: Circel)]", "did you mean `Circle`?"),
        ("components: [Collider(mask: \"enemy\")]", "write `[\"enemy\"]`"),
        ("components: [Collider(mask: [\"enemey\"])]", "did you mean `enemy`?"),
        ("components: [Collider(shape: Box(size: (-4, 4)))]", "cannot be -4"),
        ("components: [Damage]", "without a Collider"),
        ("components: [Projectile, Patrol]", "would both steer"),
        ("components: [Variables(values: [(value: \"ammo\"), (value: \"score\")])]", "`scope: Instance`"),
        ("rules: [(on: Death, then: [Add(value: \"scor\")])]", "did you mean `score`?"),
        (
            "rules: [(on: Signal(signal: \"open\"), then: [Signal(signal: \"opne\")])]",
            "nothing sends the signal `open`",
        ),
        ("tags: [\"hero\"], rules: [(on: Touch(with: [\"her\"]), then: [])]", "did you mean `hero`?"),
        (r#"components: [Health(enabled: 1)]"#, "expected `true` or `false`"),
        (
            r#"rules: [(on: Start, then: [SetField(field: "Health.maks", to: 1)])]"#,
            "did you mean `Health.max`?",
        ),
        (
            r#"rules: [(on: Start, then: [SetField(field: "Helth.max", to: 1)])]"#,
            "did you mean `Health.max`?",
        ),
        (
            r#"rules: [(on: Start, then: [SetField(field: "Health.max", to: 1)])]"#,
            "this entity has no Health",
        ),
        (
            r#"rules: [(on: Start, then: [SetField(field: "Health.max", to: -1, who: Other)])]"#,
            "from 0.001 to",
        ),
        (
            r#"rules: [(on: Start, then: [SetField(field: "Health.max", to: "a", who: Other)])]"#,
            "must be a number",
        ),
        (
            r#"rules: [(on: Start, then: [SetField(field: "Sprite.frame", to: "shp", who: Other)])]"#,
            "did you mean `ship`?",
        ),
        (
            r#"rules: [(on: Start, then: [SetField(field: "Body.edges", to: Bonce, who: Other)])]"#,
            "a kind of Edges",
        ),
        (
            r#"rules: [(on: Start, then: [SetField(field: "Spawner.prefab", to: None, who: Other)])]"#,
            "the prefab's name",
        ),
        (
            r#"rules: [(on: Start, then: [SetField(field: "Path.points", to: [], who: Other)])]"#,
            "it is a list",
        ),
        (
            r#"rules: [(on: Start, then: [SetField(field: "Script.name", to: "s", who: Other)])]"#,
            "laid out for its script",
        ),
        (
            r#"rules: [(on: Start, then: [ChangeField(field: "Sprite.tint", add: 1, who: Other)])]"#,
            "cannot be added to",
        ),
        (
            r#"rules: [(on: Start, then: [ReadField(field: "Body.gravity", into: "score")])]"#,
            "cannot be kept in a value",
        ),
        (
            r#"rules: [(on: Start, then: [Tween(change: Field(field: "Body.enabled", to: true), who: Other)])]"#,
            "cannot be tweened",
        ),
        (
            r#"rules: [(on: Start, when: [Field(field: "Body.edges", is: Above, to: Stop)], then: [])]"#,
            "compared by size",
        ),
        ("children: [(prefab: \"p\")]", "contains itself: p → p"),
        ("components: [Lifetime(seconds: 0,5)]", "with a point"),
        ("tags: [\"a\", scale: (1, 2)", "is a `]`"),
        ("scale: 2", "write `(2, 2)`"),
        ("tags: [] components: []", "is a comma"),
        ("tags: [“a”]", "straight double quotes"),
        ("tags: [\"art\\ship\"]", "backslash"),
        ("<<<<<<< HEAD", "a merge left a conflict"),
    ] {
        println!("{line}");
        assert_problems(&prefab_with(line).open(), &[("prefabs/p.ron:2", words)]);
    }
}

#[test]
fn every_way_to_write_one_thing_bakes_to_the_same_bytes() {
    let plain = r##"components: [Sprite(frame: "ship", tint: "#ff0000"), Health(max: 3, invulnerable: 0.5)], rules: [(on: Death, then: [Destroy])],"##;
    let fussy = r##"components: [Sprite(tint: "F00", frame: Some("ship"), layer: None,), Health(max: 3.0e0, invulnerable: .5)], // .5
        rules: [Rule(on: Death(), then: [Destroy( /* me */ ),],),], children: [],"##;
    let expected = prefab_with(plain).bake(Keep::Everything).to_bytes();
    let folder = prefab_with(fussy);
    let text = folder.read("prefabs/p.ron");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}#![enable(implicit_some)]\n{text}").replace('\n', "\r\n");
    for bytes in [text.replace('\n', "\r").into_bytes(), text.into_bytes(), utf16, windows.into_bytes()] {
        folder.write("prefabs/p.ron", bytes);
        assert_eq!(folder.bake(Keep::Everything).to_bytes(), expected);
    }
}

#[test]
fn all_of_a_projects_problems_are_reported_at_once_in_order() {
    let scene = r#"(
        budgets: (prefabs: {"ship": 1, "shap": 2}, events: (capacity: 4, policy: Recycle)),
        entities: [
            (id: "a", prefab: "ship", parent: "b", name: "twin"),
            (id: "b", prefab: "ship", parent: "a", name: "twin"),
            (id: "c", prefab: "shp", components: [Spawner(every: 2)]),
            (id: "c", postion: (1, 2)),
            (parent: "nobody"),
        ],
    )"#;
    let settings = "(name: \"T\", start: \"mane\",\nvalues: [(name: \"v\", min: 2, max: 1),\n(name: \"v\")],\napp: (id: \"my game\"))";
    let folder =
        Folder::with(&[("scenes/main.ron", scene), ("prefabs/ship.ron", "()"), ("project.ron", settings)]);
    assert_problems(
        &folder.open(),
        &[
            ("project.ron:1", "did you mean `main`?"),
            ("project.ron:2", "`min` is above `max`"),
            ("project.ron:3", "declared twice"),
            ("project.ron:4", "Android does not accept"),
            ("scenes/main.ron:2", "cannot recycle"),
            ("scenes/main.ron:2", "no prefab `shap`"),
            ("scenes/main.ron:2", "places 2 of `ship`, and the budget is 1"),
            ("scenes/main.ron:4", "a → b → a"),
            ("scenes/main.ron:5", "named `twin`"),
            ("scenes/main.ron:5", "b → a → b"),
            ("scenes/main.ron:6", "did you mean `ship`?"),
            ("scenes/main.ron:7", "did you mean `position`?"),
            ("scenes/main.ron:7", "another entity has the id `c`"),
            ("scenes/main.ron:8", "has the id `nobody`"),
        ],
    );
}

#[test]
fn a_problem_shows_its_line_with_the_fault_marked() {
    let folder = prefab_with("components: [Sprite(frame: \"shp\")]");
    let shown = folder.open().check()[0].to_string();
    let lines: Vec<_> = shown.lines().collect();
    assert_eq!(lines[..2], ["error: there is no frame `shp`", " --> prefabs/p.ron:2:28"]);
    assert_eq!(lines[3].find("\"shp\""), lines[4].find("^^^^^"));
}

#[test]
fn an_unsaved_edit_is_reported_on_the_line_that_it_will_have() {
    let folder = Folder::with(&[("scenes/main.ron", "(\n    entities: [\n        (id: \"a\"),\n    ],\n)")]);
    let mut project = folder.open();
    let scene = project.doc.scenes.get_mut("main").unwrap().edit();
    scene.add(Entity { position: vec2(f32::NAN, 0.0), ..Entity::default() });
    scene.add(Entity {
        components: vec![Component::new("Health").with("max", Value::Number(0.0))],
        ..Entity::default()
    });
    let expected =
        [("scenes/main.ron:4", "`position` cannot be NaN"), ("scenes/main.ron:5", "`max` cannot be 0")];
    assert_problems(&project, &expected);
    project.save().unwrap();
    assert_problems(&folder.open(), &expected);
}

#[test]
fn a_path_with_backslashes_or_the_wrong_case_finds_its_image() {
    let folder = prefab_with("components: [Sprite(frame: \"ship\")]");
    let expected = folder.bake(Keep::Reached).to_bytes();
    folder.write("atlases/main.ron", r#"(images: [".\\assets\\ship.png"])"#);
    assert_problems(&folder.open(), &[]);
    folder.write("atlases/main.ron", r#"(images: ["Assets/ship.PNG"])"#);
    let baked = folder.bake(Keep::Reached);
    assert_eq!(baked.to_bytes(), expected);
    if !folder.path("Assets").exists() {
        assert_eq!(
            (baked.warnings[0].severity, baked.warnings[0].help.as_deref()),
            (Severity::Warning, Some("write `assets/ship.png`"))
        );
    }
}

#[test]
fn each_slip_in_an_atlas_gives_one_problem_and_none_where_its_frames_are_used() {
    for (fields, words) in [
        (r#"images: ["asets/ship.png"]"#, "did you mean `assets/ship.png`?"),
        (r#"images: ["ship.png"]"#, "did you mean `assets/ship.png`?"),
        (r#"images: ["assets/gone"]"#, "there is no file"),
        (r#"images: ["C:\\art\\ship.png"]"#, "out of the project"),
        (r#"images: ["broken/ship.png"]"#, "it is damaged"),
        (r#"images: ["assets", "assets/ship.png"]"#, "already a frame `ship`"),
        (
            r#"sheets: [(image: "assets/ship.png", regions: [(name: "ship", at: (2, 0), size: (3, 3))])]"#,
            "reaches outside",
        ),
        (r#"sheets: [(image: "assets/ship.png", grid: (size: (8, 8)))]"#, "into 0"),
        (r#"images: ["assets"], frames: [(name: "ship", borders: (left: 3, right: 3))]"#, "do not fit"),
        (r#"images: ["assets"], clips: [(name: "c", frames: [])]"#, "has no frames"),
        (r#"images: ["assets"], clips: [(name: "c", frames: ["ship"], durations: [1, 2])]"#, "2 durations"),
        (
            r#"images: ["assets"], clips: [(name: "c", frames: ["ship"], signals: [(at: 1, signal: "s")])]"#,
            "no frame 1",
        ),
    ] {
        let folder = prefab_with("components: [Sprite(frame: \"ship\")]");
        folder.write("broken/ship.png", &fs::read(folder.path("assets/ship.png")).unwrap()[..50]);
        folder.write("atlases/main.ron", format!("(\n{fields})"));
        assert_problems(&folder.open(), &[("atlases/main.ron:2", words)]);
    }
}

#[test]
fn a_bad_row_of_tiles_is_reported_on_its_own_line() {
    for (row, words) in [
        ("0 2", "has tile 2"),
        ("0 x", "`x` is not a cell"),
        ("0*3", "more than 2 cells"),
        ("0\", \"0", "more rows"),
    ] {
        let scene = format!("(tile_maps: [(tile_set: \"t\", size: (2, 2), rows: [\n\"0 1\",\n\"{row}\"])])");
        let set = r#"(frames: ["builtin/pixel", "builtin/disc"])"#;
        let folder = Folder::with(&[("scenes/main.ron", &scene), ("tilesets/t.ron", set)]);
        assert_problems(&folder.open(), &[("scenes/main.ron:3", words)]);
    }
}

#[test]
fn an_app_id_has_at_most_200_characters_whether_it_is_given_or_made_from_the_name() {
    let with = |name: &str, app: &str| {
        Folder::with(&[("project.ron", &format!("(name: {name:?}, start: \"main\",\napp: ({app}))"))])
    };
    let of_length = |length: usize| with("Game", &format!("id: \"a.{}\"", "b".repeat(length - 2)));
    assert_problems(&of_length(200).open(), &[]);
    assert_problems(&of_length(201).open(), &[("project.ron:2", "at most 200 characters")]);
    assert_eq!(App::check_id(&with(&"n".repeat(300), "").open().app().id), Ok(()));
}

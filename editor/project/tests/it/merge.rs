//! Two people edit one file, and their versions are merged. The studio's tests do the same at random, through git.

use tickloft_project::{Merged, Template, merge};

use crate::*;

/// Each side is the base with some texts replaced.
fn merged(base: &str, sides: [&[(&str, &str)]; 2]) -> (String, Vec<String>) {
    let edited = |edits: &[(&str, &str)]| {
        edits.iter().fold(base.to_owned(), |text, (from, to)| {
            assert!(text.contains(from), "{from}");
            text.replacen(from, to, 1)
        })
    };
    let [ours, theirs] = sides.map(edited);
    let Merged { bytes, conflicts } = merge("scenes/a.ron", [base, &ours, &theirs].map(str::as_bytes));
    (String::from_utf8(bytes).unwrap(), conflicts)
}

/// The result is the base with both sides' replacements, whichever side is ours.
#[track_caller]
fn merges_to(base: &str, [one, other]: [&[(&str, &str)]; 2], both: &[(&str, &str)]) {
    let expected = merged(base, [both, &[]]);
    assert_eq!(merged(base, [one, other]), expected);
    assert_eq!(merged(base, [other, one]), expected);
}

#[track_caller]
fn merges(base: &str, sides: [&[(&str, &str)]; 2]) {
    merges_to(base, sides, &sides.concat());
}

#[track_caller]
fn conflicts(base: &str, [one, other]: [&[(&str, &str)]; 2], expected: &str) -> String {
    let [(text, _), _] = [[one, other], [other, one]].map(|sides| {
        let (text, found) = merged(base, sides);
        assert!(
            found.iter().any(|it| it.contains(expected)) && text.contains("<<<<<<< ours"),
            "{found:?}\n{text}"
        );
        (text, found)
    });
    text
}

const A: &str = "        (id: \"a\", prefab: \"coin\", position: (1, 1)),\n";
const B: &str = "        (id: \"b\", prefab: \"coin\", position: (2, 2)),\n";
const SCENE: &str = r#"// The first level.
(
    tile_maps: [
        (
            tile_set: "ground",
            size: (3, 3),
            rows: [
                " .  .  .", // Sky.
                " 1  1  1",
                " 2  2  2",
            ],
        ),
    ],
    entities: [
        // Easy.
        (id: "a", prefab: "coin", position: (1, 1)),
        // Hard.
        (id: "b", prefab: "coin", position: (2, 2)),
        (id: "c", prefab: "bat", components: [Health(max: 3)]), // The boss.
    ],
)
"#;

#[test]
fn neighbouring_entities_fields_and_cells_merge_and_both_sides_comments_stay() {
    merges(SCENE, [&[(A, "")], &[(B, "")]]);
    merges(SCENE, [&[("(1, 1)", "(5, 1)")], &[("coin", "gem")]]);
    merges(SCENE, [&[("max: 3", "max: 9")], &[(")]), // The boss.", "), Sine]), // The real boss.")]]);
    merges(
        SCENE,
        [&[(" 1  1  1", " 1  7  1"), ("Easy", "Trivial")], &[(" 2  2  2", " 2  8  2"), ("first", "last")]],
    );
    merges_to(
        SCENE,
        [&[(" 1  1  1", " 7  1  1")], &[(" 1  1  1", " 1  1  8h")]],
        &[(" 1  1  1", " 7  1 8h")],
    );
    merges(SCENE, [&[(A, ""), (B, &[B, A].concat())], &[("max: 3", "max: 4")]]);
    let grown = [("(3, 3)", "(3, 4)"), (" 2  2  2\",", " 2  2  2\",\n                \" 3  3  3\",")];
    merges(SCENE, [&grown, &[(" 1  1  1", " 1  .  1")]]);
    merges(&SCENE.replace('\n', "\r\n"), [&[("Easy", "Trivial")], &[("Hard", "Cruel")]]);
    let overrides = |components: &str| format!("(2, 2), components: [{components}]");
    merges_to(
        SCENE,
        [&[("(2, 2)", &overrides("Body(drag: 1)"))], &[("(2, 2)", &overrides("Body(drag: 1, bounce: 1)"))]],
        &[("(2, 2)", &overrides("Body(drag: 1, bounce: 1)"))],
    );
}

#[test]
fn entities_that_both_sides_add_are_all_kept_ours_first() {
    let adding = |ids: &[&str]| {
        ids.iter().map(|id| format!("        (id: \"{id}\"),\n")).collect::<String>() + "    ],\n)"
    };
    let end = "    ],\n)";
    let both = merged(SCENE, [&[(end, &adding(&["x", "y"]))], &[]]);
    assert_eq!(merged(SCENE, [&[(end, &adding(&["x"]))], &[(end, &adding(&["y"]))]]), both);
    let (text, found) =
        merged("()", [&[("()", "(entities: [(id: \"x\")])")], &[("()", "(entities: [(id: \"y\")])")]]);
    assert_eq!((&*text, found), ("(entities: [(id: \"x\"), (id: \"y\")])", Vec::new()));
}

#[test]
fn entities_typed_without_ids_are_told_apart_by_what_they_say_or_else_conflict() {
    let base = "(entities: [\n    (prefab: \"coin\", position: (1, 1)),\n    (prefab: \"coin\", position: (2, 2)),\n])";
    let (first, second) =
        ("    (prefab: \"coin\", position: (1, 1)),\n", "    (prefab: \"coin\", position: (2, 2)),\n");
    merges(base, [&[(first, "")], &[(second, "")]]);
    merges(base, [&[(first, "")], &[("(2, 2)", "(2, 2), rotation: 9")]]);
    merges(base, [&[("(1, 1)", "(7, 7)")], &[("(2, 2)", "(8, 8)")]]);
    conflicts(base, [&[(first, "")], &[("(1, 1)", "(7, 7)")]], "removed it");
    conflicts(base, [&[(first, ""), ("(2, 2)", "(7, 7)")], &[(second, "")]], "no id or name");
}

#[test]
fn what_cannot_be_merged_is_a_conflict_round_that_alone() {
    let text = conflicts(
        SCENE,
        [&[("(1, 1)", "(5, 1)"), ("max: 3", "max: 4")], &[("(1, 1)", "(1, 6)"), (B, "")]],
        "entities[a].position: both branches changed it",
    );
    let marked = format!(
        "<<<<<<< ours\n{}=======\n{}>>>>>>> theirs\n",
        A.replace("1, 1", "5, 1"),
        A.replace("1, 1", "1, 6")
    );
    assert_eq!(text, SCENE.replace(A, &marked).replace(B, "").replace("max: 3", "max: 4"));

    conflicts(SCENE, [&[(A, "")], &[("(1, 1)", "(5, 1)")]], "one branch removed it");
    conflicts(SCENE, [&[(" 1  1  1", " 1  7  1")], &[(" 1  1  1", " 1  8  1")]], "the cell (1, 1)");
    conflicts(SCENE, [&[("The boss", "One")], &[("The boss", "Two")]], "comment");
    let cropped = [("(3, 3)", "(3, 2)"), ("                \" 2  2  2\",\n", "")];
    conflicts(SCENE, [&cropped, &[(" 2  2  2", " 2  9  2")]], "cropped");
    let grown_upwards = [("size: (3, 3)", "offset: (0, -16), size: (3, 4)"), ("rows: [", "rows: [\"\",")];
    conflicts(SCENE, [&grown_upwards, &[(" .  .  .", " 4  .  .")]], "corner");
    let child =
        |id: &str, parent: &str| (format!("id: \"{id}\""), format!("id: \"{id}\", parent: \"{parent}\""));
    let (b_in_a, a_in_b) = (child("b", "a"), child("a", "b"));
    conflicts(SCENE, [&[(A, "")], &[(&b_in_a.0, &b_in_a.1)]], "parent");
    conflicts(SCENE, [&[(&a_in_b.0, &a_in_b.1)], &[(&b_in_a.0, &b_in_a.1)]], "parent");
    conflicts(SCENE, [&[(A, "")], &[("rows: [", "rows: [[")]], "cannot be read, at line");
    let terrain = |name: &str| format!("[(name: \"Grass\"), (name: \"{name}\")]");
    let (base, old) = ("(terrains: [(name: \"Grass\")])", "[(name: \"Grass\")]");
    conflicts(base, [&[(old, &terrain("Sand"))], &[(old, &terrain("Snow"))]], "terrains");
    let nested = "(children: [\n(id: \"a\"),\n(id: \"b\", children: []),\n])";
    conflicts(
        nested,
        [&[("(id: \"a\"),\n", "")], &[("(id: \"a\"),\n", ""), ("[]", "[(id: \"a\")]")]],
        "removed or moved",
    );
}

const FIRST_ATTRIBUTES: &str = "*.ron text eol=lf

# An entity is one line, so two branches that each add one merge with both kept. If both changed the
# same or neighbouring lines, git keeps both versions, and `tickloft check` points at the doubles.
scenes/**/*.ron merge=union
NEWS.md merge=union
";

#[test]
fn check_reports_the_union_merge_and_an_unignored_key_until_a_save_mends_them() {
    let folder = Folder::with(&[
        (".gitattributes", FIRST_ATTRIBUTES),
        (".gitignore", "*.jks\r\n*.pem"),
        ("upload.p12", ""),
    ]);
    let mut project = folder.open();
    assert_problems(&project, &[(".gitattributes:5", "`merge=union`"), (".gitignore", "upload.p12")]);
    assert_eq!(folder.read(".gitattributes"), FIRST_ATTRIBUTES);
    assert_eq!(project.save().unwrap(), [".gitattributes", ".gitignore"]);
    assert_problems(&project, &[]);
    assert_eq!(project.save().unwrap(), [""; 0]);
    folder.git(&["init"]);
    let merges = folder.git(&["check-attr", "merge", "scenes/a/b.ron", "NEWS.md"]);
    assert_eq!(merges, "scenes/a/b.ron: merge: tickloft\nNEWS.md: merge: union\n");
    assert_eq!(folder.git(&["check-ignore", "upload.p12", "a.pfx", "a.pem"]).lines().count(), 3);
}

#[test]
fn a_new_project_keeps_every_kind_of_key_out_of_git_and_has_no_union_merge() {
    let folder = Folder::empty();
    Template::ALL[0].create(&folder.path("")).unwrap();
    folder.git(&["init"]);
    let keys = ["upload.p12", "keys/a.pfx", "a.pem", "a.jks", "a.keystore"];
    assert_eq!(Vec::from_iter(folder.git(&[&["check-ignore"], &keys[..]].concat()).lines()), keys);
    assert_eq!(folder.git(&["check-attr", "merge", "scenes/main.ron"]), "scenes/main.ron: merge: tickloft\n");
}

#[test]
fn an_outline_is_one_value_since_two_sound_edits_can_make_it_cross_itself() {
    let base = "(entities: [(id: \"a\", components: [Collider(shape: Polygon(points: [\n    (0, 0), (9, 0),\n    (9, 9), (0, 9),\n]), angle: 5)])])";
    merges(base, [&[("(9, 0)", "(12, 1)")], &[("angle: 5", "angle: 7")]]);
    conflicts(base, [&[("(9, 0)", "(12, 1)")], &[("(0, 9)", "(1, 12)")]], "points");
}

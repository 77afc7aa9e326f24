//! Groups of widgets and bound values, as `check`, renaming, saving and merging see them.

use tickloft_project::{Asset, merge};
use tickloft_shared::ids::RefKind;

use crate::*;

const PROJECT: &str = r#"(name: "T", start: "main", values: [(name: "music"), (name: "sound")])"#;
const ROW: &str =
    r#"(widgets: [(gap: 4, children: [(parameter: "label", name: "card", text: "A"), (parameter: "bar")])])"#;

fn folder(menu: &str) -> Folder {
    Folder::with(&[("project.ron", PROJECT), ("screens/row.ron", ROW), ("screens/menu.ron", menu)])
}

#[test]
fn each_slip_gives_one_problem_with_its_mend() {
    for (widget, line, words) in [
        (r#"group: "rwo""#, 2, "did you mean `row`?"),
        (r#"group: "menu""#, 1, "uses itself as a group: menu → menu"),
        (r#"group: "row", with: [(parameter: "lable")]"#, 2, "did you mean `label`?"),
        (r#"group: "row", with: [(text: "B")]"#, 2, "needs `parameter`"),
        (r#"group: "row", with: [(parameter: "bar"), (parameter: "bar")]"#, 2, "given twice"),
        (
            r#"group: "row", with: [(parameter: "bar", group: "row")]"#,
            2,
            "cannot change a widget into a group",
        ),
        (
            r#"group: "row", with: [(parameter: "bar", kind: Bar(value: "musik"))]"#,
            2,
            "did you mean `music`?",
        ),
        (r#"group: "row", with: [(parameter: "bar", txet: "B")]"#, 2, "did you mean `text`?"),
        (r#"group: "row", repeat: (count: 4000, value: "music")"#, 1, "has 12000 widgets"),
        (r#"with: [(parameter: "bar")]"#, 2, "this widget has none"),
        (r#"accepts: ["crad"]"#, 2, "did you mean `card`?"),
        (r#"icon_value: "music""#, 2, "`icon_value` needs a value of the kind Frame"),
        (r##"press: [SetColor(value: "music", to: "#fff")]"##, 2, "of the kind Color"),
    ] {
        let project = folder(&format!("(widgets: [\n({widget})\n])")).open();
        assert_problems(&project, &[(&format!("screens/menu.ron:{line}"), words)]);
    }
    let saved = r#"(name: "T", start: "main", values: [(name: "icon", kind: Frame, scope: Save)])"#;
    assert_problems(
        &Folder::with(&[("project.ron", saved)]).open(),
        &[("project.ron:1", "a save cannot keep")],
    );
}

#[test]
fn groups_that_multiply_or_nest_without_bound_are_refused() {
    for (uses, words) in [(1, "groups nest at most 16 deep"), (9, "more than the 8192 widgets")] {
        let folder = Folder::with(&[("screens/g0.ron", "(widgets: [()])")]);
        for level in 1..18 {
            let widgets = format!("(group: \"g{}\"), ", level - 1).repeat(uses);
            folder.write(&format!("screens/g{level}.ron"), format!("(widgets: [{widgets}])"));
        }
        assert!(problems(&folder.open()).iter().any(|problem| problem.contains(words)), "{words}");
    }
}

const MENU: &str = r#"(
    widgets: [
        (
            group: "row",
            gap: 0,
            with: [
                (parameter: "label", text: None), // kept
                (parameter: "bar", kind: Bar(value: "music")),
            ],
        ),
    ],
)
"#;

#[test]
fn a_rename_reaches_a_group_and_its_parameters_and_the_save_keeps_defaults_that_override() {
    let folder = folder(MENU);
    let mut project = folder.open();
    for (kind, old, new) in [(RefKind::Screen, "row", "line"), (RefKind::Value, "music", "tune")] {
        project.doc = project.renamed(&Asset::new(kind, old), new).unwrap();
    }
    project.save().unwrap();
    assert_eq!(folder.read("screens/menu.ron"), MENU.replace("row", "line").replace("music", "tune"));
    assert_problems(&folder.open(), &[]);
}

#[test]
fn two_branches_that_change_different_parameters_merge() {
    let ours = |text: &str| text.replace("text: None", "text: \"Music\"");
    let theirs = |text: &str| text.replace("\"music\"", "\"sound\"");
    let merged = merge("screens/menu.ron", [MENU, &ours(MENU), &theirs(MENU)].map(str::as_bytes));
    assert_eq!((String::from_utf8(merged.bytes).unwrap(), merged.conflicts), (ours(&theirs(MENU)), vec![]));
}

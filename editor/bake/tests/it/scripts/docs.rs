//! The manual's scripts compile, and its reference page says what the engine has.

use std::fmt::Write;
use std::fs;

use tickloft_bake::{Baker, Keep};
use tickloft_project::document::{File, Script};
use tickloft_project::script;
use tickloft_shared::bytecode::{Native, Property};

use crate::Folder;

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs");
const MARKER: &str =
    "<!-- The rest is written by a test: BLESS=1 cargo test --workspace --test bake scripts::docs -->\n";

/// Every `tick` block of the manual, with its page. The tutorial's belong to its own game, and its test types them.
pub fn examples() -> Vec<(String, String)> {
    let mut examples = Vec::new();
    for path in fs::read_dir(DOCS).unwrap().map(|entry| entry.unwrap().path()) {
        let Some(page) = fs::read_to_string(&path).ok().filter(|_| !path.ends_with("tutorial.md")) else {
            continue;
        };
        let blocks = page.split("```tick").skip(1).map(|rest| rest.split("```").next().unwrap());
        examples
            .extend(blocks.map(|block| (path.file_name().unwrap().display().to_string(), block.to_owned())));
    }
    examples.sort();
    examples
}

/// Has what the examples name.
pub fn example_project() -> Folder {
    let folder = Folder::with(&[
        ("project.ron", r#"(name: "Test", start: "main", values: [(name: "score")])"#),
        (
            "rigs/guard.ron",
            r#"(bones: [(name: "arm")], slots: [(name: "weapon", bone: "arm", attachments: [(skin: "axe")])],
                layers: [(name: "arms")], clips: [(name: "strike", signals: [(at: 0.2, signal: "blow")])])"#,
        ),
        ("data/cards.csv", "id,title,cost\naxe,Axe,2"),
        ("prefabs/bullet.ron", r#"(tags: ["bullet", "player", "enemy", "foe"])"#),
    ]);
    folder.write("sounds/engine.wav", crate::sounds::wav(8000, 1, &[1]));
    folder
}

#[test]
fn every_script_in_the_manual_compiles_without_a_warning() {
    let (folder, examples) = (example_project(), examples());
    let mut project = folder.open();
    assert!(examples.len() >= 3);
    for (page, text) in examples {
        project.doc.scripts.insert("example".into(), File::new(Script { text }));
        let baked =
            Baker::default().bake(&project, Keep::Everything).unwrap_or_else(|why| panic!("{page}: {why}"));
        assert_eq!(baked.warnings, [], "{page}");
    }
}

#[test]
fn the_reference_page_lists_every_function_and_property_as_it_is() {
    let project = example_project().open();
    // As the editor shows them.
    let offered = |text: &str| script::completions(&project, "s", text, text.len(), &|_| Vec::new()).items;
    let (functions, properties) = (offered("on tick { "), offered("on tick { self."));
    let mut page = "\n## Properties\n\n| Property | Type | |\n|---|---|---|\n".to_owned();
    for name in Property::ALL.iter().map(|property| property.name()) {
        let found = properties.iter().find(|it| it.label == name).unwrap();
        writeln!(page, "| `{name}` | {} | {} |", found.detail, found.doc).unwrap();
    }
    for group in Native::ALL.chunk_by(|a, b| a.signature().group == b.signature().group) {
        writeln!(page, "\n## {}\n\n| Function | |\n|---|---|", group[0].signature().group).unwrap();
        // One that has a name twice takes vectors too, and completion offers its first.
        let is_first = |native: &&Native| {
            Native::ALL.iter().find(|it| it.signature().name == native.signature().name) == Some(native)
        };
        for native in group.iter().filter(is_first) {
            let found = functions.iter().find(|it| it.label == native.signature().name).unwrap();
            writeln!(page, "| `{}` | {} |", found.detail, found.doc).unwrap();
        }
    }
    page += "\n## Enums\n\n| Enum | Members |\n|---|---|\n";
    for name in ["Ease", "Repeat", "Stat", "Look"] {
        let members = offered(&format!("on tick {{ {name}.")).into_iter().map(|it| it.label);
        let members: Vec<_> = members.filter(|label| label != "length").collect();
        writeln!(page, "| `{name}` | `{}` |", members.join("`, `")).unwrap();
    }
    let path = format!("{DOCS}/script-reference.md");
    let written = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (prose, tables) = written.split_once(MARKER).unwrap();
    if std::env::var_os("BLESS").is_some() {
        fs::write(path, [prose, MARKER, &page].concat()).unwrap();
    } else {
        assert!(tables == page, "docs/script-reference.md is out of date; run this test with BLESS=1");
    }
}

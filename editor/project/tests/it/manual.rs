//! The manual's examples and the templates are working projects.

use tickloft_project::{Keep, Template};
use tickloft_shared::game::EnginePool;

use crate::*;

const BUDGETS: &str = include_str!("../../../../docs/budgets.md");

#[test]
fn the_examples_in_the_manual_make_a_project_with_no_problems() {
    let folder = Folder::with(&[]);
    let pages = [
        include_str!("../../../../docs/projects.md"),
        BUDGETS,
        include_str!("../../../../docs/assets.md"),
        include_str!("../../../../docs/maps.md"),
    ]
    .concat();
    for example in pages.split("```ron\n").skip(1).filter_map(|rest| rest.split("```").next()) {
        match example.strip_prefix("// ").and_then(|rest| rest.lines().next()) {
            Some(path) => folder.write(path, example),
            None if example.starts_with('(') => folder.write("project.ron", example),
            None => folder.write("scenes/main.ron", format!("({example})")),
        }
    }
    for image in ["ship", "ui/panel", "hero", "items", "rocks", "ground"] {
        folder.draw(&format!("assets/{image}.png"), 32, 32, |_, _| RED);
    }
    folder.write("assets/spin.gif", images::gif(&[(RED, 50), (GREEN, 50)]));
    let rock = r#"<SubTexture name="rock" x="0" y="0" width="4" height="4"/>"#;
    folder.write("assets/rocks.xml", format!("<TextureAtlas>{rock}</TextureAtlas>"));
    ["prefabs/bullet.ron", "prefabs/casing.ron"].iter().for_each(|file| folder.write(file, "()"));
    assert_problems(&folder.open(), &[]);
    assert_eq!(folder.bake(Keep::Reached).pack.pages.len(), 1);
}

#[test]
fn the_manual_gives_every_engine_pool_with_its_default() {
    for pool in EnginePool::ALL {
        let row = format!("| `{}` | {} |", pool.name(), pool.default_budget().capacity);
        assert!(BUDGETS.contains(&row), "docs/budgets.md lacks {row}");
    }
}

#[test]
fn every_template_makes_a_project_with_its_own_name_and_no_problems() {
    for template in Template::ALL {
        let parent = TempDir::new().unwrap();
        let path = parent.path().join("9 \"Lives\" é");
        template.create(&path).unwrap();
        let project = Project::open(&path, Catalog::default()).unwrap();
        assert_problems(&project, &[]);
        assert_eq!(bake(&project, Keep::Reached).pack.settings().name, "9 \"Lives\" é");
        assert_eq!(project.app().id, "com.example.game9lives");
    }
}

#[test]
fn a_project_is_not_made_over_other_files() {
    let folder = Folder::with(&[]);
    let before = folder.contents();
    assert!(Template::ALL[0].create(&folder.path("")).unwrap_err().to_string().contains("is not empty"));
    assert_eq!(folder.contents(), before);
}

#[test]
fn a_project_is_made_in_a_fresh_repository_and_keeps_its_ignore_rules() {
    let folder = Folder(TempDir::new().unwrap());
    folder.write(".gitignore", "notes/");
    Template::ALL[0].create(&folder.path("")).unwrap();
    let rules = folder.read(".gitignore");
    assert!(rules.starts_with("notes/\n") && rules.contains("*.apk"), "{rules}");
}

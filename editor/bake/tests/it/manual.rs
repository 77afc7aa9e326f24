//! The manual's examples are working projects, and its table of budgets is the engine's.

use tickloft_shared::game::EnginePool;

use crate::*;

const BUDGETS: &str = include_str!("../../../../docs/budgets.md");

/// A project of the code blocks whose first line is a comment that names their file.
pub fn examples_of(page: &str) -> Folder {
    let folder = Folder::with(&[]);
    let blocks = page.split("```").skip(1).step_by(2);
    let named = blocks.filter_map(|block| block.split_once('\n')?.1.strip_prefix("// ")?.split_once('\n'));
    named.for_each(|(path, text)| folder.write(path, text));
    folder
}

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
    folder.write("assets/spin.gif", gif(&[(RED, 50), (GREEN, 50)]));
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
fn the_examples_in_the_pages_on_menus_and_languages_work() {
    let folder = examples_of(
        &[include_str!("../../../../docs/ui.md"), include_str!("../../../../docs/languages.md")].concat(),
    );
    assert_problems(&folder.open(), &[]);
    let ui = &folder.bake(Keep::Reached).pack.art.ui;
    assert_eq!((ui.screens.len(), ui.languages.len()), (3, 2));
}

#[test]
fn the_examples_in_the_page_on_timelines_work() {
    let folder = examples_of(include_str!("../../../../docs/timelines.md"));
    assert_problems(&folder.open(), &[]);
    assert_eq!(folder.bake(Keep::Everything).pack.art.timelines.len(), 3);
}

#[test]
fn the_examples_in_the_page_on_text_work() {
    let project = examples_of(include_str!("../../../../docs/text.md")).open();
    assert_eq!(project.doc.screens.len(), 1);
    assert_problems(&project, &[]);
}

#[test]
fn the_examples_in_the_page_on_text_fields_work() {
    let project = examples_of(include_str!("../../../../docs/typing.md")).open();
    assert_eq!(project.doc.screens.len(), 1);
    assert_problems(&project, &[]);
}

#[test]
fn the_page_on_materials_has_working_examples_and_every_public_name() {
    let page = include_str!("../../../../docs/materials.md");
    let project = examples_of(page).open();
    assert!(project.doc.materials.len() >= 2);
    assert_problems(&project, &[]);
    for name in tickloft_shaders::public_names().map(|public| public.name) {
        assert!(page.contains(&format!("`{name}")), "docs/materials.md lacks {name}");
    }
}

#[test]
fn the_examples_in_the_page_on_collision_work() {
    let folder = examples_of(include_str!("../../../../docs/collision.md"));
    assert_problems(&folder.open(), &[]);
    assert!(!folder.bake(Keep::Everything).pack.header.polygons.is_empty());
}

#[test]
fn the_examples_in_the_page_on_shapes_work() {
    let folder = examples_of(include_str!("../../../../docs/shapes.md"));
    for image in ["dirt", "grass", "laser", "spark"] {
        folder.draw(&format!("assets/{image}.png"), 8, 8, |_, _| RED);
    }
    folder.write("atlases/main.ron", r#"(images: ["assets"])"#);
    assert_problems(&folder.open(), &[]);
    assert_eq!(folder.bake(Keep::Everything).pack.header.polygons.len(), 1);
}

#[test]
fn the_examples_of_levels_tile_rules_and_variants_work() {
    let folder = examples_of(
        &[include_str!("../../../../docs/levels.md"), include_str!("../../../../docs/scenes.md")].concat(),
    );
    folder.draw("assets/ground.png", 32, 32, |_, _| RED);
    let project = folder.open();
    assert_problems(&project, &[]);
    let maps = &project.doc.scenes["grotto"].tile_maps;
    assert_eq!(Vec::from_iter(project.doc.drawn_map(&maps[1], maps).grid.numbers()), [1, 1, 1, 0, 0, 0]);
}

#[test]
fn the_examples_in_the_page_on_skeletons_work() {
    let folder = examples_of(include_str!("../../../../docs/skeletons.md"));
    for image in ["body", "arm", "sword", "axe", "cape"] {
        folder.draw(&format!("assets/{image}.png"), 8, 8, |_, _| RED);
    }
    folder.write("atlases/main.ron", r#"(images: ["assets"])"#);
    assert_problems(&folder.open(), &[]);
    assert_eq!(folder.bake(Keep::Everything).pack.art.rigs.rigs.len(), 1);
}

#[test]
fn the_examples_in_the_page_on_fingers_work() {
    let folder = examples_of(include_str!("../../../../docs/touch.md"));
    assert_problems(&folder.open(), &[]);
    assert_eq!(folder.bake(Keep::Reached).pack.scenes[0].pools.len(), 2);
}

#[test]
fn the_examples_in_the_pages_on_sound_and_saves_have_no_problems() {
    for page in [include_str!("../../../../docs/sound.md"), include_str!("../../../../docs/saves.md")] {
        let folder = examples_of(page);
        for file in ["sounds/theme.wav", "sounds/shot.wav", "sounds/engine.wav"] {
            folder.write(file, sounds::wav(8000, 1, &[1]));
        }
        assert_problems(&folder.open(), &[]);
        assert!(!folder.bake(Keep::Reached).pack.settings().values.is_empty());
    }
}

//! Regions, tile rules, variants, parallax, the overview and adding a level, through the editor's widgets.

use eframe::egui::{Key, Modifiers};
use tickloft_project::document::Scene;
use tickloft_shared::draw::DrawList;
use tickloft_shared::schema::Value;
use tickloft_sim::{Game, Options, ToolView};

use crate::scene_driver::Designer;

fn tiles() -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    let image = image::RgbaImage::from_fn(64, 16, |x, _| [x as u8 / 16 * 80, 200, 99, 255].into());
    image.write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

/// With a tile set of four tiles, this scene and further files.
fn designer(scene: &str, more: &[(&str, &[u8])]) -> Designer {
    let png = tiles();
    let files = [
        ("t.png", &png[..]),
        ("tilesets/land.ron", br#"(image: "t.png")"#),
        ("scenes/main.ron", scene.as_bytes()),
    ];
    Designer::starts_on("", &[&files[..], more].concat())
}

fn row(scene: &Scene, map: usize, y: u32) -> String {
    let grid = &scene.tile_maps[map].grid;
    (0..grid.size().x)
        .map(|x| grid.get(x, y).tile().map_or('.', |tile| char::from(b'0' + tile as u8)))
        .collect()
}

#[test]
fn a_region_is_dragged_twice_without_harming_what_it_crossed_and_then_cut_and_pasted() {
    let scene = r#"(tile_maps: [(name: "Ground", tile_set: "land", offset: (256, 160), size: (8, 2), rows: ["1 2 . 3"])],
        entities: [(prefab: "coin", position: (264, 168))])"#;
    let mut user = designer(scene, &[]);
    user.presses(Modifiers::NONE, Key::M);
    user.moves((260.0, 164.0), (280.0, 172.0));
    user.moves((280.0, 168.0), (312.0, 168.0));
    assert_eq!(row(&user.saved().scenes["main"], 0, 0), "..12....");
    user.moves((312.0, 168.0), (344.0, 168.0));
    let moved = user.saved().scenes["main"].clone();
    assert_eq!((&row(&moved, 0, 0)[..], moved.entities[0].position.x), ("...312..", 328.0));
    user.runs_command("Cut");
    assert!(user.saved().scenes["main"].entities.is_empty());
    user.runs_command("Paste");
    user.runs_command("Duplicate");
    let pasted = user.saved().scenes["main"].clone();
    assert_eq!((pasted.tile_maps[0].grid.numbers().count(), pasted.entities.len()), (5, 2));
    (0..3).for_each(|_| user.undoes());
    assert_eq!(row(&user.saved().scenes["main"], 0, 0), "...312..");
}

#[test]
fn art_follows_a_collision_map_as_it_is_painted_by_a_rule_made_in_the_panel() {
    let scene =
        r#"(tile_maps: [(name: "Walls", tile_set: "land", offset: (256, 160), size: (8, 3), solid: true)])"#;
    let mut user = designer(scene, &[]);
    user.clicks("Walls");
    user.clicks("Add art that follows this map");
    user.clicks("land: new rules");
    user.clicks("Add a rule");
    (0..2).for_each(|_| user.clicks("Cell 0, -1"));
    let sheet = user.control("Tiles of the rule").rect();
    user.clicks_at(sheet.lerp_inside([0.875, 0.5]));
    user.settles();
    user.looks_again();
    user.moves((264.0, 184.0), (264.0, 200.0));
    let doc = user.saved();
    let maps = &doc.scenes["main"].tile_maps;
    assert_eq!((maps[0].settings.visible, maps[1].grid.numbers().count()), (false, 0));
    assert_eq!(Vec::from_iter(doc.drawn_map(&maps[1], maps).grid.numbers()), [3, 0]);
}

#[test]
fn a_backdrop_moves_with_the_view_and_is_painted_where_it_is_drawn() {
    let scene =
        r#"(tile_maps: [(name: "Sky", tile_set: "land", parallax: (0, 0), size: (4, 1), rows: ["3"])])"#;
    let mut user = designer(scene, &[]);
    // With no parallax at all, its corner is at the middle of the view.
    user.clicks("Sky");
    user.looks_again();
    user.picks((360.0, 188.0));
    assert_eq!(row(&user.saved().scenes["main"], 0, 0), "3.0.");
    user.clicks("Show parallax");
    user.picks((360.0, 188.0));
    user.picks((56.0, 8.0));
    assert_eq!(row(&user.saved().scenes["main"], 0, 0), "3.00");
}

#[test]
fn a_tools_view_of_the_platformer_has_its_backdrops_where_the_game_has_them() {
    let pack = crate::games::sample_pack("platformer");
    let options = Options { scene: pack.scene_named("hills"), ..Options::default() };
    let mut game = Game::new(pack, options).unwrap();
    game.frame(0.0, &mut ());
    let (view, target) = (game.camera_view(), game.draw_list().viewport.size);
    let backdrops =
        |list: &DrawList| Vec::from_iter(list.instances[..4].iter().map(|it| it.position.round()));
    let in_play = backdrops(game.draw_list());
    let mut in_tool = |eye| {
        game.show_parallax(eye);
        backdrops(game.draw_view(ToolView { view, target, entities: true, background: true }))
    };
    assert_eq!(in_tool(Some(view)), in_play);
    assert_ne!(in_tool(None), in_play);
}

#[test]
fn an_instance_becomes_a_variant_whose_overrides_show_and_can_be_reverted() {
    let scene = r#"(entities: [(name: "Big", prefab: "coin", position: (320, 180), components: [Lifetime(seconds: 7)])])"#;
    let mut user = designer(scene, &[]);
    user.picks((320.0, 180.0));
    user.runs_command("Make variant");
    user.enters("Name of the prefab", "spinner");
    let doc = user.saved();
    let (entity, variant) = (&doc.scenes["main"].entities[0], &doc.prefabs["spinner"]);
    assert_eq!(
        (entity.prefab.as_deref(), entity.components.len(), variant.base.as_deref()),
        (Some("spinner"), 0, Some("coin"))
    );
    assert_eq!(variant.components[0].fields.get("seconds"), Some(&Value::Number(7.0)));
    user.runs_command("Edit prefab");
    user.waits_for("spinner: Variant of coin");
    user.waits_for("1 override");
    user.clicks("Revert to base");
    assert!(user.saved().prefabs["spinner"].components.is_empty());
}

#[test]
fn one_dialog_adds_a_level_which_the_overview_then_leads_to() {
    let script = b"table levels(place: scene, title: text) {\n    \"main\", \"First\"\n}\nvar next = 0\non after 9 { load(levels[next].place) }\n";
    let mut user =
        designer(r#"(script: "levels")"#, &[("scripts/levels.tick", script), ("scenes/lost.ron", b"()")]);
    user.runs_command("New level");
    user.enters("Scene", "old_mill");
    assert!(user.saved().scripts["levels"].text.contains("    \"old_mill\", \"Old mill\"\n}"));
    user.runs_command("Overview of scenes");
    for card in
        ["main. Start. To old_mill", "old_mill. Level 2. Leads nowhere", "lost. Not reached. Leads nowhere"]
    {
        user.waits_for(card);
    }
    user.undoes();
    assert_eq!(Vec::from_iter(user.saved().scenes.into_keys()), ["lost", "main"]);
}

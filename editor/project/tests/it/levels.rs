//! Adding a level to a game, moving regions of one, and the templates' tile sets.

use glam::{Vec2, vec2};
use tickloft_project::Template;
use tickloft_project::document::{Scene, TileMap};
use tickloft_project::edits::levels::{LevelTable, NewLevel};
use tickloft_project::edits::regions::{Region, is_still};

use crate::*;

fn sample(name: &str) -> Project {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../projects").join(name);
    Project::open_to_read(&root, Catalog::default()).unwrap()
}

#[test]
fn every_tile_set_of_a_template_has_terrains_or_rules_and_every_terrain_has_tiles() {
    for template in Template::ALL {
        for (name, set) in &sample(template.name).doc.tile_sets {
            // One with no image is a list of whole backdrops.
            assert!(set.image.is_none() || !set.terrains.is_empty() || !set.rule_sets.is_empty(), "{name}");
            for (number, terrain) in (1..).zip(&set.terrains) {
                let is_picked =
                    set.tiles.iter().any(|tile| tile.chance > 0.0 && tile.terrain.contains(&number));
                assert!(is_picked, "{} of {name}", terrain.name);
            }
        }
    }
}

#[test]
fn one_edit_adds_a_level_to_each_game_that_has_a_table_of_them() {
    for (game, scene) in [("platformer", Some("dunes")), ("slingshot", Some("dunes")), ("dungeon", None)] {
        let mut project = sample(game);
        let table = LevelTable::all(&project.doc).remove(0);
        let mut level = NewLevel { model: 0, cells: table.rows[0].clone(), is_copy: false };
        if let Some(at) = table.column_of("scene") {
            assert_eq!(table.with_level(&project, &level).unwrap_err(), "Another scene has this name.");
            level.cells[at] = r#""dunes""#.into();
        }
        project.doc = table.with_level(&project, &level).unwrap();
        let now = LevelTable::all(&project.doc).remove(0);
        assert_eq!(
            (now.rows, scene.is_some()),
            ([table.rows, vec![level.cells]].concat(), project.doc.scenes.contains_key("dunes"))
        );
        if game == "platformer" {
            let made = &project.doc.scenes["dunes"];
            let mut kept = Vec::from_iter(made.entities.iter().filter_map(|entity| entity.prefab.as_deref()));
            kept.dedup();
            assert_eq!(kept, ["hero", "pickups/star", "things/beacon"]);
            assert!(
                made.tile_maps
                    .iter()
                    .all(|map| is_still(&project.doc, map) == (map.grid.numbers().count() == 0))
            );
            assert!(project.scene_exits()["title"].contains("dunes"));
        }
    }
}

#[test]
fn a_row_is_added_to_a_table_however_that_is_written_and_a_wrong_one_is_refused() {
    for (before, after) in [
        ("table levels(n: number) { 1 }\n", "table levels(n: number) { 1 \n2}\n"),
        (
            "table levels(n: number) {\r\n\t1 // a }\r\n}",
            "table levels(n: number) {\r\n\t1 // a }\r\n\t2\r\n}",
        ),
    ] {
        let project = Folder::with(&[("scripts/a.tick", before)]).open();
        let table = &LevelTable::all(&project.doc)[0];
        let with = |cell: &str| {
            table.with_level(&project, &NewLevel { model: 0, cells: vec![cell.into()], is_copy: true })
        };
        assert_eq!(with("2").unwrap().scripts["a"].text, after);
        assert!(with("two").unwrap_err().contains("two"));
    }
}

fn rows(map: &TileMap) -> Vec<String> {
    let digit = |x, y| map.grid.get(x, y).tile().map_or('.', |tile| char::from(b'0' + tile as u8));
    (0..map.grid.size().y).map(|y| (0..map.grid.size().x).map(|x| digit(x, y)).collect()).collect()
}

#[test]
fn a_region_takes_every_still_map_and_its_entities_to_another_place_or_scene() {
    let main = r#"(tile_maps: [(name: "ground", tile_set: "t", rows: ["1 . 3", "4 5 6"], loose: ["7 2 1"]),
        (name: "fine", tile_set: "t", cell_size: (8, 8), rows: ["1 1 1 1 1"]), (tile_set: "t", repeat_x: true, rows: ["2"])],
        entities: [(id: "in", name: "in", position: (8, 16)), (parent: "in", position: (90, 0)), (id: "out", position: (40, 16))])"#;
    let other = r#"(tile_maps: [(name: "ground", tile_set: "t", rows: ["8 8"])])"#;
    let project =
        Folder::with(&[("scenes/main.ron", main), ("scenes/other.ron", other), ("tilesets/t.ron", "()")])
            .open();
    let (doc, mut scene) = (&project.doc, Scene::clone(&project.doc.scenes["main"]));
    let region = Region::copy(doc, &scene, (Vec2::ZERO, vec2(32.0, 16.0)), (|_| true, |_| true));
    assert_eq!(region.counts(), (6, 2));

    region.clear_tiles(doc, &mut scene);
    assert_eq!(region.put(doc, &mut scene, vec2(-16.0, 16.0)), 0);
    let ground = &scene.tile_maps[0];
    assert_eq!((rows(ground), ground.settings.offset.x), (vec!["...3".into(), "1456".into()], -16.0));
    assert_eq!((ground.grid.loose().len(), ground.grid.loose()[0].at), (1, vec2(2.0, 17.0)));
    assert_eq!(rows(&scene.tile_maps[1]), ["......1", ".......", "1111..."]);
    assert_eq!(rows(&scene.tile_maps[2]), ["2"]);
    let places = Vec::from_iter(scene.entities.iter().map(|entity| entity.position));
    assert_eq!(places, [vec2(-8.0, 32.0), vec2(90.0, 0.0), vec2(40.0, 16.0)]);

    let text = project.scene_to_text(region.to_scene()).unwrap();
    let mut pasted = Region::from_scene(&project.scene_from_text(&text).unwrap()).unwrap();
    let mut other = Scene::clone(&doc.scenes["other"]);
    pasted.renew(&other);
    pasted.put(doc, &mut other, Vec2::ZERO);
    assert_eq!(Vec::from_iter(other.tile_maps.iter().flat_map(rows)), ["18", "1111"]);
    assert_eq!((other.entities.len(), other.entities[1].parent), (2, Some(other.entities[0].id)));
    assert_ne!(other.entities[0].id, scene.entities[0].id);
}

#[test]
fn pasted_maps_that_are_alike_but_for_their_tiles_stay_apart() {
    let main = r#"(tile_maps: [(tile_set: "t", rows: ["1 . ."]), (tile_set: "t", rows: ["2 3 ."])])"#;
    let project = Folder::with(&[("scenes/main.ron", main), ("tilesets/t.ron", "()")]).open();
    let doc = &project.doc;
    for (x, expected) in [(0.0, ["1.1", "232"]), (16.0, ["1..", "233"])] {
        let mut scene = Scene::clone(&doc.scenes["main"]);
        let region = Region::copy(doc, &scene, (vec2(x, 0.0), vec2(x + 16.0, 16.0)), (|_| true, |_| true));
        let text = project.scene_to_text(region.to_scene()).unwrap();
        let pasted = Region::from_scene(&project.scene_from_text(&text).unwrap()).unwrap();
        assert_eq!(pasted.put(doc, &mut scene, vec2(32.0 - x, 0.0)), 0);
        assert_eq!(Vec::from_iter(scene.tile_maps.iter().flat_map(rows)), expected);
    }
}

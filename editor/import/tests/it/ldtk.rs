//! LDtk's projects, compared with a plain reading of their JSON that shares no code with the importer.

use serde_json::{Value, json};
use tickloft_project::document::{Document, Scene, TileMap};
use tickloft_shared::game::TileShape;
use tickloft_shared::pack::Cell;

use crate::import_harness::{import, import_map, refusal};
use crate::tiled::numbers;
use crate::*;

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn number(value: &Value) -> i64 {
    value.as_f64().unwrap_or(0.0) as i64
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// For each place in the level, the tiles there from the bottom up: a corner in the image, flips and opacity.
type Stacks = BTreeMap<[i64; 2], Vec<([i64; 2], i64, i64)>>;

fn stacks_in_json(layer: &Value) -> Stacks {
    let mut stacks = Stacks::new();
    for tile in list(&layer["gridTiles"]).iter().chain(list(&layer["autoLayerTiles"])) {
        let at = [
            number(&tile["px"][0]) + number(&layer["__pxTotalOffsetX"]),
            number(&tile["px"][1]) + number(&layer["__pxTotalOffsetY"]),
        ];
        let alpha = (tile["a"].as_f64().unwrap_or(1.0) * 20.0).round() as i64;
        stacks.entry(at).or_default().push((
            [0, 1].map(|axis| number(&tile["src"][axis])),
            number(&tile["f"]),
            alpha,
        ));
    }
    stacks
}

fn stacks_in_map(map: &TileMap, columns: i64, side: i64) -> Stacks {
    let mut stacks = Stacks::new();
    let cells =
        map.grid.tiles().map(|(at, cell)| (at.as_vec2() * map.settings.cell_size.unwrap(), cell, 255));
    for (at, cell, alpha) in cells.chain(map.grid.loose().iter().map(|tile| (tile.at, tile.cell, tile.alpha)))
    {
        let (tile, flips) = (
            cell.tile().unwrap() as i64,
            i64::from(cell.has(Cell::FLIP_X)) + 2 * i64::from(cell.has(Cell::FLIP_Y)),
        );
        let placed = (
            [tile % columns * side, tile / columns * side],
            flips,
            (f64::from(alpha) / 12.75).round() as i64,
        );
        stacks.entry((at + map.settings.offset).to_array().map(|px| px as i64)).or_default().push(placed);
    }
    stacks
}

fn assert_level(root: &Value, level: &Value, doc: &Document, scene: &Scene) {
    let drawn: Vec<_> =
        scene.tile_maps.iter().map(|map| doc.drawn_map(map, &scene.tile_maps).into_owned()).collect();
    let (mut maps, mut entities) = (drawn.iter().peekable(), scene.entities.iter());
    for layer in list(&level["layerInstances"]).iter().rev() {
        if layer["__type"] == "IntGrid" {
            let values: Vec<_> =
                numbers(maps.next().unwrap()).iter().map(|tile| tile.unwrap_or(0) as i64).collect();
            assert_eq!(values, list(&layer["intGridCsv"]).iter().map(number).collect::<Vec<_>>());
        }
        let expected = stacks_in_json(layer);
        let is_next =
            maps.peek().is_some_and(|map| map.settings.name.as_deref() == layer["__identifier"].as_str());
        if !expected.is_empty() || layer["__type"] == "Tiles" || is_next {
            let set = list(&root["defs"]["tilesets"])
                .iter()
                .find(|set| set["uid"] == layer["__tilesetDefUid"])
                .unwrap();
            let (map, side) = (maps.next().unwrap(), number(&set["tileGridSize"]));
            assert_eq!(map.settings.name.as_deref(), layer["__identifier"].as_str());
            assert_eq!(stacks_in_map(map, number(&set["pxWid"]) / side, side), expected);
        }
        for expected in list(&layer["entityInstances"]) {
            let entity = entities.next().unwrap();
            assert_eq!(entity.prefab.as_deref(), expected["__identifier"].as_str());
            assert_eq!(
                entity.position.to_array().map(|px| px as i64),
                [0, 1].map(|axis| number(&expected["px"][axis]))
            );
            for field in list(&expected["fieldInstances"])
                .iter()
                .filter(|field| ![json!(null), json!([])].contains(&field["__value"]))
            {
                let property = entity
                    .properties
                    .iter()
                    .find(|property| field["__identifier"] == property.name.as_str())
                    .unwrap();
                match &field["__value"] {
                    Value::String(text) => assert_eq!(property.value.to_lowercase(), text.to_lowercase()),
                    plain @ (Value::Number(_) | Value::Bool(_)) => {
                        assert_eq!(property.value, plain.to_string())
                    }
                    _ => assert_ne!(property.value, ""),
                }
            }
        }
    }
    assert!(maps.next().is_none() && entities.next().is_none());
}

#[test]
fn other_peoples_projects_match_a_plain_reading_of_their_json() {
    let Some(corpus) = corpus("ldtk") else { return };
    let files = [
        "samples/SeparateLevelFiles",
        "samples/Typical_2D_platformer_example",
        "samples/Typical_TopDown_example",
        "samples/WorldMap_Free_layout",
        "samples/derived_TopDown_external",
        "tests/grassAndDirt",
        "tests/multiWorldsTest",
        "tests/oldVersions/0.9.3/WorldMap_Free_layout",
    ];
    for file in files.map(|file| corpus.join(format!("{file}.ldtk"))) {
        let (folder, root) = (Folder::with(&[]), read(&file));
        let (imported, project) = (import(&folder, std::slice::from_ref(&file)), folder.open());
        assert_problems(&project, &[]);
        let worlds = list(&root["worlds"]).iter().flat_map(|world| list(&world["levels"]));
        let levels: Vec<_> = list(&root["levels"]).iter().chain(worlds).collect();
        assert_eq!(imported.scenes.len(), levels.len());
        for (level, scene) in levels.into_iter().zip(&imported.scenes) {
            assert!(scene.ends_with(level["identifier"].as_str().unwrap()));
            let outside =
                level["externalRelPath"].as_str().map(|path| read(&file.with_file_name("").join(path)));
            assert_level(&root, outside.as_ref().unwrap_or(level), &project.doc, &project.doc.scenes[scene]);
        }
        // The tiles that were compared came from the rules, as they were read back from the project's files.
        let maps = || project.doc.scenes.values().flat_map(|scene| &scene.tile_maps);
        let following = || maps().filter(|map| map.settings.auto.is_some());
        assert!(following().all(|map| map.grid.numbers().next().is_none()));
        let unfollowed = imported.warnings.iter().find(|it| it.to_string().contains("follow no rule"));
        assert!(unfollowed.is_none(), "{unfollowed:?}");
        let has_rules =
            list(&root["defs"]["layers"]).iter().any(|it| !list(&it["autoRuleGroups"]).is_empty());
        assert_eq!(following().next().is_some(), has_rules, "{}", file.display());
    }
}

/// One level of 32 by 16 px with one layer, in a project with a tile set whose last column is cut short.
fn project_with(layer: Value, level: Value) -> Folder {
    let merged = |mut base: Value, more: Value| {
        base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        base
    };
    let layer = merged(
        json!({ "__identifier": "Walls", "layerDefUid": 1, "__gridSize": 16, "__cWid": 2, "__cHei": 1 }),
        layer,
    );
    let level = merged(
        json!({ "identifier": "Cave", "uid": 0, "pxWid": 32, "pxHei": 16, "layerInstances": [layer] }),
        level,
    );
    let definition = json!({ "uid": 1, "tilesetDefUid": 2, "intGridValues": [{ "identifier": "rock" }, { "identifier": "ladder" }] });
    let set = json!({ "uid": 2, "identifier": "Land", "relPath": "land.png", "tileGridSize": 16 });
    let root = json!({ "defs": { "layers": [definition], "tilesets": [set] }, "levels": [level] });
    let folder = Folder::with(&[("maps/game.ldtk", &root.to_string())]);
    folder.draw("maps/land.png", 40, 16, |_, _| RED);
    folder
}

#[test]
fn an_int_grid_of_an_old_version_blocks_by_the_names_of_its_values() {
    let cells = json!([{ "coordId": 0, "v": 0 }, { "coordId": 1, "v": 1 }]);
    let project = import_map(
        &project_with(json!({ "__type": "IntGrid", "intGrid": cells }), json!({})),
        "maps/game.ldtk",
    )
    .0;
    let (map, set) = (&project.doc.scenes["Cave"].tile_maps[0], &project.doc.tile_sets["Walls-values"]);
    assert_eq!(
        (numbers(map), map.settings.solid, map.settings.visible),
        (vec![Some(1), Some(2)], true, true)
    );
    assert_eq!(
        (set.shape.clone(), set.tile(1), set.tile(2).unwrap().shape.clone()),
        (TileShape::Solid, None, Some(TileShape::Empty))
    );
}

#[test]
fn a_tile_over_a_nudged_one_stays_over_it_and_a_cut_tile_is_kept() {
    let tiles = json!([{ "px": [4, 0], "src": [0, 0] }, { "px": [16, 0], "src": [32, 0] }]);
    let folder = project_with(json!({ "__type": "AutoLayer", "autoLayerTiles": tiles }), json!({}));
    let project = import_map(&folder, "maps/game.ldtk").0;
    let loose = project.doc.scenes["Cave"].tile_maps[0].grid.loose();
    assert_eq!(
        loose.iter().map(|tile| (tile.at.x, tile.cell.tile())).collect::<Vec<_>>(),
        [(4.0, Some(0)), (16.0, Some(2))]
    );
    let baked = bake(&project, Keep::Reached);
    let cut = picture(&pages(&baked), frame(&baked, "Land/2"));
    assert_eq!((cut.dimensions(), cut.get_pixel(7, 0).0, cut.get_pixel(8, 0).0), ((16, 16), RED, [0; 4]));
}

#[test]
fn a_background_image_is_cropped_and_scaled_as_its_level_says() {
    let place = json!({ "cropRect": [4, 0, 16, 8], "scale": [2, 2], "topLeftPx": [1, 0] });
    let folder =
        project_with(json!({ "__type": "Entities" }), json!({ "bgRelPath": "land.png", "__bgPos": place }));
    let project = import_map(&folder, "maps/game.ldtk").0;
    let settings = &project.doc.scenes["Cave"].tile_maps[0].settings;
    assert_eq!((settings.offset.x, settings.cell_size), (1.0, Some(glam::vec2(32.0, 16.0))));
    assert_eq!(project.doc.tile_sets[&settings.tile_set.0].size, glam::vec2(16.0, 8.0));
}

#[test]
fn a_missing_level_file_and_an_absurd_layer_are_refused() {
    let outside =
        project_with(json!({}), json!({ "layerInstances": null, "externalRelPath": "game/Cave.ldtkl" }));
    assert!(refusal(&outside, "maps/game.ldtk").contains("Cave.ldtkl"));
    let huge = project_with(json!({ "__type": "IntGrid", "__cWid": 4_000_000_000u32 }), json!({}));
    assert!(refusal(&huge, "maps/game.ldtk").contains("at most 16384 on a side"));
}

//! Scripts that ask for paths over tiles, and paint terrain.

use crate::play::{Play, near, said};

/// Cells of 16 px, with a wall down the middle that has a gap at the top and one at the bottom.
const MAP: &str =
    r#"(tile_set: "ground", solid: true, size: (5, 5), rows: ["", ". . 0", ". . 0", ". . 0", ""])"#;
const ENDS: &str = "const FROM = (8, 24)\nconst TO = (72, 24)\n";

fn game(more: &str, script: &str) -> Play {
    let files = [
        ("scripts/main.tick", &*format!("{ENDS}{script}")),
        ("prefabs/tower.ron", "(components: [Collider(shape: Box), Solid])"),
        ("prefabs/crate.ron", r#"(components: [Collider(shape: Box, layers: ["enemy"])])"#),
        ("prefabs/bug.ron", r#"(tags: ["bug"], components: [Collider, Solid])"#),
    ];
    Play::new(&format!(r#"(script: "main", tile_maps: [{MAP}], {more})"#), &files)
}

#[test]
fn a_list_takes_as_much_of_a_path_as_fits_and_agrees_with_single_steps() {
    let mut play = game(
        "",
        r#"var long: list<vector, 9>
        var short: list<vector, 2>
        on start {
            log("{find_path(long, FROM, TO)} {long.length} {find_path(short, FROM, TO)} {short.length} {short[1] == long[1]}")
            let at = FROM
            for point in long {
                at = path_step(at, TO)
                assert(at == point)
            }
            log("{at} {find_path(long, FROM, (40, 24))} {long.length}")
        }"#,
    );
    assert_eq!(said(play.run(2)), ["true 6 true 2 true", "(72, 24) false 0"]);
}

#[test]
fn a_path_goes_round_tiles_solids_and_avoided_layers_as_they_are_now() {
    let mut play = game(
        "",
        r#"on start {
            log("{path_length(FROM, TO)} {round(path_length(FROM, TO, diagonal: true))}")
            let tower = create("tower", (40, 8))
            log("{path_length(FROM, TO)} {would_block((40, 72), FROM, TO)} {would_block((8, 72), FROM, TO)}")
            create("crate", (40, 72))
            log("{path_exists(FROM, TO)} {path_exists(FROM, TO, avoid: "enemy")} {path_step(FROM, TO, avoid: "enemy")}")
            set_tile((40, 72), 0)
            log("{path_length(FROM, TO)}")
            tower.destroy()
            log("{path_length(FROM, TO)}")
        }"#,
    );
    assert_eq!(said(play.run(2)), ["96 77", "160 true false", "true false (8, 24)", "-1", "96"]);
    assert_eq!((play.pool("path_cells").capacity, play.pool("path_cells").overflows), (25, 0));
}

#[test]
fn the_ends_of_a_path_may_be_blocked_or_off_the_map() {
    let mut play = game(
        "",
        r#"on start {
            log("{path_step((40, 24), TO)} {path_exists(FROM, (40, 24))} {path_step(TO, (70, 20))} {path_length((-90, 24), (900, 24))}")
            log("{would_block(FROM, FROM, TO)} {would_block(TO, FROM, TO)} {would_block((-90, 0), FROM, TO)}")
        }"#,
    );
    assert_eq!(said(play.run(2)), ["(56, 24) false (70, 20) 96", "true true false"]);
}

#[test]
fn a_walker_finds_another_way_when_a_tower_is_built() {
    let walks = r#"on tick {
        let gap = path_step(self.position, (72, 24)) - self.position
        self.position += limit_length(gap, 2)
        a = max(a, self.position.y)
    }"#;
    let scene = format!(
        r#"(script: "main", tile_maps: [{MAP}], entities: [(tags: ["bug"], position: (8, 24), components: [Collider, Solid, Script(name: "walks")])])"#
    );
    let files = [
        ("scripts/main.tick", r#"on after 0.1 { create("tower", (40, 8)) }"#),
        ("scripts/walks.tick", walks),
        ("prefabs/tower.ron", "(components: [Collider(shape: Box), Solid])"),
    ];
    let mut play = Play::new(&scene, &files);
    near(play.run(120).place("bug"), 72.0, 24.0, 0.01);
    assert!(play.value("a") >= 64.0, "it went through the lower gap");
}

#[test]
fn a_search_that_needs_more_than_its_budget_names_its_line() {
    let mut play = game("budgets: (path_cells: 9)", r#"on start { log("{path_exists(FROM, TO)}") }"#);
    assert_eq!(said(play.run(2)), ["false"]);
    let pool = play.pool("path_cells");
    assert_eq!(pool.overflows, 1);
    assert!(format!("{:?}", play.game.blame(&pool)).contains("line: 3"));
}

#[test]
fn painted_terrain_joins_up_blocks_and_is_erased() {
    // A road that runs left to right: alone, its left end, its middle and its right end.
    let roads = r#"(image: "assets/strip.png", terrains: [(name: "Road", joins: Sides)], tiles: [
        (tile: 1, terrain: [0, 0, 0, 0, 1, 0, 0, 0, 0]), (tile: 2, terrain: [0, 0, 0, 0, 1, 1, 0, 0, 0]),
        (tile: 3, terrain: [0, 0, 0, 1, 1, 1, 0, 0, 0]), (tile: 4, terrain: [0, 0, 0, 1, 1, 0, 0, 0, 0]),
    ])"#;
    let script = r#"fn show() { log("{tile_at((8, 8))} {tile_at((24, 8))} {tile_at((40, 8))} {terrain_at((24, 8))} {solid_at((24, 8))}") }
        on start {
            paint_terrain((24, 8), "Road"); show()
            paint_terrain((8, 8), "Road"); paint_terrain((40, 8), "Road"); paint_terrain((-90, 8), "Road"); show()
            wait
            erase_terrain((24, 8)); show()
            paint_terrain((8, 8), "Road", map: 1)
        }"#;
    let scene = r#"(script: "main", tile_maps: [(tile_set: "roads", solid: true, size: (4, 2)), (tile_set: "ground", size: (1, 1))])"#;
    let mut play = Play::new(scene, &[("tilesets/roads.ron", roads), ("scripts/main.tick", script)]);
    let lines = said(play.run(3));
    assert_eq!(lines[..3], ["-1 1 -1 Road true", "2 3 4 Road true", "1 -1 1 none false"]);
    assert!(lines[3].starts_with("7: the map's tile set has no such terrain"), "{lines:?}");
    assert_eq!(play.drawn().len(), 2);
}

//! Maps that follow another by rules.

use glam::{IVec2, UVec2, Vec2};
use tickloft_project::auto_tiles::{Derived, Tiler, starting_rules};
use tickloft_project::document::*;
use tickloft_shared::pack::Cell;

use crate::*;

/// A project whose map `art` follows `walls` by these rules. `auto` has further fields.
fn project(rules: &str, walls: &str, auto: &str) -> Folder {
    let set = format!(r#"(image: "t.png", size: (4, 4), rule_sets: [(name: "r", rules: [{rules}])])"#);
    let scene = format!(
        r#"(tile_maps: [(name: "walls", tile_set: "t", visible: false, rows: [{walls}]),
        (name: "art", tile_set: "t", auto: (from: "walls", rules: "r", {auto}))])"#
    );
    let folder = Folder::with(&[("tilesets/t.ron", &set), ("scenes/main.ron", &scene)]);
    folder.draw("t.png", 32, 4, |x, _| [x as u8 * 8, 0, 0, 255]);
    folder
}

#[test]
fn a_pack_has_the_tiles_that_rules_give_and_their_pictures() {
    let rules = r#"(group: "grass", when: [(not: true), (at: (0, 1))], tiles: [7], offset: (0, 1)),
        (when: [(is: [0]), (at: (-1, 0), not: true)], tiles: [2], flip_x: true), (when: [(is: [0])], tiles: [3]), (when: [()], tiles: [4])"#;
    let walls = r#"". . . . . .", ". 0 0 0 . 1""#;
    let baked = project(rules, walls, "").bake(Keep::Reached);
    let map = &baked.pack.scenes[0].tile_maps[1];
    let (flat, none) = (|tile| Cell::new(tile, 0), Cell::EMPTY);
    let row = Vec::from_iter((0..6).map(|x| map.cells.get(x, 1)));
    // Grass lies over the ground, although it reaches into those cells.
    assert_eq!(row, [none, flat(2), flat(3), Cell::new(2, Cell::FLIP_X), none, flat(4)]);
    assert_eq!(
        Vec::from_iter(map.loose.iter().map(|tile| tile.at.to_array())),
        [4.0, 8.0, 12.0, 20.0].map(|x| [x, 1.0])
    );
    assert_eq!(picture(&pages(&baked), frame(&baked, "t/7"))[(0, 0)].0, [224, 0, 0, 255]);
    let without = project(rules, walls, r#"without: ["grass"]"#).bake(Keep::Reached);
    assert!(without.pack.scenes[0].tile_maps[1].loose.is_empty());
}

#[test]
fn rules_that_name_what_is_missing_are_errors() {
    for (rules, from, to, expected) in [
        ("(tiles: [8])", "", "", "places tile 8, which the set lacks"),
        ("", r#"from: "walls""#, r#"from: "wall""#, "no map named `wall`; did you mean `walls`?"),
        ("", r#"from: "walls""#, r#"from: "art""#, "`art` follows a map itself"),
        ("", r#"rules: "r""#, r#"rules: "s""#, "`t` has no rule set `s`"),
        ("", "visible: false", "layout: Isometric", "only between orthogonal maps"),
    ] {
        let folder = project(rules, r#""0""#, "");
        folder.write("scenes/main.ron", folder.read("scenes/main.ron").replace(from, to));
        let found = problems(&folder.open());
        assert!(found.len() == 1 && found[0].contains(expected), "{expected}: {found:#?}");
    }
}

fn pair(size: UVec2) -> Vec<TileMap> {
    let map = |settings| TileMap { settings, grid: TileGrid::new(size) };
    let auto = Some(AutoTiles { from: "walls".into(), rules: "r".into(), ..AutoTiles::default() });
    let named = TileMapSettings { name: Some("walls".into()), ..TileMapSettings::default() };
    vec![map(named), map(TileMapSettings { auto, ..TileMapSettings::default() })]
}

#[test]
fn following_a_stroke_gives_what_deriving_the_whole_map_does() {
    for seed in 0..30 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut rule = |id| {
            let mut step = |most: i32| IVec2::new(dice.i32(-most..=most), dice.i32(-most..=most)).as_vec2();
            let (far, aside, nudge) = (step(4), step(2) * 16.0, step(9));
            let stamp = TileStamp { tiles: vec![StampTile { tile: id, at: aside }, StampTile::default()] };
            TileRule {
                id,
                when: vec![CellTest::default(), CellTest { at: far, is: vec![1], not: dice.bool() }],
                tiles: vec![id, id + 10],
                stamps: vec![stamp],
                chance: [1.0, 0.5][dice.usize(..2)],
                stops: dice.bool(),
                flip_x: dice.bool(),
                flip_y: dice.bool(),
                patches: dice.bool().then(Patches::default),
                jitter_max: if dice.u8(..3) == 0 { nudge } else { Vec2::ZERO },
                ..TileRule::default()
            }
        };
        let rules = RuleSet { name: "r".into(), rules: (0..4).map(&mut rule).collect(), opaque: vec![1] };
        let (set, mut maps) =
            (TileSet { rule_sets: vec![rules], ..TileSet::default() }, pair(UVec2::new(40, 9)));
        (0..360)
            .filter(|_| dice.bool())
            .for_each(|at| maps[0].grid.set(at % 40, at / 40, Cell::new(at % 7 % 2, 0)));
        let mut derived = Derived::new(&Tiler::new(&maps[1], &set, &maps).unwrap());
        assert!(derived.grid().numbers().next().is_some());
        for _ in 0..6 {
            let before = maps.clone();
            let cell = [Cell::EMPTY, Cell::new(0, 0), Cell::new(1, 0)][dice.usize(..3)];
            maps[usize::from(dice.u8(..4) == 0)].grid.set(dice.u32(..40), dice.u32(..9), cell);
            let [old, new] = [&before, &maps].map(|maps| Tiler::new(&maps[1], &set, maps).unwrap());
            derived.follow(&old, &new);
            assert!(derived == Derived::new(&new), "seed {seed}");
        }
    }
}

#[test]
fn patches_cover_about_half_of_a_map_in_clumps() {
    let rule = TileRule { tiles: vec![0], patches: Some(Patches::default()), ..TileRule::default() };
    let rules = RuleSet { name: "r".into(), rules: vec![rule], opaque: Vec::new() };
    let (set, maps) = (TileSet { rule_sets: vec![rules], ..TileSet::default() }, pair(UVec2::splat(100)));
    let derived = Derived::new(&Tiler::new(&maps[1], &set, &maps).unwrap());
    let filled = derived.grid().tiles().count();
    let joined =
        derived.grid().tiles().filter(|(at, cell)| derived.grid().get(at.x + 1, at.y) == *cell).count();
    assert!((4000..6000).contains(&filled) && joined * 10 > filled * 7, "{filled} {joined}");
}

#[test]
fn the_rules_that_a_terrain_starts_give_its_edges() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../projects/platformer");
    let mut set =
        TileSet::clone(&Project::open_to_read(&root, Catalog::default()).unwrap().doc.tile_sets["hills"]);
    set.rule_sets = vec![starting_rules(&set, "r".into())];
    let mut maps = pair(UVec2::new(5, 4));
    [(1, 1), (2, 1), (3, 1), (1, 2)].into_iter().for_each(|(x, y)| maps[0].grid.set(x, y, Cell::new(0, 0)));
    let derived = Derived::new(&Tiler::new(&maps[1], &set, &maps).unwrap());
    // That set adds 1, 2, 4 and 8 for an edge at the top, left, right and bottom.
    assert_eq!(Vec::from_iter(derived.grid().numbers()), [3, 9, 13, 14]);
}

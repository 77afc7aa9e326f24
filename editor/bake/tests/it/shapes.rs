//! Polygons and chains: what `check` refuses and accepts, and the pieces that a pack carries.

use glam::Vec2;
use tickloft_shared::pack::SplitPolygon;

use crate::*;

const BOW_TIE: &str = "[\n(0, 0),\n(1, 0),\n(0, 1),\n(1, 1),\n]";

fn with_shape(shape: &str) -> Folder {
    Folder::with(&[("scenes/main.ron", &format!("(entities: [(components: [\nCollider(shape: {shape})])])"))])
}

fn area(corners: impl Iterator<Item = Vec2>) -> f32 {
    let corners = Vec::from_iter(corners);
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b) / 2.0).sum()
}

fn area_of_pieces(split: &SplitPolygon) -> f32 {
    split.pieces.iter().map(|piece| area(piece.iter().map(|&at| split.outline[usize::from(at)]))).sum()
}

#[test]
fn a_bad_outline_is_refused_once_at_its_corner_wherever_it_stands() {
    let crossing = "its edge from corner 2 crosses its edge from corner 4";
    for (file, text) in [
        ("prefabs/p.ron", "(components: [Collider(shape: Polygon(points: POINTS))])"),
        ("prefabs/p.ron", "(components: [Collider(more: [(), (shape: Polygon(points: POINTS))])])"),
        ("prefabs/p.ron", "(children: [(components: [Collider(shape: Polygon(points: POINTS))])])"),
        (
            "scenes/main.ron",
            r#"(entities: [(prefab: "q", components: [Collider(shape: Polygon(points: POINTS))])])"#,
        ),
        ("tilesets/t.ron", "(shape: Polygon(points: POINTS))"),
        (
            "tilesets/t.ron",
            r#"(image: "assets/t.png", tiles: [(tile: 0, shape: Polygon(points: [(0, 0), (1, 0), (0, 1)], more: [POINTS]))])"#,
        ),
    ] {
        let folder = Folder::with(&[
            ("prefabs/q.ron", "(components: [Collider])"),
            (file, &text.replace("POINTS", BOW_TIE)),
        ]);
        folder.draw("assets/t.png", 16, 16, |_, _| RED);
        assert_problems(&folder.open(), &[(&format!("{file}:3"), crossing)]);
    }
    let many = String::from_iter((0..257).map(|at| format!("({at}, {}),", at * at)));
    for (shape, words) in [
        ("Polygon(points: [])", "needs 3 different corners or more, and has 0"),
        ("Polygon(points: [(0, 0), (9, 0), (0, 0)])", "and has 2"),
        ("Polygon(points: [(0, 0), (4, 4), (9, 9)])", "encloses no area"),
        ("Polygon(points: [(0, 0), (4, 4), (1e20, 9)])", "`points` cannot be"),
        (&format!("Polygon(points: [{many}])"), "has 257 items, and can have 256"),
        ("Polygon", "needs `points`"),
        ("Chain(points: [])", "this chain has no length"),
        ("Chain(points: [(1, 1), (1, 1)], closed: true)", "this chain has no length"),
    ] {
        assert_problems(&with_shape(shape).open(), &[("scenes/main.ron:2", words)]);
    }
}

#[test]
fn what_people_draw_is_accepted_and_keeps_its_area() {
    for (points, expected) in [
        // Either way round, closed by hand, with a double click, and with a corner on an edge.
        ("(0, 0), (0, 10), (10, 10), (10, 0)", 100.0),
        ("(0, 0), (5, 0), (10, 0), (10, 10), (10, 10), (0, 10), (0, 0)", 100.0),
        // A spike of no width, two squares that share a corner, and a hole that is cut to.
        ("(0, 0), (10, 0), (30, 0), (10, 0), (10, 10), (0, 10)", 100.0),
        ("(0, 0), (5, 0), (5, 5), (10, 5), (10, 10), (5, 10), (5, 5), (0, 5)", 50.0),
        ("(0, 0), (10, 0), (10, 10), (0, 10), (0, 0), (3, 3), (3, 7), (7, 7), (7, 3), (3, 3)", 84.0),
        // A sliver.
        ("(0, 0), (1000, 0), (1000, 0.5)", 250.0),
    ] {
        let folder = with_shape(&format!("Polygon(points: [{points}])"));
        assert_problems(&folder.open(), &[]);
        let baked = folder.bake(Keep::Released);
        assert_eq!(
            Vec::from_iter(baked.pack.header.polygons.values().map(area_of_pieces)),
            [expected],
            "{points}"
        );
    }
    assert_problems(&with_shape("Chain(points: [(0, 0), (9, 9), (9, 9), (9, 0), (0, 9)])").open(), &[]);
}

#[test]
fn a_pack_has_each_polygon_once_from_prefabs_instances_parts_and_tiles() {
    let notched =
        |side: u32| format!("Polygon(points: [(0, 0), ({side}, 0), ({side}, {side}), (1, 1), (0, {side})])");
    let prefab = format!(
        r#"(components: [Collider(shape: {}, more: [(shape: {}), (shape: {})])], children: [(prefab: "q", components: [Collider(shape: {})])])"#,
        notched(10),
        notched(10),
        notched(20),
        notched(30)
    );
    let scene = format!(
        r#"(tile_maps: [(tile_set: "t", rows: ["0"])], entities: [(prefab: "p"), (prefab: "p", components: [Collider(shape: {})])])"#,
        notched(40)
    );
    let tiles = r#"(image: "assets/t.png", shape: Polygon(points: [(0, 0), (1, 0), (0, 1)], more: [[(1, 0.5), (1, 1), (0.5, 1)]]))"#;
    let folder = Folder::with(&[
        ("prefabs/p.ron", &prefab),
        ("prefabs/q.ron", "(components: [Collider])"),
        ("scenes/main.ron", &scene),
        ("tilesets/t.ron", tiles),
    ]);
    folder.draw("assets/t.png", 16, 16, |_, _| RED);
    let mut areas =
        Vec::from_iter(folder.bake(Keep::Reached).pack.header.polygons.values().map(area_of_pieces));
    areas.sort_by(f32::total_cmp);
    assert_eq!(areas, [0.125, 0.5, 55.0, 210.0, 465.0, 820.0]);
}

#[test]
fn a_line_or_a_polygon_that_cannot_be_drawn_says_why() {
    for (component, message) in [
        ("Line(points: [(1, 1), (1, 1)])", "this line has no length"),
        ("Polygon(points: [(0, 0), (9, 9), (9, 0), (0, 9)])", "this is no polygon"),
        ("Polygon", "this Polygon has no outline"),
    ] {
        let folder = Folder::with(&[("prefabs/it.ron", &format!("(components: [{component}])"))]);
        assert_problems(&folder.open(), &[("prefabs/it.ron:1", message)]);
    }
}

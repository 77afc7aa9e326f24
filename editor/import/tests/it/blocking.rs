//! What an imported level blocks, compared point by point with what its map editor shows.

use glam::{IVec2, Vec2, vec2};
use tickloft_project::document::Entity;
use tickloft_project::edits::colliders::Shapes;
use tickloft_project::edits::entities::prefab_of;
use tickloft_project::edits::outlines::{bounds, contains, nearest_edge, tile_polygons};
use tickloft_project::edits::pose;
use tickloft_shared::game::{Shape, TileShape};
use tickloft_shared::pack::Cell;
use tickloft_shared::schema::Value;

use crate::import_harness::{import, import_map};
use crate::tiled::{SET, field, folder_with, layer, map};
use crate::*;

const FLIPS: [u32; 3] = [Cell::FLIP_X, Cell::FLIP_Y, Cell::FLIP_DIAGONAL];

fn shapes(project: &Project, entity: &Entity) -> Option<Shapes> {
    Shapes::of(&entity.merged_components(prefab_of(&project.doc, entity).as_deref()))
}

fn is_solid(project: &Project, entity: &Entity) -> bool {
    entity.merged_components(prefab_of(&project.doc, entity).as_deref()).iter().any(|it| it.name == "Solid")
}

fn entity(project: &Project, id: u32) -> &Entity {
    let mut all = project.doc.scenes["level"].entities.iter();
    all.find(|entity| entity.id.as_str() == format!("object-{id}")).unwrap()
}

/// A point of a flipped square of side 1, as a point of the square before it was flipped.
fn unflipped(mut share: Vec2, flips: u32) -> Vec2 {
    (0..2).filter(|&axis| flips & FLIPS[axis] != 0).for_each(|axis| share[axis] = 1.0 - share[axis]);
    if flips & Cell::FLIP_DIAGONAL != 0 { vec2(share.y, share.x) } else { share }
}

fn tiles_block(project: &Project, point: Vec2) -> bool {
    project.doc.scenes["level"].tile_maps.iter().filter(|map| map.settings.solid).any(|map| {
        let place = (point - map.settings.offset) / map.settings.cell_size.unwrap();
        let (at, set) = (place.floor().as_ivec2(), &project.doc.tile_sets[&map.settings.tile_set.0]);
        let is_inside = at.cmpge(IVec2::ZERO).all() && at.cmplt(map.grid.size().as_ivec2()).all();
        let cell = if is_inside { map.grid.get(at.x as u32, at.y as u32) } else { Cell::EMPTY };
        cell.tile().is_some_and(|tile| {
            let shape = set.tile(tile as u32).and_then(|tile| tile.shape.as_ref()).unwrap_or(&set.shape);
            tile_polygons(shape).iter().any(|it| contains(it, unflipped(place - place.floor(), cell.flips())))
        })
    })
}

/// Compares at every pixel near the origin, and allows an edge to be half a pixel out.
#[track_caller]
fn assert_blocks(project: &Project, case: &str, expected: impl Fn(Vec2) -> bool) {
    let mut walls = Vec::new();
    for entity in project.doc.scenes["level"].entities.iter().filter(|it| is_solid(project, it)) {
        let (shapes, pose) = (shapes(project, entity).unwrap(), pose::local(&project.doc, entity));
        walls.extend((0..shapes.parts.len()).map(|at| shapes.outline(at, pose)));
    }
    let mut blocked = 0;
    for point in (-40..120).flat_map(|y| (-40..120).map(move |x| vec2(x as f32 + 0.37, y as f32 + 0.61))) {
        let within = |(core, radius): &(Vec<Vec2>, f32)| {
            contains(core, point) || nearest_edge(core, true, point).unwrap().1.distance(point) < *radius
        };
        let found = walls.iter().any(within) || tiles_block(project, point);
        let steps = [0.0, -0.25, 0.25, -0.5, 0.5];
        let agrees = steps.iter().any(|&x| steps.iter().any(|&y| expected(point + vec2(x, y)) == found));
        assert!(agrees, "{case} blocks at {point}: {found}\n{:#?}", project.doc.scenes["level"]);
        blocked += usize::from(found);
    }
    assert!(blocked > 8, "{case} blocks next to nothing");
}

fn in_box(point: Vec2, [x, y, width, height]: [f32; 4]) -> bool {
    (x..x + width).contains(&point.x) && (y..y + height).contains(&point.y)
}

fn in_ellipse(point: Vec2, [x, y, width, height]: [f32; 4]) -> bool {
    ((point - vec2(x, y)) / vec2(width, height) * 2.0 - 1.0).length() < 1.0
}

/// A point as an object at `origin` with this rotation has it.
fn seen_from(point: Vec2, origin: Vec2, degrees: f32) -> Vec2 {
    Vec2::from_angle(-degrees.to_radians()).rotate(point - origin)
}

fn polygon(points: &[Vec2]) -> String {
    let pairs: Vec<_> = points.iter().map(|at| format!("{},{}", at.x, at.y)).collect();
    format!(r#"<polygon points="{}"/>"#, pairs.join(" "))
}

#[track_caller]
fn imported(inside: &str) -> Project {
    let folder = folder_with(&map(inside));
    folder.draw("maps/tree.png", 32, 48, |_, _| GREEN);
    let (project, imported) = import_map(&folder, "maps/level.tmx");
    assert_eq!(imported.warnings, [""; 0]);
    project
}

/// A set of one picture of 32 by 48 px, with a trunk, a round crown, a turned branch and a root.
fn trees(attributes: &str, offset: Vec2) -> String {
    format!(
        r#"<tileset firstgid="1" name="trees" tilewidth="32" tileheight="48" {attributes}><tileoffset x="{}" y="{}"/>
        <tile id="0"><image source="tree.png"/><objectgroup><object x="10" y="30" width="8" height="18"/>
        <object x="2" y="2" width="12" height="12"><ellipse/></object><object x="18" y="6" width="12" height="6" rotation="30"/>
        <object x="22" y="44"><polygon points="0,0 8,0 8,-14"/></object></objectgroup></tile></tileset>"#,
        offset.x, offset.y
    )
}

fn in_tree(pixel: Vec2) -> bool {
    in_box(pixel, [10.0, 30.0, 8.0, 18.0])
        || in_ellipse(pixel, [2.0, 2.0, 12.0, 12.0])
        || in_box(seen_from(pixel, vec2(18.0, 6.0), 30.0), [0.0, 0.0, 12.0, 6.0])
        || contains(&[vec2(22.0, 44.0), vec2(30.0, 44.0), vec2(30.0, 30.0)], pixel)
}

#[test]
fn every_kind_of_object_blocks_as_it_is_drawn_however_it_is_turned() {
    let hook =
        [(2, 3), (40, 0), (40, 30), (30, 30), (30, 10), (0, 12)].map(|(x, y)| vec2(x as f32, y as f32));
    let hook_text = polygon(&hook);
    type Inside<'a> = &'a dyn Fn(Vec2) -> bool;
    let kinds: [(&str, &str, Inside); 5] = [
        (r#"width="40" height="12""#, "", &|at| in_box(at, [0.0, 0.0, 40.0, 12.0])),
        (r#"width="40" height="12""#, "<ellipse/>", &|at| in_ellipse(at, [0.0, 0.0, 40.0, 12.0])),
        (r#"width="20" height="20""#, "<ellipse/>", &|at| in_ellipse(at, [0.0, 0.0, 20.0, 20.0])),
        (r#"width="40" height="12""#, "<capsule/>", &|at| {
            at.distance(vec2(at.x.clamp(6.0, 34.0), 6.0)) < 6.0
        }),
        ("", &hook_text, &|at| contains(&hook, at)),
    ];
    // The first wall makes the prefab, so every other has to override its turn and its further shapes.
    let first =
        r#"<object id="1" x="900" y="0" rotation="10"><polygon points="0,0 20,20 20,0 0,20"/></object>"#;
    for (size, shape, inside) in kinds {
        for (rotation, from_template) in [(0.0, false), (-20.0, false), (90.0, false), (200.0, true)] {
            let own = format!(r#"{size} rotation="{rotation}">{shape}</object>"#);
            let object = if from_template { r#"template="rock.tx"/>"# } else { &own };
            let folder = folder_with(&map(&format!(
                r#"<group name="Collision" offsetx="7" offsety="-3"><objectgroup offsety="5">{first}
                <object id="2" x="30" y="40" {object}</objectgroup></group>"#
            )));
            folder.write("maps/rock.tx", format!("<template><object {own}</template>"));
            let (project, imported) = import_map(&folder, "maps/level.tmx");
            assert_eq!(imported.warnings, [""; 0]);
            assert_blocks(&project, &own, |at| inside(seen_from(at, vec2(37.0, 42.0), rotation)));
        }
    }
}

#[test]
fn simple_shapes_are_kept_where_they_are_exact() {
    let project = imported(
        r#"<objectgroup name="solid"><object id="1" x="0" y="0" width="30" height="10" rotation="-90"/>
        <object id="2" x="0" y="80"><polygon points="0,0 192,0 192,16 0,16"/></object>
        <object id="3" x="5" y="5"><polyline points="0,0 10,0 20,-5"/></object>
        <object id="4" x="0" y="0" width="30"/></objectgroup>
        <objectgroup><object id="5" x="0" y="0"><polygon points="0,0 9,0 0,9"/></object></objectgroup>"#,
    );
    let of = |id| shapes(&project, entity(&project, id)).unwrap();
    assert!(of(1).is_upright(0) && of(2).is_upright(0));
    assert_eq!(
        (of(1).parts[0].shape.clone(), of(2).parts[0].offset),
        (Shape::Box { size: vec2(10.0, 30.0) }, vec2(96.0, 8.0))
    );
    let line = |points: &[Vec2]| Shape::Chain { points: points.to_vec(), closed: false };
    assert_eq!(of(3).parts[0].shape, line(&[Vec2::ZERO, vec2(10.0, 0.0), vec2(20.0, -5.0)]));
    assert_eq!(of(4).parts[0].shape, line(&[vec2(-15.0, 0.0), vec2(15.0, 0.0)]));
    assert!(matches!(of(5).parts[0].shape, Shape::Polygon { .. }));
    assert_eq!(
        [1, 2, 3, 4, 5].map(|id| is_solid(&project, entity(&project, id))),
        [true, true, true, true, false]
    );
}

#[test]
fn a_rigid_bodys_box_is_turned_only_once() {
    let plank =
        r#"<objectgroup><object id="1" type="plank" width="30" height="10" rotation="90"/></objectgroup>"#;
    let folder = folder_with(&map(plank));
    folder.write("prefabs/plank.ron", "(components: [Collider, RigidBody])");
    let project = import_map(&folder, "maps/level.tmx").0;
    let plank = entity(&project, 1);
    let (corners, _) = shapes(&project, plank).unwrap().outline(0, pose::local(&project.doc, plank));
    let (min, max) = bounds(&corners);
    assert_eq!((min.round(), max.round()), (vec2(-10.0, 0.0), vec2(0.0, 30.0)));
}

#[test]
fn polygons_that_cross_themselves_have_holes_or_have_many_corners_still_block() {
    let round = |count: usize, step: usize, radius: &dyn Fn(f32) -> f32| -> Vec<Vec2> {
        let angles = (0..count).map(|at| std::f32::consts::TAU * (at * step) as f32 / count as f32);
        angles.map(|angle| Vec2::from_angle(angle) * radius(angle) + 40.0).collect()
    };
    let whole =
        |points: &[(i8, i8)]| points.iter().map(|&(x, y)| vec2(x.into(), y.into())).collect::<Vec<_>>();
    let room = [(0, 0), (80, 0), (80, 60), (0, 60), (0, 0), (9, 9), (9, 50), (70, 50), (70, 9), (9, 9)];
    let cases = [
        ("a bow tie", whole(&[(0, 0), (60, 40), (60, 0), (0, 40)])),
        ("a room", whole(&room)),
        ("a star", round(5, 2, &|_| 50.0)),
        ("a blob", round(1500, 1, &|angle| 50.0 + 6.0 * (5.0 * angle).sin())),
    ];
    for (case, points) in cases {
        let project = imported(&format!(
            r#"<objectgroup name="solid"><object id="1">{}</object></objectgroup>"#,
            polygon(&points)
        ));
        assert_blocks(&project, case, |at| contains(&points, at));
    }

    let tangle = round(101, 50, &|_| 50.0);
    let text = map(&format!(
        r#"<objectgroup name="solid"><object id="1">{}</object></objectgroup>"#,
        polygon(&tangle)
    ));
    let (project, imported) = import_map(&folder_with(&text), "maps/level.tmx");
    let shape = shapes(&project, entity(&project, 1)).unwrap().parts.remove(0).shape;
    assert!(matches!(shape, Shape::Chain { points, closed: true } if points.len() == 101));
    assert!(matches!(&imported.warnings[..], [only] if only.contains("hollow")), "{:?}", imported.warnings);
}

#[test]
fn a_tile_object_keeps_its_tiles_shapes_scaled_flipped_and_turned() {
    let cases = [
        ("", Vec2::Y, Vec2::ZERO, vec2(32.0, 48.0), 0, 0.0),
        ("", Vec2::Y, vec2(3.0, -5.0), vec2(48.0, 72.0), Cell::FLIP_X, 35.0),
        ("center", Vec2::splat(0.5), Vec2::ZERO, vec2(64.0, 48.0), Cell::FLIP_Y, 90.0),
        ("topright", Vec2::X, vec2(4.0, 2.0), vec2(32.0, 60.0), Cell::FLIP_X | Cell::FLIP_Y, -20.0),
    ];
    for (alignment, anchor, offset, size, flips, rotation) in cases {
        let object = format!(
            r#"<objectgroup name="Trees"><object id="1" gid="{}" x="40" y="50" width="{}" height="{}" rotation="{rotation}"/></objectgroup>"#,
            1 | flips,
            size.x,
            size.y
        );
        let project = imported(&(trees(&format!(r#"objectalignment="{alignment}""#), offset) + &object));
        let natural = vec2(32.0, 48.0);
        assert_blocks(&project, &object, |at| {
            let share = seen_from(at, vec2(40.0, 50.0), rotation) / size + anchor - offset / natural;
            in_tree(unflipped(share, flips) * natural)
        });
    }
}

#[test]
fn a_class_or_a_property_says_whether_a_tile_object_blocks() {
    let property = |name: &str, value: bool| {
        format!(r#"<properties><property name="{name}" type="bool" value="{value}"/></properties>"#)
    };
    let objects = format!(
        r#"<objectgroup><object id="1" gid="1" type="fruit"/><object id="2" gid="1">{}</object>
        <object id="3" gid="1">{}</object><object id="4" gid="1" type="hero"/></objectgroup>
        <objectgroup name="Collision"><object id="5" gid="1" type="oak"/><object id="6" gid="10"/></objectgroup>"#,
        property("solid", false),
        property("one_way", true)
    );
    let folder =
        folder_with(&map(&[trees("", Vec2::ZERO), SET.replace("\"1\"", "\"10\""), objects].concat()));
    folder.draw("maps/tree.png", 32, 48, |_, _| GREEN);
    folder.write("prefabs/hero.ron", r#"(components: [Sprite(frame: "builtin/disc"), Collider])"#);
    let project = import_map(&folder, "maps/level.tmx").0;
    let told = [1, 2, 3, 4, 5, 6].map(|id| entity(&project, id));
    let told =
        told.map(|it| (shapes(&project, it).map_or(0, |shapes| shapes.parts.len()), is_solid(&project, it)));
    assert_eq!(told, [(4, false), (0, false), (4, true), (1, false), (4, true), (1, true)]);
    assert_eq!(field(entity(&project, 3), "Solid", "one_way"), Some(&Value::Bool(true)));
}

#[test]
fn tiles_that_are_larger_than_their_cells_block_all_that_they_show() {
    for flips in
        (0..8).map(|bits| (0..3).filter(|bit| bits >> bit & 1 == 1).map(|bit| FLIPS[bit]).sum::<u32>())
    {
        let offset = vec2(-2.0, 3.0);
        let project = imported(&(trees("", offset) + &layer(1, "", &format!("0,1,0,{},0,0", 1 | flips))));
        let shown = |at: Vec2, bottom_left: Vec2, flips: u32| {
            let size = if flips & Cell::FLIP_DIAGONAL != 0 { vec2(48.0, 32.0) } else { vec2(32.0, 48.0) };
            in_tree(unflipped((at - bottom_left - offset) / size + Vec2::Y, flips) * vec2(32.0, 48.0))
        };
        let case = format!("flips {flips:x}");
        assert_blocks(&project, &case, |at| {
            shown(at, vec2(16.0, 16.0), 0) || shown(at, vec2(0.0, 32.0), flips)
        });
        let maps = &project.doc.scenes["level"].tile_maps;
        assert_eq!((maps.len(), maps[0].settings.solid, maps[1].settings.visible), (2, flips == 0, false));
    }
}

#[test]
fn a_tiles_objects_become_polygons_unless_a_simple_shape_is_exact() {
    let objects = [
        r#"<object width="16" height="4"/><object x="12" width="4" height="16"/>"#,
        r#"<object x="0" y="0"><polygon points="0,0 16,0 16,16"/></object>"#,
        r#"<object x="0" y="16"><polyline points="0,0 16,-16"/></object>"#,
        r#"<object x="16" y="8" width="8" height="16" rotation="90"/>"#,
    ];
    let tiles = objects
        .iter()
        .zip(0..)
        .map(|(it, id)| format!("<tile id=\"{id}\"><objectgroup>{it}</objectgroup></tile>"));
    let set = SET.replace("</tileset>", &format!("{}</tileset>", tiles.collect::<String>()));
    let project = imported(&(set + &layer(1, "", "1,2,4,0,0,3")));
    let shape = |tile| project.doc.tile_sets["land"].tile(tile).unwrap().shape.clone().unwrap();
    assert_eq!(shape(3), TileShape::Box { min: vec2(0.0, 0.5), max: Vec2::ONE });
    assert_eq!(project.doc.scenes["level"].tile_maps.len(), 1);
    assert_blocks(&project, "tiles", |at| {
        [[0.0, 0.0, 16.0, 4.0], [12.0, 0.0, 4.0, 16.0], [32.0, 8.0, 16.0, 8.0]]
            .iter()
            .any(|&it| in_box(at, it))
            || in_box(at, [16.0, 0.0, 16.0, 16.0]) && at.x - 16.0 > at.y
            || in_box(at, [32.0, 16.0, 16.0, 16.0]) && (64.0..65.414).contains(&(at.x + at.y))
    });
    let below = |depth: f32| tiles_block(&project, vec2(40.0, 24.0 + depth));
    assert_eq!([-0.2, 0.2, 2.0].map(below), [false, true, false]);
}

#[test]
fn walls_follow_their_map_when_it_is_imported_over_prefabs_that_lack_their_shapes() {
    let level = |rotation: u32| {
        let objects = format!(
            r#"<objectgroup name="Collision"><object id="1" x="0" y="90" width="60" height="6" rotation="{rotation}"/>
            <object id="2" gid="1" type="oak" x="60" y="50"/><object id="3" type="hill"><polygon points="0,0 20,0 0,20"/></object></objectgroup>"#
        );
        map(&[trees("", Vec2::ZERO), layer(1, "", "0,0,0,0,1,0"), objects].concat())
    };
    let folder = folder_with(&level(15));
    folder.draw("maps/tree.png", 32, 48, |_, _| GREEN);
    folder.write(
        "prefabs/map/wall.ron",
        "(scale: (2, 2), components: [Collider(shape: Box(size: (9, 9))), Solid])",
    );
    folder.write("prefabs/oak.ron", "(components: [Sprite])");
    folder.write("prefabs/hill.ron", "()");
    import_map(&folder, "maps/level.tmx");
    let before = folder.contents();
    import_map(&folder, "maps/level.tmx");
    assert!(before == folder.contents());
    for rotation in [0, 340] {
        folder.write("maps/level.tmx", level(rotation));
        let (project, imported) = import_map(&folder, "maps/level.tmx");
        assert_eq!(imported.warnings, [""; 0]);
        assert_blocks(&project, "again", |at| {
            in_box(seen_from(at, vec2(0.0, 90.0), rotation as f32), [0.0, 0.0, 60.0, 6.0])
                || in_tree(at - vec2(60.0, 2.0))
                || in_tree(at - vec2(16.0, -16.0))
                || at.min_element() > 0.0 && at.x + at.y < 20.0
        });
    }
}

#[test]
fn an_oval_ldtk_entity_is_as_round_as_it_looks() {
    let world = r#"{"defs": {"entities": [{"uid": 1, "renderMode": "Ellipse"}]}, "levels": [{"identifier": "level", "uid": 0,
        "pxWid": 64, "pxHei": 64, "layerInstances": [{"__type": "Entities", "__identifier": "Things", "__gridSize": 16, "entityInstances":
        [{"__identifier": "Pond", "defUid": 1, "iid": "a", "px": [30, 40], "__pivot": [0.5, 1], "width": 40, "height": 16}]}]}]}"#;
    let folder =
        Folder::with(&[("maps/world.ldtk", world), ("prefabs/Pond.ron", "(components: [Collider, Solid])")]);
    assert_blocks(&import_map(&folder, "maps/world.ldtk").0, "pond", |at| {
        in_ellipse(at, [10.0, 24.0, 40.0, 16.0])
    });
}

#[test]
fn other_peoples_collision_shapes_all_import_exactly_and_bake() {
    let Some(corpus) = corpus("tiled") else { return };
    let maps = [
        "bevy-ecs-tiled/demo_platformer/demo.tmx",
        "bevy-ecs-tiled/maps/orthogonal/multiple_tilesets.tmx",
        "excalibur/orthogonal-complex.tmx",
        "tiled-examples/orthogonal-outside.tmx",
    ];
    for file in maps {
        let folder = Folder::with(&[]);
        let warnings = import(&folder, &[corpus.join(file)]).warnings;
        assert!(warnings.iter().all(|warning| !warning.contains("shapes")), "{warnings:#?}");
        folder.bake(Keep::Everything);
    }
}

//! Damages a running world in each way that its invariants forbid.

use std::fs;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use tickloft_bake::{Baker, Keep};
use tickloft_project::{Catalog, Project};
use tickloft_shared::ids::CollisionLayers;
use tickloft_shared::pack::Pack;

use super::{Game, Options};
use crate::core::entity::Entity;
use crate::core::invariant::Invariant;
use crate::core::math::{Angle, Rect};
use crate::core::pool::SlotKey;
use crate::scene::entities::Table;
use crate::scene::{Event, EventKind, World};
use crate::systems::queries;

const FILES: [(&str, &str); 4] = [
    ("project.ron", r#"(name: "Test", start: "main", values: [(name: "score")])"#),
    ("tilesets/ground.ron", r#"(image: "ground.png", size: (16, 16))"#),
    (
        "prefabs/cart.ron",
        r#"(components: [Body, Health, Collider(layers: ["enemy"]), Solid], children: [(name: "wheel", components: [Sprite])])"#,
    ),
    (
        "scenes/main.ron",
        r#"(entities: [(prefab: "cart")], tile_maps: [(tile_set: "ground", rows: ["0 0"])])"#,
    ),
];

fn pack() -> Arc<Pack> {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in FILES {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    image::RgbaImage::from_pixel(16, 16, image::Rgba([255; 4]))
        .save(folder.path().join("ground.png"))
        .unwrap();
    let project =
        Project::open(folder.path(), Catalog::default()).unwrap_or_else(|problems| panic!("{problems}"));
    let baked =
        Baker::default().bake(&project, Keep::Reached).unwrap_or_else(|problems| panic!("{problems}"));
    Arc::new(Pack::from_bytes(&baked.to_bytes()).unwrap())
}

fn cart<'a, 'w>(world: &'a mut World<'w>) -> &'a mut Table<'w> {
    world.tables.iter_mut().find(|table| table.prefab.has_children).unwrap()
}

fn wheel<'a, 'w>(world: &'a mut World<'w>) -> &'a mut Table<'w> {
    world.tables.iter_mut().find(|table| table.prefab.attachable).unwrap()
}

fn index_everything(world: &mut World) {
    queries::index_colliders(world, CollisionLayers(u32::MAX));
    crate::systems::walls::index(world);
}

#[test]
fn each_invariant_of_a_world_can_fail() {
    type Damage = fn(&mut World);
    let cases: &[(Invariant, Damage)] = &[
        (Invariant::PoolCount, |world| cart(world).liveness.slots.meter.budget.capacity = 0),
        (Invariant::Generations, |world| world.state.now.serial = 0),
        (Invariant::Handles, |world| {
            wheel(world).link[0].parent = Entity::new(99, SlotKey { slot: 0, serial: 1 })
        }),
        (Invariant::Hierarchy, |world| cart(world).remove(0)),
        (Invariant::Hierarchy, |world| wheel(world).link[0].depth = 2),
        (Invariant::FiniteNumbers, |world| cart(world).velocity[0] = Vec2::NAN),
        (Invariant::FiniteNumbers, |world| world.state.values[0] = f64::INFINITY),
        (Invariant::RowOrigin, |world| cart(world).born[0] = 99),
        (Invariant::HealthRange, |world| cart(world).health[0].points = -1.0),
        (Invariant::RotationFlag, |world| cart(world).rotation[0] = Angle::HALF),
        (Invariant::EventsDelivered, |world| _ = world.state.events.push(Event::to_scene(EventKind::Back))),
        (Invariant::TileEdits, |world| world.state.terrain.edit(0, UVec2::new(9, 9), Some(0))),
        (Invariant::Menus, |world| world.state.menus.pausing = true),
        (Invariant::GridBuckets, |world| world.spatial.crowd.add(Rect::default(), Entity::NONE)),
        (Invariant::IndexMatchesState, |world| {
            world.spatial.solids_fresh = false;
            cart(world).position[0].x += 50.0;
        }),
        (Invariant::IndexMatchesState, |world| {
            world.spatial.colliders_fresh = false;
            cart(world).position[0].x += 50.0;
        }),
    ];
    let pack = pack();
    for &(invariant, damage) in cases {
        let mut game = Game::new(Arc::clone(&pack), Options::default()).unwrap();
        game.step_frame(&mut ());
        game.stage.with_world(|world, _| index_everything(world));
        assert_eq!(game.check_invariants(), Ok(()));
        game.stage.with_world(|world, _| damage(world));
        assert_eq!(game.check_invariants().map_err(|violation| violation.invariant), Err(invariant));
    }
}

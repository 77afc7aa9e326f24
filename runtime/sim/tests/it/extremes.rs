//! Whatever a pack may say, playing it never panics, allocates, makes a NaN or breaks an invariant. The games here are made from
//! the descriptions themselves, so a new component or action joins without a line being written.

use std::sync::Arc;

use glam::Vec2;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use tickloft_physics::{Decomposition, convex_hull, decompose};
use tickloft_shared::draw::Vertex;
use tickloft_shared::game::{
    Budget, Button, Collider, Component, FieldCatalog, Policy, Rule, SceneSettings, Shape, Transform,
};
use tickloft_shared::ids::{FieldId, PrefabId, RefKind, Tags};
use tickloft_shared::pack::{
    FieldSpec, Pack, Placement, Prefab, PrefabPool, SceneEntity, SplitPolygon, Writes, polygons_of,
};
use tickloft_shared::schema::{Described, Fields, Quantity, Record, Resolve, Type, Value};
use tickloft_shared::{Color, alloc};
use tickloft_sim::{Game, InputEvent, LoadError, Options};

use crate::play::bake;

const PREFABS: u16 = 4;

/// A small game that has some of everything for others to refer to.
pub fn base() -> Arc<Pack> {
    let scene = r#"(
        tile_maps: [(tile_set: "ground", solid: true, offset: (-32, 0), rows: [". . 1 5", "0 2 3 4 0"])],
        entities: [
            (tags: ["a", "b"], position: (0, -20), components: [
                Sprite, Animator(clip: "run"), AnimationGraph(graph: "g"), Emitter(effect: "puff"), Spawner(prefab: "dot", every: 0.05),
                Platformer(axis: "move", jump: "jump"), Collider(layers: ["player"]), Health, Bar,
            ], rules: [(on: Signal(signal: "s"), then: [Signal(signal: "s")])]),
            (components: [Skeleton(rig: "r")]),
        ],
    )"#;
    let files = [
        (
            "rigs/r.ron",
            r#"(bones: [(name: "a", length: 9), (name: "b", parent: "a", position: (9, 0), length: 9, inherit: (scale: false))],
            slots: [(name: "s", bone: "b", attachments: [
                (frame: "strip", rotation: 9), (skin: "k", frame: "strip", mesh: (points: [(0, 0), (9, 0), (0, 9)], triangles: [0, 1, 2])),
            ])],
            constraints: [(bone: "b")], springs: [(bones: ["a", "b"], avoids: ["player"])], layers: [(name: "l", additive: true)],
            clips: [(name: "c", seconds: 0.1, signals: [(at: 0, signal: "s")], bones: [(bone: "a", scale: [(at: 0, value: (0, 0)), (at: 0.1, value: (-2, 1))])])])"#,
        ),
        ("effects/puff.ron", "()"),
        (
            "graphs/g.ron",
            r#"(states: [(name: "a", flipbook: "run", pace: 9)], transitions: [(to: "a", on: Hurt)])"#,
        ),
        (
            "prefabs/dot.ron",
            r#"(components: [Body, Collider(mask: ["player"]), Mask(shape: Box)], children: [(components: [Chain, Material(name: "outline")])])"#,
        ),
        ("atlases/main.ron", r#"(images: ["assets/strip.png"], clips: [(name: "run", frames: ["strip"])])"#),
    ];
    bake(scene, &files, &[])
}

pub fn seeded(seed: u8) -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32])
}

struct Dice<'a> {
    rng: TestRng,
    pack: &'a Pack,
}

impl Resolve for Dice<'_> {
    fn resolve(&mut self, kind: RefKind, _: &str) -> Result<u16, String> {
        let count = if kind == RefKind::Prefab { PREFABS } else { self.pack.count(kind) as u16 };
        if count == 0 { Err("the game has none".into()) } else { Ok(self.rng.random_range(0..count)) }
    }
}

impl Dice<'_> {
    fn number(&mut self, quantity: &Quantity) -> f64 {
        let choices = [quantity.min, quantity.max, 0.0, 1e-30, 1.0, self.rng.random_range(-40.0..40.0)];
        choices[self.rng.random_range(0..choices.len())].clamp(quantity.min, quantity.max)
    }

    fn fields(&mut self, record: &Record) -> Fields {
        let mut fields = Fields::default();
        for field in record.fields {
            if field.default.is_none() || self.rng.random() {
                fields.set(field.name, self.value(field.ty, &field.quantity));
            }
        }
        fields
    }

    fn value(&mut self, ty: Type, quantity: &Quantity) -> Value {
        let name = || Value::Text("é name".into());
        match ty {
            Type::Bool => Value::Bool(self.rng.random()),
            Type::Integer | Type::Number => Value::Number(self.number(quantity)),
            Type::OfField => Value::Number(self.number(&Quantity::ANY)),
            Type::Vec2 => Value::Vec2(Vec2::new(self.number(quantity) as f32, self.number(quantity) as f32)),
            Type::Color => Value::Color(Color(self.rng.random())),
            Type::Text | Type::Ref(_) => name(),
            Type::Set(_) => Value::List(vec![name(); self.rng.random_range(0..3)]),
            Type::Optional(inner) => self.value(*inner, quantity),
            Type::List(Type::Vec2) if self.rng.random() => Value::List(
                (0..self.rng.random_range(3..12)).map(|_| self.value(Type::Vec2, quantity)).collect(),
            ),
            Type::List(item) => {
                Value::List((0..self.rng.random_range(0..3)).map(|_| self.value(*item, quantity)).collect())
            }
            Type::Record(record) => Value::Record(self.fields(record)),
            Type::Choice(choice) => {
                let variant = &choice.variants[self.rng.random_range(0..choice.variants.len())];
                Value::Variant(variant.name.into(), self.fields(variant))
            }
        }
    }

    /// Tries again where it named something of which the game has none.
    fn any<T: Described>(&mut self) -> T {
        loop {
            let value = self.value(T::TYPE, &Quantity::ANY);
            if let Ok(made) = T::lower(&value, self) {
                return made;
            }
        }
    }

    fn placement(&mut self, prefab: u16) -> Placement {
        let transform = if self.rng.random() { self.any() } else { Transform::default() };
        Placement { prefab: PrefabId(prefab), transform, ..Placement::default() }
    }

    fn prefab(&mut self, id: u16) -> Prefab {
        let mut prefab = Prefab { tags: Tags(self.rng.random_range(0..4)), ..Prefab::default() };
        for component in Component::BUILT_IN {
            if self.rng.random_bool(if matches!(component.record.name, "Sprite" | "Collider") {
                0.8
            } else {
                0.25
            }) {
                let value = Value::Record(self.fields(component.record));
                let mut lowered = (component.lower)(&value, self);
                if let Ok(Component::Collider(Collider { shape, more, .. })) = &mut lowered {
                    more.iter_mut().map(|part| &mut part.shape).chain([shape]).for_each(mend_polygon);
                }
                if let Ok(Component::Polygon(polygon)) = &mut lowered {
                    polygon.points = convex_hull(&polygon.points);
                    polygon.points.truncate(if decompose(&polygon.points).is_ok() { usize::MAX } else { 0 });
                }
                prefab.components.extend(lowered);
            }
        }
        prefab.rules = (0..6).map(|_| self.any::<Rule>()).collect();
        if id > 0 && self.rng.random() {
            prefab.parts.push(self.placement(id - 1));
        }
        prefab
    }

    fn game(&mut self) -> Pack {
        let mut pack = self.pack.clone();
        pack.prefabs = Arc::new((0..PREFABS).map(|id| self.prefab(id)).collect());
        let scene = Arc::make_mut(&mut pack.scenes[0]);
        scene.settings = self.any::<SceneSettings>();
        scene.entities = (0..6)
            .map(|index| SceneEntity { placement: self.placement(index % PREFABS), parent: None })
            .collect();
        scene.engine_budgets.iter_mut().for_each(|budget| budget.capacity = self.rng.random_range(0..24));
        let fields = self.pack.count(RefKind::Field) as u16;
        let pool = |id| {
            let policy = if self.rng.random() { Policy::Refuse } else { Policy::Recycle };
            PrefabPool {
                prefab: PrefabId(id),
                budget: Budget { capacity: self.rng.random_range(0..12), policy },
                setting: String::new(),
                writes: Writes {
                    fields: (0..fields).map(FieldId).filter(|_| self.rng.random_bool(0.7)).collect(),
                    tags: self.rng.random(),
                    parent: self.rng.random(),
                },
            }
        };
        scene.pools = (0..PREFABS).map(pool).collect();
        for points in polygons_of(&pack.art, &pack.prefabs, &pack.scenes) {
            let Decomposition { outline, pieces } = decompose(points).unwrap();
            let split = SplitPolygon { outline, pieces };
            Arc::make_mut(&mut pack.header).polygons.insert(SplitPolygon::key(points), split);
        }
        pack
    }
}

/// A pack has only polygons that can be split. Points that make none give way to their hull, or else make a chain.
fn mend_polygon(shape: &mut Shape) {
    if let Shape::Polygon { points } = shape
        && decompose(points).is_err()
    {
        let points = convex_hull(points);
        *shape = match decompose(&points) {
            Ok(_) => Shape::Polygon { points },
            Err(_) => Shape::Chain { points, closed: true },
        };
    }
}

/// Panics if a frame allocates, makes a NaN or breaks an invariant. It is an error if the game does not start.
pub fn survives(pack: Pack, frames: u32, case: &str) -> Result<(), LoadError> {
    let mut game = Game::new(Arc::new(pack), Options::default())?;
    for frame in 0..frames {
        for button in [Button::Space, Button::X, Button::Right] {
            game.input(InputEvent::Button { button, down: frame % 7 < 3 });
        }
        assert_eq!(alloc::measure(|| _ = game.frame(0.021, &mut ())).engine, 0, "{case}");
        assert_eq!(game.check_invariants(), Ok(()), "{case}, frame {frame}");
        let list = game.draw_list();
        let lost =
            list.instances.iter().find(|sprite| !(sprite.position.is_finite() && sprite.scale.is_finite()));
        assert!(
            lost.is_none() && list.world.center.is_finite(),
            "{case}, frame {frame}: {lost:?} in {:?}",
            list.world
        );
        let lost = list.lights.lights.iter().find(|it| !(it.position.is_finite() && it.reach().is_finite()));
        assert!(lost.is_none() && list.lights.sun.toward.is_finite(), "{case}, frame {frame}: {lost:?}");
        let is_finite = |vertex: &&Vertex| {
            vertex.position.is_finite()
                && vertex.uv.is_finite()
                && vertex.edge.iter().all(|it| it.is_finite())
        };
        assert_eq!(
            list.mesh.vertices.iter().find(|vertex| !is_finite(vertex)),
            None,
            "{case}, frame {frame}"
        );
        game.inspect(|world| {
            assert!(
                world.entities(Tags::ALL).all(|entity| world.position(entity).is_some_and(Vec2::is_finite)),
                "{case}, frame {frame}"
            );
        });
    }
    let (hash, snapshot) = (game.hash(), game.snapshot());
    game.restore(&snapshot).unwrap();
    assert_eq!(game.hash(), hash, "{case}");
    Ok(())
}

#[test]
fn any_mix_of_components_and_rules_at_their_limits_plays() {
    let mut base = Pack::clone(&base());
    let fields = &mut Arc::make_mut(&mut base.header).fields;
    for field in FieldCatalog::default().all() {
        fields.extend(FieldSpec::new(field, fields));
    }
    for seed in 0..96 {
        let pack = Dice { rng: seeded(seed), pack: &base }.game();
        assert_eq!(pack.validate(), Ok(()), "seed {seed}");
        assert_eq!(survives(pack, 40, &format!("seed {seed}")), Ok(()), "seed {seed}");
    }
}

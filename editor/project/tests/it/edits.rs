//! Any run of edits, saved and read again, gives the same document and keeps the comments.

use std::sync::Arc;

use glam::{uvec2, vec2};
use proptest::prelude::*;
use proptest::sample::Index;
use tickloft_project::document::{BudgetSetting, Component, Entity, Scene};
use tickloft_shared::Color;
use tickloft_shared::game::{Policy, Rule, SceneSettings};
use tickloft_shared::pack::Cell;
use tickloft_shared::schema::{Described, DescribedRecord, Fields, Record, Type, Value};

use crate::*;

/// Comments that name an entity are inside or beside it. The others must always stay.
const SCENE: &str = r##"// keep 1
( // keep 2
    fade_in: 0, /* keep 3 */ background: "#123", // keep 4
    // keep 5
    budgets: (prefabs: {"a": 3, b: (capacity: 4)}, particles: 9),
    tile_maps: [(tile_set: "t", rows: [
        // keep 6
        "1 2  3h", // keep 7
        "", ". . 4*3"
    ])],
    entities: [ // keep 8
        // keep 9
        (id: "e0", prefab: "a", position: (1.0, 2.0)), // of e0;
        /* keep 10 */ (name: "e1", /* of e1; */ components: [Health(max: 2), Sprite()],),
        (prefab: "a"), (prefab: Some("a"), rotation: 0),

        (
            // of e2;
            id: "e2",
            scale: (2, 2) /* of e2; too */ ,
            rules: [(on: Start(), then: [Destroy, Go(),])],
            tags: ["x"] // of e2; last
        )
        // keep 11
    ] // keep 12
) // keep 13"##;

/// Makes values of any described type, from a seed.
struct Dice(fastrand::Rng);

impl Dice {
    fn text(&mut self) -> String {
        let pieces = [
            "a", " .5", "\"", "\\", "\n", "\r", "// ", "/*", "*/", "é", "\u{301}", "\0", ")", ",", "😀", "'",
        ];
        (0..self.0.usize(1..4)).map(|_| pieces[self.0.usize(..pieces.len())]).collect()
    }

    fn number(&mut self) -> f32 {
        [2.5, -7.0, 0.1, 1e-7, 3e12, 17.0][self.0.usize(..6)]
    }

    /// Never a default, since a file leaves those out.
    fn fields(&mut self, record: &Record) -> Fields {
        let mut fields = Fields::default();
        for field in record.fields {
            if field.default.is_none() || self.0.u8(..4) == 0 {
                let value = self.value(&field.ty);
                let default = field.default.map(|default| default());
                let alike = |default: &Value| match (default, &value) {
                    (Value::Number(a), Value::Number(b)) => (a - b).abs() < 1e-6,
                    (Value::Record(_), Value::Record(given)) => given.0.is_empty(),
                    (Value::Variant(a, _), Value::Variant(b, given)) => a == b && given.0.is_empty(),
                    _ => *default == value,
                };
                if !default.as_ref().is_some_and(alike) {
                    fields.set(field.name, value);
                }
            }
        }
        fields
    }

    fn value(&mut self, ty: &Type) -> Value {
        match ty {
            Type::Bool => Value::Bool(self.0.bool()),
            Type::Integer | Type::Number | Type::OfField => Value::from_f32(self.number()),
            Type::Vec2 => Value::Vec2(vec2(self.number(), self.number())),
            Type::Color => Value::Color(Color(self.0.u32(..).to_le_bytes())),
            Type::Text | Type::Ref(_) => Value::Text(self.text()),
            Type::Set(_) => self.value(&Type::List(&Type::Text)),
            Type::Optional(inner) => self.value(inner),
            Type::List(inner) => Value::List((0..self.0.usize(..3)).map(|_| self.value(inner)).collect()),
            Type::Record(record) => Value::Record(self.fields(record)),
            Type::Choice(choice) => {
                let variant = &choice.variants[self.0.usize(..choice.variants.len())];
                Value::Variant(variant.name.to_owned(), self.fields(variant))
            }
        }
    }

    fn component(&mut self, like: Option<&str>) -> Component {
        let catalog = Catalog::default();
        let any = &catalog.components()[self.0.usize(..catalog.components().len())];
        let record = like.and_then(|name| catalog.component(name)).unwrap_or(any).record;
        Component { name: record.name.to_owned(), fields: self.fields(record) }
    }
}

fn edit(scene: &mut Scene, kind: u8, which: Index, dice: &mut Dice) {
    let count = scene.entities.len();
    match kind {
        0 => scene
            .entities
            .insert(which.index(count + 1), Arc::new(Entity::instance(&dice.text(), vec2(1.0, 0.0)))),
        1 => scene.settings = dice.fields(&SceneSettings::RECORD),
        2 => {
            let policy = dice.0.bool().then_some(Policy::Recycle);
            scene.budgets.prefabs.insert(dice.text(), BudgetSetting { capacity: dice.0.u32(..), policy });
        }
        3 => _ = scene.budgets.prefabs.pop_first().or_else(|| scene.budgets.engine.pop_first()),
        4 => {
            let cell = dice.0.bool().then(|| Cell::new(dice.0.u32(..200), dice.0.u32(..8) << 29));
            scene.tile_maps[0].grid.set(dice.0.u32(..6), dice.0.u32(..4), cell.unwrap_or_default());
        }
        5 => scene.tile_maps[0].grid.resize(uvec2(dice.0.u32(..80), dice.0.u32(1..6))),
        _ if count == 0 => {}
        6 => _ = scene.entities.remove(which.index(count)),
        7 => scene.entities.swap(which.index(count), dice.0.usize(..count)),
        _ => edit_entity(Arc::make_mut(&mut scene.entities[which.index(count)]), kind, dice),
    }
}

fn edit_entity(entity: &mut Entity, kind: u8, dice: &mut Dice) {
    match kind {
        8 => {
            entity.position = if dice.0.bool() { vec2(dice.number(), dice.number()) } else { vec2(0.0, 0.0) }
        }
        9 => {
            (entity.scale, entity.rotation) = (dice.0.bool().then(|| vec2(dice.number(), 1.0)), dice.number())
        }
        10 => entity.name = dice.0.bool().then(|| dice.text()),
        11 => entity.tags = (0..dice.0.usize(..3)).map(|_| dice.text()).collect(),
        12 => entity.components.insert(dice.0.usize(..=entity.components.len()), dice.component(None)),
        13 => entity
            .components
            .iter_mut()
            .for_each(|component| *component = dice.component(Some(&component.name))),
        14 => _ = (entity.components.pop(), entity.rules.pop()),
        15 => entity.rules.insert(0, dice.value(&Rule::TYPE)),
        _ => entity.rules.iter_mut().for_each(|rule| *rule = dice.value(&Rule::TYPE)),
    }
}

/// Fields are a set, and a default that was typed means what its absence means.
fn normalised(scene: &Scene) -> Scene {
    fn sort(fields: &mut Fields) {
        fields.0.sort_by(|a, b| a.0.cmp(&b.0));
        fields.0.iter_mut().for_each(|(_, value)| sort_within(value));
    }
    fn sort_within(value: &mut Value) {
        match value {
            Value::Record(fields) | Value::Variant(_, fields) => sort(fields),
            Value::List(items) => items.iter_mut().for_each(sort_within),
            _ => {}
        }
    }
    let mut scene = scene.clone();
    scene.settings.0.retain(|field| *field != ("fade_in".to_owned(), Value::Number(0.0)));
    sort(&mut scene.settings);
    for entity in scene.entities.iter_mut().map(Arc::make_mut) {
        entity.components.iter_mut().for_each(|component| sort(&mut component.fields));
        entity.rules.iter_mut().for_each(sort_within);
    }
    scene
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_edit_reads_back_equal_with_its_comments_kept(
        edits in prop::collection::vec((0..17u8, any::<Index>(), any::<u64>(), any::<bool>()), 1..10),
        windows: bool,
    ) {
        let text = if windows { format!("\u{feff}{}", SCENE.replace('\n', "\r\n")) } else { SCENE.to_owned() };
        let folder = Folder::with(&[("scenes/main.ron", &text)]);
        let mut project = folder.open();
        for (kind, which, seed, reopen) in edits {
            edit(project.doc.scenes.get_mut("main").unwrap().edit(), kind, which, &mut Dice(fastrand::Rng::with_seed(seed)));
            project.save().unwrap();
            let (again, saved) = (folder.open(), folder.read("scenes/main.ron"));
            assert_ron_reads(&saved);
            prop_assert!(!again.doc.scenes["main"].is_broken(), "{saved}");
            prop_assert_eq!(normalised(&again.doc.scenes["main"]), normalised(&project.doc.scenes["main"]), "{}", saved);
            for comment in (1..=13).map(|number| format!("keep {number}")) {
                prop_assert!(saved.split(&comment).skip(1).any(|rest| !rest.starts_with(char::is_numeric)), "{comment}: {saved}");
            }
            for comment in again.doc.scenes["main"].entities.iter().map(|entity| format!("of {};", entity.id)) {
                prop_assert_eq!(saved.matches(&comment).count(), SCENE.matches(&comment).count(), "{}", saved);
            }
            prop_assert_eq!(saved.matches("\r\n").count(), if windows { saved.matches('\n').count() } else { 0 });
            if reopen {
                project = again;
            }
        }
    }
}

//! The fields of each kind of file.

use std::sync::Arc;

use tickloft_shared::game::{self, EnginePool, SceneSettings, Settings};
use tickloft_shared::schema::{Described, DescribedRecord, Record, Type, Value};

use super::layout::{Block, Breaks, Layout};
use super::node::{Node, NodeKind, Shape};
use super::{Format, Reader, entities, tile_rows};
use crate::Catalog;
use crate::document::*;

impl Format for ProjectFile {
    const FOLDER: &'static str = "";

    fn read(reader: &mut Reader, root: &Node) -> Self {
        Self {
            settings: reader.fields(root, &Settings::RECORD, "the project", &["version", "app", "budgets"]),
            app: root.field("app").map_or_else(App::default, |app| reader.typed(app, "`app`", &[])),
            budgets: read_budgets(reader, root),
        }
    }

    fn layout(&self, _: &Catalog) -> Block {
        let mut block = Block::fields("", &self.settings, &Settings::RECORD, false);
        block.put_unless_empty("app", Block::typed(&self.app));
        block.put_unless_empty("budgets", budgets_layout(&self.budgets));
        block
    }

    fn path(_: &str) -> String {
        Self::PATH.into()
    }
}

impl Format for Scene {
    const FOLDER: &'static str = "scenes";

    fn read(reader: &mut Reader, root: &Node) -> Self {
        let others = ["version", "budgets", "tile_maps", "entities"];
        Self {
            settings: reader.fields(root, &SceneSettings::RECORD, "a scene", &others),
            budgets: read_budgets(reader, root),
            tile_maps: tile_rows::read_maps(reader, root.field("tile_maps")),
            entities: entities::read_scene(reader, root).into_iter().map(Arc::new).collect(),
        }
    }

    fn layout(&self, catalog: &Catalog) -> Block {
        let mut block = Block::fields("", &self.settings, &SceneSettings::RECORD, false);
        block.put_unless_empty("budgets", budgets_layout(&self.budgets));
        block.put_unless_empty(
            "tile_maps",
            Block::list(self.tile_maps.iter().map(tile_rows::layout), Breaks::Always),
        );
        // Written even when empty, so that two branches which each add an entity add nothing else.
        let entities = self.entities.iter().map(|entity| entities::layout(entity, catalog));
        block.put("entities", Block::list(entities, Breaks::LinePerItem));
        block
    }
}

impl Format for Prefab {
    const FOLDER: &'static str = "prefabs";

    fn read(reader: &mut Reader, root: &Node) -> Self {
        entities::read_prefab(reader, root)
    }

    fn layout(&self, catalog: &Catalog) -> Block {
        entities::prefab_layout(self, catalog)
    }
}

impl Format for Effect {
    const FOLDER: &'static str = "effects";

    fn read(reader: &mut Reader, root: &Node) -> Self {
        Self { fields: reader.fields(root, &game::Effect::RECORD, "an effect", &["version"]) }
    }

    fn layout(&self, _: &Catalog) -> Block {
        Block::fields("", &self.fields, &game::Effect::RECORD, false)
    }
}

impl Format for Timeline {
    const FOLDER: &'static str = "timelines";

    fn read(reader: &mut Reader, root: &Node) -> Self {
        let fields = reader.fields(root, &game::Timeline::RECORD, "a timeline", &["version", "made_for"]);
        let made_for = root.field("made_for").and_then(|node| {
            let value = reader.value(node, &Option::<MadeFor>::TYPE);
            from_value(&value).unwrap_or_else(|why| {
                let help = "write one such as `Scene(name: \"level\")`".to_owned();
                reader.report(node, format!("in `made_for`, {why}"), help);
                None
            })
        });
        Self { made_for, fields }
    }

    fn layout(&self, _: &Catalog) -> Block {
        let mut block = Block::fields("", &self.fields, &game::Timeline::RECORD, false);
        if let Some(made_for) = &self.made_for {
            block.items.insert(0, ("made_for".into(), Layout::of(&made_for.to_value(), &MadeFor::TYPE)));
        }
        block
    }
}

impl Format for Graph {
    const FOLDER: &'static str = "graphs";

    fn read(reader: &mut Reader, root: &Node) -> Self {
        Self { fields: reader.fields(root, &game::Graph::RECORD, "a graph", &["version"]) }
    }

    fn layout(&self, _: &Catalog) -> Block {
        Block::fields("", &self.fields, &game::Graph::RECORD, false)
    }
}

impl Format for Atlas {
    const FOLDER: &'static str = "atlases";

    fn read(reader: &mut Reader, root: &Node) -> Self {
        reader.typed(root, "an atlas", &["version"])
    }

    fn layout(&self, _: &Catalog) -> Block {
        Block::typed(self)
    }
}

impl Format for ImportRecord {
    const FOLDER: &'static str = "imports";

    fn read(reader: &mut Reader, root: &Node) -> Self {
        reader.typed(root, "the record of an import", &["version"])
    }

    fn layout(&self, _: &Catalog) -> Block {
        Block::typed(self)
    }
}

impl Format for TileSet {
    const FOLDER: &'static str = "tilesets";

    fn read(reader: &mut Reader, root: &Node) -> Self {
        reader.typed(root, "a tile set", &["version"])
    }

    fn layout(&self, _: &Catalog) -> Block {
        Block::typed(self)
    }
}

impl Format for Rig {
    const FOLDER: &'static str = "rigs";

    fn read(reader: &mut Reader, root: &Node) -> Self {
        reader.typed(root, "a rig", &["version"])
    }

    fn layout(&self, _: &Catalog) -> Block {
        Block::typed(self)
    }
}

fn read_budgets(reader: &mut Reader, root: &Node) -> Budgets {
    const NO_FIELDS: Record = Record { name: "", doc: "", fields: &[] };
    let mut budgets = Budgets::default();
    let Some(node) = root.field("budgets") else { return budgets };
    let pools = || EnginePool::ALL.iter().map(|pool| pool.name());
    reader.fields(node, &NO_FIELDS, "`budgets`", &pools().chain(["prefabs"]).collect::<Vec<_>>());
    for pool in pools() {
        budgets.engine.extend(node.field(pool).map(|node| (pool.to_owned(), read_budget(reader, node))));
    }
    if let Some(prefabs) = node.field("prefabs") {
        match prefabs.group(Shape::Map) {
            Some(map) => {
                let entries = reader.entries(&map.items).into_iter();
                budgets.prefabs =
                    entries.map(|item| (item.key.clone(), read_budget(reader, &item.node))).collect();
            }
            None => {
                reader.report(prefabs, "expected budgets by prefab, as in `{\"bullet\": 256}`".into(), None)
            }
        }
    }
    budgets
}

fn read_budget(reader: &mut Reader, node: &Node) -> BudgetSetting {
    match node.kind {
        NodeKind::Number(number) if f64::from(number as u32) == number => (number as u32).into(),
        NodeKind::Group(_) => reader.typed(node, "a budget", &[]),
        _ => {
            let help = "write one such as `256`, or `(capacity: 256, policy: Recycle)`".to_owned();
            reader.report(node, format!("a budget is a whole number from 0 to {}", game::MAX_CAPACITY), help);
            1.into()
        }
    }
}

fn budgets_layout(budgets: &Budgets) -> Block {
    let one = |budget: &BudgetSetting| match budget.policy {
        None => Layout::of(&Value::Number(budget.capacity.into()), &Type::Integer),
        Some(_) => Block::typed(budget).into(),
    };
    let mut prefabs = Block::new(Shape::Map, "");
    budgets.prefabs.iter().for_each(|(name, budget)| prefabs.put(name, one(budget)));
    let mut block = Block::new(Shape::Struct, "");
    block.put_unless_empty("prefabs", prefabs);
    budgets.engine.iter().for_each(|(name, budget)| block.put(name, one(budget)));
    block
}

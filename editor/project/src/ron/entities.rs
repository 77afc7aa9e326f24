//! Entities and prefabs as text.

record! {
    /// The plain fields of an entity.
    pub struct EntityHead {
        /// What other entities, and merges, know it by. The editor makes one if it has none.
        id: Option<String> = None,
        /// What lists call it, and scripts find it by as a child.
        name: Option<String> = None,
        /// The prefab that it is an instance of. Its own components override that one's fields.
        prefab: Option<String> = None,
        /// The id of the entity that it moves with.
        parent: Option<String> = None,
        /// In pixels, from its parent or from the scene's origin.
        position: Vec2 = Vec2::ZERO,
        /// In degrees, clockwise.
        rotation: f32 = 0.0,
        /// Without one, it has its prefab's.
        scale: Option<Vec2> = None,
        /// What rules and scripts find it by.
        tags: Vec<String> = Vec::new(),
        /// What an imported map says of it.
        properties: Vec<Property> = Vec::new(),
    }

    /// The plain fields of a change to a part.
    pub struct PartHead {
        /// The id of one of the prefab's children.
        part: String,
        /// This instance lacks that child.
        removed: bool = false,
        position: Option<Vec2> = None,
        rotation: Option<f32> = None,
        scale: Option<Vec2> = None,
    }

    /// The plain fields of a prefab.
    pub struct PrefabHead {
        /// The prefab that it is a variant of.
        base: Option<String> = None,
        /// What rules and scripts find its instances by.
        tags: Vec<String> = Vec::new(),
        /// That of each instance that has none of its own.
        scale: Option<Vec2> = None,
    }
}

use std::collections::{HashMap, HashSet};

use glam::Vec2;
use tickloft_shared::game::Rule;
use tickloft_shared::hints::suggest;
use tickloft_shared::record;
use tickloft_shared::schema::{Described, Fields, Type, Value};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::layout::{Block, Breaks, Layout};
use super::node::{Node, NodeKind, Shape};
use super::{Reader, scripts};
use crate::Catalog;
use crate::document::{
    Component, Entity, EntityId, PartChange, Prefab, Property, SCRIPT_COMPONENT, given_settings,
};

/// Makes ids for entities that were typed without one. An id depends on the entity's name or prefab and
/// not on its place, so it stays the same while the file is edited round it.
struct Ids {
    taken: HashSet<EntityId>,
    made: HashMap<String, u64>,
}

impl Ids {
    fn besides_those_in(list: Option<&Node>) -> Self {
        fn collect(list: Option<&Node>, taken: &mut HashSet<EntityId>) {
            for item in list.and_then(|list| list.group(Shape::List)).iter().flat_map(|list| &list.items) {
                if let Some(Node { kind: NodeKind::Text(id), .. }) = item.node.field("id") {
                    taken.extend(EntityId::new(id));
                }
                collect(item.node.field("children"), taken);
            }
        }
        let mut taken = HashSet::new();
        collect(list, &mut taken);
        Self { taken, made: HashMap::new() }
    }

    fn make(&mut self, name: Option<&str>, prefab: Option<&str>) -> EntityId {
        // A name serves as the id, so that `parent` can be typed without inventing one.
        if let Some(id) = name.and_then(EntityId::new).filter(|&id| self.taken.insert(id)) {
            return id;
        }
        let seed = name.or(prefab).unwrap_or_default();
        let count = self.made.entry(seed.to_owned()).or_default();
        loop {
            *count += 1;
            let id = EntityId::from_bits(xxh3_64_with_seed(seed.as_bytes(), *count));
            if self.taken.insert(id) {
                return id;
            }
        }
    }
}

/// The id that reading gives each entity of a list and their children, by where the entity starts in the text.
pub fn ids_by_offset(list: Option<&Node>) -> HashMap<usize, EntityId> {
    fn visit(list: Option<&Node>, ids: &mut Ids, found: &mut HashMap<usize, EntityId>) {
        for item in list.and_then(|list| list.group(Shape::List)).iter().flat_map(|list| &list.items) {
            let text = |field| match &item.node.field(field)?.kind {
                NodeKind::Text(text) => Some(text.as_str()),
                _ => None,
            };
            let id =
                text("id").and_then(EntityId::new).unwrap_or_else(|| ids.make(text("name"), text("prefab")));
            found.insert(item.node.span.start, id);
            visit(item.node.field("children"), ids, found);
        }
    }
    let mut found = HashMap::new();
    visit(list, &mut Ids::besides_those_in(list), &mut found);
    found
}

pub fn read_scene(reader: &mut Reader, root: &Node) -> Vec<Entity> {
    let list = root.field("entities");
    read_entities(reader, list, &mut Ids::besides_those_in(list))
}

pub fn read_prefab(reader: &mut Reader, root: &Node) -> Prefab {
    let PrefabHead { base, tags, scale } =
        reader.typed(root, "a prefab", &["version", "components", "rules", "parts", "children"]);
    let (components, rules, list) =
        (read_components(reader, root), read_rules(reader, root), root.field("children"));
    Prefab {
        base,
        parts: read_parts(reader, root),
        tags,
        scale,
        components,
        rules,
        children: read_entities(reader, list, &mut Ids::besides_those_in(list)),
    }
}

fn read_entities(reader: &mut Reader, list: Option<&Node>, ids: &mut Ids) -> Vec<Entity> {
    reader.list(list).map(|node| read_entity(reader, node, ids)).collect()
}

fn read_entity(reader: &mut Reader, node: &Node, ids: &mut Ids) -> Entity {
    let head: EntityHead = reader.typed(node, "an entity", &["components", "rules", "parts", "children"]);
    let mut id_in = |field: &str, text: &Option<String>| {
        let id = EntityId::new(text.as_deref()?);
        if let (None, Some(node @ Node { kind: NodeKind::Text(_), .. })) = (id, node.field(field)) {
            reader.report(node, format!("an id is text of 1 to {} bytes", EntityId::LONGEST), None);
        }
        id
    };
    let (id, parent) = (
        id_in("id", &head.id).unwrap_or_else(|| ids.make(head.name.as_deref(), head.prefab.as_deref())),
        id_in("parent", &head.parent),
    );
    reader.lines.insert(id.to_string(), node.line);
    let EntityHead { name, prefab, position, rotation, scale, tags, properties, .. } = head;
    let (components, rules) = (read_components(reader, node), read_rules(reader, node));
    let children = read_entities(reader, node.field("children"), ids);
    Entity {
        id,
        name,
        prefab,
        position,
        rotation,
        scale,
        parent,
        tags,
        components,
        rules,
        parts: read_parts(reader, node),
        properties,
        children,
    }
}

fn read_parts(reader: &mut Reader, owner: &Node) -> Vec<PartChange> {
    let list = reader.list(owner.field("parts"));
    list.filter_map(|node| {
        let PartHead { part, removed, position, rotation, scale } =
            reader.typed(node, "a change to a part", &["components", "parts"]);
        let (components, parts) = (read_components(reader, node), read_parts(reader, node));
        let Some(part) = EntityId::new(&part) else {
            reader.report(node, "`part` is the id of one of the prefab's children".into(), None);
            return None;
        };
        Some(PartChange { part, removed, position, rotation, scale, components, parts })
    })
    .collect()
}

fn read_components(reader: &mut Reader, owner: &Node) -> Vec<Component> {
    let catalog = reader.catalog;
    let list = reader.list(owner.field("components"));
    list.map(|node| {
        let name = if let NodeKind::Group(group) = &node.kind { group.name.clone() } else { None };
        let mut fields = Fields::default();
        match name.as_deref().map(|name| (name, catalog.component(name))) {
            Some((SCRIPT_COMPONENT, Some(component))) => {
                fields = scripts::read(reader, node, component.record)
            }
            Some((name, Some(component))) => fields = reader.fields(node, component.record, name, &[]),
            Some((name, None)) => {
                reader.report(
                    node,
                    format!("there is no component `{name}`"),
                    suggest(name, catalog.names()),
                );
            }
            None => reader.report(node, "expected a component, as in `Name(field: …)`".into(), None),
        }
        Component { name: name.unwrap_or_default(), fields }
    })
    .collect()
}

fn read_rules(reader: &mut Reader, owner: &Node) -> Vec<Value> {
    reader.list(owner.field("rules")).map(|node| reader.value(node, &Rule::TYPE)).collect()
}

pub fn layout(entity: &Entity, catalog: &Catalog) -> Layout {
    let mut block = Block::typed(&EntityHead {
        id: Some(entity.id.to_string()),
        name: entity.name.clone(),
        prefab: entity.prefab.clone(),
        parent: entity.parent.map(|parent| parent.to_string()),
        position: entity.position,
        rotation: entity.rotation,
        scale: entity.scale,
        tags: entity.tags.clone(),
        properties: entity.properties.clone(),
    });
    // An instance's field may equal the default and still differ from its prefab's.
    let components = components_layout(&entity.components, entity.prefab.is_some(), catalog);
    put_lists(&mut block, components, &entity.rules, &entity.children, Breaks::IfLong, catalog);
    put_parts(&mut block, &entity.parts, catalog);
    block.into()
}

fn put_parts(owner: &mut Block, changes: &[PartChange], catalog: &Catalog) {
    let one = |change: &PartChange| {
        let PartChange { part, removed, position, rotation, scale, ref components, ref parts } = *change;
        let mut block =
            Block::typed(&PartHead { part: part.to_string(), removed, position, rotation, scale });
        let components = components_layout(components, true, catalog);
        block.put_unless_empty("components", Block::list(components, Breaks::IfLong));
        put_parts(&mut block, parts, catalog);
        Layout::from(block)
    };
    owner.put_unless_empty("parts", Block::list(changes.iter().map(one), Breaks::IfLong));
}

pub fn prefab_layout(prefab: &Prefab, catalog: &Catalog) -> Block {
    let head = PrefabHead { base: prefab.base.clone(), tags: prefab.tags.clone(), scale: prefab.scale };
    let mut block = Block::typed(&head);
    let components = components_layout(&prefab.components, prefab.base.is_some(), catalog);
    put_lists(&mut block, components, &prefab.rules, &prefab.children, Breaks::Always, catalog);
    put_parts(&mut block, &prefab.parts, catalog);
    block
}

fn components_layout(components: &[Component], keep_defaults: bool, catalog: &Catalog) -> Vec<Layout> {
    let one = |own @ Component { name, fields }: &Component| match catalog.component(name) {
        Some(component) => {
            let mut block = Block::fields(name, fields, component.record, keep_defaults);
            given_settings(own).for_each(|(name, value)| block.put(name, Layout::of(value, &Type::Text)));
            block.into()
        }
        None => Block::new(Shape::Struct, name).into(),
    };
    components.iter().map(one).collect()
}

fn put_lists(
    block: &mut Block,
    components: Vec<Layout>,
    rules: &[Value],
    children: &[Entity],
    breaks: Breaks,
    catalog: &Catalog,
) {
    const RULE: Type = Rule::TYPE;
    block.put_unless_empty("components", Block::list(components, breaks));
    block.put_unless_empty("rules", Block::list(rules.iter().map(|rule| Layout::of(rule, &RULE)), breaks));
    block.put_unless_empty(
        "children",
        Block::list(children.iter().map(|child| layout(child, catalog)), breaks),
    );
}

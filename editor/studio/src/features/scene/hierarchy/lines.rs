//! Flattens a scene into the hierarchy's lines: by parent, by drawing layer, or as the matches of a search.

use std::collections::{HashMap, HashSet};

use tickloft_project::document::{Entity, Scene};
use tickloft_project::edits::entities::{inherited, prefab_of, title};
use tickloft_shared::schema::Value;

use super::Hierarchy;
use crate::context::Context;
use crate::context::viewport::marks::SceneItem;
use crate::ui::widgets;

#[derive(Clone)]
pub enum Line {
    Settings,
    /// A drawing layer's name and how many things are on it. The one with no name holds what draws nothing.
    Layer(Option<String>, usize),
    TileMap {
        at: usize,
        depth: u8,
    },
    /// `at` is its index in the scene.
    Entity {
        at: usize,
        depth: u8,
        has_children: bool,
    },
}

impl Hierarchy {
    pub(super) fn flatten(&self, cx: &Context, scene: &Scene) -> Vec<Line> {
        let settings = cx.history.top().is_none().then_some(Line::Settings);
        match (self.query.trim(), self.by_layer) {
            ("", false) => settings.into_iter().chain(self.by_parent(scene)).collect(),
            ("", true) => settings.into_iter().chain(self.layers(cx, scene)).collect(),
            (query, _) => search(cx, scene, query),
        }
    }

    fn by_parent(&self, scene: &Scene) -> Vec<Line> {
        let ids: HashSet<_> = scene.entities.iter().map(|entity| entity.id).collect();
        let mut children = HashMap::<_, Vec<_>>::new();
        for (at, entity) in scene.entities.iter().enumerate().rev() {
            children.entry(entity.parent.filter(|parent| ids.contains(parent))).or_default().push(at);
        }
        let mut lines: Vec<_> = (0..scene.tile_maps.len()).map(|at| Line::TileMap { at, depth: 0 }).collect();
        let mut stack: Vec<_> = children.remove(&None).into_iter().flatten().map(|at| (at, 0u8)).collect();
        while let Some((at, depth)) = stack.pop() {
            let id = scene.entities[at].id;
            let below = children.remove(&Some(id));
            lines.push(Line::Entity { at, depth, has_children: below.is_some() });
            if !self.folded.contains(&SceneItem::Entity(id)) {
                stack.extend(below.into_iter().flatten().map(|at| (at, depth.saturating_add(1))));
            }
        }
        lines
    }

    /// The lines by drawing layer, from front to back, as a paint program lists them.
    fn layers(&self, cx: &Context, scene: &Scene) -> Vec<Line> {
        let (doc, Some(pictures)) = (cx.history.doc(), &cx.baking.pictures) else { return Vec::new() };
        let settings = pictures.baked.pack.settings();
        let place = |name: Option<&str>| {
            let named = settings.layers.iter().position(|layer| Some(layer.name.as_str()) == name);
            named.unwrap_or(settings.default_layer().index())
        };
        let mut members = vec![Vec::new(); settings.layers.len() + 1];
        for (at, map) in scene.tile_maps.iter().enumerate() {
            let layer = map.settings.layer.as_ref().map(|layer| layer.0.as_str());
            members[1 + place(layer)].push(Line::TileMap { at, depth: 1 });
        }
        for (at, entity) in scene.entities.iter().enumerate() {
            let own = entity.components.iter().find(|it| it.name == "Sprite");
            let base =
                prefab_of(doc, entity).is_some_and(|it| it.components.iter().any(|it| it.name == "Sprite"));
            let layer = own.and_then(|own| own.fields.get("layer").cloned());
            let layer = layer.or_else(|| inherited(doc, entity, "Sprite", "layer"));
            let group =
                if own.is_some() || base { 1 + place(layer.as_ref().and_then(Value::as_text)) } else { 0 };
            members[group].push(Line::Entity { at, depth: 1, has_children: false });
        }
        let mut lines = Vec::new();
        for (group, members) in members.into_iter().enumerate().rev() {
            let name = group.checked_sub(1).map(|layer| settings.layers[layer].name.clone());
            let folded = self.folded.contains(&SceneItem::Layer(name.clone().unwrap_or_default()));
            lines.extend((name.is_some() || !members.is_empty()).then_some(Line::Layer(name, members.len())));
            lines.extend(members.into_iter().filter(|_| !folded));
        }
        lines
    }
}

/// Finds entities by name, prefab, id, tag or component.
fn search(cx: &Context, scene: &Scene, query: &str) -> Vec<Line> {
    let words = |entity: &Entity| {
        let prefab = prefab_of(cx.history.doc(), entity);
        let prefab = prefab.as_deref();
        let tags = entity.tags.iter().chain(prefab.into_iter().flat_map(|prefab| &prefab.tags));
        let components =
            entity.components.iter().chain(prefab.into_iter().flat_map(|prefab| &prefab.components));
        let named = tags.chain(components.map(|it| &it.name)).chain(&entity.prefab).map(String::as_str);
        [title(entity), entity.id.as_str()].into_iter().chain(named).collect::<Vec<_>>().join(" ")
    };
    let maps = scene.tile_maps.iter().enumerate().filter(|(_, map)| widgets::matches(map_title(map), query));
    let found =
        scene.entities.iter().enumerate().filter(|(_, entity)| widgets::matches(&words(entity), query));
    let maps = maps.map(|(at, _)| Line::TileMap { at, depth: 0 });
    maps.chain(found.map(|(at, _)| Line::Entity { at, depth: 0, has_children: false })).collect()
}

pub fn map_title(map: &tickloft_project::document::TileMap) -> &str {
    map.settings.name.as_deref().unwrap_or(&map.settings.tile_set.0)
}

//! Remembers how the panels were docked, and the window's size, in the user's configuration folder.

use std::path::{Path, PathBuf};

use eframe::egui::{Vec2, vec2};
use egui_tiles::{Container, ContainerKind, Tile, TileId, Tiles, Tree};
use serde_json::{Value, json};
use tickloft_project::files::local_state;

use crate::context::panels::Panel;

const KINDS: [(&str, ContainerKind); 4] = [
    ("tabs", ContainerKind::Tabs),
    ("row", ContainerKind::Horizontal),
    ("column", ContainerKind::Vertical),
    ("grid", ContainerKind::Grid),
];

pub struct Layout {
    file: Option<PathBuf>,
    stored: Value,
}

impl Layout {
    /// A file that cannot be understood counts as none.
    pub fn load(config_folder: Option<&Path>) -> Self {
        let file = config_folder.map(|folder| folder.join("layout.ron"));
        let stored = file.as_ref().and_then(|file| local_state::read(file));
        Self { file, stored: stored.unwrap_or_default() }
    }

    /// The window's saved size, in points.
    pub fn window(&self) -> Option<Vec2> {
        let side =
            |at: usize| self.stored["window"][at].as_f64().map(|side| side.clamp(560.0, 8192.0) as f32);
        Some(vec2(side(0)?, side(1)?))
    }

    pub fn is_folded(&self) -> Option<bool> {
        self.stored["folded"].as_bool()
    }

    /// Restores the saved layout. A panel that it lacks is docked with one of its neighbours in `default`.
    pub fn restore(&self, default: Tree<Panel>) -> Tree<Panel> {
        let (mut tiles, mut left) = (Tiles::default(), panels(&default.tiles));
        let Some(root) = build(&self.stored["dock"], &mut tiles, &mut left) else { return default };
        for panel in left {
            let group = default.tiles.find_pane(&panel).and_then(|tile| default.tiles.parent_of(tile));
            let group = group.and_then(|group| default.tiles.get_container(group));
            let neighbours = group.map(Container::children_vec).unwrap_or_default();
            let home = neighbours
                .iter()
                .find_map(|tile| tiles.parent_of(tiles.find_pane(default.tiles.get_pane(tile)?)?));
            let tile = tiles.insert_pane(panel);
            match home.and_then(|home| tiles.get_mut(home)) {
                Some(Tile::Container(home)) => home.add_child(tile),
                _ => return default,
            }
        }
        Tree::new(default.id(), root, tiles)
    }

    pub fn store(&mut self, tree: &Tree<Panel>, window: Vec2, is_folded: bool) {
        let dock = tree.root().map(|root| describe(&tree.tiles, root));
        let now =
            json!({ "window": [window.x.round(), window.y.round()], "dock": dock, "folded": is_folded });
        if let Some(file) = self.file.as_ref().filter(|_| now != self.stored) {
            // A layout is only a convenience, so a folder that cannot be written is no reason to interrupt.
            let _ = tickloft_export::write_atomically(file, local_state::to_text(&now).as_bytes());
            self.stored = now;
        }
    }
}

pub fn panels(tiles: &Tiles<Panel>) -> Vec<Panel> {
    let mut all: Vec<_> = tiles.iter().filter_map(|(id, _)| Some((id.0, *tiles.get_pane(id)?))).collect();
    all.sort_by_key(|(id, _)| *id);
    all.into_iter().map(|(_, panel)| panel).collect()
}

fn describe(tiles: &Tiles<Panel>, id: TileId) -> Value {
    let container = match tiles.get(id) {
        Some(Tile::Container(container)) => container,
        Some(Tile::Pane(panel)) => return json!(panel.saved_name()),
        None => return Value::Null,
    };
    let kind = KINDS.iter().find(|(_, kind)| *kind == container.kind()).map(|(name, _)| name);
    let children: Vec<_> = container.children().map(|&child| describe(tiles, child)).collect();
    let mut node = json!({ "kind": kind, "children": children });
    match container {
        Container::Tabs(tabs) => {
            node["active"] = json!(tabs.children.iter().position(|&tab| tabs.is_active(tab)))
        }
        Container::Linear(line) => {
            node["shares"] = line.children.iter().map(|&child| line.shares[child]).collect()
        }
        Container::Grid(_) => {}
    }
    node
}

/// Takes the panels that it uses out of `left`, so that none is docked twice.
fn build(node: &Value, tiles: &mut Tiles<Panel>, left: &mut Vec<Panel>) -> Option<TileId> {
    if let Some(name) = node.as_str() {
        let at = left.iter().position(|panel| panel.saved_name() == name)?;
        return Some(tiles.insert_pane(left.remove(at)));
    }
    let (_, kind) = KINDS.iter().find(|(name, _)| node["kind"] == *name)?;
    let children = node["children"].as_array()?.iter().enumerate();
    let children: Vec<_> =
        children.filter_map(|(at, child)| Some((at, build(child, tiles, left)?))).collect();
    let mut container = Container::new(*kind, children.iter().map(|&(_, child)| child).collect());
    for &(at, child) in &children {
        match &mut container {
            Container::Tabs(tabs) if node["active"] == at => tabs.set_active(child),
            Container::Linear(line) => {
                line.shares
                    .set_share(child, node["shares"][at].as_f64().unwrap_or(1.0).clamp(0.01, 100.0) as f32);
            }
            _ => {}
        }
    }
    (!children.is_empty()).then(|| tiles.insert_container(container))
}

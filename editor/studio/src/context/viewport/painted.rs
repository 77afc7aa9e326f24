//! Keeps a preview's tile maps up with painting, and with the tiles that rules derive from it, between bakes.

use std::collections::HashMap;

use tickloft_project::auto_tiles::Derived;
use tickloft_project::document::{Document, TileMap};
use tickloft_project::edits::pose::Aabb;
use tickloft_sim::Game;

pub struct PaintedMaps {
    /// The scene's maps as the game has them, but for derived tiles.
    shown: Vec<TileMap>,
    /// By the index of each map that follows another. It is made at the first stroke, since most previews see none.
    derived: HashMap<usize, Derived>,
}

impl PaintedMaps {
    pub fn new(shown: Vec<TileMap>) -> Self {
        Self { shown, derived: HashMap::new() }
    }

    /// Copies painted cells into the game, and returns each map's index with the area that changed. Any other change
    /// to a map waits for the bake.
    pub fn follow(&mut self, game: &mut Game, doc: &Document, maps: &[TileMap]) -> Vec<(usize, Aabb)> {
        if self.shown == maps {
            return Vec::new();
        }
        let before = self.shown.clone();
        for (shown, now) in self.shown.iter_mut().zip(maps) {
            if (&shown.settings, shown.grid.size()) == (&now.settings, now.grid.size()) {
                shown.grid = now.grid.clone();
            }
        }
        let mut areas = Vec::new();
        for (at, (old, new)) in before.iter().zip(&self.shown).enumerate() {
            let (old, new) = match doc.tiler(old, &before).zip(doc.tiler(new, &self.shown)) {
                Some((old, new)) => {
                    let derived = self.derived.entry(at).or_insert_with(|| Derived::new(&old));
                    let was = derived.grid().clone();
                    derived.follow(&old, &new);
                    (was, derived.grid())
                }
                None => (old.grid.clone(), &new.grid),
            };
            if old != *new {
                areas.extend(
                    game.repaint_tiles(at, new.changes_from(&old), new.loose()).map(|area| (at, area)),
                );
            }
        }
        areas
    }
}

//! Folds the panels below the scene down to their tabs, which leaves a small window to the viewport.

use egui_tiles::{Container, LinearDir, Shares, Tile, TileId, Tiles};

use crate::context::panels::Panel;

/// A window that is lower than this, in points, starts with them folded.
pub const LOW_WINDOW: f32 = 800.0;

/// The group of tabs that folds, and the column that it is in. It is the console's, wherever that has been docked.
pub fn foldable(tiles: &Tiles<Panel>) -> Option<(TileId, TileId)> {
    let group = tiles.parent_of(tiles.find_pane(&Panel::Console)?)?;
    let column = tiles.parent_of(group)?;
    let is_column =
        matches!(tiles.get_container(column), Some(Container::Linear(it)) if it.dir == LinearDir::Vertical);
    (is_column && tiles.parent_of(tiles.find_pane(&Panel::Scene)?) != Some(group)).then_some((group, column))
}

/// A fold for the length of one frame's drawing. The layout keeps its own shares, for when it unfolds.
pub struct Fold {
    group: TileId,
    column: TileId,
    unfolded: Shares,
    share: f32,
}

impl Fold {
    /// Makes the group `height` points high. `room` stands in for its column's height until that has been drawn.
    pub fn begin(tiles: &mut Tiles<Panel>, height: f32, room: f32) -> Option<Self> {
        let (group, column) = foldable(tiles)?;
        let room = tiles.rect(column).map_or(room, |rect| rect.height());
        let Some(Tile::Container(Container::Linear(line))) = tiles.get_mut(column) else { return None };
        let others: f32 = line.children.iter().filter(|&&it| it != group).map(|&it| line.shares[it]).sum();
        let (unfolded, share) = (line.shares.clone(), others * height / (room - height).max(height));
        line.shares.set_share(group, share);
        Some(Self { group, column, unfolded, share })
    }

    /// False if the user has dragged the group open, which then stays as they left it.
    pub fn end(self, tiles: &mut Tiles<Panel>) -> bool {
        let Some(Tile::Container(Container::Linear(line))) = tiles.get_mut(self.column) else { return false };
        let is_folded = line.shares[self.group] == self.share;
        if is_folded {
            line.shares = self.unfolded;
        }
        is_folded
    }
}

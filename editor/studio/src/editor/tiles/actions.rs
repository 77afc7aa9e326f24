//! What the actions on tile maps do.

use super::Tool;
use super::pattern::Turn;
use crate::editor::actions::Action;
use crate::editor::workspace::Workspace;

/// The pattern that matches them.
macro_rules! tile_actions {
    () => {
        Action::NewTileMap
            | Action::TileBrush
            | Action::TileRectangle
            | Action::TileLine
            | Action::TileFill
            | Action::TileErase
            | Action::TilePick
            | Action::FlipTilesX
            | Action::FlipTilesY
            | Action::RotateTiles
    };
}
pub(in crate::editor) use tile_actions;

fn tool(action: Action) -> Option<Tool> {
    Some(match action {
        Action::TileBrush => Tool::Brush,
        Action::TileRectangle => Tool::Rectangle,
        Action::TileLine => Tool::Line,
        Action::TileFill => Tool::Fill,
        Action::TileErase => Tool::Erase,
        Action::TilePick => Tool::Pick,
        _ => return None,
    })
}

pub fn is_enabled(action: Action, workspace: &Workspace) -> bool {
    let history = &workspace.history;
    match action {
        Action::NewTileMap => history.scene().is_some() && !history.doc().tile_sets.is_empty(),
        _ => {
            workspace.tile_map().is_some() && (tool(action).is_some() || workspace.painting.terrain.is_none())
        }
    }
}

pub fn is_on(action: Action, workspace: &Workspace) -> bool {
    tool(action) == Some(workspace.painting.tool)
}

pub fn perform(action: Action, workspace: &mut Workspace) {
    let painting = &mut workspace.painting;
    match action {
        Action::NewTileMap => workspace.add_tile_map(None),
        Action::FlipTilesX => painting.pattern = painting.pattern.turned(Turn::MirrorX),
        Action::FlipTilesY => painting.pattern = painting.pattern.turned(Turn::MirrorY),
        Action::RotateTiles => painting.pattern = painting.pattern.turned(Turn::Clockwise),
        _ => (painting.tool, workspace.stamp) = (tool(action).unwrap_or_default(), None),
    }
}

//! Geometry that knows no `World`: shapes, the broad phase, solid tiles, sliding against walls and flow fields.

mod compound;
mod edits;
mod flow;
mod grid;
mod obstacle;
mod occupancy;
mod outline;
mod part;
mod paths;
mod pieces;
mod slide;
mod sweep;
mod terrain;
mod tile_pieces;

pub(crate) use compound::{ColliderPieces, Compound, CompoundHandle};
pub(crate) use flow::FlowField;
pub(crate) use grid::Grid;
pub(crate) use obstacle::{Obstacle, Walls};
pub(crate) use occupancy::OccupancyMap;
pub(crate) use outline::Outline;
pub(crate) use paths::{PathGoal, PathSearch, way_length};
pub(crate) use slide::{Slide, SlideResult, skin};
pub(crate) use sweep::{Motion, Swept};
pub(crate) use terrain::{CELL_MARGIN, Terrain, cells_under};
pub(crate) use tile_pieces::{in_cell, tile_pieces};

//! Geometry that knows no `World`: shapes, the broad phase, solid tiles, sliding against walls and flow fields.

mod edits;
mod flow;
mod grid;
mod obstacle;
mod occupancy;
mod outline;
mod paths;
mod slide;
mod terrain;

pub(crate) use flow::FlowField;
pub(crate) use grid::Grid;
pub(crate) use obstacle::{Obstacle, Walls};
pub(crate) use occupancy::OccupancyMap;
pub(crate) use outline::Outline;
pub(crate) use paths::{PathGoal, PathSearch, way_length};
pub(crate) use slide::{Slide, SlideResult, skin};
pub(crate) use terrain::{CELL_MARGIN, Terrain, cells_under};

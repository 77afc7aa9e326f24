//! The theme, and the widgets that more than one feature draws with. They keep no state of the project's.

pub mod anchors;
pub mod camera;
pub mod commands;
pub mod debugging;
pub mod dialog;
pub mod dope_sheet;
pub mod dropping;
pub mod icons;
pub mod keys;
pub mod overflow;
pub mod path_field;
pub mod physics;
pub mod table;
pub mod theme;
pub mod tree_row;
pub mod viewport;
pub mod widgets;

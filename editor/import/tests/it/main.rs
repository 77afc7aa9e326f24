//! Other programs' files, imported into projects on disk.

mod aseprite;
mod blocking;
#[path = "../../../project/tests/it/corpus.rs"]
mod corpus;
mod dragonbones;
#[path = "../../../project/tests/it/harness.rs"]
mod harness;
mod images;
mod import;
mod import_harness;
mod ldtk;
mod map_changes;
mod map_properties;
mod packed_sheets;
mod reimport;
mod reserved_names;
mod sheets;
mod strings;
mod svg_and_tga;
mod tiled;
mod tiled_layouts;
mod tiled_worlds;

use corpus::corpus;
use harness::*;
use tickloft_import::ImportExt;

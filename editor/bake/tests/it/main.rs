//! Projects and their scripts, checked and baked.

mod absurd;
mod atlas;
mod auto_tiles;
mod bake;
mod bodies;
mod budgets;
mod cache;
mod catalogues;
mod check;
#[path = "../../../project/tests/it/corpus.rs"]
mod corpus;
mod fonts;
mod graphs;
mod groups;
#[path = "../../../project/tests/it/harness.rs"]
mod harness;
mod languages;
mod locales;
mod manual;
mod material_uses;
mod retouch;
mod rigs;
mod scripts;
mod shaders;
mod shapes;
mod sound_files;
mod sounds;
mod sounds_as_opus;
mod text_fields;
mod textures;
mod timelines;
mod variants;

use corpus::corpus;
use harness::*;
use tickloft_import::ImportExt;

//! The studio, driven as its users drive it.
//!
//! What the tests share is in the `_driver` files, `folder`, `games`, `own_process` and `stand_in`.

#[cfg(target_os = "linux")]
mod android;
mod captures;
mod cli_driver;
mod command_line;
#[path = "../../../project/tests/it/corpus.rs"]
mod corpus;
mod costs;
mod date;
mod debugger;
mod drawing;
mod drawn_shapes;
mod editor_asset_habits;
mod editor_assets;
mod editor_atlas;
mod editor_debugger;
mod editor_driver;
mod editor_files;
mod editor_habits;
mod editor_keys;
mod editor_levels;
mod editor_live;
mod editor_manual;
mod editor_memory;
#[cfg(target_os = "linux")]
mod editor_phone;
mod editor_play;
mod editor_preferences;
mod editor_profiler;
mod editor_rigs;
mod editor_script_tools;
mod editor_scripts;
mod editor_settings;
mod editor_tests;
mod editor_tiles;
mod editor_timeline;
mod editor_undo;
#[cfg(target_os = "linux")]
mod exporting;
#[cfg(unix)]
mod faults;
mod fitting;
mod folder;
mod frozen;
mod fuzzing;
mod games;
#[path = "../../../../runtime/render/tests/it/gles.rs"]
mod gles;
mod importing;
mod language_server;
mod languages;
mod lights;
#[cfg(target_os = "linux")]
mod limits;
mod maps;
mod masks;
mod material_reloads;
mod menus;
mod merging;
#[cfg(unix)]
mod odd_names;
mod other_editors;
mod own_process;
mod playing;
mod plugins;
mod profiling;
mod projects;
#[path = "../../../fuzz/src/readers/mod.rs"]
mod readers;
mod reading;
mod releases;
mod replays;
mod samples;
mod saves;
mod scene_colliders;
mod scene_drawn_shapes;
mod scene_driver;
mod scene_hierarchy;
mod scene_inspector;
mod scene_joints;
mod scene_level;
mod scene_lights;
mod scene_pen;
mod scene_prefabs;
mod scene_previews;
mod scene_viewport;
mod screen_effects;
mod screen_shapes;
mod shots;
mod soak;
mod sound;
#[cfg(target_os = "linux")]
mod stand_in;
mod textures;
mod tutorial;
mod typing;
mod vocabulary;

use cli_driver::{json, stderr, tickloft};

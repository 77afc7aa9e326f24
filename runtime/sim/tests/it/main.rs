//! Small games, written as a user would write them and played through the public API.

mod bytecode;
mod camera;
mod collision;
mod damaged_packs;
mod default_pools;
mod drawing;
mod extremes;
mod frame;
mod input;
mod language;
mod menus;
mod movement;
mod numbers;
mod platformer;
mod play;
mod plugins;
mod pools;
mod recorded;
mod reference;
mod rules;
mod saved_names;
mod scripts;
mod text;
mod touch;
mod touch_camera;
mod widget_drag;

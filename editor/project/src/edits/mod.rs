//! Changes to the document that need no window, and what becomes of them: saving them, keeping a draft, and meeting
//! other programs' changes.

pub mod animating;
pub mod assets;
pub mod changes;
pub mod channels;
pub mod colliders;
mod data;
mod draft;
pub mod entities;
pub mod giving;
pub mod graphs;
pub mod joints;
pub mod levels;
pub mod meshes;
mod numbering;
pub mod outlines;
mod outside;
pub mod pose;
pub mod prefabs;
pub mod rebase;
pub mod regions;
pub mod reparent;
mod rig_rest;
pub mod rigs;
mod save;
pub mod screens;
pub mod seats;
pub mod selection;
mod snippet;
pub mod staging;
pub mod tile_maps;
pub mod timeline_stage;

pub use draft::Draft;
pub use outside::Outside;

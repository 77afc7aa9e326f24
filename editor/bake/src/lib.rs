//! Checks a Tickloft project, and bakes it into the pack that a player loads. No UI.
//!
//! This crate is internal to Tickloft, and may change in any release.

pub mod art;
mod art_names;
mod baker;
pub mod cache;
mod check;
pub mod findings;
pub mod fonts;
pub mod formats;
mod lettering;
mod lower;
pub mod materials;
mod plan;
mod project_ext;
mod rigs;
pub mod sounds;
mod strings;

pub use art::{SheetImage, natural_order};
pub use art_names::ArtNames;
pub use baker::{Baked, Baker, Work};
pub use lower::Keep;
pub use plan::pools::{BudgetRow, BudgetSource, PoolKind};
pub use project_ext::BakeExt;
pub use rigs::lower_rig;
pub use strings::locale::of as locale_of;

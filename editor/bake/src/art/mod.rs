//! From image files to packed pages.

mod arrange;
mod bitmap;
mod builtin;
mod cut;
mod etc2;
mod font;
mod icon;
mod images;
mod layout;
mod library;
mod packer;
mod page_job;
mod pages;
mod runs;
mod slicing;

pub use builtin::NAMED as BUILTIN_NAMES;
pub use icon::{icon, icon_key};
pub(crate) use images::{Images, SUMMARY};
pub use library::{Library, MAX_FRAME_SIDE, MAX_PIXELS, Picture, SvgScale, natural_order};
pub(crate) use packer::{Earlier, Places, ToPack, pack};
pub use page_job::Original;
pub(crate) use page_job::PAGE;
pub use pages::Packing;
pub use slicing::SheetImage;

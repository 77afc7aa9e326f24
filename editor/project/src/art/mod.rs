//! From image files to packed pages.

mod arrange;
mod builtin;
mod font;
mod images;
mod lettering;
mod library;
mod pages;
mod slicing;
mod sources;
mod typeface;

pub use builtin::NAMED as BUILTIN_NAMES;
pub use images::{Images, MAX_IMAGE_BYTES};
pub use lettering::Lettering;
pub use library::{Library, MAX_PIXELS, Picture};
pub use pages::{MAX_FRAME_SIDE, Packed, Packing, Stored, pack, pack_key};
pub use slicing::SheetImage;
pub use sources::natural_order;
pub use typeface::{Font, Typeface};

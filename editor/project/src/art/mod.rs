//! From image files to packed pages.

mod builtin;
mod font;
mod images;
mod library;
mod pages;
mod skyline;

pub use builtin::NAMED as BUILTIN_NAMES;
pub use images::{Image, Images, MAX_IMAGE_BYTES, find, is_image_name};
pub use library::{Library, MAX_PIXELS, Picture, file_name, stem};
pub use pages::{MAX_FRAME_SIDE, Packed, pack, pack_key};

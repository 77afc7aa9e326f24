//! Poses rigs: from clips and their times to bones and pictures. It knows no entity, and gives the same bits on every
//! processor, so the step, the picture and tools all use it.
//!
//! All that a clip can blend is a *channel*: one `f32` in a flat array, laid out by kind. Sampling a clip writes the
//! channels that it has keys for, and cross-fades, layers and trigonometry are plain loops over the array.

mod bones;
mod channels;
mod curves;
mod inner;
mod mixer;
mod mixing;
mod pieces;
mod poser;
mod reach;
mod rig;
mod trig;

pub(crate) use bones::turn_branch;
pub(crate) use mixing::{Goal, MOST_GOALS, MOST_SAMPLES, MOST_SKINS, Mixing, Sample};
pub use pieces::{Form, Piece};
pub(crate) use poser::Posed;
pub use poser::Poser;
pub use rig::Rigs;
pub(crate) use rig::{HAIR, LoadedClip, LoadedRig};
pub(crate) use trig::turns_of;

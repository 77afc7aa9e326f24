//! Containers that are sized once. Their contents never depend on that size.

mod bits;
mod fixed;
mod gauge;
mod links;
mod pair_table;
mod slots;
mod stream;

pub(super) use bits::Bits;
pub(super) use fixed::{Account, Fixed};
pub use gauge::Gauge;
pub(super) use links::Links;
pub(super) use pair_table::{PairKey, PairTable};
pub(super) use slots::{Handle, Slots};
pub use stream::{Listed, StateReader, StateWriter};

/// The index of nothing. As a body it is the ground, which holds the terrain and the joints to the world.
pub(super) const NONE: u32 = u32::MAX;

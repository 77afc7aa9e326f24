//! The tests of `tickloft-physics`.

mod dynamics;
mod geometry;

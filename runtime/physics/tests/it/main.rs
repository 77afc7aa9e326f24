//! The tests of `tickloft-physics`.

mod geometry;

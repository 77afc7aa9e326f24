//! The tests of `tickloft-physics`.

mod box2d;
mod dynamics;
mod geometry;
mod oracle;

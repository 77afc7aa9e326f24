//! The tests of `tickloft-physics`.

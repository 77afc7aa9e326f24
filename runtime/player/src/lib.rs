//! The Tickloft player: frame loop, input, link and life cycle.

//! The plugins that are built into an exported player. An export puts a game's own `plugins/` in place of this.

/// A player that was built for no game has none.
pub const PLUGINS: &[tickloft_sim::Plugin] = &[];

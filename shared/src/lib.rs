//! What crosses from the Tickloft editor to its player.

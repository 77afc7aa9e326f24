//! The Tickloft simulation: world, pools, systems and draw list.

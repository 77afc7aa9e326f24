//! Draws a Tickloft draw list with wgpu.

//! The live link's two ends: a [`Server`] in the player and a [`Client`] in the studio.

mod address;
mod client;
mod peer;
mod server;
mod socket;
#[cfg(test)]
mod tests;

pub use address::Address;
pub use client::{Client, Status};
pub use server::Server;

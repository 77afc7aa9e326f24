//! The live link to a player outside the editor: on a phone, or in a window of its own.

use std::time::Duration;

use eframe::egui;
use tickloft_player::Timings;
use tickloft_player::link::{Address, Client, Status};

use crate::phone::Connection;

/// Ten seconds at 60 Hz, as in Play.
const KEPT_FRAMES: usize = 600;

enum Peer {
    Phone(Connection),
    Desktop(Client),
}

pub struct Link {
    peer: Peer,
    pub name: String,
    pub timings: Timings,
}

impl Link {
    pub fn phone(connection: Connection) -> Self {
        let name = connection.device.to_string();
        Self { peer: Peer::Phone(connection), name, timings: Timings::new(KEPT_FRAMES) }
    }

    pub fn desktop(address: Address) -> Self {
        // The token stays off the screen.
        let name = match &address {
            Address::Tcp { address, .. } => address.to_string(),
            Address::Abstract(_) => address.to_string(),
        };
        Self { peer: Peer::Desktop(Client::connect(address)), name, timings: Timings::new(KEPT_FRAMES) }
    }

    pub fn status(&self) -> Status {
        self.peer.client().status()
    }

    /// Takes in what has arrived, and returns the player's warnings.
    pub fn poll(&mut self, ctx: &egui::Context) -> Vec<String> {
        let millis = if self.status() == Status::Connected { 50 } else { 500 };
        ctx.request_repaint_after(Duration::from_millis(millis));
        self.peer.client().poll(&mut self.timings)
    }
}

impl Peer {
    fn client(&self) -> &Client {
        match self {
            Self::Phone(connection) => &connection.client,
            Self::Desktop(client) => client,
        }
    }
}

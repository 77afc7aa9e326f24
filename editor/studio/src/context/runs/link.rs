//! The live link to a player outside the editor: on a phone, or in a window of its own.

use std::time::Duration;

use eframe::egui;
use tickloft_player::link::{Address, Client, Reloading, Status};
use tickloft_player::profile::Session;

use super::window::Window;
use crate::context::log::{Level, Log};
use crate::operations::phone::Connection;
use crate::wording::bytes;

enum Peer {
    Phone(Connection),
    Desktop(Client),
    Window(Client, Window),
}

pub struct Link {
    peer: Peer,
    pub name: String,
    pub session: Session,
    /// The newest revision of the document that the player's game has been compared with.
    pub revision: Option<u64>,
    /// A reload is on its way, and its outcome has yet to be told.
    pub is_reloading: bool,
}

impl Link {
    pub fn phone(connection: Connection) -> Self {
        Self::new(connection.device.to_string(), Peer::Phone(connection))
    }

    pub fn desktop(address: Address) -> Self {
        // The token stays off the screen.
        let name = match &address {
            Address::Tcp { address, .. } => address.to_string(),
            Address::Abstract(_) => address.to_string(),
        };
        Self::new(name, Peer::Desktop(Client::connect(address)))
    }

    pub fn window(client: Client, window: Window) -> Self {
        Self::new("Window".into(), Peer::Window(client, window))
    }

    /// Whether the editor has started the game, which then ends with the link.
    pub fn is_window(&self) -> bool {
        matches!(self.peer, Peer::Window(..))
    }

    /// How a game in a window has ended, once it has.
    pub fn window_outcome(&mut self) -> Option<Result<(), String>> {
        if let Peer::Window(_, window) = &mut self.peer { window.outcome() } else { None }
    }

    fn new(name: String, peer: Peer) -> Self {
        Self { peer, name, session: Session::default(), revision: None, is_reloading: false }
    }

    pub fn client(&self) -> &Client {
        self.peer.client()
    }

    /// Takes in what has arrived, and passes on what the player has to say.
    pub fn poll(&mut self, ctx: &egui::Context, log: &mut Log) {
        let client = self.peer.client();
        let millis = if client.status() == Status::Connected { 50 } else { 500 };
        ctx.request_repaint_after(Duration::from_millis(millis));
        self.session.poll(client).iter().for_each(|line| log.add_from_game(line));
        let name = &self.name;
        match client.reloading() {
            Reloading::Done { took, sent_bytes } if self.is_reloading => {
                let (sent, millis) = (bytes(sent_bytes as u64), took.as_millis());
                log.add(Level::Success, format!("Reloaded the game on {name}: {sent} in {millis} ms."));
            }
            Reloading::Failed(why) if self.is_reloading => {
                log.announce(Level::Error, format!("The game on {name} goes on as it was.\n{why}"));
            }
            _ => return,
        }
        self.is_reloading = false;
    }
}

impl Peer {
    fn client(&self) -> &Client {
        match self {
            Self::Phone(connection) => &connection.client,
            Self::Desktop(client) | Self::Window(client, _) => client,
        }
    }
}

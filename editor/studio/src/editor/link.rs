//! The live link to a player outside the editor: on a phone, or in a window of its own.

use std::time::Duration;

use eframe::egui;
use tickloft_player::link::{Address, Client, Reloading, Status};
use tickloft_player::profile::{Capture, Session};

use super::log::{Level, Log};
use super::tasks::{Kind, finish};
use super::widgets::bytes;
use super::workspace::Workspace;
use crate::phone::Connection;

enum Peer {
    Phone(Connection),
    Desktop(Client),
}

pub struct Link {
    peer: Peer,
    pub name: String,
    pub session: Session,
    /// The newest of the document that the player's game has been compared with.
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
        self.session.poll(client).iter().for_each(|line| log.heard(line));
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
            Self::Desktop(client) => client,
        }
    }
}

impl Workspace {
    /// Sends the project to the linked game whenever it has changed and is saved.
    pub fn reload_link(&mut self) {
        let (revision, name) = (Some(self.history.revision()), self.history.project().name());
        let is_ours = |capture: &Capture| capture.game == name && capture.pack().is_some();
        let Some(link) = &mut self.live.link else { return };
        if link.revision == revision
            || !link.session.capture().is_some_and(is_ours)
            || self.tasks.get(Kind::Send).is_some()
            || self.history.is_unsaved()
        {
            return;
        }
        link.revision = revision;
        let running = link.session.capture().and_then(|capture| capture.pack().cloned());
        let bake = self.bake_for_play();
        self.tasks.spawn(&self.ctx, Kind::Send, move |_| {
            let baked = bake()?;
            let changed = running.is_none_or(|running| *running != baked.pack);
            finish(move |workspace| {
                if let Some(link) = workspace.live.link.as_mut().filter(|link| changed || link.is_reloading) {
                    link.client().reload(baked.sections.clone(), workspace.live.resume);
                    link.is_reloading = true;
                }
            })
        });
    }
}

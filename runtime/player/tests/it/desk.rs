//! The harness for the link: a player, and the studio's end of its connection.

use tickloft_player::Advance;
use tickloft_player::link::{Address, Client, Reloading, Server};
use tickloft_player::profile::{Capture, Session, Travel};
use tickloft_shared::link::Resume;
use tickloft_shared::replay::Replay;

use crate::drive::{step, wait_until};
use crate::*;

pub struct Desk {
    pub player: Player,
    pub client: Client,
    pub session: Session,
}

impl Desk {
    pub fn watching(mut player: Player) -> Self {
        player.set_log(|_| {});
        Self { client: player.watch().unwrap(), player, session: Session::default() }
    }

    pub fn connected(player: Player, address: Address) -> Self {
        Self { player, client: Client::connect(address), session: Session::default() }
    }

    /// Runs frames in which no time passes.
    #[track_caller]
    pub fn until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        wait_until("the link has done its part", || {
            if done(self) {
                return true;
            }
            self.player.frame(Advance::Seconds(0.0), None).unwrap();
            self.session.poll(&self.client);
            false
        });
    }

    pub fn step(&mut self, ticks: u32) {
        step(&mut self.player, ticks);
    }

    /// Once it has the pack, and the recording up to the game's tick.
    #[track_caller]
    pub fn capture(&mut self) -> Capture {
        let whole = |capture: &Capture, tick| capture.pack().is_some() && capture.ticks() == tick;
        self.until(|desk| {
            desk.session.capture().is_some_and(|capture| whole(capture, desk.player.game().tick()))
        });
        self.session.capture().unwrap().clone()
    }

    #[track_caller]
    pub fn reload(&mut self, pack: &Pack, resume: Resume) -> Reloading {
        self.client.reload(pack.to_sections(), resume);
        self.until(|desk| desk.client.reloading() != Reloading::Sending);
        self.client.reloading()
    }

    pub fn hero(&mut self) -> Vec2 {
        self.player.game_mut().entities("hero")[0].position
    }
}

/// A player that listens on a free port.
pub fn serving(scene: SceneId) -> (Player, Address) {
    let (mut player, server) = (player(scene), Server::bind(&Address::any_port()).unwrap());
    let address = server.address().clone();
    player.serve(server);
    (player, address)
}

pub fn indexed(pack: &Arc<Pack>, replay: &Replay) -> Travel {
    let travel = Travel::new(pack.clone(), &[], replay).unwrap();
    wait_until("the recording is indexed", || travel.is_indexed());
    travel
}

/// With a hero half as fast.
pub fn slower() -> Pack {
    let mut pack = pack();
    Arc::make_mut(&mut pack.prefabs)[0].components[1] =
        TopDown { speed: 30.0, edges: Edges::Wrap, ..TopDown::default() }.into();
    pack
}

//! A game and its capture outlast a connection that is cut, and a peer that sends garbage.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tickloft_player::link::{Address, Reloading};
use tickloft_player::profile::Truth;
use tickloft_shared::link::{Message, Order, Resume, encode, greeting};

use crate::desk::{Desk, indexed, serving, slower};
use crate::*;

/// Lies between a studio and a player, and is pulled out once the bytes that it allows have passed.
struct Cable {
    address: Address,
    /// To the player, and to the studio.
    allowed: Arc<[AtomicUsize; 2]>,
    pulls: Arc<AtomicUsize>,
}

impl Cable {
    fn to(player: &Address) -> Self {
        let Address::Tcp { address: far, token } = player.clone() else { panic!("not TCP") };
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = Address::Tcp { address: listener.local_addr().unwrap(), token };
        let cable = Self {
            address,
            allowed: Arc::new([usize::MAX.into(), usize::MAX.into()]),
            pulls: Arc::default(),
        };
        let (allowed, pulls) = (cable.allowed.clone(), cable.pulls.clone());
        std::thread::spawn(move || {
            for studio in listener.incoming().flatten() {
                let Ok(player) = TcpStream::connect(far) else { return };
                for (way, [from, to]) in [[&studio, &player], [&player, &studio]].into_iter().enumerate() {
                    let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                    let (allowed, pulls, mut bytes) = (allowed.clone(), pulls.clone(), [0; 4096]);
                    std::thread::spawn(move || {
                        while let Ok(count @ 1..) = from.read(&mut bytes) {
                            let spend = |left: usize| Some(left.saturating_sub(count));
                            let passed = count.min(
                                allowed[way].fetch_update(Ordering::SeqCst, Ordering::SeqCst, spend).unwrap(),
                            );
                            if to.write_all(&bytes[..passed]).is_err() || passed < count {
                                pulls.fetch_add(usize::from(passed < count), Ordering::SeqCst);
                                break;
                            }
                        }
                        [from, to].iter().for_each(|end| drop(end.shutdown(Shutdown::Both)));
                    });
                }
            }
        });
        cable
    }

    /// Pulls it after some more bytes one way, and keeps it out while `meanwhile` runs.
    fn pull(&self, desk: &mut Desk, way: usize, after: usize, meanwhile: impl Fn(&mut Desk)) {
        let pulls = self.pulls.load(Ordering::SeqCst);
        self.allowed[way].store(after, Ordering::SeqCst);
        meanwhile(desk);
        desk.until(|_| self.pulls.load(Ordering::SeqCst) > pulls + 1);
    }

    fn mend(&self) {
        self.allowed.iter().for_each(|allowed| allowed.store(usize::MAX, Ordering::SeqCst));
    }
}

#[test]
fn a_connection_pulled_mid_stream_and_mid_reload_loses_only_frames_and_comes_back_by_itself() {
    let (player, address) = serving(HERO_SCENE);
    let cable = Cable::to(&address);
    let mut desk = Desk::connected(player, cable.address.clone());
    desk.capture();
    desk.until(|desk| !desk.session.timings.frames().is_empty());
    desk.player.input(press(Button::Right));
    cable.pull(&mut desk, 1, 1001, |desk| desk.step(120));
    cable.mend();
    let capture = desk.capture();
    desk.until(|desk| desk.session.capture().unwrap().dropped > 100);
    let mut travel = indexed(capture.pack().unwrap(), capture.replay().unwrap());
    travel.seek(120).unwrap();
    assert_eq!((travel.game_mut().hash(), travel.truth()), (desk.player.game_mut().hash(), Truth::Confirmed));

    // Noise, so that the page is many pieces long.
    let noise: Vec<u8> =
        (0..1u64 << 17).flat_map(|at| xxhash_rust::xxh3::xxh3_64(&at.to_le_bytes()).to_le_bytes()).collect();
    let mut larger = slower();
    larger.pages[2] = Arc::new(Page::new(512, 512, Filter::Linear, &noise));
    cable.pull(&mut desk, 0, 300_000, |desk| desk.client.reload(larger.to_sections(), Resume::Restart));
    desk.step(5);
    assert!(**desk.player.game().pack() == pack() && desk.player.game().tick() == 125);
    assert_eq!(desk.client.reloading(), Reloading::Sending);
    cable.mend();
    desk.until(|desk| matches!(desk.client.reloading(), Reloading::Done { .. }));
    assert!(**desk.player.game().pack() == larger);
}

#[test]
fn garbage_from_a_peer_that_has_the_token_only_ends_its_own_connection() {
    let (player, address) = serving(HERO_SCENE);
    let Address::Tcp { address: place, token } = address.clone() else { panic!("not TCP") };
    let hello = [greeting(), encode(&Message::Hello { token: token.into() })].concat();
    let false_piece = tickloft_shared::link::Piece {
        of: pack().to_sections()[0].id(),
        bytes: vec![1, 2, 3].into(),
        last: true,
    };
    let early = [greeting(), encode(&Message::Order(Order::Pause(true)))].concat();
    let late = [encode(&Message::Piece(false_piece)), encode(&Message::Idle), vec![255; 64]];
    for bytes in late.map(|garbage| [hello.clone(), garbage].concat()).into_iter().chain([early]) {
        let mut stream = TcpStream::connect(place).unwrap();
        stream.write_all(&bytes).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
    let _silent: Vec<_> = (0..12).map(|_| TcpStream::connect(place).unwrap()).collect();
    let mut desk = Desk::connected(player, address);
    desk.step(3);
    assert_eq!((desk.capture().ticks(), desk.player.game().paused()), (3, false));
}

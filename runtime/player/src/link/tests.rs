//! Both ends of the link over real sockets, and each against a peer that misbehaves.

use std::borrow::Cow;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use tickloft_shared::alloc;
use tickloft_shared::link::{DisplayInfo, LogLine, Message, News, PoolSample, encode, greeting};

use super::*;
use crate::Timings;
use crate::profile::timings::tests::{sample, scene};

/// Polls until `done`. The timeout only keeps a failure from hanging.
#[track_caller]
fn until(mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn serving(address: &Address, run: u64) -> Server {
    let mut server = Server::bind(address).unwrap();
    server.set_scene(&scene(run, 1), &sample(0));
    server
}

fn tcp(server: &Server) -> (SocketAddr, String) {
    let Address::Tcp { address, token } = server.address().clone() else { panic!("not TCP") };
    (address, token)
}

/// Sends frames until five of that run have arrived.
#[track_caller]
fn assert_streams(server: &mut Server, client: &Client, run: u64) -> Timings {
    let (mut timings, mut number) = (Timings::new(100), 0);
    until(|| {
        number += 1;
        server.send(&Message::Frame(Cow::Owned(sample(number))));
        client.poll(&mut timings);
        timings.scene().run == run && timings.frames().len() >= 5
    });
    assert_eq!(client.status(), Status::Connected);
    timings
}

fn rejection(client: &Client) -> String {
    let mut reason = None;
    until(|| {
        if let Status::Rejected(why) = client.status() {
            reason = Some(why);
        }
        reason.is_some()
    });
    reason.unwrap()
}

#[test]
fn addresses_read_as_people_type_them() {
    let cases = [
        ("@game", "@game"),
        ("localhost:9/abc", "127.0.0.1:9/abc"),
        ("9", "127.0.0.1:9"),
        ("[::1]:9", "[::1]:9"),
    ];
    for (typed, printed) in cases {
        assert_eq!(typed.parse::<Address>().unwrap().to_string(), printed);
    }
    for typed in ["", "@", "phone", "127.0.0.1", "127.0.0.1:99999"] {
        assert!(typed.parse::<Address>().is_err(), "{typed}");
    }
}

#[test]
fn a_late_client_learns_the_scene_and_the_display_and_then_hears_frames_and_warnings() {
    let mut server = serving(&Address::any_port(), 1);
    let display = DisplayInfo { granted_hz: Some(90.0), ..DisplayInfo::default() };
    server.send(&Message::Display(Cow::Borrowed(&display)));
    let client = Client::connect(server.address().clone());
    let mut timings = assert_streams(&mut server, &client, 1);
    assert_eq!(timings.display(), Some(&display));
    server.set_scene(&scene(1, 2), &sample(0));
    server.tell(News::Log(LogLine::warning("full")));
    until(|| client.poll(&mut timings) == ["full"]);
    assert_eq!(timings.scene().load, 2);
}

#[test]
fn a_player_on_tcp_wants_its_token() {
    let server = serving(&Address::any_port(), 1);
    for token in ["", "guess"] {
        let client = Client::connect(Address::Tcp { address: tcp(&server).0, token: token.into() });
        assert!(rejection(&client).contains("token"));
        assert_eq!(client.receive(Duration::ZERO), None);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_client_waits_for_a_player_and_follows_it_through_a_restart() {
    let address = Address::Abstract(format!("tickloft.test.{}", std::process::id()));
    let client = Client::connect(address.clone());
    until(|| client.status() == Status::Waiting("nothing is listening there".into()));
    for run in 1..=2 {
        assert_streams(&mut serving(&address, run), &client, run);
    }
}

/// A client, and a listener of the test's own for it to connect to.
fn impostor() -> (TcpListener, Client) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    (listener, Client::connect(Address::Tcp { address, token: String::new() }))
}

#[test]
fn a_forward_that_connects_and_then_ends_is_tried_again() {
    let (listener, client) = impostor();
    for _ in 0..2 {
        drop(listener.accept().unwrap());
    }
    let (mut stream, _) = listener.accept().unwrap();
    assert!(matches!(client.status(), Status::Waiting(_)));
    stream.write_all(&[greeting(), encode(&Message::Idle)].concat()).unwrap();
    until(|| client.status() == Status::Connected);
}

#[test]
fn a_client_names_another_version_a_stranger_and_garbage() {
    let garbage = [greeting(), vec![1, 0, 0, 0, 200]].concat();
    let cases: [(&[u8], _); 3] = [
        (b"TICKLINK\x07\0\0\0", "a newer Tickloft: it has format 7"),
        (b"HTTP/1.1 400", "not a Tickloft player"),
        (&garbage, "cannot be read"),
    ];
    for (answer, expected) in cases {
        let (listener, client) = impostor();
        let (mut stream, _) = listener.accept().unwrap();
        stream.write_all(answer).unwrap();
        assert!(rejection(&client).contains(expected), "{expected}");
    }
}

#[test]
fn a_player_greets_and_drops_a_peer_that_sends_garbage_and_serves_the_next() {
    let mut server = serving(&Address::any_port(), 1);
    for garbage in [b"TICKLINK\x07\0\0\0".to_vec(), b"GET /".to_vec(), [greeting(), vec![255; 4]].concat()] {
        let (mut stream, mut answer) = (TcpStream::connect(tcp(&server).0).unwrap(), Vec::new());
        stream.write_all(&garbage).unwrap();
        stream.read_to_end(&mut answer).unwrap();
        assert_eq!(answer, greeting());
    }
    let client = Client::connect(server.address().clone());
    assert_streams(&mut server, &client, 1);
}

#[test]
fn a_peer_that_never_reads_costs_the_game_nothing_and_lost_frames_are_counted() {
    let (mut big, mut frame) = (scene(1, 1), sample(1));
    big.pools = vec![big.pools[0].clone(); 500];
    frame.pools = vec![PoolSample { live: u32::MAX, peak: u32::MAX, overflows: u32::MAX }; 500];
    let mut server = Server::bind(&Address::any_port()).unwrap();
    server.set_scene(&big, &frame);
    let (address, token) = tcp(&server);
    let mut deaf = TcpStream::connect(address).unwrap();
    deaf.write_all(&[greeting(), encode(&Message::Hello { token: token.into() })].concat()).unwrap();
    let client = Client::connect(server.address().clone());
    until(|| client.status() == Status::Connected);

    // Far more than the ring, the outboxes, the sockets and the client's queue hold together.
    let mut send = |frames: u64| {
        for _ in 0..frames {
            frame.frame.number += 1;
            server.send(&Message::Frame(Cow::Borrowed(&frame)));
        }
        frame.frame.number
    };
    let mut last = 0;
    assert_eq!(alloc::measure(|| last = send(10_000)).engine, 0);
    let mut timings = Timings::new(20_000);
    until(|| {
        send(1);
        client.poll(&mut timings);
        timings.frames().back().is_some_and(|frame| frame.number > last)
    });
    let span = timings.frames().back().unwrap().number - timings.frames()[0].number + 1;
    let report = timings.report();
    assert!(report.dropped > 0);
    assert_eq!(report.frames as u64 + report.dropped, span);
}

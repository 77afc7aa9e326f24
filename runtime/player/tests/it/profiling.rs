//! A player and a studio over the real link: captures, time travel, orders, reloads and the overlay.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use tickloft_player::link::{Address, Client, Reloading, Server};
use tickloft_player::profile::{Capture, Reason, Session, Travel, Truth};
use tickloft_player::{Advance, Canvas, Recording, Verdict};
use tickloft_shared::alloc;
use tickloft_shared::link::*;
use tickloft_shared::replay::Replay;

use super::*;

struct Desk {
    player: Player,
    client: Client,
    session: Session,
}

impl Desk {
    fn watching(mut player: Player) -> Self {
        player.set_log(|_| {});
        Self { client: player.watch().unwrap(), player, session: Session::default() }
    }

    /// Runs frames in which no time passes. The limit only keeps a failure from hanging.
    #[track_caller]
    fn until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !done(self) {
            assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
            std::thread::sleep(Duration::from_millis(2));
            self.player.frame(Advance::Seconds(0.0), None).unwrap();
            self.session.poll(&self.client);
        }
    }

    fn step(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.player.frame(Advance::Step, None).unwrap();
        }
    }

    /// Once it has the pack, and the recording up to the game's tick.
    #[track_caller]
    fn capture(&mut self) -> Capture {
        let whole = |capture: &Capture, tick| capture.pack().is_some() && capture.ticks() == tick;
        self.until(|desk| {
            desk.session.capture().is_some_and(|capture| whole(capture, desk.player.game().tick()))
        });
        self.session.capture().unwrap().clone()
    }

    #[track_caller]
    fn reload(&mut self, pack: &Pack, resume: Resume) -> Reloading {
        self.client.reload(pack.to_sections(), resume);
        self.until(|desk| desk.client.reloading() != Reloading::Sending);
        self.client.reloading()
    }

    fn hero(&mut self) -> Vec2 {
        self.player.game_mut().entities("hero")[0].position
    }
}

fn indexed(pack: &Arc<Pack>, replay: &Replay) -> Travel {
    let (travel, began) = (Travel::new(pack.clone(), &[], replay).unwrap(), Instant::now());
    while !travel.is_indexed() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never got to the end");
        std::thread::sleep(Duration::from_millis(2));
    }
    travel
}

/// With a hero half as fast.
fn slower() -> Pack {
    let mut pack = pack();
    Arc::make_mut(&mut pack.prefabs)[0].components[1] =
        TopDown { speed: 30.0, edges: Edges::Wrap, ..TopDown::default() }.into();
    pack
}

#[test]
fn a_late_studio_gets_the_whole_run_and_its_pack_and_can_visit_any_tick_in_any_order() {
    let (mut player, server) = (player(HERO_SCENE), Server::bind(&Address::any_port()).unwrap());
    let address = server.address().clone();
    player.set_log(|_| {});
    player.serve(server);
    let mut hashes = vec![player.game_mut().hash()];
    for tick in 0..600 {
        player.input(InputEvent::Button { button: Button::Down, down: tick % 50 < 20 });
        if tick % 200 == 199 {
            player.load_scene([FLOOD_SCENE, HERO_SCENE][tick / 200 % 2]).unwrap();
        }
        player.frame(Advance::Step, None).unwrap();
        hashes.push(player.game_mut().hash());
    }
    let mut desk = Desk { player, client: Client::connect(address), session: Session::default() };
    let capture = Capture::from_bytes(&desk.capture().to_bytes()).unwrap();
    assert_eq!(**capture.pack().unwrap(), pack());
    let overflow = &capture.overflows[0];
    assert_eq!((overflow.tick, &*overflow.pool), (204, "bullet"));
    assert_eq!(overflow.cause, Some(Cause::Spawner { prefab: "gun".into() }));
    assert!(capture.log[0].text.contains("is full") && !capture.device.model.is_empty());
    desk.until(|desk| desk.client.latency().is_some_and(|latency| latency.ping_ms > 0.0));

    let mut travel = indexed(capture.pack().unwrap(), capture.replay().unwrap());
    for tick in [600, 0, 333, 199, 200, 201, 198, 599, 1, 400] {
        assert!(travel.seek(tick).unwrap());
        assert_eq!(
            (travel.game_mut().hash(), travel.truth()),
            (hashes[tick as usize], Truth::Confirmed),
            "{tick}"
        );
        assert!(!travel.game_mut().draw_list().instances.is_empty() || tick == 200);
    }
    assert!(!travel.seek(601).unwrap());
    desk.step(30);
    travel.extend(desk.capture().replay().unwrap());
    desk.until(|_| travel.seek(630).unwrap());
    assert_eq!(
        (travel.game_mut().hash(), travel.truth()),
        (desk.player.game_mut().hash(), Truth::Unconfirmed)
    );

    let mut other = indexed(&Arc::new(slower()), capture.replay().unwrap());
    other.seek(70).unwrap();
    assert_eq!(other.truth(), Truth::Diverged { agreed: 0, differed: 60 });

    let project = tempfile::tempdir().unwrap();
    let kept = [(); 2].map(|()| capture.keep_as_test(project.path()).unwrap());
    assert_eq!(kept[1], project.path().join("replays/flood-2.replay"));
    let verdict = Verdict::of(&Recording::open(&kept[0]).unwrap(), &Arc::new(pack()), &[]).unwrap();
    assert_eq!((verdict.state_hash, verdict.mismatch, verdict.notes.len()), (hashes[600], None, 0));
}

#[test]
fn a_studio_pauses_steps_jumps_and_turns_the_overlay_on() {
    let mut desk = Desk::watching(player(HERO_SCENE));
    desk.capture();
    [Order::Step, Order::Step, Order::Overlay(OverlayLevel::Graph)]
        .into_iter()
        .for_each(|order| desk.client.order(order));
    let state = PlayerState { paused: true, overlay: OverlayLevel::Graph };
    desk.until(|desk| desk.session.state == state && desk.player.game().tick() == 2);
    let frames = desk.player.frames();
    desk.player.frame(Advance::Seconds(1.0), None).unwrap();
    assert_eq!((desk.player.game().tick(), desk.player.frames()), (2, frames));

    [Order::Go("nowhere".into()), Order::Go("green".into()), Order::Pause(false)]
        .into_iter()
        .for_each(|order| desk.client.order(order));
    desk.until(|desk| !desk.session.state.paused && desk.session.timings.scene().scene == "green");
    desk.step(60);
    let capture = desk.capture();
    assert!(capture.log[0].text.contains("no scene `nowhere`"));
    let mut travel = indexed(capture.pack().unwrap(), capture.replay().unwrap());
    travel.seek(50).unwrap();
    assert_eq!((travel.game_mut().scene(), travel.truth()), (GREEN_SCENE, Truth::Confirmed));
}

#[test]
fn a_reload_sends_what_changed_and_restarts_the_scene_or_replays_its_input() {
    let mut desk = Desk::watching(player(GREEN_SCENE));
    desk.step(7);
    desk.player.load_scene(HERO_SCENE).unwrap();
    let home = desk.hero();
    desk.player.input(press(Button::Right));
    desk.step(20);
    desk.player.input(InputEvent::ReleaseAll);
    let (far, first) = (desk.hero().x - home.x, desk.capture().run);

    let Reloading::Done { sent_bytes, .. } = desk.reload(&slower(), Resume::Replay) else {
        panic!("it failed")
    };
    assert_eq!(
        sent_bytes,
        slower()
            .to_sections()
            .iter()
            .find(|section| section.kind == SectionKind::Prefabs)
            .unwrap()
            .bytes
            .len()
    );
    desk.until(|desk| desk.player.game().tick() == 20);
    let near = desk.hero().x - home.x;
    assert!(far > 15.0 && (near / far - 0.5).abs() < 0.05, "{near} of {far}");
    desk.step(40);
    let capture = desk.capture();
    assert!(capture.run != first && **capture.pack().unwrap() == slower());
    let mut travel = indexed(capture.pack().unwrap(), capture.replay().unwrap());
    travel.seek(60).unwrap();
    assert_eq!((travel.game_mut().hash(), travel.truth()), (desk.player.game_mut().hash(), Truth::Confirmed));

    assert!(matches!(desk.reload(&pack(), Resume::Restart), Reloading::Done { .. }));
    assert_eq!((desk.player.game().tick(), desk.hero()), (0, home));
    assert_eq!(desk.player.timings().report().allocations.engine, 0);
}

#[test]
fn a_reload_keeps_what_the_run_brought_to_the_scene_and_one_that_cannot_run_changes_nothing() {
    let add = Action::Add { value: ValueId(0), amount: 1.0, who: Who::Me };
    let lives = ValueSpec { name: "lives".into(), scope: Scope::Run, ..ValueSpec::default() };
    let game = pack_with(&[&[add]], |settings| settings.values = vec![lives]);
    let mut desk = Desk::watching(Player::new(Arc::new(game.clone()), Options::default()).unwrap());
    fire(&mut desk.player, 0);
    desk.player.load_scene(HERO_SCENE).unwrap();
    fire(&mut desk.player, 0);

    let (mut needy, mut invalid) = (game.clone(), game.clone());
    Arc::make_mut(&mut needy.header).plugins.push("physics".into());
    Arc::make_mut(&mut invalid.header).settings.start = SceneId(99);
    for (pack, expected) in [(needy, "plugin \"physics\""), (invalid, "cannot be played")] {
        let outcome = desk.reload(&pack, Resume::Restart);
        assert!(matches!(&outcome, Reloading::Failed(why) if why.contains(expected)), "{outcome:?}");
        assert_eq!((desk.player.game().tick(), desk.player.game().value(ValueId(0))), (4, &[2.0][..]));
    }
    desk.reload(&game, Resume::Restart);
    assert_eq!(desk.player.game().value(ValueId(0)), [1.0]);
}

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
    let (mut player, server) = (player(HERO_SCENE), Server::bind(&Address::any_port()).unwrap());
    let cable = Cable::to(server.address());
    player.serve(server);
    let mut desk =
        Desk { player, client: Client::connect(cable.address.clone()), session: Session::default() };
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
    let (mut player, server) = (player(HERO_SCENE), Server::bind(&Address::any_port()).unwrap());
    let address @ Address::Tcp { .. } = server.address().clone() else { panic!("not TCP") };
    player.serve(server);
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
    let mut desk = Desk { player, client: Client::connect(address), session: Session::default() };
    desk.step(3);
    assert_eq!((desk.capture().ticks(), desk.player.game().paused()), (3, false));
}

#[test]
fn link_recording_and_each_level_of_the_overlay_allocate_nothing_and_the_gpu_is_timed_where_it_can_be() {
    on_each_backend(|gpu| {
        let (folder, mut player) = (tempfile::tempdir().unwrap(), player(FLOOD_SCENE));
        player.record(&folder.path().join("run.replay")).unwrap();
        let mut desk = Desk::watching(player);
        desk.capture();
        let mut canvas = Canvas::offscreen(&gpu.device, &gpu.queue, VIEW * 10).unwrap();
        let gpu_timing = canvas.renderer().can_time();
        desk.player.set_display(DisplayInfo { gpu_timing, ..DisplayInfo::default() });
        desk.player.frame(Advance::Step, Some(&mut canvas)).unwrap();
        let (made, mut covered) = (canvas.renderer().resources_made(), Vec::new());
        for level in OverlayLevel::ALL {
            let counts = alloc::measure(|| {
                desk.player.set_overlay(level);
                for _ in 0..40 {
                    desk.player.frame(Advance::Step, Some(&mut canvas)).unwrap();
                }
            });
            assert_eq!(counts.engine, 0);
            covered.push(pixels(&canvas).iter().filter(|&&pixel| pixel != MAGENTA && pixel != RED).count());
        }
        assert!(covered[0] == 0 && covered.is_sorted_by(|a, b| a < b), "{covered:?}");
        assert_eq!(canvas.renderer().resources_made(), made);
        let summary = desk.capture().summary(0..usize::MAX);
        assert_eq!((summary.allocations.engine, summary.draw_calls), (0, 1));
        assert_eq!(summary.gpu_ms.is_some_and(|spread| spread.max > 0.0), gpu_timing, "{}", gpu.name());
    });
}

#[test]
fn a_panic_reaches_the_studios_console() {
    let (mut player, server) = (player(HERO_SCENE), Server::bind(&Address::any_port()).unwrap());
    let client = Client::connect(server.address().clone());
    server.report_panics();
    player.serve(server);
    let mut desk = Desk { player, client, session: Session::default() };
    desk.capture();
    std::thread::spawn(|| panic!("the boss divided by zero")).join().unwrap_err();
    let is_ours = |line: &LogLine| line.level == LogLevel::Panic && line.text.contains("divided by zero");
    desk.until(|desk| desk.session.capture().unwrap().log.iter().any(is_ours));
}

/// Frames at 100 Hz that take 2 ms in their first line, but for what `change` does.
fn made_up(frames: u64, change: impl Fn(u64, &mut Sample)) -> Capture {
    let (mut capture, lines) = (Capture::default(), ["move", "spawn", "wait"].map(String::from).into());
    let pools =
        vec![PoolInfo { name: "bullet".into(), prefab: true, capacity: 9, policy: Policy::Refuse, bytes: 9 }];
    let scene =
        SceneInfo { lines, scripts: vec!["boss".into()], pools, scene: "one".into(), ..SceneInfo::default() };
    capture.apply(Message::Scene(std::borrow::Cow::Owned(scene)));
    capture.display = Some(DisplayInfo { granted_hz: Some(100.0), ..DisplayInfo::default() });
    for number in 1..=frames {
        let (interval_ns, wall_ns, cpu_ns) = (10_000_000, 2_000_000, 2_000_000);
        let frame = FrameStats {
            number,
            tick: number,
            steps: 1,
            interval_ns,
            wall_ns,
            cpu_ns,
            ..FrameStats::default()
        };
        let mut sample = Sample {
            frame,
            lines: vec![2_000_000, 0, 0],
            scripts: vec![0],
            pools: vec![PoolSample::default()],
        };
        change(number, &mut sample);
        capture.apply(Message::Frame(std::borrow::Cow::Owned(sample)));
    }
    capture
}

#[test]
fn a_summary_agrees_with_known_samples() {
    let capture = made_up(1000, |number, sample| {
        sample.frame.wall_ns = number * 1000;
        sample.frame.interval_ns *= [(100, 5), (50, 3)]
            .into_iter()
            .find(|(every, _)| number % every == 0)
            .map_or(1, |(_, times)| times);
        sample.frame.gpu = Some((number.saturating_sub(2), 3_000_000));
        sample.scripts[0] = 250;
    });
    let summary = capture.summary(0..5000);
    let tickloft_player::Spread { p50, p95, p99, p999, max, .. } = summary.frame_ms;
    assert_eq!([p50, p95, p99, p999, max], [0.5, 0.95, 0.99, 0.999, 1.0]);
    assert_eq!(
        (summary.low_1_percent, summary.missed_refreshes, summary.interval_ms.mean),
        (20.0, 10 * 4 + 10 * 2, 10.6)
    );
    assert_eq!(
        (summary.gpu_ms.unwrap().p50, summary.scripts[0].mean_ms, summary.steps),
        (3.0, 0.00025, 1000)
    );
    assert_eq!((capture.frames[997].gpu_ns, capture.frames[998].gpu_ns), (Some(3_000_000), None));
    assert_eq!((capture.summary(0..49).missed_refreshes, capture.summary(2000..3000).frames), (0, 0));
}

#[test]
fn each_hitch_says_which_lines_ran_over_and_what_happened_or_that_the_time_went_outside() {
    let capture = made_up(300, |number, Sample { frame, lines, scripts, pools }| {
        pools[0].overflows = if number >= 100 { 7 } else { 0 };
        match number {
            100 => {
                (frame.spawns, lines[1], scripts[0], frame.wall_ns, frame.cpu_ns) =
                    (400, 28_000_000, 9_000_000, 30_000_000, 30_000_000)
            }
            101 => {
                (frame.interval_ns, frame.steps, lines[0], frame.wall_ns, frame.cpu_ns) =
                    (30_000_000, 3, 18_000_000, 18_000_000, 18_000_000)
            }
            201 => frame.interval_ns = 50_000_000,
            250 => (lines[2], frame.wall_ns) = (18_000_000, 20_000_000),
            _ => {}
        }
    });
    let hitches = capture.hitches(0..usize::MAX);
    let found: Vec<_> = hitches
        .iter()
        .map(|hitch| {
            (
                hitch.tick,
                hitch.ms,
                hitch.lines.iter().map(|line| &*line.name).collect(),
                hitch.reasons.clone(),
            )
        })
        .collect();
    let burst = vec![Reason::Spawns { count: 400, usual: 0 }, Reason::Overflow { refused: 7, pool: None }];
    let expected = [
        (100, 30.0, vec!["spawn", "script boss"], burst),
        (101, 18.0, vec!["move"], vec![Reason::CatchUp { steps: 3 }]),
        (200, 50.0, vec![], vec![Reason::Outside { ms: 40.0 }]),
        (250, 20.0, vec![], vec![Reason::Waited { ms: 18.0 }]),
    ];
    assert_eq!(found, expected);
    assert_eq!(hitches[1].lines[0].usual_ms, 2.0);
}

#[test]
fn a_damaged_capture_is_refused_or_read_and_never_panics() {
    let (whole, mut read) = (made_up(6, |_, _| {}).to_bytes(), 0);
    for at in 0..whole.len() {
        assert!(Capture::from_bytes(&whole[..at]).is_err());
        for byte in [0, 1, 0x7f, 0xff] {
            let mut bytes = whole.clone();
            bytes[at] = byte;
            if let Ok(capture) = Capture::from_bytes(&bytes) {
                read += capture.summary(0..9).frames + capture.hitches(0..9).len();
            }
        }
    }
    assert!(read > 0);
}

#[test]
fn a_capture_stops_growing_in_a_long_run() {
    let before = alloc::net_bytes();
    let capture = made_up(500_000, |_, _| {});
    assert!(capture.frames.len() < 400_000 && capture.frames.back().unwrap().stats.number == 500_000);
    assert!(alloc::net_bytes() - before < 128 << 20);
}

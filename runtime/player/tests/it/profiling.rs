//! A studio profiles a running player over the real link: time travel, orders, the overlay and the console.

use tickloft_player::link::{Address, Server};
use tickloft_player::profile::{Capture, Truth};
use tickloft_player::{Advance, Canvas, Recording, Verdict};
use tickloft_shared::alloc;
use tickloft_shared::link::*;
use tickloft_shared::replay::{Amount, Replay, Tweak};
use tickloft_sim::Game;

use crate::desk::{Desk, indexed, serving, slower};
use crate::*;

#[test]
fn a_late_studio_gets_the_whole_run_and_its_pack_and_can_visit_any_tick_in_any_order() {
    let (mut player, address) = serving(HERO_SCENE);
    player.set_log(|_| {});
    let mut hashes = vec![player.game_mut().hash()];
    for tick in 0..600 {
        player.input(InputEvent::Button { button: Button::Down, down: tick % 50 < 20 });
        if tick % 200 == 199 {
            player.load_scene([FLOOD_SCENE, HERO_SCENE][tick / 200 % 2]).unwrap();
        }
        player.frame(Advance::Step, None).unwrap();
        hashes.push(player.game_mut().hash());
    }
    let mut desk = Desk::connected(player, address);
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
fn a_studios_changes_are_recorded_and_outlast_a_reload_that_replays() {
    let mut desk = Desk::watching(player(HERO_SCENE));
    desk.player.input(InputEvent::Button { button: Button::Down, down: true });
    desk.step(20);
    desk.capture();
    let serial = Some(Game::serial_of(desk.player.game_mut().entities("hero")[0].entity));
    let set = |name: &str, to, serial| Order::Set {
        tweak: Tweak { name: name.into(), item: None, owner: None, to },
        serial,
    };
    let orders = [
        Order::Pause(true),
        set("TopDown.speed", Amount::Number(f64::NAN), serial),
        set("TopDown.speed", Amount::Number(1.0), Some(99)),
        set("TopDown.speed", Amount::Number(6.0), serial),
        set("position", Amount::Vector(Vec2::splat(9.0)), serial),
    ];
    orders.into_iter().for_each(|order| desk.client.order(order));
    desk.until(|desk| desk.hero() == Vec2::splat(9.0));
    desk.step(100);
    let (capture, end) = (desk.capture(), desk.hero());
    assert!(end.distance(Vec2::new(9.0, 19.0)) < 0.5, "{end}");
    assert!(capture.log[0].text.contains("too large") && capture.log[1].text.contains("that entity is gone"));

    let judge = |file: Vec<u8>| {
        let verdict =
            Verdict::of(&Recording::from_bytes("a".into(), file).unwrap(), &Arc::new(pack()), &[]).unwrap();
        (verdict.state_hash, verdict.is_faithful(), verdict.tweaks)
    };
    let (file, expected) = (capture.recording().unwrap(), (desk.player.game_mut().hash(), true, 2));
    let text = Replay::text_with(&file, &[]).unwrap();
    assert!(text.contains("set TopDown.speed of hero to 6, set position of hero to 9 9"), "{text}");
    assert_eq!([judge(file), judge(text.into_bytes())], [expected; 2]);

    desk.reload(&slower(), Resume::Replay);
    desk.until(|desk| desk.player.game().tick() == 120 && desk.session.captures.len() == 2);
    assert!(desk.hero().distance(end) < 0.5);
    assert_eq!(desk.capture().replay().unwrap().tweaks().count(), 2);
}

#[test]
fn the_link_a_recording_and_each_level_of_the_overlay_allocate_nothing_and_the_gpu_is_timed_where_it_can_be()
{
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
    let address = server.address().clone();
    server.report_panics();
    player.serve(server);
    let mut desk = Desk::connected(player, address);
    desk.capture();
    std::thread::spawn(|| panic!("the boss divided by zero")).join().unwrap_err();
    let is_ours = |line: &LogLine| line.level == LogLevel::Panic && line.text.contains("divided by zero");
    desk.until(|desk| desk.session.capture().unwrap().log.iter().any(is_ours));
}

//! What a capture makes of samples that are known: its summary, its hitches, its file and its size.

use tickloft_player::profile::{Capture, Reason};
use tickloft_shared::alloc;
use tickloft_shared::game::Policy;
use tickloft_shared::link::*;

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
            handlers: Vec::new(),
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
fn the_time_of_each_kind_of_pass_goes_to_its_own_frame_and_outlasts_a_file() {
    let bloom = tickloft_shared::draw::PassKind::Bloom as usize;
    let capture = made_up(9, |number, sample| {
        sample.frame.gpu = Some((number.saturating_sub(2), 4_000_000));
        sample.frame.gpu_passes[bloom] = number as u32 * 200_000;
    });
    let capture = Capture::from_bytes(&capture.to_bytes()).unwrap();
    assert_eq!([0, 7].map(|at| capture.passes(at).map(|passes| passes[bloom])), [Some(600_000), None]);
    let passes = capture.summary(0..9).passes;
    assert_eq!((passes.len(), &*passes[0].name, passes[0].mean_ms, passes[0].share), (1, "bloom", 1.0, 0.25));
    assert_eq!(capture.timings().report().passes, passes);
}

#[test]
fn a_handler_keeps_its_place_from_scene_to_scene_and_its_times_outlast_a_file() {
    let handler =
        |name: &str| HandlerInfo { script: "boss".into(), name: name.into(), file: "b".into(), line: 3 };
    let mut capture = Capture::default();
    for (load, names, times) in
        [(1, ["a", "b"], [(1, 4000), (7, 9)]), (2, ["b", "c"], [(0, 2000), (1, 1000)])]
    {
        let scene = SceneInfo { load, handlers: names.map(handler).into(), ..SceneInfo::default() };
        let frame = FrameStats { number: load, ..FrameStats::default() };
        capture.apply(Message::Scene(std::borrow::Cow::Owned(scene)));
        let sample = Sample { frame, handlers: times.into(), ..Sample::default() };
        capture.apply(Message::Frame(std::borrow::Cow::Owned(sample)));
    }
    let summary = Capture::from_bytes(&capture.to_bytes()).unwrap().summary(0..2);
    let means = Vec::from_iter(summary.handlers.iter().map(|(_, it)| (it.name.as_str(), it.mean_ms)));
    assert_eq!(means, [("b", 0.003), ("c", 0.0005)]);
}

#[test]
fn each_hitch_says_which_lines_ran_over_and_what_happened_or_that_the_time_went_outside() {
    let capture = made_up(300, |number, Sample { frame, lines, scripts, pools, .. }| {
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

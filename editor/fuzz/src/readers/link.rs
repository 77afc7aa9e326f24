//! What a studio hears: the link's messages, and captures, which are made of them.

use std::borrow::Cow;

use tickloft_player::Timings;
use tickloft_player::profile::Capture;
use tickloft_shared::link::*;
use tickloft_sim::{Game, Options};
use xxhash_rust::xxh3::xxh3_64;

use super::recording::recorded;
use super::{Reader, Sample as Sampled, Target};

pub const TARGET: Target = Target(&[
    Reader { seeds: |sample| vec![bodies(sample)], read: read_bodies },
    Reader {
        seeds: |sample| vec![messages(sample).iter().flat_map(encode).collect()],
        read: |_, bytes| hear(bytes).is_some(),
    },
    Reader {
        seeds: captures,
        read: |_, file| Capture::from_bytes(file).map(|capture| study(&capture)).is_ok(),
    },
]);

/// One of each kind.
fn messages(sample: &Sampled) -> Vec<Message<'_>> {
    let game = Game::new(sample.pack.clone(), Options::default()).unwrap();
    let pools = game.pools().take(3).map(|pool| PoolInfo {
        name: pool.name.into(),
        prefab: pool.prefab.is_some(),
        capacity: pool.capacity,
        policy: pool.policy,
        bytes: pool.bytes as u64,
    });
    let (lines, scripts) = (vec!["physics".into(), "wait".into()], vec!["hero".into()]);
    let scene = SceneInfo { run: 1, load: 1, lines, scripts, pools: pools.collect(), ..SceneInfo::default() };
    let frame = |number: u64| {
        let nanos = number * 9_000_000;
        let gpu = Some((number - 1, nanos));
        let frame = FrameStats {
            number,
            tick: number,
            interval_ns: nanos,
            wall_ns: nanos,
            gpu,
            ..Default::default()
        };
        let pools = vec![PoolSample { live: 1, peak: 2, overflows: number as u32 }; 3];
        Message::Frame(Cow::Owned(Sample {
            frame,
            lines: vec![nanos as u32; 2],
            scripts: vec![900],
            pools,
            handlers: vec![(0, 900)],
        }))
    };
    let (section, cause) = (&sample.sections[sample.sections.len() - 1], Some(Cause::Rule { prefab: None }));
    let overflow = Overflow { tick: 2, scene: "a".into(), pool: "b".into(), prefab: true, cause };
    vec![
        Message::Hello { token: "token".into() },
        Message::Run { run: 1, sections: vec![section.id()] },
        Message::Scene(Cow::Owned(scene)),
        Message::Display(Cow::Owned(DisplayInfo { granted_hz: Some(90.0), ..DisplayInfo::default() })),
        frame(1),
        frame(2),
        frame(4),
        Message::News { number: 1, news: News::Log(LogLine::warning("careful")) },
        Message::News { number: 2, news: News::Overflow(overflow) },
        Message::Tape { offset: 0, bytes: recorded(sample).into() },
        Message::Device(DeviceInfo { model: "phone".into(), thermal: Some(Thermal::Light) }),
        Message::Order(Order::Go("title".into())),
        section.piece(0).unwrap().0,
        Message::Reload { id: 1, sections: vec![section.id()], resume: Resume::Replay },
    ]
}

fn bodies(sample: &Sampled) -> Vec<u8> {
    messages(sample).iter().flat_map(|message| encode(message).split_off(4)).collect()
}

fn captures(sample: &Sampled) -> Vec<Vec<u8>> {
    Vec::from_iter(
        hear(&messages(sample).iter().flat_map(encode).collect::<Vec<_>>()).map(|it| it.to_bytes()),
    )
}

/// Messages with no lengths before them, so that the fuzzer need not keep those right.
fn read_bodies(_: &Sampled, mut bytes: &[u8]) -> bool {
    let mut stream = Vec::new();
    while let Ok((mut message, rest)) = postcard::take_from_bytes::<Message>(bytes) {
        if let Message::Piece(piece) = &mut message {
            piece.of.hash = xxh3_64(&piece.bytes);
        }
        stream.extend(encode(&message));
        bytes = rest;
    }
    hear(&stream).is_some() && bytes.is_empty()
}

fn hear(stream: &[u8]) -> Option<Capture> {
    let (mut inbox, mut arrivals) = (Inbox::new(MAX_MESSAGE_BYTES), Arrivals::default());
    let (mut timings, mut capture) = (Timings::new(2), Capture::default());
    inbox.feed(&greeting());
    for bytes in stream.chunks(97) {
        inbox.feed(bytes);
        while let Some(message) = inbox.take().ok()? {
            match &message {
                Message::Piece(piece) => arrivals.add(piece).ok()?,
                Message::Reload { sections, .. } => drop(gather(sections, &arrivals.take())),
                _ => timings.apply(&message),
            }
            capture.apply(message);
        }
    }
    drop(timings.report());
    study(&Capture::from_bytes(&capture.to_bytes()).expect("a studio opens what it has saved"));
    Some(capture)
}

/// All that the profiler's panels ask of a capture.
fn study(capture: &Capture) {
    let all = 0..capture.frames.len();
    drop((capture.summary(all.clone()), capture.hitches(all.clone()), capture.recording()));
    drop(capture.timings().report());
    all.take(8).for_each(|frame| capture.explain(frame).reasons.iter().for_each(|why| drop(why.to_string())));
}

//! Recording a run, and playing it again.

use std::path::Path;

use tickloft_player::{Advance, Recording, Verdict};
use tickloft_shared::replay::{Decoder, Replay};
use tickloft_sim::{PointerPhase, Screen};

use crate::drive::{step, wait_until};
use crate::*;

/// Uneven frames of sticks, fingers and keys, over a change of scene by a rule and one by a tool. Gives the last hash.
fn play(mut player: Player) -> u64 {
    player.game_mut().set_screen(Screen { size: UVec2::new(333, 200), insets: [60, 0, 7, 3] });
    for frame in 0..400u32 {
        let noise = (frame / 3).wrapping_mul(0x9e37_79b9);
        let value = Vec2::new((noise >> 24) as f32, (noise >> 16 & 255) as f32) / 128.0 - 1.0;
        let phase = [PointerPhase::Down, PointerPhase::Move, PointerPhase::Up][frame as usize % 3];
        player.input(InputEvent::Stick { stick: Stick::Left, value });
        player.input(InputEvent::Pointer { id: 1, phase, position: value * frame as f32 + 100.0 });
        player.input(InputEvent::Button { button: Button::Space, down: frame == 200 });
        player.input(InputEvent::Button { button: Button::Back, down: frame == 77 });
        if frame == 300 {
            assert_eq!(player.game().scene(), GREEN_SCENE);
            player.load_scene(HERO_SCENE).unwrap();
        }
        player.frame(Advance::Seconds(f64::from(frame % 7) * 0.008), None).unwrap();
    }
    assert_eq!(player.timings().report().allocations.engine, 0);
    player.game_mut().hash()
}

fn recorded(path: &Path) -> (Recording, u64) {
    let mut player = player(HERO_SCENE);
    player.record(path).unwrap();
    let hash = play(player);
    (Recording::open(path).unwrap(), hash)
}

fn verdict(bytes: &[u8], pack: Pack) -> Verdict {
    Verdict::of(&Recording::from_bytes("run".into(), bytes.into()).unwrap(), &Arc::new(pack), &[]).unwrap()
}

#[test]
fn a_run_is_recorded_without_allocating_and_plays_again_exactly_in_both_forms() {
    let folder = tempfile::tempdir().unwrap();
    let (recording, hash) = recorded(&folder.path().join("new/run.replay"));
    let text = Replay::text_with(&recording.bytes, &[]).unwrap();
    for bytes in [&recording.bytes, text.as_bytes()] {
        let verdict = verdict(bytes, pack());
        assert_eq!((verdict.state_hash, verdict.mismatch), (hash, None), "{text}");
        assert!(verdict.hashes > 9 && verdict.notes.is_empty() && verdict.faults.is_empty(), "{verdict:?}");
    }
    assert!(text.contains("app back") && text.contains("go hero"), "{text}");
}

#[test]
fn idle_ticks_cost_nothing_but_their_hashes() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut player) = (folder.path().join("run"), player(GREEN_SCENE));
    player.record(&path).unwrap();
    step(&mut player, 1800);
    drop(player);
    assert!(std::fs::metadata(&path).unwrap().len() < 1000);
    assert_eq!(verdict(&std::fs::read(path).unwrap(), pack()).ticks, 1800);
}

#[test]
fn a_mismatch_names_the_first_span_that_differs_and_blessing_mends_it() {
    let folder = tempfile::tempdir().unwrap();
    let (recording, _) = recorded(&folder.path().join("run"));
    let mut changed = pack();
    Arc::make_mut(&mut changed.scenes[GREEN_SCENE.index()]).entities[0].placement.transform.position.x += 1.0;
    let found = verdict(&recording.bytes, changed.clone());
    let hashes: Vec<_> = recording.replay.outcome.hashes.iter().map(|(tick, _)| *tick).collect();
    let went =
        hashes.iter().position(|tick| (280..300).contains(tick)).expect("the scene changes after 200 frames");
    assert_eq!(found.mismatch, Some((hashes[went], hashes[went + 1])));
    assert_eq!(found.notes, ["the project has changed since the recording was made or blessed"]);

    let blessed = verdict(&Replay::bless(&recording.bytes, &found.outcome).unwrap(), changed);
    assert_eq!((blessed.mismatch, blessed.notes.len(), blessed.state_hash), (None, 0, found.state_hash));
}

#[test]
fn a_player_that_never_closes_its_file_leaves_a_recording_and_so_does_every_prefix() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut player) = (folder.path().join("run"), player(HERO_SCENE));
    player.record(&path).unwrap();
    player.input(press(Button::Right));
    step(&mut player, 130);
    wait_until("every tick is written", || verdict(&std::fs::read(&path).unwrap(), pack()).ticks >= 130);
    let (bytes, mut decoder, mut played) = (std::fs::read(&path).unwrap(), Decoder::default(), 0);
    for len in 1..=bytes.len() {
        decoder.feed(&bytes[len - 1..len]).unwrap();
        if let Some(replay) = decoder.replay() {
            assert_eq!(Replay::from_bytes(&bytes[..len]).as_ref(), Ok(replay));
            let verdict = verdict(&bytes[..len], pack());
            assert!(verdict.mismatch.is_none() && verdict.notes[0].contains("cut short"), "{verdict:?}");
            played = verdict.ticks;
        }
    }
    assert_eq!(played, 130);
}

#[test]
fn damaged_recordings_are_refused_or_played_and_never_panic() {
    let folder = tempfile::tempdir().unwrap();
    let (recording, _) = recorded(&folder.path().join("run"));
    let said = "hold right and jump for 1.5s, press \"é\" 2\ntouch 1 2 to 3 4 in 5\nexpect x of hero >= 3 at 9\nkey A";
    let text = format!(
        "{said}\n{}",
        Replay::text_with(&recording.bytes, &[]).unwrap().replace("start", "go").replace("seed", "wait")
    );
    let (pack, mut noise, mut outcomes) = (Arc::new(pack()), 1u64, [0; 2]);
    let mut below = |limit: usize| {
        noise = noise.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (noise >> 33) as usize % limit
    };
    for whole in [&recording.bytes[..600], &text.as_bytes()[..600]] {
        for _ in 0..1500 {
            let mut bytes = whole.to_vec();
            (0..1 + below(3)).for_each(|_| bytes[below(600)] = [below(256), 32 + below(64)][below(2)] as u8);
            match Recording::from_bytes("run".into(), bytes) {
                Err(_) => outcomes[0] += 1,
                Ok(recording) => {
                    recording
                        .misfits(&pack)
                        .iter()
                        .for_each(|misfit| drop(recording.render("error", misfit)));
                    let options = Options::default().starting_as(&recording.replay.start, &pack);
                    let mut game = tickloft_sim::Game::new(pack.clone(), options).unwrap();
                    tickloft_sim::Playback::new(&pack).skip_to(120, &recording.replay, &mut game).unwrap();
                    outcomes[1] += 1;
                }
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 300), "{outcomes:?}");
}

#[test]
fn a_recording_of_a_newer_format_asks_for_an_update() {
    let newer = Replay::from_bytes(b"TICKPLAY\x07\0\0\0").unwrap_err().to_string();
    assert!(newer.contains("format 7") && newer.contains("update"), "{newer}");
}

#[test]
fn a_tool_that_rewinds_the_game_ends_the_recording_while_it_is_still_true() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut player) = (folder.path().join("run"), player(HERO_SCENE));
    let (lines, snapshot) = (warnings(&mut player), player.game_mut().snapshot());
    player.record(&path).unwrap();
    for _ in 0..2 {
        player.game_mut().restore(&snapshot).unwrap();
        step(&mut player, 70);
    }
    drop(player);
    let verdict = verdict(&std::fs::read(path).unwrap(), pack());
    assert_eq!((verdict.ticks, verdict.mismatch), (70, None));
    assert_eq!(*lines.lock().unwrap(), ["the recording ends here: a tool has changed the game's state"]);
}

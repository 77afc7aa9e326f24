//! Recordings in both forms: read, written again, blessed and played.

use tickloft_shared::Vec2;
use tickloft_shared::replay::{
    Date, Edit, Encoder, Entry, Gesture, MadeWith, Outcome, Replay, Start, TickInput, Touch, Touches,
};
use tickloft_sim::{Game, Move, Options, Playback};

use super::games::files;
use super::{Reader, Sample, Target};

pub const TARGET: Target = Target(&[Reader { seeds, read }]);

const MOVES: usize = 40;
const FINGERS: &str = "tap at 9 9, drag from world 9 9 after 2 to 90 9 in 2 for 1, pinch 99 99 by 2 in 2
swipe 9 9 to 99 9 in 1, wheel 1 at 9 9, hover off, finger 1 down 9 9, finger 1 move widget a 2, finger 1 up
raw finger 2 screen 9 9, raw cursor 9 9, raw wheel 1, tap entity player";
const TYPING: &str =
    r#"raw type "Zoë", raw type composing "にほ" 1, raw type whole "ab" 0 2 1 2, wait 1, type select_all"#;
const TWEAKS: &str = r##"set position of player to 9 9, wait 1, set health of enemy 2 to 1, set score[1] to 5
set Platformer.speed of player to 90, wait 2, set tint of player to "#f80", set position of camera to 9, 9"##;
const CLOCK: &str =
    "clock 2026-03-01 23:59:50 +09:00, app launch 1m, clock -1d2h, app away 8h, app restart 1.5h";

fn seeds(sample: &Sample) -> Vec<Vec<u8>> {
    let opening = |(_, file): (String, Vec<u8>)| match str::from_utf8(&file) {
        Ok(text) => text.split_inclusive('\n').take(40).collect::<String>().into_bytes(),
        Err(_) => file,
    };
    let own = [recorded(sample), FINGERS.into(), CLOCK.into(), TYPING.into(), TWEAKS.into()];
    files(sample.project.root(), "replays").into_iter().map(opening).chain(own).collect()
}

/// A short run, as a player writes it.
pub(super) fn recorded(sample: &Sample) -> Vec<u8> {
    let mut encoder = Encoder::new(&sample.pack, MadeWith::of_sections(&sample.sections), &Start::default());
    let idle = TickInput::idle(sample.pack.settings().view);
    let busy =
        TickInput { held: 1, drag: Vec2::ONE, gesture: Some(Gesture::Down(Vec2::splat(90.0))), ..idle };
    let mut touches = Touches { cursor: Some(Vec2::ONE), wheel: 1.0, ..Touches::default() };
    touches.fingers[1] = Some(Touch::Down(Vec2::splat(50.0)));
    let edit = Some(Edit::Compose("にほ".into(), 1));
    let busy = TickInput { touches, edit, date: Date::USUAL, resumed: Some(9), ..busy };
    let entries =
        [Entry::Tick(idle), Entry::Tick(busy), Entry::Hash(7), Entry::Go(sample.pack.settings().start)];
    let tweak = Replay::from_text(TWEAKS).unwrap().tweaks().next().unwrap().clone();
    entries
        .into_iter()
        .chain([Entry::Set(tweak.into()), Entry::Tick(idle)])
        .for_each(|entry| encoder.push(entry));
    encoder.finish()
}

fn read(sample: &Sample, file: &[u8]) -> bool {
    let Ok(replay) = Replay::from_bytes(file).map_err(|why| why.render("error", "a.replay", file)) else {
        return false;
    };
    let misfits = replay.misfits(&sample.pack, str::from_utf8(file).unwrap_or_default());
    misfits.iter().take(2).for_each(|misfit| drop(misfit.render("warning", "a.replay", file)));

    // A file that holds nothing but its outcome is empty without it.
    if replay.commands.is_empty() {
        return true;
    }
    let text = Replay::text_with(file, &[]).unwrap();
    let as_text = Replay::from_bytes(text.as_bytes()).unwrap_or_else(|why| panic!("{why}, in:\n{text}"));
    assert_eq!((as_text.start.seed, &as_text.start.scene), (replay.start.seed, &replay.start.scene));
    assert_eq!(as_text.outcome, replay.outcome);
    let unblessed = Replay::from_bytes(&Replay::bless(file, &Outcome::default()).unwrap()).unwrap();
    assert!(unblessed.commands.iter().map(|it| &it.1).eq(replay.commands.iter().map(|it| &it.1)));
    assert_eq!(unblessed.outcome, Outcome::default());

    let options = Options::default().starting_as(&replay.start, &sample.pack);
    let (mut game, mut playback) =
        (Game::new(sample.pack.clone(), options).unwrap(), Playback::new(&sample.pack));
    for _ in 0..MOVES {
        match playback.next(&replay, &mut game) {
            Some(Move::Load(scene)) => game.load_scene(scene).unwrap(),
            Some(Move::Step(input)) => {
                game.set_screen(playback.screen());
                game.feed(input);
                game.step_frame(&mut ());
            }
            None => break,
        }
    }
    true
}

//! Plots, searches and faults, and that the index changes no answer.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tickloft_bake::Keep;
use tickloft_debugger::{Debugger, Error, Focus, Moment};
use tickloft_shared::bytecode::symbols::Symbols;
use tickloft_shared::pack::Pack;

use super::{bake, debug, game, hero_line, replay, stop, subject, values};
use crate::games::sample;

#[test]
fn a_plot_a_search_and_a_fault_lead_to_their_ticks_as_a_recording_grows() {
    let hero = "var slots = [1, 2, 3]
on every 0.5 {
    score += 1
    let at = score
    best = slots[at]
}
";
    let (pack, focus) = (game(&[("scripts/hero.tick", hero)]), Focus::default());
    let (mut debugger, end) = debug(&pack, "wait 70");
    assert_eq!(debugger.first(end, &focus, &subject("score > 2")).unwrap(), None);
    assert!(matches!(debugger.inspect(Moment::end_of(71), &focus), Err(Error::NotRecorded { last: 70 })));
    debugger.extend(replay("wait 30").commands, Vec::new());

    let plot = debugger.plot(end, &focus, &subject("score * 10")).unwrap();
    let samples =
        [(0, 0.0), (30, 10.0), (60, 20.0), (90, 30.0)].map(|(tick, number)| (tick, Some([number, 0.0])));
    assert_eq!((plot.samples, plot.last), (samples.to_vec(), 100));
    let (tick, cause) = debugger.first(end, &focus, &subject("best >= 3 and score > 0")).unwrap().unwrap();
    assert_eq!((tick, stop(&mut debugger, cause.moment).actor), (60, "scripts/hero.tick:5".into()));
    let mistake = debugger.first(end, &focus, &subject("scor > 2")).unwrap_err().to_string();
    assert!(mistake.contains("`scor`"), "{mistake}");

    let (moment, fault) = debugger.fault(&hero_line(5), "").unwrap().unwrap();
    assert!(fault.text.starts_with("index 3 is outside an array of 3"), "{fault:?}");
    assert_eq!((moment.tick, values(&mut debugger, moment, 0, &["at"])), (90, vec!["3".to_owned()]));

    let mut stopped = Debugger::new(pack, &[], replay("wait 70"), Arc::new(AtomicBool::new(true))).unwrap();
    assert!(matches!(stopped.plot(end, &focus, &subject("score")), Err(Error::Interrupted)));
}

#[test]
fn a_sample_plays_as_recorded_while_it_is_traced_and_gives_the_same_answers_with_no_index() {
    let root = sample("breaker");
    let (pack, focus) = (bake(&root, Keep::Reached), Focus::default());
    let has_symbols = |pack: &Pack| pack.scripts.programs.iter().any(|program| !program.symbols.is_empty());
    assert!(has_symbols(&pack) && !has_symbols(&bake(&root, Keep::Released)));
    let mut recording = replay(&fs::read_to_string(root.join("replays/win.replay")).unwrap());
    recording.commands.truncate(12);
    let [mut indexed, mut plain] = [usize::MAX, 0].map(|bytes| {
        let mut debugger =
            Debugger::with_memory(pack.clone(), &[], recording.clone(), Arc::default(), bytes).unwrap();
        while debugger.index().unwrap() {}
        debugger
    });
    let last = indexed.indexed();
    assert!(last > 300 && !recording.outcome.hashes.is_empty(), "{last}");
    assert_eq!(indexed.mismatch(), None);
    for text in [
        "lives",
        "score",
        "ball.state",
        "ball.velocity",
        "player.position.x",
        "count(\"brick\")",
        "coin.position",
    ] {
        let [fast, slow] = [&mut indexed, &mut plain].map(|debugger| {
            let causes =
                [last, last / 2].map(|tick| debugger.why(Moment::end_of(tick), &focus, &subject(text)).ok());
            (causes, debugger.plot(Moment::START, &focus, &subject(text)).unwrap())
        });
        assert!(fast.1.samples.len() > 1, "{text}");
        assert_eq!(fast, slow, "{text}");
    }
}

#[test]
fn damaged_symbols_are_refused_or_sound() {
    let hero = "struct P { at: vector }\non tick {\n    let all = [P(at: self.position); 2]\n    score = all[0].at.x\n}\n";
    let mut program = game(&[("scripts/hero.tick", hero)]).scripts.programs[0].clone();
    let whole = program.symbols.clone();
    assert_eq!(Symbols::of(&program).unwrap().statements.len(), 2);
    let mut refused = 0;
    for (at, flipped) in (0..whole.len()).flat_map(|at| [1, 0x40, 0xff].map(|bits| (at, bits))) {
        program.symbols.clone_from(&whole);
        program.symbols[at] ^= flipped;
        let Some(symbols) = Symbols::of(&program) else {
            refused += 1;
            continue;
        };
        assert!(symbols.statements.iter().all(|it| usize::from(it.code.end) <= program.code.len()));
        assert!(symbols.locals.iter().all(|local| symbols.types.size(local.ty) <= 2));
    }
    assert!(refused > whole.len(), "{refused}");
}

//! Breakpoints, steps in both directions, the call stack and variables.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use tickloft_debugger::{Breakpoint, Debugger, Direction, Focus, Moment, Step, Subject};

use super::{debug, game, hero_line, stop, values};

const HERO: &str = "struct Card { cost: number, level = 1 }
var hand: list<Card, 4>
var prices: map<number, number, 4>
var hits = 0
fn double(n: number) -> number { return n * 2 }
fn total(n: number) -> number {
    if n == 0 { return 0 }
    let rest = total(n - 1)
    return rest + n
}
fn nap(seconds: number) {
    let began = hits
    wait seconds
    hits = began + 1
}
on spawn {
    hand.push(Card(cost: 3))
    prices[7] = 5
    for i in 1..4 {
        let twice = double(i)
        nap(0.5)
        score += twice + total(2)
    }
}
on tick { best += 1 }
";

fn start() -> (Debugger, Moment) {
    debug(&game(&[("scripts/hero.tick", HERO)]), "wait 100")
}

fn run(
    debugger: &mut Debugger,
    from: Moment,
    direction: Direction,
    line: u32,
    condition: &str,
) -> Option<Moment> {
    let breakpoints = [Breakpoint { place: hero_line(line), condition: condition.into() }];
    let hit = debugger.run(from, direction, &breakpoints).unwrap()?;
    assert_eq!(hit.trouble, None);
    Some(hit.moment)
}

/// Such as "30: nap 14 < on spawn 21".
fn stack(debugger: &mut Debugger, moment: Moment) -> String {
    let frames =
        stop(debugger, moment).frames.into_iter().map(|frame| format!("{} {}", frame.name, frame.place.line));
    format!("{}: {}", moment.tick, frames.collect::<Vec<_>>().join(" < "))
}

fn walk(debugger: &mut Debugger, mut at: Moment, steps: &[Step]) -> Vec<String> {
    let take = |&step| {
        at = debugger.step(at, step, None).unwrap().unwrap();
        stack(debugger, at)
    };
    steps.iter().map(take).collect()
}

#[test]
fn steps_go_through_inlined_functions_waits_and_recursion_and_back_again() {
    use Step::*;
    let (mut debugger, _) = start();
    let debugger = &mut debugger;
    let first = run(debugger, Moment::START, Direction::Forwards, 20, "").unwrap();
    assert_eq!(stack(debugger, first), "0: on spawn 20");
    let expected = [
        "0: double 5 < on spawn 20",
        "0: on spawn 21",
        "0: nap 12 < on spawn 21",
        "0: nap 13 < on spawn 21",
        "30: nap 14 < on spawn 21",
        "30: on spawn 22",
        "30: total 7 < on spawn 22",
        "30: total 8 < on spawn 22",
        "30: total 7 < total 8 < on spawn 22",
    ];
    assert_eq!(walk(debugger, first, &[Into; 9]), expected);
    assert_eq!(walk(debugger, first, &[Over; 3]), ["0: on spawn 21", "30: on spawn 22", "30: on spawn 20"]);

    let deep = run(debugger, first, Direction::Forwards, 7, "n == 0").unwrap();
    assert_eq!(stack(debugger, deep), "30: total 7 < total 8 < total 8 < on spawn 22");
    let locals = [0, 1, 2].map(|frame| values(debugger, deep, frame, &["n"]).remove(0));
    assert_eq!(locals, ["0", "1", "2"]);
    assert_eq!(values(debugger, deep, 3, &["i", "twice"]), ["1", "2"]);
    let out = ["30: total 9 < total 8 < on spawn 22", "30: total 9 < on spawn 22", "30: on spawn 20"];
    assert_eq!(walk(debugger, deep, &[Out; 3]), out);

    let after_wait = run(debugger, first, Direction::Forwards, 22, "").unwrap();
    let back = ["0: on spawn 21", "0: on spawn 20", "0: on spawn 19", "0: on spawn 18"];
    assert_eq!(walk(debugger, after_wait, &[Back; 4]), back);
    let mut retraced = walk(debugger, after_wait, &[BackInto; 5]);
    retraced.reverse();
    assert_eq!(retraced, expected[..5]);
}

#[test]
fn a_condition_picks_the_same_hit_from_either_side_and_one_with_no_value_stops() {
    let (mut debugger, end) = start();
    let debugger = &mut debugger;
    for (line, condition, tick) in
        [(22, "i == 2", 60), (25, "best == 41", 42), (14, "self.hits == 2 and score > 0", 90)]
    {
        let onwards = run(debugger, Moment::START, Direction::Forwards, line, condition).unwrap();
        assert_eq!(onwards.tick, tick, "{condition}");
        assert_eq!(run(debugger, end, Direction::Backwards, line, condition), Some(onwards));
        assert_eq!(run(debugger, onwards, Direction::Forwards, line, condition), None);
        assert_eq!(run(debugger, onwards, Direction::Backwards, line, condition), None);
    }
    let slip = [Breakpoint { place: hero_line(22), condition: "twise > 2".into() }];
    let hit = debugger.run(Moment::START, Direction::Forwards, &slip).unwrap().unwrap();
    assert_eq!((hit.moment.tick, hit.trouble.unwrap().contains("`twise`")), (30, true));
}

#[test]
fn variables_show_by_their_types_and_unfold() {
    let (mut debugger, _) = start();
    let at = run(&mut debugger, Moment::START, Direction::Forwards, 22, "").unwrap();
    let asked = [
        "hand",
        "prices",
        "prices[7] * hand[0].cost",
        "self.position + (1, 2)",
        "hero == self",
        "hand[1]",
        "tick",
    ];
    let expected =
        ["[Card(cost: 3, level: 1)]", "[7: 5]", "15", "(1, 2)", "true", "there is no item 1 among 1", "30"];
    assert_eq!(values(&mut debugger, at, 0, &asked), expected);

    let unfolded = ["own/self.hand", "own/self.hand[0]"].map(String::from).into();
    let stop = debugger.inspect(at, &Focus { unfolded, ..Focus::default() }).unwrap();
    let rows: Vec<_> = stop.own.iter().take(5).map(|row| (row.depth, row.subject.label.as_str())).collect();
    let hand = [(0, "self.hand"), (1, "self.hand[0]"), (2, "self.hand[0].cost"), (2, "self.hand[0].level")];
    assert_eq!(rows, [&hand[..], &[(0, "self.prices")]].concat());
    assert_eq!(Vec::from_iter(stop.inputs.iter().map(|row| row.name.as_str())), ["twice", "score"]);
    assert_eq!(Vec::from_iter(stop.results.iter().map(|result| result.0.as_str())), ["total"]);
}

#[test]
fn any_watch_has_a_value_or_a_reason() {
    const WORDS: &[&str] = &[
        "self",
        "hand",
        "prices",
        "hero",
        "score",
        "i",
        "none",
        "state",
        "1",
        "0",
        "1e308",
        "\"hero\"",
        "#ff0000",
        ".x",
        ".length",
        ".position",
        ".cost",
        ".Script",
        ".parent",
        "[0]",
        "[7]",
        "[-1]",
        "[hand]",
        "(",
        ")",
        ",",
        " + ",
        " / ",
        " == ",
        " < ",
        " and ",
        "not ",
        " << ",
        "-",
        "count(",
        "abs(",
        "é",
    ];
    let (mut debugger, _) = start();
    let at = run(&mut debugger, Moment::START, Direction::Forwards, 22, "").unwrap();
    let mut runner =
        TestRunner::new_with_rng(Config::default(), TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let texts = prop::collection::vec(prop::sample::select(WORDS), 1..6).prop_map(|words| words.concat());
    let texts = (0..3000).map(|_| texts.new_tree(&mut runner).unwrap().current());
    let watches: Vec<_> = texts.filter_map(|text| Subject::parse(&text).ok()).collect();
    let rows = debugger.inspect(at, &Focus { watches: watches.clone(), ..Focus::default() }).unwrap().watches;
    assert_eq!(rows.len(), watches.len());
    assert!(rows.iter().filter(|row| row.value.is_ok()).count() > 100);
    assert!(rows.iter().all(|row| !row.value.clone().unwrap_or_else(|why| why).is_empty()));
}

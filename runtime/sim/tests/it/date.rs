//! The date, the time that a game was away, and a recording's words for both.

use tickloft_shared::replay::Replay;

use crate::play::{Play, said};

fn scripted(script: &str) -> Play {
    Play::new(r#"(script: "main")"#, &[("scripts/main.tick", script)])
}

#[test]
fn the_local_day_turns_at_the_devices_midnight() {
    let mut play = scripted(
        r#"on back { log("{year()}-{month()}-{day()} {weekday()} {today()} {time_of_day()} {now()}") }"#,
    );
    for (lines, expected) in [
        ("wait 60", "2025-1-1 3 20089 43201 1735732801"),
        ("clock 2024-02-28 23:59:59 -05:00", "2024-2-28 3 19781 86399 1709182799"),
        ("clock 2024-02-28 23:59:59 -05:00, wait 60", "2024-2-29 4 19782 0 1709182800"),
        (
            "clock 2024-02-29 00:00 +05:45 stopped, wait 120, clock +1d1.5h",
            "2024-3-1 5 19783 5400 1709235900",
        ),
        ("clock 1970-01-02, clock -400d", "1970-1-1 4 0 0 0"),
    ] {
        assert_eq!(said(play.say(&format!("{lines}, app back, wait 1"))), [expected], "{lines}");
    }
}

#[test]
fn a_restart_keeps_what_is_saved_and_says_how_long_the_game_was_closed() {
    let script = "save var gold = 0\nrun var lives = 3\nscene var at_start = 0\n\
        on start { at_start = time_away() }\non suspend { lives -= 1 }\non resume { gold += amount / 60 }";
    scripted(script).say(
        "app away 10m, expect gold == 10, expect lives == 2, expect at_start == 0\n\
         app restart 2h, expect gold == 130, expect lives == 3, expect at_start == 7200\n\
         app restart, expect gold == 130, expect at_start == 0",
    );
}

#[test]
fn a_game_that_never_asks_the_date_has_none_in_its_hash() {
    let hash =
        |script, clock| scripted(script).say(&format!("clock {clock}, app resume 1h, wait 2")).game.hash();
    let (quiet, asking) = ("on back { a = 1 }", "on back { a = today() }");
    assert_eq!(hash(quiet, "2030-01-01"), hash(quiet, "2031-01-01"));
    assert_ne!(hash(asking, "2030-01-01"), hash(asking, "2031-01-01"));
}

#[test]
fn a_wrong_date_or_time_is_refused_with_an_example() {
    for (line, expected) in [
        ("clock 2026-02-30", "no such date"),
        ("clock 1969-12-31", "no such date"),
        ("clock 31/12/2026", "such as `2026-03-01`"),
        ("clock 2026-12-31 24:00", "such as `23:59`"),
        ("clock 2026-12-31 12:00 +9", "such as `+09:00`"),
        ("clock +8", "such as `90s`"),
        ("app away", "must follow"),
    ] {
        let error = Replay::from_text(line).unwrap_err();
        assert!(error.message.contains(expected), "{line}: {}", error.message);
    }
}

#[test]
fn the_manuals_example_rewards_each_day_and_each_minute_away() {
    let block = |kind| {
        include_str!("../../../../docs/date.md").split(kind).nth(1).unwrap().split("```").next().unwrap()
    };
    scripted(block("```tick")).say(block("```text"));
}

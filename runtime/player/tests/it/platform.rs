//! What rules ask of the device, against a stand-in for it.

use tickloft_player::{Platform, Services};

use crate::*;

/// Writes down each call, and then fails it or not.
struct StandIn(Arc<Mutex<Vec<String>>>, Result<(), String>);

impl Platform for StandIn {
    fn language(&self) -> Option<String> {
        None
    }

    fn open_url(&mut self, url: &str) -> Result<(), String> {
        self.0.lock().unwrap().push(url.to_owned());
        self.1.clone()
    }

    fn haptic(&mut self) -> Result<(), String> {
        self.open_url("tick")
    }
}

/// The calls and the warnings that come of firing each rule in turn.
fn outcome(rules: &[&[Action]], answer: Result<(), String>) -> [Vec<String>; 2] {
    let calls = Arc::new(Mutex::new(Vec::new()));
    let services =
        Services { platform: Some(Box::new(StandIn(calls.clone(), answer))), ..Services::default() };
    let mut player =
        Player::with_services(Arc::new(pack_with(rules, |_| {})), Options::default(), services).unwrap();
    let warnings = warnings(&mut player);
    (0..rules.len()).for_each(|rule| fire(&mut player, rule));
    assert_eq!(player.timings().report().allocations.engine, 0);
    drop(player);
    [calls, warnings].map(|lines| lines.lock().unwrap().clone())
}

fn open(url: &str) -> Action {
    Action::OpenUrl { url: url.into() }
}

#[test]
fn only_a_web_address_reaches_the_platform_and_it_arrives_as_it_was_written() {
    let url = "https://example.com/é?a=$(b)&c='d';e";
    let refused =
        ["file:///notes.txt", "--help", "https://", "https://example.com/a b", "intent://scan"].map(open);
    let [calls, warnings] =
        outcome(&[&refused, &[open(url), open(url), Action::Haptic, Action::Haptic]], Ok(()));
    assert_eq!(calls, [url, "tick"]);
    assert!(warnings.is_empty(), "{warnings:?}");
}

#[test]
fn a_call_that_fails_is_a_warning_and_the_game_goes_on() {
    let rules: [&[Action]; 3] = [&[Action::Haptic], &[open("http://example.com")], &[Action::Haptic]];
    let [calls, warnings] = outcome(&rules, Err("no such thing here".into()));
    assert_eq!(calls, ["tick", "http://example.com"]);
    assert!(
        warnings.len() == 2 && warnings.iter().all(|line| line.ends_with("no such thing here")),
        "{warnings:?}"
    );
}

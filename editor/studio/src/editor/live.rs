//! The games that are running, in the editor or over the link, and the runs that the profiler can show.

use eframe::egui;
use tickloft_player::profile::Capture;
use tickloft_shared::link::{Order, Resume};

use super::link::Link;
use super::log::Log;
use super::past::Past;
use super::play::Play;

const PLAY: &str = "Play in the editor";
/// Each can hold a long run's frames and its pack.
const SHELVED: usize = 6;

#[derive(Default)]
pub struct Live {
    pub play: Option<Play>,
    pub link: Option<Link>,
    /// With both running, whether the link's timings are the ones shown.
    pub prefers_link: bool,
    /// Play outlines what collides.
    pub colliders: bool,
    /// A click in the game selects an entity, and the game does not hear it.
    pub inspecting: bool,
    /// What a linked game does when a change reaches it.
    pub resume: Resume,
    /// Runs that are over or were opened, with their names, from oldest to newest.
    pub shelf: Vec<(String, Capture)>,
    /// The run from the shelf that is shown in place of a running one.
    pub chosen: Option<u64>,
    pub past: Option<Past>,
    /// Counts the runs that have ended, to name them.
    ended: u32,
}

impl Live {
    pub fn start_play(&mut self, play: Play) {
        (self.play, self.prefers_link, self.chosen, self.past) = (Some(play), false, None, None);
    }

    pub fn stop_play(&mut self) {
        if let Some(mut play) = self.play.take() {
            play.poll();
            self.end_runs(PLAY, std::mem::take(&mut play.session.captures));
        }
    }

    pub fn start_link(&mut self, link: Link) {
        self.stop_link();
        (self.link, self.prefers_link, self.chosen, self.past) = (Some(link), true, None, None);
    }

    pub fn stop_link(&mut self) {
        if let Some(mut link) = self.link.take() {
            self.end_runs(&link.name, std::mem::take(&mut link.session.captures));
            // Closing a phone's port waits for adb.
            std::thread::spawn(move || drop(link));
        }
    }

    /// Takes in what the players have sent. A reload or a restart ends a run.
    pub fn poll(&mut self, ctx: &egui::Context, log: &mut Log) {
        let earlier = |runs: &mut Vec<Capture>| runs.drain(..runs.len().saturating_sub(1)).collect();
        if let Some(link) = &mut self.link {
            link.poll(ctx, log);
            let (name, runs) = (link.name.clone(), earlier(&mut link.session.captures));
            self.end_runs(&name, runs);
        }
        if let Some(play) = &mut self.play {
            play.poll();
            play.console().for_each(|line| log.heard(&line));
            let runs = earlier(&mut play.session.captures);
            self.end_runs(PLAY, runs);
        }
    }

    fn end_runs(&mut self, player: &str, runs: Vec<Capture>) {
        for capture in runs.into_iter().filter(|capture| !capture.frames.is_empty()) {
            self.ended += 1;
            self.shelve(format!("{player}, run {}", self.ended), capture);
        }
    }

    pub fn shelve(&mut self, name: String, capture: Capture) {
        self.shelf.retain(|(_, other)| other.run != capture.run);
        // What is being looked at stays, and so does what the user opened.
        let studied = [self.chosen, self.past.as_ref().map(|past| past.run)];
        let is_spare = |(name, other): &(String, Capture)| {
            !name.ends_with(".capture") && !studied.contains(&Some(other.run))
        };
        if let Some(oldest) = self.shelf.iter().position(is_spare).filter(|_| self.shelf.len() >= SHELVED) {
            self.shelf.remove(oldest);
        }
        self.shelf.push((name, capture));
    }

    /// The link, if its timings are the ones shown.
    pub fn shown_link(&self) -> Option<&Link> {
        self.link.as_ref().filter(|_| self.chosen.is_none() && (self.prefers_link || self.play.is_none()))
    }

    /// Each running player's name and run: the link's, and then Play's.
    pub fn running(&self) -> [Option<(&str, &Capture)>; 2] {
        let linked = self.link.as_ref().and_then(|link| Some((link.name.as_str(), link.session.capture()?)));
        [linked, self.play.as_ref().and_then(|play| Some((PLAY, play.session.capture()?)))]
    }

    pub fn run(&self, run: u64) -> Option<(&str, &Capture)> {
        let shelved = self.shelf.iter().map(|(name, capture)| (name.as_str(), capture));
        self.running().into_iter().flatten().chain(shelved).find(|(_, capture)| capture.run == run)
    }

    /// The run to show, and its name.
    pub fn shown(&self) -> Option<(&str, &Capture)> {
        let [linked, played] = self.running();
        match self.chosen.and_then(|run| self.run(run)) {
            None if self.shown_link().is_some() => linked,
            None if self.play.is_some() => played,
            None => self.shelf.last().map(|(name, capture)| (name.as_str(), capture)),
            chosen => chosen,
        }
    }

    /// Whether the game that Pause and Step act on is paused: Play, or else the linked one.
    pub fn is_paused(&self) -> bool {
        match (&self.play, &self.link) {
            (Some(play), _) => play.is_paused(),
            (None, link) => link.as_ref().is_some_and(|link| link.session.state.paused),
        }
    }

    pub fn set_paused(&mut self, paused: bool) {
        match (&mut self.play, &self.link) {
            (Some(play), _) => play.set_paused(paused),
            (None, link) => link.iter().for_each(|link| link.client().order(Order::Pause(paused))),
        }
    }

    pub fn step(&mut self) {
        match (&mut self.play, &self.link) {
            (Some(play), _) => play.step(),
            (None, link) => link.iter().for_each(|link| {
                [Order::Pause(true), Order::Step].into_iter().for_each(|it| link.client().order(it))
            }),
        }
    }
}

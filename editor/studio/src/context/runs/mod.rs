//! The runs of the game that have been measured: those under way, in the editor or over the link, and past ones.
//!
//! Play adds to them. The profiler, the budgets and the atlas panel read them.

pub mod drawn;
pub mod link;
pub mod window;

use eframe::egui;
use tickloft_player::link::Client;
use tickloft_player::profile::{Capture, Session};
use tickloft_shared::link::Resume;

use self::drawn::DrawnFrame;
use self::link::Link;
use super::log::{Level, Log};
use super::tasks::threads;

const PLAY: &str = "Play in the editor";
/// How many past runs are kept. Each can hold a long run's frames and its pack.
const SHELVED: usize = 6;

#[derive(Default)]
pub struct Runs {
    /// The timings of Play in the editor, while it runs.
    play: Option<Session>,
    /// What Play drew in its last frame.
    pub drawn: Option<DrawnFrame>,
    pub link: Option<Link>,
    /// With both running, whether the link's timings are the ones shown.
    pub prefers_link: bool,

    /// What a linked game does when a change reaches it.
    pub resume: Resume,
    /// Finished runs and opened captures, with their names, from oldest to newest.
    pub shelf: Vec<(String, Capture)>,
    /// The past run that is shown in place of a running one.
    pub chosen: Option<u64>,
    /// The run that time travel shows.
    pub travelled: Option<u64>,
    /// Counts the runs that have ended, to name them.
    ended: u32,
    /// For the link's run and for Play's: how many of its overflows are in the log.
    told: [(u64, usize); 2],
}

impl Runs {
    pub fn is_playing(&self) -> bool {
        self.play.is_some()
    }

    pub fn start_play(&mut self) {
        self.stop_play();
        (self.play, self.prefers_link, self.chosen) = (Some(Session::default()), false, None);
    }

    /// Takes in the timings that Play has sent. Returns how many ticks of its run have arrived.
    pub fn receive_play(&mut self, client: &Client) -> Option<u64> {
        let session = self.play.as_mut()?;
        session.poll(client);
        session.capture().map(|capture| capture.ticks())
    }

    pub fn stop_play(&mut self) {
        self.drawn = None;
        if let Some(session) = self.play.take() {
            self.end_runs(PLAY, session.captures);
        }
    }

    pub fn start_link(&mut self, link: Link) {
        self.stop_link();
        (self.link, self.prefers_link, self.chosen) = (Some(link), true, None);
    }

    pub fn stop_link(&mut self) {
        if let Some(mut link) = self.link.take() {
            self.end_runs(&link.name, std::mem::take(&mut link.session.captures));
            // Closing a phone's port waits for adb.
            threads::drop_in_background(link);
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
            let runs = earlier(&mut play.captures);
            self.end_runs(PLAY, runs);
        }
        self.tell_overflows(log);
        if let Some(outcome) = self.link.as_mut().and_then(Link::window_outcome) {
            self.stop_link();
            match outcome {
                Ok(()) => log.add(Level::Info, "The game's window was closed."),
                Err(why) => log.announce(Level::Error, format!("The game in the window stopped.\n{why}")),
            }
        }
    }

    fn tell_overflows(&mut self, log: &mut Log) {
        let mut told = self.told;
        for (running, told) in self.running().into_iter().zip(&mut told) {
            let Some((_, Capture { run, overflows, .. })) = running else { continue };
            let before = if told.0 == *run { told.1 } else { 0 };
            overflows.iter().skip(before).for_each(|overflow| log.add_overflow(*run, overflow));
            *told = (*run, overflows.len());
        }
        self.told = told;
    }

    /// Makes a run the one that is shown. False if it is no longer kept.
    pub fn choose(&mut self, run: u64) -> bool {
        match self.running().iter().position(|it| it.is_some_and(|(_, capture)| capture.run == run)) {
            Some(player) => (self.chosen, self.prefers_link) = (None, player == 0),
            None if self.run(run).is_some() => self.chosen = Some(run),
            None => return false,
        }
        true
    }

    /// The link, if it and not Play is the game that Live follows, and that Pause and Step act on.
    pub fn followed_link(&self) -> Option<&Link> {
        self.link.as_ref().filter(|_| self.prefers_link || self.play.is_none())
    }

    /// The scene that the shown run is in, if that is still running.
    pub fn running_scene(&self) -> Option<&str> {
        let (_, shown) = self.shown()?;
        let is_running = self.running().into_iter().flatten().any(|(_, capture)| capture.run == shown.run);
        shown.visits.back().filter(|_| is_running).map(|visit| visit.scene.scene.as_str())
    }

    fn end_runs(&mut self, player: &str, runs: Vec<Capture>) {
        for capture in runs.into_iter().filter(|capture| !capture.frames.is_empty()) {
            self.ended += 1;
            self.shelve(format!("{player}, run {}", self.ended), capture);
        }
    }

    pub fn shelve(&mut self, name: String, capture: Capture) {
        self.shelf.retain(|(_, other)| other.run != capture.run);
        // Evict the oldest past run, but never one that is on show or a capture that the user opened.
        let studied = [self.chosen, self.travelled];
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
        self.followed_link().filter(|_| self.chosen.is_none())
    }

    /// Each running player's name and run: the link's, and then Play's.
    pub fn running(&self) -> [Option<(&str, &Capture)>; 2] {
        let linked = self.link.as_ref().and_then(|link| Some((link.name.as_str(), link.session.capture()?)));
        [linked, self.play.as_ref().and_then(|play| Some((PLAY, play.capture()?)))]
    }

    /// The run of the game that Pause and Step act on.
    pub fn followed(&self) -> Option<&Capture> {
        let [linked, played] = self.running();
        let followed = if self.followed_link().is_some() { linked } else { played };
        followed.map(|(_, capture)| capture)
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
}

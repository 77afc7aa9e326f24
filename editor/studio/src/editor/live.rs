//! The games that are running, in the editor or over the link, and whose timings the panels show.

use tickloft_player::Timings;

use super::link::Link;
use super::play::Play;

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
    /// Of the run that ended last, so that its peaks and slow frames can still be read.
    ended: Option<(String, Timings)>,
}

const PLAY: &str = "Play in the editor";

impl Live {
    pub fn start_play(&mut self, play: Play) {
        (self.play, self.prefers_link) = (Some(play), false);
    }

    pub fn stop_play(&mut self) {
        if let Some(play) = self.play.take() {
            self.ended = Some((PLAY.into(), play.timings().clone()));
        }
    }

    pub fn start_link(&mut self, link: Link) {
        self.stop_link();
        (self.link, self.prefers_link) = (Some(link), true);
    }

    pub fn stop_link(&mut self) {
        if let Some(link) = self.link.take() {
            self.ended = Some((link.name.clone(), link.timings.clone()));
            // Closing a phone's port waits for adb.
            std::thread::spawn(move || drop(link));
        }
    }

    /// The link, if its timings are the ones shown.
    pub fn shown_link(&self) -> Option<&Link> {
        self.link.as_ref().filter(|_| self.prefers_link || self.play.is_none())
    }

    pub fn is_running(&self) -> bool {
        self.play.is_some() || self.link.is_some()
    }

    /// The timings to show, and the name of the player that they come from.
    pub fn timings(&self) -> Option<(&str, &Timings)> {
        let linked = self.shown_link().map(|link| (link.name.as_str(), &link.timings));
        let played = self.play.as_ref().map(|play| (PLAY, play.timings()));
        linked.or(played).or(self.ended.as_ref().map(|(name, timings)| (name.as_str(), timings)))
    }
}

//! One link's messages, sorted into runs.

use std::sync::Arc;

use tickloft_shared::link::{DeviceInfo, LogLine, Message, News, PlayerState, SectionId};
use tickloft_shared::pack::Pack;

use super::Capture;
use super::timings::Timings;
use crate::link::{Client, MessageSink};

/// How many runs' captures are kept: enough to compare a change with what came before it.
const KEPT_RUNS: usize = 3;
/// Ten seconds at 60 Hz.
const LIVE_FRAMES: usize = 600;

pub struct Session {
    /// The last `LIVE_FRAMES` frames, for the live display.
    pub timings: Timings,
    pub state: PlayerState,
    pub device: DeviceInfo,
    /// The last few runs, from oldest to newest. Each start of the player and each reload begins one.
    pub captures: Vec<Capture>,
    /// The section ids of the newest run's pack, while it is being fetched.
    awaited: Option<Vec<SectionId>>,
}

impl Default for Session {
    fn default() -> Self {
        let (state, device, captures, awaited) = Default::default();
        Self { timings: Timings::new(LIVE_FRAMES), state, device, captures, awaited }
    }
}

impl Session {
    /// The newest run.
    pub fn capture(&self) -> Option<&Capture> {
        self.captures.last()
    }

    /// Takes in all that has arrived, without waiting, and returns the new lines of the player's console.
    pub fn poll(&mut self, client: &Client) -> Vec<LogLine<'static>> {
        let mut lines = Vec::new();
        for message in client.arrived() {
            if let Message::Run { .. } = message {
                lines.extend(self.take_pack(client));
            }
            lines.extend(self.apply(message));
        }
        lines.extend(self.take_pack(client));
        lines
    }

    /// Takes in one message, for a caller that receives them itself. Returns it if it is a console line.
    pub fn apply(&mut self, message: Message<'static>) -> Option<LogLine<'static>> {
        self.timings.apply(&message);
        let mut line = None;
        match &message {
            Message::Run { run, sections } if self.capture().is_none_or(|capture| capture.run != *run) => {
                self.captures.drain(..self.captures.len().saturating_sub(KEPT_RUNS - 1));
                let (device, display) = (self.device.clone(), self.timings.display().cloned());
                self.captures.push(Capture { run: *run, device, display, ..Capture::default() });
                self.awaited = Some(sections.clone());
            }
            Message::State(state) => self.state = *state,
            Message::Device(device) => self.device = device.clone(),
            Message::News { news: News::Log(said), .. } => line = Some(said.clone()),
            _ => {}
        }
        if let Some(capture) = self.captures.last_mut() {
            capture.apply(message);
        }
        line
    }

    fn take_pack(&mut self, client: &Client) -> Option<LogLine<'static>> {
        let sections = client.sections(self.awaited.as_ref()?)?;
        self.awaited = None;
        match Pack::from_sections(&sections) {
            Ok(pack) => {
                self.captures.last_mut()?.pack = Some(Arc::new(pack));
                None
            }
            Err(error) => {
                Some(LogLine::warning(&format!("this run cannot be played again here: {error}")).into_owned())
            }
        }
    }
}

impl MessageSink for Timings {
    fn receive(&mut self, message: &Message<'_>) {
        self.apply(message);
    }
}

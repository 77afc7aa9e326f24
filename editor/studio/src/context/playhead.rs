//! The one playhead, record button and set of onion skins, which timelines and rigs' clips share.

use tickloft_shared::Color;

use super::commands::SheetCommand;

/// What the Timeline panel shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Subject {
    #[default]
    None,
    Timeline(String),
    /// The clip that is open in the Rig panel.
    Rig,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Onion {
    pub is_on: bool,
    /// How many ghosts lie on each side of the playhead.
    pub count: u32,
    /// The frames between two of them.
    pub spacing: u32,
}

/// A faint copy of what is animated, at another time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ghost {
    pub time: f32,
    /// It multiplies the copy's colours.
    pub tint: Color,
}

pub struct Playhead {
    pub subject: Subject,
    /// In seconds.
    pub time: f32,
    pub playing: bool,
    pub looping: bool,
    /// Edits become keys.
    pub recording: bool,
    /// Times snap to so many frames a second.
    pub rate: u32,
    pub onion: Onion,
    /// What has been asked of the dope sheet, until it is next drawn.
    pub command: Option<SheetCommand>,
}

impl Default for Playhead {
    fn default() -> Self {
        Self {
            subject: Subject::None,
            time: 0.0,
            playing: false,
            looping: true,
            recording: false,
            rate: 30,
            onion: Onion { is_on: false, count: 2, spacing: 4 },
            command: None,
        }
    }
}

impl Playhead {
    /// Turns to a subject, from its start if it is another.
    pub fn take(&mut self, subject: Subject) {
        if self.subject != subject {
            (self.subject, self.time, self.playing, self.recording) = (subject, 0.0, false, false);
        }
    }

    /// The nearest frame's time. It is rounded down to few digits, which keeps files readable and the key within its frame.
    pub fn snapped(&self, time: f32) -> f32 {
        let frame = (f64::from(time) * f64::from(self.rate)).round().max(0.0);
        ((frame * 1e4 / f64::from(self.rate)).floor() / 1e4) as f32
    }

    /// Where a key that is recorded now goes. A playhead that has been put on a key between frames stays there.
    pub fn key_time(&self) -> f32 {
        if self.playing { self.snapped(self.time) } else { self.time }
    }

    /// The farthest first. There are none while onion skins are off, or it plays.
    pub fn ghosts(&self, seconds: f32) -> Vec<Ghost> {
        let Onion { is_on, count, spacing } = self.onion;
        let ghosts = (1..=count).rev().filter(|_| is_on && !self.playing).flat_map(|nth| {
            let away = (nth * spacing) as f32 / self.rate as f32;
            let alpha = (130 - 90 * (nth - 1) / count) as u8;
            [(-away, Color([255, 110, 110, alpha])), (away, Color([110, 255, 140, alpha]))]
        });
        let ghosts = ghosts.map(|(away, tint)| Ghost { time: self.time + away, tint });
        ghosts.filter(|ghost| (-1e-3..=seconds + 1e-3).contains(&ghost.time)).collect()
    }
}

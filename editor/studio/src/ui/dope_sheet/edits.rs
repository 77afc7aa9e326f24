//! Which keys are selected, and what the dope sheet's commands and drags do to them.

use std::collections::BTreeSet;

use eframe::egui::Ui;
use tickloft_project::edits::animating::sample;
use tickloft_shared::game::{Curve, Key, SAME_TIME, set_key};
use tickloft_shared::schema::Value;

use super::{DopeSheet, Frame, Row, Sheet};
use crate::context::commands::SheetCommand;
use crate::wording::count;

/// Each key by its row's group and label, which outlast a change in the order of the rows, and by its place there.
#[derive(Clone, Default)]
pub struct Selected(BTreeSet<(String, String, usize)>);

impl Selected {
    pub fn has(&self, row: &Row, key: usize) -> bool {
        self.0.iter().any(|(group, label, at)| *at == key && (group, label) == (&row.group, &row.label))
    }

    pub fn set(&mut self, row: &Row, key: usize, is_selected: bool) {
        let place = (row.group.clone(), row.label.clone(), key);
        _ = if is_selected { self.0.insert(place) } else { self.0.remove(&place) };
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The row and the key of each.
    pub fn places(&self, sheet: &Sheet) -> Vec<(usize, usize)> {
        let place = |(group, label, key): &(String, String, usize)| {
            let row = sheet.rows.iter().position(|row| (&row.group, &row.label) == (group, label))?;
            (*key < sheet.rows[row].keys.len()).then_some((row, *key))
        };
        self.0.iter().filter_map(place).collect()
    }

    pub fn keep_those_in(&mut self, sheet: &Sheet) {
        let places = self.places(sheet);
        self.clear();
        places.into_iter().for_each(|(row, key)| self.set(&sheet.rows[row], key, true));
    }
}

/// The copied keys of one row, with times from the earliest of all that were copied.
pub struct Copied {
    group: String,
    label: String,
    keys: Vec<Key<Value>>,
}

/// Gives the selected keys other times, and the selection follows them. One that lands on another key replaces it.
pub fn retime(sheet: &mut Sheet, selected: &mut Selected, to: impl Fn(f32) -> f32) {
    let places = selected.places(sheet);
    selected.clear();
    for (at, row) in sheet.rows.iter_mut().enumerate().filter(|(at, _)| places.iter().any(|it| it.0 == *at)) {
        let mut keys: Vec<_> =
            (0..).zip(row.keys.drain(..)).map(|(key, it)| (places.contains(&(at, key)), it)).collect();
        keys.iter_mut().filter(|(is_moved, _)| *is_moved).for_each(|(_, key)| key.at = to(key.at));
        let taken: Vec<_> = keys.iter().filter(|(is_moved, _)| *is_moved).map(|(_, key)| key.at).collect();
        keys.retain(|(is_moved, key)| {
            *is_moved || taken.iter().all(|time| (time - key.at).abs() >= SAME_TIME)
        });
        keys.sort_by(|a, b| a.1.at.total_cmp(&b.1.at));
        for (place, (is_moved, key)) in keys.into_iter().enumerate() {
            row.keys.push(key);
            selected.set(row, place, is_moved);
        }
    }
}

/// The numbers of a value that blends. A colour's run from 0 to 255.
pub fn parts(value: &Value) -> Vec<f32> {
    match value {
        Value::Number(number) => vec![*number as f32],
        Value::Vec2(vector) => vector.to_array().into(),
        Value::Color(color) => color.0.map(f32::from).into(),
        _ => Vec::new(),
    }
}

pub fn set_part(value: &mut Value, part: usize, to: f32) {
    match value {
        Value::Number(_) => *value = Value::from_f32(to),
        Value::Vec2(vector) => vector[part] = to,
        Value::Color(color) => color.0[part] = to.round() as u8,
        _ => {}
    }
}

impl DopeSheet {
    /// Adds a key with the value that the row has then, and selects it.
    pub(super) fn add_key(&mut self, row: usize, time: f32, frame: &mut Frame) {
        let row = &mut frame.sheet.rows[row];
        let current = row.current.clone().filter(|_| time == frame.playhead.key_time());
        let between = sample(&row.keys, time, row.blends);
        let Some(value) = current.or(between).or(row.current.clone()) else { return };
        let key = set_key(&mut row.keys, time, value);
        self.selected.set(row, key, true);
        frame.outcome.edit = Some("Add key");
    }

    pub(super) fn set_curve(&self, curve: Curve, frame: &mut Frame) {
        for (row, key) in self.selected.places(frame.sheet) {
            if frame.sheet.rows[row].blends {
                frame.sheet.rows[row].keys[key].curve = curve;
            }
        }
        frame.outcome.edit = Some("Change curve");
    }

    pub(super) fn run(&mut self, ui: &Ui, command: SheetCommand, frame: &mut Frame) {
        let (now, seconds) = (frame.playhead.key_time(), frame.sheet.seconds);
        let times = frame.sheet.rows.iter().flat_map(|row| &row.keys).map(|key| key.at);
        let frames_on = |frames: f32| frame.playhead.snapped(now + frames / frame.playhead.rate as f32);
        let to = match command {
            SheetCommand::ToStart => 0.0,
            SheetCommand::PreviousFrame => frames_on(-1.0),
            SheetCommand::NextFrame => frames_on(1.0),
            SheetCommand::PreviousKey => times.filter(|&at| at < now - SAME_TIME).fold(0.0, f32::max),
            SheetCommand::NextKey => times.filter(|&at| at > now + SAME_TIME).fold(seconds, f32::min),
            _ => return self.run_on_keys(ui, command, frame),
        };
        (frame.playhead.time, frame.playhead.playing) = (to.min(seconds), false);
    }

    fn run_on_keys(&mut self, ui: &Ui, command: SheetCommand, frame: &mut Frame) {
        let (now, seconds) = (frame.playhead.key_time(), frame.sheet.seconds);
        match command {
            SheetCommand::PlayKeys => {
                frame.playhead.time = if now >= seconds { 0.0 } else { now };
                frame.playhead.playing ^= true;
            }
            SheetCommand::RecordKeys => frame.playhead.recording ^= true,
            SheetCommand::OnionSkins => frame.playhead.onion.is_on ^= true,
            SheetCommand::ShowCurves => self.shows_curves ^= true,
            SheetCommand::FitKeys => self.view = None,
            SheetCommand::AddKey => {
                self.selected.clear();
                for row in 0..frame.sheet.rows.len() {
                    if frame.sheet.rows[row].highlighted || self.is_chosen(&frame.sheet.rows[row]) {
                        self.add_key(row, now, frame);
                    }
                }
            }
            SheetCommand::SelectAllKeys => {
                for row in &frame.sheet.rows {
                    (0..row.keys.len()).for_each(|key| self.selected.set(row, key, true));
                }
            }
            SheetCommand::CopyKeys => self.copy(ui, frame.sheet),
            SheetCommand::CutKeys => {
                self.copy(ui, frame.sheet);
                self.delete(frame);
            }
            SheetCommand::PasteKeys => self.paste(frame),
            SheetCommand::DeleteKeys => self.delete(frame),
            _ => {}
        }
    }

    pub(super) fn is_chosen(&self, row: &Row) -> bool {
        self.row.as_ref().is_some_and(|(group, label)| (group, label) == (&row.group, &row.label))
    }

    fn delete(&mut self, frame: &mut Frame) {
        for (row, key) in self.selected.places(frame.sheet).into_iter().rev() {
            frame.sheet.rows[row].keys.remove(key);
        }
        self.selected.clear();
        frame.outcome.edit = Some("Delete keys");
    }

    fn copy(&mut self, ui: &Ui, sheet: &Sheet) {
        let places = self.selected.places(sheet);
        let Some(first) = places.iter().map(|&(row, key)| sheet.rows[row].keys[key].at).reduce(f32::min)
        else {
            return;
        };
        let of_row = |places: &[(usize, usize)]| {
            let row = &sheet.rows[places[0].0];
            let keys =
                places.iter().map(|&(_, key)| Key { at: row.keys[key].at - first, ..row.keys[key].clone() });
            Copied { group: row.group.clone(), label: row.label.clone(), keys: keys.collect() }
        };
        self.copied = places.chunk_by(|a, b| a.0 == b.0).map(of_row).collect();
        // The system passes Ctrl+V on only while its clipboard holds some text.
        ui.ctx().copy_text(count(places.len(), "key", "keys"));
    }

    /// Keys go back to their own rows. Those of one row go to the chosen row instead, if that has the same label.
    fn paste(&mut self, frame: &mut Frame) {
        let now = frame.playhead.key_time();
        self.selected.clear();
        for copied in &self.copied {
            let rows = || frame.sheet.rows.iter().enumerate().filter(|(_, row)| row.label == copied.label);
            let chosen = rows().find(|(_, row)| self.copied.len() == 1 && self.is_chosen(row));
            let Some((at, _)) = chosen.or_else(|| rows().find(|(_, row)| row.group == copied.group)) else {
                continue;
            };
            let row = &mut frame.sheet.rows[at];
            for key in &copied.keys {
                let time = ((now + key.at) * 1e4).round() / 1e4;
                let place = set_key(&mut row.keys, time, key.value.clone());
                row.keys[place].curve = key.curve;
                self.selected.set(row, place, true);
                frame.sheet.seconds = frame.sheet.seconds.max(time);
            }
        }
        frame.outcome.edit = Some("Paste keys");
    }
}

//! The open clip on the dope sheet: its tracks as rows, and the rows' edits back into the rig.

use eframe::egui::Ui;
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_project::document::{Rig, RigClip, RigSignal};
use tickloft_project::edits::rigs::{self, Moved};
use tickloft_project::edits::selection::RigPart;
use tickloft_shared::game::{ConstraintKind, Key, Mix, span};
use tickloft_shared::schema::{Described, Value};

use super::{Open, RigEditor};
use crate::context::Context;
use crate::ui::dope_sheet::{Row, Sheet};
use crate::ui::widgets;

const SIGNALS: &str = "signals";

fn group_of(moved: &Moved) -> String {
    match moved {
        Moved::Bone(name) => name.clone(),
        Moved::Slot(name) => format!("Art: {name}"),
        Moved::Constraint(name) => format!("Constraint: {name}"),
        Moved::Rig => "Whole rig".into(),
    }
}

fn part_of(rig: &Rig, moved: &Moved) -> Option<RigPart> {
    match moved {
        Moved::Bone(name) => rig.bone(name).map(RigPart::Bone),
        Moved::Slot(name) => rig.slot(name).map(|slot| RigPart::Slot(slot, 0)),
        Moved::Constraint(name) => {
            rig.constraints.iter().position(|it| it.name() == name).map(RigPart::Constraint)
        }
        Moved::Rig => None,
    }
}

/// What a field is without keys, for those that the selected part has a row for even then.
fn at_rest(rig: &Rig, part: RigPart, field: &str) -> Option<Value> {
    Some(match (part, field) {
        (RigPart::Bone(_), "position") => Value::Vec2(Vec2::ZERO),
        (RigPart::Bone(_), "rotation") => Value::Number(0.0),
        (RigPart::Bone(_), "scale") => Value::Vec2(Vec2::ONE),
        (RigPart::Slot(at, _), "tint") => Value::Color(rig.slots[at].tint),
        (RigPart::Constraint(at), "weight") => rig.constraints[at].weight.to_value(),
        (RigPart::Constraint(at), "clockwise") => match rig.constraints[at].kind {
            ConstraintKind::TwoBone { clockwise } => Value::Bool(clockwise),
            ConstraintKind::LookAt { .. } => return None,
        },
        _ => return None,
    })
}

fn value_at(keys: &[Key<Value>], time: f32) -> Option<Value> {
    Some(match span(keys, time)? {
        (Value::Number(from), Value::Number(to), share) => {
            Value::from_f32((*from as f32).mix(*to as f32, share))
        }
        (Value::Vec2(from), Value::Vec2(to), share) => Value::Vec2(from.mix(*to, share)),
        (Value::Color(from), Value::Color(to), share) => Value::Color(Mix::mix(*from, *to, share)),
        (from, ..) => from.clone(),
    })
}

impl Open {
    /// The clip, with an empty track for the selected part if it has none.
    fn with_selected_track(&self, clip: usize) -> RigClip {
        let mut clip = self.rig.clips[clip].clone();
        match self.part {
            RigPart::Bone(at) => _ = rigs::bone_track(&mut clip, &self.rig.bones[at].name),
            RigPart::Slot(at, _) => _ = rigs::slot_track(&mut clip, &self.rig.slots[at].name),
            RigPart::Constraint(at) => _ = rigs::constraint_track(&mut clip, self.rig.constraints[at].name()),
            _ => {}
        }
        clip
    }

    fn sheet(&self, clip: &mut RigClip, time: f32) -> Sheet {
        let selected = if let RigPart::Slot(at, _) = self.part { RigPart::Slot(at, 0) } else { self.part };
        let (mut rows, mut groups) = (Vec::new(), Vec::new());
        for (moved, label, track) in rigs::tracks(clip) {
            let (keys, highlighted) = (track.get(), part_of(&self.rig, &moved) == Some(selected));
            let rest = || at_rest(&self.rig, selected, &label).filter(|_| highlighted);
            if let Some(current) = value_at(&keys, time).or_else(rest) {
                let blends = !["shows", "plays", "clockwise", "draw order"].contains(&label.as_str());
                groups.push(group_of(&moved));
                rows.push(Row {
                    group: group_of(&moved),
                    label,
                    keys,
                    blends,
                    current: Some(current),
                    highlighted,
                });
            }
        }
        // A slot's meshes come after every slot's other tracks, and a group's rows must be together.
        rows.sort_by_cached_key(|row| groups.iter().position(|group| *group == row.group));
        if !clip.signals.is_empty() {
            let keys = clip.signals.iter().map(|it| Key::linear(it.at, it.signal.to_value())).collect();
            let (group, label) = (group_of(&Moved::Rig), SIGNALS.into());
            rows.push(Row { group, label, keys, blends: false, current: None, highlighted: false });
        }
        Sheet { seconds: clip.seconds, rows }
    }
}

fn take_edits(clip: &mut RigClip, sheet: &Sheet) {
    let keys_of = |moved: &Moved, label: &str| {
        let row = sheet.rows.iter().find(|row| row.label == label && row.group == group_of(moved));
        row.map_or(&[][..], |row| &row.keys)
    };
    rigs::tracks(clip).into_iter().for_each(|(moved, label, track)| track.set(keys_of(&moved, &label)));
    let signal = |key: &Key<Value>| Some(RigSignal { at: key.at, signal: key.value.as_text()?.into() });
    clip.signals = keys_of(&Moved::Rig, SIGNALS).iter().filter_map(signal).collect();
    clip.seconds = sheet.seconds;
}

impl RigEditor {
    /// The Timeline panel, while the playhead is a rig's.
    pub fn show_clip(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some((at, open)) = self.current(cx).and_then(|open| Some((open.clip?, open))) else {
            let advice = "Choose a clip in the Rig panel to animate it, or open a timeline from Assets.";
            return widgets::empty_state(ui, Icon::Film, "No clip is open", advice, |_| {});
        };
        let mut clip = open.with_selected_track(at);
        let mut sheet = open.sheet(&mut clip, cx.playhead.key_time());
        let outcome = self.sheet.show(ui, &mut cx.playhead, &mut sheet);
        if let Some((group, _)) = outcome.clicked {
            let moved = rigs::tracks(&mut clip).into_iter().find(|(moved, ..)| group_of(moved) == group);
            moved
                .and_then(|(moved, ..)| part_of(&open.rig, &moved))
                .into_iter()
                .for_each(|part| open.select(cx, part));
        }
        if let Some(label) = outcome.edit {
            take_edits(&mut clip, &sheet);
            open.edit(cx, label, |rig| {
                rig.clips[at] = clip;
                Some(open.part)
            });
        }
    }
}

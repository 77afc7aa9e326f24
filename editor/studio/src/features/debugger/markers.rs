//! Keeps each breakpoint on its statement while a script is edited, by whatever means.

use std::collections::BTreeMap;

use tickloft_project::Asset;
use tickloft_project::services::changes;

use crate::context::Context;

/// The text of each script that has a breakpoint, as it was when their lines were last right.
#[derive(Default)]
pub struct Anchors {
    texts: BTreeMap<String, String>,
}

impl Anchors {
    pub fn update(&mut self, cx: &mut Context) {
        let (doc, markers) = (cx.history.doc(), &mut cx.debugging.breakpoints);
        let text_of = |file: &str| Some(&doc.scripts.get(&Asset::at(file)?.name)?.text);
        self.texts.retain(|file, _| markers.iter().any(|marker| marker.breakpoint.place.file == *file));
        for (file, old) in &mut self.texts {
            let Some(new) = text_of(file).filter(|new| **new != *old) else { continue };
            let places = markers.iter_mut().map(|marker| &mut marker.breakpoint.place);
            places
                .filter(|place| place.file == *file)
                .for_each(|place| place.line = moved(place.line, old, new));
            old.clone_from(new);
        }
        let mut seen = Vec::new();
        markers.retain(|marker| {
            let place = &marker.breakpoint.place;
            if let Some(text) = text_of(&place.file).filter(|_| !self.texts.contains_key(&place.file)) {
                self.texts.insert(place.file.clone(), text.clone());
            }
            let is_first = !seen.contains(place);
            seen.push(place.clone());
            is_first
        });
    }
}

/// The line that the first word of a line has come to.
fn moved(line: u32, old: &str, new: &str) -> u32 {
    let start: usize = old.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
    let word = old.len() - old[start..].trim_start_matches([' ', '\t']).len();
    let mut at = word;
    for (span, text) in changes(old, new).into_iter().take_while(|(span, _)| span.start <= word) {
        at = if span.end <= word { at + text.len() - span.len() } else { at - (word - span.start) };
    }
    new.bytes().take(at).filter(|&byte| byte == b'\n').count() as u32 + 1
}

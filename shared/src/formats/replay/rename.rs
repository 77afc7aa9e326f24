//! Finds and changes the names in a recording, and leaves all else as it is written.

use super::words::{self, quoted};
use super::*;
use crate::ids::RefKind;

/// Stands for the new name while it is being found out what a word means.
const PROBE: &str = "probe_of_a_rename";

impl Replay {
    /// The file with `old` called `new` wherever it names a thing of this kind, and the lines that changed, which
    /// in the compact form are one 0. `None` if it never does. A text's key is given with its `@`.
    pub fn renamed(file: &[u8], kind: RefKind, old: &str, new: &str) -> Option<(Vec<u8>, Vec<u32>)> {
        if compact::is_compact(file) {
            return compact::renamed(file, kind, old, new).map(|file| (file, vec![0]));
        }
        let (mut out, mut changed) = (String::new(), Vec::new());
        for (number, line) in (1..).zip(words::decode(file).ok()?.split_inclusive('\n')) {
            let edited = renamed_line(line, kind, old, new);
            changed.extend(edited.is_some().then_some(number));
            out += edited.as_deref().unwrap_or(line);
        }
        (!changed.is_empty()).then(|| (out.into_bytes(), changed))
    }

    fn names(&self, kind: RefKind, name: &str) -> bool {
        use RefKind::*;
        let is = |kinds: &[RefKind], own: &str| kinds.contains(&kind) && own == name;
        let held =
            |own: &str| is(&[Action], own) || own.rsplit_once('.').is_some_and(|(axis, _)| is(&[Axis], axis));
        let claims = |claim: &Claim| match claim {
            Claim::Scene(own) => is(&[Scene], own),
            Claim::Screen(own) => is(&[Screen], own),
            Claim::Text(own) => is(&[Text], own),
            Claim::Number(measure, _, operand) => {
                matches!(operand, Operand::Name(own) if is(&[Scene, Text], own))
                    || match measure {
                        Measure::Count(own) => is(&[Tag, Prefab], own),
                        Measure::Value(own, _) => {
                            is(&[Value], own)
                                || own.split_once('.').is_some_and(|(data, _)| is(&[Value], data))
                        }
                        Measure::Of(value, own) => is(&[Value], value) || is(&[Tag, Prefab], own),
                    }
            }
        };
        let commands = |command: &Command| match command {
            Command::Hold(own) | Command::Release(own) => held(own),
            // In quotes it is first of all a widget.
            Command::Press { name: own, quoted, .. } => is(&[Text], own) || (!quoted && held(own)),
            Command::Axis(own, _) => is(&[Axis], own),
            Command::Go(own) => is(&[Scene], own),
            Command::Set(tweak) => tweak.renamed(kind, name, name).is_some(),
            Command::Expect(expectation, _) => claims(&expectation.claim),
            _ => command.spots().into_iter().any(|spot| match spot {
                Spot::Entity(own, _) => is(&[Tag, Prefab], own),
                Spot::Widget(own, _) => is(&[Text], own),
                Spot::View(_) | Spot::World(_) => false,
            }),
        };
        self.start.clone().names(kind).any(|own| own == name)
            || self.commands.iter().any(|(_, command)| commands(command))
            || self.checks.iter().any(|check| claims(&check.expectation.claim))
    }
}

impl Start {
    /// Those that can be of this kind.
    pub(super) fn names(&mut self, kind: RefKind) -> impl Iterator<Item = &mut String> {
        let saved = self.saved.iter_mut().flat_map(move |(id, cells)| {
            let cells = cells.iter_mut().filter(move |_| matches!(kind, RefKind::Scene | RefKind::Text));
            let held = cells.filter_map(|cell| if let Cell::Name(name) = cell { Some(name) } else { None });
            held.chain((kind == RefKind::Value).then_some(id))
        });
        saved.chain(self.scene.as_mut().filter(|_| kind == RefKind::Scene))
    }
}

/// A word can be spelled like a name and be a command, so each is tried: the line is read with it changed.
fn renamed_line(line: &str, kind: RefKind, old: &str, new: &str) -> Option<String> {
    let body = line.trim_start_matches('\u{feff}');
    let all = body.contains(old).then(|| words::Words::split(0, body).ok())??.into_list();
    let mut edited = line.to_owned();
    for word in all.iter().rev() {
        // An axis is also held by its directions, as in `aim.left`, and a script's data has fields, as in `hand.length`.
        let Some(rest) = word.text().strip_prefix(old) else { continue };
        if !rest.is_empty() && (!matches!(kind, RefKind::Axis | RefKind::Value) || !rest.starts_with('.')) {
            continue;
        }
        let start = line.len() - body.len() + word.at;
        let (span, marks) = (start..start + word.source.len(), if word.quoted.is_some() { "\"" } else { "" });
        let tried = format!("{}{marks}{PROBE}{rest}{marks}{}", &line[..span.start], &line[span.end..]);
        if Replay::from_text(&tried).is_ok_and(|read| read.names(kind, PROBE)) {
            let name = quoted(&format!("{new}{rest}"));
            let marks = if name.starts_with('"') { "" } else { marks };
            edited.replace_range(span, &format!("{marks}{name}{marks}"));
        }
    }
    (edited != line).then_some(edited)
}

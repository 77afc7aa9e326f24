//! Script source: one script of a sample's in turn, highlighted, completed, compiled and then run.

use tickloft_project::script::{completions, highlight};
use tickloft_shared::ids::ScriptId;

use super::games::play_script;
use super::{Reader, Sample, Target, numbered, pick};

pub const TARGET: Target = Target(&[Reader { seeds, read }]);

fn seeds(sample: &Sample) -> Vec<Vec<u8>> {
    numbered(sample.project.doc.scripts.values().map(|script| script.text.clone().into_bytes()))
}

fn read(sample: &Sample, input: &[u8]) -> bool {
    let names: Vec<_> = sample.project.doc.scripts.keys().collect();
    let ([number, bytes @ ..], [_, ..]) = (input, &names[..]) else { return false };
    let (name, text) = (*pick(&names, *number), String::from_utf8_lossy(bytes));
    assert!(highlight(&text).into_iter().all(|(span, _)| text.get(span).is_some()));
    let offered =
        completions(&sample.project, name, &text, text.len() * usize::from(*number) / 255, &|_| Vec::new());
    assert!(text.get(offered.replace).is_some());

    let mut project = sample.project.clone();
    project.doc.scripts.get_mut(name).unwrap().edit().text = text.to_string();
    // A whole bake takes much longer than the compiler, and most inputs get no further.
    let problems = tickloft_project::script::problems(&project, name, &text);
    if problems.iter().find(|problem| problem.is_error()).map(ToString::to_string).is_some() {
        return false;
    }
    let Some(pack) = sample.bake(&project) else { return false };
    if let Some(at) = pack.scripts.programs.iter().position(|program| program.name == *name) {
        play_script(pack, ScriptId(at as u16));
    }
    true
}

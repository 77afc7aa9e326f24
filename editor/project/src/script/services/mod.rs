//! What an editor of scripts asks about the text that is being typed.

mod complete;
mod highlight;
mod offers;

pub use complete::{Completions, completions};
pub use highlight::{Highlight, highlight};
pub use offers::Completion;

use super::Sources;
use crate::document::{File, Script};
use crate::{Problem, Project};

/// What the compiler would find in `script` if it held `text`. Whether the prefabs, sounds and so on that it
/// names exist is left to [`Project::check`], which needs the disk.
pub fn problems(project: &Project, script: &str, text: &str) -> Vec<Problem> {
    let path = Script::path(script);
    let own = |all: &[Problem]| all.iter().filter(|problem| problem.file == path).cloned().collect();
    if project.doc.scripts.get(script).is_some_and(|file| file.text == text) {
        return own(&project.scripts().problems);
    }
    let mut sources = Sources::of(&project.doc);
    sources.scripts.insert(script.to_owned(), File::new(Script { text: text.to_owned() }));
    own(&sources.compile().problems)
}

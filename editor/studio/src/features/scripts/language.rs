//! What differs between the kinds of code that the panel edits.

use std::ops::Range;

use tickloft_project::document::{Document, Material, Script};
use tickloft_project::script::{self, Completions, Highlight};
use tickloft_project::{Problem, Project, wgsl};

use crate::context::Context;
use crate::context::known_names::known;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Language {
    #[default]
    Script,
    Material,
}

impl Language {
    pub fn path(self, name: &str) -> String {
        match self {
            Self::Script => Script::path(name),
            Self::Material => Material::path(name),
        }
    }

    /// What a file's tab says.
    pub fn title(self, name: &str) -> String {
        match self {
            Self::Script => name.to_owned(),
            Self::Material => format!("{name}.wgsl"),
        }
    }

    /// A file's text, and whether it could not be read.
    pub fn text<'a>(self, doc: &'a Document, name: &str) -> Option<(&'a str, bool)> {
        match self {
            Self::Script => doc.scripts.get(name).map(|file| (file.text.as_str(), file.is_broken())),
            Self::Material => doc.materials.get(name).map(|file| (file.text(), file.is_broken())),
        }
    }

    pub fn set_text(self, doc: &mut Document, name: &str, text: String) {
        match self {
            Self::Script if let Some(file) = doc.scripts.get_mut(name) => file.edit().text = text,
            Self::Material if let Some(file) = doc.materials.get_mut(name) => {
                *file.edit() = Material::new(text)
            }
            _ => {}
        }
    }

    pub fn highlight(self, text: &str) -> Vec<(Range<usize>, Highlight)> {
        match self {
            Self::Script => script::highlight(text),
            Self::Material => wgsl::highlight(text),
        }
    }

    pub fn completions(self, cx: &Context, name: &str, text: &str, cursor: usize) -> Completions {
        match self {
            Self::Script => {
                script::completions(cx.history.project(), name, text, cursor, &|kind| known(cx, kind))
            }
            Self::Material => wgsl::completions(text, cursor),
        }
    }

    /// The problems that can be found between two keys. A shader takes too long, and waits for the bake, which follows
    /// each edit.
    pub fn quick_problems(self, project: &Project, name: &str, text: &str) -> Option<Vec<Problem>> {
        (self == Self::Script).then(|| script::problems(project, name, text))
    }
}

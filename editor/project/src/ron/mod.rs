//! The RON files: reading them into the document, and writing edits back into the text that was read.

mod checksum;
mod entities;
mod format;
mod formats;
mod layout;
pub(crate) mod lenient;
mod merge;
mod migrations;
mod node;
mod outline;
mod patch;
mod pieces;
mod reader;
mod screens;
mod scripts;
mod syntax_errors;
mod tile_rows;
pub(crate) mod watch;

use std::sync::Arc;

pub(crate) use format::format;
use layout::{Block, Breaks, Layout};
pub use merge::{Merged, merge};
pub use migrations::FORMAT_VERSION;
use node::parse;
pub(crate) use node::{Item, Node, NodeKind, Shape};
use patch::Patcher;
pub(crate) use reader::Reader;
use tickloft_shared::schema::{Type, Value};

use crate::document::{File, Source};
use crate::{Catalog, Problem};

/// A kind of project file.
pub trait Format: Default + PartialEq {
    /// Where files of this kind lie.
    const FOLDER: &'static str;

    fn read(reader: &mut Reader, root: &Node) -> Self;

    /// The layout of every field but `version`, for writing.
    fn layout(&self, catalog: &Catalog) -> Block;

    /// The path of the file called `name`, from the project's folder.
    fn path(name: &str) -> String {
        format!("{}/{name}.ron", Self::FOLDER)
    }
}

/// Reads as much of `text` as can be understood.
pub fn read<T: Format>(path: &str, text: String, catalog: &Catalog) -> File<T> {
    match migrations::upgrade(path, text.clone()) {
        Ok((text, root)) => {
            let mut reader = Reader::new(path, &text, catalog);
            let value = T::read(&mut reader, &root);
            let Reader { problems, lines, .. } = reader;
            let outline = outline::of(&root);
            File::read(value, Source { text, problems, lines, outline, ..Source::default() })
        }
        Err(migrations::Refusal { problem, is_newer }) => {
            File::read(T::default(), Source { text, newer: is_newer, ..Source::unreadable(*problem) })
        }
    }
}

/// A value as a file would have it, in one line.
pub(crate) fn written(value: &Value, ty: &Type) -> String {
    Layout::of(value, ty).print("", None, "\n")
}

pub(crate) fn unreadable<T: Default>(problem: Problem) -> File<T> {
    File::read(T::default(), Source::unreadable(problem))
}

/// The text that saving `file` would write, and what reading that finds.
pub fn write<T: Format>(path: &str, file: &File<T>, catalog: &Catalog) -> Result<Arc<Source>, Problem> {
    let layout = |value: &T, versioned: bool| {
        let mut block = Block { breaks: Breaks::Always, ..value.layout(catalog) };
        if versioned {
            block.items.insert(0, ("version".into(), Layout::Atom(FORMAT_VERSION.to_string())));
        }
        Layout::from(block)
    };
    // No text is written before reading it back has given the same content.
    let verified = |text: String, meant: &Layout, versioned: bool| {
        let again = read::<T>(path, text, catalog);
        let same = !again.is_broken() && layout(&again, versioned) == *meant;
        again.source().filter(|_| same).cloned()
    };
    if let (Some(source), Some((original, edited))) = (file.source(), file.original()) {
        if !edited || file.is_broken() {
            return Ok(source.clone());
        }
        let root = parse(path, &source.text)?;
        let versioned = root.field("version").is_some();
        let (old, new) = (layout(original, versioned), layout(file, versioned));
        let patched = |thorough| {
            verified(Patcher::new(&source.text, thorough).patch(&root, &old, &new), &new, versioned)
        };
        if let Some(source) = patched(false).or_else(|| patched(true)) {
            return Ok(source);
        }
    }
    let whole = layout(file, true);
    let text = whole.print("", Some(0), "\n") + "\n";
    verified(text.clone(), &whole, true).ok_or_else(|| {
        let found = read::<T>(path, text, catalog);
        let why = found.source().and_then(|source| source.problems.first().map(Problem::summary));
        Problem::error(path, "an edit cannot be written as RON, so the file was left as it is").help(why)
    })
}

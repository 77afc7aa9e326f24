//! The one place where a project's files are brought up to date, and the format version that each carries.
//!
//! A migration edits text, so comments stay, and all that follows sees only the newest format. The file on disk
//! changes when it is next edited and saved. Merely opening a project never rewrites it.

use std::ops::Range;

use super::node::{Node, NodeKind, parse};
use crate::Problem;

/// In order: the first takes format 1 to format 2.
///
/// People write files with no `version`, which count as format 1 however new they are. So a migration must leave
/// alone what is already written the new way.
const MIGRATIONS: &[Migration] = &[];

/// The format that this build writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = MIGRATIONS.len() as u32 + 1;

/// Takes a file's path and its tree, and returns edits: spans of its text that do not overlap, and their replacements.
type Migration = fn(&str, &Node) -> Vec<(Range<usize>, String)>;

pub struct Refusal {
    pub problem: Box<Problem>,
    /// A newer Tickloft wrote the file.
    pub is_newer: bool,
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self { problem: problem.into(), is_newer: false }
    }
}

/// A file's text in the newest format, and its tree.
pub fn upgrade(path: &str, text: String) -> Result<(String, Node), Refusal> {
    upgrade_by(MIGRATIONS, path, text)
}

fn upgrade_by(migrations: &[Migration], path: &str, mut text: String) -> Result<(String, Node), Refusal> {
    let mut root = parse(path, &text)?;
    let version = stated_version(path, &text, &root, migrations.len() + 1)?;
    for (migrate, next) in migrations.iter().zip(2..).skip(version - 1) {
        let mut edits = migrate(path, &root);
        edits.extend(restate_version(&root, next));
        edits.sort_by_key(|(span, _)| (span.start, span.end));
        edits.into_iter().rev().for_each(|(span, new)| text.replace_range(span, &new));
        root = parse(path, &text)?;
    }
    Ok((text, root))
}

fn stated_version(path: &str, text: &str, root: &Node, newest: usize) -> Result<usize, Refusal> {
    let Some(node) = root.field("version") else { return Ok(1) };
    let (message, help, is_newer) = match node.kind {
        NodeKind::Number(found) if found.fract() == 0.0 && found > newest as f64 => (
            format!("a newer Tickloft wrote this file, in format {found}; this one reads up to {newest}"),
            "update Tickloft to open it; the file has not been touched".to_owned(),
            true,
        ),
        NodeKind::Number(found) if found.fract() == 0.0 && found >= 1.0 => return Ok(found as usize),
        _ => (
            "`version` is the number of the file's format".to_owned(),
            format!("write `version: {newest}`; the game's own version goes in `app`"),
            false,
        ),
    };
    let problem = Problem::error(path, message).help(help).at(text, node.line, node.span.clone());
    Err(Refusal { problem: problem.into(), is_newer })
}

fn restate_version(root: &Node, version: u32) -> Option<(Range<usize>, String)> {
    if let Some(stated) = root.field("version") {
        return Some((stated.span.clone(), version.to_string()));
    }
    let NodeKind::Group(fields) = &root.kind else { return None };
    let start = fields.inside.as_ref()?.start;
    Some((start..start, format!("version: {version}, ")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ron::node::Shape;

    /// Format 2 calls an effect's `pace` `speed`, and format 3 counts that in tenths.
    const TWO_RELEASES: &[Migration] = &[
        |path, root| {
            let fields = root.group(Shape::Struct).into_iter().flat_map(|group| &group.items);
            let old = fields.filter(|field| path.starts_with("effects/") && field.key == "pace");
            old.map(|field| (field.head.clone(), "speed".to_owned())).collect()
        },
        |_, root| match root.field("speed") {
            Some(Node { span, kind: NodeKind::Number(speed), .. }) => {
                vec![(span.clone(), (speed * 10.0).to_string())]
            }
            _ => Vec::new(),
        },
    ];

    fn upgraded(path: &str, text: &str) -> Result<String, bool> {
        upgrade_by(TWO_RELEASES, path, text.into()).map(|(text, _)| text).map_err(|refusal| refusal.is_newer)
    }

    #[test]
    fn a_file_goes_through_each_later_migration_in_order_and_keeps_its_comments() {
        for (old, new) in [
            ("(version: 1, pace: 4) // Fast.", "(version: 3, speed: 40) // Fast."),
            ("(pace: /* px */ 4)", "(version: 3, speed: /* px */ 40)"),
            ("(speed: 4, pace: 1, version: 2)", "(speed: 40, pace: 1, version: 3)"),
            ("(version: 3, speed: 4)", "(version: 3, speed: 4)"),
            ("()", "(version: 3, )"),
        ] {
            assert_eq!(upgraded("effects/dust.ron", old).as_deref(), Ok(new));
        }
        assert_eq!(upgraded("prefabs/bat.ron", "(pace: 4)").as_deref(), Ok("(version: 3, pace: 4)"));
    }

    #[test]
    fn only_a_later_whole_number_counts_as_a_newer_format() {
        for (version, is_newer) in
            [("4", true), ("1e30", true), ("0", false), ("1.5", false), ("\"2\"", false)]
        {
            assert_eq!(upgraded("project.ron", &format!("(version: {version})")), Err(is_newer));
        }
    }
}

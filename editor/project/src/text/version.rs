//! The format version that every file carries, and the one place where old formats are brought up to date.

use super::node::{Kind, Node};
use crate::Problem;

/// Each turns the tree of one format into the next: the first takes format 1 to format 2.
const MIGRATIONS: &[fn(&mut Node)] = &[];

/// The format that this build writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = MIGRATIONS.len() as u32 + 1;
/// The format of a file that states none.
pub const UNSTATED: u32 = 1;

pub fn is_newer(root: &Node) -> bool {
    let stated = root.field("version").map(|node| &node.kind);
    matches!(stated, Some(Kind::Number(found)) if found.fract() == 0.0 && *found > FORMAT_VERSION.into())
}

pub fn upgrade(file: &str, text: &str, mut root: Node) -> Result<Node, Problem> {
    let version = match root.field("version") {
        None => UNSTATED,
        Some(node) => {
            let refuse = |message: String, help: String| {
                Err(Problem::error(file, message).help(help).at(text, node.line, node.span.clone()))
            };
            match node.kind {
                Kind::Number(found) if is_newer(&root) => {
                    return refuse(
                        format!(
                            "a newer Tickloft wrote this file, in format {found}; this one reads up to {FORMAT_VERSION}"
                        ),
                        "update Tickloft to open it; the file has not been touched".into(),
                    );
                }
                Kind::Number(found) if found.fract() == 0.0 && found >= 1.0 => found as u32,
                _ => {
                    return refuse(
                        "`version` is the number of the file's format".into(),
                        format!("write `version: {FORMAT_VERSION}`; the game's own version goes in `app`"),
                    );
                }
            }
        }
    };
    MIGRATIONS[version as usize - 1..].iter().for_each(|migrate| migrate(&mut root));
    Ok(root)
}

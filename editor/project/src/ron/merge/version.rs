//! One version of the file that is being merged, and the values in it.

use std::collections::HashMap;
use std::fmt::Write;

use crate::Problem;
use crate::document::EntityId;
use crate::files::disk;
use crate::ron::node::{Group, Node, NodeKind, Shape};
use crate::ron::pieces::token_length;
use crate::ron::{checksum, entities, migrations};

pub struct Version {
    /// In the newest format, with lines that end in LF.
    pub text: String,
    pub root: Node,
    pub had_crlf: bool,
    /// The id that each entity has or is given as it is read, by where the entity starts.
    pub ids: HashMap<usize, EntityId>,
}

impl Version {
    pub fn read(path: &str, bytes: &[u8]) -> Result<Self, Problem> {
        let text = disk::decode(path, bytes.to_vec())?;
        let had_crlf = text.contains("\r\n");
        let (text, root) =
            migrations::upgrade(path, text.replace("\r\n", "\n")).map_err(|refusal| *refusal.problem)?;
        let ids = entities::ids_by_offset(root.field("entities").or(root.field("children")));
        Ok(Self { text, root, had_crlf, ids })
    }

    pub fn whole(&self) -> Part<'_> {
        Part { version: self, node: &self.root }
    }
}

/// One value of a version.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub version: &'a Version,
    pub node: &'a Node,
}

impl<'a> Part<'a> {
    pub fn written(self) -> &'a str {
        &self.version.text[self.node.span.clone()]
    }

    pub fn group(self) -> Option<&'a Group> {
        if let NodeKind::Group(group) = &self.node.kind { Some(group) } else { None }
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.group()
            .into_iter()
            .flat_map(|group| &group.items)
            .map(move |item| Self { node: &item.node, ..self })
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.node.field(name).map(|node| Self { node, ..self })
    }

    pub fn text_in(self, field: &str) -> Option<&'a str> {
        if let NodeKind::Text(text) = &self.node.field(field)?.kind { Some(text) } else { None }
    }

    /// Its id, if it is an entity.
    pub fn id(self) -> Option<EntityId> {
        self.version.ids.get(&self.node.span.start).copied()
    }

    /// Its id, if it is an entity and the id is written in its text.
    pub fn written_id(self) -> Option<EntityId> {
        self.id().filter(|_| self.node.field("id").is_some())
    }

    /// Its meaning and its comments, whatever its spacing, the order of its fields and the spelling of its numbers.
    /// An entity's own id is left out, since a save may write one that was only implied.
    pub fn content(self) -> String {
        let mut content = String::new();
        self.write_meaning(&mut content, self.id().is_some());
        let mut rest = self.written().as_bytes();
        while !rest.is_empty() {
            let (token, after) = rest.split_at(token_length(rest));
            if token.starts_with(b"//") || token.starts_with(b"/*") {
                content += checksum::strip(&String::from_utf8_lossy(token)).trim_end();
            }
            rest = after;
        }
        content
    }

    fn write_meaning(self, out: &mut String, without_id: bool) {
        match &self.node.kind {
            NodeKind::Group(group) => {
                _ = write!(out, "{}{:?}(", group.name.as_deref().unwrap_or_default(), group.shape);
                let mut items: Vec<_> =
                    group.items.iter().filter(|item| !without_id || item.key != "id").collect();
                if matches!(group.shape, Shape::Struct | Shape::Map) {
                    items.sort_by_key(|item| &item.key);
                }
                for item in items {
                    _ = write!(out, "{:?}", item.key);
                    Self { node: &item.node, ..self }.write_meaning(out, false);
                }
                out.push(')');
            }
            NodeKind::Other => *out += self.written(),
            atom => _ = write!(out, "{atom:?}"),
        }
    }
}

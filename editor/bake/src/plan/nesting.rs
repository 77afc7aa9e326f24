//! Measures how prefabs nest, and finds those that contain themselves or too much.

use std::collections::HashMap;

use tickloft_project::document::{Document, Entity, MAX_BASES, Prefab};
use tickloft_project::ron::Format;
use tickloft_shared::pack::{MAX_DEPTH, MAX_PARTS};

use crate::findings::{Findings, Place};

/// What lies below an entity.
#[derive(Clone, Copy, Default)]
struct Below {
    depth: usize,
    entities: usize,
}

enum Fault<'a> {
    /// Prefabs that lead back to the first of them.
    Ring(Vec<&'a str>),
    TooDeep,
}

pub struct Nesting<'a> {
    doc: &'a Document,
    measured: HashMap<&'a str, Below>,
    sound: bool,
}

impl<'a> Nesting<'a> {
    pub fn of(doc: &'a Document, found: &mut Findings) -> Self {
        let mut nesting = Self { doc, measured: HashMap::new(), sound: true };
        for (name, file) in &doc.prefabs {
            let bases: Vec<_> = doc.lineage(name).map(|(name, _)| name).collect();
            if bases.len() > MAX_BASES + 1 {
                let message = match bases[1..].iter().position(|base| *base == name) {
                    Some(end) => format!("`{name}` is a variant of itself: {}", bases[..end + 2].join(" → ")),
                    None => format!("`{name}` has more than {MAX_BASES} bases above it, or they form a ring"),
                };
                let place = Place::file(Prefab::path(name), file.is_broken()).field("base");
                found.error(&place, message, "take `base` off one of them".to_owned());
                nesting.sound = false;
                continue;
            }
            let (message, help) = match nesting.prefab(name, &mut Vec::new()) {
                Ok(below) if below.depth <= MAX_DEPTH && below.entities < MAX_PARTS => continue,
                Ok(below) if below.depth <= MAX_DEPTH => (
                    format!("`{name}` is made of more than {MAX_PARTS} entities"),
                    "split it, or spawn its parts by a rule",
                ),
                Ok(_) | Err(Fault::TooDeep) => {
                    (format!("`{name}` nests children more than {MAX_DEPTH} deep"), "move some of them up")
                }
                Err(Fault::Ring(ring)) if ring[0] == name => (
                    format!("`{name}` contains itself: {} → {name}", ring.join(" → ")),
                    "take that child out; a rule can spawn it instead",
                ),
                // Each prefab of the ring reports it.
                Err(Fault::Ring(_)) => continue,
            };
            nesting.sound = false;
            found.error(
                &Place::file(Prefab::path(name), file.is_broken()).field("children"),
                message,
                help.to_owned(),
            );
        }
        nesting
    }

    /// Whether every prefab can be unfolded.
    pub fn is_sound(&self) -> bool {
        self.sound
    }

    /// How many levels of children a prefab has.
    pub fn depth(&self, prefab: &str) -> usize {
        self.measured.get(prefab).map_or(0, |below| below.depth)
    }

    fn prefab(&mut self, name: &'a str, above: &mut Vec<&'a str>) -> Result<Below, Fault<'a>> {
        let doc = self.doc;
        if let Some(&below) = self.measured.get(name) {
            return Ok(below);
        }
        if let Some(start) = above.iter().position(|&outer| outer == name) {
            return Err(Fault::Ring(above[start..].to_vec()));
        }
        if above.len() > MAX_DEPTH {
            return Err(Fault::TooDeep);
        }
        above.push(name);
        let below = doc
            .lineage(name)
            .try_fold(Below::default(), |all, (_, it)| self.children(&it.children, all, above))?;
        above.pop();
        self.measured.insert(name, below);
        Ok(below)
    }

    fn children(
        &mut self,
        children: &'a [Entity],
        start: Below,
        above: &mut Vec<&'a str>,
    ) -> Result<Below, Fault<'a>> {
        children.iter().try_fold(start, |all, child| {
            let inherited =
                child.prefab.as_deref().map_or(Ok(Below::default()), |name| self.prefab(name, above))?;
            let below = self.children(&child.children, inherited, above)?;
            let entities = all.entities.saturating_add(below.entities).saturating_add(1);
            Ok(Below { depth: all.depth.max(below.depth + 1), entities })
        })
    }
}
